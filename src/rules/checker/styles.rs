//! Which integers in an `output` expression are characters.
//!
//! A character has the type of an integer. What is written or declared as one stays a character
//! for as long as it is only moved about, and arithmetic makes it a number.

use crate::rules::format::Style;
use crate::rules::lexer::straight_quote;
use crate::rules::{Builtin, Declared, Expr, ExprKind, Origin, Pattern, Type};

pub(super) fn declared_style(declared: &Declared) -> Style {
    match declared {
        Declared::Char(_) => Style::Char,
        Declared::List(item) => declared_style(item).list(),
        Declared::Tuple(fields) => Style::tuple(fields.iter().map(declared_style).collect()),
        Declared::Nat | Declared::Int | Declared::Bool | Declared::Between(..) => Style::Plain,
    }
}

/// `variables` has the style of each place that the expression may name.
pub(super) fn style_of(expr: &Expr, variables: &[Style]) -> Style {
    in_frame(expr, variables, &[])
}

fn in_frame(expr: &Expr, variables: &[Style], locals: &[Style]) -> Style {
    use ExprKind::*;
    let of = |inner: &Expr| crate::rules::with_stack(|| in_frame(inner, variables, locals));
    match &expr.kind {
        Const(_) if is_literal(expr) => Style::Char,
        List(items) if items.is_empty() && is_literal(expr) => Style::string(),
        Var(at) => variables[*at].clone(),
        Local(slot) => locals[*slot].clone(),
        If(_, a, b) | Concat(a, b) => either(of(a), of(b)),
        Range(low, high) if of(low) == Style::Char && of(high) == Style::Char => Style::string(),
        Index(list, _) => of(list).part(0).clone(),
        Field(tuple, at) => of(tuple).part(*at).clone(),
        Slice(list, ..) => of(list),
        List(items) => items.iter().map(of).fold(Style::Plain, either).list(),
        Tuple(fields) => Style::tuple(fields.iter().map(of).collect()),
        Comprehension(inner) => {
            let mut locals = locals.to_vec();
            for each in &inner.loops {
                let list = in_frame(&each.list, variables, &locals);
                bind(&each.pattern, list.part(0), &mut locals);
            }
            in_frame(&inner.item, variables, &locals).list()
        }
        Builtin(function, arguments) => of_builtin(*function, of(&arguments[0])),
        Call(function, _) if function.origin == Origin::Prelude && function.name == "text" => {
            Style::string()
        }
        Call(function, arguments) => {
            in_frame(&function.body, variables, &Vec::from_iter(arguments.iter().map(of)))
        }
        Const(_) | Alice | Negate(_) | Not(_) | Arith(..) | Compare(..) | And(..) | Or(..)
        | In(..) | Range(..) | Recurse(_) => Style::Plain,
    }
}

/// A literal is lowered to plain integers, so only its spelling tells.
fn is_literal(expr: &Expr) -> bool {
    let mut spelling = expr.span.text().chars().map(straight_quote);
    let first = spelling.find(|each| *each != '(' && !each.is_whitespace());
    expr.ty != Type::Bool && matches!(first, Some('\'' | '"'))
}

/// The style that has the characters of both.
fn either(a: Style, b: Style) -> Style {
    match (a, b) {
        (Style::Plain, other) => other,
        (Style::List(a), Style::List(b)) => either(*a, *b).list(),
        (Style::Tuple(a), Style::Tuple(b)) => {
            Style::Tuple(a.into_iter().zip(b).map(|(a, b)| either(a, b)).collect())
        }
        (known, _) => known,
    }
}

fn bind(pattern: &Pattern, style: &Style, locals: &mut Vec<Style>) {
    match pattern {
        Pattern::Slot(_) => locals.push(style.clone()),
        Pattern::Tuple(fields) => {
            fields.iter().enumerate().for_each(|(at, field)| bind(field, style.part(at), locals));
        }
    }
}

fn of_builtin(function: Builtin, first: Style) -> Style {
    use Builtin::*;
    match function {
        Sorted | Reversed | Set | Distinct => first,
        Min | Max => first.part(0).clone(),
        Repeat | Subsets => first.list(),
        Runs => Style::tuple(vec![first.part(0).clone(), Style::Plain]).list(),
        _ => Style::Plain,
    }
}
