//! Whether a program's output is right: by words, in any letter case, with a tolerance for decimals.

use super::output::Printed;

/// A program that calculates in floating point may be off by this share of a large value.
const RELATIVE_ERROR: f64 = 1e-9;

/// The first case whose output is wrong. Each has one or more outputs that are right.
/// Words after the last case count against it.
pub fn first_wrong(cases: &[Vec<Printed>], got: &str) -> Option<usize> {
    let words = Vec::from_iter(got.split_whitespace());
    // Right outputs may differ in length, so a case may start at any of several words.
    let mut starts = vec![0];
    for (at, outputs) in cases.iter().enumerate() {
        let ends = starts.iter().flat_map(|&start| {
            let rest = &words[start..];
            outputs.iter().filter_map(move |right| Some(start + matching_words(right, rest)?))
        });
        starts = ends.collect();
        starts.sort_unstable();
        starts.dedup();
        if starts.is_empty() {
            return Some(at);
        }
    }
    (!starts.contains(&words.len())).then(|| cases.len().saturating_sub(1))
}

/// How many words the right output has, if `words` start with them.
fn matching_words(right: &Printed, words: &[&str]) -> Option<usize> {
    let mut count = 0;
    let mut offset = 0;
    for piece in right.text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        if !word.is_empty() {
            let inside = (right.decimals.iter())
                .filter(|(place, _)| (offset..offset + word.len()).contains(&place.start))
                .map(|(place, digits)| (place.start - offset, place.end - offset, *digits));
            is_close(word, inside, words.get(count)?).then_some(())?;
            count += 1;
        }
        offset += piece.len();
    }
    Some(count)
}

/// `decimals` has the start, the end and the number of decimals of each `decimal` in the word.
fn is_close(word: &str, decimals: impl Iterator<Item = (usize, usize, usize)>, got: &str) -> bool {
    let got = got.to_lowercase();
    if word.to_lowercase() == got {
        return true;
    }
    let mut rest = got.as_str();
    let mut done = 0;
    for (start, end, digits) in decimals {
        let Some(after) = rest.strip_prefix(&word[done..start].to_lowercase()) else {
            return false;
        };
        let (number, after) = leading_number(after);
        let (Some(number), Ok(right)) = (number, word[start..end].parse::<f64>()) else {
            return false;
        };
        // A whole number has no decimal to round the other way.
        let unit = if digits == 0 { 0.5 } else { 10f64.powf(-(digits as f64)) };
        if !right.is_finite() || (number - right).abs() > unit + right.abs() * RELATIVE_ERROR {
            return false;
        }
        (rest, done) = (after, end);
    }
    rest == word[done..].to_lowercase()
}

/// The longest number that the text starts with, and what follows it.
fn leading_number(text: &str) -> (Option<f64>, &str) {
    let is_numeric = |c: char| c.is_ascii_digit() || matches!(c, '.' | '-' | '+' | 'e');
    let most = text.find(|c| !is_numeric(c)).unwrap_or(text.len());
    let ends = (1..=most).rev().take(32).filter(|&end| text.as_bytes()[end - 1].is_ascii_digit());
    let mut numbers = ends.filter_map(|end| Some((text[..end].parse().ok()?, end)));
    numbers.next().map_or((None, text), |(number, end)| (Some(number), &text[end..]))
}
