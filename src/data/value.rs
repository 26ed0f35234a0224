//! A value in a file: bracketed, or bare numbers with a row for each inner list or tuple.

use super::rows::{self, Row, at_line};
use super::{cells, plain_rows, text};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::parallel;
use crate::plan::{grouped_digits_warning, text_on_one_line};
use crate::rules::limits::{LIST_ITEMS, NESTING};
use crate::rules::{Domain, Interpreter, Rules, Value, Variable};

/// A value as it is written, before the domain says what its brackets mean.
enum Datum<'a> {
    Cell(&'a str, usize),
    Group(Vec<Datum<'a>>, usize),
}

/// A file that is being read, with the warnings about it so far.
pub struct DataFile<'a> {
    pub name: &'a str,
    pub budget: &'a Budget,
    pub warnings: Vec<Error>,
}

impl DataFile<'_> {
    /// The variable's value in a whole file. For an integer variable it is a list, which is a sum.
    pub fn value(&mut self, text: &str, rules: &Rules, variable: &Variable) -> Result<Value> {
        self.budget.fits(32 * text.len() as u64)?;
        match variable.declared.text() {
            Some(form) => text::read(self.name, text, &variable.name, form),
            None if variable.declared.has_characters() => {
                self.with_quoted_text(text, rules, variable)
            }
            None => self.numbers(text, &variable.domain),
        }
    }

    /// The variable's value in one cell of a batch.
    pub fn cell(
        &self,
        cell: &str,
        line: usize,
        rules: &Rules,
        variable: &Variable,
    ) -> Result<Value> {
        let place = |error| at_line(self.name, line, error);
        let domain = &variable.domain;
        match variable.declared.text() {
            Some(form) => text_on_one_line(&variable.name, cell, form).map_err(place),
            None if variable.declared.has_characters() => {
                self.with_quoted_text(cell, rules, variable).map_err(place)
            }
            None if is_compound(domain) => self.bracketed(&cells::plain_text(cell), line, domain),
            None => self.shaped(&Datum::Cell(&cells::plain_text(cell), line), domain),
        }
    }

    /// A value such as `[("ab", 1)]`, which has text inside it and is written as in the rules.
    fn with_quoted_text(&self, text: &str, rules: &Rules, variable: &Variable) -> Result<Value> {
        let expr = rules.binding(self.name, text, &variable.domain)?;
        if (0..rules.variables.len()).any(|at| expr.mentions(at)) {
            return Err(Error::input("data cannot use the game's names")
                .at(&expr.span)
                .help("put text in quotes"));
        }
        Interpreter::new(self.budget).eval(&expr, &[])
    }

    fn numbers(&mut self, text: &str, domain: &Domain) -> Result<Value> {
        if let Domain::List(item) = domain
            && let Some(value) = plain_rows::read(text, item, self.budget)
        {
            return Ok(value);
        }
        let text = cells::plain_text(text);
        let as_sum = Domain::List(Domain::Int.into());
        let domain = if *domain == Domain::Int { &as_sum } else { domain };
        let first_cell = text.lines().find_map(|line| cells::filled(line).first().copied());
        if first_cell.is_some_and(|cell| cell.starts_with(['[', '('])) {
            return self.bracketed(&text, 1, domain);
        }
        let rows = rows::rows(self.name, &text)?;
        let (headings, table) =
            rows.split_at(rows.iter().take_while(|row| row.is_heading()).count());
        if table.is_empty() {
            return Err(Error::input(format!("{} holds no numbers", self.name))
                .help("an empty list is written `[]`"));
        }
        rows::check_table(self.name, table)?;
        self.warn_of_row_numbers(headings, &table[0]);
        match domain {
            Domain::List(item) if is_compound(item) => {
                self.check_no_gaps(table, item)?;
                let items =
                    parallel::map(table.iter().collect(), |row| self.shaped(&group_of(row), item));
                self.list(items.into_iter(), 1)
            }
            Domain::List(_) => self.one_line(&text, table, domain),
            Domain::Tuple(_) if table.len() == 1 => self.shaped(&group_of(&table[0]), domain),
            _ => self.outermost(table.iter().map(group_of).collect(), 1, domain),
        }
    }

    /// Pandas and R write the rows' numbers in a first column that has no name.
    fn warn_of_row_numbers(&mut self, headings: &[Row], first: &Row) {
        let starts_empty = |row: &Row| row.fields.first().is_some_and(String::is_empty);
        if let Some(header) =
            headings.last().filter(|&row| starts_empty(row) && !starts_empty(first))
        {
            let warning = Error::input("the first column has no name, and is read as values")
                .help("if it numbers the rows, remove it");
            self.warnings.push(at_line(self.name, header.line, warning));
        }
    }

    /// A list of numbers, in one row or one column.
    fn one_line(&mut self, text: &str, table: &[Row], domain: &Domain) -> Result<Value> {
        if table.len() > 1
            && let Some(wide) = table.iter().find(|row| row.cells.len() > 1)
        {
            let error = Error::input("the values must stand in one row or one column");
            return Err(match &table[0].cells[..] {
                [_] => at_line(self.name, table[0].line, error)
                    .help("if this line is a count of the values, remove it"),
                _ => at_line(self.name, wide.line, error),
            });
        }
        if table.len() > 2 && table[0].cells[0].parse() == Ok(table.len() - 1) {
            let warning = Error::input(
                "this is read as a value, though it could be a count of those below it",
            );
            self.warnings.push(
                at_line(self.name, table[0].line, warning).help("remove it, or put all in `[...]`"),
            );
        }
        self.warnings.extend(grouped_digits_warning(text));
        let cells =
            table.iter().flat_map(|row| row.cells.iter().map(|cell| Datum::Cell(cell, row.line)));
        self.shaped(&Datum::Group(cells.collect(), table[0].line), domain)
    }

    /// A blank line among lists of different lengths may stand for an empty list.
    fn check_no_gaps(&self, table: &[Row], item: &Domain) -> Result<()> {
        let is_ragged = table.iter().any(|row| row.cells.len() != table[0].cells.len());
        match table.windows(2).find(|pair| pair[1].line > pair[0].line + 1) {
            Some(pair) if is_ragged && matches!(item, Domain::List(_)) => {
                let error =
                    Error::input("this line has no values, and could be an empty list or nothing");
                Err(at_line(self.name, pair[0].line + 1, error)
                    .help("remove it, or write each row in `[...]`"))
            }
            _ => Ok(()),
        }
    }

    fn bracketed(&self, text: &str, first_line: usize, domain: &Domain) -> Result<Value> {
        let mut open = vec![(Vec::new(), first_line, ' ')];
        for (text, line) in text.lines().zip(first_line..) {
            let fail = |message: &str| Err(at_line(self.name, line, Error::input(message)));
            let ends_piece = |c: char| c.is_whitespace() || "[](),;".contains(c);
            for piece in cells::without_comment(text).split_inclusive(ends_piece) {
                let (cell, depth) = (piece.trim_end_matches(ends_piece), open.len());
                if !cell.is_empty() {
                    open[depth - 1].0.push(Datum::Cell(cell, line));
                }
                match piece.chars().last() {
                    Some('[' | '(') if depth > NESTING => {
                        return fail("the brackets are nested too deep");
                    }
                    Some('[') => open.push((Vec::new(), line, ']')),
                    Some('(') => open.push((Vec::new(), line, ')')),
                    Some(closer @ (']' | ')')) => match open
                        .pop_if(|(_, _, wanted)| *wanted == closer)
                    {
                        Some((items, line, _)) => open[depth - 2].0.push(Datum::Group(items, line)),
                        None => return fail("this bracket closes nothing"),
                    },
                    _ => {}
                }
            }
        }
        match open.pop() {
            Some((items, _, ' ')) => self.outermost(items, first_line, domain),
            unclosed => {
                let line = unclosed.map_or(first_line, |(_, line, _)| line);
                Err(at_line(self.name, line, Error::input("a bracket is never closed")))
            }
        }
    }

    /// The outer brackets are optional.
    fn outermost(&self, items: Vec<Datum>, line: usize, domain: &Domain) -> Result<Value> {
        match &items[..] {
            [Datum::Group(cells, _)] if !is_compound(domain) && cells.len() == 1 => {
                self.shaped(&cells[0], domain)
            }
            [only @ Datum::Group(..)] => self.shaped(only, domain).or_else(|error| {
                self.shaped(&Datum::Group(items, line), domain).map_err(|_| error)
            }),
            _ => self.shaped(&Datum::Group(items, line), domain),
        }
    }

    fn shaped(&self, datum: &Datum, domain: &Domain) -> Result<Value> {
        let (Datum::Cell(_, line) | Datum::Group(_, line)) = datum;
        let value = match (datum, domain) {
            (Datum::Cell(cell, _), Domain::Nat | Domain::Int) => {
                cells::integer(cell, self.budget).map(Value::Int)
            }
            (Datum::Cell(cell, _), Domain::Bool) => cells::boolean(cell).map(Value::Bool),
            (Datum::Cell(cell, _), _) if cell.starts_with(['[', '(']) => {
                return self.bracketed(cell, *line, domain);
            }
            (Datum::Group(items, _), Domain::List(item)) => {
                return self.list(items.iter().map(|each| self.shaped(each, item)), *line);
            }
            (Datum::Group(items, _), Domain::Tuple(fields)) if items.len() == fields.len() => {
                let values = items.iter().zip(fields).map(|(each, field)| self.shaped(each, field));
                return values.collect::<Result<_>>().map(Value::tuple);
            }
            (Datum::Group(items, _), Domain::Tuple(fields)) => {
                let error = Error::input(format!(
                    "expected {} values, found {}",
                    fields.len(),
                    items.len()
                ));
                Err(if items.len() == 1 {
                    error.help("if this line is a count, remove it")
                } else {
                    error
                })
            }
            _ => Err(Error::input(format!("expected {}", domain.ty().in_words()))),
        };
        value.map_err(|error| at_line(self.name, *line, error))
    }

    fn list(
        &self,
        items: impl ExactSizeIterator<Item = Result<Value>>,
        line: usize,
    ) -> Result<Value> {
        if items.len() > LIST_ITEMS {
            return Err(at_line(
                self.name,
                line,
                Error::out_of_reach(format!("a list passes the limit of {LIST_ITEMS} items")),
            ));
        }
        items.collect::<Result<_>>().map(Value::list)
    }
}

