//! Random expressions must print as text that parses back to the same tree.

use fastrand::Rng;

use super::grammar::Writer;
use crate::rules::{Claim, Rules};

#[test]
fn printed_claims_parse_back() {
    // These rules take the names that the printer likes best, and hide some built-in functions.
    let hiding = "let y = 3; let abs(a, b) = a; let min(a) = a; let f(a) = a; let len(a) = 0";
    let plain = Rules::parse("plain", "state n, x; move (n, x)").unwrap();
    let hiding = Rules::parse("hiding", &format!("state n, x; {hiding}; move (n, x)")).unwrap();
    for seed in 0..1500 {
        let mut writer = Writer::new(Rng::with_seed(seed));
        writer.offer("name", "n");
        writer.offer("name", "x");
        let function = writer.write_with("u", "{function}");
        writer.offer("int", "f({int})");
        let claim = writer.write("grundy == {int} when {bool}");
        let written = plain.claim(&format!("let f(u) = {function}; {claim}")).unwrap();
        for rules in [&plain, &hiding] {
            let built = Claim::new(rules, written.statement.clone(), written.when.clone());
            let read = rules.claim(built.text()).unwrap_or_else(|error| panic!("{error}"));
            let is_same = read.statement == written.statement && read.when == written.when;
            assert!(is_same, "{}\n{}", written.text(), built.text());
        }
    }
}
