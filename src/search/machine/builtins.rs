//! Compiles the built-in functions. The commonest have code of their own, and the table does the rest.

use super::expressions::Compiler;
use super::{Code, is_scalar};
use crate::rules::limits::MANY_COPIES;
use crate::rules::{Builtin, Expr, ExprKind, operations};

impl Compiler {
    fn fold(&mut self, list: &Expr, start: i64, op: fn(i64, i64) -> Option<i64>) -> Code {
        self.applied(list, move |m, list| {
            m.spend(m.items(list).len())?;
            m.items(list).iter().try_fold(start, |so_far, &word| op(so_far, word))
        })
    }

    pub fn builtin(&mut self, function: Builtin, arguments: &[Expr]) -> Code {
        let first = &arguments[0];
        if let Some(on_words) = function.on_words() {
            return match arguments.get(1) {
                Some(second) => self.binary(first, second, on_words),
                None => self.unary(first, move |n| on_words(n, 0)),
            };
        }
        match function {
            // Only the interpreter measures a `repeat` without building it.
            Builtin::Len | Builtin::Sum | Builtin::Nimsum if first.has_copies() => {
                Code::new(|_| None)
            }
            Builtin::Min | Builtin::Max => self.extreme(first, function == Builtin::Max),
            Builtin::Sum => self.fold(first, 0, i64::checked_add),
            Builtin::Nimsum => self.fold(first, 0, |a, b| Some(a ^ b)),
            Builtin::Any => self.fold(first, 0, |a, b| Some(a | b)),
            Builtin::All => self.fold(first, 1, |a, b| Some(a & b)),
            Builtin::Len => self.applied(first, |m, list| Some(m.items(list).len() as i64)),
            Builtin::Indices => self
                .applied(first, |m, list| m.build(0..m.items(list).len() as i64, |_, at| Some(at))),
            Builtin::Sorted => {
                let ty = first.ty.item();
                self.applied(first, move |m, list| {
                    let base = m.unpack(list);
                    let mut stack = std::mem::take(&mut m.stack);
                    stack[base..].sort_unstable_by(|&a, &b| m.compare(a, b, &ty));
                    m.stack = stack;
                    m.collect(base)
                })
            }
            Builtin::Reversed => self.applied(first, |m, list| {
                let base = m.unpack(list);
                m.stack[base..].reverse();
                m.collect(base)
            }),
            Builtin::Set => {
                let (index, value) = (self.compile(&arguments[1]), self.compile(&arguments[2]));
                self.applied(first, move |m, list| {
                    let (index, value) = (usize::try_from(index.run(m)?).ok()?, value.run(m)?);
                    let base = m.unpack(list);
                    *m.stack[base..].get_mut(index)? = value;
                    m.collect(base)
                })
            }
            _ => self.by_table(function, arguments),
        }
    }

    /// Any built-in function, by way of the values that the interpreter would give it.
    fn by_table(&mut self, function: Builtin, arguments: &[Expr]) -> Code {
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty.clone()));
        let arguments = self.all(arguments);
        Code::new(move |m| {
            let values = arguments
                .iter()
                .zip(&types)
                .map(|(argument, ty)| argument.run(m).map(|word| m.unload(word, ty)));
            let values = values.collect::<Option<Vec<_>>>()?;
            let value = operations::builtin(function, &values, &mut m.ticker).ok()?;
            m.load(&value)
        })
    }

    /// The parts of a `split`, with copies cancelled as by `Interpreter::cancelling_copies`.
    pub fn parts(&mut self, list: &Expr) -> Code {
        const MANY: i64 = MANY_COPIES as i64;
        match &list.kind {
            ExprKind::Builtin(Builtin::Repeat, arguments) => {
                let count = self.compile(&arguments[1]);
                self.applied(&arguments[0], move |m, part| {
                    let count = count.run(m).filter(|&count| count >= 0)?;
                    m.build(0..count.min(MANY + count % 2), |_, _| Some(part))
                })
            }
            _ if list.has_copies() => Code::new(|_| None),
            _ => self.compile(list),
        }
    }

    fn extreme(&mut self, list: &Expr, largest: bool) -> Code {
        let ty = list.ty.item();
        match &list.kind {
            ExprKind::List(pair) if pair.len() == 2 && is_scalar(&ty) => match largest {
                true => self.binary(&pair[0], &pair[1], |a, b| Some(a.max(b))),
                false => self.binary(&pair[0], &pair[1], |a, b| Some(a.min(b))),
            },
            _ => self.applied(list, move |m, list| {
                m.spend(m.items(list).len())?;
                let (items, order) =
                    (m.items(list).iter().copied(), |a: &i64, b: &i64| m.compare(*a, *b, &ty));
                if largest { items.max_by(order) } else { items.min_by(order) }
            }),
        }
    }
}
