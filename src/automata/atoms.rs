//! The automata of the simplest formulas.

use super::automaton::letter_count;
use super::{Automaton, Linear, Numeration, Relation, Test, Var};
use crate::budget::Ticker;
use crate::error::{Error, Result};
use crate::exact::Int;

/// The largest coefficient or constant that a state may count up to. Far below an overflow.
const LARGEST: u64 = 1 << 24;

/// What a form adds for each letter.
struct Weights {
    tracks: Vec<Var>,
    of_letter: Vec<i64>,
    constant: i64,
    /// The sums of the positive coefficients, and of the negative ones without their sign.
    rise: i64,
    fall: i64,
}

impl Weights {
    fn new(form: &Linear, numeration: Numeration) -> Result<Self> {
        let small = |n: &Int| {
            i64::try_from(n).ok().filter(|n| n.unsigned_abs() <= LARGEST).ok_or_else(|| {
                Error::out_of_reach("a factor is too large to follow digit by digit")
            })
        };
        let factors = form.terms().map(|(_, factor)| small(factor)).collect::<Result<Vec<_>>>()?;
        let weigh = |letter| {
            factors.iter().zip(numeration.column(letter)).map(|(f, digit)| f * digit as i64).sum()
        };
        Ok(Self {
            tracks: form.vars().collect(),
            of_letter: (0..letter_count(numeration, factors.len())?).map(weigh).collect(),
            constant: small(form.constant())?,
            rise: factors.iter().map(|&factor| factor.max(0)).sum(),
            fall: factors.iter().map(|&factor| (-factor).max(0)).sum(),
        })
    }

    fn passes(&self, sum: i64, test: Test) -> bool {
        test.holds(&(sum + self.constant).into())
    }
}

/// A state holds the value of the form's terms on the digits read so far, until its sign is final.
/// There are about as many states as the coefficients and the constant add up to.
pub fn linear(
    form: &Linear,
    test: Test,
    numeration: Numeration,
    ticker: &mut Ticker,
) -> Result<Automaton> {
    let weights = Weights::new(form, numeration)?;
    let high = weights.fall.max(1 - weights.constant).max(1);
    let low = (-weights.rise).min(-1 - weights.constant).min(-1);
    // With Ostrowski digits up to a, a letter takes at most a·high from either part of a state. So
    // from beyond ((a + 1)·high, high) there is no return, and likewise for `low`.
    let radix = numeration.radix() as i64;
    let step = |&state: &(i64, i64), letter: usize| {
        let (sum, lower) = numeration.append(state, weights.of_letter[letter]);
        Some(match (test, numeration) {
            (Test::Multiple(m), _) => (sum.rem_euclid(m.into()), lower.rem_euclid(m.into())),
            (_, Numeration::Base(_)) => (sum.clamp(low, high), 0),
            _ if sum >= radix * high && lower >= high => (radix * high, high),
            _ if sum <= radix * low && lower <= low => (radix * low, low),
            _ => (sum, lower),
        })
    };
    let accepts = |&(sum, _): &(i64, i64)| weights.passes(sum, test);
    Automaton::explore(numeration, weights.tracks.clone(), (0, 0), step, accepts, ticker)
}

/// See [`super::Node::Ones`].
pub fn ones(form: &Linear, test: Test, ticker: &mut Ticker) -> Result<Automaton> {
    let weights = Weights::new(form, Numeration::BINARY)?;
    if weights.fall > 0 && !matches!(test, Test::Multiple(_)) {
        return Err(Error::out_of_reach("two counts of digits are compared"));
    }
    let step = |&sum: &i64, letter: usize| {
        let sum = sum + weights.of_letter[letter];
        match test {
            Test::Multiple(modulus) => Some(sum.rem_euclid(modulus.into())),
            _ => Some(sum).filter(|sum| sum + weights.constant <= 0),
        }
    };
    let accepts = |&sum: &i64| weights.passes(sum, test);
    Automaton::explore(Numeration::BINARY, weights.tracks.clone(), 0, step, accepts, ticker)
}

/// That `var` is the natural number `value`. A state counts the digits that have matched.
pub fn constant(
    var: Var,
    value: &Int,
    numeration: Numeration,
    ticker: &mut Ticker,
) -> Result<Automaton> {
    let word = numeration.word([value]);
    let step = |&matched: &usize, digit: usize| match (matched, digit) {
        (0, 0) => Some(0),
        _ => (word.get(matched) == Some(&digit)).then_some(matched + 1),
    };
    Automaton::explore(numeration, vec![var], 0, step, |&matched| matched == word.len(), ticker)
}

pub fn relation(relation: Relation, ticker: &mut Ticker) -> Result<Automaton> {
    use Relation::*;
    let step = |&state: &usize, letter: usize| {
        let (a, b, c) = (letter & 1, letter >> 1 & 1, letter >> 2);
        match (relation, state, a, b) {
            (BitAnd, ..) => (c == a & b).then_some(0),
            (BitOr, ..) => (c == a | b).then_some(0),
            (Xor, ..) => (c == a ^ b).then_some(0),
            // 1: the number's last digit was a one; 2: a zero, after a one; 3: inside the mask.
            (TrailingMask, 0, 0, 0) => Some(0),
            (TrailingMask, 0..=2, _, 0) => Some(2 - a),
            (TrailingMask, 1 | 3, 0, 1) => Some(3),
            // 1: past the highest one.
            (LengthMask, ..) => (b == state | a).then_some(b),
            // The state is the digit that the shifted number has announced.
            (FibonacciShift, ..) => (a == state).then_some(b),
            // 1: past the lowest term; 2: past a higher one.
            (LowestFibonacci, _, 0, 0) => Some(state),
            (LowestFibonacci, 0 | 2, 1, _) => Some(2 - b),
            _ => None,
        }
    };
    let accepts = |&state: &usize| if relation == FibonacciShift { state == 0 } else { state != 2 };
    let tracks = (0..).map(Var).take(relation.arity()).collect();
    Automaton::explore(relation.numeration(), tracks, 0, step, accepts, ticker)
}
