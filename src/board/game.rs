//! A game on packed positions: its end lines and its moves.

use super::bits::Bits;
use super::effect::{Change, Next};
use super::evaluator::Frame;
use super::ground::{Ground, Instance};
use super::layout::Layout;
use super::pattern::{Check, Pattern, masks};
use super::potential::Potential;
use super::symbol::{Knowledge, Step, Stop, Test};
use super::tree::Tree;
use crate::rules::{Outcome, Player};

/// A legal move. `id` is the same for the same rule at the same place.
#[derive(Clone, Copy)]
pub struct Child<B> {
    pub position: B,
    pub next: Next,
    pub id: u32,
    /// For ordering: the greater goes first.
    pub promise: i64,
}

enum Ending<B> {
    Ground(Vec<Pattern<B>>),
    Open(Tree<B, bool>),
}

/// The bits that a move clears and sets, and who moves next.
type Effect<B> = Option<(B, B, Next)>;

struct OpenMove<B> {
    /// What was assumed to bind its loops.
    checks: Vec<(Check<B>, bool)>,
    tree: Tree<B, Effect<B>>,
}

pub struct Turn<B> {
    endings: Vec<(Outcome, Ending<B>)>,
    pub patterns: Vec<Pattern<B>>,
    open: Vec<OpenMove<B>>,
}

pub struct Game<B> {
    pub ground: Ground,
    /// As the ground's sides. A player is named by the place here.
    pub turns: Vec<Turn<B>>,
    /// `None` if play may cycle.
    pub potential: Option<Potential>,
    /// Whether a line of the rules ends the game in a draw.
    pub can_draw: bool,
}

