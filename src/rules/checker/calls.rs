//! Calls of `let` definitions and built-in functions.

use std::sync::Arc;

use super::expressions::{Lowered, list_of};
use super::{Checker, Signature, item_type, mismatch};
use crate::error::{Error, Result, Span};
use crate::rules::syntax::{self, Name};
use crate::rules::{Builtin, Expr, ExprKind, Function, Origin, Type};

/// A recursive function's types settle in about as many rounds as its lists are deep.
const MOST_ROUNDS: usize = 8;

fn builtin_named(name: &str) -> Option<Builtin> {
    Builtin::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, builtin)| builtin)
}

pub fn is_built_in(name: &str) -> bool {
    builtin_named(name).is_some()
}

fn check_count(name: &Name, given: usize, wanted: usize, span: &Span) -> Result<()> {
    if given == wanted {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    Err(Error::input(format!("`{}` takes {wanted} argument{plural}, not {given}", name.text))
        .at(span))
}

impl Checker<'_> {
    pub(super) fn definition(&self, name: &str, is_function: bool) -> Option<usize> {
        self.definitions.iter().position(|each| each.is_called(name, is_function))
    }

    pub(super) fn is_function(&self, name: &str) -> bool {
        self.definition(name, true).is_some() || builtin_named(name).is_some()
    }

    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &[syntax::Expr],
        span: &Span,
    ) -> Result<Lowered> {
        let arguments = self.expressions(arguments)?;
        let check_count = |wanted: usize| check_count(name, arguments.len(), wanted, span);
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

    pub(super) fn built_in_call(
        &mut self,
        name: &Name,
        arguments: Vec<Expr>,
        span: &Span,
    ) -> Result<Lowered> {
        let check_count = |wanted: usize| check_count(name, arguments.len(), wanted, span);
        let builtin = builtin_named(&name.text).ok_or_else(|| self.unknown_function(name))?;
        if matches!(builtin, Builtin::Min | Builtin::Max) && arguments.len() > 1 {
            let (kind, ty) = list_of(arguments)?;
            return call_builtin(builtin, vec![Expr { kind, ty, span: span.clone() }]);
        }
        check_count(match builtin {
            Builtin::Gcd => 2,
            Builtin::Set => 3,
            _ => 1,
        })?;
        call_builtin(builtin, arguments)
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

    fn unknown_function(&self, name: &Name) -> Error {
        let error = Error::input(format!("there is no function `{}`", name.text)).at(&name.span);
        let fix = match name.text.as_str() {
            "range" => "write `0..n - 1`: a range includes both its ends",
            "pow" => "write `a ** b`",
            "mod" => "write `a % b`",
            "floor" | "int" => "`/` rounds down already",
            "ceil" => "write `(a + b - 1) / b` to round up",
            "sqrt" => "write `isqrt`, which rounds down",
            other if self.variables.iter().any(|variable| variable.name == other) => {
                "it is a variable: write `a * (b)` for a product, and `list[i]` for an item"
            }
            other => {
                let own = self.definitions.iter().filter(|each| each.arguments.is_some());
                let own = own.map(|each| each.name.text.as_str());
                return error.suggest(other, own.chain(Builtin::NAMES.map(|(name, _)| name)));
            }
        };
        error.help(fix)
    }
}

fn widened(known: &Type, expr: &Expr) -> Result<Type> {
    known.join(&expr.ty).ok_or_else(|| mismatch(&known.in_words(), expr, Some(known)))
}

pub fn call_builtin(builtin: Builtin, arguments: Vec<Expr>) -> Result<(ExprKind, Type)> {
    use Builtin::*;
    let first = &arguments[0];
    let integers = || arguments.iter().try_for_each(|each| widened(&Type::Int, each).map(drop));
    let list_of = |item: Type| widened(&Type::list(item), first);
    let ty = match builtin {
        Abs | Gcd | Isqrt | Popcount | Bitlen | Ctz | FloorPhi | LowFib => {
            integers().map(|()| Type::Int)?
        }
        IsPrime => integers().map(|()| Type::Bool)?,
        Divisors => integers().map(|()| Type::list(Type::Int))?,
        Min | Max => item_type(first)?,
        Sum if item_type(first)? == Type::Bool => Type::Int,
        Sum | Nimsum => list_of(Type::Int).map(|_| Type::Int)?,
        Any | All => list_of(Type::Bool).map(|_| Type::Bool)?,
        Len => item_type(first).map(|_| Type::Int)?,
        Indices => item_type(first).map(|_| Type::list(Type::Int))?,
        Sorted | Reversed => Type::list(item_type(first)?),
        Set => {
            widened(&Type::Int, &arguments[1])?;
            Type::list(widened(&item_type(first)?, &arguments[2])?)
        }
    };
    Ok((ExprKind::Builtin(builtin, arguments), ty))
}
