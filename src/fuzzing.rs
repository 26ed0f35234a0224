//! What the targets in `fuzz/` call. Any bytes must give a value or an error, soon.
//!
//! The first byte picks among a reader's uses, where it has several.

use std::sync::Arc;
use std::time::Duration;

use crate::budget::Budget;
use crate::contest::{self, Execution, StressOptions};
use crate::data::format::Layout;
use crate::data::judge::PROBLEMS;
use crate::data::{Batch, DataFile, decode, patterns, terms};
use crate::error::Result;
use crate::families::race::Letters;
use crate::plan::{Bindings, Grid, Method, Planner, Query, Start, Want, binding_words};
use crate::rules::{Declared, Interpreter, Player, Rules, Scope, Slot, Value};

/// A game with a name of every kind.
const EVERY_KIND: &str = "param k >= 1 = 2, steps: [nat] = [1], edges: [(nat, int)] = []
    \nparam word: [\"01\"] = [], board: [[\".#\"]] = [], any: str = [], bits: [0..1] = []
    \nparam named: [(str, nat)] = []
    \nstate n, m: int = k, rows: [[nat]] = [], pair: (bool, [int]) = (true, []), flag: bool = true
    \nmove (n - t, m, rows, pair, flag) for t in steps";

/// A format with an item of every kind.
const EVERY_ITEM: &str =
    "param word: [\"01\"], board: [[\".#\"]], rows: [[int]], edges: [(1..9, \"LR\")]
    \nstate n, m: int\nmove (n - 1, m) if m > 0\ncases until h == 0\ninput h in 1..9, w, word[h]
    \ninput board[h][w], rows[w][h], edges[h - 1], (n, m)[w]
    \noutput case, board, decimal(grundy / h, w), if win then best else word";

/// Rules, and a brief try to solve one position of theirs.
pub fn rules(bytes: &[u8]) {
    run(|budget| {
        let rules = Arc::new(Rules::parse("rules", &decode("rules", bytes)?)?);
        let mut scope = Scope::new(&rules);
        for (slot, variable) in scope.slots.iter_mut().zip(&rules.variables) {
            if *slot == Slot::Free {
                *slot = Slot::Fixed(sample(&variable.declared));
            }
        }
        let start = Start { parts: vec![scope.slots.clone()] };
        let query = Query {
            scope,
            quantity: rules.own_quantity(),
            method: [Method::Plain, Method::Search, Method::Auto][bytes.len() % 3],
            format: Default::default(),
            conjecture: false,
            budget: budget.clone(),
        };
        Planner::new(&query)?.answer(&start, Want::BestMove).map(drop)
    });
}

/// Bindings, read as a position and as a table.
pub fn bindings(bytes: &[u8]) {
    run(|budget| {
        let (rules, text) = (every_kind(), String::from_utf8_lossy(bytes));
        let mut bindings = Bindings::new(&rules);
        binding_words(&rules, &text)
            .into_iter()
            .try_for_each(|word| bindings.bind(word, budget))?;
        run(|budget| bindings.start()?.place(&rules, &mut Interpreter::new(budget)).map(drop));
        run(|_| bindings.open_scope(Player::Alice).map(drop));
        Grid::new(&bindings, &|ranges| vec![3; ranges])?.for_each_line(budget, &mut |_| Ok(()))
    });
}

/// A file as a batch, as terms, as patterns, or as the value of a name.
pub fn files(bytes: &[u8]) {
    let Some((&kind, bytes)) = bytes.split_first() else { return };
    run(|budget| {
        let (name, rules) = ("file", every_kind());
        let text = &decode(name, bytes)?;
        let (mut file, scope) =
            (DataFile { name, budget, warnings: Vec::new() }, Scope::new(&rules));
        match usize::from(kind) % (6 + rules.variables.len()) {
            0 => Batch::read(&mut file, text, &scope, None).map(drop),
            1 => Batch::read(&mut file, text, &scope, Some("n,edges,flag")).map(drop),
            2 => terms::read(name, text, budget).map(drop),
            3 => patterns::read(name, text, &Letters::parse("H=1/3,T=2/3")?).map(drop),
            4 => Batch::read(&mut file, text, &scope, Some("word,n,board")).map(drop),
            5 => Batch::read(&mut file, text, &scope, Some("n,any,named")).map(drop),
            at => file.value(text, &rules, &rules.variables[at - 6]).map(drop),
        }
    });
}

/// A judge's input, solved and explained.
pub fn judges(bytes: &[u8]) {
    let Some((&kind, bytes)) = bytes.split_first() else { return };
    let problem = &PROBLEMS[usize::from(kind) % PROBLEMS.len()];
    run(|budget| problem.solve(bytes, true, budget).map(drop));
}

/// Rules with a judge's format, and after a line `---` an input. Tests are made for it too, and
/// each must be read back.
pub fn formats(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (rules, input) = text.split_once("\n---\n").unwrap_or((EVERY_ITEM, &text));
    let Ok(rules) = Rules::parse("rules", rules).map(Arc::new) else { return };
    let Ok(layout) = Layout::new(&rules) else { return };
    run(|budget| {
        let query = Query {
            scope: Scope::new(&rules),
            quantity: rules.own_quantity(),
            method: Method::Search,
            format: Default::default(),
            conjecture: false,
            budget: budget.clone(),
        };
        contest::run(&layout, input, &query).map(drop)
    });
    run(|budget| {
        let options = StressOptions { time: Duration::from_millis(10), seed: bytes.len() as u64 };
        let mut echo =
            |_: &str, _| Ok(Execution { output: input.to_owned(), ..Execution::default() });
        let mut save = |made: &str, _: &str| {
            let read = layout.read(made, &Budget::new());
            assert!(read.is_ok(), "{made}");
            Ok(())
        };
        contest::stress(&layout, options, Some(&mut echo), &mut save, budget).map(drop)
    });
}

/// Runs a job under a small budget. Its error must render too, and briefly.
fn run(job: impl FnOnce(&Budget) -> Result<()>) {
    let budget = Budget::new().time(Duration::from_millis(30)).memory(64 << 20);
    if let Err(error) = job(&budget) {
        assert!(error.to_string().len() < 1 << 16);
    }
}

fn every_kind() -> Arc<Rules> {
    thread_local! {
        static RULES: Arc<Rules> = Arc::new(Rules::parse("game", EVERY_KIND).expect("sound rules"));
    }
    RULES.with(Arc::clone)
}

fn sample(declared: &Declared) -> Value {
    match declared {
        Declared::Nat | Declared::Int => 3.into(),
        Declared::Between(..) => 1.into(),
        Declared::Char(alphabet) => {
            alphabet.ranges().last().map_or(0, |range| i64::from(*range.start())).into()
        }
        Declared::Bool => Value::Bool(true),
        Declared::List(item) => Value::list(vec![sample(item); 2]),
        Declared::Tuple(fields) => Value::tuple(fields.iter().map(sample).collect()),
    }
}

#[test]
fn no_beginning_of_a_sound_input_makes_a_reader_panic() {
    type Target = fn(&[u8]);
    let inputs: &[(Target, &str)] = &[
        (
            rules,
            "state g: [[\".#\"]]\ngiven len(g) > 0\nmove set(g, p, '#') for p in cells(g), c = at(g, p) if c == '.'",
        ),
        (
            rules,
            "state s: ['a'..'c'], a: [1..9]\nminimize from_digits(a, 10) if s == \"\"\n\
             move (remove(s, i), a ++ [c - 'a' + 1]) for (i, c) in enumerate(s)\nclaim payoff == 1",
        ),
        (bindings, "word=01 board=.#/.. any=石 x=+ bits=01 named=(\"a\",1) n=1 + n=2"),
        (files, "\u{4}word,n,board\n01,3,\"#.|..\"\n"),
        (files, "\u{5}3 a石 [(\"b\", 2)]\n"),
        (files, "\u{a}#.\r\n\r\n.石\n"),
        (
            rules,
            "param k ≥ 1\nstate n, x: [int]\nlet f(a) = a ** 2\n\
             move (n - f(t), x[1..]) for t in 1..k",
        ),
        (bindings, "k=10^3 steps=1,3 n=5,7 + n=k*2 pair=(true, [-1]) m=1..k"),
        (files, "\u{0}\u{feff}n;\"rows\"\r\n1e3;[[1, 2], []] # 石\n"),
        (files, "\u{8}from,to\n（1，-2）\n3 4"),
        (formats, "2 1 01\n.\n#\n-1 2\n3 L\n3 1\n0 0\n"),
        (
            formats,
            "state s: str; move s[1..] if s != \"\"; cases t; input s; output best if win\n---\n2 a 石",
        ),
        (judges, "\u{0}4 1 2\n1 2\n1 3\n1 4\n2 1\n2 3\n1 4\n"),
    ];
    for &(target, input) in inputs {
        (0..=input.len()).for_each(|end| target(&input.as_bytes()[..end]));
    }
}
