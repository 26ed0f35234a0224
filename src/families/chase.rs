//! The chase on two trees: Alice runs along red edges, and Bob hunts her along blue ones.
//!
//! **Theorem.** Hang the blue tree from Bob's vertex. Call a red edge *long* if its ends are three
//! or more blue edges apart. Call a vertex *safe* if Alice, running straight there, is at it and at
//! each vertex on the way before Bob can be. If a safe vertex has a long edge, Alice is never
//! caught. Otherwise she is caught on Bob's move number d, the greatest depth of a safe vertex.
//!
//! Proof. Bob is never next to both ends of a long edge, so there Alice always has an end to wait
//! at. With short edges alone she cannot pass him without landing within his reach. So by stepping
//! towards her he keeps her in the subtree below him, where she can only be at safe vertices, and
//! after d moves none is left. Waiting at the deepest one makes him take all d.

use super::tree::{Tree, Vertex};
use crate::rules::Player;

/// The chase under best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Chase {
    /// Where Alice runs, from her first vertex on.
    pub route: Vec<Vertex>,
    pub end: End,
    /// Where the player to move goes; `None` if the game is over.
    pub step: Option<Vertex>,
}

/// What happens at the end of Alice's route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// She waits there, and the game lasts this many moves in all.
    Caught { length: u64 },
    /// She dodges for ever between there and this vertex.
    Dodges { partner: Vertex },
}

impl Chase {
    /// In O(N), for equally large trees that hang from Alice's and from Bob's vertex.
    pub fn new(red: &Tree, blue: &Tree, (alice, bob): (Vertex, Vertex), mover: Player) -> Self {
        let (depths, head_start) = (blue.depths(), u32::from(mover == Player::Bob));
        let depth = |vertex: Vertex| depths[vertex as usize];
        let (last, partner) = if depth(alice) > head_start {
            best_safe_vertex(red, blue, &depths, alice, head_start)
        } else {
            (alice, None)
        };
        let route = red.path_to(last);
        let length = (2 * u64::from(depth(last))).saturating_sub(head_start.into());
        let step = (alice != bob).then(|| match (mover, route.get(1), partner) {
            (Player::Bob, ..) => blue.path_to(alice)[1],
            (Player::Alice, Some(&next), _) => next,
            (Player::Alice, None, Some(partner)) if depth(alice) == 1 => partner,
            (Player::Alice, None, _) => alice,
        });
        let end = partner.map_or(End::Caught { length }, |partner| End::Dodges { partner });
        Self { route, end, step }
    }

    /// `None` if Alice is never caught.
    pub fn length(&self) -> Option<u64> {
        match self.end {
            End::Caught { length } => Some(length),
            End::Dodges { .. } => None,
        }
    }

    /// Alice's plan, in words.
    pub fn explain(&self) -> Vec<String> {
        let names = |part: &[Vertex]| part.iter().map(Vertex::to_string).collect::<Vec<_>>();
        let (steps, last) = (self.route.len() - 1, self.route[self.route.len() - 1]);
        let route = match steps {
            0 => format!("Alice stays at {last}."),
            1..12 => format!("Alice runs {}.", names(&self.route).join(" → ")),
            _ => format!(
                "Alice runs {} → … → {}, in {steps} steps.",
                names(&self.route[..5]).join(" → "),
                names(&self.route[steps - 2..]).join(" → ")
            ),
        };
        match self.end {
            End::Caught { length: 0 } => vec![format!("Alice is caught already, at {last}.")],
            End::Caught { length } => vec![
                route,
                format!(
                    "Of the vertices that she reaches before Bob, {last} is the farthest from him."
                ),
                format!("She waits there, and he catches her on move {length}."),
            ],
            End::Dodges { partner } => vec![
                route,
                format!("She then dodges between {last} and {partner} for ever."),
                "They are three or more blue edges apart, so Bob is never next to both.".to_owned(),
            ],
        }
    }
}

/// A safe vertex with the other end of its long edge, or else the deepest safe vertex.
fn best_safe_vertex(
    red: &Tree,
    blue: &Tree,
    depths: &[u32],
    alice: Vertex,
    head_start: u32,
) -> (Vertex, Option<Vertex>) {
    // For a safe vertex, how many moves Bob has made when Alice has arrived and he has answered.
    let mut clock = vec![None; depths.len()];
    clock[alice as usize] = Some(head_start);
    let mut deepest = alice;
    for &vertex in red.upwards.iter().rev() {
        let from = red.up(vertex);
        let Some(time) = clock[from as usize] else { continue };
        if !blue.is_near(from, vertex) {
            return (from, Some(vertex));
        }
        if time + 1 < depths[vertex as usize] {
            clock[vertex as usize] = Some(time + 1);
            if depths[vertex as usize] > depths[deepest as usize] {
                deepest = vertex;
            }
        }
    }
    (deepest, None)
}
