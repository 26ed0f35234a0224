//! Compiles names, operators and calls.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::{Arc, OnceLock, Weak};

use rustc_hash::FxHashSet;

use super::{Code, Machine, is_scalar};
use crate::exact::integer::floor_div_rem_i64;
use crate::rules::limits::RECURSION;
use crate::rules::{ArithOp, CompareOp, Expr, ExprKind, Function, with_stack};

/// The register that says whether Alice is to move.
pub const ALICE: usize = 0;

pub struct Compiler {
    pub machine: Machine,
    /// The register of each variable.
    pub variables: Vec<usize>,
    /// The register of each argument and loop name in scope.
    pub locals: Vec<usize>,
    /// The registers that never change.
    pub constants: FxHashSet<usize>,
    /// The function being compiled, if it calls itself.
    pub routine: Option<Weak<OnceLock<Routine>>>,
}

/// A recursive function. Its arguments are the first of its registers.
pub struct Routine {
    body: Code,
    registers: Range<usize>,
}

impl Compiler {
    pub fn register(&mut self, word: i64) -> usize {
        self.machine.registers.push(word);
        self.machine.registers.len() - 1
    }

    pub fn constant(&mut self, word: i64) -> usize {
        let register = self.register(word);
        self.constants.insert(register);
        register
    }

    /// What the code gives in every position, if that is known.
    pub fn known(&self, code: &Code) -> Option<i64> {
        match code {
            Code::Register(at) if self.constants.contains(at) => Some(self.machine.registers[*at]),
            _ => None,
        }
    }

    pub fn all(&mut self, exprs: &[Expr]) -> Vec<Code> {
        exprs.iter().map(|expr| self.compile(expr)).collect()
    }

    pub fn compile(&mut self, expr: &Expr) -> Code {
        let code = self.operation(expr);
        if expr.may_be_costly() && self.known(&code).is_none() && self.is_invariant(expr) {
            return self.machine.invariants.add(expr, self.locals.len());
        }
        code
    }

    /// Whether the expression has the same value in every position.
    pub fn is_invariant(&self, expr: &Expr) -> bool {
        let is_constant = |at: &usize| self.constants.contains(&self.variables[*at]);
        expr.inputs(self.locals.len()).is_some_and(|read| read.iter().all(is_constant))
    }

    fn operation(&mut self, expr: &Expr) -> Code {
        use ExprKind::*;
        if let Some(word) = self.literal(expr) {
            return Code::Register(self.constant(word));
        }
        match &expr.kind {
            Const(_) => Code::new(|_| None),
            Var(at) => Code::Register(self.variables[*at]),
            Local(slot) => Code::Register(self.locals[*slot]),
            Alice => Code::Register(ALICE),
            Negate(a) => self.unary(a, i64::checked_neg),
            Not(a) => self.unary(a, |a| Some(a ^ 1)),
            Arith(op, a, b) => self.arith(*op, a, b),
            Compare(op, a, b) => self.compare(*op, a, b),
            And(a, b) => {
                let (a, b) = (self.compile(a), self.compile(b));
                Code::new(move |m| if a.holds(m)? { b.run(m) } else { Some(0) })
            }
            Or(a, b) => {
                let (a, b) = (self.compile(a), self.compile(b));
                Code::new(move |m| if a.holds(m)? { Some(1) } else { b.run(m) })
            }
            If(condition, then, otherwise) => self.choice(condition, then, otherwise),
            Field(tuple, at) => self.index(tuple, &Expr::int(*at)),
            List(items) | Tuple(items) => {
                let items = self.all(items);
                Code::new(move |m| m.build(items.iter(), |m, item| item.run(m)))
            }
            In(item, list) => self.contains(item, list),
            Range(low, high) => self.build_range(low, high),
            Concat(a, b) => self.concat(a, b),
            Index(list, index) => self.index(list, index),
            Slice(list, first, last) => self.slice(list, first.as_deref(), last.as_deref()),
            Comprehension(inner) => self.comprehension(inner),
            Builtin(function, arguments) => self.builtin(*function, arguments),
            Call(function, arguments) if function.recursive => {
                self.call_recursive(function, arguments)
            }
            Call(function, arguments) => self.inline(function, arguments),
            Recurse(arguments) => {
                let (arguments, routine) = (self.all(arguments), self.routine.clone());
                Code::new(move |m| routine.as_ref()?.upgrade()?.get()?.call(&arguments, m))
            }
        }
    }

