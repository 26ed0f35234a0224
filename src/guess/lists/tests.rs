use std::sync::Arc;
use std::time::Duration;

use super::features::Features;
use super::grammar::{Context, Purpose};
use super::sources::sources;
use crate::budget::Budget;
use crate::guess::columns::Columns;
use crate::guess::{Goal, find};
use crate::prove::conjecture::{Sampler, Size};
use crate::rules::{Claim, Interpreter, Rules, Scope, Statement};

fn scope(text: &str) -> Scope {
    Scope::new(&Arc::new(Rules::parse("game", text).unwrap()))
}

#[test]
fn each_feature_has_the_values_of_its_printed_formula() {
    let budget = &Budget::new();
    let interpreter = &mut Interpreter::new(budget);
    for (declarations, most) in [
        ("param k in 1..3; state a: [nat]", 30_000),
        ("state a: [int]; given len(a) >= 2", 4000),
        ("state a: [\"ab\"]", 2000),
        ("state a: [(nat, nat)]", 3000),
        ("param b: [nat]; state a: [nat]; where len(a) == len(b)", 3000),
        ("state a: [[\".#\"]]", 2000),
        ("state a: [[0..9]]", 2000),
        ("state a: [bool]", 300),
    ] {
        let scope = &scope(&format!("{declarations}; move a"));
        let mut sampler = Sampler::new(scope, 1, budget);
        let size = |at: usize| Size { number: 9, length: at % 8, is_skewed: false };
        let settings = Vec::from_iter((0..32).filter_map(|at| sampler.draw(size(at))));
        let settings = &Vec::from_iter(settings.iter().map(Vec::as_slice));
        let context = Context {
            settings,
            examples: &[],
            names: &Columns::of(scope, budget).expressions,
            constants: &[3, 97],
            purpose: Purpose { is_provable: false, is_amount: true },
        };
        let (recipes, features) =
            Features::list(sources(scope, settings, interpreter), &context, most, budget).unwrap();
        assert!(features.len() >= most, "{declarations}: {}", features.len());
        for (at, feature) in features.iter().enumerate().filter(|(at, _)| *at < 1000 || at % 7 == 0)
        {
            let built = Claim::new(&scope.rules, Statement::Length(recipes.expr(at)), None);
            let parsed = scope.rules.claim(built.text()).unwrap_or_else(|error| panic!("{error}"));
            for (setting, &value) in settings.iter().zip(&feature.values) {
                let printed = interpreter.eval(parsed.formula(), setting).ok();
                let place = scope.rules.show_setting(setting);
                assert_eq!(printed, Some(i64::from(value).into()), "{} at {place}", built.text());
            }
        }
    }
}

fn law(text: &str) -> (bool, String) {
    let scope = &scope(text);
    let budget = &Budget::new().time(Duration::from_secs(600));
    let goal = Goal { formula: true, conjecture: true };
    let law = find(scope, scope.rules.own_quantity(), goal, budget)
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    (law.proof().is_some(), law.claim_texts().join("; "))
}

#[test]
fn laws_of_folds_are_found_and_proved() {
    for (game, expected) in [
        (
            "state h: [nat]; move set(h, i, t) for i in indices(h), t in 0..h[i] - 1",
            "lose iff nimsum(h) == 0",
        ),
        (
            "state s: [\"01\"]; move s[..i - 1] ++ s[i + 2..] for i in 0..len(s) - 2 if s[i] != s[i + 1]",
            "lose iff min(count(s, '0'), count(s, '1')) % 2 == 0",
        ),
        (
            "state a: [nat]; move remove(a, i) for i in indices(a) if a[i] % 2 == (if alice then 1 else 0)",
            "lose iff len(a) / 2 >= sum([x % 2 for x in a])",
        ),
    ] {
        assert_eq!(law(game), (true, expected.to_owned()));
    }
}

#[test]
fn other_laws_are_conjectured_in_an_editorial_s_words() {
    for (game, expected) in [
        (
            "state a: [nat]; move [c for c in remove(a, i) if c >= a[i]] for i in indices(a)",
            "lose iff sum([x % 2 for x in multiplicities(a)]) == 0",
        ),
        (
            "state a: [nat]; move remove(a, i) score a[i] for i in indices(a)",
            "score == alternating_sum(reversed(sorted(a)))",
        ),
        (
            "param a: [1..], b: [1..]; state top = 0; given len(a) > 0 and len(b) > 0\n\
             move x for x in (if alice then a else b) if x > top",
            "lose iff max(a) < max(b)",
        ),
    ] {
        assert_eq!(law(game), (false, expected.to_owned()));
    }
}
