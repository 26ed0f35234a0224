use serde_json::json;

use crate::{answer, json, refused};

#[test]
fn ranges_nest_in_the_order_given() {
    assert_eq!(answer("table bash n=2..3 k=1..n --value grundy -q"), "0 2\n1 0 3");
    assert_eq!(answer("table nim3 a=1..3 b=2*a c=3*a -q"), "lose lose win");
    assert_eq!(answer("table unequal-nim a=0 b=1 c=0..3 -q"), ". . lose win");
    assert_eq!(answer("table nim n=8..11 --value grundy --summary -q"), "8 1\n9 1\n10 1\n11 1");
    assert_eq!(json("table bash k=2 n=0..4 --summary")["counts"], json!({"lose": "2", "win": "3"}));
    assert_eq!(json("table bash k=2 n=-1..1")["rows"], json!([["0", "lose"], ["1", "win"]]));
    refused("table nim n=1,2", 2, "sum");
}

#[test]
fn the_heat_map_reads_without_colour() {
    let map = answer("table wythoff a=0..2 b=a..3");
    assert!(map.contains("a\\b  0 1 2 3\n  0  L · · ·\n  1    · L ·\n  2      · ·\n"), "{map}");
    assert!(answer("table kayles --value grundy").contains("period 12 from n=71"));
    assert!(answer("table piece k=1..2 n=1..2 m=1..2").contains("k=1        k=2"));
}

#[test]
fn losing_positions_in_other_digits() {
    assert_eq!(
        answer("table wythoff a=1..4 b=a..9 --losing zeckendorf -q"),
        "1 10\n100 1000\n101 1010"
    );
    assert_eq!(answer("table nim3 a=3 b=5 c=0..9 --losing binary -q"), "110");
}

#[test]
fn files_hold_the_table_and_survive_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().replace('\\', "/");
    answer(&format!("table bash k=2 n=0..1 -o '{}'", path("a.csv")));
    refused(
        &format!("table -e 'state n; move n - 6 / (n - 3)' n=0..9 -o '{}'", path("a.csv")),
        2,
        "zero",
    );
    assert_eq!(std::fs::read_to_string(path("a.csv")).unwrap(), "n,outcome\n0,lose\n1,win\n");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    refused(&format!("table nim -o '{}'", path("no/a.csv")), 2, "a.csv");
    refused("table nim -o a.jpg", 2, ".png");

    answer(&format!("table wythoff a=0..99 b=0..49 -o '{}'", path("a.png")));
    let file = std::io::BufReader::new(std::fs::File::open(path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.info().size(), (500, 1000));
    reader.next_frame(&mut pixels).unwrap();
    let pixel = |a: usize, b: usize| &pixels[30 * (500 * a + b)..][..3];
    assert!(pixel(3, 5) == pixel(0, 0) && pixel(3, 4) != pixel(0, 0));

    std::fs::write(path("&.game"), "state n; move n - 1").unwrap();
    answer(&format!("table '{}' -o '{}'", path("&.game"), path("a.svg")));
    assert!(std::fs::read_to_string(path("a.svg")).unwrap().contains("&amp;.game"));
}
