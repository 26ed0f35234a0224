//! Random cases of a given size.
//!
//! A case is made in the order in which it is read, so each list has the length that the input
//! has announced, and each number keeps the bounds that are known by then.

use crate::budget::Budget;
use crate::data::format::{Cell, Layout, Limits, Record, Step, length};
use crate::exact::{Int, Rng};
use crate::prove::conjecture::rearrange;
use crate::rules::format::Cases;
use crate::rules::{Alphabet, ExprKind, Interpreter, Type, Value};

/// The most numbers and letters in one case.
const MOST_CELLS: usize = 1 << 20;
/// In the largest cases, these stand in for bounds that the rules do not declare.
const LARGEST_NUMBER: u64 = 1_000_000_000_000_000_000;
const LARGEST_ITEM: u64 = 1_000_000_000;
const LARGEST_LENGTH: u64 = 1000;
/// How often a line that ends the cases is guessed at.
const CLOSING_TRIES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// How far lengths and other numbers may be from the simplest that they can be.
    Within { length: u64, number: u64 },
    /// As large as the bounds allow.
    Largest,
}

/// Where in its range a number is likely to be.
#[derive(Clone, Copy, Debug)]
enum Spread {
    Even,
    /// Each number of digits is as likely.
    Scaled,
    Top,
    Ends,
}

pub struct Maker<'a> {
    layout: &'a Layout,
    pub random: Rng,
    interpreter: Interpreter,
    /// For each place, whether a length depends on it.
    is_length: Vec<bool>,
    size: Size,
    spread: Spread,
    /// How many numbers and letters the last case has.
    pub cells: usize,
}

impl<'a> Maker<'a> {
    pub fn new(layout: &'a Layout, budget: &Budget) -> Self {
        let is_length =
            |at| layout.steps().flat_map(Step::all_lengths).any(|length| length.mentions(at));
        Self {
            layout,
            random: Rng::with_seed(0),
            interpreter: Interpreter::new(budget),
            is_length: (0..layout.blank().len()).map(is_length).collect(),
            size: Size::Largest,
            spread: Spread::Even,
            cells: 0,
        }
    }

    /// Whether cases differ in their lengths.
    pub fn has_lengths(&self) -> bool {
        let mut cells = self.layout.steps().flat_map(|step| &step.fields).map(|field| &field.cell);
        self.is_length.contains(&true) || cells.any(|cell| matches!(cell, Cell::Word(_, None)))
    }

    /// Fills a record that has only its number of cases. The case may yet be no legal start.
    pub fn case(&mut self, mut record: Record, size: Size) -> Option<Record> {
        self.size = size;
        self.cells = 0;
        for step in self.layout.steps() {
            self.step(step, &mut record)?;
        }
        Some(record)
    }

    fn step(&mut self, step: &Step, record: &mut Record) -> Option<()> {
        use Spread::{Ends, Even, Scaled, Top};
        let limits = step.limits(record, &mut self.interpreter).ok()?;
        let lengths = self.lengths(step, record)?;
        let spreads: &[Spread] = match self.size {
            Size::Within { .. } => &[Even, Even, Even, Even, Top, Scaled],
            Size::Largest => &[Even, Even, Top, Top, Scaled, Scaled, Ends],
        };
        self.spread = *self.random.choice(spreads)?;
        let place = step.fields[0].place;
        let values = match (&limits[..], &lengths[..]) {
            ([Cell::Int(low, high)], []) => vec![self.lone_integer(place, low, high)?],
            _ => self.lists(&limits, &lengths)?,
        };
        for (field, value) in step.fields.iter().zip(values) {
            record[field.place] = field.fixed.clone().unwrap_or(value);
        }
        Some(())
    }

    fn lengths(&mut self, step: &Step, record: &Record) -> Option<Vec<usize>> {
        let value = |written| length(written, record, &mut self.interpreter).ok()?.try_into().ok();
        step.lengths.iter().map(value).collect()
    }

    fn lone_integer(
        &mut self,
        place: usize,
        low: &Option<Int>,
        high: &Option<Int>,
    ) -> Option<Value> {
        // Problems seldom allow an empty list unless they say so.
        let is_undeclared = place >= self.layout.rules.variables.len();
        let low = &low.clone().or(is_undeclared.then_some(Int::ONE));
        self.spend(1)?;
        let number = match (self.is_length[place], self.size) {
            (true, _) => self.length(low, high),
            (false, Size::Within { number, .. }) => self.integer(low, high, number),
            (false, Size::Largest) => self.integer(low, high, LARGEST_NUMBER),
        };
        number.map(Value::Int)
    }

