use std::collections::HashMap;

use fastrand::Rng;

use super::up_star::simplest_between;
use super::*;
use crate::budget::Budget;
use crate::exact::Fraction;

fn forms() -> Forms {
    Forms::new(&Budget::new())
}

fn fraction(text: &str) -> Fraction {
    text.parse().unwrap()
}

/// Games as trees, which are not simplified. A game is its place here.
#[derive(Default)]
struct Plain {
    games: Vec<[Vec<usize>; 2]>,
    results: HashMap<(Vec<(usize, bool)>, usize), bool>,
}

impl Plain {
    fn random(&mut self, depth: u32, is_all_small: bool, rng: &mut Rng) -> usize {
        let least = u32::from(is_all_small && depth > 0 && rng.u8(..4) > 0);
        let most = if is_all_small { 2 * least } else { depth.min(2) };
        let options = [(); 2].map(|()| {
            (0..rng.u32(least..=most)).map(|_| self.random(depth - 1, is_all_small, rng)).collect()
        });
        self.games.push(options);
        self.games.len() - 1
    }

    fn form(&self, game: usize, forms: &mut Forms) -> Form {
        let options = (self.games[game].each_ref())
            .map(|side| side.iter().map(|&option| self.form(option, forms)).collect());
        forms.of(options).unwrap()
    }

    /// Whether the side wins a sum of games, some of them negated, if it moves first.
    fn wins(&mut self, sum: &[(usize, bool)], side: usize) -> bool {
        if let Some(&known) = self.results.get(&(sum.to_vec(), side)) {
            return known;
        }
        let wins = sum.iter().enumerate().any(|(at, &(game, is_negated))| {
            self.games[game][side ^ usize::from(is_negated)].clone().into_iter().any(|option| {
                let mut after = sum.to_vec();
                after[at].0 = option;
                !self.wins(&after, 1 - side)
            })
        });
        self.results.insert((sum.to_vec(), side), wins);
        wins
    }

    fn class(&mut self, sum: &[(usize, bool)]) -> Class {
        Class::new([0, 1].map(|side| self.wins(sum, side)))
    }
}

/// Forms whose options are earlier ones, so that they are hotter and more varied than small trees.
fn varied(forms: &mut Forms, count: usize, rng: &mut Rng) -> Vec<Form> {
    let mut pool = Vec::from_iter(
        ["-3", "-1", "-1/2", "0", "0", "1/4", "1", "2"].map(|text| forms.number(fraction(text))),
    );
    for _ in 0..count {
        let early = pool.len().min(rng.usize(8..40));
        let options =
            [(); 2].map(|()| (0..rng.u8(1..3)).map(|_| pool[rng.usize(..early)]).collect());
        pool.push(forms.of(options).unwrap());
    }
    pool
}

#[test]
fn order_negatives_and_sums_agree_with_play_of_the_difference() {
    let (forms, rng) = (&mut forms(), &mut Rng::with_seed(1));
    let (mut equal, mut equal_sums) = (0, 0);
    for round in 0..3000 {
        let mut plain = Plain::default();
        let games = [(); 3].map(|()| plain.random(rng.u32(1..=4), round % 3 == 0, rng));
        let [a, b, c] = games.map(|game| plain.form(game, forms));
        let class = plain.class(&[(games[0], false), (games[1], true)]);
        let difference = forms.difference(a, b).unwrap();
        assert_eq!(forms.class(difference).unwrap(), class);
        assert_eq!(forms.is_at_most(a, b).unwrap(), !class.wins(0));
        assert_eq!([a == b, difference == ZERO], [class == Class::Previous; 2]);
        equal += usize::from(a == b);
        let class = plain.class(&[(games[0], false), (games[1], false), (games[2], true)]);
        let sum = forms.sum(a, b).unwrap();
        assert_eq!(forms.is_at_most(c, sum).unwrap(), !class.wins(1));
        assert_eq!(sum == c, class == Class::Previous);
        equal_sums += usize::from(sum == c);
    }
    assert!(equal > 100 && equal_sums > 50, "{equal} {equal_sums}");
}

#[test]
fn equal_values_have_one_number_and_one_text_in_any_store() {
    let (own, other, rng) = (&mut forms(), &mut forms(), &mut Rng::with_seed(2));
    let mut pool = varied(own, 300, rng);
    rng.shuffle(&mut pool);
    let (mut imported, mut texts) = (Imported::default(), HashMap::new());
    for three in pool.windows(3) {
        let first = own.sum(three[0], three[1]).unwrap();
        let total = own.sum(first, three[2]).unwrap();
        let copies = three.iter().rev().map(|&form| other.import(own, form, &mut imported));
        let copy = Sum::new(copies.collect()).total(other).unwrap();
        assert_eq!(other.import(own, total, &mut imported), copy);
        let text = own.text(total).unwrap();
        assert_eq!(other.text(copy).unwrap(), text);
        assert_eq!(*texts.entry(text).or_insert(total), total);
    }
}

