use fastrand::Rng;

use super::*;
use crate::partisan::{Forms, Imported};
use crate::rules::{Effect, Interpreter, Outcome, Player, Scope, Slot};
use crate::search::{Engine, FormSearch, Search};

fn pick<'a>(options: &[&'a str], rng: &mut Rng) -> &'a str {
    options[rng.usize(..options.len())]
}

/// A game on a grid or a flat list, with what may break a symmetry or join two regions.
fn random_game(rng: &mut Rng) -> String {
    let (height, width) = *rng.choice(&[(1, 7), (1, 9), (2, 4), (3, 3), (2, 5)]).unwrap();
    let cells = height * width;
    let start = Vec::from_iter((0..cells).map(|_| [0, 0, 1, 2, 1][rng.usize(..5)]));
    let mut lines = vec![
        format!("state b: [{}] = {start:?}", pick(&["nat", "0..2"], rng)),
        format!(
            "let me = {}",
            pick(&["1", "if alice then 1 else 2", "if alice then 1 else 2"], rng)
        ),
        format!(
            "let near(i) = [j for j in 0..{cells} - 1 if abs(i / {width} - j / {width}) + abs(i % {width} - j % {width}) == 1]"
        ),
        format!("let run(i) = if i < {cells} and b[i] != 0 then 1 + run(i + 1) else 0"),
    ];
    for _ in 0..rng.usize(1..=2) {
        let (result, loops, guard) = *rng
            .choice(&[
                ("set(b, i, me)", "", "b[i] == 0"),
                ("set(b, i, me)", "", "b[i] == 0 and all([b[j] != 3 - me for j in near(i)])"),
                ("set(b, i, me)", "", "b[i] == 0 and any([b[j] == me for j in near(i)])"),
                ("set(b, i, me)", "", "b[i] == 0 and run(i + 1) % 2 == 0"),
                ("set(b, i, me, j, me)", ", j in near(i)", "b[i] == 0 and b[j] == 0"),
                ("set(b, i, 0, j, me)", ", j in near(i)", "b[i] == me and b[j] == 3 - me"),
                ("set(b, i, 0, j, b[i])", ", j in near(i)", "b[i] != 0 and b[j] == 0 and j > i"),
                ("set(b, i, t)", ", t in 0..b[i] - 1", "true"),
                (
                    "[if j == i or j in near(i) then 0 else b[j] for j in indices(b)]",
                    "",
                    "b[i] == me",
                ),
                ("again set(b, i, 0)", "", "b[i] == 2"),
                ("(if b[i] == 2 and b[0] == 0 then win else set(b, i, 0))", "", "b[i] > 0"),
            ])
            .unwrap();
        let odd = pick(
            &[
                "",
                "",
                "",
                " and i != 1",
                " and i % 2 == 0",
                " and b[2] != 1",
                " and count(b, 0) > 2",
            ],
            rng,
        );
        lines.push(format!("move {result} for i in indices(b){loops} if {guard}{odd}"));
    }
    let others = [
        "misere",
        "solo",
        "lose if any([b[i] == b[j] == 1 for i in indices(b), j in near(i)])",
        "win if b[0] == last(b) != 0",
        "draw if 0 not in b",
        "alice wins if sum([x == 1 for x in b]) >= 5",
        "where b[0] + b[1] != 3 or b[2] == 0",
        "lose if run(0) > 3",
    ];
    lines.extend((0..rng.usize(..4).saturating_sub(1)).map(|_| pick(&others, rng).to_owned()));
    lines.join("\n")
}

fn start(text: &str) -> Option<(Arc<Rules>, Vec<Value>)> {
    let rules = Arc::new(Rules::parse("board", text).ok()?);
    let scope = Scope::new(&rules);
    assert!(!scope.slots.contains(&Slot::Free));
    let interpreter = &mut Interpreter::new(&Budget::new());
    let setting = scope.setting(&[], interpreter).unwrap();
    interpreter.is_legal(&rules, &setting).unwrap().then_some((rules, setting))
}

/// Compares values and best moves along one random game. It returns whether the engine answered.
fn agrees(text: &str, budget: &Budget, rng: &mut Rng) -> bool {
    let Some((rules, mut setting)) = start(text) else { return false };
    let Some(mut solver) = solver(&rules, &setting, budget) else { return false };
    let mut plain = Search::new(&rules, &setting, Engine::Plain, &Budget::new());
    let interpreter = &mut Interpreter::new(budget);
    let mut plain_forms = FormSearch::new(&rules, &setting, Engine::Plain, &Budget::new());
    let (forms, mut imported) = (&mut Forms::new(&Budget::new()), Imported::default());
    let mut mover = Player::Alice;
    for played in 0..12 {
        let position = rules.position_of(&setting);
        let Some(outcome) = solver.outcome(&position, mover) else { return played > 0 };
        let place = format!("{text}\nat {} for {mover}", rules.show_position(&position));
        assert_eq!(
            outcome,
            plain.outcome(std::slice::from_ref(&position), mover).unwrap(),
            "{place}"
        );
        if let Some(value) = solver.grundy(&position) {
            assert_eq!(value, plain.grundy(&position).unwrap(), "{place}");
        }
        if let Some((own, form)) = solver.form(&position) {
            let found = forms.import(own, form, &mut imported);
            assert_eq!(found, plain_forms.form(&position, forms, true).unwrap(), "{place}");
        }
        let moves = interpreter.moves(&rules, &setting, mover).unwrap();
        if moves.is_empty() || interpreter.ending(&rules, &setting, mover).unwrap().is_some() {
            break;
        }
        let effects = Vec::from_iter(moves.iter().map(|found| &found.effect));
        let result = match effects[solver.best(&position, mover, &effects).expect(&place)] {
            Effect::Go { to, again, .. } => {
                let next = rules.next_mover(mover, *again);
                let theirs = plain.outcome(std::slice::from_ref(to), next).unwrap();
                if next == mover { theirs } else { theirs.opposite() }
            }
            Effect::End(outcome, _) => *outcome,
            other => panic!("{other:?}"),
        };
        assert_eq!(result, outcome, "the best move in {place}");
        let Some(Effect::Go { to, again, .. }) = rng.choice(effects) else { break };
        setting = rules.setting_at(&setting, to);
        mover = rules.next_mover(mover, *again);
    }
    true
}

