//! Finds a formula that fits all examples of a scope with lists, by way of a small sample of them.

use std::collections::BTreeMap;

use super::features::Features;
use super::grammar::{Context, Purpose};
use super::sources::sources;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::{Fraction, Rng};
use crate::guess::columns::Columns;
use crate::guess::formula::{Effort, Guesser, LARGEST, SAMPLE_ROWS, Vocabulary};
use crate::parallel;
use crate::prove::conjecture::{Example, Reach};
use crate::rules::{Expr, Interpreter, Outcome, Quantity, Scope, Value};
use crate::table;

/// The sample starts this large, which leaves room for rows that refute a guess.
const FIRST_ROWS: usize = 420;
/// The shortest starts, where the exceptions are, all join it.
const SHORTEST_ROWS: usize = 40;
/// How many of the rows that refute a guess join it.
const REFUTING_ROWS: usize = 24;
/// Values up to this are told apart when the sample is balanced.
const KINDS: i64 = 4;

/// How far one round searches. Work is counted, never timed, so that results repeat.
#[derive(Clone, Copy)]
pub struct Round {
    pub is_provable: bool,
    features: usize,
    effort: Effort,
}

impl Round {
    pub const ALL: [Self; 4] = [
        Self::new(
            true,
            300,
            Effort { terms: 3000, case_terms: 1200, splits: 30, cases: 2, limit: 30, retries: 2 },
        ),
        Self::new(
            false,
            1500,
            Effort { terms: 2000, case_terms: 1200, splits: 20, cases: 2, limit: 26, retries: 2 },
        ),
        Self::new(
            false,
            10_000,
            Effort { terms: 5000, case_terms: 3000, splits: 30, cases: 3, limit: 48, retries: 3 },
        ),
        Self::new(
            false,
            50_000,
            Effort { terms: 12_000, case_terms: 5000, splits: 50, cases: 5, limit: 90, retries: 3 },
        ),
    ];

    const fn new(is_provable: bool, features: usize, effort: Effort) -> Self {
        Self { is_provable, features, effort }
    }
}

/// A formula is sought for the value itself, or for whether it is this outcome.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    pub scope: &'a Scope,
    pub quantity: Quantity,
    pub outcome: Option<Outcome>,
    /// The examples, of which the last so many refuted earlier guesses.
    pub rows: &'a [&'a Example],
    pub refuting: usize,
}