/// The game cooled by a tax, straight from the definition: its Left and Right stops there.
fn taxed_stops(forms: &mut Forms, form: Form, tax: &Fraction, step: &Fraction) -> [Fraction; 2] {
    if forms.stop(form, 0) == forms.stop(form, 1) {
        return [0, 1].map(|side| forms.stop(form, side).clone());
    }
    let mut reached = Fraction::ZERO;
    loop {
        let [left, right] = [0, 1].map(|side| {
            let options = forms.options(form, side).to_vec().into_iter();
            let stops = options.map(|option| taxed_stops(forms, option, &reached, step));
            let stops = stops.map(|both| both[1 - side].clone());
            if side == 0 {
                stops.max().unwrap() - &reached
            } else {
                stops.min().unwrap() + &reached
            }
        });
        if left <= right || reached == *tax {
            return [left, right];
        }
        reached += step;
    }
}

#[test]
fn thermographs_agree_with_cooling_step_by_step_and_means_add_up() {
    let (forms, rng) = (&mut forms(), &mut Rng::with_seed(3));
    let (pool, step) = (varied(forms, 80, rng), fraction("1/32"));
    let mut hot = 0;
    for pair in pool.windows(2) {
        let [a, b] = [pair[0], pair[1]].map(|form| forms.thermograph(form).unwrap());
        hot += usize::from(a.temperature > Fraction::ZERO);
        for tax in ["0", "1/4", "3/4", "3/2"].map(fraction) {
            let expected = taxed_stops(forms, pair[0], &tax, &step);
            assert_eq!(a.walls.each_ref().map(|wall| wall.at(&tax)), expected);
            assert_eq!(expected[0] == expected[1], tax >= a.temperature);
        }
        let sum = forms.sum(pair[0], pair[1]).unwrap();
        let both = forms.thermograph(sum).unwrap();
        assert_eq!(both.mean, &a.mean + &b.mean);
        assert!(both.temperature <= a.temperature.clone().max(b.temperature.clone()));
    }
    assert!(hot > 15, "{hot}");
}

#[test]
fn atomic_weights_add_up() {
    let (forms, rng) = (&mut forms(), &mut Rng::with_seed(4));
    let mut heavy = 0;
    for _ in 0..500 {
        let mut plain = Plain::default();
        let [a, b] =
            [(); 2].map(|()| plain.random(5, true, rng)).map(|game| plain.form(game, forms));
        let sum = forms.sum(a, b).unwrap();
        let [a, b, both] = [a, b, sum].map(|form| forms.atomic_weight(form).unwrap().unwrap());
        assert_eq!(forms.sum(a, b).unwrap(), both);
        if *forms.stop(both, 1) >= fraction("2") && forms.stop(both, 0) == forms.stop(both, 1) {
            assert_eq!(forms.class(sum).unwrap(), Class::Left);
            heavy += 1;
        }
    }
    assert!(heavy > 5, "{heavy}");
}

#[test]
fn bounds_on_a_sum_agree_with_its_canonical_form() {
    let (forms, rng) = (&mut forms(), &mut Rng::with_seed(5));
    let mut plain = Plain::default();
    let small = Vec::from_iter((0..60).map(|_| plain.random(4, true, rng)));
    let pools =
        [varied(forms, 60, rng), small.iter().map(|&game| plain.form(game, forms)).collect()];
    let mut by_bounds = [0, 0];
    for round in 0..600 {
        let pool = &pools[round % 2];
        let parts = Vec::from_iter((0..rng.u8(1..6)).map(|_| pool[rng.usize(..pool.len())]));
        let total = parts.iter().fold(ZERO, |sum, &part| forms.sum(sum, part).unwrap());
        let (class, side) = (forms.class(total).unwrap(), rng.usize(..2));
        let mut sum = Sum::new(parts.clone());
        assert_eq!(sum.class(forms).unwrap(), class);
        by_bounds[round % 2] += usize::from(sum.known_total().is_none());
        let mut moves = Vec::new();
        for &part in &parts {
            moves.extend(forms.options(part, side).iter().map(|&option| (part, option)));
        }
        let best = sum.best(forms, side, &moves).unwrap();
        assert_eq!(best.is_some(), !moves.is_empty());
        for (at, &(part, option)) in moves.iter().enumerate() {
            let rest = forms.difference(total, part).unwrap();
            let after = forms.sum(rest, option).unwrap();
            let wins = !forms.wins(after, 1 - side).unwrap();
            assert_eq!(Sum::new(parts.clone()).wins_by(forms, side, moves[at]).unwrap(), wins);
            assert!(best != Some(at) || wins == class.wins(side));
        }
    }
    assert!(by_bounds[0] > 30 && by_bounds[1] > 10, "{by_bounds:?}");
}

