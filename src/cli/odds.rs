//! What `solve` shows besides the value in a game of chance.

use serde_json::json;

use super::output::{Page, width};
use super::solve::position_json;
use super::words;
use crate::chance::Miss;
use crate::error::Result;
use crate::exact::{Format, Fraction, Int};
use crate::plan::{Answer, Odds};
use crate::rules::{Effect, Rules};
use crate::value::GameValue;

/// In the list of moves, a longer fraction shows only as its decimal.
const LONGEST_FRACTION: usize = 24;

/// A miss's key in JSON, and its heading for people.
fn names(miss: Miss) -> (&'static str, &'static str) {
    [("lose", "Loses"), ("draw", "Draws"), ("never", "Never ends")][miss as usize]
}

pub fn add_to_json(object: &mut serde_json::Value, odds: &Odds, format: &Format) {
    for (key, bound) in ["low", "high"].into_iter().zip(odds.range.iter().flatten()) {
        object[key] = bound.as_str().into();
    }
    for (miss, worth) in &odds.misses {
        object[names(*miss).0] = worth.show(format).ok().into();
    }
    if odds.is_best_in_doubt {
        object["move_in_doubt"] = true.into();
    }
}

/// What a chance move may lead to: each result's `chance`, and its `position` or `result`.
pub fn results_json(rules: &Rules, effect: &Effect) -> serde_json::Value {
    let (mut results, mut stack) = (Vec::new(), vec![(Fraction::ONE, effect)]);
    while let Some((chance, effect)) = stack.pop() {
        let shown = chance.to_string();
        match effect {
            Effect::Go { to, .. } => {
                results.push(json!({ "chance": shown, "position": position_json(rules, to) }))
            }
            Effect::End(outcome) => {
                results.push(json!({ "chance": shown, "result": outcome.to_string() }))
            }
            Effect::Random(inner) => {
                let unit =
                    chance / Fraction::from(inner.iter().map(|(weight, _)| weight).sum::<Int>());
                stack.extend(inner.iter().rev().map(|(weight, effect)| (&unit * weight, effect)));
            }
            Effect::Split(_) => {}
        }
    }
    results.into()
}

/// `number` shows a value for people. It fails for a fraction that has no residue.
pub fn add_to_page(
    page: &mut Page,
    rules: &Rules,
    answer: &Answer,
    odds: &Odds,
    number: impl Fn(&GameValue) -> Result<String>,
) {
    let number = |worth: &GameValue| number(worth).unwrap_or_else(|_| "no residue".to_owned());
    let describe = |found| words::a_move(rules, &answer.parts, found);
    if let Some(best) = answer.best.as_ref().filter(|_| !odds.moves.is_empty()) {
        let doubt =
            if odds.is_best_in_doubt { " (or another, by less than the range)" } else { "" };
        page.fact("Best move", describe(best) + doubt);
        let names: Vec<_> = odds.moves.iter().map(|(found, _)| describe(found)).collect();
        let widest = names.iter().map(|name| width(name)).max().unwrap_or(0);
        let line = |(name, (_, worth)): (&String, &(_, GameValue))| {
            let full = number(worth);
            let value =
                full.find('≈').filter(|&at| at > LONGEST_FRACTION).map_or(&*full, |at| &full[at..]);
            format!("{name}{}  {value}", " ".repeat(widest - width(name)))
        };
        let more = (odds.more_moves > 0).then(|| format!("and {} more", odds.more_moves));
        let lines: Vec<_> = names.iter().zip(&odds.moves).map(line).chain(more).collect();
        page.fact("Moves", lines.join("\n"));
    }
    for (miss, worth) in &odds.misses {
        page.fact(names(*miss).1, number(worth));
    }
    if let Some([low, high]) = &odds.range {
        page.fact("Range", format!("{low} to {high}"));
    }
}
