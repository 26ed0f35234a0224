//! Tests a law at a position too large to search: its value must follow from those of its moves.

use std::collections::BTreeSet;

use super::prediction::{Check, Prediction, Predictor};
use crate::budget::Budget;
use crate::exact::{Int, Rng};
use crate::law::Form;
use crate::law::turn::{Sample, Turn};
use crate::rules::{Effect, Interpreter, Outcome, Player, Quantity, Scope, Slot, Value};
use crate::table;

/// How many moves ahead play is followed to get back to a start, as when it is the other's turn.
const DEPTH: u32 = 2;
/// The steps of the interpreter that are allowed for each move that may be tried.
const MOVE_STEPS: u64 = 100;
/// The steps that count as one move in [`Lookahead::work`].
const STEPS_AS_MOVE: u64 = 20;

/// The values that a position's moves lead to, as its mover sees them. An outcome is -1, 0 or 1
/// here, so that like a score it changes its sign with the player.
#[derive(Default)]
struct Options {
    values: BTreeSet<Int>,
    /// Whether every move was tried, and has a value.
    is_whole: bool,
    /// Where a move leads that is best by these values.
    best: Option<(Vec<Value>, Player)>,
}

pub struct Lookahead<'a> {
    predictor: Predictor<'a>,
    interpreter: Interpreter,
    random: Rng,
    /// How many more moves the present test may try.
    allowance: usize,
    /// Whether the present test met a start at which the law's formula fails.
    is_undefined: bool,
    /// The position after a best move from the one that was tested last.
    pub next: Option<(Vec<Value>, Player)>,
    /// Roughly how many moves all tests have tried.
    pub work: usize,
}

impl<'a> Lookahead<'a> {
    /// `None` unless the law gives the values that moves lead to, and these give the position's.
    pub fn new(
        scope: &'a Scope,
        quantity: Quantity,
        form: &'a Form,
        budget: &Budget,
    ) -> Option<Self> {
        let rules = &scope.rules;
        let follows_from_moves = match quantity {
            Quantity::Grundy | Quantity::Length | Quantity::Score | Quantity::Payoff => true,
            Quantity::Outcome => !rules.traits.scored,
            _ => false,
        };
        let covers_play = rules.state.iter().all(|&at| scope.slots[at] == Slot::Free);
        (follows_from_moves && covers_play && !rules.traits.chance).then(|| Self {
            predictor: Predictor::new(scope, quantity, form, budget),
            interpreter: Interpreter::new(&budget.counted(0)),
            random: Rng::with_seed(1),
            allowance: 0,
            is_undefined: false,
            next: None,
            work: 0,
        })
    }

    /// Tests the law at a legal position by about `allowance` moves. Of more moves than that,
    /// those at the ends of each loop are tried.
    pub fn check(&mut self, setting: &[Value], mover: Player, allowance: usize) -> Check {
        let steps = MOVE_STEPS * allowance as u64 + 10_000;
        self.interpreter.budget().allow_steps(steps);
        self.allowance = 2 * allowance;
        self.is_undefined = false;
        self.next = None;
        let check = self.compare(setting, mover);
        let counted = (steps - self.interpreter.budget().steps_left()) / STEPS_AS_MOVE;
        self.work += 1 + (2 * allowance - self.allowance).max(counted as usize);
        if self.is_undefined { Check::Contradicted } else { check }
    }

