//! Search against naive minimax, on random games given as explicit graphs.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;

use super::edge::FIRST_NODE;
use super::explorer::Explorer;
use super::timed::TimedOutcome;
use super::*;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::library::{GAMES, built_in};
use crate::rules::{Effect, Interpreter, Outcome, Player, Position, Quantity, Rules, Value};

fn search(text: &str, setting: &[Value]) -> Search {
    let rules = Arc::new(Rules::parse("test", text).unwrap_or_else(|error| panic!("{error}")));
    Search::new(&rules, setting, Engine::Compiled, &Budget::new())
}

fn heaps(sizes: &[i64]) -> Vec<Position> {
    sizes.iter().map(|&n| vec![Value::from(n)]).collect()
}

/// A game on `0..size` whose lines each list a few targets for every position.
fn random_game(rng: &mut Rng, size: usize, cyclic: bool, features: &[&str]) -> String {
    let mut text = format!("state n in 0..{}\n", size - 1);
    let targets = |rng: &mut Rng, most: usize| {
        let row = |n: usize| {
            (0..rng.usize(..=most))
                .map(|_| rng.i64(-1..if cyclic { size } else { n } as i64))
                .collect()
        };
        format!("{:?}[n]", (0..size).map(row).collect::<Vec<Vec<_>>>())
    };
    text += &format!("move t for t in {}\n", targets(rng, 6));
    for feature in features {
        if rng.u8(..3) == 0 {
            text += &feature
                .replace("TARGETS", &targets(rng, 1))
                .replace("SOME", &format!("n == {}", rng.usize(..size)));
            text += "\n";
        }
    }
    text
}

const SINGLE: [&str; 10] = [
    "misere",
    "solo",
    "win if SOME",
    "lose if SOME",
    "draw if SOME",
    "bob wins if SOME",
    "move again t for t in TARGETS",
    "move t for t in TARGETS if alice",
    "move draw if SOME",
    "move if n % 2 == 0 then win else lose if SOME",
];

type State = (Vec<Position>, Player);

/// A move's result: a state and whether the turn is kept, or the end of the game.
type Step = Result<(State, bool), Outcome>;

fn naive_moves(rules: &Rules, (parts, mover): &State) -> Result<Vec<Step>, Outcome> {
    let (mut interpreter, mut results) = (Interpreter::new(&Budget::new()), Vec::new());
    for (part, position) in parts.iter().enumerate() {
        match interpreter.ending(rules, position, *mover).unwrap() {
            Some(outcome) if parts.len() == 1 => return Err(outcome),
            Some(_) => continue,
            None => {}
        }
        for action in interpreter.moves(rules, position, *mover).unwrap() {
            let next =
                rules.next_mover(*mover, matches!(action.effect, Effect::Go { again: true, .. }));
            results.push(match action.effect {
                Effect::End(outcome, _) => Err(outcome),
                _ => {
                    let mut after = PartMove { part, action }.result(parts).unwrap();
                    after.sort();
                    Ok(((after, next), next == *mover))
                }
            });
        }
    }
    if results.is_empty() { Err(rules.stuck()) } else { Ok(results) }
}

/// Minimax with one more move of lookahead in each round, until nothing changes.
fn minimax(rules: &Rules, start: &State) -> BTreeMap<(Vec<Position>, bool), TimedOutcome> {
    let key = |state: &State| (state.0.clone(), state.1 == Player::Bob);
    let (mut graph, mut pending) = (BTreeMap::new(), vec![start.clone()]);
    while let Some(state) = pending.pop() {
        graph.entry(key(&state)).or_insert_with(|| {
            let moves = naive_moves(rules, &state);
            pending.extend(moves.iter().flatten().flatten().map(|(next, _)| next.clone()));
            moves
        });
    }
    let mut results: BTreeMap<_, _> =
        graph.keys().map(|state| (state.clone(), TimedOutcome::at_once(Outcome::Draw))).collect();
    loop {
        let after = |result: &Step| match result {
            Ok((next, keeps_turn)) => results[&key(next)].before(*keeps_turn),
            Err(outcome) => TimedOutcome::at_once(*outcome).before(true),
        };
        let deeper: BTreeMap<_, _> = (graph.iter())
            .map(|(state, moves)| match moves {
                Ok(moves) => (
                    state.clone(),
                    moves.iter().map(after).max_by_key(|result| result.rank()).unwrap(),
                ),
                Err(outcome) => (state.clone(), TimedOutcome::at_once(*outcome)),
            })
            .collect();
        if deeper == results {
            return results;
        }
        results = deeper;
    }
}

