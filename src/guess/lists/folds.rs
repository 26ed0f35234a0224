//! The operations from a list to a number, each on machine words and as an expression.
//!
//! A fold that has no value for an empty list gives 0 there.

use super::column::Lists;
use super::operands::{Operand, Test};
use super::steps::{Step, by_index, call, length, named};
use crate::exact::integer::gcd_u64;
use crate::guess::formula::{Binary, TableExpr};
use crate::rules::{Builtin, CompareOp, Expr, ExprKind, Function, Type};

#[derive(Clone, Debug)]
pub enum Fold {
    Len,
    Sum,
    Xor,
    Min,
    Max,
    First,
    Last,
    /// The item at an index, or -1 if there is none.
    At(Operand),
    Gcd,
    Mex,
    AlternatingSum,
    /// The first index of the least item, or with `true` of the greatest.
    IndexOfExtreme(bool),
    Count(Test),
    /// How many more items pass than fail.
    Balance(Test),
    /// How many items pass before one fails.
    Leading(Test),
    /// The same from the other end.
    Trailing(Test),
    /// From the last item backwards, a term in the item (column 0) and the result so far (column 1).
    Backwards(TableExpr),
    /// The least value of a fold, or with `true` the greatest, over all ways to cut the list.
    Best(bool, Cut, Option<Step>, Box<Fold>),
}

/// What becomes of a list at an index.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Rotation,
    Removal,
}

impl Fold {
    pub fn cost(&self) -> u32 {
        match self {
            Self::Len
            | Self::Sum
            | Self::Xor
            | Self::Min
            | Self::Max
            | Self::First
            | Self::Last => 2,
            Self::AlternatingSum | Self::Gcd | Self::Mex => 3,
            Self::At(index) => 2 + index.cost,
            Self::IndexOfExtreme(_) => 4,
            Self::Count(test) | Self::Leading(test) | Self::Trailing(test) => 3 + test.cost(),
            Self::Balance(test) => 4 + test.cost(),
            Self::Backwards(_) => 4,
            Self::Best(..) => 7,
        }
    }

    /// What it costs a reader beyond [`Self::cost`], which also says how soon it is tried.
    pub fn surcharge(&self) -> u32 {
        match self {
            Self::Backwards(_) => 9,
            Self::Best(..) => 4,
            Self::IndexOfExtreme(_) => 1,
            _ => 0,
        }
    }

    pub fn reads_order(&self) -> bool {
        use Fold::*;
        !matches!(self, Len | Sum | Xor | Min | Max | Gcd | Mex | Count(_) | Balance(_))
    }

