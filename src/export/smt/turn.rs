//! One player's turn: whether the game is over, and the moves.

use super::script::{Constant, Residue, Script};
use super::text::{Sort, and, apply, not_linear, number};
use crate::error::{Result, abridged};
use crate::export::formula::sign;
use crate::ir::{Effect, Line, Node, Term};
use crate::rules::{MoveLine, Player, Quantity};

pub struct Turn<'a> {
    pub mover: Player,
    /// That no end line holds.
    pub goes_on: Term,
    /// Otherwise, the mover's result as -1, 0 or 1.
    pub verdict: Term,
    /// The moves where the game goes on, each with the line of the rules that it comes from.
    lines: Vec<(Line, &'a MoveLine)>,
}

/// The moves of one line that differ only in the variables of its loops, as text.
pub struct Move {
    pub choices: Vec<Constant>,
    /// That it is legal.
    pub allowed: String,
    /// The inputs in the position that it leads to, unless it ends the game.
    pub target: Option<Vec<String>>,
    /// The mover's outcome after it, or the Grundy value that it leads to.
    pub value: String,
    /// If it makes one choice, values of that which a solver should try.
    pub hints: Vec<String>,
}

impl<'a> Script<'a> {
    /// The turn of each player whose rules differ, the first mover's first.
    pub fn turns(&mut self) -> Result<Vec<Turn<'a>>> {
        let rules = &self.scope.rules;
        if rules.traits.chance || rules.traits.scored {
            return Err(not_linear("chances or scores"));
        }
        let movers = [self.scope.mover, self.scope.mover.other()];
        let count = if rules.traits.partisan && !rules.solo { 2 } else { 1 };
        movers[..count].iter().map(|&mover| self.turn(mover)).collect()
    }

    fn turn(&mut self, mover: Player) -> Result<Turn<'a>> {
        let rules = &self.scope.rules;
        let ir = &mut self.inputs.ir;
        ir.bob_moves = ir.terms.constant(mover == Player::Bob);
        let mut turn = Turn { mover, goes_on: Term::TRUE, verdict: Term::ZERO, lines: Vec::new() };
        for ending in &rules.endings {
            let holds = ir.scalar_under(turn.goes_on, &ending.condition)?;
            let verdict = ir.terms.constant(sign(ending.verdict.for_mover(mover)));
            turn.verdict = ir.terms.choose(turn.goes_on, verdict, turn.verdict);
            let fails = ir.terms.not(holds);
            turn.goes_on = ir.terms.and(turn.goes_on, fails);
        }
        self.failures.append(&mut ir.lines);
        let mark = ir.terms.assume(turn.goes_on, true);
        for source in &rules.moves {
            ir.add_moves(rules, source)?;
            for line in ir.lines.drain(..) {
                match line.effect {
                    Effect::Fail => {
                        let guard = ir.terms.and(turn.goes_on, line.guard);
                        self.failures.push(Line { guard, ..line });
                    }
                    Effect::Split(_) => {
                        return Err(
                            not_linear("the xor of the parts' Grundy values").at(&source.span)
                        );
                    }
                    Effect::Go { .. } | Effect::End(_) => turn.lines.push((line, source)),
                }
            }
        }
        ir.terms.retract(mark);
        Ok(turn)
    }

    pub fn define_turn(&mut self, turn: &Turn, quantity: Quantity) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        for (at, (line, source)) in turn.lines.iter().enumerate() {
            if at == 0 || !std::ptr::eq(*source, turn.lines[at - 1].1) {
                self.remark(&abridged(source.span.text(), 200));
            }
            let name = self.own(&format!("move.{}", at + 1), turn.mover);
            let mark = self.inputs.ir.terms.assume(turn.goes_on, true);
            let defined = self.define_move(&name, line, turn.mover, quantity);
            self.inputs.ir.terms.retract(mark);
            moves.push(defined.map_err(|error| error.at(&source.span))?);
        }
        Ok(moves)
    }

    fn define_move(
        &mut self,
        name: &str,
        line: &Line,
        mover: Player,
        quantity: Quantity,
    ) -> Result<Move> {
        let choices = self.choices(line.loops.len());
        let offered = self.offered(line)?;
        let hints = match &self.ends(line)?[..] {
            [ends] if !self.residues.is_empty() => self.hints(ends, quantity),
            _ => Vec::new(),
        };
        self.inputs.ir.terms.assume(line.guard, true);
        let (target, value) = match &line.effect {
            Effect::End(outcome) => (None, number(&sign(*outcome).into())),
            Effect::Go { to, again } => {
                let target = self.inputs_at(to, &line.loops)?;
                let next = self.scope.rules.next_mover(mover, *again);
                let value = apply(&self.own("value", next), &target);
                let is_opponents = quantity == Quantity::Outcome && next != mover;
                (Some(target), if is_opponents { format!("(- {value})") } else { value })
            }
            Effect::Split(_) | Effect::Fail => unreachable!("a turn has neither"),
        };
        let is_legal = target.iter().map(|target| apply("legal", target));
        self.define(name, &choices, Sort::Bool, &and(offered.into_iter().chain(is_legal)));
        Ok(Move { allowed: self.here(name, &choices), choices, target, value, hints })
    }

    /// The ends of each of the line's loops.
    fn ends(&mut self, line: &Line) -> Result<Vec<[String; 2]>> {
        let ends = line.loops.iter().map(|&variable| {
            let Node::Loop { low, high, .. } = self.inputs.ir.terms[variable] else {
                unreachable!("a line's loops are loop variables")
            };
            Ok([
                self.write(low, Sort::Int, &line.loops)?,
                self.write(high, Sort::Int, &line.loops)?,
            ])
        });
        ends.collect()
    }

    /// That the line's loops offer the choices, and that its guard passes.
    pub fn offered(&mut self, line: &Line) -> Result<Vec<String>> {
        let loops = self.ends(line)?.into_iter().zip(self.choices(line.loops.len()));
        let within = loops.map(|([low, high], (name, _))| format!("(<= {low} {name} {high})"));
        Ok(within.chain([self.write(line.guard, Sort::Bool, &line.loops)?]).collect())
    }

    /// Solvers are slow to find a choice that must meet a large modulus. The likely ones are the
    /// ends of its range, and those that bring a remainder in the law to its goal.
    fn hints(&self, ends: &[String; 2], quantity: Quantity) -> Vec<String> {
        let mut hints = ends.to_vec();
        for Residue { dividend, modulus, goal } in &self.residues {
            let goal =
                if quantity == Quantity::Grundy { "wanted".to_owned() } else { number(goal) };
            hints.push(format!("(mod (- {dividend} {goal}) {modulus})"));
            hints.push(format!("(mod (- {goal} {dividend}) {modulus})"));
        }
        hints
    }

    /// The inputs with the same parameters and another position.
    fn inputs_at(&mut self, position: &[Term], loops: &[Term]) -> Result<Vec<String>> {
        let constants = self.scope.free().into_iter().zip(self.constants.clone());
        let input =
            |(at, (name, sort))| match self.scope.rules.state.iter().position(|&each| each == at) {
                Some(place) => self.write(position[place], sort, loops),
                None => Ok(name),
            };
        constants.map(input).collect()
    }
}