fn check_against_minimax(text: &str, starts: &[Vec<Position>], mover: Player) {
    let mut search = search(text, &[Value::from(0)]);
    let rules = search.explorer.rules().clone();
    for parts in starts {
        let results = minimax(&rules, &(parts.clone(), mover));
        let result = results[&(parts.clone(), mover == Player::Bob)];
        let after = |found: &PartMove| match (&found.action.effect, found.result(parts)) {
            (Effect::End(outcome, _), _) => TimedOutcome::at_once(*outcome).before(true),
            (effect, rest) => {
                let next =
                    rules.next_mover(mover, matches!(effect, Effect::Go { again: true, .. }));
                let mut rest = rest.unwrap();
                rest.sort();
                results[&(rest, next == Player::Bob)].before(next == mover)
            }
        };
        assert_eq!(search.outcome(parts, mover).unwrap(), result.outcome, "{text}{parts:?}");
        let length = (result.outcome != Outcome::Draw).then_some(result.length);
        assert_eq!(search.length(parts, mover).unwrap(), length, "{text}{parts:?}");
        let can_move = naive_moves(&rules, &(parts.clone(), mover)).is_ok();
        let best = search.best_move(parts, mover, Quantity::Outcome).unwrap();
        assert_eq!(
            best.map(|found| after(&found).outcome),
            can_move.then_some(result.outcome),
            "{text}{parts:?}"
        );
        let quickest = search.best_move(parts, mover, Quantity::Length).unwrap();
        assert_eq!(
            quickest.map(|found| after(&found)),
            can_move.then_some(result),
            "{text}{parts:?}"
        );
        let (count, winning) = search.winning_moves(parts, mover, 100).unwrap();
        assert_eq!(count > 0, can_move && result.outcome == Outcome::Win, "{text}{parts:?}");
        assert!(winning.iter().all(|found| after(found).outcome == Outcome::Win));
    }
}

#[test]
fn single_games_match_minimax() {
    let mut rng = Rng::with_seed(1);
    for round in 0..120 {
        let size = rng.usize(1..50);
        let text = random_game(&mut rng, size, round % 3 > 0, &SINGLE);
        let starts: Vec<_> = (0..3).map(|_| heaps(&[rng.i64(0..size as i64)])).collect();
        check_against_minimax(
            &text,
            &starts,
            if round % 2 == 0 { Player::Alice } else { Player::Bob },
        );
    }
}

#[test]
fn sums_and_splits_match_minimax() {
    let mut rng = Rng::with_seed(2);
    for round in 0..120 {
        let (cyclic, ending) =
            (round % 3 == 0, if round % 2 == 0 { "misere" } else { "lose if SOME" });
        let split = if cyclic {
            "move split [] if SOME"
        } else {
            "move split [t, n / 3] for t in TARGETS if t < n / 2"
        };
        let text = random_game(&mut rng, 7, cyclic, &[ending, split, SINGLE[6], SINGLE[7]]);
        let mut sizes: Vec<i64> = (0..rng.usize(1..4)).map(|_| rng.i64(0..7)).collect();
        sizes.sort_unstable();
        check_against_minimax(&text, &[heaps(&sizes)], Player::Alice);
    }
}

