//! What ties the folds of any list together, such as that a xor is at most the sum.
//!
//! Clauses that hold for random lists are proposed. Those are kept that hold for the empty list and
//! survive the adding of any item, given one another (the Houdini algorithm). So they hold for all.

use super::fold::Fold;
use super::reader::Reader;
use super::unknowns::{place, substituted};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Rng;
use crate::prove::conjecture::{Sampler, Size};
use crate::prove::symbolic::Model;
use crate::rules::{CompareOp, Expr, Interpreter, Value};

/// How many random lists a clause must hold for. One bit of a word stands for each.
const LISTS: usize = 128;
const BATCHES: usize = 6;
const MOST_CLAUSES: usize = 40;

/// A set of samples.
type Samples = [u128; BATCHES];

/// A condition on the folds of a whole list, and where it holds: among the folds of real lists, and
/// among arbitrary numbers.
struct Literal {
    condition: Expr,
    real: Samples,
    arbitrary: Samples,
}

/// Clauses about the folds of a whole list. The first sample is the empty list, so all hold for it.
pub fn candidates(reader: &Reader, budget: &Budget) -> Result<Vec<Expr>> {
    let literals = literals(reader, budget)?;
    let mut clauses = Vec::new();
    // A clause is of use only if it rules out some numbers that the earlier ones allow.
    let mut allowed = [u128::MAX; BATCHES];
    let mut offer = |parts: &[&Literal]| {
        let union = |of: fn(&Literal) -> &Samples, at: usize| {
            parts.iter().fold(0, |all, part| all | of(part)[at])
        };
        let is_valid = (0..BATCHES).all(|at| union(|part| &part.real, at) == u128::MAX);
        if is_valid && (0..BATCHES).any(|at| allowed[at] & !union(|part| &part.arbitrary, at) != 0)
        {
            (0..BATCHES).for_each(|at| allowed[at] &= union(|part| &part.arbitrary, at));
            clauses.push(Expr::any(parts.iter().map(|part| part.condition.clone())));
        }
    };
    literals.iter().for_each(|only| offer(&[only]));
    let pairs = || {
        literals
            .iter()
            .enumerate()
            .flat_map(|(at, a)| literals[..at].iter().enumerate().map(move |(at, b)| (at, a, b)))
    };
    pairs().for_each(|(_, a, b)| offer(&[a, b]));
    for (at, a, b) in pairs() {
        literals[..at].iter().for_each(|c| offer(&[a, b, c]));
    }
    clauses.truncate(MOST_CLAUSES);
    Ok(clauses)
}

fn literals(reader: &Reader, budget: &Budget) -> Result<Vec<Literal>> {
    let number = |fold: &Fold| {
        if fold.operation.is_extreme() { fold.whole.clone() - 1 } else { fold.whole.clone() }
    };
    let numbers = Vec::from_iter(reader.folds.iter().map(number));
    let mut atoms = Vec::new();
    for (at, n) in numbers.iter().enumerate() {
        atoms.extend([-1, 0, 1].map(|most| n.clone().compare(CompareOp::Le, most)));
        atoms.push((n.clone() % 2).equals(0));
        for (next, other) in numbers[..at].iter().enumerate() {
            atoms.extend(
                [CompareOp::Le, CompareOp::Ge].map(|op| n.clone().compare(op, other.clone())),
            );
            for third in &numbers[..next] {
                let sums = [[n, other, third], [n, third, other], [other, third, n]];
                let compare = |[a, b, c]: [&Expr; 3]| {
                    [CompareOp::Le, CompareOp::Ge]
                        .map(|op| (a.clone() + b.clone()).compare(op, c.clone()))
                };
                atoms.extend(sums.into_iter().flat_map(compare));
            }
        }
    }
    let interpreter = &mut Interpreter::new(budget);
    let [real, arbitrary] = samples(reader, interpreter)?;
    let mut literals = Vec::new();
    for atom in atoms {
        let mut set = |settings: &[Vec<Value>]| {
            let mut set = [0; BATCHES];
            for (at, setting) in settings.iter().enumerate() {
                set[at / LISTS] |=
                    u128::from(interpreter.eval(&atom, setting)?.is_true()) << (at % LISTS);
            }
            Ok::<Samples, Error>(set)
        };
        let (real, arbitrary) = (set(&real)?, set(&arbitrary)?);
        literals.push(Literal {
            condition: !atom.clone(),
            real: real.map(|set| !set),
            arbitrary: arbitrary.map(|set| !set),
        });
        literals.push(Literal { condition: atom, real, arbitrary });
    }
    Ok(literals)
}

