//! Evaluates expressions of the rules on terms, as the interpreter does on values.

use std::cell::{Cell, RefCell};

use super::lists::Entry;
use super::{Item, Op, Range, Term, Terms};
use crate::budget::{Budget, Ticker};
use crate::error::{Error, ErrorKind, Result};
use crate::exact::Int;
use crate::rules::CompareOp::{self, *};
use crate::rules::{
    ArithOp, Builtin, Comprehension, Domain, Expr, ExprKind, Function, Loop, Pattern, Player,
    Scope, Slot, Value, operations, with_stack,
};

/// Limits on what is written out: operations in all, calls in one another, and operations on a path.
const MOST_STEPS: usize = 200_000;
const MOST_DEPTH: usize = 200;
const MOST_HEIGHT: usize = 600;

pub struct Translator {
    pub terms: Terms,
    /// One for each variable.
    pub setting: Vec<Item>,
    /// What the inputs must satisfy. Each condition is made given those before it.
    pub legality: Vec<Result<Term>>,
    /// The conditions under which the interpreter would stop with an error.
    pub failures: RefCell<Vec<Term>>,
    steps: Cell<usize>,
    ticker: RefCell<Ticker>,
}

/// What an expression can see besides the setting.
#[derive(Clone, Default)]
pub struct Frame<'a> {
    pub mover: Player,
    locals: Vec<Item>,
    function: Option<&'a Function>,
    depth: usize,
}

impl Frame<'_> {
    pub fn of(mover: Player) -> Self {
        Self { mover, ..Self::default() }
    }

    /// This frame inside a loop that has reached `item`.
    pub fn with(&self, pattern: &Pattern, item: &Item) -> Self {
        match pattern {
            Pattern::Slot(_) => {
                Self { locals: [&self.locals[..], std::slice::from_ref(item)].concat(), ..*self }
            }
            Pattern::Tuple(fields) => fields
                .iter()
                .enumerate()
                .fold(self.clone(), |frame, (at, field)| frame.with(field, &item.field(at))),
        }
    }
}

fn too_large() -> Error {
    Error::out_of_reach("this is too large to write out with its calls and lists unrolled")
}

impl Translator {
    /// The free variables become the inputs, in declared order: machine words up to `limit` in
    /// size, or integers of any size. All later terms take the setting to be legal.
    pub fn new(scope: &Scope, limit: Option<&Int>, budget: &Budget) -> Result<Self> {
        let mut this = Self {
            terms: Terms::default(),
            setting: Vec::new(),
            legality: Vec::new(),
            failures: RefCell::default(),
            steps: Cell::new(0),
            ticker: RefCell::new(budget.ticker()),
        };
        let (frame, word) =
            (Frame::default(), Range::up_to(limit.map(|_| i64::MAX.into()).as_ref()));
        for (at, variable) in scope.rules.variables.iter().enumerate() {
            let (slot, terms) = (&scope.slots[at], &this.terms);
            let input =
                Op::Input(scope.slots[..at].iter().filter(|slot| **slot == Slot::Free).count());
            let item = match (slot, &variable.default, &variable.domain) {
                (Slot::Fixed(value), ..) => terms.constant(value),
                // One that cannot be written out, such as Hanoi's pegs, matters only if it is used.
                (Slot::Default, Some(default), _) => {
                    this.value(default, &frame).unwrap_or(Item::Missing)
                }
                (.., Domain::Bool) => Item::Scalar(terms.leaf(input, true, Range::TRUTH)),
                (.., Domain::Int | Domain::Nat) => {
                    Item::Scalar(terms.leaf(input, false, word.clone()))
                }
                _ => {
                    let message =
                        format!("`{}` is free, but is no integer or boolean", variable.name);
                    return Err(Error::out_of_reach(message)
                        .at(&variable.span)
                        .help("give it a value"));
                }
            };
            this.steps.set(0);
            this.setting.push(item.clone());
            for (op, bound) in [(Ge, &variable.low), (Le, &variable.high)] {
                if let Some(bound) = bound.as_ref().filter(|_| item.scalar().is_some()) {
                    let bound = this.integer(bound, &frame);
                    this.demand(
                        bound.map(|bound| {
                            this.terms.compare(op, &this.terms.integer(&item), &bound)
                        }),
                    );
                }
            }
            if let Some(limit) =
                limit.filter(|_| *slot == Slot::Free && variable.domain != Domain::Bool)
            {
                let [low, high] = [-limit, limit.clone()].map(|end| this.terms.number(end));
                this.demand(Ok(this.terms.between(&low, &this.terms.integer(&item), &high)));
            }
        }
        for condition in &scope.rules.conditions {
            this.demand(this.boolean(condition, &frame));
        }
        Ok(this)
    }

    /// Adds to [`Self::legality`].
    pub fn demand(&mut self, condition: Result<Term>) {
        self.legality.push(condition.inspect(|condition| self.terms.assume(condition)));
    }

