//! The operations that look at a number's digits, and the other built-in functions of integers.

use super::algebra::{Algebra, Kind, Number, refuse};
use super::piecewise::{Piecewise, unless_failed};
use crate::automata::{Formula, Linear, Relation, Test, Var};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::{gcd, is_negative};
use crate::rules::{ArithOp, Builtin, Value, operations};

pub(super) type ByDigits = fn(&mut Algebra, &Number) -> Result<Piecewise>;

impl Number {
    /// In two's complement, -n - 1 is n with every digit turned over.
    pub(super) fn complement_if(&self, turn: bool) -> Self {
        if turn { (-self).plus(-1) } else { self.clone() }
    }
}

impl Algebra {
    /// The operation is told whether the number is negative, and gets the number or else its
    /// complement: whichever is not negative.
    pub(super) fn by_sign(
        &mut self,
        number: &Number,
        mut operation: impl FnMut(&mut Self, bool, &Number) -> Result<Piecewise>,
    ) -> Result<Piecewise> {
        let below_zero = self.below_zero(number)?;
        let mut cases = Vec::new();
        for (negative, guard) in [(false, !&below_zero), (true, below_zero)] {
            if !guard.is_false() {
                cases.push((guard, operation(self, negative, &number.complement_if(negative))?));
            }
        }
        Ok(Piecewise::by_cases(cases))
    }

    pub fn abs(&self, number: &Number) -> Result<Piecewise> {
        Ok(Piecewise::choose(&self.below_zero(number)?, -number, number.clone()))
    }

    pub fn digits_of(&self, number: &Number) -> Result<Linear> {
        let refusal =
            || refuse("it needs the digits of a count, or of a number that is also divided");
        self.linear(number).map_or_else(refusal, Ok)
    }

    /// A variable for the relation's result, and the guard that defines it.
    fn related(&mut self, relation: Relation, arguments: &[&Number]) -> Result<(Var, Formula)> {
        let result = self.track();
        let forms = arguments.iter().map(|number| self.digits_of(number));
        let forms = forms.chain([Ok(result.into())]).collect::<Result<_>>()?;
        Ok((result, Formula::relation(relation, forms)))
    }

    pub(super) fn bitwise(
        &mut self,
        op: ArithOp,
        left: &Number,
        right: &Number,
    ) -> Result<Piecewise> {
        self.by_sign(left, |this, a_turned, a| {
            this.by_sign(right, |this, b_turned, b| {
                let relation = match op {
                    ArithOp::Xor => Relation::Xor,
                    ArithOp::BitOr if !a_turned && !b_turned => Relation::BitOr,
                    _ => Relation::BitAnd,
                };
                let (var, guard) = this.related(relation, &[a, b])?;
                let result = Number::from(var);
                let common = match (a_turned, b_turned) {
                    (false, false) => result.clone(),
                    (false, true) => a - &result,
                    (true, false) => b - &result,
                    (true, true) => (&(a + b) - &result).complement_if(true),
                };
                let value = match (op, relation) {
                    (ArithOp::BitAnd, _) => common,
                    (_, Relation::BitAnd) => &(left + right) - &common,
                    _ => result.complement_if(a_turned != b_turned),
                };
                Ok(Piecewise::defined(vec![var], guard, value))
            })
        })
    }

    /// Powers of -1, and of 2 by a count: 2^(count + c) is (mask + 1)·2^c.
    pub(super) fn power(&mut self, base: &Number, exponent: &Number) -> Result<Piecewise> {
        let shift = exponent.plain.constant();
        let count = self.linear_count(&(exponent - &shift.clone().into()));
        match (
            base.as_constant().map(i8::try_from),
            exponent.as_constant().map(u8::try_from),
            count,
        ) {
            (_, Some(Ok(0)), _) => Ok(1.into()),
            (_, Some(Ok(1)), _) => Ok(base.clone().into()),
            (Some(Ok(-1)), ..) => {
                Ok(self.remainder(exponent, 2)?.map(|odd| odd.times(&(-2).into()).plus(1)))
            }
            (Some(Ok(2)), _, Some(mask)) => {
                let power = Number::from(mask).plus(1);
                match is_negative(shift) {
                    true => self.operate(ArithOp::Shr, &power, &(-shift).into()),
                    false => self.operate(ArithOp::Shl, &power, &shift.clone().into()),
                }
            }
            _ => refuse("it is a power of an unknown number, or with an unknown exponent"),
        }
    }

