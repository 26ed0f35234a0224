use std::sync::Arc;

use fastrand::Rng;

use super::blackout::Board;
use super::family::Finding;
use super::hanoi::{Hanoi, Peg};
use super::{Family, Figure, Game};
use crate::budget::Budget;
use crate::exact::Int;
use crate::rules::{
    Effect, Interpreter, Outcome, Player, Quantity, Rules, Scope, Slot, Value, Variable, library,
};
use crate::search::{Engine, Search};

fn game(name: &str) -> Arc<Rules> {
    Arc::new(Rules::parse(name, library::built_in(name).unwrap()).unwrap())
}

/// The scope with its first variables bound.
fn scope(rules: &Arc<Rules>, values: &[Value], mover: Player) -> Scope {
    let mut scope = Scope { mover, ..Scope::new(rules) };
    scope.slots.iter_mut().zip(values).for_each(|(slot, value)| *slot = Slot::Fixed(value.clone()));
    scope
}

fn finding(scope: &Scope, quantity: Quantity) -> Option<Finding> {
    let family = Family::of(&scope.rules).unwrap();
    family.answer(&scope.slots, scope.mover, quantity, None, &Budget::new()).unwrap()
}

fn pairs(pairs: &[(usize, usize)]) -> Value {
    let pair = |&(a, b): &(usize, usize)| Value::tuple(vec![(a as i64).into(), (b as i64).into()]);
    Value::list(pairs.iter().map(pair).collect())
}

/// Holds the family's value and move against the search, and gives the outcome.
fn check(scope: &Scope, quantity: Quantity) -> Outcome {
    let (Scope { rules, mover, .. }, budget) = (scope, Budget::new());
    let mut interpreter = Interpreter::new(&budget);
    let setting = scope.setting(&[], &mut interpreter).unwrap();
    let (found, place) = (finding(scope, quantity).unwrap(), rules.show_setting(&setting));
    let mut search = Search::new(rules, &setting, Engine::Plain, &budget);
    let start = [rules.position_of(&setting)];
    let outcome = search.outcome(&start, *mover).unwrap();
    let length = search.length(&start, *mover).unwrap();
    let expected = match quantity {
        Quantity::Length => length.map_or(Figure::NoLength, |moves| Figure::Number(moves.into())),
        Quantity::Grundy => Figure::Number(search.grundy(&start[0]).unwrap().into()),
        _ => Figure::Outcome(outcome),
    };
    assert_eq!((found.value, found.outcome), (expected, outcome), "{place}");
    if let Some(winning) = found.winning_moves.filter(|_| length != Some(0)) {
        assert_eq!(search.winning_moves(&start, *mover, 0).unwrap().0, winning.len(), "{place}");
    }
    let Some(best) = found.best_move else {
        assert_eq!(length, Some(0), "{place}");
        return outcome;
    };
    assert!(interpreter.moves(rules, &setting, *mover).unwrap().contains(&best), "{place}");
    let Effect::Go { to, .. } = best.effect else { panic!("{place}") };
    let (after, next) = ([to], rules.next_mover(*mover, false));
    let kept = if next == *mover { outcome } else { outcome.opposite() };
    assert_eq!(search.outcome(&after, next).unwrap(), kept, "{place}");
    if quantity == Quantity::Length {
        assert_eq!(search.length(&after, next).unwrap(), length.map(|moves| moves - 1), "{place}");
    }
    outcome
}

#[test]
fn the_chase_matches_search_whoever_starts() {
    let (rules, mut rng, mut draws) = (game("chase"), Rng::with_seed(1), 0);
    for round in 0..400 {
        let (size, reach) = (rng.usize(1..10), rng.usize(1..5));
        let mut labels: Vec<usize> = (1..=size).collect();
        rng.shuffle(&mut labels);
        let mut tree = || {
            let edge = |at: usize| (labels[at], labels[rng.usize(at.saturating_sub(reach)..at)]);
            pairs(&(1..size).map(edge).collect::<Vec<_>>())
        };
        let (red, blue) = (tree(), tree());
        let [x, y] = [(); 2].map(|()| rng.i64(1..=size as i64).into());
        let mover = [Player::Alice, Player::Bob][round % 2];
        let outcome = check(&scope(&rules, &[red, blue, x, y], mover), Quantity::Length);
        draws += usize::from(outcome == Outcome::Draw);
    }
    assert!((30..300).contains(&draws), "{draws}");
}

