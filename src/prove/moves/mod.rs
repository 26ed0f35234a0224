//! The moves that a law recommends, at any size.

mod automaton;
mod progress;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::sync::Arc;

use super::law::Law;
use super::lists::good_move;
use super::proof::Proof;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;
use crate::ir::TakeAndBreak;
use crate::law::turn::Sample::{self, Ends, Spread};
use crate::law::turn::Turn;
use crate::law::{Form, Period};
use crate::rules::{Effect, Interpreter, Move, Outcome, Player, Quantity, Scope, Value};
use crate::search::{MovePicker, PartMove};
use crate::value::GameValue;
use automaton::Moves;
use progress::{Progress, quickest_move};

/// A position with no more moves than this has them all tried at once.
const FEW_MOVES: usize = 64;
/// The most winning moves that are compared by their rank.
const MOST_RANKED: usize = 1024;
/// As many are tried where nothing cleverer applies.
const MANY_MOVES: usize = 1 << 20;
/// In lists, moves are tried until about this many items have been read, but no fewer than these.
const LIST_WORK: usize = 1 << 22;
const FEWEST_MOVES: usize = 8;

/// Which moves are wanted.
#[derive(Clone, Debug)]
pub enum Aim {
    /// Those with this result for the player who moves.
    Outcome(Outcome),
    /// Those that lead to this Grundy value.
    Grundy(Int),
    /// Those that achieve this length or this score, which is the position's own.
    Value(Int),
    Any,
}

/// Moves, of which those with the same result count once.
#[derive(Default)]
pub struct Options {
    pub listed: Vec<Move>,
    /// How many there are in all, if that is known.
    pub count: Option<Int>,
}

/// Finds moves from the positions that one law covers.
pub struct Guide {
    pub law: Arc<Law>,
    pub interpreter: Interpreter,
    /// The automaton of the good moves, if the law has one, once it has been needed.
    automaton: OnceCell<Option<Moves>>,
    progress: OnceCell<Progress>,
}

/// The moves that are wanted from one position.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub setting: &'a [Value],
    pub mover: Player,
    pub aim: &'a Aim,
    /// How many to list.
    pub most: usize,
    pub is_counted: bool,
}

impl Request<'_> {
    /// Whether these are all the moves, or as many as are wanted where no count is.
    fn is_met_by(&self, options: &Options) -> bool {
        options.count.is_some() || !self.is_counted && options.listed.len() >= self.most
    }
}

impl Guide {
    pub fn new(law: &Arc<Law>, budget: &Budget) -> Self {
        Self {
            law: law.clone(),
            interpreter: Interpreter::new(budget),
            automaton: OnceCell::new(),
            progress: OnceCell::new(),
        }
    }

    /// A move with this aim, if one is found. One that is to win also brings the win nearer.
    pub fn best_move(
        &mut self,
        setting: &[Value],
        mover: Player,
        aim: &Aim,
    ) -> Result<Option<Move>> {
        let request = Request { setting, mover, aim, most: 1, is_counted: false };
        let may_cycle = match aim {
            Aim::Value(_) => self.law.quantity != Quantity::Length,
            aim => matches!(aim, Aim::Outcome(Outcome::Win)),
        };
        if !may_cycle {
            return Ok(self.options(request)?.listed.pop());
        }
        let from = self.law.scope.rules.position_of(setting);
        let budget = self.interpreter.budget().clone();
        if let Some(rank) = self.law.proof().and_then(Proof::rank_of_losses).cloned() {
            // Some winning move leads below the last lost position, so the lowest one does.
            let Options { listed, count } =
                self.options(Request { most: MOST_RANKED, is_counted: true, ..request })?;
            if count == Some(listed.len().into()) {
                let rank =
                    |found: &Move| found.effect.pieces().first().map(|to| rank.of_position(to));
                return Ok(listed.into_iter().min_by_key(rank));
            }
        }
        for most in [1, FEW_MOVES] {
            let winning = self.options(Request { most, ..request })?.listed;
            if winning.is_empty() {
                return Ok(None);
            }
            let progress = self.progress.get_or_init(|| Progress::of(&self.law, &budget));
            let best = winning.into_iter().find(|found| progress.is_made(&from, &found.effect));
            if best.is_some() {
                return Ok(best);
            }
        }
        // The quickest move may raise the rank that the other moves lower.
        let is_ranked = self.law.proof().and_then(Proof::rank_of_losses).is_some();
        Ok((!is_ranked).then(|| quickest_move(&self.law.scope, setting, mover, &budget)).flatten())
    }

