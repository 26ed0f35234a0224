//! The rows of `--batch`: a position in each, under a header or in a known order.

use super::data::DataFile;
use super::rows::{self, Row, at_line, is_missing, is_word};
use crate::error::{Error, Result, abridged};
use crate::plan::Start;
use crate::rules::{Scope, Slot, normal_name};

pub struct Batch {
    /// The scope given, with the names of all columns free.
    pub scope: Scope,
    pub starts: Vec<Start>,
    /// The line of each start.
    pub lines: Vec<usize>,
}

/// The variable of each column, or `None` for a column that is ignored.
type Columns = Vec<Option<usize>>;

impl Batch {
    pub fn read(
        file: &mut DataFile,
        text: &str,
        scope: &Scope,
        order: Option<&str>,
    ) -> Result<Self> {
        let text = rows::plain_text(text);
        let mut table = rows::rows(&text).peekable();
        let mut preamble = Vec::new();
        let mut header = None;
        while header.is_none()
            && let Some(row) =
                table.next_if(|row| row.cells.iter().any(|cell| is_word(cell) && !cell.is_empty()))
        {
            match header_columns(&row.cells, scope) {
                Some(columns) => header = Some((row, columns)),
                None => preamble.push(row),
            }
        }
        let ordered = order.map(|order| ordered_columns(order, scope)).transpose()?;
        let columns = match header {
            Some((row, columns)) => {
                check_header(file, &row, &columns, ordered.as_ref(), scope)
                    .map_err(|error| at_line(file.name, row.line, error))?;
                columns
            }
            None => {
                let columns =
                    ordered.unwrap_or_else(|| scope.free().into_iter().map(Some).collect());
                for row in &preamble {
                    check_title(row, columns.len(), order.is_some(), scope)
                        .map_err(|error| at_line(file.name, row.line, error))?;
                }
                columns
            }
        };
        if columns.is_empty() {
            return Err(Error::input(
                "every name has a value already, so the rows have none to give",
            )
            .help("free a name that has a default with `NAME=..`, or name it in `--columns`"));
        }
        let mut batch = Self { scope: scope.clone(), starts: Vec::new(), lines: Vec::new() };
        columns.iter().flatten().for_each(|&variable| batch.scope.slots[variable] = Slot::Free);
        for row in table {
            file.budget.fits_items::<[Slot; 16]>(batch.starts.len())?;
            batch.add(file, &row, &columns)?;
        }
        if batch.starts.is_empty() {
            file.warnings.push(Error::input(format!("{} has no rows of values", file.name)));
        }
        Ok(batch)
    }

    fn add(&mut self, file: &DataFile, row: &Row, columns: &Columns) -> Result<()> {
        if row.cells.len() != columns.len() {
            let names = names(columns.iter().flatten().copied(), &self.scope);
            let error = Error::input(format!(
                "expected {} values ({names}), found {}",
                columns.len(),
                row.cells.len()
            ));
            let could_count = self.starts.is_empty() && row.cells.len() < columns.len();
            let error = if could_count {
                error.help("if this line is a count of the rows, remove it")
            } else {
                error
            };
            return Err(at_line(file.name, row.line, error));
        }
        let mut slots = self.scope.slots.clone();
        for (cell, variable) in row.cells.iter().zip(columns) {
            if let &Some(variable) = variable {
                slots[variable] = Slot::Fixed(file.cell(
                    cell,
                    row.line,
                    &self.scope.rules.variables[variable].domain,
                )?);
            }
        }
        self.starts.push(Start { parts: vec![slots] });
        self.lines.push(row.line);
        Ok(())
    }
}

fn names(variables: impl IntoIterator<Item = usize>, scope: &Scope) -> String {
    variables
        .into_iter()
        .map(|at| scope.rules.variables[at].name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

/// The variable that a header cell names. Case matters only where it tells two names apart.
fn variable_named(cell: &str, scope: &Scope) -> Option<usize> {
    let (cell, variables) = (normal_name(cell), &scope.rules.variables);
    let exact = variables.iter().position(|each| each.name == cell);
    exact.or_else(|| {
        variables.iter().position(|each| each.name.to_lowercase() == cell.to_lowercase())
    })
}

/// A header is a row of words that names every free variable.
fn header_columns(cells: &[&str], scope: &Scope) -> Option<Columns> {
    let columns: Columns = cells.iter().map(|cell| variable_named(cell, scope)).collect();
    let names_all = scope.free().into_iter().all(|free| columns.contains(&Some(free)));
    (names_all && columns.iter().any(Option::is_some) && cells.iter().all(|cell| is_word(cell)))
        .then_some(columns)
}

fn ordered_columns(order: &str, scope: &Scope) -> Result<Columns> {
    let order = rows::plain_text(order);
    let cells = rows::rows(&order).next().map_or(Vec::new(), |row| row.cells);
    let columns = header_columns(&cells, scope)
        .filter(|columns| !columns.contains(&None))
        .ok_or_else(|| {
            let free = names(scope.free(), scope);
            Error::input(format!("`--columns` must list this game's names, with all of: {free}"))
        })?;
    check_columns(&columns, scope).map(|()| columns)
}

fn check_columns(columns: &Columns, scope: &Scope) -> Result<()> {
    for (at, &variable) in
        columns.iter().enumerate().filter_map(|(at, column)| Some((at, column.as_ref()?)))
    {
        let name = &scope.rules.variables[variable].name;
        if columns[..at].contains(&Some(variable)) {
            return Err(Error::input(format!("`{name}` has two columns")));
        }
        if matches!(scope.slots[variable], Slot::Fixed(_)) {
            return Err(Error::input(format!("`{name}` has both a column and a binding")));
        }
    }
    Ok(())
}

fn check_header(
    file: &mut DataFile,
    row: &Row,
    columns: &Columns,
    ordered: Option<&Columns>,
    scope: &Scope,
) -> Result<()> {
    if ordered.is_some_and(|ordered| !ordered.iter().flatten().eq(columns.iter().flatten())) {
        return Err(Error::input("this header and `--columns` disagree"));
    }
    for (cell, _) in row.cells.iter().zip(columns).filter(|(_, column)| column.is_none()) {
        let warning = Error::input(format!(
            "the column `{}` is no name of this game, and is ignored",
            abridged(cell, 40)
        ));
        file.warnings.push(at_line(file.name, row.line, warning));
    }
    check_columns(columns, scope)
}

/// With no header below it, a row of words is skipped only if it can be neither a header nor data.
fn check_title(row: &Row, width: usize, is_ordered: bool, scope: &Scope) -> Result<()> {
    let could_be_header = row.cells.iter().any(|cell| variable_named(cell, scope).is_some())
        || row.cells.len() == width && width > 1;
    let could_be_data = row.cells.len() == width
        && row
            .cells
            .iter()
            .any(|cell| is_missing(cell) || cell.contains(|c: char| c.is_ascii_digit()));
    if could_be_data || could_be_header && !is_ordered {
        let free = names(scope.free(), scope);
        return Err(Error::input(format!(
            "`{}` is neither a row of values nor a header",
            abridged(&row.cells.join(" "), 60)
        ))
        .help(format!("a header names {free}; or give the order with `--columns`")));
    }
    Ok(())
}
