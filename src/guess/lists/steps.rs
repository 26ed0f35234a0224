//! The operations from a list to a list, each on machine words and as an expression.

use super::column::Lists;
use super::operands::{Operand, Test};
use crate::guess::formula::{Binary, TableExpr, Unary};
use crate::rules::{ArithOp, Builtin, CompareOp, Expr, ExprKind, Function, Type};

#[derive(Clone, Debug)]
pub enum Step {
    Sorted,
    SortedDown,
    Reversed,
    /// The items at the places of this parity.
    Places(usize),
    /// The items up to an index, and those from one on.
    UpTo(Operand),
    From(Operand),
    Differences,
    /// The same, with 0 before the first item.
    Increments,
    /// The differences between items that are so far apart.
    Gaps(Operand),
    PrefixSums,
    /// The sums of so many items in a row.
    Windows(Operand),
    /// The lengths of the runs of equal items, and of the runs that pass a test.
    Runs,
    RunsOf(Test),
    Multiplicities,
    Distinct,
    /// What is left when equal ends are taken off for as long as there are any.
    Peeled,
    /// For each binary digit from the lowest, how many items have it.
    BitCounts,
    /// Each item less its mirror image, or less its index.
    LessMirror,
    LessIndex,
    /// 1 for each item that passes, and 0 for the others.
    Indicator(Test),
    Keep(Test),
    /// The places of the items that pass, counted from this number.
    Indices(Test, i64),
    Apply(Unary),
    With(Binary, Operand),
}

impl Step {
    pub fn cost(&self) -> u32 {
        match self {
            Self::Sorted | Self::SortedDown | Self::Reversed => 1,
            Self::Places(_) | Self::Differences | Self::Runs | Self::Multiplicities => 2,
            Self::PrefixSums | Self::Distinct | Self::Peeled => 2,
            Self::LessMirror | Self::LessIndex | Self::Apply(_) => 3,
            Self::BitCounts | Self::Increments => 2,
            Self::UpTo(operand) | Self::From(operand) | Self::With(_, operand) => 2 + operand.cost,
            Self::Gaps(operand) | Self::Windows(operand) => 2 + operand.cost,
            Self::Keep(test) | Self::RunsOf(test) | Self::Indicator(test) => 2 + test.cost(),
            Self::Indices(test, _) => 3 + test.cost(),
        }
    }

    /// Whether the items that it gives, in any order, depend on the order of those that it takes.
    pub fn reads_order(&self) -> bool {
        !matches!(
            self,
            Self::Sorted
                | Self::SortedDown
                | Self::Multiplicities
                | Self::Distinct
                | Self::BitCounts
        ) && !self.is_itemwise()
    }

    /// Whether it computes with the items in a way that makes little sense of computed ones.
    pub fn is_arithmetic(&self) -> bool {
        use Step::*;
        matches!(
            self,
            Gaps(_)
                | Windows(_)
                | PrefixSums
                | LessMirror
                | LessIndex
                | BitCounts
                | Apply(_)
                | With(..)
        )
    }

    pub fn has_test(&self) -> bool {
        matches!(self, Self::Keep(_) | Self::RunsOf(_) | Self::Indicator(_) | Self::Indices(..))
    }

    /// Whether it is of use on computed ones and zeros, for which tests are better put before.
    pub fn suits_bits(&self) -> bool {
        use Step::*;
        matches!(self, Differences | PrefixSums | Windows(_) | Runs | Peeled | LessMirror)
    }

    /// What it costs a reader beyond [`Self::cost`], which also says how soon it is tried.
    pub fn surcharge(&self) -> u32 {
        match self {
            Self::Indicator(Test::Parity(_)) => 0,
            Self::Indicator(_) | Self::Gaps(_) | Self::Windows(_) | Self::Peeled => 1,
            Self::LessMirror | Self::LessIndex | Self::BitCounts | Self::Indices(..) => 1,
            _ => 0,
        }
    }

    fn is_itemwise(&self) -> bool {
        matches!(self, Self::Indicator(_) | Self::Keep(_) | Self::Apply(_) | Self::With(..))
    }

    /// Whether it reads more of the items than its test does.
    pub fn reads_values(&self) -> bool {
        use Step::*;
        !matches!(
            self,
            Reversed | Places(_) | UpTo(_) | From(_) | RunsOf(_) | Indicator(_) | Indices(..)
        )
    }

    /// Whether it only picks and moves items, so that the tests of the old ones suit the new.
    pub fn keeps_items(&self) -> bool {
        use Step::*;
        matches!(
            self,
            Sorted
                | SortedDown
                | Reversed
                | Places(_)
                | UpTo(_)
                | From(_)
                | Distinct
                | Peeled
                | Keep(_)
        )
    }

    pub fn apply(&self, lists: &Lists) -> Option<Lists> {
        lists.map(|row, old, new| self.write(row, old, new))
    }

