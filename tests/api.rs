//! The library's answers beyond a bare value: errors, odds, evidence, batches and play.

use whowins::{Advice, Budget, Error, ErrorKind, Game, Method, Status};

#[test]
fn an_error_has_its_place() {
    let place = Game::parse("state stones\nmove stoens - 1").unwrap_err().place().unwrap();
    assert_eq!((place.source.as_str(), place.line, place.column), ("rules", 2, 6));
    assert_eq!(place.text, "stoens");
}

#[test]
fn advice_names_no_flag() -> Result<(), Error> {
    let question = Game::built_in("bash")?.question("k=2 n=1e7").method(Method::Plain);
    let error = question.budget(Budget::new().memory(1 << 20)).solve().unwrap_err();
    assert!(error.advice().contains(&Advice::MoreMemory), "{error}");
    assert!(!error.to_string().contains("--"), "{error}");
    Ok(())
}

#[test]
fn a_game_of_chance_gives_its_odds_and_the_values_of_its_moves() -> Result<(), Error> {
    let rules = "solo; state n = 0
move bold: random d in 1..4: (if d == 1 then 1 else 2) if n == 0
move safe: random d in 1..2: d if n == 0
win if n == 1";
    let answer = Game::parse(rules)?.question("").solve()?;
    let moves: Vec<_> = answer.moves().iter().map(|each| (each.label(), each.value())).collect();
    assert_eq!((answer.value(), answer.best_move_label()), ("1/2", Some("safe")));
    assert!(moves.contains(&(Some("bold"), Some("1/4"))), "{moves:?}");
    let without_choice = Game::parse(&rules.replace("move safe", "# move safe"))?;
    assert_eq!(Vec::from_iter(without_choice.question("").solve()?.odds()), [("lose", "3/4")]);
    Ok(())
}

#[test]
fn bounds_enclose_the_value() -> Result<(), Error> {
    let answer = Game::built_in("pig")?.question("goal=20").digits(4).solve()?;
    let (low, high) = answer.bounds().unwrap();
    let [low, value, high] = [low, answer.value(), high].map(|text| text.parse::<f64>().unwrap());
    assert_eq!(answer.status(), Status::Bounded);
    assert!(low <= high && (low - value).abs() < 1e-4 && (high - value).abs() < 1e-4);
    Ok(())
}

#[test]
fn a_conjecture_has_evidence_and_no_proof() -> Result<(), Error> {
    let law = Game::built_in("nim")?.question("").law()?;
    assert!(law.evidence().is_empty() && law.obstacle().is_none());
    let law = Game::built_in("euclid")?.question("").law()?;
    assert_eq!(law.status(), Status::Conjectured);
    assert!(law.proof().is_empty() && !law.evidence().is_empty() && law.obstacle().is_some());
    Ok(())
}

#[test]
fn a_batch_warns_and_names_the_line_that_fails() -> Result<(), Error> {
    let question = Game::built_in("bash")?.question("");
    let batch = question.batch("n,k,id\r\n9,3,7\r\n")?;
    assert!(batch.warnings()[0].message().contains("`id`"));
    assert_eq!(batch.solve()?[0].best_move(), Some("n=8"));
    let error = question.batch("3 8\n0 8")?.solve().unwrap_err();
    assert!(error.message().contains("line 2"), "{error}");
    Ok(())
}

#[test]
fn a_match_takes_numbers_refuses_wrong_moves_and_undoes() -> Result<(), Error> {
    let mut game = Game::built_in("bash")?.question("k=3 n=6").play()?;
    assert_eq!(game.hint()?.best_move(), Some("n=4"));
    assert_eq!(game.play("n=1").unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(game.moves(9)?[1].to_string(), "to n=4");
    assert_eq!(game.play("2")?.position(), Some("n=4"));
    game.play_best()?;
    assert!(game.undo() && !game.undo());
    assert!(game.is_first_players_turn() && game.position() == "n=6");
    while game.result()?.is_none() {
        game.play_best()?;
    }
    assert_eq!(game.result()?, Some("win"));
    assert!(game.play_best().is_err());
    Ok(())
}

#[test]
fn best_play_on_both_sides_scores_the_value_or_draws_by_repetition() -> Result<(), Error> {
    for (rules, result, points) in [
        ("state n = 5; move n - t score t * t for t in 1..2", "win", ["5", "4"]),
        ("state n = 0; move 1 - n", "draw", ["0", "0"]),
    ] {
        let mut game = Game::parse(rules)?.question("").play()?;
        while game.result()?.is_none() {
            game.play_best()?;
        }
        assert_eq!((game.result()?, game.points()), (Some(result), points.map(String::from)));
    }
    Ok(())
}

#[test]
fn a_method_does_not_change_what_is_exported() -> Result<(), Error> {
    let question = Game::built_in("bash")?.question("").method(Method::Search);
    assert!(question.export(whowins::Target::Python)?.contains("n % (k + 1)"));
    Ok(())
}
