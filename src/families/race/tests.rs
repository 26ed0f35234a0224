use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Chances, Letter, Letters, Race, best_reply};
use crate::budget::Budget;
use crate::exact::format::decimal;
use crate::exact::{Format, Fraction, Int, linear};

const ALPHABETS: [&str; 7] = [
    "HT",
    "1-3",
    "H=1/3,T=2/3",
    "H=0.51,T=49%",
    "A=2/5,B=2/5,C=1/5",
    "A=9/10,B=0,C=1/10",
    "H=1,T=0",
];

fn race(letters: &str, patterns: &str) -> Race {
    let letters = Letters::parse(letters).unwrap();
    let patterns = patterns.split(' ').map(|text| letters.pattern(text).unwrap()).collect();
    Race::new(letters, patterns, &Budget::new()).unwrap()
}

fn wins(race: &Race) -> Vec<Fraction> {
    race.solve(&Budget::new()).unwrap().chances(&Budget::new()).unwrap().wins
}

fn random_pattern(rng: &mut Rng, letters: &Letters, length: usize) -> Vec<Letter> {
    (0..length).map(|_| rng.u32(..letters.names().len() as u32)).collect()
}

/// The Markov chain whose state is the longest start of a pattern that the draws end with.
struct Chain {
    /// For each state, the chance of each next state.
    steps: Vec<Vec<(usize, Fraction)>>,
    /// For each state, the patterns that it completes.
    winners: Vec<Vec<usize>>,
}

impl Chain {
    fn new(race: &Race) -> Self {
        let (patterns, letters) = (race.patterns(), race.letters());
        let (mut states, mut steps, mut winners) = (vec![Vec::new()], Vec::new(), Vec::new());
        while let Some(state) = states.get(steps.len()).cloned() {
            let done: Vec<_> =
                (0..patterns.len()).filter(|&at| state.ends_with(&patterns[at])).collect();
            let drawn = (0..letters.names().len() as Letter).filter(|&at| letters.can_draw(&[at]));
            let step = |letter| {
                let mut next = [&state[..], &[letter]].concat();
                while !patterns.iter().any(|pattern| pattern.starts_with(&next)) {
                    next.remove(0);
                }
                if !states.contains(&next) {
                    states.push(next.clone());
                }
                (states.iter().position(|state| *state == next).unwrap(), letters.chance(letter))
            };
            steps.push(drawn.filter(|_| done.is_empty()).map(step).collect());
            winners.push(done);
        }
        Self { steps, winners }
    }

    /// Solves `value = gain + the mean value of the next state` by Gauss-Jordan elimination.
    fn values(&self, gain: impl Fn(usize) -> Fraction) -> Vec<Fraction> {
        let size = self.steps.len();
        let mut rows = vec![vec![Fraction::ZERO; size + 1]; size];
        for (at, row) in rows.iter_mut().enumerate() {
            (row[at], row[size]) = (Fraction::ONE, gain(at));
            self.steps[at].iter().for_each(|(next, chance)| row[*next] -= chance);
        }
        for at in 0..size {
            let pivot: Vec<_> = rows[at].iter().map(|entry| entry / &rows[at][at]).collect();
            for row in rows.iter_mut().filter(|row| !row[at].is_zero()) {
                let factor = row[at].clone();
                row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= &factor * pivot);
            }
            rows[at] = pivot;
        }
        rows.into_iter().map(|row| row[size].clone()).collect()
    }

    fn chance(&self, winners: &[usize]) -> Fraction {
        self.values(|state| u8::from(self.winners[state] == winners).into()).remove(0)
    }

    fn mean_and_variance(&self) -> (Fraction, Fraction) {
        let running = |state: usize| Fraction::from(u8::from(self.winners[state].is_empty()));
        let means = self.values(running);
        let squares = self.values(|state| &means[state] + &means[state] - running(state));
        (means[0].clone(), &squares[0] - &means[0] * &means[0])
    }
}

