//! What a loop gathers: a list, a sum, or whether any item is true.

use super::loops::Body;
use super::{Code, Line, Shape, Translator};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::*;
use crate::export::code::{Level, Width};
use crate::rules::{ArithOp, Builtin, Expr, ExprKind, Type};

/// Writes a loop around a body.
type Source<'a> = &'a mut dyn FnMut(&mut Translator, Body) -> Result<()>;

/// The clauses of a comprehension of Python, if these lines do nothing but reach one change.
fn clauses(lines: &[Line]) -> Option<String> {
    Some(match lines {
        [Line::Change { .. }] => String::new(),
        [Line::For { head, body, .. }] => format!(" for {head}{}", clauses(body)?),
        [Line::If { test, then, otherwise }] if otherwise.is_empty() => {
            let test = if test.contains(" if ") { format!("({test})") } else { test.clone() };
            format!(" if {test}{}", clauses(then)?)
        }
        [Line::Let { name, value, .. }, rest @ ..] => {
            format!(" for {name} in [{value}]{}", clauses(rest)?)
        }
        _ => return None,
    })
}

impl Translator {
    /// In Python, takes back the loop that was just written from line `start`, as the inside of a
    /// comprehension with this item.
    fn as_comprehension(&mut self, start: usize, item: &Code) -> Option<String> {
        let is_python = self.language == Python;
        let lines = self.lines();
        let last =
            lines[start..].last().filter(|line| is_python && matches!(line, Line::For { .. }))?;
        let clauses = clauses(std::slice::from_ref(last))?;
        lines.pop();
        Some(format!("{}{clauses}", item.text.text))
    }

    /// Declares a variable before the lines from `start` on.
    fn declare_at(&mut self, start: usize, name: &str, shape: Shape, first: Code) -> Code {
        let variable = self.variable(name, shape, Some(first.text.text));
        self.lines()[start..].rotate_right(1);
        variable
    }

    /// The list of the items that a loop gives. If it gives none, they have the type `ty`.
    pub fn gathered(&mut self, wanted: &str, ty: &Type, source: Source) -> Result<Code> {
        let language = self.language;
        let (start, name) = (self.lines().len(), self.fresh(wanted));
        let mut found = None;
        source(self, &mut |this, item, count| {
            let item = this.narrowed(item);
            let method = language.pick("push_back", "append", "push");
            let rest = format!(".{method}({})", this.owned(&item));
            this.emit(Line::Change { name: name.clone(), rest });
            found = Some((item, count.clone()));
            Ok(())
        })?;
        let Some((item, count)) = found else {
            return Ok(self.placeholder(&Type::list(ty.clone())));
        };
        let shape = item.shape.clone().list(&count);
        Ok(match self.as_comprehension(start, &item) {
            Some(inside) => Code::atom(format!("[{inside}]"), shape),
            None => self.declare_at(start, &name, shape, language.empty(&item.shape)),
        })
    }

    /// A range or a comprehension, built.
    pub(super) fn collected(&mut self, list: &Expr) -> Result<Code> {
        self.gathered("items", &list.ty.item(), &mut |this, body| this.stream(list, body))
    }

    pub fn mapped(
        &mut self,
        list: Code,
        change: &mut dyn FnMut(&mut Self, Code) -> Result<Code>,
    ) -> Result<Code> {
        let ty = self.clone().block(false, |this| {
            let sample = this.placeholder(&list.shape.item().ty());
            Ok(change(this, sample)?.shape.ty())
        });
        self.gathered("items", &ty?.1, &mut |this, body| {
            this.walk(list.clone(), &mut |this, item, count| {
                let item = change(this, item)?;
                body(this, item, count)
            })
        })
    }

    /// The `len`, `sum`, `nimsum`, `any` or `all` of a list, which is built only if it must be.
    pub(super) fn fold(&mut self, function: Builtin, list: &Expr) -> Result<Code> {
        let language = self.language;
        let is_number = !matches!(function, Builtin::Any | Builtin::All);
        match &list.kind {
            ExprKind::Concat(a, b) if is_number => {
                let (a, b) = (self.fold(function, a)?, self.fold(function, b)?);
                let op = if function == Builtin::Nimsum { ArithOp::Xor } else { ArithOp::Add };
                self.arith(op, a, b)
            }
            ExprKind::If(condition, then, otherwise) => {
                let test = self.expression(condition)?;
                self.choose(&test, &mut |this| this.fold(function, then), &mut |this| {
                    this.fold(function, otherwise)
                })
            }
            ExprKind::Call(callee, arguments) if !callee.recursive && list.has_copies() => {
                self.inlined(callee, arguments, |this| this.fold(function, &callee.body))
            }
            ExprKind::Builtin(Builtin::Repeat, arguments) if is_number => {
                let count = self.expression(&arguments[1])?;
                let mut count = self.natural(count);
                if function == Builtin::Len {
                    return Ok(count);
                } else if function == Builtin::Nimsum {
                    count = self.arith(ArithOp::Rem, count, language.small(2))?;
                }
                let item = self.expression(&arguments[0])?;
                let item = self.counted(item)?;
                self.arith(ArithOp::Mul, item, count)
            }
            ExprKind::Range(low, high) if function == Builtin::Len => {
                let (low, end) = (self.expression(low)?, self.successor(high)?);
                let length = self.arith(ArithOp::Sub, end, low)?;
                self.extreme(Builtin::Max, length, language.small(0))
            }
            ExprKind::Builtin(Builtin::Indices, inner) if function == Builtin::Len => {
                self.length(&inner[0])
            }
            ExprKind::Comprehension(inner) => match self.matches(function, inner)? {
                Some(count) => Ok(count),
                None => self.folded(function, &mut |this, body| this.stream(list, body)),
            },
            _ if function == Builtin::Len => {
                let list = self.expression(list)?;
                self.size(&list)
            }
            ExprKind::List(items) if is_number => {
                let op = if function == Builtin::Nimsum { ArithOp::Xor } else { ArithOp::Add };
                let mut total = language.small(0);
                for (at, item) in items.iter().enumerate() {
                    let item = self.expression(item)?;
                    let item = self.counted(item)?;
                    total = self.arith(op, total, item)?;
                    // Compilers recurse on a long sum.
                    total = if at % 32 == 31 { self.named("total", total) } else { total };
                }
                Ok(total)
            }
            _ => self.folded(function, &mut |this, body| this.each(list, body)),
        }
    }

