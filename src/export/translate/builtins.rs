//! The built-in functions.

use super::{Code, Shape, Translator};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::*;
use crate::rules::{ArithOp, Builtin, CompareOp, Expr, ExprKind, Type};

/// `x in [...]` with at most this many items is a chain of comparisons.
const FEW: usize = 8;

impl Translator {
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
}