#[test]
fn races_match_their_markov_chains() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::new());
    let mut tied = 0;
    for round in 0..350 {
        let letters = Letters::parse(ALPHABETS[round % ALPHABETS.len()]).unwrap();
        let lengths: Vec<_> = (0..rng.usize(1..6)).map(|_| rng.usize(1..6)).collect();
        let patterns = lengths.iter().map(|&n| random_pattern(&mut rng, &letters, n)).collect();
        let race = Race::new(letters, patterns, &budget).unwrap();
        let (odds, chain) = (race.solve(&budget).unwrap(), Chain::new(&race));
        let Chances { wins, ties } = odds.chances(&budget).unwrap();
        assert_eq!(race.ends(), chain.winners.iter().any(|winners| !winners.is_empty()));
        if !race.ends() {
            assert!(wins.iter().all(Fraction::is_zero) && odds.mean().is_none());
            continue;
        }
        let expected: Vec<_> = (0..wins.len()).map(|at| chain.chance(&[at])).collect();
        assert_eq!(wins, expected, "{race:?}");
        let sets = chain.winners.iter().filter(|winners| winners.len() > 1);
        let expected: BTreeMap<_, _> = sets.map(|set| (set.clone(), chain.chance(set))).collect();
        tied += ties.len();
        assert_eq!(BTreeMap::from_iter(ties), expected, "{race:?}");
        let length = odds.mean().zip(odds.variance(&budget).unwrap());
        assert_eq!(length, Some(chain.mean_and_variance()), "{race:?}");
    }
    assert!(tied > 50, "{tied}");
}

#[test]
fn decimals_are_those_of_the_exact_chances() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::new());
    let mut floating = 0;
    for round in 0..120 {
        let letters = Letters::parse(ALPHABETS[round % 6]).unwrap();
        let (length, digits) = (rng.usize(1..30), rng.usize(0..14));
        let pattern = |extra| random_pattern(&mut rng, &letters, length + extra % 3);
        let patterns = (0..1 + round % 13).map(pattern).collect();
        let race = Race::new(letters, patterns, &budget).unwrap();
        let expected: Vec<_> = wins(&race).iter().map(|chance| decimal(chance, digits)).collect();
        assert_eq!(race.wins(&Format::Digits(digits), &budget).unwrap(), expected);
        floating += usize::from(race.floating_wins(digits, &budget).unwrap().is_some());
    }
    assert!(floating > 80, "{floating}");
}

#[test]
fn an_exact_half_is_left_to_exact_arithmetic() {
    let race = race("HT", "HHH THH");
    assert_eq!(race.floating_wins(2, &Budget::new()).unwrap(), None);
    assert_eq!(race.wins(&Format::Digits(2), &Budget::new()).unwrap(), ["0.13", "0.88"]);
}

#[test]
fn the_best_reply_beats_every_other_pattern() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::new());
    for round in 0..140 {
        let letters = Letters::parse(ALPHABETS[round % ALPHABETS.len()]).unwrap();
        let count = letters.names().len() as u32;
        let length = rng.u32(1..if count == 2 { 7 } else { 5 });
        let pattern = random_pattern(&mut rng, &letters, length as usize);
        let word =
            |code: u32| (0..length).map(|at| code / count.pow(at) % count).collect::<Vec<_>>();
        let chance = |reply| {
            wins(&Race::new(letters.clone(), vec![reply, pattern.clone()], &budget).unwrap())
                .remove(0)
        };
        let best =
            (0..count.pow(length)).map(word).filter(|word| *word != pattern).map(chance).max();
        let race = best_reply(&letters, &pattern, &budget).unwrap();
        assert_eq!(Some(wins(&race).remove(0)), best, "{race:?}");
    }
}

#[test]
fn long_patterns_get_a_reply_from_few_drafts() {
    let (mut rng, budget) = (Rng::with_seed(4), Budget::new().memory(32 << 20));
    for letters in &ALPHABETS[..5] {
        let letters = Letters::parse(letters).unwrap();
        for pattern in [random_pattern(&mut rng, &letters, 100), vec![0; 100], [0, 1].repeat(50)] {
            let race = best_reply(&letters, &pattern, &budget).unwrap();
            assert!(!letters.is_fair() || race.patterns()[0][1..] == pattern[..99]);
            assert!(wins(&race)[0] > wins(&race)[1]);
        }
    }
}

