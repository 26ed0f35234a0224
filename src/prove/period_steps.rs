//! Proves that from some size on a game takes bounded steps that repeat with the heap's size.

use super::period_far::{Evaluator, Far, Halt, Step, View};
use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{MoveResult, Player, Rules, Value};

const LARGEST_MODULUS: usize = 5040;
const MOST_TRACKS: usize = 256;
const LONGEST_STEP: usize = 1 << 20;

/// All that a position consists of but the heap, whose place in the setting holds 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub setting: Vec<Value>,
    pub mover: Player,
}

/// On each of these tracks, for every heap n of at least `from`: legality, the end lines and the
/// moves depend only on n modulo `modulus`, nothing fails, and each move leads to fixed positions
/// or to heaps from n - `longest` to n on these tracks.
pub struct Steps {
    /// The one asked about is the first.
    pub tracks: Vec<Track>,
    pub from: Int,
    pub modulus: usize,
    pub longest: usize,
}

impl Steps {
    /// `heap` is a place in the setting.
    pub fn of(rules: &Rules, heap: usize, start: &Track, budget: &Budget) -> Option<Self> {
        let mut modulus = 1;
        loop {
            let steps = Self { tracks: vec![start.clone()], from: Int::ZERO, modulus, longest: 0 };
            let mut survey = Survey { rules, heap, steps };
            let mut evaluator = Evaluator::new(budget);
            match survey.all_tracks(&mut evaluator) {
                Ok(()) => {
                    return Some(Self {
                        from: evaluator.least_q * Int::from(modulus),
                        ..survey.steps
                    });
                }
                Err(Halt::Finer(factor)) => {
                    let finer = usize::try_from(factor * Int::from(modulus)).ok();
                    modulus = finer.filter(|&finer| finer <= LARGEST_MODULUS)?;
                }
                Err(Halt::Beyond) => return None,
            }
        }
    }
}

struct Survey<'a> {
    rules: &'a Rules,
    heap: usize,
    steps: Steps,
}

impl Survey<'_> {
    fn all_tracks(&mut self, evaluator: &mut Evaluator) -> Step<()> {
        let mut done = 0;
        while let Some(Track { setting, mover }) = self.steps.tracks.get(done).cloned() {
            let mut view = View {
                setting: setting.into_iter().map(Far::Known).collect(),
                mover,
                locals: Vec::new(),
            };
            for residue in 0..self.steps.modulus {
                view.setting[self.heap] =
                    Far::Line { slope: self.steps.modulus.into(), offset: residue.into() };
                self.turn(evaluator, &mut view)?;
            }
            done += 1;
        }
        Ok(())
    }

    fn turn(&mut self, evaluator: &mut Evaluator, view: &mut View) -> Step<()> {
        let rules = self.rules;
        if !self.is_legal(evaluator, &view.setting)? {
            return Ok(());
        }
        for ending in &rules.endings {
            if evaluator.holds(&ending.condition, view)? {
                return Ok(());
            }
        }
        rules.moves.iter().try_for_each(|line| {
            let mut result =
                |evaluator: &mut Evaluator, view: &View| self.result(evaluator, &line.result, view);
            evaluator.for_each(&line.loops, line.guard.as_ref(), view, &mut result)
        })
    }

    fn is_legal(&self, evaluator: &mut Evaluator, setting: &[Far]) -> Step<bool> {
        let view = View { setting: setting.to_vec(), mover: Player::Alice, locals: Vec::new() };
        for (variable, value) in self.rules.variables.iter().zip(setting) {
            if value.known().is_ok_and(|value| !variable.domain.holds(value)) {
                return Ok(false);
            }
            for (bound, is_low) in [(&variable.low, true), (&variable.high, false)] {
                let Some(bound) = bound else { continue };
                let bound = evaluator.value(bound, &view)?;
                let order = evaluator.order(value, &bound)?;
                if if is_low { order.is_lt() } else { order.is_gt() } {
                    return Ok(false);
                }
            }
        }
        for condition in &self.rules.conditions {
            if !evaluator.holds(condition, &view)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn result(&mut self, evaluator: &mut Evaluator, result: &MoveResult, view: &View) -> Step<()> {
        let (positions, again) = match result {
            MoveResult::End(..) => return Ok(()),
            MoveResult::If { condition, then, otherwise } => {
                let branch = if evaluator.holds(condition, view)? { then } else { otherwise };
                return self.result(evaluator, branch, view);
            }
            MoveResult::Go { position, again, score: None } => {
                (vec![evaluator.value(position, view)?], *again)
            }
            MoveResult::Split(parts) => (evaluator.value(parts, view)?.into_items(), false),
            MoveResult::Go { .. } | MoveResult::Random { .. } => return Err(Halt::Beyond),
        };
        let mover = if self.rules.traits.partisan {
            self.rules.next_mover(view.mover, again)
        } else {
            view.mover
        };
        positions.into_iter().try_for_each(|position| self.target(evaluator, position, mover, view))
    }

    fn target(
        &mut self,
        evaluator: &mut Evaluator,
        position: Far,
        mover: Player,
        view: &View,
    ) -> Step<()> {
        let fields =
            if self.rules.state.len() == 1 { vec![position] } else { position.into_items() };
        let mut target = view.setting.clone();
        for (&at, field) in self.rules.state.iter().zip(fields) {
            target[at] = field;
        }
        let known = |(at, far): (usize, &Far)| {
            if at == self.heap { Ok(0.into()) } else { far.known().cloned() }
        };
        let track =
            Track { setting: target.iter().enumerate().map(known).collect::<Step<_>>()?, mover };
        if !self.is_legal(evaluator, &target)? {
            return Ok(());
        }
        let step = match (&view.setting[self.heap], &target[self.heap]) {
            (_, Far::Known(_)) => return Ok(()),
            (Far::Line { slope, offset }, Far::Line { slope: same, offset: after })
                if slope == same =>
            {
                offset - after
            }
            _ => return Err(Halt::Beyond),
        };
        let step =
            usize::try_from(step).ok().filter(|&step| step <= LONGEST_STEP).ok_or(Halt::Beyond)?;
        self.steps.longest = self.steps.longest.max(step);
        if !self.steps.tracks.contains(&track) {
            self.steps.tracks.push(track);
        }
        if self.steps.tracks.len() > MOST_TRACKS { Err(Halt::Beyond) } else { Ok(()) }
    }
}
