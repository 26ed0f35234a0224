//! One player's turn, read straight from the rules: whether the game is over, and the moves.

use super::text::not_linear;
use crate::error::Result;
use crate::export::formula::sign;
use crate::export::scalar::{Frame, Item, Op, Range, Term, Translator};
use crate::rules::{Domain, Expr, Loop, MoveLine, MoveResult, Outcome, Player, Rules, Variable};

/// A range with at most this many items gives a step for each, which spares solvers a quantifier.
const SHORT_RANGE: usize = 32;

pub struct Turn<'a> {
    /// That no end line holds.
    pub goes_on: Term,
    /// Otherwise, the mover's result as -1, 0 or 1.
    pub verdict: Term,
    pub steps: Vec<Step<'a>>,
}

/// The moves of one line that differ only in the items of long ranges.
pub struct Step<'a> {
    pub line: &'a MoveLine,
    /// The ends of each such range. Their items are the inputs after the setting's.
    pub ends: Vec<[Term; 2]>,
    /// That the loops offer the move and its guard passes, given that the game goes on.
    pub offered: Term,

    pub effect: Effect,
}

pub enum Effect {
    /// The state variables' values, which may be illegal, and who moves there.
    Go(Vec<Term>, Player),
    End(Outcome),
}

impl<'a> Turn<'a> {
    /// The translator's setting has this many inputs.
    pub fn new(
        rules: &'a Rules,
        mover: Player,
        translator: &Translator,
        inputs: usize,
    ) -> Result<Self> {
        let (terms, frame) = (&translator.terms, Frame::of(mover));
        let (mut goes_on, mut verdict) = (terms.truth(true), terms.number(0));
        for ending in &rules.endings {
            let holds = terms.given(&goes_on, || translator.boolean(&ending.condition, &frame))?;
            verdict = terms.select(
                &goes_on,
                &terms.number(sign(ending.verdict.for_mover(mover))),
                &verdict,
            );
            goes_on = terms.and(&goes_on, &terms.not(&holds));
        }
        let mut steps = Vec::new();
        for line in &rules.moves {
            let mut reader = Reader {
                rules,
                translator,
                line,
                inputs,
                conditions: Vec::new(),
                ends: Vec::new(),
                steps: &mut steps,
            };
            terms.given(&goes_on, || reader.loops(&line.loops, &frame))?;
        }
        Ok(Self { goes_on, verdict, steps })
    }
}

struct Reader<'a, 'b> {
    rules: &'a Rules,
    translator: &'b Translator,
    line: &'a MoveLine,
    inputs: usize,
    conditions: Vec<Term>,
    ends: Vec<[Term; 2]>,
    steps: &'b mut Vec<Step<'a>>,
}

impl Reader<'_, '_> {
    fn given(&mut self, condition: Term, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if condition.truth() == Some(false) {
            return Ok(());
        }
        let terms = &self.translator.terms;
        self.conditions.push(condition.clone());
        let outcome = terms.given(&condition, || read(self));
        self.conditions.pop();
        outcome
    }

    fn loops(&mut self, loops: &[Loop], frame: &Frame) -> Result<()> {
        let (translator, terms, line) = (self.translator, &self.translator.terms, self.line);
        let Some((outer, inner)) = loops.split_first() else {
            let passes = line
                .guard
                .as_ref()
                .map_or(Ok(terms.truth(true)), |guard| translator.boolean(guard, frame))?;
            return self.given(passes, |this| this.result(&line.result, frame));
        };
        match translator.value(&outer.list, frame)? {
            ref list @ Item::Range(ref low, ref high)
                if terms.capacity(list).is_none_or(|most| most > SHORT_RANGE) =>
            {
                let choice =
                    terms.leaf(Op::Input(self.inputs + self.ends.len()), false, Range::ALL);
                let frame = frame.with(&outer.pattern, &Item::Scalar(choice.clone()));
                self.ends.push([low.clone(), high.clone()]);
                self.given(terms.between(low, &choice, high), |this| this.loops(inner, &frame))?;
                self.ends.pop();
                Ok(())
            }
            list => terms
                .entries(&list)
                .map_err(|error| error.at(&outer.list.span))?
                .into_iter()
                .try_for_each(|(there, item)| {
                    self.given(there, |this| this.loops(inner, &frame.with(&outer.pattern, &item)))
                }),
        }
    }

    fn result(&mut self, result: &MoveResult, frame: &Frame) -> Result<()> {
        let terms = &self.translator.terms;
        let effect = match result {
            MoveResult::End(outcome, _) => Effect::End(*outcome),
            MoveResult::Go { position, again, score: None } => Effect::Go(
                self.position(position, frame)?,
                self.rules.next_mover(frame.mover, *again),
            ),
            MoveResult::If { condition, then, otherwise } => {
                let holds = self.translator.boolean(condition, frame)?;
                self.given(holds.clone(), |this| this.result(then, frame))?;
                return self.given(terms.not(&holds), |this| this.result(otherwise, frame));
            }
            MoveResult::Split(_) => {
                return Err(not_linear("the xor of the parts' Grundy values").at(&self.line.span));
            }
            MoveResult::Go { .. } | MoveResult::Random { .. } => {
                return Err(not_linear("chances or scores").at(&self.line.span));
            }
        };
        let offered = terms.all(self.conditions.iter().cloned());
        self.steps.push(Step { line: self.line, ends: self.ends.clone(), offered, effect });
        Ok(())
    }

    fn position(&self, position: &Expr, frame: &Frame) -> Result<Vec<Term>> {
        let (terms, position) = (&self.translator.terms, self.translator.value(position, frame)?);
        let coordinate = |(at, variable): (usize, &Variable)| {
            let item =
                if self.rules.state.len() == 1 { position.clone() } else { position.field(at) };
            if variable.domain == Domain::Bool {
                terms.boolean(&item)
            } else {
                terms.integer(&item)
            }
        };
        Ok(self.rules.state_variables().enumerate().map(coordinate).collect())
    }
}
