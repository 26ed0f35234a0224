//! Counts and sums, against adding up the cells one by one.

use super::case::{Case, Turn, budget, cells, interpreter};
use super::grammar::Writer;
use super::laws::Proved;
use crate::error::Result;
use crate::exact::Int;
use crate::plan::{Bindings, Census, Method, Query, Worth};
use crate::rules::{Outcome, Quantity, Slot, Value};

/// Over the game's own small table.
pub fn check(case: &Case, writer: &mut Writer) -> Option<()> {
    let census = random_census(case, &case.bindings, writer)?;
    let expected =
        added_up(case, &census, &|quantity, turn| case.plain_worth(quantity, turn).ok())?;
    let found = census.count().map(|count| count.value);
    case.agree("counts", &asked(&census), &found, &Ok(expected));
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
    let census = random_census(case, &bindings, writer)?;
    let expected = added_up(case, &census, &|quantity, turn| proved.worth(quantity, turn))?;
    let about = format!("{} over {}", asked(&census), words.join("  "));
    case.agree("counts by a law", &about, &census.count_by_law(), &Ok(expected));
    Some(())
}

fn random_census(case: &Case, bindings: &Bindings, writer: &mut Writer) -> Option<Census> {
    let by_value = case.rules.has_grundy() && writer.chance(25);
    let condition = writer.write(if by_value { "grundy {relation} {digit}" } else { "{counted}" });
    let weight =
        if by_value && writer.chance(50) { "grundy".to_owned() } else { writer.write("{summed}") };
    let query = case.query(Quantity::Outcome, case.mover, Method::Auto);
    let query = Query { scope: bindings.scope(case.mover), ..query };
    Census::new(bindings, &query, (&condition, &weight), None).ok()
}

fn asked(census: &Census) -> String {
    format!(
        "the sum of {:?} where {:?}",
        census.question.weight.span, census.question.condition.span
    )
}

fn added_up(
    case: &Case,
    census: &Census,
    worth: &dyn Fn(Quantity, &Turn) -> Option<Worth>,
) -> Option<Int> {
    let (question, mut total) = (&census.question, Int::ZERO);
    for mut setting in cells(&census.grid).ok()?.into_iter().collect::<Result<Vec<_>>>().ok()? {
        let (outcome, grundy) = match worth(
            question.quantity.unwrap_or(Quantity::Outcome),
            &(setting.clone(), case.mover),
        )? {
            Worth::Outcome(outcome) => (outcome, Int::ZERO),
            Worth::Number(value) if value.is_zero() => (Outcome::Lose, Int::ZERO),
            Worth::Number(value) => (Outcome::Win, value.numerator().clone()),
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
