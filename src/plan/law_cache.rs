//! Finds the laws that may answer for a position, each once for all questions.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::query::{Query, Start};
use super::schedule::LawSearch;
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::exact::Int;
use crate::guess::{self, Goal};
use crate::prove::{Guide, Law};
use crate::rules::{Quantity, Scope, Slot, Value};

/// A state variable up to this size may stay fixed in a law about a large one.
pub const SMALL: u8 = 200;
/// A conjecture is tested thoroughly at this many of the positions asked about, and then briefly.
const THOROUGH_TESTS: usize = 8;

/// A law in use, or on trial for one question.
pub struct Candidate<'a> {
    pub guide: &'a mut Guide,
    tests: &'a mut usize,
}

/// Answers a question from a law, or gives `None` if the law does not cover it.
pub type Reader<'a, T> = dyn FnMut(&mut Candidate<'_>) -> Result<Option<T>> + 'a;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    quantity: Quantity,
    slots: Vec<Slot>,
    conjecture: bool,
}

pub struct LawCache {
    query: Query,
    /// The rules' own claims, once they have been judged.
    claimed: Option<Vec<Arc<Law>>>,
    /// What was found in each scope, and how long it was given.
    sought: FxHashMap<Key, (Result<Arc<Law>>, Duration)>,
    /// The law that answered last.
    current: Option<Guide>,
    /// At how many positions a conjecture has been tested.
    tests: usize,
}

impl Candidate<'_> {
    /// Refuses a conjecture that fails near this setting, or that cannot be tested there.
    pub fn test_near(&mut self, setting: &[Value]) -> Result<()> {
        *self.tests += 1;
        let Guide { law, interpreter, .. } = &*self.guide;
        law.holds_near(setting, *self.tests <= THOROUGH_TESTS, interpreter.budget())
    }
}

impl LawCache {
    pub fn new(query: &Query) -> Self {
        let sought = FxHashMap::default();
        Self { query: query.clone(), claimed: None, sought, current: None, tests: 0 }
    }

    /// A copy for another thread.
    pub fn fork(&self) -> Self {
        Self {
            claimed: self.claimed.clone(),
            sought: self.sought.clone(),
            current: self.current.as_ref().map(|guide| Guide::new(&guide.law, &self.query.budget)),
            ..Self::new(&self.query)
        }
    }

    pub fn start_from(&mut self, law: &Arc<Law>) {
        self.current = Some(Guide::new(law, &self.query.budget));
    }

    /// Reads the law that answered last, if there is one.
    pub fn read_current<T>(&mut self, read: &mut Reader<'_, T>) -> Result<Option<T>> {
        let tests = &mut self.tests;
        self.current.as_mut().map_or(Ok(None), |guide| read(&mut Candidate { guide, tests }))
    }

    /// Reads the rules' claims, and then the laws that can be found, until one of them answers.
    pub fn read_any<T>(
        &mut self,
        start: &Start,
        quantity: Quantity,
        search: LawSearch,
        read: &mut Reader<'_, T>,
    ) -> Result<Option<T>> {
        let is_allowed = |law: &Arc<Law>| search.conjecture || law.proof().is_some();
        let mut claimed = self.claimed()?.into_iter().filter(is_allowed);
        let mut scopes = self.scopes(start, quantity).into_iter();
        let mut failure = None;
        while let Some(law) =
            claimed.next().map(Ok).or_else(|| Some(self.seek(&scopes.next()?, quantity, search)))
        {
            match law.and_then(|law| self.adopt(&law, read)) {
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::OutOfReach => {
                    failure.get_or_insert(error);
                }
                answered => return answered,
            }
        }
        // A claim without a proof would have been tried, if conjectures were allowed.
        let has_unused_claim = !self.claimed()?.iter().all(is_allowed);
        match failure {
            Some(error) if has_unused_claim => Err(error.advise(Advice::AllowConjecture)),
            failure => failure.map_or(Ok(None), Err),
        }
    }

