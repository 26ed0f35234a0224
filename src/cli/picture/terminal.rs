//! The heat map in a terminal, which reads as well without colour.

use std::fmt::Write;
use std::io::{self, IsTerminal};

use anstyle::{Ansi256Color, Color, RgbColor, Style};

use super::shades::{Rgb, Shade, Shades};
use super::sheet::{Panel, Sheet};
use crate::cli::output::{BOLD, DIM, styled, width, window};
use crate::error::abridged;
use crate::rules::Outcome;

/// A terminal scrolls, but nobody reads more rows than this.
const MOST_ROWS: usize = 300;
const GAP: usize = 3;

pub struct Screen {
    pub columns: usize,
    pub rows: usize,
    /// A pipe or a file gets all cells, however wide.
    crops: bool,
    has_colour: bool,
    has_true_colour: bool,
}

impl Screen {
    pub fn detect() -> Self {
        let (columns, rows) = window();
        Self {
            columns,
            rows,
            crops: io::stdout().is_terminal(),
            has_colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            has_true_colour: std::env::var("COLORTERM")
                .is_ok_and(|kind| kind == "truecolor" || kind == "24bit"),
        }
    }

    /// How many cells fit beside a row's label.
    pub fn room(&self, shades: &Shades) -> usize {
        (self.columns - 10) / (self.widest_mark(shades) + 1)
    }

    fn widest_mark(&self, shades: &Shades) -> usize {
        shades.used().map(|shade| width(&self.mark(shade))).max().unwrap_or(1)
    }

    fn mark(&self, shade: &Shade) -> String {
        match shade.outcome {
            Some(Outcome::Lose) if self.has_colour && shade.label == "0" => "0".to_owned(),
            Some(outcome) => ["L", "D", "·"][outcome as usize].to_owned(),
            None => abridged(&shade.label, 24),
        }
    }

    fn paint(&self, shade: &Shade, text: &str) -> String {
        if !self.has_colour {
            return text.to_owned();
        }
        let colour = |[red, green, blue]: Rgb| -> Option<Color> {
            // The nearest of the levels 0, 95, 135, ... 255 of the 256-colour cube.
            let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
            let indexed = Ansi256Color(16 + 36 * level(red) + 6 * level(green) + level(blue));
            Some(if self.has_true_colour {
                RgbColor(red, green, blue).into()
            } else {
                indexed.into()
            })
        };
        styled(Style::new().bg_color(colour(shade.colour)).fg_color(colour(shade.ink())), text)
    }
}

/// The panels side by side as far as they fit, and the legend. Also says whether any cell is left out.
pub fn heat_map(sheet: &Sheet, screen: &Screen) -> (String, bool) {
    let (mut text, mut band, mut is_cropped) = (String::new(), Vec::<String>::new(), false);
    let mut rows_left = if screen.crops { MOST_ROWS } else { usize::MAX };
    for panel in &sheet.panels {
        let painter = Painter::new(sheet, panel, screen, rows_left);
        is_cropped |= painter.columns < panel.width || painter.rows < panel.rows.len();
        if rows_left == 0 {
            break;
        }
        let lines = painter.lines();
        let [used, needed] =
            [&band, &lines].map(|lines| lines.iter().map(|line| width(line)).max().unwrap_or(0));
        if used > 0 && used + GAP + needed > screen.columns {
            rows_left = rows_left.saturating_sub(band.len());
            text += &(std::mem::take(&mut band).join("\n") + "\n\n");
        }
        let indent = if band.is_empty() { 0 } else { used + GAP };
        band.resize(band.len().max(lines.len()), String::new());
        for (row, line) in band.iter_mut().zip(lines) {
            *row += &(" ".repeat(indent - width(row)) + &line);
        }
    }
    text += &band.join("\n");
    let entry = |shade: &Shade| {
        let mark = screen.mark(shade);
        let meaning = shade.outcome.map_or(String::new(), |outcome| match shade.label.as_str() {
            "0" if mark != "0" => " 0, a loss".to_owned(),
            _ => format!(" {outcome}"),
        });
        (screen.has_colour || !meaning.is_empty())
            .then(|| screen.paint(shade, &format!(" {mark} ")) + &meaning)
    };
    let mut room = screen.columns;
    let legend = sheet.shades.legend().into_iter().filter_map(entry);
    let legend: Vec<String> = legend
        .take_while(|entry| room.checked_sub(width(entry) + 2).map(|left| room = left).is_some())
        .collect();
    if !legend.is_empty() {
        let _ = write!(text, "\n\n{}", legend.join("  "));
    }
    (text, is_cropped)
}

