//! The move that a player's text names: by its label, its result, or the cells that it changes.

use crate::budget::Budget;
use crate::data;
use crate::error::{Error, ErrorKind, Result, abridged};
use crate::plan::{Bindings, Referee};
use crate::report::board::{Cell, changed_cells};
use crate::rules::{Effect, Position, Rules, Slot, Text};
use crate::search::PartMove;

/// Among how many moves a label or some cells are looked for.
const MOST_MOVES: usize = 10_000;

pub fn find_move(game: &Referee, text: &str, budget: &Budget) -> Result<PartMove> {
    let lines = &game.rules.moves;
    let has_label = |line: usize| lines[line].label.as_deref() == Some(text);
    let found = if text.is_empty() {
        Err(Error::input("type a move"))
    } else if (0..lines.len()).any(has_label) {
        only_move(game, text, budget, |each| has_label(each.action.line))
    } else {
        // On a board of digits, the same text could be a position or cells.
        by_result(game, text, budget).or_else(|error| match cells(&game.rules, text) {
            Some(cells) => only_move(game, text, budget, |each| changes_all(game, each, &cells)),
            None => Err(error),
        })
    };
    found.map_err(|error| error.help(usage(game)))
}

fn only_move(
    game: &Referee,
    text: &str,
    budget: &Budget,
    fits: impl Fn(&PartMove) -> bool,
) -> Result<PartMove> {
    let mut moves = game.moves(MOST_MOVES, budget)?;
    moves.retain(fits);
    let text = abridged(text, 40);
    match moves.len() {
        1 => Ok(moves.remove(0)),
        0 => Err(Error::input(format!("`{text}` names no legal move"))),
        _ => Err(Error::input(format!("`{text}` fits more than one move"))),
    }
}

fn has_board(rules: &Rules) -> bool {
    rules.state_variables().any(|each| matches!(each.declared.text(), Some(Text::Rows(_))))
}

/// The cells in a text such as `0,1` or `(0,1) (1,1)`, if the game has a board.
fn cells(rules: &Rules, text: &str) -> Option<Vec<Cell>> {
    let words = text.split([' ', ',', '(', ')']).filter(|word| !word.is_empty());
    let numbers: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (pairs @ [_, ..], []) = numbers.as_chunks() else { return None };
    has_board(rules).then(|| pairs.iter().map(|&[row, column]| (row, column)).collect())
}

fn changes_all(game: &Referee, found: &PartMove, cells: &[Cell]) -> bool {
    let Effect::Go { to, .. } = &found.action.effect else { return false };
    let changed = changed_cells(&game.rules, &game.parts[found.part], to);
    cells.iter().all(|cell| changed.contains(cell))
}

fn by_result(game: &Referee, text: &str, budget: &Budget) -> Result<PartMove> {
    match game.move_to(&read_position(game, text, budget)?, budget) {
        Ok(Some(found)) => Ok(found),
        Err(error) if error.kind() != ErrorKind::OutOfReach => Err(error),
        _ => Err(Error::input("no legal move was found that leads there")),
    }
}

/// Bindings, in which a name that is left out keeps its value; or bare values, part by part.
fn read_position(game: &Referee, text: &str, budget: &Budget) -> Result<Vec<Position>> {
    let rules = &game.rules;
    if Bindings::split(text).is_none() {
        return data::position_in_bare_values(rules, text, budget);
    }
    let no_files = |_: &str| Err(Error::input("a move cannot be read from a file"));
    let mut bindings = data::bind(rules, &[text], &no_files, budget)?;
    bindings.keep(&game.start().parts[0])?;
    // A position in play need not keep the `given` lines, so it is not placed as a start is.
    let value = |slot: &Slot| match slot {
        Slot::Fixed(value) => Ok(value.clone()),
        Slot::Default | Slot::Free => Err(Error::input("a move needs a value for each name")),
    };
    let part = |slots: &Vec<Slot>| rules.state.iter().map(|&at| value(&slots[at])).collect();
    bindings.start()?.parts.iter().map(part).collect()
}

fn usage(game: &Referee) -> String {
    let parts: Vec<_> =
        game.parts.iter().take(3).map(|part| game.rules.show_position(part)).collect();
    let cells = if has_board(&game.rules) { " the cells that change as in `0,1 1,1`," } else { "" };
    format!(
        "give a number from the list, a move's label,{cells} or the new position in the form `{}`",
        parts.join(" + ")
    )
}
