//! Answers about single positions and sums, with their moves, from the kernels.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::plan::kernels::{self, KERNEL, Region, TRIAL, attempt, coordinates, include, volume};
use crate::plan::searcher::Searcher;
use crate::plan::{Answer, Basis, LISTED_MOVES, Placed, Query, Want};
use crate::rules::{Effect, Interpreter, Outcome, Parameters, Quantity};
use crate::search::{MovePicker, PartMove, Rank};
use crate::table::{self, ILLEGAL, Plan, Span, Table};
use crate::value::GameValue;

/// What is known for other parameters is dropped beyond this many settings or cells.
const KEPT_SETTINGS: usize = 1 << 12;
const KEPT_CELLS: usize = 1 << 26;
/// A position with more moves is left to the search, which need not list them.
const MOST_MOVES: usize = 1 << 21;

pub struct Positions {
    query: Query,
    interpreter: Interpreter,
    records: FxHashMap<Key, Record>,
    kept_cells: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    parameters: Parameters,
    /// What the cells hold. Parts are combined by their Grundy values.
    quantity: Quantity,
    with_moves: bool,
}

#[derive(Default)]
struct Record {
    /// The box around all positions that a kernel has been asked for.
    asked: Region,
    /// The first question is answered in passing. Later ones get a table that is kept.
    table: Option<(Table, Basis)>,
    /// A search that may go on until its share of the time is spent, and the cost it stands in for.
    trial: Option<Searcher>,
    tried_cost: f64,
    declined: bool,
}

impl Positions {
    pub fn new(query: &Query) -> Self {
        let interpreter = Interpreter::new(&query.budget);
        Self { query: query.clone(), interpreter, records: FxHashMap::default(), kept_cells: 0 }
    }

    /// `None` if the question is one for the search.
    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        let (rules, with_moves) = (self.query.rules(), want != Want::Value);
        let is_sum = placed.parts.len() != 1 || rules.traits.splits;
        let parts: Option<Vec<_>> = placed.parts.iter().map(|part| coordinates(part)).collect();
        let suits = kernels::may_serve(&self.query) && !(with_moves && rules.traits.partisan);
        let Some(parts) = parts.filter(|parts| suits && !parts.is_empty()) else { return Ok(None) };
        let quantity = if is_sum { Quantity::Grundy } else { self.query.quantity };
        let key = Key { parameters: rules.parameters(&placed.setting), quantity, with_moves };
        let mut record = self.records.remove(&key).unwrap_or_default();
        self.kept_cells -= record.cells();
        let mut question = Question { query: &self.query, key: &key, placed, record: &mut record };
        let answer = question.answer(parts, want, &mut self.interpreter);
        if self.records.len() >= KEPT_SETTINGS || self.kept_cells > KEPT_CELLS {
            self.records.clear();
            self.kept_cells = 0;
        }
        self.kept_cells += record.cells();
        self.records.insert(key, record);
        answer
    }
}

impl Record {
    fn cells(&self) -> usize {
        self.table.as_ref().map_or(0, |(table, _)| table.cells().len())
    }

    fn recall(&self, positions: &[Vec<i64>]) -> Option<(Vec<u32>, Basis)> {
        let (table, basis) = self.table.as_ref()?;
        let cells: Option<_> = positions.iter().map(|position| table.get(position)).collect();
        Some((cells?, basis.clone()))
    }
}

struct Question<'a> {
    query: &'a Query,
    key: &'a Key,
    placed: &'a Placed,
    record: &'a mut Record,
}

impl<'a> Question<'a> {
    fn answer(
        &mut self,
        mut positions: Vec<Vec<i64>>,
        want: Want,
        interpreter: &mut Interpreter,
    ) -> Result<Option<Answer>> {
        let mut plan = None;
        if self.record.recall(&positions).is_none() {
            if let Some(answer) = self.by_trial(want)? {
                return Ok(Some(answer));
            }
            let Some(first) = self.plan(&around(&positions)) else { return Ok(None) };
            if first.may_be_wasteful(positions.len()) && first.cost() > 2.0 * self.record.tried_cost
            {
                self.record.tried_cost = first.cost();
                self.record.trial =
                    kernels::trial(self.query, first.cost()).map(|q| Searcher::new(&q));
                if let Some(answer) = self.by_trial(want)? {
                    return Ok(Some(answer));
                }
            }
            plan = Some(first).filter(|_| !self.key.with_moves);
        }
        let Some(moves) = self.moves(interpreter)? else { return Ok(None) };
        for piece in moves.iter().flat_map(|found| found.action.effect.pieces()) {
            let Some(position) = coordinates(piece) else { return Ok(None) };
            positions.push(position);
        }
        let found = match self.record.recall(&positions) {
            Some(found) => Some(found),
            None => attempt(self.query, KERNEL, || self.compute(positions, plan))?,
        };
        self.record.declined = found.is_none();
        Ok(found.and_then(|(cells, basis)| self.conclude(&cells, basis, moves, want)))
    }

    fn by_trial(&mut self, want: Want) -> Result<Option<Answer>> {
        let Some(searcher) = &mut self.record.trial else { return Ok(None) };
        let answer = attempt(self.query, TRIAL, || searcher.answer(self.placed, want).map(Some))?;
        self.record.trial.take_if(|_| answer.is_none());
        Ok(answer)
    }