#[test]
fn scores_match_minimax() {
    fn naive(rules: &Rules, position: &[Value], mover: Player) -> Int {
        let moves = Interpreter::new(&Budget::new()).moves(rules, position, mover).unwrap();
        let value = |found: crate::rules::Move| match found.effect {
            Effect::Go { to, again: true, score } => score + naive(rules, &to, mover),
            Effect::Go { to, score, .. } => score - naive(rules, &to, mover.other()),
            _ => Int::ZERO,
        };
        moves.into_iter().map(value).max().unwrap_or_default()
    }
    fn pair(rules: &Rules, position: &[Value], mover: Player) -> [Int; 2] {
        let moves = Interpreter::new(&Budget::new()).moves(rules, position, mover).unwrap();
        let value = |found: crate::rules::Move| {
            let Effect::Go { to, again, score } = found.effect else { return Default::default() };
            let [next, other] = pair(rules, &to, rules.next_mover(mover, again));
            if again { [score + next, other] } else { [score + other, next] }
        };
        moves
            .into_iter()
            .map(value)
            .max_by_key(|[own, other]| (own.clone(), -other))
            .unwrap_or_default()
    }
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let lines = [
            "move again t score t - 3 for t in TARGETS",
            "move t score 2 ** 70 for t in TARGETS if bob",
            "move win if SOME",
        ];
        let text = random_game(&mut rng, 9, false, &lines) + "move n - 1 score n % 3";
        let (mut search, start) = (search(&text, &[Value::from(0)]), [Value::from(8)]);
        let expected = naive(search.explorer.rules(), &start, Player::Alice);
        assert_eq!(search.score(&start, Player::Alice).unwrap(), Score::Points(expected), "{text}");
        let expected = pair(search.explorer.rules(), &start, Player::Alice);
        assert_eq!(search.scores(&start, Player::Alice).unwrap(), expected, "{text}");
    }
}

/// OEIS A002186.
#[test]
fn kayles_has_its_published_values() {
    let mut search = search(built_in("kayles").unwrap(), &[Value::from(0)]);
    let values: Vec<_> = (0..16).rev().map(|n| search.grundy(&[Value::from(n)]).unwrap()).collect();
    assert_eq!(values, [7, 2, 1, 4, 6, 2, 4, 1, 2, 3, 4, 1, 3, 2, 1, 0]);
}

#[test]
fn an_infinite_game_is_answered_once_its_start_is_decided() {
    let mut climb =
        search("state n; lose if n == 0; move n + 7; move n / 2 if n % 2 == 1", &[Value::from(0)]);
    assert_eq!(climb.length(&heaps(&[1]), Player::Alice).unwrap(), Some(1));
    let mut solo =
        search("state n; solo; win if n == 0; move n + 1; move again n - 1", &[Value::from(0)]);
    assert_eq!(solo.length(&heaps(&[900]), Player::Alice).unwrap(), Some(900));
    // From 1 the mover wins at once, so the endless line behind it does not matter.
    let mut stall = search(
        "state n; move n + 1 if n > 0; move 0 if n == 0; move 1 if n == 0; move win if n == 1",
        &[Value::from(0)],
    );
    assert_eq!(stall.outcome(&heaps(&[0]), Player::Alice).unwrap(), Outcome::Draw);
}

#[test]
fn a_long_path_needs_no_call_stack() {
    let mut search = search("state n; move n - 1", &[Value::from(0)]);
    assert_eq!(search.length(&heaps(&[200_000]), Player::Alice).unwrap(), Some(200_000));
}

#[test]
fn grundy_values_are_refused_on_a_cycle() {
    let error = search("state n; move (n + 1) % 3", &[Value::from(0)])
        .grundy(&[Value::from(0)])
        .unwrap_err();
    assert!(error.message().contains("cycle"));
}

#[test]
fn compiled_code_gives_the_interpreters_options_in_every_built_in_game() {
    for (name, text) in GAMES {
        let (rules, budget) = (Arc::new(Rules::parse(name, text).unwrap()), Budget::new());
        let mut setting = Vec::new();
        for (at, variable) in rules.variables.iter().enumerate() {
            let text = match variable.domain.ty().to_string().as_str() {
                "[(int, int)]" => "(0, 1), (1, 2), (2, 0), (6, 7), (7, 8), (1, 0)".to_owned(),
                "[[int]]" => "[1, 1, 2], [1, 1, 0], [0, 1, 1]".to_owned(),
                "[int]" => "1, 2, 1".to_owned(),
                _ => if *name == "ruin" { 9 - at } else { 4 + at }.to_string(),
            };
            let given = rules.binding("test", &text, &variable.domain).unwrap();
            let expr = variable.default.as_ref().unwrap_or(&given);
            setting.push(Interpreter::new(&budget).eval(expr, &setting).unwrap());
        }
        let mut engines = [Engine::Compiled, Engine::Plain]
            .map(|engine| Explorer::new(&rules, &setting, engine, &budget));
        let mut pending = vec![(rules.position_of(&setting), Player::Alice)];
        for _ in 0..30 {
            let Some((position, mover)) = pending.pop() else { break };
            let [compiled, plain] = engines.each_mut().map(|explorer| {
                let node = explorer.node(&position, mover).unwrap();
                let mut options = explorer.expand(node).unwrap().clone();
                let target = |edge: edge::Edge| {
                    let node = edge.node();
                    let state = (node >= FIRST_NODE)
                        .then(|| (explorer.position(node), explorer.mover(node)));
                    (state, node.min(FIRST_NODE), edge.keeps_turn(), edge.continues())
                };
                (options.edges.drain(..).map(target).collect::<Vec<_>>(), options)
            });
            assert_eq!(compiled, plain, "{name} at {position:?}");
            pending.extend(plain.0.into_iter().rev().filter_map(|(state, ..)| state));
        }
    }
}

