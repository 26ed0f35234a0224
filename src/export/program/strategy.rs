//! A strategy as a function.

use super::arguments::Function;
use super::{Exported, Returns};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::export::Request;
use crate::export::code::Language;
use crate::guess;
use crate::prove::Law;

pub fn function(
    law: &Law,
    request: &Request,
    language: Language,
    budget: &Budget,
) -> Result<Exported> {
    let strategy = guess::strategy(law, &budget.for_laws())?.ok_or_else(|| {
        Error::out_of_reach("the law was found, but no formula for its best move was proved")
            .note("that takes a proved law of outcomes, Grundy values or lengths, over integers, for a game that ends and does not split")
            .help("`whowins solve` gives the best move of any one position")
    })?;
    let rules = &request.scope.rules;
    let mut function = Function::new(request, language, budget)?;
    let position = function.body.expression(strategy.position())?;
    let names = Vec::from_iter(rules.state_variables().map(|each| each.name.as_str())).join(", ");
    let from = match (strategy.is_for_lengths, rules.traits.ending_moves) {
        (true, _) => "a position that has a move",
        (false, true) => "a won position that is not over, and in which no move wins at once",
        (false, false) => "a won position that has a move",
    };
    let heading = vec![
        format!("Strategy, proved by whowins: move to {}", strategy.text()),
        format!("Returns {names} after a best move. Needs {from}."),
    ];
    Ok(Exported { heading, ..function.finish(request, Returns::Position, &position) })
}
