//! Rewrites expressions about the list as expressions about a few integers.
//!
//! The result has the value that the interpreter would find, or the expression is refused.

use super::fold::{Fold, Operation};
use super::unknowns::{Unknowns, substituted};
use super::view::{Piece, Stretch, View, split_offset};
use crate::error::{Error, Result, abridged};
use crate::rules::{
    ArithOp, Builtin, CompareOp, Comprehension, Expr, ExprKind, Pattern, Player, Scope, Type,
};

/// The most items that a window has, and the most folds that a proof follows.
pub const WIDEST: usize = 3;
const MOST_FOLDS: usize = 5;

#[derive(Clone)]
pub enum Reading {
    /// Any value that does not depend on the length of the list.
    Plain(Expr),
    List(View),
}

/// What an expression can see.
#[derive(Clone)]
pub struct Frame<'a> {
    pub list: &'a View,
    pub mover: Player,
    pub locals: Vec<Reading>,
    /// The stretch for each of whose items it is evaluated, so that the unknown for one is taken.
    stretch: Option<Stretch>,
}

impl<'a> Frame<'a> {
    pub fn new(list: &'a View, mover: Player) -> Self {
        Self { list, mover, locals: Vec::new(), stretch: None }
    }
}

pub struct Reader {
    pub scope: Scope,
    pub unknowns: Unknowns,
    /// Those that have been read so far.
    pub folds: Vec<Fold>,
    /// Any one item, its index, and the parity of that.
    pub item: Expr,
    index: Expr,
    pub parity: Expr,
    /// The index at which the window starts, and the items in it.
    pub start: Expr,
    pub window: [Expr; WIDEST],
}

pub fn refuse<T>(expr: &Expr) -> Result<T> {
    let text = abridged(expr.span.text(), 60);
    Err(Error::out_of_reach(format!(
        "`{text}` reads the list in another way than by sums, counts, xors, least and greatest items, or next to one index"
    )))
}

impl Reader {
    pub fn new(scope: &Scope) -> Self {
        let mut unknowns = Unknowns::new(scope);
        let [item, index, parity, start] = [false; 4].map(|is_signed| unknowns.fresh(is_signed));
        let window = [false; WIDEST].map(|is_signed| unknowns.fresh(is_signed));
        Self {
            scope: scope.clone(),
            unknowns,
            folds: Vec::new(),
            item,
            index,
            parity,
            start,
            window,
        }
    }

    pub fn whole(&self) -> View {
        View {
            pieces: vec![Piece::new(Stretch::Whole, self.item.clone())],
            width: 0,
            is_in_order: true,
        }
    }

    /// The position, with a window of this many items.
    pub fn around(&self, width: usize) -> View {
        let mut view = View::of_items(self.window[..width].to_vec());
        view.pieces.insert(0, Piece::new(Stretch::Before, self.item.clone()));
        view.pieces.push(Piece::new(Stretch::After, self.item.clone()));
        View { width, ..view }
    }

    /// The share in a fold of the window's item at this place.
    pub fn share(&self, fold: &Fold, at: usize) -> Expr {
        let parity = (self.start.clone() + at as i64) % 2;
        substituted(&fold.share, &[(&self.item, &self.window[at]), (&self.parity, &parity)])
    }

    pub fn plain(&mut self, expr: &Expr, frame: &Frame<'_>) -> Result<Expr> {
        match self.read(expr, frame)? {
            Reading::Plain(plain) => Ok(plain),
            Reading::List(_) => refuse(expr),
        }
    }

    pub fn view(&mut self, expr: &Expr, frame: &Frame<'_>) -> Result<View> {
        let reading = self.read(expr, frame)?;
        as_view(reading).map_or_else(|| refuse(expr), Ok)
    }