#[test]
fn blackout_matches_search() {
    let (rules, mut rng, mut wins) = (game("blackout"), Rng::with_seed(2), 0);
    for _ in 0..50 {
        let (height, width) = [(1, 1), (1, 3), (3, 1), (2, 3), (4, 2), (3, 3)][rng.usize(..6)];
        let mut cell = |_| [0, 2, 1][rng.usize(..14).min(2)].into();
        let rows = (0..height).map(|_| Value::list((0..width).map(&mut cell).collect()));
        let scope = scope(&rules, &[Value::list(rows.collect())], Player::Alice);
        wins += usize::from(check(&scope, Quantity::Grundy) == Outcome::Win);
    }
    assert!(wins > 3, "{wins}");
}

fn is_joined(cells: &[Vec<bool>]) -> bool {
    let (mut unseen, mut pending) = (cells.to_vec(), vec![(0usize, 0usize)]);
    let goal = (cells.len() - 1, cells[0].len() - 1);
    while let Some((r, c)) = pending.pop() {
        if unseen.get_mut(r).and_then(|row| row.get_mut(c)).is_some_and(std::mem::take) {
            pending.extend([
                (r + 1, c),
                (r, c + 1),
                (r.wrapping_sub(1), c),
                (r, c.wrapping_sub(1)),
            ]);
        }
    }
    cells[goal.0][goal.1] && !unseen[goal.0][goal.1]
}

#[test]
fn the_walk_along_the_wall_matches_a_flood() {
    let (mut rng, mut joined) = (Rng::with_seed(4), 0);
    for _ in 0..3000 {
        let (height, width) = (rng.usize(1..16), rng.usize(1..16));
        let mut row = |_| (0..width).map(|_| rng.u8(..10) < 7).collect();
        let mut cells: Vec<Vec<bool>> = (0..height).map(&mut row).collect();
        let mut board = Board::new(cells[0].iter().copied());
        cells[1..].iter().for_each(|row| board.push_row(row.iter().copied()));
        let blackout = board.solve(&Budget::new()).unwrap();
        let parity = is_joined(&cells).then_some((height + width - 1) % 2);
        assert_eq!(blackout.path.map(|length| length % 2), parity, "{cells:?}");
        if let Some((row, column)) = blackout.spare_cell {
            assert!(std::mem::take(&mut cells[row][column]) && is_joined(&cells), "{cells:?}");
            joined += 1;
        } else {
            assert!(blackout.path.is_none_or(|length| length == blackout.whites), "{cells:?}");
        }
    }
    assert!(joined > 300, "{joined}");
}

#[test]
fn the_piece_game_matches_search() {
    let (rules, mut rng) = (game("piece"), Rng::with_seed(3));
    for _ in 0..400 {
        let n = rng.i64(1..15);
        let setting = [rng.i64(1..6), n, (n + rng.i64(-3..4)).max(1)].map(Value::from);
        check(&scope(&rules, &setting, Player::Alice), Quantity::Outcome);
    }
}

#[test]
fn hanoi_matches_search() {
    let rules = game("hanoi-priority");
    for (at, order) in all_orders().iter().enumerate().step_by(13) {
        let setting = [pairs(order), (at as i64 % 4 + 1).into()];
        check(&scope(&rules, &setting, Player::Alice), Quantity::Length);
    }
}