    /// The word for a constant, or for a list or tuple of constants, which is built only once.
    fn literal(&mut self, expr: &Expr) -> Option<i64> {
        fn build(machine: &mut Machine, expr: &Expr) -> Option<i64> {
            match &expr.kind {
                ExprKind::Const(value) => machine.load(value),
                ExprKind::List(items) | ExprKind::Tuple(items) => {
                    machine.build(items.iter(), build)
                }
                _ => None,
            }
        }
        let word = build(&mut self.machine, expr);
        self.machine.stack.clear();
        word
    }

    pub fn unary(
        &mut self,
        a: &Expr,
        op: impl Fn(i64) -> Option<i64> + Send + Sync + 'static,
    ) -> Code {
        let a = self.compile(a);
        Code::new(move |m| op(a.run(m)?))
    }

    pub fn binary(
        &mut self,
        a: &Expr,
        b: &Expr,
        op: impl Fn(i64, i64) -> Option<i64> + Send + Sync + 'static,
    ) -> Code {
        let (a, b) = (self.compile(a), self.compile(b));
        if let Some(word) = self.known(&a).zip(self.known(&b)).and_then(|(a, b)| op(a, b)) {
            return Code::Register(self.constant(word));
        }
        match (a, b) {
            (Code::Register(a), Code::Register(b)) => {
                Code::new(move |m| op(m.registers[a], m.registers[b]))
            }
            (Code::Item(list, index), Code::Register(b)) => Code::new(move |m| {
                op(m.item(m.registers[list], m.registers[index])?, m.registers[b])
            }),
            (a, b) => Code::new(move |m| op(a.run(m)?, b.run(m)?)),
        }
    }

    fn arith(&mut self, op: ArithOp, a: &Expr, b: &Expr) -> Code {
        match op {
            ArithOp::Add => self.binary(a, b, i64::checked_add),
            ArithOp::Sub => self.binary(a, b, i64::checked_sub),
            ArithOp::Mul => self.binary(a, b, i64::checked_mul),
            ArithOp::Div => self.binary(a, b, |a, b| Some(floor_div_rem_i64(a, b)?.0)),
            ArithOp::Rem => self.binary(a, b, |a, b| Some(floor_div_rem_i64(a, b)?.1)),
            ArithOp::Pow => self.binary(a, b, |a, b| a.checked_pow(b.try_into().ok()?)),
            ArithOp::Shl => {
                self.binary(a, b, |a, b| a.checked_mul((0..63).contains(&b).then(|| 1 << b)?))
            }
            ArithOp::Shr => self.binary(a, b, |a, b| (b >= 0).then(|| a >> b.min(63))),
            ArithOp::BitAnd => self.binary(a, b, |a, b| Some(a & b)),
            ArithOp::BitOr => self.binary(a, b, |a, b| Some(a | b)),
            ArithOp::Xor => self.binary(a, b, |a, b| Some(a ^ b)),
        }
    }

    fn compare(&mut self, op: CompareOp, a: &Expr, b: &Expr) -> Code {
        if !is_scalar(&a.ty) {
            let (ty, a, b) = (a.ty.clone(), self.compile(a), self.compile(b));
            return Code::new(move |m| {
                let (a, b) = (a.run(m)?, b.run(m)?);
                Some(op.holds(m.compare(a, b, &ty)).into())
            });
        }
        match op {
            CompareOp::Eq => self.binary(a, b, |a, b| Some((a == b).into())),
            CompareOp::Ne => self.binary(a, b, |a, b| Some((a != b).into())),
            CompareOp::Lt => self.binary(a, b, |a, b| Some((a < b).into())),
            CompareOp::Le => self.binary(a, b, |a, b| Some((a <= b).into())),
            CompareOp::Gt => self.binary(a, b, |a, b| Some((a > b).into())),
            CompareOp::Ge => self.binary(a, b, |a, b| Some((a >= b).into())),
        }
    }

