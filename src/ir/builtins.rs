//! The built-in functions on terms.

use super::node::Term;
use super::operator::Binary;
use super::partial::{Item, Partial};
use super::specialise::Specialiser;
use crate::error::{Error, Result};
use crate::rules::{Builtin, CompareOp, Type, operations};

/// A binomial coefficient with at most this many factors is written as their product.
const MOST_FACTORS: i64 = 8;
/// The binary digits of the widest type of exported code.
const MOST_DIGITS: usize = 128;

impl Specialiser {
    pub(super) fn builtin(&mut self, function: Builtin, arguments: &[Partial]) -> Result<Partial> {
        use Builtin::*;
        let values = arguments.iter().map(|argument| argument.value(&Type::Int, &self.terms));
        if function.growth().is_some()
            && let Some(values) = values.collect::<Option<Vec<_>>>()
        {
            let value = operations::builtin(function, &values, &mut self.ticker);
            return self.known(value);
        }
        for (at, argument) in arguments.iter().enumerate() {
            if let Some(least) = function.least(at) {
                let least = self.terms.constant(least);
                self.require(argument.scalar(), CompareOp::Ge, least);
            }
        }
        let first = &arguments[0];
        let term = match function {
            Binomial if let Some(k @ 0..=MOST_FACTORS) = self.terms.word(arguments[1].scalar()) => {
                self.binomial(first.scalar(), k)
            }
            Abs | Gcd | IsPrime | Isqrt | Popcount | Bitlen | Ctz | FloorPhi | LowFib
            | Binomial | LeastPrimeFactor | LargestPrimeFactor | BigOmega | SmallOmega
            | PrimePi => self.terms.call(function, arguments.iter().map(Partial::scalar).collect()),
            Digits => return self.digits(first.scalar(), arguments[1].scalar()),
            Divisors => return self.divisors(first.scalar()),
            Min => return self.checked_extreme(Binary::Min, first),
            Max => return self.checked_extreme(Binary::Max, first),
            Sum => {
                let items = self.scalars(first, Term::ZERO)?;
                self.terms.combine(0, items.into_iter().map(|item| (item, 1)))
            }
            Nimsum => {
                let items = self.scalars(first, Term::ZERO)?.into_iter();
                items.fold(Term::ZERO, |sum, item| self.terms.binary(Binary::Xor, sum, item))
            }
            Product => {
                let items = self.scalars(first, Term::ONE)?.into_iter();
                items.fold(Term::ONE, |product, item| self.terms.binary(Binary::Mul, product, item))
            }
            GcdOfList => {
                let items = self.scalars(first, Term::ZERO)?.into_iter();
                items.fold(Term::ZERO, |gcd, item| self.terms.call(Gcd, vec![gcd, item]))
            }
            Mex => self.mex(first)?,
            Any => {
                let items = self.scalars(first, Term::FALSE)?;
                self.terms.any(items)
            }
            All => {
                let items = self.scalars(first, Term::TRUE)?;
                self.terms.all(items)
            }
            Len => self.length(first)?,
            Indices => {
                let length = self.length(first)?;
                return Ok(Partial::Range(Term::ZERO, self.terms.offset(length, -1)));
            }
            Sorted => return self.sorted(first),
            Reversed => {
                return Ok(Partial::items(self.unrolled(first)?.into_iter().rev().collect()));
            }
            Set => return self.set(first, arguments[1].scalar(), &arguments[2]),
            Distinct => return self.distinct(first),
            PrefixSums => return self.prefix_sums(first),
            Repeat => return self.repeat(first, arguments[1].scalar()),
            Subsets if let Some(size) = self.terms.word(arguments[1].scalar()) => {
                return self.subsets(first, size);
            }
            Subsets | PrimeFactors | Runs | Region => {
                let message = format!("`{}` cannot be written out item by item", function.name());
                return Err(Error::out_of_reach(message));
            }
        };
        Ok(Partial::Scalar(term))
    }

    /// After step i the result is `binomial(n, i + 1)`, so each division is exact.
    fn binomial(&mut self, n: Term, k: i64) -> Term {
        (0..k).fold(Term::ONE, |result, step| {
            let factor = self.terms.offset(n, -step);
            let divisor = self.terms.constant(step + 1);
            let product = self.terms.binary(Binary::Mul, result, factor);
            self.terms.binary(Binary::Div, product, divisor)
        })
    }

    fn digits(&mut self, number: Term, base: Term) -> Result<Partial> {
        let mut items = Vec::new();
        let mut rest = number;
        let mut is_there = Term::TRUE;
        while is_there != Term::FALSE {
            if items.len() == MOST_DIGITS {
                return Err(Error::out_of_reach(
                    "this number can have too many digits to write out",
                ));
            }
            items.push(Item::new(
                is_there,
                Partial::Scalar(self.terms.binary(Binary::Rem, rest, base)),
            ));
            rest = self.terms.binary(Binary::Div, rest, base);
            is_there = self.terms.compare(CompareOp::Gt, rest, Term::ZERO);
        }
        items.reverse();
        self.spend(items.len()).map(|()| Partial::items(items))
    }

