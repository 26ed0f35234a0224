//! Loops and lists whose items or lengths depend on unknowns.

use super::algebra::{Algebra, CASES, Number, few, refuse};
use super::evaluator::{Evaluator, LIST_ITEMS, blame};
use super::piecewise::{Guarded, Piecewise};
use super::symbol::{Items, Piece, Symbol};
use crate::automata::Formula;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{ArithOp, CompareOp, Comprehension, Loop, Pattern, Type};

/// The body of a loop.
type Body<'a, T> = dyn FnMut(&mut Evaluator) -> Result<Vec<Guarded<T>>> + 'a;

/// The pieces, with each constant range of at most `longest` items written out.
fn unrolled(pieces: Vec<Piece>, longest: usize) -> Vec<Piece> {
    let unroll = |piece: &Piece| {
        let Items::Range(low, high) = &piece.item else { return None };
        let items = few(low.as_constant()?.clone()..=high.as_constant()?.clone())?;
        let one = |n: Int| piece.with(Items::One(Symbol::Int(n.into())));
        (items.len() <= longest).then(|| items.into_iter().map(one).collect())
    };
    pieces.into_iter().flat_map(|piece| unroll(&piece).unwrap_or_else(|| vec![piece])).collect()
}

/// Each item that the list may have, with the guard under which it does.
pub(super) fn optional_items(list: Symbol) -> Result<Vec<(Formula, Symbol)>> {
    let item = |piece: Piece| match piece.item {
        Items::One(item) if piece.bound.is_empty() => Ok((piece.guard, item)),
        _ => refuse("the length of the list is not bounded"),
    };
    unrolled(list.pieces()?, CASES).into_iter().map(item).collect()
}