    /// It may list fewer moves than there are, and then gives no count.
    pub fn options(&mut self, request: Request<'_>) -> Result<Options> {
        let law = self.law.clone();
        let rules = &law.scope.rules;
        if self.interpreter.ending(rules, request.setting, request.mover)?.is_some() {
            return Ok(Options { listed: Vec::new(), count: Some(Int::ZERO) });
        }
        if law.scope.has_free_list() {
            return self.on_lists(request);
        }
        let few = self.walk(request, FEW_MOVES, Ends(FEW_MOVES / 4))?;
        if request.is_met_by(&few) {
            return Ok(few);
        }
        if let Form::Period(period, _) = &law.form
            && let Some(shape) = TakeAndBreak::of(rules, request.setting, self.interpreter.budget())
        {
            let period = law.family().into_iter().find_map(Law::grundy_period).unwrap_or(period);
            return self.by_residues(request, period, shape.most_taken());
        }
        if let Some(options) = self.by_automaton(request)? {
            return Ok(options);
        }
        // Under a law such as `n % (l + r) / l`, the good moves fill a stretch inside the range.
        let spread = self.walk(request, MANY_MOVES / 8, Spread(MANY_MOVES / 16))?;
        if request.is_met_by(&spread) {
            return Ok(spread);
        }
        let ends = self.walk(request, MANY_MOVES, Ends(MANY_MOVES / 8))?;
        Ok(if ends.listed.len() < spread.listed.len() { spread } else { ends })
    }

    /// Reading the law takes as long as the lists are, so the longer they are the fewer moves are tried.
    fn on_lists(&mut self, request: Request<'_>) -> Result<Options> {
        let size = request.setting.iter().map(Value::size).sum::<usize>();
        let allowance = (LIST_WORK / size).clamp(FEWEST_MOVES, MANY_MOVES);
        if request.is_counted {
            return self.walk(request, allowance, Ends(allowance / 2));
        }
        if let (1, Aim::Outcome(Outcome::Win)) = (request.most, request.aim)
            && let Some(strings) = self.law.proof().and_then(Proof::strings)
            && self.law.covers(request.setting, request.mover, &mut self.interpreter)?
        {
            let found = strings.winning_move(request.setting, request.mover);
            return Ok(Options { listed: Vec::from_iter(found), count: None });
        }
        if request.most == 1
            && let Some(found) = self.by_folds(request)?
        {
            return Ok(Options { listed: vec![found], count: None });
        }
        let first = self.walk(request, allowance / 2, Ends(2))?;
        if request.is_met_by(&first) {
            return Ok(first);
        }
        self.walk(request, allowance, Ends(allowance / 2))
    }

    fn by_folds(&mut self, request: Request<'_>) -> Result<Option<Move>> {
        let law = self.law.clone();
        let claim = |mover: Player| {
            law.family().into_iter().find_map(|law| match &law.form {
                Form::Formula(claim) if law.is_for(mover) => Some(claim),
                _ => None,
            })
        };
        let target = match request.aim {
            Aim::Grundy(target) => target,
            Aim::Outcome(Outcome::Win) => &Int::ZERO,
            Aim::Outcome(_) | Aim::Value(_) | Aim::Any => return Ok(None),
        };
        let Some(own) = claim(request.mover) else { return Ok(None) };
        let scope = Scope { mover: request.mover, ..law.scope.clone() };
        let claims = (own, claim(request.mover.other()));
        let found = good_move(&scope, claims, request.setting, target, self.interpreter.budget());
        // The law itself has the last word.
        match found.ok().flatten() {
            Some(found) if self.serves(request, &found.effect)? == Some(true) => Ok(Some(found)),
            _ => Ok(None),
        }
    }