#[test]
fn the_simplest_number_is_the_first_born_in_the_gap() {
    let mut born = vec![Fraction::ZERO];
    for _ in 0..7 {
        let mut sorted = born.clone();
        sorted.sort();
        born.extend([&sorted[0] - Fraction::ONE, sorted.last().unwrap() + Fraction::ONE]);
        born.extend(sorted.windows(2).map(|pair| (&pair[0] + &pair[1]) / fraction("2")));
    }
    for low in &born[..63] {
        for high in born[..63].iter().filter(|&high| high > low) {
            let first = born.iter().find(|&number| low < number && number < high);
            assert_eq!(Some(&simplest_between(Some(low), Some(high))), first);
        }
    }
}

#[test]
fn forms_are_written_as_cgsuite_writes_them() {
    let forms = &mut forms();
    let [zero, one, two, three, minus_one, minus_two] =
        ["0", "1", "2", "3", "-1", "-2"].map(|text| forms.number(fraction(text)));
    let mut named = |left: &[Form], right: &[Form], text: &str| {
        let form = forms.of([left.to_vec(), right.to_vec()]).unwrap();
        assert_eq!(forms.text(form).unwrap(), text);
        form
    };
    let star = named(&[zero], &[zero], "*");
    let up = named(&[zero], &[star], "^");
    let up_star = named(&[zero, star], &[zero], "^*");
    let double_up_star = named(&[zero], &[up], "^^*");
    named(&[zero], &[up_star], "^^");
    named(&[zero], &[double_up_star], "^3");
    named(&[star], &[zero], "v");
    named(&[zero, star], &[zero, star], "*2");
    named(&[minus_two], &[minus_one], "-3/2");
    named(&[one], &[minus_one], "+-1");
    let one_star = named(&[one], &[one], "1*");
    let minus_one_star = named(&[minus_one], &[minus_one], "-1*");
    named(&[one_star], &[minus_one_star], "+-(1*)");
    named(&[one, one_star], &[minus_one, minus_one_star], "+-{1,1*}");
    let threat = named(&[zero], &[minus_two], "{0|-2}");
    named(&[zero], &[threat], "Tiny(2)");
    let gain = named(&[two], &[zero], "{2|0}");
    named(&[gain], &[zero], "Miny(2)");
    named(&[two], &[gain], "2Tiny(2)");
    let cold = named(&[minus_one], &[minus_two], "{-1|-2}");
    let threat = named(&[zero], &[cold], "{0||-1|-2}");
    named(&[zero], &[threat], "Tiny({2|1})");
    let inner = named(&[one], &[zero, star], "{1|0,*}");
    let middle = named(&[two], &[inner], "{2||1|0,*}");
    named(&[three], &[middle], "{3|||2||1|0,*}");
    let switches = ["1", "2", "3", "4"].map(|text| {
        let number = forms.number(fraction(text));
        let options = [vec![number], vec![forms.negative(number)]];
        forms.of(options).unwrap()
    });
    let total = Sum::new(switches.into()).total(forms).unwrap();
    assert_eq!(forms.text(total).unwrap(), "+-{10|8||6|4|||4|2||0|-2}");
    assert_eq!(forms.beginning(total, 7).unwrap(), "+-{10|8…");
}

#[test]
fn a_deep_form_needs_no_deep_stack() {
    let thread = std::thread::Builder::new().stack_size(96 << 10);
    thread.spawn(use_a_deep_form).unwrap().join().unwrap();
}

fn use_a_deep_form() {
    let forms = &mut Forms::new(&Budget::new().memory(1 << 28));
    let mut deep = ZERO;
    for level in 1..4000 {
        let options = [vec![forms.number((2 * level).into())], vec![deep]];
        deep = forms.of(options).unwrap();
    }
    let one = forms.number(Fraction::ONE);
    let (shifted, negative) = (forms.sum(deep, one).unwrap(), forms.negative(deep));
    assert!(forms.is_at_most(deep, shifted).unwrap());
    let [own, opposite] = [deep, negative].map(|form| forms.thermograph(form).unwrap());
    assert_eq!(own.mean, -&opposite.mean);
    assert!(forms.text(deep).unwrap().starts_with("{7998|"));
}

#[test]
fn a_long_text_is_refused() {
    let forms = &mut Forms::new(&Budget::new().memory(1 << 28));
    let switches = (1..34).map(|size| {
        let options = [size, -size].map(|end| vec![forms.number(end.into())]);
        forms.of(options).unwrap()
    });
    let total = Sum::new(switches.collect()).total(forms).unwrap();
    assert_eq!(forms.text(total).unwrap_err().kind(), crate::error::ErrorKind::OutOfReach);
}
