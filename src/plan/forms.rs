//! The canonical forms of one game's positions: by the general search, or where that would be
//! long by the board engine.

use std::sync::Arc;

use super::query::Method;
use super::thresholds::{KEPT_BOARDS, STEPS_BEFORE_SPECIALISING};
use crate::attempt::Attempt;
use crate::board::{self, Solver};
use crate::budget::Budget;
use crate::error::Result;
use crate::partisan::{Form, Forms, Imported};
use crate::rules::{Interpreter, Move, Player, Rules, Value};
use crate::search::{Engine, FormSearch};

/// For one setting of the parameters. All calls must bring the same [`Forms`].
pub struct Valuer {
    pub rules: Arc<Rules>,
    setting: Vec<Value>,
    method: Method,
    budget: Budget,
    search: FormSearch,
    /// The search's budget, by which it is stopped for a try with the board engine.
    counted: Budget,
    /// One for each shape of board that has needed it, the latest last.
    boards: Vec<(Box<dyn Solver>, Imported)>,
    /// Set once the board engine has declined a position.
    is_declined: bool,
    interpreter: Interpreter,
}

impl Valuer {
    pub fn new(rules: &Arc<Rules>, setting: &[Value], method: Method, budget: &Budget) -> Self {
        let engine = if method == Method::Plain { Engine::Plain } else { Engine::Compiled };
        let counted = budget.counted(budget.steps_left());
        Self {
            rules: Arc::clone(rules),
            setting: setting.to_vec(),
            method,
            budget: budget.clone(),
            search: FormSearch::new(rules, setting, engine, &counted),
            counted,
            boards: Vec::new(),
            is_declined: false,
            interpreter: Interpreter::new(budget),
        }
    }

    pub fn positions(&self) -> u64 {
        let on_boards = self.boards.iter().map(|(solver, _)| solver.work().0);
        self.search.positions() as u64 + on_boards.sum::<u64>()
    }

    pub fn moves(&mut self, position: &[Value], player: Player) -> Result<Vec<Move>> {
        let setting = self.rules.setting_at(&self.setting, position);
        match self.interpreter.ending(&self.rules, &setting, player)? {
            Some(_) => Ok(Vec::new()),
            None => self.interpreter.moves(&self.rules, &setting, player),
        }
    }

    /// Without `is_patient` it gives up on a game that is very long.
    pub fn form(
        &mut self,
        position: &[Value],
        forms: &mut Forms,
        is_patient: bool,
    ) -> Result<Form> {
        let may_ground = self.method != Method::Plain && !self.is_declined;
        if may_ground && board::may_suit(&self.rules, position) {
            if !self.boards.iter().any(|(solver, _)| solver.fits(position)) {
                self.counted.allow_steps(STEPS_BEFORE_SPECIALISING);
                let short = self.search.form(position, forms, false);
                if let Attempt::Done(form) = Attempt::of(short.map(Some))? {
                    return Ok(form);
                }
                self.ground(position);
            }
            let mut boards = self.boards.iter_mut().filter(|(solver, _)| solver.fits(position));
            let found = boards.next().and_then(|(solver, imported)| {
                solver.form(position).map(|(own, form)| forms.import(own, form, imported))
            });
            if let Some(form) = found {
                return Ok(form);
            }
            self.budget.check()?;
            self.boards.clear();
            self.is_declined = true;
        }
        self.counted.allow_steps(self.budget.steps_left());
        self.search.form(position, forms, is_patient)
    }

    fn ground(&mut self, position: &[Value]) {
        if self.boards.len() == KEPT_BOARDS {
            self.boards.remove(0);
        }
        let setting = self.rules.setting_at(&self.setting, position);
        let solver = board::solver(&self.rules, &setting, &self.budget);
        self.boards.extend(solver.map(|solver| (solver, Imported::default())));
    }
}
