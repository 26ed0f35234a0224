//! The values that expressions have, and their types.

use std::fmt;
use std::sync::Arc;

use crate::exact::Int;

/// Values of one type compare as the language says: lists and tuples in dictionary order.
/// `==` on a shared list takes constant time, since `Arc` compares addresses first for `Eq` types.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Int(Int),
    Bool(bool),
    List(Arc<Vec<Value>>),
    Tuple(Arc<Vec<Value>>),
}

/// The accessors rely on the type checker, which has run before any value exists.
impl Value {
    pub fn list(items: Vec<Value>) -> Self {
        Self::List(Arc::new(items))
    }

    pub fn tuple(items: Vec<Value>) -> Self {
        Self::Tuple(Arc::new(items))
    }

    pub fn int(&self) -> &Int {
        match self {
            Self::Int(n) => n,
            _ => unreachable!("checked to be an integer"),
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The items of a list or the fields of a tuple.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) | Self::Tuple(items) => items,
            _ => unreachable!("checked to be a list or a tuple"),
        }
    }

    /// A string: the list of the characters' code points.
    pub fn text(text: &str) -> Self {
        Self::list(text.chars().map(|each| i64::from(u32::from(each)).into()).collect())
    }

    pub fn to_char(&self) -> Option<char> {
        char::from_u32(self.to_i64()?.try_into().ok()?)
    }

    /// The string that a list spells, if every item is a character.
    pub fn to_text(&self) -> Option<String> {
        self.items().iter().map(Self::to_char).collect()
    }

    /// How many values it is made of, itself included.
    pub fn size(&self) -> usize {
        match self {
            Self::Int(_) | Self::Bool(_) => 1,
            Self::List(items) | Self::Tuple(items) => {
                1 + items.iter().map(Self::size).sum::<usize>()
            }
        }
    }

    /// The value, if it is an integer that fits a machine word.
    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Self::Int(n) => i64::try_from(n).ok(),
            _ => None,
        }
    }
}

impl From<i64> for Value {
    fn from(n: i64) -> Self {
        Self::Int(n.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(n) => write!(out, "{n}"),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::List(items) => write_all(out, '[', items, ']'),
            Self::Tuple(items) => write_all(out, '(', items, ')'),
        }
    }
}

fn write_all(
    out: &mut fmt::Formatter<'_>,
    open: char,
    items: &[impl fmt::Display],
    close: char,
) -> fmt::Result {
    write!(out, "{open}")?;
    for (at, item) in items.iter().enumerate() {
        write!(out, "{}{item}", if at == 0 { "" } else { ", " })?;
    }
    write!(out, "{close}")
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Bool,
    List(Arc<Type>),
    Tuple(Arc<[Type]>),
    /// The type without values: the items of `[]`, or a call that never returns.
    Never,
}

impl Type {
    pub fn list(item: Type) -> Self {
        Self::List(Arc::new(item))
    }

    /// Two integers, such as a row and a column.
    pub fn pair() -> Self {
        Self::Tuple([Self::Int, Self::Int].into())
    }

    /// The type of a list's items. Anything else has none.
    pub fn item(&self) -> Type {
        if let Self::List(item) = self { Type::clone(item) } else { Self::Never }
    }

    /// The least type that holds the values of both, if there is one.
    pub fn join(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Self::Never, known) | (known, Self::Never) => Some(known.clone()),
            (Self::List(a), Self::List(b)) => a.join(b).map(Self::list),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => a
                .iter()
                .zip(b.iter())
                .map(|(a, b)| a.join(b))
                .collect::<Option<_>>()
                .map(Self::Tuple),
            _ => (self == other).then(|| self.clone()),
        }
    }

    /// How many types this one is built from.
    pub fn size(&self) -> usize {
        match self {
            Self::List(item) => 1 + item.size(),
            Self::Tuple(fields) => 1 + fields.iter().map(Self::size).sum::<usize>(),
            Self::Int | Self::Bool | Self::Never => 1,
        }
    }

    /// The type as a message words it.
    pub fn in_words(&self) -> String {
        match self {
            Self::Int => "an integer".to_owned(),
            Self::Bool => "a boolean".to_owned(),
            Self::List(_) => format!("a list `{self}`"),
            Self::Tuple(_) => format!("a tuple `{self}`"),
            Self::Never => "no value".to_owned(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => out.write_str("int"),
            Self::Bool => out.write_str("bool"),
            Self::List(item) => write!(out, "[{item}]"),
            Self::Tuple(fields) => write_all(out, '(', fields, ')'),
            Self::Never => out.write_str("_"),
        }
    }
}

/// A variable's type without its bounds, which unlike a [`Type`] tells `nat` from `int`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    Nat,
    Int,
    Bool,
    List(Box<Domain>),
    Tuple(Vec<Domain>),
}

impl Domain {
    pub fn ty(&self) -> Type {
        match self {
            Self::Nat | Self::Int => Type::Int,
            Self::Bool => Type::Bool,
            Self::List(item) => Type::list(item.ty()),
            Self::Tuple(fields) => Type::Tuple(fields.iter().map(Self::ty).collect()),
        }
    }

    pub fn has_list(&self) -> bool {
        match self {
            Self::Nat | Self::Int | Self::Bool => false,
            Self::List(_) => true,
            Self::Tuple(fields) => fields.iter().any(Self::has_list),
        }
    }

    /// Whether a value of the right type has no negative number where a `nat` belongs.
    pub fn holds(&self, value: &Value) -> bool {
        match self {
            Self::Nat => !crate::exact::integer::is_negative(value.int()),
            Self::Int | Self::Bool => true,
            Self::List(item) => value.items().iter().all(|value| item.holds(value)),
            Self::Tuple(fields) => {
                fields.iter().zip(value.items()).all(|(field, value)| field.holds(value))
            }
        }
    }
}
