//! A period written as claims. The prover relies on their giving just the period's values.

use std::collections::{BTreeMap, BTreeSet};

use super::period::Period;
use crate::rules::limits::NESTING;
use crate::rules::{Claim, CompareOp, Expr, Outcome, Quantity, Rules, Statement};
use crate::table;

/// A period with more numbers than this is not written as a claim.
const MOST_NUMBERS: usize = 1200;

impl Period {
    /// Claims that give the same values: two if there are draws, and none if they would be too long.
    pub fn claims(&self, rules: &Rules, quantity: Quantity) -> Vec<Claim> {
        let exceptions = Vec::from_iter(self.exceptions().take(MOST_NUMBERS));
        // Each value that is an exception somewhere nests one more `if`.
        let depth = BTreeSet::from_iter(exceptions.iter().map(|&(_, value)| value)).len();
        if self.cycle.len() + exceptions.len() > MOST_NUMBERS || depth > NESTING / 2 {
            return Vec::new();
        }
        let n = &rules.variable(self.variable);
        let iff = |outcome| Statement::Iff(outcome, self.condition(n, table::cell(outcome)));
        let statements = match quantity {
            Quantity::Outcome if self.has_draws(quantity) => {
                vec![iff(Outcome::Lose), iff(Outcome::Win)]
            }
            Quantity::Outcome => vec![iff(Outcome::Lose)],
            Quantity::Grundy => vec![Statement::Grundy(self.formula(n))],
            Quantity::Length => vec![Statement::Length(self.formula(n))],
            _ => Vec::new(),
        };
        statements.into_iter().map(|statement| Claim::new(rules, statement, None)).collect()
    }

    /// The period as a single claim, unless it is too long or has draws.
    pub fn claim(&self, rules: &Rules, quantity: Quantity) -> Option<Claim> {
        self.claims(rules, quantity).pop().filter(|_| !self.has_draws(quantity))
    }

    /// That the value at `n` is `wanted`. The values must not rise.
    fn condition(&self, n: &Expr, wanted: u32) -> Expr {
        let classes = self.by_remainder();
        let remainders = |is_wanted: bool| -> Vec<i64> {
            let matches = |value: &Option<i64>| {
                value.is_some_and(|value| (value == i64::from(wanted)) == is_wanted)
            };
            (0..).zip(&classes).filter(|(_, value)| matches(value)).map(|(at, _)| at).collect()
        };
        let exceptions = |is_wanted: bool| -> Vec<i64> {
            let differs = |&(at, value): &(i64, u32)| {
                (value == wanted) == is_wanted
                    && self
                        .regular(at)
                        .is_none_or(|usual| (usual == i64::from(wanted)) != is_wanted)
            };
            self.exceptions().filter(differs).map(|(at, _)| at).collect()
        };
        let (yes, no) = (remainders(true), remainders(false));
        let (added, removed) = (exceptions(true), exceptions(false));
        let remainder = n.clone() % classes.len() as i64;

        let mut ways = Vec::new();
        if !added.is_empty() {
            ways.push(self.is_at(n, &added, true));
        }
        if !yes.is_empty() {
            let mut demands = Vec::new();
            if yes.len() <= no.len() {
                demands.push(is_among(remainder, &yes, true));
            } else if !no.is_empty() {
                demands.push(is_among(remainder, &no, false));
            }
            if !removed.is_empty() {
                demands.push(self.is_at(n, &removed, false));
            }
            if demands.is_empty() {
                return Expr::bool(true);
            }
            ways.push(Expr::all(demands));
        }
        Expr::any(ways)
    }

    /// That `n` is one of these ascending places if `inside`, and otherwise that it is none.
    fn is_at(&self, n: &Expr, places: &[i64], inside: bool) -> Expr {
        match *places {
            [low, _, .., high] if low == self.first && high - low + 1 == places.len() as i64 => {
                n.clone().compare(if inside { CompareOp::Le } else { CompareOp::Gt }, high)
            }
            _ => is_among(n.clone(), places, inside),
        }
    }

    /// The value at `n`.
    fn formula(&self, n: &Expr) -> Expr {
        let length = self.cycle.len() as i64;
        let items = Vec::from_iter(self.by_remainder().into_iter().map(Option::unwrap_or_default));
        let mut regular = match items[..] {
            [only] => Expr::int(only),
            _ if items.iter().copied().eq(0..length) => n.clone() % length,
            _ => list(&items).item(n.clone() % length),
        };
        if self.saltus != 0 {
            let turns = n.clone() / length;
            let rise = if self.saltus == 1 { turns } else { Expr::int(self.saltus) * turns };
            regular = rise + regular;
        }
        let mut by_value = BTreeMap::<u32, Vec<i64>>::new();
        self.exceptions().for_each(|(at, value)| by_value.entry(value).or_default().push(at));
        by_value.into_iter().rev().fold(regular, |otherwise, (value, places)| {
            Expr::choice(self.is_at(n, &places, true), Expr::int(value), otherwise)
        })
    }
}

/// That `item` is one of the numbers if `inside`, and otherwise that it is none.
fn is_among(item: Expr, numbers: &[i64], inside: bool) -> Expr {
    match *numbers {
        [only] => item.compare(if inside { CompareOp::Eq } else { CompareOp::Ne }, only),
        _ if inside => item.is_in(list(numbers)),
        _ => !item.is_in(list(numbers)),
    }
}

fn list(numbers: &[i64]) -> Expr {
    Expr::list(numbers.iter().copied().map(Expr::int))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::rules::{Interpreter, Value};

    #[test]
    fn a_period_and_its_claims_give_the_values_it_was_made_from() {
        let mut random = fastrand::Rng::with_seed(4);
        let rules = Rules::parse("test", "state n >= -3; move n - 1").unwrap();
        let mut interpreter = Interpreter::new(&Budget::new());
        for _ in 0..300 {
            let first = random.i64(-3..4);
            let (start, length) = (random.usize(0..8), random.usize(1..7));
            let saltus = random.u32(0..3) / 2 * 5;
            let mut values: Vec<u32> = (0..start + length).map(|_| random.u32(0..3)).collect();
            (0..90).for_each(|_| values.push(values[values.len() - length] + saltus));
            let period = Period::apparent(0, first, &values).unwrap();
            assert!(period.head.len() <= start && length % period.cycle.len() == 0);
            let mut claims = period.claims(&rules, Quantity::Grundy);
            if saltus == 0 {
                claims.extend(period.claims(&rules, Quantity::Outcome));
                assert_eq!(Period::ending_in(0, first, values.clone(), 2 * length), period);
            }
            for (n, &value) in (first..).zip(&values) {
                assert_eq!(period.value(&n.into()), value.into());
                for claim in &claims {
                    let expected = match claim.statement {
                        Statement::Iff(outcome, _) => Value::Bool(table::cell(outcome) == value),
                        _ => i64::from(value).into(),
                    };
                    let claimed = interpreter.eval(claim.formula(), &[n.into()]).unwrap();
                    assert_eq!(claimed, expected, "{} at {n}", claim.text());
                }
            }
        }
    }
}