    /// Appends what becomes of the list of one row.
    pub fn write(&self, row: usize, old: &[i32], new: &mut Vec<i64>) -> Option<()> {
        let items = || old.iter().map(|&n| i64::from(n));
        let count = |operand: &Operand, more: i64| usize::try_from(operand.at(row) + more).ok();
        match self {
            Self::Sorted | Self::SortedDown | Self::Multiplicities => {
                new.extend(items());
                new.sort_unstable();
                match self {
                    Self::SortedDown => new.reverse(),
                    Self::Multiplicities => {
                        *new = new.chunk_by(|a, b| a == b).map(|run| run.len() as i64).collect()
                    }
                    _ => {}
                }
            }
            Self::Reversed => new.extend(items().rev()),
            Self::Places(parity) => new.extend(items().skip(*parity).step_by(2)),
            Self::UpTo(last) => new.extend(items().take(count(last, 1)?)),
            Self::From(first) => new.extend(items().skip(count(first, 0)?)),
            Self::Increments => {
                new.extend([0].into_iter().chain(items()).zip(items()).map(|(a, b)| b - a))
            }
            Self::Differences => new.extend(items().zip(items().skip(1)).map(|(a, b)| b - a)),
            Self::Gaps(lag) => {
                new.extend(items().zip(items().skip(count(lag, 0)?)).map(|(a, b)| b - a))
            }
            Self::PrefixSums => new.extend(items().scan(0, |sum, n| {
                *sum += n;
                Some(*sum)
            })),
            Self::Windows(width) => {
                let windows = old.windows(count(width, 0).filter(|&width| width > 0)?);
                new.extend(windows.map(|window| window.iter().map(|&n| i64::from(n)).sum::<i64>()));
            }
            Self::Runs => new.extend(old.chunk_by(|a, b| a == b).map(|run| run.len() as i64)),
            Self::RunsOf(test) => {
                let holds = test.in_row(row);
                let runs = old.split(|&n| !holds(n)).filter(|run| !run.is_empty());
                new.extend(runs.map(|run| run.len() as i64));
            }
            Self::Distinct => new.extend(
                items()
                    .enumerate()
                    .filter(|&(at, _)| !old[..at].contains(&old[at]))
                    .map(|(_, n)| n),
            ),
            Self::Peeled => {
                let equal = items().zip(items().rev()).take_while(|(a, b)| a == b).count();
                new.extend(items().take(old.len() - equal).skip(equal));
            }
            Self::BitCounts => {
                let all = u32::try_from(old.iter().fold(0, |all, n| all | n)).ok()?;
                new.extend(
                    (0..u32::BITS - all.leading_zeros())
                        .map(|bit| items().map(|n| n >> bit & 1).sum::<i64>()),
                );
            }
            Self::LessMirror => new.extend(items().zip(items().rev()).map(|(a, b)| a - b)),
            Self::LessIndex => new.extend(items().zip(0..).map(|(n, at)| n - at)),
            Self::Indicator(test) => {
                new.extend(old.iter().copied().map(test.in_row(row)).map(i64::from))
            }
            Self::Keep(test) => {
                let holds = test.in_row(row);
                new.extend(old.iter().filter(|&&n| holds(n)).map(|&n| i64::from(n)))
            }
            Self::Indices(test, first) => {
                let holds = test.in_row(row);
                new.extend((*first..).zip(old).filter(|&(_, &n)| holds(n)).map(|(at, _)| at))
            }
            Self::Apply(op) => items().try_for_each(|n| op.apply(n).map(|n| new.push(n)))?,
            Self::With(op, operand) => {
                items().try_for_each(|n| op.apply(n, operand.at(row)).map(|n| new.push(n)))?
            }
        }
        Some(())
    }

