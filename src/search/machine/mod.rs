//! The rules compiled to closures over machine words, with no allocation for each move.
//!
//! An integer is a word and a boolean is 0 or 1. A list or tuple is the place in the heap of its
//! length, which its items follow. The code gives up, with `None`, at anything unusual: an
//! overflow, an error, a huge list, a spent budget. The interpreter then does that position
//! again, so only it has to know about large integers and error messages.

mod builtins;
mod expressions;
mod index;
mod invariants;
mod items;
mod lists;
mod moves;
mod tabulation;

use std::cmp::Ordering;

use invariants::Invariants;
pub use moves::Compiled;

use super::key::{read_word, write_small_words, write_word};
use crate::budget::Ticker;
use crate::rules::{Domain, Type, Value};

/// The machine leaves a position to the interpreter rather than build more words than this for it.
const MOST_WORDS: usize = 1 << 21;

type Closure = Box<dyn Fn(&mut Machine) -> Option<i64> + Send + Sync>;

/// The commonest operands are read without a call.
enum Code {
    /// A constant, a variable or a loop name.
    Register(usize),
    /// The registers of a list and an index.
    Item(usize, usize),
    Run(Closure),
}

impl Code {
    fn new(run: impl Fn(&mut Machine) -> Option<i64> + Send + Sync + 'static) -> Self {
        Self::Run(Box::new(run))
    }

    #[inline(always)]
    fn run(&self, machine: &mut Machine) -> Option<i64> {
        match self {
            Self::Register(at) => Some(machine.registers[*at]),
            Self::Item(list, index) => {
                machine.item(machine.registers[*list], machine.registers[*index])
            }
            Self::Run(closure) => closure(machine),
        }
    }

    #[inline(always)]
    fn holds(&self, machine: &mut Machine) -> Option<bool> {
        self.run(machine).map(|word| word != 0)
    }
}

struct Machine {
    registers: Vec<i64>,
    heap: Vec<i64>,
    /// How much of the heap holds parameters and constants.
    permanent: usize,
    /// The items of lists under construction, and the registers of interrupted calls.
    stack: Vec<i64>,
    depth: usize,
    invariants: Invariants,
    ticker: Ticker,
}

impl Machine {
    #[inline(always)]
    fn run_or(&mut self, default: i64, code: Option<&Code>) -> Option<i64> {
        let Some(code) = code else { return Some(default) };
        code.run(self)
    }

    #[inline]
    fn items(&self, list: i64) -> &[i64] {
        let start = list as usize + 1;
        &self.heap[start..start + self.heap[list as usize] as usize]
    }

    #[inline(always)]
    fn item(&self, list: i64, index: i64) -> Option<i64> {
        (0..self.heap[list as usize])
            .contains(&index)
            .then(|| self.heap[(list + 1 + index) as usize])
    }

    /// Moves what the stack holds from `base` on into a new list.
    #[inline]
    fn collect(&mut self, base: usize) -> Option<i64> {
        let (list, length) = (self.heap.len(), self.stack.len() - base);
        self.heap.push(length as i64);
        self.heap.extend_from_slice(&self.stack[base..]);
        self.stack.truncate(base);
        self.spend(length).map(|()| list as i64)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Option<()> {
        let fits = self.heap.len() + self.stack.len() <= self.permanent.saturating_add(MOST_WORDS);
        self.ticker.spend(steps).ok().filter(|()| fits)
    }

    fn compare(&self, a: i64, b: i64, ty: &Type) -> Ordering {
        if is_scalar(ty) {
            return a.cmp(&b);
        }
        let (a, b) = (self.items(a), self.items(b));
        let pairs = a.iter().zip(b).enumerate();
        let mut orders = pairs.map(|(at, (&a, &b))| match ty {
            Type::Tuple(fields) => self.compare(a, b, &fields[at]),
            Type::List(item) => self.compare(a, b, item),
            Type::Int | Type::Bool | Type::Never => Ordering::Equal,
        });
        orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
    }

    fn load(&mut self, value: &Value) -> Option<i64> {
        match value {
            Value::Int(_) => value.to_i64(),
            Value::Bool(truth) => Some(i64::from(*truth)),
            Value::List(items) | Value::Tuple(items) => self.build(items.iter(), Self::load),
        }
    }

    fn unload(&self, word: i64, ty: &Type) -> Value {
        match ty {
            Type::Int | Type::Never => word.into(),
            Type::Bool => Value::Bool(word != 0),
            Type::List(item) => {
                Value::list(self.items(word).iter().map(|&each| self.unload(each, item)).collect())
            }
            Type::Tuple(types) => {
                let fields = self.items(word).iter().zip(types.iter());
                Value::tuple(fields.map(|(&each, ty)| self.unload(each, ty)).collect())
            }
        }
    }

    #[inline]
    fn build<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut word: impl FnMut(&mut Self, T) -> Option<i64>,
    ) -> Option<i64> {
        let base = self.stack.len();
        for item in items {
            let word = word(self, item)?;
            self.stack.push(word);
        }
        self.collect(base)
    }

    fn read(&mut self, key: &mut &[u8], domain: &Domain) -> Option<i64> {
        match domain {
            Domain::Nat | Domain::Int | Domain::Bool => read_word(key),
            Domain::List(item) => self.build(0..read_word(key)?, |this, _| this.read(key, item)),
            Domain::Tuple(fields) => self.build(fields.iter(), |this, field| this.read(key, field)),
        }
    }

    /// Appends the value to a key, unless it has a negative number where the domain has a `nat`.
    #[inline(always)]
    fn write(&self, key: &mut Vec<u8>, word: i64, domain: &Domain) -> bool {
        match domain {
            Domain::Nat | Domain::Int | Domain::Bool => {
                write_word(key, word);
                word >= 0 || !matches!(domain, Domain::Nat)
            }
            _ => self.write_compound(key, self.items(word), domain),
        }
    }

    #[inline(never)]
    fn write_compound(&self, key: &mut Vec<u8>, items: &[i64], domain: &Domain) -> bool {
        match domain {
            Domain::List(item) => {
                write_word(key, items.len() as i64);
                if matches!(**item, Domain::Nat | Domain::Int | Domain::Bool)
                    && write_small_words(key, items)
                {
                    return true;
                }
                items.iter().all(|&word| self.write(key, word, item))
            }
            Domain::Tuple(fields) => {
                items.iter().zip(fields).all(|(&word, field)| self.write(key, word, field))
            }
            Domain::Nat | Domain::Int | Domain::Bool => false,
        }
    }
}

fn is_scalar(ty: &Type) -> bool {
    !matches!(ty, Type::List(_) | Type::Tuple(_))
}
