//! Scores in a game with cycles and without chance: a shortest-path game.
//!
//! The first mover, the *hero*, must end the game, and then wants the greatest score. Her opponent
//! hinders both. A state is a position and whether the hero moves in it, and all values are hers.
//! Of two plays with one score she prefers the shorter, so no cycle is worth exactly nothing, and
//! her best move never goes round a cycle without gain.
//!
//! Each strongly connected component is solved after those that it leads to. Dijkstra's algorithm
//! for two players (Khachiyan and others, 2008) solves it with every gain inside counted as 0. That
//! is exact if she gains nothing inside, and otherwise a lower bound. Strategy improvement then
//! raises the bound (Luttenberger, 2008), with one more run of that algorithm in each round.

mod gain;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use gain::Gain;
use rustc_hash::FxHashMap;

use super::components::Components;
use super::edge::{Edge, FIRST_NODE, MOST_NODES, Node};
use super::explorer::Explorer;
use super::score::Score;
use crate::budget::Ticker;
use crate::error::{Error, Result};
use crate::exact::Int;

/// What a state and an arc cost while they are solved.
const BYTES: [usize; 2] = [250, 120];

/// A position, and whether the hero moves in it.
pub type State = (Node, bool);

/// The states that have been solved, each with its value and the index of a best move.
#[derive(Default)]
pub struct LoopyScores(FxHashMap<State, (Gain, u32)>);

impl LoopyScores {
    /// The state's score for the hero, and the index of a best move among its options.
    pub fn solve(&mut self, explorer: &mut Explorer, state: State) -> Result<(Score, usize)> {
        if !self.0.contains_key(&state) {
            let mut arena = Arena::explore(explorer, state, &self.0)?;
            arena.solve(&mut explorer.budget().ticker())?;
            let found = arena.values.into_iter().zip(arena.choices);
            for (state, solution) in arena.states.into_iter().zip(found) {
                self.0.entry(state).or_insert(solution);
            }
        }
        let (gain, choice) = &self.0[&state];
        let score = match gain {
            Gain::None => Score::None,
            Gain::Finite(points, _) => Score::Points(points.clone()),
            Gain::Infinite => Score::Infinite,
        };
        Ok((score, *choice as usize))
    }
}

/// The states that a start reaches. One that is over, or was solved before, has no arcs.
#[derive(Default)]
struct Arena {
    states: Vec<State>,
    values: Vec<Gain>,
    choices: Vec<u32>,
    /// Where each state's arcs start, and the last one's end.
    starts: Vec<usize>,
    /// Each arc's end, as a place in `states`, and the hero's points for it.
    arcs: Vec<Edge>,
    points: Vec<Int>,
}

/// What an arc costs in one run of Dijkstra's algorithm.
enum Cost {
    /// The arc may not be taken.
    Barred,
    /// This in all.
    Total(Gain),
    /// This, which is not negative, and then the cost of its end.
    Step(Gain),
}

/// A strongly connected component of the arena.
#[derive(Clone, Copy)]
struct Part<'a> {
    components: &'a Components,
    number: usize,
}

impl Part<'_> {
    fn members(&self) -> impl Iterator<Item = usize> {
        self.components.members(self.number).iter().map(|&state| state as usize)
    }

    fn index(&self, state: usize) -> Option<usize> {
        self.components.index_in(self.number, state as Node)
    }
}

impl Arena {
    fn explore(
        explorer: &mut Explorer,
        root: State,
        solved: &FxHashMap<State, (Gain, u32)>,
    ) -> Result<Self> {
        let budget = explorer.budget().clone();
        let mut this = Self { states: vec![root], starts: vec![0], ..Self::default() };
        let mut places = FxHashMap::from_iter([(root, 0)]);
        while let Some(&(node, is_hero)) = this.states.get(this.values.len()) {
            let known = solved.get(&(node, is_hero));
            this.values.push(known.map_or(Gain::ZERO, |(value, _)| value.clone()));
            if known.is_none() && node >= FIRST_NODE {
                let options = explorer.expand(node)?;
                for (edge, points) in options.edges.iter().zip(&options.scores) {
                    let next = (edge.node(), is_hero == edge.keeps_turn());
                    let place = *places.entry(next).or_insert_with(|| {
                        this.states.push(next);
                        this.states.len() as Node - 1
                    });
                    this.arcs.push(Edge::new(place, true));
                    this.points.push(if is_hero { points.clone() } else { -points });
                }
            }
            this.starts.push(this.arcs.len());
            let states = solved.len() + this.states.len();
            budget.fits((states * BYTES[0] + this.arcs.len() * BYTES[1]) as u64)?;
            if this.states.len() >= MOST_NODES as usize / 2 {
                return Err(Error::out_of_reach("the game has too many positions"));
            }
        }
        this.choices = vec![0; this.states.len()];
        Ok(this)
    }

