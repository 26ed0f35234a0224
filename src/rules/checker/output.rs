//! Lowers the `output` statements.

use super::built_in::wrong_count;
use super::defaults::Defaults;
use super::styles::{declared_style, style_of};
use super::{Checker, forbid_players, mismatch};
use crate::error::{Error, Result, Span};
use crate::rules::format::{Extra, Format, Fraction, Output, Print, Style};
use crate::rules::syntax::{self, BinaryOp, Kind};
use crate::rules::{ArithOp, Expr, ExprKind, Outcome, Quantity, Rules, Type, Variable};

struct OutputChecker<'a> {
    rules: &'a Rules,
    checker: Checker<'a>,
    defaults: &'a Defaults,
    parts: &'a [usize],
    extras: &'a [Extra],
    /// The style of each place in a record.
    styles: Vec<Style>,
}

/// Completes a format that has its input. `variables` are those of the rules as it sees them.
pub(super) fn lower_outputs(
    rules: &Rules,
    variables: &[Variable],
    defaults: &Defaults,
    mut format: Format,
    statements: &[(syntax::Format, Span)],
    start: &Span,
    operations: usize,
) -> Result<Format> {
    format.extras.push(Extra::Case);
    format.extras.extend([Outcome::Win, Outcome::Lose, Outcome::Draw].map(Extra::Is));
    format.extras.extend(Quantity::for_the_mover().map(Extra::Value));
    let own = Some(rules.own_quantity()).filter(|&own| own != Quantity::Outcome);
    format.extras.push(Extra::Finite(own.unwrap_or(Quantity::Length)));
    format.extras.extend([Extra::Best, Extra::WinningMoves]);
    let (types, extra_styles): (Vec<_>, Vec<_>) = (format.extras.iter())
        .map(|extra| {
            let (ty, style) = described(extra, rules, !format.parts.is_empty());
            ((extra.name(), ty), style)
        })
        .unzip();
    let checker = Checker::new(variables, &rules.definitions).with_extras(&types);
    let styles = variables.iter().map(|variable| declared_style(&variable.declared));
    let mut checker = OutputChecker {
        rules,
        checker: Checker { operations, ..checker },
        defaults,
        parts: &format.parts,
        extras: &format.extras,
        styles: styles.chain(extra_styles).collect(),
    };
    for (statement, _) in statements {
        let syntax::Format::Output(items, guard) = statement else { continue };
        let items = items.iter().map(|item| checker.print(item)).collect::<Result<_>>()?;
        let guard = guard.as_ref().map(|guard| checker.typed(guard, &Type::Bool)).transpose()?;
        format.outputs.push(Output { items, guard });
    }
    if format.outputs.is_empty() {
        let items = vec![Print::Answer(rules.own_quantity(), start.clone())];
        format.outputs.push(Output { items, guard: None });
    }
    Ok(format)
}

fn described(extra: &Extra, rules: &Rules, is_sum: bool) -> (Type, Style) {
    let listed = |(ty, style): (Type, Style)| (Type::list(ty), style.list());
    let position = || {
        let mut fields =
            Vec::from_iter(rules.state_variables().map(|each| declared_style(&each.declared)));
        let style = if fields.len() == 1 { fields.remove(0) } else { Style::tuple(fields) };
        let one = (rules.position_type(), style);
        if is_sum { listed(one) } else { one }
    };
    match extra {
        Extra::Is(_) | Extra::Finite(_) => (Type::Bool, Style::Plain),
        Extra::Value(Quantity::Outcome) => (Type::list(Type::Int), Style::string()),
        Extra::Value(Quantity::Scores) => (Type::pair(), Style::Plain),
        Extra::Input(_) | Extra::Case | Extra::Value(_) => (Type::Int, Style::Plain),
        Extra::Best => position(),
        Extra::WinningMoves => listed(position()),
    }
}

