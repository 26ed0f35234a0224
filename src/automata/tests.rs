//! The automata against direct evaluation.

use dashu_base::UnsignedAbs;
use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::exact::Int;
use crate::exact::integer::{bit_length, floor_phi, low_fib};

const NUMERATIONS: [Numeration; 4] =
    [Numeration::BINARY, Numeration::Base(3), Numeration::ZECKENDORF, Numeration::Ostrowski(2)];
const VARS: [Var; 3] = [Var(0), Var(1), Var(2)];
/// Random formulas keep their bound variables at most this.
const BOUND: i32 = 9;

fn evaluate(formula: &Formula, at: &Assignment) -> bool {
    match formula.node() {
        Node::Const(truth) => *truth,
        Node::Linear(form, test) => test.holds(&form.value(at)),
        Node::Ones(form, test) => {
            let ones = at.iter().map(|(&var, n)| (var, n.unsigned_abs().count_ones().into()));
            test.holds(&form.value(&ones.collect()))
        }
        Node::Relation(relation) => {
            apply(*relation, &at[&Var(0)], &at[&Var(1)]) == at[&VARS[relation.arity() - 1]]
        }
        Node::Accepted(automaton) => accepts(automaton, at),
        Node::Division(..) => unreachable!("no random formula has one"),
        Node::Not(inner) => !evaluate(inner, at),
        Node::And(parts) => parts.iter().all(|part| evaluate(part, at)),
        Node::Or(parts) => parts.iter().any(|part| evaluate(part, at)),
        Node::Exists(vars, body) => (0..=BOUND).any(|value| {
            evaluate(body, &at.clone().into_iter().chain([(vars[0], value.into())]).collect())
        }),
        Node::Substitute(body, forms) => {
            let mut inner = at.clone();
            inner.extend(forms.iter().map(|(var, form)| (*var, form.value(at))));
            inner.values().all(|value| *value >= Int::ZERO) && evaluate(body, &inner)
        }
    }
}

fn apply(relation: Relation, a: &Int, b: &Int) -> Int {
    match relation {
        Relation::BitAnd => a & b,
        Relation::BitOr => a | b,
        Relation::Xor => a ^ b,
        Relation::TrailingMask => (Int::ONE << a.trailing_zeros().unwrap_or(0)) - Int::ONE,
        Relation::LengthMask => (Int::ONE << bit_length(a)) - Int::ONE,
        Relation::FibonacciShift => floor_phi(&(a + Int::ONE)) - Int::ONE,
        Relation::LowestFibonacci => low_fib(a),
    }
}

fn accepts(automaton: &Automaton, at: &Assignment) -> bool {
    let word = automaton.numeration.word(automaton.tracks.iter().map(|track| &at[track]));
    automaton.accepts(word.into_iter().fold(0, |state, letter| automaton.step(state, letter)))
}

fn relations(numeration: Numeration) -> Vec<Relation> {
    use Relation::*;
    let all = [BitAnd, BitOr, Xor, TrailingMask, LengthMask, FibonacciShift, LowestFibonacci];
    all.into_iter().filter(|relation| relation.numeration() == numeration).collect()
}

fn random_form(rng: &mut Rng, spread: i32) -> Linear {
    let terms = [0, 1].map(|_| (VARS[rng.usize(..3)], rng.i32(-2..=2).into()));
    Linear::new(terms, rng.i32(-spread..=spread).into())
}

fn random_test(rng: &mut Rng) -> Test {
    [Test::Zero, Test::NotPositive, Test::NotPositive, Test::Multiple(rng.u32(1..5))]
        [rng.usize(..4)]
}

fn random_formula(rng: &mut Rng, numeration: Numeration, depth: usize) -> Formula {
    let var = VARS[rng.usize(..3)];
    if depth == 0 {
        return match (rng.u8(..5), rng.choice(relations(numeration))) {
            (0, Some(relation)) => Formula::relation(
                relation,
                (0..relation.arity()).map(|_| random_form(rng, 2)).collect(),
            ),
            (1, _) if numeration == Numeration::BINARY => {
                Node::Ones(Linear::from(var) + Var(0) - 3, random_test(rng)).into()
            }
            _ => Formula::test(random_form(rng, 30), random_test(rng)),
        };
    }
    let inner = random_formula(rng, numeration, depth - 1);
    match rng.u8(..6) {
        0 => !inner,
        1 => (inner & Formula::at_most(var, BOUND)).exists(&[var]),
        2 => inner.substitute(vec![(var, random_form(rng, 3))]),
        3 => inner & random_formula(rng, numeration, depth - 1),
        _ => inner | random_formula(rng, numeration, depth - 1),
    }
}

fn assign(values: [u64; 3]) -> Assignment {
    VARS.into_iter().zip(values.map(Int::from)).collect()
}

