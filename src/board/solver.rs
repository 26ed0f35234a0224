//! Answers questions about positions of one layout, in the terms of the rules.

use super::bits::Bits;
use super::effect::Next;
use super::game::{Child, Game};
use super::ground::Ground;
use super::puzzle::quickest_win;
use super::search::Aim;
use super::symbol::{Step, Stop};
use super::team::Team;
use crate::budget::Budget;
use crate::partisan::{Form, Forms};
use crate::rules::{Effect, Outcome, Player, Value};

/// Each answer is `None` if the position does not fit the layout, or the board engine cannot tell.
pub trait Solver: Send {
    fn outcome(&mut self, position: &[Value], mover: Player) -> Option<Outcome>;

    fn grundy(&mut self, position: &[Value]) -> Option<u32>;

    /// The canonical form in a partisan game that has them, with the store that it is in.
    fn form(&mut self, position: &[Value]) -> Option<(&Forms, Form)>;

    /// The place among `effects` of a move that keeps the position's outcome and makes progress.
    fn best(&mut self, position: &[Value], mover: Player, effects: &[&Effect]) -> Option<usize>;

    fn fits(&self, position: &[Value]) -> bool;

    /// How many positions have been searched, and how many symmetries the rules have besides the identity.
    fn work(&self) -> (u64, usize);
}

pub struct Packed<B: Bits> {
    team: Team<B>,
    budget: Budget,
    /// The last puzzle that was solved, with its first move.
    solved: Option<(B, Child<B>)>,
}

impl<B: Bits> Packed<B> {
    /// `None` for two players whose play may cycle.
    pub fn boxed(ground: Ground, setting: &[Value], budget: &Budget) -> Option<Box<dyn Solver>> {
        let is_solo = ground.mover.evaluator.rules.solo;
        let game = Game::<B>::new(ground);
        (is_solo || game.potential.is_some()).then_some(())?;
        Some(Box::new(Self {
            team: Team::new(game, setting, budget),
            budget: budget.clone(),
            solved: None,
        }))
    }

    fn place(&self, position: &[Value], mover: Player) -> Option<(B, usize)> {
        let game = &self.team.first.game;
        Some((game.layout().pack(position)?, (mover as usize).min(game.turns.len() - 1)))
    }

    fn minimax(&mut self, position: B, player: usize) -> Step<Outcome> {
        let better = [Outcome::Win, Outcome::Draw];
        for &outcome in &better[..1 + usize::from(self.team.first.game.can_draw)] {
            let aim = Aim::new(player, outcome);
            if self.team.ask(|search, shared| search.gets(shared, position, aim))? {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Lose)
    }

    /// A move that gives what the position is known to give. The table mostly has one, and any
    /// other might take as long to decide as the position did.
    fn good_child(
        &mut self,
        position: B,
        player: usize,
        outcome: Outcome,
    ) -> Step<Option<Child<B>>> {
        let (aim, mut children) = (Aim::new(player, outcome), Vec::new());
        self.team.first.game.children(position, player, &mut children)?;
        for child in children {
            match self.team.ask_briefly(|search, shared| search.gets_by(shared, child, aim)) {
                Ok(true) => return Ok(Some(child)),
                Ok(false) | Err(Stop::Interrupted) => {}
                Err(stop) => return Err(stop),
            }
        }
        self.team.ask(|search, shared| search.good_child(shared, position, aim))
    }

    /// Only a win is told, since a loss and endless play look the same to it.
    fn puzzle(&mut self, position: B, player: usize) -> Option<Child<B>> {
        (player == 0 && self.team.first.game.ending(position, 0).ok()?.is_none()).then_some(())?;
        if self.solved.is_none_or(|(known, _)| known != position) {
            let (first, positions) =
                quickest_win(&mut self.team.first.game, position, &self.budget).ok()?;
            self.team.first.positions += positions;
            self.solved = Some((position, first?));
        }
        self.solved.map(|(_, first)| first)
    }
}

impl<B: Bits> Solver for Packed<B> {
    fn outcome(&mut self, position: &[Value], mover: Player) -> Option<Outcome> {
        let (position, player) = self.place(position, mover)?;
        match self.team.first.game.potential {
            Some(_) => self.minimax(position, player).ok(),
            None => self.puzzle(position, player).map(|_| Outcome::Win),
        }
    }

    fn grundy(&mut self, position: &[Value]) -> Option<u32> {
        let (position, _) = self.place(position, Player::Alice)?;
        let rules = &self.team.first.game.ground.mover.evaluator.rules;
        (rules.has_grundy() && rules.endings.is_empty())
            .then(|| self.team.ask(|search, shared| search.grundy(shared, position)).ok())?
    }

    fn form(&mut self, position: &[Value]) -> Option<(&Forms, Form)> {
        let (position, _) = self.place(position, Player::Alice)?;
        let search = &mut self.team.first;
        let rules = &search.game.ground.mover.evaluator.rules;
        (rules.has_forms() && rules.traits.partisan).then_some(())?;
        let form = search.form(position).ok()?;
        Some((&search.forms, form))
    }

    fn best(&mut self, position: &[Value], mover: Player, effects: &[&Effect]) -> Option<usize> {
        let outcome = self.outcome(position, mover)?;
        let (position, player) = self.place(position, mover)?;
        let child = match self.team.first.game.potential {
            Some(_) if outcome == Outcome::Lose => return Some(0),
            Some(_) => self.good_child(position, player, outcome).ok()??,
            None => self.puzzle(position, player)?,
        };
        let game = &self.team.first.game;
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
        (self.team.positions(), self.team.first.symmetries.count())
    }
}
