//! Builds typed expressions without source text.
//!
//! The caller is our own code, so operands of the wrong type are a bug and not an error.

use std::ops;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use super::{
    ArithOp, Builtin, CompareOp, Comprehension, Expr, ExprKind, Function, Loop, Origin, Pattern,
    Type, Value,
};
use crate::error::{Source, Span};
use crate::exact::Int;

static NOWHERE: LazyLock<Span> = LazyLock::new(|| Span::new(&Source::new("formula", ""), 0..0));

/// A slot is the number of names in scope, which is unknown while the inside of a loop is built.
/// Until the loop is closed, its name has a unique slot from here up.
const FIRST_OPEN_SLOT: usize = 1 << (usize::BITS - 1);

fn open_slot() -> usize {
    static OPENED: AtomicUsize = AtomicUsize::new(0);
    FIRST_OPEN_SLOT | OPENED.fetch_add(1, Ordering::Relaxed)
}

impl Expr {
    /// A node that stands nowhere in a user's text.
    pub fn new(kind: ExprKind, ty: Type) -> Self {
        Self { kind, ty, span: NOWHERE.clone() }
    }

    pub fn int(n: impl Into<Int>) -> Self {
        Self::new(ExprKind::Const(Value::Int(n.into())), Type::Int)
    }

    pub fn bool(truth: bool) -> Self {
        Self::new(ExprKind::Const(Value::Bool(truth)), Type::Bool)
    }

    /// The expression that spells out a value.
    pub fn value(value: &Value) -> Self {
        match value {
            Value::Int(n) => Self::int(n.clone()),
            Value::Bool(truth) => Self::bool(*truth),
            Value::List(items) => Self::list(items.iter().map(Self::value)),
            Value::Tuple(fields) => Self::tuple(fields.iter().map(Self::value)),
        }
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let items = Vec::from_iter(items);
        let item = items.iter().fold(Type::Never, |known, item| joined(&known, &item.ty));
        Self::new(ExprKind::List(items), Type::list(item))
    }

    pub fn tuple(fields: impl IntoIterator<Item = Self>) -> Self {
        let fields = Vec::from_iter(fields);
        let ty = Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect());
        Self::new(ExprKind::Tuple(fields), ty)
    }

    pub fn arith(self, op: ArithOp, other: impl Into<Self>) -> Self {
        Self::new(ExprKind::Arith(op, self.into(), Box::new(other.into())), Type::Int)
    }

    pub fn compare(self, op: CompareOp, other: impl Into<Self>) -> Self {
        Self::new(ExprKind::Compare(op, self.into(), Box::new(other.into())), Type::Bool)
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.compare(CompareOp::Eq, other)
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(ExprKind::And(self.into(), other.into()), Type::Bool)
    }

    pub fn or(self, other: Self) -> Self {
        Self::new(ExprKind::Or(self.into(), other.into()), Type::Bool)
    }

    /// `a and b and ...`, or `true` if there are none.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        conditions.into_iter().reduce(Self::and).unwrap_or_else(|| Self::bool(true))
    }

    /// `a or b or ...`, or `false` if there are none.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        conditions.into_iter().reduce(Self::or).unwrap_or_else(|| Self::bool(false))
    }

    /// `if condition then then else otherwise`.
    pub fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        let ty = joined(&then.ty, &otherwise.ty);
        Self::new(ExprKind::If(condition.into(), then.into(), otherwise.into()), ty)
    }

    #[expect(clippy::wrong_self_convention, reason = "it builds the test `in`, and makes none")]
    pub fn is_in(self, list: Self) -> Self {
        Self::new(ExprKind::In(self.into(), list.into()), Type::Bool)
    }

    /// `low..high`.
    pub fn range(low: impl Into<Self>, high: impl Into<Self>) -> Self {
        let kind = ExprKind::Range(Box::new(low.into()), Box::new(high.into()));
        Self::new(kind, Type::list(Type::Int))
    }

    /// An item of this list.
    pub fn item(self, index: impl Into<Self>) -> Self {
        let ty = self.ty.item();
        Self::new(ExprKind::Index(self.into(), Box::new(index.into())), ty)
    }

    /// The items of this list from `first` to `last`, where those are given.
    pub fn slice(self, first: Option<Self>, last: Option<Self>) -> Self {
        let ty = self.ty.clone();
        Self::new(ExprKind::Slice(self.into(), first.map(Box::new), last.map(Box::new)), ty)
    }

    /// `self ++ other`.
    pub fn concat(self, other: Self) -> Self {
        let ty = joined(&self.ty, &other.ty);
        Self::new(ExprKind::Concat(self.into(), other.into()), ty)
    }

    /// A field of this tuple.
    pub fn field(self, at: usize) -> Self {
        let ty = match &self.ty {
            Type::Tuple(fields) => fields[at].clone(),
            _ => Type::Never,
        };
        Self::new(ExprKind::Field(self.into(), at), ty)
    }

    /// A call of a built-in function, whatever the rules define under its name.
    pub fn builtin(builtin: Builtin, arguments: impl IntoIterator<Item = Self>) -> Self {
        let mut arguments = Vec::from_iter(arguments);
        if matches!(builtin, Builtin::Min | Builtin::Max) && arguments.len() > 1 {
            arguments = vec![Self::list(arguments)];
        }
        let types = Vec::from_iter(arguments.iter().map(|argument| &argument.ty));
        let ty = builtin.result_type(&types).expect("arguments of the right types");
        Self::new(ExprKind::Builtin(builtin, arguments), ty)
    }

    pub fn call(function: &Arc<Function>, arguments: impl IntoIterator<Item = Self>) -> Self {
        let kind = ExprKind::Call(Arc::clone(function), Vec::from_iter(arguments));
        Self::new(kind, function.body.ty.clone())
    }

    /// `[item for x in self if guard]`, where `body` gives the item and the guard for `x`.
    pub fn comprehension(self, body: impl FnOnce(Self) -> (Self, Option<Self>)) -> Self {
        let slot = open_slot();
        let (item, guard) = body(Self::new(ExprKind::Local(slot), self.ty.item()));
        let item = item.closed(&[slot]);
        let guard = guard.map(|guard| guard.closed(&[slot]));
        let ty = Type::list(item.ty.clone());
        let loops = vec![Loop { pattern: Pattern::Slot(0), list: self }];
        Self::new(ExprKind::Comprehension(Comprehension { item, loops, guard }.into()), ty)
    }

    /// `[item for x in self, y in inner]`, where `inner` gives a list for `x` and `item` sees both.
    pub fn nested_comprehension(
        self,
        inner: impl FnOnce(Self) -> Self,
        item: impl FnOnce(Self, Self) -> (Self, Option<Self>),
    ) -> Self {
        let slots = [open_slot(), open_slot()];
        let outer = Self::new(ExprKind::Local(slots[0]), self.ty.item());
        let list = inner(outer.clone());
        let (item, guard) = item(outer, Self::new(ExprKind::Local(slots[1]), list.ty.item()));
        let loops = vec![
            Loop { pattern: Pattern::Slot(0), list: self },
            Loop { pattern: Pattern::Slot(1), list: list.closed(&slots[..1]) },
        ];
        let ty = Type::list(item.ty.clone());
        let guard = guard.map(|guard| guard.closed(&slots));
        let inner = Comprehension { item: item.closed(&slots), loops, guard };
        Self::new(ExprKind::Comprehension(inner.into()), ty)
    }

    /// The expression with these values in place of its frame's names. `None` if it has a loop of
    /// its own, whose slots would have to move.
    pub fn with_locals(&self, values: &[Self]) -> Option<Self> {
        let mut filled = match &self.kind {
            ExprKind::Local(slot) => return values.get(*slot).cloned(),
            ExprKind::Comprehension(_) | ExprKind::Recurse(_) => return None,
            _ => self.clone(),
        };
        for child in filled.children_mut() {
            *child = child.with_locals(values)?;
        }
        Some(filled)
    }

    /// Gives these open slots the numbers from 0, and moves the slots of inner loops up past them.
    fn closed(mut self, open: &[usize]) -> Self {
        self.close(open);
        self
    }

    fn close(&mut self, open: &[usize]) {
        match &mut self.kind {
            ExprKind::Local(slot) if *slot < FIRST_OPEN_SLOT => *slot += open.len(),
            ExprKind::Local(slot) => *slot = open.iter().position(|s| s == slot).unwrap_or(*slot),
            ExprKind::Comprehension(inner) => {
                inner.loops.iter_mut().for_each(|each| each.pattern.shift(open.len()));
            }
            _ => {}
        }
        self.children_mut().into_iter().for_each(|child| child.close(open));
    }
}

