//! The games that have a theorem of their own.

use std::fmt::Write;

use fastrand::Rng;

use crate::case::{Case, Rival};

const FLINT: Rival = Rival::Peer {
    name: "FLINT",
    probe: "python3 -c 'import flint'",
    command: "python3 benches/rivals/race_flint.py",
    agree: None,
};

pub fn cases() -> Vec<Case> {
    vec![
        Case::against("chase", "judge agc005e INPUT -q", Rival::Baseline("chase"), 0.33)
            .reading(trees),
        Case::against("race", "race --file INPUT -q", FLINT, 0.5).reading(patterns),
    ]
}

/// Two deep trees on 200,000 vertices, where no red edge spans more than two blue ones.
fn trees() -> String {
    const SIZE: usize = 200_000;
    let mut rng = Rng::with_seed(1);
    let mut labels: Vec<usize> = (1..=SIZE).collect();
    rng.shuffle(&mut labels);
    let blue: Vec<usize> = (0..SIZE).map(|v| v.saturating_sub(rng.usize(1..=3))).collect();
    let red = blue.iter().map(|&parent| if rng.bool() { parent } else { blue[parent] }).collect();
    let mut text = format!("{SIZE} {} {}\n", labels[SIZE / 2], labels[0]);
    for parents in [red, blue] {
        let mut children: Vec<usize> = (1..SIZE).collect();
        rng.shuffle(&mut children);
        for child in children {
            let _ = writeln!(text, "{} {}", labels[child], labels[parents[child]]);
        }
    }
    text
}

/// 300 patterns of 300 coin tosses.
fn patterns() -> String {
    let mut rng = Rng::with_seed(1);
    let mut pattern = || (0..300).map(|_| if rng.bool() { 'H' } else { 'T' }).collect::<String>();
    (0..300).map(|_| pattern() + "\n").collect()
}
