//! Losing positions that are sparse, and lie on a curve: a polynomial equation in several numbers,
//! or for one number the values of a quadratic.
//!
//! The curve is fitted to the far losses. The formula guesser then says which of its points lose,
//! and which other positions do.

use super::columns::Columns;
use super::formula::{Data, Effort, Guesser, TableExpr, Vocabulary};
use super::formulas::QUICK_ROUNDS;
use super::miss::{Found, Miss};
use super::polynomial::Polynomial;
use super::verifier::{Critical, Verifier};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::integer::gcd_u64;
use crate::law::Form;
use crate::rules::{
    ArithOp, Builtin, Claim, CompareOp, Domain, Expr, Interpreter, Outcome, Quantity, Scope,
    Statement,
};
use crate::table::{LOSE, WIN};

/// At most one position in so many loses.
const SPARSITY: usize = 6;
/// Each degree that is tried, with the most numbers for it.
const DEGREES: [(usize, usize); 2] = [(2, 4), (3, 3)];
/// The losses of one number may take turns among so many quadratics.
const MOST_BRANCHES: usize = 4;
/// Each of those must show this many terms, of which three determine it.
const FEWEST_TERMS: usize = 6;
/// Points of the curve beyond the table that are searched, and how many of them must be solved.
const PROBES: usize = 12;
const REQUIRED_PROBES: usize = 2;
/// The most points that are looked through for those.
const MOST_SCANNED: usize = 1 << 20;

pub fn guess(verifier: &mut Verifier, budget: &Budget) -> Found {
    let scope = verifier.scope.clone();
    let rules = &scope.rules;
    if verifier.quantity != Quantity::Outcome
        || verifier.conjecture.is_some()
        || rules.traits.scored
        || rules.can_draw()
        || scope.free().iter().any(|&at| rules.variables[at].domain != Domain::Int)
    {
        return Err(Miss::NotApplicable);
    }
    let columns = Columns::of(&scope, budget);
    let examples = verifier.examples(budget)?;
    let mut data =
        columns.data(examples.shown().iter().chain(verifier.counterexamples()), budget)?;
    if data.values.iter().any(|&value| value != i64::from(LOSE) && value != i64::from(WIN)) {
        return Err(Miss::NotApplicable);
    }
    data.is_condition = true;
    data.values.iter_mut().for_each(|value| *value = (*value == i64::from(LOSE)).into());
    for curve in curves(&data, budget)? {
        let Some(condition) = curve.condition(&data, &columns.expressions, budget)? else {
            continue;
        };
        let claim = Claim::new(rules, Statement::Iff(Outcome::Lose, condition), None);
        let critical = curve.beyond(&data, &scope, budget);
        return verifier.verify_only(Form::Formula(claim), critical, Miss::NotApplicable, budget);
    }
    Err(Miss::NotApplicable)
}

#[derive(Debug, PartialEq)]
enum Curve {
    /// Where a polynomial is 0. The two columns, if there are any, are put in order first.
    Zeros(Polynomial, Option<[usize; 2]>),
    /// Where `factor * n + offset` is a square.
    Squares { factor: i64, offset: i64 },
}

/// The curves through the far losses, the simplest first.
fn curves(data: &Data, budget: &Budget) -> Result<Vec<Curve>> {
    let losses = data.points.iter().zip(&data.values).filter(|&(_, &loses)| loses == 1);
    let mut losses = Vec::from_iter(losses.map(|(point, _)| point.clone()));
    if losses.is_empty() || SPARSITY * losses.len() > data.points.len() {
        return Ok(Vec::new());
    }
    let state = data.columns(false);
    losses.sort_by_key(|point| state.iter().map(|&at| point[at].abs()).sum::<i64>());
    if data.width() == 1 {
        let far = Vec::from_iter(losses[losses.len() / 4..].iter().map(|point| point[0]));
        return Ok((1..=MOST_BRANCHES)
            .filter_map(|stride| squares(&far, stride))
            .take(1)
            .collect());
    }
    // An empty heap often loses for a reason of its own.
    let (least, _) = extent(data);
    let is_inner = |point: &&Vec<i64>| state.iter().all(|&at| point[at] > least[at]);
    let inner = Vec::from_iter(losses.iter().filter(is_inner).cloned());
    let pairs = [None].into_iter().chain(<[usize; 2]>::try_from(state).ok().map(Some));
    let mut curves = Vec::new();
    for (degree, _) in DEGREES.into_iter().filter(|&(_, most)| data.width() <= most) {
        for pair in pairs.clone() {
            for points in [&losses[..], &inner, &inner[inner.len() / 4..]] {
                let points = Vec::from_iter(points.iter().map(|point| ordered(point, pair)));
                let found = Polynomial::through(points, degree, budget)?;
                let curve = found.map(|polynomial| Curve::Zeros(polynomial, pair));
                curves.extend(curve.filter(|curve| !curves.contains(curve)));
            }
        }
    }
    Ok(curves)
}

