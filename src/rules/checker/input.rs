//! Lowers the `cases` and `input` statements against the finished rules.

use super::defaults::Defaults;
use super::output::lower_outputs;
use super::{Checker, declared_twice};
use crate::error::{Error, Result, Span};
use crate::rules::format::{Cases, Extra, Format, Item};
use crate::rules::syntax::{self, BinaryOp, InputItem, Kind, Name};
use crate::rules::{Declared, Domain, Expr, Rules, Text, Type, Variable};

struct InputChecker<'a> {
    rules: &'a Rules,
    /// The variables as the format sees them: one that holds the parts of a sum is a list.
    variables: Vec<Variable>,
    parts: Vec<usize>,
    /// The names that the input has given so far and the rules do not declare.
    counts: Vec<(&'a str, Type)>,
    /// The variables that the input gives later.
    unread: Vec<usize>,
    defaults: Defaults,
    operations: usize,
}

pub fn lower_format(
    rules: &Rules,
    statements: &[(syntax::Format, Span)],
    operations: usize,
) -> Result<Option<Format>> {
    let Some((_, first)) = statements.first() else { return Ok(None) };
    let written = Vec::from_iter(statements.iter().filter_map(|(format, _)| match format {
        syntax::Format::Input(items) => Some(items),
        _ => None,
    }));
    let names = written.iter().flat_map(|items| items.iter()).flat_map(|item| &item.names);
    let unread = Vec::from_iter(names.filter_map(|name| variable_called(rules, name)));
    let mut checker = InputChecker {
        rules,
        variables: rules.variables.clone(),
        parts: Vec::new(),
        counts: Vec::new(),
        defaults: Defaults::new(rules, &unread),
        unread,
        operations,
    };
    let (mut cases, mut until) = checker.cases(statements, written.is_empty())?;
    let mut lines = Vec::new();
    for items in written {
        lines.push(items.iter().map(|item| checker.item(item)).collect::<Result<_>>()?);
        if let Some(condition) = until.take() {
            cases = Cases::Until(checker.so_far(condition, &Type::Bool)?);
        }
    }
    let InputChecker { variables, parts, counts, defaults, operations, .. } = checker;
    let extras = counts.iter().map(|(name, _)| Extra::Input((*name).to_owned())).collect();
    let format = Format { cases, lines, outputs: Vec::new(), extras, parts };
    lower_outputs(rules, &variables, &defaults, format, statements, first, operations).map(Some)
}

fn variable_called(rules: &Rules, name: &Name) -> Option<usize> {
    rules.variables.iter().position(|variable| variable.name == name.text)
}

impl<'a> InputChecker<'a> {
    /// Also gives the condition of `cases until`, which is checked after the first line of input.
    fn cases(
        &mut self,
        statements: &'a [(syntax::Format, Span)],
        lacks_input: bool,
    ) -> Result<(Cases, Option<&'a syntax::Expr>)> {
        use syntax::Format::{Count, Input, Output, Until};
        let mut all =
            statements.iter().filter(|(format, _)| matches!(format, Count(..) | Until(_)));
        let Some((format, span)) = all.next() else { return Ok((Cases::One, None)) };
        if let Some((_, second)) = all.next() {
            return Err(Error::input("the rules have a `cases` line already").at(second));
        }
        if lacks_input {
            return Err(Error::input("these cases have no `input` line")
                .at(span)
                .help("say what a case holds, as in `input n`"));
        }
        match format {
            Count(name, _) if variable_called(self.rules, name).is_some() => {
                Err(declared_twice(name))
            }
            Count(name, range) => {
                let range = self.range(range.as_ref())?;
                let places = vec![self.add_count(name)?];
                let item = Item { places, lengths: Vec::new(), range, span: name.span.clone() };
                Ok((Cases::Counted(item), None))
            }
            Until(condition) => Ok((Cases::UntilEnd, condition.as_ref())),
            Input(_) | Output(..) => unreachable!("only `cases` lines were kept"),
        }
    }

    /// Gives the new name's place in the record.
    fn add_count(&mut self, name: &'a Name) -> Result<usize> {
        if self.counts.iter().any(|(other, _)| *other == name.text)
            || self.rules.definitions.iter().any(|each| each.is_called(&name.text, false))
        {
            return Err(declared_twice(name));
        }
        self.counts.push((&name.text, Type::Int));
        Ok(self.variables.len() + self.counts.len() - 1)
    }

