//! The table that a formula must fit, and the small sample of it that the search works on.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::rows::SAMPLE_ROWS;
use super::term::TableExpr;
use crate::exact::Rng;

/// No number in a sample, and no value of a term on it, is larger: sums then fit an `i32`.
pub const LARGEST: i64 = 1 << 28;
/// The sample starts this large, which leaves room for rows that refute a guess.
const FIRST_ROWS: usize = 384;
/// The smallest positions, where the exceptions are, all join the sample.
const CORNER_ROWS: usize = 48;
const LONGEST_PERIOD: i64 = 72;

#[derive(Clone, Debug, Default)]
pub struct Data {
    /// For each column, whether play leaves it alone.
    pub is_parameter: Vec<bool>,
    /// Numbers that the rules use.
    pub constants: Vec<i64>,
    /// Whether the values are 1 and 0 for true and false.
    pub is_condition: bool,
    pub points: Vec<Vec<i64>>,
    pub values: Vec<i64>,
    /// Further columns, which are numbered on from those of the points.
    pub features: Vec<Feature>,
}

/// A column that is computed from the variables, as the sum of a list is.
#[derive(Clone, Debug)]
pub struct Feature {
    pub cost: u32,
    /// Whether it is made of lengths and parameters, on which laws often split into cases.
    pub is_size: bool,
    /// For each row. None is above [`LARGEST`].
    pub values: Vec<i32>,
}

impl Data {
    /// Adds a row, unless a number in it is too large for the search.
    pub fn push(&mut self, point: Vec<i64>, value: i64) {
        if point.iter().chain([&value]).all(|n| n.unsigned_abs() <= LARGEST.unsigned_abs()) {
            self.points.push(point);
            self.values.push(value);
        }
    }

    pub fn width(&self) -> usize {
        self.is_parameter.len()
    }

    /// The term's value in a row.
    pub fn eval(&self, term: &TableExpr, row: usize) -> Option<i64> {
        let point = &self.points[row];
        term.eval(&|at| {
            point
                .get(at)
                .copied()
                .unwrap_or_else(|| self.features[at - point.len()].values[row].into())
        })
    }

    pub fn columns(&self, parameters: bool) -> Vec<usize> {
        (0..self.width()).filter(|&at| self.is_parameter[at] == parameters).collect()
    }

    /// The rows on which the term is wrong or has no value.
    pub fn misses(&self, term: &TableExpr) -> Vec<usize> {
        let is_wrong = |&row: &usize| self.eval(term, row) != Some(self.values[row]);
        (0..self.points.len()).filter(is_wrong).collect()
    }

    fn size(&self, row: usize) -> i64 {
        self.points[row].iter().map(|n| n.abs()).sum()
    }

    /// The smallest positions, and then equally many rows of each kind of value, of all sizes.
    pub fn first_sample(&self, random: &mut Rng) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.points.len()).collect();
        rows.sort_by_cached_key(|&row| self.size(row));
        let rest = rows.split_off(CORNER_ROWS.min(rows.len()));
        let mut kinds: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        for row in rest {
            kinds.entry(self.values[row].clamp(0, 6)).or_default().push(row);
        }
        while rows.len() < FIRST_ROWS && !kinds.is_empty() {
            for kind in kinds.values_mut() {
                let reach = kind.len().div_ceil([1, 1, 4, 16][random.usize(..4)]);
                rows.push(kind.remove(random.usize(..reach)));
            }
            kinds.retain(|_, kind| !kind.is_empty());
        }
        random.shuffle(&mut rows);
        rows
    }

    /// Adds some of the rows that a guess got wrong, the smallest among them.
    pub fn widen(&self, sample: &mut Vec<usize>, mut misses: Vec<usize>, random: &mut Rng) {
        misses.sort_by_cached_key(|&row| self.size(row));
        let tail = misses.len().min(4);
        random.shuffle(&mut misses[tail..]);
        sample.splice(..0, misses.into_iter().take(20));
        sample.truncate(SAMPLE_ROWS);
    }

    /// The periods that the far half of the table shows along each axis and along the diagonal.
    pub fn periods(&self) -> Vec<i64> {
        let value_at: FxHashMap<&[i64], i64> =
            self.points.iter().map(Vec::as_slice).zip(self.values.iter().copied()).collect();
        let state = self.columns(false);
        let mut directions: Vec<&[usize]> = state.chunks(1).collect();
        directions.extend((state.len() > 1).then_some(&state[..]));
        let period_along = |axes: &[usize]| {
            let height = |point: &[i64]| axes.iter().map(|&at| point[at]).min().unwrap_or(0);
            let top = self.points.iter().map(|point| height(point)).max()?;
            let far: Vec<usize> =
                (0..self.points.len()).filter(|&row| 2 * height(&self.points[row]) > top).collect();
            (1..=LONGEST_PERIOD.min(top / 3)).find(|period| {
                far.iter().all(|&row| {
                    let mut before = self.points[row].clone();
                    axes.iter().for_each(|&at| before[at] -= period);
                    value_at.get(&before[..]).is_none_or(|&value| value == self.values[row])
                })
            })
        };
        directions.into_iter().filter_map(period_along).collect()
    }
}
