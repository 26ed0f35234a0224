//! Games of chance: exact fractions, residues, and bounds that are guaranteed.
//!
//! The reachable positions become a `graph`, which a `condensation` cuts into components. A `model` turns
//! the question into equations, and the `evaluator` solves them by `bounds`, `residues` or `fractions`.

mod attractor;
mod bounds;
mod builder;
mod chain;
mod condensation;
mod end_components;
mod evaluator;
mod extrapolation;
mod fractions;
mod graph;
mod horizon;
mod iteration;
mod model;
mod residues;
mod scale;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use builder::{Builder, reward};
use condensation::{Condensation, Feature};
pub use evaluator::{Estimate, FALLBACK_DIGITS, certain_digits};
use evaluator::{Evaluator, LinearForm};
use horizon::Explored;
use model::Model;

use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::modular::ratio;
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
            Explored::Whole(graph) => {
                let condensation = Condensation::new(graph, &mut budget.ticker())?;
                let model = Model::new(&condensation, *quantity, &mut budget.ticker())?;
                let (evaluator, misses) = (Evaluator::new(model, format), Default::default());
                Reach::Whole(Box::new(Whole { condensation, evaluator, misses }))
            }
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
        let is_infinite =
            self.question.quantity == Quantity::Length && self.reaches(node, Feature::NoExit);
        match &mut self.reach {
            Reach::Part(intervals) => Ok(Estimate::Between(intervals[node as usize].clone())),
            Reach::Whole(_) if is_infinite => Ok(Estimate::Infinite),
            Reach::Whole(whole) => {
                let form = LinearForm::of(whole.evaluator.model.state(node));
                whole.evaluator.estimate(&form, &self.question.budget)
            }
        }
    }

    /// The position's moves and a best one. There are none if the game was too large to visit.
    pub fn advice(&mut self, position: &[Value], mover: Player) -> Result<Choices> {
        let node = self.node(position, mover)?;
        self.check_defined(node)?;
        let Reach::Whole(whole) = &mut self.reach else { return Ok(Choices::default()) };
        let Question { rules, quantity, budget, .. } = &self.question;
        let setting = self.explorer.setting_at(position);
        let options = self.explorer.expand(node)?;
        if options.ending.is_some() {
            return Ok(Choices::default());
        }
        let all_moves = self.interpreter.moves(rules, &setting, mover)?;
        let all_forms = forms(options, *quantity, &whole.evaluator.model);
        let distinct = Builder::distinct_moves(node, options).into_iter();
        let (moves, forms): (_, Vec<_>) =
            distinct.map(|at| (all_moves[at].clone(), all_forms[at].clone())).unzip();
        let state = whole.evaluator.model.state(node);
        let (best, is_certain) = whole.evaluator.best_move(state, &forms, budget)?;
        Ok(Choices { moves, forms, best, is_certain })
    }

    /// What `choices.moves[at]` is worth to the player who makes it, under best play afterwards.
    pub fn move_value(&mut self, choices: &Choices, at: usize) -> Result<Estimate> {
        let form = &choices.forms[at];
        let is_infinite = self.question.quantity == Quantity::Length
            && form.terms.iter().any(|&(_, node)| self.reaches(node, Feature::NoExit));
        match &mut self.reach {
            Reach::Whole(whole) if !is_infinite => {
                whole.evaluator.estimate(form, &self.question.budget)
            }
            _ => Ok(Estimate::Infinite),
        }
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
        let place = |feature| {
            let witness = || self.explorer.position(whole.condensation.witness(node, feature));
            self.reaches(node, feature).then(|| self.question.rules.show_position(&witness()))
        };
        let reason = match self.question.quantity {
            Quantity::Length => place(Feature::Choice)
                .map(|choice| format!("the game has chance, and a choice of moves in {choice}")),
            Quantity::Score if self.reaches(node, Feature::Choice) => {
                place(Feature::Cycle).zip(place(Feature::Choice)).map(|(cycle, choice)| {
                    format!(
                        "play can return to {cycle}, and there is a choice of moves in {choice}"
                    )
                })
            }
            Quantity::Score => place(Feature::NoExit)
                .map(|end_part| format!("play can reach {end_part}, from where it never ends")),
            _ => None,
        };
        reason.map_or(Ok(()), |reason| {
            let name = self.question.quantity.name();
            Err(Error::input(format!("`{name}` is not defined: {reason}"))
                .advise(Advice::Quantity("probability")))
        })
    }
}

impl Whole {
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
        let (total, mut form) =
            (options.weights[results.clone()].iter().sum::<Int>(), LinearForm::default());
        for at in results.clone() {
            let edge = model.edge_for(options.edges[at]);
            let chance = ratio(options.weights[at].clone(), total.clone());
            let gain = reward(quantity, options.scores.get(at).unwrap_or(&Int::ZERO))
                + model.mirror() * u8::from(model.flips(edge));
            form.constant += &chance * Fraction::from(gain);
            form.terms.push((if model.flips(edge) { -chance } else { chance }, edge.node()));
        }
        form
    };
    edge::moves(&options.edges).map(form).collect()
}
