//! Builds exported programs with every warning as an error, and runs them.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

/// Runs a command in the folder, on this input.
pub fn run(folder: &Path, command: &str, input: &[u8]) -> Output {
    let mut words = command.split(' ');
    let program = words.next().unwrap();
    let program = program.strip_prefix("./").map_or(program.into(), |name| folder.join(name));
    fs::write(folder.join("input"), input).unwrap();
    let input = File::open(folder.join("input")).unwrap();
    Command::new(program).args(words).current_dir(folder).stdin(input).output().unwrap()
}

/// What a command prints, given this input. It must succeed without a complaint.
pub fn output(folder: &Path, command: &str, input: &str) -> String {
    let done = run(folder, command, input.as_bytes());
    let (out, err) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    assert!(done.status.success() && err.is_empty(), "{command}\n{err}{out}");
    out.into_owned()
}

/// What each program prints for its input, and then its complaint if it stops.
/// All are built together, each in a module of its own.
pub fn run_all(language: &str, programs: &[(String, String)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let each = |part: &dyn Fn(usize, &str) -> String| -> String {
        programs.iter().enumerate().map(|(at, (code, _))| part(at, code)).collect()
    };
    let build = |file: &str, text: String, compiler: &str| {
        fs::write(folder.join(file), text).unwrap();
        output(folder, &format!("{compiler} {file} -o all"), "");
    };
    match language {
        "rust" => {
            let modules =
                each(&|at, code| format!("mod m{at} {{\n{code}pub fn run() {{ main() }}\n}}\n"));
            let runs = each(&|at, _| format!("m{at}::run, "));
            let main = format!(
                "fn main() {{ [{runs}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]() }}"
            );
            // Plain `rustc` has this edition's prelude, which lacks some of today's.
            build("all.rs", modules + &main, "rustc -D warnings --edition 2018");
        }
        "cpp" => {
            let includes = each(&|_, code| {
                code.split_inclusive('\n').filter(|line| line.starts_with("#include")).collect()
            });
            let modules = each(&|at, code| format!("namespace m{at} {{\n{code}}}\n"));
            let runs = each(&|at, _| format!("m{at}::main, "));
            let main = format!(
                "int main(int, char** words) {{ int (*runs[])() = {{{runs}}}; return runs[std::stoi(words[1])](); }}"
            );
            let compiler = "g++ -std=c++11 -O1 -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover";
            build("all.cpp", includes + &modules + &main, compiler);
        }
        _ => return run_python(folder, programs),
    }
    let run = |(at, (_, input)): (usize, &(String, String))| {
        let done = run(folder, &format!("./all {at}"), input.as_bytes());
        let printed = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        let is_orderly = matches!(done.status.code(), Some(0 | 2));
        assert!(is_orderly, "{}\n{input}\n{printed}", programs[at].0);
        printed
    };
    programs.iter().enumerate().map(run).collect()
}

fn run_python(folder: &Path, programs: &[(String, String)]) -> Vec<String> {
    let mut driver = "import contextlib, runpy, sys\nsys.stderr = sys.stdout\n".to_owned();
    for (at, (code, input)) in programs.iter().enumerate() {
        fs::write(folder.join(format!("{at}.py")), code).unwrap();
        fs::write(folder.join(format!("{at}.in")), input).unwrap();
        driver += &format!(
            "with open('{at}.in') as sys.stdin, contextlib.suppress(SystemExit): runpy.run_path('{at}.py', run_name='__main__')\n"
        );
        driver += "print(end='\\0')\n";
    }
    fs::write(folder.join("all.py"), driver).unwrap();
    let printed = output(folder, "python3 -W error all.py", "").replace('\r', "");
    printed.split_terminator('\0').map(str::to_owned).collect()
}
