//! Losing positions that come in stretches, each a constant multiple of the one before, as in
//! games whose moves multiply or divide.

use std::ops::RangeInclusive;

use super::miss::{Found, Miss};
use super::verifier::{Critical, Verifier};
use crate::budget::Budget;
use crate::law::Form;
use crate::prove::conjecture::Example;
use crate::rules::{
    ArithOp, Builtin, Claim, CompareOp, Domain, Expr, Interpreter, Outcome, Quantity, Statement,
};
use crate::table::{LOSE, WIN};

const LARGEST_RATIO: i64 = 100;
const OFFSETS: [i64; 5] = [0, 1, -1, 2, -2];
/// The most stretches before the regular ones.
const MOST_EARLY: usize = 3;
/// The fewest regular stretches whose ends must be known.
const FEWEST_STRETCHES: u32 = 5;
/// The numbers that are searched for each further stretch.
const PROBES: usize = 6;

pub fn guess(verifier: &mut Verifier, budget: &Budget) -> Found {
    let scope = verifier.scope.clone();
    let &[variable] = &scope.free()[..] else { return Err(Miss::NotApplicable) };
    if verifier.quantity != Quantity::Outcome
        || scope.rules.variables[variable].domain != Domain::Int
        || verifier.conjecture.is_some()
    {
        return Err(Miss::NotApplicable);
    }
    let stretches =
        Stretches::of(verifier.examples(budget)?.shown(), variable).ok_or(Miss::NoStretches)?;
    let condition = stretches.condition(&scope.rules.variable(variable));
    let claim = Claim::new(&scope.rules, Statement::Iff(Outcome::Lose, condition), None);
    let mut interpreter = Interpreter::new(budget);
    let starts =
        stretches.probes().map_while(|n| scope.setting(&[n.into()], &mut interpreter).ok());
    let required = PROBES * FEWEST_STRETCHES.saturating_sub(stretches.seen) as usize;
    let critical = Critical { starts: starts.collect(), required };
    verifier.verify_only(Form::Formula(claim), critical, Miss::NoStretches, budget)
}

/// The number `factor · ratio^i + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct End {
    factor: i64,
    offset: i64,
}

impl End {
    /// The end that is at `earlier` for i = 0 and at `later` for i = 1.
    fn through(earlier: i64, later: i64, ratio: i64) -> Option<Self> {
        let fits = |&offset: &i64| {
            let factor = earlier.checked_sub(offset).filter(|&factor| factor > 0);
            factor.and_then(|factor| Self { factor, offset }.at(ratio, 1)) == Some(later)
        };
        OFFSETS.into_iter().find(fits).map(|offset| Self { factor: earlier - offset, offset })
    }

    fn at(self, ratio: i64, i: u32) -> Option<i64> {
        ratio.checked_pow(i)?.checked_mul(self.factor)?.checked_add(self.offset)
    }

    fn expr(self, ratio: i64, i: &Expr) -> Expr {
        let power = |exponent: Expr| Expr::int(ratio).arith(ArithOp::Pow, exponent);
        let product = match self.factor {
            1 => power(i.clone()),
            factor if factor == ratio => power(i.clone() + 1),
            factor => Expr::int(factor) * power(i.clone()),
        };
        match self.offset {
            0 => product,
            offset if offset > 0 => product + offset,
            offset => product - -offset,
        }
    }
}

#[derive(Debug)]
struct Stretches {
    early: Vec<RangeInclusive<i64>>,
    ratio: i64,
    low: End,
    high: End,
    /// How many regular stretches the table holds in full.
    seen: u32,
}

impl Stretches {
    /// From ascending examples in one variable from 0 or more, of which none is drawn.
    fn of(examples: &[Example], variable: usize) -> Option<Self> {
        let mut stretches: Vec<RangeInclusive<i64>> = Vec::new();
        let mut edge = 0;
        for Example { setting, value } in examples {
            edge = setting[variable].to_i64().filter(|&n| n >= 0)?;
            match stretches.last_mut() {
                _ if *value == Some(WIN.into()) => {}
                _ if *value != Some(LOSE.into()) => return None,
                Some(last) if *last.end() + 1 == edge => *last = *last.start()..=edge,
                _ => stretches.push(edge..=edge),
            }
        }
        // The table may cut the last one short.
        stretches.retain(|stretch| *stretch.end() < edge);
        let mut shapes =
            (0..=MOST_EARLY).flat_map(|early| (2..=LARGEST_RATIO).map(move |ratio| (early, ratio)));
        shapes.find_map(|(early, ratio)| {
            let (before, regular) = stretches.split_at_checked(early)?;
            let [first, second, ..] = regular else { return None };
            let low = End::through(*first.start(), *second.start(), ratio)?;
            let high = End::through(*first.end(), *second.end(), ratio)?;
            let found =
                Self { early: before.to_vec(), ratio, low, high, seen: regular.len() as u32 };
            let fits =
                (0..).zip(regular).all(|(i, stretch)| found.stretch(i).as_ref() == Some(stretch));
            fits.then_some(found)
        })
    }

    fn stretch(&self, i: u32) -> Option<RangeInclusive<i64>> {
        Some(self.low.at(self.ratio, i)?..=self.high.at(self.ratio, i)?)
    }

    /// Numbers at, beside and between the ends of the stretches beyond the table.
    fn probes(&self) -> impl Iterator<Item = i64> {
        let probes = |i: u32| -> Option<[i64; PROBES]> {
            let (low, high) = self.stretch(i)?.into_inner();
            let next = *self.stretch(i + 1)?.start();
            Some([low - 1, low, low.midpoint(high), high, high + 1, high.midpoint(next)])
        };
        (self.seen..).map_while(probes).flatten()
    }

    /// That `n` is in one of the stretches.
    fn condition(&self, n: &Expr) -> Expr {
        let early = self.early.iter().map(|stretch| match (*stretch.start(), *stretch.end()) {
            (start, end) if start == end => n.clone().equals(start),
            (start, end) => n.clone().is_in(Expr::range(start, end)),
        });
        let scales = Expr::range(0, Expr::builtin(Builtin::Bitlen, [n.clone()]) + 1);
        let tests = scales.comprehension(|i| {
            let low = self.low.expr(self.ratio, &i);
            let high = self.high.expr(self.ratio, &i);
            let test = match self.low == self.high {
                true => n.clone().equals(low),
                false => low
                    .compare(CompareOp::Le, n.clone())
                    .and(n.clone().compare(CompareOp::Le, high)),
            };
            (test, None)
        });
        Expr::any(early.chain([Expr::builtin(Builtin::Any, [tests])]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_near_the_limit_of_a_word_fits_no_ratio_that_overflows() {
        assert_eq!(End::through(1 << 60, 0, 16), None);
        assert_eq!(End::through(1 << 60, 1 << 61, 2), Some(End { factor: 1 << 60, offset: 0 }));
    }
}
