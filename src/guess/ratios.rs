//! Guesses a chance, a score or a length as a ratio of polynomials, with cases for edges and parities.

use super::choices::{self, Choice};
use super::columns::Columns;
use super::miss::{Found, Miss};
use super::polynomial::Polynomial;
use super::verifier::{Critical, Verdict, Verifier};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Fraction;
use crate::exact::integer::bit_length;
use crate::exact::modular::denominator;
use crate::law::{Form, fraction};
use crate::prove::conjecture::Example;
use crate::rules::{Claim, Expr, ExprKind, Interpreter, Statement};

/// The degrees of the numerator and the denominator, in the order in which they are tried.
const DEGREES: [[usize; 2]; 8] = [[0, 0], [1, 0], [1, 1], [2, 0], [2, 1], [2, 2], [3, 0], [3, 2]];
const MOST_VARIABLES: usize = 4;
/// The values of each variable, from its least, at which a law may have a case of its own.
const EDGE: i64 = 2;
/// No small polynomials give a denominator with more binary digits than this.
const DENOMINATOR_BITS: usize = 48;
/// The most examples that one case is fitted to.
const ROWS: usize = 400;

/// The variables' values, and the position's.
type Point<'a> = (Vec<i64>, &'a Fraction);

pub fn guess(verifier: &mut Verifier, budget: &Budget) -> Found {
    let columns = Columns::plain(&verifier.scope, budget);
    if !(1..=MOST_VARIABLES).contains(&columns.expressions.len()) {
        return Err(Miss::NotApplicable);
    }
    loop {
        let examples = verifier.examples(budget)?;
        let has_fractions = verifier.scope.rules.traits.chance;
        let is_settled = match formula(examples.shown(), &columns, has_fractions, budget)? {
            Some(formula) => {
                let claim = Claim::new(
                    &verifier.scope.rules,
                    Statement::of(verifier.quantity, formula),
                    None,
                );
                match verifier.verify(
                    Form::Formula(claim),
                    usize::MAX,
                    Critical::default(),
                    budget,
                )? {
                    Verdict::Proved(law) => return Ok(*law),
                    Verdict::MoreExamples => verifier.example_count() == examples.shown().len(),
                    Verdict::Nothing => true,
                }
            }
            None => {
                examples.shown().len() >= ROWS
                    || examples.level() > 0
                    || !verifier.enlarge(budget)?
            }
        };
        if is_settled {
            return Err(verifier.miss(Miss::NoRatio));
        }
    }
}

fn formula(
    examples: &[Example],
    columns: &Columns,
    has_fractions: bool,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let mut interpreter = Interpreter::new(budget);
    let mut points: Vec<Point> = Vec::new();
    for Example { setting, value } in examples {
        let number = |column| {
            i32::try_from(interpreter.eval(column, setting).ok()?.int()).ok().map(i64::from)
        };
        let point: Option<Vec<i64>> = columns.expressions.iter().map(number).collect();
        let value =
            value.as_ref().filter(|value| bit_length(&denominator(value)) <= DENOMINATOR_BITS);
        let Some(point) = point.zip(value) else { return Ok(None) };
        points.push(point);
    }
    let mut all = Vec::new();
    for region in regions(&points) {
        let Some([p, q]) = fit(&region, &columns.expressions, budget)? else { continue };
        let formula = match has_fractions {
            true => Expr::tuple([p, q]),
            false if q.kind == ExprKind::Const(1.into()) => p,
            false => p / q,
        };
        let mut is_right = |row: &Example| {
            let value = interpreter
                .eval(&formula, &row.setting)
                .and_then(|value| fraction(&value, &formula));
            value.ok() == row.value
        };
        all.push(Choice { fits: examples.iter().map(&mut is_right).collect(), formula });
        if all.last().is_some_and(|choice| !choice.fits.contains(&false)) {
            break;
        }
    }
    budget.check()?;
    let settings = Vec::from_iter(examples.iter().map(|row| &row.setting[..]));
    choices::cover(&all)
        .map_or(Ok(None), |chosen| choices::join(&chosen, &settings, columns, choices::ANY, budget))
}

/// The sets of points that may each have a formula: the inside, its halves, the edges and the corner.
fn regions<'a>(points: &[Point<'a>]) -> Vec<Vec<Point<'a>>> {
    let width = points.first().map_or(0, |(point, _)| point.len());
    let least =
        Vec::from_iter((0..width).filter_map(|at| points.iter().map(|(point, _)| point[at]).min()));
    let depth = |point: &[i64], at: usize| point[at] - least[at];
    let those = |test: &dyn Fn(&[i64]) -> bool| {
        let all = Vec::from_iter(points.iter().filter(|(point, _)| test(point)));
        Vec::from_iter(all.iter().step_by(1 + all.len() / ROWS).map(|&point| point.clone()))
    };
    let is_inside = |point: &[i64]| (0..width).all(|at| depth(point, at) >= EDGE);
    let inner = |test: &dyn Fn(&[i64]) -> bool| those(&|point| is_inside(point) && test(point));
    let mut all = vec![inner(&|_| true)];
    for parity in 0..2 {
        all.push(inner(&|point| point.iter().sum::<i64>().rem_euclid(2) == parity));
        all.extend((0..width).map(|at| inner(&|point| point[at].rem_euclid(2) == parity)));
    }
    for (a, b) in (0..width).flat_map(|a| (0..width).map(move |b| (a, b))).filter(|(a, b)| a != b) {
        all.push(inner(&|point| point[a] > point[b]));
    }
    for (at, step) in (0..EDGE).flat_map(|step| (0..width).map(move |at| (at, step))) {
        let is_inside =
            |point: &[i64]| (0..width).all(|other| other == at || depth(point, other) >= EDGE);
        all.push(those(&|point| depth(point, at) == step && is_inside(point)));
    }
    let corner = those(&|point| (0..width).all(|at| depth(point, at) < EDGE));
    all.extend(corner.into_iter().map(|point| vec![point]));
    all
}

/// The numerator and the denominator, in the variables that vary among these points.
fn fit(points: &[Point], columns: &[Expr], budget: &Budget) -> Result<Option<[Expr; 2]>> {
    let varies = |&at: &usize| points.iter().any(|(point, _)| point[at] != points[0].0[at]);
    let kept = Vec::from_iter((0..columns.len()).filter(varies));
    if let [(_, only)] = points {
        return Ok(Some([Expr::int(only.numerator().clone()), Expr::int(denominator(only))]));
    }
    let columns = Vec::from_iter(kept.iter().map(|&at| columns[at].clone()));
    let narrow =
        |(point, value): &Point<'_>| (kept.iter().map(|&at| point[at]).collect(), (*value).clone());
    let points: Vec<(Vec<i64>, Fraction)> = points.iter().map(narrow).collect();
    for degrees in DEGREES {
        if let Some(pair) = Polynomial::ratio_through(&points, degrees, budget)? {
            return Ok(Some(pair.map(|polynomial| polynomial.expr(&columns))));
        }
    }
    Ok(None)
}
