//! The one polynomial of a given degree that vanishes at some integer points.

use dashu_base::Abs;

use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::{gcd, gcd_u64};
use crate::rules::{ArithOp, Expr};

/// Points beyond those that any polynomial of the degree could be made to fit.
const SPARE_POINTS: usize = 4;
const LARGEST_COEFFICIENT: u16 = 1000;

/// The columns that are multiplied, ascending and with repeats.
type Monomial = Vec<usize>;

/// Its terms, the highest first. The first coefficient is positive, and none is 0.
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
        let size = monomials.len();
        if points.len() + 1 < size + SPARE_POINTS {
            return Ok(None);
        }
        // A basis of the polynomials that vanish at the points so far.
        let unit = |at| Vec::from_iter((0..size).map(|other| Int::from(other == at)));
        let mut basis = Vec::from_iter((0..size).map(unit));
        let mut ticker = budget.ticker();
        for point in &points {
            ticker.spend(size * basis.len())?;
            let row = Vec::from_iter(monomials.iter().map(|each| Int::from(value(each, point))));
            let at_point = |each: &[Int]| each.iter().zip(&row).map(|(a, b)| a * b).sum::<Int>();
            let Some(pivot) = basis.iter().position(|each| !at_point(each).is_zero()) else {
                continue;
            };
            let pivot = basis.remove(pivot);
            if basis.is_empty() {
                return Ok(None);
            }
            let scale = at_point(&pivot);
            for each in &mut basis {
                let own = at_point(each);
                each.iter_mut().zip(&pivot).for_each(|(a, b)| *a = &*a * &scale - b * &own);
                let common = each.iter().fold(Int::ZERO, |common, n| gcd(&common, n));
                each.iter_mut().for_each(|n| *n /= &common);
            }
        }
        let [only] = &basis[..] else { return Ok(None) };
        let sign = only.iter().find(|n| !n.is_zero()).map_or(Int::ONE, Int::signum);
        let term = |(monomial, n): (Monomial, &Int)| {
            (n.abs() <= LARGEST_COEFFICIENT.into()).then_some(())?;
            Some((monomial, i64::try_from(n * &sign).ok()?))
        };
        let terms = monomials.into_iter().zip(only).filter(|(_, n)| !n.is_zero());
        Ok(terms.map(term).collect::<Option<_>>().map(Self))
    }

    pub fn is_zero_at(&self, point: &[i64]) -> bool {
        let terms = self.0.iter().map(|(monomial, n)| value(monomial, point) * i128::from(*n));
        terms.sum::<i128>() == 0
    }

    /// That it is 0, with no minus sign on either side.
    pub fn equation(&self, columns: &[Expr]) -> Expr {
        let product = |monomial: &Monomial| {
            let powers = monomial.chunk_by(|a, b| a == b).map(|same| match same.len() {
                1 => columns[same[0]].clone(),
                count => columns[same[0]].clone().arith(ArithOp::Pow, count as i64),
            });
            powers.reduce(|a, b| a * b)
        };
        let mut terms = Vec::from_iter(self.0.iter().map(|(monomial, n)| (product(monomial), *n)));
        if let Some((factor, root)) = self.square(columns.len()) {
            let (added, taken) = sides(columns.iter().cloned().map(Some).zip(root));
            let root = match taken {
                Some(taken) => added.unwrap_or(Expr::int(0)) - taken,
                None => added.unwrap_or(Expr::int(0)),
            };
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