    fn by_automaton(&mut self, request: Request<'_>) -> Result<Option<Options>> {
        let wanted = match (request.aim, self.law.quantity) {
            (Aim::Grundy(wanted), Quantity::Grundy) => wanted,
            (Aim::Value(length), Quantity::Length) if *length > Int::ZERO => &(length - Int::ONE),
            (Aim::Outcome(Outcome::Win), _) => &Int::ZERO,
            _ => return Ok(None),
        };
        if !self.law.covers(request.setting, request.mover, &mut self.interpreter)? {
            return Ok(None);
        }
        let budget = self.interpreter.budget();
        let build =
            || self.law.proof().and_then(|_| Moves::new(&self.law, &budget.for_laws()).ok());
        let Some(moves) = self.automaton.get_or_init(build) else { return Ok(None) };
        let (count, listed) = moves.from(request.setting, wanted, request.most, budget)?;
        Ok(Some(Options { listed, count: Some(count) }))
    }

    /// Tries moves one by one, but only a sample of each long range.
    fn walk(&mut self, request: Request<'_>, allowance: usize, sample: Sample) -> Result<Options> {
        let (rules, budget) = (&self.law.scope.rules.clone(), self.interpreter.budget().clone());
        let mut turn = Turn::new(rules, request.setting, request.mover, allowance, &budget)
            .with_sample(sample);
        let mut picker = MovePicker::new(request.most);
        let mut is_sure = true;
        let mut ticker = budget.ticker();
        turn.walk(&mut |found| {
            ticker.spend(16)?;
            match self.serves(request, &found.effect)? {
                Some(true) => picker.list(PartMove { part: 0, action: found }),
                Some(false) => {}
                None => is_sure = false,
            }
            Ok(request.is_counted || !picker.is_full())
        })?;
        let (count, listed) = picker.finish();
        let listed = listed.into_iter().map(|found| found.action).collect();
        Ok(Options { listed, count: (turn.is_whole && is_sure).then(|| count.into()) })
    }

    /// Whether a move is wanted, or `None` if the law does not cover where it leads.
    fn serves(&mut self, request: Request<'_>, effect: &Effect) -> Result<Option<bool>> {
        let rules = &self.law.scope.rules;
        let (parts, next) = match (effect, request.aim) {
            (_, Aim::Any) => return Ok(Some(true)),
            (_, Aim::Value(own)) => {
                return Ok(self.value_by(request, effect)?.map(|value| value == *own));
            }
            // The sign of a later score does not tell the sign of the whole.
            _ if rules.traits.scored => return Ok(None),
            (Effect::Go { to, again, .. }, _) => {
                (std::slice::from_ref(to), rules.next_mover(request.mover, *again))
            }
            (Effect::Split(parts), Aim::Grundy(_)) => (&parts[..], request.mover.other()),
            (Effect::End(result, ..), Aim::Outcome(outcome)) => return Ok(Some(result == outcome)),
            _ => return Ok(None),
        };
        let quantity = if matches!(request.aim, Aim::Grundy(_)) {
            Quantity::Grundy
        } else {
            Quantity::Outcome
        };
        let mut values = Vec::with_capacity(parts.len());
        for part in parts {
            let target = rules.setting_at(request.setting, part);
            match self.law.value_at(quantity, &target, next, &mut self.interpreter)? {
                Some(value) => values.push(value),
                None => return Ok(None),
            }
        }
        Ok(GameValue::total(&values).map(|total| match request.aim {
            Aim::Outcome(outcome) => {
                let theirs = if next == request.mover { *outcome } else { outcome.opposite() };
                total.outcome() == Some(theirs)
            }
            Aim::Grundy(wanted) => total == GameValue::Nimber(wanted.clone()),
            Aim::Value(_) | Aim::Any => true,
        }))
    }

