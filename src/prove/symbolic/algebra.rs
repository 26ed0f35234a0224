//! Integers over the tracks of an automaton, and the tests of them that stay linear.
//!
//! `n % (k + 1)` is not linear. *Lifting* makes it so: with one divisor D >= 1, every number that
//! is not known to be at most a constant multiple of D is written D·q + r with 0 <= r < D. A test
//! of D·Q + R, where |R| is at most a constant multiple of D, then has a few linear cases.

use std::ops::{Add, Neg, RangeInclusive, Sub};

use dashu_base::UnsignedAbs;

use crate::automata::{Assignment, Formula, Linear, Node, Test, Var};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;

/// The most cases into which one operation is split.
pub(super) const CASES: usize = 256;

/// D·`scaled` + `plain`. `scaled` has no constant, and is 0 when nothing is lifted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Number {
    pub(super) scaled: Linear,
    pub(super) plain: Linear,
}

/// The bound `divisors`·D + `constant`, where `divisors` is not negative.
#[derive(Clone, Debug, Default)]
pub(super) struct Ceiling {
    pub divisors: Int,
    pub constant: Int,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Unbounded,
    /// A remainder by the second divisor, which whatever binds the variable must enforce.
    SecondRemainder,
    /// Formulas rely on the bound, so whatever binds the variable must enforce it.
    AtMost(Ceiling),
    /// No track, but the number of binary ones on the track `of`. A `mask` is 2^count - 1.
    Count {
        of: Var,
        mask: bool,
    },
}

pub struct Algebra {
    pub(super) kinds: Vec<Kind>,
    /// D: no coefficient is negative, and the constant is positive.
    pub(super) divisor: Option<Linear>,
    /// E, which is made of parameters of D, and may divide what is at most a multiple of D.
    pub(super) second: Option<Linear>,
    /// Whether a division may fail in order to ask for lifting.
    pub(super) may_ask: bool,
    /// The divisor that it asked for.
    pub(super) wanted: Option<Linear>,
    budget: Budget,
}

pub(super) fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::out_of_reach(reason))
}

/// The integers of a range that is short enough to split on.
pub(super) fn few(range: RangeInclusive<Int>) -> Option<Vec<Int>> {
    let all = std::iter::successors(Some(range.start().clone()), |n| Some(n + Int::ONE));
    (range.end() - range.start() < Int::from(CASES))
        .then(|| all.take_while(|n| n <= range.end()).collect())
}

impl Algebra {
    /// The first `reserved` variables are for the parameters, of which the divisor is made.
    pub(super) fn new(
        reserved: usize,
        divisor: Option<Linear>,
        may_ask: bool,
        budget: &Budget,
    ) -> Self {
        let mut kinds = vec![Kind::Unbounded; reserved];
        if let Some(divisor) = &divisor {
            assert!((divisor.clone() - 1).is_natural(), "a divisor is at least 1");
            for var in divisor.vars() {
                let ceiling = Ceiling { divisors: Int::ONE, constant: -divisor.constant() };
                kinds[var.0 as usize] = Kind::AtMost(ceiling);
            }
        }
        Self { kinds, divisor, second: None, may_ask, wanted: None, budget: budget.clone() }
    }

    pub(super) fn fresh(&mut self, kind: Kind) -> Var {
        self.kinds.push(kind);
        Var(self.kinds.len() as u32 - 1)
    }

    /// A new variable of which nothing is assumed.
    pub fn track(&mut self) -> Var {
        self.fresh(Kind::Unbounded)
    }

    pub(super) fn kind(&self, var: Var) -> &Kind {
        &self.kinds[var.0 as usize]
    }

    pub(super) fn is_count(&self, var: Var) -> bool {
        matches!(self.kind(var), Kind::Count { .. })
    }

    /// `times`·D.
    pub(super) fn divisors(&self, times: &Int) -> Linear {
        self.divisor.as_ref().map_or_else(Linear::default, |divisor| divisor * times)
    }

    /// D·`quotient` + `rest`.
    pub(super) fn lifted(&self, quotient: &Linear, rest: Linear) -> Number {
        Number { scaled: quotient.only(|_| true), plain: rest + self.divisors(quotient.constant()) }
    }

