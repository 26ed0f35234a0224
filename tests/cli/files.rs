//! Files in other encodings, output into what is no regular file, and integer options.

use crate::{answer, refused, run_with};

#[test]
fn integer_options_are_read_as_bindings_are() {
    assert_eq!(answer("solve craps --digits 1e1 -q"), "0.4929292929");
    assert_eq!(run_with("play bash k=3 n=8 --seed 10^18", b"quit\n").code, 0);
    refused("solve craps --digits 1e30", 2, "whole number");
}

/// The step that docs/promises.md gives for these encodings.
#[test]
fn a_file_that_needs_converting_is_refused_with_a_command_that_works() {
    let rows = "n,k\n8,3\n9,3\n";
    let marked = "\u{feff}".chars().chain(rows.chars()).map(u32::from);
    let files: [(&str, Vec<u8>); 4] = [
        ("UTF-32", marked.clone().flat_map(u32::to_le_bytes).collect()),
        ("UTF-32", marked.flat_map(u32::to_be_bytes).collect()),
        ("UTF-16LE", rows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", rows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    for (encoding, bytes) in files {
        let done = run_with("solve bash --batch - -q", &bytes);
        assert_eq!((done.code, done.out.as_str()), (2, ""));
        assert!(done.err.contains("iconv") && done.err.contains(&format!("-f {encoding}")));
        let old = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&old, bytes).unwrap();
        let mut iconv = std::process::Command::new("iconv");
        match iconv.args(["-f", encoding, "-t", "UTF-8"]).arg(old.path()).output() {
            Ok(new) => {
                assert_eq!(run_with("solve bash --batch - -q", &new.stdout).out, "lose\nwin\n")
            }
            Err(_) => eprintln!("iconv is not installed, so the conversion is not tried"),
        }
    }
}

#[cfg(unix)]
#[test]
fn output_goes_through_links_and_into_pipes() {
    use std::fs;
    use std::os::unix::fs::{FileTypeExt, symlink};

    const TABLE: &str = "n,outcome\n0,lose\n1,win\n";
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let write = |name: &str| answer(&format!("table nim n=0..1 -o '{}'", path(name).display()));

    assert!(std::process::Command::new("mkfifo").arg(path("pipe.csv")).status().unwrap().success());
    symlink("pipe.csv", path("to-pipe.csv")).unwrap();
    for name in ["pipe.csv", "to-pipe.csv"] {
        let pipe = path("pipe.csv");
        let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
        write(name);
        assert!(fs::metadata(path(name)).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), TABLE);
    }

    symlink("file.csv", path("to-file.csv")).unwrap();
    for _ in ["new", "replaced"] {
        write("to-file.csv");
        assert!(path("to-file.csv").is_symlink());
        assert_eq!(fs::read_to_string(path("file.csv")).unwrap(), TABLE);
    }
}
