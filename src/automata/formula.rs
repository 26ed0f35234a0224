//! First-order statements about natural numbers.

use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use super::{Automaton, Linear, Numeration, Var};
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;

/// Cheap to clone. The [`super::Decider`] builds one automaton for a formula and all its clones.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Node>);

#[derive(Debug)]
pub enum Node {
    Const(bool),
    /// A test of the form's value.
    Linear(Linear, Test),
    /// A test of the form's value when each variable stands for its number of binary ones.
    /// Unless the test is for a multiple, no coefficient is negative.
    Ones(Linear, Test),
    /// Of the variables 0, 1, ...
    Relation(Relation),
    Accepted(Arc<Automaton>),
    /// The form has this quotient and this remainder by a divisor that varies. No automaton reads
    /// that, so whoever knows the divisor must rewrite it first.
    Division(Linear, [Var; 2]),
    Not(Formula),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Vec<Var>, Formula),
    /// No form is negative, and the formula holds with all put in for their variables at once.
    Substitute(Formula, Vec<(Var, Linear)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Zero,
    NotPositive,
    /// Of a positive number.
    Multiple(u32),
}

impl Test {
    pub fn holds(self, value: &Int) -> bool {
        match self {
            Self::Zero => value.is_zero(),
            Self::NotPositive => *value <= Int::ZERO,
            Self::Multiple(modulus) => (value % Int::from(modulus)).is_zero(),
        }
    }
}

/// Each says that its last argument is a function of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    BitAnd,
    BitOr,
    Xor,
    /// The ones in the places below the lowest binary one; 0 for 0.
    TrailingMask,
    /// The ones in the places up to the highest binary one.
    LengthMask,
    /// The number whose Zeckendorf digits are followed by a zero.
    FibonacciShift,
    /// The smallest term of the Zeckendorf sum; 0 for 0.
    LowestFibonacci,
}

impl Relation {
    pub fn arity(self) -> usize {
        if matches!(self, Self::BitAnd | Self::BitOr | Self::Xor) { 3 } else { 2 }
    }

    pub fn numeration(self) -> Numeration {
        match self {
            Self::FibonacciShift | Self::LowestFibonacci => Numeration::ZECKENDORF,
            _ => Numeration::BINARY,
        }
    }
}

impl Formula {
    pub fn node(&self) -> &Node {
        &self.0
    }

    /// The same for a formula and its clones, and for no other while one of them lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn as_constant(&self) -> Option<bool> {
        if let Node::Const(truth) = self.node() { Some(*truth) } else { None }
    }

    pub fn is_false(&self) -> bool {
        self.as_constant() == Some(false)
    }

    /// The test of a form, in lowest terms, and settled at once where the signs settle it.
    pub fn test(form: Linear, test: Test) -> Self {
        let form = match test {
            Test::Multiple(modulus) => {
                let reduce = |n: &Int| floor_div_rem(n, &modulus.into()).1;
                form.map(|_, coefficient| reduce(coefficient), reduce(form.constant()))
            }
            _ if form.as_constant().is_some() => form,
            _ => {
                let content = form.content();
                let (quotient, remainder) = floor_div_rem(&-form.constant(), &content);
                if test == Test::Zero && !remainder.is_zero() {
                    return false.into();
                }
                form.map(|_, coefficient| coefficient / &content, -quotient)
            }
        };
        let positive = |form: Linear| (form - 1).is_natural();
        match (form.as_constant(), test) {
            (Some(value), _) => test.holds(value).into(),
            (_, Test::Zero | Test::NotPositive) if positive(form.clone()) => false.into(),
            (_, Test::Zero) if positive(-form.clone()) => false.into(),
            (_, Test::NotPositive) if (-form.clone()).is_natural() => true.into(),
            _ => Node::Linear(form, test).into(),
        }
    }

    pub fn at_most(small: impl Into<Linear>, large: impl Into<Linear>) -> Self {
        Self::test(small.into() - large, Test::NotPositive)
    }

    pub fn equal(left: impl Into<Linear>, right: impl Into<Linear>) -> Self {
        Self::test(left.into() - right, Test::Zero)
    }

    /// False where an argument is negative.
    pub fn relation(relation: Relation, arguments: Vec<Linear>) -> Self {
        Self::from(Node::Relation(relation)).substitute((0..).map(Var).zip(arguments).collect())
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true, Node::And)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false, Node::Or)
    }

    fn join(
        parts: impl IntoIterator<Item = Self>,
        unit: bool,
        node: fn(Vec<Self>) -> Node,
    ) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part.as_constant() {
                None => kept.push(part),
                Some(truth) if truth == unit => {}
                Some(_) => return part,
            }
        }
        if kept.len() > 1 { node(kept).into() } else { kept.pop().unwrap_or_else(|| unit.into()) }
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    pub fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        (self & then) | (!self & otherwise)
    }

    pub fn differs_from(&self, other: &Self) -> Self {
        self.choose(&!other, other)
    }

    /// That this holds for some values of the variables.
    pub fn exists(self, vars: &[Var]) -> Self {
        if vars.is_empty() || self.as_constant().is_some() {
            return self;
        }
        Node::Exists(vars.to_vec(), self).into()
    }

    /// See [`Node::Substitute`]. No variable is named twice.
    pub fn substitute(&self, mut forms: Vec<(Var, Linear)>) -> Self {
        forms.retain(|(var, form)| form.as_var() != Some(*var));
        if forms.is_empty() || self.is_false() {
            return self.clone();
        }
        Node::Substitute(self.clone(), forms).into()
    }
}

/// A formula can be as deep as a user's list is long.
impl Drop for Formula {
    fn drop(&mut self) {
        if let Some(node) = Arc::get_mut(&mut self.0) {
            let node = std::mem::replace(node, Node::Const(false));
            with_stack(|| drop(node));
        }
    }
}

/// Runs a step of a recursion over a formula, on a fresh stack if this one is nearly full.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}

impl From<Node> for Formula {
    fn from(node: Node) -> Self {
        Self(Arc::new(node))
    }
}

impl From<bool> for Formula {
    fn from(truth: bool) -> Self {
        Node::Const(truth).into()
    }
}

impl From<&Formula> for Formula {
    fn from(formula: &Formula) -> Self {
        formula.clone()
    }
}

impl Not for &Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self.node() {
            Node::Const(truth) => (!truth).into(),
            Node::Not(inner) => inner.clone(),
            _ => Node::Not(self.clone()).into(),
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        !&self
    }
}

macro_rules! connective {
    ($trait:ident, $method:ident, $join:ident, $($left:ty),*) => {$(
        impl<T: Into<Formula>> $trait<T> for $left {
            type Output = Formula;

            fn $method(self, other: T) -> Formula {
                Formula::$join([self.into(), other.into()])
            }
        }
    )*};
}

connective!(BitAnd, bitand, all, Formula, &Formula);
connective!(BitOr, bitor, any, Formula, &Formula);
