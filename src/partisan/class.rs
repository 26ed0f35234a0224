//! Who wins a game, whoever starts.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Left,
    Right,
    /// The player who moves first wins.
    Next,
    /// The player who moves second wins.
    Previous,
}

impl Class {
    /// From whether Left, and whether Right, wins by moving first.
    pub fn new(wins: [bool; 2]) -> Self {
        match wins {
            [true, false] => Self::Left,
            [false, true] => Self::Right,
            [true, true] => Self::Next,
            [false, false] => Self::Previous,
        }
    }

    /// Whether this side wins by moving first.
    pub fn wins(self, side: usize) -> bool {
        self == Self::Next || self == [Self::Left, Self::Right][side]
    }
}

impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["L", "R", "N", "P"][*self as usize])
    }
}
