//! Quotients and remainders: by a constant, or by a multiple of the divisor that is lifted.

use dashu_base::Abs;

use super::algebra::{Algebra, Ceiling, Kind, Number, few, refuse};
use super::piecewise::{Guarded, Piecewise};
use crate::automata::{Formula, Linear, Node, Test};
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::{floor_div_rem, gcd};
use crate::rules::ArithOp;

/// Dividing by a constant costs that many states, so lifting is tried first for a larger one.
const SMALL_DIVISOR: u32 = 12;
const LARGEST_DIVISOR: u32 = 1 << 16;
/// Up to here each remainder is a case, and beyond it the remainder is a variable.
const FEW_REMAINDERS: u32 = 3;
const ONE_DIVISOR: &str = "a divisor that varies must be a sum of parameters that their bounds keep positive, and a second one may divide only remainders by the first";

impl Algebra {
    /// `op` is `Div` or `Rem`.
    pub(super) fn divide(
        &mut self,
        op: ArithOp,
        number: &Number,
        by: &Number,
    ) -> Result<Piecewise> {
        let Some(by) = self.linear(by) else {
            // A constant was lifted before this divisor was met, and the parameters with it.
            if self.divisor.as_ref().is_some_and(|divisor| divisor.as_constant().is_some()) {
                self.ask_to_lift(number, &(by.scaled.clone() + by.plain.constant().clone()))?;
            }
            return refuse(ONE_DIVISOR);
        };
        if by == Linear::default() {
            return Ok(Piecewise::default());
        } else if (-by.clone()).is_natural() {
            let mirrored = self.divide(op, &-number, &(-by).into())?;
            return Ok(if op == ArithOp::Rem { mirrored.map(|rest| -rest) } else { mirrored });
        }
        if let (Some(times), Some(cases)) = (self.multiple_of_divisor(&by), self.unlift(number)) {
            return self.divide_lifted(op, cases, &times);
        }
        self.ask_to_lift(number, &by)?;
        match by.as_constant().map(u32::try_from) {
            Some(Ok(by @ ..=LARGEST_DIVISOR)) if op == ArithOp::Div => self.quotient(number, by),
            Some(Ok(by @ ..=LARGEST_DIVISOR)) => self.remainder(number, by),
            Some(_) => refuse("the divisor is too large"),
            None => self.divide_by_second(op, number, &by),
        }
    }

    /// As [`Self::divide_lifted`], by a multiple of a second divisor E: see [`super::relifting`].
    fn divide_by_second(&mut self, op: ArithOp, number: &Number, by: &Linear) -> Result<Piecewise> {
        let is_small = |form: &Linear| self.ceiling(&form.map(|_, n| n.abs(), Int::ZERO)).is_some();
        let is_part = |var| self.divisor.as_ref().is_some_and(|d| !d.coefficient(var).is_zero());
        let is_positive = (by.clone() - 1).is_natural();
        if !is_positive
            || !by.vars().all(is_part)
            || !self.linear(number).is_some_and(|n| is_small(&n))
        {
            return refuse(ONE_DIVISOR);
        }
        let times = gcd(&by.content(), by.constant());
        let second = by.map(|_, factor| factor / &times, by.constant() / &times);
        if *self.second.get_or_insert_with(|| second.clone()) != second {
            return refuse(ONE_DIVISOR);
        }
        self.by_sign(number, |this, negative, size| {
            let (quotient, rest) = (this.track(), this.fresh(Kind::SecondRemainder));
            let guard = Formula::from(Node::Division(size.plain.clone(), [quotient, rest]));
            let high = this.operate(op, &quotient.into(), &times.clone().into())?;
            let mut result = match op {
                ArithOp::Div => high,
                _ => this.then(&high, |this, high| {
                    let cases = this.spelt_out(high).unwrap_or_else(|| high.clone().into());
                    this.then(&cases, |_, high| match high.as_constant() {
                        Some(high) => Ok((&second * high + rest).into()),
                        None => refuse("the divisor is too large"),
                    })
                })?,
            };
            // The complement of the number has the complement of its quotient, and the remainder
            // that lies as far from the other end.
            let end = Number::from(if op == ArithOp::Div { Linear::default() } else { by.clone() });
            if negative {
                result = result.map(|value| &end + &value.complement_if(true));
            }
            let definition = Guarded { bound: vec![quotient, rest], guard, item: () };
            Ok(Piecewise {
                cases: result.cases.into_iter().map(|case| definition.around(case)).collect(),
            })
        })
    }

