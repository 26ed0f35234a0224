//! Each kind of expression, with conditions and choices. The others are passed on.

use super::loops::spelling;
use super::{Code, Line, Shape, Translator};
use crate::error::Result;
use crate::exact::{Int, Interval};
use crate::export::code::Language::*;
use crate::export::code::{Level, Text, Width};
use crate::rules::{ArithOp, CompareOp, Expr, ExprKind, Function, Origin, Type, Value, with_stack};

/// Writes a value, in the block that is open when it is called.
pub type Writer<'a> = &'a mut dyn FnMut(&mut Translator) -> Result<Code>;

impl Translator {
    /// The value. Statements that it needs are emitted first.
    pub fn expression(&mut self, expr: &Expr) -> Result<Code> {
        self.budget.check()?;
        let code = with_stack(|| self.shared(expr))?;
        match (code.truth(), &code.shape) {
            (Some(truth), _) => Ok(self.language.truth(truth)),
            (_, Shape::Int(range)) => match range.single() {
                Some(n) => self.language.integer(n.clone()),
                None => Ok(code),
            },
            _ => self.converted(code, &Shape::of(&expr.ty, &self.language.storable())),
        }
    }

    pub fn expressions(&mut self, exprs: &[Expr]) -> Result<Vec<Code>> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    /// The value, computed here.
    pub(super) fn compute(&mut self, expr: &Expr) -> Result<Code> {
        use ExprKind::*;
        let is_strict = !matches!(expr.kind, If(..) | And(..) | Or(..) | Comprehension(_));
        if expr.ty == Type::Never
            || is_strict && expr.children().iter().any(|e| e.ty == Type::Never)
        {
            self.require(&self.language.truth(false), "an item of an empty list is used");
            return Ok(self.placeholder(&expr.ty));
        }
        Ok(match &expr.kind {
            Const(Value::Int(n)) => self.language.integer(n.clone())?,
            Const(value) => self.language.truth(value.is_true()),
            Var(at) => self.setting[*at].clone(),
            Local(slot) => self.locals[*slot].clone(),
            Alice => self.alice.clone(),
            Negate(a) => {
                let a = self.expression(a)?;
                self.negated(a)?
            }
            Not(a) => {
                let a = self.expression(a)?;
                self.not(&a)
            }
            Arith(op, a, b) => {
                let (a, b) = (self.expression(a)?, self.expression(b)?);
                self.arith(*op, a, b)?
            }
            Compare(op, a, b) => {
                let (a, b) = (self.compared(*op, a, b)?, self.expression(b)?);
                self.compare(*op, a, b)?
            }
            And(a, b) | Or(a, b) => {
                let a = self.expression(a)?;
                self.junction(matches!(expr.kind, And(..)), a, &mut |this| this.expression(b))?
            }
            If(condition, then, otherwise) => {
                let test = self.expression(condition)?;
                self.choose(&test, &mut |this| this.expression(then), &mut |this| {
                    this.expression(otherwise)
                })?
            }
            In(item, list) => self.contains(item, list)?,
            Range(..) | Comprehension(_) => self.collected(expr)?,
            Concat(a, b) => {
                let (a, b) = (self.expression(a)?, self.expression(b)?);
                self.concat(a, b)?
            }
            Index(list, index) => self.index(list, index)?,
            Field(tuple, at) => {
                let tuple = self.expression(tuple)?;
                self.field(&tuple, *at)
            }
            Slice(list, first, last) => self.slice(list, first.as_deref(), last.as_deref())?,
            List(items) => {
                let items = self.expressions(items)?;
                self.list(items)?
            }
            Tuple(fields) => {
                let fields = self.expressions(fields)?;
                self.tuple(fields)
            }
            Builtin(function, arguments) => self.builtin(*function, arguments)?,
            Call(function, arguments) if function.recursive => {
                self.recursive(function, arguments)?
            }
            Call(function, arguments) => {
                let value =
                    self.inlined(function, arguments, |this| this.expression(&function.body))?;
                match function.origin {
                    Origin::Constant => self.named(&function.name, value),
                    _ => value,
                }
            }
            Recurse(arguments) => self.recurse(arguments)?,
        })
    }