struct Painter<'a> {
    sheet: &'a Sheet<'a>,
    panel: &'a Panel<'a>,
    screen: &'a Screen,
    /// The widths of the row labels and of a cell.
    margin: usize,
    cell: usize,
    /// Whether only colour shows a cell's value, since its digits would not fit.
    is_dense: bool,
    /// How much of the panel is shown.
    columns: usize,
    rows: usize,
}

impl<'a> Painter<'a> {
    fn new(
        sheet: &'a Sheet<'a>,
        panel: &'a Panel<'a>,
        screen: &'a Screen,
        most_rows: usize,
    ) -> Self {
        let rows = panel.rows.len().min(most_rows);
        let labels = [0, rows.saturating_sub(1)].map(|row| panel.row_label(row).len());
        let margin = labels[0].max(labels[1]).max(width(&corner(sheet)));
        let room =
            if screen.crops { screen.columns.saturating_sub(margin + 1) } else { usize::MAX };
        let mark = screen.widest_mark(&sheet.shades);
        let fits = |cell: usize| cell * panel.width <= room;
        let cell = match mark {
            _ if fits(mark + 1) => mark + 1,
            _ if screen.has_colour && fits(2) && mark <= 4 => 2,
            1 => 1,
            2..=4 if screen.has_colour => 1,
            _ => mark + 1,
        };
        Self {
            sheet,
            panel,
            screen,
            margin,
            cell,
            is_dense: cell <= mark && mark > 1,
            columns: panel.width.min(room / cell),
            rows,
        }
    }

    fn lines(&self) -> Vec<String> {
        let title = (!self.panel.title.is_empty()).then(|| styled(BOLD, &self.panel.title));
        let rows = (0..self.rows).map(|row| self.row(row));
        title.into_iter().chain([self.header()]).chain(rows).collect()
    }

    fn header(&self) -> String {
        let widest = [0, self.columns.saturating_sub(1)]
            .map(|column| self.panel.column_label(column).len())
            .into_iter()
            .max()
            .unwrap_or(1);
        let mut text = String::new();
        // A label ends over its cell, or starts over it if it is the wider.
        for column in self.panel.labelled_columns((widest + 1).div_ceil(self.cell), self.columns) {
            let label = self.panel.column_label(column);
            let start = column * self.cell + self.cell.saturating_sub(label.len());
            if text.is_empty()
                || start > text.len() && start + label.len() <= self.columns * self.cell
            {
                text += &(" ".repeat(start - text.len()) + &label);
            }
        }
        let corner = corner(self.sheet);
        styled(DIM, format_args!("{}{corner} {text}", " ".repeat(self.margin - width(&corner))))
    }

    fn row(&self, row: usize) -> String {
        let label = self.panel.row_label(row);
        let mut text = styled(DIM, " ".repeat(self.margin - label.len()) + &label) + " ";
        let cells: Vec<u32> =
            (0..self.columns).map(|column| self.panel.cell(row, column)).collect();
        for run in cells.chunk_by(|a, b| a == b) {
            let shade = self.sheet.shades.of(run[0]);
            let shown = shade.filter(|shade| !self.is_dense || shade.outcome.is_some());
            let mark = shown.map_or(String::new(), |shade| self.screen.mark(shade));
            let cells = (" ".repeat(self.cell - width(&mark)) + &mark).repeat(run.len());
            text += &shade.map_or(cells.clone(), |shade| self.screen.paint(shade, &cells));
        }
        text.trim_end().to_owned()
    }
}

/// As in `a\b`: what the rows count, and then the columns.
fn corner(sheet: &Sheet) -> String {
    match (sheet.down.as_str(), sheet.across.as_str()) {
        ("", across) => across.to_owned(),
        (down, "+") => format!("{down} +"),
        (down, across) => format!("{down}\\{across}"),
    }
}
