//! Writes cases as a judge would.

use super::{Cell, Layout, Record, Step};
use crate::rules::Value;

impl Layout {
    /// The cases, after their number if the input gives it. A closing line is left to the caller.
    pub fn write(&self, records: &[Record]) -> String {
        let mut text = String::new();
        if self.counter.is_some() {
            text = format!("{}\n", records.len());
        }
        records.iter().for_each(|record| self.write_lines(&self.lines, record, &mut text));
        text
    }

    /// Each `input` gets a line, and each tuple, row or string of a list one of its own.
    pub fn write_lines(&self, lines: &[Vec<Step>], record: &Record, text: &mut String) {
        for line in lines {
            let mut is_open = false;
            for step in line {
                let first = &step.fields[0];
                let is_plain = step.fields.len() == 1 && matches!(first.cell, Cell::Int(..));
                if step.lengths.len() <= usize::from(is_plain) {
                    write_value(&first.cell, &record[first.place], step.lengths.len(), text);
                    is_open = true;
                    continue;
                }
                if std::mem::take(&mut is_open) {
                    end_line(text);
                }
                for row in 0..record[first.place].items().len() {
                    for field in &step.fields {
                        // A row that is missing makes a text that is not read back.
                        if let Some(value) = record[field.place].items().get(row) {
                            write_value(&field.cell, value, step.lengths.len() - 1, text);
                        }
                    }
                    end_line(text);
                }
            }
            if is_open {
                end_line(text);
            }
        }
    }
}

/// Writes a cell, or lists of them this deep, with a blank after each word.
fn write_value(cell: &Cell, value: &Value, depth: usize, text: &mut String) {
    match cell {
        _ if depth > 0 => {
            return value.items().iter().for_each(|item| write_value(cell, item, depth - 1, text));
        }
        Cell::Tuple(cells) => {
            let fields = cells.iter().zip(value.items());
            return fields.for_each(|(cell, field)| write_value(cell, field, 0, text));
        }
        Cell::Int(..) => text.push_str(&value.to_string()),
        Cell::Char(_) => text.extend(value.to_char()),
        Cell::Word(..) => text.extend(value.to_text()),
    }
    text.push(' ');
}

fn end_line(text: &mut String) {
    text.truncate(text.trim_end_matches(' ').len());
    text.push('\n');
}
