//! Terms, and what is known of their values on the path that leads to them.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Range;
use crate::exact::Int;
use crate::rules::{ArithOp, Builtin, CompareOp};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Number(Int),
    Truth(bool),
    Input(usize),
    Negate,
    Not,
    Arith(ArithOp),
    /// Of integers, or `Eq` and `Ne` of booleans.
    Compare(CompareOp),
    /// Of two or more; it short-circuits, as do `Or` and `If`.
    And,
    Or,
    If,
    /// A function of integers; `Min` and `Max` are of two.
    Call(Builtin),
    /// A name for a table, and its entries.
    Lookup(&'static str, Rc<[Int]>),
    /// The automaton or recurrence that the law consists of.
    Routine,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// The same for terms of the same form.
    pub id: usize,
    pub op: Op,
    pub args: Vec<Term>,
    pub is_bool: bool,
    /// A boolean counts as 0 or 1.
    pub range: Range,
    /// The binary digits, besides the sign, that this one operation needs.
    pub bits: usize,
    /// Whether it may be evaluated ahead of the conditions that guard it: it cannot fail, and
    /// its range does not rest on them.
    pub is_movable: bool,
    pub height: usize,
}

#[derive(Clone, Debug)]
pub struct Term(Rc<Node>);

impl Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Term {
    pub fn number(&self) -> Option<&Int> {
        if let Op::Number(n) = &self.op { Some(n) } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        if let Op::Truth(truth) = self.op { Some(truth) } else { None }
    }
}

/// That the term with this id stays in a range.
struct Fact {
    id: usize,
    range: Range,
    /// Whether it holds only on the present path.
    is_local: bool,
}

/// Makes terms. Their ranges hold on the path of conditions that they are made under.
#[derive(Default)]
pub struct Terms {
    ids: RefCell<FxHashMap<(Op, Vec<usize>), usize>>,
    facts: RefCell<Vec<Fact>>,
    path: RefCell<Vec<Term>>,
}

impl Terms {
    pub fn number(&self, n: impl Into<Int>) -> Term {
        let n = n.into();
        self.leaf(Op::Number(n.clone()), false, Range::point(&n))
    }

    pub fn truth(&self, truth: bool) -> Term {
        self.leaf(Op::Truth(truth), true, Range::point(&truth.into()))
    }

    pub fn leaf(&self, op: Op, is_bool: bool, range: Range) -> Term {
        let (id, bits) = (self.id(&op, &[]), range.bits());
        let args = Vec::new();
        Term(Rc::new(Node { id, op, args, is_bool, range, bits, is_movable: true, height: 0 }))
    }

    fn id(&self, op: &Op, args: &[Term]) -> usize {
        let mut ids = self.ids.borrow_mut();
        let next = ids.len();
        *ids.entry((op.clone(), args.iter().map(|arg| arg.id).collect())).or_insert(next)
    }

    /// The operation as it stands, or a constant if its range allows only one value.
    pub fn node(&self, op: Op, args: Vec<Term>, range: Range) -> Term {
        use {ArithOp::*, Builtin::*};
        let is_bool = match op {
            Op::Not | Op::Compare(_) | Op::And | Op::Or | Op::Call(IsPrime) => true,
            Op::If => args[1].is_bool,
            _ => false,
        };
        let is_total = match &op {
            Op::Arith(Div | Rem) => args[1].range.meet(&Range::point(&Int::ZERO)).is_none(),
            Op::Arith(Pow | Shl | Shr) => args[1].range.is_natural(),
            Op::Call(Isqrt | Popcount | Bitlen | Ctz | FloorPhi | LowFib) => {
                args[0].range.is_natural()
            }
            Op::Lookup(_, table) => {
                args[0].range.is_natural()
                    && args[0].range.high().is_some_and(|high| *high < table.len().into())
            }
            Op::Routine => false,
            _ => true,
        };
        let node = Node {
            id: self.id(&op, &args),
            bits: args.iter().map(|arg| arg.range.bits()).fold(range.bits(), usize::max),
            is_movable: self.path.borrow().is_empty()
                || is_total && args.iter().all(|arg| arg.is_movable),
            height: 1 + args.iter().map(|arg| arg.height).max().unwrap_or(0),
            op,
            args,
            is_bool,
            range,
        };
        self.narrowed(&Term(Rc::new(node)))
    }

