//! Where the positions are added up, however their values were found.

use crate::automata::{Distribution, Points};
use crate::budget::Budget;
use crate::count::Question;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Expr, ExprKind, Interpreter, Quantity, Value};
use crate::table::{DRAW, LOSE};

pub struct Ledger<'a> {
    pub question: &'a Question,
    /// The number of variables, after which a query's further names come.
    variables: usize,
    interpreter: Interpreter,
    /// Kept to spare an allocation for each position.
    names: Vec<Value>,
    pub total: Int,
    /// The total for each Grundy value, if that is wanted in its place.
    pub by_value: Option<(Distribution, Points)>,
}

impl<'a> Ledger<'a> {
    pub fn new(question: &'a Question, variables: usize, budget: &Budget) -> Self {
        let interpreter = Interpreter::new(budget);
        Self {
            question,
            variables,
            interpreter,
            names: Vec::new(),
            total: Int::ZERO,
            by_value: None,
        }
    }

    /// `value` is a Grundy value, or an outcome as in a table. In both, 0 loses.
    fn load(&mut self, setting: &[Value], value: &Int) {
        let lose = *value == LOSE.into();
        let draw = self.question.quantity == Some(Quantity::Outcome) && *value == DRAW.into();
        self.names.clear();
        self.names.extend_from_slice(setting);
        self.names.extend([!lose && !draw, lose, draw].map(Value::Bool));
        self.names.push(Value::Int(value.clone()));
    }

    /// The position's weight if the condition holds, and otherwise 0.
    pub fn weigh(&mut self, setting: &[Value], value: &Int) -> Result<Int> {
        self.load(setting, value);
        if !self.interpreter.eval(&self.question.condition, &self.names)?.is_true() {
            return Ok(Int::ZERO);
        }
        Ok(self.interpreter.eval(&self.question.weight, &self.names)?.int().clone())
    }

    fn credit(&mut self, value: &Int, amount: Int) {
        match &mut self.by_value {
            Some((_, points)) => *points.entry(value.clone()).or_default() += amount,
            None => self.total += amount,
        }
    }

    pub fn add(&mut self, setting: &[Value], value: &Int) -> Result<()> {
        self.add_times(setting, value, &Int::ONE)
    }

    pub fn add_times(&mut self, setting: &[Value], value: &Int, times: &Int) -> Result<()> {
        let weight = self.weigh(setting, value)?;
        self.credit(value, weight * times);
        Ok(())
    }

    /// Adds positions of one value, with the variable at `first + step * t` for various t.
    /// The condition must not depend on t, and the weight is a polynomial f in it.
    ///
    /// `binomials[j]` is the sum of C(t, j) over those t, for each j up to the degree.
    /// By Newton's formula, f(t) is the sum of C(t, j) times the j-th difference of f at 0.
    pub fn add_polynomial(
        &mut self,
        (setting, variable): (&mut [Value], usize),
        (first, step): (&Int, &Int),
        value: &Int,
        binomials: &[Int],
    ) -> Result<()> {
        let mut differences = Vec::with_capacity(binomials.len());
        for t in 0..binomials.len() {
            setting[variable] = Value::Int(first + step * Int::from(t));
            differences.push(self.weigh(setting, value)?);
        }
        for order in 1..differences.len() {
            for at in (order..differences.len()).rev() {
                differences[at] = &differences[at] - &differences[at - 1];
            }
        }
        self.credit(value, differences.iter().zip(binomials).map(|(a, b)| a * b).sum());
        Ok(())
    }

    /// [`Self::add_polynomial`] for each t from 0 to below `terms`.
    pub fn add_progression(
        &mut self,
        place: (&mut [Value], usize),
        progression: (&Int, &Int),
        value: &Int,
        terms: &Int,
        degree: usize,
    ) -> Result<()> {
        // The sum of C(t, j) over t below T is C(T, j + 1).
        let binomials = (0..=degree).scan(Int::ONE, |binomial, j| {
            *binomial = &*binomial * (terms - Int::from(j)) / Int::from(j + 1);
            Some(binomial.clone())
        });
        self.add_polynomial(place, progression, value, &Vec::from_iter(binomials))
    }

    /// Whether the value alone makes the condition false.
    pub fn excludes(&mut self, value: u32) -> bool {
        self.load(&vec![Value::Bool(false); self.variables], &value.into());
        self.settled(&self.question.condition) == Some(false)
    }

    /// The condition's truth in every setting where it does not fail, if the value settles that.
    fn settled(&mut self, condition: &Expr) -> Option<bool> {
        let variables = self.variables;
        match &condition.kind {
            ExprKind::Not(inner) => self.settled(inner).map(|truth| !truth),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let decisive = Some(matches!(condition.kind, ExprKind::Or(..)));
                let (a, b) = (self.settled(a), self.settled(b));
                if a == decisive || b == decisive { decisive } else { a.and(b) }
            }
            _ if condition
                .contains(|kind| matches!(kind, ExprKind::Var(at) if *at < variables)) =>
            {
                None
            }
            _ => self.interpreter.eval(condition, &self.names).ok().map(|truth| truth.is_true()),
        }
    }
}
