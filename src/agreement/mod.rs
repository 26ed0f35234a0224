//! All methods must agree, on random rules over the whole language. See `docs/testing.md`.

mod case;
mod claims;
mod counts;
mod equation;
mod exported_searches;
mod exports;
mod far;
mod forms;
mod games;
mod grammar;
mod laws;
mod lists;
mod points;
mod printing;
mod searches;
mod strategy;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use case::Case;
use exports::Programs;
use fastrand::Rng;
use games::Game;
use grammar::Writer;
use laws::Proved;
use web_time::Instant;

use crate::error::ErrorKind;
use crate::export::Target;
use crate::rules::Player;

/// The quick run tries this many games, and then goes on until all of [`COMPARISONS`] have run.
const QUICK_GAMES: u64 = 50;
const MOST_QUICK_GAMES: u64 = 3000;
/// So many seeds go by between games on a list, whose laws take longer.
const LIST_INTERVAL: u64 = 6;
const COMPARISONS: [&str; 31] = [
    "far: proved score",
    "far: strategies",
    "plain search against the definition",
    "score against the definition",
    "scores against the definition",
    "payoff against the definition",
    "length against the definition",
    "compiled search",
    "other names and order",
    "sums",
    "partisan values",
    "forms against outcomes",
    "forms against Grundy values",
    "chance",
    "families",
    "table",
    "kernels: a table of fixed steps",
    "kernels: a sieve of the losing positions",
    "kernels: a table of positions",
    "laws: values far out",
    "laws: moves far out",
    "best moves to the end",
    "laws: best moves to the end",
    "claim lines: proved",
    "lists: induction",
    "lists: the Sprague-Grundy theorem",
    "lists: altered laws",
    "lists: independent items",
    "counts",
    "counts by a law",
    "exported to rust",
];

/// Runs all comparisons that apply to the game, and names them.
fn compare(
    game: &Game,
    origin: &str,
    writer: &mut Writer,
    programs: &mut Programs,
) -> BTreeSet<String> {
    let mover = if writer.chance(15) { Player::Bob } else { Player::Alice };
    let case = match Case::new(game, mover) {
        Ok(case) => case,
        Err(error) if error.kind() == ErrorKind::OutOfReach => {
            return ["dropped: too many positions, or none".to_owned()].into();
        }
        Err(_) => return ["dropped: not well formed".to_owned()].into(),
    };
    if case.fails {
        case.cover("with run-time errors");
    }
    searches::check(&case, game, writer);
    searches::check_batch(&case, writer);
    forms::check(&case, &mut Writer::new(writer.rng.clone()));
    tables::check(&case, writer);
    counts::check(&case, writer);
    let mut check_law = |proved: Proved, writer: &mut Writer| {
        proved.check(writer);
        counts::check_by_law(&proved, writer);
        programs.add(&proved, origin, writer);
    };
    if let Some(proved) = laws::find(&case, writer) {
        check_law(proved, writer);
    }
    if writer.chance(40)
        && let Some(claiming) = claims::with_claim(&case, game, writer)
    {
        if let Some(proved) = claims::proved(&claiming, writer) {
            check_law(proved, writer);
        }
        claiming.covered.borrow().iter().for_each(|comparison| case.cover(comparison));
    }
    let conjecture_time = setting("AGREEMENT_CONJECTURES").map(Duration::from_secs);
    far::check(&case, conjecture_time, &mut Writer::new(writer.rng.clone()));
    case.covered.into_inner()
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

#[test]
fn all_methods_agree() {
    let (seconds, first) = (setting("AGREEMENT_SECONDS"), setting("AGREEMENT_SEED"));
    let is_quick = (seconds, first) == (None, None);
    let targets = [Target::Rust, Target::Cpp, Target::Python];
    let mut programs = Programs::new(&targets[..if is_quick { 1 } else { 3 }]);
    let (mut coverage, mut faults) = (BTreeMap::<String, u64>::new(), Vec::new());
    let (started, mut games, mut goes_on) = (Instant::now(), 0, true);
    let missing = |coverage: &BTreeMap<String, u64>| {
        COMPARISONS.into_iter().find(|&each| !coverage.contains_key(each))
    };
    while goes_on {
        let seed = first.unwrap_or(0) + games;
        let mut writer = Writer::new(Rng::with_seed(seed));
        let game = Game::random(&mut writer);
        let on_list = seed.is_multiple_of(LIST_INTERVAL).then(|| lists::random_game(&mut writer));
        let origin = format!(
            "AGREEMENT_SEED={seed} with {}\n{}\n\n{}\n",
            game.bindings.join("  "),
            game.text(),
            on_list.as_deref().unwrap_or_default()
        );
        let compared = catch_unwind(AssertUnwindSafe(|| {
            let mut covered = compare(&game, &origin, &mut writer, &mut programs);
            covered.extend(
                on_list
                    .iter()
                    .flat_map(|text| lists::compare(text, &mut Writer::new(Rng::with_seed(seed)))),
            );
            covered
        }));
        match compared {
            Ok(covered) => {
                covered.into_iter().for_each(|each| *coverage.entry(each).or_default() += 1)
            }
            Err(_) => {
                println!("{origin}");
                faults.push(format!("seed {seed}"));
            }
        }
        games += 1;
        goes_on = match seconds {
            Some(seconds) => started.elapsed().as_secs() < seconds,
            None => {
                is_quick
                    && games
                        < if missing(&coverage).is_some() { MOST_QUICK_GAMES } else { QUICK_GAMES }
            }
        };
        if (programs.are_many() || !goes_on)
            && catch_unwind(AssertUnwindSafe(|| programs.run())).is_err()
        {
            faults.push(format!("code exported up to seed {seed}"));
        }
    }
    println!("{games:8} games in {} s", started.elapsed().as_secs());
    for (comparison, count) in &coverage {
        println!("{count:8} {comparison}");
    }
    assert!(faults.is_empty(), "the methods disagree: {faults:?}");
    assert_eq!(missing(&coverage).filter(|_| is_quick), None, "a comparison never ran");
}