    fn compare(&mut self, setting: &[Value], mover: Player) -> Check {
        let quantity = self.predictor.quantity;
        let claimed =
            if self.predictor.covers(setting, mover) { self.claimed(setting) } else { None };
        let Ok(ending) = self.interpreter.ending(&self.predictor.scope.rules, setting, mover)
        else {
            return Check::Open;
        };
        let verdict = |is_right| if is_right { Check::Confirmed } else { Check::Contradicted };
        if let Some(outcome) = ending {
            return claimed.map_or(Check::Open, |claimed| {
                verdict(self.ended(outcome, setting, mover) == Some(claimed))
            });
        }
        let mut options = self.options(setting, mover, DEPTH);
        self.next = options.best.take();
        let Some(claimed) = claimed else { return Check::Open };
        if let Some(value) = self.value_of(&options) {
            return verdict(value == claimed);
        }
        match quantity {
            // Without the outcomes, all that is known is that some move shortens play by one.
            Quantity::Length if options.is_whole => {
                verdict(options.values.contains(&(claimed - Int::ONE)))
            }
            Quantity::Length => Check::Open,
            Quantity::Grundy if options.values.contains(&claimed) => Check::Contradicted,
            Quantity::Grundy => Check::Open,
            _ if options.values.last().is_some_and(|best| *best > claimed) => Check::Contradicted,
            _ => Check::Open,
        }
    }

    fn claimed(&mut self, setting: &[Value]) -> Option<Int> {
        let prediction = self.predictor.of_start(setting);
        self.is_undefined |= matches!(prediction, Prediction::Undefined);
        let Prediction::Value(value) = prediction else { return None };
        self.is_undefined |= !value.is_int();
        let number = value.into_parts().0;
        match self.predictor.quantity {
            Quantity::Outcome => self.at_end(table::outcome(u32::try_from(number).ok()?)),
            Quantity::Payoff => Some(self.for_mover(number, self.predictor.scope.mover)),
            _ => Some(number),
        }
    }

    /// A payoff with the sign that makes the mover want it large.
    fn for_mover(&self, payoff: Int, mover: Player) -> Int {
        let goal = self.predictor.scope.rules.goal;
        if goal.is_some_and(|goal| goal.is_maximizer(mover)) { payoff } else { -payoff }
    }

    /// The value of a position in which an end line holds.
    fn ended(&mut self, outcome: Outcome, setting: &[Value], mover: Player) -> Option<Int> {
        if self.predictor.quantity != Quantity::Payoff {
            return self.at_end(outcome);
        }
        let payoff =
            self.interpreter.payoff(&self.predictor.scope.rules, setting, mover).ok()??;
        Some(self.for_mover(payoff, mover))
    }

    /// The value of a position that is over with this outcome. A draw has no length.
    fn at_end(&self, outcome: Outcome) -> Option<Int> {
        match (self.predictor.quantity, outcome) {
            (Quantity::Outcome, Outcome::Win) => Some(Int::ONE),
            (Quantity::Outcome, Outcome::Lose) => Some(Int::NEG_ONE),
            (Quantity::Length, Outcome::Draw) | (Quantity::Payoff, _) => None,
            _ => Some(Int::ZERO),
        }
    }

    /// The value of a position that is not over, if its options settle it.
    fn value_of(&self, options: &Options) -> Option<Int> {
        let rules = &self.predictor.scope.rules;
        let values = &options.values;
        match self.predictor.quantity {
            Quantity::Outcome if values.contains(&Int::ONE) => Some(Int::ONE),
            _ if !options.is_whole => None,
            _ if values.is_empty() => self.at_end(rules.stuck()),
            Quantity::Grundy => (0_usize..).map(Int::from).find(|n| !values.contains(n)),
            // Here the player who moves last wins, so an even length is a loss.
            Quantity::Length if rules.has_grundy() => {
                let quickest_win = values.iter().find(|&length| length % 2 == 0);
                quickest_win.or(values.last()).map(|length| length + Int::ONE)
            }
            Quantity::Length => None,
            _ => values.last().cloned(),
        }
    }

    /// The law's value of a position that a move leads to, or else what follows from its moves.
    fn value_at(&mut self, setting: &[Value], mover: Player, depth: u32) -> Option<Int> {
        if self.predictor.covers(setting, mover) {
            return self.claimed(setting);
        }
        match self.interpreter.ending(&self.predictor.scope.rules, setting, mover).ok()? {
            Some(outcome) => self.ended(outcome, setting, mover),
            None if depth == 0 => None,
            None => {
                let options = self.options(setting, mover, depth);
                self.value_of(&options)
            }
        }
    }

