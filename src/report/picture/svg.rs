//! The heat map as an SVG, with a title, axes and a legend.

use std::fmt::Write;

use textwrap::core::display_width;

use super::canvas::{Canvas, LETTER, LINE, PADDING};
use super::sheet::{Panel, Sheet};
use crate::budget::Budget;
use crate::error::{Result, abridged};
use crate::report::html::hex;
use crate::report::markup::Rgb;

/// The room for all panels across, and the least and greatest side of a cell.
const GOOD_WIDTH: usize = 900;
const CELL: (usize, usize) = (1, 26);
struct Drawing {
    canvas: Canvas,
    /// The side of a cell, and the room left of a panel.
    cell: usize,
    margin: usize,
}

pub fn svg(sheet: &Sheet, title: &str, budget: &Budget) -> Result<String> {
    let ((across, down), (columns, rows)) = (sheet.arrangement(), sheet.largest_panel());
    let labels = sheet
        .panels
        .iter()
        .flat_map(|panel| [0, panel.rows.len() - 1].map(|row| panel.row_label(row).len()));
    let margin = LETTER * labels.max().unwrap_or(0) + LINE + PADDING;
    let cell = (GOOD_WIDTH / (across * columns).max(rows)).clamp(CELL.0, CELL.1);
    let mut drawing = Drawing { canvas: Canvas::default(), cell, margin };
    let title = abridged(title, 120);
    drawing.canvas.text(PADDING, PADDING + LINE / 2, r#"font-weight="bold""#, &title);
    let (step_x, step_y) = (margin + columns * cell + PADDING, 3 * LINE + rows * cell + PADDING);
    for (at, panel) in sheet.panels.iter().enumerate() {
        let (x, y) = (margin + at % across * step_x, PADDING + 4 * LINE + at / across * step_y);
        drawing.axes(sheet, panel, x, y);
        drawing.cells(sheet, panel, x, y, budget)?;
    }
    let (mut x, y) = (margin, PADDING + LINE + down * step_y);
    for shade in sheet.shades.legend() {
        let label = abridged(&shade.label, 16);
        drawing.rectangle(x, y, 14, 14, shade.colour);
        drawing.canvas.text(x + 19, y + 11, "", &label);
        x += 19 + LETTER * display_width(&label) + PADDING;
    }
    let (wide, high) = (
        (across * step_x).max(x).max(2 * PADDING + (LETTER + 1) * display_width(&title)),
        y + 14 + PADDING,
    );
    Ok(drawing.canvas.finish(wide, high, &title, "crispEdges"))
}

impl Drawing {
    fn rectangle(&mut self, x: usize, y: usize, width: usize, height: usize, colour: Rgb) {
        let _ = writeln!(
            self.canvas.body,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#,
            hex(colour)
        );
    }

    fn axes(&mut self, sheet: &Sheet, panel: &Panel, x: usize, y: usize) {
        const NAME: &str = r#"text-anchor="middle" font-style="italic""#;
        let (cell, middle) = (self.cell, x + panel.width * self.cell / 2);
        self.canvas.text(
            middle,
            y - 2 * LINE - 4,
            r#"text-anchor="middle" font-weight="bold""#,
            &panel.title,
        );
        self.canvas.text(middle, y - LINE - 4, NAME, &sheet.across);
        let (left, centre) = (x - self.margin + LINE, y + panel.rows.len() * cell / 2);
        let angle = if display_width(&sheet.down) > 2 { -90 } else { 0 };
        self.canvas.text(
            left,
            centre,
            &format!(r#"{NAME} transform="rotate({angle} {left} {centre})""#),
            &sheet.down,
        );
        let widest = panel.column_label(0).len().max(panel.column_label(panel.width).len());
        for column in panel.labelled_columns(((widest + 1) * LETTER).div_ceil(cell), panel.width) {
            self.canvas.text(
                x + column * cell + cell / 2,
                y - 5,
                r#"text-anchor="middle""#,
                panel.column_label(column),
            );
        }
        for row in panel.labelled_rows(LINE.div_ceil(cell)) {
            self.canvas.text(
                x - 5,
                y + row * cell + cell / 2 + 4,
                r#"text-anchor="end""#,
                panel.row_label(row),
            );
        }
    }

    fn cells(
        &mut self,
        sheet: &Sheet,
        panel: &Panel,
        x: usize,
        y: usize,
        budget: &Budget,
    ) -> Result<()> {
        let cell = self.cell;
        let has_labels = cell >= 14
            && sheet
                .shades
                .used()
                .all(|shade| shade.label.len() * LETTER + 2 <= cell && shade.label != "win");
        for (row, &(start, cells)) in panel.rows.iter().enumerate() {
            budget.check()?;
            budget.fits(3 * self.canvas.body.len() as u64)?;
            let (mut left, top) = (x + start * cell, y + row * cell);
            for run in cells.chunk_by(|a, b| a == b) {
                if let Some(shade) = sheet.shades.of(run[0]) {
                    self.rectangle(left, top, run.len() * cell, cell, shade.colour);
                    for at in (0..run.len()).take_while(|_| has_labels) {
                        let style = format!(r#"text-anchor="middle" fill="{}""#, hex(shade.ink()));
                        self.canvas.text(
                            left + at * cell + cell / 2,
                            top + cell / 2 + 4,
                            &style,
                            &shade.label,
                        );
                    }
                }
                left += run.len() * cell;
            }
        }
        Ok(())
    }
}
