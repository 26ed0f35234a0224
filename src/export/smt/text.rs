//! Terms in SMT-LIB's linear integer arithmetic.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::export::repeats::{chain, repeated};
use crate::ir::{Binary, Node, Sum, Term, Terms};
use crate::rules::{Builtin, CompareOp, with_stack};

/// A bit operation is spelt out if one operand has at most this many binary digits.
const MOST_BITS: usize = 8;
/// The longest term that is written.
const MOST_BYTES: usize = 1 << 24;

pub const MIN: &str = "(define-fun min ((a Int) (b Int)) Int (ite (< a b) a b))\n";
pub const MAX: &str = "(define-fun max ((a Int) (b Int)) Int (ite (< a b) b a))\n";

pub fn number(n: &Int) -> String {
    if is_negative(n) { format!("(- {})", -n) } else { n.to_string() }
}

/// A function applied to arguments, of which there may be none.
pub fn apply(function: &str, arguments: &[String]) -> String {
    if arguments.is_empty() {
        function.to_owned()
    } else {
        format!("({function} {})", arguments.join(" "))
    }
}

/// `and` or `or` of any number of operands, with `between` between them.
pub fn junction(word: &str, operands: impl IntoIterator<Item = String>, between: &str) -> String {
    let neutral = (word == "and").to_string();
    let mut operands: Vec<String> =
        operands.into_iter().filter(|operand| *operand != neutral).collect();
    match operands.len() {
        0 => neutral,
        1 => operands.swap_remove(0),
        _ => format!("({word}{between}{})", operands.join(between)),
    }
}

pub fn and(operands: impl IntoIterator<Item = String>) -> String {
    junction("and", operands, " ")
}

pub fn not_linear(what: &str) -> Error {
    Error::out_of_reach(format!("`smtlib` is for laws in linear arithmetic, and this needs {what}"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Int,
    Bool,
}

impl std::fmt::Display for Sort {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if *self == Self::Int { "Int" } else { "Bool" })
    }
}

pub struct Writer<'a> {
    pub terms: &'a mut Terms,
    /// The name of each input.
    pub inputs: Vec<String>,
    /// The names of loop variables, and of the terms that a `let` has bound.
    pub named: FxHashMap<Term, String>,
}

