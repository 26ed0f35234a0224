//! Statements as a tree, from which what is never used is pruned before they are printed.

use rustc_hash::FxHashSet;

use crate::export::code::Language::{self, *};

/// A simple statement with its `if` takes one line of C++ up to this length.
const SHORT_IF: usize = 84;

/// Each name is declared once in a function, so a word in the text is a use of it.
#[derive(Clone, Debug)]
pub enum Line {
    Let {
        name: String,
        ty: String,
        value: String,
    },
    /// A `Let` whose value reads input, and so is evaluated even if it is not used.
    Read {
        name: String,
        ty: String,
        value: String,
    },
    Var {
        name: String,
        ty: String,
        first: Option<String>,
    },
    /// The name followed by the rest, as in `total += x`.
    Change {
        name: String,
        rest: String,
    },
    /// A simple statement, without its semicolon.
    Do(String),
    /// Text that is printed as it is.
    Verbatim(String),
    /// What a jump back to the next line names.
    Label(String),
    If {
        test: String,
        then: Vec<Line>,
        otherwise: Vec<Line>,
    },
    /// The head is all that stands between `for` and the body, and declares these names.
    For {
        head: String,
        names: Vec<String>,
        body: Vec<Line>,
    },
    /// A function inside this one, whose head declares these arguments.
    Closure {
        head: String,
        names: Vec<String>,
        body: Vec<Line>,
    },
    /// Any other compound statement.
    Block {
        head: String,
        body: Vec<Line>,
    },
}

/// The words of some code, each with the text after it, without strings, comments and members.
pub fn words(code: &str, language: Language) -> Vec<(&str, &str)> {
    let bytes = code.as_bytes();
    let is_letter = |at: usize| bytes[at].is_ascii_alphanumeric() || bytes[at] == b'_';
    let mut found = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        at += 1;
        if bytes[start] == b'"' {
            while at < bytes.len() && bytes[at] != b'"' {
                at += 1 + usize::from(bytes[at] == b'\\');
            }
            at += 1;
        } else if bytes[start..].starts_with(language.comment_marker().as_bytes()) {
            at = code[start..].find('\n').map_or(bytes.len(), |length| start + length);
        } else if is_letter(start) {
            while at < bytes.len() && is_letter(at) {
                at += 1;
            }
            let before = &code[..start];
            let is_member = [".", "::", "fn "].iter().any(|mark| before.ends_with(mark));
            if !is_member || before.ends_with("..") {
                found.push((&code[start..at], &code[at..]));
            }
        }
    }
    found
}

#[derive(Default)]
struct Uses {
    read: FxHashSet<String>,
    changed: FxHashSet<String>,
}

impl Uses {
    fn add(&mut self, lines: &[Line], language: Language) {
        for line in lines {
            let (text, own): (&str, &[String]) = match line {
                Line::Let { value, .. } | Line::Read { value, .. } => (value, &[]),
                Line::Var { first, .. } => (first.as_deref().unwrap_or(""), &[]),
                Line::Change { name, rest } => {
                    self.changed.insert(name.clone());
                    (rest, std::slice::from_ref(name))
                }
                Line::Do(text) | Line::Verbatim(text) => (text, &[]),
                Line::Label(_) => continue,
                Line::If { test, then, otherwise } => {
                    self.add(then, language);
                    self.add(otherwise, language);
                    (test, &[])
                }
                Line::For { head, names, body } | Line::Closure { head, names, body } => {
                    self.add(body, language);
                    (head, names)
                }
                Line::Block { head, body } => {
                    self.add(body, language);
                    (head, &[])
                }
            };
            let read = words(text, language).into_iter().map(|(word, _)| word.to_owned());
            self.read.extend(read.filter(|word| !own.contains(word)));
        }
    }

    /// Whether anything was removed.
    fn remove_unused(&self, lines: &mut Vec<Line>) -> bool {
        let count = lines.len();
        let mut inside = false;
        lines.retain_mut(|line| match line {
            Line::Let { name, .. }
            | Line::Var { name, .. }
            | Line::Change { name, .. }
            | Line::Label(name) => self.read.contains(name),
            Line::Do(_) | Line::Verbatim(_) | Line::Read { .. } => true,
            Line::If { then, otherwise, .. } => {
                inside |= self.remove_unused(then) | self.remove_unused(otherwise);
                !then.is_empty() || !otherwise.is_empty()
            }
            Line::For { body, .. } => {
                inside |= self.remove_unused(body);
                !body.is_empty()
            }
            Line::Block { body, .. } | Line::Closure { body, .. } => {
                inside |= self.remove_unused(body);
                true
            }
        });
        inside || lines.len() < count
    }

