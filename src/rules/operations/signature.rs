//! The types that a built-in function takes and gives.

use crate::rules::Type;

/// What one argument must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Int,
    /// An integer from this one up. A smaller one is an error at run time.
    From(i64),
    Ints,
    Bools,
    /// Integers, or booleans that count as 0 and 1.
    Numbers,
    /// A list of any type, which fixes the type of an [`Self::Item`].
    List,
    Item,
    /// A list of lists.
    Grid,
    /// A row and a column.
    Cell,
    Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Int,
    Bool,
    Ints,
    Item,
    List,
    Lists,
    Cells,
    /// A list of pairs of an item and an integer.
    Counts,
}

/// An argument of the wrong type.
#[derive(Debug)]
pub struct Mismatch {
    pub argument: usize,
    pub wanted: Type,
}

pub fn result_type(takes: &[Takes], gives: Gives, arguments: &[&Type]) -> Result<Type, Mismatch> {
    let mut item = Type::Never;
    for (argument, (takes, &given)) in takes.iter().zip(arguments).enumerate() {
        let wanted = match takes {
            Takes::Int | Takes::From(_) => Type::Int,
            Takes::Bools => Type::list(Type::Bool),
            Takes::Numbers if given.item() == Type::Bool => Type::list(Type::Bool),
            Takes::Numbers if !matches!(given, Type::List(_)) => Type::list(Type::Never),
            Takes::Ints | Takes::Numbers => Type::list(Type::Int),
            Takes::List => Type::list(Type::Never),
            Takes::Item => item.clone(),
            Takes::Grid => Type::list(Type::list(Type::Never)),
            Takes::Cell => Type::pair(),
            Takes::Cells => Type::list(Type::pair()),
        };
        let joined = given.join(&wanted).ok_or(Mismatch { argument, wanted })?;
        if *takes == Takes::List {
            item = joined.item();
        } else if *takes == Takes::Item {
            item = joined;
        }
    }
    Ok(match gives {
        Gives::Int => Type::Int,
        Gives::Bool => Type::Bool,
        Gives::Ints => Type::list(Type::Int),
        Gives::Item => item,
        Gives::List => Type::list(item),
        Gives::Lists => Type::list(Type::list(item)),
        Gives::Cells => Type::list(Type::pair()),
        Gives::Counts => Type::list(Type::Tuple([item, Type::Int].into())),
    })
}