    /// The number as a form over tracks, if it is one.
    pub fn linear(&self, number: &Number) -> Option<Linear> {
        (!number.is_lifted() && !number.plain.vars().any(|var| self.is_count(var)))
            .then(|| number.plain.clone())
    }

    pub fn value(&self, number: &Number, at: &Assignment) -> Int {
        let mut at = at.clone();
        for var in number.plain.vars() {
            if let Kind::Count { of, .. } = self.kind(var) {
                let ones = at.get(of).map_or(0, |n| n.unsigned_abs().count_ones());
                at.insert(var, ones.into());
            }
        }
        self.divisors(&number.scaled.value(&at)).value(&at) + number.plain.value(&at)
    }

    pub(super) fn ceiling(&self, form: &Linear) -> Option<Ceiling> {
        let mut sum = Ceiling { divisors: Int::ZERO, constant: form.constant().clone() };
        for (var, factor) in form.terms().filter(|(_, factor)| **factor > Int::ZERO) {
            let ceiling = match self.kind(var) {
                Kind::AtMost(ceiling) => ceiling,
                Kind::SecondRemainder => &self.ceiling(self.second.as_ref()?)?,
                Kind::Unbounded | Kind::Count { .. } => return None,
            };
            sum.divisors += factor * &ceiling.divisors;
            sum.constant += factor * &ceiling.constant;
        }
        Some(sum)
    }

    /// Constants between which the form lies.
    pub(super) fn range(&self, form: &Linear) -> Option<RangeInclusive<Int>> {
        let top = |form: &Linear| {
            self.ceiling(form).filter(|top| top.divisors.is_zero()).map(|top| top.constant)
        };
        Some(-top(&-form.clone())?..=top(form)?)
    }

    /// Some j with `form` < j·D.
    pub(super) fn divisors_above(&self, form: &Linear) -> Option<Int> {
        let (ceiling, divisor) = (self.ceiling(form)?, self.divisor.as_ref()?);
        let extra = floor_div_rem(&ceiling.constant, divisor.constant()).0 + Int::ONE;
        // A divisor that varies may be far above its constant, which shrinks what is negative.
        let extra = if divisor.as_constant().is_some() { extra } else { extra.max(Int::ZERO) };
        Some(ceiling.divisors + extra)
    }

    pub fn test(&self, number: &Number, test: Test) -> Result<Formula> {
        self.budget.check()?;
        if number.plain.vars().any(|var| self.is_count(var)) {
            return self.test_counts(number, test);
        }
        match test {
            _ if !number.is_lifted() => Ok(Formula::test(number.plain.clone(), test)),
            Test::Multiple(modulus) => self.lifted_multiple(number, modulus),
            _ => self.lifted_sign(number, test),
        }
    }

    pub fn at_most(&self, small: &Number, large: &Number) -> Result<Formula> {
        self.test(&(small - large), Test::NotPositive)
    }

    /// With -below·D < R < above·D, the sum D·Q + R is negative for Q <= -above and positive for
    /// Q >= below. Each Q between them is a case.
    fn lifted_sign(&self, Number { scaled, plain }: &Number, test: Test) -> Result<Formula> {
        let (Some(above), Some(below)) =
            (self.divisors_above(plain), self.divisors_above(&-plain.clone()))
        else {
            return refuse("it compares a quotient with a number that was divided");
        };
        let Some(quotients) = few(Int::ONE - &above..=below - Int::ONE) else {
            return refuse("a constant is too large beside the divisor");
        };
        let negative = Formula::at_most(scaled.clone(), -above) & (test == Test::NotPositive);
        let cases = quotients.into_iter().map(|quotient| {
            Formula::test(self.divisors(&quotient) + plain.clone(), test)
                & Formula::equal(scaled.clone(), quotient)
        });
        Ok(Formula::any(cases.chain([negative])))
    }

    /// Each residue of D is a case.
    fn lifted_multiple(&self, Number { scaled, plain }: &Number, modulus: u32) -> Result<Formula> {
        let (divisor, test) = (self.divisors(&Int::ONE), Test::Multiple(modulus));
        let residues = match divisor.as_constant() {
            Some(constant) => vec![constant.clone()],
            None => Self::residues(modulus)?,
        };
        Ok(Formula::any(residues.into_iter().map(|residue| {
            Formula::test(scaled * &residue + plain.clone(), test)
                & Formula::test(divisor.clone() - residue, test)
        })))
    }

