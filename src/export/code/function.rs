//! One self-contained function: its helpers and tables stand inside it.

use rustc_hash::FxHashMap;

use super::language::Language::{self, *};
use super::language::Width;
use super::text::{Level, Text};
use crate::automata::Numeration;
use crate::error::{Error, Result};
use crate::exact::integer::bit_length;
use crate::exact::{Fraction, Int};
use crate::export::formula::{Formula, Routine};
use crate::export::names::Names;
use crate::export::repeats::{always_evaluated, repeated};
use crate::ir::{Node, Term, Terms};

const COLUMNS: usize = 92;
/// Python's parser follows no more brackets inside one another.
const MOST_BRACKETS: usize = 90;

pub struct Argument {
    pub name: String,
    pub width: Width,
}

pub struct Function<'a> {
    pub language: Language,
    pub terms: Terms,
    /// The names of terms that have been computed.
    pub locals: FxHashMap<Term, Text>,
    /// Whether something was written that the ranges do not show to be safe where it stands.
    pub may_fail: bool,
    /// How many operations enclose the one being written.
    pub height: usize,
    arguments: &'a [Argument],
    formula: &'a Formula,
    used: Used,
}

/// What the code so far refers to. Compilers warn of anything else.
#[derive(Clone)]
struct Used {
    arguments: Vec<bool>,
    names: Names,
    tables: Vec<(Vec<Int>, String)>,
    /// The text of the helpers and tables.
    definitions: Vec<String>,
}

impl<'a> Function<'a> {
    pub fn new(
        language: Language,
        arguments: &'a [Argument],
        names: Names,
        terms: Terms,
        formula: &'a Formula,
    ) -> Self {
        let used = Used {
            arguments: vec![false; arguments.len()],
            names,
            tables: Vec::new(),
            definitions: Vec::new(),
        };
        let locals = FxHashMap::default();
        Self { language, terms, locals, may_fail: false, height: 0, arguments, formula, used }
    }

    /// The function that returns the law's value, and the type of that.
    pub fn write(mut self, name: &str) -> Result<(String, Width)> {
        let Formula { term: root, is_bool, .. } = *self.formula;
        let certain = always_evaluated(&self.terms, root);
        let mut body = Vec::new();
        for term in repeated(&self.terms, root) {
            let before = self.used.clone();
            self.may_fail = false;
            match self.expression(term) {
                Ok(value) if !self.may_fail || certain.contains(&term) => {
                    body.push(self.define_local(term, &value));
                }
                Err(error) if certain.contains(&term) => return Err(error),
                // It is safe only beneath its guards, so it stays there.
                _ => self.used = before,
            }
        }
        self.finish(name, body, root, is_bool)
    }

    fn define_local(&mut self, term: Term, value: &Text) -> String {
        let name = self.used.names.fresh(&format!("t{}", self.locals.len() + 1));
        let width = if value.width == Width::Small { Width::Word } else { value.width };
        let blanks = [
            ("NAME", name.as_str()),
            ("INT", self.language.type_name(width)),
            ("VALUE", &self.wrapped(value)),
        ];
        let statement = self.language.template("let", &blanks);
        self.locals.insert(term, Text::new(name, Level::Atom, width));
        statement
    }

    /// The function that tests a condition. Nothing is computed ahead, since it may be safe only
    /// once an earlier part holds.
    pub fn write_test(self, name: &str, condition: Term) -> Result<String> {
        Ok(self.finish(name, Vec::new(), condition, true)?.0)
    }

