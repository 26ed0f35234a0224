//! A whole program in the rules' own format: its functions, and a `main` that reads and prints.

use super::answers::{Answers, needs_moves, sources};
use super::arguments::{decoded, preset, shape_of, within};
use super::input::{self, Lengths};
use super::output::Printer;
use super::{Exported, function};
use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::Interval;
use crate::export::code::Language;
use crate::export::translate::{Code, LONGEST, Shape, Translator};
use crate::export::{Laws, Request};
use crate::rules::format::{Cases, Extra, Format, Item};
use crate::rules::{ArithOp, Declared, Rules, Scope, Slot, Text};

pub fn program(
    request: &Request,
    format: &Format,
    language: Language,
    laws: Laws,
    budget: &Budget,
) -> Result<(Vec<Exported>, String)> {
    let rules = &*request.scope.rules;
    if request.modulus.is_some() {
        return Err(Error::input("a submission prints what its `output` lines say")
            .help("write `residue(VALUE, M)` there"));
    }
    let start = scope(&request.scope, format)?;
    let mut inner = Request { main: false, scope: start.clone(), ..request.clone() };
    let tries_moves = needs_moves(rules, format)?;
    if tries_moves {
        rules.state.iter().for_each(|&at| inner.scope.slots[at] = Slot::Free);
        inner.takes_mover = rules.traits.partisan && !rules.solo;
    }
    let of_starts = || {
        Error::out_of_reach("the law is about starts, so it does not tell the best move")
            .advise(Advice::ExportSearch)
    };
    if inner.takes_mover && !request.search {
        return Err(of_starts());
    }
    let mut checked = |scope: &Scope, quantity| match laws(scope, quantity)? {
        law if tries_moves
            && law.covering(scope, quantity).is_some_and(|law| law.assumes_given) =>
        {
            Err(of_starts())
        }
        law => Ok(law),
    };
    let mut functions = Vec::new();
    for (quantity, modulus) in sources(rules, format, language, budget)? {
        let suffix = modulus.as_ref().map_or(String::new(), |modulus| format!("_mod_{modulus}"));
        let request = Request { quantity, modulus, suffix, ..inner.clone() };
        functions.push(function(&request, language, &mut checked, budget)?);
    }
    let limit = functions.iter().filter_map(|each| each.limit).min();
    let mut body = input::start(request, language, budget);
    Main { start: &start, format, functions: &functions, limit }.write(&mut body)?;
    Ok((functions, input::finish(body)))
}

/// The scope in which just the variables that are read are free.
fn scope(asked: &Scope, format: &Format) -> Result<Scope> {
    let mut scope = asked.clone();
    for (at, (variable, slot)) in asked.rules.variables.iter().zip(&mut scope.slots).enumerate() {
        let name = &variable.name;
        let is_read = format.lines.iter().flatten().any(|item| item.places.contains(&at));
        match slot {
            Slot::Fixed(_) if is_read || variable.default.is_some() => {
                let source = if is_read { "the input" } else { "its default" };
                return Err(Error::input(format!("a submission takes `{name}` from {source}"))
                    .help("leave out the binding, or change the rules"));
            }
            _ if is_read => *slot = Slot::Free,
            Slot::Free if variable.default.is_some() => *slot = Slot::Default,
            Slot::Free => {
                return Err(Error::input(format!("no `input` line reads `{name}`"))
                    .at(&variable.span)
                    .help("read it, or give it a value"));
            }
            Slot::Fixed(_) | Slot::Default => {}
        }
    }
    Ok(scope)
}

pub struct Main<'a> {
    pub start: &'a Scope,
    pub format: &'a Format,
    pub functions: &'a [Exported],
    pub limit: Option<u64>,
}

