//! Items, slices and the built-in functions.

use super::{Code, Shape, Translator};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::*;
use crate::export::code::{Level, Width};
use crate::rules::{ArithOp, Builtin, CompareOp, Expr, ExprKind, Type};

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

    /// The `min` or `max` of a list.
    fn best_item(&mut self, function: Builtin, list: &Expr) -> Result<Code> {
        if let ExprKind::List(items) = &list.kind
            && list.ty.item() == Type::Int
            && (1..=FEW).contains(&items.len())
        {
            let mut items = self.expressions(items)?.into_iter();
            let first = items.next().expect("there is an item");
            return items.try_fold(first, |a, b| self.extreme(function, a, b));
        }
        let language = self.language;
        let list = self.expression(list)?;
        let name = match language {
            Python => function.name(),
            _ if function == Builtin::Min => "minimum",
            _ => "maximum",
        };
        let item = list.shape.item();
        let may_be_empty = list.shape.length().contains(&0.into());
        if !may_be_empty || !self.is_ahead || !matches!(item, Shape::Int(_)) {
            self.may_stop |= may_be_empty;
            return Ok(self.call(name, vec![list], item));
        }
        // The loop that asks for it may not run at all for an empty list.
        let item = item.join(&language.small(0).shape);
        if language == Python {
            return Ok(Code::atom(format!("{name}({}, default=0)", list.text.text), item));
        }
        let list = self.named("items", list);
        let size = self.size(&list)?;
        let is_empty = self.compare(CompareOp::Eq, size, language.small(0))?;
        self.choose(&is_empty, &mut |_| Ok(language.small(0)), &mut |this| {
            Ok(this.call(name, vec![list.clone()], item.clone()))
        })
    }

    pub(super) fn builtin(&mut self, function: Builtin, arguments: &[Expr]) -> Result<Code> {
        use Builtin::*;
        let language = self.language;
        match function {
            Len | Sum | Nimsum | Any | All => return self.fold(function, &arguments[0]),
            Min | Max => return self.best_item(function, &arguments[0]),
            Indices => return self.collected(&Expr::builtin(Indices, arguments.to_vec())),
            _ => {}
        }
        let mut codes = self.expressions(arguments)?;
        if let Some(growth) = function.growth() {
            return self.scalar(function, growth, codes);
        }
        codes = codes.into_iter().map(|each| self.narrowed(each)).collect();
        let first = codes[0].shape.clone();
        let (item, length) = (first.item(), first.length());
        let up_to = |range: &Interval| Shape::Int(range.abs().hull(&Interval::BOOLEAN));
        let any_length = &Interval::NATURAL;
        let (name, shape, may_stop) = match function {
            Sorted => (language.pick("sorted_copy", "sorted", "sorted_copy"), first, false),
            Reversed if language == Python => {
                return Ok(Code::atom(format!("{}[::-1]", codes[0].receiver()), first));
            }
            Reversed => ("reversed_copy", first, false),
            Distinct => ("distinct", first.sublist(), false),
            Runs => {
                let run = Shape::Tuple(vec![item, up_to(&length)]);
                ("runs", run.list(&first.sublist().length()), false)
            }
            Mex => ("mex", up_to(&length), false),
            GcdOfList => ("gcd_of", up_to(&item.range()), false),
            Product => {
                let name = language.pick("product", "math.prod", "product");
                (name, Shape::Int(language.storable()), true)
            }
            PrefixSums => {
                let sums = item.range().times(&length).hull(&Interval::BOOLEAN);
                let fitting = sums.meet(&language.storable()).unwrap_or(Interval::BOOLEAN);
                let may_overflow = fitting != sums;
                ("prefix_sums", Shape::Int(fitting).list(&length), may_overflow)
            }
            Set => {
                let shape = item.join(&codes[2].shape).list(&length);
                codes[0] = self.converted(codes[0].clone(), &shape)?;
                let value = self.converted(codes[2].clone(), &shape.item())?;
                codes[2] = self.moved(value);
                ("with_item", shape, true)
            }
            Repeat => {
                codes[1] = self.natural(codes[1].clone());
                codes[0] = self.moved(codes[0].clone());
                ("repeated", first.list(&codes[1].range()), true)
            }
            Subsets => ("subsets", first.sublist().list(any_length), true),
            Region => {
                let place = Shape::Int(Interval::between(0, super::LONGEST));
                let cell = Shape::Tuple(vec![place.clone(), place]);
                codes[2] = self.converted(codes[2].clone(), &cell.clone().list(any_length))?;
                ("region", cell.list(any_length), true)
            }
            Divisors | PrimeFactors => {
                (function.name(), up_to(&first.range()).list(any_length), true)
            }
            Digits => {
                let largest = self.arith(ArithOp::Sub, codes[1].clone(), language.small(1))?;
                let most = Interval::between(1, first.range().bits().max(2));
                ("digits", up_to(&largest.range()).list(&most), true)
            }
            Abs | Gcd | Isqrt | IsPrime | Popcount | Bitlen | Ctz | FloorPhi | LowFib
            | Binomial | LeastPrimeFactor | LargestPrimeFactor | BigOmega | SmallOmega
            | PrimePi | Len | Sum | Nimsum | Any | All | Min | Max | Indices => {
                unreachable!("written above")
            }
        };
        self.may_stop |= may_stop;
        Ok(self.call(name, codes, shape))
    }

    /// An argument that a function of the library keeps.
    pub fn moved(&mut self, code: Code) -> Code {
        let code = self.as_item(code);
        Code::new(self.owned(&code), code.text.level, Shape::Never)
    }
}