    /// Writes the body of a function that does not call itself, in place of a call.
    pub fn inlined<T>(
        &mut self,
        function: &Function,
        arguments: &[Expr],
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let arguments = self.arguments(function, arguments)?;
        self.in_frame(arguments, body)
    }

    pub(super) fn arguments(&mut self, function: &Function, all: &[Expr]) -> Result<Vec<Code>> {
        let name = |slot| spelling(slot, &[&function.body]).unwrap_or("x");
        all.iter().enumerate().map(|(slot, argument)| self.bound(name(slot), argument)).collect()
    }

    /// Writes something that sees these local names and no others.
    pub fn in_frame<T>(&mut self, locals: Vec<Code>, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.locals, locals);
        let result = body(self);
        self.locals = outer;
        result
    }

    /// `expr + 1`, without a `- 1 + 1` in it.
    pub(super) fn successor(&mut self, expr: &Expr) -> Result<Code> {
        let (base, step) = match &expr.kind {
            ExprKind::Arith(op @ (ArithOp::Add | ArithOp::Sub), base, step)
                if let ExprKind::Const(Value::Int(step)) = &step.kind =>
            {
                (&**base, if *op == ArithOp::Add { step + Int::ONE } else { Int::ONE - step })
            }
            _ => (expr, Int::ONE),
        };
        let base = self.expression(base)?;
        match step < Int::ZERO {
            true => self.arith(ArithOp::Sub, base, self.language.integer(-step)?),
            false => self.arith(ArithOp::Add, base, self.language.integer(step)?),
        }
    }

    /// The left side of a comparison. Whether a remainder is zero does not depend on the rounding.
    fn compared(&mut self, op: CompareOp, left: &Expr, right: &Expr) -> Result<Code> {
        match &left.kind {
            ExprKind::Arith(ArithOp::Rem, a, b)
                if matches!(op, CompareOp::Eq | CompareOp::Ne) && *right == Expr::int(0) =>
            {
                let (a, b) = (self.expression(a)?, self.expression(b)?);
                self.divided(ArithOp::Rem, a, b, true)
            }
            _ => self.expression(left),
        }
    }

    pub fn compare(&mut self, op: CompareOp, a: Code, b: Code) -> Result<Code> {
        use std::cmp::Ordering::*;
        let language = self.language;
        let shape = a.shape.join(&b.shape);
        let (m, n) = (a.range(), b.range());
        let is_scalar = matches!(shape, Shape::Int(_) | Shape::Bool(_));
        let possible = [
            (Less, !is_scalar || !n.is_below(&m.plus(&Interval::point(1)))),
            (Equal, m.meet(&n).is_some()),
            (Greater, !is_scalar || !m.is_below(&n.plus(&Interval::point(1)))),
        ];
        let is_same = a.text.text == b.text.text;
        let orders =
            possible.into_iter().filter(|&(order, may)| may && (order == Equal || !is_same));
        let truths = Vec::from_iter(orders.map(|(order, _)| op.holds(order)));
        if let Some(&truth) = truths.first().filter(|&first| truths.iter().all(|t| t == first)) {
            return Ok(language.truth(truth));
        }
        let (a, b) = (self.converted(a, &shape)?, self.converted(b, &shape)?);
        let sides = match &shape {
            Shape::Int(range) => language.unify(vec![a.text, b.text], range.bits())?.0,
            Shape::List(..) if language == Rust => Vec::from(
                [a, b].map(|side| Text::new(side.receiver() + "[..]", Level::Atom, Width::Word)),
            ),
            _ => Vec::from(
                [a, b].map(|side| Text::new(self.owned(&side), side.text.level, Width::Word)),
            ),
        };
        let symbol = ["==", "!=", "<", "<=", ">", ">="][op as usize];
        let text = format!("{} {symbol} {}", sides[0].at(Level::Sum), sides[1].at(Level::Sum));
        let opposite = ["!=", "==", ">=", ">", "<=", "<"][op as usize];
        let negation =
            format!("{} {opposite} {}", sides[0].at(Level::Sum), sides[1].at(Level::Sum));
        let negation = Some(Text::new(negation, Level::Comparison, Width::Bool).into());
        Ok(Code { negation, ..Code::new(text, Level::Comparison, Shape::Bool(None)) })
    }

    pub fn not(&self, code: &Code) -> Code {
        if let Some(truth) = code.truth() {
            return self.language.truth(!truth);
        }
        let text = code.negation.as_deref().cloned().unwrap_or_else(|| {
            let text = format!("{}{}", self.language.pick("!", "not ", "!"), code.receiver());
            Text::new(text, Level::Not, Width::Bool)
        });
        Code {
            negation: Some(code.text.clone().into()),
            ..Code::from_text(text, Shape::Bool(None))
        }
    }

    /// `and` or `or`. The statements of the second operand run only if it is needed.
    pub fn junction(&mut self, is_and: bool, first: Code, second: Writer) -> Result<Code> {
        match first.truth() {
            Some(truth) if truth == is_and => return second(self),
            Some(_) => return Ok(first),
            None => {}
        }
        let (mut lines, second) = self.block(false, second)?;
        match second.truth() {
            Some(truth) if truth == is_and => return Ok(first),
            Some(_) => return Ok(second),
            None if second.shape == Shape::Never => return Ok(first),
            None => {}
        }
        if lines.is_empty() {
            let words = if is_and { [" && ", " and "] } else { [" || ", " or "] };
            let word = words[usize::from(self.language == Python)];
            let other = if is_and { [" || ", " or "] } else { [" && ", " and "] };
            let operand = |code: &Code| match other.iter().any(|word| code.text.text.contains(word))
            {
                true => code.text.at(Level::Not),
                false => code.text.at(Level::Junction),
            };
            let text = [operand(&first), operand(&second)].join(word);
            return Ok(Code::new(text, Level::Junction, Shape::Bool(None)));
        }
        let name = self.fresh("holds");
        let holds = self.variable(&name, Shape::Bool(None), Some(first.text.text));
        lines.push(Line::Change { name, rest: format!(" = {}", second.text.text) });
        let test = if is_and { holds.clone() } else { self.not(&holds) };
        self.emit(Line::If { test: test.text.text, then: lines, otherwise: Vec::new() });
        Ok(holds)
    }

    /// `if test then ... else ...`, as an expression unless a branch needs statements.
    pub fn choose(&mut self, test: &Code, then: Writer, otherwise: Writer) -> Result<Code> {
        let language = self.language;
        match test.truth() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let arms = [self.block(false, then)?, self.block(false, otherwise)?];
        let shape = arms[0].1.shape.join(&arms[1].1.shape);
        let mut converted = Vec::new();
        for (mut lines, value) in arms {
            let (more, value) = self.block(false, |this| this.converted(value, &shape))?;
            lines.extend(more);
            converted.push((lines, value));
        }
        if converted.iter().all(|(lines, _)| lines.is_empty()) {
            let text = |(_, value): &(_, Code)| match value.shape.is_copied() {
                true => value.text.clone(),
                false => Text::new(self.owned(value), value.text.level, Width::Word),
            };
            let arms = converted.iter().map(text).collect();
            return Ok(Code::from_text(
                language.choice(&test.text, arms, shape.range().bits())?,
                shape,
            ));
        }
        let name = self.fresh("value");
        let variable = match language {
            Python => language.stored(&name, shape),
            Cpp | Rust => self.variable(&name, shape, None),
        };
        for (lines, value) in &mut converted {
            lines.extend(self.block(false, |this| this.assign(&variable, value))?.0);
        }
        let (otherwise, then) = (converted.remove(1).0, converted.remove(0).0);
        self.emit(Line::If { test: test.text.text.clone(), then, otherwise });
        Ok(variable)
    }

    /// Returns the value from the function.
    pub fn give(&mut self, value: &Code) {
        let value = self.owned(value);
        self.emit(match self.language {
            Rust if self.depth() == 0 => Line::Verbatim(value),
            _ => Line::Do(format!("return {value}")),
        });
    }

    /// Whether all the conditions hold. Each is evaluated only if those before it do.
    pub fn all_hold<'a>(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Result<Code> {
        all.into_iter().try_fold(self.language.truth(true), |so_far, condition| {
            self.junction(true, so_far, &mut |this| this.expression(condition))
        })
    }
}