    fn plan(&mut self, region: &Region) -> Option<Plan<'a>> {
        let (query, setting) = (self.query, &self.placed.setting);
        (!self.record.declined).then_some(())?;
        let plan = Plan::new(query.rules(), setting, self.key.quantity, region, &query.budget);
        self.record.declined = plan.is_none();
        if self.key.with_moves { plan.map(Plan::without_cycles) } else { plan }
    }

    /// The moves of all parts if they are wanted. `None` if there are too many.
    fn moves(&self, interpreter: &mut Interpreter) -> Result<Option<Vec<PartMove>>> {
        let (rules, mover, mut moves) = (self.query.rules(), self.query.scope.mover, Vec::new());
        for (part, position) in self.placed.parts.iter().enumerate().filter(|_| self.key.with_moves)
        {
            let setting = rules.setting_at(&self.placed.setting, position);
            if interpreter.ending(rules, &setting, mover)?.is_none() {
                interpreter.for_each_move(rules, &setting, mover, &mut |action| {
                    moves.push(PartMove { part, action });
                    self.query.budget.fits_items::<[PartMove; 5]>(moves.len())?;
                    Ok(moves.len() <= MOST_MOVES)
                })?;
            }
        }
        Ok((moves.len() <= MOST_MOVES).then_some(moves))
    }

    /// The cells of the positions. `plan` is that of the box around them, if it has been made.
    fn compute(
        &mut self,
        positions: Vec<Vec<i64>>,
        plan: Option<Plan<'a>>,
    ) -> Result<Option<(Vec<u32>, Basis)>> {
        let (budget, is_first) = (&self.query.budget, self.record.asked.is_empty());
        let region = around(&positions);
        widen(&mut self.record.asked, &region);
        let asked = self.record.asked.clone();
        if !is_first && budget.fits_items::<[u32; 2]>(volume(&asked)).is_ok() {
            let Some(plan) = self.plan(&asked) else { return Ok(None) };
            self.record.table = None;
            let basis = kernels::basis(plan.method(), plan.positions());
            self.record.table = plan.table(budget)?.map(|table| (table, basis));
            return Ok(self.record.recall(&positions));
        }
        let Some(plan) = plan.or_else(|| self.plan(&region)) else { return Ok(None) };
        let mut cells = vec![ILLEGAL; positions.len()];
        let spans: Vec<_> = positions.into_iter().map(|first| Span { first, length: 1 }).collect();
        let done = plan.pick(&spans, budget, &mut |at, _, found| cells[at] = found[0])?;
        Ok(done.map(|()| (cells, kernels::basis(plan.method(), plan.positions()))))
    }

    /// `cells` are those of the parts, and then of the pieces that each move leaves.
    fn conclude(
        &self,
        cells: &[u32],
        basis: Basis,
        moves: Vec<PartMove>,
        want: Want,
    ) -> Option<Answer> {
        let (own, mut later) = cells.split_at(self.placed.parts.len());
        let xor = |cells: &[u32]| cells.iter().fold(0, |sum, cell| sum ^ cell);
        let outcome_of = |cell: u32| match self.key.quantity {
            Quantity::Grundy => table::outcome(cell.min(table::WIN)),
            _ => table::outcome(cell),
        };
        let (total, outcome) = (xor(own), outcome_of(xor(own)));
        let value = match self.query.quantity {
            Quantity::Grundy => GameValue::Nimber(total.into()),
            _ => GameValue::Outcome(outcome),
        };
        let mut answer = Answer::new(value, basis);
        if want == Want::Value {
            return Some(answer);
        }
        let mut picker = MovePicker::new(LISTED_MOVES);
        for found in moves {
            let left = later.split_off(..found.action.effect.pieces().len())?;
            let there = outcome_of(total ^ own[found.part] ^ xor(left));
            let result = match found.action.effect {
                Effect::End(result, _) => result,
                Effect::Go { again, .. } if again || self.query.rules().solo => there,
                _ => there.opposite(),
            };
            picker.offer(&found, Rank(result, 0));
            if want == Want::WinningMoves && result == Outcome::Win {
                picker.list(found);
            }
        }
        answer.best = picker.take_best();
        let (count, listed) = picker.finish();
        answer.winning = (want == Want::WinningMoves).then(|| (count.into(), listed));
        Some(Answer { outcome: Some(outcome), parts: self.placed.parts.clone(), ..answer })
    }
}

fn around(positions: &[Vec<i64>]) -> Region {
    let mut region = Region::new();
    positions.iter().for_each(|position| include(&mut region, position));
    region
}

/// Makes `asked` hold `region`. An end that must move goes to zero, or half as far again from it,
/// so that a batch makes a table anew only a few times.
fn widen(asked: &mut Region, region: &Region) {
    asked.extend_from_slice(&region[asked.len()..]);
    for (range, needed) in asked.iter_mut().zip(region) {
        let (mut low, mut high) = range.clone().into_inner();
        if *needed.start() < low {
            low = (*needed.start()).min(if low > 0 { 0 } else { low + low / 2 });
        }
        if *needed.end() > high {
            high = (*needed.end()).max(if high < 0 { 0 } else { high + high / 2 });
        }
        *range = low..=high;
    }
}
