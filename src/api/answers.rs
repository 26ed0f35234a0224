//! What a question gets back. Values are text, as `-q` prints them, so none is ever rounded.

use crate::error::Error;
use crate::exact::{Format, Int};
use crate::guess::Settlement;
use crate::law::{self, Form};
use crate::plan::{self, Basis, Chart, Query, Status};
use crate::prove::Judgement;

/// A value, and how it is known.
#[derive(Clone, Debug)]
pub struct Answer {
    value: String,
    status: Status,
    best_move: Option<String>,
    label: Option<String>,
}

impl Answer {
    pub(super) fn bare(value: String, basis: &Basis) -> Self {
        Self { value, status: basis.status(), best_move: None, label: None }
    }

    pub(super) fn solved(answer: &plan::Answer, query: &Query) -> Result<Self, Error> {
        let (rules, best) = (query.rules(), answer.best.as_ref());
        let after = best.and_then(|best| best.result(&answer.parts));
        let part = |position: &Vec<_>| rules.as_bindings(rules.state.iter().copied().zip(position));
        Ok(Self {
            best_move: after.map(|parts| parts.iter().map(part).collect::<Vec<_>>().join(" + ")),
            label: best.and_then(|best| rules.moves[best.action.line].label.clone()),
            ..Self::bare(answer.value.show(&query.format)?, &answer.basis)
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
        self.best_move.as_deref()
    }

    /// The label of that move's line, if it has one.
    pub fn best_move_label(&self) -> Option<&str> {
        self.label.as_deref()
    }
}

/// Values over ranges.
#[derive(Clone, Debug)]
pub struct Table {
    chart: Chart,
    labels: Vec<String>,
}

impl Table {
    pub(super) fn new(chart: Chart, format: &Format) -> Result<Self, Error> {
        Ok(Self { labels: chart.labels(format)?, chart })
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
pub struct Law(law::Law);

impl Law {
    pub(super) fn new(law: law::Law) -> Self {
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
    pub(super) fn new(Settlement { scope, judgement, .. }: Settlement) -> Self {
        match judgement {
            Judgement::Proved(_) => Self::Proved,
            Judgement::Unknown(reason) => Self::Unknown { reason },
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