    pub fn read(&mut self, expr: &Expr, frame: &Frame<'_>) -> Result<Reading> {
        use ExprKind::*;
        let list = self.scope.rules.state[0];
        Ok(match &expr.kind {
            Var(at) if *at == list => Reading::List(frame.list.clone()),
            Local(slot) => frame.locals[*slot].clone(),
            Alice => Reading::Plain(Expr::bool(frame.mover == Player::Alice)),
            Recurse(_) => return refuse(expr),
            Call(function, arguments) => {
                let locals =
                    arguments.iter().map(|each| self.read(each, frame)).collect::<Result<_>>()?;
                let inner = Frame { locals, ..frame.clone() };
                self.read(&function.body, &inner).or_else(|_| refuse(expr))?
            }
            Comprehension(inner) => {
                self.comprehension(inner, frame)?.map_or_else(|| refuse(expr), Ok)?
            }
            _ => {
                let operands = expr.children().into_iter().map(|each| self.read(each, frame));
                let operands = operands.collect::<Result<Vec<_>>>()?;
                if operands.iter().any(|operand| matches!(operand, Reading::List(_))) {
                    return self.of_lists(expr, operands, frame).map_or_else(|| refuse(expr), Ok);
                }
                let mut plain = expr.clone();
                for (child, operand) in plain.children_mut().into_iter().zip(operands) {
                    *child = as_plain(operand).expect("no operand is a list");
                }
                Reading::Plain(plain)
            }
        })
    }

    fn comprehension(
        &mut self,
        inner: &Comprehension,
        frame: &Frame<'_>,
    ) -> Result<Option<Reading>> {
        let [each] = &inner.loops[..] else { return Ok(None) };
        let Pattern::Slot(_) = each.pattern else { return Ok(None) };
        let list = self.read(&each.list, frame)?;
        let mut body = |item: Expr, stretch: Option<Stretch>| -> Result<(Expr, Option<Expr>)> {
            let mut frame = Frame { stretch: stretch.or(frame.stretch), ..frame.clone() };
            frame.locals.push(Reading::Plain(item));
            let guard = inner.guard.as_ref().map(|guard| self.plain(guard, &frame)).transpose()?;
            Ok((self.plain(&inner.item, &frame)?, guard))
        };
        let view = match list {
            Reading::List(view) if frame.stretch.is_none() => view,
            Reading::List(_) => return Ok(None),
            Reading::Plain(list) => {
                let mut fault = None;
                let built = list.comprehension(|item| {
                    body(item, None).unwrap_or_else(|error| {
                        fault = Some(error);
                        (0.into(), None)
                    })
                });
                return fault.map_or(Ok(Some(Reading::Plain(built))), Err);
            }
        };
        let piece = |old: &Piece| {
            let (value, guard) = body(
                old.value.clone(),
                Some(old.stretch).filter(|&stretch| stretch != Stretch::Single),
            )?;
            let is_present = old.is_present.iter().cloned().chain(guard).reduce(Expr::and);
            Ok(Piece { stretch: old.stretch, value, is_present })
        };
        Ok(Some(Reading::List(
            view.with_pieces(view.pieces.iter().map(piece).collect::<Result<_>>()?),
        )))
    }

    /// An operation of which some operand is a view.
    fn of_lists(
        &mut self,
        expr: &Expr,
        operands: Vec<Reading>,
        frame: &Frame<'_>,
    ) -> Option<Reading> {
        let mut operands = operands.into_iter();
        let first = operands.next()?;
        if let ExprKind::In(..) = expr.kind {
            let (wanted, mut view) = (as_plain(first)?, as_view(operands.next()?)?);
            view.pieces
                .iter_mut()
                .for_each(|piece| piece.value = piece.value.clone().equals(wanted.clone()));
            return self.fold(Builtin::Any, &view, frame).map(Reading::Plain);
        }
        let mut view = as_view(first)?;
        match &expr.kind {
            ExprKind::Concat(..) => {
                let other = as_view(operands.next()?)?;
                view.pieces.extend(other.pieces);
                view.width = view.width.max(other.width);
                view.is_in_order &= other.is_in_order;
            }
            ExprKind::Index(..) => {
                let at = self.piece_at(&view, &as_plain(operands.next()?)?, frame)?;
                return Some(Reading::Plain(view.pieces[at].value.clone()));
            }
            ExprKind::Builtin(Builtin::Set, _) => {
                let at = self.piece_at(&view, &as_plain(operands.next()?)?, frame)?;
                (view.pieces[at].stretch == Stretch::Single).then_some(())?;
                view.pieces[at].value = as_plain(operands.next()?)?;
            }
            ExprKind::Slice(_, first, last) => {
                self.indices(&view)?;
                // Piece 0 is the stretch before the window.
                let count = view
                    .pieces
                    .len()
                    .checked_sub(2)
                    .filter(|_| view.pieces[0].stretch == Stretch::Before)?;
                let mut cut = |shift: i64| match split_offset(&as_plain(operands.next()?)?) {
                    (Some(base), at) if base == self.start => {
                        usize::try_from(at + shift).ok().filter(|&at| at <= count)
                    }
                    _ => None,
                };
                let from = if first.is_some() { cut(0)? + 1 } else { 0 };
                let to = if last.is_some() { cut(1)? + 1 } else { count + 2 };
                view.pieces = view.pieces.get(from..to).unwrap_or_default().to_vec();
            }
            ExprKind::Builtin(Builtin::Sorted | Builtin::Reversed, _) => view.is_in_order = false,
            ExprKind::Builtin(Builtin::Indices, _) => {
                for (piece, (base, offset)) in self.indices(&view)?.into_iter().enumerate() {
                    view.pieces[piece].value = base.map_or(offset.into(), |base| base + offset);
                }
            }
            ExprKind::Builtin(builtin, _) => {
                return self.fold(*builtin, &view, frame).map(Reading::Plain);
            }
            _ => return None,
        }
        Some(Reading::List(view))
    }

