use crate::{answer, gives_up, json, refused, run};

/// With its law given, so that only the proof and the count take time.
const NIM: &str = "-e 'state n; move n - t for t in 1..n; claim grundy == n'";

fn count(arguments: &str) -> String {
    answer(&format!("count {arguments} -q"))
}

/// The worked examples in the statements of Project Euler 306, 488, 509 and 260.
#[test]
fn published_examples() {
    assert_eq!(count("paper-strip n=1..50 --where win"), "40");
    assert_eq!(count("unequal-nim a=1..7 b=a+1..7 c=b+1..7 --sum a+b+c"), "42");
    assert_eq!(count("divisor-nim n=1..100 --parts 3 --where win"), "735494");
    assert_eq!(count("wythoff3 a=0..100 b=a..100 c=b..100 --sum a+b+c"), "173895");
}

#[test]
fn ranges_of_any_size_match_closed_forms() {
    assert_eq!(count("bash k=6 n=0..10**18 --where 'grundy == 3'"), "142857142857142857");
    // The multiples of 3 up to 3e30, and the squares of the numbers up to 1e6.
    assert_eq!(count("bash k=2 n=1..3e30"), format!("1{}", "0".repeat(30)));
    assert_eq!(count("nim n=0..1e6 --where true --sum n*n"), "333333833333500000");
    // Pairs a <= b from 1e9 numbers, and the ones in all 60-digit numbers.
    assert_eq!(count("wythoff a=1..1e9 b=a..1e9 --where true"), "500000000500000000");
    assert_eq!(
        count("nim n=0..2**60-1 --where true --sum 'popcount(n)'"),
        (60_u128 << 59).to_string()
    );
}

/// Whatever the other heaps are, one last heap below a power of two gives each xor.
#[test]
fn sums_of_many_parts_take_any_modulus() {
    assert_eq!(count("nim n=0..1023 --parts 10**12 --mod 1e9+7"), "854332369");
    assert_eq!(count("nim n=0..3 --parts 30 --mod 2**59"), (1_u64 << 58).to_string());
    assert_eq!(count(&format!("{NIM} n=0..2**60-1 --parts 3")), (1_u128 << 120).to_string());
    let small_sums =
        count(&format!("{NIM} n=0..2**60-1 --parts 2 --where 'grundy < 1e6' --sum grundy"));
    assert_eq!(small_sums, (499_999_500_000_u128 << 60).to_string());
    refused("count nim n=0..3 --parts 1e18", 3, "--mod");
}

#[test]
fn a_count_says_how_it_is_known() {
    assert_eq!(json("count bash k=2 n=1..30")["status"], "computed");
    assert_eq!(json("count bash k=2 n=1..1e18")["status"], "proved");
    let game =
        "-e 'state n >= 1; move n - d for d in divisors(n) if d * d > 0; claim grundy == ctz(n)'";
    let done = run(&format!("count {game} n=1..2**40 --where 'grundy == 3' --conjecture -q"));
    assert_eq!(done.out.trim(), (1_u64 << 36).to_string());
    assert!(done.err.contains("conjectured"), "{}", done.err);
    gives_up(&format!("count {game} n=1..2**40"), "", "--conjecture");
    let page = answer("count bash k=2 n=1..30 --sum n --mod 100");
    assert!(page.starts_with("65 modulo 100") && page.contains("k=2 n=1..30"), "{page}");
}

#[test]
fn edges_of_ranges() {
    assert_eq!(count("nim n=5..4"), "0");
    assert_eq!(count("nim n=-9..9 --where true"), "10");
    assert_eq!(count("nim n=0"), "1");
    assert_eq!(count("nim n=1..3 --where win --sum -n --mod 10"), "4");
    // Far out, and yet few positions can be reached.
    assert_eq!(count("-e 'state n; move n / 2 if n > 0' n=2**40-3..2**40+5"), "3");
    let partisan = "-e 'state n; move n - 1 if alice; move n - 2 if bob' n=0..1";
    assert_eq!([count(partisan), count(&format!("{partisan} --mover bob"))], ["1", "2"]);
}

#[test]
fn bad_questions_name_their_cause() {
    refused("count nim", 2, "a range is needed for `n`");
    refused("count nim n=1..3 --parts 0", 2, "at least 1");
    refused("count nim n=1..3 --parts 2 --where 'n > 1'", 2, "each part of a sum has its own `n`");
    refused("count bash n=1..3 k=n --parts 2", 2, "share their parameters");
    refused("count misere-nim3 a=1 b=1 c=0..3 --where 'grundy == 1'", 2, "misere");
    refused("count nim n=0..5 --where win --sum '1 / (n - 3)'", 2, "division by zero");
    refused(&format!("count {NIM} n=0..1e18 --where win --sum '[1][n / 1e17]'"), 2, "out of range");
    refused(&format!("count {NIM} n=0..1e18 --where 'is_prime(n)'"), 3, "is_prime");
    refused("count nim n=0..1e18 --method search", 3, "--method");
}
