//! Linear systems in floating point, with a guaranteed bound on each unknown's error.

use crate::budget::Budget;
use crate::error::Result;
use crate::parallel;

/// More than all that underflow can lose in any sum here.
const UNDERFLOW: f64 = 1e-250;

/// A number that is certainly within `error` of `value`.
#[derive(Clone, Copy, Debug)]
pub struct Enclosure {
    pub value: f64,
    pub error: f64,
}

/// Encloses the solution of a system whose true entries and right sides are within the relative
/// error `doubt` of those given. `None` if floating point cannot show that it has one.
///
/// Let R be any matrix, here a computed inverse, and x̃ any vector, with the error e = x - x̃.
/// Then e = R(b - Ax̃) + (I - RA)e. So where α = ‖I - RA‖ < 1 and s = |R|·|b - Ax̃|,
/// ‖e‖ <= ‖s‖ / (1 - α) and |e| <= s + α‖e‖. The bounds on α and s allow for all rounding.
pub fn solve(
    matrix: &[Vec<f64>],
    right: &[f64],
    doubt: f64,
    budget: &Budget,
) -> Result<Option<Vec<Enclosure>>> {
    let inverse = invert(matrix, budget)?;
    let contraction = contraction(matrix, &inverse, doubt, budget)?;
    if contraction.is_nan() || contraction > 0.25 {
        return Ok(None);
    }
    let residuals = |unknowns: &[f64]| -> Vec<Enclosure> {
        matrix
            .iter()
            .zip(right)
            .map(|(row, &right)| residual(row, unknowns, right, doubt))
            .collect()
    };
    let mut unknowns = vec![0.0; right.len()];
    for _ in 0..2 {
        let rest = residuals(&unknowns);
        for (unknown, row) in unknowns.iter_mut().zip(&inverse) {
            *unknown += row.iter().zip(&rest).map(|(r, rest)| r * rest.value).sum::<f64>();
        }
    }
    let rest = residuals(&unknowns);
    let direct = |row: &Vec<f64>| -> f64 {
        row.iter().zip(&rest).map(|(r, rest)| r.abs() * (rest.value.abs() + rest.error)).sum()
    };
    let direct: Vec<f64> = inverse.iter().map(direct).collect();
    // A sum is no less than a maximum, and keeps a NaN. The factors cover these sums' rounding.
    let spread = 2.0 * contraction * direct.iter().sum::<f64>() + UNDERFLOW;
    let enclose = |(value, direct): (f64, f64)| Enclosure { value, error: 1.01 * direct + spread };
    Ok(spread.is_finite().then(|| unknowns.into_iter().zip(direct).map(enclose).collect()))
}

/// The sum of the terms. The rounding of each addition is kept and added at the end, which leaves
/// an error below ε times the sum of their sizes, for fewer than 2^25 terms (Ogita, Rump and
/// Oishi, "Accurate sum and dot product", 2005).
pub fn sum(terms: impl Iterator<Item = f64>) -> Enclosure {
    let (mut total, mut lost, mut size) = (0.0, 0.0, 0.0);
    for term in terms {
        let next = total + term;
        let added = next - total;
        lost += (total - (next - added)) + (term - added);
        (total, size) = (next, size + term.abs());
    }
    Enclosure { value: total + lost, error: size * f64::EPSILON }
}

fn residual(row: &[f64], unknowns: &[f64], right: f64, doubt: f64) -> Enclosure {
    let terms = row.iter().zip(unknowns).map(|(entry, unknown)| -entry * unknown).chain([right]);
    let Enclosure { value, error } = sum(terms);
    // Beside the sum's own error, each term is rounded once and was in doubt before.
    Enclosure { value, error: error * (2.0 + 1.01 * doubt / f64::EPSILON) + UNDERFLOW }
}

/// A bound on the largest row sum of |I - RA|.
fn contraction(
    matrix: &[Vec<f64>],
    inverse: &[Vec<f64>],
    doubt: f64,
    budget: &Budget,
) -> Result<f64> {
    let size = |row: &Vec<f64>| row.iter().map(|entry| entry.abs()).sum::<f64>();
    let sizes: Vec<f64> = matrix.iter().map(size).collect();
    let slack = doubt + (matrix.len() + 2) as f64 * f64::EPSILON;
    let row_sum = |(at, factors): (usize, &Vec<f64>)| -> Result<f64> {
        budget.check()?;
        let mut product = vec![0.0; matrix.len()];
        factors
            .iter()
            .zip(matrix)
            .for_each(|(&factor, row)| add_multiple(&mut product, factor, row));
        product[at] -= 1.0;
        let scale: f64 = factors.iter().zip(&sizes).map(|(factor, size)| factor.abs() * size).sum();
        Ok(1.01 * (size(&product) + slack * scale))
    };
    let sums = parallel::map(inverse.iter().enumerate().collect(), row_sum);
    let larger = |most: f64, sum: f64| if sum > most || sum.is_nan() { sum } else { most };
    sums.into_iter().try_fold(0.0, |most, sum| Ok(larger(most, sum?)))
}

/// Gauss-Jordan elimination in place, with row pivoting. A singular matrix gives NaNs.
fn invert(matrix: &[Vec<f64>], budget: &Budget) -> Result<Vec<Vec<f64>>> {
    let (mut rows, mut swaps) = (matrix.to_vec(), Vec::new());
    for at in 0..rows.len() {
        budget.check()?;
        let by_size = |&a: &usize, &b: &usize| rows[a][at].abs().total_cmp(&rows[b][at].abs());
        let largest = (at..rows.len()).max_by(by_size).unwrap_or(at);
        rows.swap(at, largest);
        swaps.push(largest);
        let mut pivot = std::mem::take(&mut rows[at]);
        let scale = std::mem::replace(&mut pivot[at], 1.0).recip();
        pivot.iter_mut().for_each(|entry| *entry *= scale);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            add_multiple(row, -factor, &pivot);
        }
        rows[at] = pivot;
    }
    for row in &mut rows {
        swaps.iter().enumerate().rev().for_each(|(at, &other)| row.swap(at, other));
    }
    Ok(rows)
}

fn add_multiple(target: &mut [f64], factor: f64, row: &[f64]) {
    if factor != 0.0 {
        pulp::Arch::new().dispatch(|| {
            target.iter_mut().zip(row).for_each(|(target, entry)| *target += factor * entry);
        });
    }
}
