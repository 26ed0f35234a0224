//! The values of expressions that depend on unknowns.

use super::algebra::{Algebra, refuse};
use super::piecewise::{Guarded, Piecewise};
use crate::automata::Formula;
use crate::error::Result;
use crate::rules::{CompareOp, Type, Value};

#[derive(Clone, Debug)]
pub enum Symbol {
    Int(Piecewise),
    Bool(Formula),
    Tuple(Vec<Symbol>),
    /// The pieces, one after another.
    List(Vec<Piece>),
}

/// Its items, once for each binding that passes the guard. A piece with bound variables must be
/// used only once, or two uses would be taken to choose the same binding.
pub type Piece = Guarded<Items>;

#[derive(Clone, Debug)]
pub enum Items {
    One(Symbol),
    Range(Piecewise, Piecewise),
}

impl From<&Value> for Symbol {
    fn from(value: &Value) -> Self {
        match value {
            Value::Int(n) => Self::Int(n.clone().into()),
            Value::Bool(truth) => Self::Bool((*truth).into()),
            Value::Tuple(fields) => Self::Tuple(fields.iter().map(Self::from).collect()),
            Value::List(items) => Self::list(items.iter().map(Self::from)),
        }
    }
}

impl Symbol {
    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().map(|item| Guarded::always(Items::One(item))).collect())
    }

    /// Stands in for the value of an expression that has failed.
    pub(super) fn arbitrary(ty: &Type) -> Self {
        match ty {
            Type::Int | Type::Never => Self::Int(0.into()),
            Type::Bool => Self::Bool(false.into()),
            Type::Tuple(fields) => Self::Tuple(fields.iter().map(Self::arbitrary).collect()),
            Type::List(_) => Self::List(Vec::new()),
        }
    }

    /// The value, if it depends on no unknown and is no range.
    pub(super) fn as_value(&self) -> Option<Value> {
        let values = |all: Vec<&Self>| all.into_iter().map(Self::as_value).collect::<Option<_>>();
        Some(match self {
            Self::Int(term) => Value::Int(term.as_constant()?.clone()),
            Self::Bool(formula) => Value::Bool(formula.as_constant()?),
            Self::Tuple(_) => Value::tuple(values(self.items().ok()?)?),
            Self::List(_) => Value::list(values(self.items().ok()?)?),
        })
    }

    /// The integer, or a truth value as 1 or 0.
    pub fn term(&self) -> Result<Piecewise> {
        match self {
            Self::Int(term) => Ok(term.clone()),
            Self::Bool(formula) => Ok(Piecewise::choose(formula, 1, 0)),
            _ => refuse("it needs a number in place of a list or a tuple"),
        }
    }

    pub fn formula(&self) -> Result<Formula> {
        if let Self::Bool(formula) = self { Ok(formula.clone()) } else { refuse("it has no value") }
    }

    pub(super) fn pieces(self) -> Result<Vec<Piece>> {
        if let Self::List(pieces) = self { Ok(pieces) } else { refuse("it has no value") }
    }

    /// The fields of a tuple, or the items of a list of known length.
    pub(super) fn items(&self) -> Result<Vec<&Self>> {
        fn item(piece: &Piece) -> Result<&Symbol> {
            match (&piece.item, piece.guard.as_constant()) {
                (Items::One(item), Some(true)) if piece.bound.is_empty() => Ok(item),
                _ => refuse("the length of the list is not fixed"),
            }
        }
        match self {
            Self::Tuple(fields) => Ok(fields.iter().collect()),
            Self::List(pieces) => pieces.iter().map(item).collect(),
            _ => refuse("it has no value"),
        }
    }

    /// The integers and truth values in a tuple, however it is nested.
    pub fn leaves(&self) -> Result<Vec<Piecewise>> {
        match self {
            Self::Tuple(fields) => {
                Ok(fields.iter().map(Self::leaves).collect::<Result<Vec<_>>>()?.concat())
            }
            _ => Ok(vec![self.term()?]),
        }
    }

    /// Whether it may be given a name, and so be used twice: see [`Piece`].
    pub(super) fn is_reusable(&self) -> bool {
        match self {
            Self::Int(_) | Self::Bool(_) => true,
            Self::Tuple(fields) => fields.iter().all(Self::is_reusable),
            Self::List(pieces) => pieces.iter().all(|piece| match &piece.item {
                Items::One(item) => piece.bound.is_empty() && item.is_reusable(),
                Items::Range(..) => piece.bound.is_empty(),
            }),
        }
    }

    /// The value whose guard holds. The guards exclude each other, and there is at least one.
    pub(super) fn by_cases(cases: Vec<(Formula, &Self)>) -> Result<Self> {
        let Some(&(_, first)) = cases.first() else { return refuse("it has no value") };
        let rows: Result<Vec<_>> = cases.iter().map(|(_, case)| case.items()).collect();
        if let Some(rows) =
            rows.ok().filter(|rows| rows.iter().all(|row| row.len() == rows[0].len()))
        {
            let column = |at: usize| {
                Self::by_cases(
                    cases
                        .iter()
                        .zip(&rows)
                        .map(|((guard, _), row)| (guard.clone(), row[at]))
                        .collect(),
                )
            };
            let items = (0..rows[0].len()).map(column).collect::<Result<Vec<_>>>()?;
            return Ok(if matches!(first, Self::Tuple(_)) {
                Self::Tuple(items)
            } else {
                Self::list(items)
            });
        }
        let cases = cases.into_iter();
        Ok(match first {
            Self::Bool(_) => {
                let parts = cases.map(|(guard, case)| Ok(guard & case.formula()?));
                Self::Bool(Formula::any(parts.collect::<Result<Vec<_>>>()?))
            }
            Self::List(_) => {
                let mut pieces = Vec::new();
                for (guard, case) in cases {
                    pieces
                        .extend(case.clone().pieces()?.into_iter().map(|piece| piece.when(&guard)));
                }
                Self::List(pieces)
            }
            _ => {
                let parts = cases.map(|(guard, case)| Ok((guard, case.term()?)));
                Self::Int(Piecewise::by_cases(parts.collect::<Result<Vec<_>>>()?).merged())
            }
        })
    }
}

impl Algebra {
    /// Lists and tuples compare in dictionary order.
    pub fn compare_symbols(&self, op: CompareOp, left: &Symbol, right: &Symbol) -> Result<Formula> {
        if matches!(left, Symbol::Int(_) | Symbol::Bool(_)) {
            return self.compare(op, &left.term()?, &right.term()?);
        }
        let (left, right) = (left.items()?, right.items()?);
        let (mut same, mut decided) = (Vec::new(), Vec::new());
        for (a, b) in left.iter().zip(&right) {
            let equal = self.compare_symbols(CompareOp::Eq, a, b)?;
            if op != CompareOp::Eq {
                let first_difference = Formula::all(same.clone()) & !&equal;
                decided.push(first_difference & self.compare_symbols(op, a, b)?);
            }
            same.push(equal);
        }
        Ok(Formula::any(decided) | (Formula::all(same) & op.holds(left.len().cmp(&right.len()))))
    }
}