    /// The mask whose ones the number counts, if it is just such a count.
    fn linear_count(&self, number: &Number) -> Option<Var> {
        match self.kind(number.plain.as_var().filter(|_| !number.is_lifted())?) {
            Kind::Count { of, mask: true } => Some(*of),
            _ => None,
        }
    }

    /// A built-in function of one integer; a truth value is 1 or 0. `by_digits` computes it for a
    /// number with many possible values. Where the function fails, the result is arbitrary.
    pub(super) fn function(
        &mut self,
        name: Builtin,
        by_digits: ByDigits,
        n: &Number,
        ticker: &mut Ticker,
    ) -> Result<Piecewise> {
        if let Some(n) = n.as_constant() {
            let result = operations::builtin(name, &[Value::Int(n.clone())], ticker);
            return unless_failed(result.map(|value| match value {
                Value::Bool(truth) => Int::from(truth).into(),
                number => number.int().clone().into(),
            }));
        }
        match self.spelt_out(n) {
            Some(values) => {
                self.then(&values, |this, value| this.function(name, by_digits, value, ticker))
            }
            None => by_digits(self, n),
        }
    }

    pub(super) fn popcount(&mut self, n: &Number) -> Result<Piecewise> {
        let of = self.track();
        let guard = Formula::equal(of, self.digits_of(n)?);
        Ok(Piecewise::defined(vec![of], guard, self.fresh(Kind::Count { of, mask: false })))
    }

    /// The number of ones in a mask of the number.
    pub(super) fn mask_length(&mut self, mask: Relation, n: &Number) -> Result<Piecewise> {
        let (of, guard) = self.related(mask, &[n])?;
        Ok(Piecewise::defined(vec![of], guard, self.fresh(Kind::Count { of, mask: true })))
    }

    pub(super) fn low_fib(&mut self, n: &Number) -> Result<Piecewise> {
        let (lowest, guard) = self.related(Relation::LowestFibonacci, &[n])?;
        Ok(Piecewise::defined(vec![lowest], guard, lowest))
    }

    /// For n >= 1, ⌊nφ⌋ - 1 has the Zeckendorf digits of n - 1, and then a zero.
    pub(super) fn floor_phi(&mut self, n: &Number) -> Result<Piecewise> {
        let (shifted, guard) = self.related(Relation::FibonacciShift, &[&n.plus(-1)])?;
        let positive = Piecewise::defined(vec![shifted], guard, Linear::from(shifted) + 1);
        Ok(Piecewise::choose(&self.at_most(n, &0.into())?, 0, positive))
    }

    /// With a constant c != 0, gcd(n, c) is gcd(n % c, c).
    pub(super) fn gcd(&mut self, a: &Number, b: &Number) -> Result<Piecewise> {
        match (a.as_constant(), b.as_constant()) {
            (Some(a), Some(b)) => Ok(gcd(a, b).into()),
            (Some(_), None) => self.gcd(b, a),
            (None, Some(zero)) if zero.is_zero() => self.abs(a),
            (None, Some(constant)) => {
                let modulus = u16::try_from(gcd(constant, constant));
                let Ok(modulus) = modulus else { return refuse("the modulus is too large") };
                let case = |rest: Int| {
                    let test = Test::Multiple(modulus.into());
                    let common = gcd(&rest, constant);
                    Ok((self.test(&(a - &rest.into()), test)?, common.into()))
                };
                let cases = Self::residues(modulus.into())?.into_iter().map(case);
                Ok(Piecewise::by_cases(cases.collect::<Result<Vec<_>>>()?))
            }
            (None, None) => refuse("no automaton computes it"),
        }
    }
}
