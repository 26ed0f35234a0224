//! One position: who wins, by which move, and how that is known.

use std::sync::Arc;

use serde::Serialize;

use super::json::{self, Known, Values};
use super::markup::{Page, Style, Text, strong, text};
use super::odds::{self, OddsJson};
use super::view::{Report, Screen};
use super::{numbers, partisan, picture, position, words};
use crate::error::{Error, Result};
use crate::exact::Format;
use crate::plan::{Answer, Query, Start, Status};
use crate::rules::{Effect, Outcome, Quantity};
use crate::search::PartMove;
use crate::value::GameValue;

pub struct Solution {
    pub(crate) query: Arc<Query>,
    /// The format of the bare value. It is the query's, unless that value is a count of moves.
    pub(crate) format: Format,
    pub(crate) start: Start,
    pub(crate) answer: Answer,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    value: String,
    #[serde(flatten)]
    known: Known<'a>,
    r#move: Option<After>,
    label: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Option<After>>>,
    #[serde(flatten)]
    odds: Option<OddsJson<'a>>,
    #[serde(flatten)]
    partisan: Option<PartisanJson>,
}

/// What is known beside a partisan value.
#[derive(Serialize)]
struct PartisanJson {
    class: String,
    alice_move: Option<After>,
    bob_move: Option<After>,
}

/// The position after a move.
#[derive(Serialize)]
#[serde(untagged)]
enum After {
    One(Values),
    Sum(Vec<Values>),
}

impl Report for Solution {
    fn page(&self, _: &Screen) -> Result<Page> {
        let Self { query, answer, .. } = self;
        let rules = query.rules();
        let mut page = Page::new(self.headline()?);
        match (&answer.odds, &answer.partisan) {
            (Some(odds), _) => odds::add_to_page(&mut page, odds, answer, query),
            (_, Some(both)) if answer.winning.is_none() => {
                partisan::add_to_page(&mut page, both, answer, query)
            }
            _ => self.add_moves(&mut page),
        }
        for (heading, text) in &answer.details {
            page.fact(heading, text);
        }
        page.fact("How", words::how(&answer.basis));
        let has_mover = !query.quantity.is_partisan() || answer.winning.is_some();
        let start = position::written_out(rules, &self.start, &answer.parts);
        let start = position::start(rules, &start, has_mover.then_some(query.scope.mover));
        page.fact("Position", text![start, position::boards(rules, &answer.parts)]);
        words::add_game(&mut page, rules);
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        Ok(self.value()? + "\n")
    }

    fn json(&self) -> Result<impl Serialize> {
        let best = self.answer.best.as_ref();
        let listed = self.answer.winning.as_ref().map(|(_, listed)| listed);
        Ok(SolutionJson {
            value: self.value()?,
            known: Known::new(&self.answer.basis),
            r#move: best.and_then(|best| self.after(best)),
            label: best.and_then(|best| self.query.rules().moves[best.action.line].label.as_ref()),
            moves: listed.map(|listed| listed.iter().map(|found| self.after(found)).collect()),
            odds: self.answer.odds.as_ref().map(|odds| odds::json(odds, best, &self.query)),
            partisan: self.answer.partisan.as_ref().map(|both| {
                let moves = partisan::best_moves(&self.answer, both, self.query.scope.mover);
                let [alice_move, bob_move] = moves.map(|best| self.after(best?));
                PartisanJson { class: both.class.to_string(), alice_move, bob_move }
            }),
        })
    }

    fn caveat(&self) -> Option<Error> {
        words::caveat(&self.answer.basis)
    }
}

impl Solution {
    /// The position's value, or the number of winning moves if those were asked for.
    pub(crate) fn value(&self) -> Result<String> {
        match &self.answer.winning {
            Some((count, _)) => self.format.show(&count.clone().into()),
            None => self.answer.value.show(&self.format),
        }
    }

    /// The thermograph as an SVG, if the answer has one.
    pub fn thermograph(&self) -> Option<String> {
        let appraisal = self.answer.partisan.as_ref()?.appraisal.as_ref()?;
        Some(picture::thermograph(&appraisal.thermograph, &appraisal.form))
    }

    /// The chances to lose, to draw and to play for ever, by those names.
    pub(crate) fn misses(&self) -> Vec<(String, Option<String>)> {
        self.answer.odds.iter().flat_map(|odds| odds::misses(odds, &self.format)).collect()
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        match self.answer.value {
            GameValue::Outcome(outcome) => Some(outcome),
            _ => self.answer.outcome,
        }
    }

    pub(super) fn describe(&self, found: &PartMove) -> Text {
        position::a_move(self.query.rules(), &self.answer.parts, found)
    }

