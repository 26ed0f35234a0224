//! The operations that terms are built from, and what each costs a reader.

use std::sync::Arc;

use super::data::Data;
use super::term::{Binary, TableExpr, Unary};
use crate::exact::factors::PrimeFunction;
use crate::rules::{ArithOp, Builtin, ExprKind, Rules};

/// The cost of a variable, which sets the scale.
pub const NAME_COST: u32 = 2;

/// A family of operations. The first four are ones that the prover can decide, and searching
/// them apart reaches larger terms than searching them together would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vocabulary {
    Linear,
    /// As `Linear`, but only plain terms are divided by a parameter.
    Flat,
    Binary,
    Golden,
    /// Also products, quotients of variables, `gcd` and `isqrt`.
    Nonlinear,
    /// Functions of prime factors.
    Primes,
    /// A few plain operations, for a table with thousands of features.
    Features,
}

impl Vocabulary {
    /// Whether the rules ask what divides a number, without which [`Self::Primes`] is of no use.
    pub fn are_primes_likely(rules: &Rules) -> bool {
        use Builtin::*;
        let varies = |kind: &ExprKind| match kind {
            ExprKind::Var(at) => rules.variables[*at].is_state,
            kind => matches!(kind, ExprKind::Local(_)),
        };
        let divides = |kind: &ExprKind| match kind {
            ExprKind::Builtin(Divisors | PrimeFactors | IsPrime | Gcd | GcdOfList, _) => true,
            ExprKind::Builtin(function, _) => function.largest_word().is_some(),
            ExprKind::Arith(ArithOp::Rem, _, divisor) => divisor.contains(varies),
            _ => false,
        };
        rules.expressions().iter().any(|expr| expr.contains(divides))
    }

    pub fn is_provable(self) -> bool {
        !matches!(self, Self::Nonlinear | Self::Primes)
    }
}

/// A term that has been listed, with the range of its values on the sample.
pub struct Entry {
    pub term: Arc<TableExpr>,
    pub cost: u32,
    pub low: i32,
    pub high: i32,
    /// A bit for each state variable in the term.
    pub state: u64,
    /// Whether it has no division and calls no function but `min` and `max`.
    pub is_plain: bool,
}

/// An operation on one term.
#[derive(Clone, Debug)]
pub enum Step {
    Call(Unary),
    /// An operator whose other operand is a constant or a form in the parameters.
    With(Binary, Arc<TableExpr>),
}

impl Step {
    /// Whether this step around that entry piles one intricate operation on another.
    pub fn tangles(&self, inner: &Entry) -> bool {
        match self {
            Self::Call(_) => {
                !inner.is_plain || matches!(*inner.term, TableExpr::Binary(Binary::Mul, ..))
            }
            Self::With(op, _) => *op == Binary::Div && !inner.is_plain,
        }
    }

    /// A function of a remainder is a list of values in disguise, and the list reads better.
    fn suits(&self, inner: &Entry) -> bool {
        !matches!((self, &*inner.term), (Self::Call(_), TableExpr::Binary(Binary::Rem, _, divisor)) if matches!(**divisor, TableExpr::Number(_)))
    }

    pub fn around(&self, inner: &Arc<TableExpr>) -> TableExpr {
        match self {
            Self::Call(op) => TableExpr::Unary(*op, inner.clone()),
            Self::With(Binary::Mul, factor) => {
                TableExpr::Binary(Binary::Mul, factor.clone(), inner.clone())
            }
            Self::With(op, operand) => TableExpr::Binary(*op, inner.clone(), operand.clone()),
        }
    }
}

pub struct Grammar {
    is_flat: bool,
    pub steps: Vec<(Step, u32)>,
    pub operators: Vec<(Binary, u32)>,
    /// Operators that may join one term over all the state variables, as in `a % 3 xor b % 3`.
    pub folds: Vec<(Binary, u32)>,
}

impl Grammar {
    pub fn allows(&self, step: &Step, inner: &Entry) -> bool {
        step.suits(inner) && !(self.is_flat && step.around(&inner.term).has_two_divisors())
    }

