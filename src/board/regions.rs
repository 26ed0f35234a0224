//! Splits a position into regions that no move which can still happen links. In normal play it is
//! their sum.
//!
//! A region keeps its own cells and the settled ones that its moves read. Every other cell is in no
//! plane at all, so no test of it passes. Each move lowers the potential, and so tests a cell that it
//! is sure to change: that is why no move of another region remains.

use super::bits::Bits;
use super::effect::Next;
use super::game::Game;

pub struct Splitter<B> {
    cells: usize,
    planes: usize,
    /// For each pattern of each player, the anchors at which it may still be played.
    live: Vec<B>,
}

#[derive(Clone, Copy)]
pub struct Region<B> {
    pub position: B,
    /// How many of its cells may still change.
    pub size: u32,
}

impl<B: Bits> Splitter<B> {
    /// `None` unless the game is one of normal play, with only local moves that pass the turn.
    pub fn new(game: &Game<B>) -> Option<Self> {
        let rules = &game.ground.mover.evaluator.rules;
        let mut patterns = game.turns.iter().flat_map(|turn| &turn.patterns);
        let is_local = !game.has_open_moves()
            && patterns.all(|pattern| pattern.next == Next::Other && !pattern.has_counts());
        let layout = game.layout();
        (is_local && game.potential.is_some() && !rules.misere && rules.endings.is_empty())
            .then(|| Self { cells: layout.cells, planes: layout.values.len(), live: Vec::new() })
    }

    /// Appends the regions that have a move left for either player, now or later.
    #[inline]
    pub fn split(&mut self, game: &Game<B>, position: B, regions: &mut Vec<Region<B>>) {
        let patterns = || game.turns.iter().flat_map(|turn| &turn.patterns);
        // The values that each cell may still get, if no move took any away.
        let mut possible = position;
        loop {
            let earlier = possible;
            self.live.clear();
            for pattern in patterns() {
                let anchors = pattern.matches(possible);
                possible = pattern.sets.iter().fold(possible, |all, &bit| all | anchors << bit);
                self.live.push(anchors);
            }
            if possible == earlier {
                break;
            }
        }
        let first_plane = !B::default() >> (B::WIDTH - self.cells);
        let (mut seen, mut changeable) = (B::default(), B::default());
        for plane in (0..self.planes).map(|plane| possible >> (plane * self.cells) & first_plane) {
            changeable = changeable | seen & plane;
            seen = seen | plane;
        }
        while !changeable.is_empty() {
            let mut own = B::ONE << { changeable }.pop();
            let mut read = own;
            loop {
                let earlier = own;
                for (pattern, &live) in patterns().zip(&self.live) {
                    let anchors = live
                        & pattern
                            .cells
                            .iter()
                            .fold(B::default(), |all, &offset| all | own >> offset);
                    read = pattern.cells.iter().fold(read, |all, &offset| all | anchors << offset);
                    own = read & changeable;
                }
                if own == earlier {
                    break;
                }
            }
            let kept = (0..self.planes)
                .fold(B::default(), |all, plane| all | read << (plane * self.cells));
            regions.push(Region { position: position & kept, size: own.count() });
            changeable = changeable & !own;
        }
    }
}
