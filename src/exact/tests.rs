use fastrand::Rng;

use super::linear::{Row, solve};
use super::modular::{BigRing, Ring, WordRing, ratio, reconstruct};
use super::recurrence::{Fit, Recurrence, shortest, shortest_modulo};
use super::{Fraction, Int, format};
use crate::budget::Budget;
use crate::error::ErrorKind;

fn random_integer(rng: &mut Rng, bits: usize) -> Int {
    let words = (0..bits.div_ceil(64)).fold(Int::ZERO, |n, _| (n << 64) + rng.u64(..));
    (words >> (bits.next_multiple_of(64) - bits)) * if rng.bool() { 1 } else { -1 }
}

fn fractions(text: &str) -> Vec<Fraction> {
    text.split_whitespace().map(|term| term.parse().unwrap()).collect()
}

fn found(terms: &[Fraction]) -> Recurrence {
    match shortest(terms, &Budget::new()).unwrap() {
        Fit::Found { recurrence, .. } => recurrence,
        other => panic!("{other:?} for {terms:?}"),
    }
}

fn unrolled(recurrence: &Recurrence, count: usize) -> Vec<Fraction> {
    let mut terms = recurrence.initial.clone();
    while terms.len() < count {
        let products = recurrence.coefficients.iter().zip(terms.iter().rev());
        terms.push(products.fold(Fraction::ZERO, |sum, (factor, term)| sum + factor * term));
    }
    terms
}

fn random_recurrence(rng: &mut Rng) -> Recurrence {
    let (order, bits, divisor) = (rng.usize(0..6), [2, 2, 90][rng.usize(..3)], rng.u8(1..4));
    let mut numbers = || {
        let number = |_| ratio(random_integer(rng, bits), rng.u8(1..=divisor).into());
        (0..order).map(number).collect()
    };
    Recurrence { coefficients: numbers(), initial: numbers() }
}

#[test]
fn word_arithmetic_matches_big_arithmetic() {
    let mut rng = Rng::with_seed(1);
    for modulus in [1, 2, 1_000_000_000, u64::MAX - 58, u64::MAX] {
        let (word, big) = (WordRing(modulus), BigRing(Some(modulus.into())));
        let numbers: Vec<Int> = (0..50).map(|_| random_integer(&mut rng, 100)).collect();
        let words: Vec<u64> = numbers.iter().map(|n| word.reduce(n)).collect();
        let expected = big.dot(numbers.iter().zip(&numbers[1..]));
        assert_eq!(word.lift(&word.dot(words.iter().zip(&words[1..]))), expected);
    }
}

#[test]
fn a_fraction_comes_back_from_its_residue() {
    let mut rng = Rng::with_seed(2);
    for bits in (1..1500).step_by(37) {
        let value = ratio(random_integer(&mut rng, bits), Int::from(3).pow(bits / 2));
        let modulus = Int::from(5).pow(bits + 20);
        let residue = format::residue(&value, &modulus).unwrap();
        let back = reconstruct(&residue, &modulus, &mut Budget::new().ticker());
        assert_eq!(back.unwrap(), Some(value));
    }
}

#[test]
fn solutions_satisfy_their_systems() {
    let mut rng = Rng::with_seed(3);
    let mut solved = 0;
    for _ in 0..300 {
        let (size, density) = (rng.usize(0..10), rng.u8(..));
        let entry = |rng: &mut Rng| {
            let bits = [2, 2, 40, 200][rng.usize(..4)];
            random_integer(rng, bits)
        };
        let mut rows: Vec<Row> = vec![Vec::new(); size];
        for (at, row) in rows.iter_mut().enumerate() {
            let filled = (0..size).filter(|_| rng.u8(..) < density).chain([(at + 1) % size]);
            *row = filled.collect::<Vec<_>>().into_iter().map(|at| (at, entry(&mut rng))).collect();
        }
        let right: Vec<Int> = (0..size).map(|_| entry(&mut rng)).collect();
        let Some(solution) = solve(&rows, &right, &Budget::new()).unwrap() else { continue };
        for (row, right) in rows.iter().zip(&right) {
            let left: Int = row.iter().map(|(at, entry)| entry * &solution.numerators[*at]).sum();
            assert_eq!(left, right * &solution.denominator);
        }
        solved += 1;
    }
    assert!(solved > 200, "{solved}");
}

#[test]
fn only_a_singular_matrix_has_no_solution() {
    let budget = Budget::new();
    let twice: Vec<Row> = vec![vec![(0, 1.into()), (1, 2.into())]; 2];
    assert!(solve(&twice, &[Int::ONE, Int::ONE], &budget).unwrap().is_none());
    let unlucky = Int::from(WordRing::primes().next().unwrap().0);
    let solution = solve(&[vec![(0, unlucky.clone())]], &[Int::ONE], &budget).unwrap().unwrap();
    assert_eq!(solution.fractions(), [ratio(Int::ONE, unlucky)]);
}

