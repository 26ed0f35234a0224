//! The answers to an open part of the rules, as a decision tree that grows with the positions met.

use super::bits::Bits;
use super::pattern::Check;

/// A tree is begun anew when it has this many tests, so that it takes a bounded space.
const MOST_NODES: usize = 1 << 18;
/// Stands for a branch that has not been taken yet. Numbers with the top bit are leaves.
const UNKNOWN: u32 = u32::MAX;
const LEAF: u32 = 1 << 31;

pub struct Tree<B, T> {
    /// Each test, with where to go if it fails and if it holds.
    nodes: Vec<(Check<B>, [u32; 2])>,
    leaves: Vec<T>,
    root: u32,
}

impl<B: Bits, T: Copy + PartialEq> Tree<B, T> {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), leaves: Vec::new(), root: UNKNOWN }
    }

    #[inline]
    pub fn get(&self, position: B) -> Option<T> {
        let mut at = self.root;
        while at & LEAF == 0 {
            let (check, next) = &self.nodes[at as usize];
            at = next[usize::from(check.holds(position))];
        }
        self.leaves.get((at & !LEAF) as usize).copied()
    }

    /// Adds the tests of one evaluation. Evaluation is deterministic, so they follow the tree as far
    /// as it goes. `shares` trees divide the room for nodes equally.
    pub fn insert(
        &mut self,
        trail: impl Iterator<Item = (Check<B>, bool)>,
        answer: T,
        shares: usize,
    ) {
        if self.nodes.len() * shares > MOST_NODES {
            *self = Self::new();
        }
        let mut from = None;
        for (check, holds) in trail {
            if *self.branch(from) == UNKNOWN {
                *self.branch(from) = self.nodes.len() as u32;
                self.nodes.push((check, [UNKNOWN; 2]));
            }
            from = Some((*self.branch(from) as usize, holds));
        }
        let known = self.leaves.iter().position(|leaf| *leaf == answer);
        *self.branch(from) = LEAF | known.unwrap_or(self.leaves.len()) as u32;
        self.leaves.extend(known.is_none().then_some(answer));
    }

    fn branch(&mut self, from: Option<(usize, bool)>) -> &mut u32 {
        match from {
            Some((node, holds)) => &mut self.nodes[node].1[usize::from(holds)],
            None => &mut self.root,
        }
    }
}
