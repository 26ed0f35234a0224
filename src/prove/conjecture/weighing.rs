//! How much must speak for a conjecture, and the account of what does.

use std::ops::RangeInclusive;

use dashu_base::Abs;

use super::constants::Constants;
use super::examples::Examples;
use super::starts::Reach;
use super::trial::{LONGER_LISTS, Record, Rejection, Verdict};
use crate::exact::Int;
use crate::exact::integer::bit_length;
use crate::law::Form;
use crate::prove::Evidence;
use crate::rules::{Expr, ExprKind, Origin, Value};

/// A formula of at most this many operators and operands, such as `n % 2 == 0`, needs to predict
/// only one value. That is for games of which only a handful of sizes can be solved.
const TINY: usize = 5;
/// Any other needs this many predictions for each of them.
const PREDICTIONS_PER_PART: usize = 3;
/// Each part beyond this many needs one prediction of a value other than the commonest. A formula
/// can single out a few rare losses by chance, and then be right in all the wins around them.
const PARTS_WITHOUT_RARE_VALUES: usize = 16;
/// A `let` function is chosen whole from a short list, and this many of its parts count as one.
const DEFINITION_DISCOUNT: usize = 4;
/// Terms beyond the 2d that determine a recurrence of order d.
const SPARE_TERMS: usize = 3;
/// Solved starts for each free variable, up to three, multiplied together.
const SIZES: usize = 4;
/// Solved starts for a law that gives them all one value.
const SIZES_OF_CONSTANT: usize = 12;
/// Predictions for a law about lists: so many for each part, within these limits.
const LIST_PREDICTIONS_PER_PART: usize = 25;
const LIST_PREDICTIONS: RangeInclusive<usize> = 200..=1000;
/// A number above this that the rules do not mention may be one of a series of ever rarer
/// exceptions, so tests must reach its square.
const PLAIN_NUMBER: u8 = 8;
/// With fewer predictions than this, the account says how little the law rests on.
const FEW_PREDICTIONS: usize = 30;

/// The account of a record that has been weighed.
pub fn evidence(table: &Examples, record: Record, obstacle: String) -> Evidence {
    let predicted = record.predicted.values().sum::<usize>();
    let Record { in_table, by_search, by_moves, .. } = record;
    let wider = table.known.as_ref();
    let source = if wider.is_some() { "the wider law" } else { "search" };
    let mut checks = vec![match table.rows.len() - in_table.starts.len() {
        0 => format!("it fits a table of {}, made by {source}", table.extent()),
        silent => format!(
            "it fits a table of {}, made by {source}, but says nothing of {silent} of them",
            table.extent()
        ),
    }];
    let count = by_search.starts.len();
    if count > 0 {
        let reach = in_words(&by_search.reach);
        checks.push(format!("it agrees with {source} at {count} more, {reach}"));
    }
    let solved = in_table.starts.len() + count;
    checks.push(match predicted < FEW_PREDICTIONS {
        true => format!("that is little: it predicted only {predicted} of those {solved}"),
        false => format!("it predicted {predicted} of those {solved}"),
    });
    let count = by_moves.starts.len();
    if count > 0 {
        let reach = in_words(&by_moves.reach);
        checks.push(format!("it agrees with the moves at {count} positions, {reach}"));
    }
    if let Some(evidence) = wider.and_then(|law| law.evidence()) {
        checks.push("the wider law is a conjecture too:".to_owned());
        checks.extend(evidence.checks.iter().cloned());
    }
    let mut solved = in_table.starts;
    solved.extend(by_search.starts);
    Evidence::new(checks, obstacle, solved)
}

