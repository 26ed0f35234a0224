//! Calls of built-in functions: those of the table, and those of the prelude.

use std::sync::Arc;

use super::expressions::list_of;
use super::{Checker, Lowered, mismatch};
use crate::error::{Error, Result, Span};
use crate::rules::prelude;
use crate::rules::syntax::{Definition, Name};
use crate::rules::{Builtin, Expr, ExprKind, Function, Origin, Type};

pub(super) fn wrong_count(name: &Name, wanted: &str, given: usize, span: &Span) -> Error {
    let plural = if wanted == "1" { "" } else { "s" };
    Error::input(format!("`{}` takes {wanted} argument{plural}, not {given}", name.text)).at(span)
}

impl Checker<'_> {
    pub(super) fn built_in_call(
        &mut self,
        name: &Name,
        mut arguments: Vec<Expr>,
        span: &Span,
    ) -> Result<Lowered> {
        let node = |(kind, ty): Lowered| Expr { kind, ty, span: span.clone() };
        match (name.text.as_str(), arguments.len()) {
            ("min" | "max", 2..) | ("gcd", 3..) => arguments = vec![node(list_of(arguments)?)],
            ("set", count @ 5..) if count % 2 == 1 => {
                let last = arguments.split_off(count - 2);
                let earlier =
                    self.deeper(1, span, |this| this.built_in_call(name, arguments, span));
                arguments = [node(earlier?)].into_iter().chain(last).collect();
            }
            _ => {}
        }
        let Some(on_cell) = prelude::on_cell(&name.text, arguments.len()) else {
            return self.plain_call(name, arguments, span);
        };
        match arguments[1].ty {
            Type::Tuple(_) => self.prelude_call(name, on_cell, arguments, span),
            // In a definition, before its arguments are known, either reading will do.
            Type::Never => (self.plain_call(name, arguments.clone(), span))
                .or_else(|_| self.prelude_call(name, on_cell, arguments, span)),
            _ => self.plain_call(name, arguments, span),
        }
    }

    fn plain_call(&mut self, name: &Name, arguments: Vec<Expr>, span: &Span) -> Result<Lowered> {
        let count = arguments.len();
        if let Some(definition) = prelude::function(&name.text, count) {
            return self.prelude_call(name, definition, arguments, span);
        }
        let is_meant = |each: &&Builtin| each.name() == name.text && each.arity() == count;
        let Some(&builtin) = Builtin::ALL.iter().find(is_meant) else {
            let known = prelude::built_ins().filter(|(each, _)| *each == name.text);
            let mut counts = Vec::from_iter(known.map(|(_, arity)| arity.to_string()));
            counts.sort();
            return Err(match counts.is_empty() {
                true => self.unknown_function(name),
                false => wrong_count(name, &counts.join(" or "), count, span),
            });
        };
        let types = Vec::from_iter(arguments.iter().map(|argument| &argument.ty));
        let ty = builtin.result_type(&types).map_err(|fault| {
            let is_any_list = fault.wanted == Type::list(Type::Never);
            let expected = if is_any_list { "a list".to_owned() } else { fault.wanted.in_words() };
            mismatch(&expected, &arguments[fault.argument], Some(&fault.wanted))
        })?;
        Ok((ExprKind::Builtin(builtin, arguments), ty))
    }

    /// The user has not seen the prelude, so every error in it points at the call.
    fn prelude_call(
        &mut self,
        name: &Name,
        definition: &Definition,
        arguments: Vec<Expr>,
        span: &Span,
    ) -> Result<Lowered> {
        let mut inner =
            Checker { depth: self.depth, operations: self.operations, ..Checker::new(&[], &[]) };
        for (name, argument) in definition.arguments.iter().flatten().zip(&arguments) {
            inner.declare_local(name, &argument.ty, 0)?;
        }
        let mut body = inner.expression(&definition.body).map_err(|error| {
            let names = definition.arguments.iter().flatten().map(|each| each.text.as_str());
            let types = arguments.iter().map(|argument| argument.ty.to_string());
            let (names, types) = (Vec::from_iter(names), Vec::from_iter(types));
            Error::input(format!("`{}` cannot take `{}`", name.text, types.join("` and `")))
                .at(span)
                .note(format!("in `{}({})`: {}", name.text, names.join(", "), error.message()))
        })?;
        self.operations = inner.operations;
        body.place_at(span);
        let ty = body.ty.clone();
        let name = name.text.clone();
        let function = Function { name, origin: Origin::Prelude, body, recursive: false };
        Ok((ExprKind::Call(Arc::new(function), arguments), ty))
    }

    fn unknown_function(&self, name: &Name) -> Error {
        let error = Error::input(format!("there is no function `{}`", name.text)).at(&name.span);
        let fix = match name.text.as_str() {
            "range" => "write `0..n - 1`: a range includes both its ends",
            "pow" => "write `a ** b`",
            "mod" => "write `a % b`",
            "floor" | "int" => "`/` rounds down already",
            "ceil" => "write `(a + b - 1) / b` to round up",
            "sqrt" => "write `isqrt`, which rounds down",
            "ratio" => "`ratio(p, q)` is the whole value in a claim, or a branch of its `if`",
            "decimal" | "residue" => {
                "`decimal` and `residue` are for `output` lines: alone, or under `++` or `if`"
            }
            other if self.variables.iter().any(|variable| variable.name == other) => {
                "it is a variable: write `a * (b)` for a product, and `list[i]` for an item"
            }
            other => {
                let own = self.definitions.iter().filter(|each| each.arguments.is_some());
                let mut known = Vec::from_iter(own.map(|each| each.name.text.as_str()));
                known.extend(prelude::built_ins().map(|(name, _)| -> &str { name }));
                return error.suggest(other, known);
            }
        };
        error.help(fix)
    }
}
