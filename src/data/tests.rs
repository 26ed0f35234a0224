use std::sync::Arc;

use super::{Batch, DataFile, NamedText, bind, decode, terms};
use crate::budget::Budget;
use crate::error::Result;
use crate::plan::Start;
use crate::rules::{Rules, Scope, Slot, Value};

const TWO_NUMBERS: &str = "state n, k; move (n, k)";
const LIST_AND_NUMBER: &str = "state steps: [nat], n; move (steps, n)";

/// The rows of a batch, as `8 3; 9 3`, and how many warnings it gave.
fn batch(rules: &str, text: &str) -> Result<(String, usize)> {
    let scope = Scope::new(&Arc::new(Rules::parse("test", rules).unwrap()));
    let mut file = DataFile { name: "file", budget: &Budget::new(), warnings: Vec::new() };
    let batch = Batch::read(&mut file, text, &scope, None)?;
    let rows = batch.starts.iter().map(|start| show(&scope.rules, start));
    Ok((rows.collect::<Vec<_>>().join("; "), file.warnings.len()))
}

/// The values of each part, as `8 3 + 9 3`, with `?` for a name that has none.
fn show(rules: &Rules, start: &Start) -> String {
    let part = |slots: &Vec<Slot>| {
        let values = slots.iter().zip(&rules.variables).map(|(slot, variable)| match slot {
            Slot::Fixed(value) => variable.declared.show(value),
            _ => "?".to_owned(),
        });
        Vec::from_iter(values).join(" ")
    };
    Vec::from_iter(start.parts.iter().map(part)).join(" + ")
}

/// What the bindings give for `state x: TYPE, n = 0`, where `@` is a file that holds `file`.
fn bound(ty: &str, words: &[&str], file: &str) -> Result<Vec<Vec<Slot>>> {
    let rules =
        Arc::new(Rules::parse("test", &format!("state x: {ty}, n = 0; move (x, n)")).unwrap());
    let load =
        |_: &str| Ok(NamedText { name: "file".into(), text: decode("file", file.as_bytes())? });
    Ok(bind(&rules, words, &load, &Budget::new())?.start()?.parts)
}

fn string(text: &str) -> Slot {
    Slot::Fixed(Value::text(text))
}

fn grid(rows: &[&str]) -> Slot {
    Slot::Fixed(Value::list(rows.iter().map(|row| Value::text(row)).collect()))
}

