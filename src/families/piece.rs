//! The piece game: from (n, m), take 1 from one number or k from both, keeping both positive.
//!
//! **Theorem.** For k = 1 the player to move loses exactly when n and m are both odd. For k >= 2,
//! with b = min(n, m), that player loses exactly when k + 1 does not divide b and
//! n + m + ⌊b / (k + 1)⌋ is even.
//!
//! Proof. For k = 1, every move from two odd numbers makes one even, and from anywhere else a move
//! makes both odd. For k >= 2 write b = q(k + 1) + r, and call n + m + q the *parity*.
//! From a claimed loss, a short move keeps q and so flips the parity; a long one lowers q by one
//! and so flips it too, or for r = k lands on r = 0. From r >= 1 with odd parity, a short move
//! wins unless r = 1 and n = m; then q is odd, and the long move lands on r = 2 with even parity.
//! From r = 0, both the short move that lowers b and the long move lower q and land on r >= 1,
//! with opposite parities.

use crate::exact::Int;

/// A position with its parameter. All three numbers are positive.
#[derive(Clone, Debug)]
pub struct Piece {
    pub k: Int,
    pub n: Int,
    pub m: Int,
}

fn is_even(number: &Int) -> bool {
    number & 1u8 == 0
}

impl Piece {
    pub fn mover_wins(&self) -> bool {
        let Self { k, n, m } = self;
        if k.is_one() {
            return is_even(n) || is_even(m);
        }
        let (smaller, period) = (n.min(m), k + Int::ONE);
        (smaller % &period).is_zero() || !is_even(&(n + m + smaller / period))
    }

    /// The positions that the legal moves lead to, by number: 0 down, 1 right and 2 diagonally.
    pub fn options(&self) -> impl Iterator<Item = (usize, Self)> {
        let Self { k, n, m } = self;
        [(n - Int::ONE, m.clone()), (n.clone(), m - Int::ONE), (n - k, m - k)]
            .into_iter()
            .enumerate()
            .filter(|(_, (n, m))| *n.min(m) > Int::ZERO)
            .map(|(way, (n, m))| (way, Self { k: k.clone(), n, m }))
    }

    pub fn winning_move(&self) -> Option<Self> {
        self.options().map(|(_, option)| option).find(|option| !option.mover_wins())
    }

    /// Why the position is won or lost, in words.
    pub fn explain(&self) -> String {
        let (side, period) = ((&self.n).min(&self.m), &self.k + Int::ONE);
        match (self.k.is_one(), self.mover_wins()) {
            (true, true) => "The diagonal step is 1 and a side is even: a win.".to_owned(),
            (true, false) => "The diagonal step is 1 and both sides are odd: a loss.".to_owned(),
            _ if (side % &period).is_zero() => {
                format!("The shorter side, {side}, is a multiple of {period}: a win.")
            }
            (false, wins) => format!(
                "{period} does not divide the shorter side, and {} + {} + ⌊{side} / {period}⌋ is {}.",
                self.n,
                self.m,
                if wins { "odd: a win" } else { "even: a loss" }
            ),
        }
    }
}