#[test]
fn random_formulas_agree_with_direct_evaluation() {
    let mut rng = Rng::with_seed(1);
    for numeration in NUMERATIONS.repeat(50) {
        let formula = random_formula(&mut rng, numeration, 3);
        let automaton = Decider::new(numeration, &Budget::new()).automaton(&formula).unwrap();
        for size in [4, 12, 40, 1 << 40].repeat(25) {
            let at = assign([0; 3].map(|_| rng.u64(..size)));
            assert_eq!(accepts(&automaton, &at), evaluate(&formula, &at), "{formula:?} at {at:?}");
        }
        if let Some(witness) = automaton.witness() {
            assert!(evaluate(&formula, &assign([0; 3]).into_iter().chain(witness).collect()));
        }
    }
}

#[test]
fn a_test_in_lowest_terms_means_the_same() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..3000 {
        let (form, test) = (random_form(&mut rng, 6), random_test(&mut rng));
        let at = assign([0; 3].map(|_| rng.u64(..4)));
        assert_eq!(evaluate(&Formula::test(form.clone(), test), &at), test.holds(&form.value(&at)));
    }
}

#[test]
fn relations_are_their_functions() {
    for numeration in NUMERATIONS {
        for relation in relations(numeration) {
            let formula = Node::Relation(relation).into();
            let automaton = Decider::new(numeration, &Budget::new()).automaton(&formula).unwrap();
            for code in 0..1 << 12 {
                let at = assign([code & 31, code >> 5 & 31, code >> 10]);
                assert_eq!(accepts(&automaton, &at), evaluate(&formula, &at), "{relation:?}");
            }
        }
    }
}

#[test]
fn a_witness_may_be_longer_than_the_other_numbers() {
    let [x, y, _] = VARS;
    for numeration in NUMERATIONS {
        let larger = Formula::at_most(&Linear::from(x) * &Int::from(3) + 1000, y).exists(&[y]);
        assert_eq!(Decider::new(numeration, &Budget::new()).witness(&!larger).unwrap(), None);
    }
}

#[test]
fn huge_constants_are_exact() {
    let (x, huge) = (Var(0), Int::from(10).pow(18));
    for numeration in NUMERATIONS {
        let between = Formula::at_most(huge.clone(), x) & Formula::at_most(x, &huge + Int::ONE);
        let odd = between & Formula::test(Linear::from(x) + 1, Test::Multiple(2));
        let witness = Decider::new(numeration, &Budget::new()).witness(&odd).unwrap().unwrap();
        assert_eq!(witness[&x], &huge + Int::ONE);
    }
}

#[test]
fn shared_constants_keep_their_meaning() {
    let (mut rng, budget) = (Rng::with_seed(4), Budget::new());
    for numeration in NUMERATIONS.repeat(8) {
        let mut near = || 5000 * rng.i32(1..4) / rng.i32(1..3) + rng.i32(-3..3);
        let [a, b, c] = [0; 3].map(|_| near());
        let sum = Linear::from(Var(0)) + Var(1);
        let formula =
            Formula::at_most(Var(0), a) & (Formula::equal(sum, b) | Formula::at_most(c, Var(1)));
        let automaton = Decider::new(numeration, &budget).automaton(&formula).unwrap();
        for (x, y) in [(a, c), (a + 1, c), (0, c - 1), (0, b), (1, b - 1), (1, b), (a, c - 1)] {
            let at = assign([x as u64, y as u64, 0]);
            assert_eq!(accepts(&automaton, &at), evaluate(&formula, &at), "{formula:?} at {at:?}");
        }
    }
}

#[test]
fn fibres_agree_with_enumeration() {
    let (mut rng, budget, [x, y, z]) = (Rng::with_seed(3), Budget::new(), VARS);
    for numeration in NUMERATIONS.repeat(10) {
        let ranges = Formula::at_most(y, Linear::from(x) + 9) & Formula::at_most(z, y);
        let formula = random_formula(&mut rng, numeration, 2) & ranges;
        let fibres = Decider::new(numeration, &budget).fibres(&formula, &[x], &[y, z]).unwrap();
        let given = rng.u64(..6);
        let fibre = fibres.over(&assign([given, 0, 0]), &mut budget.ticker()).unwrap();
        let square = (0..256).map(|code| assign([given, code / 16, code % 16]));
        let expected: Vec<_> = square.filter(|at| evaluate(&formula, at)).collect();
        let mut listed: Vec<_> = (0..).map_while(|rank| fibre.tuple(rank)).collect();
        listed.iter_mut().for_each(|tuple| tuple.extend([(x, given.into())]));
        listed.sort();
        assert_eq!(listed, expected);
    }
}

#[test]
fn a_deep_formula_does_not_overflow_the_stack() {
    let atom = Formula::equal(Var(0), 1);
    let deep = (0..20_000).fold(atom.clone(), |inner, _| !inner | &atom);
    let witness = Decider::new(Numeration::BINARY, &Budget::new()).witness(&deep).unwrap();
    assert_eq!(witness.unwrap()[&Var(0)], Int::ONE);
}

#[test]
fn an_infinite_set_is_not_counted() {
    let mut decider = Decider::new(Numeration::BINARY, &Budget::new());
    let automaton = decider.automaton(&Formula::at_most(Var(0), Var(1))).unwrap();
    assert!(Fibres::new(automaton, &[Var(0)], &[Var(1)]).is_err());
}
