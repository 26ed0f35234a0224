//! A question about a game as equations: each state is worth as much as its best move.

use std::sync::Arc;

use super::attractor::attract;
use super::condensation::{Condensation, Feature};
use super::graph::{Graph, Move};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::linear::Row;
use crate::rules::{Outcome, Quantity};
use crate::search::edge::{Edge, Node};

/// The equations come in two forms.
///
/// *Folded*: a state is a position, valued for its mover, and an edge that passes the turn *flips*
/// the value. That is right for lengths and scores, and for probabilities when play ends whatever
/// the players do and there is no draw to pass on. The equations then have one solution.
///
/// *Sided*: a state is a position and whether the *hero* or the opponent moves, and all values are
/// the hero's. States that are worth 0 have no moves. The value is the least solution.
pub struct Model {
    pub condensation: Arc<Condensation>,
    pub is_probability: bool,
    /// Whether passing the turn flips a value: x to 1 - x for a probability, and otherwise to -x.
    flips: bool,
    /// How many states each position has.
    sides: Node,
    /// Where play may be endless: moves with which the hero makes progress and cannot be stalled.
    progress: Option<Vec<u32>>,
}

impl Model {
    pub fn new(
        condensation: &Arc<Condensation>,
        quantity: Quantity,
        ticker: &mut Ticker,
    ) -> Result<Self> {
        let is_probability = quantity == Quantity::Probability;
        if is_probability {
            let passes_draws =
                condensation.anywhere(Feature::Draw) && passes_turn(&condensation.graph);
            if passes_draws || !condensation.always_ends(ticker)? {
                return Self::of_ending(condensation, Outcome::Win, ticker);
            }
        }
        let (condensation, flips) = (Arc::clone(condensation), quantity != Quantity::Length);
        Ok(Self { condensation, is_probability, flips, sides: 1, progress: None })
    }

    /// A lone player's score, on the graph that `stopping` has reduced.
    pub fn of_reduced(graph: Graph, ticker: &mut Ticker) -> Result<Self> {
        let condensation = Condensation::new(graph, ticker)?;
        let found = condensation.ending_moves(true, ticker)?;
        let progress = Some(found.iter().map(|index| index.unwrap_or(0)).collect());
        Ok(Self { condensation, is_probability: false, flips: false, sides: 1, progress })
    }

    /// The chance that the game ends with this result for the hero.
    pub fn of_ending(
        condensation: &Condensation,
        wanted: Outcome,
        ticker: &mut Ticker,
    ) -> Result<Self> {
        let is_goal = |node, hero_moves| {
            condensation.graph.ending(node)
                == Some(if hero_moves { wanted } else { wanted.opposite() })
        };
        Self::of_goal(condensation, is_goal, ticker)
    }