fn is_compound(domain: &Domain) -> bool {
    matches!(domain, Domain::List(_) | Domain::Tuple(_))
}

fn group_of<'a>(row: &Row<'a>) -> Datum<'a> {
    Datum::Group(row.cells.iter().map(|cell| Datum::Cell(cell, row.line)).collect(), row.line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(ty: &str, text: &str) -> Result<String> {
        let rules = Rules::parse("test", &format!("state x: {ty}; move x")).unwrap();
        let mut file = DataFile { name: "file", budget: &Budget::new(), warnings: Vec::new() };
        file.value(text, &rules, &rules.variables[0]).map(|value| value.to_string())
    }

    #[test]
    fn every_way_to_write_a_value() {
        for text in [
            "1 2\n3 4",
            "from,to\n1,2\n\n3,4\n",
            "[(1, 2),\n (3, 4)]",
            "end 1,\"end\n\"\"2\"\"\"\n1,2\n3,4",
            ",1,2\n,3,4",
            "[1,2],[3,4]",
            "（1，2）\n（3，4）",
        ] {
            assert_eq!(read("[(nat, nat)]", text).unwrap(), "[(1, 2), (3, 4)]", "{text}");
        }
        assert_eq!(read("[(nat, nat)]", "(1, 2)").unwrap(), "[(1, 2)]");
        assert_eq!(read("[[nat]]", "[1]\n[]\n[2 3]").unwrap(), "[[1], [], [2, 3]]");
        assert_eq!(read("nat", "heap\n5\n7").unwrap(), "[5, 7]");
        assert_eq!(read("bool", "TRUE").unwrap(), "true");
    }

    /// A comment changes nothing, except that it rules out the quick reading.
    #[test]
    fn plain_rows_are_read_as_any_others() {
        const CELLS: [&str; 9] =
            ["0", "7", "-3", "120", "99999999999999999999", "007", "-", "1-2", ""];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for round in 0..2000 {
            let kinds = if round % 4 == 0 { CELLS.len() } else { 5 };
            let mut text = String::new();
            for _ in 0..rng.usize(..5) {
                let width = if rng.u8(..8) == 0 { rng.usize(..4) } else { 2 };
                let cells = Vec::from_iter((0..width).map(|_| CELLS[rng.usize(..kinds)]));
                text += &(cells.join([" ", "  "][round % 2]) + "\n");
            }
            for ty in ["[(nat, int)]", "[[int]]"] {
                let [quick, general] = [text.clone(), text.clone() + "# end"]
                    .map(|text| read(ty, &text).map_err(|error| error.message().to_owned()));
                accepted += usize::from(quick.is_ok());
                assert_eq!(quick, general, "{ty}: {text}");
            }
        }
        assert!(accepted > 1000, "{accepted}");
    }

    #[test]
    fn an_ambiguous_file_is_refused_at_its_line() {
        for (ty, text, line) in [
            ("nat", "3\n4 5 1", 1),
            ("[[nat]]", "1 2\n\n3", 2),
            ("[(nat, nat)]", "1 2\n3", 2),
            ("[nat]", "\n[1, 2", 2),
            ("nat", "NaN\n5\n7", 1),
            ("[(nat, nat)]", "1,2\n#REF!,3", 2),
            ("[nat]", "[1,\n#N/A,\n2]", 2),
            ("[[nat]]", "1,2,3\n,5,6", 2),
            ("[[nat]]", "1\t\t3\n4\t5\t6", 1),
            ("nat", "5,\n,7", 2),
            ("[[nat]]", "1;2\n3;1\u{a0}400", 2),
            ("nat", "\"heaps\n5\n7", 1),
        ] {
            assert!(
                read(ty, text).unwrap_err().message().contains(&format!("line {line}:")),
                "{text}"
            );
        }
    }
}