    fn finish(
        mut self,
        name: &str,
        mut body: Vec<String>,
        mut result: Term,
        is_bool: bool,
    ) -> Result<(String, Width)> {
        let language = self.language;
        let mut width = if is_bool { Width::Bool } else { Width::Word };
        let mut value = |this: &mut Self, term: Term| {
            if is_bool {
                return this.condition(term);
            }
            let text = this.integer(term)?;
            width = width.max(language.width(this.terms.range(term).bits())?);
            Ok(text)
        };
        let mut early = Vec::new();
        while let Node::If(condition, then, otherwise) = self.terms[result]
            && !self.locals.contains_key(&result)
        {
            let test = self.condition(condition)?;
            early.push((test, self.given(condition, true, |this| value(this, then))?));
            self.terms.assume(condition, false);
            result = otherwise;
        }
        let last = value(&mut self, result)?;
        let returned = |value| self.wrapped(&language.fit(value, width));
        for (test, then) in early {
            let (test, then) = (self.wrapped(&test), returned(then));
            body.push(language.template("return if", &[("CONDITION", &test), ("VALUE", &then)]));
        }
        body.push(language.template("return", &[("VALUE", &returned(last))]));
        let body = body.join("\n");
        if depths(&body).any(|depth| depth > MOST_BRACKETS) {
            return Err(Error::out_of_reach("this law is nested too deeply for one expression"));
        }
        let gap = if language == Cpp { "\n" } else { "\n\n" };
        let all = [&self.used.definitions[..], &[body]].concat().join(gap);
        let lines: Vec<String> =
            all.lines().map(|line| format!("    {line}").trim_end().to_owned()).collect();
        let blanks = [
            ("NAME", name),
            ("INT", language.type_name(width)),
            ("PARAMETERS", &self.parameters()),
            ("BODY", &lines.join("\n")),
        ];
        Ok((language.template("function", &blanks) + "\n", width))
    }

    fn parameters(&self) -> String {
        let declare = |(Argument { name, width }, is_used): (&Argument, &bool)| match (
            self.language,
            self.language.type_name(*width),
            is_used,
        ) {
            (Cpp, ty, true) => format!("{ty} {name}"),
            (Cpp, ty, false) => format!("{ty} /* {name} */"),
            (Python, ..) => name.clone(),
            (Rust, ty, true) => format!("{name}: {ty}"),
            (Rust, ty, false) => format!("_{name}: {ty}"),
        };
        self.arguments.iter().zip(&self.used.arguments).map(declare).collect::<Vec<_>>().join(", ")
    }

    /// A long `and` or `or`, with a line for each operand.
    fn wrapped(&self, value: &Text) -> String {
        let text = &value.text;
        if value.level != Level::Junction || text.len() < COLUMNS - 8 {
            return text.clone();
        }
        let breaks_at = |at: usize| {
            [" && ", " || ", " and ", " or "].iter().any(|word| text[at..].starts_with(word))
        };
        let mut lines = String::new();
        for ((at, character), depth) in text.char_indices().zip(depths(text)) {
            if depth == 0 && breaks_at(at) {
                lines.push_str("\n    ")
            } else {
                lines.push(character)
            }
        }
        if self.language == Python { format!("(\n    {lines}\n)") } else { lines }
    }

    pub fn argument(&mut self, at: usize) -> Text {
        self.used.arguments[at] = true;
        Text::new(self.arguments[at].name.clone(), Level::Atom, self.arguments[at].width)
    }

    /// Defines a helper for this type, and gives its name.
    pub fn helper(&mut self, title: &str, width: Width, blanks: &[(&str, &str)]) -> String {
        let name = if width == Width::Wide { format!("{title}_wide") } else { title.to_owned() };
        let own = [("NAME", name.as_str()), ("INT", self.language.type_name(width))];
        let definition = self.language.template(&format!("fn {title}"), &[&own, blanks].concat());
        if !self.used.definitions.contains(&definition) {
            self.used.definitions.push(definition);
        }
        name
    }

    /// Defines a table, and gives its name and the type of its entries.
    pub fn table(&mut self, entries: &[Int]) -> Result<(String, Width)> {
        let language = self.language;
        let width = language.width(entries.iter().map(bit_length).max().unwrap_or(0))?;
        let width = if language == Rust { width.max(Width::Word) } else { width };
        if let Some((_, name)) = self.used.tables.iter().find(|table| table.0 == *entries) {
            return Ok((name.clone(), width));
        }
        let own = self.formula.tables.iter().find(|table| table.0 == entries);
        let name = self.used.names.fresh(own.map_or("table", |table| table.1));
        let name = if language == Rust { name.to_uppercase() } else { name };
        let write = |n: &Int| match language {
            Cpp if bit_length(n) >= 64 => language.literal(n, width).text,
            _ => language.digits(n),
        };
        let type_name = if width == Width::Small { "int" } else { language.type_name(width) };
        let count = entries.len().to_string();
        let entries_text = rows(entries.iter().map(write), "");
        let blanks = [
            ("NAME", name.as_str()),
            ("INT", type_name),
            ("COUNT", &count),
            ("ENTRIES", &entries_text),
        ];
        self.used.definitions.push(language.template("table", &blanks));
        self.used.tables.push((entries.to_vec(), name.clone()));
        Ok((name, width))
    }

