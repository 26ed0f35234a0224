//! The good moves of a proved law, counted and listed in time that grows with the digits.
//!
//! An automaton reads a position and the result of a good move side by side. With the position
//! fixed, each word that it accepts is one result.

use crate::automata::{Assignment, Fibres, Formula, Numeration, Var};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::prove::law::Law;
use crate::prove::numbers::ValueRelation;
use crate::prove::outcomes::Outcomes;
use crate::prove::symbolic::{Branch, Model, Step, Symbol, Target, Unknown, or_without_limits};
use crate::prove::valuation::{Valuation, Values};
use crate::rules::{CompareOp, Effect, Move, Outcome, Value};

/// Under a law of outcomes the good moves are those that win, and under a law of Grundy values or
/// lengths those that lead to a wanted value.
pub struct Moves {
    model: Model,
    /// The wanted value.
    wanted: Option<Unknown>,
    groups: Vec<Group>,
}

/// Moves of different kinds never have the same result. A split with one part is a plain move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Go { again: bool },
    Split { parts: usize },
    End(Outcome),
}

/// The results of one kind that a move line gives, and no earlier line does.
struct Group {
    line: usize,
    kind: Kind,
    /// The coordinates of each part. The parts of a split ascend.
    parts: Vec<Vec<Unknown>>,
    results: Fibres,
}

impl Moves {
    /// The law must be about every position, as it is before defaults are put in.
    pub fn new(law: &Law, budget: &Budget) -> Result<Self> {
        let numeration = Valuation::numeration(law, Numeration::BINARY);
        let (model, (wanted, groups)) = or_without_limits(&law.scope, budget, |scope| {
            Model::keeping(scope, numeration, budget, |model| all_groups(law, model))
        })?;
        Ok(Self { model, wanted, groups })
    }

    /// How many results the good moves from a legal setting that the law covers have, and a move
    /// for each of the first `most`. A law of outcomes ignores `wanted`.
    pub fn from(
        &self,
        setting: &[Value],
        wanted: &Int,
        most: usize,
        budget: &Budget,
    ) -> Result<(Int, Vec<Move>)> {
        let mut given = self.model.assignment(setting);
        if let Some(unknown) = &self.wanted {
            let divisor = self.model.divisor().map_or(Int::ONE, |divisor| divisor.value(&given));
            unknown.assign(wanted, &mut given, &divisor);
        }
        let (mut count, mut listed, mut ticker) = (Int::ZERO, Vec::new(), budget.ticker());
        for group in &self.groups {
            let results = group.results.over(&given, &mut ticker)?;
            count += results.count();
            for mut result in (0..most - listed.len()).map_while(|rank| results.tuple(rank)) {
                result.extend(given.clone());
                listed.push(Move { line: group.line, effect: self.effect(group, &result) });
            }
        }
        Ok((count, listed))
    }

    fn effect(&self, group: &Group, result: &Assignment) -> Effect {
        let position = |part: &Vec<Unknown>| {
            self.model.position(part.iter().map(|each| self.model.number(each, result)))
        };
        match group.kind {
            Kind::Go { again } => {
                Effect::Go { to: position(&group.parts[0]), again, score: Int::ZERO }
            }
            Kind::Split { .. } => Effect::Split(group.parts.iter().map(position).collect()),
            Kind::End(outcome) => Effect::End(outcome, Int::ZERO),
        }
    }
}

fn kind(step: &Step) -> Kind {
    match step {
        Step::Go { again, .. } => Kind::Go { again: *again },
        Step::Split(parts) if parts.len() == 1 => Kind::Go { again: false },
        Step::Split(parts) => Kind::Split { parts: parts.len() },
        Step::End(outcome, _) => Kind::End(*outcome),
    }
}

