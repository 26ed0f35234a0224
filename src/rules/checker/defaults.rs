//! Writes out the defaults of the variables that a judge's input does not give.
//!
//! A format then names only what it reads, and a default that nothing prints is never built.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::rules::limits::HEIGHT;
use crate::rules::{Expr, ExprKind, Function, Origin, Rules};

/// For each variable that is not read: its default in terms of those that are, or why it has none.
pub(super) struct Defaults(Vec<Option<Result<Arc<Function>>>>);

impl Defaults {
    pub fn new(rules: &Rules, read: &[usize]) -> Self {
        let mut defaults = Self(Vec::new());
        for (at, variable) in rules.variables.iter().enumerate() {
            let name = &variable.name;
            let written_out = || {
                let missing = || Error::input(format!("`{name}` is not read, and has no default"));
                let default = variable.default.as_ref().ok_or_else(missing)?;
                let body = defaults.written_out(default.clone(), &[])?;
                // Defaults that use one another could double in size with each.
                if size(&body) > size(default) + HEIGHT {
                    return Err(Error::input(format!("the default of `{name}` is too long here")));
                }
                let (name, origin) = (name.clone(), Origin::Claim);
                Ok(Arc::new(Function { name, origin, body, recursive: false }))
            };
            defaults.0.push((!read.contains(&at)).then(written_out));
        }
        defaults
    }

    /// `parts` are the variables that hold a value for each part of a sum.
    pub fn written_out(&self, expr: Expr, parts: &[usize]) -> Result<Expr> {
        let mut failure = None;
        let whole = expr.map(&mut |node| {
            let ExprKind::Var(at) = node.kind else { return node };
            let error = match self.0.get(at) {
                Some(Some(Ok(default))) if parts.iter().any(|&at| default.body.mentions(at)) => {
                    Error::input(format!("`{}` differs among the parts of the sum", default.name))
                }
                Some(Some(Ok(default))) => {
                    return Expr { kind: ExprKind::Call(Arc::clone(default), Vec::new()), ..node };
                }
                Some(Some(Err(error))) => error.clone(),
                Some(None) | None => return node,
            };
            failure.get_or_insert(error.at(&node.span));
            node
        });
        failure.map_or(Ok(whole), Err)
    }
}

fn size(expr: &Expr) -> usize {
    let mut size = 0;
    expr.walk(&mut |_| size += 1);
    size
}