    fn item(&mut self, item: &'a InputItem) -> Result<Item> {
        if let Some(name) =
            item.names.iter().find(|name| variable_called(self.rules, name).is_none())
            && !item.lengths.is_empty()
        {
            return Err(Error::input(format!("the rules declare no `{}`", name.text))
                .at(&name.span)
                .suggest(&name.text, self.rules.variables.iter().map(|each| &*each.name)));
        }
        let lengths = item.lengths.iter().map(|length| self.so_far(length, &Type::Int));
        let lengths = lengths.collect::<Result<_>>()?;
        let range = self.range(item.range.as_ref())?;
        let places = item.names.iter().map(|name| self.place(name, item));
        Ok(Item { places: places.collect::<Result<_>>()?, lengths, range, span: item.span.clone() })
    }

    fn place(&mut self, name: &'a Name, item: &InputItem) -> Result<usize> {
        let Some(at) = variable_called(self.rules, name) else { return self.add_count(name) };
        if !self.unread.contains(&at) {
            return Err(Error::input(format!("`{}` is read twice", name.text)).at(&name.span));
        }
        self.unread.retain(|&other| other != at);
        if reads_parts(&self.rules.variables[at], item)? {
            self.rules.check_sums().map_err(|error| error.at(&item.span))?;
            let variable = &mut self.variables[at];
            variable.domain = Domain::List(variable.domain.clone().into());
            variable.declared = Declared::List(variable.declared.clone().into());
            self.parts.push(at);
        }
        Ok(at)
    }

    fn range(&mut self, range: Option<&syntax::Expr>) -> Result<Option<(Expr, Expr)>> {
        let Some(range) = range else { return Ok(None) };
        let Kind::Binary(BinaryOp::Range, low, high) = &range.kind else {
            return Err(Error::input("expected a range such as `1..9`").at(&range.span));
        };
        Ok(Some((self.so_far(low, &Type::Int)?, self.so_far(high, &Type::Int)?)))
    }

    /// Lowers an expression that is evaluated while the input is being read.
    fn so_far(&mut self, expr: &syntax::Expr, ty: &Type) -> Result<Expr> {
        let checker = Checker::new(&self.variables, &self.rules.definitions);
        let mut checker =
            Checker { operations: self.operations, ..checker.with_extras(&self.counts) };
        let lowered = self.defaults.written_out(checker.impartial(expr, ty)?, &self.parts)?;
        self.operations = checker.operations;
        match self.unread.iter().find(|&&at| lowered.mentions(at)) {
            Some(&at) => {
                let name = &self.rules.variables[at].name;
                Err(Error::input(format!("`{name}` has not been read yet")).at(&expr.span))
            }
            None => Ok(lowered),
        }
    }
}

/// Whether the item gives a value for each part of a sum. Refuses one that does not fit the type.
fn reads_parts(variable: &Variable, item: &InputItem) -> Result<bool> {
    fn is_flat(domain: &Domain) -> bool {
        match domain {
            Domain::Tuple(fields) => fields.iter().all(is_flat),
            other => other.ty() == Type::Int,
        }
    }
    let name = &variable.name;
    let in_step = item.names.len() > 1;
    let (own, example) = match (variable.declared.text(), &variable.domain) {
        (Some(Text::String(_)), _) => (0..=usize::from(!in_step), name.clone()),
        (Some(Text::Rows(_)), _) => (1..=2, format!("{name}[rows]")),
        (None, flat) if is_flat(flat) => (0..=0, name.clone()),
        (None, Domain::List(item)) if is_flat(item) => (1..=1, format!("{name}[n]")),
        (None, Domain::List(row)) if matches!(&**row, Domain::List(item) if is_flat(item)) => {
            (2..=2, format!("{name}[rows][columns]"))
        }
        (None, other) => {
            return Err(Error::input(format!("`input` cannot read {}", other.ty().in_words()))
                .at(&item.span));
        }
    };
    let lengths = item.lengths.len();
    let is_parts = variable.is_state && lengths == 1 && *own.end() == 0;
    if (own.contains(&lengths) || is_parts)
        && (lengths == 1 || !in_step)
        && (item.range.is_none() || variable.domain == Domain::Int)
    {
        return Ok(is_parts);
    }
    let kind = variable.domain.ty().in_words();
    Err(Error::input(format!("`{name}` is {kind}, and is not read in this way"))
        .at(&item.span)
        .help(format!("write `{example}`")))
}
