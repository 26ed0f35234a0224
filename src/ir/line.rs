//! Moves and errors as terms.

use super::node::Term;
use crate::rules::Outcome;

/// One effect for each binding of the loops that passes the guard. Targets may be illegal.
#[derive(Clone, Debug)]
pub struct Line {
    /// Loop variables, outermost first.
    pub loops: Vec<Term>,
    pub guard: Term,
    pub effect: Effect,
    pub score: Score,
}

/// The points for a move. They are worked out only if its target is legal, so an error in them is
/// not an [`Effect::Fail`].
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub points: Term,
    pub fails: Term,
}

impl Score {
    pub const NONE: Self = Self { points: Term::ZERO, fails: Term::FALSE };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// To a position with a term for each axis. With `again` the same player moves there.
    Go {
        to: Vec<Term>,
        again: bool,
    },
    Split(Vec<Vec<Term>>),
    /// This result for the player who moves.
    End(Outcome),
    /// Evaluation stops with an error, which the interpreter can name.
    Fail,
}

impl Effect {
    /// The positions that the move leaves.
    pub fn parts(&self) -> &[Vec<Term>] {
        match self {
            Self::Go { to, .. } => std::slice::from_ref(to),
            Self::Split(parts) => parts,
            Self::End(_) | Self::Fail => &[],
        }
    }
}

impl Line {
    /// The terms that make up the line.
    pub fn roots(&self) -> impl Iterator<Item = Term> {
        let targets = self.effect.parts().iter().flatten();
        self.loops.iter().chain([&self.guard]).chain(targets).copied()
    }
}
