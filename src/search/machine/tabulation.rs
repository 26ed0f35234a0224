//! The commonest comprehension: a scalar for each number of a range, written in place.
//!
//! In `[if i < r then a[i] else 0 for i in ...]` the condition changes only where `i` passes `r`.
//! So the range is cut there, and each stretch runs one branch without a test.

use std::cmp::Ordering;
use std::ops::Range;

use super::expressions::Compiler;
use super::{Code, MOST_WORDS, Machine};
use crate::rules::{Expr, ExprKind, Loop, Pattern};

enum Items {
    Uniform(Code),
    Cut {
        /// The register that the loop's name is compared with.
        pivot: usize,
        /// Whether the condition holds below the pivot, at it, and above it.
        holds: [bool; 3],
        then: Code,
        otherwise: Code,
    },
}

impl Compiler {
    /// `[item for only]`, if that is a loop over a range. The item is a scalar.
    pub fn tabulation(&mut self, only: &Loop, item: &Expr) -> Option<Code> {
        let Pattern::Slot(slot) = only.pattern else { return None };
        let (low, high) = self.range(&only.list)?;
        let register = self.register(0);
        self.locals.push(register);
        let items = self.cut(slot, item).unwrap_or_else(|| Items::Uniform(self.compile(item)));
        self.locals.pop();
        Some(Code::new(move |m| {
            let numbers = low.run(m)?..high.run(m)?.checked_add(1)?;
            m.tabulate(register, numbers, &items)
        }))
    }

    /// The pivot is another name or a constant, so it cannot fail, and the loop cannot change it.
    fn cut(&mut self, slot: usize, item: &Expr) -> Option<Items> {
        let ExprKind::If(condition, then, otherwise) = &item.kind else { return None };
        let ExprKind::Compare(op, a, b) = &condition.kind else { return None };
        let is_own = |expr: &Expr| expr.kind == ExprKind::Local(slot);
        let mut holds = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|o| op.holds(o));
        let other = match (is_own(a), is_own(b)) {
            (true, false) => b,
            (false, true) => {
                holds.reverse();
                a
            }
            _ => return None,
        };
        let is_plain =
            matches!(other.kind, ExprKind::Local(_) | ExprKind::Var(_) | ExprKind::Const(_));
        let Code::Register(pivot) = is_plain.then(|| self.compile(other))? else { return None };
        Some(Items::Cut {
            pivot,
            holds,
            then: self.compile(then),
            otherwise: self.compile(otherwise),
        })
    }
}

impl Machine {
    fn tabulate(&mut self, register: usize, numbers: Range<i64>, items: &Items) -> Option<i64> {
        let Range { start, end } = numbers;
        let length = usize::try_from(end.checked_sub(start)?).unwrap_or(0);
        self.spend(16 + length % 64).filter(|()| length < MOST_WORDS)?;
        let list = self.heap.len();
        self.heap.reserve(1 + length);
        self.heap.push(length as i64);
        match items {
            Items::Uniform(item) => self.append(register, numbers, item)?,
            Items::Cut { pivot, holds, then, otherwise } => {
                let pivot = self.registers[*pivot];
                let branch = |part: usize| if holds[part] { then } else { otherwise };
                let [at, above] =
                    [pivot, pivot.saturating_add(1)].map(|cut| cut.min(end).max(start));
                if holds[0] != holds[2] {
                    let cut = if holds[0] == holds[1] { above } else { at };
                    self.append(register, start..cut, branch(0))?;
                    self.append(register, cut..end, branch(2))?;
                } else {
                    self.append(register, start..at, branch(0))?;
                    self.append(register, at..above, branch(1))?;
                    self.append(register, above..end, branch(2))?;
                }
            }
        }
        Some(list as i64)
    }

    /// Puts the item for each number at the end of the heap, and drops what it builds on the way.
    #[inline(always)]
    fn append(&mut self, register: usize, numbers: Range<i64>, item: &Code) -> Option<()> {
        for number in numbers {
            if number & 63 == 63 {
                self.spend(64)?;
            }
            let written = self.heap.len();
            self.registers[register] = number;
            let word = item.run(self)?;
            self.heap.truncate(written);
            self.heap.push(word);
        }
        Some(())
    }
}
