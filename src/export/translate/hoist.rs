//! What a loop does not change is computed once, and what is known is not computed again.

use super::{Code, Line, Shape, Translator, words};
use crate::error::Result;
use crate::export::code::Language;
use crate::rules::{Builtin, Expr, ExprKind, Origin, Type};

/// An expression that has a name in the code.
#[derive(Clone)]
pub struct Known {
    pub expr: Expr,
    /// The text of each value that it reads.
    pub inputs: Vec<String>,
    pub code: Code,
}

/// Whether the expression's own step takes more than constant time.
fn is_costly(expr: &Expr) -> bool {
    use ExprKind::*;
    let is_list = |expr: &Expr| matches!(expr.ty, Type::List(_));
    match &expr.kind {
        Builtin(self::Builtin::Len, list) => !matches!(list[0].kind, Var(_) | Local(_) | Index(..)),
        Builtin(self::Builtin::Min | self::Builtin::Max, list) => !matches!(list[0].kind, List(_)),
        Builtin(function, _) => !matches!(function, self::Builtin::Abs),
        In(_, list) => !matches!(list.kind, Range(..) | List(_)),
        Compare(_, side, _) => is_list(side),
        If(..) => is_list(expr),
        Call(function, _) => function.recursive || function.origin == Origin::Constant,
        Range(..) | Concat(..) | Slice(..) | List(_) | Comprehension(_) | Recurse(_) => true,
        _ => false,
    }
}

/// What to call the value.
fn title(expr: &Expr) -> &str {
    match &expr.kind {
        ExprKind::Builtin(Builtin::Min, _) => "least",
        ExprKind::Builtin(Builtin::Max, _) => "most",
        ExprKind::Builtin(Builtin::Sum, _) => "total",
        ExprKind::Builtin(Builtin::Sorted, _) => "in_order",
        ExprKind::Call(function, _) => &function.name,
        _ if matches!(expr.ty, Type::List(_)) => "items",
        _ => "value",
    }
}

impl Translator {
    /// The text of each value from outside that the expression reads.
    fn inputs(&self, expr: &Expr, in_scope: usize, found: &mut Vec<String>) {
        match &expr.kind {
            ExprKind::Var(at) => found.push(self.setting[*at].text.text.clone()),
            ExprKind::Alice => found.push(self.alice.text.text.clone()),
            ExprKind::Local(slot) if *slot < in_scope => {
                found.push(self.locals[*slot].text.text.clone());
            }
            ExprKind::Call(function, _) => self.inputs(&function.body, 0, found),
            ExprKind::Recurse(_) if in_scope > 0 => {
                found.extend(self.recursion.iter().map(|recursion| recursion.key.clone()));
            }
            _ => {}
        }
        expr.children().into_iter().for_each(|child| self.inputs(child, in_scope, found));
    }

    /// The innermost block that a name in this code belongs to.
    pub(super) fn depth_of(&self, text: &str) -> usize {
        let depths =
            words(text, self.language).into_iter().filter_map(|(word, _)| self.depths.get(word));
        depths.copied().max().unwrap_or(0)
    }

    /// The innermost block that the expression depends on, if it is the body of a function.
    pub(super) fn depth_of_body(&self, body: &Expr) -> usize {
        let mut inputs = Vec::new();
        self.inputs(body, 0, &mut inputs);
        self.depth_of(&inputs.join(" "))
    }

    /// The outermost open loop inside this block.
    pub(super) fn loop_inside(&self, depth: usize) -> Option<usize> {
        (depth + 1..self.blocks.len()).find(|&at| self.blocks[at].repeats)
    }

    /// Writes just before the open block with this number, or here if there is none.
    pub(super) fn before<T>(
        &mut self,
        block: Option<usize>,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let inner = self.blocks.split_off(block.unwrap_or(self.blocks.len()));
        let result = write(self);
        self.blocks.extend(inner);
        result
    }

    pub(super) fn shared(&mut self, expr: &Expr) -> Result<Code> {
        if is_costly(expr) { self.once(title(expr), expr) } else { self.compute(expr) }
    }

    /// A value for a local name, in the outermost block that it can belong to.
    pub(super) fn bound(&mut self, wanted: &str, expr: &Expr) -> Result<Code> {
        let code = self.expression(expr)?;
        let code = match self.loop_inside(self.depth_of(&code.text.text)) {
            Some(_) if !code.is_simple() && !is_costly(expr) => {
                let shape = code.shape;
                let code = self.once(wanted, expr)?;
                self.converted(code, &shape)?
            }
            _ => code,
        };
        Ok(self.named(wanted, code))
    }

    fn once(&mut self, wanted: &str, expr: &Expr) -> Result<Code> {
        let mut inputs = Vec::new();
        self.inputs(expr, self.locals.len(), &mut inputs);
        let mut known = self.blocks.iter().flat_map(|block| &block.known);
        let is_same = |known: &&Known| {
            known.inputs == inputs && known.expr == *expr && known.expr.ty == expr.ty
        };
        if let Some(known) = known.find(is_same) {
            return Ok(known.code.clone());
        }
        let remember = |this: &mut Self, code: &Code| {
            let known = Known { expr: expr.clone(), inputs: inputs.clone(), code: code.clone() };
            let depth = this.depth();
            this.blocks[depth].known.extend(code.is_simple().then_some(known));
        };
        let Some(outermost) = self.loop_inside(self.depth_of(&inputs.join(" "))) else {
            let code = self.compute(expr)?;
            remember(self, &code);
            return Ok(code);
        };
        let mut ahead = Self { may_stop: false, is_ahead: true, ..self.clone() };
        let code = ahead.before(Some(outermost), |this| -> Result<Code> {
            let code = this.compute(expr)?;
            let code = this.named(wanted, code);
            remember(this, &code);
            Ok(code)
        })?;
        if !ahead.may_stop {
            *self = Self { may_stop: self.may_stop, is_ahead: self.is_ahead, ..ahead };
            return Ok(code);
        }
        let code = self.lazily(wanted, expr, outermost)?;
        remember(self, &code);
        Ok(code)
    }

    /// An invariant that may fail is computed where the loop first comes to it.
    fn lazily(&mut self, wanted: &str, expr: &Expr, outermost: usize) -> Result<Code> {
        let language: Language = self.language;
        let (mut lines, value) = self.block(false, |this| this.compute(expr))?;
        // It is valid only after this point, so its name belongs to this block.
        let name = self.fresh(wanted);
        let flag = self.fresh(&format!("has_{name}"));
        let (variable, flag) = self.before(Some(outermost), |this| {
            let first = this.placeholder(&value.shape.ty()).text.text;
            let variable = this.variable(&name, value.shape.clone(), Some(first));
            (
                variable,
                this.variable(&flag, Shape::Bool(None), Some(language.truth(false).text.text)),
            )
        });
        let (more, ()) = self.block(false, |this| {
            this.assign(&variable, &value)?;
            this.assign(&flag, &language.truth(true))
        })?;
        lines.extend(more);
        self.emit(Line::If { test: self.not(&flag).text.text, then: lines, otherwise: Vec::new() });
        Ok(variable)
    }
}
