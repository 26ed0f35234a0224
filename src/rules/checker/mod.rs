//! Resolves names, checks types and lowers syntax to [`Rules`](super::Rules).
//!
//! Types flow upwards from the leaves. A `let` function is checked anew at each call, for the
//! types of that call's arguments, and once where it is defined, for arguments of no known type.

mod bindings;
mod built_in;
mod calls;
mod claims;
mod defaults;
mod expressions;
mod input;
mod output;
mod statements;
mod styles;
mod vectors;

pub use statements::{lone_claim, lower};

use super::limits::{HEIGHT, OPERATIONS};
use super::syntax::{self, Definition, Name, too_deep};
use super::{Expr, ExprKind, Loop, Pattern, Type, Variable};
use crate::error::{Error, Result, Span};

pub struct Checker<'a> {
    variables: &'a [Variable],
    definitions: &'a [Definition],
    /// How many of the definitions are the rules' own. The rest came with a claim.
    own_definitions: usize,
    /// Names that stand for more variables, after the declared ones.
    extras: &'a [(&'a str, Type)],
    locals: Vec<(String, Type)>,
    /// The function being checked, whose definition comes right after `definitions`.
    function: Option<Signature<'a>>,
    depth: usize,
    operations: usize,
}

/// An expression without its place.
type Lowered = (ExprKind, Type);

/// What is known so far of a function that may call itself.
struct Signature<'a> {
    definition: &'a Definition,
    arguments: Vec<Type>,
    result: Type,
    recursive: bool,
}

impl<'a> Checker<'a> {
    pub fn new(variables: &'a [Variable], definitions: &'a [Definition]) -> Self {
        let locals = Vec::new();
        Self {
            variables,
            definitions,
            own_definitions: definitions.len(),
            extras: &[],
            locals,
            function: None,
            depth: 0,
            operations: 0,
        }
    }

    pub fn with_extras(self, extras: &'a [(&'a str, Type)]) -> Self {
        Self { extras, ..self }
    }

    /// The expression, which must have the type `wanted`.
    pub fn typed(&mut self, expr: &syntax::Expr, wanted: &Type) -> Result<Expr> {
        require(self.expression(expr)?, wanted)
    }

    /// As [`Self::typed`], in a place where it makes no sense to ask who is to move.
    pub fn impartial(&mut self, expr: &syntax::Expr, wanted: &Type) -> Result<Expr> {
        let lowered = self.typed(expr, wanted)?;
        forbid_players(&lowered).map(|()| lowered)
    }

    fn optional(&mut self, expr: Option<&syntax::Expr>, wanted: &Type) -> Result<Option<Expr>> {
        expr.map(|expr| self.typed(expr, wanted)).transpose()
    }

    /// A list, with the type of its items.
    fn list(&mut self, expr: &syntax::Expr) -> Result<(Expr, Type)> {
        let list = self.expression(expr)?;
        item_type(&list).map(|item| (list, item))
    }

    /// Checks a part that lies `levels` deeper in the lowered tree.
    fn deeper<T>(
        &mut self,
        levels: usize,
        span: &Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.operations += 1;
        if self.operations > OPERATIONS {
            let message =
                format!("with their calls written out, the rules pass {OPERATIONS} operations");
            return Err(Error::input(message).at(span));
        }
        if self.depth + levels > HEIGHT {
            return Err(too_deep().at(span));
        }
        self.depth += levels;
        let checked = super::with_stack(|| check(self));
        self.depth -= levels;
        checked
    }

    /// Lowers the loops, and checks their `body` with their names in scope.
    fn within<T>(
        &mut self,
        loops: &[syntax::Loop],
        span: &Span,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Loop>, T)> {
        let in_scope = self.locals.len();
        let checked = self.deeper(loops.len(), span, |this| {
            let mut lowered = Vec::new();
            for each in loops {
                let (list, item) = this.list(&each.list)?;
                lowered.push(Loop { pattern: this.pattern(&each.pattern, &item, in_scope)?, list });
            }
            Ok((lowered, body(this)?))
        });
        self.locals.truncate(in_scope);
        checked
    }

    fn pattern(&mut self, pattern: &syntax::Pattern, ty: &Type, outer: usize) -> Result<Pattern> {
        let (fields, span) = match pattern {
            syntax::Pattern::Name(name) => {
                return self.declare_local(name, ty, outer).map(Pattern::Slot);
            }
            syntax::Pattern::Tuple(fields, span) => (fields, span),
        };
        let types = match ty {
            Type::Tuple(types) if types.len() == fields.len() => types.to_vec(),
            Type::Never => vec![Type::Never; fields.len()],
            _ => {
                let (size, found) = (fields.len(), ty.in_words());
                return Err(Error::input(format!(
                    "this takes a tuple of {size}, but each item is {found}"
                ))
                .at(span));
            }
        };
        let fields = fields.iter().zip(&types).map(|(field, ty)| self.pattern(field, ty, outer));
        fields.collect::<Result<_>>().map(Pattern::Tuple)
    }

    /// A name may hide one of the first `outer` locals, but not one of its own list.
    fn declare_local(&mut self, name: &Name, ty: &Type, outer: usize) -> Result<usize> {
        if self.locals.len() >= HEIGHT {
            return Err(too_deep().at(&name.span));
        }
        if name.text != "_" && self.locals[outer..].iter().any(|(other, _)| *other == name.text) {
            return Err(declared_twice(name));
        }
        self.locals.push((name.text.clone(), ty.clone()));
        Ok(self.locals.len() - 1)
    }
}

