use super::library::{GAMES, built_in};
use super::*;
use crate::budget::Budget;
use crate::error::Result;

fn value_of(definitions: &str, expression: &str) -> Result<String> {
    let rules = Rules::parse(
        "test",
        &format!("state n\n{definitions}\nlet it = {expression}\nmove n if it == it"),
    )?;
    let ExprKind::Compare(_, it, _) = &rules.moves[0].guard.as_ref().unwrap().kind else {
        panic!()
    };
    Ok(Interpreter::new(&Budget::new()).eval(it, &[Value::from(5)])?.to_string())
}

#[test]
fn every_file_in_games_is_built_in_and_checks_without_warnings() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    assert_eq!(paths.filter(|path| path.extension() == Some("game".as_ref())).count(), GAMES.len());
    for (name, text) in GAMES {
        let rules = Rules::parse(name, text).unwrap_or_else(|error| panic!("{error}"));
        assert!(rules.warnings.is_empty() && !rules.description.is_empty(), "{name}");
    }
    assert!(built_in("chess").is_none());
}

#[test]
fn expressions_mean_what_the_manual_says() {
    for (expression, value) in [
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("(-7 / 2, -7 % 2, 7 % -2, 7 // 2)", "(-4, 1, -1, 3)"),
        ("1 | 2 xor 3 & 4 << 1 + 1", "3"),
        ("(-5 >> 1, -5 >> 1e30, -5 & 7, -1 xor 5)", "(-3, -1, 3, -6)"),
        ("(0 ** 0, (-1) ** 1e30, 0 << 1e30)", "(1, 1, 0)"),
        ("1e18 * 1_000 + 0xff + 0b101", "1000000000000000000260"),
        ("1 + if n > 3 then 1 else 2 + 3", "2"),
        ("0 <= n < 6 != 7 and not n in 1..4", "true"),
        ("n not in [1, 2] or 1 / 0 == 1", "true"),
        ("1..2 ++ [n] ++ []", "[1, 2, 5]"),
        ("(1e29 in 0..1e30, len(1..1e30))", "(true, 1000000000000000000000000000000)"),
        ("([1, 2] < [1, 2, 0], (2, 1) > (1, 9))", "(true, true)"),
        (
            "((1..5)[1..2], (1..5)[3..], (1..5)[..-1], (1..5)[-2..9])",
            "([2, 3], [4, 5], [], [1, 2, 3, 4, 5])",
        ),
        (
            "[(b, a) for (a, b) in [(1, true), (2, false)], c in 1..a if c == a]",
            "[(true, 1), (false, 2)]",
        ),
        ("[[n + m for m in 1..n] for n in 1..2]", "[[2], [3, 4]]"),
        ("(min(3, n, 4), max([(1, 2), (1, 3)]), sum([true, false, true]))", "(3, (1, 3), 2)"),
        ("(popcount(7), bitlen(8), ctz(8), ctz(0), gcd(-4, 6), isqrt(15))", "(3, 4, 3, 0, 2, 3)"),
        ("(divisors(12), is_prime(-7), nimsum([1, 3]))", "([1, 2, 3, 4, 6, 12], false, 2)"),
        ("set(reversed(sorted([2, 3, 1])), 0, 9) ++ indices([true])", "[9, 2, 1, 0]"),
        ("（n − 1） × 2 ≥ 8", "true"),
    ] {
        assert_eq!(value_of("", expression).unwrap(), value, "{expression}");
    }
}

