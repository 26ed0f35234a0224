//! One turn of play by the plain interpreter: legality, end lines and moves.

use super::interpreter::Frame;
use super::{Expr, Interpreter, MoveResult, Outcome, Player, Position, Rules, Value, Variable};
use crate::error::{Error, Result, Span};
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
    /// This result for the player who moves.
    End(Outcome),
    /// Each possible effect with its positive weight.
    Random(Vec<(Int, Effect)>),
}

/// The rule that an illegal setting breaks.
enum Breach<'a> {
    Declaration(&'a Variable),
    Condition(&'a Expr),
}

impl Breach<'_> {
    fn span(&self) -> &Span {
        match self {
            Self::Declaration(variable) => &variable.span,
            Self::Condition(condition) => &condition.span,
        }
    }

    fn explain(&self) -> String {
        let text = self.span().text();
        match self {
            Self::Declaration(variable)
                if variable.high.is_none() && !text.contains(['>', '≥']) =>
            {
                format!("`{}` is declared with no negative numbers", variable.name)
            }
            _ => format!("it breaks `{text}`"),
        }
    }
}

impl Interpreter {
    pub fn is_legal(&mut self, rules: &Rules, setting: &[Value]) -> Result<bool> {
        Ok(self.first_breach(rules, setting)?.is_none())
    }

    /// Refuses an illegal setting, naming the rule it breaks.
    pub fn check_legal(&mut self, rules: &Rules, setting: &[Value]) -> Result<()> {
        match self.first_breach(rules, setting)? {
            None => Ok(()),
            Some(breach) => {
                let setting = rules.show_setting(setting);
                Err(Error::input(format!("{setting} is not legal: {}", breach.explain()))
                    .at(breach.span()))
            }
        }
    }

    fn first_breach<'a>(
        &mut self,
        rules: &'a Rules,
        setting: &[Value],
    ) -> Result<Option<Breach<'a>>> {
        let frame = self.enter(setting, Player::Alice, &[]);
        self.breach(rules, frame).map_err(|error| in_setting(error, rules, setting))
    }

    fn breach<'a>(&mut self, rules: &'a Rules, frame: Frame<'_>) -> Result<Option<Breach<'a>>> {
        for (at, (variable, value)) in rules.variables.iter().zip(frame.setting).enumerate() {
            let is_member = self.memo.is_member(at, &variable.domain, value);
            let mut bound = |bound: &Option<Expr>| {
                bound.as_ref().map(|bound| self.value(bound, frame)).transpose()
            };
            if !is_member
                || bound(&variable.low)?.is_some_and(|low| *value < low)
                || bound(&variable.high)?.is_some_and(|high| *value > high)
            {
                return Ok(Some(Breach::Declaration(variable)));
            }
        }
        for condition in &rules.conditions {
            if !self.holds(condition, frame)? {
                return Ok(Some(Breach::Condition(condition)));
            }
        }
        Ok(None)
    }

    /// The mover's result by the first end line that holds, if one does.
    pub fn ending(
        &mut self,
        rules: &Rules,
        setting: &[Value],
        mover: Player,
    ) -> Result<Option<Outcome>> {
        for ending in &rules.endings {
            let holds = self.eval_with(&ending.condition, setting, mover, &[]);
            if holds.map_err(|error| in_setting(error, rules, setting))?.is_true() {
                return Ok(Some(ending.verdict.for_mover(mover)));
            }
        }
        Ok(None)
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
            if !go_on.map_err(|error| in_setting(error, rules, setting))? {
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
        effect.map_err(|error| in_setting(error, rules, setting))
    }
}

fn in_setting(error: Error, rules: &Rules, setting: &[Value]) -> Error {
    error.note(format!("in the position {}", rules.show_setting(setting)))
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
                breach.explain()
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
            MoveResult::End(outcome) => Some(Effect::End(*outcome)),
            MoveResult::If { condition, then, otherwise } => {
                let branch = if this.holds(condition, frame)? { then } else { otherwise };
                self.effect(this, branch, frame, by_chance)?
            }
            MoveResult::Go { position, again, score } => {
                let value = this.value(position, frame)?;
                let Some(to) = self.legal(this, value, by_chance, position)? else {
                    return Ok(None);
                };
                let score = score.as_ref().map_or(Ok(Int::ZERO), |score| this.int(score, frame))?;
                Some(Effect::Go { to, again: *again, score })
            }
            MoveResult::Split(list) => {
                let parts = this.value(list, frame)?;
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
