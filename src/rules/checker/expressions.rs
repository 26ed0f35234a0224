//! The type and lowered form of each kind of expression but calls.

use super::{Checker, Lowered, common_type, item_type, require, vectors};
use crate::error::{Error, Result, Span};
use crate::rules::limits::TYPE_SIZE;
use crate::rules::syntax::{self, BinaryOp, Kind, Link};
use crate::rules::{ArithOp, Comprehension, Expr, ExprKind, Type, Value};

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        let (kind, ty) = self.deeper(1, &expr.span, |this| this.lowered(expr))?;
        if ty.size() > TYPE_SIZE {
            return Err(
                Error::input(format!("this type has more than {TYPE_SIZE} parts")).at(&expr.span)
            );
        }
        Ok(Expr { kind, ty, span: expr.span.clone() })
    }

    pub(super) fn expressions(&mut self, exprs: &[syntax::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    fn boxed(&mut self, expr: &syntax::Expr, wanted: &Type) -> Result<Box<Expr>> {
        self.typed(expr, wanted).map(Box::new)
    }

    fn lowered(&mut self, expr: &syntax::Expr) -> Result<Lowered> {
        Ok(match &expr.kind {
            Kind::Const(truth @ Value::Bool(_)) => (ExprKind::Const(truth.clone()), Type::Bool),
            Kind::Const(number) => (ExprKind::Const(number.clone()), Type::Int),
            Kind::Char(character) => (Expr::int(u32::from(*character)).kind, Type::Int),
            Kind::Text(text) => {
                let mut list = Expr::value(&Value::text(text));
                list.place_at(&expr.span);
                (list.kind, Type::list(Type::Int))
            }
            Kind::Name(name) => self.name(name, &expr.span)?,
            Kind::Alice => (ExprKind::Alice, Type::Bool),
            Kind::Negate(operand) => negated(self.expression(operand)?, &expr.span)?,
            Kind::Not(operand) => (ExprKind::Not(self.boxed(operand, &Type::Bool)?), Type::Bool),
            Kind::Binary(
                BinaryOp::Arith(op @ (ArithOp::Add | ArithOp::Sub | ArithOp::Mul)),
                a,
                b,
            ) => linear(*op, self.expression(a)?, self.expression(b)?, &expr.span)?,
            Kind::Binary(op, a, b) => self.binary(*op, a, b)?,
            Kind::Chain(first, links) => (
                self.deeper(links.len() - 1, &expr.span, |this| this.chain(first, links))?,
                Type::Bool,
            ),
            Kind::If(condition, then, otherwise) => {
                let condition = self.boxed(condition, &Type::Bool)?;
                let (then, otherwise) = (self.expression(then)?, self.expression(otherwise)?);
                let ty = common_type([&then, &otherwise])?;
                (ExprKind::If(condition, then.into(), otherwise.into()), ty)
            }
            Kind::Index(whole, index) => self.index(whole, index, &expr.span)?,
            Kind::Slice(list, first, last) => {
                let (list, item) = self.list(list)?;
                let first = self.optional(first.as_deref(), &Type::Int)?.map(Box::new);
                let last = self.optional(last.as_deref(), &Type::Int)?.map(Box::new);
                (ExprKind::Slice(list.into(), first, last), Type::list(item))
            }
            Kind::List(items) => list_of(self.expressions(items)?)?,
            Kind::Tuple(fields) => tuple_of(self.expressions(fields)?),
            Kind::Comprehension(item, loops, guard) => {
                let (loops, (guard, item)) = self.within(loops, &expr.span, |this| {
                    Ok((this.optional(guard.as_deref(), &Type::Bool)?, this.expression(item)?))
                })?;
                let ty = Type::list(item.ty.clone());
                (ExprKind::Comprehension(Comprehension { item, loops, guard }.into()), ty)
            }
            Kind::Call(name, arguments) => self.call(name, arguments, &expr.span)?,
            Kind::BuiltinCall(name, arguments) => {
                let arguments = self.expressions(arguments)?;
                self.built_in_call(name, arguments, &expr.span)?
            }
        })
    }

    fn name(&mut self, name: &str, span: &Span) -> Result<Lowered> {
        if let Some(slot) = self.locals.iter().rposition(|(local, _)| local == name) {
            return Ok((ExprKind::Local(slot), self.locals[slot].1.clone()));
        }
        if let Some(at) = self.variables.iter().position(|variable| variable.name == name) {
            return Ok((ExprKind::Var(at), self.variables[at].domain.ty()));
        }
        if let Some(at) = self.definition(name, false) {
            return self.instantiate(at, Vec::new());
        }
        if let Some(at) = self.extras.iter().position(|(extra, _)| *extra == name) {
            return Ok((ExprKind::Var(self.variables.len() + at), self.extras[at].1.clone()));
        }
        let error = Error::input(format!("there is no `{name}` here")).at(span);
        if self.is_function(name) {
            return Err(error.help(format!("`{name}` is a function: call it as `{name}(...)`")));
        }
        if matches!(name, "none" | "infinite") && self.extras.iter().any(|each| each.0 == "finite")
        {
            return Err(error.help("test `finite`, as in `if finite then score else -1`"));
        }
        let constants = self.definitions.iter().filter(|each| each.arguments.is_none());
        let known = (self.locals.iter().map(|(local, _)| local.as_str()))
            .chain(self.variables.iter().map(|variable| variable.name.as_str()))
            .chain(constants.map(|each| each.name.text.as_str()))
            .chain(self.extras.iter().map(|(extra, _)| *extra))
            .chain(["true", "false", "alice", "bob", "win", "lose", "draw"]);
        Err(match crate::error::closest(name, known) {
            Some(meant) => error.help(format!("did you mean `{meant}`?")),
            None => {
                error.help("declare a name before its use: with `param`, `state`, `let` or `for`")
            }
        })
    }

    fn binary(&mut self, op: BinaryOp, a: &syntax::Expr, b: &syntax::Expr) -> Result<Lowered> {
        let operand = match op {
            BinaryOp::Arith(_) | BinaryOp::Range => Type::Int,
            BinaryOp::And | BinaryOp::Or => Type::Bool,
            BinaryOp::Concat => Type::list(Type::Never),
        };
        let (a, b) = (self.boxed(a, &operand)?, self.boxed(b, &operand)?);
        Ok(match op {
            BinaryOp::Arith(op) => (ExprKind::Arith(op, a, b), Type::Int),
            BinaryOp::And => (ExprKind::And(a, b), Type::Bool),
            BinaryOp::Or => (ExprKind::Or(a, b), Type::Bool),
            BinaryOp::Range => (ExprKind::Range(a, b), Type::list(Type::Int)),
            BinaryOp::Concat => {
                let ty = common_type([&*a, &*b])?;
                (ExprKind::Concat(a, b), ty)
            }
        })
    }

    /// Expressions have no effects, so an operand between two links may be evaluated twice.
    fn chain(&mut self, first: &syntax::Expr, links: &[(Link, syntax::Expr)]) -> Result<ExprKind> {
        let truth = |kind: ExprKind, span: Span| Box::new(Expr { kind, ty: Type::Bool, span });
        let (mut left, mut chain) = (first, None);
        for (link, right) in links {
            let span = left.span.to(&right.span);
            let (a, b) = (self.expression(left)?, self.expression(right)?);
            let test = match *link {
                Link::Compare(op) => {
                    common_type([&a, &b])?;
                    ExprKind::Compare(op, a.into(), b.into())
                }
                Link::In | Link::NotIn => {
                    common_type([&Expr { ty: item_type(&b)?, ..a.clone() }, &a])?;
                    let member = ExprKind::In(a.into(), b.into());
                    if *link == Link::In {
                        member
                    } else {
                        ExprKind::Not(truth(member, span.clone()))
                    }
                }
            };
            chain = Some(match chain {
                None => test,
                Some(earlier) => {
                    ExprKind::And(truth(earlier, first.span.to(&left.span)), truth(test, span))
                }
            });
            left = right;
        }
        Ok(chain.expect("a chain has a link"))
    }

    fn index(
        &mut self,
        whole: &syntax::Expr,
        index: &syntax::Expr,
        span: &Span,
    ) -> Result<Lowered> {
        let (whole, index) = (self.expression(whole)?, self.expression(index)?);
        if matches!(index.ty, Type::Tuple(_)) {
            return vectors::item(whole, index, span).map(|item| (item.kind, item.ty));
        }
        let index = require(index, &Type::Int)?;
        let Type::Tuple(fields) = whole.ty.clone() else {
            let item = match item_type(&whole)? {
                // An index of no known type may yet be a row or a cell.
                Type::List(_) if index.ty == Type::Never => Type::Never,
                item => item,
            };
            return Ok((ExprKind::Index(whole.into(), index.into()), item));
        };
        let at = match &index.kind {
            ExprKind::Const(at) => usize::try_from(at.int()).ok().filter(|&at| at < fields.len()),
            _ => None,
        };
        let Some(at) = at else {
            let last = fields.len() - 1;
            return Err(Error::input(format!(
                "this tuple's index must be a literal from 0 to {last}"
            ))
            .at(&index.span)
            .help("a list, in square brackets, takes any index"));
        };
        Ok((ExprKind::Field(whole.into(), at), fields[at].clone()))
    }
}

fn negated(operand: Expr, span: &Span) -> Result<Lowered> {
    if matches!(operand.ty, Type::Tuple(_)) {
        return linear(ArithOp::Mul, Expr::int(-1), operand, span);
    }
    let ty = operand.ty.clone();
    Ok(((-require(operand, &Type::Int)?).kind, ty))
}

/// An operation that vectors have too. Operands of no known type may yet be either.
fn linear(op: ArithOp, a: Expr, b: Expr, span: &Span) -> Result<Lowered> {
    let ty = match (&a.ty, &b.ty) {
        (Type::Tuple(_), _) | (_, Type::Tuple(_)) => {
            return vectors::arith(op, a, b, span).map(|vector| (vector.kind, vector.ty));
        }
        (Type::Never, Type::Never) => Type::Never,
        (Type::Never, _) | (_, Type::Never) if op == ArithOp::Mul => Type::Never,
        _ => Type::Int,
    };
    let (a, b) = (require(a, &Type::Int)?, require(b, &Type::Int)?);
    Ok((ExprKind::Arith(op, a.into(), b.into()), ty))
}

pub(super) fn list_of(items: Vec<Expr>) -> Result<Lowered> {
    let item = common_type(&items)?;
    Ok((ExprKind::List(items), Type::list(item)))
}

pub(super) fn tuple_of(fields: Vec<Expr>) -> Lowered {
    let ty = Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect());
    (ExprKind::Tuple(fields), ty)
}
