//! The values of a term in each row of a sample, on machine words.

use crate::guess::formula::LARGEST;
use crate::rules::{Expr, Interpreter, Value};

/// A list for each row.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Lists {
    items: Vec<i32>,
    /// Where in `items` each row's list ends.
    ends: Vec<u32>,
}

impl Lists {
    /// `None` if the expression fails in a row, or a number is too large.
    pub fn of(list: &Expr, settings: &[&[Value]], interpreter: &mut Interpreter) -> Option<Self> {
        let mut lists = Self::default();
        for setting in settings {
            for item in interpreter.eval(list, setting).ok()?.items() {
                lists.items.push(word(item.to_i64()?)?);
            }
            lists.ends.push(lists.items.len() as u32);
        }
        Some(lists)
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i32]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.items[start as usize..end as usize])
    }

    /// New lists, which `step` writes given a row's number and list. `None` if it fails.
    pub fn map(
        &self,
        mut step: impl FnMut(usize, &[i32], &mut Vec<i64>) -> Option<()>,
    ) -> Option<Self> {
        let mut lists = Self {
            items: Vec::with_capacity(self.items.len()),
            ends: Vec::with_capacity(self.ends.len()),
        };
        let mut new = Vec::new();
        for (row, old) in self.rows().enumerate() {
            new.clear();
            step(row, old, &mut new)?;
            new.iter().all(|&n| word(n).is_some()).then_some(())?;
            lists.items.extend(new.iter().map(|&n| n as i32));
            lists.ends.push(lists.items.len() as u32);
        }
        Some(lists)
    }

    /// A number for each row. `None` if `fold` fails or gives one that is too large.
    pub fn fold(&self, mut fold: impl FnMut(usize, &[i32]) -> Option<i64>) -> Option<Vec<i32>> {
        let mut column = Vec::with_capacity(self.ends.len());
        for (row, list) in self.rows().enumerate() {
            column.push(word(fold(row, list)?)?);
        }
        Some(column)
    }

    pub fn has_empty_row(&self) -> bool {
        self.rows().any(<[i32]>::is_empty)
    }

    pub fn is_in_step_with(&self, other: &Self) -> bool {
        self.ends == other.ends
    }

    /// The least and the greatest item, or zeros if there is none.
    pub fn range(&self) -> (i32, i32) {
        let items = self.items.iter().copied();
        (items.clone().min().unwrap_or(0), items.max().unwrap_or(0))
    }
}

/// A number for each row, unless the expression fails in one.
pub fn numbers(
    expr: &Expr,
    settings: &[&[Value]],
    interpreter: &mut Interpreter,
) -> Option<Vec<i32>> {
    settings.iter().map(|setting| word(interpreter.eval(expr, setting).ok()?.to_i64()?)).collect()
}

#[inline]
fn word(n: i64) -> Option<i32> {
    (-LARGEST..=LARGEST).contains(&n).then_some(n as i32)
}
