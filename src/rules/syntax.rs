//! The rules as they are written, before names are resolved and types checked.

use super::limits::HEIGHT;
use super::{ArithOp, CompareOp, Declared, Goal, Outcome, Quantity, Value, Verdict};
use crate::error::{Error, Span};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
    pub height: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Const(Value),
    Char(char),
    Text(String),
    Name(String),
    Alice,
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// The first operand of a chain of comparisons, and each link after it.
    Chain(Box<Expr>, Vec<(Link, Expr)>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Loop>, Option<Box<Expr>>),
    Call(Name, Vec<Expr>),
    /// `builtin.NAME(...)`, which no definition hides.
    BuiltinCall(Name, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinaryOp {
    Arith(ArithOp),
    And,
    Or,
    Concat,
    Range,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Compare(CompareOp),
    In,
    NotIn,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub pattern: Pattern,
    pub list: Expr,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

#[derive(Clone, Debug)]
pub enum MoveResult {
    Go { position: Expr, again: bool, score: Option<Expr> },
    Split(Expr),
    End(Outcome, Option<Expr>),
    Random(Vec<Loop>, Option<Expr>, Box<MoveResult>),
    If(Expr, Box<MoveResult>, Box<MoveResult>),
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    /// `None` for a bare name.
    pub declared: Option<Declared<Expr>>,
    pub default: Option<Expr>,
    pub span: Span,
}

/// A `let` line.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    /// `None` for `let NAME = ...`, which is named like a variable.
    pub arguments: Option<Vec<Name>>,
    pub body: Expr,
    /// How many variables were declared before it.
    pub variables_before: usize,
}

impl Definition {
    /// Functions and other names do not clash, so a name alone does not pick a definition.
    pub fn is_called(&self, name: &str, is_function: bool) -> bool {
        self.name.text == name && self.arguments.is_some() == is_function
    }
}

#[derive(Debug)]
pub struct Claim {
    /// The `let` statements that it starts with.
    pub definitions: Vec<Definition>,
    pub quantity: Quantity,
    /// The outcome before `iff`.
    pub outcome: Outcome,
    pub formula: Expr,
    pub when: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Statement {
    Declare { is_state: bool, declarations: Vec<Declaration> },
    Where(Expr),
    Given(Expr),
    Let(Definition),
    End(Verdict, Expr),
    Payoff { goal: Goal, payoff: Expr, condition: Expr },
    Move { label: Option<String>, result: MoveResult, loops: Vec<Loop>, guard: Option<Expr> },
    Misere,
    Solo,
    Ask(Quantity),
    Claim(Claim),
    Format(Format),
}

/// A statement about a judge's input or output.
#[derive(Debug)]
pub enum Format {
    /// `cases NAME`, perhaps with a range.
    Count(Name, Option<Expr>),
    /// `cases until COND`, or `cases until end`.
    Until(Option<Expr>),
    Input(Vec<InputItem>),
    /// What is printed, and the guard.
    Output(Vec<Expr>, Option<Expr>),
}

/// `n in 1..9`, `g[rows][columns]` or `(x, y)[n]`.
#[derive(Debug)]
pub struct InputItem {
    pub names: Vec<Name>,
    pub lengths: Vec<Expr>,
    pub range: Option<Expr>,
    pub span: Span,
}

impl Kind {
    /// At least the height of the tree that this node tops, counting each link and loop as a level.
    pub fn height(&self) -> usize {
        let (children, levels): (Vec<&Expr>, usize) = match self {
            Self::Const(_) | Self::Char(_) | Self::Name(_) | Self::Alice => (Vec::new(), 1),
            Self::Text(_) => (Vec::new(), 2),
            Self::Negate(a) | Self::Not(a) => (vec![a], 1),
            Self::Binary(_, a, b) | Self::Index(a, b) => (vec![a, b], 1),
            Self::If(a, b, c) => (vec![a, b, c], 1),
            Self::Chain(first, links) => {
                (links.iter().map(|(_, operand)| operand).chain([&**first]).collect(), links.len())
            }
            Self::Slice(list, first, last) => {
                (first.iter().chain(last).chain([list]).map(|e| &**e).collect(), 1)
            }
            Self::List(all) | Self::Tuple(all) | Self::Call(_, all) | Self::BuiltinCall(_, all) => {
                (all.iter().collect(), 1)
            }
            Self::Comprehension(item, loops, guard) => {
                let lists = loops.iter().map(|each| &each.list);
                (lists.chain(guard.as_deref()).chain([&**item]).collect(), loops.len())
            }
        };
        levels + children.iter().map(|child| child.height).max().unwrap_or(0)
    }
}

pub fn too_deep() -> Error {
    Error::input(format!("this expression is nested more than {HEIGHT} operations deep"))
        .help("write a long sum or choice over a list, as in `sum([...])` or `n in [...]`")
}
