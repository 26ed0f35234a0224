//! Lays a table's rows out in panels with two axes.

use super::shades::Shades;
use crate::error::Result;
use crate::exact::Int;
use crate::plan::{Chart, ILLEGAL, Query, Row};

/// The longest period that one variable is wrapped at.
const LONGEST_PERIOD: usize = 2000;

pub struct Sheet<'a> {
    pub panels: Vec<Panel<'a>>,
    /// What the rows and the columns count.
    pub down: String,
    pub across: String,
    pub shades: Shades,
    /// Where one variable's values repeat: from which value on, and how often.
    pub period: Option<(Int, usize)>,
}

/// The cells for one setting of all ranges but the last two.
pub struct Panel<'a> {
    /// That setting, as in `k=2`.
    pub title: String,
    /// The first row's value, and how much each row adds.
    top: Int,
    stride: usize,
    /// The first column's value; `None` if a column shows how far it is from its row's start.
    left: Option<Int>,
    pub width: usize,
    /// Each row's first column, and its cells.
    pub rows: Vec<(usize, &'a [u32])>,
}

impl<'a> Sheet<'a> {
    /// One variable is wrapped at its period, or else at a round number, within `room` columns.
    pub fn new(chart: &'a Chart, query: &Query, room: impl Fn(&Shades) -> usize) -> Result<Self> {
        let shades = Shades::new(chart, query)?;
        let (across, outer) = chart
            .names
            .split_last()
            .map_or((String::new(), &[][..]), |(last, rest)| (last.clone(), rest));
        let Some((down, outer)) = outer.split_last() else {
            let (row, room) = (&chart.rows[0], room(&shades).max(1));
            let period = period(&row.cells);
            let width = match period {
                Some((_, period)) if period <= room => period * (room.min(12) / period).max(1),
                _ if room >= 10 => {
                    (room / 10 * 10).min((row.cells.len().isqrt() / 10 * 10).max(20))
                }
                _ => room,
            };
            let rows: Vec<_> = row.cells.chunks(width).map(|cells| (0, cells)).collect();
            let is_wrapped = rows.len() > 1;
            let (top, left) = (row.first.clone(), (!is_wrapped).then(|| row.first.clone()));
            let width = width.min(row.cells.len());
            let panel = Panel {
                title: String::new(),
                top,
                stride: usize::from(is_wrapped) * width,
                left,
                width,
                rows,
            };
            let (down, across) =
                if is_wrapped { (across, "+".to_owned()) } else { (String::new(), across) };
            let period = period.map(|(from, period)| (&row.first + Int::from(from), period));
            return Ok(Self { panels: vec![panel], down, across, shades, period });
        };
        let panels = chart.rows.chunk_by(|a, b| a.prefix[..outer.len()] == b.prefix[..outer.len()]);
        let panels = panels.map(|rows| Panel::new(rows, outer)).collect();
        Ok(Self { panels, down: down.clone(), across, shades, period: None })
    }

    /// How many panels a picture has across and down.
    pub fn arrangement(&self) -> (usize, usize) {
        let across = self.panels.len().min(self.panels.len().isqrt().max(4));
        (across, self.panels.len().div_ceil(across))
    }

    /// The most columns and the most rows in a panel.
    pub fn largest_panel(&self) -> (usize, usize) {
        let sizes = self.panels.iter().map(|panel| (panel.width, panel.rows.len()));
        sizes.fold((1, 1), |most, size| (most.0.max(size.0), most.1.max(size.1)))
    }
}

impl<'a> Panel<'a> {
    fn new(rows: &'a [Row], outer: &[String]) -> Self {
        let title: Vec<String> = outer
            .iter()
            .zip(&rows[0].prefix)
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let filled = || rows.iter().filter(|row| !row.cells.is_empty());
        let left = filled().map(|row| &row.first).min().unwrap_or(&rows[0].first);
        // Rows that start far apart, as with `b=1000*a..1000*a+9`, are aligned at their starts.
        let near = 4 * rows.iter().map(|row| row.cells.len()).max().unwrap_or(0) + rows.len();
        let offset =
            |row: &Row| usize::try_from(&row.first - left).ok().filter(|&offset| offset <= near);
        let is_aligned = filled().all(|row| offset(row).is_some());
        let start =
            |row: &Row| offset(row).filter(|_| is_aligned && !row.cells.is_empty()).unwrap_or(0);
        let cells: Vec<_> = rows.iter().map(|row| (start(row), &row.cells[..])).collect();
        Self {
            title: title.join(" "),
            top: rows[0].prefix[outer.len()].clone(),
            stride: 1,
            left: is_aligned.then(|| left.clone()),
            width: cells.iter().map(|(start, cells)| start + cells.len()).max().unwrap_or(0),
            rows: cells,
        }
    }

    /// [`ILLEGAL`] also outside the row's range.
    pub fn cell(&self, row: usize, column: usize) -> u32 {
        let Some((start, cells)) = self.rows.get(row) else { return ILLEGAL };
        column.checked_sub(*start).and_then(|at| cells.get(at)).copied().unwrap_or(ILLEGAL)
    }

    pub fn row_label(&self, row: usize) -> String {
        if self.stride == 0 {
            String::new()
        } else {
            (&self.top + Int::from(row * self.stride)).to_string()
        }
    }

    pub fn column_label(&self, column: usize) -> String {
        self.left
            .as_ref()
            .map_or_else(|| column.to_string(), |left| (left + Int::from(column)).to_string())
    }

    /// The columns that get a label, at least `gap` apart and at round values where it can.
    pub fn labelled_columns(
        &self,
        gap: usize,
        shown: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        round_places(self.left.as_ref().unwrap_or(&Int::ZERO), gap, shown)
    }

    pub fn labelled_rows(&self, gap: usize) -> impl Iterator<Item = usize> + use<> {
        round_places(
            &if self.stride == 1 { self.top.clone() } else { Int::ZERO },
            gap,
            self.rows.len(),
        )
    }
}

fn round_places(first: &Int, gap: usize, count: usize) -> impl Iterator<Item = usize> + use<> {
    let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    let step = steps.into_iter().find(|&step| step >= gap).unwrap_or(gap);
    let skipped = crate::exact::integer::floor_div_rem(&-first, &step.into()).1;
    (usize::try_from(skipped).ok().filter(|&skipped| skipped < count).unwrap_or(0)..count)
        .step_by(step)
}

/// The place from which the cells repeat, and the least distance. They must do so at least three
/// times, and over the last half of the table. A constant tail is more often a gap than a law.
fn period(cells: &[u32]) -> Option<(usize, usize)> {
    let repeats_from = |period: usize| {
        let matching = cells
            .iter()
            .rev()
            .zip(cells.iter().rev().skip(period))
            .take_while(|(a, b)| a == b)
            .count();
        cells.len() - period - matching
    };
    (1..=LONGEST_PERIOD.min(cells.len() / 3))
        .map(|period| (repeats_from(period), period))
        .find(|&(from, period)| cells.len() - from >= (3 * period).max(cells.len() / 2).max(8))
        .filter(|&(_, period)| period > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_needs_evidence() {
        assert_eq!(period(&[7, 7, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0]), Some((2, 3)));
        assert_eq!(period(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9]), None);
    }
}
