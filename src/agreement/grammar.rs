//! Writes random pieces of rules from the templates in `grammar.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

type Lines = Vec<Vec<&'static str>>;

static GRAMMAR: LazyLock<HashMap<&str, Lines>> = LazyLock::new(|| {
    let (mut grammar, mut symbol) = (HashMap::<_, Lines>::new(), "");
    let lines = include_str!("grammar.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match line.strip_prefix("    ") {
            Some(line) => grammar.entry(symbol).or_default().push(line.split(" ; ").collect()),
            None => symbol = line,
        }
    }
    grammar
});

pub struct Writer {
    pub rng: Rng,
    /// More alternatives for some symbols: the names and functions that are in scope.
    pub scope: Vec<(&'static str, String)>,
    loop_names: usize,
}

impl Writer {
    pub fn new(rng: Rng) -> Self {
        Self { rng, scope: Vec::new(), loop_names: 0 }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    pub fn offer(&mut self, symbol: &'static str, template: &str) {
        self.scope.push((symbol, template.to_owned()));
    }

    /// The template with its pieces filled in, to a random depth.
    pub fn write(&mut self, template: &str) -> String {
        let depth = self.pick(&[0, 1, 1, 2, 2, 3]);
        self.fill(template, depth)
    }

    /// As [`Self::write`], with one more integer name in scope.
    pub fn write_with(&mut self, name: &str, template: &str) -> String {
        self.offer("name", name);
        let text = self.write(template);
        self.scope.pop();
        text
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        self.loop_names += usize::from(template.contains('@'));
        let name = format!("i{}", self.loop_names);
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('{') {
            let (symbol, after) = after.split_once('}').expect("a closing brace");
            let outer = self.scope.len();
            if symbol.starts_with('@') {
                self.offer("name", &name);
            }
            let piece = self.alternative(symbol.trim_start_matches('@'), depth);
            text += &(before.to_owned() + &self.fill(&piece, depth.saturating_sub(1)));
            self.scope.truncate(outer);
            rest = after;
        }
        (text + rest).replace('@', &name)
    }

    fn alternative(&mut self, symbol: &str, depth: usize) -> String {
        let offered = self.scope.iter().filter(|(each, _)| *each == symbol);
        let offered: Vec<String> = offered.map(|(_, template)| template.clone()).collect();
        match GRAMMAR.get(symbol) {
            Some(lines) if offered.is_empty() || self.chance(70) => {
                let line = if depth == 0 { 0 } else { self.rng.usize(..lines.len()) };
                self.pick(&lines[line]).to_owned()
            }
            _ => self.pick(&offered),
        }
    }
}
