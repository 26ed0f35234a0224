//! Chooses between search and a law, and finds each law once for all the questions.
//!
//! Search gets the first moment. Then a law is sought, for a time in proportion to what search
//! would take. Without one, search goes on, but not for long if it has no hope.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::estimate::{self, search_seconds, volume};
use super::laws::{self, Reading, law_quantity};
use super::visitor::Visitor;
use super::{Answer, Basis, Chart, Grid, Method, Placed, Query, Start, Tally, Want, chart};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::Int;
use crate::guess::{self, Wish};
use crate::law::{Form, Guide, Law};
use crate::rules::{Domain, Interpreter, Parameters, Quantity, Scope, Slot, Value};

/// How long search runs, over all questions, before a law is sought.
const MOMENT: Duration = Duration::from_millis(150);
/// A law is given at least this long.
const LEAST_LAW_TIME: Duration = Duration::from_millis(1500);
/// A search estimated at more seconds than this only gets [`LAST_TRY`], unless a time is set.
const HOPELESS: f64 = 1e5;
const LAST_TRY: Duration = Duration::from_secs(3);
/// Rough seconds for a law to give a cell of a table.
const CELL_TIME: f64 = 6e-7;
/// A state variable up to this size may stay fixed in a law about a large one.
const SMALL: i64 = 200;
/// A conjecture is tested thoroughly at this many of the positions asked about, and then briefly.
const THOROUGH_TESTS: usize = 8;

/// The fixed values of a scope, with the quantity.
type Key = (Quantity, Vec<Option<Option<Value>>>);

pub struct Oracle {
    query: Query,
    interpreter: Interpreter,
    /// Search under the budget of the first moment, until that is over.
    glance: Option<Visitor>,
    visitor: Visitor,
    /// The rules' own claims, once they have been judged.
    claimed: Option<Vec<Arc<Law>>>,
    /// What was found in each scope, and how long it was given.
    sought: FxHashMap<Key, (Result<Arc<Law>>, Duration)>,
    /// The law that answered last.
    current: Option<Guide>,
    /// At how many positions a conjecture has been tested.
    vetted: usize,
    /// With these parameters, positions up to this volume go straight to search.
    searched: Option<(Parameters, f64)>,
}

impl Oracle {
    pub fn new(query: &Query) -> Self {
        let glance = (query.method == Method::Auto).then(|| Visitor::new(&within(query, MOMENT)));
        let (interpreter, visitor) = (Interpreter::new(&query.budget), Visitor::new(query));
        Self {
            query: query.clone(),
            interpreter,
            glance,
            visitor,
            claimed: None,
            sought: FxHashMap::default(),
            current: None,
            vetted: 0,
            searched: None,
        }
    }

    /// An oracle for another thread, which need not seek the same laws again.
    pub fn helper(&self) -> Self {
        let (claimed, sought) = (self.claimed.clone(), self.sought.clone());
        let current = self.current.as_ref().map(|guide| Guide::new(&guide.law, &self.query.budget));
        Self { glance: None, claimed, sought, current, ..Self::new(&self.query) }
    }

    pub fn answer(&mut self, start: &Start, want: Want) -> Result<Answer> {
        if let Some(answer) = self.by_recurrence(start, want)? {
            return Ok(answer);
        }
        let placed = start.place(self.query.rules(), &mut self.interpreter)?;
        let by_law = |query: &Query, guide: &mut Guide| {
            Reading::new(query, &placed, guide)?
                .map(|reading| reading.answer(want, guide))
                .transpose()
        };
        self.settle(start, &placed, 0.0, |visitor| visitor.answer(&placed, want), by_law)
    }

    pub fn chart(&mut self, grid: &Grid) -> Result<Chart> {
        self.over(
            grid,
            |visitor| visitor.chart(grid),
            |basis, budget, cell| {
                let (rows, palette) = chart::fill(grid, budget, cell)?;
                Ok(Chart { names: grid.axis_names(), rows, palette, basis })
            },
        )
    }

    pub fn tally(&mut self, grid: &Grid) -> Result<Tally> {
        self.over(
            grid,
            |visitor| visitor.tally(grid),
            |basis, budget, cell| Ok(Tally { counts: chart::count(grid, budget, cell)?, basis }),
        )
    }

