//! A term in the rules language, with the brackets that a reader wants.

use super::term::{Binary, Term, Unary};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Choice,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

impl Term {
    /// The text, given one for each column.
    pub fn text(&self, names: &[String]) -> String {
        Writer { names }.at(Level::Choice, self)
    }
}

struct Writer<'a> {
    names: &'a [String],
}

impl Writer<'_> {
    /// The term as an operand that must bind at least this tightly.
    fn at(&self, least: Level, term: &Term) -> String {
        let (level, text) = self.bare(term);
        if level < least { format!("({text})") } else { text }
    }

    fn joined(&self, least: Level, terms: &[&Term], separator: &str) -> String {
        terms.iter().map(|term| self.at(least, term)).collect::<Vec<_>>().join(separator)
    }

    fn bare(&self, term: &Term) -> (Level, String) {
        match term {
            Term::Column(at) => (Level::Atom, self.names[*at].clone()),
            Term::Number(n) => (if *n < 0 { Level::Product } else { Level::Atom }, n.to_string()),
            Term::Truth(truth) => (Level::Atom, truth.to_string()),
            Term::Unary(op, inner) => self.unary(*op, inner),
            Term::Binary(op, left, right) => self.binary(*op, left, right),
            Term::Lookup(items, index) => {
                (Level::Atom, format!("{items:?}[{}]", self.at(Level::Choice, index)))
            }
            Term::Compare(op, left, right) => {
                let sign = [" == ", " != ", " < ", " <= ", " > ", " >= "][*op as usize];
                (Level::Comparison, self.joined(Level::Bits, &[left, right], sign))
            }
            Term::Among(item, values, inside) => {
                let word = if *inside { "in" } else { "not in" };
                (Level::Comparison, format!("{} {word} {values:?}", self.at(Level::Bits, item)))
            }
            Term::All(parts) => {
                (Level::And, self.joined(Level::And, &Vec::from_iter(parts), " and "))
            }
            Term::Any(parts) => {
                (Level::Or, self.joined(Level::Comparison, &Vec::from_iter(parts), " or "))
            }
            Term::If(test, then, otherwise) => {
                let (test, then) = (self.at(Level::Or, test), self.at(Level::Or, then));
                let otherwise = self.at(Level::Choice, otherwise);
                (Level::Choice, format!("if {test} then {then} else {otherwise}"))
            }
        }
    }

    fn unary(&self, op: Unary, inner: &Term) -> (Level, String) {
        let name = match op {
            Unary::Power => return (Level::Power, format!("2 ** {}", self.at(Level::Atom, inner))),
            Unary::OddPart => {
                let zeros = self.unary(Unary::Ctz, inner).1;
                return (Level::Bits, format!("{} >> {zeros}", self.at(Level::Power, inner)));
            }
            Unary::Abs => "abs",
            Unary::Ctz => "ctz",
            Unary::Popcount => "popcount",
            Unary::Bitlen => "bitlen",
            Unary::FloorPhi => "floor_phi",
            Unary::LowFib => "low_fib",
            Unary::Isqrt => "isqrt",
        };
        self.call(name, &[inner])
    }

    fn call(&self, name: &str, arguments: &[&Term]) -> (Level, String) {
        (Level::Atom, format!("{name}({})", self.joined(Level::Choice, arguments, ", ")))
    }

    fn binary(&self, op: Binary, left: &Term, right: &Term) -> (Level, String) {
        let chain = [left.operands(op), right.operands(op)].concat();
        let infix = |level, sign, tighter| {
            (level, format!("{} {sign} {}", self.at(level, left), self.at(tighter, right)))
        };
        match op {
            Binary::Add => (Level::Sum, self.joined(Level::Sum, &chain, " + ")),
            Binary::Sub => infix(Level::Sum, "-", Level::Product),
            Binary::Mul => infix(Level::Product, "*", Level::Power),
            Binary::Div => infix(Level::Product, "/", Level::Power),
            Binary::Rem => infix(Level::Product, "%", Level::Power),
            Binary::Min => self.call("min", &chain),
            Binary::Max => self.call("max", &chain),
            Binary::Gcd => self.call("gcd", &[left, right]),
            Binary::Gap => {
                (Level::Atom, format!("abs({})", self.binary(Binary::Sub, left, right).1))
            }
            // Few readers know how these bind, so their operands are always bracketed.
            Binary::Xor => (Level::Bits, self.joined(Level::Power, &chain, " xor ")),
            Binary::And => (Level::Bits, self.joined(Level::Power, &chain, " & ")),
            Binary::Or => (Level::Bits, self.joined(Level::Power, &chain, " | ")),
        }
    }
}