    pub fn expr(&self, list: Expr) -> Expr {
        let ints = &Type::list(Type::Int);
        let each = |list: Expr, term: TableExpr, operand: Option<&Operand>| {
            let column = |item: &Expr, at: usize| {
                operand.filter(|_| at == 1).map_or(item, |each| &each.expr).clone()
            };
            list.comprehension(|item| (term.expr(&|at| column(&item, at)), None))
        };
        match self {
            Self::Sorted => call(Builtin::Sorted, list),
            Self::SortedDown => call(Builtin::Reversed, call(Builtin::Sorted, list)),
            Self::Reversed => call(Builtin::Reversed, list),
            Self::Places(parity) => {
                Expr::prelude(["even_places", "odd_places"][*parity], [list], ints)
            }
            Self::UpTo(last) => list.slice(None, Some(last.expr.clone())),
            Self::From(first) => list.slice(Some(first.expr.clone()), None),
            Self::Increments => {
                Expr::prelude("differences", [Expr::list([0.into()]).concat(list)], ints)
            }
            Self::Differences => Expr::prelude("differences", [list], ints),
            Self::Gaps(lag) => gaps(list, lag.expr.clone()),
            Self::PrefixSums => call(Builtin::PrefixSums, list),
            Self::Windows(width) => gaps(
                Expr::list([0.into()]).concat(call(Builtin::PrefixSums, list)),
                width.expr.clone(),
            ),
            Self::Runs => Expr::prelude("run_lengths", [list], ints),
            Self::RunsOf(test @ Test::Compare(CompareOp::Eq, _)) => call(Builtin::Runs, list)
                .comprehension(|run| (run.clone().field(1), Some(test.expr(run.field(0))))),
            Self::RunsOf(test) => call(Builtin::Runs, test.each(list))
                .comprehension(|run| (run.clone().field(1), Some(run.field(0)))),
            Self::Multiplicities => Expr::prelude("multiplicities", [list], ints),
            Self::Distinct => call(Builtin::Distinct, list),
            Self::Peeled => named("peeled", list, peeled),
            Self::BitCounts => named("bit_counts", list, |list| {
                let bits = call(
                    Builtin::Bitlen,
                    call(Builtin::Max, list.clone().concat(Expr::list([0.into()]))),
                );
                Expr::range(0, bits - 1).comprehension(|bit| {
                    (
                        call(
                            Builtin::Sum,
                            list.comprehension(|item| (item.arith(ArithOp::Shr, bit) % 2, None)),
                        ),
                        None,
                    )
                })
            }),
            Self::LessMirror => named("less_mirror", list, |list| {
                by_index(&list, |item, at| item - list.clone().item(length(&list) - 1 - at))
            }),
            Self::LessIndex => {
                named("less_index", list, |list| by_index(&list, |item, at| item - at))
            }
            Self::Indicator(Test::Parity(1)) => list.comprehension(|item| (item % 2, None)),
            Self::Indicator(test) => {
                list.comprehension(|item| (Expr::choice(test.expr(item), 1.into(), 0.into()), None))
            }
            Self::Keep(test) => list.comprehension(|item| (item.clone(), Some(test.expr(item)))),
            Self::Indices(test, first) => {
                Expr::prelude("enumerate", [list], &Type::list(Type::pair())).comprehension(
                    |pair| {
                        let at = pair.clone().field(0);
                        (if *first == 0 { at } else { at + *first }, Some(test.expr(pair.field(1))))
                    },
                )
            }
            Self::Apply(op) => each(list, TableExpr::Unary(*op, TableExpr::Column(0).into()), None),
            Self::With(op, operand) => each(
                list,
                TableExpr::binary(*op, TableExpr::Column(0), TableExpr::Column(1)),
                Some(operand),
            ),
        }
    }
}

pub fn call(builtin: Builtin, list: Expr) -> Expr {
    Expr::builtin(builtin, [list])
}

pub fn length(list: &Expr) -> Expr {
    match &list.kind {
        ExprKind::Comprehension(inner) if inner.loops.len() == 1 && inner.guard.is_none() => {
            length(&inner.loops[0].list)
        }
        ExprKind::Builtin(Builtin::Indices, of) => length(&of[0]),
        _ => call(Builtin::Len, list.clone()),
    }
}

/// A call of a `let` function, so that a list which the body reads twice is computed once.
pub fn named(name: &str, list: Expr, body: impl FnOnce(Expr) -> Expr) -> Expr {
    let function =
        Function::new(name, std::slice::from_ref(&list.ty), |list| body(list[0].clone()));
    Expr::call(&function, [list])
}

/// A list with an item for each item and index of this one.
pub fn by_index(list: &Expr, item: impl FnOnce(Expr, Expr) -> Expr) -> Expr {
    call(Builtin::Indices, list.clone())
        .comprehension(|at| (item(list.clone().item(at.clone()), at), None))
}

fn gaps(list: Expr, lag: Expr) -> Expr {
    let function = Function::new("gaps", &[list.ty.clone(), Type::Int], |names| {
        let (list, lag) = (&names[0], &names[1]);
        let starts = Expr::range(0, length(list) - lag.clone() - 1);
        starts.comprehension(|at| {
            (list.clone().item(at.clone() + lag.clone()) - list.clone().item(at), None)
        })
    });
    Expr::call(&function, [list, lag])
}

fn peeled(list: Expr) -> Expr {
    let is_mirrored =
        by_index(&list, |item, at| item.equals(list.clone().item(length(&list) - 1 - at)));
    let middle = Function::new("middle", &[list.ty.clone(), Type::Int], |names| {
        let last = length(&names[0]) - 1 - names[1].clone();
        names[0].clone().slice(Some(names[1].clone()), Some(last))
    });
    Expr::call(&middle, [list.clone(), Expr::prelude("leading", [is_mirrored], &Type::Int)])
}
