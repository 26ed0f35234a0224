//! Random games on lists, strings and grids, games for points, and near misses of the classics.

use super::{Game, with_guard};
use crate::agreement::grammar::Writer;
use crate::rules::library::built_in;

pub(super) fn on_a_list(writer: &mut Writer) -> Game {
    let mut game = Game::default();
    game.preamble.push("param k in 0..3".to_owned());
    let item = writer.pick(&["nat", "nat", "int", "0..", "-1..k + 4", "0..5"]);
    game.preamble
        .push(writer.write(&format!("state row: [{item}] = [{{small}}, k, {{digit}} % 3]")));
    game.preamble.push("where all([each >= -1 for each in row])".to_owned());
    game.bindings.push("k=0..3".to_owned());
    for name in ["k", "len(row)", "sum(row)"] {
        writer.offer("name", name);
    }
    writer.offer("list", "row");
    with_moves(game, writer, "move {row move}")
}

/// A game on a string or a grid, in which a letter outside the alphabet makes a move illegal.
pub(super) fn on_text(writer: &mut Writer) -> Game {
    let mut game = Game { bindings: vec!["k=0..3".to_owned()], ..Game::default() };
    game.preamble.push("param k in 0..3".to_owned());
    writer.offer("name", "k");
    let alphabet = writer.pick(&["\"abc\"", "'a'..'c'", "'a'..'e'"]);
    let mut letters =
        |count| String::from_iter((0..count).map(|_| writer.pick(&['a', 'a', 'a', 'b', 'c'])));
    let (first, second) = (letters(3), letters(3));
    if writer.chance(50) {
        game.preamble.push(format!("state word: [{alphabet}] = {first:?} ++ {second:?}[k..]"));
        writer.offer("name", "len(word)");
        writer.offer("list", "word");
        return with_moves(game, writer, "move {string move}");
    }
    game.preamble.push(format!("state board: [[{alphabet}]] = [{first:?}, {second:?}[k..]]"));
    writer.offer("name", "sum([count(line, 'a') for line in board])");
    writer.offer("pairs", "cells(board)");
    with_moves(game, writer, "move {grid move}")
}

/// Finishes a game whose opening position depends on the parameter `k`.
fn with_moves(mut game: Game, writer: &mut Writer, template: &str) -> Game {
    game.add(writer, 15, "given k != {digit}");
    game.add_definitions(writer);
    for _ in 0..writer.rng.usize(1..=3) {
        let line = writer.write(template);
        game.moves.push(if writer.chance(40) {
            with_guard(line, &writer.write("{bool}"))
        } else {
            line
        });
    }
    let splits = game.text().contains("split");
    game.add_conventions(writer, !splits);
    game
}

/// A walk on a few positions, often with cycles, for points or a payoff. Or a heap that splits
/// into many copies.
pub(super) fn with_points(writer: &mut Writer) -> Game {
    let mut game = Game { bindings: vec!["a=0..6".to_owned()], ..Game::default() };
    game.preamble.push("state a in 0..6".to_owned());
    writer.offer("name", "a");
    if writer.chance(12) {
        game.moves.push("move a - 1".to_owned());
        game.moves.push(writer.write("move split repeat(a / 4, 14 + {digit}) if a > 1"));
        game.add(writer, 40, "misere");
        return game;
    }
    let has_payoff = writer.chance(35);
    let has_chance = writer.chance(50);
    let has_cycles = writer.chance(if has_payoff { 30 } else { 60 });
    let score = if has_payoff || has_chance && writer.chance(30) { "" } else { " score {linear}" };
    if has_payoff {
        let goal = writer.pick(&["maximize", "minimize"]);
        game.add(writer, 100, &format!("{goal} {{linear}} if a == 0 or a == {{digit}}"));
    } else {
        game.add(writer, 70, "lose if a == 0");
        game.moves.push(writer.write(&format!("move win{score} if {{test}}")));
    }
    game.add(writer, 40, "solo");
    for _ in 0..writer.rng.usize(1..=3) {
        let mut step = || {
            let target = if has_cycles { "({linear}) % 7" } else { "max(a - {small}, 0)" };
            let again = if writer.chance(25) { "again " } else { "" };
            writer.write(&format!("({again}{target}{score})"))
        };
        let steps = [step(), step()];
        game.moves.push(match steps {
            [a, b] if has_chance => {
                format!("move (random d in 1..3: if d == 1 then {a} else {b}) if a > 0")
            }
            [only, _] => format!("move {only} if a > 0"),
        });
    }
    game
}

/// A game that has a theorem of its own, or one that differs from it in a single word.
pub(super) fn near_a_classic(writer: &mut Writer) -> Game {
    let tree = |writer: &mut Writer| {
        let edges =
            (2..=6).map(|vertex| (writer.rng.u8(1..vertex + u8::from(vertex == 6)), vertex));
        format!("{:?}", edges.collect::<Vec<_>>())
    };
    let (name, any_integer, bindings) = match writer.rng.u8(..4) {
        0 => ("piece", "n", "k=1..3; n=1..9; m=1..9".to_owned()),
        1 => ("chase", "x", format!("red={}; blue={}; x=1..6; y=1..6", tree(writer), tree(writer))),
        2 => {
            let mut order = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
            writer.rng.shuffle(&mut order);
            (
                "hanoi-priority",
                "n",
                format!("order={:?}; n=1..4", &order[..writer.pick(&[6, 6, 6, 5])]),
            )
        }
        _ => {
            let mut cell = || u8::from(writer.chance(85));
            (
                "blackout",
                "len(grid)",
                format!("grid={:?}", [(); 2].map(|()| [(); 3].map(|()| cell()))),
            )
        }
    };
    writer.offer("name", any_integer);
    let mut text = built_in(name).expect("a built-in game").replace("\n    ", " ");
    text = text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    if writer.chance(50) {
        let changes = [
            ("1", "2"),
            ("0", "1"),
            ("==", "!="),
            ("<", ">"),
            (" and ", " or "),
            ("alice", "bob"),
            ("bob", "alice"),
            ("min", "max"),
            ("move", "misere\nmove"),
        ];
        let places = changes.iter().flat_map(|&(old, new)| {
            text.match_indices(old).map(move |(at, _)| (at..at + old.len(), new))
        });
        let (place, new) = writer.pick(&places.collect::<Vec<_>>());
        text.replace_range(place, new);
    }
    let (moves, preamble) =
        text.lines().map(str::to_owned).partition(|line| line.starts_with("move"));
    Game { preamble, moves, bindings: bindings.split("; ").map(str::to_owned).collect() }
}