#[test]
fn strings_vectors_and_local_names_mean_what_the_manual_says() {
    for (expression, value) in [
        (r#"('a', "b#" ++ [], '7' - '0', “x”, ‘石’)"#, "(97, [98, 35], 7, [120], 30707)"),
        (r#""\\\'\"\n\t""#, "[92, 39, 34, 10, 9]"),
        (r#"("ab" < "b", 'b' in "abc", "abc"[1..] == "bc", "" == [])"#, "(true, true, true, true)"),
        ("((1, 2) + (n, 1), (1, 2) - 2 * (n, 1), -(1, 2, 3))", "((6, 3), (-9, 0), (-1, -2, -3))"),
        ("[(i, y) for i in 1..2, x = i * n, y = x + 1]", "[(1, 6), (2, 11)]"),
        ("[a - b for (a, b) = (n, 1)]", "[4]"),
    ] {
        assert_eq!(value_of("", expression).unwrap(), value, "{expression}");
    }
}

#[test]
fn list_functions_mean_what_the_manual_says() {
    for (expression, value) in [
        ("(first(a), last(a), count(a, 4), count(a, 9))", "(4, 6, 2, 0)"),
        ("(product(a), product([]), gcd(a), gcd([]), gcd(8, -12, 6))", "(192, 1, 2, 0, 2)"),
        ("(mex(a), mex([1, 0, 3, -1]), mex([]), alternating_sum(a))", "(0, 2, 0, 0)"),
        ("(at(a, -1), at(a, 3), at(a, 4), at(a, 1e30))", "(-1, 6, -1, -1)"),
        ("(distinct(a), remove(a, 0), remove(a, 3))", "([4, 2, 6], [2, 4, 6], [4, 2, 4])"),
        ("(insert([1], 0, 9), insert([1], 1, 9), insert([], 0, 9))", "([9, 1], [1, 9], [9])"),
        ("(set(a, 0, 1, 3, 2, 0, 3), zip(a, [true]))", "([3, 2, 4, 2], [(4, true)])"),
        ("(prefix_sums(a), differences(a), differences([]))", "([4, 6, 10, 16], [-2, 2, 2], [])"),
        ("(enumerate([true]), flatten([[1], [], a[2..]]))", "([(0, true)], [1, 4, 6])"),
        ("(from_digits(a, 10), from_digits([], 2))", "(4246, 0)"),
        ("(runs([1, 1, 2, 1]), runs([]))", "([(1, 2), (2, 1), (1, 1)], [])"),
        ("(repeat([1], 2), repeat(1, 0))", "([[1], [1]], [])"),
        ("(len(repeat(3, 1e18)) - sum(repeat(1, 1e18)), nimsum(repeat(3, 1e18 + 1)))", "(0, 3)"),
        (
            "(subsets(1..3, 2), subsets(a, 0), subsets(a, 5))",
            "([[1, 2], [1, 3], [2, 3]], [[]], [])",
        ),
        ("(digits(0, 10), digits(6, 2), text(-50) == \"-50\")", "([0], [1, 1, 0], true)"),
        ("(prime_factors(1), prime_factors(360))", "([], [2, 2, 2, 3, 3, 5])"),
        ("(binomial(5, 2), binomial(2, 5), binomial(5, -1), binomial(1e20, 0))", "(10, 0, 0, 1)"),
    ] {
        assert_eq!(value_of("let a = [4, 2, 4, 6]", expression).unwrap(), value, "{expression}");
    }
}

#[test]
fn grid_functions_mean_what_the_manual_says() {
    for (expression, value) in [
        ("cells([[7], [], [7, 7]])", "[(0, 0), (2, 0), (2, 1)]"),
        ("neighbours(g, (0, 0))", "[(0, 1), (1, 0)]"),
        ("neighbours(g, (1, 1))", "[(0, 1), (1, 0), (1, 2)]"),
        ("(g[(1, 2)], at(g, (1, 2)), at(g, (-1, 0)), at(g, (0, 3)))", "(1, 1, -1, -1)"),
        ("set(g, (0, 0), 7, (1, 0), 8, (0, 0), 9)", "[[9, 1, 0], [8, 0, 1]]"),
        ("transposed(g)", "[[1, 0], [1, 0], [0, 1]]"),
        ("region(g, (0, 1))", "[(0, 0), (0, 1)]"),
        ("region(g, (0, 1), [(1, 1)])", "[(0, 1), (1, 2)]"),
    ] {
        let found = value_of("let g = [[1, 1, 0], [0, 0, 1]]", expression);
        assert_eq!(found.unwrap(), value, "{expression}");
    }
}

#[test]
fn a_move_that_breaks_the_bounds_of_an_item_is_no_move() {
    for (declared, start, moves) in [
        ("[1..3]", "[1, 3]", 2),
        ("[1..]", "[1, 3]", 3),
        ("[k..2 * k]", "[2, 3]", 3),
        ("[\"abd\"]", "\"abd\"", 2),
        ("['a'..'c']", "\"ab\"", 3),
    ] {
        let text = format!(
            "param k = 2; state a: {declared} = {start}; \
             move set(a, i, a[i] + d) for i in indices(a), d in [-1, 1]"
        );
        let rules = Rules::parse("test", &text).unwrap();
        let mut interpreter = Interpreter::new(&Budget::new());
        let setting = rules.fill(&[Slot::Default, Slot::Default], &[], &mut interpreter).unwrap();
        let found = interpreter.moves(&rules, &setting, Player::Alice).unwrap();
        assert_eq!(found.len(), moves, "{declared}");
    }
}

#[test]
fn what_is_given_binds_a_start_and_not_a_move() {
    let rules = Rules::parse("test", "state n; given n % 2 == 0; move n - 1").unwrap();
    let mut interpreter = Interpreter::new(&Budget::new());
    assert!(interpreter.check_given(&rules, &[Value::from(3)]).is_err());
    assert_eq!(interpreter.moves(&rules, &[Value::from(4)], Player::Alice).unwrap().len(), 1);
}

#[test]
fn functions_take_any_types_may_recurse_and_hide_built_ins() {
    let definitions = "let first(l) = l[0]\nlet sum(x) = x + n\n\
        let up(k, acc) = if k == 0 then acc else up(k - 1, [k] ++ acc)\n\
        let depth(k) = if k == 0 then 0 else 1 + depth(k - 1)";
    let value =
        value_of(definitions, "(first([true]), first((1, [2])), sum(1), up(3, []), depth(50000))");
    assert_eq!(value.unwrap(), "(true, 1, 6, [1, 2, 3], 50000)");
}

#[test]
fn a_definition_does_not_see_the_callers_loop_names() {
    assert_eq!(value_of("let f(x) = x + n", "[f(1) for n in [100]]").unwrap(), "[6]");
}

#[test]
fn failures_at_run_time_name_their_cause() {
    for (expression, cause) in [
        ("1 % (n - 5)", "zero"),
        ("2 ** -1", "negative"),
        ("1 << -1", "negative"),
        ("[1][1]", "out of range"),
        ("[1][..-2]", "below -1"),
        ("min([x for x in 1..0])", "empty"),
        ("isqrt(-1)", "negative"),
        ("divisors(0)", "from 1"),
        ("digits(5, 1)", "from 2"),
        ("last([x for x in 1..0])", "out of range"),
        ("remove([1], 1)", "out of range"),
        ("remove([1], -1)", "out of range"),
        ("insert([1], 2, 0)", "out of range"),
        ("[[1]][(0, -1)]", "out of range"),
        ("transposed([[1], [1, 2]])", "out of range"),
        ("region([[1]], (1, 0))", "out of range"),
        ("len(repeat(1, -1))", "negative"),
        ("repeat(1, 1e18)", "limit"),
        ("10 ** 10 ** 10", "limit"),
        ("sorted(0..1e12)", "limit"),
    ] {
        let error = value_of("", expression).unwrap_err();
        assert!(error.message().contains(cause), "{expression}: {error}");
    }
}

#[test]
fn statements_go_on_over_indented_lines_and_open_brackets() {
    let text = "  state n\n  move n - t\n # note\n\n\tfor t in [1,\n2]; move 0\nsolo";
    let rules = Rules::parse("test", text).unwrap();
    let moves =
        Interpreter::new(&Budget::new()).moves(&rules, &[Value::from(1)], Player::Alice).unwrap();
    assert_eq!((moves.len(), rules.solo), (2, true));
}

#[test]
fn the_printer_brackets_only_what_a_reader_needs() {
    let rules = Rules::parse("test", "state a, b; let k = 2; let f(x) = x; move (a, b)").unwrap();
    for text in [
        "lose iff a - (b - 1) * (-k) == f(a) + 1",
        "win iff (a + 1) xor b xor 2 ** a == 0 or (a < b and not a == 0)",
        "grundy == if a not in [1, 2] then min(a, b) else -a ** 2 when a in 1..b - 1",
        "let g(x) = if x == 0 then 0 else g(x - 1); length == g(len([x for x in (1..a)[1..]]))",
    ] {
        let written = rules.claim(text).unwrap();
        assert_eq!(Claim::new(&rules, written.statement, written.when).text(), text);
    }
}

#[test]
fn a_built_claim_means_the_built_in_function_that_the_rules_hide() {
    let rules = Rules::parse("test", "state x; let abs(a, b) = 7; move x").unwrap();
    let twice = Function::new("abs", &[Type::Int], |arguments| arguments[0].clone() * 2);
    let rows = Expr::range(1, rules.variable(0)).comprehension(|row| {
        let cells = Expr::range(1, 3).comprehension(|column| {
            (Expr::builtin(Builtin::Abs, [row.clone() - column.clone()]), Some(!column.equals(2)))
        });
        (Expr::call(&twice, [Expr::builtin(Builtin::Sum, [cells])]), None)
    });
    let claim = Claim::new(&rules, Statement::Grundy(Expr::builtin(Builtin::Sum, [rows])), None);
    assert_eq!(
        claim.text(),
        "let abs2(y) = y * 2; grundy == \
         sum([abs2(sum([builtin.abs(y - z) for z in 1..3 if not z == 2])) for y in 1..x])"
    );
    assert_eq!(rules.claim(claim.text()).unwrap().statement, claim.statement);
    let value = Interpreter::new(&Budget::new()).eval(claim.formula(), &[Value::from(4)]);
    assert_eq!(value.unwrap(), Value::from(20));
}

#[test]
fn a_function_whose_body_is_rewritten_is_printed_with_its_new_body() {
    let rules = Rules::parse("test", "param k; state n; let f(x) = x % k; move n").unwrap();
    let formula = rules.claim("grundy == f(n) + k").unwrap().formula().clone();
    let fixed = formula.map(&mut |e| if e.kind == ExprKind::Var(0) { Expr::int(3) } else { e });
    assert_eq!(rules.print(&fixed), "let f2(x) = x % 3; f2(n) + 3");
}
