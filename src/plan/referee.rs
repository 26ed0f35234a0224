//! A game in progress: whose turn it is, which moves are legal, and what they lead to.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Placed, Start};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::isqrt;
use crate::rules::{Effect, ExprKind, Interpreter, Move, Outcome, Player, Position, Rules, Value};
use crate::search::{PartMove, identity};

/// A loop over a range longer than this is not walked to find a move that a player names.
const LONG_RANGE: usize = 300;

#[derive(Clone, Debug)]
pub struct Referee {
    pub rules: Arc<Rules>,
    /// The parameters.
    setting: Vec<Value>,
    pub parts: Vec<Position>,
    pub mover: Player,
    /// Alice's points and Bob's.
    pub points: [Int; 2],
    /// The mover's result, once a move has ended the game.
    ended: Option<Outcome>,
}

impl Referee {
    pub fn new(rules: &Arc<Rules>, placed: Placed, mover: Player) -> Self {
        let Placed { setting, parts } = placed;
        Self {
            rules: Arc::clone(rules),
            setting,
            parts,
            mover,
            points: [Int::ZERO, Int::ZERO],
            ended: None,
        }
    }

    pub fn start(&self) -> Start {
        Start::at(&self.rules, &self.setting, &self.parts)
    }

    /// The mover's result, if the game is over.
    pub fn result(&self, budget: &Budget) -> Result<Option<Outcome>> {
        let mut ending = self.ended;
        if let (None, [only]) = (ending, &self.parts[..]) {
            let setting = self.rules.setting_at(&self.setting, only);
            ending = Interpreter::new(budget).ending(&self.rules, &setting, self.mover)?;
        }
        if ending.is_none() && self.moves(1, budget)?.is_empty() {
            ending = Some(self.rules.stuck());
        }
        Ok(ending)
    }

    /// The payoff, if the game has ended with one.
    pub fn payoff(&self, budget: &Budget) -> Result<Option<Int>> {
        let [only] = &self.parts[..] else { return Ok(None) };
        let setting = self.rules.setting_at(&self.setting, only);
        Interpreter::new(budget).payoff(&self.rules, &setting, self.mover)
    }

    /// The settings of the parts on which no end line holds.
    fn open_parts(&self, interpreter: &mut Interpreter) -> Result<Vec<(usize, Vec<Value>)>> {
        let mut open = Vec::new();
        for (part, position) in self.parts.iter().enumerate() {
            let setting = self.rules.setting_at(&self.setting, position);
            if interpreter.ending(&self.rules, &setting, self.mover)?.is_none() {
                open.push((part, setting));
            }
        }
        Ok(open)
    }

    /// The first `most` different moves.
    pub fn moves(&self, most: usize, budget: &Budget) -> Result<Vec<PartMove>> {
        let mut seen = FxHashSet::default();
        self.first_moves(most, budget, |found| {
            seen.insert((found.part, identity(&found.action.effect)))
        })
    }

    fn first_moves(
        &self,
        most: usize,
        budget: &Budget,
        mut keep: impl FnMut(&PartMove) -> bool,
    ) -> Result<Vec<PartMove>> {
        let (mut interpreter, mut kept) = (Interpreter::new(budget), Vec::new());
        for (part, setting) in self.open_parts(&mut interpreter)? {
            if kept.len() < most {
                interpreter.for_each_move(&self.rules, &setting, self.mover, &mut |action| {
                    kept.extend(Some(PartMove { part, action }).filter(&mut keep));
                    Ok(kept.len() < most)
                })?;
            }
        }
        Ok(kept)
    }

