//! Which steps and folds are tried on which lists, with which arguments.

use super::column::{self, Lists};
use super::folds::{Cut, Fold};
use super::invariance::{only_matters, order_matters};
use super::operands::{Operand, Test};
use super::sources::Source;
use super::steps::{Step, call, length};
use crate::guess::formula::{Binary, Unary};
use crate::prove::conjecture::Example;
use crate::rules::{Builtin, CompareOp, Expr, Interpreter, Type, Value};

/// How many constants of the rules, and how many integer variables, become arguments.
const CONSTANTS: usize = 4;
const NAMES: usize = 2;

/// What the formula is for.
#[derive(Clone, Copy, PartialEq)]
pub struct Purpose {
    /// Only folds that the prover reads: the order does not matter, or only the parity of a place.
    pub is_provable: bool,
    /// A score or a payoff, which may need a recurrence along the list.
    pub is_amount: bool,
}

/// The operations for one kind of item.
#[derive(Default)]
pub struct Operations {
    pub steps: Vec<Step>,
    pub folds: Vec<Fold>,
}

/// What is known of one source.
pub struct Grammar {
    /// For lists of its items, and for lists of numbers that are computed from them.
    pub on_items: Operations,
    pub on_numbers: Operations,
    pub order_matters: bool,
    /// Numbers made of its length and the integer variables.
    pub sizes: Vec<Operand>,
    /// That of its length, which often says who moves last.
    pub parity: Option<Operand>,
}

/// The rows that terms are evaluated on, and what else a grammar is made from.
pub struct Context<'a> {
    pub settings: &'a [&'a [Value]],
    /// All examples, of which the settings are a sample.
    pub examples: &'a [&'a Example],
    pub names: &'a [Expr],
    pub constants: &'a [i64],
    pub purpose: Purpose,
}