    fn length(&mut self, low: &Option<Int>, high: &Option<Int>) -> Option<Int> {
        let high = high.clone().map(|high| high.min(MOST_CELLS.into()));
        let reach =
            if let Size::Within { length, .. } = self.size { length } else { LARGEST_LENGTH };
        self.integer(low, &high, reach)
    }

    /// An integer at most `reach` from the simplest one, or in the largest case within its bounds.
    fn integer(&mut self, low: &Option<Int>, high: &Option<Int>, reach: u64) -> Option<Int> {
        let simplest = simplest(low, high);
        let end = |bound: &Option<Int>, near: Int, nearer: fn(Int, Int) -> Int| match bound {
            Some(bound) if self.size == Size::Largest => bound.clone(),
            _ => bound.iter().cloned().fold(near, nearer),
        };
        let low = end(low, &simplest - reach, Int::max);
        let high = end(high, &simplest + reach, Int::min);
        let count = Some(&high - &low + Int::ONE).filter(|count| *count > Int::ZERO)?;
        let any = &low + ((&count * Int::from(self.random.u128(..))) >> 128);
        let near = Int::from(self.random.u8(..4).saturating_sub(1)) % &count;
        Some(match self.spread {
            Spread::Even => any,
            Spread::Scaled => {
                let digits = crate::exact::integer::bit_length(&count);
                &simplest + ((any - &simplest) >> self.random.usize(..digits))
            }
            Spread::Ends if self.random.bool() => low + near,
            Spread::Top | Spread::Ends => high - near,
        })
    }

    fn spend(&mut self, cells: usize) -> Option<()> {
        self.cells = self.cells.saturating_add(cells);
        (self.cells <= MOST_CELLS).then_some(())
    }

    /// A value for each field: a cell, or a list with these lengths.
    fn lists(&mut self, limits: &[Limits], lengths: &[usize]) -> Option<Vec<Value>> {
        let Some((&length, inner)) = lengths.split_first() else {
            return limits.iter().map(|cell| self.cell(cell)).collect();
        };
        let cells = lengths.iter().fold(1, |all: usize, &each| all.saturating_mul(each.max(1)));
        (cells <= MOST_CELLS).then_some(())?;
        let mut rows: Vec<_> =
            (0..length).map(|_| self.lists(limits, inner)).collect::<Option<_>>()?;
        match (limits, self.random.u8(..4)) {
            ([Cell::Int(low, high)], 0) if inner.is_empty() => {
                self.make_distinct(&mut rows, low, high)
            }
            ([Cell::Int(low, _), Cell::Int(..), ..], 0) => self.make_tree(&mut rows, low),
            ([Cell::Tuple(cells)], 0) if inner.is_empty() => {
                if let [Cell::Int(low, _), Cell::Int(..), ..] = &cells[..] {
                    let mut edges = Vec::from_iter(rows.iter().map(|row| row[0].items().to_vec()));
                    self.make_tree(&mut edges, low);
                    rows = edges.into_iter().map(|edge| vec![Value::tuple(edge)]).collect();
                }
            }
            _ => self.arrange(&mut rows),
        }
        let column = |at: usize| Value::list(rows.iter().map(|row| row[at].clone()).collect());
        Some((0..limits.len()).map(column).collect())
    }

    fn cell(&mut self, limits: &Limits) -> Option<Value> {
        match limits {
            Cell::Int(low, high) => {
                self.spend(1)?;
                let reach =
                    if let Size::Within { number, .. } = self.size { number } else { LARGEST_ITEM };
                self.integer(low, high, reach).map(Value::Int)
            }
            Cell::Char(alphabet) => self.word(alphabet, 1)?.pop(),
            Cell::Word(alphabet, length) => {
                let length = length.clone().or_else(|| self.length(&Some(Int::ONE), &None))?;
                self.word(alphabet, length.try_into().ok()?).map(Value::list)
            }
            Cell::Tuple(cells) => self.lists(cells, &[]).map(Value::tuple),
        }
    }

