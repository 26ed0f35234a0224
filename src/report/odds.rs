//! What a solution shows besides its value in a game of chance.

use serde::Serialize;

use super::json::{self, Map, Values};
use super::markup::{Align, Page, Text, aligned, text};
use super::{numbers, position};
use crate::chance::Miss;
use crate::exact::{Format, Fraction, Int};
use crate::plan::{Answer, Odds, Query};
use crate::rules::{Effect, Rules};
use crate::search::PartMove;
use crate::value::GameValue;

/// In the list of moves, a longer fraction shows only as its decimal.
const LONGEST_FRACTION: usize = 24;

#[derive(Serialize)]
pub struct OddsJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    low: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    high: Option<&'a String>,
    #[serde(flatten)]
    misses: Map<Option<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    move_in_doubt: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Vec<ChanceResult>>,
}

/// One thing that a chance move may lead to.
#[derive(Serialize)]
#[serde(untagged)]
enum ChanceResult {
    Position { chance: String, position: Values },
    End { chance: String, result: String },
}

/// The key in JSON, and the heading for people.
fn names(miss: Miss) -> (&'static str, &'static str) {
    [("lose", "Loses"), ("draw", "Draws"), ("never", "Never ends")][miss as usize]
}

/// The chances of not winning. A fraction may have no residue.
pub fn misses(odds: &Odds, format: &Format) -> Vec<(String, Option<String>)> {
    let entry =
        |(miss, value): &(Miss, GameValue)| (names(*miss).0.to_owned(), value.show(format).ok());
    odds.misses.iter().map(entry).collect()
}

pub fn json<'a>(odds: &'a Odds, best: Option<&PartMove>, query: &Query) -> OddsJson<'a> {
    let effect = best.map(|best| &best.action.effect);
    let random = effect.filter(|effect| matches!(effect, Effect::Random(_)));
    OddsJson {
        low: odds.range.as_ref().map(|[low, _]| low),
        high: odds.range.as_ref().map(|[_, high]| high),
        misses: Map(misses(odds, &query.format)),
        move_in_doubt: odds.is_best_in_doubt,
        results: random.map(|effect| results(query.rules(), effect)),
    }
}

fn results(rules: &Rules, effect: &Effect) -> Vec<ChanceResult> {
    let mut results = Vec::new();
    let mut stack = vec![(Fraction::ONE, effect)];
    while let Some((weight, effect)) = stack.pop() {
        let chance = weight.to_string();
        match effect {
            Effect::Go { to, .. } => {
                results.push(ChanceResult::Position { chance, position: json::position(rules, to) })
            }
            Effect::End(outcome, ..) => {
                results.push(ChanceResult::End { chance, result: outcome.to_string() })
            }
            Effect::Random(inner) => {
                let total: Int = inner.iter().map(|(weight, _)| weight).sum();
                let unit = weight / Fraction::from(total);
                stack.extend(inner.iter().rev().map(|(weight, effect)| (&unit * weight, effect)));
            }
            Effect::Split(_) => {}
        }
    }
    results
}

pub fn add_to_page(page: &mut Page, odds: &Odds, answer: &Answer, query: &Query) {
    let number = |value: &GameValue| {
        numbers::explained(value, &query.format).unwrap_or_else(|_| "no residue".to_owned())
    };
    let describe = |found: &PartMove| position::a_move(query.rules(), &answer.parts, found);
    if let Some(best) = answer.best.as_ref().filter(|_| !odds.moves.is_empty()) {
        let doubt =
            if odds.is_best_in_doubt { " (or another, by less than the range)" } else { "" };
        page.fact("Best move", text![describe(best), doubt]);
        let row = |(found, value): &(PartMove, GameValue)| {
            let full = number(value);
            let from = full.find('≈').filter(|&at| at > LONGEST_FRACTION).unwrap_or(0);
            vec![describe(found), Text::from(&full[from..])]
        };
        let mut list = aligned(&[Align::Left; 2], &odds.moves.iter().map(row).collect::<Vec<_>>());
        if odds.more_moves > 0 {
            list.push(format!("\nand {} more", odds.more_moves));
        }
        page.fact("Moves", list);
    }
    for (miss, value) in &odds.misses {
        page.fact(names(*miss).1, number(value));
    }
    if let Some([low, high]) = &odds.range {
        page.fact("Range", format!("{low} to {high}"));
    }
}
