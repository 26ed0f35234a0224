//! The value in a binding, whose brackets the variable's declared type makes sense of.

use super::expressions::{list_of, tuple_of};
use super::{Checker, forbid_players};
use crate::error::Result;
use crate::rules::syntax::{self, Kind};
use crate::rules::{Domain, Expr, Type};

impl Checker<'_> {
    /// A value of the domain; for an integer variable, a list of integers will also do.
    pub fn binding(&mut self, expr: &syntax::Expr, domain: &Domain) -> Result<Expr> {
        let lowered = self.shaped(expr, domain).or_else(|error| {
            let wrapped = match domain {
                Domain::List(item) => {
                    self.shaped(expr, item).and_then(|only| list_at(vec![only], expr))
                }
                Domain::Int => self.shaped(expr, &Domain::List(Domain::Int.into())),
                _ => return Err(error),
            };
            // A fault inside a list is better told by the second reading, which got further.
            let is_sum =
                *domain == Domain::Int && matches!(expr.kind, Kind::List(_) | Kind::Tuple(_));
            wrapped.map_err(|second| if is_sum { second } else { error })
        })?;
        forbid_players(&lowered).map(|()| lowered)
    }

    /// Reads round and square brackets as whichever the domain has in that place.
    fn shaped(&mut self, expr: &syntax::Expr, domain: &Domain) -> Result<Expr> {
        match (&expr.kind, domain) {
            (Kind::List(items) | Kind::Tuple(items), Domain::List(item)) => {
                let items = items.iter().map(|each| self.shaped(each, item));
                list_at(items.collect::<Result<_>>()?, expr)
            }
            (Kind::List(items) | Kind::Tuple(items), Domain::Tuple(fields))
                if items.len() == fields.len() =>
            {
                let fields = items.iter().zip(fields).map(|(each, field)| self.shaped(each, field));
                let (kind, ty) = tuple_of(fields.collect::<Result<_>>()?);
                Ok(Expr { kind, ty, span: expr.span.clone() })
            }
            (Kind::Const(_) | Kind::Negate(_), Domain::List(item))
                if expr.span.text().starts_with('(') && item.ty() == Type::Int =>
            {
                list_at(vec![self.shaped(expr, item)?], expr)
            }
            _ => self.typed(expr, &domain.ty()),
        }
    }
}

fn list_at(items: Vec<Expr>, written: &syntax::Expr) -> Result<Expr> {
    list_of(items).map(|(kind, ty)| Expr { kind, ty, span: written.span.clone() })
}