    /// Reads a law, and keeps it for the next question if it answers.
    fn adopt<T>(&mut self, law: &Arc<Law>, read: &mut Reader<'_, T>) -> Result<Option<T>> {
        let mut guide = Guide::new(law, &self.query.budget);
        let found = read(&mut Candidate { guide: &mut guide, tests: &mut self.tests })?;
        if found.is_some() {
            self.current = Some(guide);
        }
        Ok(found)
    }

    fn claimed(&mut self) -> Result<Vec<Arc<Law>>> {
        if self.claimed.is_none() {
            let laws = guess::claimed(&self.query.scope, &self.query.budget.for_laws().share(2))?;
            self.claimed = Some(laws.into_iter().map(Arc::new).collect());
        }
        Ok(self.claimed.clone().unwrap_or_default())
    }

    /// The scopes to seek a law in: one for all the questions, and failing that one with this
    /// question's own parameters.
    fn scopes(&self, start: &Start, quantity: Quantity) -> Vec<Scope> {
        let rules = self.query.rules();
        let own = &start.parts[0];
        let mut shared = self.query.scope.clone();
        let is_small = |slot: &Slot| match slot {
            Slot::Fixed(Value::Int(n)) => (-Int::from(SMALL)..=Int::from(SMALL)).contains(n),
            Slot::Fixed(Value::List(_)) | Slot::Free => false,
            _ => true,
        };
        let has_large = rules.state.iter().any(|&at| !is_small(&shared.slots[at]));
        for &at in &rules.state {
            let slot = &mut shared.slots[at];
            if *slot != Slot::Default && !(has_large && is_small(slot)) {
                *slot = Slot::Free;
            }
        }
        let is_amount = !matches!(quantity, Quantity::Outcome | Quantity::Grundy);
        if shared.free().is_empty() || is_amount && !shared.has_free_list() {
            shared.slots.clone_from(&self.query.scope.slots);
            if let (true, Some((at, _))) = (shared.free().is_empty(), largest_integer(own)) {
                shared.slots[at] = Slot::Free;
            }
        }
        let mut particular = shared.clone();
        for (at, _) in rules.variables.iter().enumerate().filter(|(_, variable)| !variable.is_state)
        {
            particular.slots[at] = own[at].clone();
        }
        let is_another = particular.slots != shared.slots && !particular.free().is_empty();
        [Some(shared), is_another.then_some(particular)].into_iter().flatten().collect()
    }

    /// The scope's law. A search that failed is repeated only with three times as long.
    fn seek(&mut self, scope: &Scope, quantity: Quantity, search: LawSearch) -> Result<Arc<Law>> {
        let budget = search.budget(&self.query.budget).for_laws();
        let time = budget.time_left().unwrap_or_default();
        let key = Key { quantity, slots: scope.slots.clone(), conjecture: search.conjecture };
        if let Some((found, given)) = self.sought.get(&key)
            && (found.is_ok() || *given * 3 > time)
        {
            return found.clone();
        }
        let goal = Goal { formula: false, conjecture: search.conjecture };
        let found = find(scope, quantity, goal, &budget).map(Arc::new).map_err(|error| {
            // The guessers divide the time, so one may have run out of it while much is left.
            let has_used_time = budget.time_left().is_some_and(|left| left < time * 7 / 8);
            if has_used_time && search.time.is_some() {
                error.advise(Advice::MoreTime)
            } else {
                error
            }
        });
        self.sought.insert(key, (found.clone(), time));
        found
    }
}

/// As [`guess::find`], for a question about only some positions of the scope. The rules may fail
/// at others, which is no fault of that question.
pub fn find(scope: &Scope, quantity: Quantity, goal: Goal, budget: &Budget) -> Result<Law> {
    guess::find(scope, quantity, goal, budget).map_err(|error| match error.kind() {
        ErrorKind::OutOfReach => error,
        _ => Error::out_of_reach("no law was found").note(error.message()),
    })
}

pub fn largest_integer(slots: &[Slot]) -> Option<(usize, &Int)> {
    let integers = slots.iter().enumerate().filter_map(|(at, slot)| match slot {
        Slot::Fixed(Value::Int(n)) => Some((at, n)),
        _ => None,
    });
    integers.max_by_key(|&(_, n)| n)
}
