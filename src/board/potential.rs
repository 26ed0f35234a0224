//! Shows that play on a board ends: a weight for each cell and value, whose sum every move lowers.

use super::effect::{Change, Next};
use super::ground::Side;
use super::layout::{Layout, Planes, each};

/// The perceptron algorithm finds weights if there are any, but only these many passes are made.
const PASSES: usize = 1500;

pub struct Potential {
    /// By cell, and then by plane.
    weights: Vec<Vec<i64>>,
}

impl Potential {
    pub fn find(sides: &[Side], layout: &Layout) -> Option<Self> {
        let mut potential = Self { weights: vec![vec![0; layout.values.len()]; layout.cells] };
        let moves = || sides.iter().flat_map(|side| side.moves.iter().chain(&side.samples));
        for _ in 0..PASSES {
            let mut is_found = true;
            for (clause, change) in
                moves().filter(|(_, change)| !matches!(change.next, Next::End(_)))
            {
                if !potential.falls(&clause.planes, change) {
                    is_found = false;
                    for &(cell, new) in &change.writes {
                        let old = potential.lightest(cell, clause.planes[cell]);
                        potential.weights[cell][old] += 1;
                        potential.weights[cell][new] -= 1;
                    }
                }
            }
            if is_found {
                return Some(potential);
            }
        }
        None
    }

    fn lightest(&self, cell: usize, planes: Planes) -> usize {
        each(planes).min_by_key(|&plane| self.weights[cell][plane]).unwrap_or(0)
    }

    /// Whether the move lowers the sum, whichever of these planes the cells are in.
    pub fn falls(&self, planes: &[Planes], change: &Change) -> bool {
        let rise = |&(cell, new): &(usize, usize)| {
            self.weights[cell][new] - self.weights[cell][self.lightest(cell, planes[cell])]
        };
        matches!(change.next, Next::End(_)) || change.writes.iter().map(rise).sum::<i64>() < 0
    }
}