    /// Defines the law's automaton or recurrence as a helper, and gives its name.
    pub fn routine(&mut self) -> Result<String> {
        let language = self.language;
        let (title, blanks) = match self
            .formula
            .routine
            .as_ref()
            .expect("a routine for a term that calls one")
        {
            Routine::Machine { machine, inputs, outputs } => {
                let (open, close) = language.pick(('{', '}'), ('(', ')'), ('[', ']'));
                let row = |next: &[u32]| {
                    format!(
                        "{open}{}{close}",
                        next.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
                    )
                };
                let numbers: Vec<String> = (1..=*inputs).map(|at| format!("x{at}")).collect();
                let declare = |name: &String| {
                    language.pick(format!("long long {name}"), name.clone(), format!("{name}: i64"))
                };
                let numeration = machine.numeration();
                let blanks = vec![
                    ("PARAMETERS", numbers.iter().map(declare).collect::<Vec<_>>().join(", ")),
                    ("NUMBERS", numbers.into_iter().rev().collect::<Vec<_>>().join(", ")),
                    ("NEXT", rows(machine.transitions().map(row), "    ")),
                    ("OUTPUTS", rows(outputs.iter().map(Int::to_string), "    ")),
                    ("STATES", outputs.len().to_string()),
                    ("LETTERS", machine.transitions().next().map_or(0, <[u32]>::len).to_string()),
                    ("BASE", numeration.radix().to_string()),
                    ("FACTOR", (numeration.radix() - 1).to_string()),
                ];
                (
                    match numeration {
                        Numeration::Base(_) => "by_digits",
                        Numeration::Ostrowski(_) => "by_ostrowski_digits",
                    },
                    blanks,
                )
            }
            Routine::Recurrence(recurrence, modulus) => {
                if modulus.as_ref().is_some_and(|modulus| bit_length(modulus) > 63)
                    && language != Python
                {
                    return Err(Error::out_of_reach("the modulus does not fit in 64 bits"));
                }
                let write = |n: &Fraction| {
                    let numerator = language.digits(n.numerator());
                    let denominator = language.digits(&n.denominator().clone().into());
                    if n.is_int() {
                        numerator
                    } else {
                        format!("Fraction({numerator}, {denominator})")
                    }
                };
                let blanks = vec![
                    ("COEFFICIENTS", rows(recurrence.coefficients.iter().map(write), "    ")),
                    ("INITIAL", rows(recurrence.initial.iter().map(write), "    ")),
                    ("ORDER", recurrence.order().to_string()),
                    (
                        "REDUCED",
                        modulus
                            .iter()
                            .map(|modulus| " % ".to_owned() + &language.digits(modulus))
                            .collect(),
                    ),
                ];
                ("term", blanks)
            }
        };
        let blanks: Vec<(&str, &str)> =
            blanks.iter().map(|(blank, filling)| (*blank, filling.as_str())).collect();
        Ok(self.helper(title, Width::Word, &blanks))
    }
}

/// How many brackets are open after each character.
fn depths(text: &str) -> impl Iterator<Item = usize> {
    text.chars().scan(0, |depth, character| {
        *depth = *depth + usize::from("([{".contains(character))
            - usize::from(")]}".contains(character));
        Some(*depth)
    })
}

/// The entries of a table whose first line has this indentation: on that line, if they are few.
fn rows(entries: impl Iterator<Item = String>, indent: &str) -> String {
    let entries: Vec<String> = entries.collect();
    // A tuple of one needs its comma in Python.
    if entries.len() > 1 && entries.iter().map(|entry| entry.len() + 2).sum::<usize>() < COLUMNS / 2
    {
        return entries.join(", ");
    }
    let mut text = String::new();
    let mut column = COLUMNS;
    for entry in entries {
        if column + entry.len() >= COLUMNS {
            text.extend(["\n", indent, "   "]);
            column = indent.len();
        }
        text.extend([" ", &entry, ","]);
        column += entry.len() + 2;
    }
    text + "\n" + indent
}
