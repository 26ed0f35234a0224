//! Submissions for random formats are built, and must print what `whowins run` does.

use fastrand::Rng;

use super::toolchain;
use crate::{answer, gives_up, refused, run_with};

struct Problem {
    rules: &'static str,
    /// Makes one case. Its first word is `n`, which is never 0.
    case: fn(&mut Rng) -> String,
    outputs: &'static [&'static str],
    /// Whether a law is proved at once.
    has_law: bool,
}

fn words(count: usize, rng: &mut Rng, word: impl Fn(&mut Rng) -> String) -> String {
    Vec::from_iter((0..count).map(|_| word(rng))).join(" ")
}

fn numbers(count: usize, most: u32, rng: &mut Rng) -> String {
    words(count, rng, |rng| rng.u32(..=most).to_string())
}

fn string(length: usize, letters: &str, rng: &mut Rng) -> String {
    (0..length).map(|_| rng.choice(Vec::from_iter(letters.chars())).unwrap()).collect()
}

fn list(rng: &mut Rng) -> String {
    let n = rng.usize(1..5);
    format!("{n}\n{}", numbers(n, 4, rng))
}

fn sized(rng: &mut Rng, rest: fn(usize, &mut Rng) -> String) -> String {
    let n = rng.usize(1..4);
    format!("{n} {}", rest(n, rng))
}

/// Lines that suit every problem.
const ANY_OUTPUT: [&str; 5] = [
    r#""Case #" ++ text(case) ++ ":", n * 1e18 * 50"#,
    r#""%d {} $BODY \"q\" ??/ \\ */ é€😀 sys.exit( require(", 'x', n > 1"#,
    "decimal(n / 8 - 1, 2), decimal(-n / 3000, 3), decimal(1999 / 2, 0), residue((n - 9) / 6, 7)",
    "[(i, 'a') for i in 1..n], (n, [n, 2]), [\"ab\", \"c\"] if n % 2 == 0",
    "if n == 1 then \"one\" else n, text(n * 7)[..0] ++ \"!\"",
];

const PROBLEMS: [Problem; 9] = [
    Problem {
        rules: "param k >= 1; state n; move n - t for t in 1..k; input n, k",
        case: |rng| format!("{} {}", rng.u32(1..30), rng.u32(1..5)),
        outputs: &["if win then \"A\" else \"B\"", "n - best if win", "outcome, winning_moves", "outcome[..1], lose and not draw"],
        has_law: true,
    },
    Problem {
        rules: "state h; move h - t for t in [1, 2]; input n; input h[n]",
        case: list,
        outputs: &["grundy, win, sum(h)", "winning_moves if win", "len(winning_moves)"],
        has_law: true,
    },
    Problem {
        rules: "state a: [nat]; move set(a, i, a[i] - 1) for i in indices(a); input n; input a[n]
claim lose iff sum(a) % 2 == 0",
        case: list,
        outputs: &["if win then \"First\" else \"Second\"", "sorted(a), outcome"],
        has_law: true,
    },
    Problem {
        rules: "state s: [\"0é\"]; move s[..i - 1] ++ s[i + 2..] for i in 0..len(s) - 2 if s[i] != s[i + 1]
input n, s[n + 2]",
        case: |rng| sized(rng, |n, rng| string(n + 2, "0é", rng)),
        outputs: &["outcome, s, s[0], length", "winning_moves if win", "length + 1, finite"],
        has_law: false,
    },
    Problem {
        rules: "state g: [[\".#\"]]; input n, m; input g[n][m]
move set(g, p, '#', q, '#') for p in cells(g), q in [p + (0, 1), p + (1, 0)] if g[p] == '.' and at(g, q) == '.'",
        case: |rng| sized(rng, |n, rng| format!("3\n{}", words(n, rng, |rng| string(3, "..#", rng)))),
        outputs: &["grundy, g", "len(winning_moves), win"],
        has_law: false,
    },
    Problem {
        rules: "param x: [nat], c: [0..1]; state i = 0; input n; input (x, c)[n]
move i + t score (if c[i] == 1 then x[i] else -x[i]) for t in 1..2 if i + t <= len(x)",
        case: |rng| sized(rng, |n, rng| words(n, rng, |rng| format!("{} {}", rng.u8(..9), rng.u8(..2)))),
        outputs: &["(sum(x) + score) / 2, outcome", "decimal(score / 4, 2), best > 0, c"],
        has_law: false,
    },
    Problem {
        rules: "param e: [(nat, nat)]; state v = 0; move w for (u, w) in e if u == v; input n; input e[n + 2]",
        case: |rng| sized(rng, |n, rng| numbers(2 * n + 4, 3, rng)),
        outputs: &["outcome, length", "if finite then length * 2 else -1", "winning_moves, draw"],
        has_law: false,
    },
    Problem {
        rules: "param a: [[int]]; state r = 0, c = 0; input n; input a[n][2]; minimize a[r][c] if r == len(a) - 1
move (r + 1, d) for d in 0..1",
        case: |rng| sized(rng, |n, rng| numbers(2 * n, 99, rng)),
        outputs: &["payoff", "a[best[0]][best[1]] == payoff if n == 2"],
        has_law: false,
    },
    Problem {
        rules: "param n; state x = 0; solo; win if x == n; input n
move random d in 0..2: if d == 0 then 0 else if d == 1 then x + 1 else (if x == 2 then lose else x)",
        case: |rng| rng.u32(1..6).to_string(),
        outputs: &["decimal(probability, 5), decimal(1 - length / 7, 3)", "residue(length * 3 - 1 / 2, 998244353), finite", "residue(probability, 1e9 + 7)"],
        has_law: false,
    },
];

