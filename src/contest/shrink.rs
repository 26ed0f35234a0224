//! Makes a failing input smaller: fewer cases, shorter lists, and then simpler numbers and letters.
//!
//! An edit need not be legal. Whoever tries it checks that first.

use std::collections::BTreeSet;

use super::maker::letters;
use crate::budget::Budget;
use crate::data::format::{Cell, Layout, Record, Step, length};
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::bit_length;
use crate::rules::{Interpreter, Value};

/// Of a longer list only whole stretches are removed, at this many places.
const MOST_PLACES: usize = 32;
/// The most binary digits that all numbers of a case lose at once.
const MOST_SHIFT: usize = 16;
/// A number this near to its simplest is lowered to the last unit.
const EXACT_DISTANCE: usize = 100_000;

/// Says whether the program fails on these cases too.
pub type Trial<'a> = dyn FnMut(&[Record]) -> Result<bool> + 'a;

struct Shrinker<'a> {
    layout: &'a Layout,
    records: Vec<Record>,
    trial: &'a mut Trial<'a>,
    interpreter: Interpreter,
    budget: &'a Budget,
}

/// Tries ever smaller inputs, each from the last that failed, until none fails or the time is up.
/// `suspect` is the first case that was answered wrongly.
pub fn shrink<'a>(
    layout: &'a Layout,
    records: Vec<Record>,
    suspect: Option<usize>,
    trial: &'a mut Trial<'a>,
    budget: &'a Budget,
) -> Result<()> {
    let interpreter = Interpreter::new(budget);
    let mut shrinker = Shrinker { layout, records, trial, interpreter, budget };
    let suspect = suspect.unwrap_or(0);
    for kept in [suspect..=suspect, 0..=suspect] {
        if shrinker.accepts(shrinker.records[kept].to_vec())? {
            break;
        }
    }
    loop {
        let before = shrinker.records.clone();
        shrinker.remove_cases()?;
        for case in 0..shrinker.records.len() {
            shrinker.shorten(case)?;
            shrinker.simplify(case)?;
        }
        if shrinker.records == before {
            return Ok(());
        }
    }
}

impl Shrinker<'_> {
    fn is_over(&self) -> bool {
        self.budget.check().is_err()
    }

    fn accepts(&mut self, records: Vec<Record>) -> Result<bool> {
        let fails = records != self.records && !self.is_over() && (self.trial)(&records)?;
        if fails {
            self.records = records;
        }
        Ok(fails)
    }

    fn accepts_case(&mut self, case: usize, record: Option<Record>) -> Result<bool> {
        let Some(record) = record else { return Ok(false) };
        let mut records = self.records.clone();
        records[case] = record;
        self.accepts(records)
    }

    fn remove_cases(&mut self) -> Result<()> {
        for count in halves(self.records.len() / 2) {
            let mut first = 0;
            while first + count <= self.records.len() && count < self.records.len() {
                let rest = [&self.records[..first], &self.records[first + count..]].concat();
                first += if self.accepts(rest)? { 0 } else { count };
            }
        }
        Ok(())
    }

    /// Removes stretches from each list and word, along with the count that announces them.
    fn shorten(&mut self, case: usize) -> Result<()> {
        let layout = self.layout;
        for field in layout.steps().filter(|step| step.lengths.is_empty()).flat_map(|s| &s.fields) {
            let place = field.place;
            let is_count = layout.steps().flat_map(Step::all_lengths).any(|e| e.mentions(place));
            let size = |record: &Record| match (&field.cell, &record[place]) {
                (Cell::Word(_, None), word) => word.items().len(),
                (Cell::Int(..), count) if is_count => count.int().try_into().unwrap_or(0),
                _ => 0,
            };
            // Pairs and triples keep a parity or a residue that single items would change.
            for count in halves(size(&self.records[case]) / 2).filter(|&n| n > 3).chain([3, 2, 1]) {
                let mut first = 0;
                while first + count <= size(&self.records[case]) && !self.is_over() {
                    let mut record = self.records[case].clone();
                    let whole = size(&record);
                    record[place] = match &record[place] {
                        Value::Int(n) => Value::Int(n - Int::from(count)),
                        word => without(word, first, count),
                    };
                    let record = self.fitted(record, first);
                    if !self.accepts_case(case, record)? {
                        first += if count <= 3 { 1 } else { count }.max(whole / MOST_PLACES);
                    }
                }
            }
        }
        Ok(())
    }

    /// The record with each list cut to its length, by removing items from number `first` on.
    fn fitted(&mut self, mut record: Record, first: usize) -> Option<Record> {
        for step in self.layout.steps() {
            let value = |each| length(each, &record, &mut self.interpreter).ok()?.try_into().ok();
            let lengths: Vec<usize> = step.all_lengths().map(value).collect::<Option<_>>()?;
            for field in &step.fields {
                record[field.place] = cut(&record[field.place], &lengths, first)?;
            }
        }
        Some(record)
    }

    /// Brings numbers nearer to 0, and letters to the first of their alphabet.
    fn simplify(&mut self, case: usize) -> Result<()> {
        for shift in halves(MOST_SHIFT) {
            while self.accepts_edit(case, |leaf| leaf.shifted(shift))? {}
        }
        // Equal numbers may have to stay equal, so they move together first.
        let mut values = BTreeSet::new();
        edited(self.layout, &self.records[case], &mut |leaf| {
            values.insert(leaf.value.clone());
            leaf.value.clone()
        });
        for value in values.iter().rev() {
            let mut places = Vec::new();
            edited(self.layout, &self.records[case], &mut |leaf| {
                places.extend((leaf.value == value).then_some(leaf.number));
                leaf.value.clone()
            });
            if !places.is_empty() {
                self.lower(case, &places)?;
            }
            for &place in places.iter().filter(|_| places.len() > 1) {
                self.lower(case, &[place])?;
            }
            if self.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// Lowers these leaves, which are equal: by dropping digits, and then in steps that halve.
    fn lower(&mut self, case: usize, places: &[usize]) -> Result<()> {
        let attempt = |this: &mut Self, edit: &dyn Fn(&Leaf) -> Int| {
            let only_these = |leaf: Leaf| match places.binary_search(&leaf.number) {
                Ok(_) => edit(&leaf),
                Err(_) => leaf.value.clone(),
            };
            if this.is_over() { Ok(false) } else { this.accepts_edit(case, only_these) }
        };
        attempt(self, &|leaf| leaf.simplest.clone())?;
        for shift in halves(bit_length(&self.distance(case, places[0])) / 2) {
            while attempt(self, &|leaf| leaf.shifted(shift))? {}
        }
        let distance = self.distance(case, places[0]);
        // Each try is a run of the program, and a large number is no clearer for its last digits.
        let Some(mut step) = usize::try_from(distance).ok().filter(|&n| n <= EXACT_DISTANCE) else {
            return Ok(());
        };
        while step > 0 {
            if !attempt(self, &|leaf| leaf.moved(&step.into()))? {
                // The last steps go one by one, since a failure may need a residue.
                step = if step > 8 { step / 2 } else { step - 1 };
            }
        }
        Ok(())
    }

    /// How far a leaf is from its simplest.
    fn distance(&self, case: usize, place: usize) -> Int {
        let mut distance = Int::ZERO;
        if !self.is_over() {
            edited(self.layout, &self.records[case], &mut |leaf| {
                if leaf.number == place {
                    distance = leaf.distance();
                }
                leaf.value.clone()
            });
        }
        distance
    }

    fn accepts_edit(&mut self, case: usize, mut edit: impl FnMut(Leaf) -> Int) -> Result<bool> {
        let record = edited(self.layout, &self.records[case], &mut edit);
        let record = self.fitted(record, usize::MAX);
        self.accepts_case(case, record)
    }
}

/// A number or a letter of a case.
struct Leaf<'a> {
    /// Its place among the leaves, in the order of the steps.
    number: usize,
    value: &'a Int,
    simplest: Int,
}

