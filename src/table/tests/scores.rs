//! Tables of scores against the plain search.

use super::*;

#[test]
fn tables_of_scores_agree_with_the_plain_search() {
    const MOVES: [&str; 14] = [
        "move (a - #, b) score @ % # - #",
        "move (a, b - 1) score row[b]",
        "move (a - 1, b) score row[a - 1] if a > 0",
        "move (a - t, b) score t * # - @ for t in 1..15",
        "move (a - t, b - t) score # for t in 1..b",
        "move again (a - 1, (b + #) % 7) score @ - #",
        "move (a // 2, b + #) score # if a > 0 and b < 9",
        "move (a - 1, b) score 12 // (@ - #)",
        "move (b, a) score 1 if a > b + #",
        "move (a + 1, b) score 1 if a == #",
        "move (a, b - #) score 2 ** (15 * #)",
        "move win score @ - # if @ == #",
        "move (a - #, b - 1) score # if alice",
        "move (a - 1, b - #)",
    ];
    const OTHERS: [&str; 6] =
        ["", "", "solo", "where (@ + # * @) % 7 != #", "where a >= b - #", "lose if @ == #"];
    let (rng, budget, mut agreed) = (&mut Rng::with_seed(17), Budget::new(), 0);
    for _ in 0..400 {
        let moves = Vec::from_iter((0..rng.u8(1..4)).map(|_| pick(rng, &MOVES))).join("\n");
        let text = format!("{}\n{moves}\nmove (a - 9, b) score 1", pick(rng, &OTHERS));
        let text = fill(rng, &text, &["a", "b"]);
        let text = format!("let row = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]\nstate a, b\n{text}");
        let rules = parse(&text);
        let with_mover = |mut at: Vec<i64>| {
            at.extend(rules.traits.partisan.then_some(0));
            at
        };
        let corner = [rng.i64(0..40), rng.i64(0..14)];
        let setting = corner.map(Value::from);
        let plan = ScorePlan::new(&rules, &setting, &with_mover(corner.to_vec()), &budget);
        let Some(table) = plan.map(|plan| plan.fill(&budget).unwrap()) else { continue };
        for at in
            positions(&[0..=corner[0], 0..=corner[1]]).into_iter().filter(|_| rng.u8(..8) == 0)
        {
            let position = Vec::from_iter(at.iter().map(|&n| Value::from(n)));
            let is_legal = Interpreter::new(&budget).is_legal(&rules, &position).unwrap();
            match table.get(&with_mover(at.clone())) {
                Entry::Unknown => {}
                Entry::Illegal => assert!(!is_legal, "{text}\n{at:?}"),
                Entry::Lead(lead) => {
                    let mut search = Search::new(&rules, &setting, Engine::Plain, &budget);
                    let score =
                        search.score(&position, Player::Alice).ok().and_then(|s| s.points());
                    assert!(is_legal && score == Some(lead.into()), "{text}\n{at:?}");
                    agreed += 1;
                }
            }
        }
    }
    assert!(agreed > 1500, "{agreed}");
}