impl Fit<'_> {
    /// What the formula must give, with 1 and 0 for true and false.
    fn target(&self, row: &Example) -> Option<i64> {
        let value = row.value.as_ref().filter(|value| Fraction::is_int(value))?;
        let value = i64::try_from(value.numerator()).ok()?;
        Some(
            self.outcome.map_or(value, |outcome| (value == i64::from(table::cell(outcome))).into()),
        )
    }

    pub fn formula(&self, round: Round, budget: &Budget) -> Result<Option<Expr>> {
        let columns = Columns::of(self.scope, budget);
        let interpreter = &mut Interpreter::new(budget);
        let random = &mut Rng::with_seed(1);
        let mut sample = self.first_sample(random);
        for _ in 0..=round.effort.retries {
            let Some(formula) = self.fit_sample(&sample, &columns, round, budget)? else { break };
            let is_wrong = |row: &&&Example| {
                let value =
                    interpreter.eval(&formula, &row.setting).ok().and_then(|value| match value {
                        Value::Bool(truth) => Some(truth.into()),
                        number => number.to_i64(),
                    });
                value.is_none() || value != self.target(row)
            };
            let mut misses = Vec::from_iter(self.rows.iter().filter(is_wrong).copied());
            budget.check()?;
            if misses.is_empty() {
                return Ok(Some(formula));
            }
            random.shuffle(&mut misses);
            sample.splice(
                ..0,
                misses.into_iter().filter(|row| self.fits_words(row)).take(REFUTING_ROWS),
            );
            sample.truncate(SAMPLE_ROWS);
        }
        Ok(None)
    }

    fn reach(&self, row: &Example) -> Reach {
        Reach::of(&Vec::from_iter(self.scope.free().into_iter().map(|at| row.setting[at].clone())))
    }

    /// Whether sums of its numbers stay within what the search computes with.
    fn fits_words(&self, row: &Example) -> bool {
        self.reach(row).number <= (LARGEST >> 8).into()
            && self.target(row).is_some_and(|n| n.abs() <= LARGEST)
    }

    /// The shortest starts, and then equally many of each kind of value.
    fn first_sample(&self, random: &mut Rng) -> Vec<&Example> {
        let (usual, refuting) = self.rows.split_at(self.rows.len() - self.refuting);
        let mut rest = usual.to_vec();
        random.shuffle(&mut rest);
        let mut sample = Vec::from_iter(refuting.iter().copied());
        let mut lengths = BTreeMap::<_, Vec<&Example>>::new();
        for &row in &rest {
            lengths.entry(self.reach(row).length).or_default().push(row);
        }
        sample
            .extend(lengths.values().take(4).flat_map(|rows| rows.iter().take(SHORTEST_ROWS / 4)));
        let is_balanced = matches!(self.quantity, Quantity::Outcome | Quantity::Grundy);
        let mut kinds = BTreeMap::<_, Vec<&Example>>::new();
        for row in rest {
            kinds
                .entry(self.target(row).filter(|_| is_balanced).map(|n| n.min(KINDS)))
                .or_default()
                .push(row);
        }
        while sample.len() < FIRST_ROWS && !kinds.is_empty() {
            sample.extend(kinds.values_mut().filter_map(Vec::pop));
            kinds.retain(|_, kind| !kind.is_empty());
        }
        sample.retain(|row| self.fits_words(row));
        random.shuffle(&mut sample);
        sample
    }

    fn fit_sample(
        &self,
        sample: &[&Example],
        columns: &Columns,
        round: Round,
        budget: &Budget,
    ) -> Result<Option<Expr>> {
        let mut data = columns.data(sample.iter().copied(), budget)?;
        if sample.is_empty() || data.points.len() < sample.len() {
            return Ok(None);
        }
        data.is_condition = self.outcome.is_some();
        data.values = sample.iter().filter_map(|row| self.target(row)).collect();
        // Folds run much faster over lists in order of length, as the processor foresees each end.
        let mut order = Vec::from_iter(0..sample.len());
        order.sort_by_cached_key(|&at| self.reach(sample[at]).length);
        let settings = &Vec::from_iter(order.iter().map(|&at| &sample[at].setting[..]));
        let is_amount = matches!(self.quantity, Quantity::Score | Quantity::Payoff);
        let context = Context {
            settings,
            examples: self.rows,
            names: &columns.expressions,
            constants: &data.constants,
            purpose: Purpose { is_provable: round.is_provable, is_amount },
        };
        let sources = sources(self.scope, settings, &mut Interpreter::new(budget));
        // Where all rows agree, as when the first player never loses, no feature is needed.
        let is_constant = data.values.iter().all(|&value| value == data.values[0]);
        let most = if is_constant { 0 } else { round.features };
        let (recipes, features) =
            parallel::awake(|| Features::list(sources, &context, most, budget))?;
        data.features = features;
        for feature in &mut data.features {
            for (&at, value) in order.iter().zip(feature.values.clone()) {
                feature.values[at] = value;
            }
        }
        let effort = Effort { retries: 0, ..round.effort };
        let found = Guesser::of_sample(&data).guess(Vocabulary::Features, effort, budget)?;
        let column = |at: usize| match columns.expressions.get(at) {
            Some(name) => name.clone(),
            None => recipes.expr(at - columns.expressions.len()),
        };
        Ok(found.map(|found| found.term.expr(&column)))
    }
}