    fn indices(&self, view: &View) -> Option<Vec<(Option<Expr>, i64)>> {
        view.indices(&self.start, &self.index)
    }

    /// The piece at an index. In a stretch, only the item that a loop is at can be named.
    fn piece_at(&self, view: &View, index: &Expr, frame: &Frame<'_>) -> Option<usize> {
        let wanted = split_offset(index);
        let indices = self.indices(view)?;
        let found = indices.iter().position(|each| *each == wanted)?;
        let is_own =
            |at: &usize| Some(view.pieces[*at].stretch) == frame.stretch && indices[*at] == wanted;
        if view.pieces[found].stretch == Stretch::Single {
            Some(found)
        } else {
            (0..indices.len()).find(is_own)
        }
    }

    fn fold(&mut self, builtin: Builtin, view: &View, frame: &Frame<'_>) -> Option<Expr> {
        let number = |value: Expr| {
            if value.ty == Type::Bool { Expr::choice(value, 1.into(), 0.into()) } else { value }
        };
        let (operation, value): (_, &dyn Fn(Expr) -> Expr) = match builtin {
            Builtin::Len => (Operation::Sum, &|_| 1.into()),
            Builtin::Sum | Builtin::Any => (Operation::Sum, &number),
            Builtin::All => (Operation::Sum, &|truth| number(!truth)),
            Builtin::Nimsum => (Operation::Xor, &number),
            Builtin::Max => (Operation::Max, &|value| value),
            Builtin::Min => (Operation::Min, &|value| value),
            _ => return None,
        };
        let pieces = view
            .pieces
            .iter()
            .map(|piece| Piece { value: value(piece.value.clone()), ..piece.clone() });
        let (singles, stretches): (Vec<_>, Vec<_>) =
            pieces.partition(|piece| piece.stretch == Stretch::Single);
        singles.iter().chain(&stretches).all(|piece| piece.value.ty == Type::Int).then_some(())?;
        (stretches.is_empty() || frame.stretch.is_none()).then_some(())?;
        let total = finish(operation, self.stretches(operation, &stretches)?, singles);
        Some(match builtin {
            Builtin::Any => total.compare(CompareOp::Gt, 0),
            Builtin::All => total.equals(0),
            _ => total,
        })
    }

