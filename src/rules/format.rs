//! A judge's format: the lowered `cases`, `input` and `output` statements.
//!
//! Its expressions are evaluated on a *record*: a setting, followed by a value for each of
//! [`Format::extras`]. So `Var(at)` is a variable of the rules while `at` is less than their
//! number, and an extra after that. A variable that no item reads has its default, and the
//! expressions hold that default in its place.

use super::{ArithOp, Expr, Outcome, Quantity};
use crate::error::Span;

#[derive(Clone, Debug)]
pub struct Format {
    pub cases: Cases,
    /// The `input` lines of one case. No place is read twice, and none is used before it is read.
    pub lines: Vec<Vec<Item>>,
    /// Never empty: without an `output` line, a case prints the game's own value.
    pub outputs: Vec<Output>,
    /// The input's own names come first, in the order in which they are read.
    pub extras: Vec<Extra>,
    /// The state variables that are read with a value for each part of a sum. In a record, and
    /// so in the format's expressions, each is the list of those values.
    pub parts: Vec<usize>,
}

/// How many cases an input holds.
#[derive(Clone, Debug)]
pub enum Cases {
    One,
    /// The input starts with their number. The item has one place and no lengths.
    Counted(Item),
    UntilEnd,
    /// The condition is tested after a case's first line, and the line that meets it is no case.
    Until(Expr),
}

/// `n in 1..9`, `g[rows][columns]` or `(x, y)[n]`.
///
/// Without a length, the place takes an integer, the integers of a tuple, or a word for a string.
/// With one, each place takes a list of that length, and several places are read in step.
/// The exception is a lone string, which is one word of that length.
/// A second length is that of each row: of integers in a matrix, or of characters in a grid.
#[derive(Clone, Debug)]
pub struct Item {
    /// Where in the record the values go. There are several only if there is one length.
    pub places: Vec<usize>,
    pub lengths: Vec<Expr>,
    /// The least and greatest value of an integer, which holds besides its declared bounds.
    pub range: Option<(Expr, Expr)>,
    pub span: Span,
}

/// What the format may name besides the variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extra {
    /// An integer of the input that the rules do not declare, such as a length.
    Input(String),
    /// The number of the case, from 1.
    Case,
    /// Whether the first player has this outcome.
    Is(Outcome),
    /// The outcome as text, the scores as a pair, or any other value if it is an integer.
    Value(Quantity),
    /// Whether this value is a number, and not `none` or `infinite`. It is the game's own value,
    /// or the length if that is an outcome.
    Finite(Quantity),
    /// The position after a best move. In a sum it is the list of the parts' positions.
    Best,
    /// The list of the positions after each winning move.
    WinningMoves,
}

impl Extra {
    pub fn name(&self) -> &str {
        match self {
            Self::Input(name) => name,
            Self::Case => "case",
            Self::Is(outcome) => ["lose", "draw", "win"][*outcome as usize],
            Self::Value(quantity) => quantity.name(),
            Self::Finite(_) => "finite",
            Self::Best => "best",
            Self::WinningMoves => "winning_moves",
        }
    }
}

/// An `output` line: its items joined by blanks, if the guard holds.
#[derive(Clone, Debug)]
pub struct Output {
    pub items: Vec<Print>,
    pub guard: Option<Expr>,
}

/// Something that an `output` line prints.
#[derive(Clone, Debug)]
pub enum Print {
    Value(Expr, Style),
    /// A value of the game by its bare name, as `-q` prints it. It may be a fraction or a word.
    Answer(Quantity, Span),
    /// A number rounded to so many decimals.
    Decimal(Fraction, Expr),
    /// A number modulo another, as with `--mod`.
    Residue(Fraction, Expr),
    /// Only the branch that is taken is evaluated, and the two may differ in type.
    If(Expr, Box<Print>, Box<Print>),
    /// Two texts without a blank between them.
    Joined(Box<Print>, Box<Print>),
}

/// The first argument of `decimal` or `residue`, in which `/` does not round.
#[derive(Clone, Debug)]
pub enum Fraction {
    Int(Expr),
    Answer(Quantity, Span),
    /// `+`, `-`, `*` or `/`.
    Arith(ArithOp, Box<Fraction>, Box<Fraction>, Span),
}

/// Which integers in a value are characters.
///
/// A list of characters prints as a string, and a list of strings with a line for each.
/// Any other list or tuple prints its items with blanks between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Style {
    /// No characters, whatever the type.
    Plain,
    Char,
    List(Box<Style>),
    Tuple(Vec<Style>),
}

impl Style {
    pub fn string() -> Self {
        Self::List(Self::Char.into())
    }

    /// The style of a list with items of this style.
    pub fn list(self) -> Self {
        if self == Self::Plain { self } else { Self::List(self.into()) }
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        if fields.iter().all(|each| *each == Self::Plain) {
            Self::Plain
        } else {
            Self::Tuple(fields)
        }
    }

    /// The style of item `at` of a list, or of that field of a tuple.
    pub fn part(&self, at: usize) -> &Self {
        match self {
            Self::List(item) => item,
            Self::Tuple(fields) => &fields[at],
            Self::Plain | Self::Char => &Self::Plain,
        }
    }
}

impl Format {
    /// Every outermost expression of the `output` lines.
    pub fn output_expressions(&self) -> Vec<&Expr> {
        let mut all = Vec::new();
        for output in &self.outputs {
            all.extend(&output.guard);
            output.items.iter().for_each(|item| item.add_expressions(&mut all));
        }
        all
    }
}

impl Print {
    fn add_expressions<'a>(&'a self, all: &mut Vec<&'a Expr>) {
        match self {
            Self::Value(value, _) => all.push(value),
            Self::Answer(..) => {}
            Self::Decimal(number, second) | Self::Residue(number, second) => {
                number.add_expressions(all);
                all.push(second);
            }
            Self::If(condition, then, otherwise) => {
                all.push(condition);
                then.add_expressions(all);
                otherwise.add_expressions(all);
            }
            Self::Joined(first, second) => {
                first.add_expressions(all);
                second.add_expressions(all);
            }
        }
    }
}

impl Fraction {
    fn add_expressions<'a>(&'a self, all: &mut Vec<&'a Expr>) {
        match self {
            Self::Int(n) => all.push(n),
            Self::Answer(..) => {}
            Self::Arith(_, a, b, _) => [a, b].iter().for_each(|each| each.add_expressions(all)),
        }
    }
}
