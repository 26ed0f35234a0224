//! One turn of play by the plain interpreter: legality, end lines and moves.

use dashu_base::BitTest;

use super::interpreter::Frame;
use super::operations::check_length;
use super::{Ending, Expr, Interpreter, MoveResult, Outcome, Player, Position, Rules, Value};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::exact::integer::is_negative;

/// A legal move.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// Which of the rules' move lines gives it.
    pub line: usize,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// `again` is as written: [`Rules::next_mover`] also knows of `solo`.
    Go {
        to: Position,
        again: bool,
        score: Int,
    },
    Split(Vec<Position>),
    /// This result and this score for the player who moves.
    End(Outcome, Int),
    /// Each possible effect with its positive weight.
    Random(Vec<(Int, Effect)>),
}

impl Effect {
    /// The positions that are left in place of the one moved in. An end, or chance, leaves none.
    pub fn pieces(&self) -> &[Position] {
        match self {
            Self::Go { to, .. } => std::slice::from_ref(to),
            Self::Split(pieces) => pieces,
            Self::End(..) | Self::Random(_) => &[],
        }
    }
}

impl Interpreter {
    /// The mover's result by the first end line that holds, if one does.
    pub fn ending(
        &mut self,
        rules: &Rules,
        setting: &[Value],
        mover: Player,
    ) -> Result<Option<Outcome>> {
        Ok(self.end_line(rules, setting, mover)?.map(|line| line.verdict.for_mover(mover)))
    }

    /// The value of the first `maximize` or `minimize` line that holds, if one does.
    pub fn payoff(
        &mut self,
        rules: &Rules,
        setting: &[Value],
        mover: Player,
    ) -> Result<Option<Int>> {
        let line = self.end_line(rules, setting, mover)?;
        let frame = self.enter(setting, mover, &[]);
        let payoff = line.and_then(|line| line.payoff.as_ref()).map(|each| self.int(each, frame));
        payoff.transpose().map_err(|error| rules.in_setting(error, setting))
    }

    fn end_line<'a>(
        &mut self,
        rules: &'a Rules,
        setting: &[Value],
        mover: Player,
    ) -> Result<Option<&'a Ending>> {
        for ending in &rules.endings {
            let holds = self.eval_with(&ending.condition, setting, mover, &[]);
            if holds.map_err(|error| rules.in_setting(error, setting))?.is_true() {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }

    fn score(&mut self, score: Option<&Expr>, frame: Frame<'_>) -> Result<Int> {
        score.map_or(Ok(Int::ZERO), |score| self.int(score, frame))
    }

    /// The parts of a `split`.
    fn parts(&mut self, list: &Expr, frame: Frame<'_>) -> Result<Value> {
        let Some(many) = self.many_copies.filter(|_| list.has_copies()) else {
            return self.value(list, frame);
        };
        let mut parts = Vec::new();
        for (part, count) in self.copies(list, frame)? {
            let count = usize::try_from(&count)
                .ok()
                .filter(|&count| count < many)
                .unwrap_or_else(|| many + usize::from(count.bit(0)));
            parts.extend(std::iter::repeat_n(part, count));
        }
        check_length(parts.len(), &mut self.ticker).map(|()| Value::list(parts))
    }

    /// Shows `visit` the legal moves in file order, repeats included, until it returns false.
    /// End lines are not consulted.
    pub fn for_each_move(
        &mut self,
        rules: &Rules,
        setting: &[Value],
        mover: Player,
        visit: &mut dyn FnMut(Move) -> Result<bool>,
    ) -> Result<()> {
        let mut turn = Turn::new(rules, setting);
        let frame = self.enter(setting, mover, &[]);
        for (at, line) in rules.moves.iter().enumerate() {
            let go_on = self.for_each(&line.loops, frame, &mut |this| {
                if !this.passes(line.guard.as_ref(), frame)? {
                    return Ok(true);
                }
                match turn.effect(this, &line.result, frame, false).map_err(|e| e.at(&line.span))? {
                    Some(effect) => visit(Move { line: at, effect }),
                    None => Ok(true),
                }
            });
            if !go_on.map_err(|error| rules.in_setting(error, setting))? {
                break;
            }
        }
        Ok(())
    }

    /// All that [`Self::for_each_move`] shows.
    pub fn moves(&mut self, rules: &Rules, setting: &[Value], mover: Player) -> Result<Vec<Move>> {
        let (mut moves, budget) = (Vec::new(), self.ticker.budget().clone());
        self.for_each_move(rules, setting, mover, &mut |found| {
            moves.push(found);
            budget.fits_items::<[Move; 4]>(moves.len()).map(|()| true)
        })?;
        Ok(moves)
    }

    /// The effect of move line `line` when its loop names have the values `locals`, or `None`
    /// if the guard fails or the move is illegal. The caller vouches that the loops offer them.
    pub fn try_move(
        &mut self,
        rules: &Rules,
        setting: &[Value],
        mover: Player,
        line: usize,
        locals: &[Value],
    ) -> Result<Option<Effect>> {
        let (line, mut turn) = (&rules.moves[line], Turn::new(rules, setting));
        let frame = self.enter(setting, mover, locals);
        let effect = match self.passes(line.guard.as_ref(), frame) {
            Ok(true) => turn.effect(self, &line.result, frame, false),
            other => other.map(|_| None),
        };
        effect.map_err(|error| rules.in_setting(error, setting))
    }
}

