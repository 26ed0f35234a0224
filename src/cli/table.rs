//! `whowins table`: values over ranges, as a heat map, text or picture.

use std::fmt::Write;

use clap::Args;
use serde_json::{Map, json};

use super::options::{Context, GameArgs, QueryArgs, Reader};
use super::output::{Output, Page, how, warn_if_uncertain};
use crate::error::Result;
use crate::solver::{Chart, Grid, ILLEGAL, Query, Solver, Tally};

#[derive(Args, Debug)]
pub struct Table {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    query: QueryArgs,
    /// Only count how often each value occurs
    #[arg(long)]
    summary: bool,
}

impl Table {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let bindings = self.game.bindings(&context.budget)?;
        let query = self.query.query(bindings.scope(self.query.mover.mover), &context.budget)?;
        let grid = Grid::new(&bindings, &|ranges| vec![20; ranges])?;
        let mut solver = Solver::new(&query)?;
        let mut text = String::new();
        if self.summary {
            for (value, count) in solver.tally(&grid)?.shown(&query.format)? {
                let _ = writeln!(text, "{value} {count}");
            }
            return Ok(text.into());
        }
        let chart = solver.chart(&grid)?;
        let labels = chart.labels(&query.format)?;
        for row in &chart.rows {
            let cells: Vec<&str> = row
                .cells
                .iter()
                .map(|&cell| labels.get(cell as usize).map_or(".", String::as_str))
                .collect();
            let _ = writeln!(text, "{}", cells.join(" "));
        }
        Ok(text.into())
    }
}
