//! Positions and moves for people.

use super::board;
use super::markup::{Text, code, text};
use crate::error::abridged;
use crate::exact::Int;
use crate::plan::Start;
use crate::rules::{Domain, Effect, Player, Position, Rules, Slot, Value};
use crate::search::PartMove;

/// How many parts of a sum are written out.
const SHOWN_PARTS: usize = 8;
/// How many results of a chance move are written out.
const SHOWN_RESULTS: usize = 2;

/// The parameters that have values, as in `k=2`.
pub fn parameters(rules: &Rules, slots: &[Slot]) -> String {
    bindings(rules, slots, false)
}

/// The state variables that have values, as in `n=5 m=7`.
pub fn state(rules: &Rules, slots: &[Slot]) -> String {
    bindings(rules, slots, true)
}

/// The parameters and then the state variables that have values.
pub fn setting(rules: &Rules, slots: &[Slot]) -> String {
    format!("{} {}", parameters(rules, slots), state(rules, slots)).trim().to_owned()
}

fn bindings(rules: &Rules, slots: &[Slot], is_state: bool) -> String {
    let shown = rules.variables.iter().zip(slots).filter_map(|(variable, slot)| {
        let value = match slot {
            _ if variable.is_state != is_state => return None,
            Slot::Fixed(value) => variable.declared.show_briefly(value, 110),
            Slot::Default => {
                let text = one_line(variable.default.as_ref()?.span.text());
                let needs_brackets = text.contains(' ') && !text.ends_with([']', ')']);
                if needs_brackets { format!("({text})") } else { text }
            }
            Slot::Free => return None,
        };
        Some(format!("{}={}", variable.name, abridged(&value, 110)))
    });
    shown.collect::<Vec<_>>().join(" ")
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sum_of(parts: impl ExactSizeIterator<Item = String>) -> Text {
    let more = if parts.len() > SHOWN_PARTS { " + …" } else { "" };
    code(parts.take(SHOWN_PARTS).collect::<Vec<_>>().join(" + ") + more)
}

pub fn sum(rules: &Rules, parts: &[Position]) -> Text {
    if parts.is_empty() {
        "nothing".into()
    } else {
        sum_of(parts.iter().map(|part| rules.show_position(part)))
    }
}

/// A sum in full, as it can be given back in a question.
pub fn as_bindings(rules: &Rules, parts: &[Position]) -> String {
    let part = |part: &Position| rules.as_bindings(rules.state.iter().copied().zip(part));
    parts.iter().map(part).collect::<Vec<_>>().join(" + ")
}

/// The start, with its parameters and who moves, if that matters.
pub fn start(rules: &Rules, start: &Start, mover: Option<Player>) -> Text {
    let mut text = sum_of(start.parts.iter().map(|slots| state(rules, slots)));
    if start.parts.len() > 1 {
        let is_heap =
            rules.state.len() == 1 && rules.variables[rules.state[0]].domain == Domain::Int;
        let noun = if is_heap { "heaps" } else { "parts" };
        text = text![format!("a sum of {} {noun}: ", start.parts.len()), text];
    }
    let turn = mover.map(|mover| to_move(rules, mover)).unwrap_or_default();
    text![text, clause(", with ", &parameters(rules, &start.parts[0])), turn]
}

/// The start as people know it: with its strings and boards written out, if `parts` has them, and
/// without the default of a parameter that only sizes an opening position that is not in use.
pub fn written_out(rules: &Rules, start: &Start, parts: &[Position]) -> Start {
    let mut start = start.clone();
    let is_open = |at: usize| start.parts.iter().any(|slots| slots[at] == Slot::Default);
    let defaults = rules.variables.iter().enumerate().filter(|&(at, _)| is_open(at));
    let mut used = rules.expressions();
    used.extend(defaults.filter_map(|(_, variable)| variable.default.as_ref()).chain(&rules.given));
    for (slots, part) in start.parts.iter_mut().zip(parts) {
        for (&at, value) in rules.state.iter().zip(part) {
            if rules.variables[at].declared.text().is_some() {
                slots[at] = Slot::Fixed(value.clone());
            }
        }
    }
    for (at, slot) in start.parts[0].iter_mut().enumerate() {
        let is_idle = !rules.variables[at].is_state && !used.iter().any(|expr| expr.mentions(at));
        if is_idle && *slot == Slot::Default {
            *slot = Slot::Free;
        }
    }
    start
}

/// The words and the bindings, or nothing if there are no bindings.
pub fn clause(words: &str, bindings: &str) -> Text {
    if bindings.is_empty() { Text::default() } else { text![words, code(bindings)] }
}

/// As in ", Bob to move", or nothing if both players have the same moves.
pub fn to_move(rules: &Rules, mover: Player) -> String {
    if rules.traits.partisan { format!(", {mover} to move") } else { String::new() }
}

/// A move by its label and its result.
pub fn a_move(rules: &Rules, parts: &[Position], found: &PartMove) -> Text {
    let line = &rules.moves[found.action.line];
    let mut text = match (&line.label, &found.action.effect) {
        (Some(label), Effect::Random(_)) if line.loops.is_empty() => return label.into(),
        (Some(label), _) => text![label, ": "],
        (None, _) => Text::default(),
    };
    let before = &parts[found.part];
    if parts.len() > 1 {
        text.push(format!("in part {}, ", found.part + 1));
        if !rules.state_variables().any(|each| each.declared.text().is_some()) {
            text.push(text![code(rules.show_position(before)), " "]);
        }
    }
    text![text, effect(rules, before, &found.action.effect)]
}

/// The boards of the first few parts, each on lines of its own after a line end.
pub fn boards(rules: &Rules, parts: &[Position]) -> Text {
    Text::join(parts.iter().take(SHOWN_PARTS).map(|part| board::drawing(rules, part, &[])), "")
}

/// As [`boards`] for the part that a move changes, with the changes marked.
pub fn board_after(rules: &Rules, parts: &[Position], found: &PartMove) -> Text {
    match &found.action.effect {
        Effect::Go { to, .. } => {
            board::drawing(rules, to, &board::changed_cells(rules, &parts[found.part], to))
        }
        Effect::Split(pieces) => boards(rules, pieces),
        Effect::End(..) | Effect::Random(_) => Text::default(),
    }
}

/// What a move does to the position `before` it.
pub fn effect(rules: &Rules, before: &[Value], effect: &Effect) -> Text {
    let has_points = rules.traits.scored && rules.goal.is_none();
    let points =
        |score: &Int| if has_points { format!(", scoring {score}") } else { String::new() };
    match effect {
        Effect::Go { to, again, score } => {
            let change = board::change_of_cells(rules, before, to).unwrap_or_else(|| {
                text![
                    "to ",
                    code(rules.show_position(to)),
                    board::change_of_string(rules, before, to)
                ]
            });
            text![
                change,
                points(score),
                if *again && !rules.solo { ", and move again" } else { "" }
            ]
        }
        Effect::Split(pieces) => text!["to ", sum(rules, pieces)],
        Effect::End(_, score) if has_points => text!["end the game", points(score)],
        Effect::End(outcome, _) => format!("{outcome} at once").into(),
        Effect::Random(results) => text!["by chance, ", alternatives(rules, before, results)],
    }
}

/// The first few different results of a chance move.
fn alternatives(rules: &Rules, before: &[Value], results: &[(Int, Effect)]) -> Text {
    let mut shown = Vec::new();
    for (_, result) in results {
        if shown.len() <= SHOWN_RESULTS && !shown.contains(&result) {
            shown.push(result);
        }
    }
    let more = if shown.len() > SHOWN_RESULTS { " or …" } else { "" };
    let texts = shown.iter().take(SHOWN_RESULTS).map(|each| effect(rules, before, each));
    text![Text::join(texts, " or "), more]
}
