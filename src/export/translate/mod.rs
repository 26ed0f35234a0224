//! Any expression of the language as statements and expressions of C++, Python or Rust.
//!
//! Lists stay lists and loops stay loops. Laws over lists, searches and the programs around them
//! are all written through this one translator.
//!
//! Every integer has a range. An operation is done in 64 bits if its range allows, and otherwise
//! in 128. Where that is not enough either, or a wide number must be stored, the code checks it
//! and stops. The items of lists and tuples always have 64 bits.

mod builtins;
mod expressions;
mod folds;
mod hoist;
mod library;
mod lists;
mod loops;
mod numbers;
mod recursion;
mod shape;
mod statements;
mod values;

use rustc_hash::FxHashMap;

pub use library::{complete, part};
pub use loops::Body;
pub use shape::{CAP, LONGEST, Shape};
pub use statements::{Line, indented, render, words};
pub use values::Code;

use super::code::{Language, Width};
use super::names::Names;
use crate::budget::Budget;
use crate::error::Result;
use crate::rules::Expr;

#[derive(Clone)]
pub struct Translator {
    pub language: Language,
    pub names: Names,
    /// The value of each variable so far.
    pub setting: Vec<Code>,
    pub alice: Code,
    /// Lists that belong to this block or a later one are short, and are not worth an index.
    pub short_from: usize,
    /// The names of the function or statement that is being translated.
    locals: Vec<Code>,
    /// The blocks that are open, from the outermost.
    blocks: Vec<Block>,
    /// The block that each name belongs to. An argument has none, and counts as in the first.
    depths: FxHashMap<String, usize>,
    /// What the user calls the item of the loop that is about to be written.
    loop_name: Option<String>,
    recursion: Option<recursion::Recursion>,
    /// Whether something was written that may stop the program, or take very long.
    may_stop: bool,
    /// Whether this is computed before a loop, which might never have come to it.
    is_ahead: bool,
    budget: Budget,
}

#[derive(Clone, Default)]
struct Block {
    lines: Vec<Line>,
    repeats: bool,
    known: Vec<hoist::Known>,
}

impl Translator {
    pub fn new(language: Language, names: Names, budget: &Budget) -> Self {
        Self {
            language,
            names,
            setting: Vec::new(),
            alice: language.truth(true),
            short_from: usize::MAX,
            locals: Vec::new(),
            blocks: vec![Block::default()],
            depths: FxHashMap::default(),
            loop_name: None,
            recursion: None,
            may_stop: false,
            is_ahead: false,
            budget: budget.clone(),
        }
    }

    /// The names that translated code leaves to the user.
    pub fn names(language: Language) -> Names {
        Names::for_code(library::reserved(language))
    }

    /// The body of a function, without what it never uses.
    pub fn finish(mut self) -> String {
        let mut lines = self.blocks.swap_remove(0).lines;
        statements::prune(&mut lines, self.language);
        render(&lines, self.language)
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn emit(&mut self, line: Line) {
        self.lines().push(line);
    }

    /// A statement that is kept whatever it does.
    pub fn statement(&mut self, text: String) {
        self.emit(Line::Do(text));
    }

    fn lines(&mut self) -> &mut Vec<Line> {
        &mut self.blocks.last_mut().expect("the function's own block stays open").lines
    }

    /// The number of the innermost open block.
    pub fn depth(&self) -> usize {
        self.blocks.len() - 1
    }

    /// A new name that belongs to the innermost block.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let name = self.names.fresh(wanted);
        self.depths.insert(name.clone(), self.depth());
        name
    }

    /// Collects what `write` emits. Invariants are hoisted out of a block that repeats.
    pub fn block<T>(
        &mut self,
        repeats: bool,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Line>, T)> {
        self.blocks.push(Block { repeats, ..Block::default() });
        let in_scope = self.locals.len();
        let result = write(self);
        self.locals.truncate(in_scope);
        let block = self.blocks.pop().expect("it was pushed above");
        Ok((block.lines, result?))
    }

    /// `if test { then } else { otherwise }`, or just one of them if the test is decided.
    pub fn branch(
        &mut self,
        test: &Code,
        mut write: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        if let Some(truth) = test.truth() {
            return write(self, truth);
        }
        let then = self.block(false, |this| write(this, true))?.0;
        let otherwise = self.block(false, |this| write(this, false))?.0;
        self.emit(match then.is_empty() {
            true => {
                Line::If { test: self.not(test).text.text, then: otherwise, otherwise: Vec::new() }
            }
            false => Line::If { test: test.text.text.clone(), then, otherwise },
        });
        Ok(())
    }

    pub fn when(
        &mut self,
        test: &Code,
        mut write: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.branch(test, |this, truth| if truth { write(this) } else { Ok(()) })
    }

    /// Writes what is to be done if a guard, or none, holds.
    pub fn guarded(
        &mut self,
        guard: Option<&Expr>,
        write: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let test = guard.map_or(Ok(self.language.truth(true)), |guard| self.expression(guard))?;
        self.when(&test, write)
    }

    /// Stops the program unless the condition holds.
    pub fn require(&mut self, condition: &Code, complaint: &str) {
        if condition.truth() != Some(true) {
            self.may_stop = true;
            self.statement(format!("require({}, \"{complaint}\")", condition.text.text));
        }
    }

    /// The value under a name, unless it has one or is a literal.
    pub fn named(&mut self, wanted: &str, code: Code) -> Code {
        if !code.fields.is_empty() {
            let fields = code.fields.into_iter().map(|field| self.named(wanted, field)).collect();
            return self.tuple(fields);
        }
        if code.is_simple() {
            return code;
        }
        let name = self.fresh(wanted);
        let ty = self.language.type_of(&code.shape, code.text.width);
        let is_borrowed = code.is_place && !code.shape.is_copied();
        let (ty, value) = match self.language {
            Language::Cpp if is_borrowed => (format!("{ty}&"), code.text.text),
            Language::Rust if is_borrowed => (String::new(), format!("&{}", code.text.text)),
            _ => (ty, code.text.text),
        };
        self.emit(Line::Let { name: name.clone(), ty, value });
        Code::name(name, code.shape, code.text.width.max(Width::Word))
    }

    /// A fraction, or a number in floating point, under a name.
    pub fn real(&mut self, wanted: &str, value: String) -> Code {
        let (name, ty) = (self.fresh(wanted), self.language.pick("double", "", "f64").to_owned());
        self.emit(Line::Let { name: name.clone(), ty, value });
        Code::place(name, Shape::Never)
    }

    /// A variable that is declared here, and that [`Self::assign`] gives its value.
    pub fn variable(&mut self, name: &str, shape: Shape, first: Option<String>) -> Code {
        let code = self.language.stored(name, shape);
        let ty = self.language.type_of(&code.shape, code.text.width);
        self.emit(Line::Var { name: name.to_owned(), ty, first });
        code
    }

    pub fn assign(&mut self, variable: &Code, value: &Code) -> Result<()> {
        let value = self.converted(value.clone(), &variable.shape)?;
        let value = match variable.shape {
            Shape::Int(_) => self.language.fit(value.text, variable.text.width).text,
            _ => self.owned(&value),
        };
        self.change(variable, &format!(" = {value}"));
        Ok(())
    }

    /// A statement that starts with the variable, and has no effect on anything else.
    pub fn change(&mut self, variable: &Code, rest: &str) {
        self.emit(Line::Change { name: variable.text.text.clone(), rest: rest.to_owned() });
    }
}
