//! What is said to a person who plays against whowins.

use super::markup::{Page, Style, Text, strong, text};
use super::solution::Solution;
use super::{numbers, position, words};
use crate::error::Result;
use crate::exact::Int;
use crate::plan::{Referee, Status};
use crate::rules::{Outcome, Player, Quantity};
use crate::value::GameValue;

pub fn opening(game: &Referee) -> Page {
    let start = position::start(&game.rules, &game.start(), Some(game.mover));
    let mut page = Page::new(text!["Playing from ", start, "."]);
    words::add_game(&mut page, &game.rules);
    page
}

pub fn turn(game: &Referee) -> Text {
    let side =
        if game.rules.traits.partisan { format!(" as {}", game.mover) } else { String::new() };
    text![
        "Your turn",
        side,
        ": ",
        position::sum(&game.rules, &game.parts),
        position::boards(&game.rules, &game.parts)
    ]
}

pub fn hint(solution: &Solution) -> Result<Text> {
    let Solution { query, answer, .. } = solution;
    let mut text = Text::from(match answer.value {
        GameValue::Outcome(Outcome::Lose) => "Every move loses against perfect play.".to_owned(),
        GameValue::Outcome(outcome) => format!("You can {outcome}."),
        _ => {
            let whose = if query.quantity == Quantity::Payoff { "the" } else { "your" };
            let value = numbers::short(&solution.value()?);
            format!("With best play {whose} {} from here is {value}.", query.quantity.name())
        }
    });
    if let Some(best) =
        answer.best.as_ref().filter(|_| answer.value != GameValue::Outcome(Outcome::Lose))
    {
        text.push(text![" Best move: ", solution.describe(best)]);
    }
    if answer.basis.status() == Status::Conjectured {
        text.push(" (conjectured)");
    }
    Ok(text)
}

/// The words that end a game, under its last board if it has one.
pub fn last_word(game: &Referee, words: Text) -> Text {
    match position::boards(&game.rules, &game.parts) {
        none if none.spans().is_empty() => words,
        boards => text!["At the end:", boards, "\n\n", words],
    }
}

pub fn payoff(payoff: &Int) -> Text {
    text!["The game is over, and the payoff is ", strong(payoff), "."]
}

/// The end of a game, in which the person had this side and this outcome.
pub fn ending(game: &Referee, person: Player, outcome: Outcome) -> Text {
    let [yours, mine] = [person, person.other()].map(|player| &game.points[player as usize]);
    let verdict = match outcome {
        Outcome::Lose => Style::Bad.of("You lose."),
        Outcome::Draw => Style::Doubt.of("It is a draw."),
        Outcome::Win => Style::Good.of("You win!"),
    };
    match (game.rules.traits.scored, game.rules.solo) {
        (true, true) => text!["The game is over, and you scored ", strong(yours), "."],
        (true, false) => text![format!("You scored {yours}, and I scored {mine}.\n\n"), verdict],
        (false, _) => verdict,
    }
}
