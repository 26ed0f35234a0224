//! Windows that a list must have, given its folds. A winning move is sought in these.

use super::fold::{Fold, Operation};
use super::reader::Reader;
use crate::rules::{ArithOp, CompareOp, Expr};

/// If `premise` holds of a list that is at least as long as a window, then some window has `property`.
pub struct Witness {
    pub name: &'static str,
    pub premise: Expr,
    pub property: Expr,
}

/// The same for a single item. It has a property for each place of the window that the item may have.
struct Item {
    name: &'static str,
    premise: Expr,
    properties: Vec<Expr>,
    /// Whether it says that items of some kind occur.
    is_kind: bool,
}

/// `target` is the Grundy value that a move is to reach, if there is one.
pub fn all(reader: &Reader, width: usize, target: Option<&Expr>) -> Vec<Witness> {
    let items = items(reader, width, target);
    let anywhere = |item: &Item| Expr::any(item.properties.iter().cloned());
    let mut witnesses = Vec::new();
    for item in &items {
        // An item is the last of a window, unless it is in the first one.
        let at_front = reader.start.clone().equals(0).and(anywhere(item));
        let property = if width == 1 {
            anywhere(item)
        } else {
            item.properties[width - 1].clone().or(at_front)
        };
        witnesses.push(Witness { name: item.name, premise: item.premise.clone(), property });
    }
    let kinds = Vec::from_iter(items.iter().filter(|item| item.is_kind && width > 1));
    for (at, first) in kinds.iter().enumerate() {
        for second in &kinds[..at] {
            // Either two neighbours differ in being of the first kind, or all items are of it.
            let differ = first
                .properties
                .windows(2)
                .map(|pair| pair[0].clone().compare(CompareOp::Ne, pair[1].clone()));
            let both = first
                .properties
                .iter()
                .zip(&second.properties)
                .map(|(a, b)| a.clone().and(b.clone()));
            witnesses.push(Witness {
                name: "two neighbours of different kinds",
                premise: first.premise.clone().and(second.premise.clone()),
                property: Expr::any(differ.chain(both)),
            });
        }
    }
    witnesses.push(Witness {
        name: "any item",
        premise: Expr::bool(true),
        property: Expr::bool(true),
    });
    witnesses
}

fn items(reader: &Reader, width: usize, target: Option<&Expr>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut add = |name, is_kind, premise, property: &dyn Fn(usize) -> Expr| {
        items.push(Item { name, premise, properties: (0..width).map(property).collect(), is_kind });
    };
    let is_positive = |n: Expr| n.compare(CompareOp::Gt, 0);
    let xor = |a: Expr, b: Expr| a.arith(ArithOp::Xor, b);
    for fold in &reader.folds {
        let (whole, share) = (&fold.whole, |at| reader.share(fold, at));
        let is_sibling = |other: &&Fold| other.operation == fold.operation && other.whole != *whole;
        let siblings = reader.folds.iter().filter(is_sibling);
        match fold.operation {
            Operation::Max | Operation::Min => {
                add("an extreme item", false, is_positive(whole.clone()), &|at| {
                    share(at).equals(whole.clone())
                });
            }
            Operation::Sum => {
                add("an item that counts", true, is_positive(whole.clone()), &|at| {
                    is_positive(share(at))
                });
                add("an odd item of an odd sum", false, (whole.clone() % 2).equals(1), &|at| {
                    (share(at) % 2).equals(1)
                });
                for other in siblings {
                    let premise = whole.clone().compare(CompareOp::Gt, other.whole.clone());
                    add("an item that adds more to the larger sum", true, premise, &|at| {
                        share(at).compare(CompareOp::Gt, reader.share(other, at))
                    });
                }
            }
            // s xor t < s says that s has the top binary digit of t, and then some item has it.
            Operation::Xor => {
                let others = [0.into(), 1.into()]
                    .into_iter()
                    .chain(target.cloned())
                    .chain(siblings.map(|other| other.whole.clone()));
                for wanted in others {
                    let premise = wanted.clone().compare(CompareOp::Lt, whole.clone());
                    let change = xor(whole.clone(), wanted);
                    add(
                        "an item with the top digit that must change in the xor",
                        false,
                        premise,
                        &|at| xor(share(at), change.clone()).compare(CompareOp::Lt, share(at)),
                    );
                }
            }
        }
    }
    items
}