    fn arcs_of(&self, state: usize) -> Range<usize> {
        self.starts[state]..self.starts[state + 1]
    }

    fn end(&self, arc: usize) -> usize {
        self.arcs[arc].node() as usize
    }

    fn is_hero(&self, state: usize) -> bool {
        self.states[state].1
    }

    /// What the arc and best play after it give, by the values so far.
    fn through(&self, arc: usize) -> Gain {
        Gain::Finite(self.points[arc].clone(), -1) + &self.values[self.end(arc)]
    }

    fn solve(&mut self, ticker: &mut Ticker) -> Result<()> {
        let edges = |state: Node| &self.arcs[self.arcs_of(state as usize)];
        let components = Components::new(self.states.len(), edges, |_| (), ticker)?;
        for number in 0..components.len() {
            let part = Part { components: &components, number };
            if let &[state] = components.members(number)
                && self.arcs_of(state as usize).all(|arc| self.end(arc) != state as usize)
            {
                self.look_ahead(state as usize, ticker)?;
                continue;
            }
            self.solve_without_gains(part, ticker)?;
            while self.sweep(part, ticker)? {
                self.improve(part, ticker)?;
            }
        }
        Ok(())
    }

    /// Gives a state the value of the first of its best arcs, and says if that changed it.
    fn look_ahead(&mut self, state: usize, ticker: &mut Ticker) -> Result<bool> {
        ticker.spend(1 + self.arcs_of(state).len())?;
        let offers = self.arcs_of(state).map(|arc| self.through(arc)).zip(0..);
        let best = match self.is_hero(state) {
            true => offers.min_by(|a, b| b.0.cmp(&a.0)),
            false => offers.min_by(|a, b| a.0.cmp(&b.0)),
        };
        let Some((value, choice)) = best else { return Ok(false) };
        let has_changed = value != self.values[state];
        self.values[state] = value;
        self.choices[state] = choice;
        Ok(has_changed)
    }

    /// One step of value iteration, successors first. It carries a gain down a long path at once,
    /// where [`Self::improve`] might take a round for each arc. Says if any value rose.
    fn sweep(&mut self, part: Part, ticker: &mut Ticker) -> Result<bool> {
        let mut has_risen = false;
        for state in part.members() {
            if self.values[state].is_finite() {
                has_risen |= self.look_ahead(state, ticker)?;
            }
        }
        Ok(has_risen)
    }

    /// Finds where the hero can end the game, and values that she can secure there. From now on no
    /// state is worth more than its best arc.
    fn solve_without_gains(&mut self, part: Part, ticker: &mut Ticker) -> Result<()> {
        let cost = |_, arc: usize| match part.index(self.end(arc)) {
            Some(_) => Cost::Step(Gain::Finite((-&self.points[arc]).max(Int::ZERO), 1)),
            None => Cost::Total(-self.through(arc)),
        };
        let found = self.dijkstra(part, true, cost, ticker)?;
        for (state, (cost, choice)) in part.members().zip(found) {
            self.values[state] = -cost;
            self.choices[state] = choice;
        }
        Ok(())
    }