    /// A comparison of numbers is made in place, without a call.
    fn choice(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Code {
        let (then, otherwise) = (self.compile(then), self.compile(otherwise));
        match &condition.kind {
            ExprKind::Compare(op, a, b) if is_scalar(&a.ty) => {
                let holds = [Ordering::Less, Ordering::Equal, Ordering::Greater]
                    .map(|order| op.holds(order));
                let holds = move |a: i64, b: i64| holds[usize::from(a >= b) + usize::from(a > b)];
                match (self.compile(a), self.compile(b)) {
                    (Code::Register(a), Code::Register(b)) => Code::new(move |m| {
                        if holds(m.registers[a], m.registers[b]) {
                            then.run(m)
                        } else {
                            otherwise.run(m)
                        }
                    }),
                    (a, b) => Code::new(move |m| {
                        if holds(a.run(m)?, b.run(m)?) { then.run(m) } else { otherwise.run(m) }
                    }),
                }
            }
            _ => {
                let condition = self.compile(condition);
                Code::new(move |m| if condition.holds(m)? { then.run(m) } else { otherwise.run(m) })
            }
        }
    }

    /// An argument that is a register already is not copied: nothing in the body can change it.
    fn inline(&mut self, function: &Function, arguments: &[Expr]) -> Code {
        let (mut registers, mut computed) = (Vec::new(), Vec::new());
        for argument in self.all(arguments) {
            registers.push(match argument {
                Code::Register(at) => at,
                code => {
                    let at = self.register(0);
                    computed.push((at, code));
                    at
                }
            });
        }
        let body = self.body(function, registers);
        if computed.is_empty() {
            return body;
        }
        Code::new(move |m| {
            for (at, code) in &computed {
                m.registers[*at] = code.run(m)?;
            }
            body.run(m)
        })
    }

    fn body(&mut self, function: &Function, arguments: Vec<usize>) -> Code {
        let callers = std::mem::replace(&mut self.locals, arguments);
        let body = self.compile(&function.body);
        self.locals = callers;
        body
    }

    fn call_recursive(&mut self, function: &Function, arguments: &[Expr]) -> Code {
        let arguments = self.all(arguments);
        let routine = Arc::new(OnceLock::new());
        let enclosing = self.routine.replace(Arc::downgrade(&routine));
        let first = self.machine.registers.len();
        let registers = arguments.iter().map(|_| self.register(0)).collect();
        let body = self.body(function, registers);
        self.routine = enclosing;
        routine.get_or_init(|| Routine { body, registers: first..self.machine.registers.len() });
        Code::new(move |m| routine.get()?.call(&arguments, m))
    }
}

impl Routine {
    /// Every call uses the same registers, so the caller's wait on the stack meanwhile.
    fn call(&self, arguments: &[Code], m: &mut Machine) -> Option<i64> {
        m.spend(self.registers.len()).filter(|()| m.depth < RECURSION / 2)?;
        let saved = m.stack.len();
        m.stack.extend_from_slice(&m.registers[self.registers.clone()]);
        let given = m.stack.len();
        for argument in arguments {
            let word = argument.run(m)?;
            m.stack.push(word);
        }
        m.registers[self.registers.start..][..arguments.len()].copy_from_slice(&m.stack[given..]);
        m.depth += 1;
        let result = with_stack(|| self.body.run(m))?;
        m.depth -= 1;
        m.registers[self.registers.clone()].copy_from_slice(&m.stack[saved..given]);
        m.stack.truncate(saved);
        Some(result)
    }
}
