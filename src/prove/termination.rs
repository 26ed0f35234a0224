//! The proof that a game ends, without which a fixed point of its equation proves nothing.
//!
//! A *ranking* is a list of linear forms of the position. Every move, and every part of a split,
//! keeps some first forms and lowers the next one, which is bounded below where such moves start.
//! So no play is endless. For splits this is the multiset order of Dershowitz and Manna.
//! The forms may weigh the coordinates' sizes, or the coordinates in descending order.
//! Under a *partial* ranking some moves keep all the forms, and a play has finitely many others.

use super::measure::{Measure, show};
use crate::automata::{Assignment, Formula};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::prove::symbolic::{Guarded, Model, Piecewise, Turn, Unknown, leaves};
use crate::rules::{CompareOp, Rules, Value};

/// The most forms that are considered for one place of a ranking.
const CANDIDATES: usize = 4000;
/// The most that the sizes of a form's weights add up to.
const HEAVIEST: usize = 12;
/// The most steps in search of a position of least rank.
const DESCENT: usize = 4000;

/// A weight for each coordinate of the position.
type LinearForm = Vec<i32>;

#[derive(Clone, Debug)]
pub struct Ranking {
    pub forms: Vec<LinearForm>,
    pub measure: Measure,
    /// A setting with a move that keeps all the forms, if there is one.
    unranked: Option<String>,
}

/// Moves that are not ranked yet, with how far each coordinate drops.
type Moves = Guarded<Vec<Piecewise>>;

impl Ranking {
    /// Also shows that the interpreter fails in no legal setting.
    pub fn find(model: &mut Model) -> Result<Self> {
        let turns = model.turns()?;
        let in_play = &model.legal & Formula::any(turns.iter().map(|turn| turn.fails.clone()));
        if let Some(example) = model.example(&(in_play | &model.legality_fails))? {
            return Err(Error::out_of_reach(format!("the rules stop with an error at {example}")));
        }
        let mut partial = Self::longest(model, &turns, Measure::Coordinates)?;
        for measure in Measure::all(model).into_iter().skip(1) {
            if partial.is_complete() {
                break;
            }
            match Self::longest(model, &turns, measure) {
                Ok(other) if other.is_complete() || partial.forms.is_empty() => partial = other,
                // Sorting makes many cases, and the partial ranking is still of use without it.
                _ => model.budget().check()?,
            }
        }
        Ok(partial)
    }

    /// The simplest rankings of one form, none of which is known to fall.
    pub fn proposals(model: &Model, count: usize) -> Vec<Self> {
        let forms = candidates(model.coordinates().len()).into_iter();
        let mut distinct: Vec<LinearForm> = Vec::new();
        forms
            .take(count)
            .for_each(|form| distinct.extend((!distinct.contains(&form)).then_some(form)));
        let with = |form: LinearForm| {
            Measure::all(model).into_iter().map(move |measure| Self {
                forms: vec![form.clone()],
                measure,
                unranked: Some(String::new()),
            })
        };
        distinct.into_iter().flat_map(with).collect()
    }

    /// Adds forms until every move is ranked, or no more are found.
    fn longest(model: &mut Model, turns: &[Turn], measure: Measure) -> Result<Self> {
        let mut ranking = Self { forms: Vec::new(), measure, unranked: None };
        let mut moves = ranking.all_moves(model, turns)?;
        loop {
            let sources = any(&moves);
            ranking.unranked = model.example(&sources)?;
            if ranking.is_complete() || !ranking.extend(model, &mut moves, &sources)? {
                return Ok(ranking);
            }
        }
    }

    /// Whether every move lowers the rank, so that all play ends.
    pub fn is_complete(&self) -> bool {
        self.unranked.is_none()
    }

    pub fn check_complete(&self) -> Result<()> {
        let Some(example) = &self.unranked else { return Ok(()) };
        let reason = "play may go on for ever: no weighted sum of the position always falls";
        Err(Error::out_of_reach(format!("{reason} (see the moves from {example})")))
    }

    /// Whether a move between these positions lowers the rank.
    pub fn falls(&self, from: &[Value], to: &[Value]) -> bool {
        self.of_position(to) < self.of_position(from)
    }

