//! Values modulo a number, for positions from which nobody has a choice.
//!
//! If every pivot has an inverse then so has the determinant, and the residues are those of the
//! exact fractions, whether or not the modulus is prime.

use super::graph::Move;
use super::model::{Model, SolvedSet};
use crate::budget::Ticker;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::modular::{BigRing, Ring, WordRing};
use crate::exact::sparse::{Factors, Limit};
use crate::search::edge::Node;

/// [`Residues`] in any ring.
pub trait Modular: Send {
    /// `None` if a division on the way is impossible. The value may have a residue all the same.
    fn value(&mut self, model: &Model, state: Node, ticker: &mut Ticker) -> Result<Option<Int>>;
}

pub fn modulo(model: &Model, modulus: &Int) -> Box<dyn Modular> {
    match u64::try_from(modulus) {
        Ok(word) => Box::new(Residues::new(model, WordRing(word))),
        Err(_) => Box::new(Residues::new(model, BigRing(Some(modulus.clone())))),
    }
}

struct Residues<R: Ring> {
    ring: R,
    /// 0 in a component that is not solved.
    values: Vec<R::Element>,
    /// The inverse of each lottery's total.
    inverses: Vec<Option<R::Element>>,
    solved_set: SolvedSet,
}

impl<R: Ring<Element: Send> + Clone + Send> Modular for Residues<R> {
    fn value(&mut self, model: &Model, state: Node, ticker: &mut Ticker) -> Result<Option<Int>> {
        for component in self.solved_set.needed_for(model, state) {
            let Some(values) = self.solve(model, component, ticker)? else { return Ok(None) };
            for (&member, value) in model.members(component).iter().zip(values) {
                self.values[member as usize] = value;
            }
            self.solved_set.insert(component);
        }
        Ok(Some(self.ring.lift(&self.values[state as usize])))
    }
}

impl<R: Ring + Clone> Residues<R> {
    fn new(model: &Model, ring: R) -> Self {
        let inverses = model.graph().lotteries.iter();
        Self {
            inverses: inverses.map(|lottery| ring.inverse(&ring.reduce(&lottery.total))).collect(),
            values: vec![ring.reduce(&Int::ZERO); model.graph().len()],
            solved_set: SolvedSet::new(model),
            ring,
        }
    }

    fn solve(
        &self,
        model: &Model,
        component: usize,
        ticker: &mut Ticker,
    ) -> Result<Option<Vec<R::Element>>> {
        let (graph, ring) = (model.graph(), &self.ring);
        let only_move = |state| graph.nth_move(state, 0);
        let right = |&state: &Node| self.weighted_sum(model, only_move(state));
        if let Some(state) = model.condensation.lone_node(component) {
            ticker.spend(1 + graph.edges(state).len())?;
            let Some(slot) = graph.slots(state).next() else {
                return Ok(Some(vec![ring.reduce(&model.payoff(state).into())]));
            };
            let inverse = self.inverses[graph.slot(slot).1 as usize].as_ref();
            return Ok(inverse.map(|inverse| vec![ring.multiply(&right(&state), inverse)]));
        }
        let rows = model.rows(component, only_move);
        let factors = Factors::new(ring.clone(), &rows, Limit::NONE, ticker)?;
        Ok(factors.map(|all| all.solve(model.members(component).iter().map(right).collect())))
    }

    /// The move's value times its total.
    fn weighted_sum(&self, model: &Model, of: Move) -> R::Element {
        let terms = of.weighted().map(|(edge, weight)| {
            let value = self.ring.lift(&self.values[edge.node() as usize]);
            weight * if model.flips(edge) { model.mirror() - value } else { value }
        });
        self.ring.reduce(&(terms.sum::<Int>() + &of.lottery.reward))
    }
}