impl<B: Bits> Game<B> {
    pub fn new(ground: Ground) -> Self {
        let (layout, possible) = (&ground.mover.layout, &ground.possible);
        let nothing = Change { writes: Vec::new(), next: Next::Other };
        let open_move = |(_, Instance { clause, .. }): &(usize, Instance)| {
            let cells = (0..layout.cells).filter(|&cell| clause.planes[cell] != possible[cell]);
            let tests = cells
                .map(|cell| (Test::Cell(cell, clause.planes[cell]), true))
                .chain(clause.counts.iter().cloned());
            OpenMove {
                checks: tests.map(|(test, holds)| (Check::new(&test, layout), holds)).collect(),
                tree: Tree::new(),
            }
        };
        let turns = ground.sides.iter().map(|side| Turn {
            endings: Vec::from_iter(side.endings.iter().map(|line| {
                let patterns = line.clauses.as_ref().map(|clauses| {
                    Pattern::all(clauses.iter().zip(std::iter::repeat(&nothing)), possible, layout)
                });
                (line.outcome, patterns.map_or(Ending::Open(Tree::new()), Ending::Ground))
            })),
            patterns: Pattern::all(
                side.moves.iter().map(|(clause, change)| (clause, change)),
                possible,
                layout,
            ),
            open: side.open.iter().map(open_move).collect(),
        });
        let can_draw = ground.mover.evaluator.rules.can_draw();
        Self {
            can_draw,
            turns: turns.collect(),
            potential: Potential::find(&ground.sides, layout),
            ground,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.ground.mover.layout
    }

    /// How many values a [`Child::id`] may have.
    pub fn ids(&self) -> usize {
        self.turns
            .iter()
            .map(|turn| turn.patterns.len() * self.layout().cells + turn.open.len())
            .max()
            .unwrap_or(0)
    }

    pub fn has_open_moves(&self) -> bool {
        self.turns.iter().any(|turn| !turn.open.is_empty())
    }

    /// Who moves after a move that passes the turn.
    #[inline]
    pub fn other(&self, player: usize) -> usize {
        self.turns.len() - 1 - player
    }

    /// The player's result, if an end line holds.
    #[inline]
    pub fn ending(&mut self, position: B, player: usize) -> Step<Option<Outcome>> {
        for line in 0..self.turns[player].endings.len() {
            let (outcome, ending) = &self.turns[player].endings[line];
            let outcome = *outcome;
            let holds = match ending {
                Ending::Ground(patterns) => {
                    patterns.iter().any(|pattern| !pattern.matches(position).is_empty())
                }
                Ending::Open(tree) => tree
                    .get(position)
                    .map_or_else(|| self.learn_ending(position, player, line), Ok)?,
            };
            if holds {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    /// Appends the player's moves.
    #[inline]
    pub fn children(
        &mut self,
        position: B,
        player: usize,
        children: &mut Vec<Child<B>>,
    ) -> Step<()> {
        let cells = self.layout().cells;
        let mut id = 0;
        for pattern in &self.turns[player].patterns {
            let mut anchors = pattern.matches(position);
            while !anchors.is_empty() {
                let anchor = anchors.pop();
                children.push(Child {
                    position: pattern.apply(position, anchor),
                    next: pattern.next,
                    id: (id + anchor) as u32,
                    promise: 0,
                });
            }
            id += cells;
        }
        for at in 0..self.turns[player].open.len() {
            let open = &self.turns[player].open[at];
            if open.checks.iter().all(|(check, holds)| check.holds(position) == *holds) {
                let effect = open
                    .tree
                    .get(position)
                    .map_or_else(|| self.learn_move(position, player, at), Ok)?;
                children.extend(effect.map(|(clear, set, next)| Child {
                    position: position & !clear | set,
                    next,
                    id: (id + at) as u32,
                    promise: 0,
                }));
            }
        }
        Ok(())
    }

    /// How many ground moves the player has.
    #[inline]
    pub fn mobility(&self, position: B, player: usize) -> i64 {
        self.turns[player]
            .patterns
            .iter()
            .map(|pattern| i64::from(pattern.matches(position).count()))
            .sum()
    }

    fn answers(&mut self, position: B, player: usize) -> Knowledge {
        self.ground.mover.evaluator.mover = [Player::Alice, Player::Bob][player];
        Knowledge { real: Some(self.layout().unpack(position)), ..Knowledge::default() }
    }

    #[cold]
    fn learn_ending(&mut self, position: B, player: usize, line: usize) -> Step<bool> {
        let (rules, answers) =
            (self.ground.mover.evaluator.rules.clone(), self.answers(position, player));
        let condition = &rules.endings[line].condition;
        let (holds, known) = self.ground.run(&self.ground.everywhere(), answers, |mover| {
            mover.evaluator.holds(condition, Frame::default())
        });
        let trail = known
            .trail
            .iter()
            .map(|(test, holds)| (Check::new(test, &self.ground.mover.layout), *holds));
        if let Ending::Open(tree) = &mut self.turns[player].endings[line].1 {
            tree.insert(trail, holds?, rules.endings.len());
        }
        holds
    }

    #[cold]
    fn learn_move(&mut self, position: B, player: usize, at: usize) -> Step<Effect<B>> {
        let (rules, answers) =
            (self.ground.mover.evaluator.rules.clone(), self.answers(position, player));
        let (line, instance) = self.ground.sides[player].open[at].clone();
        let (change, known) =
            self.ground.run(&instance, answers, |mover| mover.change(&rules.moves[line]));
        let (change, layout) = (change?, &self.ground.mover.layout);
        // The potential was fitted to only some of this move's cases.
        if change
            .as_ref()
            .zip(self.potential.as_ref())
            .is_some_and(|(change, potential)| !potential.falls(&known.planes, change))
        {
            return Err(Stop::Fails);
        }
        let effect = change.map(|change| {
            let (clear, set) = masks(&change, layout);
            (clear, set, change.next)
        });
        let open = &mut self.turns[player].open;
        let shares = open.len();
        open[at].tree.insert(
            known.trail.iter().map(|(test, holds)| (Check::new(test, layout), *holds)),
            effect,
            shares,
        );
        Ok(effect)
    }
}
