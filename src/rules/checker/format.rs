//! Checks the `cases`, `input` and `output` statements against the finished rules.

use super::{Checker, declared_twice};
use crate::error::{Error, Result, Span};
use crate::rules::syntax::{self, BinaryOp, Format, InputItem, Kind, Name};
use crate::rules::{Domain, Expr, ExprKind, Quantity, Rules, Text, Type, Variable};

struct FormatChecker<'a> {
    rules: &'a Rules,
    /// The names that the input has given so far and the rules do not declare.
    counts: Vec<(&'a str, Type)>,
    /// The variables that the input gives later.
    unread: Vec<usize>,
    operations: usize,
}

pub fn check_format(rules: &Rules, statements: &[(Format, Span)], operations: usize) -> Result<()> {
    let lines = Vec::from_iter(statements.iter().filter_map(|(format, _)| match format {
        Format::Input(items) => Some(items),
        _ => None,
    }));
    let names = lines.iter().flat_map(|items| items.iter()).flat_map(|item| &item.names);
    let unread = names.filter_map(|name| variable_called(rules, name)).collect();
    let mut checker = FormatChecker { rules, counts: Vec::new(), unread, operations };
    let mut until = checker.cases(statements, lines.is_empty())?;
    for items in lines {
        items.iter().try_for_each(|item| checker.item(item))?;
        if let Some(condition) = until.take() {
            checker.so_far(condition, &Type::Bool)?;
        }
    }
    for (format, _) in statements {
        if let Format::Output(items, guard) = format {
            checker.output(items, guard.as_ref())?;
        }
    }
    Ok(())
}

fn variable_called(rules: &Rules, name: &Name) -> Option<usize> {
    rules.variables.iter().position(|variable| variable.name == name.text)
}