    pub fn integer(&self, expr: &Expr, frame: &Frame) -> Result<Term> {
        Ok(self.terms.integer(&self.value(expr, frame)?))
    }

    pub fn boolean(&self, expr: &Expr, frame: &Frame) -> Result<Term> {
        Ok(self.terms.boolean(&self.value(expr, frame)?))
    }

    pub fn value(&self, expr: &Expr, frame: &Frame) -> Result<Item> {
        self.spend(1)?;
        match with_stack(|| self.compute(expr, frame)) {
            Ok(Item::Scalar(term)) if term.height > MOST_HEIGHT => Err(too_large()),
            Ok(Item::Scalar(term)) => Ok(Item::Scalar(self.terms.narrowed(&term))),
            other => other,
        }
        .map_err(|error| error.at(&expr.span))
    }

    fn spend(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MOST_STEPS {
            return Err(too_large());
        }
        self.ticker.borrow_mut().spend(steps)
    }

    /// Notes that evaluation fails here unless the condition holds.
    fn require(&self, op: CompareOp, term: &Term, bound: &Term) {
        let fails = self.terms.not(&self.terms.compare(op, term, bound));
        if fails.truth() != Some(false) {
            self.failures
                .borrow_mut()
                .push(self.terms.all(self.terms.path().into_iter().chain([fails])));
        }
    }

    /// The value of an expression that is evaluated only if the condition holds.
    fn provided(&self, condition: &Term, expr: &Expr, frame: &Frame) -> Result<Item> {
        if condition.truth() == Some(false) {
            return Ok(Item::Missing);
        }
        self.terms.given(condition, || self.value(expr, frame))
    }

    fn compute(&self, expr: &Expr, frame: &Frame) -> Result<Item> {
        use ExprKind::*;
        let terms = &self.terms;
        let (value, integer) =
            (|expr: &Expr| self.value(expr, frame), |expr: &Expr| self.integer(expr, frame));
        let values = |exprs: &[Expr]| exprs.iter().map(value).collect::<Result<Vec<_>>>();
        Ok(match &expr.kind {
            Const(constant) => terms.constant(constant),
            Var(at) if matches!(self.setting[*at], Item::Missing) => return Err(too_large()),
            Var(at) => self.setting[*at].clone(),
            Local(slot) => frame.locals[*slot].clone(),
            Alice => Item::Scalar(terms.truth(frame.mover == Player::Alice)),
            Negate(a) => Item::Scalar(terms.negate(&integer(a)?)),
            Not(a) => Item::Scalar(terms.not(&self.boolean(a, frame)?)),
            Arith(op, a, b) => Item::Scalar(self.arith(*op, &integer(a)?, &integer(b)?)),
            Compare(op, a, b) => Item::Scalar(terms.relate(*op, &value(a)?, &value(b)?)?),
            And(a, b) => {
                let a = self.boolean(a, frame)?;
                Item::Scalar(terms.and(&a, &terms.boolean(&self.provided(&a, b, frame)?)))
            }
            Or(a, b) => {
                let a = self.boolean(a, frame)?;
                let b = terms.boolean(&self.provided(&terms.not(&a), b, frame)?);
                Item::Scalar(terms.any([a, b]))
            }
            If(condition, then, otherwise) => {
                let condition = self.boolean(condition, frame)?;
                let then = self.provided(&condition, then, frame)?;
                terms.choose(
                    &condition,
                    &then,
                    &self.provided(&terms.not(&condition), otherwise, frame)?,
                )?
            }
            In(item, list) => Item::Scalar(terms.contains(&value(list)?, &value(item)?)?),
            Range(low, high) => Item::Range(integer(low)?, integer(high)?),
            Concat(a, b) => {
                Item::List([self.entries(&value(a)?)?, self.entries(&value(b)?)?].concat())
            }
            Index(list, index) => {
                let (list, index) = (value(list)?, integer(index)?);
                self.require_place(&list, &index);
                terms.index(&list, &index)?
            }
            Field(tuple, at) => value(tuple)?.field(*at),
            Slice(list, first, last) => {
                let [first, last] =
                    [first, last].map(|end| end.as_deref().map(integer).transpose());
                self.slice(&value(list)?, first?, last?)?
            }
            List(items) => terms.list(values(items)?),
            Tuple(fields) => Item::Tuple(values(fields)?),
            Comprehension(inner) => Item::List(self.comprehension(inner, &inner.loops, frame)?),
            Builtin(function, args) => self.builtin(*function, &values(args)?)?,
            Call(function, args) => self.call(function, values(args)?, frame)?,
            Recurse(args) => self.call(
                frame.function.expect("a recursive call stands in a function"),
                values(args)?,
                frame,
            )?,
        })
    }

