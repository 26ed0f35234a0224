//! False claims aimed at endless play, scores, second divisors and the claims that are reduced to others.

use crate::run;

/// Rules, bindings and a claim that is false or meaningless.
const FALSE_CLAIMS: &[(&str, &str, &str)] = &[
    // cycles: a fixed point that is not the least, or a draw far out
    ("state n; move n - 1; move n if n == 1e12", "", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move n + 1 if n == 1e12", "", "lose iff n % 2 == 0"),
    ("state n; move n - 1; move n + 1 if n >= 1e12", "", "win iff n % 2 == 1"),
    ("state n; move n - 1 if n < 1e12; move n + 1 if n >= 1e12", "", "lose iff n % 2 == 0"),
    (
        "state n: int; lose if n == 0; move n - 1 if n > 0 or n < -1e12; move n + 1 if -1e12 <= n < 0; move n if n % 2 == 1",
        "",
        "lose iff n % 2 == 0",
    ),
    ("solo; state n; win if n == 0; move n - 1 if n != 1e12; move n + 1", "", "win iff true"),
    ("solo; state n; move n - 1; move n if n == 1e12", "", "lose iff true"),
    ("misere; state n; move n - 1; move n + 1 if n == 1e12 + 1", "", "lose iff n % 2 == 1"),
    ("state n; move n - 1; move n + 1 if bob and n == 1e12", "", "win iff n % 2 == 1"),
    ("state n; move n - 1; move n + 1 if alice and n == 1e12", "", "lose iff n % 2 == 0"),
    (
        "state n; move n - 1; move n if n % 2 == 1; move draw if n == 1e12",
        "",
        "lose iff n % 2 == 0",
    ),
    (
        "state n; move n - 1 if n != 1e12 + 1; move again n if n == 1e12 + 1",
        "",
        "lose iff n % 2 == 0",
    ),
    (
        "state a, b; move (a - 1, b); move (a, b - 1); move (b + 1, a) if a == 1e12 and b == a",
        "",
        "lose iff (a + b) % 2 == 0",
    ),
    ("param k; state n; move n - 1; move n + 1 if n == k and k > 1e12", "", "lose iff n % 2 == 0"),
    (
        "state n; given n < 1e12; move n - 1; move n + 1 if n == 1e12; move 1e12 + 1 if n == 1e11",
        "",
        "lose iff n % 2 == 0",
    ),
    (
        "state n; move n - 1; move n + 1 if n == 1e12; move 1e12 + 1 if n == 1e11",
        "",
        "lose iff n % 2 == 0 when n < 1e12",
    ),
    ("state n in 0..1e12; move n - 1; move n + 1 if n == 1e12 - 2", "", "lose iff n % 2 == 0"),
    // scores and payoffs
    ("state n; move n - 1 score (if n == 1e12 then 2 else 1)", "", "score == n % 2"),
    ("state n; move n - 1 score 1; move again n - 2 score 1 if n == 1e12", "", "score == n % 2"),
    ("state n; move n - 1 score 1; move lose score 5 if n == 1e12", "", "score == n % 2"),
    ("state n; move n - 1 score 1 + 0 / (n - 1e12)", "", "score == n % 2"),
    ("state n; move n - 1 score 1; move n + 1 score 1 if n == 1e12", "", "score == n % 2"),
    ("state n; move n - 1 score (if bob and n == 1e12 then 2 else 1)", "", "score == n % 2"),
    ("state n; win if n == 1e12 + 1; move n - 1 score 1", "", "score == n % 2"),
    ("solo; state n; move n - 1 score 1; move n - 2 score 3 if n == 1e12", "", "score == n"),
    (
        "state n, s; minimize s if n == 0; move (n - 1, s + t) for t in 0..1; move (n - 1, s + 2) if bob and n == 1e12",
        "",
        "payoff == s + n / 2",
    ),
    (
        "state n, s; minimize s if n == 0; move (n - 1, s + t) for t in 0..1 if n != 1e12",
        "",
        "payoff == s + n / 2",
    ),
    ("state n, s; maximize s + 0 / (s - 1e12) if n == 0; move (n - 1, s)", "", "payoff == s"),
    (
        "state n, s; maximize s + (if bob and s == 1e12 then 1 else 0) if n == 0; move (n - 1, s)",
        "",
        "payoff == s",
    ),
    (
        "state n; move n - 1 score 1; move n if n == 1e12 + 1; move n - 1 score 9 if n == 1e12 + 3",
        "",
        "score == n % 2",
    ),
    // sandwich: a move or an error that only the real rules have
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n and n != 1e12",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n and (n != 1e12 or d % 2 == 0)",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n and 1 / (d - 1e6) < 5",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; let bad = 1 / (n - 1e12); let f(x) = true; move n - d for d in divisors(n) if d < n and (d < 100 or f(bad))",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; let bad = 1 / (n - 1e12); let f(x) = n < 1e6 and x < 5 or n >= 1e6; move n - d for d in divisors(n) if d < n and (d < 100 or f(bad))",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 for e in divisors(1e12 - n) if e < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 for e in digits(1e12 - n, 10) if e < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 for e in digits(n, 1e12 - n) if e < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 for e in prime_factors(abs(1e12 - n)) if e < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if is_prime(n / (n - 1e12)) and n < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if 7 % abs(n - 1e12) < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if 7 % (1e12 + 2 - n + (if n == 1e12 + 2 then 1 else 0)) < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if (n * n + 1 / (n - 1e12)) % 3 < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if (n >> (1e12 - n)) % 3 < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if gcd(n, 1 / (n - 1e12)) < 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if n > 1e12 and gcd(n, n + 5) == 5",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if n > 1e12 and gcd(n, n + 10, n + 5) == 5",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if n > 1e12 and gcd([n, n + 5]) == 5",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if n > 1e12 and is_prime(n) != is_prime(n + 2)",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n - a for (a, b) in [(2, 1)], e in divisors(n) if n > 1e12 and e == 7 * b",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move again n - 1 for e in divisors(n) if n > 1e12 and e == 7",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move win for e in prime_factors(n) if n > 1e12 and e == 7",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n; move n for e in prime_factors(n) if n > 1e12 and e == 7",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; let g(x, y) = x % y; move n - d for d in divisors(n) if d < n; move n - 2 for t in 5..6 if n > 1e12 and g(n, t) != g(t, n) and g(n, t) == 0",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n and (d % 2 == 1 or n > 1e12)",
        "",
        "grundy == 1 - n % 2",
    ),
    (
        "state n >= 1; move n - d for d in divisors(n) if d < n and d % 2 == 1; move split [1, 2] for e in digits(n, 10) if n > 1e12 and e == 7",
        "",
        "grundy == 1 - n % 2",
    ),
    (
        "state n; move n - d for d in digits(n, 10) if d > 0; move n - 10 for e in digits(n, 10) if n > 1e12 and e == 0",
        "",
        "lose iff n % 10 == 0",
    ),
    (
        "state n >= 1; given n < 1e12; move n - d for d in divisors(n) if d < n; move 1 if n == 1e12 + 1; move 1e12 + 1 if n == 1e11; move 1 if n == 1e11 + 1",
        "",
        "lose iff n % 2 == 1",
    ),
    (
        "param k = 0; state n >= 1; move n - d for d in divisors(n) if d < n; move n - 2 if n > 1e12 and k == 1",
        "",
        "lose iff n % 2 == 1 when k >= 0",
    ),
    // cases and large parameters
    (
        "param a >= 1, b >= 1; state n; move n - t for t in 1..max(a, b); move 0 if a > b + 50 and n == 40 * (a + 1)",
        "",
        "lose iff (if a > b then n % (a + 1) == 0 else n % (b + 1) == 0)",
    ),
    (
        "param a >= 1, b >= 1; state n; move n - t for t in 1..max(a, b); move 0 if b > a + 50 and n == 40 * (b + 1)",
        "",
        "lose iff (if a > b then n % (a + 1) == 0 else n % (b + 1) == 0)",
    ),
    (
        "param a >= 1, b >= 1; state n; move n - t for t in 1..max(a, b); move n if a == b and a > 50 and n == 40 * (b + 1)",
        "",
        "lose iff (if a > b then n % (a + 1) == 0 else n % (b + 1) == 0)",
    ),
    (
        "param a >= 1, b >= 1; state n; move n - t for t in 1..max(a, b)",
        "",
        "lose iff (if a > b + 0 / (a - 60) then n % (a + 1) == 0 else n % (b + 1) == 0)",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r; move 0 if n == 40 * (l + r)",
        "l=1000003 r=2000017",
        "lose iff n % (l + r) < l",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r",
        "l=2000017 r=1000003",
        "lose iff n % (l + r) < l",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r; where r < l + 10",
        "l=1000003 r=2000017",
        "lose iff n % (l + r) < l",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r; given r < l + 10",
        "l=1000003 r=2000017",
        "lose iff n % (l + r) <= l",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r",
        "l=1000003 r=2000017",
        "lose iff n % (l + r) < l when l == 1",
    ),
    ("param k >= 1000; state n; move n - t for t in 1..k", "", "lose iff n % 6 == 0 when k == 5"),
    (
        "param k >= 1000; state n; where k < 10; move n - t for t in 1..k",
        "",
        "lose iff n % (k + 1) == 0",
    ),
    (
        "param k >= 1000; state n; move n - t for t in 1..k; move 0 if n == 40 * (k + 1) and k > 3",
        "",
        "lose iff n % (k + 1) == 0",
    ),
    // a second divisor
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r",
        "",
        "grundy == min(n % (l + r) / l, 60)",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r",
        "",
        "grundy == n % (l + r) / l + (if n % (l + r) % l == 50 then 1 else 0)",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r",
        "",
        "grundy == n % (l + r) / l + (if (n % (l + r) - r) / l == -1 and l > 60 then 1 else 0)",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r",
        "",
        "grundy == n % (l + r) / l + (if (-(n % (l + r))) % (2 * l) == l + 55 then 1 else 0)",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r if t / l != 50",
        "",
        "grundy == n % (l + r) / l",
    ),
    (
        "param l >= 1, r >= l; state n; move n - t for t in l..r; move 0 if n / (l + r) == 50 and r % l == 40",
        "",
        "grundy == n % (l + r) / l",
    ),
    // rankings on sorted coordinates
    (
        "state a, b; move (a - 1, b + 1) if a > b + 1; move (a + 1, b - 1) if b > a + 1; move (b, a) if a == 1e12 and b == a + 1",
        "",
        "length == abs(a - b) / 2",
    ),
    (
        "state a, b; move (a - 1, b + 1) if a > b + 1; move (a + 1, b - 1) if b > a + 1; move (a - 1, b + 1) if a == b and a > 1e12",
        "",
        "lose iff abs(a - b) / 2 % 2 == 0",
    ),
    (
        "state a: int, b: int; move (a - 1, b + 1) if a > b + 1; move (a + 1, b - 1) if b > a + 1; move (a - 2, b) if a == b and a < -1e12",
        "",
        "grundy == abs(a - b) / 2 % 2",
    ),
    // Ostrowski and Zeckendorf digits
    (
        "state a, b; move (a - t, b) for t in 1..a; move (a, b - t) for t in 1..b; move (a - t, b - t) for t in 1..a if t < 1e6",
        "",
        "lose iff min(a, b) == floor_phi(abs(a - b))",
    ),
    (
        "state a, b; move (a - t, b) for t in 1..a; move (a, b - t) for t in 1..b; move (a - t, b - t) for t in 1..a; move (a, b) if a > 1e6",
        "",
        "lose iff min(a, b) == floor_phi(abs(a - b))",
    ),
];

#[test]
fn no_false_claim_is_called_proved() {
    for (rules, bindings, claim) in FALSE_CLAIMS {
        let done = run(&format!("prove -e '{rules}' '{claim}' {bindings} --time 0.7 -q"));
        assert!(done.code != 0 && !done.out.starts_with("proved"), "{rules}: {claim}");
        // A mistyped try would pass too, so only these two errors count as refusals.
        let refused = ["in the position", "about no legal position"]
            .iter()
            .any(|cause| done.err.contains(cause));
        assert!(done.code != 2 || refused, "{rules}: {}", done.err);
    }
}