#[test]
fn random_recurrences_are_found_and_continued() {
    let (mut rng, budget) = (Rng::with_seed(4), Budget::new());
    for _ in 0..150 {
        let truth = random_recurrence(&mut rng);
        let terms = unrolled(&truth, 30);
        let evidence = &terms[..2 * truth.order() + 2];
        let recurrence = found(evidence);
        assert!(recurrence.order() <= truth.order());
        assert_eq!(unrolled(&recurrence, 30), terms);
        let at = rng.usize(..30);
        assert_eq!(recurrence.term(&at.into(), &budget).unwrap(), terms[at]);
        for prime in [7, 998_244_353, (1u128 << 64) + 13].map(Int::from) {
            let fit = shortest_modulo(evidence, &prime, &budget).unwrap();
            let Fit::Found { recurrence, .. } = fit else { panic!("{fit:?}") };
            let term = recurrence.term_modulo(&at.into(), &prime, &budget).unwrap();
            assert_eq!(term, format::residue(&terms[at], &prime).unwrap());
        }
    }
}

#[test]
fn an_unlucky_prime_changes_nothing() {
    let prime = Fraction::from(WordRing::primes().next().unwrap().0);
    let falling: Vec<_> = (0..4).rev().map(|power| prime.pow(power)).collect();
    assert_eq!(found(&falling).coefficients, [Fraction::ONE / &prime]);
    assert_eq!(found(&vec![prime; 4]).coefficients, [Fraction::ONE]);
}

#[test]
fn too_few_terms_give_no_recurrence() {
    for (terms, order) in [("2 3 5 7 11 13", 3), ("0 0 0 0 1", 5), ("1 2 4", 1), ("", 0)] {
        let fit = shortest(&fractions(terms), &Budget::new()).unwrap();
        assert_eq!(fit, Fit::TooFewTerms { order }, "{terms}");
    }
}

#[test]
fn far_terms_are_given_when_they_can_be_written() {
    let (far, budget) = (Int::from(10).pow(18), Budget::new());
    let fibonacci = found(&fractions("0 1 1 2 3 5"));
    let billion = Int::from(10).pow(9);
    assert_eq!(fibonacci.term_modulo(&far, &billion, &budget).unwrap(), 560_546_875.into());
    assert_eq!(fibonacci.term(&far, &budget).unwrap_err().kind(), ErrorKind::OutOfReach);
    let squares = found(&fractions("0 1 4 9 16 25 36 49"));
    assert_eq!(squares.term(&far, &budget).unwrap(), far.pow(2).into());
}

#[test]
fn closed_forms_need_rational_roots() {
    for (terms, expected) in [
        ("0 1 3 7 15 31", Some(("2**n - 1", 0))),
        ("0 1 3 6 10 15 21 28", Some(("(n**2 + n) / 2", 0))),
        ("0 1 1 3 5 11", Some(("(2**n - (-1)**n) / 3", 0))),
        ("0 2 8 24 64 160", Some(("n * 2**n", 0))),
        ("3 3/2 3/4 3/8", Some(("3 * (1/2)**n", 0))),
        ("5 1 3 9 27 81", Some(("3**n / 3", 1))),
        ("7 0 0 0", Some(("0", 1))),
        ("0 1 1 2 3 5", None),
        ("0 1 0 -1 0 1", None),
    ] {
        let form = found(&fractions(terms)).closed_form(0, &Budget::new()).unwrap();
        let form = form.map(|form| (form.formula("n"), form.from));
        assert_eq!(form, expected.map(|(formula, from)| (formula.to_owned(), from)), "{terms}");
    }
}

#[test]
fn enclosures_hold_the_exact_solution_however_ill_the_system() {
    let (mut rng, budget) = (Rng::with_seed(5), Budget::new());
    let mut enclosed = 0;
    for _ in 0..200 {
        // Rows that nearly agree make the system ill-conditioned.
        let (size, common) = (rng.usize(1..8), 1i64 << rng.u32(..52));
        let mut numbers = || (0..size).map(|_| common + rng.i64(-9..9)).collect::<Vec<_>>();
        let (right, matrix) = (numbers(), (0..size).map(|_| numbers()).collect::<Vec<_>>());
        let floats = |row: &Vec<i64>| row.iter().map(|&entry| entry as f64).collect::<Vec<_>>();
        let rounded: Vec<_> = matrix.iter().map(floats).collect();
        let found = super::approximate::solve(&rounded, &floats(&right), 0.0, &budget).unwrap();
        let Some(found) = found else { continue };
        let integers = |row: &Vec<i64>| row.iter().map(|&n| Int::from(n)).collect::<Vec<_>>();
        let rows: Vec<Row> =
            matrix.iter().map(|row| integers(row).into_iter().enumerate().collect()).collect();
        let exact = solve(&rows, &integers(&right), &budget).unwrap().unwrap().fractions();
        for (found, exact) in found.iter().zip(exact) {
            let [value, error] = [found.value, found.error].map(|x| Fraction::try_from(x).unwrap());
            assert!(&value - &error <= exact && exact <= value + error);
        }
        enclosed += 1;
    }
    assert!((100..200).contains(&enclosed), "{enclosed}");
}
