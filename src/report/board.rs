//! Strings and grids: a board drawn as a board, and a move as what it changes.

use super::markup::{Align, Text, code, faint, strong, text};
use crate::error::abridged;
use crate::rules::{self, Rules, Value, Variable};

/// A grid with more rows or columns is not drawn.
const LARGEST_SIDE: usize = 30;
/// A move that changes more cells is shown by its result.
const MOST_CHANGES: usize = 8;

/// A row and a column, both from 0 as in the rules.
pub type Cell = (usize, usize);

fn rows(variable: &Variable, value: &Value) -> Option<Vec<Vec<char>>> {
    let Some(rules::Text::Rows(_)) = variable.declared.text() else { return None };
    value.items().iter().map(|row| row.items().iter().map(Value::to_char).collect()).collect()
}

/// The cells of a grid that differ, with their new characters. `None` if its shape changes.
fn changes(variable: &Variable, before: &Value, after: &Value) -> Option<Vec<(Cell, char)>> {
    let [before, after] = [rows(variable, before)?, rows(variable, after)?];
    let keeps_shape = before.iter().map(Vec::len).eq(after.iter().map(Vec::len));
    let changed = after.iter().enumerate().flat_map(|(row, line)| {
        line.iter().enumerate().map(move |(column, &new)| ((row, column), new))
    });
    keeps_shape
        .then(|| changed.filter(|&((row, column), new)| before[row][column] != new).collect())
}

/// The cells that a move changes, in all of the state's grids.
pub fn changed_cells(rules: &Rules, before: &[Value], after: &[Value]) -> Vec<Cell> {
    let values = rules.state_variables().zip(before.iter().zip(after));
    let changed = values.filter_map(|(variable, (before, after))| changes(variable, before, after));
    changed.flatten().map(|(cell, _)| cell).collect()
}

/// A move on a board, as in "(0,0) and (1,0) become '#'". `None` for any other move.
pub fn change_of_cells(rules: &Rules, before: &[Value], after: &[Value]) -> Option<Text> {
    let mut clauses = Vec::new();
    let mut others = Vec::new();
    for (variable, (before, after)) in rules.state_variables().zip(before.iter().zip(after)) {
        let changed = changes(variable, before, after).filter(|all| all.len() <= MOST_CHANGES);
        match changed {
            Some(changed) => clauses.extend(by_character(changed)),
            None if before == after => {}
            None => {
                let value = variable.declared.show_briefly(after, 120);
                others.push(code(format!("{}={value}", variable.name)));
            }
        }
    }
    (!clauses.is_empty()).then(|| Text::join(clauses.into_iter().chain(others), ", "))
}

fn by_character(mut changed: Vec<(Cell, char)>) -> Vec<Text> {
    changed.sort_by_key(|&(cell, new)| (new, cell));
    let clause = |group: &[(Cell, char)]| {
        let cells = group.iter().map(|((row, column), _)| code(format!("({row},{column})")));
        let verb = if group.len() == 1 { " becomes " } else { " become " };
        text![Text::join(cells, " "), verb, code(format!("{:?}", group[0].1))]
    };
    changed.chunk_by(|a, b| a.1 == b.1).map(clause).collect()
}

/// What a move does to the one string that it changes, as in ` (deletes "01" at 2)`, or nothing.
pub fn change_of_string(rules: &Rules, before: &[Value], after: &[Value]) -> String {
    let mut changed = rules.state_variables().zip(before.iter().zip(after)).filter(
        |(variable, (before, after))| {
            matches!(variable.declared.text(), Some(rules::Text::String(_))) && before != after
        },
    );
    let (Some((_, (before, after))), None) = (changed.next(), changed.next()) else {
        return String::new();
    };
    let [before, after] = [before.items(), after.items()];
    let start = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
    let end = ends.take_while(|(old, new)| old == new).count();
    let [old, new] = [before, after].map(|items| {
        let middle: String =
            items[start..items.len() - end].iter().filter_map(Value::to_char).collect();
        abridged(&middle, 24)
    });
    match (old.is_empty(), new.is_empty()) {
        (_, true) => format!(" (deletes {old:?} at {start})"),
        (true, _) => format!(" (inserts {new:?} at {start})"),
        _ => format!(" ({old:?} at {start} becomes {new:?})"),
    }
}

/// The state's grids, each on lines of its own after a line end, with the `marked` cells in brackets.
pub fn drawing(rules: &Rules, position: &[Value], marked: &[Cell]) -> Text {
    let mut text = Text::default();
    for rows in rules.state_variables().zip(position).filter_map(|(each, value)| rows(each, value))
    {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if columns == 0 || columns.max(rows.len()) > LARGEST_SIDE {
            continue;
        }
        let margin = (rows.len() - 1).to_string().len();
        let header: String = (0..columns).map(|column| format!(" {}", column % 10)).collect();
        text.push(text!["\n", " ".repeat(margin + 1), faint(header)]);
        for (row, line) in rows.iter().enumerate() {
            text.push(text!["\n", faint(row).padded(margin, Align::Right), " "]);
            text.push(drawn_row(line, |column| marked.contains(&(row, column))));
        }
    }
    text
}

/// The brackets stand in the gaps between cells, so that the columns stay straight.
fn drawn_row(line: &[char], is_marked: impl Fn(usize) -> bool) -> Text {
    let mut text = Text::default();
    let mut is_open = false;
    for column in 0..=line.len() {
        let marks = is_marked(column);
        text.push(match (is_open, marks) {
            (false, true) => "[",
            (true, false) => "]",
            _ => " ",
        });
        is_open = marks;
        if let Some(&cell) = line.get(column) {
            text.push(if marks { strong(cell) } else { cell.to_string().into() });
        }
    }
    text
}