    fn options(&mut self, setting: &[Value], mover: Player, depth: u32) -> Options {
        let lines = &self.predictor.scope.rules.moves;
        let allowance = self.allowance / 2;
        let mut options = Options::default();
        let is_walked = self.walk(&mut options, (setting, mover), depth, allowance, allowance / 2);
        if !is_walked && self.value_of(&options).is_none() {
            // One inner loop may have taken the whole allowance, so now each gets an equal part.
            let loops = lines.iter().map(|line| line.loops.len()).max().unwrap_or(0).max(1);
            let allowance = self.allowance.min(allowance);
            let per_loop = (allowance as f64 / (2 * lines.len()) as f64).powf(1.0 / loops as f64);
            let ends = (per_loop as usize / 2).max(1);
            self.walk(&mut options, (setting, mover), depth, allowance, ends);
        }
        options
    }

    /// Adds the values of the moves with `ends` values at each end of a range. It returns whether
    /// those were all moves.
    fn walk(
        &mut self,
        options: &mut Options,
        (setting, mover): (&[Value], Player),
        depth: u32,
        allowance: usize,
        ends: usize,
    ) -> bool {
        let scope = self.predictor.scope;
        let quantity = self.predictor.quantity;
        let budget = self.interpreter.budget().clone();
        let mut turn = Turn::new(&scope.rules, setting, mover, allowance, &budget)
            .with_sample(Sample::Ends(ends));
        let mut has_values = true;
        let mut ties = 0;
        let walked = turn.walk(&mut |found| {
            let Some(value) = self.value_after(setting, mover, &found.effect, depth - 1) else {
                has_values = false;
                return Ok(!self.is_undefined);
            };
            let is_ranked = !matches!(quantity, Quantity::Grundy | Quantity::Length);
            let order =
                if is_ranked { Some(&value).cmp(&options.values.last()) } else { 0.cmp(&0) };
            ties = if order.is_gt() { 1 } else { ties + usize::from(order.is_eq()) };
            if order.is_ge() && self.random.usize(..ties) == 0 {
                options.best = match &found.effect {
                    Effect::Go { to, again, .. } => {
                        Some((to, scope.rules.next_mover(mover, *again)))
                    }
                    Effect::Split(parts) => self.random.choice(parts).map(|part| (part, mover)),
                    _ => None,
                }
                .map(|(to, next)| (scope.rules.setting_at(setting, to), next));
            }
            let is_won = quantity == Quantity::Outcome && value.is_one();
            options.values.insert(value);
            Ok(!is_won)
        });
        self.allowance = self.allowance.saturating_sub(allowance - turn.allowance);
        let is_walked = walked.is_ok() && turn.is_whole;
        options.is_whole = is_walked && has_values;
        is_walked
    }

    /// The value that a move leads to, as the player who makes it sees it.
    fn value_after(
        &mut self,
        setting: &[Value],
        mover: Player,
        effect: &Effect,
        depth: u32,
    ) -> Option<Int> {
        let rules = &self.predictor.scope.rules;
        match (effect, self.predictor.quantity) {
            (Effect::Go { to, again, score }, quantity) => {
                let next = rules.next_mover(mover, *again);
                let value = self.value_at(&rules.setting_at(setting, to), next, depth)?;
                Some(match quantity {
                    Quantity::Grundy | Quantity::Length => value,
                    _ if next == mover => score + value,
                    _ => score - value,
                })
            }
            (Effect::Split(parts), Quantity::Grundy) => {
                parts.iter().try_fold(Int::ZERO, |sum, part| {
                    Some(sum ^ self.value_at(&rules.setting_at(setting, part), mover, depth)?)
                })
            }
            (Effect::End(_, score), Quantity::Score) => Some(score.clone()),
            (Effect::End(outcome, _), _) => self.at_end(*outcome),
            (Effect::Split(_) | Effect::Random(_), _) => None,
        }
    }
}
