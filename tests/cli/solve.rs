use serde_json::json;

use crate::{answer, json, refused, run, run_with};

#[test]
fn every_form_of_binding() {
    for steps in ["steps=1,2,3", "'steps=[1,2,3]'", "'steps=(1, 2, 3)'", "steps=1..3"] {
        assert_eq!(answer(&format!("solve subtraction {steps} n=10^2 --value grundy -q")), "0");
    }
    assert_eq!(answer("solve subtraction steps=3 n=4 -q"), "win");
    assert_eq!(answer("solve wythoff 'a=3 b=2*a - 1' -q"), "lose");
    assert_eq!(answer("solve bash n=5 + k=3 n=7 --value grundy -q"), "2");
    assert_eq!(answer("solve wythoff a=1,2 b=2,2 --value grundy -q"), "1");
    assert_eq!(answer("solve fibonacci-nim n=2 + n=3 --value grundy -q"), "0");
    assert_eq!(
        answer("solve chase 'red=(1,2)' 'blue=[[1,2]]' x=1 y=2 --value length --mover bob -q"),
        "1"
    );
}

#[test]
fn bad_bindings_name_the_cause() {
    refused("solve bash n=3", 2, "`k`");
    refused("solve bash k=1 n=3 m=3", 2, "no `m`");
    refused("solve bash n=k k=1", 2, "to its left");
    refused("solve bash k=1,2 n=3", 2, "one integer");
    refused("solve bash k=0 n=3", 2, "k >= 1");
    refused("solve nim n=1..3", 2, "`table`");
    refused("solve nim n=1 n=2", 2, "twice");
    refused("solve nim n=1 +", 2, "both its sides");
    refused("solve wythoff a=1,2 b=1,2,3", 2, "in step");
    refused("solve craps point=4,5", 2, "not defined");
    refused("solve wytoff a=1 b=1", 2, "`wythoff`");
    assert!(run("solve nim n=1,234 -q").err.contains("1234"));
}

#[test]
fn json_gives_the_position_after_a_best_move() {
    assert_eq!(json("solve wythoff a=2 b=10")["move"], json!({"a": "2", "b": "1"}));
    assert_eq!(json("solve nim n=1,4")["move"], json!([{"n": "1"}, {"n": "1"}]));
    assert_eq!(json("solve nim n=0")["move"], json!(null));
    let moves = json("solve kayles n=4 --moves");
    assert_eq!(
        (&moves["value"], &moves["moves"]),
        (&json!("1"), &json!([[{"n": "1"}, {"n": "1"}]]))
    );
}

#[test]
fn batch_rows_as_spreadsheets_save_them() {
    for rows in [
        "3 8\n3 9",
        "\u{feff}N; K\r\n\"8\";\"3\"\r\n9;3;\r\n",
        "My tests\n\nk\tn\n3\t8\n3\t9.0",
        "id,n,k\n1,8,3\n2,9,3",
    ] {
        assert_eq!(
            run_with("solve bash --batch - -q", rows.as_bytes()).out,
            "lose\nwin\n",
            "{rows}"
        );
    }
    for (rows, line) in [
        ("2\n3 8\n3 9", 1),
        ("stones,most\n8,3", 1),
        ("3 8\n3 1.2E+17", 2),
        ("3 8\n\n0 8", 3),
        ("3 8\n3 9 1", 2),
    ] {
        let done = run_with("solve bash --batch - -q", rows.as_bytes());
        assert_eq!((done.code, done.out.as_str()), (2, ""), "{rows}");
        assert!(done.err.contains(&format!("line {line}:")), "{}", done.err);
    }
}

#[test]
fn budgets_end_an_endless_search() {
    refused("solve nim n=1e18 --method search", 3, "values of this loop");
    refused("solve -e 'state n; move n + 1' n=0 --method search --memory 8M", 3, "--memory");
    refused("solve -e 'state n; move n + 1' n=0 --method search --time 0.2", 3, "--time");
}
