//! Games of chance: exact fractions, residues, and bounds that are guaranteed.
//!
//! The reachable positions become a `graph`, which a `condensation` cuts into components. A `model`
//! turns the question into equations, and the `evaluator` solves them by `bounds`, `residues` or
//! `fractions`. Where a lone player could play for ever, `stopping` reduces the graph first.

mod attractor;
mod bounds;
mod builder;
mod chain;
mod condensation;
mod drift;
mod end_components;
mod evaluator;
mod extrapolation;
mod fractions;
mod graph;
mod horizon;
mod iteration;
mod model;
mod newton;
mod residues;
#[cfg(test)]
mod samples;
mod scale;
mod stopping;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use builder::{Builder, reward};
use condensation::{Condensation, Feature};
pub use evaluator::{Estimate, FALLBACK_DIGITS, certain_digits};
use evaluator::{Evaluator, LinearForm};
use graph::Graph;
use horizon::Explored;
use model::Model;
use stopping::{Kind, Stopping};

use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::{Format, Fraction, Int};
use crate::rules::{Interpreter, Move, Outcome, Player, Quantity, Rules, Value};
use crate::search::Engine;
use crate::search::edge::{self, FIRST_NODE, Node, Options};
use crate::search::explorer::Explorer;

/// What is asked of every position in a [`Chance`].
#[derive(Clone)]
pub struct Question {
    pub rules: Arc<Rules>,
    pub quantity: Quantity,
    pub format: Format,
    pub engine: Engine,
    pub budget: Budget,
}

/// One quantity of a game of chance, for all positions that some starts can reach, with either
/// player to move. Questions share what earlier ones found.
pub struct Chance {
    question: Question,
    explorer: Explorer,
    interpreter: Interpreter,
    reach: Reach,
}

enum Reach {
    Whole(Box<Whole>),
    /// Only bounds for the starts, by their nodes.
    Part(Vec<[Fraction; 2]>),
}

struct Whole {
    condensation: Arc<Condensation>,
    evaluator: Evaluator,
    /// Only for a lone player who has choices and could play for ever.
    stopping: Option<Stopping>,
    /// Only for a score between two players: [`Condensation::stalls`], unless all play ends.
    stalls: Vec<Option<Node>>,
    /// For each [`Miss`], once it is asked for.
    misses: [Option<Evaluator>; 3],
}

/// A way of not winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Lose,
    Draw,
    Never,
}

/// The distinct legal moves of a position, in file order.
#[derive(Default)]
pub struct Choices {
    pub moves: Vec<Move>,
    /// Their values as they are shown.
    forms: Vec<LinearForm>,
    /// A move that secures the value, or its lower bound, and makes progress. 0 if there is none.
    pub best: usize,
    /// False if bounds cannot tell the move from another, and fractions are out of reach.
    pub is_certain: bool,
}

