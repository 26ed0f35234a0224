//! What is known of a value of any type, once the parameters are.

use std::rc::Rc;
use std::sync::Arc;

use super::node::Term;
use super::terms::Terms;
use crate::rules::{Type, Value};

#[derive(Clone, Debug)]
pub enum Partial {
    /// An integer or a boolean.
    Scalar(Term),
    Tuple(Vec<Partial>),
    /// A list that is known outright.
    Known(Arc<Vec<Value>>),
    /// A list of consecutive integers.
    Range(Term, Term),
    Items(Rc<Vec<Item>>),
    /// The result of an evaluation that fails wherever it is reached, so any value will do.
    Failed,
}

/// Stands for one item of a list for each binding of its loops that passes its guard. Its value
/// has a meaning only there.
#[derive(Clone, Debug)]
pub struct Item {
    pub loops: Vec<Term>,
    pub guard: Term,
    pub value: Partial,
}

impl Item {
    pub fn new(guard: Term, value: Partial) -> Self {
        Self { loops: Vec::new(), guard, value }
    }
}

impl Partial {
    pub fn of(value: &Value, terms: &mut Terms) -> Self {
        match value {
            Value::Int(n) => Self::Scalar(terms.constant(n.clone())),
            Value::Bool(truth) => Self::Scalar(terms.constant(*truth)),
            Value::List(items) => Self::Known(Arc::clone(items)),
            Value::Tuple(fields) => {
                Self::Tuple(fields.iter().map(|field| Self::of(field, terms)).collect())
            }
        }
    }

    pub fn items(items: Vec<Item>) -> Self {
        Self::Items(Rc::new(items))
    }

    pub fn list(values: impl IntoIterator<Item = Partial>) -> Self {
        Self::items(values.into_iter().map(|value| Item::new(Term::TRUE, value)).collect())
    }

    /// The term of an integer or a boolean.
    pub fn scalar(&self) -> Term {
        if let Self::Scalar(term) = self { *term } else { Term::ZERO }
    }

    pub fn field(&self, at: usize) -> Self {
        if let Self::Tuple(fields) = self { fields[at].clone() } else { Self::Failed }
    }

    /// The value, if it is plain to see that there is only one.
    pub fn value(&self, ty: &Type, terms: &Terms) -> Option<Value> {
        match (self, ty) {
            (Self::Scalar(term), Type::Int) => terms.value(*term).cloned().map(Value::Int),
            (Self::Scalar(term), Type::Bool) => terms.truth(*term).map(Value::Bool),
            (Self::Known(items), _) => Some(Value::List(Arc::clone(items))),
            (Self::Tuple(fields), Type::Tuple(types)) => {
                let values =
                    fields.iter().zip(types.iter()).map(|(field, ty)| field.value(ty, terms));
                values.collect::<Option<_>>().map(Value::tuple)
            }
            _ => None,
        }
    }
}
