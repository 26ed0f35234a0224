//! The heat map as data, for a front end that draws it and lets people point at its cells.

use serde::Serialize;

use super::shades::Shade;
use super::sheet::{Panel, Sheet};
use crate::exact::Int;
use crate::plan::{Chart, ILLEGAL};
use crate::report::html::hex;

#[derive(Serialize)]
pub struct Layout {
    /// The names that have ranges, outermost first.
    names: Vec<String>,
    /// What the rows and the columns count.
    down: String,
    across: String,
    panels: Vec<PanelJson>,
    /// What the numbers in the cells stand for.
    shades: Vec<ShadeJson>,
    legend: Vec<ShadeJson>,
}

#[derive(Serialize)]
struct PanelJson {
    title: String,
    /// Their labels.
    columns: Vec<String>,
    rows: Vec<RowJson>,
}

#[derive(Serialize)]
struct RowJson {
    label: String,
    /// The column of the first cell.
    indent: usize,
    /// The values of the names there. The last rises by 1 with each cell.
    first: Vec<String>,
    /// `None` for an illegal position.
    cells: Vec<Option<u32>>,
}

#[derive(Serialize)]
struct ShadeJson {
    label: String,
    fill: String,
    ink: String,
}

pub fn layout(sheet: &Sheet, chart: &Chart) -> Layout {
    // A single range is wrapped into several rows. Otherwise the rows are those of the chart.
    let wrapped = if chart.names.len() < 2 { sheet.panels[0].rows.len() } else { 1 };
    let width = sheet.panels[0].width;
    let mut firsts = chart.rows.iter().flat_map(|row| {
        (0..wrapped).map(move |line| {
            let last = &row.first + Int::from(line * width);
            let values = row.prefix.iter().chain([&last]).take(chart.names.len());
            Vec::from_iter(values.map(Int::to_string))
        })
    });
    let shade = |shade: &Shade| ShadeJson {
        label: shade.label.clone(),
        fill: hex(shade.colour),
        ink: hex(shade.ink()),
    };
    let cells = 0..chart.palette.len() as u32;
    Layout {
        names: chart.names.clone(),
        down: sheet.down.clone(),
        across: sheet.across.clone(),
        panels: sheet.panels.iter().map(|each| panel(each, &mut firsts)).collect(),
        shades: cells.filter_map(|cell| sheet.shades.of(cell)).map(shade).collect(),
        legend: sheet.shades.legend().into_iter().map(shade).collect(),
    }
}

fn panel(panel: &Panel, firsts: &mut dyn Iterator<Item = Vec<String>>) -> PanelJson {
    let rows = panel.rows.iter().enumerate().zip(firsts);
    let rows = rows.map(|((at, &(indent, cells)), first)| RowJson {
        label: panel.row_label(at),
        indent,
        first,
        cells: cells.iter().map(|&cell| (cell != ILLEGAL).then_some(cell)).collect(),
    });
    PanelJson {
        title: panel.title.clone(),
        columns: (0..panel.width).map(|column| panel.column_label(column)).collect(),
        rows: rows.collect(),
    }
}
