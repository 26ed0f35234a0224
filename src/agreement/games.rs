//! Random games, most of them small and finite, and many of a shape that a fast method accepts.

mod special;

use special::{near_a_classic, on_a_list, on_text, with_points};

use super::grammar::Writer;

/// Rules, with bindings for a small table of their positions.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// All but the move lines.
    pub preamble: Vec<String>,
    pub moves: Vec<String>,
    pub bindings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Steps,
    Rays,
    /// Halving and the like, which only the prover and the dense table follow.
    Leaps,
    Heaps,
    /// Any expressions, within a small box.
    Wild,
}

impl Game {
    pub fn random(writer: &mut Writer) -> Self {
        let style = match writer.rng.u8(..100) {
            0..22 => Style::Steps,
            22..42 => Style::Rays,
            42..52 => Style::Leaps,
            52..62 => Style::Heaps,
            62..73 => Style::Wild,
            73..80 => return with_points(writer),
            80..87 => return on_a_list(writer),
            87..94 => return on_text(writer),
            _ => return near_a_classic(writer),
        };
        Draft { writer, style, game: Self::default(), state: Vec::new() }.finish()
    }

    pub fn text(&self) -> String {
        [&self.preamble[..], &self.moves].concat().join("\n")
    }

    /// The same game under other names, with its move lines in another order.
    pub fn disguised(&self, names: &[&str], writer: &mut Writer) -> Self {
        let rename = |line: &String| {
            let is_break = |c: char| !c.is_alphanumeric() && c != '_';
            let renamed = line.split_inclusive(is_break).map(|piece| {
                let word = piece.trim_end_matches(is_break);
                match names.iter().position(|name| *name == word) {
                    Some(at) => format!("堆{}{}", names.len() - at, &piece[word.len()..]),
                    None => piece.to_owned(),
                }
            });
            renamed.collect()
        };
        let [preamble, mut moves, bindings] = [&self.preamble, &self.moves, &self.bindings]
            .map(|lines| lines.iter().map(rename).collect::<Vec<String>>());
        writer.rng.shuffle(&mut moves);
        Self { preamble, moves, bindings }
    }

    fn add(&mut self, writer: &mut Writer, percent: u8, template: &str) {
        if writer.chance(percent) {
            self.preamble.push(writer.write(template));
        }
    }

    fn add_definitions(&mut self, writer: &mut Writer) {
        if writer.chance(35) {
            self.preamble.push(writer.write_with("u", "let f(u) = {function}"));
            writer.offer("int", "f({name})");
        }
        if writer.chance(20) {
            self.preamble.push(writer.write("let g = {list}"));
            writer.offer("list", "g");
        }
    }

    /// End lines and the rest that changes who wins.
    fn add_conventions(&mut self, writer: &mut Writer, may_end_freely: bool) {
        self.add(writer, 5, "lose if {risky} == 1{digit}");
        self.add(writer, 12, "where not ({rarely})");
        self.add(writer, 8, "lose if {rarely}");
        self.add(writer, if may_end_freely { 12 } else { 4 }, "misere");
        if may_end_freely {
            self.add(writer, 16, "{end line}");
            self.add(writer, 5, "{end line}");
            self.add(writer, 4, "solo");
        }
    }
}

/// A game on integers, while it is written.
struct Draft<'a> {
    writer: &'a mut Writer,
    style: Style,
    game: Game,
    /// Each state variable, with the template that keeps it or picks any value for it.
    state: Vec<(&'static str, String)>,
}

