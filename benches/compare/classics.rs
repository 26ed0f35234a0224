//! The games that have a theorem of their own.

use std::fmt::Write;

use fastrand::Rng;

use crate::case::{Case, Limit, Rival};

const FLINT: Rival = Rival::Peer {
    name: "FLINT",
    probe: "python3 -c 'import flint'",
    command: "python3 benches/rivals/race_flint.py",
    agree: None,
};

pub fn cases() -> Vec<Case> {
    let judge = |name, id: &str, answer, seconds, input| {
        Case::within(name, &format!("judge {id}"), answer, Limit::Seconds(seconds)).reading(input)
    };
    // By Fermat's little theorem, each of the thousand powers is 1 at this index.
    let far_term = "guess --mod 1e9+7 --term (1e9+6)*1e9 -q";
    vec![
        Case::against("chase", "judge agc005e INPUT -q", Rival::Baseline("chase"), 0.2)
            .reading(trees),
        Case::against("race", "race --file INPUT -q", FLINT, 0.45).reading(|| patterns(300)),
        judge("judge: chase, 2e5 vertices", "agc005e", "399998", 0.1, || paths(200_000)),
        judge("judge: chase, 2e6 vertices", "agc005e", "3999998", 1.5, || paths(2_000_000)),
        judge("judge: blackout, 5e6 cells", "p10543", "J", 0.1, || walled_boards(5)),
        judge("judge: blackout, 5e7 cells", "p10543", "J", 1.0, || walled_boards(50)),
        judge("judge: piece, 1e5 cases", "boj16897", "cubelover", 0.1, || pieces(100_000)),
        judge("judge: piece, 1e6 cases", "boj16897", "cubelover", 1.0, || pieces(1_000_000)),
        judge("judge: race, 300 by 300", "p3706", "0.0033333333", 0.1, || coin_race(300)),
        judge("judge: race, 950 by 950", "p3706", "0.0010526316", 3.0, || coin_race(950)),
        judge("judge: Hanoi, 30 discs", "bzoj1019", "1073741823", 0.1, || {
            "30 AB BC CA BA CB AC".to_owned()
        }),
        Case::within("guess: order 1000 modulo a prime", far_term, "1000", Limit::Seconds(1.0))
            .reading(power_sums),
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

/// As many patterns as each has coin tosses.
fn patterns(size: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let mut pattern = || (0..size).map(|_| if rng.bool() { 'H' } else { 'T' }).collect::<String>();
    (0..size).map(|_| pattern() + "\n").collect()
}

fn coin_race(size: usize) -> String {
    format!("{size} {size}\n{}", patterns(size))
}

/// One path twice, with its vertices numbered at random and Bob at one end.
fn paths(size: usize) -> String {
    let mut labels: Vec<usize> = (1..=size).collect();
    Rng::with_seed(1).shuffle(&mut labels);
    let path: String = labels.windows(2).map(|pair| format!("{} {}\n", pair[0], pair[1])).collect();
    format!("{size} {} {}\n{path}{path}", labels[size / 2], labels[0])
}

/// Random boards of 1000 by 1000, mostly white, whose last corner is walled off.
fn walled_boards(count: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let mut row =
        |_| (0..1000).map(|_| if rng.u8(..10) < 7 { 'W' } else { 'B' }).collect::<String>() + "\n";
    let inside: String = (0..997).map(&mut row).collect();
    let white = "W".repeat(998);
    let board = format!("1000 1000\n{white}WW\n{inside}{white}WB\n{white}BW\n");
    format!("{count}\n{}", board.repeat(count))
}

fn pieces(count: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let mut row = |_| [(); 3].map(|()| rng.u32(1..=1_000_000_000).to_string()).join(" ") + "\n";
    format!("{count}\n1 1 1\n{}", (1..count).map(&mut row).collect::<String>())
}

/// The first 2002 terms of 1^n + 2^n + ... + 1000^n, modulo 1e9 + 7.
fn power_sums() -> String {
    const PRIME: u64 = 1_000_000_007;
    let mut powers = vec![1u64; 1000];
    let term = |_| {
        let sum = powers.iter().sum::<u64>() % PRIME;
        powers.iter_mut().zip(1..).for_each(|(power, base)| *power = *power * base % PRIME);
        format!("{sum}\n")
    };
    (0..2002).map(term).collect()
}