fn require(expr: Expr, wanted: &Type) -> Result<Expr> {
    match expr.ty.join(wanted) {
        Some(_) => Ok(expr),
        None => Err(mismatch(&wanted.in_words(), &expr, Some(wanted))),
    }
}

fn declared_twice(name: &Name) -> Error {
    Error::input(format!("`{}` is declared twice", name.text)).at(&name.span)
}

fn forbid_players(expr: &Expr) -> Result<()> {
    if expr.contains(|kind| *kind == ExprKind::Alice) {
        return Err(
            Error::input("`alice` and `bob` may only appear in moves and end lines").at(&expr.span)
        );
    }
    Ok(())
}

fn item_type(list: &Expr) -> Result<Type> {
    match &list.ty {
        Type::List(item) => Ok(Type::clone(item)),
        Type::Never => Ok(Type::Never),
        _ => Err(mismatch("a list", list, Some(&Type::list(Type::Never)))),
    }
}

/// The type that holds the values of all of `exprs`.
fn common_type<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Type> {
    exprs.into_iter().try_fold(Type::Never, |common, expr| {
        common.join(&expr.ty).ok_or_else(|| mismatch(&common.in_words(), expr, Some(&common)))
    })
}

fn mismatch(expected: &str, found: &Expr, wanted: Option<&Type>) -> Error {
    let error =
        Error::input(format!("expected {expected}, found {}", found.ty.in_words())).at(&found.span);
    let text = crate::error::abridged(found.span.text(), 60);
    match (wanted, &found.ty) {
        (Some(Type::Bool), Type::Int) => error.help(format!("compare it: `{text} != 0`")),
        (Some(Type::Int), Type::Bool) => error.help(format!("write `if {text} then 1 else 0`")),
        (Some(Type::Int), Type::List(_)) if text.starts_with('"') => {
            error.help("a character is written in single quotes, as in `'a'`")
        }
        (Some(Type::Int), Type::List(_)) => {
            error.help("take an item with `list[i]`, and join lists with `++`")
        }
        (Some(Type::List(_)), Type::Tuple(_)) => error.help("a list is written in square brackets"),
        (Some(Type::List(_)), Type::Int) => {
            error.help(format!("write `[{text}]`, or a range `1..{text}`"))
        }
        _ => error,
    }
}
