//! The specialiser's lists, loops and built-in functions.

use std::rc::Rc;

use super::specialise::{Item, Partial, Specialiser};
use super::{Binary, Interval, Node, Term, Unary};
use crate::rules::{Builtin, CompareOp, Comprehension, Expr, Loop, Pattern, Value};

/// A list that is summed, searched or indexed has no loops, and so is unrolled up to this length.
const CLOSED_LENGTH: i128 = 256;
/// The widest list of integers that `in` tests by a table of flags.
const FLAG_SPAN: i128 = 1 << 24;

/// What is done for each binding of some loops.
pub(super) type Body<'b, 'a> = dyn FnMut(&mut Specialiser<'a>) -> Option<()> + 'b;

impl Item {
    fn plain(value: Partial) -> Self {
        Self { loops: Vec::new(), guard: Term::TRUE, value }
    }
}

impl Partial {
    pub fn list(values: Vec<Partial>) -> Self {
        Self::Items(Rc::new(values.into_iter().map(Item::plain).collect()))
    }
}

fn words(values: &[Value]) -> Option<Vec<i64>> {
    values.iter().map(Value::to_i64).collect()
}

impl<'a> Specialiser<'a> {
    pub fn items(&mut self, list: &Partial) -> Option<Vec<Item>> {
        let items = match list {
            Partial::Items(items) => items.to_vec(),
            Partial::Range(low, high) => self.range_items(*low, *high),
            Partial::Known(values) => match words(values) {
                Some(words) if words.len() as i128 > self.unroll => {
                    let last = self.terms.constant(words.len() as i64 - 1);
                    let index = self.terms.variable(Term::FALSE, last);
                    let value = Partial::Scalar(self.terms.make(Node::Lookup(words.into(), index)));
                    vec![Item { loops: vec![index], guard: Term::TRUE, value }]
                }
                _ => {
                    values.iter().map(|v| self.known(v).map(Item::plain)).collect::<Option<_>>()?
                }
            },
            Partial::Scalar(_) | Partial::Tuple(_) => return None,
        };
        self.spend(items.len()).map(|()| items)
    }

    fn range_items(&mut self, low: Term, high: Term) -> Vec<Item> {
        let terms = &mut self.terms;
        let width = terms.minus(high, low);
        let values = Interval::new(terms.range(low).low, terms.range(high).high);
        let offsets = Interval::new(0, terms.range(width).high);
        let unrolled = [(Term::FALSE, values), (low, offsets)]
            .into_iter()
            .find(|(_, span)| span.count() <= self.unroll);
        let Some((base, span)) = unrolled else {
            let first = if self.backward { Term::FALSE } else { low };
            let variable = terms.variable(first, if self.backward { width } else { high });
            let value = if self.backward { terms.minus(high, variable) } else { variable };
            let value = Partial::Scalar(value);
            return vec![Item { loops: vec![variable], guard: Term::TRUE, value }];
        };
        let item = |offset| {
            let value = terms.combine(offset as i64, &[(base, 1)]);
            Item { guard: terms.within(value, low, high), ..Item::plain(Partial::Scalar(value)) }
        };
        (span.low..=span.high).map(item).collect()
    }

    /// Evaluates a list without loops, as its items and their guards.
    pub fn closed(&mut self, list: &Expr) -> Option<Vec<(Term, Partial)>> {
        self.unrolling(|this| {
            let list = this.partial(list)?;
            this.closed_items(&list)
        })
    }

    fn unrolling<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.unroll;
        self.unroll = usual.max(CLOSED_LENGTH);
        let result = work(self);
        self.unroll = usual;
        result
    }

    fn closed_items(&mut self, list: &Partial) -> Option<Vec<(Term, Partial)>> {
        let items = self.unrolling(|this| this.items(list))?.into_iter();
        items.map(|item| item.loops.is_empty().then_some((item.guard, item.value))).collect()
    }

    /// The items of a list of known length.
    pub fn plain_items(&mut self, list: &Partial) -> Option<Vec<Partial>> {
        let items = self.closed_items(list)?.into_iter();
        items.map(|(guard, value)| (guard == Term::TRUE).then_some(value)).collect()
    }

    /// Runs `body` under each binding of the loops that passes the guard.
    pub fn for_each(
        &mut self,
        loops: &[Loop],
        guard: Option<&Expr>,
        body: &mut Body<'_, 'a>,
    ) -> Option<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let holds = guard.map_or(Some(Term::TRUE), |guard| self.scalar(guard))?;
            return self.where_possible(holds, body);
        };
        let list = self.partial(&outer.list)?;
        let (locals, depth) = (self.locals.len(), self.loops.len());
        for item in self.items(&list)? {
            // A list that is walked inside itself would need two copies of its loops.
            if item.loops.iter().any(|variable| self.loops.contains(variable)) {
                return None;
            }
            self.loops.extend(item.loops);
            self.bind(&outer.pattern, item.value)?;
            self.where_possible(item.guard, &mut |this| this.for_each(inner, guard, body))?;
            self.locals.truncate(locals);
            self.loops.truncate(depth);
        }
        Some(())
    }

    pub fn where_possible(&mut self, guard: Term, body: &mut Body<'_, 'a>) -> Option<()> {
        if self.terms.value(guard) == Some(0) { Some(()) } else { self.under(guard, body) }
    }

    fn bind(&mut self, pattern: &Pattern, value: Partial) -> Option<()> {
        match (pattern, value) {
            (Pattern::Slot(_), value) => self.locals.push(value),
            (Pattern::Tuple(patterns), Partial::Tuple(fields)) => {
                for (pattern, field) in patterns.iter().zip(fields) {
                    self.bind(pattern, field)?;
                }
            }
            (Pattern::Tuple(_), _) => return None,
        }
        Some(())
    }

    pub fn comprehension(&mut self, inner: &Comprehension) -> Option<Partial> {
        let (loops, guards) = (self.loops.len(), self.guards.len());
        let mut items = Vec::new();
        self.for_each(&inner.loops, inner.guard.as_ref(), &mut |this| {
            let value = this.partial(&inner.item)?;
            let guard = this.terms.all(&this.guards[guards..]);
            items.push(Item { loops: this.loops[loops..].to_vec(), guard, value });
            Some(())
        })?;
        Some(Partial::Items(Rc::new(items)))
    }

    pub fn concat(&mut self, a: &Expr, b: &Expr) -> Option<Partial> {
        let (a, b) = (self.partial(a)?, self.partial(b)?);
        Some(Partial::Items(Rc::new([self.items(&a)?, self.items(&b)?].concat())))
    }

    pub fn contains(&mut self, item: &Expr, list: &Expr) -> Option<Term> {
        let (item, list) = (self.partial(item)?, self.unrolling(|this| this.partial(list))?);
        match (&item, &list) {
            (Partial::Scalar(item), Partial::Range(low, high)) => {
                return Some(self.terms.within(*item, *low, *high));
            }
            (Partial::Scalar(item), Partial::Known(values)) if values.len() > 8 => {
                if let Some(flag) = words(values).and_then(|words| self.flag(*item, &words)) {
                    return Some(flag);
                }
            }
            _ => {}
        }
        let mut found = Term::FALSE;
        for (guard, value) in self.closed_items(&list)? {
            let equal = self.compare(CompareOp::Eq, &item, &value)?;
            let here = self.terms.and(guard, equal);
            found = self.terms.or(found, here);
        }
        Some(found)
    }

    /// Whether `item` is among the words, by a table with a false flag at either end.
    fn flag(&mut self, item: Term, words: &[i64]) -> Option<Term> {
        let span = Interval::around(words.iter().map(|&word| word.into()));
        let (low, _) = span.ends().filter(|_| span.count() <= FLAG_SPAN)?;
        let mut flags = vec![0; span.count() as usize + 2];
        self.spend(flags.len() >> 8)?;
        for word in words {
            flags[(word - low + 1) as usize] = 1;
        }
        let index = self.terms.combine(1 - low, &[(item, 1)]);
        Some(self.terms.make(Node::Lookup(flags.into(), index)))
    }

    pub fn index(&mut self, list: &Expr, index: &Expr) -> Option<Partial> {
        let (list, index) = (self.unrolling(|this| this.partial(list))?, self.scalar(index)?);
        let length = self.length(&list)?;
        let last = self.terms.combine(-1, &[(length, 1)]);
        let inside = self.terms.within(index, Term::FALSE, last);
        self.require(inside);
        if let Partial::Known(values) = &list
            && let Some(words) = words(values).filter(|words| !words.is_empty())
        {
            self.spend(words.len() >> 8)?;
            return Some(Partial::Scalar(self.terms.make(Node::Lookup(words.into(), index))));
        }
        let mut items = self.plain_items(&list)?;
        if let Some(at) = self.terms.value(index) {
            return items.into_iter().nth(at.try_into().ok()?);
        }
        let mut result = items.pop()?;
        for (at, item) in items.iter().enumerate() {
            let place = self.terms.constant(at as i64);
            let here = self.terms.equal(index, place);
            result = self.choose(here, item, &result)?;
        }
        Some(result)
    }

    fn length(&mut self, list: &Partial) -> Option<Term> {
        Some(match list {
            Partial::Known(values) => self.terms.constant(values.len() as i64),
            Partial::Range(low, high) => {
                let length = self.terms.combine(1, &[(*high, 1), (*low, -1)]);
                self.terms.binary(Binary::Max, length, Term::FALSE)
            }
            _ => {
                let guards: Vec<_> = self.closed_items(list)?.iter().map(|i| (i.0, 1)).collect();
                self.terms.combine(0, &guards)
            }
        })
    }

    pub fn builtin(&mut self, function: Builtin, arguments: &[Expr]) -> Option<Partial> {
        let first = &arguments[0];
        let term = match function {
            Builtin::Abs => {
                let value = self.scalar(first)?;
                let negated = self.terms.minus(Term::FALSE, value);
                let larger = self.terms.binary(Binary::Max, value, negated);
                // Changes no value, but shows the range to be natural.
                self.terms.binary(Binary::Max, larger, Term::FALSE)
            }
            Builtin::Gcd => {
                let (a, b) = (self.scalar(first)?, self.scalar(&arguments[1])?);
                self.terms.binary(Binary::Gcd, a, b)
            }
            Builtin::IsPrime => {
                let value = self.scalar(first)?;
                self.terms.unary(Unary::IsPrime, value)
            }
            Builtin::Isqrt => self.of_natural(Unary::Isqrt, first)?,
            Builtin::Popcount => self.of_natural(Unary::Popcount, first)?,
            Builtin::Bitlen => self.of_natural(Unary::Bitlen, first)?,
            Builtin::Ctz => self.of_natural(Unary::Ctz, first)?,
            Builtin::FloorPhi => self.of_natural(Unary::FloorPhi, first)?,
            Builtin::LowFib => self.of_natural(Unary::LowFib, first)?,
            Builtin::Min => self.extreme(Binary::Min, first)?,
            Builtin::Max => self.extreme(Binary::Max, first)?,
            Builtin::Sum => {
                let items = self.scalars(first, Term::FALSE)?;
                self.terms.combine(0, &items.iter().map(|&item| (item, 1)).collect::<Vec<_>>())
            }
            Builtin::Nimsum => self.fold(Binary::Xor, Term::FALSE, first)?,
            Builtin::Any => self.fold(Binary::Max, Term::FALSE, first)?,
            Builtin::All => self.fold(Binary::Min, Term::TRUE, first)?,
            Builtin::Len => {
                let list = self.unrolling(|this| this.partial(first))?;
                self.length(&list)?
            }
            Builtin::Divisors => return self.divisors(first),
            Builtin::Sorted => return self.sorted(first),
            Builtin::Indices
            | Builtin::Reversed
            | Builtin::Set
            | Builtin::Binomial
            | Builtin::PrimeFactors
            | Builtin::Digits
            | Builtin::Product
            | Builtin::GcdOfList
            | Builtin::Mex
            | Builtin::Distinct
            | Builtin::PrefixSums
            | Builtin::Runs
            | Builtin::Repeat
            | Builtin::Subsets
            | Builtin::Region => return None,
        };
        Some(Partial::Scalar(term))
    }

    fn of_natural(&mut self, operator: Unary, argument: &Expr) -> Option<Term> {
        let value = self.scalar(argument)?;
        self.require_natural(value);
        Some(self.terms.unary(operator, value))
    }

    /// The items of a list, with `neutral` for each that its guard leaves out.
    fn scalars(&mut self, list: &Expr, neutral: Term) -> Option<Vec<Term>> {
        let items = self.closed(list)?.into_iter();
        items.map(|(guard, item)| Some(self.terms.choose(guard, item.scalar()?, neutral))).collect()
    }

    fn fold(&mut self, operator: Binary, neutral: Term, list: &Expr) -> Option<Term> {
        let items = self.scalars(list, neutral)?.into_iter();
        Some(items.fold(neutral, |result, item| self.terms.binary(operator, result, item)))
    }

    /// Needs one item that is always there, which then stands in for those left out.
    fn extreme(&mut self, operator: Binary, list: &Expr) -> Option<Term> {
        let items = self.closed(list)?;
        let mut result = items.iter().find(|(guard, _)| *guard == Term::TRUE)?.1.scalar()?;
        for (guard, item) in items {
            let with_item = self.terms.binary(operator, result, item.scalar()?);
            result = self.terms.choose(guard, with_item, result);
        }
        Some(result)
    }

    /// By a sorting network.
    fn sorted(&mut self, list: &Expr) -> Option<Partial> {
        let list = self.unrolling(|this| this.partial(list))?;
        let items = self.plain_items(&list)?;
        let mut items: Vec<Term> = items.iter().map(Partial::scalar).collect::<Option<_>>()?;
        self.spend(items.len().pow(2))?;
        for end in 1..items.len() {
            for at in (0..end).rev() {
                let (a, b) = (items[at], items[at + 1]);
                items[at] = self.terms.binary(Binary::Min, a, b);
                items[at + 1] = self.terms.binary(Binary::Max, a, b);
            }
        }
        Some(Partial::list(items.into_iter().map(Partial::Scalar).collect()))
    }

    /// Each d up to √n that divides n, then n / d. They are out of order, which cannot show:
    /// a list with a loop in it can only be walked.
    fn divisors(&mut self, argument: &Expr) -> Option<Partial> {
        let number = self.scalar(argument)?;
        let positive = self.terms.at_most(Term::TRUE, number);
        self.require(positive);
        let terms = &mut self.terms;
        let root = terms.unary(Unary::Isqrt, number);
        let root = terms.binary(Binary::Max, root, Term::TRUE);
        let small = terms.variable(Term::TRUE, root);
        let large = terms.binary(Binary::Div, number, small);
        let product = terms.binary(Binary::Mul, small, large);
        let (divides, differs) = (terms.equal(product, number), terms.less(small, large));
        let items =
            [(divides, small), (terms.and(divides, differs), large)].map(|(guard, value)| Item {
                loops: vec![small],
                guard,
                value: Partial::Scalar(value),
            });
        Some(Partial::Items(Rc::new(items.into())))
    }
}