impl Draft<'_> {
    fn finish(mut self) -> Game {
        self.declare_parameters();
        let count =
            if self.style == Style::Heaps { 1 } else { self.writer.pick(&[1, 1, 2, 2, 2, 3]) };
        (0..count).for_each(|at| self.declare_integer(at, count));
        if self.style != Style::Heaps && self.writer.chance(12) {
            self.declare_other();
        }
        if self.style == Style::Wild {
            self.game.add_definitions(self.writer);
            self.game.add(self.writer, 10, "where {bool}");
        }
        let twist = self.writer.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5]);
        let may_split = self.style == Style::Heaps || twist == 2;
        self.game.add_conventions(self.writer, !may_split);
        for _ in 0..self.writer.rng.usize(1..=2 + count.min(2)) {
            let line = self.move_line(count, twist);
            self.game.moves.push(format!("move {line}"));
        }
        if self.writer.chance(15) {
            self.add_dormant_move();
        }
        if !may_split && twist < 4 && self.writer.chance(20) {
            self.add_cycle();
        }
        self.game
    }

    /// A pass, or a step back up, so that play may go on for ever.
    fn add_cycle(&mut self) {
        let mut names: Vec<String> =
            self.state.iter().map(|(name, _)| (*name).to_owned()).collect();
        let guard = self.writer.pick(&["{test}", "{test}", "{rarely}", "true"]);
        let mut guard = self.writer.write(guard);
        if self.writer.chance(40) {
            guard = self.writer.write(&format!("{} % 6 == {{digit}} % 2", names[0]));
            names[0] += &self.writer.write(" + {small}");
        }
        let at = self.writer.rng.usize(..=self.game.moves.len());
        self.game.moves.insert(at, format!("move ({}) if {guard}", names.join(", ")));
    }

    /// A move that is never made. It vanishes from specialised rules, and still counts among
    /// the game's traits.
    fn add_dormant_move(&mut self) {
        let (twist, falling) = (self.writer.pick(&[2, 2, 2, 3, 4, 5]), self.state[0].0);
        let target = self.target("step", falling);
        let result = self.twisted(&target, twist, "step", falling);
        self.game.moves.push(format!("move {result} if 1 > 2"));
    }

    fn declare_parameters(&mut self) {
        if self.writer.chance(30) {
            let declarations =
                ["k >= 1", "k >= 1", "k >= 2", "k in 1..4", "k >= 1 = 2", "k", "k: int"];
            self.game.preamble.push(format!("param {}", self.writer.pick(&declarations)));
            let values = self.writer.pick(&["1..3", "2..3", "2", "5", "-1..1", "2**63 - 1"]);
            self.game.bindings.push(format!("k={values}"));
            self.writer.offer("name", "k");
            ["k", "k", "(k + 1)"].into_iter().for_each(|each| self.writer.offer("amount", each));
        }
        if self.writer.chance(6) {
            self.game.preamble.push("param steps: [nat]".to_owned());
            self.game.bindings.push(self.writer.write("steps={small},{small},1{digit}"));
            self.writer.offer("ray loop", "t in steps");
            self.writer.offer("list", "steps");
        }
    }

    fn declare_integer(&mut self, at: usize, count: usize) {
        let name = ["a", "b", "c"][at];
        let side = if self.style == Style::Wild { [12, 5, 3] } else { [30, 7, 3] }[count - 1];
        let low = match self.writer.rng.u8(..100) {
            0..70 => "0",
            70..86 => "1",
            86..95 if self.style != Style::Heaps => "-3",
            95.. if matches!(self.style, Style::Steps | Style::Wild) => {
                self.writer.pick(&["2**63 - 3", "-(2**63) - 1", "2**60 - 2", "2**32 - 2", "1e18"])
            }
            _ => "2",
        };
        let mut declaration = match self.writer.rng.u8(..100) {
            chosen if self.style == Style::Wild || !(7..88).contains(&chosen) => {
                format!("in {low}..{low} + {side}")
            }
            7..14 if at > 0 => self.writer.write("in 0..{linear}"),
            14..19 if at > 0 => self.writer.write(">= {name}"),
            19..23 => format!(": int; where {name} >= {low}"),
            _ => format!(">= {low}"),
        };
        if at > 0 && !declaration.contains(';') && self.writer.chance(12) {
            declaration += &self.writer.write(" = {linear}");
        } else {
            let first = self.writer.pick(&[0, 0, 0, -1, 2]);
            self.game.bindings.push(format!("{name}={low} + {first}..{low} + {side}"));
        }
        self.game.preamble.push(format!("state {name} {declaration}"));
        self.state.push((name, format!("{low} + {{int}} % {}", side + 2)));
        self.writer.offer("name", name);
    }

    fn declare_other(&mut self) {
        let (declaration, any) = if self.style != Style::Wild || self.writer.chance(50) {
            ["bool", "test"].into_iter().for_each(|symbol| self.writer.offer(symbol, "z"));
            ("state z: bool = false", "{test}")
        } else {
            self.writer.offer("pair", "z");
            ("state z: (nat, int) = (1, -1)", "({int} % 3 - 1, {int} % -2)")
        };
        self.game.preamble.push(declaration.to_owned());
        self.state.push(("z", any.to_owned()));
    }

    /// A position in which the variable `falling` falls, unless the style is wild.
    fn target(&mut self, kind: &str, falling: &str) -> String {
        let mut coordinates = Vec::new();
        for (name, any) in self.state.clone() {
            let template = match kind {
                _ if name == "z" && self.writer.chance(50) => name.to_owned(),
                _ if name == "z" => any,
                "wild" if name != falling && self.writer.chance(40) => name.to_owned(),
                "wild" => any,
                _ if name == falling => format!("{{{kind}}}"),
                _ => format!("{{other {kind}}}"),
            };
            coordinates.push(self.writer.write(&template).replace('#', name));
        }
        format!("({})", coordinates.join(", "))
    }

    /// `twist` is the same for all lines, since not all kinds of result may meet in one game.
    fn move_line(&mut self, count: usize, twist: u8) -> String {
        let (falling, outer) =
            (self.state[self.writer.rng.usize(..count)].0, self.writer.scope.len());
        let (kind, loops) = match self.style {
            Style::Heaps => {
                let line = self.writer.write("{heap move}").replace('#', falling);
                return self.guarded(line, 10, "{test}");
            }
            Style::Rays if self.writer.chance(75) => ("ray", " for {ray loop}"),
            Style::Leaps if self.writer.chance(70) => ("leap", ""),
            Style::Wild if self.writer.chance(40) => ("wild", " for t in {list}"),
            Style::Wild if self.writer.chance(70) => ("wild", ""),
            _ => ("step", ""),
        };
        let loops = self.writer.write(loops).replace('#', falling);
        if !loops.is_empty() {
            self.writer.offer("name", "t");
        }
        let target = self.target(kind, falling);
        let result = if self.writer.chance(50) {
            self.twisted(&target, twist, kind, falling)
        } else {
            target.clone()
        };
        let mut line = result + &loops;
        if kind == "leap" || kind == "wild" && self.writer.chance(70) {
            let names: Vec<&str> = self.state.iter().map(|(name, _)| *name).collect();
            line = self.guarded(line, 90, &format!("{target} < ({})", names.join(", ")));
        }
        line = self.guarded(
            line,
            if self.style == Style::Wild { 10 } else { 2 },
            "{risky} != 1{digit}",
        );
        line = self.guarded(
            line,
            if kind == "ray" { 10 } else { 22 },
            if kind == "wild" { "{bool}" } else { "{test}" },
        );
        line = self.guarded(line, if twist == 1 { 40 } else { 1 }, "{player}");
        self.writer.scope.truncate(outer);
        line
    }

    fn twisted(&mut self, target: &str, twist: u8, kind: &str, falling: &str) -> String {
        let other = self.target(kind, falling);
        let stay: Vec<&str> = self.state.iter().map(|(name, _)| *name).collect();
        // Chance must land on a legal position, and the one it starts from is.
        let stay = format!("({})", stay.join(", "));
        let template = match (twist, self.writer.rng.u8(..4)) {
            (0, 0) => format!("(if {{test}} then {target} else {other})"),
            (2, _) => format!("split [{target}, {other}]"),
            (3, 0 | 1) => format!("again {target}"),
            (3, _) => format!("(if {{rarely}} then {{ending}} else {target})"),
            (4, 0) => format!("again {target} score {{int}}"),
            (4, _) => format!("{target} score {{linear}}"),
            (5, 0) => format!("({{chance}}: if d == 1 then {{ending}} else {stay})"),
            (5, 1) => {
                format!("({{chance}}: if d == 1 then (again {stay} score {{linear}}) else lose)")
            }
            (5, _) => format!(
                "({{chance}}: if {falling} < 6 and d == 1 then {{ending}} \
                 else if d == 1 then {target} else {stay})"
            ),
            _ => target.to_owned(),
        };
        self.writer.write(&template)
    }

    fn guarded(&mut self, line: String, percent: u8, guard: &str) -> String {
        if self.writer.chance(percent) { with_guard(line, &self.writer.write(guard)) } else { line }
    }
}

fn with_guard(line: String, guard: &str) -> String {
    let is_outermost = |&(at, _): &(usize, &str)| {
        line[..at].matches(['(', '[']).count() == line[..at].matches([')', ']']).count()
    };
    let has_guard = line.match_indices(" if ").any(|found| is_outermost(&found));
    format!("{line} {} ({guard})", if has_guard { "and" } else { "if" })
}
