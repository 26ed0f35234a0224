//! Each built-in function on arguments that depend on unknowns, or its refusal.

use super::algebra::{Algebra, CASES, refuse};
use super::digits::ByDigits;
use super::evaluator::Evaluator;
use super::lists::optional_items;
use super::piecewise::{Guarded, Piecewise};
use super::symbol::{Items, Symbol};
use crate::automata::{Formula, Relation};
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{ArithOp, Builtin, CompareOp};

fn not_automatic<T>() -> Result<T> {
    refuse("no automaton computes it")
}

impl Evaluator {
    pub(super) fn builtin(&mut self, name: Builtin, mut arguments: Vec<Symbol>) -> Result<Symbol> {
        use Builtin::*;
        let first = arguments.remove(0);
        let arith = |op| move |algebra: &mut Algebra, a: &_, b: &_| algebra.arith(op, a, b);
        let gcd = |algebra: &mut Algebra, a: &_, b: &_| algebra.both(a, b, Algebra::gcd);
        Ok(Symbol::Int(match name {
            Abs => self.algebra.then(&first.term()?, |algebra, n| algebra.abs(n))?,
            Gcd => gcd(&mut self.algebra, &first.term()?, &arguments[0].term()?)?,
            Popcount => self.of_integer(name, &first, Algebra::popcount)?,
            Bitlen => {
                self.of_integer(name, &first, |a, n| a.mask_length(Relation::LengthMask, n))?
            }
            Ctz => {
                self.of_integer(name, &first, |a, n| a.mask_length(Relation::TrailingMask, n))?
            }
            FloorPhi => self.of_integer(name, &first, Algebra::floor_phi)?,
            LowFib => self.of_integer(name, &first, Algebra::low_fib)?,
            Isqrt | LeastPrimeFactor | LargestPrimeFactor | BigOmega | SmallOmega | PrimePi => {
                self.of_integer(name, &first, |_, _| not_automatic())?
            }
            IsPrime => {
                let truth = self.of_integer(name, &first, |_, _| not_automatic())?;
                return self.algebra.compare(CompareOp::Eq, &truth, &1.into()).map(Symbol::Bool);
            }
            Min | Max => self.extreme(name == Min, first)?,
            Sum => self.fold(first, 0, arith(ArithOp::Add))?,
            Nimsum => self.fold(first, 0, arith(ArithOp::Xor))?,
            Product => self.fold(first, 1, arith(ArithOp::Mul))?,
            GcdOfList => {
                let common = self.fold(first, 0, gcd)?;
                self.algebra.then(&common, |algebra, n| algebra.abs(n))?
            }
            Mex => self.mex(first)?,
            Len => self.length(first)?,
            Any => return self.contains(&Symbol::Bool(true.into()), first).map(Symbol::Bool),
            All => return Ok(Symbol::Bool(!self.contains(&Symbol::Bool(false.into()), first)?)),
            Indices => {
                let last = self.length(first)?.map(|length| length.plus(-1));
                return Ok(Symbol::List(vec![Guarded::always(Items::Range(0.into(), last))]));
            }
            Sorted => return self.sorted(first),
            Reversed => return Ok(Symbol::list(Self::written_out(first)?.into_iter().rev())),
            Set => return self.set(first, &arguments[0].term()?, &arguments[1]),
            Distinct => return self.distinct(first),
            PrefixSums => return self.prefix_sums(first),
            Repeat => return repeat(first, &arguments[0].term()?),
            Binomial | Divisors | PrimeFactors | Digits | Runs | Subsets | Region => {
                return not_automatic();
            }
        }))
    }

    fn of_integer(&mut self, name: Builtin, n: &Symbol, by_digits: ByDigits) -> Result<Piecewise> {
        let n = n.term()?;
        if let Some(least) = name.least(0) {
            self.fails_if(self.algebra.compare(CompareOp::Lt, &n, &Int::from(least).into())?);
        }
        let ticker = &mut self.ticker;
        self.algebra.then(&n, |algebra, n| algebra.function(name, by_digits, n, ticker))
    }

    /// The mex of n items is at most n.
    fn mex(&mut self, list: Symbol) -> Result<Piecewise> {
        let count = optional_items(list.clone())?.len();
        let mut has_all_below = Formula::from(true);
        let mut cases = Vec::new();
        for value in (0..=count).map(|value| Piecewise::from(Int::from(value))) {
            let occurs = self.contains(&Symbol::Int(value.clone()), list.clone())?;
            cases.push((&has_all_below & !&occurs, value));
            has_all_below = has_all_below & occurs;
        }
        Ok(Piecewise::by_cases(cases))
    }

    fn distinct(&mut self, list: Symbol) -> Result<Symbol> {
        let mut kept = Vec::new();
        for (present, item) in optional_items(list)? {
            let is_new = present & !self.contains(&item, Symbol::List(kept.clone()))?;
            kept.push(Guarded::always(Items::One(item)).when(&is_new));
        }
        Ok(Symbol::List(kept))
    }

    fn prefix_sums(&mut self, list: Symbol) -> Result<Symbol> {
        let mut sum = Piecewise::from(0);
        let mut sums = Vec::new();
        for item in Self::written_out(list)? {
            sum = self.algebra.arith(ArithOp::Add, &sum, &item.term()?)?;
            sums.push(Symbol::Int(sum.clone()));
        }
        Ok(Symbol::list(sums))
    }
}

fn repeat(item: Symbol, count: &Piecewise) -> Result<Symbol> {
    match count.as_constant().map(usize::try_from) {
        Some(Ok(count @ ..=CASES)) if item.is_reusable() => Ok(Symbol::list(vec![item; count])),
        _ => refuse("the number of copies is not a small constant"),
    }
}