    fn over<T>(
        &mut self,
        grid: &Grid,
        by_search: impl Fn(&mut Visitor) -> Result<T>,
        by_cells: impl Fn(Basis, &Budget, &mut chart::Cell<'_>) -> Result<T>,
    ) -> Result<T> {
        if let Some(glanced) = self.glance(&by_search) {
            return glanced;
        }
        let corner = if self.query.method == Method::Auto { self.far_corner(grid)? } else { None };
        let Some((start, placed, cells)) = corner else { return by_search(&mut self.visitor) };
        let by_law = |query: &Query, guide: &mut Guide| {
            let (law, mut is_covered) = (guide.law.clone(), true);
            let table = by_cells(Basis::Law(law.clone()), &query.budget, &mut |start| {
                let Some(placed) = start.place_cell(query.rules(), &mut guide.interpreter)? else {
                    return Ok(None);
                };
                let worth = match &law.form {
                    Form::Recurrence(sequence)
                        if law.covers(
                            &placed.setting,
                            query.scope.mover,
                            &mut guide.interpreter,
                        )? =>
                    {
                        Some(laws::term(query, sequence, placed.setting[sequence.variable].int())?)
                    }
                    _ => Reading::new(query, &placed, guide)?.map(|reading| reading.worth()),
                };
                is_covered = worth.is_some();
                worth
                    .map(Some)
                    .ok_or_else(|| Error::out_of_reach("the law does not cover the table"))
            });
            if is_covered { table.map(Some) } else { Ok(None) }
        };
        self.settle(&start, &placed, cells * CELL_TIME, by_search, by_law)
    }

    /// The largest legal cell near the ends of a table's lines, and the number of cells.
    fn far_corner(&mut self, grid: &Grid) -> Result<Option<(Start, Placed, f64)>> {
        let (mut corner, mut cells) = (None::<(Start, Placed)>, 0.0);
        grid.for_each_line(&self.query.budget, &mut |line| {
            cells += line.length.to_f64().value();
            let offsets = [1, 2, 3].map(|back| &line.length - Int::from(back));
            for offset in offsets.into_iter().filter(|offset| *offset >= Int::ZERO) {
                let start = grid.start(&line, &line.first + offset, &mut self.interpreter)?;
                let Some(placed) = start.place_cell(self.query.rules(), &mut self.interpreter)?
                else {
                    continue;
                };
                if corner
                    .as_ref()
                    .is_none_or(|(_, far)| volume(&placed.setting) >= volume(&far.setting))
                {
                    corner = Some((start, placed));
                }
                break;
            }
            Ok(())
        })?;
        Ok(corner.map(|(start, placed)| (start, placed, cells)))
    }

    /// What search finds while the first moment lasts.
    fn glance<T>(&mut self, by_search: impl Fn(&mut Visitor) -> Result<T>) -> Option<Result<T>> {
        let outcome = by_search(self.glance.as_mut()?);
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfReach) {
            self.glance = None;
            return None;
        }
        Some(outcome)
    }