    /// A legal move after which the parts are `target`, in any order. Parts without moves may be left out.
    ///
    /// There may be 1e18 moves, so loop values that the numbers at hand suggest are tried first.
    /// Then all moves are, as far as the budget goes.
    pub fn move_to(&self, target: &[Position], budget: &Budget) -> Result<Option<PartMove>> {
        let mut interpreter = Interpreter::new(budget);
        let wanted = self.essential(target, budget);
        let matches = |found: &PartMove| {
            found.result(&self.parts).is_some_and(|after| self.essential(&after, budget) == wanted)
        };
        for (part, setting) in self.open_parts(&mut interpreter)? {
            let guesses = guesses(&setting, target);
            for line in 0..self.rules.moves.len() {
                let mut trial = Trial {
                    referee: self,
                    setting: &setting,
                    line,
                    guesses: &guesses,
                    interpreter: &mut interpreter,
                };
                let accept = |action: Move| Some(PartMove { part, action }).filter(matches);
                if let Some(found) = trial.run(0, &mut Vec::new(), &accept)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(self.first_moves(1, budget, matches)?.pop())
    }

    fn essential(&self, parts: &[Position], budget: &Budget) -> Vec<Position> {
        let has_moves = |part: &Position| {
            let alone = |mover: Player| {
                Self { parts: vec![part.clone()], mover, ..self.clone() }.moves(1, budget)
            };
            [Player::Alice, Player::Bob]
                .into_iter()
                .any(|mover| !alone(mover).is_ok_and(|moves| moves.is_empty()))
        };
        let mut parts: Vec<Position> = parts
            .iter()
            .filter(|part| !self.rules.traits.splits || has_moves(part))
            .cloned()
            .collect();
        parts.sort();
        parts
    }

    /// Makes a move that is not left to chance.
    pub fn play(&mut self, made: &PartMove) {
        match &made.action.effect {
            Effect::End(outcome, score) => {
                self.points[self.mover as usize] += score;
                self.ended = Some(*outcome);
            }
            Effect::Go { again, score, .. } => {
                self.points[self.mover as usize] += score;
                self.mover = self.rules.next_mover(self.mover, *again);
            }
            Effect::Split(_) | Effect::Random(_) => self.mover = self.mover.other(),
        }
        if let Some(after) = made.result(&self.parts) {
            self.parts = after;
        }
    }
}

/// Loop values that could lead from the setting to the target: their numbers, and the differences
/// between them, whole, shared out or as squares.
fn guesses(setting: &[Value], target: &[Position]) -> BTreeSet<Int> {
    let numbers = |values: &mut dyn Iterator<Item = &Value>| -> Vec<Int> {
        values
            .filter(|value| matches!(value, Value::Int(_)))
            .map(|value| value.int().clone())
            .take(16)
            .chain([Int::ZERO])
            .collect()
    };
    let (before, after) = (numbers(&mut setting.iter()), numbers(&mut target.iter().flatten()));
    let divisors: Vec<Int> =
        before.iter().filter(|n| !n.is_zero()).cloned().chain((1..=4).map(Int::from)).collect();
    let mut guesses = BTreeSet::new();
    for difference in before.iter().flat_map(|old| after.iter().map(move |new| new - old)) {
        guesses.insert(isqrt(&difference));
        for divisor in divisors.iter().filter(|&divisor| (&difference % divisor).is_zero()) {
            guesses.extend([&difference / divisor, -&difference / divisor]);
        }
    }
    guesses
}

/// Runs one move line's loops, with only the guesses for a long range.
struct Trial<'a> {
    referee: &'a Referee,
    setting: &'a [Value],
    line: usize,
    guesses: &'a BTreeSet<Int>,
    interpreter: &'a mut Interpreter,
}

impl Trial<'_> {
    fn run(
        &mut self,
        depth: usize,
        locals: &mut Vec<Value>,
        accept: &dyn Fn(Move) -> Option<PartMove>,
    ) -> Result<Option<PartMove>> {
        let (rules, mover, line) = (&*self.referee.rules, self.referee.mover, self.line);
        let Some(each) = rules.moves[line].loops.get(depth) else {
            let effect = self.interpreter.try_move(rules, self.setting, mover, line, locals)?;
            return Ok(effect.and_then(|effect| accept(Move { line, effect })));
        };
        let mut eval = |expr| self.interpreter.eval_with(expr, self.setting, mover, locals);
        let long_range = match &each.list.kind {
            ExprKind::Range(low, high) => {
                Some(eval(low)?.int().clone()..=eval(high)?.int().clone())
            }
            _ => None,
        };
        let items =
            match long_range.filter(|range| range.end() - range.start() > Int::from(LONG_RANGE)) {
                Some(range) => self.guesses.range(range).cloned().map(Value::Int).collect(),
                None => eval(&each.list)?.items().to_vec(),
            };
        let in_scope = locals.len();
        for item in items {
            each.pattern.bind(item, locals);
            if let Some(found) = self.run(depth + 1, locals, accept)? {
                return Ok(Some(found));
            }
            locals.truncate(in_scope);
        }
        Ok(None)
    }
}
