//! A program that uses all of the released API. It must compile and pass as it stands for good,
//! so a later release only adds to it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use whowins::{Advice, Batch, Match, Move, Place};
use whowins::{
    Answer, Budget, Error, ErrorKind, Game, Law, Method, Quantity, Question, Race, Recurrence,
    Status, Table, Target, Verdict,
};

/// Compiles only if each type has the traits.
macro_rules! implement {
    ($($ty:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$ty>();)+
        };
    };
}

implement!(Answer, Budget, Error, Game, Law, Question, Race, Recurrence, Table, Verdict
    => Clone + Debug + Send + Sync);
implement!(ErrorKind, Method, Quantity, Status, Target => Copy + Debug + Eq + Send + Sync);
implement!(Verdict => Eq);
implement!(Quantity, Target => Hash);
implement!(Budget, Method => Default);
implement!(Status => Display);
implement!(Error => std::error::Error);

// A user may have stored these as numbers.
const _: () = {
    assert!(ErrorKind::BadInput as u8 == 0 && ErrorKind::FalseClaim as u8 == 1);
    assert!(ErrorKind::OutOfReach as u8 == 2);
    assert!(Method::Auto as u8 == 0 && Method::Search as u8 == 1 && Method::Plain as u8 == 2);
    assert!(Quantity::Outcome as u8 == 0 && Quantity::Grundy as u8 == 1);
    assert!(Quantity::Length as u8 == 2 && Quantity::Probability as u8 == 3);
    assert!(Quantity::Score as u8 == 4);
    assert!(Status::Computed as u8 == 0 && Status::Proved as u8 == 1);
    assert!(Status::Bounded as u8 == 2 && Status::Conjectured as u8 == 3);
    assert!(Target::Cpp as u8 == 0 && Target::Python as u8 == 1);
    assert!(Target::Rust as u8 == 2 && Target::Smtlib as u8 == 3);
};

fn bash(bindings: &str) -> Result<Question, Error> {
    Ok(Game::built_in("bash")?.question(bindings))
}

#[test]
fn games_and_errors() -> Result<(), Error> {
    let game: Game = Game::parse("state n; move n - 1")?;
    assert_eq!(game.warnings().collect::<Vec<&str>>(), [""; 0]);
    let error: Error = Game::parse("state n; move m").unwrap_err();
    let message: &str = error.message();
    assert_eq!(error.kind(), ErrorKind::BadInput);
    assert!(message.contains("`m`"), "{message}");
    Ok(())
}

#[test]
fn answers_and_options() -> Result<(), Error> {
    let game = Game::parse("state n; move take: n - t for t in 1..2")?;
    let answer: Answer = game.question("n=4").method(Method::Plain).bob_first().solve()?;
    assert_eq!((answer.value(), answer.status()), ("win", Status::Computed));
    assert_eq!((answer.best_move(), answer.best_move_label()), (Some("n=3"), Some("take")));
    let grundy = game.question("n=5").quantity(Quantity::Grundy).allow_conjecture();
    assert_eq!(grundy.clone().digits(1_u32).solve()?.value(), "2.0");
    assert_eq!(grundy.modulo("2").solve()?.value(), "0");
    Ok(())
}

#[test]
fn budgets() -> Result<(), Error> {
    let budget: Budget = Budget::new().time(Duration::from_secs(600)).memory(1_u64 << 30);
    let question = bash("k=2 n=1e7")?.method(Method::Plain).budget(budget.clone());
    budget.cancel();
    assert_eq!(question.solve().unwrap_err().kind(), ErrorKind::OutOfReach);
    Ok(())
}

#[test]
fn tables_and_counts() -> Result<(), Error> {
    let table: Table = bash("k=1 n=0..1")?.table()?;
    let names: &[String] = table.names();
    let cells: Vec<(Vec<String>, &str)> = table.cells().collect();
    assert_eq!(names, ["n"]);
    assert_eq!(cells, [(vec!["0".to_owned()], "lose"), (vec!["1".to_owned()], "win")]);
    assert_eq!(table.status(), Status::Computed);
    let sum: Answer = bash("k=2 n=0..9")?.count("lose", "n")?;
    assert_eq!(sum.value(), "18");
    Ok(())
}

#[test]
fn laws_claims_and_code() -> Result<(), Error> {
    let law: Law = Game::built_in("kayles")?.question("").quantity(Quantity::Grundy).law()?;
    let (_claim, proof): (Option<&str>, &[String]) = (law.claim(), law.proof());
    assert_eq!((law.period(), law.preperiod()), (Some(12_usize), Some("71".to_owned())));
    assert!(law.status() == Status::Proved && !proof.is_empty());
    let describe = |verdict: Verdict| match verdict {
        Verdict::Proved => "proved".to_owned(),
        Verdict::Refuted { counterexample, smallest: true, .. } => counterexample,
        Verdict::Unknown { reason, .. } => reason,
        _ => "other".to_owned(),
    };
    assert_eq!(describe(bash("k=2")?.prove("lose iff n % 3 == 0")?), "proved");
    assert_eq!(describe(bash("k=2")?.prove("lose iff n % 4 == 0")?), "n=3");
    let code: String = bash("k=2")?.export(Target::Python)?;
    assert!(code.contains("def "), "{code}");
    Ok(())
}

