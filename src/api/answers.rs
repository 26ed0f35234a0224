//! What a question gets back. Values are text, so none is ever rounded.

use std::fmt;

use crate::error::Error;
use crate::exact::Int;
use crate::guess::Settlement;
use crate::law::Form;
use crate::plan::{self, Basis, Chart, Status};
use crate::prove::{self, Judgement, Standing};
use crate::report::{Solution, TableReport, Text, position};
use crate::rules::{Position, Rules};
use crate::search::PartMove;

/// A value, and how it is known.
#[derive(Clone, Debug)]
pub struct Answer {
    value: String,
    status: Status,
    explanation: String,
    best: Option<Move>,
    moves: Vec<Move>,
    bounds: Option<[String; 2]>,
    odds: Vec<(String, Option<String>)>,
}

impl Answer {
    pub(super) fn bare(value: String, basis: &Basis) -> Self {
        let status = basis.status();
        Self {
            value,
            status,
            explanation: format!("{status} {}", basis.account()),
            best: None,
            moves: Vec::new(),
            bounds: None,
            odds: Vec::new(),
        }
    }

    pub(super) fn new(solution: &Solution) -> Result<Self, Error> {
        let Solution { query, answer, .. } = solution;
        let shown = |found| Move::new(query.rules(), &answer.parts, found);
        let winning = answer.winning.iter().flat_map(|(_, listed)| listed).map(shown);
        let valued = answer.odds.iter().flat_map(|odds| &odds.moves);
        let valued = valued
            .map(|(found, value)| Move { value: value.show(&query.format).ok(), ..shown(found) });
        Ok(Self {
            best: answer.best.as_ref().map(shown),
            moves: winning.chain(valued).collect(),
            bounds: answer.odds.as_ref().and_then(|odds| odds.range.clone()),
            odds: solution.misses(),
            ..Self::bare(solution.value()?, &answer.basis)
        })
    }

    /// Such as `win`, `3`, `7/8`, `0.5306`, `none` or `infinite`.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// How the value is known.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The position or sum after a best move, as bindings of the state. `None` if no move is known,
    /// or if it ends the game or is left to chance.
    pub fn best_move(&self) -> Option<&str> {
        self.best.as_ref()?.position()
    }

    /// The label of that move's line, if it has one.
    pub fn best_move_label(&self) -> Option<&str> {
        self.best.as_ref()?.label()
    }

    /// How the value is known, for people to read.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    /// After [`Question::winning_moves`](crate::Question::winning_moves), the first 100 of them.
    /// In a game of chance, some of the moves that there is a choice of, with their values.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The guaranteed low and high of a [`Status::Bounded`] value.
    pub fn bounds(&self) -> Option<(&str, &str)> {
        self.bounds.as_ref().map(|[low, high]| (low.as_str(), high.as_str()))
    }

    /// Beside a chance to win, those that are known of the chances to `lose`, to `draw`, and
    /// `never` to end, each after that word.
    pub fn odds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.odds.iter().filter_map(|(word, chance)| Some((word.as_str(), chance.as_deref()?)))
    }
}

/// A move. It displays as words for people.
#[derive(Clone, Debug)]
pub struct Move {
    label: Option<String>,
    position: Option<String>,
    value: Option<String>,
    text: Text,
    chance: Option<Text>,
}

impl Move {
    pub(super) fn new(rules: &Rules, parts: &[Position], found: &PartMove) -> Self {
        Self {
            label: rules.moves[found.action.line].label.clone(),
            position: found.result(parts).map(|after| position::as_bindings(rules, &after)),
            value: None,
            text: position::a_move(rules, parts, found),
            chance: None,
        }
    }

    /// Records what chance made of the move.
    pub(super) fn set_chance(&mut self, rules: &Rules, parts: &[Position], drawn: &PartMove) {
        self.position = drawn.result(parts).map(|after| position::as_bindings(rules, &after));
        self.chance = Some(position::effect(rules, &parts[drawn.part], &drawn.action.effect));
    }

