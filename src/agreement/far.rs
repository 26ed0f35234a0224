//! Laws of any value, conjectures and strategies, against search far beyond their tables.

use std::sync::Arc;
use std::time::Duration;

use super::case::{Case, Turn, budget, interpreter, some_moves};
use super::equation::Valuation;
use super::grammar::Writer;
use super::laws::{LAW_TIME, Proved, random_scope};
use crate::budget::Budget;
use crate::exact::{Fraction, Int};
use crate::guess::{self, Goal};
use crate::prove::{Strategy, Tabulator};
use crate::rules::{Effect, Outcome, Quantity};
use crate::table;

/// The largest free values at which a law is held against search, by how many are free.
const LIMITS: [u32; 5] = [300_000, 400, 50, 16, 8];
const FAR_TURNS: usize = 60;

/// With a time for it, a conjecture is sought too, and a false one is a fault like any other.
pub fn check(case: &Case, conjecture_time: Option<Duration>, writer: &mut Writer) -> Option<()> {
    let (scope, quantity) = (random_scope(case, writer), writer.pick(&case.quantities()));
    let limit = Int::from(*LIMITS.get(scope.free().len().checked_sub(1)?)?);
    let is_due = conjecture_time.is_some() || case.rules.traits.scored || writer.chance(30);
    (is_due && !scope.has_free_list()).then_some(())?;
    let goal = Goal { formula: true, conjecture: conjecture_time.is_some() };
    let time = Budget::new().time(conjecture_time.unwrap_or(LAW_TIME));
    let law = Arc::new(guess::find(&scope, quantity, goal, &time).ok()?);
    let standing = if law.proof().is_some() { "proved" } else { "conjectured" };
    case.cover(&format!("far: {standing} {}", quantity.name()));
    let about = format!("the {standing} law {:?}", law.claim_texts());
    let strategy = guess::strategy(&law, &budget()).ok().flatten();
    let found = Proved { case, scope, quantity, law };
    let value = |(setting, mover): &Turn| {
        found.law.value(quantity, (setting, *mover), &mut interpreter()).ok()?
    };

    let mut search = Tabulator::new(&case.rules, quantity, None, &budget());
    let limits = (0..FAR_TURNS).rev().map(|left| &limit >> (left / 6));
    let far = Vec::from_iter(limits.filter_map(|limit| found.far_turn(writer, &limit)));
    for turn in case.turns.iter().chain(&far) {
        let Some(claimed) = value(turn) else { continue };
        let Ok(truth) = search.value(&turn.0, turn.1) else { break };
        assert_eq!(Some(claimed), truth, "{about} at {}", case.rules.show_setting(&turn.0));
        if let Some(strategy) = &strategy {
            check_strategy(&found, strategy, turn, &mut search);
        }
    }
    if matches!(quantity, Quantity::Outcome | Quantity::Grundy) && !case.rules.traits.scored {
        let value = &|turn: &Turn| {
            found.law.value_at(quantity, &turn.0, turn.1, &mut interpreter()).ok()?
        };
        for _ in 0..FAR_TURNS {
            let turn = found.far_turn(writer, &Int::from(10).pow(18));
            turn.and_then(|turn| Valuation { case, quantity, value }.check(&turn));
        }
    }
    Some(())
}

/// The position that it names must be that of a legal move, and search must find it a best one.
fn check_strategy(
    found: &Proved,
    strategy: &Strategy,
    turn: &Turn,
    search: &mut Tabulator,
) -> Option<()> {
    let (rules, (setting, mover)) = (&found.case.rules, turn);
    let own = search.value(setting, *mover).ok()??;
    let (moves, are_all) = some_moves(rules, turn, 1000).ok()?;
    let is_over = moves.is_empty() || interpreter().ending(rules, setting, *mover).ok()?.is_some();
    let wins_at_once = moves.iter().any(|each| matches!(each.effect, Effect::End(Outcome::Win, _)));
    let is_won = !own.is_zero() && (found.quantity != Quantity::Outcome || own.is_one());
    (are_all && !is_over && (strategy.is_for_lengths || is_won && !wins_at_once)).then_some(())?;
    let about = format!("the strategy {} at {}", strategy.text(), rules.show_setting(setting));
    let chosen = interpreter().eval(strategy.position(), setting).expect(&about);
    let chosen = if rules.state.len() > 1 { chosen.items().to_vec() } else { vec![chosen] };
    let mut is_best = false;
    for each in moves {
        let Effect::Go { to, again, .. } = each.effect else { continue };
        let next = rules.next_mover(*mover, again);
        let outcome = if next == *mover { Outcome::Win } else { Outcome::Lose };
        let wanted = if strategy.is_for_lengths {
            &own - Fraction::ONE
        } else {
            table::cell(outcome).into()
        };
        is_best |= to == chosen
            && search.value(&rules.setting_at(setting, &to), next).ok()? == Some(wanted);
    }
    assert!(is_best, "{about}");
    found.case.cover("far: strategies");
    Some(())
}