impl Chance {
    /// `setting` gives the parameters. The starts are legal positions.
    pub fn new<'a>(
        question: &Question,
        setting: &[Value],
        starts: impl IntoIterator<Item = &'a [Value]>,
        mover: Player,
    ) -> Result<Self> {
        let Question { rules, quantity, format, engine, budget } = question;
        let mut explorer = Explorer::new(rules, setting, *engine, budget);
        starts.into_iter().try_for_each(|start| explorer.node(start, mover).map(drop))?;
        let reach = match horizon::explore(&mut explorer, *quantity, format)? {
            Explored::Part(intervals) => Reach::Part(intervals),
            Explored::Whole(graph) => Reach::Whole(Box::new(Whole::new(graph, question)?)),
        };
        Ok(Self {
            question: question.clone(),
            explorer,
            interpreter: Interpreter::new(budget),
            reach,
        })
    }

    /// How many positions there are, or `None` if they were too many to visit.
    pub fn positions(&self) -> Option<usize> {
        let Reach::Whole(whole) = &self.reach else { return None };
        Some(whole.condensation.graph.len() - FIRST_NODE as usize)
    }

    /// The name of the exact method that this position calls for.
    pub fn method(&mut self, position: &[Value], mover: Player) -> Result<&'static str> {
        let node = self.node(position, mover)?;
        Ok(match [Feature::Cycle, Feature::Choice].map(|each| self.reaches(node, each)) {
            [false, _] => "backward induction",
            [true, false] => "elimination",
            [true, true] => "strategy iteration",
        })
    }

    /// The value for the player to move.
    pub fn value(&mut self, position: &[Value], mover: Player) -> Result<Estimate> {
        let node = self.node(position, mover)?;
        self.check_defined(node)?;
        match &mut self.reach {
            Reach::Part(intervals) => Ok(Estimate::Between(intervals[node as usize].clone())),
            Reach::Whole(whole) => {
                let form = LinearForm::of(whole.evaluator.model.state(node));
                whole.estimate(&self.question.shown(form, mover), &self.question)
            }
        }
    }

    /// The position's moves and a best one. There are none if the game was too large to visit.
    pub fn choices(&mut self, position: &[Value], mover: Player) -> Result<Choices> {
        let node = self.node(position, mover)?;
        self.check_defined(node)?;
        let Reach::Whole(whole) = &mut self.reach else { return Ok(Choices::default()) };
        let Question { rules, quantity, budget, .. } = &self.question;
        let setting = self.explorer.setting_at(position);
        let options = self.explorer.expand(node)?;
        if options.edges.is_empty() || self.interpreter.ending(rules, &setting, mover)?.is_some() {
            return Ok(Choices::default());
        }
        let all_moves = self.interpreter.moves(rules, &setting, mover)?;
        let all_forms = forms(options, *quantity, &whole.evaluator.model);
        let distinct = Builder::distinct_moves(node, options).into_iter();
        let shown = |at: usize| self.question.shown(all_forms[at].clone(), mover);
        let (moves, forms) = distinct.map(|at| (all_moves[at].clone(), shown(at))).unzip();
        let (best, is_certain) = whole.best_move(node, budget)?;
        Ok(Choices { moves, forms, best, is_certain })
    }

    /// The value after `choices.moves[at]` and best play, for the player who makes that move.
    pub fn move_value(&mut self, choices: &Choices, at: usize) -> Result<Estimate> {
        let Reach::Whole(whole) = &mut self.reach else {
            unreachable!("there are no choices without the whole graph")
        };
        whole.estimate(&choices.forms[at], &self.question)
    }

    /// Where a probability is asked and nobody has a choice: the chance of each way of not winning
    /// that the position has, and always that of losing.
    pub fn misses(
        &mut self,
        position: &[Value],
        mover: Player,
        budget: &Budget,
    ) -> Result<Vec<(Miss, Estimate)>> {
        let node = self.node(position, mover)?;
        let [chooses, draws, may_not_end] =
            [Feature::Choice, Feature::Draw, Feature::NoExit].map(|each| self.reaches(node, each));
        let Reach::Whole(whole) = &mut self.reach else { return Ok(Vec::new()) };
        if chooses || self.question.quantity != Quantity::Probability {
            return Ok(Vec::new());
        }
        if !draws && !may_not_end {
            let terms = vec![(Fraction::NEG_ONE, whole.evaluator.model.state(node))];
            let lose =
                whole.evaluator.estimate(&LinearForm { constant: Fraction::ONE, terms }, budget)?;
            return Ok(vec![(Miss::Lose, lose)]);
        }
        let cases = [(Miss::Lose, true), (Miss::Draw, draws), (Miss::Never, may_not_end)];
        let chance_of =
            |(miss, _)| Ok((miss, whole.miss(miss, node, &self.question.format, budget)?));
        cases.into_iter().filter(|&(_, occurs)| occurs).map(chance_of).collect()
    }

    fn node(&mut self, position: &[Value], mover: Player) -> Result<Node> {
        let known = match &self.reach {
            Reach::Whole(whole) => whole.condensation.graph.len(),
            Reach::Part(intervals) => intervals.len(),
        };
        Some(self.explorer.node(position, mover)?)
            .filter(|&node| (node as usize) < known)
            .ok_or_else(|| Error::out_of_reach("this position is not among those that were solved"))
    }

    fn reaches(&self, node: Node, feature: Feature) -> bool {
        matches!(&self.reach, Reach::Whole(whole) if whole.condensation.reaches(node, feature))
    }

    fn check_defined(&self, node: Node) -> Result<()> {
        let Reach::Whole(whole) = &self.reach else { return Ok(()) };
        let show = |node| self.question.rules.show_position(&self.explorer.position(node));
        let stall = whole.stalls.get(whole.condensation.components.of(node)).copied().flatten();
        let is_contested = self.question.quantity == Quantity::Length
            && !self.question.rules.solo
            && self.reaches(node, Feature::Choice);
        let reason = match stall {
            Some(stall) => format!("play can reach {}, from where it may never end", show(stall)),
            None if is_contested => {
                format!("a choice of moves in {}", show(whole.condensation.choice_from(node)))
            }
            None => return Ok(()),
        };
        let name = self.question.quantity.name();
        let error = Error::input(format!(
            "`{name}` is not defined: the game has two players and chance, and {reason}"
        ));
        let has_probability = self.question.rules.check_quantity(Quantity::Probability).is_ok();
        Err(if has_probability { error.advise(Advice::Quantity("probability")) } else { error })
    }
}

