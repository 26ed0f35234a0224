//! The heat map in a fixed-width font, which reads as well without colour.

use textwrap::core::display_width;

use super::shades::{Shade, Shades};
use super::sheet::{Panel, Sheet};
use crate::error::abridged;
use crate::report::markup::{Align, Style, Text, faint, strong, text};
use crate::report::view::Screen;
use crate::rules::Outcome;

/// A screen scrolls, but nobody reads more rows than this.
const MOST_ROWS: usize = 300;
const GAP: usize = 3;

/// How many cells fit beside a row's label.
pub fn room(shades: &Shades, screen: &Screen) -> usize {
    (screen.columns - 10) / (widest_mark(shades, screen) + 1)
}

fn widest_mark(shades: &Shades, screen: &Screen) -> usize {
    shades.used().map(|shade| display_width(&mark(shade, screen))).max().unwrap_or(1)
}

fn mark(shade: &Shade, screen: &Screen) -> String {
    match shade.outcome {
        Some(Outcome::Lose) if screen.has_colour && shade.label == "0" => "0".to_owned(),
        Some(outcome) => ["L", "D", "·"][outcome as usize].to_owned(),
        None => abridged(&shade.label, 24),
    }
}

fn paint(shade: &Shade, text: &str, screen: &Screen) -> Text {
    let cell = Style::Cell { fill: shade.colour, ink: shade.ink() };
    if screen.has_colour { cell.of(text) } else { text.into() }
}

/// The panels side by side as far as they fit, and the legend. Also says whether any cell is left out.
pub fn heat_map(sheet: &Sheet, screen: &Screen) -> (Text, bool) {
    let mut bands = Vec::new();
    let mut band = Vec::<Text>::new();
    let mut is_cropped = false;
    let mut rows_left = if screen.cropping.is_some() { MOST_ROWS } else { usize::MAX };
    for panel in &sheet.panels {
        let painter = Painter::new(sheet, panel, screen, rows_left);
        is_cropped |= painter.columns < panel.width || painter.rows < panel.rows.len();
        if rows_left == 0 {
            break;
        }
        let lines = painter.lines();
        let [used, needed] =
            [&band, &lines].map(|lines| lines.iter().map(Text::width).max().unwrap_or(0));
        if used > 0 && used + GAP + needed > screen.columns {
            rows_left = rows_left.saturating_sub(band.len());
            bands.push(Text::join(std::mem::take(&mut band), "\n"));
        }
        let indent = if band.is_empty() { 0 } else { used + GAP };
        band.resize(band.len().max(lines.len()), Text::default());
        for (row, line) in band.iter_mut().zip(lines) {
            *row = text![row.padded(indent, Align::Left), line];
        }
    }
    bands.push(Text::join(band, "\n"));
    bands.extend(legend(&sheet.shades, screen));
    (Text::join(bands, "\n\n"), is_cropped)
}

/// As many entries as fit on a line. A number without a colour needs none.
fn legend(shades: &Shades, screen: &Screen) -> Option<Text> {
    let entry = |shade: &Shade| {
        let mark = mark(shade, screen);
        let meaning = shade.outcome.map_or(String::new(), |outcome| match shade.label.as_str() {
            "0" if mark != "0" => " 0, a loss".to_owned(),
            _ => format!(" {outcome}"),
        });
        (screen.has_colour || !meaning.is_empty())
            .then(|| text![paint(shade, &format!(" {mark} "), screen), meaning])
    };
    let mut used = 0;
    let entries = shades.legend().into_iter().filter_map(entry).take_while(|entry| {
        used += entry.width() + 2;
        used <= screen.columns
    });
    Some(Text::join(entries, "  ")).filter(|legend| legend.width() > 0)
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
        let margin = labels[0].max(labels[1]).max(display_width(&corner(sheet)));
        let room = if screen.cropping.is_some() {
            screen.columns.saturating_sub(margin + 1)
        } else {
            usize::MAX
        };
        let mark = widest_mark(&sheet.shades, screen);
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

    fn lines(&self) -> Vec<Text> {
        let title = (!self.panel.title.is_empty()).then(|| strong(&self.panel.title));
        let rows = (0..self.rows).map(|row| self.row(row));
        title.into_iter().chain([self.header()]).chain(rows).collect()
    }

    fn header(&self) -> Text {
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
        text![faint(corner(self.sheet)).padded(self.margin, Align::Right), " ", faint(text)]
    }

    fn row(&self, row: usize) -> Text {
        let mut text =
            text![faint(self.panel.row_label(row)).padded(self.margin, Align::Right), " "];
        let cells: Vec<u32> =
            (0..self.columns).map(|column| self.panel.cell(row, column)).collect();
        for run in cells.chunk_by(|a, b| a == b) {
            let shade = self.sheet.shades.of(run[0]);
            let shown = shade.filter(|shade| !self.is_dense || shade.outcome.is_some());
            let mark = shown.map_or(String::new(), |shade| mark(shade, self.screen));
            let cells = (" ".repeat(self.cell - display_width(&mark)) + &mark).repeat(run.len());
            text.push(
                shade.map_or_else(|| Text::from(&cells), |shade| paint(shade, &cells, self.screen)),
            );
        }
        text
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
