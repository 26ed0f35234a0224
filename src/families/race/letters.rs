//! The letters that a race draws, their chances, and patterns spelt with them.

use std::collections::HashMap;

use crate::error::{Advice, Error, Result, abridged};
use crate::exact::modular::{clear_denominators, ratio};
use crate::exact::parse::number;
use crate::exact::{Fraction, Int};

const MOST_LETTERS: usize = 1 << 20;
const FORMS: &str = "write letters as in `1-6`, `A-Z`, `ACGT` or `H=1/3,T=2/3`";

/// A letter, by its place in the [`Letters`].
pub type Letter = u32;

#[derive(Clone, Debug)]
pub struct Letters {
    names: Vec<String>,
    /// Each name, and its other cases where those are not names too.
    by_name: HashMap<String, Letter>,
    /// Whether every name is one character, so that a pattern needs no separators.
    compact: bool,
    is_fair: bool,
    /// A letter's chance is its weight over the total.
    pub(super) weights: Vec<Int>,
    pub(super) total: Int,
}

impl Letters {
    pub const COIN: &str = "HT";

    /// Reads `1-6`, `A-Z`, `01`, `red,black` or `H=1/3,T=2/3`.
    pub fn parse(text: &str) -> Result<Self> {
        let tight = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let items: Vec<&str> = tight.split(is_separator).filter(|item| !item.is_empty()).collect();
        let mut letters = Vec::new();
        for item in &items {
            let (names, chance) = match item.split_once('=') {
                Some((names, chance)) => (names, Some(parse_chance(chance)?)),
                None => (*item, None),
            };
            let names = match range(names)? {
                Some(names) => names,
                None if items.len() == 1 && chance.is_none() => {
                    names.chars().map(String::from).collect()
                }
                None => vec![names.to_owned()],
            };
            letters.extend(names.into_iter().map(|name| (name, chance.clone())));
            if letters.len() > MOST_LETTERS {
                return Err(too_many());
            }
        }
        let fair = letters.iter().all(|(_, chance)| chance.is_none());
        let share = fair.then(|| ratio(Int::ONE, letters.len().max(1).into()));
        let complete = |(name, chance): (String, Option<Fraction>)| match chance.or(share.clone()) {
            Some(chance) => Ok((name, chance)),
            None => Err(Error::input(format!("the letter `{name}` has no chance, but others do"))
                .help(FORMS)),
        };
        Self::new(letters.into_iter().map(complete).collect::<Result<_>>()?)
    }