    pub fn new(vocabulary: Vocabulary, data: &Data, periods: &[i64]) -> Self {
        use Binary::*;
        let number = |op, n, cost| (Step::With(op, Arc::new(TableExpr::Number(n))), cost);
        let call = |op, cost| (Step::Call(op), cost);
        let mut steps = vec![number(Add, 1, 2), number(Sub, 1, 2), number(Mul, 2, 3)];
        steps.extend([number(Add, 2, 4), number(Sub, 2, 4), number(Mul, 3, 4)]);
        if data.points.iter().flatten().any(|&n| n < 0) {
            steps.push(call(Unary::Abs, 1));
        }
        let mut operators = vec![(Add, 1), (Sub, 1), (Min, 2), (Max, 2), (Gap, 2)];
        let mut folds = vec![(Add, 2), (Min, 2), (Max, 2)];
        folds.extend((data.columns(false).len() == 2).then_some((Gap, 3)));
        let mut divisors = constant_divisors(data, periods);
        match vocabulary {
            Vocabulary::Linear | Vocabulary::Flat => divisors.extend(parameter_divisors(data)),
            Vocabulary::Binary => {
                divisors
                    .extend(parameter_divisors(data).into_iter().map(|(d, cost)| (d, cost + 1)));
                steps.extend([Unary::Ctz, Unary::Popcount, Unary::Bitlen].map(|op| call(op, 2)));
                steps.push(call(Unary::Power, 3));
                operators.extend([(Xor, 2), (And, 2), (Or, 2)]);
                folds.extend([(Xor, 2), (Or, 3), (And, 3)]);
            }
            Vocabulary::Golden => {
                divisors.truncate(1);
                steps.extend([call(Unary::FloorPhi, 2), call(Unary::LowFib, 2)]);
            }
            Vocabulary::Features => {
                steps = vec![
                    number(Mul, 2, 2),
                    number(Add, 1, 3),
                    number(Sub, 1, 3),
                    call(Unary::Abs, 3),
                ];
                operators = vec![(Add, 2), (Sub, 2), (Min, 1), (Max, 1), (Xor, 4), (Mul, 4)];
                divisors.truncate(1);
                let others =
                    constant_divisors(data, periods).into_iter().chain(parameter_divisors(data));
                divisors.extend(
                    others.filter(|(_, cost)| *cost <= 3).skip(1).map(|(d, cost)| (d, cost + 1)),
                );
            }
            Vocabulary::Primes => {
                use PrimeFunction::*;
                divisors.truncate(3);
                let functions =
                    [(BigOmega, 1), (LeastFactor, 2), (SmallOmega, 2), (LargestFactor, 3), (Pi, 3)];
                steps.extend(functions.map(|(function, cost)| call(Unary::Prime(function), cost)));
                let compounds = [Unary::LeastFactorRank, Unary::Cofactor, Unary::OddFactors];
                steps.extend(compounds.map(|op| call(op, 3)));
                steps.extend([call(Unary::Ctz, 2), call(Unary::OddPart, 3)]);
                operators.extend([(Gcd, 2), (Div, 3), (Mul, 3), (Xor, 3)]);
                folds.extend([(Xor, 2), (Gcd, 3)]);
            }
            Vocabulary::Nonlinear => {
                divisors.extend(parameter_divisors(data));
                steps.extend([call(Unary::Isqrt, 2), call(Unary::Ctz, 3), call(Unary::Bitlen, 3)]);
                steps.extend([number(Mul, 8, 4), call(Unary::OddPart, 2)]);
                operators.extend([(Mul, 2), (Div, 2), (Rem, 2), (Gcd, 2), (Xor, 3)]);
                folds.extend([(Mul, 3), (Gcd, 3), (Xor, 3)]);
            }
        }
        for (divisor, cost) in divisors {
            let divisor = Arc::new(divisor);
            // Among parameters alone, a quotient is seldom what a person would write.
            let is_unusual =
                !matches!(*divisor, TableExpr::Number(_)) && data.columns(false).is_empty();
            steps.push((Step::With(Rem, divisor.clone()), cost));
            steps.push((Step::With(Div, divisor), cost + 3 * u32::from(is_unusual)));
        }
        // Of two terms with one cost and column the first is kept: `n % 2`, rather than `ctz`.
        steps.sort_by_key(|(step, _)| matches!(step, Step::Call(_)));
        Self { is_flat: vocabulary == Vocabulary::Flat, steps, operators, folds }
    }
}

/// Small numbers, the table's periods, and numbers that the rules suggest, 2 first.
fn constant_divisors(data: &Data, periods: &[i64]) -> Vec<(TableExpr, u32)> {
    let constants: Vec<i64> = data.constants.iter().copied().filter(|&n| n > 1).take(4).collect();
    let mut offers = vec![(2, 2)];
    offers.extend(periods.iter().map(|&period| (period, 2)));
    offers.extend([(3, 3), (4, 3)]);
    offers.extend(periods.iter().filter(|&period| period % 2 == 0).map(|period| (period / 2, 3)));
    offers.extend(constants.iter().flat_map(|&n| [(n + 1, 3), (n, 4)]));
    if let [first, .., last] = constants[..] {
        offers.push((first + last, 4));
    }
    offers.push((5, 5));
    let mut seen = vec![0, 1];
    offers.retain(|(n, _)| !seen.contains(n) && (seen.push(*n), true).1);
    offers.into_iter().map(|(n, cost)| (TableExpr::Number(n), cost)).collect()
}

/// Small linear forms in the parameters.
fn parameter_divisors(data: &Data) -> Vec<(TableExpr, u32)> {
    let parameters = data.columns(true);
    let mut forms = Vec::new();
    for (place, &at) in parameters.iter().enumerate().take(3) {
        let shapes = [(1, 1, 2), (1, 0, 3), (1, 2, 4), (2, 0, 4), (2, 1, 4), (2, 2, 4), (1, -1, 4)];
        let rare = [(1, 3, 5), (3, 0, 5), (3, 1, 5), (2, -1, 5), (2, 3, 5), (4, 0, 5)];
        for (factor, offset, cost) in shapes.into_iter().chain(rare) {
            forms.push((TableExpr::Column(at).times(factor).plus(offset), cost));
        }
        for &earlier in &parameters[..place] {
            let sum =
                TableExpr::binary(Binary::Add, TableExpr::Column(earlier), TableExpr::Column(at));
            forms.extend([(sum.clone(), 2), (sum.plus(1), 4)]);
        }
    }
    forms
}