impl Context<'_> {
    fn constant(&self, n: i32, cost: u32) -> Operand {
        Operand::constant(n, self.settings.len(), cost)
    }

    fn operands(
        &self,
        all: impl IntoIterator<Item = (Expr, u32)>,
        interpreter: &mut Interpreter,
    ) -> Vec<Operand> {
        let operand = |(expr, cost): (Expr, u32)| {
            Some(Operand {
                values: column::numbers(&expr, self.settings, interpreter)?.into(),
                expr,
                cost,
            })
        };
        all.into_iter().filter_map(operand).collect()
    }

    pub fn grammar(
        &self,
        source: &Source,
        lists: &Lists,
        interpreter: &mut Interpreter,
    ) -> Grammar {
        let names = self.names.iter().take(NAMES);
        let near = |name: &Expr| [(name.clone(), 0), (name.clone() + 1, 1), (name.clone() - 1, 1)];
        let names = self.operands(names.flat_map(near), interpreter);
        let (low, high) = lists.range();
        let constants = self.constants.iter().filter_map(|&n| i32::try_from(n).ok());
        // The rules name the ends of an alphabet or a range, but seldom single them out.
        let mut constants =
            Vec::from_iter(constants.filter(|n| source.has_own_items && (low..=high).contains(n)));
        constants.sort_by_key(|n| [low, high].contains(n));
        constants.truncate(CONSTANTS);
        let sizes = self.sizes(source, &constants, interpreter);
        let mut tests = self.small_tests(low);
        let compare =
            |op, cost| constants.iter().map(move |&n| Test::Compare(op, self.constant(n, cost)));
        tests.splice(0..0, compare(CompareOp::Eq, 0).chain(compare(CompareOp::Ne, 0)));
        tests.extend(compare(CompareOp::Gt, 1).chain(compare(CompareOp::Ge, 1)));
        let decisive = source.variable.and_then(|variable| self.decisive_test(variable, &tests));
        let mut others = names
            .iter()
            .filter(|name| name.cost == 0)
            .map(|name| (name.expr.clone(), 1))
            .collect::<Vec<_>>();
        if !self.purpose.is_provable && source.variable.is_some() {
            let list = &source.expr;
            others.extend([Builtin::Max, Builtin::Min].map(|fold| (call(fold, list.clone()), 1)));
            others.extend([
                (list.clone().item(0), 2),
                (Expr::prelude("last", [list.clone()], &Type::Int), 2),
            ]);
        }
        let others = self.operands(others, interpreter);
        for operand in &others {
            tests.extend(
                [CompareOp::Eq, CompareOp::Gt, CompareOp::Lt]
                    .map(|op| Test::Compare(op, operand.clone())),
            );
        }
        let mut on_items = self.operations(&tests, &sizes, &names);
        on_items.steps.extend(others.into_iter().map(|operand| Step::With(Binary::Sub, operand)));
        let gcd = [(call(Builtin::GcdOfList, source.expr.clone()), 0)]
            .into_iter()
            .filter(|_| !self.purpose.is_provable);
        on_items.steps.extend(
            self.operands(gcd, interpreter).into_iter().map(|gcd| Step::With(Binary::Div, gcd)),
        );
        if let Some(test) = decisive {
            on_items = self.operations(&[test.clone(), test.opposite()], &sizes, &names);
            on_items.steps.retain(|step| !step.reads_values());
            on_items.folds.retain(|fold| !fold.reads_values());
        }
        Grammar {
            on_items,
            on_numbers: self.operations(&self.small_tests(-1), &sizes, &names),
            order_matters: source
                .variable
                .is_none_or(|variable| order_matters(self.examples, variable)),
            sizes,
            parity: self.operands([(length(&source.expr) % 2, 0)], interpreter).pop(),
        }
    }

    /// A test such that the value depends only on which items pass it.
    fn decisive_test(&self, variable: usize, tests: &[Test]) -> Option<Test> {
        let is_decisive = |test: &&Test| {
            only_matters(self.examples, variable, |item| {
                item.to_i64().is_some_and(|n| test.in_row(0)(n as i32))
            })
        };
        tests.iter().find(is_decisive).cloned()
    }

    /// For items of which the least is `low`.
    fn small_tests(&self, low: i32) -> Vec<Test> {
        use CompareOp::*;
        let comparisons = [
            (Eq, 0, 0),
            (Gt, 0, 0),
            (Lt, 0, 0),
            (Ne, 0, 1),
            (Eq, 1, 0),
            (Gt, 1, 0),
            (Eq, 2, 2),
            (Gt, 2, 2),
        ];
        let useful = comparisons.into_iter().filter(|&(op, n, _)| n > low || n == low && op != Lt);
        let compare = useful.map(|(op, n, cost)| Test::Compare(op, self.constant(n, cost)));
        [Test::Parity(1), Test::Parity(0)].into_iter().chain(compare).collect()
    }

    fn sizes(
        &self,
        source: &Source,
        constants: &[i32],
        interpreter: &mut Interpreter,
    ) -> Vec<Operand> {
        let all = length(&source.expr);
        let mut sizes = vec![
            (all.clone() / 2, 1),
            (all.clone() / 2 - 1, 2),
            ((all.clone() - 1) / 2, 2),
            ((all.clone() + 1) / 2, 2),
            (all.clone() / 2 + 1, 2),
            (all.clone() - 2, 1),
            (Expr::builtin(Builtin::Max, [all.clone() - 2, (-1).into()]), 1),
        ];
        let large =
            self.constants.iter().filter(|&&n| n > 2 && !constants.contains(&(n as i32)) && n < 32);
        for name in self.names.iter().take(NAMES).cloned().chain(large.take(1).map(|&n| n.into())) {
            let rest = all.clone() - name.clone();
            sizes.extend([
                (name.clone(), 0),
                (name - 1, 1),
                (rest.clone(), 1),
                (rest.clone() - 1, 2),
                (rest / 2, 1),
            ]);
        }
        self.operands(sizes, interpreter)
    }

    fn operations(&self, tests: &[Test], sizes: &[Operand], names: &[Operand]) -> Operations {
        use Fold::*;
        let mut folds = vec![Len, Sum, Xor, Max, Min, AlternatingSum];
        folds.extend(tests.iter().cloned().map(Count));
        let mut steps = vec![Step::Places(0), Step::Places(1)];
        steps.extend(
            tests.iter().flat_map(|test| [Step::Indicator(test.clone()), Step::Keep(test.clone())]),
        );
        let with = |op, n, cost| Step::With(op, self.constant(n, cost));
        steps.extend([
            with(Binary::Div, 2, 1),
            with(Binary::Rem, 3, 1),
            with(Binary::Rem, 4, 2),
            with(Binary::Sub, 1, 1),
        ]);
        let divisors = self
            .constants
            .iter()
            .take(CONSTANTS)
            .filter(|&&n| n < 12)
            .flat_map(|&n| [n as i32, n as i32 + 1]);
        steps.extend(divisors.map(|n| with(Binary::Rem, n, 1)));
        for op in [Binary::Rem, Binary::Div, Binary::Min] {
            steps.extend(names.iter().map(|name| Step::With(op, name.clone())));
        }
        if self.purpose.is_provable {
            return Operations { steps, folds };
        }
        folds.extend([First, Last, Gcd, Mex, IndexOfExtreme(false), IndexOfExtreme(true)]);
        folds.extend(
            tests
                .iter()
                .flat_map(|test| [Leading, Trailing, Balance].map(|fold| fold(test.clone()))),
        );
        steps.splice(0..0, [Step::Sorted, Step::SortedDown, Step::Reversed]);
        steps.extend([
            Step::Differences,
            Step::Runs,
            Step::Multiplicities,
            Step::PrefixSums,
            Step::Distinct,
            Step::Peeled,
        ]);
        steps.extend([
            Step::From(self.constant(1, 0)),
            Step::Increments,
            Step::BitCounts,
            Step::LessMirror,
            Step::LessIndex,
        ]);
        steps.extend([Unary::Abs, Unary::Ctz, Unary::Popcount, Unary::Bitlen].map(Step::Apply));
        steps.extend(tests.iter().flat_map(|test| {
            [
                Step::RunsOf(test.clone()),
                Step::Indices(test.clone(), 0),
                Step::Indices(test.clone(), 1),
            ]
        }));
        folds.push(At(self.constant(1, 1)));
        for size in sizes {
            folds.push(At(size.clone()));
            steps.extend(
                [Step::UpTo, Step::From, Step::Gaps, Step::Windows].map(|step| step(size.clone())),
            );
        }
        if self.purpose.is_amount {
            folds.extend(Fold::backward_terms().into_iter().map(Backwards));
            for (is_greatest, cut) in [true, false]
                .into_iter()
                .flat_map(|way| [(way, Cut::Rotation), (way, Cut::Removal)])
            {
                let inner = [
                    (Some(Step::Places(0)), Sum),
                    (None, AlternatingSum),
                    (None, Xor),
                    (None, Gcd),
                ];
                folds.extend(inner.map(|(step, fold)| Best(is_greatest, cut, step, fold.into())));
            }
        }
        Operations { steps, folds }
    }
}
