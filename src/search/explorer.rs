//! Unfolds a game with fixed parameters into numbered positions and their options.

use std::sync::Arc;

use super::edge::{Edge, Graph, Node, Options};
use super::interner::Interner;
use super::key;
use super::machine::Compiled;
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::gcd;
use crate::rules::{Effect, Interpreter, Outcome, Player, Position, Rules, Value};

/// What evaluates the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Compiled code on machine words, with the interpreter for each position that it gives up on.
    Compiled,
    Plain,
}

pub struct Explorer {
    setting: Vec<Value>,
    compiled: Option<Compiled>,
    interpreter: Interpreter,
    ticker: Ticker,
    recorder: Recorder,
    /// The node whose options the recorder holds.
    expanded: Option<Node>,
}

/// Where either engine puts the moves it finds.
pub(super) struct Recorder {
    pub rules: Arc<Rules>,
    pub nodes: Interner,
    pub options: Options,
    /// The position that the next edge leads to, while it is written.
    pub key: Vec<u8>,
    pub mover: Player,
    budget: Budget,
}

impl Explorer {
    /// `setting` gives the parameters, which must be legal. Its position is ignored.
    pub fn new(rules: &Arc<Rules>, setting: &[Value], engine: Engine, budget: &Budget) -> Self {
        let recorder = Recorder {
            rules: Arc::clone(rules),
            nodes: Interner::new(budget),
            options: Options::default(),
            key: Vec::new(),
            mover: Player::Alice,
            budget: budget.clone(),
        };
        Self {
            setting: setting.to_vec(),
            compiled: (engine == Engine::Compiled)
                .then(|| Compiled::new(rules, setting, budget))
                .flatten(),
            interpreter: Interpreter::exhaustive(budget),
            ticker: budget.ticker(),
            recorder,
            expanded: None,
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.recorder.rules
    }

    pub fn budget(&self) -> &Budget {
        self.ticker.budget()
    }

    /// One more than the highest node so far.
    pub fn node_count(&self) -> usize {
        self.recorder.nodes.len()
    }

    /// The mover is part of a node only in a partisan game.
    pub fn node(&mut self, position: &[Value], mover: Player) -> Result<Node> {
        self.recorder.write(position);
        self.recorder.intern(mover)
    }

    pub fn position(&self, node: Node) -> Position {
        let mut key = self.recorder.nodes.key(node);
        self.rules().state_variables().map(|each| key::read_value(&mut key, &each.domain)).collect()
    }

    /// Always Alice, unless the game is partisan.
    pub fn mover(&self, node: Node) -> Player {
        let is_bob =
            self.rules().traits.partisan && self.recorder.nodes.key(node).last() == Some(&1);
        if is_bob { Player::Bob } else { Player::Alice }
    }

    /// The same position with this player to move.
    pub(super) fn with_mover(&mut self, node: Node, mover: Player) -> Result<Node> {
        if !self.rules().traits.partisan || self.mover(node) == mover {
            return Ok(node);
        }
        let key = self.recorder.nodes.key(node);
        self.recorder.key.clear();
        self.recorder.key.extend_from_slice(&key[..key.len() - 1]);
        self.recorder.intern(mover)
    }

    pub fn setting_at(&self, position: &[Value]) -> Vec<Value> {
        self.rules().setting_at(&self.setting, position)
    }

    /// The options in a node that is no sink. Asking again at once costs nothing.
    pub fn expand(&mut self, node: Node) -> Result<&Options> {
        if self.expanded != Some(node) {
            self.expanded = None;
            self.recorder.mover = self.mover(node);
            self.recorder.options.clear();
            if self
                .compiled
                .as_mut()
                .and_then(|code| code.expand(node, &mut self.recorder))
                .is_none()
            {
                self.recorder.options.clear();
                self.interpret(node)?;
            }
            let options = &mut self.recorder.options;
            if options.edges.is_empty() {
                options.ending.get_or_insert(self.recorder.rules.stuck());
            }
            self.ticker.spend(1 + options.edges.len())?;
            self.expanded = Some(node);
        }
        Ok(&self.recorder.options)
    }

    /// As [`Self::expand`], but hands the options over in exchange for others to reuse.
    pub fn expand_into(&mut self, node: Node, options: &mut Options) -> Result<()> {
        self.expand(node)?;
        self.expanded = None;
        std::mem::swap(&mut self.recorder.options, options);
        Ok(())
    }

    fn interpret(&mut self, node: Node) -> Result<()> {
        let (rules, mover) = (Arc::clone(self.rules()), self.recorder.mover);
        let setting = self.setting_at(&self.position(node));
        let recorder = &mut self.recorder;
        recorder.options.ending = self.interpreter.ending(&rules, &setting, mover)?;
        if recorder.options.ending.is_some() {
            return Ok(());
        }
        self.interpreter.for_each_move(&rules, &setting, mover, &mut |found| {
            let first = recorder.options.edges.len();
            recorder.record(&found.effect, &total_weight(&found.effect))?;
            recorder.options.join_from(first);
            Ok(true)
        })
    }
}

/// A number that chance can share out among the effect's results in whole numbers.
fn total_weight(effect: &Effect) -> Int {
    let Effect::Random(results) = effect else { return Int::ONE };
    let common = results
        .iter()
        .map(|(_, inner)| total_weight(inner))
        .fold(Int::ONE, |a, b| &a / gcd(&a, &b) * b);
    common * results.iter().map(|(weight, _)| weight).sum::<Int>()
}

impl Recorder {
    fn write(&mut self, position: &[Value]) {
        self.key.clear();
        position.iter().for_each(|value| key::write_value(&mut self.key, value));
    }

