//! The moves of a position that may have too many to list.

use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::rules::{Effect, ExprKind, Interpreter, Loop, Move, Player, Rules, Value};

/// Which values of a long range are tried.
#[derive(Clone, Copy)]
pub enum Sample {
    /// So many at each end.
    Ends(usize),
    /// So many, at even distances.
    Spread(usize),
}

/// A walk over the moves of one position that leaves out most of each long range.
pub struct Turn<'a> {
    rules: &'a Rules,
    setting: &'a [Value],
    mover: Player,
    sample: Sample,
    /// How many more bindings of the loops may be tried.
    pub allowance: usize,
    /// Whether nothing has been left out.
    pub is_whole: bool,
    locals: Vec<Value>,
    interpreter: Interpreter,
}

/// Shown a legal move, it says whether to go on.
pub type Visit<'a> = dyn FnMut(Move) -> Result<bool> + 'a;
/// The same, with the values of the names in the move's loops.
type VisitBindings<'a> = dyn FnMut(Move, &[Value]) -> Result<bool> + 'a;

impl<'a> Turn<'a> {
    pub fn new(
        rules: &'a Rules,
        setting: &'a [Value],
        mover: Player,
        allowance: usize,
        budget: &Budget,
    ) -> Self {
        let (sample, interpreter) = (Sample::Ends(allowance / 2), Interpreter::new(budget));
        Self {
            rules,
            setting,
            mover,
            sample,
            allowance,
            is_whole: true,
            locals: Vec::new(),
            interpreter,
        }
    }

    pub fn with_sample(self, sample: Sample) -> Self {
        Self { sample, ..self }
    }

    /// Shows `visit` legal moves in file order. End lines are not consulted.
    pub fn walk(&mut self, visit: &mut Visit<'_>) -> Result<()> {
        self.walk_bindings(&mut |found, _| visit(found))
    }

    pub fn walk_bindings(&mut self, visit: &mut VisitBindings<'_>) -> Result<()> {
        for (at, line) in self.rules.moves.iter().enumerate() {
            if !self.bind(at, &line.loops, visit)? {
                self.is_whole = false;
                break;
            }
        }
        Ok(())
    }

    fn bind(&mut self, line: usize, loops: &[Loop], visit: &mut VisitBindings<'_>) -> Result<bool> {
        let Some(allowance) = self.allowance.checked_sub(1) else { return Ok(false) };
        self.allowance = allowance;
        let Some((outer, inner)) = loops.split_first() else {
            let effect = self.interpreter.try_move(
                self.rules,
                self.setting,
                self.mover,
                line,
                &self.locals,
            )?;
            if let Some(Effect::Split(parts)) = &effect {
                self.allowance = self.allowance.saturating_sub(parts.len().saturating_sub(2));
            }
            return effect.map_or(Ok(true), |effect| visit(Move { line, effect }, &self.locals));
        };
        let in_scope = self.locals.len();
        for item in self.items(outer)? {
            outer.pattern.bind(item, &mut self.locals);
            let go_on = self.bind(line, inner, visit)?;
            self.locals.truncate(in_scope);
            if !go_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn items(&mut self, each: &Loop) -> Result<Box<dyn Iterator<Item = Value>>> {
        let mut eval =
            |expr| self.interpreter.eval_with(expr, self.setting, self.mover, &self.locals);
        let ExprKind::Range(low, high) = &each.list.kind else {
            let list = eval(&each.list)?;
            return Ok(Box::new((0..list.items().len()).map(move |at| list.items()[at].clone())));
        };
        let (low, high) = (eval(low)?.int().clone(), eval(high)?.int().clone());
        let (length, sample) = ((&high - &low + Int::ONE).max(Int::ZERO), self.sample);
        let most = match sample {
            Sample::Ends(ends) => 2 * ends,
            Sample::Spread(most) => most,
        };
        let count = usize::try_from(&length).map_or(most, |length| length.min(most));
        self.is_whole &= length == count.into();
        let item = move |at: usize| {
            Value::Int(match sample {
                Sample::Ends(ends) if at < ends => &low + at,
                Sample::Ends(_) => &high - (count - 1 - at),
                Sample::Spread(_) => &low + &length * at / count,
            })
        };
        Ok(Box::new((0..count).map(item)))
    }
}

/// Roughly the work of listing a position's moves, counted up to some thousands.
pub fn count_moves(rules: &Rules, setting: &[Value], mover: Player, budget: &Budget) -> usize {
    const ALLOWANCE: usize = 1 << 14;
    let mut turn = Turn::new(rules, setting, mover, ALLOWANCE, budget);
    turn.walk(&mut |_| Ok(true)).map_or(0, |()| ALLOWANCE - turn.allowance)
}