    /// `law_seconds` is what it would take to read the answer off a law that is known.
    fn settle<T>(
        &mut self,
        start: &Start,
        placed: &Placed,
        law_seconds: f64,
        by_search: impl Fn(&mut Visitor) -> Result<T>,
        by_law: impl Fn(&Query, &mut Guide) -> Result<Option<T>>,
    ) -> Result<T> {
        if let Some(glanced) = self.glance(&by_search) {
            return glanced;
        }
        let quantity = law_quantity(&self.query, placed.parts.len());
        let (Method::Auto, Some(quantity)) = (self.query.method, quantity) else {
            return by_search(&mut self.visitor);
        };
        if let Some(law) = self.current.as_ref().map(|guide| guide.law.clone())
            && self.vet(&law, placed).is_ok()
            && let Some(guide) = &mut self.current
            && let Some(found) = by_law(&self.query, guide)?
        {
            return Ok(found);
        }
        if self.is_within_data(placed) {
            return by_search(&mut self.visitor);
        }
        let seconds = search_seconds(&self.query, placed, quantity);
        if seconds.is_some_and(|seconds| seconds < law_seconds) {
            return by_search(&mut self.visitor);
        }
        let is_quick = seconds.is_some_and(|seconds| seconds < LAST_TRY.as_secs_f64());
        let (time, mut failure) = (self.law_time(seconds), None);
        let (mut claimed, mut scopes) =
            (self.claimed()?.into_iter(), self.scopes(start, quantity).into_iter());
        while let Some(found) = claimed
            .next()
            .map(Ok)
            .or_else(|| scopes.next().map(|scope| self.seek(&scope, quantity, time)))
        {
            match found.and_then(|law| self.vet(&law, placed).map(|()| law)) {
                Err(error) => failure = failure.or(Some(error)),
                Ok(law) if is_quick && law.proof().is_none() => {}
                Ok(law) => {
                    let mut guide = Guide::new(&law, &self.query.budget);
                    if let Some(found) = by_law(&self.query, &mut guide)? {
                        self.current = Some(guide);
                        return Ok(found);
                    }
                }
            }
        }
        let is_hopeless = seconds.is_some_and(|seconds| seconds > HOPELESS)
            && estimate::creeps(&self.query, placed);
        let found = self.fall_back(is_hopeless, failure, by_search)?;
        if let Some((_, most)) = &mut self.searched
            && !is_hopeless
            && *most > 0.0
        {
            *most = most.max(2.0 * estimate::positions(placed)).min(f64::MAX);
        }
        Ok(found)
    }

    /// Whether the parameters are bulk data, such as a graph, and the position is small beside
    /// them or beside one that was searched. Even an estimate would then cost as much as a search.
    fn is_within_data(&mut self, placed: &Placed) -> bool {
        let parameters = self.query.rules().parameters(&placed.setting);
        let known = self.searched.take().filter(|(known, _)| *known == parameters);
        let most = known.map_or_else(|| estimate::data_reach(&parameters), |(_, most)| most);
        self.searched = Some((parameters, most));
        estimate::positions(placed) <= most
    }

    /// Refuses a conjecture that fails near the position.
    fn vet(&mut self, law: &Law, placed: &Placed) -> Result<()> {
        let mut holds = |part: &Vec<Value>| {
            self.vetted += 1;
            let setting = self.query.rules().setting_at(&placed.setting, part);
            law.holds_near(&setting, self.vetted <= THOROUGH_TESTS, &self.query.budget)
        };
        if law.proof().is_some() || placed.parts.iter().all(&mut holds) {
            return Ok(());
        }
        let account = laws::account(law);
        Err(Error::out_of_reach(format!(
            "the value conjectured {account} contradicts the moves near this position"
        )))
    }

    fn fall_back<T>(
        &mut self,
        is_hopeless: bool,
        failure: Option<Error>,
        by_search: impl Fn(&mut Visitor) -> Result<T>,
    ) -> Result<T> {
        let outcome = match is_hopeless && self.query.budget.time_left().is_none() {
            true => by_search(&mut Visitor::new(&within(&self.query, LAST_TRY))),
            false => by_search(&mut self.visitor),
        };
        outcome.map_err(|error| match failure {
            Some(failure) if error.kind() == ErrorKind::OutOfReach => {
                let failure = failure.note(format!("search gave up too: {}", error.message()));
                let help = if self.query.conjecture {
                    ""
                } else {
                    ", or accept a law without a proof with `--conjecture`"
                };
                failure.help(format!(
                    "ask about a smaller position, allow more with `--time` and `--memory`{help}"
                ))
            }
            _ => error,
        })
    }