    fn word(&mut self, alphabet: &Alphabet, length: usize) -> Option<Vec<Value>> {
        self.spend(length)?;
        let mut letters = letters(alphabet);
        // Few letters make repeats, and one that is favoured makes long stretches.
        if self.random.bool() {
            letters.truncate(self.random.usize(2..=4));
        }
        if self.random.u8(..3) == 0 {
            let favoured = *self.random.choice(&letters)?;
            letters.extend(std::iter::repeat_n(favoured, 3 * letters.len()));
        }
        let letter = |_| self.random.choice(&letters).map(|&c| Value::Int(u32::from(c).into()));
        let mut word: Vec<Value> = (0..length).map(letter).collect::<Option<_>>()?;
        self.arrange(&mut word);
        Some(word)
    }

    /// Sometimes gives the items a shape that problems guarantee, or that programs overlook.
    fn arrange<T: Clone + Ord>(&mut self, items: &mut [T]) {
        if self.random.bool() {
            rearrange(items, &mut self.random);
        }
    }

    /// Makes rows of one integer differ: as a permutation, or by moving equal ones apart.
    fn make_distinct(&mut self, rows: &mut [Vec<Value>], low: &Option<Int>, high: &Option<Int>) {
        let mut numbers = Vec::from_iter(rows.iter().map(|row| row[0].int().clone()));
        if self.random.bool() {
            numbers.fill(simplest(low, high).max(self.random.u8(..2).into()));
        }
        numbers.sort();
        for at in 1..numbers.len() {
            numbers[at] = numbers[at].clone().max(&numbers[at - 1] + Int::ONE);
        }
        if let Some(high) = high {
            for (below, number) in numbers.iter_mut().rev().enumerate() {
                *number = number.clone().min(high - Int::from(below));
            }
        }
        if self.random.bool() {
            self.random.shuffle(&mut numbers);
        }
        rows.iter_mut().zip(numbers).for_each(|(row, number)| row[0] = Value::Int(number));
    }

    /// Makes the first two integers of the rows the edges of a tree.
    fn make_tree(&mut self, rows: &mut [Vec<Value>], low: &Option<Int>) {
        let root = simplest(low, &None).max(self.random.u8(..2).into());
        let reach = if self.random.bool() { usize::MAX } else { self.random.usize(..3) };
        for (at, row) in rows.iter_mut().enumerate() {
            row[0] = Value::Int(&root + self.random.usize(at.saturating_sub(reach)..=at));
            row[1] = Value::Int(&root + at + Int::ONE);
        }
    }

    /// The line that ends the cases, if one can be guessed from the constants of its condition.
    /// It is empty for a format that has none.
    pub fn closing_line(&mut self, budget: &Budget) -> Option<String> {
        let layout = self.layout;
        let Cases::Until(condition) = &layout.format().cases else { return Some(String::new()) };
        let mut words = Vec::from(["0", "-1", "1"].map(String::from));
        condition.walk(&mut |node| match &node.kind {
            ExprKind::Const(Value::Int(n)) => {
                words.extend([0, -1, 1].map(|step| (n + Int::from(step)).to_string()));
            }
            ExprKind::List(_) if node.ty == Type::list(Type::Int) && !node.contains(is_open) => {
                let text = self.interpreter.eval(node, &[]).ok();
                words.extend(text.and_then(|text| text.to_text()));
            }
            _ => {}
        });
        let most = 2 * layout.lines[0].len() + 2;
        let alike = words.iter().flat_map(|word| (1..=most).map(move |n| vec![&**word; n]));
        let mixed = (0..CLOSING_TRIES).map(|_| {
            let count = self.random.usize(1..=most);
            Vec::from_iter((0..count).map(|_| &*words[self.random.usize(..words.len())]))
        });
        let mut lines = alike.chain(mixed).map(|words| words.join(" ") + "\n");
        lines.find(|line| layout.is_closed_by(line, budget))
    }
}

fn is_open(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Var(_) | ExprKind::Local(_) | ExprKind::Recurse(_))
}

/// The integer within the bounds that is nearest to 0.
fn simplest(low: &Option<Int>, high: &Option<Int>) -> Int {
    let from_below = low.iter().cloned().fold(Int::ZERO, Int::max);
    high.iter().cloned().fold(from_below, Int::min)
}

/// The first letters of an alphabet that can stand in a word.
pub fn letters(alphabet: &Alphabet) -> Vec<char> {
    if alphabet.is_any() {
        return ('a'..='z').collect();
    }
    let all = alphabet.ranges().iter().cloned().flatten().filter_map(char::from_u32);
    all.filter(|c| !c.is_whitespace() && !c.is_control()).take(128).collect()
}