/// If every `stride`-th number has the second difference e and starts with the difference d, then
/// n(j) = n(0) + dj + ej(j - 1)/2, and so 8e(n(j) - n(0)) + (2d - e)² = (2ej + 2d - e)².
fn squares(numbers: &[i64], stride: usize) -> Option<Curve> {
    let terms = Vec::from_iter(numbers.iter().step_by(stride).copied());
    let bend = |three: &[i64]| three[0] - 2 * three[1] + three[2];
    let e = bend(terms.get(..FEWEST_TERMS)?);
    (e > 0 && terms.windows(3).all(|three| bend(three) == e)).then_some(())?;
    let root = 2 * (terms[1] - terms[0]) - e;
    let (factor, offset) = (8 * e, root * root - 8 * e * terms[0]);
    let common = gcd_u64(factor.unsigned_abs(), offset.unsigned_abs()) as i64;
    let square = (1..=common.isqrt()).map(|n| n * n).rfind(|square| common % square == 0)?;
    Some(Curve::Squares { factor: factor / square, offset: offset / square })
}

fn ordered(point: &[i64], pair: Option<[usize; 2]>) -> Vec<i64> {
    let mut point = point.to_vec();
    if let Some([a, b]) = pair.filter(|&[a, b]| point[a] > point[b]) {
        point.swap(a, b);
    }
    point
}

/// The least and the largest number in each column.
fn extent(data: &Data) -> (Vec<i64>, Vec<i64>) {
    let ends = |at: usize| {
        let column = data.points.iter().map(|point| point[at]);
        (column.clone().min().unwrap_or(0), column.max().unwrap_or(0))
    };
    (0..data.width()).map(ends).unzip()
}

impl Curve {
    /// For a point on the curve, the numbers that a side condition reads.
    fn coordinates(&self, point: &[i64]) -> Option<Vec<i64>> {
        match self {
            Self::Zeros(polynomial, pair) => {
                polynomial.is_zero_at(&ordered(point, *pair)).then(|| point.to_vec())
            }
            Self::Squares { factor, offset } => {
                let square = factor.checked_mul(point[0])?.checked_add(*offset)?;
                square.checked_isqrt().filter(|root| root * root == square).map(|root| vec![root])
            }
        }
    }

    /// That a position is on the curve, and its [`Self::coordinates`].
    fn equation(&self, columns: &[Expr], least: &[i64]) -> (Expr, Vec<Expr>) {
        match *self {
            Self::Zeros(ref polynomial, pair) => {
                let mut numbers = columns.to_vec();
                if let Some([a, b]) = pair {
                    let both = [columns[a].clone(), columns[b].clone()];
                    numbers[a] = Expr::builtin(Builtin::Min, both.clone());
                    numbers[b] = Expr::builtin(Builtin::Max, both);
                }
                (polynomial.equation(&numbers), columns.to_vec())
            }
            Self::Squares { factor, offset } => {
                let square = TableExpr::Column(0).times(factor).plus(offset);
                let square = square.expr(&|_| columns[0].clone());
                let root = Expr::builtin(Builtin::Isqrt, [square.clone()]);
                let mut test = root.clone().arith(ArithOp::Pow, 2).equals(square);
                let first = -offset.div_euclid(factor);
                if first > least[0] {
                    test = columns[0].clone().compare(CompareOp::Ge, first).and(test);
                }
                (test, vec![root])
            }
        }
    }

    /// A condition that holds at the table's losses and nowhere else in it.
    fn condition(&self, data: &Data, columns: &[Expr], budget: &Budget) -> Result<Option<Expr>> {
        let mut on = Data { points: Vec::new(), values: Vec::new(), ..data.clone() };
        let mut off = on.clone();
        for (point, &loses) in data.points.iter().zip(&data.values) {
            match self.coordinates(point) {
                Some(coordinates) => on.push(coordinates, loses),
                None => off.push(point.clone(), loses),
            }
        }
        let Some(side) = formula(&on, budget)? else { return Ok(None) };
        let Some(rest) = formula(&off, budget)? else { return Ok(None) };
        let (mut condition, coordinates) = self.equation(columns, &extent(data).0);
        if side != TableExpr::Truth(true) {
            condition = condition.and(side.expr(&|at| coordinates[at].clone()));
        }
        if rest != TableExpr::Truth(false) {
            condition = rest.expr(&|at| columns[at].clone()).or(condition);
        }
        Ok(Some(condition))
    }

