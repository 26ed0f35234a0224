//! Bounds in a component without choices: guessed in floats, refined, and then checked.
//!
//! Play leaves the component, so repeating its equations F from any start converges to their
//! solution. F is monotone on [`Pair`]s. So pairs with `F(pairs) >= pairs` are true bounds, however
//! they were found. The guesses aim a little below the solution, where that check has room.

use super::model::Model;
use super::scale::{Pair, Scale};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::field::{Reals, nearest_float};
use crate::exact::linear::Row;
use crate::exact::sparse::{Factors, Limit};

/// A component of up to this size is eliminated without trying sweeps first.
const SMALL: usize = 64;

/// Bounds the component's states, and says whether that worked. If not, their pairs are arbitrary.
pub fn enclose<S: Scale>(
    model: &Model,
    component: usize,
    scale: &S,
    pairs: &mut [Pair<S>],
    most_sweeps: usize,
    ticker: &mut Ticker,
) -> Result<bool> {
    let (members, only_move) = (model.members(component), |state| model.graph().nth_move(state, 0));
    let rows = model.rows(component, only_move);
    let terms = members.iter().map(|&state| only_move(state).edges.len()).max().unwrap_or(0);
    let inherited =
        largest(model.exits(component).flat_map(|exit| floats(scale, &pairs[exit as usize])));
    let mut guesser = Guesser::new(rows, most_sweeps);
    let mut last_miss = f64::INFINITY;
    loop {
        let (mut residuals, mut size, mut verified) = (Vec::new(), inherited, true);
        for &state in members {
            ticker.spend(terms)?;
            let (old, new) = (&pairs[state as usize], scale.mean(model, only_move(state), pairs));
            verified &= (0..2).all(|end| scale.holds(&old[end]) && new[end] >= old[end]);
            size = largest(floats(scale, &new).into_iter().chain([size]));
            residuals.push([0, 1].map(|end| scale.float(&(new[end].clone() - old[end].clone()))));
        }
        let margin = 2.0 * scale.rounding(size.max(model.mirror().into()), terms);
        residuals.iter_mut().flatten().for_each(|residual| *residual -= margin);
        let miss = largest(residuals.iter().flatten().copied());
        if verified && miss <= 2.0 * margin {
            return Ok(true);
        }
        let is_closing_in = miss.is_finite() && miss < last_miss / 2.0;
        let corrections = if is_closing_in { guesser.solve(&residuals, ticker)? } else { None };
        let Some(corrections) = corrections else { return Ok(false) };
        last_miss = miss;
        for (&state, correction) in members.iter().zip(corrections) {
            for (end, by) in pairs[state as usize].iter_mut().zip(correction) {
                *end = end.clone() + scale.number(by);
            }
        }
    }
}

pub fn floats<S: Scale>(scale: &S, pair: &Pair<S>) -> [f64; 2] {
    pair.each_ref().map(|end| scale.float(end))
}

/// The largest absolute value, which is infinite if one is not a number.
pub fn largest(floats: impl Iterator<Item = f64>) -> f64 {
    floats.map(|float| if float.is_nan() { f64::INFINITY } else { float.abs() }).fold(0.0, f64::max)
}

/// Solves the equations for pairs roughly. The difference of a pair's ends obeys the component's
/// own equations, and their sum obeys the same without flips.
struct Guesser {
    signed: System,
    unsigned: Option<System>,
}

impl Guesser {
    fn new(rows: Vec<Row>, most_sweeps: usize) -> Self {
        let mut unsigned = rows.clone();
        for (_, entry) in unsigned.iter_mut().flat_map(|row| &mut row[1..]) {
            *entry = entry.clone().min(-&*entry);
        }
        let unsigned = (unsigned != rows).then(|| System::new(unsigned, most_sweeps));
        Self { signed: System::new(rows, most_sweeps), unsigned }
    }

    fn solve(&mut self, right: &[[f64; 2]], ticker: &mut Ticker) -> Result<Option<Vec<[f64; 2]>>> {
        let halves = |sign: f64| right.iter().map(|[a, b]| (a + sign * b) / 2.0).collect();
        let Some(centres) = self.signed.solve(halves(-1.0), ticker)? else { return Ok(None) };
        let unsigned = self.unsigned.as_mut().unwrap_or(&mut self.signed);
        let Some(sums) = unsigned.solve(halves(1.0), ticker)? else { return Ok(None) };
        let pairs: Vec<_> = sums.iter().zip(centres).map(|(a, b)| [a + b, a - b]).collect();
        Ok(largest(pairs.iter().flatten().copied()).is_finite().then_some(pairs))
    }
}

/// Rows that start with their total, solved by sweeps if those settle soon, or else by elimination.
pub struct System {
    rows: Vec<Row>,
    most_sweeps: usize,
    factors: Option<Factors<Reals>>,
}

impl System {
    pub fn new(rows: Vec<Row>, most_sweeps: usize) -> Self {
        Self { rows, most_sweeps, factors: None }
    }

    pub fn solve(&mut self, right: Vec<f64>, ticker: &mut Ticker) -> Result<Option<Vec<f64>>> {
        if self.factors.is_none() {
            let rows = &self.rows;
            if rows.len() > SMALL
                && let Some(unknowns) = self.sweep(&right, ticker)?
            {
                return Ok(Some(unknowns));
            }
            let work = rows.iter().map(Vec::len).sum::<usize>().saturating_mul(self.most_sweeps);
            let (limit, entry) = (Limit { work, ..Limit::NONE }, |at: usize, n: &_| {
                nearest_float(n, &rows[at][0].1)
            });
            self.factors = Factors::of_scaled(Reals, rows, entry, limit, ticker)?;
        }
        Ok(self.factors.as_ref().map(|factors| factors.solve(right)))
    }

    /// Gauss-Seidel iteration.
    fn sweep(&self, right: &[f64], ticker: &mut Ticker) -> Result<Option<Vec<f64>>> {
        let scaled = |row: &Row| -> Vec<_> {
            row[1..].iter().map(|(column, n)| (*column, nearest_float(n, &row[0].1))).collect()
        };
        let rows: Vec<_> = self.rows.iter().map(scaled).collect();
        let (mut unknowns, enough) = (vec![0.0; rows.len()], 1e-5 * largest(right.iter().copied()));
        for _ in 0..self.most_sweeps / 4 {
            ticker.spend(rows.len())?;
            let mut change = 0f64;
            for (at, row) in rows.iter().enumerate() {
                let others: f64 = row.iter().map(|&(column, entry)| entry * unknowns[column]).sum();
                change = change.max((right[at] - others - unknowns[at]).abs());
                unknowns[at] = right[at] - others;
            }
            if change <= enough {
                return Ok(Some(unknowns));
            }
        }
        Ok(None)
    }
}