    /// It counts the numbers k for which all of 0 to k are in the list.
    fn mex(&mut self, list: &Partial) -> Result<Term> {
        let mut has_all = vec![Term::TRUE];
        for number in 0..self.unrolled(list)?.len() {
            let wanted = Partial::Scalar(self.terms.constant(number));
            let has_it = self.contains(list, &wanted)?;
            has_all.push(self.terms.and(has_all[number], has_it));
        }
        Ok(self.terms.combine(-1, has_all.into_iter().map(|has_all| (has_all, 1))))
    }

    fn distinct(&mut self, list: &Partial) -> Result<Partial> {
        let items = self.unrolled(list)?;
        let mut firsts = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let is_repeat = self.contains(&Partial::items(items[..at].to_vec()), &item.value)?;
            let is_new = self.terms.not(is_repeat);
            firsts.push(Item::new(self.terms.and(item.guard, is_new), item.value.clone()));
        }
        Ok(Partial::items(firsts))
    }

    fn prefix_sums(&mut self, list: &Partial) -> Result<Partial> {
        let mut items = self.unrolled(list)?;
        let mut sum = Term::ZERO;
        for item in &mut items {
            let share = self.terms.choose(item.guard, item.value.scalar(), Term::ZERO);
            sum = self.terms.plus(sum, share);
            item.value = Partial::Scalar(sum);
        }
        Ok(Partial::items(items))
    }

    fn repeat(&mut self, value: &Partial, count: Term) -> Result<Partial> {
        self.require(count, CompareOp::Ge, Term::ZERO);
        let places = self.unrolled(&Partial::Range(Term::ONE, count))?.into_iter();
        Ok(Partial::items(places.map(|place| Item::new(place.guard, value.clone())).collect()))
    }

    /// In dictionary order of the places.
    fn subsets(&mut self, list: &Partial, size: i64) -> Result<Partial> {
        let items = self.unrolled(list)?;
        let mut choices = Vec::from_iter((size >= 0).then(Vec::new));
        for _ in 0..size.min(items.len() as i64 + 1) {
            let mut longer = Vec::new();
            for places in &choices {
                let later = places.last().map_or(0, |last| last + 1)..items.len();
                self.spend(later.len() * (1 + places.len()))?;
                longer.extend(later.map(|next| [&places[..], &[next]].concat()));
            }
            choices = longer;
        }
        let subset = |places: Vec<usize>| {
            let guard = self.terms.all(places.iter().map(|&at| items[at].guard));
            Item::new(guard, Partial::list(places.iter().map(|&at| items[at].value.clone())))
        };
        Ok(Partial::items(choices.into_iter().map(subset).collect()))
    }

    /// The items of a list, with `neutral` for each that is not there.
    fn scalars(&mut self, list: &Partial, neutral: Term) -> Result<Vec<Term>> {
        let items = self.unrolled(list)?.into_iter();
        Ok(items.map(|item| self.terms.choose(item.guard, item.value.scalar(), neutral)).collect())
    }

    fn checked_extreme(&mut self, operator: Binary, list: &Partial) -> Result<Partial> {
        let length = self.length(list)?;
        self.require(length, CompareOp::Gt, Term::ZERO);
        let items = self.unrolled(list)?;
        self.extreme(operator, &items)
    }

    fn set(&mut self, list: &Partial, index: Term, value: &Partial) -> Result<Partial> {
        self.require_place(list, index)?;
        let mut items = Vec::new();
        for (place, item) in self.placed(list)? {
            let is_it = self.terms.compare(CompareOp::Eq, index, place);
            items.push(Item::new(item.guard, self.choose(is_it, value, &item.value)?));
        }
        Ok(Partial::items(items))
    }

    fn divisors(&mut self, number: Term) -> Result<Partial> {
        let most = self.terms.range(number).high().and_then(|most| usize::try_from(most).ok());
        let most = most.filter(|&most| most <= self.longest());
        self.spend(most.unwrap_or(0))?;
        let terms = &mut self.terms;
        if let Some(most) = most {
            let item = |divisor: usize| {
                let divisor = terms.constant(divisor);
                let rest = terms.binary(Binary::Rem, number, divisor);
                Item::new(terms.compare(CompareOp::Eq, rest, Term::ZERO), Partial::Scalar(divisor))
            };
            return Ok(Partial::items((1..=most).map(item).collect()));
        }
        // Each d up to √n that divides n, then n / d. They are out of order, which cannot show,
        // because a list with a loop in it can only be walked.
        let root = terms.call(Builtin::Isqrt, vec![number]);
        let root = terms.binary(Binary::Max, root, Term::ONE);
        let small = terms.variable(Term::ONE, root);
        let large = terms.binary(Binary::Div, number, small);
        let product = terms.binary(Binary::Mul, small, large);
        let divides = terms.compare(CompareOp::Eq, product, number);
        let differs = terms.compare(CompareOp::Lt, small, large);
        let items =
            [(divides, small), (terms.and(divides, differs), large)].map(|(guard, value)| Item {
                loops: vec![small],
                guard,
                value: Partial::Scalar(value),
            });
        Ok(Partial::items(items.into()))
    }
}
