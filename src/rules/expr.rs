//! Checked expressions: the part of the lowered form that computes values.

use std::sync::Arc;

use super::{ArithOp, Builtin, CompareOp, Type, Value};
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
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub origin: Origin,
    pub body: Expr,
    pub recursive: bool,
}

/// Functions are equal when their bodies are, whatever their names.
impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body
    }
}

/// Where a function is defined, and so how a call of it is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `let NAME = ...` in the rules.
    Constant,
    /// `let NAME(...) = ...` in the rules.
    Rules,
    /// A built-in function that is written in the language.
    Prelude,
    /// Outside the rules, so that a printed claim must bring the definition with it.
    Claim,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub item: Expr,
    pub loops: Vec<Loop>,
    pub guard: Option<Expr>,
}

/// `PATTERN in LIST`. Of several, the first is the outermost. `x = e` is lowered to `x in [e]`.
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

    /// As [`Self::children`], in the same order.
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        use ExprKind::*;
        match &mut self.kind {
            Const(_) | Var(_) | Local(_) | Alice => Vec::new(),
            Negate(a) | Not(a) | Field(a, _) => vec![a],
            Arith(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => vec![a, b],
            In(a, b) | Range(a, b) | Concat(a, b) | Index(a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
            Slice(list, from, to) => [Some(list), from.as_mut(), to.as_mut()]
                .into_iter()
                .flatten()
                .map(|e| &mut **e)
                .collect(),
            List(all) | Tuple(all) | Builtin(_, all) | Call(_, all) | Recurse(all) => {
                all.iter_mut().collect()
            }
            Comprehension(inner) => {
                let lists = inner.loops.iter_mut().map(|each| &mut each.list);
                lists.chain(&mut inner.guard).chain([&mut inner.item]).collect()
            }
        }
    }

    /// Computes a result for each node from those of its [`Self::children`].
    pub fn fold<T>(&self, combine: &mut impl FnMut(&Expr, Vec<T>) -> T) -> T {
        let inner = self.children().into_iter().map(|child| child.fold(combine)).collect();
        combine(self, inner)
    }

    /// Rewrites every node from the leaves up, in the bodies of called functions too.
    /// A replacement keeps the type, and brings no loop of its own into another loop or a function.
    /// Nor does it bring a loop's name or an argument into a function, which cannot see those.
    pub fn map(mut self, rewrite: &mut impl FnMut(Expr) -> Expr) -> Expr {
        for child in self.children_mut() {
            let kind = std::mem::replace(&mut child.kind, ExprKind::Alice);
            *child = Expr { kind, ty: child.ty.clone(), span: child.span.clone() }.map(rewrite);
        }
        if let ExprKind::Call(function, _) = &mut self.kind {
            let body = function.body.clone().map(rewrite);
            let origin = if body == function.body { function.origin } else { Origin::Claim };
            let name = function.name.clone();
            *function = Arc::new(Function { name, origin, body, recursive: function.recursive });
        }
        rewrite(self)
    }

    /// Makes every error in this expression point at `span`.
    pub(super) fn place_at(&mut self, span: &Span) {
        self.span = span.clone();
        self.children_mut().into_iter().for_each(|child| child.place_at(span));
        if let ExprKind::Call(function, _) = &mut self.kind {
            Arc::make_mut(function).body.place_at(span);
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

    /// Whether this list is a `repeat`, or joins or chooses among lists of which one is.
    pub fn has_copies(&self) -> bool {
        match &self.kind {
            ExprKind::Builtin(Builtin::Repeat, _) => true,
            ExprKind::Concat(a, b) | ExprKind::If(_, a, b) => a.has_copies() || b.has_copies(),
            ExprKind::Call(function, _) => !function.recursive && function.body.has_copies(),
            _ => false,
        }
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.contains(|kind| *kind == ExprKind::Var(variable))
    }
}
