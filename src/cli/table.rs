//! `whowins table`: values over ranges, as a heat map, text or picture.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Map, json};

use super::listing::{self, Numerals};
use super::options::{Context, GameArgs, QueryArgs, Reader};
use super::output::{BOLD, DIM, Output, Page, how, short_number, styled, warn_if_uncertain, width};
use super::picture::{self, Screen, Sheet};
use super::{files, words};
use crate::error::{Error, Result, printable};
use crate::exact::{Fraction, Int, format};
use crate::plan::{Bindings, Chart, Grid, Planner, Query, Tally};
use crate::rules::{Domain, Quantity};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins table wythoff
  whowins table piece k=1..4 n=1..20 m=1..20 -o piece.svg
  whowins table kayles n=0..119 --value grundy
  whowins table wythoff a=0..30 b=a..50 --losing zeckendorf")]
pub struct Table {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    query: QueryArgs,
    /// Only count how often each value occurs
    #[arg(long)]
    summary: bool,
    /// Only list the losing positions, in these digits
    #[arg(long, value_name = "DIGITS", conflicts_with = "summary")]
    losing: Option<Numerals>,
    /// Write a .csv, .json, .png or .svg file
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["summary", "losing"])]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum FileKind {
    Csv,
    Json,
    Png,
    Svg,
}

impl Table {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let bindings = self.game.bindings(&context.budget)?;
        let query = self.query.query(bindings.scope(self.query.mover.mover), &context.budget)?;
        let file = self
            .output
            .as_deref()
            .map(|path| FileKind::of(path).map(|kind| (path, kind)))
            .transpose()?;
        if self.losing.is_some() && !matches!(query.quantity, Quantity::Outcome | Quantity::Grundy)
        {
            return Err(Error::input("`--losing` needs `--value outcome` or `--value grundy`"));
        }
        let (grid, mut solver) = (fitted_grid(&bindings, &query)?, Planner::new(&query)?);
        if self.summary {
            return summary(&solver.tally(&grid)?, &query, context.reader);
        }
        let chart = solver.chart(&grid)?;
        if context.reader == Reader::Script {
            warn_if_uncertain(&chart.basis);
        }
        match (file, self.losing, context.reader) {
            (Some((path, kind)), ..) => save(&chart, &query, path, kind, context.reader),
            (_, Some(numerals), reader) => Ok(losses(&chart, &query, numerals, reader)),
            (.., Reader::Script) => listing::bare(&chart, &query).map(Output::from),
            (.., Reader::Json) => listing::json(&chart, &query).map(Output::from),
            (.., Reader::Person) => page(&chart, &query).map(|page| page.finish()),
        }
    }
}

impl FileKind {
    fn of(path: &Path) -> Result<Self> {
        let kind = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Self::Csv,
            Some("json") => Self::Json,
            Some("png") => Self::Png,
            Some("svg") => Self::Svg,
            _ => {
                return Err(Error::input(format!(
                    "the name {} must end in .csv, .json, .png or .svg",
                    path.display()
                )));
            }
        };
        files::check_writable(path).map(|()| kind)
    }
}

/// The bindings' grid, in which each free name gets a range that fits the terminal.
pub fn fitted_grid(bindings: &Bindings, query: &Query) -> Result<Grid> {
    let screen = Screen::detect();
    // Other values are wide, and other positions multiply too fast.
    let is_compact = matches!(query.quantity, Quantity::Outcome | Quantity::Grundy)
        && query.rules().state_variables().all(|each| each.domain == Domain::Int);
    let cell = if query.quantity == Quantity::Outcome { 2 } else { 3 };
    let (columns, rows) = (((screen.columns - 8) / cell).min(50), (screen.rows - 10).min(40));
    Grid::new(bindings, &|ranges| match ranges {
        _ if !is_compact => vec![if ranges > 2 { 3 } else { 8 }; ranges],
        0 | 1 => vec![if query.quantity == Quantity::Grundy { 180 } else { 120 }],
        2 => vec![rows, columns],
        _ => {
            [vec![1; ranges - 3], vec![4, rows.min(12), ((screen.columns / 2 - 10) / cell).min(12)]]
                .concat()
        }
    })
}

fn title(query: &Query) -> String {
    let noun = ["Outcomes", "Grundy values", "Lengths", "Chances to win", "Scores"]
        [query.quantity as usize];
    let rules = query.rules();
    let bound =
        [false, true].map(|is_state| words::bound(rules, &query.scope.slots, is_state)).join(" ");
    let mover = if rules.traits.partisan {
        format!(", {} to move", query.scope.mover)
    } else {
        String::new()
    };
    let with =
        if bound.trim().is_empty() { String::new() } else { format!(", with {}", bound.trim()) };
    let game = if rules.source.name == "-e" { "these rules" } else { &rules.source.name };
    printable(&format!("{noun} of {game}{with}{mover}"))
}

fn is_empty(chart: &Chart) -> bool {
    chart.rows.iter().all(|row| row.cells.is_empty())
}

