//! What the benchmark can measure.

pub struct Case {
    pub name: &'static str,
    /// For `whowins`, as in a shell. The word `INPUT` stands for the file that `input` makes.
    pub arguments: String,
    /// That file is also the standard input of both programs.
    pub input: Option<fn() -> String>,
    /// Whether the arguments export C++, and the program that is built from it is measured.
    pub is_exported: bool,
    pub test: Test,
}

pub enum Test {
    /// Our time over the rival's is at most `target`.
    Against { rival: Rival, target: f64 },
    /// With the arguments `tenfold` the time is at most `most` times as long.
    Growth { tenfold: String, most: f64 },
    /// The output's first line is `answer`.
    Within { answer: &'static str, limit: Limit },
}

pub enum Rival {
    /// A function of `rivals/baseline.cpp`.
    Baseline(&'static str),
    /// A game of `rivals/boards.cpp`, with its sizes.
    Board(String),
    Peer {
        name: &'static str,
        /// Succeeds if the peer is installed.
        probe: &'static str,
        command: &'static str,
        /// Compares our output with the peer's, unless they should be the same.
        agree: Option<fn(&str, &str) -> bool>,
    },
}

pub enum Limit {
    Seconds(f64),
    BytesEach { most: u64, positions: u64 },
}

impl Rival {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Baseline(_) | Self::Board(_) => "C++",
            Self::Peer { name, .. } => name,
        }
    }
}

impl Case {
    fn new(name: &'static str, arguments: &str, test: Test) -> Self {
        Self { name, arguments: arguments.to_owned(), input: None, is_exported: false, test }
    }

    pub fn against(name: &'static str, arguments: &str, rival: Rival, target: f64) -> Self {
        Self::new(name, arguments, Test::Against { rival, target })
    }

    /// The word `SIZE` in the arguments stands for `size`, and then for ten times that.
    pub fn growth(name: &'static str, arguments: &str, size: u64, most: f64) -> Self {
        let [small, tenfold] =
            [size, 10 * size].map(|size| arguments.replace("SIZE", &size.to_string()));
        Self::new(name, &small, Test::Growth { tenfold, most })
    }

    pub fn within(name: &'static str, arguments: &str, answer: &'static str, limit: Limit) -> Self {
        Self::new(name, arguments, Test::Within { answer, limit })
    }

    pub fn exported(self) -> Self {
        Self { is_exported: true, ..self }
    }

    pub fn reading(self, input: fn() -> String) -> Self {
        Self { input: Some(input), ..self }
    }
}