    pub fn has_test(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Balance(_) | Self::Leading(_) | Self::Trailing(_))
    }

    /// Whether it reads more of the items than its test does.
    pub fn reads_values(&self) -> bool {
        !matches!(self, Self::Len) && !self.has_test()
    }

    /// Whether it makes little sense of a list that has been through several steps.
    pub fn is_arithmetic(&self) -> bool {
        matches!(
            self,
            Self::Xor | Self::AlternatingSum | Self::Gcd | Self::Mex | Self::IndexOfExtreme(_)
        )
    }

    /// Whether, for a list of ones and zeros, it says no more than a count does.
    pub fn is_count_of_bits(&self) -> bool {
        matches!(self, Self::Max | Self::Min | Self::Xor | Self::Gcd | Self::Mex)
    }

    /// The terms with two operators that [`Self::Backwards`] may have.
    pub fn backward_terms() -> Vec<TableExpr> {
        use Binary::*;
        let [item, later] = [0, 1].map(TableExpr::Column);
        let zero = TableExpr::Number(0);
        let inner = [(Add, &item, &later), (Sub, &item, &later), (Sub, &later, &item)];
        let mut terms = Vec::new();
        for inner in inner.map(|(op, a, b)| TableExpr::binary(op, a.clone(), b.clone())) {
            for (op, other) in [Max, Min]
                .into_iter()
                .flat_map(|op| [&later, &item, &zero].map(|other| (op, other)))
            {
                terms.push(TableExpr::binary(op, other.clone(), inner.clone()));
            }
        }
        terms.push(TableExpr::binary(Gap, item, later));
        terms
    }

    pub fn apply(&self, lists: &Lists) -> Option<Vec<i32>> {
        lists.fold(|row, list| self.value(row, list))
    }

    #[inline]
    fn value(&self, row: usize, list: &[i32]) -> Option<i64> {
        let items = || list.iter().map(|&n| i64::from(n));
        let count = |test: &Test| {
            let holds = test.in_row(row);
            list.iter().map(|&n| i64::from(holds(n))).sum::<i64>()
        };
        Some(match self {
            Self::Len => list.len() as i64,
            Self::Sum => items().sum(),
            Self::Xor => items().fold(0, |sum, n| sum ^ n),
            Self::Min => items().min().unwrap_or(0),
            Self::Max => items().max().unwrap_or(0),
            Self::First => items().next().unwrap_or(0),
            Self::Last => items().next_back().unwrap_or(0),
            Self::At(index) => {
                usize::try_from(index.at(row)).ok().and_then(|at| items().nth(at)).unwrap_or(-1)
            }
            Self::Gcd => items().fold(0, |gcd, n| gcd_u64(gcd, n.unsigned_abs())) as i64,
            Self::Mex => (0..).find(|n| !list.contains(n))?.into(),
            Self::AlternatingSum => items().rfold(0, |later, n| n - later),
            Self::IndexOfExtreme(is_greatest) => {
                let extreme = if *is_greatest { items().max() } else { items().min() };
                items().take_while(|&n| Some(n) != extreme).count() as i64
            }
            Self::Count(test) => count(test),
            Self::Balance(test) => 2 * count(test) - list.len() as i64,
            Self::Leading(test) => {
                list.iter().copied().map(test.in_row(row)).take_while(|&holds| holds).count() as i64
            }
            Self::Trailing(test) => {
                let results = list.iter().copied().rev().map(test.in_row(row));
                results.take_while(|&holds| holds).count() as i64
            }
            Self::Backwards(term) => {
                let mut items = items().rev();
                let last = items.next().unwrap_or(0);
                items.try_fold(last, |later, n| term.eval(&|at| [n, later][at]))?
            }
            Self::Best(is_greatest, cut, step, fold) => {
                let at_cut = |at: usize| {
                    let list = cut.apply(list, at);
                    let Some(step) = step else { return fold.value(row, &list) };
                    let mut stepped = Vec::new();
                    step.write(row, &list, &mut stepped)?;
                    fold.value(row, &Vec::from_iter(stepped.into_iter().map(|n| n as i32)))
                };
                let values = (0..list.len()).map(at_cut).collect::<Option<Vec<_>>>()?.into_iter();
                if *is_greatest { values.max() } else { values.min() }.unwrap_or(0)
            }
        })
    }

    /// `values` are those of the list, which show whether it can be empty.
    pub fn expr(&self, list: Expr, values: &Lists) -> Expr {
        let has = |index: &Operand, row: usize, list: &[i32]| {
            (0..list.len() as i64).contains(&index.at(row))
        };
        if let Self::At(index) = self
            && values.rows().enumerate().all(|(row, list)| has(index, row, list))
        {
            return list.item(index.expr.clone());
        } else if !values.has_empty_row() {
            return self.of_full(list);
        }
        let zero = || Expr::list([0.into()]);
        let or_zero = |name: &str, list: Expr| {
            let guarded =
                |list: Expr| Expr::choice(length(&list).equals(0), 0.into(), self.of_full(list));
            if matches!(list.kind, ExprKind::Var(_)) {
                guarded(list)
            } else {
                named(name, list, guarded)
            }
        };
        match self {
            Self::Max if values.range().0 >= 0 => self.of_full(list.concat(zero())),
            Self::First => self.of_full(list.concat(zero())),
            Self::Last => self.of_full(zero().concat(list)),
            Self::Min => or_zero("least", list),
            Self::Max => or_zero("greatest", list),
            Self::Backwards(_) | Self::Best(..) | Self::IndexOfExtreme(_) => or_zero("value", list),
            _ => self.of_full(list),
        }
    }

    /// For a list that is not empty.
    fn of_full(&self, list: Expr) -> Expr {
        let prelude = |name: &str, list: Expr| Expr::prelude(name, [list], &Type::Int);
        let extreme = |is_greatest: bool, list| {
            call(if is_greatest { Builtin::Max } else { Builtin::Min }, list)
        };
        match self {
            Self::Len => length(&list),
            Self::At(index) => Expr::prelude("at", [list, index.expr.clone()], &Type::Int),
            Self::Sum => call(Builtin::Sum, list),
            Self::Xor => call(Builtin::Nimsum, list),
            Self::Min => extreme(false, list),
            Self::Max => extreme(true, list),
            Self::First => list.item(0),
            Self::Last => prelude("last", list),
            Self::Gcd => call(Builtin::GcdOfList, list),
            Self::Mex => call(Builtin::Mex, list),
            Self::AlternatingSum => prelude("alternating_sum", list),
            Self::IndexOfExtreme(is_greatest) => {
                let index = Function::new("index", &[list.ty.clone(), Type::Int], |names| {
                    let differs =
                        |item: Expr| (item.compare(CompareOp::Ne, names[1].clone()), None);
                    prelude("leading", names[0].clone().comprehension(differs))
                });
                Expr::call(&index, [list.clone(), extreme(*is_greatest, list)])
            }
            Self::Count(Test::Compare(CompareOp::Eq, operand)) => {
                Expr::prelude("count", [list, operand.expr.clone()], &Type::Int)
            }
            Self::Count(Test::Parity(1)) => {
                call(Builtin::Sum, list.comprehension(|item| (item % 2, None)))
            }
            Self::Count(test) => call(Builtin::Sum, test.each(list)),
            Self::Balance(test) => {
                let sign = |item| (Expr::choice(test.expr(item), 1.into(), (-1).into()), None);
                call(Builtin::Sum, list.comprehension(sign))
            }
            Self::Leading(test) => prelude("leading", test.each(list)),
            Self::Trailing(test) => prelude("leading", test.each(call(Builtin::Reversed, list))),
            Self::Backwards(term) => backwards(term, list),
            Self::Best(is_greatest, cut, step, fold) => named("best", list, |list| {
                let at_cut = |_, at| {
                    let list = cut.expr(&list, at);
                    fold.of_full(step.iter().fold(list, |list, step| step.expr(list)))
                };
                extreme(*is_greatest, by_index(&list, at_cut))
            }),
        }
    }
}

