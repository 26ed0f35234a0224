//! Arithmetic on an integer that stands for a set of cells, digit by digit.

use dashu_base::BitTest;

use super::bits::{Bits, Wide};
use super::symbol::{Knowledge, Step, Symbol};
use crate::exact::Int;
use crate::exact::integer::{bit_length, is_negative};
use crate::rules::operations::arith;
use crate::rules::{ArithOp, Value};

/// The binary digits of a number, and the digit that all higher ones are.
fn digits(symbol: &Symbol) -> Option<(Vec<Symbol>, bool)> {
    match symbol {
        Symbol::Digits(digits) => Some((digits.to_vec(), false)),
        Symbol::Known(Value::Int(n)) if bit_length(n) <= Wide::WIDTH => {
            let size = if is_negative(n) { !n } else { n.clone() };
            let digit = |at: usize| Symbol::int(size.bit(at) != is_negative(n));
            Some(((0..bit_length(&size)).map(digit).collect(), is_negative(n)))
        }
        _ => None,
    }
}

/// The digits of two numbers side by side, and their higher digits.
pub fn aligned(a: &Symbol, b: &Symbol) -> Option<(Vec<[Symbol; 2]>, [bool; 2])> {
    let both = [digits(a)?, digits(b)?];
    let pair = |at: usize| {
        both.each_ref().map(|(digits, high)| digits.get(at).cloned().unwrap_or(Symbol::int(*high)))
    };
    Some(((0..both[0].0.len().max(both[1].0.len())).map(pair).collect(), [both[0].1, both[1].1]))
}

/// `None` if the operation is not one on digits, or its result may be negative.
pub fn apply(op: ArithOp, a: &Symbol, b: &Symbol, known: &mut Knowledge) -> Step<Option<Symbol>> {
    let small = if let Symbol::Known(n) = b {
        n.to_i64().and_then(|n| usize::try_from(n).ok())
    } else {
        None
    };
    let power = small.filter(|n| n.is_power_of_two()).map(|n| n.trailing_zeros() as usize);
    let result = match (op, a, small, power) {
        (ArithOp::Shr, Symbol::Digits(all), Some(by), _)
        | (ArithOp::Div, Symbol::Digits(all), _, Some(by)) => {
            all.iter().skip(by).cloned().collect()
        }
        (ArithOp::Rem, Symbol::Digits(all), _, Some(kept)) => {
            all.iter().take(kept).cloned().collect()
        }
        (ArithOp::Shl, Symbol::Digits(all), Some(by @ ..=Wide::WIDTH), _)
        | (ArithOp::Mul, Symbol::Digits(all), _, Some(by)) => {
            std::iter::repeat_n(Symbol::int(0), by).chain(all.iter().cloned()).collect()
        }
        (ArithOp::BitAnd | ArithOp::BitOr | ArithOp::Xor, ..) => {
            let Some((pairs, [high_a, high_b])) = aligned(a, b) else { return Ok(None) };
            let on_digits = |a: &Value, b: &Value| arith(op, a.int(), b.int()).ok().map(Value::Int);
            if on_digits(&Value::Int(high_a.into()), &Value::Int(high_b.into())) != Some(0.into()) {
                return Ok(None);
            }
            pairs.iter().map(|[a, b]| known.combine(a, b, &on_digits)).collect::<Step<_>>()?
        }
        (ArithOp::Add | ArithOp::Sub, ..) => {
            let Some((pairs, [false, false])) = aligned(a, b) else { return Ok(None) };
            let Some(sum) = add(&pairs, if op == ArithOp::Add { 1 } else { -1 }, known) else {
                return Ok(None);
            };
            sum
        }
        _ => return Ok(None),
    };
    Ok(Some(number(result)))
}

/// A digit is looked at only where something is added to it or carried into it.
fn add(pairs: &[[Symbol; 2]], sign: i64, known: &mut Knowledge) -> Option<Vec<Symbol>> {
    let is_zero = |digit: &Symbol| matches!(digit, Symbol::Known(n) if n.int().is_zero());
    let mut carry = 0;
    let mut sum = Vec::new();
    for [a, b] in pairs {
        if carry == 0 && is_zero(b) {
            sum.push(a.clone());
        } else if carry == 0 && sign == 1 && is_zero(a) {
            sum.push(b.clone());
        } else {
            let total = known.value(a).to_i64()? + sign * known.value(b).to_i64()? + carry;
            sum.push(Symbol::int(total & 1));
            carry = total >> 1;
        }
    }
    sum.push(Symbol::int(carry));
    (carry >= 0).then_some(sum)
}

/// The number with these digits, as a simpler symbol if at most one of them is open.
fn number(digits: Vec<Symbol>) -> Symbol {
    let mut fixed = Int::ZERO;
    let mut open = Vec::new();
    for (at, digit) in digits.iter().enumerate() {
        match digit {
            Symbol::Known(n) => fixed += n.int() << at,
            _ => open.push(at),
        }
    }
    match (&open[..], open.first().map(|&at| &digits[at])) {
        ([], _) => Symbol::int(fixed),
        // A plane that the cell cannot be in has a filler in the table.
        (&[at], Some(Symbol::Cell(cell, table))) => {
            let value =
                |digit: &Value| Value::Int((Int::from(digit.to_i64().unwrap_or(0)) << at) + &fixed);
            Symbol::Cell(*cell, table.iter().map(value).collect())
        }
        _ => Symbol::Digits(digits.into()),
    }
}
