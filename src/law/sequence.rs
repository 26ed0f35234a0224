//! A value as a linear recurrence in one variable, such as the length of Hanoi in the discs.

use super::tabulate::Tabulator;
use super::{Evidence, Form, Law, Standing};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::recurrence::{self, Fit, Recurrence};
use crate::exact::{Fraction, Int};
use crate::rules::{Claim, Domain, Interpreter, Quantity, Scope, Value};

/// Terms that are fitted, and terms that are computed if they come cheap.
const FITTED_TERMS: usize = 80;
const MOST_TERMS: usize = 600;
/// Once the search has seen this many positions, a recurrence with enough spare terms will do.
const CHEAP_POSITIONS: usize = 50_000;
const MOST_POSITIONS: usize = 1_500_000;
const ENOUGH_SPARE_TERMS: usize = 4;

#[derive(Clone, Debug)]
pub struct Sequence {
    /// The variable's place in the setting.
    pub variable: usize,
    /// The variable's value for term 0.
    pub first: Int,
    pub recurrence: Recurrence,
    /// The terms as an expression in the variable, if the recurrence has a closed form.
    pub closed_form: Option<String>,
    pub claim: Option<Claim>,
}

impl Sequence {
    /// Which term belongs to the variable's value `n`.
    pub fn index(&self, n: &Int) -> Result<Int> {
        if *n < self.first {
            return Err(Error::out_of_reach(format!("the recurrence starts at {}", self.first)));
        }
        Ok(n - &self.first)
    }

    pub fn integer(&self, n: &Int, budget: &Budget) -> Result<Int> {
        let term = self.recurrence.term(&self.index(n)?, budget)?;
        if term.is_int() {
            Ok(term.numerator().clone())
        } else {
            Err(Error::out_of_reach("the recurrence gives a fraction"))
        }
    }
}

/// The conjecture that the values in the scope's one free variable obey a linear recurrence.
pub fn find(scope: &Scope, quantity: Quantity, budget: &Budget) -> Result<Option<Law>> {
    let &[variable] = &scope.free()[..] else { return Ok(None) };
    let declared = &scope.rules.variables[variable];
    let (Some(low), None, Domain::Int) = (&declared.low, &declared.high, &declared.domain) else {
        return Ok(None);
    };
    let mut interpreter = Interpreter::new(budget);
    let before = Scope { slots: scope.slots[..variable].to_vec(), ..scope.clone() }
        .setting(&[], &mut interpreter)?;
    let mut first = interpreter.eval(low, &before)?.int().clone();
    let terms = terms(scope, quantity, &mut first, &budget.share(2))?;
    let Some((recurrence, spare_terms)) = fit(&terms, budget)? else { return Ok(None) };
    let (name, last) = (&declared.name, &first + terms.len() - Int::ONE);
    let evidence = Evidence {
        checks: vec![format!(
            "it fits {name} in {first}..{last}: {spare_terms} more terms than it takes to fix it"
        )],
        obstacle: format!(
            "a recurrence is only fitted to the first terms, and nothing shows that the game keeps to it as `{name}` grows"
        ),
    };
    let start = usize::try_from(&first).ok();
    let closed = start.map(|start| recurrence.closed_form(start, budget)).transpose()?.flatten();
    let claim = closed
        .as_ref()
        .filter(|closed| quantity == Quantity::Length && closed.has_integer_roots())
        .and_then(|closed| {
            let when = if first < closed.from.into() {
                format!(" when {name} >= {}", closed.from)
            } else {
                String::new()
            };
            scope.rules.claim(&format!("length == {}{when}", closed.formula(name))).ok()
        });
    let closed_form = closed.map(|closed| match closed.formula(name) {
        formula if first < closed.from.into() => {
            format!("{formula}, for {name} >= {}", closed.from)
        }
        formula => formula,
    });
    let form = Form::Recurrence(Sequence { variable, first, recurrence, closed_form, claim });
    Ok(Some(Law::new(scope, quantity, form, Standing::Conjectured(evidence))))
}

/// The values from `first` on, which is moved past any settings at the start that have none.
fn terms(
    scope: &Scope,
    quantity: Quantity,
    first: &mut Int,
    budget: &Budget,
) -> Result<Vec<Fraction>> {
    let (mut terms, mut tabulator) =
        (Vec::new(), Tabulator::new(&scope.rules, quantity, None, budget));
    for _ in 0..MOST_TERMS {
        let setting =
            scope.setting(&[Value::Int(&*first + terms.len())], &mut tabulator.interpreter)?;
        let is_legal = tabulator.interpreter.is_legal(&scope.rules, &setting)?;
        match if is_legal { tabulator.value(&setting, scope.mover) } else { Ok(None) } {
            Ok(Some(term)) => terms.push(term),
            Ok(None) if terms.is_empty() => *first += Int::ONE,
            Ok(None) => return Ok(Vec::new()),
            Err(error) if error.kind() == ErrorKind::OutOfReach => break,
            Err(error) => return Err(error),
        }
        if terms.len() == FITTED_TERMS && fit(&terms, budget)?.is_none() {
            break;
        }
        let is_enough = || {
            fit(&terms, budget)
                .is_ok_and(|fit| fit.is_some_and(|(_, spare)| spare >= ENOUGH_SPARE_TERMS))
        };
        if tabulator.positions() > MOST_POSITIONS
            || tabulator.positions() > CHEAP_POSITIONS && is_enough()
        {
            break;
        }
    }
    Ok(terms)
}

/// The shortest recurrence of the first terms if the rest obey it too, and the spare terms.
fn fit(terms: &[Fraction], budget: &Budget) -> Result<Option<(Recurrence, usize)>> {
    let Fit::Found { recurrence, .. } =
        recurrence::shortest(&terms[..terms.len().min(FITTED_TERMS)], budget)?
    else {
        return Ok(None);
    };
    let order = recurrence.order();
    let obeys = |window: &[Fraction]| {
        let products = recurrence.coefficients.iter().zip(window[..order].iter().rev());
        products.fold(Fraction::ZERO, |sum, (coefficient, term)| sum + coefficient * term)
            == window[order]
    };
    Ok(terms.windows(order + 1).all(obeys).then(|| (recurrence.clone(), terms.len() - 2 * order)))
}