impl<'a> FormatChecker<'a> {
    /// Gives the condition of `cases until`, which is checked after the first line of input.
    fn cases(
        &mut self,
        statements: &'a [(Format, Span)],
        lacks_input: bool,
    ) -> Result<Option<&'a syntax::Expr>> {
        let mut all = (statements.iter())
            .filter(|(format, _)| matches!(format, Format::Count(..) | Format::Until(_)));
        let Some((format, span)) = all.next() else { return Ok(None) };
        if let Some((_, second)) = all.next() {
            return Err(Error::input("the rules have a `cases` line already").at(second));
        }
        if lacks_input {
            return Err(Error::input("these cases have no `input` line")
                .at(span)
                .help("say what a case holds, as in `input n`"));
        }
        match format {
            Format::Count(name, _) if variable_called(self.rules, name).is_some() => {
                Err(declared_twice(name))
            }
            Format::Count(name, range) => {
                self.range(range.as_ref())?;
                self.add_count(name).map(|()| None)
            }
            Format::Until(condition) => Ok(condition.as_ref()),
            Format::Input(_) | Format::Output(..) => Ok(None),
        }
    }

    fn add_count(&mut self, name: &'a Name) -> Result<()> {
        if self.counts.iter().any(|(other, _)| *other == name.text)
            || self.rules.definitions.iter().any(|each| each.is_called(&name.text, false))
        {
            return Err(declared_twice(name));
        }
        self.counts.push((&name.text, Type::Int));
        Ok(())
    }

    fn item(&mut self, item: &'a InputItem) -> Result<()> {
        item.lengths.iter().try_for_each(|length| self.so_far(length, &Type::Int))?;
        self.range(item.range.as_ref())?;
        for name in &item.names {
            let Some(at) = variable_called(self.rules, name) else {
                if item.lengths.is_empty() {
                    self.add_count(name)?;
                    continue;
                }
                return Err(Error::input(format!("the rules declare no `{}`", name.text))
                    .at(&name.span)
                    .suggest(&name.text, self.rules.variables.iter().map(|each| &*each.name)));
            };
            if !self.unread.contains(&at) {
                return Err(Error::input(format!("`{}` is read twice", name.text)).at(&name.span));
            }
            check_shape(&self.rules.variables[at], item)?;
            self.unread.retain(|&other| other != at);
        }
        Ok(())
    }

    fn range(&mut self, range: Option<&syntax::Expr>) -> Result<()> {
        match range {
            Some(range) if matches!(range.kind, Kind::Binary(BinaryOp::Range, ..)) => {
                self.so_far(range, &Type::list(Type::Int))
            }
            Some(other) => Err(Error::input("expected a range such as `1..9`").at(&other.span)),
            None => Ok(()),
        }
    }

    /// Checks an expression that is evaluated while the input is being read.
    fn so_far(&mut self, expr: &syntax::Expr, ty: &Type) -> Result<()> {
        let checker = Checker::new(&self.rules.variables, &self.rules.definitions);
        let mut checker =
            Checker { operations: self.operations, ..checker.with_extras(&self.counts) };
        let lowered = checker.impartial(expr, ty)?;
        self.operations = checker.operations;
        match self.unread.iter().find(|&&at| lowered.mentions(at)) {
            Some(&at) => {
                let name = &self.rules.variables[at].name;
                Err(Error::input(format!("`{name}` has not been read yet")).at(&expr.span))
            }
            None => Ok(()),
        }
    }

    fn output(&mut self, items: &[syntax::Expr], guard: Option<&syntax::Expr>) -> Result<()> {
        let rules = self.rules;
        let mut extras = self.counts.clone();
        let first_value = rules.variables.len() + extras.len();
        let mut values = Vec::from_iter(Quantity::ALL.map(|quantity| {
            let ty = match quantity {
                Quantity::Outcome => Type::list(Type::Int),
                Quantity::Scores => Type::pair(),
                _ => Type::Int,
            };
            (quantity.name(), ty, quantity)
        }));
        values.extend(["win", "lose", "draw"].map(|name| (name, Type::Bool, Quantity::Outcome)));
        extras.extend(values.iter().map(|(name, ty, _)| (*name, ty.clone())));
        extras.push(("case", Type::Int));
        extras.push(("best", rules.position_type()));
        extras.push(("winning_moves", Type::list(rules.position_type())));
        let checker = Checker::new(&rules.variables, &rules.definitions).with_extras(&extras);
        let mut checker = Checker { operations: self.operations, in_output: true, ..checker };
        let mut lowered = checker.expressions(items)?;
        lowered.extend(checker.optional(guard, &Type::Bool)?);
        self.operations = checker.operations;
        let mut nodes: Vec<&Expr> = Vec::new();
        lowered.iter().for_each(|expr| expr.walk(&mut |node| nodes.push(node)));
        nodes.into_iter().try_for_each(|node| match node.kind {
            ExprKind::Var(at) if (first_value..first_value + values.len()).contains(&at) => {
                rules.check_quantity(values[at - first_value].2).map_err(|e| e.at(&node.span))
            }
            _ => super::forbid_players(node),
        })
    }
}

/// Refuses an item whose lengths do not fit its variable's type.
fn check_shape(variable: &Variable, item: &InputItem) -> Result<()> {
    fn is_flat(domain: &Domain) -> bool {
        match domain {
            Domain::Tuple(fields) => fields.iter().all(is_flat),
            other => other.ty() == Type::Int,
        }
    }
    let name = &variable.name;
    let (allowed, example) = match (variable.declared.text(), &variable.domain) {
        (Some(Text::String(_)), _) => (0..=1, name.clone()),
        (Some(Text::Rows(_)), _) => (1..=2, format!("{name}[rows]")),
        (None, Domain::Int) => (0..=usize::from(variable.is_state), name.clone()),
        (None, tuple) if is_flat(tuple) => (0..=0, name.clone()),
        (None, Domain::List(item)) if is_flat(item) => (1..=1, format!("{name}[n]")),
        (None, Domain::List(row)) if matches!(&**row, Domain::List(item) if is_flat(item)) => {
            (2..=2, format!("{name}[rows][columns]"))
        }
        (None, other) => {
            return Err(Error::input(format!("`input` cannot read {}", other.ty().in_words()))
                .at(&item.span));
        }
    };
    if allowed.contains(&item.lengths.len())
        && (item.range.is_none() || variable.domain == Domain::Int)
    {
        return Ok(());
    }
    let kind = variable.domain.ty().in_words();
    Err(Error::input(format!("`{name}` is {kind}, and is not read in this way"))
        .at(&item.span)
        .help(format!("write `{example}`")))
}