    /// The term with all that is known of it here.
    pub fn narrowed(&self, term: &Term) -> Term {
        let mut term = term.clone();
        for fact in self.facts.borrow().iter() {
            if fact.id == term.id
                && let Some(range) =
                    term.range.meet(&fact.range).filter(|range| *range != term.range)
            {
                let is_movable = term.is_movable && !fact.is_local;
                term = Term(Rc::new(Node { range, is_movable, ..Node::clone(&term) }));
            }
        }
        match term.range.only() {
            Some(value) if term.is_bool => self.truth(!value.is_zero()),
            Some(value) => self.number(value.clone()),
            None => term,
        }
    }

    /// Makes terms that are evaluated only where `condition` holds.
    pub fn given<T>(&self, condition: &Term, make: impl FnOnce() -> T) -> T {
        if condition.truth() == Some(true) {
            return make();
        }
        let known = self.facts.borrow().len();
        self.path.borrow_mut().push(condition.clone());
        self.assume(condition);
        let made = make();
        self.path.borrow_mut().pop();
        self.facts.borrow_mut().truncate(known);
        made
    }

    /// The conditions of all [`Self::given`] that are under way.
    pub fn path(&self) -> Vec<Term> {
        self.path.borrow().clone()
    }

    /// Takes the condition to hold from now on.
    pub fn assume(&self, condition: &Term) {
        match (&condition.op, &condition.args[..]) {
            (Op::And, all) => all.iter().for_each(|each| self.assume(each)),
            (Op::Not, [any]) if any.op == Op::Or => {
                any.args.iter().for_each(|each| self.assume(&self.not(each)))
            }
            (&Op::Compare(op), [a, b]) if !a.is_bool => {
                let (a, b) = (self.narrowed(a), self.narrowed(b));
                for (op, a, b) in [(op, &a, &b), (super::algebra::mirrored(op), &b, &a)] {
                    self.learn(a.id, a.range.such_that(op, &b.range));
                    if a.number().is_none() && b.number().is_none() {
                        let difference = self.id(&Op::Arith(ArithOp::Sub), &[a.clone(), b.clone()]);
                        self.learn(difference, Range::ALL.such_that(op, &Range::point(&Int::ZERO)));
                    }
                }
            }
            _ => {}
        }
    }

    fn learn(&self, id: usize, range: Option<Range>) {
        let is_local = !self.path.borrow().is_empty();
        self.facts.borrow_mut().extend(range.map(|range| Fact { id, range, is_local }));
    }
}

/// The parts of a term that pass `may_name` and are worth a name, because they occur several
/// times. Each comes after those that it holds.
pub fn repeated(root: &Term, may_name: fn(&Term) -> bool) -> Vec<Term> {
    type Uses = FxHashMap<(usize, bool), usize>;
    fn count(term: &Term, may_name: fn(&Term) -> bool, uses: &mut Uses, order: &mut Vec<Term>) {
        let times = uses.entry((term.id, may_name(term))).or_default();
        *times += 1;
        if *times == 1 {
            term.args.iter().for_each(|arg| count(arg, may_name, uses, order));
            order.push(term.clone());
        }
    }
    let (mut uses, mut order) = (Uses::default(), Vec::new());
    count(root, may_name, &mut uses, &mut order);
    let is_worth_it = |term: &Term| {
        let least = if term.height > 1 || matches!(term.op, Op::Call(_)) { 2 } else { 3 };
        term.height > 0 && may_name(term) && uses[&(term.id, true)] >= least
    };
    order.retain(is_worth_it);
    order
}
