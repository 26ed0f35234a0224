//! Priority Hanoi: always the first legal move of a fixed order, never the same disc twice running.
//!
//! **Theorem.** A tower of n discs on peg p is next whole on another peg g(n, p), after f(n, p)
//! moves. For one disc, that is the first move from p in the order. Let q = g(n, p), and let r be
//! the third peg. Then a tower of n + 1 discs on p
//!
//! - reaches r after f(n, p) + 1 + f(n, q) moves, if g(n, q) = r;
//! - and otherwise reaches q after f(n, p) + 1 + f(n, q) + 1 + f(n, p) moves.
//!
//! Proof. After a larger disc only the smallest can move, and after the smallest just one move is
//! legal, between the other two pegs. So the n small discs move as if they were alone until they
//! are a tower on q. Then the largest must go to r, and they set off again. If they come back to
//! p, the largest must go on to q, where they follow it as they did before.

use crate::budget::Budget;
use crate::error::Result;
use crate::exact::closed_form::linear_combination;
use crate::exact::modular::ratio;
use crate::exact::recurrence::Recurrence;
use crate::exact::{Fraction, Int};

pub type Peg = usize;

/// What a tower of some size does from each peg.
#[derive(Clone, Debug)]
struct Tower {
    goal: [Peg; 3],
    moves: [Int; 3],
}

impl Tower {
    fn one_disc_more(&self) -> Self {
        let Self { goal, moves } = self;
        let run = |p: Peg| {
            let (q, r) = (goal[p], 3 - p - goal[p]);
            let there_and_on = &moves[p] + Int::ONE + &moves[q];
            if goal[q] == r { (r, there_and_on) } else { (q, there_and_on + Int::ONE + &moves[p]) }
        };
        let runs = [0, 1, 2].map(run);
        Self { goal: runs.each_ref().map(|run| run.0), moves: runs.map(|run| run.1) }
    }
}

/// The proved law of one order: from peg 0, `f(1) = 1` and `f(n + 1) = factor · f(n) + addend`.
#[derive(Clone, Debug)]
pub struct Hanoi {
    factor: Int,
    addend: Int,
    /// g(n, 0) from n = 1, until it starts again from the place `preperiod`.
    goals: Vec<Peg>,
    preperiod: usize,
    /// Where the first move of all goes.
    pub first_move: Peg,
}

impl Hanoi {
    /// Derives the law. `None` unless the order lists each of the six moves once.
    ///
    /// There are eight maps g(n, ·), so they repeat with some period. One period multiplies
    /// (f(n, ·), 1) by a 4 by 4 matrix, and `f(n + 1, 0) - factor · f(n, 0) - addend` is linear in
    /// that vector. By Cayley-Hamilton, once it is zero in four periods running it stays zero.
    pub fn new(order: &[(Peg, Peg)]) -> Option<Self> {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        if sorted != [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            return None;
        }
        let first_from = |peg| order.iter().find(|&&(from, _)| from == peg).map(|&(_, to)| to);
        let goal = [first_from(0)?, first_from(1)?, first_from(2)?];
        let one_disc = Tower { goal, moves: [Int::ONE; 3] };
        let all = std::iter::successors(Some(one_disc), |tower| Some(tower.one_disc_more()));
        // Preperiod and period add up to 8 at most, so these hold four periods and one more term.
        let towers: Vec<Tower> = all.take(4 * 8 + 1).collect();
        let (preperiod, repeat) = (0..towers.len()).find_map(|at| {
            Some((towers[..at].iter().position(|early| early.goal == towers[at].goal)?, at))
        })?;
        let f: Vec<&Int> = towers.iter().map(|tower| &tower.moves[0]).collect();
        let factor = (f[2] - f[1]) / (f[1] - f[0]);
        let addend = f[1] - &factor * f[0];
        let holds = f.windows(2).all(|pair| *pair[1] == &factor * pair[0] + &addend);
        let goals = towers[..repeat].iter().map(|tower| tower.goal[0]).collect();
        holds.then_some(Self { factor, addend, goals, preperiod, first_move: goal[0] })
    }

    /// The law without its addend, by subtracting two of its steps. Term 0 is f(1).
    pub fn lengths(&self) -> Recurrence {
        Recurrence {
            coefficients: vec![(&self.factor + Int::ONE).into(), (-&self.factor).into()],
            initial: vec![Fraction::ONE, (&self.factor + &self.addend).into()],
        }
    }

    /// The number of moves for `discs >= 1`, or its residue.
    pub fn length(&self, discs: &Int, modulus: Option<&Int>, budget: &Budget) -> Result<Int> {
        let (recurrence, index) = (self.lengths(), discs - Int::ONE);
        match modulus {
            Some(modulus) => recurrence.term_modulo(&index, modulus, budget),
            None => Ok(recurrence.term(&index, budget)?.into_parts().0),
        }
    }

    /// Where a tower of `discs >= 1` ends.
    pub fn final_peg(&self, discs: &Int) -> Peg {
        let (index, period) = (discs - Int::ONE, self.goals.len() - self.preperiod);
        let place = usize::try_from(&index).ok().filter(|&place| place < self.preperiod);
        let phase = || usize::try_from((&index - self.preperiod) % Int::from(period)).unwrap_or(0);
        self.goals[place.unwrap_or_else(|| self.preperiod + phase())]
    }

    /// As in `f(n + 1) = 2 f(n) + 1`.
    fn recurrence(&self) -> String {
        let terms = [(&self.factor, "f(n)"), (&self.addend, "")];
        let terms = terms.map(|(factor, thing)| (factor.clone().into(), thing.to_owned()));
        format!("f(n + 1) = {}", linear_combination(terms, " "))
    }

    /// The closed form in the rules language, as in `2 * 3**(n - 1) - 1`.
    pub fn formula(&self, n: &str) -> String {
        let shift = ratio(self.addend.clone(), &self.factor - Int::ONE);
        let growth = match &shift + Fraction::ONE {
            scale if scale == self.factor.clone().into() => {
                (Fraction::ONE, format!("{}**{n}", self.factor))
            }
            scale => (scale, format!("{}**({n} - 1)", self.factor)),
        };
        linear_combination([growth, (-shift, String::new())], " * ")
    }

    /// Why the law holds, a sentence for each step.
    pub fn argument(&self) -> Vec<String> {
        let pegs = |goals: &[Peg]| goals.iter().map(Peg::to_string).collect::<Vec<_>>().join(", ");
        let (opening, cycle) = self.goals.split_at(self.preperiod);
        let first =
            if opening.is_empty() { String::new() } else { format!("{}, then ", pegs(opening)) };
        vec![
            "A tower moves as if it were alone, so its goal and its moves from each peg fix those \
             of a tower with one more disc."
                .to_owned(),
            format!(
                "The goals repeat. From peg 0 they are {first}{} again and again.",
                pegs(cycle)
            ),
            format!(
                "The moves f(n) obey {} for four periods, and so by Cayley-Hamilton for ever.",
                self.recurrence()
            ),
        ]
    }

    /// The law in words, with the pegs called by these names.
    pub fn explain(&self, discs: &Int, pegs: [char; 3]) -> Vec<String> {
        vec![
            format!(
                "With this order, n discs take f(n) moves: f(1) = 1 and {}.",
                self.recurrence()
            ),
            format!("So f(n) = {} for every n.", self.formula("n")),
            format!("This tower ends on peg {}.", pegs[self.final_peg(discs)]),
        ]
    }
}
