//! The one polynomial of a given degree that vanishes at some integer points, and the one ratio of
//! two that has given values there.

use dashu_base::Abs;

use crate::budget::Budget;
use crate::error::Result;
use crate::exact::integer::{gcd, gcd_u64};
use crate::exact::modular::denominator;
use crate::exact::{Fraction, Int};
use crate::rules::{ArithOp, Expr};

/// Points beyond those that any polynomial of the degree could be made to fit.
const SPARE_POINTS: usize = 4;
const LARGEST_COEFFICIENT: u16 = 1000;

/// The columns that are multiplied, ascending and with repeats.
type Monomial = Vec<usize>;

/// Its terms, the highest first. No coefficient is 0.
#[derive(Debug, PartialEq)]
pub struct Polynomial(Vec<(Monomial, i64)>);

impl Polynomial {
    /// `None` unless there is exactly one, up to a factor, and its coefficients are small.
    pub fn through(
        mut points: Vec<Vec<i64>>,
        degree: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        points.sort();
        points.dedup();
        let monomials = monomials(points.first().map_or(0, Vec::len), degree);
        let row =
            |point: &Vec<i64>| monomials.iter().map(|each| value(each, point).into()).collect();
        let relation = only_relation(points.iter().map(row), monomials.len(), budget)?;
        Ok(relation.map(|coefficients| Self::new(monomials, &coefficients)))
    }

    /// P and Q of these degrees with P / Q at each point its value, if there is just one such pair.
    pub fn ratio_through(
        points: &[(Vec<i64>, Fraction)],
        degrees: [usize; 2],
        budget: &Budget,
    ) -> Result<Option<[Self; 2]>> {
        let width = points.first().map_or(0, |(point, _)| point.len());
        let [upper, lower] = degrees.map(|degree| monomials(width, degree));
        let row = |(point, ratio): &(Vec<i64>, Fraction)| {
            let (q, p) = (-denominator(ratio), ratio.numerator());
            let term = |each: &Monomial, factor: &Int| Int::from(value(each, point)) * factor;
            lower
                .iter()
                .map(|each| term(each, p))
                .chain(upper.iter().map(|each| term(each, &q)))
                .collect()
        };
        let relation = only_relation(points.iter().map(row), lower.len() + upper.len(), budget)?;
        let pair = relation.map(|coefficients| {
            let (q, p) = coefficients.split_at(lower.len());
            [Self::new(upper, p), Self::new(lower, q)]
        });
        Ok(pair.filter(|[_, q]| !q.0.is_empty()))
    }

    fn new(monomials: Vec<Monomial>, coefficients: &[i64]) -> Self {
        Self(
            monomials
                .into_iter()
                .zip(coefficients.iter().copied())
                .filter(|&(_, n)| n != 0)
                .collect(),
        )
    }

    pub fn expr(&self, columns: &[Expr]) -> Expr {
        difference(self.0.iter().map(|(monomial, n)| (product(monomial, columns), *n)))
    }

    pub fn is_zero_at(&self, point: &[i64]) -> bool {
        let terms = self.0.iter().map(|(monomial, n)| value(monomial, point) * i128::from(*n));
        terms.sum::<i128>() == 0
    }

    /// That it is 0, with no minus sign on either side.
    pub fn equation(&self, columns: &[Expr]) -> Expr {
        let mut terms =
            Vec::from_iter(self.0.iter().map(|(monomial, n)| (product(monomial, columns), *n)));
        if let Some((factor, root)) = self.square(columns.len()) {
            let root = difference(columns.iter().cloned().map(Some).zip(root));
            let quadratic = self.0.iter().filter(|(monomial, _)| monomial.len() == 2).count();
            terms.splice(..quadratic, [(Some(root.arith(ArithOp::Pow, 2)), factor)]);
        }
        let (left, right) = sides(terms.into_iter());
        left.unwrap_or(Expr::int(0)).equals(right.unwrap_or(Expr::int(0)))
    }

    /// For a parabola, its highest terms as a factor times the square of a linear form.
    fn square(&self, width: usize) -> Option<(i64, Vec<i64>)> {
        let (leading, a) = self.0.first()?;
        let &[first, second] = &leading[..] else { return None };
        (first == second).then_some(())?;
        // Twice the symmetric matrix of the quadratic form.
        let entry = |i: usize, j: usize| {
            let term = self.0.iter().find(|(monomial, _)| *monomial == [i.min(j), i.max(j)]);
            term.map_or(0, |(_, n)| if i == j { 2 * n } else { *n })
        };
        let common =
            (0..width).fold(0, |common, j| gcd_u64(common, entry(first, j).unsigned_abs()));
        let root = Vec::from_iter((0..width).map(|j| entry(first, j) / common as i64));
        let factor = a / (root[first] * root[first]);
        let fits = |i: usize| (0..width).all(|j| entry(i, j) == 2 * factor * root[i] * root[j]);
        (0..width).all(fits).then_some((factor, root))
    }
}