impl Leaf<'_> {
    fn distance(&self) -> Int {
        let difference = self.value - &self.simplest;
        difference.signum() * difference
    }

    /// The value with this many binary digits dropped from its distance.
    fn shifted(&self, shift: usize) -> Int {
        self.moved(&(self.distance() - (self.distance() >> shift)))
    }

    /// The value this much nearer to the simplest, and not past it.
    fn moved(&self, step: &Int) -> Int {
        self.value - (self.value - &self.simplest).signum() * self.distance().min(step.clone())
    }
}

fn edited(layout: &Layout, record: &Record, edit: &mut dyn FnMut(Leaf) -> Int) -> Record {
    let mut number = 0;
    let mut numbered = |value: &Int, simplest: &Int| {
        number += 1;
        edit(Leaf { number, value, simplest: simplest.clone() })
    };
    let mut record = record.clone();
    for field in layout.steps().flat_map(|step| &step.fields) {
        record[field.place] = map_cells(&field.cell, &record[field.place], &mut numbered);
    }
    record
}

/// Maps the leaves of a cell, or of lists of such cells.
fn map_cells(cell: &Cell, value: &Value, edit: &mut dyn FnMut(&Int, &Int) -> Int) -> Value {
    let simplest = || match cell {
        Cell::Char(alphabet) | Cell::Word(alphabet, _) => {
            letters(alphabet).first().map_or(Int::ZERO, |&first| u32::from(first).into())
        }
        Cell::Int(..) | Cell::Tuple(_) => Int::ZERO,
    };
    match (cell, value) {
        (Cell::Tuple(cells), Value::Tuple(fields)) => Value::tuple(
            cells
                .iter()
                .zip(fields.iter())
                .map(|(cell, each)| map_cells(cell, each, edit))
                .collect(),
        ),
        (_, Value::Int(n)) => Value::Int(edit(n, &simplest())),
        _ if matches!(value.items().first(), Some(Value::Int(_))) => {
            let simplest = simplest();
            Value::list(
                value.items().iter().map(|n| Value::Int(edit(n.int(), &simplest))).collect(),
            )
        }
        _ => Value::list(value.items().iter().map(|item| map_cells(cell, item, edit)).collect()),
    }
}

/// `n`, its half, and so on down to 1.
fn halves(n: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(n), |n| Some(n / 2)).take_while(|&n| n > 0)
}

fn without(list: &Value, first: usize, count: usize) -> Value {
    Value::list([&list.items()[..first], &list.items()[first + count..]].concat())
}

/// The value with these lengths, the outermost first, unless it is too short for them.
fn cut(value: &Value, lengths: &[usize], first: usize) -> Option<Value> {
    let Some((&length, inner)) = lengths.split_first() else { return Some(value.clone()) };
    let kept = without(value, first.min(length), value.items().len().checked_sub(length)?);
    kept.items().iter().map(|item| cut(item, inner, first)).collect::<Option<_>>().map(Value::list)
}