    /// The j >= 1 for which the form is j·D.
    fn multiple_of_divisor(&self, form: &Linear) -> Option<Int> {
        let times = form.constant() / self.divisor.as_ref()?.constant();
        (times > Int::ZERO && *form == self.divisors(&times)).then_some(times)
    }

    /// Fails, having set `wanted`, if it would be better to start again with another divisor.
    fn ask_to_lift(&mut self, number: &Number, by: &Linear) -> Result<()> {
        let size = by.constant();
        let wanted = match (by.as_constant(), self.divisor.as_ref().map(Linear::as_constant)) {
            _ if !self.may_ask || !(by.clone() - 1).is_natural() => return Ok(()),
            (None, None | Some(Some(_))) => {
                let common = gcd(&by.content(), size);
                by.map(|_, factor| factor / &common, size / &common)
            }
            (Some(_), None) if self.spelt_out(number).is_none() => by.clone(),
            (Some(_), Some(Some(old))) if *size > Int::from(LARGEST_DIVISOR) => {
                gcd(old, size).into()
            }
            _ => return Ok(()),
        };
        if wanted.as_constant().is_some_and(|wanted| *wanted <= Int::from(SMALL_DIVISOR)) {
            return Ok(());
        }
        self.wanted = Some(wanted);
        refuse(ONE_DIVISOR)
    }

    /// The quotient and the remainder by D, with the guard of each case.
    pub(super) fn unlift(&self, number: &Number) -> Option<Vec<(Formula, Linear, Linear)>> {
        let Number { scaled, plain } = number;
        let lowest = -self.divisors_above(&(-plain.clone() - 1))?;
        let carries = few(lowest..=self.divisors_above(plain)? - Int::ONE)?;
        let certain = carries.len() == 1;
        let case = |carry: Int| {
            let rest = plain.clone() - self.divisors(&carry);
            let within = Formula::at_most(0, rest.clone())
                & Formula::at_most(rest.clone() + 1, self.divisors(&Int::ONE));
            (within | certain, scaled.clone() + carry, rest)
        };
        Some(carries.into_iter().map(case).filter(|(guard, ..)| !guard.is_false()).collect())
    }

    /// (D·q + r) / (j·D) is q / j, and the remainder is D·(q % j) + r.
    fn divide_lifted(
        &mut self,
        op: ArithOp,
        cases: Vec<(Formula, Linear, Linear)>,
        times: &Int,
    ) -> Result<Piecewise> {
        let mut results = Vec::new();
        for (guard, quotient, rest) in cases {
            let mut result = self.operate(op, &quotient.into(), &times.clone().into())?;
            if op == ArithOp::Rem {
                result = self.then(&result, |this, high| match this.linear(high) {
                    Some(high) => Ok(this.lifted(&high, rest.clone()).into()),
                    None => refuse("the divisor is too large"),
                })?;
            }
            results.push((guard, result));
        }
        Ok(Piecewise::by_cases(results))
    }

    fn quotient(&mut self, number: &Number, by: u32) -> Result<Piecewise> {
        let by = Int::from(by);
        if (gcd(&number.scaled.content(), &number.plain.content()) % &by).is_zero() {
            let exact = |form: &Linear| {
                form.map(|_, factor| factor / &by, floor_div_rem(form.constant(), &by).0)
            };
            return Ok(Number { scaled: exact(&number.scaled), plain: exact(&number.plain) }.into());
        }
        // Rounding down commutes with the complement -n - 1.
        self.by_sign(number, |this, negative, size| {
            let quotient = this.unknown_between(&0.into(), &size.clone().into())?;
            let rest = size - &quotient.value.times(&by);
            let guard = &quotient.domain
                & this.at_most(&0.into(), &rest)?
                & this.at_most(&rest.plus(1), &by.clone().into())?;
            Ok(Piecewise::defined(quotient.tracks(), guard, quotient.value.complement_if(negative)))
        })
    }

    pub(super) fn remainder(&mut self, number: &Number, by: u32) -> Result<Piecewise> {
        let test = Test::Multiple(by);
        if by <= FEW_REMAINDERS {
            let case = |rest: i32| Ok((self.test(&number.plus(-rest), test)?, rest.into()));
            return Ok(Piecewise::by_cases((0..by as i32).map(case).collect::<Result<Vec<_>>>()?));
        }
        let top = Int::from(by - 1);
        let rest = self.fresh(Kind::AtMost(Ceiling { divisors: Int::ZERO, constant: top.clone() }));
        let guard = Formula::at_most(rest, top) & self.test(&(number - &rest.into()), test)?;
        Ok(Piecewise::defined(vec![rest], guard, rest))
    }
}
