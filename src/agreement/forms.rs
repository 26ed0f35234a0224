//! Partisan values: each method against the plain one, and that against outcomes and Grundy values.

use super::case::Case;
use super::grammar::Writer;
use super::searches::with_more_parts;
use crate::error::Result;
use crate::plan::{Method, Placed, Planner, Want};
use crate::rules::{Outcome, Player, Quantity};
use crate::value::GameValue;

pub fn check(case: &Case, writer: &mut Writer) {
    if !case.rules.has_forms() || case.fails {
        return;
    }
    let turn = writer.pick(&case.turns);
    let placed = with_more_parts(case, &turn, writer);
    let plain = |quantity, mover| -> Result<GameValue> {
        Ok(case.plain(quantity, &placed, mover, Want::Value)?.value)
    };
    // A cycle leaves a position without a form.
    let Ok(form) = plain(Quantity::Canonical, Player::Alice) else { return };
    for quantity in [Quantity::Canonical, Quantity::Temperature, Quantity::Mean, Quantity::Class] {
        let about = case.describe(quantity, &placed, Player::Alice);
        let found = by(writer.pick(&[Method::Auto, Method::Search]), case, quantity, &placed);
        case.agree("partisan values", &about, &found, &plain(quantity, Player::Alice));
    }

    let about = case.describe(Quantity::Canonical, &placed, Player::Alice);
    let wins = |mover| Ok(plain(Quantity::Outcome, mover)? == GameValue::Outcome(Outcome::Win));
    let winners: Result<_> = wins(Player::Alice).and_then(|alice| Ok([alice, wins(Player::Bob)?]));
    let by_form = case.plain(Quantity::Canonical, &placed, Player::Alice, Want::BestMove);
    let class = by_form.map(|answer| answer.partisan.expect("it comes with a move").class);
    let found = class.map(|class| [class.wins(0), class.wins(1)]);
    case.agree("forms against outcomes", &about, &found, &winners);

    if let Ok(GameValue::Nimber(size)) = plain(Quantity::Grundy, Player::Alice) {
        let nimber = match size.to_string().as_str() {
            "0" => "0".to_owned(),
            "1" => "*".to_owned(),
            size => format!("*{size}"),
        };
        assert_eq!(form, GameValue::Form(nimber.into()), "{about}");
        case.cover("forms against Grundy values");
    }
}

fn by(method: Method, case: &Case, quantity: Quantity, placed: &Placed) -> Result<GameValue> {
    let mut planner = Planner::new(&case.query(quantity, Player::Alice, method))?;
    Ok(planner.answer(&case.start(placed), Want::Value)?.value)
}
