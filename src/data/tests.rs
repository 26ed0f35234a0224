use std::sync::Arc;

use super::{Batch, DataFile, decode, terms};
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::{Rules, Scope, Slot};

const TWO_NUMBERS: &str = "state n, k; move (n, k)";
const LIST_AND_NUMBER: &str = "state steps: [nat], n; move (steps, n)";

/// The rows of a batch, as `8 3; 9 3`, and how many warnings it gave.
fn batch(rules: &str, text: &str) -> Result<(String, usize)> {
    let scope = Scope::new(&Arc::new(Rules::parse("test", rules).unwrap()));
    let mut file = DataFile { name: "file", budget: &Budget::new(), warnings: Vec::new() };
    let batch = Batch::read(&mut file, text, &scope, None)?;
    let show = |slot: &Slot| match slot {
        Slot::Fixed(value) => value.to_string(),
        _ => "?".to_owned(),
    };
    let rows = batch
        .starts
        .iter()
        .map(|start| start.parts[0].iter().map(show).collect::<Vec<_>>().join(" "));
    Ok((rows.collect::<Vec<_>>().join("; "), file.warnings.len()))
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
        assert_eq!(batch(LIST_AND_NUMBER, &format!("steps,n\n{row}")).unwrap().0, "[1, 2] 5");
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
