//! Claims, and the ratios that they may state.

use super::Checker;
use super::built_in::wrong_count;
use crate::error::Result;
use crate::rules::syntax::{self, Kind};
use crate::rules::{Claim, Expr, Quantity, Statement, Type};

impl Checker<'_> {
    pub fn claim(&mut self, claim: &syntax::Claim) -> Result<Claim> {
        let formula = &claim.formula;
        let statement = match claim.quantity {
            Quantity::Outcome => {
                Statement::Iff(claim.outcome, self.impartial(formula, &Type::Bool)?)
            }
            Quantity::Grundy => Statement::Grundy(self.impartial(formula, &Type::Int)?),
            quantity if self.has_ratio(formula) => Statement::Value(quantity, self.ratio(formula)?),
            Quantity::Length => Statement::Length(self.impartial(formula, &Type::Int)?),
            quantity => Statement::Value(quantity, self.impartial(formula, &Type::Int)?),
        };
        let when = claim.when.as_ref().map(|when| self.impartial(when, &Type::Bool)).transpose()?;
        Ok(Claim { statement, when, span: claim.span.clone() })
    }

    fn has_ratio(&self, formula: &syntax::Expr) -> bool {
        match &formula.kind {
            Kind::If(_, then, otherwise) => self.has_ratio(then) || self.has_ratio(otherwise),
            Kind::Call(name, _) => name.text == "ratio" && self.definition("ratio", true).is_none(),
            Kind::BuiltinCall(name, _) => name.text == "ratio",
            _ => false,
        }
    }

    /// The formula as a pair of a numerator and a denominator.
    fn ratio(&mut self, formula: &syntax::Expr) -> Result<Expr> {
        let pair = self.deeper(1, &formula.span, |this| match &formula.kind {
            Kind::If(condition, then, otherwise) => {
                let condition = this.impartial(condition, &Type::Bool)?;
                Ok(Expr::choice(condition, this.ratio(then)?, this.ratio(otherwise)?))
            }
            Kind::Call(name, terms) | Kind::BuiltinCall(name, terms) if this.has_ratio(formula) => {
                let [p, q] = &terms[..] else {
                    return Err(wrong_count(name, "2", terms.len(), &formula.span));
                };
                Ok(Expr::tuple([this.impartial(p, &Type::Int)?, this.impartial(q, &Type::Int)?]))
            }
            _ => Ok(Expr::tuple([this.impartial(formula, &Type::Int)?, Expr::int(1)])),
        })?;
        Ok(Expr { span: formula.span.clone(), ..pair })
    }
}