/// Settings with the folds of random lists, of which the first is empty, and with any small numbers.
fn samples(reader: &Reader, interpreter: &mut Interpreter) -> Result<[Vec<Vec<Value>>; 2]> {
    let mut sampler = Sampler::new(&reader.scope, 1, interpreter.budget());
    let mut random = Rng::with_seed(1);
    let blank = reader.unknowns.setting(&vec![Value::from(0); reader.scope.slots.len()]);
    let mut real = vec![blank.clone(); LISTS * BATCHES];
    let mut arbitrary = real.clone();
    for (folds, numbers) in real.iter_mut().zip(&mut arbitrary).skip(1) {
        for fold in &reader.folds {
            let most = 2 << random.u8(..3);
            numbers[place(&fold.whole)] = random.i64(0..most).into();
        }
        let size =
            Size { number: 1 << random.u8(..5), length: random.usize(1..8), is_skewed: false };
        let Some(start) = sampler.draw(size) else { continue };
        let items = start[reader.scope.rules.state[0]].items();
        let mut setting = reader.unknowns.setting(&start);
        let mut totals = vec![0; reader.folds.len()];
        for item in items.iter().take(random.usize(1..8)) {
            setting[place(&reader.item)] = item.clone();
            setting[place(&reader.parity)] = random.i64(0..2).into();
            for (total, fold) in totals.iter_mut().zip(&reader.folds) {
                let share = interpreter
                    .eval(&fold.share, &setting)
                    .ok()
                    .and_then(|share| u64::try_from(share.int()).ok());
                *total = fold.operation.on_words(*total, share.unwrap_or(0).into());
            }
        }
        reader
            .folds
            .iter()
            .zip(totals)
            .for_each(|(fold, total)| folds[place(&fold.whole)] = Value::Int(total.into()));
    }
    interpreter.budget().check().map(|()| [real, arbitrary])
}

/// The conjunction of the clauses that are proved. `is_allowed` is about the unknown for one item.
pub fn proved(
    reader: &Reader,
    mut clauses: Vec<Expr>,
    is_allowed: &Expr,
    model: &mut Model,
) -> Result<Expr> {
    let is_item = is_allowed.clone().and(reader.parity.clone().compare(CompareOp::Le, 1));
    for fold in &reader.folds {
        let is_negative = fold.counts.clone().and(fold.value.clone().compare(CompareOp::Lt, 0));
        let (holds, fails) = model.all_hold([&is_item, &is_negative])?;
        if model.witness(&(&model.legal & (holds | fails)))?.is_some() {
            return Err(Error::out_of_reach(
                "the prover folds only numbers that no item makes negative",
            ));
        }
    }
    let longer = Vec::from_iter(
        reader
            .folds
            .iter()
            .map(|fold| fold.operation.combine(fold.whole.clone(), fold.share.clone())),
    );
    let replacements = Vec::from_iter(reader.folds.iter().map(|fold| &fold.whole).zip(&longer));
    loop {
        let before = model.all_hold([&is_item].into_iter().chain(&clauses))?.0 & &model.legal;
        let mut kept = Vec::new();
        for clause in &clauses {
            let after = model.all_hold([&substituted(clause, &replacements)])?.0;
            if model.witness(&(&before & !after))?.is_none() {
                kept.push(clause.clone());
            }
        }
        if kept.len() == clauses.len() {
            return Ok(Expr::all(kept));
        }
        clauses = kept;
    }
}
