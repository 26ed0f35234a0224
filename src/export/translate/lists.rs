//! Lengths, items, slices and membership.

use super::{Code, Shape, Translator};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::*;
use crate::export::code::{Level, Width};
use crate::rules::{Builtin, CompareOp, Expr, ExprKind};

/// `x in [...]` with at most this many items is a chain of comparisons.
const FEW: usize = 8;

impl Translator {
    /// A call of a function of the library, which only reads its arguments.
    pub fn call(&mut self, function: &str, arguments: Vec<Code>, shape: Shape) -> Code {
        let texts = Vec::from_iter(arguments.into_iter().map(|each| {
            let each = self.narrowed(each);
            self.borrowed(&each)
        }));
        Code::atom(format!("{function}({})", texts.join(", ")), shape)
    }

    pub(super) fn length(&mut self, list: &Expr) -> Result<Code> {
        self.expression(&Expr::builtin(Builtin::Len, [list.clone()]))
    }

    /// The length of a list that is built.
    pub fn size(&mut self, list: &Code) -> Result<Code> {
        let length = list.shape.length();
        if let Some(length) = length.single() {
            return self.language.integer(length.clone());
        }
        let (text, level) = self.language.pick(
            (format!("(long long){}.size()", list.receiver()), Level::Prefix),
            (format!("len({})", list.text.text), Level::Atom),
            (format!("{}.len() as i64", list.receiver()), Level::Choice),
        );
        Ok(Code::new(text, level, Shape::Int(length)))
    }

    pub(super) fn index(&mut self, list: &Expr, index: &Expr) -> Result<Code> {
        if let ExprKind::Builtin(Builtin::Indices, inner) = &list.kind {
            let arguments = vec![self.expression(index)?, self.length(&inner[0])?];
            let range = arguments[1].range().hull(&Interval::BOOLEAN);
            self.may_stop = true;
            return Ok(self.call("place_in", arguments, Shape::Int(range)));
        }
        let (list, index) = (self.expression(list)?, self.expression(index)?);
        Ok(self.item(list, index))
    }

    /// An index out of range stops the program, as it does the rules.
    pub fn item(&mut self, list: Code, index: Code) -> Code {
        let language = self.language;
        let shape = list.shape.item();
        let is_natural = index.range().is_natural();
        self.may_stop |= !is_natural || !index.range().is_below(&list.shape.length());
        let list = self.addressable(list).receiver();
        let index = self.narrowed(index);
        let text = match language {
            // An item of a `vector<bool>` is a proxy.
            Cpp if matches!(shape, Shape::Bool(_)) => {
                format!("bool({list}.at({}))", index.text.text)
            }
            Cpp => format!("{list}.at({})", index.text.text),
            Python => format!("{list}[{}]", self.natural(index).text.text),
            Rust if is_natural && index.text.width == Width::Small => {
                format!("{list}[{}]", index.text.text)
            }
            Rust => {
                format!(
                    "{list}[{} as usize]",
                    language.cast(index.text, Width::Word).at(Level::Atom)
                )
            }
        };
        Code::place(text, shape)
    }

    pub(super) fn slice(
        &mut self,
        list: &Expr,
        first: Option<&Expr>,
        last: Option<&Expr>,
    ) -> Result<Code> {
        let language = self.language;
        let list = self.expression(list)?;
        let shape = list.shape.sublist();
        let start = first.map_or(Ok(language.small(0)), |first| self.expression(first))?;
        let start = self.extreme(Builtin::Max, start, language.small(0))?;
        let end = last.map(|last| self.successor(last)).transpose()?.map(|end| self.natural(end));
        if language == Python {
            let start = if first.is_some() { &start.text.text } else { "" };
            let end = end.map_or(String::new(), |end| end.text.text);
            return Ok(Code::atom(format!("{}[{start}:{end}]", list.receiver()), shape));
        }
        Ok(match end {
            Some(end) => self.call("sliced", vec![list, start, end], shape),
            None => self.call("suffix", vec![list, start], shape),
        })
    }

    pub fn concat(&mut self, a: Code, b: Code) -> Result<Code> {
        let length = a.shape.length().plus(&b.shape.length());
        let shape = a.shape.item().join(&b.shape.item()).list(&length);
        let (a, b) = (self.converted(a, &shape)?, self.converted(b, &shape)?);
        if self.language != Python {
            return Ok(self.call("joined", vec![a, b], shape));
        }
        let text = format!("{} + {}", a.text.at(Level::Sum), b.text.at(Level::Sum));
        Ok(Code::new(text, Level::Sum, shape))
    }

    pub(super) fn contains(&mut self, item: &Expr, list: &Expr) -> Result<Code> {
        let language = self.language;
        let item = self.expression(item)?;
        match &list.kind {
            ExprKind::Range(low, high) => {
                let (item, low) = (self.named("y", item), self.expression(low)?);
                let is_above = self.compare(CompareOp::Le, low, item.clone())?;
                return self.junction(true, is_above, &mut |this| {
                    let high = this.expression(high)?;
                    this.compare(CompareOp::Le, item.clone(), high)
                });
            }
            ExprKind::List(items) if items.len() <= FEW && language != Python => {
                let item = self.named("y", item);
                return items.iter().try_fold(language.truth(false), |so_far, other| {
                    self.junction(false, so_far, &mut |this| {
                        let other = this.expression(other)?;
                        this.compare(CompareOp::Eq, item.clone(), other)
                    })
                });
            }
            _ => {}
        }
        let list = self.expression(list)?;
        if matches!(item.shape, Shape::Int(_))
            && let Some(group) = self.group(&list, &[], &item)?
        {
            let count = self.size(&group)?;
            return self.compare(CompareOp::Gt, count, language.small(0));
        }
        if language == Python {
            let text = format!("{} in {}", item.text.at(Level::Sum), list.text.at(Level::Sum));
            return Ok(Code::new(text, Level::Comparison, Shape::Bool(None)));
        }
        let item = self.named("y", item);
        self.folded(Builtin::Any, &mut |this, body| {
            this.walk(list.clone(), &mut |this, other, count| {
                let is_equal = this.compare(CompareOp::Eq, other, item.clone())?;
                body(this, is_equal, count)
            })
        })
    }

    /// An argument that a function of the library keeps.
    pub fn moved(&mut self, code: Code) -> Code {
        let code = self.as_item(code);
        Code::new(self.owned(&code), code.text.level, Shape::Never)
    }
}