    /// The fold of the stretches, which must be the whole position or all of it outside the window.
    fn stretches(&mut self, operation: Operation, pieces: &[Piece]) -> Option<Expr> {
        let summand = |piece: &Piece| {
            let counts = piece.is_present.clone().unwrap_or(Expr::bool(true));
            [piece.value.clone(), counts].map(|expr| self.by_parity(expr))
        };
        let ([value, counts], is_whole) = match pieces {
            [] => return Some(0.into()),
            [only] if only.stretch == Stretch::Whole => (summand(only), true),
            [a, b]
                if [a.stretch, b.stretch] == [Stretch::Before, Stretch::After]
                    && summand(a) == summand(b) =>
            {
                (summand(a), false)
            }
            _ => return None,
        };
        // An alternating sum is the difference of two sums of natural numbers.
        if let (Operation::Sum, ExprKind::If(test, then, otherwise)) = (operation, &value.kind)
            && let Some(size) = negated(otherwise)
        {
            let plus = self.register(
                operation,
                Expr::clone(then),
                counts.clone().and(Expr::clone(test)),
                is_whole,
            )?;
            return Some(
                plus - self.register(operation, size, counts.and(!Expr::clone(test)), is_whole)?,
            );
        }
        self.register(operation, value, counts, is_whole)
    }

    fn register(
        &mut self,
        operation: Operation,
        value: Expr,
        counts: Expr,
        is_whole: bool,
    ) -> Option<Expr> {
        let share = if operation.is_extreme() { value.clone() + 1 } else { value.clone() };
        let share = if counts == Expr::bool(true) {
            share
        } else {
            Expr::choice(counts.clone(), share, 0.into())
        };
        (!self.unknowns.has_other(&share, &[&self.item, &self.parity])
            && !share.contains(|kind| matches!(kind, ExprKind::Local(_))))
        .then_some(())?;
        let known =
            self.folds.iter().position(|fold| fold.operation == operation && fold.share == share);
        if known.is_none() {
            (self.folds.len() < MOST_FOLDS).then_some(())?;
            let [whole, rest] = [false; 2].map(|is_signed| self.unknowns.fresh(is_signed));
            self.folds.push(Fold { operation, share, value, counts, whole, rest });
        }
        let fold = &self.folds[known.unwrap_or(self.folds.len() - 1)];
        Some(if is_whole { &fold.whole } else { &fold.rest }.clone())
    }

    /// The expression with the parity of an item's index in place of that index modulo 2.
    fn by_parity(&self, expr: Expr) -> Expr {
        expr.map(&mut |part| match &part.kind {
            ExprKind::Arith(ArithOp::Rem, index, modulus) if **modulus == 2.into() => {
                match split_offset(index) {
                    (Some(base), offset) if base == self.index && offset % 2 == 0 => {
                        self.parity.clone()
                    }
                    (Some(base), _) if base == self.index => Expr::int(1) - self.parity.clone(),
                    _ => part,
                }
            }
            _ => part,
        })
    }
}

/// The value of a fold over some stretches and single items.
fn finish(operation: Operation, stretches: Expr, singles: Vec<Piece>) -> Expr {
    if !operation.is_extreme() {
        let share = |piece: Piece| match piece.is_present {
            Some(is_present) => Expr::choice(is_present, piece.value, 0.into()),
            None => piece.value,
        };
        return singles
            .into_iter()
            .map(share)
            .fold(stretches, |total, share| operation.apply(total, share));
    }
    let rest = Piece {
        is_present: Some(stretches.clone().compare(CompareOp::Gt, 0)),
        ..Piece::new(Stretch::Single, stretches - 1)
    };
    let (certain, optional): (Vec<_>, Vec<_>) =
        singles.into_iter().chain([rest]).partition(|piece| piece.is_present.is_none());
    let list = optional.into_iter().fold(
        Expr::list(certain.into_iter().map(|piece| piece.value)),
        |list, piece| {
            list.concat(Expr::list([0.into()]).comprehension(|_| (piece.value, piece.is_present)))
        },
    );
    Expr::builtin(if operation == Operation::Max { Builtin::Max } else { Builtin::Min }, [list])
}

/// x, if the expression is -x.
fn negated(expr: &Expr) -> Option<Expr> {
    match &expr.kind {
        ExprKind::Negate(size) => Some(Expr::clone(size)),
        _ => (*expr == (-1).into()).then(|| 1.into()),
    }
}

fn as_plain(reading: Reading) -> Option<Expr> {
    if let Reading::Plain(plain) = reading { Some(plain) } else { None }
}

fn as_view(reading: Reading) -> Option<View> {
    match reading {
        Reading::List(view) => Some(view),
        Reading::Plain(Expr { kind: ExprKind::List(items), .. }) => Some(View::of_items(items)),
        Reading::Plain(_) => None,
    }
}