    /// Makes constants of variables that never change, and marks loop names that are not read.
    fn tidy(&self, lines: &mut [Line], language: Language) {
        let mut variables = Vec::new();
        for line in lines {
            match line {
                Line::Var { name, ty, first: Some(value) } if !self.changed.contains(name) => {
                    *line = Line::Let { name: name.clone(), ty: ty.clone(), value: value.clone() };
                }
                Line::Var { name, .. } => variables.push(name.clone()),
                Line::Closure { head, names, body } => {
                    self.tidy(body, language);
                    for name in names.iter().filter(|&name| !self.read.contains(name)) {
                        *head = head.replacen(name, language.pick("", name, "_"), 1);
                    }
                    let mut inside = Self::default();
                    inside.add(body, language);
                    let shared = variables.iter().filter(|&name| inside.changed.contains(name));
                    let shared = Vec::from_iter(shared.cloned()).join(", ");
                    if language == Python && !shared.is_empty() {
                        body.insert(0, Line::Do(format!("nonlocal {shared}")));
                    }
                }
                Line::Read { name, value, .. } if !self.read.contains(name) => {
                    *line = Line::Do(value.clone());
                }
                Line::If { then, otherwise, .. } => {
                    self.tidy(then, language);
                    self.tidy(otherwise, language);
                }
                Line::For { head, names, body } => {
                    self.tidy(body, language);
                    for name in names.iter().filter(|&name| !self.read.contains(name)) {
                        if language != Cpp {
                            *head = head.replacen(name, "_", 1);
                        } else if head.contains(&format!("{name} : ")) {
                            body.insert(0, Line::Do(format!("(void){name}")));
                        }
                    }
                }
                Line::Block { body, .. } => self.tidy(body, language),
                _ => {}
            }
        }
    }
}

/// Removes all that has no bearing on the result, of which compilers would warn.
pub fn prune(lines: &mut Vec<Line>, language: Language) {
    loop {
        let mut uses = Uses::default();
        uses.add(lines, language);
        if !uses.remove_unused(lines) {
            return uses.tidy(lines, language);
        }
    }
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}

pub fn render(lines: &[Line], language: Language) -> String {
    lines.iter().map(|line| line.render(language) + "\n").collect()
}

impl Line {
    fn render(&self, language: Language) -> String {
        let end = language.pick(";", "", ";");
        let compound = |head: &str, body: &[Line]| match indented(&render(body, language)) {
            body if language != Python => format!("{head} {{\n{body}}}"),
            body if body.is_empty() => format!("{head}:\n    pass"),
            body => format!("{head}:\n{}", body.trim_end()),
        };
        match (self, language) {
            (Self::Let { name, ty, value }, Cpp) => format!("const {ty} {name} = {value};"),
            (Self::Let { name, ty, value }, Rust) if !ty.is_empty() => {
                format!("let {name}: {ty} = {value};")
            }
            (Self::Let { name, value, .. }, Rust) => format!("let {name} = {value};"),
            (Self::Let { name, value, .. }, Python) => format!("{name} = {value}"),
            (Self::Read { name, ty, value }, _) => {
                Self::Let { name: name.clone(), ty: ty.clone(), value: value.clone() }
                    .render(language)
            }
            (Self::Var { name, ty, first }, _) => match (first, language) {
                (Some(first), Cpp) if *first != format!("{ty}()") => {
                    format!("{ty} {name} = {first};")
                }
                (_, Cpp) => format!("{ty} {name};"),
                (Some(first), Rust) => format!("let mut {name}: {ty} = {first};"),
                (None, Rust) => format!("let {name}: {ty};"),
                (first, Python) => format!("{name} = {}", first.as_deref().unwrap_or("None")),
            },
            (Self::Change { name, rest }, _) => format!("{name}{rest}{end}"),
            (Self::Do(text), _) => format!("{text}{end}"),
            (Self::Verbatim(text), _) => text.clone(),
            (Self::Label(name), _) => format!("{}{name}:", language.pick("", "", "'")),
            (Self::If { test, then, otherwise }, _) => {
                let head =
                    if language == Cpp { format!("if ({test})") } else { format!("if {test}") };
                let joint = language.pick(" ", "\n", " ");
                match (&then[..], &otherwise[..]) {
                    ([only @ (Self::Do(_) | Self::Change { .. })], [])
                        if language == Cpp && head.len() + only.render(Cpp).len() < SHORT_IF =>
                    {
                        format!("{head} {}", only.render(Cpp))
                    }
                    (_, []) => compound(&head, then),
                    (_, [next @ Self::If { .. }]) => {
                        let word = language.pick("else ", "el", "else ");
                        format!("{}{joint}{word}{}", compound(&head, then), next.render(language))
                    }
                    _ => compound(&head, then) + joint + &compound("else", otherwise),
                }
            }
            (Self::For { head, body, .. }, Cpp) => compound(&format!("for ({head})"), body),
            (Self::For { head, body, .. }, _) => compound(&format!("for {head}"), body),
            (Self::Closure { head, body, .. }, _) => compound(head, body) + end,
            (Self::Block { head, body }, _) => compound(head, body),
        }
    }
}