    /// `count(list, x)`, if an index gives it.
    fn matches(
        &mut self,
        function: Builtin,
        inner: &crate::rules::Comprehension,
    ) -> Result<Option<Code>> {
        let (Builtin::Sum, [each], None, ExprKind::Compare(..)) =
            (function, &inner.loops[..], &inner.guard, &inner.item.kind)
        else {
            return Ok(None);
        };
        let Some((path, wanted)) = self.selection(each, &inner.item) else { return Ok(None) };
        let (list, wanted) = (self.expression(&each.list)?, self.expression(wanted)?);
        self.group(&list, &path, &wanted)?.map(|group| self.size(&group)).transpose()
    }

    pub fn folded(&mut self, function: Builtin, source: Source) -> Result<Code> {
        let language = self.language;
        let is_number = !matches!(function, Builtin::Any | Builtin::All);
        let first =
            if is_number { language.small(0) } else { language.truth(function == Builtin::All) };
        let start = self.lines().len();
        let name = self.fresh(if is_number { "total" } else { "found" });
        let mut found = None;
        source(self, &mut |this, item, count| {
            let item = if function == Builtin::Len { language.small(1) } else { item };
            if item.range() != first.range() {
                found = Some((this.accumulate(function, &name, item.clone(), count)?, item));
            }
            Ok(())
        })?;
        let Some((shape, item)) = found else { return Ok(first) };
        let Some(inside) = self.as_comprehension(start, &item) else {
            return Ok(self.declare_at(start, &name, shape, first));
        };
        let item = item.text.text;
        let whole = inside.strip_prefix(&format!("{item} for {item} in "));
        let inside = whole.filter(|rest| !rest.contains(' ')).unwrap_or(&inside);
        let name = if function == Builtin::Len { "sum" } else { function.name() };
        Ok(Code::atom(format!("{name}({inside})"), shape))
    }

    /// Takes an item into the variable of a fold, and gives the variable's shape.
    fn accumulate(
        &mut self,
        function: Builtin,
        name: &str,
        item: Code,
        count: &Interval,
    ) -> Result<Shape> {
        let language = self.language;
        let range = item.range().hull(&Interval::point(0));
        let range = match function {
            Builtin::Any | Builtin::All => {
                let is_any = function == Builtin::Any;
                let variable = language.stored(name, Shape::Bool(None));
                let test = if is_any { item } else { self.not(&item) };
                match language {
                    // The loop may become a comprehension, if it holds nothing else.
                    Python => self.change(
                        &variable,
                        &match is_any {
                            true => format!(" |= {}", test.text.text),
                            false => format!(" &= {}", self.not(&test).text.text),
                        },
                    ),
                    _ => {
                        self.when(&test, |this| this.assign(&variable, &language.truth(is_any)))?
                    }
                }
                return Ok(variable.shape);
            }
            Builtin::Nimsum => range.bitwise(&range, |a, b| a ^ b),
            _ => range.times(count).hull(&range),
        };
        let sign = if function == Builtin::Nimsum { '^' } else { '+' };
        if language.width(range.bits()).is_err() {
            let all = Interval::between(-i128::MAX, i128::MAX);
            let variable = language.stored(name, Shape::Int(range.meet(&all).unwrap_or(all)));
            let op = if function == Builtin::Nimsum { ArithOp::Xor } else { ArithOp::Add };
            let next = self.arith(op, variable.clone(), item)?;
            return self.assign(&variable, &next).map(|()| variable.shape);
        }
        let variable = language.stored(name, Shape::Int(range));
        let item = match (&item.shape, language) {
            (Shape::Bool(_), Rust) if variable.text.width == Width::Word => {
                Code::new(format!("i64::from({})", item.text.text), Level::Atom, Shape::Never)
            }
            (Shape::Bool(_), Rust) => self.counted(item)?,
            _ => item,
        };
        let text =
            if language == Rust { language.fit(item.text, variable.text.width) } else { item.text };
        self.change(&variable, &format!(" {sign}= {}", text.text));
        Ok(variable.shape)
    }
}
