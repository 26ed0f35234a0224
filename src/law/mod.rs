//! Laws: statements about all positions of a game, how they are found, proved and used.

pub mod prove;
mod symbolic;