/// The coefficients by which the `size` entries of every row add up to 0, if they are small and the
/// only ones up to a factor. The first that is not 0 is positive.
fn only_relation(
    rows: impl ExactSizeIterator<Item = Vec<Int>>,
    size: usize,
    budget: &Budget,
) -> Result<Option<Vec<i64>>> {
    if rows.len() + 1 < size + SPARE_POINTS {
        return Ok(None);
    }
    // A basis of the relations among the rows so far.
    let unit = |at| Vec::from_iter((0..size).map(|other| Int::from(other == at)));
    let mut basis = Vec::from_iter((0..size).map(unit));
    let mut ticker = budget.ticker();
    for row in rows {
        ticker.spend(size * basis.len())?;
        let at_row = |each: &[Int]| each.iter().zip(&row).map(|(a, b)| a * b).sum::<Int>();
        let Some(pivot) = basis.iter().position(|each| !at_row(each).is_zero()) else { continue };
        let pivot = basis.remove(pivot);
        if basis.is_empty() {
            return Ok(None);
        }
        let scale = at_row(&pivot);
        for each in &mut basis {
            let own = at_row(each);
            each.iter_mut().zip(&pivot).for_each(|(a, b)| *a = &*a * &scale - b * &own);
            let common = each.iter().fold(Int::ZERO, |common, n| gcd(&common, n));
            each.iter_mut().for_each(|n| *n /= &common);
        }
    }
    let [only] = &basis[..] else { return Ok(None) };
    let sign = only.iter().find(|n| !n.is_zero()).map_or(Int::ONE, Int::signum);
    let small =
        |n: &Int| i64::try_from(n * &sign).ok().filter(|_| n.abs() <= LARGEST_COEFFICIENT.into());
    Ok(only.iter().map(small).collect())
}

/// `None` stands for 1.
fn product(monomial: &Monomial, columns: &[Expr]) -> Option<Expr> {
    let powers = monomial.chunk_by(|a, b| a == b).map(|same| match same.len() {
        1 => columns[same[0]].clone(),
        count => columns[same[0]].clone().arith(ArithOp::Pow, count as i64),
    });
    powers.reduce(|a, b| a * b)
}

fn difference(terms: impl Iterator<Item = (Option<Expr>, i64)>) -> Expr {
    match sides(terms) {
        (Some(added), Some(taken)) => added - taken,
        (None, Some(taken)) => -taken,
        (added, None) => added.unwrap_or(Expr::int(0)),
    }
}

/// The sums of the positive and of the negated negative multiples. A term that is `None` is 1.
fn sides(terms: impl Iterator<Item = (Option<Expr>, i64)>) -> (Option<Expr>, Option<Expr>) {
    let (mut added, mut taken) = (None, None);
    for (term, factor) in terms.filter(|&(_, factor)| factor != 0) {
        let multiple = match term {
            Some(term) if factor.abs() == 1 => term,
            Some(term) => Expr::int(factor.abs()) * term,
            None => Expr::int(factor.abs()),
        };
        let side: &mut Option<Expr> = if factor > 0 { &mut added } else { &mut taken };
        *side = side.take().into_iter().chain([multiple]).reduce(|sum, term| sum + term);
    }
    (added, taken)
}

/// All up to the degree, the highest first.
fn monomials(width: usize, degree: usize) -> Vec<Monomial> {
    let mut levels = vec![vec![Monomial::new()]];
    for lower in 0..degree {
        let longer = |monomial: &Monomial| {
            let later = monomial.last().copied().unwrap_or(0)..width;
            Vec::from_iter(later.map(|at| [&monomial[..], &[at]].concat()))
        };
        levels.push(levels[lower].iter().flat_map(longer).collect());
    }
    levels.into_iter().rev().flatten().collect()
}

/// The numbers of a table are small enough that a cubic in them fits.
fn value(monomial: &Monomial, point: &[i64]) -> i128 {
    monomial.iter().map(|&at| i128::from(point[at])).product()
}
