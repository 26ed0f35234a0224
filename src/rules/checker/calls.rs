//! Calls of `let` definitions.

use std::sync::Arc;

use super::built_in::wrong_count;
use super::{Checker, Lowered, Signature, mismatch};
use crate::error::{Error, Result, Span};
use crate::rules::prelude::is_built_in;
use crate::rules::syntax::{self, Name};
use crate::rules::{Expr, ExprKind, Function, Origin, Type};

/// A recursive function's types settle in about as many rounds as its lists are deep.
const MOST_ROUNDS: usize = 8;

impl Checker<'_> {
    pub(super) fn definition(&self, name: &str, is_function: bool) -> Option<usize> {
        self.definitions.iter().position(|each| each.is_called(name, is_function))
    }

    pub(super) fn is_function(&self, name: &str) -> bool {
        self.definition(name, true).is_some() || is_built_in(name)
    }

    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &[syntax::Expr],
        span: &Span,
    ) -> Result<Lowered> {
        let arguments = self.expressions(arguments)?;
        let check_count = |wanted: usize| match arguments.len() {
            given if given == wanted => Ok(()),
            given => Err(wrong_count(name, &wanted.to_string(), given, span)),
        };
        if let Some(own) = &mut self.function
            && own.definition.name.text == name.text
            && own.definition.arguments.is_some()
        {
            check_count(own.arguments.len())?;
            own.recursive = true;
            for (known, argument) in own.arguments.iter_mut().zip(&arguments) {
                *known = widened(known, argument)?;
            }
            return Ok((ExprKind::Recurse(arguments), own.result.clone()));
        }
        if let Some(at) = self.definition(&name.text, true) {
            check_count(self.definitions[at].arguments.as_ref().map_or(0, Vec::len))?;
            return self.instantiate(at, arguments);
        }
        self.built_in_call(name, arguments, span)
    }

    /// Checks definition `at` for these arguments, again and again until its types stop growing.
    pub(super) fn instantiate(&mut self, at: usize, arguments: Vec<Expr>) -> Result<Lowered> {
        let types = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let function = self.function_for(at, types)?;
        let ty = function.body.ty.clone();
        Ok((ExprKind::Call(Arc::new(function), arguments), ty))
    }

    pub(super) fn function_for(&mut self, at: usize, mut arguments: Vec<Type>) -> Result<Function> {
        let definition = &self.definitions[at];
        let mut result = Type::Never;
        for _ in 0..MOST_ROUNDS {
            let mut inner = Checker::new(
                &self.variables[..definition.variables_before],
                &self.definitions[..at],
            );
            inner.own_definitions = self.own_definitions;
            inner.depth = self.depth;
            inner.operations = self.operations;
            for (name, ty) in definition.arguments.iter().flatten().zip(&arguments) {
                inner.declare_local(name, ty, 0)?;
            }
            let assumed = (arguments.clone(), result.clone());
            inner.function = Some(Signature { definition, arguments, result, recursive: false });
            let body = inner.expression(&definition.body)?;
            self.operations = inner.operations;
            let found = inner.function.expect("it was set above");
            (arguments, result) = (found.arguments, widened(&found.result, &body)?);
            if !found.recursive || (&arguments, &result) == (&assumed.0, &assumed.1) {
                let origin = match definition.arguments {
                    _ if at >= self.own_definitions => Origin::Claim,
                    Some(_) => Origin::Rules,
                    None => Origin::Constant,
                };
                let name = definition.name.text.clone();
                return Ok(Function { name, origin, body, recursive: found.recursive });
            }
        }
        let name = &definition.name;
        Err(Error::input(format!("the type of `{}` grows with each call of itself", name.text))
            .at(&name.span))
    }
}

fn widened(known: &Type, expr: &Expr) -> Result<Type> {
    known.join(&expr.ty).ok_or_else(|| mismatch(&known.in_words(), expr, Some(known)))
}