impl Writer<'_> {
    /// The term, with a `let` for each part that it repeats.
    pub fn write(mut self, root: Term, sort: Sort) -> Result<String> {
        let mut lets = Vec::new();
        for part in repeated(self.terms, root) {
            // A bit operation may have small operands only beneath its guards, and stays there.
            if let Ok(text) = self.natural(part) {
                let name = format!("?{}", lets.len() + 1);
                lets.push(format!("(let (({name} {text})) "));
                self.named.insert(part, name);
            }
        }
        Ok(lets.concat() + &self.term(root, sort)? + &")".repeat(lets.len()))
    }

    fn sort(&self, term: Term) -> Sort {
        if self.terms.is_condition(term) { Sort::Bool } else { Sort::Int }
    }

    fn term(&mut self, term: Term, sort: Sort) -> Result<String> {
        if let Some(value) = self.terms.literal(term) {
            return Ok(if sort == Sort::Bool {
                (!value.is_zero()).to_string()
            } else {
                number(value)
            });
        }
        let text = with_stack(|| self.natural(term))?;
        self.terms.refresh(term);
        Ok(match sort {
            _ if text.len() > MOST_BYTES => {
                return Err(Error::out_of_reach("this is too long as one term"));
            }
            _ if sort == self.sort(term) => text,
            Sort::Int => format!("(ite {text} 1 0)"),
            Sort::Bool => format!("(distinct {text} 0)"),
        })
    }

    /// The term in the sort that its form has.
    fn natural(&mut self, term: Term) -> Result<String> {
        if let Some(name) = self.named.get(&term) {
            return Ok(name.clone());
        }
        Ok(match self.terms[term].clone() {
            Node::Input(at) => self.inputs[at].clone(),
            Node::Loop { .. } => unreachable!("loop variables have names"),
            Node::Sum(sum) => self.sum(&sum)?,
            Node::Binary(operator, a, b) => self.binary(operator, a, b)?,
            Node::Call(Builtin::Abs, arguments) => {
                format!("(abs {})", self.term(arguments[0], Sort::Int)?)
            }
            Node::Call(function, _) => return Err(not_linear(&format!("`{}`", function.name()))),
            Node::Compare(op, a, b) => {
                let symbol = ["=", "distinct", "<", "<=", ">", ">="][op as usize];
                let is_equation = matches!(op, CompareOp::Eq | CompareOp::Ne);
                let sort = if is_equation && self.sort(a) == self.sort(b) {
                    self.sort(a)
                } else {
                    Sort::Int
                };
                apply(symbol, &[self.term(a, sort)?, self.term(b, sort)?])
            }
            Node::Not(a) => format!("(not {})", self.term(a, Sort::Bool)?),
            Node::And(..) => apply("and", &self.operands(term, true)?),
            Node::Or(..) => apply("or", &self.operands(term, false)?),
            Node::If(condition, then, otherwise) => {
                let test = self.term(condition, Sort::Bool)?;
                let mut arm = |arm, truth| {
                    let mark = self.terms.assume(condition, truth);
                    let text = self.term(arm, self.sort(term));
                    self.terms.retract(mark);
                    text
                };
                apply("ite", &[test, arm(then, true)?, arm(otherwise, false)?])
            }
            Node::Lookup(table, index) => {
                let index = self.term(index, Sort::Int)?;
                format!("(let ((?at {index})) {})", search(&table.entries(), 0))
            }
            Node::Opaque(_) => return Err(not_linear("an automaton on digits")),
        })
    }

    /// The operands of `and` or `or`, each of which matters only if those before have this truth.
    fn operands(&mut self, term: Term, truth: bool) -> Result<Vec<String>> {
        let operands = chain(self.terms, term, |term| self.named.contains_key(&term));
        let mark = self.terms.mark();
        let write = |operand| {
            let text = self.term(operand, Sort::Bool);
            self.terms.assume(operand, truth);
            text
        };
        let texts = operands.into_iter().map(write).collect();
        self.terms.retract(mark);
        texts
    }

    fn sum(&mut self, sum: &Sum) -> Result<String> {
        let (mut added, mut taken) = (Vec::new(), Vec::new());
        for (part, factor) in sum.parts() {
            let (side, size) =
                if is_negative(&factor) { (&mut taken, -factor) } else { (&mut added, factor) };
            side.push(match self.term(part, Sort::Int)? {
                _ if part == Term::ONE => size.to_string(),
                text if size.is_one() => text,
                text => format!("(* {size} {text})"),
            });
        }
        let added = match added.len() {
            0 if taken.len() == 1 => return Ok(apply("-", &taken)),
            0 => "0".to_owned(),
            1 => added.remove(0),
            _ => apply("+", &added),
        };
        Ok(if taken.is_empty() { added } else { apply("-", &[vec![added], taken].concat()) })
    }

    fn binary(&mut self, operator: Binary, left: Term, right: Term) -> Result<String> {
        use Binary::*;
        let (a, b) = (self.term(left, Sort::Int)?, self.term(right, Sort::Int)?);
        // SMT-LIB's `div` and `mod` agree with the rules' for a positive divisor.
        Ok(match (operator, self.terms.literal(right)) {
            (Min, _) => format!("(min {a} {b})"),
            (Max, _) => format!("(max {a} {b})"),
            (Div, Some(n)) if is_negative(n) => format!("(div (- {a}) {})", -n),
            (Rem, Some(n)) if is_negative(n) => format!("(- (mod (- {a}) {}))", -n),
            (Div, Some(_)) => format!("(div {a} {b})"),
            (Rem, Some(_)) => format!("(mod {a} {b})"),
            (Shr, Some(n)) if let Ok(shift) = u16::try_from(n) => {
                format!("(div {a} {})", Int::ONE << usize::from(shift))
            }
            (BitAnd | BitOr | Xor, _) => {
                let ranges = [left, right].map(|operand| self.terms.range(operand));
                let naturals = ranges.iter().filter(|range| range.is_natural());
                let bits =
                    naturals.map(|range| range.bits()).min().filter(|&bits| bits <= MOST_BITS);
                let bits =
                    bits.ok_or_else(|| not_linear("bit operations on numbers of any size"))?;
                bitwise(operator, &a, &b, bits)
            }
            (Mul | Div | Rem, _) => {
                return Err(not_linear("a product or quotient of two unknowns")
                    .help("give each parameter a value, as in `k=3`"));
            }
            (Pow | Shr, _) => return Err(not_linear("a power")),
        })
    }
}

/// The entry at `?at`, by halving a table whose first index is `first`.
fn search(table: &[Int], first: usize) -> String {
    if table.iter().all(|entry| *entry == table[0]) {
        return number(&table[0]);
    }
    let (low, high) = table.split_at(table.len() / 2);
    format!(
        "(ite (< ?at {}) {} {})",
        first + low.len(),
        search(low, first),
        search(high, first + low.len())
    )
}

/// A bit operation, by the ones that its operands share among their last `bits` digits.
fn bitwise(operator: Binary, a: &str, b: &str, bits: usize) -> String {
    let shared = (0..bits).map(|bit| 1 << bit).map(|place: u32| {
        format!(" (ite (= 1 (mod (div ?a {place}) 2) (mod (div ?b {place}) 2)) {place} 0)")
    });
    let shared = format!("(+ 0{})", shared.collect::<String>());
    let value = match operator {
        Binary::BitAnd => shared,
        Binary::BitOr => format!("(- (+ ?a ?b) {shared})"),
        _ => format!("(- (+ ?a ?b) (* 2 {shared}))"),
    };
    format!("(let ((?a {a}) (?b {b})) {value})")
}