#[test]
fn text_in_a_binding_is_literal() {
    for (ty, word, value) in [
        (r#"["01"]"#, "x=0110", string("0110")),
        (r#"["01"]"#, "x=", string("")),
        (r#"["01"]"#, "n=1  x=01  ", string("01")),
        ("str", "x=1,2..3 #'a' y=2 + 2 n=1", string("1,2..3 #'a' y=2 + 2")),
        ("str", "x== ａ ", string("= ａ ")),
        (r#"[[".#"]]"#, "x=..", grid(&[".."])),
        (r#"[[".#"]]"#, "x=#./..|.", grid(&["#.", "..", "."])),
        (r#"[["/ "]]"#, "x= /|/ ", grid(&[" /", "/ "])),
        (r#"[["/|"]]"#, r#"x=["/|","|"]"#, grid(&["/|", "|"])),
        ("[str]", "x=a|b//c", grid(&["a|b", "", "c"])),
    ] {
        assert_eq!(bound(ty, &[word], "").expect(word)[0][0], value, "{word}");
    }
    for words in [&["x=../.. + x=..."][..], &["x=../..", "+", "x=..."]] {
        let parts = bound(r#"[[".#"]]"#, words, "").unwrap();
        assert_eq!([&parts[0][0], &parts[1][0]], [&grid(&["..", ".."]), &grid(&["..."])]);
    }
}

#[test]
fn text_in_a_file_has_a_row_on_each_line() {
    for (ty, file, value) in [
        (r#"["01"]"#, "\u{feff}0011 \r\n\r\n", string("0011")),
        ("str", "# \"a\", 1\n", string("# \"a\", 1")),
        (r#"[[".#"]]"#, "\n#.\r\n..\r\n", grid(&["#.", ".."])),
        ("[str]", "title\n\na/b", grid(&["title", "", "a/b"])),
    ] {
        assert_eq!(bound(ty, &["x=@file"], file).expect(file)[0][0], value, "{file}");
    }
    let pair = Value::tuple(vec![Value::text("a b"), 1.into()]);
    let read = bound("[(str, nat)]", &["x=@file"], "[(\"a b\", 1)]\n").unwrap();
    assert_eq!(read[0][0], Slot::Fixed(Value::list(vec![pair])));
}

#[test]
fn bad_text_is_refused_with_its_place_and_cause() {
    for (ty, word, file, cause) in [
        (r#"["01"]"#, "x=0121", "", "the value of x:1:3"),
        (r#"["01"]"#, "x=0,1", "", "',' is not in the alphabet"),
        (r#"["01"]"#, "x=..", "", "a value is needed"),
        (r#"["01"]"#, "x=@file", "01\n10", "line 2: `x` is one string"),
        (r#"[[".#"]]"#, "x=..,..", "", "`/` separates the rows"),
        (r#"[[".#"]]"#, "x=@file", "..\n.o", "line 2: column 2: 'o'"),
        (r#"[[".#"]]"#, "x=@file", "1 2\n..", "gives the size"),
        (r#"[[".#"]]"#, "x=@file", "..\n\n..", "line 2: this line is blank"),
        (r#"[[".#"]]"#, "x=@file", "\n", "has no text"),
        ("str", "x=@file", "caf\u{fffd}", "UTF-8"),
        ("[0..1]", "x=0010", "", "x=0,0,1,0"),
    ] {
        let error = bound(ty, &[word], file).expect_err(word).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn text_in_a_batch_has_no_comments_titles_or_numbers() {
    let board = r#"state g: [[".#"]], n; move (g, n)"#;
    for text in [
        "#./.. 3\n\n.,4",
        "g n\n\"#.|..\" 3\n. 4 # note",
        "n,note,g\n3,a b,#./..\n4,, .",
        "g;n\n#./..;3\n.;4\n;",
    ] {
        assert_eq!(batch(board, text).expect(text).0, "#./.. 3; . 4", "{text}");
    }
    let word = "state s: str; move s";
    assert_eq!(
        batch(word, "My title\n\"007\n# 1,2").unwrap(),
        ("My title; \"007; # 1,2".into(), 0)
    );
    assert_eq!(batch(word, "s\nab").unwrap(), ("ab".into(), 1));
    assert_eq!(batch(word, "s,id\n\"a, \"\"b\"\"\",1").unwrap().0, "a, \"b\"");
    let bits = r#"state s: ["01"]; move s"#;
    assert_eq!(batch(bits, "S\n0011\n\"\"\n1").unwrap(), ("0011; ; 1".into(), 0));
    assert!(batch(bits, "01\n# note").unwrap_err().message().contains("line 2:"));
}

#[test]
fn a_batch_may_be_csv_or_typed_by_hand() {
    for text in [
        "case,n,k,note\nTest 1,8,3,\nTest 2,9,3,\n",
        "n,k,note\n8,3,\"two\n7,3,lines\"\n9,3,\"say \"\"hi\"\", ok\"",
        ",n,k\n0,8,3\n1,9,3",
        "\"\",\"n\",\"k\"\n\"1\",8,3\n\"2\",9,3",
        "note\tn\tk\n\t8\t3\na, b; c\t9\t3",
        "note;n;k\nsee #1 (it's 5'');8;3\n好，好;9;3 # a; b",
        "n,k,2024,\n8,3,1,x\n9,3,2",
        "n, k, note\n8, 3, \"a, b\"\n9, 3, c",
        "sep=;\nn;k;\n'8;=\"3\"\n9 3\n;;",
        "n k\n8,3\n# note, more\n9;3",
        "n,k # sizes\n8,3\n9,3",
        "ｎ，ｋ\n８，３\n9，3",
        "\"8\" \"3\"\n9\t\t3",
    ] {
        assert_eq!(batch(TWO_NUMBERS, text).unwrap().0, "8 3; 9 3", "{text}");
    }
    for row in ["\"[1, 2]\",5", "\"1,2\",5", "1 2,5", "[1,2],5", "[1,2] 5"] {
        assert_eq!(batch(LIST_AND_NUMBER, &format!("steps,n\n{row}")).unwrap().0, "[1,2] 5");
    }
}

#[test]
fn random_csv_is_read_as_it_was_written() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = ["a", " ", ",", ";", "\t", "\"", "'", "\n", "7", "(", "]", "x#", "，"];
    for _ in 0..500 {
        let mut header = ["n", "k", "note", "more notes"];
        rng.shuffle(&mut header);
        let mut writer =
            csv::WriterBuilder::new().delimiter(b",;\t"[rng.usize(..3)]).from_writer(Vec::new());
        writer.write_record(header).unwrap();
        for n in ["8", "9"] {
            let cell = |name| match name {
                "n" => n.to_owned(),
                "k" => "3".to_owned(),
                _ => (0..rng.usize(..5)).map(|_| pieces[rng.usize(..pieces.len())]).collect(),
            };
            writer.write_record(header.map(cell)).unwrap();
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        assert_eq!(batch(TWO_NUMBERS, &text).expect(&text).0, "8 3; 9 3", "{text}");
    }
}

#[test]
fn a_row_that_does_not_fit_is_refused_at_its_line() {
    for (text, line) in [
        ("case,n,k,note\nTest 1,8,3", 2),
        ("n,k,note\n8,,3", 2),
        ("n\tk\tid\n\t8\t3", 2),
        ("n,k\n\n1 234,", 3),
        ("n,k,note\n8,3,\"a\nb\"\n\n9,x,c", 5),
        ("n,k,note\n8,3,\"a\n9,3,b", 2),
        ("about 8,3\n9,3", 1),
    ] {
        let error = batch(TWO_NUMBERS, text).expect_err(text);
        assert!(error.message().contains(&format!("line {line}:")), "{text}\n{error}");
    }
}

#[test]
fn a_doubtful_label_gets_a_warning() {
    assert_eq!(batch(TWO_NUMBERS, ",n,k\na,8,3\nTotal,8,3").unwrap(), ("8 3; 8 3".to_owned(), 1));
    assert_eq!(batch(TWO_NUMBERS, ",n,k\n#1,8,3\n\"#2\",9,3").unwrap(), ("9 3".to_owned(), 1));
}

#[test]
fn a_missing_term_does_not_turn_indices_into_terms() {
    for text in ["0\t1\n1\t\n2\t4\n3\t8", "0;1\n;2\n2;4\n3;8"] {
        let error = terms::read("file", text, &Budget::new()).unwrap_err();
        assert!(error.message().contains("line 2:"), "{error}");
    }
}

#[test]
fn utf_8_and_marked_utf_16_give_the_same_text() {
    let text = "\u{feff}n 石\r\n1\r2\n";
    let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), little, big] {
        assert_eq!(decode("file", &bytes).unwrap(), "n 石\n1\n2\n");
    }
}
