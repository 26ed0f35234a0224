//! Counts over ranges that no table holds. The times include finding and proving the law.

use crate::case::{Case, Limit};

pub fn cases() -> Vec<Case> {
    let count = |name, arguments: &str, answer| {
        Case::within(name, &format!("count {arguments} -q"), answer, Limit::Seconds(1.0))
    };
    vec![
        count("count: wythoff, 1e18 by 1e18", "wythoff a=0..1e18 b=0..1e18", "763932022500210305"),
        count("count: nim3, on a ray to 2**40", "nim3 a=1..2**40 b=2*a c=3*a", "267914296"),
        count(
            "count: bash, one value to 1e18",
            "bash k=6 n=0..1e18 --where grundy==3",
            "142857142857142857",
        ),
        count(
            "count: unequal-nim, three nested ranges to 1e17",
            "unequal-nim a=1..1e17 b=a+1..1e17 c=b+1..1e17 --sum a+b+c --mod 1e9+7",
            "163720474",
        ),
        count(
            "count: paper-strip, squares to 1e18",
            "paper-strip n=1..1e18 --sum n*n --mod 1e9+7",
            "8185",
        ),
        count(
            "count: nim, 1e12 heaps below 1024",
            "nim n=0..1023 --parts 1e12 --mod 1e9+7",
            "854332369",
        ),
        count(
            "count: nim, 1e18 heaps up to 1e18",
            "nim n=1..1e18 --parts 1e18 --mod 1e9+7",
            "967183409",
        ),
        count(
            "count: divisor-nim, 3 heaps to 1e18",
            "divisor-nim n=1..1e18 --parts 3 --where win --mod 1e9 --conjecture",
            "744789928",
        ),
    ]
}
