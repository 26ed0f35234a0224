//! What is known of a value before the program runs: its type, with ranges and lengths.

use crate::exact::Interval;
use crate::rules::Type;

/// The most items that a list is taken to have.
pub const LONGEST: u64 = 10_u64.pow(9);
/// The size to which the integers of a position or of a recursive call are held, where nothing
/// else bounds them. A sum of four such numbers fits 64 bits.
pub const CAP: i64 = 2 * 10_i64.pow(18);

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// The items of `[]`.
    Never,
    /// With the value, if it is known.
    Bool(Option<bool>),
    Int(Interval),
    /// With the range of the length.
    List(Box<Shape>, Interval),
    Tuple(Vec<Shape>),
}

/// The integers of 64 bits, but for the least.
pub fn word() -> Interval {
    Interval::between(-i64::MAX, i64::MAX)
}

impl Shape {
    /// Any value of this type whose integers are in this range.
    pub fn of(ty: &Type, integers: &Interval) -> Self {
        match ty {
            Type::Never => Self::Never,
            Type::Bool => Self::Bool(None),
            Type::Int => Self::Int(integers.clone()),
            Type::List(item) => Self::of(item, integers).list(&Interval::NATURAL),
            Type::Tuple(fields) => {
                Self::Tuple(fields.iter().map(|field| Self::of(field, integers)).collect())
            }
        }
    }

    /// A list of such items.
    pub fn list(self, length: &Interval) -> Self {
        let most = Interval::point(LONGEST);
        Self::List(self.into(), length.max(&Interval::point(0)).min(&most))
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Never => Type::Never,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::List(item, _) => Type::list(item.ty()),
            Self::Tuple(fields) => Type::Tuple(fields.iter().map(Self::ty).collect()),
        }
    }

    /// The least shape that holds the values of both.
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Self::Bool(a.filter(|_| a == b)),
            (Self::Int(a), Self::Int(b)) => Self::Int(a.hull(b)),
            (Self::List(a, m), Self::List(b, n)) => Self::List(a.join(b).into(), m.hull(n)),
            (Self::Tuple(a), Self::Tuple(b)) => {
                Self::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect())
            }
            (Self::Never, _) => other.clone(),
            _ => self.clone(),
        }
    }

    /// Of an integer, or of a boolean as 0 or 1.
    pub fn range(&self) -> Interval {
        match self {
            Self::Int(range) => range.clone(),
            Self::Bool(None) => Interval::BOOLEAN,
            Self::Bool(Some(truth)) => Interval::point(*truth),
            _ => Interval::point(0),
        }
    }

    pub fn item(&self) -> Self {
        if let Self::List(item, _) = self { (**item).clone() } else { Self::Never }
    }

    pub fn length(&self) -> Interval {
        if let Self::List(_, length) = self { length.clone() } else { Interval::point(0) }
    }

    /// Some of this list's items.
    pub fn sublist(&self) -> Self {
        self.item().list(&self.length().hull(&Interval::point(0)))
    }

    /// Whether it holds no list, and so is cheap to copy.
    pub fn is_copied(&self) -> bool {
        match self {
            Self::List(..) => false,
            Self::Tuple(fields) => fields.iter().all(Self::is_copied),
            _ => true,
        }
    }
}