impl Pattern {
    /// How many names it binds.
    pub fn names(&self) -> usize {
        match self {
            Self::Slot(_) => 1,
            Self::Tuple(fields) => fields.iter().map(Self::names).sum(),
        }
    }

    pub(super) fn shift(&mut self, by: usize) {
        match self {
            Self::Slot(slot) => *slot += by,
            Self::Tuple(fields) => fields.iter_mut().for_each(|field| field.shift(by)),
        }
    }
}

impl Function {
    /// A function that is printed as a `let` before the claim that calls it. The body may use
    /// variables, its arguments and [`ExprKind::Recurse`], but no loop name from outside.
    pub fn new(name: &str, arguments: &[Type], body: impl FnOnce(&[Expr]) -> Expr) -> Arc<Self> {
        let slots = Vec::from_iter(arguments.iter().map(|_| open_slot()));
        let local = |(&slot, ty): (&usize, &Type)| Expr::new(ExprKind::Local(slot), ty.clone());
        let body = body(&Vec::from_iter(slots.iter().zip(arguments).map(local))).closed(&slots);
        let recursive = body.fold(&mut |expr, inner: Vec<bool>| {
            matches!(expr.kind, ExprKind::Recurse(_)) || inner.contains(&true)
        });
        Arc::new(Self { name: name.to_owned(), origin: Origin::Claim, body, recursive })
    }
}

fn joined(a: &Type, b: &Type) -> Type {
    a.join(b).expect("expressions of one type")
}

impl From<i64> for Expr {
    fn from(n: i64) -> Self {
        Self::int(n)
    }
}

impl ops::Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        match &self.kind {
            ExprKind::Const(n) => Self::int(-n.int()),
            _ => Self::new(ExprKind::Negate(self.into()), Type::Int),
        }
    }
}

impl ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(ExprKind::Not(self.into()), Type::Bool)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$name<T> for Expr {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.arith(ArithOp::$op, other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Rem);

/// The operands of a chain of `and`s.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::And(first, second) => [conjuncts(first), conjuncts(second)].concat(),
        _ => vec![condition],
    }
}