    fn after(&self, found: &PartMove) -> Option<After> {
        let values = |part| json::position(self.query.rules(), part);
        match &found.action.effect {
            Effect::Go { to, .. } if self.answer.parts.len() <= 1 => Some(After::One(values(to))),
            Effect::Split(pieces) if self.answer.parts.len() <= 1 => {
                Some(After::Sum(pieces.iter().map(values).collect()))
            }
            _ => {
                let parts = found.result(&self.answer.parts)?;
                let rules = self.query.rules();
                Some(After::Sum(parts.iter().map(|part| json::position(rules, part)).collect()))
            }
        }
    }

    fn add_moves(&self, page: &mut Page) {
        let is_hopeless = self.outcome() == Some(Outcome::Lose)
            && matches!(self.query.quantity, Quantity::Outcome | Quantity::Grundy)
            && !self.query.rules().traits.scored;
        match (&self.answer.winning, &self.answer.best) {
            (Some((count, listed)), _) if !listed.is_empty() => {
                let more = if *count > listed.len().into() { "\n…" } else { "" };
                let moves = Text::join(listed.iter().map(|found| self.describe(found)), "\n");
                page.fact("Winning moves", text![moves, more]);
            }
            (_, Some(_)) if is_hopeless => page.fact("Best move", "none helps: every move loses"),
            (_, Some(best)) => {
                let board = position::board_after(self.query.rules(), &self.answer.parts, best);
                page.fact("Best move", text![self.describe(best), board]);
            }
            (_, None) => {}
        }
    }

    pub(super) fn headline(&self) -> Result<Text> {
        let mut text = self.sentence()?;
        if let Some((count, _)) = &self.answer.winning {
            let noun = if count.is_one() { " winning move" } else { " winning moves" };
            text.push(text![", with ", strong(numbers::short(&self.value()?)), noun]);
        }
        if self.answer.basis.status() == Status::Conjectured {
            text.push(Style::Doubt.of(" (conjectured)"));
        }
        Ok(text![text, "."])
    }

    fn sentence(&self) -> Result<Text> {
        let rules = self.query.rules();
        let value = &self.answer.value;
        let mover = words::mover(rules, self.query.scope.mover);
        let number = strong(numbers::explained(value, &self.query.format)?);
        let draw = text!["The game is a ", Style::Doubt.of("draw")];
        let result = match self.outcome() {
            Some(Outcome::Win) => text![&mover, " ", Style::Good.of("wins")],
            Some(Outcome::Lose) if rules.traits.partisan && !rules.solo => {
                text![format!("{} ", self.query.scope.mover.other()), Style::Bad.of("wins")]
            }
            Some(Outcome::Lose) => text![&mover, " ", Style::Bad.of("loses")],
            Some(Outcome::Draw) => draw.clone(),
            None => "The game ends".into(),
        };
        let moves = if *value == GameValue::Number(1.into()) { " move" } else { " moves" };
        let on_average = if rules.traits.chance { " on average" } else { "" };
        Ok(match (self.query.quantity, value) {
            (Quantity::Outcome, _) => result,
            (
                quantity @ (Quantity::Canonical
                | Quantity::Temperature
                | Quantity::Mean
                | Quantity::Class),
                _,
            ) => partisan::sentence(quantity, number, self.answer.partisan.as_deref()),
            (Quantity::Grundy, _) if self.answer.outcome.is_none() => {
                text!["The Grundy value is ", number]
            }
            (Quantity::Grundy, _) => text![result, ": the Grundy value is ", number],
            (Quantity::Length, GameValue::None) => text![draw, ", so it has no length"],
            (Quantity::Length, GameValue::Infinite) => {
                text!["The expected number of moves is ", number]
            }
            (Quantity::Length, _) if rules.traits.chance => {
                text!["The game lasts ", number, moves, on_average]
            }
            (Quantity::Length, _) => text![result, " in ", number, moves],
            (Quantity::Probability, _) => text![mover, " wins with probability ", number],
            (Quantity::Score | Quantity::Payoff, GameValue::None) => {
                text![mover, " cannot make the game end, so its value is ", number]
            }
            (Quantity::Score, GameValue::Infinite) => {
                text![mover, " can pass any score and still end the game, so the score is ", number]
            }
            (Quantity::Payoff, _) => text!["With best play the payoff is ", number, on_average],
            (Quantity::Scores, _) => {
                let both = value.show(&self.query.format)?;
                let (own, other) = both.split_once(' ').unwrap_or((&both, "0"));
                let [own, other] = [own, other].map(|points| strong(numbers::short(points)));
                let others =
                    if rules.solo { Text::default() } else { text![", and the opponent ", other] };
                text![mover, " scores ", own, others]
            }
            (Quantity::Score, _) => {
                let versus = if rules.solo { "" } else { " more than the opponent" };
                text![mover, " scores ", number, versus, on_average]
            }
        })
    }
}