/// The rules with a format, and an input.
fn random_problem(problem: &Problem, output: &str, rng: &mut Rng) -> (String, String) {
    let cases = Vec::from_iter(
        (0..8).map(|_| (problem.case)(rng) + rng.choice(["\n", "\r\n", " "]).unwrap()),
    );
    let (line, input) = match rng.u8(..4) {
        0 => ("", cases[0].clone()),
        1 => ("cases until end", cases.concat()),
        2 if problem.rules.contains("input n;") => ("cases until n == 0", cases.concat() + "0\n"),
        _ => ("cases t in 1..10", format!("8\n{}", cases.concat())),
    };
    let other = rng.choice(ANY_OUTPUT).unwrap();
    (format!("{}\n{line}\noutput {output}\noutput {other}\n", problem.rules), input)
}

fn agree_with_run(language: &str, seed: u64) {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
    let file = folder.path().join("a.game");
    let game = shlex::try_quote(file.to_str().unwrap()).unwrap();
    let (mut programs, mut wanted) = (Vec::new(), Vec::new());
    for problem in &PROBLEMS {
        for output in problem.outputs {
            let (rules, input) = random_problem(problem, output, &mut rng);
            std::fs::write(&file, &rules).unwrap();
            let done = run_with(&format!("run {game}"), input.as_bytes());
            assert_eq!(done.code, 0, "{rules}\n{input}\n{}", done.err);
            for method in &["search", "auto"][..1 + usize::from(problem.has_law)] {
                let code = answer(&format!(
                    "export {game} --to {language} --main --method {method} --time 300"
                ));
                programs.push((code + "\n", input.clone()));
                wanted.push(done.out.clone());
            }
        }
    }
    for ((printed, wanted), (code, input)) in
        toolchain::run_all(language, &programs).iter().zip(&wanted).zip(&programs)
    {
        assert_eq!(printed, wanted, "{code}\n{input}");
    }
}

#[test]
fn rust_agrees_with_run() {
    agree_with_run("rust", 1);
}

#[test]
#[ignore = "needs g++"]
fn cpp_agrees_with_run() {
    agree_with_run("cpp", 2);
}

#[test]
#[ignore = "needs python3"]
fn python_agrees_with_run() {
    (3..6).for_each(|seed| agree_with_run("python", seed));
}

/// A path of a million positions, and a recursion as deep.
fn stack_stays_flat(language: &str) {
    let rules = "state n; let f(m) = if m == 0 then 0 else f(m - 1) + 1; move n - 1; input n";
    let code = answer(&format!(
        "export -e '{rules}; output win, f(n)' --method search --main --to {language}"
    ));
    let printed = toolchain::run_all(language, &[(code + "\n", "1000000".to_owned())]);
    assert_eq!(printed, ["false 1000000\n"]);
}

#[test]
fn rust_keeps_its_stack_flat() {
    stack_stays_flat("rust");
}

#[test]
#[ignore = "needs g++ and python3"]
fn cpp_and_python_keep_their_stacks_flat() {
    ["cpp", "python"].into_iter().for_each(stack_stays_flat);
}

#[test]
fn what_cannot_be_submitted_is_refused() {
    let export = |rules: &str, rest: &str| {
        format!("export -e '{rules}' {rest} --to cpp --main --method search")
    };
    let take = "param k; state n; move n - t for t in 1..k";
    refused(&export(&format!("{take}; input n"), ""), 2, "no `input` line reads `k`");
    refused(&export(&format!("{take}; input n, k"), "k=3"), 2, "from the input");
    refused(&export(&format!("{take}; misere; input k, m, n[m]"), ""), 3, "Grundy values");
    let dice = "state n; solo; win if n == 0; move random d in 0..1: n - d; input n";
    refused(&export(dice, ""), 3, "decimal(probability, 9)");
    refused(&export(&format!("{dice}; output residue(length, n)"), ""), 3, "constant");
    gives_up("export chomp height=.. width=.. --to cpp", "", "--method search");
    refused("export nim --to smtlib --method search", 2, "no proof");
}