/// Turns move results into effects.
struct Turn<'a> {
    rules: &'a Rules,
    target: Vec<Value>,
}

impl<'a> Turn<'a> {
    fn new(rules: &'a Rules, setting: &[Value]) -> Self {
        Self { rules, target: setting.to_vec() }
    }

    /// The position that `value` stands for, if it is legal. Chance must land on a legal one.
    fn legal(
        &mut self,
        this: &mut Interpreter,
        value: Value,
        by_chance: bool,
        expr: &Expr,
    ) -> Result<Option<Position>> {
        let position =
            if self.rules.state.len() == 1 { vec![value] } else { value.items().to_vec() };
        for (&at, value) in self.rules.state.iter().zip(&position) {
            self.target[at] = value.clone();
        }
        match this.breach(self.rules, this.beside(&self.target))? {
            None => Ok(Some(position)),
            Some(breach) if by_chance => Err(Error::input(format!(
                "chance leads to the illegal position {}: {}",
                self.rules.show_position(&position),
                this.explain(&breach, self.rules, &self.target)?.0
            ))
            .at(&expr.span)
            .help("chances are never rescaled: say what happens there, or give it `weight` 0")),
            Some(_) => Ok(None),
        }
    }

    fn effect(
        &mut self,
        this: &mut Interpreter,
        result: &MoveResult,
        frame: Frame<'_>,
        by_chance: bool,
    ) -> Result<Option<Effect>> {
        Ok(match result {
            MoveResult::End(outcome, score) => {
                Some(Effect::End(*outcome, this.score(score.as_ref(), frame)?))
            }
            MoveResult::If { condition, then, otherwise } => {
                let branch = if this.holds(condition, frame)? { then } else { otherwise };
                self.effect(this, branch, frame, by_chance)?
            }
            MoveResult::Go { position, again, score } => {
                let value = this.value(position, frame)?;
                let Some(to) = self.legal(this, value, by_chance, position)? else {
                    return Ok(None);
                };
                Some(Effect::Go { to, again: *again, score: this.score(score.as_ref(), frame)? })
            }
            MoveResult::Split(list) => {
                let parts = this.parts(list, frame)?;
                let legal = parts
                    .items()
                    .iter()
                    .map(|part| self.legal(this, part.clone(), by_chance, list));
                legal.collect::<Result<Option<_>>>()?.map(Effect::Split)
            }
            MoveResult::Random { loops, weight, result } => {
                let mut effects = Vec::new();
                this.for_each(loops, frame, &mut |this| {
                    let share = weight.as_ref().map_or(Ok(Int::ONE), |w| this.int(w, frame))?;
                    if let Some(weight) = weight.as_ref().filter(|_| is_negative(&share)) {
                        return Err(
                            Error::input(format!("a weight is negative: {share}")).at(&weight.span)
                        );
                    }
                    if !share.is_zero() {
                        effects.extend(self.effect(this, result, frame, true)?.map(|e| (share, e)));
                        this.ticker.budget().fits_items::<[Effect; 4]>(effects.len())?;
                    }
                    Ok(true)
                })?;
                if effects.is_empty() {
                    return Err(Error::input("chance has nothing to pick: the total weight is 0"));
                }
                Some(Effect::Random(effects))
            }
        })
    }
}