    /// The label of the move's line, if it has one.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The position or sum after the move, as bindings of the state. `None` if the move ends the
    /// game, or if chance has yet to decide.
    pub fn position(&self) -> Option<&str> {
        self.position.as_deref()
    }

    /// In [`Answer::moves`] for a game of chance: the value for the player who makes the move.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// The move in words, and what chance made of it if it was played.
    #[doc(hidden)]
    pub fn texts(&self) -> (&Text, Option<&Text>) {
        (&self.text, self.chance.as_ref())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(out)
    }
}

/// Values over ranges.
#[derive(Clone, Debug)]
pub struct Table {
    chart: Chart,
    labels: Vec<String>,
}

impl Table {
    pub(super) fn new(TableReport { chart, query }: TableReport) -> Result<Self, Error> {
        Ok(Self { labels: chart.labels(&query.format)?, chart })
    }

    /// The names that have ranges, outermost first.
    pub fn names(&self) -> &[String] {
        &self.chart.names
    }

    /// Each legal position in order: the values of those names, and its own.
    pub fn cells(&self) -> impl Iterator<Item = (Vec<String>, &str)> {
        let cells = self.chart.cells();
        cells.map(|(place, cell)| {
            (place.iter().map(Int::to_string).collect(), self.labels[cell].as_str())
        })
    }

    /// How the values are known.
    pub fn status(&self) -> Status {
        self.chart.basis.status()
    }
}

/// A pattern in a game's values.
#[derive(Clone, Debug)]
pub struct Law(prove::Law);

impl Law {
    pub(super) fn new(law: prove::Law) -> Self {
        Self(law)
    }

    /// [`Status::Proved`] or [`Status::Conjectured`].
    pub fn status(&self) -> Status {
        plan::status(&self.0)
    }

    /// The law as a claim in the rules language, if it has a formula.
    pub fn claim(&self) -> Option<&str> {
        self.0.form.claims().first().map(|claim| claim.span.text())
    }

    /// The least period of a periodic law in one variable.
    pub fn period(&self) -> Option<usize> {
        if let Form::Period(period, _) = &self.0.form { Some(period.cycle.len()) } else { None }
    }

    /// The value of that variable from which the law is periodic.
    pub fn preperiod(&self) -> Option<String> {
        if let Form::Period(period, _) = &self.0.form {
            Some(period.preperiod().to_string())
        } else {
            None
        }
    }

    /// The steps of the proof, for people to read. A conjecture has none.
    pub fn proof(&self) -> &[String] {
        self.0.proof().map_or(&[], |proof| proof.lines())
    }

    /// How far a conjecture was checked, a line for each check. A proved law needs none.
    pub fn evidence(&self) -> &[String] {
        match self.0.standing() {
            Standing::Conjectured(evidence) => &evidence.checks,
            Standing::Proved(_) => &[],
        }
    }

    /// Why a conjecture has no proof.
    pub fn obstacle(&self) -> Option<&str> {
        match self.0.standing() {
            Standing::Conjectured(evidence) => Some(&evidence.obstacle),
            Standing::Proved(_) => None,
        }
    }
}

/// What became of a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It holds for all values of the free names.
    Proved,
    /// It is false.
    #[non_exhaustive]
    Refuted {
        /// Where, as bindings of the free names.
        counterexample: String,
        /// Whether no smaller counterexample is possible.
        smallest: bool,
    },
    /// Neither could be shown.
    #[non_exhaustive]
    Unknown {
        /// Why not.
        reason: String,
    },
}

impl Verdict {
    pub(super) fn new(Settlement { scope, judgement, .. }: &Settlement) -> Self {
        match judgement {
            Judgement::Proved(_) => Self::Proved,
            Judgement::Unknown(reason) => Self::Unknown { reason: reason.clone() },
            Judgement::Refuted(found) => {
                let free = scope.free().into_iter().map(|at| (at, &found.setting[at]));
                Self::Refuted {
                    counterexample: scope.rules.as_bindings(free),
                    smallest: found.is_smallest,
                }
            }
        }
    }
}
