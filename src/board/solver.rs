//! Answers questions about positions of one layout, in the terms of the rules.

use super::bits::Bits;
use super::effect::Next;
use super::game::{Child, Game};
use super::ground::Ground;
use super::puzzle::quickest_win;
use super::search::{Search, number};
use super::symbol::Step;
use crate::budget::Budget;
use crate::rules::{Effect, Outcome, Player, Value};

/// Each answer is `None` if the position does not fit the layout, or the board engine cannot tell.
pub trait Solver: Send {
    fn outcome(&mut self, position: &[Value], mover: Player) -> Option<Outcome>;

    fn grundy(&mut self, position: &[Value]) -> Option<u32>;

    /// The place among `effects` of a move that keeps the position's outcome and makes progress.
    fn best(&mut self, position: &[Value], mover: Player, effects: &[&Effect]) -> Option<usize>;

    fn fits(&self, position: &[Value]) -> bool;

    /// How many positions have been searched, and how many symmetries the rules have besides the identity.
    fn work(&self) -> (u64, usize);
}

pub struct Packed<B: Bits> {
    search: Search<B>,
    budget: Budget,
    /// The last puzzle that was solved, with its first move.
    solved: Option<(B, Child<B>)>,
}

impl<B: Bits> Packed<B> {
    /// `None` for two players whose play may cycle.
    pub fn boxed(ground: Ground, budget: &Budget) -> Option<Box<dyn Solver>> {
        let is_solo = ground.mover.evaluator.rules.solo;
        let game = Game::<B>::new(ground);
        (is_solo || game.potential.is_some()).then_some(())?;
        Some(Box::new(Self {
            search: Search::new(game, budget),
            budget: budget.clone(),
            solved: None,
        }))
    }

    fn place(&self, position: &[Value], mover: Player) -> Option<(B, usize)> {
        let game = &self.search.game;
        Some((game.layout().pack(position)?, (mover as usize).min(game.turns.len() - 1)))
    }

    fn minimax(&mut self, position: B, player: usize) -> Step<Outcome> {
        Ok(if self.search.gets(position, player, 1)? {
            Outcome::Win
        } else if self.search.game.can_draw && self.search.gets(position, player, 0)? {
            Outcome::Draw
        } else {
            Outcome::Lose
        })
    }

    /// Only a win is told, since a loss and endless play look the same to it.
    fn puzzle(&mut self, position: B, player: usize) -> Option<Child<B>> {
        (player == 0 && self.search.game.ending(position, 0).ok()?.is_none()).then_some(())?;
        if self.solved.is_none_or(|(known, _)| known != position) {
            let (first, positions) =
                quickest_win(&mut self.search.game, position, &self.budget).ok()?;
            self.search.positions += positions;
            self.solved = Some((position, first?));
        }
        self.solved.map(|(_, first)| first)
    }
}

impl<B: Bits> Solver for Packed<B> {
    fn outcome(&mut self, position: &[Value], mover: Player) -> Option<Outcome> {
        let (position, player) = self.place(position, mover)?;
        match self.search.game.potential {
            Some(_) => self.minimax(position, player).ok(),
            None => self.puzzle(position, player).map(|_| Outcome::Win),
        }
    }

    fn grundy(&mut self, position: &[Value]) -> Option<u32> {
        let (position, _) = self.place(position, Player::Alice)?;
        let rules = &self.search.game.ground.mover.evaluator.rules;
        (rules.has_grundy() && rules.endings.is_empty())
            .then(|| self.search.grundy(position).ok())?
    }

    fn best(&mut self, position: &[Value], mover: Player, effects: &[&Effect]) -> Option<usize> {
        let outcome = self.outcome(position, mover)?;
        let (position, player) = self.place(position, mover)?;
        let child = match self.search.game.potential {
            Some(_) if outcome == Outcome::Lose => return Some(0),
            Some(_) => self.search.good_child(position, player, number(outcome)).ok()??,
            None => self.puzzle(position, player)?,
        };
        let game = &self.search.game;
        effects.iter().position(|effect| match (effect, child.next) {
            (Effect::End(outcome, _), next) => next == Next::End(*outcome),
            (Effect::Go { to, again, .. }, Next::Again | Next::Other) => {
                let again = *again || game.ground.mover.evaluator.rules.solo;
                game.layout().pack(to) == Some(child.position)
                    && again == (child.next == Next::Again)
            }
            _ => false,
        })
    }

    fn fits(&self, position: &[Value]) -> bool {
        self.place(position, Player::Alice).is_some()
    }

    fn work(&self) -> (u64, usize) {
        (self.search.positions, self.search.symmetries.count())
    }
}
