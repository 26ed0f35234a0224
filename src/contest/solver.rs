//! Gets the answers that the `output` lines need, and no others.
//!
//! Printing a case stops at the first answer that it lacks. All cases that lack the same one are
//! then solved as a batch, and printing starts over.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::output::{Printed, Printer, Stop};
use crate::data::format::{Layout, Record};
use crate::error::{Error, Result};
use crate::exact::{Format, Int};
use crate::plan::{Answer, Basis, Planner, Query, Start, Status, Want};
use crate::prove::Law;
use crate::rules::{Interpreter, Player, Quantity, Scope, Slot};
use crate::value::GameValue;

/// With a modulus for each case, a planner is of no further use.
const MOST_PLANNERS: usize = 16;

/// A result, or the number of the case that has none, with its error.
pub type PerCase<T> = Result<T, (usize, Error)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub quantity: Quantity,
    pub format: Format,
    pub want: Want,
}

impl Question {
    pub fn exact(quantity: Quantity, want: Want) -> Self {
        Self { quantity, format: Format::Exact, want }
    }
}

pub struct Case<'a> {
    pub record: &'a Record,
    /// From 1.
    pub number: usize,
    pub answers: Vec<(Question, Answer)>,
}

impl<'a> Case<'a> {
    pub fn numbered(records: &'a [Record], first: usize) -> Vec<Self> {
        let case = |(record, number)| Self { record, number, answers: Vec::new() };
        records.iter().zip(first..).map(case).collect()
    }

    pub fn answer(&self, question: &Question) -> Option<&Answer> {
        self.answers.iter().find(|(asked, _)| asked == question).map(|(_, answer)| answer)
    }
}

pub struct Solver<'a> {
    pub layout: &'a Layout,
    /// What all questions share.
    pub query: Query,
    /// The proved law that last answered for each quantity.
    pub laws: FxHashMap<Quantity, Arc<Law>>,
    /// What the least certain answer so far rests on.
    pub weakest: Option<Basis>,
    pub printer: Printer<'a>,
    planners: FxHashMap<(Quantity, Format, Player), Planner>,
}

/// The scope in which all that the input gives is free.
pub fn open_scope(layout: &Layout) -> Scope {
    let mut scope = Scope::new(&layout.rules);
    for field in layout.steps().flat_map(|step| &step.fields) {
        if let Some(slot) = scope.slots.get_mut(field.place) {
            *slot = field.fixed.clone().map_or(Slot::Free, Slot::Fixed);
        }
    }
    scope
}

/// Refuses a case that is no legal start.
pub fn check_start(layout: &Layout, record: &Record, interpreter: &mut Interpreter) -> Result<()> {
    let start = layout.start(record);
    match layout.rules.given.is_empty() {
        true => start.place(&layout.rules, interpreter).map(drop),
        false => start.check_given(&layout.rules, interpreter),
    }
}

impl<'a> Solver<'a> {
    pub fn new(layout: &'a Layout, query: Query) -> Self {
        let printer = Printer::new(layout, &query.budget);
        let (laws, planners) = Default::default();
        Self { layout, query, laws, weakest: None, printer, planners }
    }

    /// The output of each case. The cases keep the answers that it took.
    pub fn print(&mut self, cases: &mut [Case]) -> PerCase<Vec<Printed>> {
        let mut printed = vec![Printed::default(); cases.len()];
        let mut pending = Vec::from_iter(0..cases.len());
        while !pending.is_empty() {
            let mut lacking: FxHashMap<Question, Vec<usize>> = FxHashMap::default();
            for at in std::mem::take(&mut pending) {
                match self.printer.print(&cases[at]) {
                    Ok(output) => printed[at] = output,
                    Err(Stop::Lacks(question)) => lacking.entry(question).or_default().push(at),
                    Err(Stop::Fails(error)) => return Err(self.blame(cases, at, error)),
                }
            }
            let mut lacking = Vec::from_iter(lacking);
            lacking.sort_by_key(|(_, rows)| rows[0]);
            for (question, rows) in lacking {
                let records = Vec::from_iter(rows.iter().map(|&at| cases[at].record));
                let answers = self.answers(&records, &question);
                let answers = answers.map_err(|(row, error)| (rows[row], error))?;
                for (&at, answer) in rows.iter().zip(answers) {
                    cases[at].answers.push((question.clone(), answer));
                }
                pending.extend(rows);
            }
            pending.sort_unstable();
        }
        // A planner has checked the others.
        for (at, case) in cases.iter().enumerate().filter(|(_, case)| case.answers.is_empty()) {
            check_start(self.layout, case.record, &mut self.printer.interpreter)
                .map_err(|error| (at, error))?;
        }
        Ok(printed)
    }

