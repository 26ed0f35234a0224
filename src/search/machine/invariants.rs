//! Costly expressions that read only parameters. Each is evaluated once, when it is first needed.
//!
//! Its value must outlast the position in hand, so the code gives up on that position, the value
//! is put at the bottom of the heap, and the position is expanded again.

use super::{Code, Machine};
use crate::rules::{Expr, Interpreter, Player, Value};

#[derive(Default)]
pub struct Invariants {
    /// Each one's expression and the number of names in scope there, until it has been evaluated.
    exprs: Vec<Option<(Expr, usize)>>,
    /// Each one's value. One that fails, or fits no word, is left to the interpreter for good.
    words: Vec<Option<i64>>,
    /// The one for want of which the code gave up.
    wanted: Option<usize>,
}

impl Invariants {
    pub fn add(&mut self, expr: &Expr, locals: usize) -> Code {
        let at = self.words.len();
        self.exprs.push(Some((expr.clone(), locals)));
        self.words.push(None);
        Code::new(move |m| {
            m.invariants.words[at].or_else(|| {
                m.invariants.wanted = Some(at);
                None
            })
        })
    }
}

impl Machine {
    /// Evaluates the invariant that the code wanted. `None` if another try would be in vain.
    #[cold]
    pub(super) fn supply_invariant(&mut self, setting: &[Value]) -> Option<()> {
        let at = self.invariants.wanted.take()?;
        let (expr, locals) = self.invariants.exprs[at].take()?;
        let unread = vec![Value::Bool(false); locals];
        let mut interpreter = Interpreter::exhaustive(self.ticker.budget());
        let value = interpreter.eval_with(&expr, setting, Player::Alice, &unread).ok()?;
        self.heap.truncate(self.permanent);
        self.permanent = usize::MAX;
        self.invariants.words[at] = self.load(&value);
        self.permanent = self.heap.len();
        self.invariants.words[at].map(drop)
    }
}