#[test]
fn letters_are_read_in_every_form() {
    for (letters, pattern, spelt) in [
        ("HT", "h t,H", "HTH"),
        ("a-c, A-C", "aA", "aA"),
        ("1..20", "1,12 3", "1-12-3"),
        ("red, black", "RED-black", "red-black"),
        ("1-5 = 0.1; 6 = 1/2", "66", "66"),
        ("+-", "+--", "+--"),
    ] {
        let letters = Letters::parse(letters).unwrap();
        assert_eq!(letters.spell(&letters.pattern(pattern).unwrap()), spelt);
    }
    for wrong in ["", "HH", "6-1", "A-Za-z", "H=1/2,T", "H=-1,T=2", "H=1/2", "=1", "1-99999999999"]
    {
        assert!(Letters::parse(wrong).is_err(), "{wrong}");
    }
}

/// Patterns that repeat a short word, and so overlap at many lengths.
fn periodic_race(rng: &mut Rng, longest: usize) -> Race {
    let letters = Letters::parse(ALPHABETS[rng.usize(..ALPHABETS.len())]).unwrap();
    let pattern = |_| {
        let period = rng.usize(1..4);
        let word = random_pattern(rng, &letters, period);
        word.into_iter().cycle().take(rng.usize(longest / 2..longest)).collect()
    };
    let patterns = (0..3).map(pattern).collect::<Vec<_>>();
    Race::new(letters, patterns[..rng.usize(1..=3)].to_vec(), &Budget::new()).unwrap()
}

#[test]
fn rows_by_halves_are_the_plain_sums_and_both_solvers_agree_on_them() {
    let (mut rng, budget) = (Rng::with_seed(5), Budget::new());
    for _ in 0..30 {
        let race = periodic_race(&mut rng, 400);
        let (finishes, letters) = (&race.overlaps.finishes, race.letters());
        let rows = race.rows(|length| length, &budget).unwrap();
        for (finish, row) in finishes.iter().zip(&rows) {
            let mut plain = BTreeMap::<usize, Int>::new();
            for (length, columns) in &finish.starts {
                let rest = letters.weight_of(&race.pattern(finish)[*length..]);
                for &column in &race.overlaps.enders[columns.clone()] {
                    *plain.entry(column).or_default() +=
                        letters.total.pow(*length) * &rest * length;
                }
            }
            assert_eq!(*row, Vec::from_iter(plain));
        }
        let [lifted, eliminated] = [linear::solve, linear::eliminate]
            .map(|solve| solve(&rows, &race.scales(), &budget).unwrap().unwrap().fractions());
        assert_eq!(lifted, eliminated);
    }
}

#[test]
fn residues_are_those_of_the_exact_odds() {
    let (mut rng, budget, mut compared) = (Rng::with_seed(6), Budget::new(), 0);
    for _ in 0..300 {
        let race = periodic_race(&mut rng, 20);
        let format = Format::Modulo([1, 2, 7, 12, 10_000, 998_244_353][rng.usize(..6)].into());
        if race.residues(&format, &budget).unwrap().is_some() {
            let mean = race.solve(&budget).unwrap().mean().unwrap();
            assert_eq!(race.mean(&format, &budget).unwrap(), Some(format.show(&mean).unwrap()));
            let exact = format.show_all(&wins(&race)).unwrap();
            assert_eq!(race.wins(&format, &budget).unwrap(), exact);
            compared += 1;
        }
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_long_word_has_the_mean_and_variance_of_a_run() {
    // For n heads in a row the mean is 2^(n+1) - 2, and the variance 4^(n+1) - (2n+1) 2^(n+1) - 2.
    let (n, budget) = (20_000, Budget::new());
    let race = race("HT", &"H".repeat(n));
    let (odds, power) = (race.solve(&budget).unwrap(), Int::ONE << (n + 1));
    assert_eq!(odds.mean(), Some(Fraction::from(&power - 2)));
    let variance = &power * &power - &power * (2 * n + 1) - 2;
    assert_eq!(odds.variance(&budget).unwrap(), Some(Fraction::from(variance)));
}