    fn law_time(&self, search_seconds: Option<f64>) -> Duration {
        let whole = self.query.budget.for_laws().time_left().unwrap_or_default();
        let whole = if self.query.budget.time_left().is_some() { whole * 3 / 4 } else { whole };
        let fair =
            search_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds / 3.0).ok());
        fair.map_or(whole, |fair| fair.max(LEAST_LAW_TIME).min(whole))
    }

    fn claimed(&mut self) -> Result<Vec<Arc<Law>>> {
        if self.claimed.is_none() {
            let laws = guess::claimed(&self.query.scope, &self.query.budget.for_laws().share(2))?;
            let trusted =
                laws.into_iter().filter(|law| self.query.conjecture || law.proof().is_some());
            self.claimed = Some(trusted.map(Arc::new).collect());
        }
        Ok(self.claimed.clone().unwrap_or_default())
    }

    /// The scopes to seek a law in: one for all the questions, and failing that one with this
    /// question's own parameters.
    fn scopes(&self, start: &Start, quantity: Quantity) -> Vec<Scope> {
        let (rules, own) = (self.query.rules(), &start.parts[0]);
        let mut shared = self.query.scope.clone();
        let is_small = |slot: &Slot| match slot {
            Slot::Fixed(Value::Int(n)) => {
                i64::try_from(n).is_ok_and(|n| n.unsigned_abs() <= SMALL.unsigned_abs())
            }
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
        if shared.free().is_empty() || !matches!(quantity, Quantity::Outcome | Quantity::Grundy) {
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

    /// The scope's law. A search that failed is repeated only with much more time.
    fn seek(&mut self, scope: &Scope, quantity: Quantity, time: Duration) -> Result<Arc<Law>> {
        let fixed = |slot: &Slot| match slot {
            Slot::Fixed(value) => Some(Some(value.clone())),
            Slot::Default => Some(None),
            Slot::Free => None,
        };
        let key = (quantity, scope.slots.iter().map(fixed).collect());
        if let Some((found, given)) = self.sought.get(&key)
            && (found.is_ok() || *given * 3 > time)
        {
            return found.clone();
        }
        let wish = Wish { formula: false, conjecture: self.query.conjecture };
        let found =
            guess::find(scope, quantity, wish, &self.query.budget.slice(time)).map(Arc::new);
        // The rules may fail at positions that play from this one never reaches.
        let found = found.map_err(|error| match error.kind() {
            ErrorKind::OutOfReach => error,
            _ => Error::out_of_reach("no law was found").note(error.message()),
        });
        self.sought.insert(key, (found.clone(), time));
        found
    }

    /// A conjectured term for an opening position that is too large even to write out.
    fn by_recurrence(&mut self, start: &Start, want: Want) -> Result<Option<Answer>> {
        let (query, rules) = (&self.query, self.query.rules().clone());
        let is_numeric = !matches!(query.quantity, Quantity::Outcome | Quantity::Grundy);
        let (true, [slots]) = (
            is_numeric
                && query.conjecture
                && query.method == Method::Auto
                && want != Want::WinningMoves,
            &start.parts[..],
        ) else {
            return Ok(None);
        };
        let is_listed = |&at: &usize| {
            matches!(rules.variables[at].domain, Domain::List(_)) && slots[at] == Slot::Default
        };
        let is_vast = rules.state.iter().any(is_listed)
            && largest_integer(slots).is_some_and(|(_, n)| *n > SMALL.into());
        if !is_vast {
            let placed = start.place(&rules, &mut self.interpreter)?;
            if let Some(glanced) = self.glance(|visitor| visitor.answer(&placed, want)) {
                return glanced.map(Some);
            }
            if search_seconds(&self.query, &placed, self.query.quantity)
                .is_some_and(|seconds| seconds < LAST_TRY.as_secs_f64())
            {
                return Ok(None);
            }
        }
        for scope in self.scopes(start, self.query.quantity) {
            let Ok(law) = self.seek(&scope, self.query.quantity, self.law_time(None)) else {
                continue;
            };
            if let Form::Recurrence(sequence) = &law.form
                && let Slot::Fixed(Value::Int(n)) = &slots[sequence.variable]
                && *n >= sequence.first
                && law
                    .scope
                    .slots
                    .iter()
                    .zip(slots)
                    .all(|(wide, own)| *wide == Slot::Free || wide == own)
            {
                return Ok(Some(Answer::new(
                    laws::term(&self.query, sequence, n)?,
                    Basis::Law(law.clone()),
                )));
            }
        }
        Ok(None)
    }
}

fn within(query: &Query, time: Duration) -> Query {
    Query { budget: query.budget.slice(time), ..query.clone() }
}

fn largest_integer(slots: &[Slot]) -> Option<(usize, &Int)> {
    let integers = slots.iter().enumerate().filter_map(|(at, slot)| match slot {
        Slot::Fixed(Value::Int(n)) => Some((at, n)),
        _ => None,
    });
    integers.max_by_key(|&(_, n)| n)
}