#[test]
fn races() -> Result<(), Error> {
    let budget = Budget::new();
    let race: Race = Race::new("HT", &["HH", "THH"], &budget)?;
    let wins: &[String] = race.wins();
    let ties: Vec<(&[usize], &str)> = race.ties().collect();
    assert_eq!(wins, ["1/4", "0"]);
    assert_eq!(ties, [(&[0, 1][..], "3/4")]);
    assert_eq!((race.mean(), race.variance()), (Some("6"), Some("22")));
    let reply: String = Race::best_reply("HT", "HTH", &budget)?;
    assert_eq!(reply, "HHT");
    Ok(())
}

#[test]
fn recurrences() -> Result<(), Error> {
    let budget = Budget::new();
    let terms = ["1", "3", "7", "15", "31", "63"].map(String::from);
    let law: Recurrence = Recurrence::guess(&terms, None::<&str>, &budget)?;
    let coefficients: Vec<String> = law.coefficients();
    let term: String = law.term("9", &budget)?;
    assert_eq!(coefficients, ["3", "-2"]);
    assert_eq!((law.spare_terms(), term.as_str()), (2_usize, "1023"));
    assert_eq!(law.closed_form(&budget)?, Some("2 * 2**n - 1".to_owned()));
    Ok(())
}

// Since 1.1.

implement!(Advice, Move, Place => Clone + Debug + Send + Sync);
implement!(Advice, Place => Eq);
implement!(Advice, Move => Display);

const _: () = {
    assert!(Quantity::Payoff as u8 == 5 && Quantity::Scores as u8 == 6);
    assert!(Quantity::Canonical as u8 == 7 && Quantity::Temperature as u8 == 8);
    assert!(Quantity::Mean as u8 == 9 && Quantity::Class as u8 == 10);
};

#[test]
fn places_and_advice() -> Result<(), Error> {
    let error = Game::parse("state n\nmove m").unwrap_err();
    let Some(Place { source, line, column, text, .. }) = error.place() else { panic!("no place") };
    assert_eq!((source.as_str(), line, column, text.as_str()), ("rules", 2_usize, 6_usize, "m"));
    let error = Game::built_in("hanoi-cyclic")?.question("").export(Target::Python).unwrap_err();
    let advice: &[Advice] = error.advice();
    assert!(advice.contains(&Advice::AllowConjecture));
    use Advice::*;
    let plain = [MoreTime, MoreMemory, AnyMethod, Digits, Summary, NoWinningMoves, Python];
    let others = [ExportSearch, Letters, FindLaw, Prove, Solve];
    let filled = [Modulo("7"), Quantity("length"), UpTo("9".to_owned())];
    assert!(plain.iter().chain(&others).chain(&filled).all(|each| !each.to_string().is_empty()));
    Ok(())
}

#[test]
fn moves_odds_and_evidence() -> Result<(), Error> {
    let answer = bash("k=3 n=6")?.winning_moves()?;
    let [only]: &[Move] = answer.moves() else { panic!("one move wins") };
    assert_eq!((only.position(), only.label(), only.value()), (Some("n=4"), None, None));
    assert!(!answer.explanation().is_empty());
    assert_eq!(answer.bounds(), None::<(&str, &str)>);
    assert_eq!(answer.odds().collect::<Vec<(&str, &str)>>(), []);
    let law = bash("")?.law()?;
    assert_eq!((law.evidence(), law.obstacle()), (&[] as &[String], None::<&str>));
    Ok(())
}

#[test]
fn batches() -> Result<(), Error> {
    let batch: Batch = bash("k=3")?.batch("8\n9")?;
    let warnings: &[Error] = batch.warnings();
    assert!(warnings.is_empty());
    let answers: Vec<Answer> = batch.solve()?;
    assert_eq!([answers[0].value(), answers[1].value()], ["lose", "win"]);
    Ok(())
}

#[test]
fn matches() -> Result<(), Error> {
    let mut game: Match = bash("k=3 n=6")?.play()?;
    game.seed(1_u64);
    assert_eq!((game.moves(9_usize)?.len(), game.hint()?.value()), (3, "win"));
    let (played, reply): (Move, Move) = (game.play("n=4")?, game.play_best()?);
    assert!(played.position() == Some("n=4") && reply.position().is_some());
    assert!(game.undo() && game.is_first_players_turn());
    assert_eq!((game.position(), game.points()), ("n=6".to_owned(), ["0", "0"].map(String::from)));
    assert_eq!((game.result()?, game.payoff()?), (None::<&str>, None::<String>));
    Ok(())
}
