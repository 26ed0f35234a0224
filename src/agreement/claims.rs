//! Rules with a `claim` line that is true of their small positions. Whatever is then called
//! proved, the claim itself or anything read into it, must agree with search.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::case::{Case, Turn, budget};
use super::games::Game;
use super::grammar::Writer;
use super::laws::{LAW_TIME, Proved, random_scope};
use crate::error::ErrorKind;
use crate::guess;
use crate::prove::Law;
use crate::rules::{Domain, Outcome, Quantity, Value};
use crate::value::GameValue;

/// A claim that lists more positions than this is too slow to judge.
const LISTED_POSITIONS: usize = 24;

/// The same game with a claim about one outcome, fitted to the positions that play reaches.
pub fn with_claim(case: &Case, game: &Game, writer: &mut Writer) -> Option<Case> {
    let rules = &case.rules;
    let is_integer = |&at: &usize| rules.variables[at].domain == Domain::Int;
    let integers: Vec<usize> = (0..rules.variables.len()).filter(is_integer).collect();
    // Where play splits, the planner reads only laws of Grundy values.
    let is_plain = !(rules.traits.chance || rules.traits.scored || rules.traits.splits);
    (is_plain && !integers.is_empty()).then_some(())?;
    let outcome = writer.pick(&[Outcome::Lose, Outcome::Lose, Outcome::Win, Outcome::Draw]);
    let label = |turn: &Turn| {
        let value = case.plain_value(Quantity::Outcome, turn).ok()?;
        let numbers = integers.iter().map(|&at| turn.0[at].clone()).collect();
        Some((numbers, value == GameValue::Outcome(outcome)))
    };
    let own_turns = case.turns.iter().filter(|turn| turn.1 == case.mover);
    let labelled: Vec<(Vec<Value>, bool)> = own_turns.map(label).collect::<Option<_>>()?;
    let names: Vec<&str> = integers.iter().map(|&at| rules.variables[at].name.as_str()).collect();
    let moduli = (1..=8).map(Some).chain([None]);
    let condition = moduli.into_iter().find_map(|modulus| fit(&labelled, &names, modulus))?;
    let when = if writer.chance(10) { writer.write(" when {test}") } else { String::new() };
    let mut claiming = game.clone();
    claiming.moves.push(format!("claim {outcome} iff {condition}{when}"));
    Case::new(&claiming, case.mover).ok()
}

/// A condition that lists the positions with the label, or their residues if those settle it.
fn fit(labelled: &[(Vec<Value>, bool)], names: &[&str], modulus: Option<i64>) -> Option<String> {
    let class = |numbers: &[Value]| {
        let test = |(name, number): (&&str, &Value)| match modulus {
            Some(modulus) => {
                Some(format!("{name} % {modulus} == {}", number.to_i64()?.rem_euclid(modulus)))
            }
            None => Some(format!("{name} == {number}")),
        };
        Some(names.iter().zip(numbers).map(test).collect::<Option<Vec<_>>>()?.join(" and "))
    };
    let mut classes = BTreeMap::new();
    for (numbers, label) in labelled {
        (*classes.entry(class(numbers)?).or_insert(label) == label).then_some(())?;
    }
    let listed = classes.iter().filter(|(_, label)| ***label).map(|(class, _)| class.as_str());
    let listed: Vec<&str> = ["false"].into_iter().chain(listed).collect();
    (listed.len() <= LISTED_POSITIONS).then(|| listed.join(" or "))
}

/// The law that the program takes from the rules' claim, if it calls one proved.
pub fn proved<'a>(case: &'a Case, writer: &mut Writer) -> Option<Proved<'a>> {
    let scope = random_scope(case, writer);
    let laws = match guess::claimed(&scope, &budget().slice(LAW_TIME)) {
        Err(error) if error.kind() == ErrorKind::FalseClaim => {
            case.cover("claim lines: refuted");
            return None;
        }
        laws => laws.ok()?,
    };
    let serves = |law: &Law| law.covers_scope(&scope, Quantity::Outcome);
    let law = laws.into_iter().find(|law| law.proof().is_some() && serves(law))?;
    (!scope.free().is_empty()).then_some(())?;
    case.cover("claim lines: proved");
    Some(Proved { case, scope, quantity: Quantity::Outcome, law: Arc::new(law) })
}