/// Rejects a law for which the record is too little. A user's claim was not fitted, so its
/// length does not count against it.
pub fn weigh(
    form: &Form,
    is_fitted: bool,
    table: &Examples,
    constants: &Constants,
    record: &Record,
) -> Verdict {
    let solved = record.in_table.starts.len() + record.by_search.starts.len();
    let predicted = record.predicted.values().sum::<usize>();
    let rare = predicted - record.predicted.values().max().unwrap_or(&0);
    let parts = if is_fitted { parts(form) } else { 0 };

    let mut sizes = SIZES.pow(table.scope.free().len().min(3) as u32);
    if table.rows.windows(2).all(|pair| pair[0].value == pair[1].value) {
        sizes = sizes.max(SIZES_OF_CONSTANT);
    }
    if solved < sizes {
        return Err(Rejection::Untestable(format!("only {solved} positions could be solved")));
    }
    let needed = match form {
        Form::Recurrence(_) => SPARE_TERMS,
        _ if record.in_table.reach.length.is_some() => (LIST_PREDICTIONS_PER_PART * parts)
            .clamp(*LIST_PREDICTIONS.start(), *LIST_PREDICTIONS.end()),
        _ if parts <= TINY => 1,
        _ => PREDICTIONS_PER_PART * parts,
    };
    if predicted < needed {
        return Err(Rejection::Unsupported(format!("it predicts only {predicted} positions")));
    }
    if rare + PARTS_WITHOUT_RARE_VALUES < parts {
        return Err(Rejection::Unsupported(format!(
            "it is long, and predicts a rare value only {rare} times"
        )));
    }
    if record.longer_drawn > 0 && record.longer_solved < LONGER_LISTS {
        return Err(Rejection::Untestable(format!(
            "only {} longer lists could be solved",
            record.longer_solved
        )));
    }
    let reaches = [&record.by_search, &record.by_moves];
    let reach = reaches
        .iter()
        .fold(&record.in_table.reach.number, |most, each| most.max(&each.reach.number));
    match largest_own_number(form, constants) {
        Some(number) if is_fitted && number > PLAIN_NUMBER.into() && &number * &number > *reach => {
            Err(Rejection::Unsupported(format!(
                "it singles out {number}, and tests reach only {reach}"
            )))
        }
        _ => Ok(()),
    }
}

/// How many choices went into a law.
fn parts(form: &Form) -> usize {
    match form {
        Form::Formula(_) | Form::WithDraws { .. } => {
            form.claims().iter().map(|claim| written_parts(claim.formula())).sum()
        }
        Form::Period(period, _) => period.cycle.len() + period.exceptions().count(),
        Form::Automaton(machine, _) => machine.outputs().len(),
        // Its terms are counted as fitted.
        Form::Recurrence(_) => 0,
    }
}

/// The operators and operands that a reader sees.
fn written_parts(formula: &Expr) -> usize {
    formula.fold(&mut |expr, inner: Vec<usize>| {
        let definition = match &expr.kind {
            ExprKind::Call(function, _) if function.origin == Origin::Claim => {
                written_parts(&function.body) / DEFINITION_DISCOUNT
            }
            _ => 0,
        };
        1 + definition + inner.iter().sum::<usize>()
    })
}

/// The largest number that a law singles out, and that is not next to a constant of the rules.
fn largest_own_number(form: &Form, constants: &Constants) -> Option<Int> {
    let mut numbers = Vec::new();
    match form {
        Form::Formula(_) | Form::WithDraws { .. } => form.claims().iter().for_each(|claim| {
            claim.formula().walk(&mut |part| {
                if let ExprKind::Const(Value::Int(n)) = &part.kind {
                    numbers.push(n.abs());
                }
            });
        }),
        Form::Period(period, _) => numbers.extend(period.exceptions().map(|(n, _)| Int::from(n))),
        Form::Recurrence(_) | Form::Automaton(..) => {}
    }
    let is_own = |n: &Int| constants.written.range(n - Int::ONE..=n + Int::ONE).next().is_none();
    numbers.into_iter().filter(is_own).max()
}

/// As in `with numbers up to 3e17`. The figure is rounded down.
fn in_words(reach: &Reach) -> String {
    let mut digits = reach.number.to_string();
    if bit_length(&reach.number) >= 20 {
        digits = format!("{}e{}", &digits[..1], digits.len() - 1);
    }
    match reach.length {
        Some(length) => format!("with lists of up to {length} items and numbers up to {digits}"),
        None => format!("with numbers up to {digits}"),
    }
}