    #[inline]
    fn intern(&mut self, mover: Player) -> Result<Node> {
        if self.rules.traits.partisan {
            self.key.push(mover as u8);
        }
        self.nodes.intern(&self.key)
    }

    /// The edge to the position in `key`.
    #[inline]
    pub fn edge(&mut self, again: bool) -> Result<Edge> {
        let next = self.rules.next_mover(self.mover, again);
        Ok(Edge::new(self.intern(next)?, next == self.mover))
    }

    #[inline]
    pub fn push(
        &mut self,
        edge: Edge,
        score: impl Into<Int>,
        weight: impl Into<Int>,
    ) -> Result<()> {
        if self.options.edges.len() == self.options.edges.capacity() {
            self.budget.fits_items::<[Int; 2]>(self.options.edges.len())?;
        }
        self.options.edges.push(edge);
        if self.rules.traits.scored {
            self.options.scores.push(score.into());
        }
        if self.rules.traits.chance {
            self.options.weights.push(weight.into());
        }
        Ok(())
    }

    fn record(&mut self, effect: &Effect, weight: &Int) -> Result<()> {
        match effect {
            Effect::Go { to, again, score } => self.record_position(to, *again, score, weight),
            Effect::End(outcome) => self.push(Edge::ending(*outcome), 0, weight.clone()),
            Effect::Split(parts) if parts.is_empty() => self.push(Edge::to_nothing(), 0, 1),
            Effect::Split(parts) => parts
                .iter()
                .try_for_each(|part| self.record_position(part, false, &Int::ZERO, weight)),
            Effect::Random(results) => {
                let unit = weight / results.iter().map(|(share, _)| share).sum::<Int>();
                results.iter().try_for_each(|(share, inner)| self.record(inner, &(&unit * share)))
            }
        }
    }

    fn record_position(
        &mut self,
        to: &[Value],
        again: bool,
        score: &Int,
        weight: &Int,
    ) -> Result<()> {
        self.write(to);
        let edge = self.edge(again)?;
        self.push(edge, score.clone(), weight.clone())
    }
}

/// For a game that neither splits nor has chance.
impl Graph for Explorer {
    fn successors(&mut self, node: Node, edges: &mut Vec<Edge>) -> Result<Option<Outcome>> {
        let options = self.expand(node)?;
        edges.extend_from_slice(&options.edges);
        Ok(options.ending)
    }

    fn outgrows(&self, node: Node) -> bool {
        self.recorder.nodes.longest() > self.recorder.nodes.key(node).len()
    }
}