    /// The length or the score of play that begins with this move, if the law tells it.
    fn value_by(&mut self, request: Request<'_>, effect: &Effect) -> Result<Option<Int>> {
        let (rules, quantity) = (&self.law.scope.rules, self.law.quantity);
        let (to, next, score) = match effect {
            Effect::Go { to, again, score } => (to, rules.next_mover(request.mover, *again), score),
            Effect::End(_, score) if quantity == Quantity::Score => return Ok(Some(score.clone())),
            _ => return Ok(None),
        };
        let target = rules.setting_at(request.setting, to);
        let rest = self.law.value(quantity, (&target, next), &mut self.interpreter)?;
        Ok(rest.map(|rest| rest.into_parts().0).map(|rest| match quantity {
            Quantity::Length => rest + Int::ONE,
            _ if next == request.mover => score + rest,
            _ => score - rest,
        }))
    }

    /// In a take-and-break game the smaller part of a split meets every value that it can have
    /// within one period of the preperiod. And once a heap is over twice that size, 2p more stones
    /// add p unordered splits for each amount taken, one for each residue: so along heaps 2p apart
    /// the count is linear, and two heaps of modest size give it.
    fn by_residues(
        &mut self,
        request: Request<'_>,
        period: &Period,
        taken: usize,
    ) -> Result<Options> {
        let (length, settled) =
            (period.cycle.len(), period.head.len() + period.cycle.len() + taken + 256);
        let beyond = request.setting[period.variable].int() - Int::from(2 * settled);
        let (turns, rest) = floor_div_rem(&beyond, &(2 * length).into());
        if turns < 4.into() {
            return self.walk(request, usize::MAX, Ends(usize::MAX / 4));
        }
        let mut count_at = |turns: usize| {
            let mut setting = request.setting.to_vec();
            setting[period.variable] =
                Value::Int(&rest + Int::from(2 * settled + 2 * length * turns));
            self.walk(
                Request { setting: &setting, most: 0, ..request },
                usize::MAX,
                Ends(usize::MAX / 4),
            )
            .map(|options| options.count)
        };
        let counts = if request.is_counted { count_at(0)?.zip(count_at(1)?) } else { None };
        let count = counts.map(|(first, second)| (second - &first) * turns + first);
        let most = count
            .as_ref()
            .and_then(|count| usize::try_from(count).ok())
            .map_or(request.most, |count| count.min(request.most));
        let listing = Request { is_counted: false, most, ..request };
        Ok(Options {
            listed: self.walk(listing, usize::MAX, Ends(settled + length * most))?.listed,
            count,
        })
    }
}

impl Law {
    /// Whether any move that achieves its length or its score is a best one. That is so for a
    /// length if its parity tells who wins, which induction checks. With `again`, or with a move that
    /// ends the game, it may instead have found that the mover always wins.
    pub fn tells_moves(&self) -> bool {
        let rules = &self.scope.rules;
        let is_by_induction = self.proof().is_some_and(|proof| proof.method() == "induction");
        match self.quantity {
            _ if rules.traits.chance || rules.traits.splits => false,
            Quantity::Length => {
                rules.has_grundy()
                    || is_by_induction && !rules.traits.again && !rules.traits.ending_moves
            }
            quantity => quantity == Quantity::Score,
        }
    }

    fn grundy_period(&self) -> Option<&Period> {
        match &self.form {
            Form::Period(period, _) if self.quantity == Quantity::Grundy => Some(period),
            _ => None,
        }
    }
}