    /// The first points of the curve beyond the table. Random starts would all miss it.
    fn beyond(&self, data: &Data, scope: &Scope, budget: &Budget) -> Critical {
        let (least, most) = extent(data);
        let sides = Vec::from_iter((0..data.width()).map(|at| {
            (most[at] - least[at] + 1) as usize * if data.is_parameter[at] { 1 } else { 2 }
        }));
        let point = |mut number: usize| {
            let coordinate = |(side, least): (&usize, &i64)| {
                let offset = number % side;
                number /= side;
                least + offset as i64
            };
            Vec::from_iter(sides.iter().zip(&least).map(coordinate))
        };
        let count = sides.iter().fold(1, |count: usize, &side| count.saturating_mul(side));
        let mut points = Vec::from_iter((0..count.min(MOST_SCANNED)).map(point).filter(|point| {
            point.iter().zip(&most).any(|(n, most)| n > most) && self.coordinates(point).is_some()
        }));
        points.sort_by_key(|point| point.iter().max().copied());
        let mut interpreter = Interpreter::new(budget);
        let start = |point: Vec<i64>| {
            let free = Vec::from_iter(point.into_iter().map(Into::into));
            let setting = scope.setting(&free, &mut interpreter).ok()?;
            interpreter.is_legal(&scope.rules, &setting).ok()?.then_some(setting)
        };
        let starts = points.into_iter().filter_map(start).take(PROBES).collect();
        Critical { starts, required: REQUIRED_PROBES }
    }
}

/// A short linear condition that fits the table.
fn formula(data: &Data, budget: &Budget) -> Result<Option<TableExpr>> {
    if data.values.windows(2).all(|pair| pair[0] == pair[1]) {
        return Ok(Some(TableExpr::Truth(data.values.first() == Some(&1))));
    }
    let mut guesser = Guesser::new(data);
    let guess = |&effort| guesser.guess(Vocabulary::Linear, effort, budget).transpose();
    let found = Effort::ROUNDS[..QUICK_ROUNDS].iter().find_map(guess).transpose()?;
    Ok(found.map(|priced| priced.term))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::Rng;
    use crate::rules::Rules;

    /// The condition found for a table of two heaps, as text.
    fn fitted(mut loses: impl FnMut(i64, i64) -> bool) -> Option<String> {
        let budget = Budget::new();
        let mut data = Data { is_parameter: vec![false; 2], is_condition: true, ..Data::default() };
        for (x, y) in (0..120).flat_map(|x| (0..120).map(move |y| (x, y))) {
            data.push(vec![x, y], loses(x, y).into());
        }
        let rules = Rules::parse("test", "state x, y; move win").unwrap();
        let columns = [0, 1].map(|at| rules.variable(at));
        let condition = |curve: &Curve| curve.condition(&data, &columns, &budget).unwrap();
        curves(&data, &budget).unwrap().iter().find_map(condition).map(|found| rules.print(&found))
    }

    #[test]
    fn an_equation_comes_with_its_side_condition_and_its_exceptions() {
        let is_on = |x: i64, y: i64| (x - y).pow(2) == x + y;
        assert_eq!(fitted(is_on).unwrap(), "(x - y) ** 2 == x + y");
        let found = fitted(|x, y| y == 0 || is_on(x, y) && x < y).unwrap();
        assert!(found.starts_with("y == 0 or ((x - y) ** 2 == x + y and "), "{found}");
    }

    #[test]
    fn scattered_losses_lie_on_no_curve() {
        let mut rng = Rng::with_seed(1);
        assert_eq!(fitted(|_, _| rng.u8(..) == 0), None);
    }

    #[test]
    fn the_values_of_a_quadratic_give_squares() {
        let mut rng = Rng::with_seed(2);
        for _ in 0..200 {
            let [a, b, c] = [1..9, 0..20, 0..50].map(|range| rng.i64(range));
            let terms = Vec::from_iter((0..40).map(|i| a * i * (i - 1) / 2 + b * i + c));
            let curve = squares(&terms[3..11], 1).unwrap();
            assert!(terms.iter().all(|&n| curve.coordinates(&[n]).is_some()), "{curve:?}");
        }
    }
}