impl Cut {
    fn apply(self, list: &[i32], at: usize) -> Vec<i32> {
        match self {
            Self::Rotation => [&list[at..], &list[..at]].concat(),
            Self::Removal => [&list[..at], &list[at + 1..]].concat(),
        }
    }

    fn expr(self, list: &Expr, at: Expr) -> Expr {
        match self {
            Self::Rotation => {
                let before = list.clone().slice(None, Some(at.clone() - 1));
                list.clone().slice(Some(at), None).concat(before)
            }
            Self::Removal => Expr::prelude("remove", [list.clone(), at], &list.ty),
        }
    }
}

fn backwards(term: &TableExpr, list: Expr) -> Expr {
    let step =
        Function::new("step", &[Type::Int, Type::Int], |names| term.expr(&|at| names[at].clone()));
    let from = Function::new("backwards", &[list.ty.clone(), Type::Int], |names| {
        let (list, at) = (&names[0], &names[1]);
        let item = list.clone().item(at.clone());
        let later = Expr::new(ExprKind::Recurse(vec![list.clone(), at.clone() + 1]), Type::Int);
        Expr::choice(
            at.clone().equals(length(list) - 1),
            item.clone(),
            Expr::call(&step, [item, later]),
        )
    });
    Expr::call(&from, [list, 0.into()])
}
