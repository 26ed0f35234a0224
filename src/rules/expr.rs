//! Checked expressions: the part of the lowered form that computes values.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Type, Value};
use crate::error::Span;

/// With every call inlined, an expression stays within the limits on size and height,
/// so a pass may recurse over it and inline freely.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

/// Expressions are equal when they have the same form, however they were spelt.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// Operands are evaluated from left to right, and all of them unless a variant says otherwise.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// An integer or a boolean.
    Const(Value),
    /// A parameter or state variable, by its place in the setting.
    Var(usize),
    /// An argument or loop name, by its slot in the enclosing function or statement.
    Local(usize),
    /// Whether Alice is to move. `bob` is lowered to its negation.
    Alice,
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arith(ArithOp, Box<Expr>, Box<Expr>),
    /// Of any two values of one type. A chain is lowered to an `And` of its links.
    Compare(CompareOp, Box<Expr>, Box<Expr>),
    /// Short-circuits.
    And(Box<Expr>, Box<Expr>),
    /// Short-circuits.
    Or(Box<Expr>, Box<Expr>),
    /// Evaluates only the branch it takes.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// An item and a list.
    In(Box<Expr>, Box<Expr>),
    /// Both ends are included.
    Range(Box<Expr>, Box<Expr>),
    Concat(Box<Expr>, Box<Expr>),
    /// A list and an index.
    Index(Box<Expr>, Box<Expr>),
    /// A tuple and one of its fields.
    Field(Box<Expr>, usize),
    /// A list, and the first and last index to keep.
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Comprehension(Box<Comprehension>),
    /// `min` and `max` of several values are lowered to those of a `List`.
    Builtin(Builtin, Vec<Expr>),
    /// The arguments are evaluated first, and fill the slots from 0 of a new frame.
    Call(Arc<Function>, Vec<Expr>),
    /// A call of the function that this expression stands in.
    Recurse(Vec<Expr>),
}

/// A `let` definition, checked for one list of argument types.
#[derive(Debug, PartialEq)]
pub struct Function {
    pub body: Expr,
    pub recursive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub item: Expr,
    pub loops: Vec<Loop>,
    pub guard: Option<Expr>,
}

/// `PATTERN in LIST`. Of several, the first is the outermost.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub pattern: Pattern,
    pub list: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// A name's slot is the number of names in scope before it.
    Slot(usize),
    Tuple(Vec<Pattern>),
}

impl Pattern {
    /// Appends the values of its names to those of the names in scope before it.
    pub fn bind(&self, value: Value, locals: &mut Vec<Value>) {
        match self {
            Self::Slot(_) => locals.push(value),
            Self::Tuple(fields) => {
                for (field, value) in fields.iter().zip(value.items()) {
                    field.bind(value.clone(), locals);
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithOp {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// Has the divisor's sign.
    Rem,
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl CompareOp {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Abs,
    Gcd,
    Isqrt,
    IsPrime,
    Divisors,
    Popcount,
    Bitlen,
    Ctz,
    FloorPhi,
    LowFib,
    Min,
    Max,
    Sum,
    Nimsum,
    Any,
    All,
    Len,
    Indices,
    Sorted,
    Reversed,
    Set,
}

impl Builtin {
    pub const NAMES: [(&'static str, Self); 21] = [
        ("abs", Self::Abs),
        ("gcd", Self::Gcd),
        ("isqrt", Self::Isqrt),
        ("is_prime", Self::IsPrime),
        ("divisors", Self::Divisors),
        ("popcount", Self::Popcount),
        ("bitlen", Self::Bitlen),
        ("ctz", Self::Ctz),
        ("floor_phi", Self::FloorPhi),
        ("low_fib", Self::LowFib),
        ("min", Self::Min),
        ("max", Self::Max),
        ("sum", Self::Sum),
        ("nimsum", Self::Nimsum),
        ("any", Self::Any),
        ("all", Self::All),
        ("len", Self::Len),
        ("indices", Self::Indices),
        ("sorted", Self::Sorted),
        ("reversed", Self::Reversed),
        ("set", Self::Set),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl Expr {
    /// The expressions directly inside this one, without the body of a function it calls.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Const(_) | Var(_) | Local(_) | Alice => Vec::new(),
            Negate(a) | Not(a) | Field(a, _) => vec![a],
            Arith(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => vec![a, b],
            In(a, b) | Range(a, b) | Concat(a, b) | Index(a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
            Slice(list, from, to) => [Some(list), from.as_ref(), to.as_ref()]
                .into_iter()
                .flatten()
                .map(|e| &**e)
                .collect(),
            List(all) | Tuple(all) | Builtin(_, all) | Call(_, all) | Recurse(all) => {
                all.iter().collect()
            }
            Comprehension(inner) => {
                let lists = inner.loops.iter().map(|each| &each.list);
                lists.chain(&inner.guard).chain([&inner.item]).collect()
            }
        }
    }

    /// Visits this expression, all inside it, and the bodies of the functions they call.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
        if let ExprKind::Call(function, _) = &self.kind {
            function.body.walk(visit);
        }
    }

    /// Whether [`Self::walk`] meets an expression that passes the test.
    pub fn contains(&self, test: impl Fn(&ExprKind) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= test(&expr.kind));
        found
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.contains(|kind| *kind == ExprKind::Var(variable))
    }
}
