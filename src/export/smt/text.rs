//! Terms in SMT-LIB's linear integer arithmetic.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::is_negative;
use crate::export::scalar::{Op, Term, repeated};
use crate::rules::{ArithOp, Builtin, CompareOp, with_stack};

/// A bit operation is spelt out if one operand has at most this many binary digits.
const MOST_BITS: usize = 8;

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

/// The term, in which the inputs have these names.
pub fn write(term: &Term, inputs: &[String]) -> Result<String> {
    let (mut writer, mut text) = (Writer { inputs, named: FxHashMap::default() }, String::new());
    for part in repeated(term, |_| true) {
        let name = format!("?{}", writer.named.len() + 1);
        text += &format!("(let (({name} {})) ", writer.term(&part)?);
        writer.named.insert(part.id, name);
    }
    Ok(text + &writer.term(term)? + &")".repeat(writer.named.len()))
}

struct Writer<'a> {
    inputs: &'a [String],
    named: FxHashMap<usize, String>,
}

impl Writer<'_> {
    fn term(&self, term: &Term) -> Result<String> {
        if let Some(name) = self.named.get(&term.id) {
            return Ok(name.clone());
        }
        let args =
            with_stack(|| term.args.iter().map(|arg| self.term(arg)).collect::<Result<Vec<_>>>())?;
        let function = match &term.op {
            Op::Number(n) => return Ok(number(n)),
            Op::Truth(truth) => return Ok(truth.to_string()),
            Op::Input(at) => &self.inputs[*at],
            Op::Negate => "-",
            Op::Not => "not",
            Op::And => "and",
            Op::Or => "or",
            Op::If => "ite",
            Op::Compare(CompareOp::Ne) => "distinct",
            Op::Compare(op) => ["=", "", "<", "<=", ">", ">="][*op as usize],
            Op::Arith(op) => return arith(*op, term, &args),
            Op::Call(function @ (Builtin::Min | Builtin::Max | Builtin::Abs)) => function.name(),
            Op::Call(function) => return Err(not_linear(&format!("`{}`", function.name()))),
            Op::Lookup(_, table) => {
                return Ok(format!("(let ((?at {})) {})", args[0], search(table, 0)));
            }
            Op::Routine => return Err(not_linear("an automaton on digits")),
        };
        Ok(apply(function, &args))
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

fn arith(op: ArithOp, term: &Term, args: &[String]) -> Result<String> {
    use ArithOp::*;
    let (a, b) = (&args[0], &args[1]);
    let shift = term.args[1]
        .number()
        .and_then(|n| u16::try_from(n).ok())
        .map(|n| Int::ONE << usize::from(n));
    // SMT-LIB's `div` and `mod` agree with the rules' for a positive divisor.
    Ok(match (op, term.args[1].number(), shift) {
        (Add, ..) => format!("(+ {a} {b})"),
        (Sub, ..) => format!("(- {a} {b})"),
        (Mul, ..) if term.args.iter().any(|arg| arg.number().is_some()) => format!("(* {a} {b})"),
        (Div, Some(n), _) if is_negative(n) => format!("(div (- {a}) {})", -n),
        (Rem, Some(n), _) if is_negative(n) => format!("(- (mod (- {a}) {}))", -n),
        (Div, Some(_), _) => format!("(div {a} {b})"),
        (Rem, Some(_), _) => format!("(mod {a} {b})"),
        (Shl, _, Some(power)) => format!("(* {power} {a})"),
        (Shr, _, Some(power)) => format!("(div {a} {power})"),
        (BitAnd | BitOr | Xor, ..) => {
            let naturals = term.args.iter().filter(|arg| arg.range.is_natural());
            let bits = naturals.map(|arg| arg.range.bits()).min().filter(|&bits| bits <= MOST_BITS);
            bitwise(
                op,
                a,
                b,
                bits.ok_or_else(|| not_linear("bit operations on numbers of any size"))?,
            )
        }
        (Mul | Div | Rem, ..) => {
            return Err(not_linear("a product or quotient of two unknowns")
                .help("give each parameter a value, as in `k=3`"));
        }
        (Pow | Shl | Shr, ..) => return Err(not_linear("a power")),
    })
}

/// A bit operation, by the ones that its operands share among their last `bits` digits.
fn bitwise(op: ArithOp, a: &str, b: &str, bits: usize) -> String {
    let shared = (0..bits).map(|bit| 1 << bit).map(|worth: u32| {
        format!(" (ite (= 1 (mod (div ?a {worth}) 2) (mod (div ?b {worth}) 2)) {worth} 0)")
    });
    let shared = format!("(+ 0{})", shared.collect::<String>());
    let value = match op {
        ArithOp::BitAnd => shared,
        ArithOp::BitOr => format!("(- (+ ?a ?b) {shared})"),
        _ => format!("(- (+ ?a ?b) (* 2 {shared}))"),
    };
    format!("(let ((?a {a}) (?b {b})) {value})")
}