    pub(super) fn residues(modulus: u32) -> Result<Vec<Int>> {
        few(Int::ZERO..=Int::from(modulus - 1))
            .map_or_else(|| refuse("the modulus is too large"), Ok)
    }

    /// Each value, or residue, of what is not a count of digits is a case.
    fn test_counts(&self, number: &Number, test: Test) -> Result<Formula> {
        let counts = number.plain.only(|var| self.is_count(var));
        let rest = number - &counts.clone().into();
        let (values, same) = match test {
            Test::Multiple(modulus) => (Self::residues(modulus)?, test),
            _ => match self.range(&rest.plain).filter(|_| !rest.is_lifted()).and_then(few) {
                Some(values) => (values, Test::Zero),
                None => return refuse("it compares a count of digits with a number of any size"),
            },
        };
        let case = |value: Int| {
            let rest_is = self.test(&(&rest - &value.clone().into()), same)?;
            Ok(rest_is & self.only_counts(counts.clone() + value, test)?)
        };
        Ok(Formula::any(values.into_iter().map(case).collect::<Result<Vec<_>>>()?))
    }

    fn only_counts(&self, form: Linear, test: Test) -> Result<Formula> {
        let reduced = Formula::test(form, test);
        let Node::Linear(form, _) = reduced.node() else { return Ok(reduced) };
        let counted = |(var, factor): (Var, &Int)| match *self.kind(var) {
            Kind::Count { of, mask } => (of, factor.clone(), mask),
            _ => unreachable!("only counts are left"),
        };
        let counts: Vec<_> = form.terms().map(counted).collect();
        let tracks = counts.iter().map(|(of, factor, _)| (*of, factor.clone()));
        let ones = Linear::new(tracks, form.constant().clone());
        let signs = form.only(|_| true);
        Ok(match (test, &counts[..]) {
            (Test::Multiple(_), _) => Node::Ones(ones, test).into(),
            _ if signs.is_natural() => Node::Ones(ones, test).into(),
            (Test::Zero, _) if (-signs.clone()).is_natural() => Node::Ones(-ones, test).into(),
            _ if (-signs).is_natural() => !Formula::from(Node::Ones(-ones + 1, test)),
            // a - b + c and 2^a·2^c - 2^b have the same sign.
            (_, [(first, up, true), (second, down, true)]) if up * down == Int::NEG_ONE => {
                let Some(shift) = i8::try_from(form.constant()).ok().filter(|c| c.abs_diff(0) < 12)
                else {
                    return refuse("two counts of digits lie too far apart");
                };
                let (a, b) = if up.is_one() { (first, second) } else { (second, first) };
                let power = |mask: &Var, shift: i8| {
                    &(Linear::from(*mask) + 1) * &(Int::ONE << shift.max(0) as usize)
                };
                Formula::test(power(a, shift) - power(b, -shift), test)
            }
            _ => return refuse("it compares counts of digits with each other"),
        })
    }
}

impl Number {
    pub(super) fn is_lifted(&self) -> bool {
        self.scaled.as_constant().is_none()
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.plain.as_constant().filter(|_| !self.is_lifted())
    }

    /// Whether the signs alone show that the number is never negative.
    pub(super) fn is_natural(&self) -> bool {
        self.scaled.is_natural() && self.plain.is_natural()
    }

    pub(super) fn vars(&self) -> impl Iterator<Item = Var> {
        self.scaled.vars().chain(self.plain.vars())
    }

    pub fn times(&self, factor: &Int) -> Self {
        Self { scaled: &self.scaled * factor, plain: &self.plain * factor }
    }

    pub fn plus(&self, constant: i32) -> Self {
        self + &constant.into()
    }
}

impl<T: Into<Linear>> From<T> for Number {
    fn from(plain: T) -> Self {
        Self { scaled: Linear::default(), plain: plain.into() }
    }
}

impl Add for &Number {
    type Output = Number;

    fn add(self, other: Self) -> Number {
        let Number { scaled, plain } = other.clone();
        Number { scaled: scaled + self.scaled.clone(), plain: plain + self.plain.clone() }
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        self.times(&Int::NEG_ONE)
    }
}