fn all_groups(law: &Law, model: &mut Model) -> Result<(Option<Unknown>, Vec<Group>)> {
    let Valuation { values, known } = Valuation::read(model, law)?;
    let turns = model.turns()?;
    let rules = model.rules();
    let parameters = known.clone().exists(&model.tracks(true));
    if model.witness(&(&model.legal & parameters & !&known))?.is_some() {
        return Err(Error::out_of_reach("the law does not cover every position"));
    }
    let mut outcomes = Outcomes::new(model, &rules, &turns);
    let relation = match &values {
        Values::Grundy(value) => Some(ValueRelation::new(model, value)?),
        Values::Length(value) if law.tells_moves() => Some(ValueRelation::new(model, value)?),
        Values::Outcomes { win, lose } if !rules.traits.splits && !rules.traits.scored => {
            outcomes.suppose(Outcome::Win, win);
            outcomes.suppose(Outcome::Lose, lose);
            None
        }
        _ => return Err(Error::out_of_reach("the law does not tell which moves win")),
    };
    let mut lines = turns[0].lines.clone();
    for branch in lines.iter_mut().flatten() {
        let good = match (&relation, &branch.item) {
            (Some(relation), step) => relation.of_sum(model, step.targets())?,
            (None, Step::End(result, _)) => (*result == Outcome::Win).into(),
            (None, step) => {
                let again = kind(step) == Kind::Go { again: true };
                step.lands_in(&outcomes.after_move((0, Outcome::Win), again)?)
            }
        };
        branch.guard = &branch.guard & good & &known;
    }
    let wanted = relation.map(|relation| relation.value);
    let given = [
        model.tracks(false),
        model.tracks(true),
        wanted.iter().flat_map(Unknown::tracks).collect(),
    ]
    .concat();
    let (mut kinds, mut groups) = (Vec::new(), Vec::new());
    for step in lines.iter().flatten().map(|branch| &branch.item) {
        if !kinds.contains(&kind(step)) {
            kinds.push(kind(step));
            groups.extend(groups_like(step, &lines, &given, model)?);
        }
    }
    groups.sort_by_key(|group| group.line);
    Ok((wanted, groups))
}

/// A group for each line that has moves of the same kind as `step`.
fn groups_like(
    step: &Step,
    lines: &[Vec<Branch>],
    given: &[Var],
    model: &mut Model,
) -> Result<Vec<Group>> {
    let coordinates = model.coordinates();
    let mut twin = |_| coordinates.iter().map(|each| model.algebra().twin(each)).collect();
    let parts: Vec<Vec<Unknown>> = step.targets().iter().map(&mut twin).collect();
    let open: Vec<Var> = parts.iter().flatten().flat_map(Unknown::tracks).collect();
    let mut fresh = Formula::all(parts.iter().flatten().map(|each| each.domain.clone()));
    let tuple = |part: &[Unknown]| {
        Symbol::Tuple(part.iter().map(|each| Symbol::Int(each.term())).collect())
    };
    for pair in parts.windows(2) {
        fresh = fresh
            & model.algebra().compare_symbols(CompareOp::Le, &tuple(&pair[0]), &tuple(&pair[1]))?;
    }
    let mut groups = Vec::new();
    for (line, branches) in lines.iter().enumerate() {
        let mut ways = Vec::new();
        for branch in branches.iter().filter(|branch| kind(&branch.item) == kind(step)) {
            ways.push(branch.some(in_some_order(&parts, branch.item.targets(), model)?));
        }
        if !ways.is_empty() {
            let gives = Formula::any(ways);
            let results = model.decider.fibres(&(&gives & &fresh), given, &open)?;
            groups.push(Group { line, kind: kind(step), parts: parts.clone(), results });
            fresh = fresh & !gives;
        }
    }
    Ok(groups)
}

/// That the parts are the targets, in any order.
fn in_some_order(parts: &[Vec<Unknown>], targets: &[Target], model: &mut Model) -> Result<Formula> {
    let Some((first, later)) = parts.split_first() else { return Ok(true.into()) };
    let mut ways = Vec::new();
    for at in 0..targets.len() {
        let mut others = targets.to_vec();
        let target = others.remove(at);
        let mut way = in_some_order(later, &others, model)?;
        for (unknown, term) in first.iter().zip(&target.coordinates) {
            way = way
                & &unknown.domain
                & model.algebra().compare(CompareOp::Eq, &unknown.term(), term)?;
        }
        ways.push(way);
    }
    Ok(Formula::any(ways))
}
