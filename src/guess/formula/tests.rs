use super::term::Unary;
use super::*;
use crate::rules::Rules;

/// The table of a function on a box. Names that start with `k` are parameters.
fn table(axes: &[(&str, i64, i64)], is_condition: bool, value: impl Fn(&[i64]) -> i64) -> Data {
    let mut data = Data {
        is_parameter: axes.iter().map(|axis| axis.0.starts_with('k')).collect(),
        is_condition,
        ..Data::default()
    };
    let mut points = vec![Vec::new()];
    for &(_, low, high) in axes {
        let longer = |point: Vec<i64>| (low..=high).map(move |n| [&point[..], &[n]].concat());
        points = points.into_iter().flat_map(longer).collect();
    }
    points.into_iter().for_each(|point| data.push(point.clone(), value(&point)));
    data
}

/// The formula's text, where `names` declares the columns.
fn guess(data: &Data, names: &str, vocabulary: Vocabulary) -> Option<String> {
    let mut guesser = Guesser::new(data);
    let mut round = |&effort| guesser.guess(vocabulary, effort, &Budget::new()).unwrap();
    let found = Effort::ROUNDS[..2].iter().find_map(&mut round)?;
    let rules = Rules::parse("test", &format!("state {names}; move win")).unwrap();
    let columns = Vec::from_iter((0..data.width()).map(|at| rules.variable(at)));
    Some(rules.print(&found.term.expr(&|at| Vec::clone(&columns).swap_remove(at))))
}

#[test]
fn finds_an_equation_between_two_terms() {
    let data = table(&[("a", 0, 40), ("b", 0, 40)], true, |p| {
        (Some(p[0].min(p[1])) == Unary::FloorPhi.apply((p[0] - p[1]).abs())).into()
    });
    assert_eq!(
        guess(&data, "a, b", Vocabulary::Golden).unwrap(),
        "min(a, b) == floor_phi(abs(a - b))"
    );
}

#[test]
fn folds_one_term_over_all_heaps() {
    let data = table(&[("k", 1, 5), ("a", 0, 9), ("b", 0, 9), ("c", 0, 9)], false, |p| {
        p[1..].iter().fold(0, |sum, heap| sum ^ (heap % (p[0] + 1)))
    });
    let expected = "(a % (k + 1)) xor (b % (k + 1)) xor (c % (k + 1))";
    assert_eq!(guess(&data, "k, a, b, c", Vocabulary::Binary).unwrap(), expected);
}

#[test]
fn lists_a_few_exceptions() {
    let data =
        table(&[("n", 0, 300)], true, |p| (p[0] % 3 == 0 || [13, 41].contains(&p[0])).into());
    assert_eq!(guess(&data, "n", Vocabulary::Linear).unwrap(), "n in [13, 41] or n % 3 == 0");
}

#[test]
fn finds_nothing_in_noise() {
    let data = table(&[("n", 0, 200)], true, |p| fastrand::Rng::with_seed(p[0] as u64).i64(0..2));
    assert_eq!(guess(&data, "n", Vocabulary::Linear), None);
}