    fn entries(&self, list: &Item) -> Result<Vec<Entry>> {
        let entries = self.terms.entries(list)?;
        self.spend(entries.len()).map(|()| entries)
    }

    fn require_place(&self, list: &Item, index: &Term) {
        self.require(Ge, index, &self.terms.number(0));
        self.require(Lt, index, &self.terms.length(list));
    }

    fn arith(&self, op: ArithOp, a: &Term, b: &Term) -> Term {
        match op {
            ArithOp::Div | ArithOp::Rem => self.require(Ne, b, &self.terms.number(0)),
            ArithOp::Pow | ArithOp::Shl | ArithOp::Shr => {
                self.require(Ge, b, &self.terms.number(0))
            }
            _ => {}
        }
        self.terms.arith(op, a, b)
    }

    /// Recursion is unrolled until the ranges show that it has ended.
    fn call(&self, function: &Function, locals: Vec<Item>, outer: &Frame) -> Result<Item> {
        if outer.depth == MOST_DEPTH {
            return Err(too_large());
        }
        self.value(
            &function.body,
            &Frame { locals, function: Some(function), depth: outer.depth + 1, ..*outer },
        )
    }

    fn slice(&self, list: &Item, first: Option<Term>, last: Option<Term>) -> Result<Item> {
        let (terms, mut entries) = (&self.terms, self.entries(list)?);
        last.iter().for_each(|last| self.require(Ge, last, &terms.number(-1)));
        for (place, (there, _)) in terms.places(&entries).iter().zip(&mut entries) {
            let ends = [(Le, &first), (Ge, &last)];
            let inside =
                ends.iter().filter_map(|(op, end)| Some(terms.compare(*op, end.as_ref()?, place)));
            *there = terms.and(there, &terms.all(inside));
        }
        Ok(Item::List(entries))
    }

    /// The entries that these inner loops of a comprehension give.
    fn comprehension(
        &self,
        whole: &Comprehension,
        loops: &[Loop],
        frame: &Frame,
    ) -> Result<Vec<Entry>> {
        let terms = &self.terms;
        let Some((outer, inner)) = loops.split_first() else {
            let passes = whole
                .guard
                .as_ref()
                .map_or(Ok(terms.truth(true)), |guard| self.boolean(guard, frame))?;
            let item = terms.shielded(&passes, &self.provided(&passes, &whole.item, frame)?);
            return Ok(Vec::from_iter((passes.truth() != Some(false)).then_some((passes, item))));
        };
        let mut entries = Vec::new();
        for (there, item) in self.entries(&self.value(&outer.list, frame)?)? {
            if there.truth() != Some(false) {
                let found = terms.given(&there, || {
                    self.comprehension(whole, inner, &frame.with(&outer.pattern, &item))
                })?;
                entries.extend(found.iter().map(|(passes, item)| {
                    (terms.and(&there, passes), terms.shielded(&there, item))
                }));
            }
        }
        Ok(entries)
    }

    fn builtin(&self, function: Builtin, args: &[Item]) -> Result<Item> {
        use Builtin::*;
        let terms = &self.terms;
        let least = match function {
            Abs | Gcd | IsPrime => None,
            Isqrt | Popcount | Bitlen | Ctz | FloorPhi | LowFib => Some(Int::ZERO),
            Divisors => Some(Int::ONE),
            Binomial | PrimeFactors | Digits | Product | GcdOfList | Mex | Distinct
            | PrefixSums | Runs | Repeat | Subsets | Region => {
                return Err(Error::out_of_reach(format!(
                    "`{}` cannot be exported",
                    function.name()
                )));
            }
            Min | Max | Sum | Nimsum | Any | All | Len | Indices | Sorted | Reversed | Set => {
                match function {
                    Min | Max => self.require(Gt, &terms.length(&args[0]), &terms.number(0)),
                    Set => self.require_place(&args[0], &terms.integer(&args[1])),
                    Sorted => self.spend(terms.entries(&args[0])?.len().pow(2))?,
                    _ => {}
                }
                return terms.list_function(function, args);
            }
        };
        let args: Vec<Term> = args.iter().map(|arg| terms.integer(arg)).collect();
        least.into_iter().for_each(|least| self.require(Ge, &args[0], &terms.number(least)));
        let constants = args
            .iter()
            .map(|arg| arg.number().cloned().map(Value::Int))
            .collect::<Option<Vec<_>>>();
        Ok(
            match constants
                .map(|values| operations::builtin(function, &values, &mut self.ticker.borrow_mut()))
            {
                Some(Ok(value)) => terms.constant(&value),
                Some(Err(error)) if error.kind() == ErrorKind::OutOfReach => return Err(error),
                Some(Err(_)) => Item::Missing,
                None if function == Divisors => terms.divisors(&args[0])?,
                None => Item::Scalar(terms.call(function, &args)),
            },
        )
    }
}