    /// Lets the hero take only arcs that are worth at least her state's value. Measured against the
    /// values, no arc then loses anything, and every cycle gains. So the opponent wants to leave the
    /// component, and the cheapest way is what the values rise by. Where he has none, she gains as
    /// much as she likes before she ends the game.
    fn improve(&mut self, part: Part, ticker: &mut Ticker) -> Result<()> {
        let cost = |state: usize, arc: usize| {
            if !self.values[state].is_finite() {
                return Cost::Barred;
            }
            let surplus = -self.values[state].clone() + &self.through(arc);
            match part.index(self.end(arc)) {
                _ if surplus < Gain::ZERO => Cost::Barred,
                Some(_) if surplus.is_finite() => Cost::Step(surplus),
                _ => Cost::Total(surplus),
            }
        };
        let found = self.dijkstra(part, false, cost, ticker)?;
        let is_trapped =
            |state: usize| part.index(state).is_some_and(|at| !found[at].0.is_finite());
        let mut choices = Vec::new();
        for state in part.members().filter(|&at| is_trapped(at) && self.values[at].is_finite()) {
            let keeps_trapped = |arc: usize| match cost(state, arc) {
                Cost::Barred => false,
                Cost::Total(total) => total == Gain::Infinite,
                Cost::Step(_) => is_trapped(self.end(arc)),
            };
            choices.push((state, self.arcs_of(state).position(keeps_trapped).unwrap_or(0)));
        }
        for (state, choice) in choices {
            self.choices[state] = choice as u32;
        }
        for (state, (rise, _)) in part.members().zip(found) {
            self.values[state] = self.values[state].clone() + &rise;
        }
        Ok(())
    }

    /// For each member, the cost of leaving the component and the index of the arc that sets it,
    /// when one player wants that cost small and the other wants it large or play endless.
    fn dijkstra(
        &self,
        part: Part,
        hero_minimises: bool,
        cost: impl Fn(usize, usize) -> Cost,
        ticker: &mut Ticker,
    ) -> Result<Vec<(Gain, u32)>> {
        let mut labels: Vec<Label> = Vec::new();
        let (mut steps, mut queue) = (Vec::new(), BinaryHeap::new());
        for (member, state) in part.members().enumerate() {
            ticker.spend(1 + self.arcs_of(state).len())?;
            let minimises = self.is_hero(state) == hero_minimises;
            let mut label = Label { minimises, best: None, waiting: 0, is_final: false };
            for (choice, arc) in (0..).zip(self.arcs_of(state)) {
                match cost(state, arc) {
                    Cost::Barred => {}
                    Cost::Total(total) => drop(label.offer(total, choice)),
                    Cost::Step(step) => {
                        label.waiting += 1;
                        steps.push((
                            part.components.index(self.end(arc) as Node),
                            member,
                            choice,
                            step,
                        ));
                    }
                }
            }
            queue.extend(label.ready().map(|cost| Reverse((cost, member))));
            labels.push(label);
        }
        steps.sort_unstable_by_key(|&(end, ..)| end);
        while let Some(Reverse((so_far, member))) = queue.pop() {
            if std::mem::replace(&mut labels[member].is_final, true) {
                continue;
            }
            let first = steps.partition_point(|&(end, ..)| end < member);
            for (_, source, choice, step) in steps[first..].iter().take_while(|s| s.0 == member) {
                ticker.tick()?;
                let label = &mut labels[*source];
                label.waiting -= 1;
                let is_news = !label.is_final && label.offer(so_far.clone() + step, *choice);
                if is_news || !label.minimises {
                    queue.extend(label.ready().map(|cost| Reverse((cost, *source))));
                }
            }
        }
        let result = |label: Label| label.best.filter(|_| label.is_final);
        Ok(labels.into_iter().map(|label| result(label).unwrap_or((Gain::Infinite, 0))).collect())
    }
}

/// A state in Dijkstra's algorithm.
struct Label {
    minimises: bool,
    /// The best cost so far for its player, and the index of that arc.
    best: Option<(Gain, u32)>,
    /// How many of its arcs lead to states that are not final.
    waiting: u32,
    is_final: bool,
}

impl Label {
    /// Says whether the cost is the best so far.
    fn offer(&mut self, cost: Gain, choice: u32) -> bool {
        let is_better =
            |(best, _): &(Gain, u32)| if self.minimises { cost < *best } else { cost > *best };
        let is_best = self.best.as_ref().is_none_or(is_better);
        if is_best {
            self.best = Some((cost, choice));
        }
        is_best
    }

    /// The cost at which it may become final. The maximiser must have seen all arcs.
    fn ready(&self) -> Option<Gain> {
        let (cost, _) = self.best.as_ref().filter(|_| self.minimises || self.waiting == 0)?;
        (*cost != Gain::Infinite).then(|| cost.clone())
    }
}