impl Question {
    /// Turns a value that the mover wants large into the quantity that was asked for.
    fn shown(&self, form: LinearForm, mover: Player) -> LinearForm {
        let minimizes = self.rules.goal.is_some_and(|goal| !goal.is_maximizer(mover));
        if minimizes || self.quantity == Quantity::Length { form.negated() } else { form }
    }
}

impl Whole {
    fn new(graph: Graph, question: &Question) -> Result<Self> {
        let Question { rules, quantity, format, budget, .. } = question;
        let ticker = &mut budget.ticker();
        let condensation = Condensation::new(graph, ticker)?;
        let may_not_end =
            *quantity != Quantity::Probability && !condensation.always_ends(ticker)?;
        let mut stalls = Vec::new();
        if may_not_end && !rules.solo && *quantity != Quantity::Length {
            stalls = condensation.stalls(ticker)?;
        }
        let (model, stopping) =
            if may_not_end && rules.solo && condensation.anywhere(Feature::Choice) {
                let (stopping, reduced) = Stopping::new(&condensation, ticker)?;
                (Model::of_reduced(reduced, ticker)?, Some(stopping))
            } else {
                (Model::new(&condensation, *quantity, ticker)?, None)
            };
        let evaluator = Evaluator::new(model, format);
        Ok(Self { condensation, evaluator, stopping, stalls, misses: Default::default() })
    }

    fn kind(&self, state: Node) -> Kind {
        match &self.stopping {
            Some(stopping) => stopping.kinds[state as usize],
            None if self.evaluator.model.is_probability => Kind::Finite,
            None if self.condensation.reaches(state, Feature::NoExit) => Kind::Endless,
            None => Kind::Finite,
        }
    }

    fn estimate(&mut self, form: &LinearForm, question: &Question) -> Result<Estimate> {
        match form.terms.iter().map(|&(_, state)| self.kind(state)).max() {
            Some(Kind::Endless) if question.quantity != Quantity::Length => Ok(Estimate::None),
            Some(Kind::Endless | Kind::Unbounded) => Ok(Estimate::Infinite),
            Some(Kind::Finite) | None => self.evaluator.estimate(form, &question.budget),
        }
    }

    /// As [`Evaluator::best_move`], among the node's moves in the game's own graph.
    fn best_move(&mut self, node: Node, budget: &Budget) -> Result<(usize, bool)> {
        let Some(stopping) = &mut self.stopping else {
            return self.evaluator.best_move(self.evaluator.model.state(node), budget);
        };
        let Some(root) = stopping.root(node) else { return Ok((stopping.best_move(node), true)) };
        let (best, is_certain) = self.evaluator.best_move(root, budget)?;
        if !stopping.is_decided(node) {
            stopping.decide(root, &self.evaluator.ties(root, best, budget)?);
        }
        Ok((stopping.best_move(node), is_certain))
    }

    fn miss(
        &mut self,
        miss: Miss,
        node: Node,
        format: &Format,
        budget: &Budget,
    ) -> Result<Estimate> {
        let (condensation, ticker) = (&self.condensation, &mut budget.ticker());
        let is_trapped =
            |node, _| condensation.has(condensation.components.of(node), Feature::NoExit);
        let evaluator = match &mut self.misses[miss as usize] {
            Some(evaluator) => evaluator,
            missing => {
                let model = match miss {
                    Miss::Lose => Model::of_ending(condensation, Outcome::Lose, ticker),
                    Miss::Draw => Model::of_ending(condensation, Outcome::Draw, ticker),
                    Miss::Never => Model::of_goal(condensation, is_trapped, ticker),
                };
                missing.insert(Evaluator::new(model?, format))
            }
        };
        evaluator.estimate(&LinearForm::of(evaluator.model.state(node)), budget)
    }
}

/// The value of each move among the options, repeats included, in terms of the model's states.
fn forms(options: &Options, quantity: Quantity, model: &Model) -> Vec<LinearForm> {
    let mut results = 0..0;
    let form = |edges: &[edge::Edge]| {
        results = results.end..results.end + edges.len();
        let weights = &options.weights[results.clone()];
        let points = |at: usize| reward(quantity, options.scores.get(at).unwrap_or(&Int::ZERO));
        let reward = results.clone().zip(weights).map(|(at, weight)| points(at) * weight).sum();
        let edges = edges.iter().map(|&edge| model.edge_for(edge));
        LinearForm::of_move(model, edges.zip(weights), reward)
    };
    edge::moves(&options.edges).map(form).collect()
}
