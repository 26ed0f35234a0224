//! Counts and sums, against adding up the cells one by one.

use super::case::{Case, Turn, budget, cells, interpreter};
use super::grammar::Writer;
use super::laws::Proved;
use crate::error::Result;
use crate::exact::Int;
use crate::plan::{Bindings, CountQuery, Method, Query};
use crate::rules::{Outcome, Quantity, Slot, Value};
use crate::value::GameValue;

/// Over the game's own small table.
pub fn check(case: &Case, writer: &mut Writer) -> Option<()> {
    let counting = random_counting(case, &case.bindings, writer)?;
    let expected =
        added_up(case, &counting, &|quantity, turn| case.plain_value(quantity, turn).ok())?;
    let found = counting.count().map(|count| count.value);
    case.agree("counts", &asked(&counting), &found, &Ok(expected));
    Some(())
}

/// Over a window that may lie far out, by the digits or the period of a law.
pub fn check_by_law(proved: &Proved, writer: &mut Writer) -> Option<()> {
    let (case, limit) = (proved.case, Int::from(10).pow(writer.pick(&[1, 3, 19, 31])));
    let (middle, _) = (0..8).find_map(|_| proved.far_turn(writer, &limit))?;
    let (mut bindings, mut words) = (Bindings::new(&case.rules), Vec::new());
    let side = [400, 30, 9, 5, 3][proved.scope.free().len() - 1];
    for ((variable, slot), value) in
        case.rules.variables.iter().zip(&proved.scope.slots).zip(&middle)
    {
        let (name, [below, above]) = (&variable.name, [(); 2].map(|()| writer.rng.u32(..side)));
        words.push(match (slot, value) {
            (Slot::Default, _) => continue,
            (Slot::Free, Value::Int(_)) => format!("{name}={value} - {below}..{value} + {above}"),
            _ => format!("{name}={value}"),
        });
    }
    words.iter().try_for_each(|word| bindings.bind(word, &budget())).expect("sound bindings");
    let counting = random_counting(case, &bindings, writer)?;
    let expected = added_up(case, &counting, &|quantity, turn| proved.value(quantity, turn))?;
    let about = format!("{} over {}", asked(&counting), words.join("  "));
    case.agree("counts by a law", &about, &counting.count_by_law(), &Ok(expected));
    Some(())
}

fn random_counting(case: &Case, bindings: &Bindings, writer: &mut Writer) -> Option<CountQuery> {
    let by_value = case.rules.has_grundy() && writer.chance(25);
    let condition = writer.write(if by_value { "grundy {relation} {digit}" } else { "{counted}" });
    let weight =
        if by_value && writer.chance(50) { "grundy".to_owned() } else { writer.write("{summed}") };
    let query = case.query(Quantity::Outcome, case.mover, Method::Auto);
    let query = Query { scope: bindings.scope(case.mover), ..query };
    CountQuery::new(bindings, &query, (&condition, &weight), None).ok()
}

fn asked(counting: &CountQuery) -> String {
    format!(
        "the sum of {:?} where {:?}",
        counting.question.weight.span, counting.question.condition.span
    )
}

fn added_up(
    case: &Case,
    counting: &CountQuery,
    value: &dyn Fn(Quantity, &Turn) -> Option<GameValue>,
) -> Option<Int> {
    let (question, mut total) = (&counting.question, Int::ZERO);
    for mut setting in cells(&counting.grid).ok()?.into_iter().collect::<Result<Vec<_>>>().ok()? {
        let (outcome, grundy) = match value(
            question.quantity.unwrap_or(Quantity::Outcome),
            &(setting.clone(), case.mover),
        )? {
            GameValue::Outcome(outcome) => (outcome, Int::ZERO),
            GameValue::Nimber(value) if value.is_zero() => (Outcome::Lose, Int::ZERO),
            GameValue::Nimber(value) => (Outcome::Win, value),
            _ => return None,
        };
        setting.extend(
            [Outcome::Win, Outcome::Lose, Outcome::Draw].map(|each| Value::Bool(each == outcome)),
        );
        setting.push(Value::Int(grundy));
        if interpreter().eval(&question.condition, &setting).ok()?.is_true() {
            total += interpreter().eval(&question.weight, &setting).ok()?.int();
        }
    }
    Some(total)
}