    /// An illegal start is the cause of whatever else goes wrong with it.
    fn blame(&mut self, cases: &[Case], at: usize, error: Error) -> (usize, Error) {
        let check = check_start(self.layout, cases[at].record, &mut self.printer.interpreter);
        (at, check.err().filter(|illegal| illegal.shortage().is_none()).unwrap_or(error))
    }

    pub fn answers(&mut self, records: &[&Record], question: &Question) -> PerCase<Vec<Answer>> {
        let starts = records.iter().map(|record| self.layout.start(record)).enumerate();
        let (rows, starts): (Vec<usize>, Vec<Start>) =
            starts.filter(|(_, start)| !start.parts.is_empty()).unzip();
        let planner = self.planner(question, Player::Alice).map_err(|error| (0, error))?;
        let answers = planner.batch(&starts, question.want, &|_, answer| Ok(answer));
        let answers = answers.map_err(|(row, error)| (rows[row], error))?;
        answers.iter().for_each(|answer| self.note(question.quantity, &answer.basis));
        let mut answers = rows.into_iter().zip(answers).peekable();
        let answer = |at: usize| match answers.next_if(|&(row, _)| row == at) {
            Some((_, answer)) => answer,
            None => self.of_no_parts(question.quantity),
        };
        Ok((0..records.len()).map(answer).collect())
    }

    /// The value of a position that play has reached.
    pub fn value_in_play(
        &mut self,
        start: &Start,
        quantity: Quantity,
        mover: Player,
    ) -> Result<GameValue> {
        if start.parts.is_empty() {
            return Ok(self.of_no_parts(quantity).value);
        }
        let planner = self.planner(&Question::exact(quantity, Want::Value), mover)?;
        Ok(planner.answer_in_play(start, Want::Value)?.value)
    }

    /// In a sum of no parts there is no move.
    fn of_no_parts(&self, quantity: Quantity) -> Answer {
        let value = match quantity {
            Quantity::Outcome => GameValue::Outcome(self.layout.rules.stuck()),
            _ => GameValue::integer(quantity, 0),
        };
        let basis = Basis::Computed { method: "search", account: "search".to_owned() };
        Answer { winning: Some((Int::ZERO, Vec::new())), ..Answer::new(value, basis) }
    }

    fn planner(&mut self, question: &Question, mover: Player) -> Result<&mut Planner> {
        let Question { quantity, format, .. } = question.clone();
        let key = (quantity, format.clone(), mover);
        if !self.planners.contains_key(&key) {
            if self.planners.len() == MOST_PLANNERS {
                self.planners.clear();
            }
            let scope = Scope { mover, ..self.query.scope.clone() };
            let planner = Planner::new(&Query { scope, quantity, format, ..self.query.clone() })?;
            let planner = self.laws.get(&quantity).into_iter().fold(planner, Planner::with_law);
            self.planners.insert(key.clone(), planner);
        }
        Ok(self.planners.get_mut(&key).expect("it was just inserted"))
    }

    fn note(&mut self, quantity: Quantity, basis: &Basis) {
        let doubt = |basis: &Basis| match basis {
            Basis::Bounded { as_asked: false, .. } => 3,
            _ => [0, 1, 2, 4][basis.status() as usize],
        };
        if self.weakest.as_ref().is_none_or(|weakest| doubt(weakest) < doubt(basis)) {
            self.weakest = Some(basis.clone());
        }
        // The law of one part of a position is about other rules.
        if let (Basis::Law(law), Status::Proved) = (basis, basis.status())
            && Arc::ptr_eq(&law.scope.rules, &self.layout.rules)
        {
            self.laws.insert(quantity, Arc::clone(law));
        }
    }
}