/// The heat map, and the facts under it.
pub fn page(chart: &Chart, query: &Query) -> Result<Page> {
    if is_empty(chart) {
        return Ok(Page::new("The ranges hold no position."));
    }
    let screen = Screen::detect();
    let sheet = Sheet::new(chart, query, |shades| screen.room(shades))?;
    let (map, is_cropped) = picture::heat_map(&sheet, &screen);
    let mut page = Page::new(format!("{}\n\n{map}", styled(BOLD, title(query))));
    if let Some((from, period)) = &sheet.period {
        let name = &chart.names[0];
        page.fact(
            "Pattern",
            format!("period {period} from {name}={from} on, as far as this table goes"),
        );
    }
    if is_cropped {
        page.fact(
            "Cropped",
            "to fit the window: `-o table.png` draws all cells, and `-q` prints them",
        );
    }
    page.fact("How", how(&chart.basis));
    words::add_game(&mut page, query.rules());
    Ok(page)
}

fn save(
    chart: &Chart,
    query: &Query,
    path: &Path,
    kind: FileKind,
    reader: Reader,
) -> Result<Output> {
    let sheet = |room: usize| match is_empty(chart) {
        true => Err(Error::input("the ranges hold no position, so there is nothing to draw")),
        false => Sheet::new(chart, query, |_| room),
    };
    let bytes = match kind {
        FileKind::Csv => listing::csv(chart, query)?.into_bytes(),
        FileKind::Json => listing::json(chart, query)?.into_bytes(),
        FileKind::Png => picture::png(&sheet(4000)?, &query.budget)?,
        FileKind::Svg => picture::svg(&sheet(400)?, &title(query), &query.budget)?.into_bytes(),
    };
    files::write_whole(path, &bytes)?;
    let name = path.display().to_string();
    Ok(match reader {
        Reader::Script => Output::default(),
        Reader::Json => {
            Output::json(&json!({ "file": name, "status": chart.basis.status().to_string() }))
        }
        Reader::Person => {
            let mut page =
                Page::new(format!("{}: written to {}.", title(query), words::code(&name)));
            if let (FileKind::Png, [.., down, across]) = (kind, &chart.names[..]) {
                page.fact(
                    "Picture",
                    format!("{down} runs down and {across} across; a loss is amber"),
                );
            }
            page.fact("How", how(&chart.basis)).finish()
        }
    })
}

fn summary(tally: &Tally, query: &Query, reader: Reader) -> Result<Output> {
    let counts = tally.shown(&query.format)?;
    Ok(match reader {
        Reader::Script => {
            warn_if_uncertain(&tally.basis);
            counts
                .iter()
                .map(|(value, count)| format!("{value} {count}\n"))
                .collect::<String>()
                .into()
        }
        Reader::Json => {
            let counts: Map<_, _> = counts
                .into_iter()
                .map(|(value, count)| (value, count.to_string().into()))
                .collect();
            Output::json(
                &json!({ "counts": counts, "status": tally.basis.status().to_string(), "method": tally.basis.method() }),
            )
        }
        Reader::Person => {
            let total: Int = counts.iter().map(|(_, count)| count).sum();
            let rows = counts.iter().map(|(value, count)| {
                let share = Fraction::from(count * Int::from(100)) / Fraction::from(total.clone());
                vec![short_number(value), count.to_string(), format::decimal(&share, 2) + "%"]
            });
            let table = columns(&[query.quantity.name(), "positions", "share"], rows.collect());
            Page::new(format!("{}: {total} positions\n\n{table}", styled(BOLD, title(query))))
                .fact("How", how(&tally.basis))
                .finish()
        }
    })
}

fn losses(chart: &Chart, query: &Query, numerals: Numerals, reader: Reader) -> Output {
    let rows = listing::losses(chart, query, numerals);
    match reader {
        Reader::Script => rows.iter().map(|row| row.join(" ") + "\n").collect::<String>().into(),
        Reader::Json => Output::json(
            &json!({ "names": chart.names, "rows": rows, "status": chart.basis.status().to_string() }),
        ),
        Reader::Person => {
            let mut names: Vec<&str> = chart.names.iter().map(String::as_str).collect();
            let mut all = listing::losses(chart, query, Numerals::Decimal);
            if !matches!(numerals, Numerals::Decimal) {
                names.extend_from_within(..);
                all.iter_mut().zip(rows).for_each(|(decimal, other)| decimal.extend(other));
            }
            let headline =
                format!("{}: {} losing positions", styled(BOLD, title(query)), all.len());
            Page::new(format!("{headline}\n\n{}", columns(&names, all)))
                .fact("How", how(&chart.basis))
                .finish()
        }
    }
}

/// Rows under a header, aligned on the right.
fn columns(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let widest =
        |at: usize| rows.iter().map(|row| width(&row[at])).fold(width(header[at]), usize::max);
    let widths: Vec<usize> = (0..header.len()).map(widest).collect();
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        cells
            .zip(&widths)
            .map(|(cell, room)| " ".repeat(2 + room - width(cell)) + cell)
            .collect::<String>()
    };
    let mut text = styled(DIM, line(&mut header.iter().copied()));
    for row in &rows {
        let _ = write!(text, "\n{}", line(&mut row.iter().map(String::as_str)));
    }
    text
}