    pub fn of_position(&self, position: &[Value]) -> Vec<Int> {
        let coordinates = || position.iter().flat_map(leaves);
        self.forms.iter().map(|form| self.weigh_coordinates(form, coordinates())).collect()
    }

    fn weigh_coordinates(&self, form: &LinearForm, values: impl Iterator<Item = Int>) -> Int {
        weigh(form, self.measure.of_numbers(values).into_iter())
    }

    fn all_moves(&self, model: &mut Model, turns: &[Turn]) -> Result<Vec<Moves>> {
        let (here, mut moves) = (self.measures_here(model)?, Vec::new());
        for branch in turns.iter().flat_map(Turn::branches) {
            let legal = &model.legal & branch.item.lands_in(&model.legal);
            for target in branch.item.targets() {
                let there = self.measure.of_terms(model, target.coordinates.clone())?;
                let drop = |(from, to)| model.algebra().weighted([(1, from), (-1, to)]);
                let drops = here.iter().zip(&there).map(drop).collect::<Result<_>>()?;
                moves.push(branch.with(drops).when(&legal));
            }
        }
        Ok(moves)
    }

    fn measures_here(&self, model: &mut Model) -> Result<Vec<Piecewise>> {
        self.measure.of_terms(model, model.coordinates().iter().map(Unknown::term).collect())
    }

    pub fn rank(&self, model: &mut Model, form: &LinearForm) -> Result<Piecewise> {
        let here = self.measures_here(model)?;
        model.algebra().weighted(form.iter().copied().zip(&here))
    }

    fn rank_at(&self, model: &Model, form: &LinearForm, at: &Assignment) -> Int {
        let values = model.coordinates().into_iter().map(|each| model.number(&each, at));
        self.weigh_coordinates(form, values)
    }

    fn form_has_floor(&self, model: &Model, form: &LinearForm) -> bool {
        let coordinates = model.coordinates();
        form.iter().zip(&coordinates).all(|(&weight, coordinate)| {
            let has_floor = match self.measure {
                Measure::Coordinates => coordinate.has_floor(),
                Measure::Sizes => true,
                Measure::Sorted => coordinates.iter().all(Unknown::has_floor),
            };
            weight == 0 || weight > 0 && has_floor
        })
    }

    /// Whether, for all parameters, the form has a lower bound on the positions `sources`.
    pub fn is_bounded(
        &self,
        model: &mut Model,
        form: &LinearForm,
        sources: &Formula,
    ) -> Result<bool> {
        if self.form_has_floor(model, form) {
            return Ok(true);
        }
        let (rank, depth) = (self.rank(model, form)?, model.algebra().natural());
        let deeper = model.algebra().compare(CompareOp::Lt, &rank, &(-&depth.value).into())?;
        let is_bound = &depth.domain & !(sources & deeper).exists(&model.tracks(true));
        Ok(model.witness(&!is_bound.exists(&depth.tracks()))?.is_none())
    }

    /// Adds a form that no move raises and some move lowers, and drops the moves that lower it.
    fn extend(
        &mut self,
        model: &mut Model,
        moves: &mut [Moves],
        sources: &Formula,
    ) -> Result<bool> {
        let mut seen: Vec<Vec<Int>> = Vec::new();
        for form in candidates(model.coordinates().len()) {
            if seen.iter().any(|drops| weigh(&form, drops.iter().cloned()) < Int::ZERO) {
                continue;
            }
            let raised = moves_where(model, moves, &form, CompareOp::Lt)?;
            if let Some(drops) = example_drops(model, &raised)? {
                seen.push(drops);
                continue;
            }
            let lowered = moves_where(model, moves, &form, CompareOp::Gt)?;
            if model.witness(&any(&lowered))?.is_none()
                || !self.is_bounded(model, &form, sources)?
            {
                continue;
            }
            let level = moves_where(model, moves, &form, CompareOp::Eq)?;
            moves.clone_from_slice(&level);
            self.forms.push(form);
            return Ok(true);
        }
        Ok(false)
    }

    pub fn texts(&self, rules: &Rules) -> Vec<String> {
        self.forms.iter().map(|form| show(rules, form, self.measure)).collect()
    }

    pub fn describe(&self, rules: &Rules) -> String {
        let forms = self.texts(rules);
        match &forms[..] {
            [] => "The game ends: no move leads to another position.".to_owned(),
            [only] => format!("The game ends: every move lowers {only}, which is bounded below."),
            _ => format!(
                "The game ends: every move lowers ({}) in dictionary order, and cannot do so for ever.",
                forms.join(", ")
            ),
        }
    }

