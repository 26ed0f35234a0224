//! The match that a worker holds between calls.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::{Value, json};
use whowins::{Error, Match, Move};

/// How many moves are listed. Any other can be typed.
const LISTED_MOVES: usize = 200;

thread_local! {
    /// With whether the person began.
    static MATCH: RefCell<Option<(Match, bool)>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// The person's move: its number in the list, or as typed.
    Move(String),
    /// One move by whowins.
    Reply,
    Hint,
    Undo,
}

pub fn begin(mut game: Match, person_begins: bool, seed: u32) -> Result<Value, Error> {
    game.seed(seed.into());
    let person_begins = person_begins || game.is_solo();
    let turn = turn(&mut game, person_begins);
    MATCH.set(Some((game, person_begins)));
    turn
}

pub fn take(step: &Step) -> Result<Value, Error> {
    MATCH.with_borrow_mut(|current| {
        let (game, person_began) = current.as_mut().expect("a match has begun");
        let (key, event) = match step {
            Step::Move(text) => ("made", made(&game.play(text)?)),
            Step::Reply => ("made", made(&game.play_best()?)),
            Step::Undo => ("undone", json!(game.undo())),
            Step::Hint => {
                let (words, place) = game.advice()?;
                ("hint", json!({ "html": words.html(), "move": place }))
            }
        };
        let mut turn = turn(game, *person_began)?;
        turn[key] = event;
        Ok(turn)
    })
}

/// The position with its first moves, and whether there are more.
pub fn standing(game: &mut Match, most: usize) -> Result<Value, Error> {
    let has_more = game.moves(most + 1)?.len() > most;
    if has_more {
        game.moves(most)?;
    }
    let mut standing = json!(game.standing());
    standing["more"] = json!(has_more);
    Ok(standing)
}

fn turn(game: &mut Match, person_began: bool) -> Result<Value, Error> {
    let verdict = game.verdict(person_began)?;
    let is_persons = verdict.is_none() && game.is_first_players_turn() == person_began;
    let mut turn = standing(game, if is_persons { LISTED_MOVES } else { 0 })?;
    let mut points = game.points();
    if !person_began {
        points.reverse();
    }
    turn["yours"] = json!(is_persons);
    turn["verdict"] = json!(verdict.map(|words| words.html()));
    turn["points"] = json!(points);
    Ok(turn)
}

fn made(made: &Move) -> Value {
    let (words, chance) = made.texts();
    json!({ "html": words.html(), "chance": chance.map(|words| words.html()) })
}