impl Main<'_> {
    pub fn rules(&self) -> &Rules {
        &self.start.rules
    }

    fn write(&self, body: &mut Translator) -> Result<()> {
        let language = body.language;
        let places = self.rules().variables.len() + self.format.extras.len();
        body.setting = vec![language.small(0); places];
        match &self.format.cases {
            Cases::One => self.case(body, language.small(1)),
            Cases::Counted(item) => {
                self.item(body, item, &mut Vec::new())?;
                let count = body.setting[item.places[0]].clone();
                body.count(language.small(0), count, &mut |body, at, _| {
                    let number = body.arith(ArithOp::Add, at, language.small(1))?;
                    self.case(body, number)
                })
            }
            Cases::UntilEnd | Cases::Until(_) => {
                let name = body.fresh("cases");
                let shape = Shape::Int(Interval::between(0, LONGEST * LONGEST));
                let number = body.variable(&name, shape, Some("0".to_owned()));
                input::repeat(body, |body| {
                    body.change(&number, " += 1");
                    self.case(body, number.clone())
                })
            }
        }
    }

    fn case(&self, body: &mut Translator, number: Code) -> Result<()> {
        let rules = self.rules();
        let mut strings = Vec::new();
        for (at, line) in self.format.lines.iter().enumerate() {
            line.iter().try_for_each(|item| self.item(body, item, &mut strings))?;
            if let (Cases::Until(condition), 0) = (&self.format.cases, at) {
                let is_last = body.expression(condition)?;
                let is_last = Code { shape: Shape::Bool(None), ..is_last };
                body.when(&is_last, |body| {
                    body.statement("break".to_owned());
                    Ok(())
                })?;
            }
        }
        // The judge keeps the declared bounds, so from here on the code may rely on them.
        for (at, variable) in
            rules.variables.iter().enumerate().filter(|_| self.format.parts.is_empty())
        {
            match preset(body, variable, &self.start.slots[at])? {
                Some(value) => body.setting[at] = value,
                None => {
                    let range = input::readable(body.language).meet(&within(self.limit));
                    let range = range.unwrap_or(Interval::ALL);
                    body.setting[at].shape = shape_of(body, &variable.declared, &range)?;
                }
            }
        }
        if let Some(at) = self.format.extras.iter().position(|extra| *extra == Extra::Case) {
            body.setting[rules.variables.len() + at] = number;
        }
        let answers = Answers::new(self, body, strings)?;
        for output in &self.format.outputs {
            answers.prepare(body, output.guard.iter())?;
            body.guarded(output.guard.as_ref(), |body| {
                let mut printer = Printer::default();
                for (at, item) in output.items.iter().enumerate() {
                    printer.literal(if at > 0 { " " } else { "" });
                    printer.item(body, &answers, item)?;
                }
                printer.end_line(body);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Reads an item into the setting. `strings` gets the names of what is held as text too.
    fn item(
        &self,
        body: &mut Translator,
        item: &Item,
        strings: &mut Vec<(usize, String)>,
    ) -> Result<()> {
        let variables = &self.rules().variables;
        let mut lengths = Vec::new();
        for length in &item.lengths {
            let length = body.expression(length)?;
            let length = body.narrowed(length);
            lengths.push(body.named("size", length));
        }
        let name = |at: usize| {
            variables
                .get(at)
                .map_or_else(|| self.format.extras[at - variables.len()].name(), |e| &e.name)
        };
        let declared = |at: usize| match variables.get(at) {
            Some(variable) if self.format.parts.contains(&at) => {
                Declared::List(variable.declared.clone().into())
            }
            Some(variable) => variable.declared.clone(),
            None => Declared::Int,
        };
        let limit = |at: usize| self.limit.filter(|_| at < variables.len());
        if let [at] = item.places[..] {
            let declared = declared(at);
            let is_part = self.format.parts.contains(&at);
            body.setting[at] = match declared.text() {
                Some(text) if !is_part && lengths.len() < 2 => {
                    let string = input::read_text(
                        body,
                        name(at),
                        matches!(text, Text::Rows(_)),
                        lengths.first(),
                    );
                    let shape = shape_of(body, &declared, &Interval::ALL)?;
                    strings.push((at, string.clone()));
                    decoded(body, &variables[at], &string, shape)
                }
                _ => input::read(body, name(at), &declared, Lengths::Given(&lengths), limit(at))?,
            };
            return Ok(());
        }
        let cell = |&at: &usize| match declared(at) {
            Declared::List(item) => *item,
            other => other,
        };
        let row = Declared::List(Declared::Tuple(item.places.iter().map(cell).collect()).into());
        let rows = input::read(body, "rows", &row, Lengths::Given(&lengths), self.limit)?;
        for (field, &at) in item.places.iter().enumerate() {
            let list = body.mapped(rows.clone(), &mut |body, row| Ok(body.field(&row, field)))?;
            body.setting[at] = body.named(name(at), list);
        }
        Ok(())
    }
}