impl Evaluator {
    /// What the body gives for each binding of the loops. A constant range of up to `unroll`
    /// items is walked, and any other becomes a bound variable.
    pub(super) fn for_each<T>(
        &mut self,
        loops: &[Loop],
        unroll: usize,
        body: &mut Body<'_, T>,
    ) -> Result<Vec<Guarded<T>>> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        let (here, in_scope) = (blame(&outer.list), self.locals.len());
        let mut results = Vec::new();
        for piece in unrolled(self.value(&outer.list)?.pieces()?, unroll) {
            let binding = self.binding(piece).map_err(&here)?;
            self.bind(&outer.pattern, &binding.item).map_err(&here)?;
            let found = self.under(&binding, |this| this.for_each(inner, unroll, body));
            self.locals.truncate(in_scope);
            results.extend(found?.into_iter().flatten().map(|result| binding.around(result)));
            if results.len() > LIST_ITEMS {
                return refuse("the list is too long").map_err(here);
            }
        }
        Ok(results)
    }

    fn binding(&mut self, piece: Piece) -> Result<Guarded<Symbol>> {
        match &piece.item {
            Items::One(item) => Ok(piece.with(item.clone())),
            Items::Range(low, high) => {
                let is_exponent = self.exponents.contains(&self.locals.len());
                let item = match is_exponent && low.numbers().all(Number::is_natural) {
                    true => self.algebra.count(),
                    false => self.algebra.unknown_between(low, high)?,
                };
                let guard = &item.domain & self.within(&item.term(), low, high)?;
                Ok(piece.around(Guarded {
                    bound: item.tracks(),
                    guard,
                    item: Symbol::Int(item.term()),
                }))
            }
        }
    }

    fn bind(&mut self, pattern: &Pattern, value: &Symbol) -> Result<()> {
        match pattern {
            _ if !value.is_reusable() => return refuse("the length of a list is not fixed"),
            Pattern::Slot(_) => self.locals.push(value.clone()),
            Pattern::Tuple(fields) => {
                for (field, value) in fields.iter().zip(value.items()?) {
                    self.bind(field, value)?;
                }
            }
        }
        Ok(())
    }

    fn within(&self, item: &Piecewise, low: &Piecewise, high: &Piecewise) -> Result<Formula> {
        let at_most = |small, large| self.algebra.compare(CompareOp::Le, small, large);
        Ok(at_most(low, item)? & at_most(item, high)?)
    }

    pub(super) fn comprehension(&mut self, inner: &Comprehension) -> Result<Symbol> {
        let pieces = self.for_each(&inner.loops, CASES, &mut |this| {
            let guard =
                inner.guard.as_ref().map_or(Ok(true.into()), |guard| this.formula(guard))?;
            let item = this.provided(&guard, |this| this.value(&inner.item))?;
            Ok(Vec::from_iter(item.map(|item| Guarded::always(Items::One(item)).when(&guard))))
        })?;
        Ok(Symbol::List(pieces))
    }

    pub(super) fn contains(&mut self, wanted: &Symbol, list: Symbol) -> Result<Formula> {
        let mut ways = Vec::new();
        for piece in list.pieces()? {
            self.ticker.spend(64)?;
            ways.push(piece.some(match &piece.item {
                Items::One(item) => self.algebra.compare_symbols(CompareOp::Eq, wanted, item)?,
                Items::Range(low, high) => self.within(&wanted.term()?, low, high)?,
            }));
        }
        Ok(Formula::any(ways))
    }

    /// The items of a list of known length.
    pub(super) fn written_out(list: Symbol) -> Result<Vec<Symbol>> {
        let list = Symbol::List(unrolled(list.pieces()?, CASES));
        Ok(list.items()?.into_iter().cloned().collect())
    }

    /// For each place of a list, that the index names it. Any other index is a failure.
    fn places(&mut self, index: &Piecewise, length: usize) -> Result<Vec<Formula>> {
        let last = Int::from(length) - Int::ONE;
        self.fails_if(!self.within(index, &0.into(), &last.into())?);
        let names = |at: usize| {
            self.ticker.spend(64)?;
            self.algebra.compare(CompareOp::Eq, index, &Int::from(at).into())
        };
        (0..length).map(names).collect()
    }

    pub(super) fn index(&mut self, list: Symbol, index: &Piecewise, ty: &Type) -> Result<Symbol> {
        let items = Self::written_out(list)?;
        let cases = self.places(index, items.len())?.into_iter().zip(&items);
        let cases: Vec<_> = cases.filter(|(guard, _)| !guard.is_false()).collect();
        if cases.is_empty() { Ok(Symbol::arbitrary(ty)) } else { Symbol::by_cases(cases) }
    }

    pub(super) fn set(
        &mut self,
        list: Symbol,
        index: &Piecewise,
        value: &Symbol,
    ) -> Result<Symbol> {
        let items = Self::written_out(list)?;
        if !value.is_reusable() {
            return refuse("the length of a list is not fixed");
        }
        let changed =
            |(here, old): (Formula, &Symbol)| Symbol::by_cases(vec![(!&here, old), (here, value)]);
        let changed = self.places(index, items.len())?.into_iter().zip(&items).map(changed);
        Ok(Symbol::list(changed.collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn slice(
        &mut self,
        list: Symbol,
        first: Option<Piecewise>,
        last: Option<Piecewise>,
    ) -> Result<Symbol> {
        let items = Self::written_out(list)?;
        let first = first.unwrap_or(0.into());
        let last = last.unwrap_or(Int::from(items.len()).into());
        self.fails_if(self.algebra.is_negative(&last.map(|last| last.plus(1)))?);
        let mut pieces = Vec::new();
        for (at, item) in items.into_iter().enumerate() {
            let kept = self.within(&Int::from(at).into(), &first, &last)?;
            pieces
                .extend((!kept.is_false()).then(|| Guarded::always(Items::One(item)).when(&kept)));
        }
        Ok(Symbol::List(pieces))
    }

    /// Combines the items by an operation that has this unit.
    pub(super) fn fold(
        &mut self,
        list: Symbol,
        unit: i32,
        combine: impl Fn(&mut Algebra, &Piecewise, &Piecewise) -> Result<Piecewise>,
    ) -> Result<Piecewise> {
        let mut result: Option<Piecewise> = None;
        for (present, item) in optional_items(list)? {
            self.ticker.spend(1024)?;
            let item = Piecewise::choose(&present, item.term()?, unit);
            result = Some(match result {
                Some(result) => combine(&mut self.algebra, &result, &item)?,
                None => item,
            });
        }
        Ok(result.unwrap_or(unit.into()))
    }

    pub(super) fn length(&mut self, list: Symbol) -> Result<Piecewise> {
        let mut pieces = list.pieces()?;
        for piece in &mut pieces {
            piece.item = Items::One(Symbol::Int(match &piece.item {
                Items::One(_) => 1.into(),
                Items::Range(low, high) => {
                    let span = self.algebra.weighted([(1, high), (-1, low), (1, &1.into())])?;
                    self.algebra.extreme(false, &span, &0.into())?
                }
            }));
        }
        self.fold(Symbol::List(pieces), 0, |algebra, a, b| algebra.arith(ArithOp::Add, a, b))
    }

    /// The smallest item if `least`, and otherwise the largest.
    pub(super) fn extreme(&mut self, least: bool, list: Symbol) -> Result<Piecewise> {
        let (mut found, mut best) = (Formula::from(false), Piecewise::default());
        for (present, item) in optional_items(list)? {
            self.ticker.spend(1024)?;
            let Symbol::Int(item) = item else { return refuse("the items are not integers") };
            let better = self.algebra.extreme(least, &best, &item)?;
            let cases =
                [(&present & &found, better), (&present & !&found, item), (!&present, best)];
            best = self
                .algebra
                .then(&Piecewise::by_cases(cases), |_, number| Ok(number.clone().into()))?;
            found = found | present;
        }
        self.fails_if(!found);
        Ok(best)
    }

    /// By a network of comparisons.
    pub(super) fn sorted(&mut self, list: Symbol) -> Result<Symbol> {
        let mut items = Self::written_out(list)?;
        for end in 1..items.len() {
            for at in (0..end).rev() {
                self.ticker.spend(1024)?;
                let (Symbol::Int(a), Symbol::Int(b)) = (items[at].clone(), items[at + 1].clone())
                else {
                    return refuse("the items are not integers");
                };
                items[at] = Symbol::Int(self.algebra.extreme(true, &a, &b)?);
                items[at + 1] = Symbol::Int(self.algebra.extreme(false, &a, &b)?);
            }
        }
        Ok(Symbol::list(items))
    }
}