#[test]
fn random_boards_agree_with_plain_search() {
    let games = std::env::var("BOARD_GAMES").map_or(120, |count| count.parse().unwrap());
    let mut answered = 0;
    for seed in 0..games {
        let rng = &mut Rng::with_seed(seed);
        answered += u64::from(agrees(&random_game(rng), &Budget::new(), rng));
    }
    assert!(2 * answered > games, "{answered}");
}

const CRAM: [&str; 4] = [
    "state b: [[\".#\"]] = repeat(repeat('.', 4), 3)
move set(b, p, '#', q, '#') for p in cells(b), q in neighbours(b, p) if b[p] == b[q] == '.'",
    "state b: [bool] = repeat(true, 12)
move set(b, i, false, j, false) for i in 0..11, j in [i + 4, i + 1] if j < 12 and (j > i + 1 or j % 4 > 0) and b[i] and b[j]",
    "state m = 0
move m | (d << i) for i in 0..10, d in [3, 17] if (if d == 3 then i % 4 < 3 else i < 8) and (m & (d << i)) == 0"
    ,
    "state m = 4095
move m - 2 ** i - 2 ** j for i in 0..11, j in [i + 4, i + 1] if (j > i + 1 or j % 4 > 0) and (m >> i) % 2 == 1 and ((m >> j) & 1) == 1",
];

#[test]
fn the_spelling_of_a_board_does_not_matter() {
    for text in CRAM {
        let (rules, setting) =
            start(text).unwrap_or_else(|| panic!("{:?}", Rules::parse("cram", text).err()));
        let mut solver = solver(&rules, &setting, &Budget::new()).expect(text);
        assert_eq!(solver.grundy(&setting), Some(1), "{text}");
        assert_eq!(solver.work().1, 3, "{text}");
        assert!(agrees(text, &Budget::new(), &mut Rng::with_seed(1)));
    }
}

#[test]
fn a_full_table_gives_the_same_answers() {
    let text = "state b: [0..2] = repeat(0, 12); draw if 0 not in b; move set(b, i, if alice then 1 else 2) for i in 0..11 if b[i] == 0
lose if any([0 != b[i] == b[i + d] == b[i + 2 * d] for i in 0..9, d in [1, 4] if (if d == 1 then i % 4 < 2 else i < 4)])";
    let (rules, setting) = start(text).unwrap();
    let [roomy, tight] = [1 << 30, 1 << 13].map(|bytes| {
        let mut solver = solver(&rules, &setting, &Budget::new().memory(bytes)).unwrap();
        (solver.outcome(&setting, Player::Alice).unwrap(), solver.work().0)
    });
    assert!(roomy.0 == tight.0 && roomy.1 < tight.1, "{roomy:?} {tight:?}");
}

#[test]
fn wide_boards_and_long_regions_agree() {
    let rng = &mut Rng::with_seed(1);
    for padding in [0, 25, 60] {
        let text = format!(
            "state b: [nat] = repeat(0, {padding}) ++ [1 + i % 2 for i in 0..13] ++ [0, 1, 2, 2]; let me = if alice then 1 else 2
move set(b, i, 0, j, me) for i in indices(b), j in [i - 1, i + 1] if b[i] == me and at(b, j) == 3 - me"
        );
        assert!(agrees(&text, &Budget::new(), rng));
    }
}

#[test]
fn the_first_move_of_a_puzzle_is_a_quickest_one() {
    let text = "solo; state b: [nat] = [4, 1, 3, 0, 2, 5]; win if b == [1, 2, 3, 4, 5, 0]
move set(b, i, b[j], j, 0) for i in 0..5, j in 0..5 if b[i] == 0 and abs(i / 3 - j / 3) + abs(i % 3 - j % 3) == 1";
    let (rules, setting) = start(text).unwrap();
    let mut solver = solver(&rules, &setting, &Budget::new()).unwrap();
    assert_eq!(solver.outcome(&setting, Player::Alice), Some(Outcome::Win));
    let moves = Interpreter::new(&Budget::new()).moves(&rules, &setting, Player::Alice).unwrap();
    let effects = Vec::from_iter(moves.iter().map(|found| &found.effect));
    let best = effects[solver.best(&setting, Player::Alice, &effects).unwrap()];
    let mut plain = Search::new(&rules, &setting, Engine::Plain, &Budget::new());
    let [before, after] = [&[setting][..], best.pieces()]
        .map(|parts| plain.length(parts, Player::Alice).unwrap().unwrap());
    assert_eq!(before, after + 1);
}