#[test]
fn a_range_that_is_cut_at_a_comparison_gives_the_interpreters_list() {
    let conditions = ["i OP k", "k OP i", "i OP 1", "i OP i", "i OP n", "i OP k + 1", "k OP n"];
    for (condition, op) in
        conditions.iter().flat_map(|c| ["<", "<=", "==", "!=", ">=", ">"].map(|op| (c, op)))
    {
        let condition = condition.replace("OP", op);
        let text = format!(
            "state a: [int], n\nmove ([if {condition} then i else len([j for j in 0..i]) + 9 for i in low..n], n) \
             for low in -2..4, k in [-2**63, -3, -1, 0, 1, 2, 3, 4, 2**63 - 1][..n * 3 + 2]"
        );
        let rules = Arc::new(Rules::parse("test", &text).unwrap());
        for n in 0..3 {
            let setting = [Value::list(Vec::new()), Value::from(n)];
            let [compiled, plain] = [Engine::Compiled, Engine::Plain].map(|engine| {
                let mut explorer = Explorer::new(&rules, &setting, engine, &Budget::new());
                let node = explorer.node(&setting, Player::Alice).unwrap();
                let edges = explorer.expand(node).unwrap().edges.clone();
                Vec::from_iter(edges.iter().map(|edge| explorer.position(edge.node())))
            });
            assert_eq!(compiled, plain, "{text} at n={n}");
        }
    }
}

#[test]
fn indexed_loops_and_invariants_give_the_interpreters_options() {
    const LINES: [&str; 8] = [
        "move b for (a, b, w) in edges if a == v",
        "move a + b - v for (a, b, w) in edges if (v == a or b == v) and w > 0",
        "move b for d in 0..1, (a, b, w) in reversed(edges) if w > 0 and a == v + d",
        "move b for (a, b, w) in edges if a == v or w == 0",
        "move b for (a, b, w) in edges if a == w",
        "move sum([b for (a, b, w) in edges if a == v]) % 6",
        "move t for t in [b for (a, b, w) in edges][v..] if t < max([w for (a, b, w) in edges])",
        "move b for (a, b, w) in edges if 6 / (w + 3 * b) > 0 and a == v",
    ];
    let mut rng = Rng::with_seed(11);
    for round in 0..200 {
        let lines = [LINES[round % 8], LINES[rng.usize(..8)]].join("\n");
        let text = format!("param edges: [(nat, nat, nat)]\nstate v\n{lines}");
        let rules = Arc::new(Rules::parse("test", &text).unwrap());
        let edge = |_| Value::tuple([6, 6, 3].map(|end| rng.i64(0..end).into()).to_vec());
        let setting = [Value::list((0..1 + round % 12).map(edge).collect()), Value::from(0)];
        let [compiled, plain] = [Engine::Compiled, Engine::Plain].map(|engine| {
            let mut explorer = Explorer::new(&rules, &setting, engine, &Budget::new());
            let options = |v| {
                let node = explorer.node(&[Value::from(v)], Player::Alice)?;
                explorer.expand(node).cloned()
            };
            (0..6).map(options).collect::<Result<Vec<_>>>().map_err(|error| error.kind())
        });
        assert_eq!(compiled, plain, "{text}\n{}", setting[0]);
    }
}