    /// A setting of the set from which no other can be reached. `inside` is one of them.
    pub fn lowest(
        &self,
        model: &mut Model,
        set: &Formula,
        mut inside: Assignment,
    ) -> Result<Assignment> {
        let pin = |track| Formula::equal(track, inside.get(&track).cloned().unwrap_or_default());
        let mut set = set & Formula::all(model.tracks(false).into_iter().map(pin));
        for form in &self.forms {
            let rank = self.rank(model, form)?;
            // The stride doubles after a success and halves after a failure.
            let (mut stride, mut steps) = (Int::ONE, 0);
            while !stride.is_zero() {
                let goal = self.rank_at(model, form, &inside) - &stride;
                let lower = &set & model.algebra().compare(CompareOp::Le, &rank, &goal.into())?;
                match model.witness(&lower)? {
                    Some(found) => (inside, stride) = (found, stride << 1),
                    None => stride >>= 1,
                }
                steps += 1;
                if steps > DESCENT {
                    return Err(Error::out_of_reach(
                        "the claim fails somewhere, but no first such position was found",
                    ));
                }
            }
            let least = self.rank_at(model, form, &inside);
            set = set & model.algebra().compare(CompareOp::Eq, &rank, &least.into())?;
        }
        Ok(inside)
    }

    pub fn is_the_position(&self) -> bool {
        self.forms == [[1]] && self.measure == Measure::Coordinates
    }

    /// Whether ranks are bounded below even where the game is over.
    pub fn has_floor(&self, model: &Model) -> bool {
        self.forms.iter().all(|form| self.form_has_floor(model, form))
    }
}

/// The moves by which the form's drop compares so with 0.
fn moves_where(
    model: &mut Model,
    moves: &[Moves],
    form: &LinearForm,
    op: CompareOp,
) -> Result<Vec<Moves>> {
    let narrow = |each: &Moves| {
        let drop = model.algebra().weighted(form.iter().copied().zip(&each.item))?;
        Ok(each.clone().when(&model.algebra().compare(op, &drop, &0.into())?))
    };
    moves.iter().map(narrow).collect()
}

fn any(moves: &[Moves]) -> Formula {
    Formula::any(moves.iter().map(|each| each.some(true.into())))
}

/// How far each coordinate drops in one of the moves, if there is a move.
fn example_drops(model: &mut Model, moves: &[Moves]) -> Result<Option<Vec<Int>>> {
    for each in moves {
        let Some(at) = model.witness(&each.guard)? else { continue };
        let pinned =
            Formula::all(at.iter().map(|(&track, value)| Formula::equal(track, value.clone())));
        let mut drops = vec![Int::ZERO; each.item.len()];
        for (drop, term) in drops.iter_mut().zip(&each.item) {
            for case in &term.cases {
                if let Some(at) = model.witness(&(&pinned & &case.guard))? {
                    *drop = model.algebra().value(&case.item, &at);
                }
            }
        }
        return Ok(Some(drops));
    }
    Ok(None)
}

fn weigh(form: &LinearForm, measures: impl Iterator<Item = Int>) -> Int {
    measures.zip(form).map(|(measure, &weight)| measure * Int::from(weight)).sum()
}

/// The plain sum, and then all forms by the sum of their weights' sizes.
fn candidates(coordinates: usize) -> Vec<LinearForm> {
    let (mut all, mut last) = (vec![vec![1; coordinates]], vec![vec![0; coordinates]]);
    for _ in 0..HEAVIEST {
        let mut next = Vec::new();
        for form in last.iter().take(CANDIDATES / coordinates) {
            let from = form.iter().rposition(|&weight| weight != 0).unwrap_or(0);
            for (at, step) in (from..coordinates).flat_map(|at| [(at, 1), (at, -1)]) {
                if form[at] * step >= 0 {
                    let mut larger = form.clone();
                    larger[at] += step;
                    next.push(larger);
                }
            }
        }
        next.sort_by_key(|form| form.iter().filter(|&&weight| weight < 0).count());
        all.extend(next.iter().take(CANDIDATES - all.len()).cloned());
        last = next;
    }
    all
}
