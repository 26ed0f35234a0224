//! The question and the moves in words, so that a misreading shows at once.

use super::output::{CODE, Page, styled};
use crate::error::{abridged, printable};
use crate::exact::Int;
use crate::plan::Start;
use crate::rules::{Effect, Outcome, Player, Position, Rules, Slot, Verdict};
use crate::search::PartMove;

/// How many parts of a sum are written out.
const SHOWN_PARTS: usize = 8;
/// How many results of a chance move are.
const SHOWN_RESULTS: usize = 2;

pub fn code(text: &str) -> String {
    styled(CODE, printable(text))
}

/// Who the answer is about, and their opponent, to start a sentence.
pub fn players(rules: &Rules, mover: Player) -> (String, String) {
    match (rules.solo, rules.traits.partisan) {
        (true, _) => ("The player".to_owned(), "Nobody".to_owned()),
        (false, true) => (mover.to_string(), mover.other().to_string()),
        (false, false) => ("The player to move".to_owned(), "The other player".to_owned()),
    }
}

/// The names that have values, as in `k=2 n=5`, among the parameters or the state.
pub fn bound(rules: &Rules, slots: &[Slot], is_state: bool) -> String {
    let shown = rules.variables.iter().zip(slots).filter_map(|(variable, slot)| {
        let value = match slot {
            _ if variable.is_state != is_state => return None,
            Slot::Fixed(value) => value.to_string().replace(' ', ""),
            Slot::Default => {
                let text = one_line(variable.default.as_ref()?.span.text());
                if text.contains(' ') && !text.ends_with([']', ')']) {
                    format!("({text})")
                } else {
                    text
                }
            }
            Slot::Free => return None,
        };
        Some(format!("{}={}", variable.name, abridged(&value, 110)))
    });
    shown.collect::<Vec<_>>().join(" ")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sum_of(parts: impl ExactSizeIterator<Item = String>) -> String {
    let more = if parts.len() > SHOWN_PARTS { " + …" } else { "" };
    code(&(parts.take(SHOWN_PARTS).collect::<Vec<_>>().join(" + ") + more))
}

pub fn position(rules: &Rules, parts: &[Position]) -> String {
    if parts.is_empty() {
        "nothing".to_owned()
    } else {
        sum_of(parts.iter().map(|part| rules.show_position(part)))
    }
}

/// The start, with its parameters and who moves.
pub fn start(rules: &Rules, start: &Start, mover: Player) -> String {
    let mut text = sum_of(start.parts.iter().map(|slots| bound(rules, slots, true)));
    if start.parts.len() > 1 {
        let noun = if rules.state.len() == 1 { "heaps" } else { "parts" };
        text = format!("a sum of {} {noun}: {text}", start.parts.len());
    }
    text += &with_parameters(rules, &start.parts[0]);
    if rules.traits.partisan { format!("{text}, {mover} to move") } else { text }
}

/// As in ", with k=2", or nothing.
pub fn with_parameters(rules: &Rules, slots: &[Slot]) -> String {
    let parameters = bound(rules, slots, false);
    if parameters.is_empty() { parameters } else { format!(", with {}", code(&parameters)) }
}

/// Adds the game's description and how it ends.
pub fn add_game(page: &mut Page, rules: &Rules) {
    if !rules.description.is_empty() {
        page.fact("Game", printable(&abridged(&rules.description, 400)));
    }
    page.fact("Ending", ending(rules));
}

fn ending(rules: &Rules) -> String {
    let mut sentences = Vec::new();
    for line in rules.endings.iter().take(SHOWN_PARTS) {
        let condition = code(&abridged(&one_line(line.condition.span.text()), 100));
        let is_plain_turn = !rules.solo && !rules.traits.again && !rules.traits.splits;
        sentences.push(match line.verdict {
            _ if rules.traits.scored => format!("Play stops once {condition}."),
            _ if rules.traits.splits => format!("A part with {condition} has no moves."),
            Verdict::Winner(winner) => format!("{winner} wins once {condition}."),
            Verdict::Mover(Outcome::Draw) => format!("It is a draw once {condition}."),
            Verdict::Mover(outcome) if is_plain_turn => {
                format!("Whoever makes {condition} {}s.", outcome.opposite())
            }
            Verdict::Mover(outcome) if rules.solo => {
                format!("The player {outcome}s once {condition}.")
            }
            Verdict::Mover(outcome) => format!("Whoever is to move when {condition} {outcome}s."),
        });
    }
    sentences.push(match rules.traits.scored {
        true => "Play stops when the mover has no move, and only points count.".to_owned(),
        false => format!("A player with no move {}s.", rules.stuck()),
    });
    sentences.join(" ")
}

/// A move by its label and result.
pub fn a_move(rules: &Rules, parts: &[Position], found: &PartMove) -> String {
    let line = &rules.moves[found.action.line];
    let label = line.label.as_ref().map_or(String::new(), |label| format!("{label}: "));
    let from = match parts.get(found.part) {
        Some(part) if parts.len() > 1 => {
            format!("in part {}, {} ", found.part + 1, code(&rules.show_position(part)))
        }
        _ => String::new(),
    };
    match (&found.action.effect, &line.label) {
        (Effect::Random(_), Some(label)) if line.loops.is_empty() => label.clone(),
        (result, _) => format!("{label}{from}{}", effect(rules, result)),
    }
}

pub fn effect(rules: &Rules, effect: &Effect) -> String {
    match effect {
        Effect::Go { to, again, score } => {
            let points =
                if rules.traits.scored { format!(", scoring {score}") } else { String::new() };
            let again = if *again && !rules.solo { ", and move again" } else { "" };
            format!("to {}{points}{again}", code(&rules.show_position(to)))
        }
        Effect::Split(pieces) => format!("to {}", position(rules, pieces)),
        Effect::End(outcome) => format!("{outcome} at once"),
        Effect::Random(results) => format!("by chance, {}", alternatives(rules, results)),
    }
}

/// The first few different results of a chance move.
fn alternatives(rules: &Rules, results: &[(Int, Effect)]) -> String {
    let mut shown = Vec::new();
    for (_, result) in results {
        if shown.len() <= SHOWN_RESULTS && !shown.contains(&result) {
            shown.push(result);
        }
    }
    let more = if shown.len() > SHOWN_RESULTS { " or …" } else { "" };
    let texts: Vec<_> = shown.iter().take(SHOWN_RESULTS).map(|each| effect(rules, each)).collect();
    texts.join(" or ") + more
}