    /// The chance of reaching a position that `is_goal`, which is told whether the hero moves.
    pub fn of_goal(
        condensation: &Condensation,
        is_goal: impl Fn(Node, bool) -> bool,
        ticker: &mut Ticker,
    ) -> Result<Self> {
        let sides = if passes_turn(&condensation.graph) { 2 } else { 1 };
        let is_hero = |state: Node| state.is_multiple_of(sides);
        let is_goal = |state: Node| is_goal(state / sides, is_hero(state));
        let won = |state| is_goal(state).then_some(Outcome::Win);
        let whole = unfold(&condensation.graph, sides, won, ticker)?;
        let order =
            condensation.components.order.iter().flat_map(|node| node * sides..(node + 1) * sides);
        let winnable = attract(&whole, order, is_goal, is_hero, ticker)?;
        drop(whole);
        let lost = |state: Node| winnable[state as usize].is_none().then_some(Outcome::Lose);
        let graph = unfold(&condensation.graph, sides, |state| won(state).or(lost(state)), ticker)?;
        let progress = Some(winnable.iter().map(|index| index.unwrap_or(0)).collect());
        let condensation = Condensation::new(graph, ticker)?;
        Ok(Self { condensation, is_probability: true, flips: false, sides, progress })
    }

    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.condensation.graph
    }

    pub fn members(&self, component: usize) -> &[Node] {
        self.condensation.components.members(component)
    }

    /// The edge to the state that stands for the end of a game's edge, when the hero takes it.
    pub fn edge_for(&self, edge: Edge) -> Edge {
        if self.is_sided() { unfolded(edge, 0, self.sides) } else { edge }
    }

    /// The state in which the hero is to move in this position.
    pub fn state(&self, node: Node) -> Node {
        node * self.sides
    }

    pub fn is_sided(&self) -> bool {
        self.is_probability && self.progress.is_some()
    }

    #[inline]
    pub fn minimises(&self, state: Node) -> bool {
        state & (self.sides - 1) != 0
    }

    #[inline]
    pub fn flips(&self, edge: Edge) -> bool {
        self.flips && !edge.keeps_turn()
    }

    /// A value plus its flip.
    #[inline]
    pub fn mirror(&self) -> u8 {
        self.is_probability.into()
    }

    /// The value of a state without moves.
    pub fn payoff(&self, state: Node) -> u8 {
        (self.is_probability && self.graph().ending(state) == Some(Outcome::Win)).into()
    }

    /// A move in each state, with which play leaves every component whatever the minimiser does.
    pub fn opening_strategy(&self) -> Vec<u32> {
        self.progress.clone().unwrap_or_else(|| vec![0; self.graph().len()])
    }

    /// The left sides of a component's equations, `total · x - Σ ±weight · x`, when each member
    /// makes its `chosen` move.
    pub fn rows<'a>(&'a self, component: usize, chosen: impl Fn(Node) -> Move<'a>) -> Vec<Row> {
        let row = |(at, &state): (usize, &Node)| {
            let inner = chosen(state).weighted().filter_map(|(edge, weight)| {
                let column = self.condensation.components.index_in(component, edge.node())?;
                Some((column, if self.flips(edge) { weight.clone() } else { -weight }))
            });
            [(at, chosen(state).lottery.total.clone())].into_iter().chain(inner).collect()
        };
        self.members(component).iter().enumerate().map(row).collect()
    }

    pub fn exits(&self, component: usize) -> impl Iterator<Item = Node> {
        self.condensation.exits(component).iter().copied()
    }
}

fn passes_turn(graph: &Graph) -> bool {
    graph.nodes().flat_map(|node| graph.edges(node)).any(|edge| !edge.keeps_turn())
}

fn unfolded(edge: Edge, side: Node, sides: Node) -> Edge {
    Edge::new(edge.node() * sides + (side ^ Node::from(!edge.keeps_turn())), true)
}

/// The graph with a state for each side of each position. A state with an `ending` gets no moves.
fn unfold(
    graph: &Graph,
    sides: Node,
    ending: impl Fn(Node) -> Option<Outcome>,
    ticker: &mut Ticker,
) -> Result<Graph> {
    let mut sided = Graph::new(Arc::clone(&graph.lotteries));
    for state in 0..graph.len() as Node * sides {
        ticker.tick()?;
        let ending = ending(state);
        for slot in graph.slots(state / sides).filter(|_| ending.is_none()) {
            let (edges, lottery) = graph.slot(slot);
            sided
                .push_move(edges.iter().map(|&edge| unfolded(edge, state % sides, sides)), lottery);
        }
        sided.push_node(ending);
    }
    Ok(sided)
}

/// Which components a method has solved, so that later questions share the work.
pub struct SolvedSet {
    solved: Vec<bool>,
}

impl SolvedSet {
    pub fn new(model: &Model) -> Self {
        Self { solved: vec![false; model.condensation.components.len()] }
    }

    pub fn is_solved(&self, model: &Model, state: Node) -> bool {
        self.solved[model.condensation.components.of(state)]
    }

    pub fn insert(&mut self, component: usize) {
        self.solved[component] = true;
    }

    /// The unsolved components that the state's value depends on, each after those it needs.
    pub fn needed_for(&mut self, model: &Model, state: Node) -> Vec<usize> {
        let (mut needed, mut next) = (Vec::new(), 0);
        let mut visit = |state: Node, needed: &mut Vec<usize>| {
            let component = model.condensation.components.of(state);
            if !std::mem::replace(&mut self.solved[component], true) {
                needed.push(component);
            }
        };
        visit(state, &mut needed);
        while let Some(&component) = needed.get(next) {
            model.exits(component).for_each(|exit| visit(exit, &mut needed));
            next += 1;
        }
        needed.iter().for_each(|&component| self.solved[component] = false);
        needed.sort_unstable();
        needed
    }
}