#[test]
fn a_theorem_declines_where_its_preconditions_fail() {
    let order = "[(0,1), (0,2), (1,0), (1,2), (2,0), (2,1)]";
    for (name, values) in [
        ("chase", "[(1,2), (2,1)]; [(1,2), (2,3)]; 1; 3"),
        ("chase", "[(1,2), (3,3)]; [(1,2), (2,3)]; 1; 3"),
        ("chase", "[(1,2)]; [(1,2), (2,3)]; 1; 3"),
        ("chase", "[(0,1)]; [(1,2)]; 1; 2"),
        ("chase", "[(1,2)]; [(1,2)]; 3; 2"),
        ("blackout", "[[1, 1], [1]]"),
        ("blackout", "[[]]"),
        ("piece", "0; 3; 3"),
        ("hanoi-priority", "[(0,1), (0,2)]; 2"),
        ("hanoi-priority", &format!("{order}; 2; [1, 0]")),
        ("hanoi-priority", &format!("{order}; 2; [0, 0, 0]")),
        ("hanoi-priority", &format!("{order}; 2; [0, 0]; 0")),
    ] {
        let rules = game(name);
        let value = |(text, variable): (&str, &Variable)| {
            let expr = rules.binding("value", text, &variable.domain).unwrap();
            Interpreter::new(&Budget::new()).eval(&expr, &[]).unwrap()
        };
        let setting: Vec<_> = values.split("; ").zip(&rules.variables).map(value).collect();
        let scope = scope(&rules, &setting, Player::Alice);
        assert!(finding(&scope, Quantity::Outcome).is_none(), "{name}: {values}");
    }
}

#[test]
fn a_family_is_known_by_its_form_and_not_its_wording() {
    let family =
        |text: &str| Some(Family::of(&Arc::new(Rules::parse("mine", text).unwrap()))?.game);
    let mine = "param 步 >= 1 = 2; state a >= 1, b >= 1
move (a - 步, b - 步); move (a, b - 1); move south: (a - 1, b)";
    assert_eq!(family(mine), Some(Game::Piece));
    let reworded = Arc::new(Rules::parse("mine", mine).unwrap());
    check(&scope(&reworded, &[2, 2, 1].map(Value::from), Player::Alice), Quantity::Outcome);
    for (old, new) in [("b >= 1", "b >= 0"), ("b - 1", "b - 2"), ("a - 1, b", "a, b - 1")] {
        assert_eq!(family(&mine.replace(old, new)), None, "{new}");
    }
    for extra in ["misere", "solo", "where a != 5", "win if a == 5"] {
        assert_eq!(family(&format!("{mine}\n{extra}")), None, "{extra}");
    }
    let hanoi = library::built_in("hanoi-priority").unwrap();
    assert_eq!(family(&hanoi.replace("peg", "rod")), Some(Game::Hanoi));
    assert_eq!(family(&hanoi.replace("[0 for disc", "[1 for disc")), None);
}

fn all_orders() -> Vec<Vec<(Peg, Peg)>> {
    let nth = |mut code: usize| {
        let mut left = vec![(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
        let mut take = |count: usize| {
            let at = code % count;
            code /= count;
            left.remove(at)
        };
        (1..=6).rev().map(&mut take).collect()
    };
    (0..720).map(nth).collect()
}

/// The number of moves and the final peg, by making every move.
fn simulate(order: &[(Peg, Peg)], discs: usize) -> (Int, Peg) {
    let mut pegs = [(0..discs).rev().collect::<Vec<_>>(), Vec::new(), Vec::new()];
    let (mut last, mut moves) = (discs, 0);
    loop {
        let top = |peg: Peg| pegs[peg].last().copied().unwrap_or(discs);
        let &(from, to) = order.iter().find(|&&(a, b)| top(a) < top(b) && top(a) != last).unwrap();
        last = pegs[from].pop().unwrap();
        pegs[to].push(last);
        moves += 1;
        if to != 0 && pegs[to].len() == discs {
            return (moves.into(), to);
        }
    }
}

#[test]
fn all_720_hanoi_orders_match_simulation() {
    let (budget, mut formulas) = (Budget::new(), std::collections::BTreeMap::new());
    for order in all_orders() {
        let law = Hanoi::new(&order).unwrap();
        for discs in 1..=6 {
            let length = law.length(&discs.into(), None, &budget).unwrap();
            assert_eq!(
                (length, law.final_peg(&discs.into())),
                simulate(&order, discs),
                "{order:?}"
            );
        }
        *formulas.entry(law.formula("n")).or_insert(0) += 1;
    }
    let expected = [("2 * 3**(n - 1) - 1", 360), ("2**n - 1", 180), ("3**(n - 1)", 180)];
    assert_eq!(Vec::from_iter(formulas), expected.map(|(text, count)| (text.to_owned(), count)));
}