    /// Letters with chances that are not negative.
    pub fn new(letters: Vec<(String, Fraction)>) -> Result<Self> {
        let (names, chances): (Vec<_>, Vec<_>) = letters.into_iter().unzip();
        if names.is_empty() || names.iter().any(String::is_empty) {
            return Err(Error::input("a letter is missing").help(FORMS));
        }
        let (weights, total) = clear_denominators(&chances);
        let sum = ratio(weights.iter().sum(), total.clone());
        if !sum.is_one() {
            return Err(Error::input(format!("the letters' chances add up to {sum}, not to 1")));
        }
        let mut by_name = HashMap::new();
        for (name, letter) in names.iter().zip(0..) {
            if by_name.insert(name.clone(), letter).is_some() {
                let name = abridged(name, 20);
                return Err(
                    Error::input(format!("the letter `{name}` is listed twice")).help(FORMS)
                );
            }
        }
        for (name, letter) in names.iter().zip(0..) {
            by_name.entry(name.to_lowercase()).or_insert(letter);
            by_name.entry(name.to_uppercase()).or_insert(letter);
        }
        let compact = names.iter().all(|name| name.chars().count() == 1);
        let is_fair = weights.iter().all(Int::is_one);
        Ok(Self { names, by_name, compact, is_fair, weights, total })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn is_fair(&self) -> bool {
        self.is_fair
    }

    pub fn chance(&self, letter: Letter) -> Fraction {
        ratio(self.weight(letter).clone(), self.total.clone())
    }

    pub(super) fn weight(&self, letter: Letter) -> &Int {
        &self.weights[letter as usize]
    }

    /// The product of the letters' weights.
    pub(super) fn weight_of(&self, word: &[Letter]) -> Int {
        if self.is_fair() {
            return Int::ONE;
        }
        let mut sorted = word.to_vec();
        sorted.sort_unstable();
        let mut factors = Vec::from_iter(
            sorted.chunk_by(|a, b| a == b).map(|same| self.weight(same[0]).pow(same.len())),
        );
        // In pairs, since one by one would take quadratic time on many different letters.
        while factors.len() > 1 {
            factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
        }
        factors.pop().unwrap_or(Int::ONE)
    }

    pub(super) fn can_draw(&self, word: &[Letter]) -> bool {
        word.iter().all(|&letter| !self.weight(letter).is_zero())
    }

    /// Reads a pattern. Letters are parted by blanks, commas or hyphens, or if each is one
    /// character also by nothing.
    pub fn pattern(&self, text: &str) -> Result<Vec<Letter>> {
        let words = text.split(|c| c == '-' && !self.by_name.contains_key("-") || is_separator(c));
        let mut pattern = Vec::new();
        for word in words.filter(|word| !word.is_empty()) {
            let mut read = |name: &str| {
                let letter = self.by_name.get(name).ok_or_else(|| self.unknown(name, text));
                letter.map(|&letter| pattern.push(letter))
            };
            if self.compact {
                word.split_inclusive(|_| true).try_for_each(read)
            } else {
                read(word)
            }?;
        }
        if pattern.is_empty() {
            return Err(Error::input("a pattern needs at least one letter"));
        }
        Ok(pattern)
    }

    fn unknown(&self, name: &str, pattern: &str) -> Error {
        let [name, pattern, known] =
            [name, pattern, &self.names.join(" ")].map(|text| abridged(text, 40));
        let error =
            Error::input(format!("`{name}` in `{pattern}` is not one of the letters {known}"))
                .advise(Advice::Letters);
        if self.compact { error } else { error.help("part long letters with `-`, as in `1-12-3`") }
    }

    pub fn spell(&self, pattern: &[Letter]) -> String {
        let names = pattern.iter().map(|&letter| self.names[letter as usize].as_str());
        names.collect::<Vec<_>>().join(if self.compact { "" } else { "-" })
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '，' | '；' | '、')
}

fn too_many() -> Error {
    Error::out_of_reach(format!("a race draws from at most {MOST_LETTERS} letters"))
        .help("letters that no pattern uses can be one, as in `A=1/100000,other=99999/100000`")
}

fn parse_chance(text: &str) -> Result<Fraction> {
    let chance = match text.strip_suffix('%') {
        Some(percent) => number(percent).map(|percent| percent / Int::from(100)),
        None => number(text),
    };
    chance.filter(|chance| *chance >= Fraction::ZERO).ok_or_else(|| {
        Error::input(format!("`{}` is not a chance", abridged(text, 40)))
            .help("write one as in `1/3`, `0.25` or `25%`")
    })
}

/// The letters of `1-20`, `1..20` or `A-Z`; `None` if the text is not meant as a range.
fn range(text: &str) -> Result<Option<Vec<String>>> {
    let ends = text.split_once("..").or(text.split_once('-'));
    let Some((first, last)) = ends.filter(|(first, last)| !first.is_empty() && !last.is_empty())
    else {
        return Ok(None);
    };
    let most = MOST_LETTERS + 1;
    let names: Vec<String> =
        match ((first.parse::<u64>(), last.parse()), (first.parse::<char>(), last.parse())) {
            ((Ok(first), Ok(last)), _) => {
                (first..=last).take(most).map(|n| n.to_string()).collect()
            }
            (_, (Ok(first), Ok(last))) => (first..=last).take(most).map(String::from).collect(),
            _ => Vec::new(),
        };
    if names.is_empty() || names.iter().any(|name| name.contains(is_separator)) {
        let text = abridged(text, 40);
        return Err(Error::input(format!("`{text}` is not a range of letters")).help(FORMS));
    }
    Ok(Some(names))
}
