//! Learned automata against search.

use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::exact::Int;
use crate::law::tabulate::Tabulator;
use crate::prove::Prover;
use crate::prove::tests::scope;
use crate::rules::{Quantity, Slot, Value};

#[test]
fn learned_automata_agree_with_search_beyond_their_table() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::new());
    for (game, quantity, size) in [
        ("subtraction", Quantity::Grundy, 9000),
        ("halve", Quantity::Grundy, 9000),
        ("state n; lose if n == 0; move n - 1; move n / 3", Quantity::Outcome, 9000),
        ("fibonacci-nim", Quantity::Outcome, 150),
        ("wythoff", Quantity::Outcome, 100),
        ("state a, b; where a != b; move (a - 1, b); move (a, b - 2)", Quantity::Outcome, 0),
    ] {
        let mut scope = scope(game);
        scope.rules.state.iter().for_each(|&at| scope.slots[at] = Slot::Free);
        let mut tabulator = Tabulator::new(&scope.rules, quantity, None, &budget);
        let mut table = |free: &[u64]| {
            let free: Vec<Value> = free.iter().map(|&n| Value::Int(n.into())).collect();
            let setting = scope.setting(&free, &mut tabulator.interpreter)?;
            tabulator.cell(&setting, scope.mover)
        };
        let learned = learn(&Prover::new(&scope), quantity, &mut table, 1 << 14, &budget).unwrap();
        let (machine, _) = learned.expect(game);
        for _ in 0..size.min(100) {
            let free: Vec<u64> = scope.free().iter().map(|_| rng.u64(..size)).collect();
            let numbers: Vec<Int> = free.iter().map(|&n| n.into()).collect();
            assert_eq!(machine.value(&numbers), table(&free).unwrap(), "{game} at {free:?}");
        }
    }
}

#[test]
fn an_automaton_that_only_fits_the_table_is_not_a_law() {
    let (scope, budget) = (scope("state n; lose if n == 10**9 + 1; move n - 1"), Budget::new());
    let mut table = |free: &[u64]| Ok((free[0] % 2) as u32);
    assert!(
        learn(&Prover::new(&scope), Quantity::Outcome, &mut table, 1 << 10, &budget)
            .unwrap()
            .is_none()
    );
}
