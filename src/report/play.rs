//! What is said to a person who plays against whowins.

use serde::Serialize;

use super::json::{self, Values};
use super::markup::{Page, Style, Text, strong, text};
use super::solution::Solution;
use super::{numbers, position, words};
use crate::error::Result;
use crate::exact::Int;
use crate::plan::{Referee, Status};
use crate::rules::{Outcome, Player, Position, Quantity};
use crate::search::PartMove;
use crate::value::GameValue;

/// Where a game stands, for a front end that draws it.
#[derive(Serialize)]
struct Standing {
    mover: String,
    parts: Vec<Values>,
    /// The same in words, as HTML.
    position: String,
    moves: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    html: String,
    /// The part that is moved in, and what becomes of it if the game goes on without chance.
    part: usize,
    pieces: Vec<Values>,
}

pub fn standing(game: &Referee, moves: &[PartMove]) -> impl Serialize + use<> {
    let Referee { rules, parts, .. } = game;
    let values =
        |parts: &[Position]| parts.iter().map(|part| json::position(rules, part)).collect();
    let choice = |found: &PartMove| Choice {
        html: position::a_move(rules, parts, found).html(),
        part: found.part,
        pieces: values(found.action.effect.pieces()),
    };
    Standing {
        mover: game.mover.to_string(),
        parts: values(parts),
        position: position::sum(rules, parts).html(),
        moves: moves.iter().map(choice).collect(),
    }
}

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