impl OutputChecker<'_> {
    fn extra(&self, expr: &Expr) -> Option<&Extra> {
        let ExprKind::Var(at) = expr.kind else { return None };
        self.extras.get(at.checked_sub(self.rules.variables.len())?)
    }

    fn typed(&mut self, expr: &syntax::Expr, wanted: &Type) -> Result<Expr> {
        let lowered = self.with_defaults(expr, wanted)?;
        self.defaults.written_out(lowered, self.parts)
    }

    /// The expression as it is written. Refuses the values that these rules do not define.
    fn with_defaults(&mut self, expr: &syntax::Expr, wanted: &Type) -> Result<Expr> {
        let lowered = self.checker.typed(expr, wanted)?;
        forbid_players(&lowered)?;
        let mut nodes = Vec::new();
        lowered.walk(&mut |node| nodes.push(node));
        for node in nodes {
            let quantity = match self.extra(node) {
                Some(Extra::Value(quantity) | Extra::Finite(quantity)) => *quantity,
                Some(Extra::Is(_) | Extra::WinningMoves) => Quantity::Outcome,
                _ => continue,
            };
            self.rules.check_quantity(quantity).map_err(|error| error.at(&node.span))?;
        }
        Ok(lowered)
    }

    fn print(&mut self, expr: &syntax::Expr) -> Result<Print> {
        match &expr.kind {
            Kind::If(condition, then, otherwise) => Ok(Print::If(
                self.typed(condition, &Type::Bool)?,
                self.print(then)?.into(),
                self.print(otherwise)?.into(),
            )),
            Kind::Binary(BinaryOp::Concat, first, second) if self.has_fraction(expr) => {
                Ok(Print::Joined(self.text(first)?.into(), self.text(second)?.into()))
            }
            Kind::Call(name, arguments) if self.has_fraction(expr) => {
                let [number, second] = &arguments[..] else {
                    return Err(wrong_count(name, "2", arguments.len(), &expr.span));
                };
                let print = if name.text == "decimal" { Print::Decimal } else { Print::Residue };
                Ok(print(self.fraction(number)?, self.typed(second, &Type::Int)?))
            }
            _ => {
                let value = self.with_defaults(expr, &Type::Never)?;
                if let Some(Extra::Value(quantity)) = self.extra(&value) {
                    return Ok(Print::Answer(*quantity, value.span));
                }
                let style = style_of(&value, &self.styles);
                Ok(Print::Value(self.defaults.written_out(value, self.parts)?, style))
            }
        }
    }

    /// Whether this is a `decimal` or a `residue`, or joins or chooses among texts of which one is.
    fn has_fraction(&self, expr: &syntax::Expr) -> bool {
        match &expr.kind {
            Kind::Call(name, _) => {
                matches!(&*name.text, "decimal" | "residue")
                    && self.checker.definition(&name.text, true).is_none()
            }
            Kind::Binary(BinaryOp::Concat, a, b) | Kind::If(_, a, b) => {
                self.has_fraction(a) || self.has_fraction(b)
            }
            _ => false,
        }
    }

    /// A side of a `++` whose other side is text.
    fn text(&mut self, expr: &syntax::Expr) -> Result<Print> {
        if self.has_fraction(expr) {
            return self.print(expr);
        }
        let value = self.typed(expr, &Type::Never)?;
        match value.ty.join(&Type::list(Type::Int)) {
            Some(_) => Ok(Print::Value(value, Style::string())),
            None => Err(mismatch("text", &value, None).help("`text(n)` gives a number's digits")),
        }
    }

    fn fraction(&mut self, expr: &syntax::Expr) -> Result<Fraction> {
        use ArithOp::{Add, Div, Mul, Sub};
        let (op, a, b) = match &expr.kind {
            Kind::Binary(BinaryOp::Arith(op @ (Add | Sub | Mul | Div)), a, b) => {
                (*op, self.fraction(a)?, self.fraction(b)?)
            }
            Kind::Negate(operand) => (Sub, Fraction::Int(Expr::int(0)), self.fraction(operand)?),
            Kind::If(..) => {
                return Err(Error::input("an `if` cannot choose between fractions")
                    .at(&expr.span)
                    .help("put it outside, as in `if c then decimal(p, 6) else decimal(q, 6)`"));
            }
            _ => {
                let value = self.typed(expr, &Type::Int)?;
                return Ok(match self.extra(&value) {
                    Some(Extra::Value(quantity)) => Fraction::Answer(*quantity, value.span),
                    _ => Fraction::Int(value),
                });
            }
        };
        Ok(Fraction::Arith(op, a.into(), b.into(), expr.span.clone()))
    }
}
