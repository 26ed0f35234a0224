//! Searches on large inputs, our own and exported to C++, beside the loops that a contestant would write.

use fastrand::Rng;

use crate::case::{Case, Rival};

const REMOVAL: &str = "param row: [nat]; state from = 0, to = len(row); where from <= to; \
    move (from + 1, to) score row[from] if from < to; \
    move (from, to - 1) score row[to - 1] if from < to; input n, row[n]";
const TOKEN: &str = "param edges: [(nat, nat)]; state v; \
    move to for (from, to) in edges if from == v; input n, m, v, edges[m]";

pub fn cases() -> Vec<Case> {
    let search = |name, rules, rival| {
        let arguments = format!("export -e '{rules}' --method search --to cpp --main");
        Case::against(name, &arguments, Rival::Baseline(rival), 3.0).exported()
    };
    let own = |name, rules, rival| {
        Case::against(name, &format!("run -e '{rules}' INPUT"), Rival::Baseline(rival), 2.0)
    };
    vec![
        own("scores: a row of 5,000 numbers", REMOVAL, "removal").reading(row),
        own("graph: a token on 2e5 vertices", TOKEN, "token").reading(graph),
        search("exported search: a row of 5,000 numbers", REMOVAL, "removal").reading(row),
        search("exported search: a token on 2e5 vertices", TOKEN, "token").reading(graph),
    ]
}

fn row() -> String {
    let mut rng = Rng::with_seed(1);
    format!("5000\n{}", String::from_iter((0..5000).map(|_| format!("{} ", rng.u32(..1 << 30)))))
}

/// The start has a loop as its first move, so that all it reaches must be analysed.
fn graph() -> String {
    const SIZE: usize = 200_000;
    let mut rng = Rng::with_seed(1);
    let edge =
        |at| format!("{} {}\n", if at < 9 { 0 } else { rng.usize(..SIZE) }, rng.usize(..SIZE));
    format!("{SIZE} {} 0\n0 0\n{}", 3 * SIZE, String::from_iter((1..3 * SIZE).map(edge)))
}
