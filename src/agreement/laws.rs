//! Proved laws: against search where that reaches, and against the definition far beyond.

use std::sync::Arc;
use std::time::Duration;

use super::case::{Case, Turn, budget, interpreter, some_moves, targets};
use super::equation::Valuation;
use super::grammar::Writer;
use super::searches::Question;
use super::strategy;
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::guess::{self, Goal};
use crate::plan::{Answer, Method, Placed, Reading, Want};
use crate::prove::{Guide, Law};
use crate::prove::{Judgement, Prover};
use crate::rules::{Claim, Domain, Outcome, Quantity, Scope, Slot, Statement, Value};
use crate::value::GameValue;

/// Most laws of such small games take far less, and most games that take more have none.
pub const LAW_TIME: Duration = Duration::from_millis(250);

/// A proved law that was found for a random scope.
pub struct Proved<'a> {
    pub case: &'a Case,
    pub scope: Scope,
    pub quantity: Quantity,
    pub law: Arc<Law>,
}

/// The integers of the state are free unless they have a default, and the parameters may be.
pub fn random_scope(case: &Case, writer: &mut Writer) -> Scope {
    let mut scope = Scope { mover: case.mover, ..Scope::new(&case.rules) };
    for (at, variable) in case.rules.variables.iter().enumerate() {
        if !variable.is_state && (variable.domain != Domain::Int || writer.chance(50)) {
            scope.slots[at] = Slot::Fixed(case.turns[0].0[at].clone());
        } else if variable.domain == Domain::Int && writer.chance(30) {
            scope.slots[at] = Slot::Free;
        }
    }
    scope
}

pub fn find<'a>(case: &'a Case, writer: &mut Writer) -> Option<Proved<'a>> {
    let (rules, scope) = (&case.rules, random_scope(case, writer));
    if rules.traits.chance || rules.traits.scored || scope.free().is_empty() {
        return None;
    }
    let quantity = match writer.rng.u8(..10) {
        0..4 if rules.has_grundy() => Quantity::Grundy,
        _ => Quantity::Outcome,
    };
    let prover = Prover::new(&scope);
    if prover.reach(quantity, &budget().slice(LAW_TIME)).is_ok() || prover.has_sandwich(quantity) {
        judge_random_claim(case, &prover, writer);
    } else if writer.chance(if scope.free().len() == 1 { 70 } else { 96 }) {
        return None;
    }
    let goal = Goal { formula: writer.chance(50), conjecture: false };
    let law = guess::find(&scope, quantity, goal, &budget().slice(LAW_TIME)).ok()?;
    case.cover(&format!("laws: {}", law.proof().expect("no conjecture was wished for").method()));
    Some(Proved { case, scope, quantity, law: Arc::new(law) })
}

/// A claim about a few positions is often true, and so is tried both ways.
fn judge_random_claim(case: &Case, prover: &Prover, writer: &mut Writer) -> Option<()> {
    let template = writer.pick(&[
        "lose iff {test} when {rarely}",
        "win iff {test} when {rarely}",
        "grundy == {linear} when {rarely}",
        "lose iff {bool}",
        "length == {linear} when {rarely}",
    ]);
    let (text, rules) = (writer.write(template), &case.rules);
    let claim = rules.claim(&text).ok()?;
    let truth = |setting: &[Value]| is_true_at(case, &claim, &(setting.to_vec(), case.mover));
    match prover.prove(&claim, &budget().slice(LAW_TIME)) {
        Judgement::Proved(_) => {
            let is_meant = |(setting, _): &&Turn| {
                let free: Vec<Value> =
                    prover.scope().free().iter().map(|&at| setting[at].clone()).collect();
                prover
                    .scope()
                    .setting(&free, &mut interpreter())
                    .is_ok_and(|meant| meant == *setting)
            };
            for (setting, _) in case.turns.iter().filter(is_meant) {
                assert_ne!(
                    truth(setting),
                    Some(false),
                    "`{text}` is proved, but false at {}",
                    rules.show_setting(setting)
                );
            }
            case.cover("claims proved");
        }
        Judgement::Refuted(found) => {
            let (setting, shown) = (&found.setting, rules.show_setting(&found.setting));
            assert!(
                interpreter().is_legal(rules, setting).ok()?,
                "`{text}` is refuted at the illegal {shown}"
            );
            case.turns.iter().find(|(reached, _)| reached == setting)?;
            assert!(!truth(setting)?, "`{text}` is refuted at {shown}, where it is true");
            case.cover("claims refuted");
        }
        Judgement::Unknown(_) => {}
    }
    Some(())
}

fn is_true_at(case: &Case, claim: &Claim, turn: &Turn) -> Option<bool> {
    let eval = |expr| interpreter().eval(expr, &turn.0).ok();
    if claim.when.as_ref().map_or(Some(false), |when| Some(!eval(when)?.is_true()))? {
        return Some(true);
    }
    let (value, formula) = (case.plain_value(claim.quantity(), turn).ok()?, eval(claim.formula())?);
    Some(match claim.statement {
        Statement::Iff(outcome, _) => (value == GameValue::Outcome(outcome)) == formula.is_true(),
        _ => value == GameValue::integer(claim.quantity(), formula.int().clone()),
    })
}

impl Proved<'_> {
    fn answer(
        &self,
        quantity: Quantity,
        placed: &Placed,
        turn: &Turn,
        want: Want,
    ) -> Result<Option<Answer>> {
        let query = self.case.query(quantity, turn.1, Method::Auto);
        let time = if want == Want::Value { Budget::new() } else { budget().slice(LAW_TIME) };
        let mut guide = Guide::new(&self.law, &time);
        let reading = Reading::new(&query, placed, &mut guide)?;
        reading.map(|reading| reading.answer(want, &mut guide)).transpose()
    }

    pub fn value(&self, quantity: Quantity, turn: &Turn) -> Option<GameValue> {
        // The solver uses no law here, but `law` prints one if no split is ever made.
        if self.case.rules.traits.splits && !self.case.rules.has_grundy() {
            let value = self.law.value_at(quantity, &turn.0, turn.1, &mut interpreter());
            return value.expect("a proved law has a value");
        }
        let answer = self.answer(quantity, &self.case.placed(&turn.0), turn, Want::Value);
        Some(answer.unwrap_or_else(|error| panic!("a proved law has no value: {error}"))?.value)
    }

    pub fn check(&self, writer: &mut Writer) {
        let (case, quantity) = (self.case, self.quantity);
        for turn in &case.turns {
            if let Some(value) = self.value(quantity, turn) {
                let about = case.describe(quantity, &case.placed(&turn.0), turn.1);
                case.agree("laws: values", &about, &Ok(value), &case.plain_value(quantity, turn));
            }
        }
        for _ in 0..4 {
            let (turn, want) = (writer.pick(&case.turns), Want::WinningMoves);
            let (placed, mover) = (&case.placed(&turn.0), turn.1);
            if let Some(answer) = self.answer(quantity, placed, &turn, want).transpose() {
                let plain = case.plain(quantity, placed, mover, want);
                Question { case, quantity, placed, mover, want, plain }
                    .compare("laws: moves", answer);
            }
            if self.value(Quantity::Outcome, &turn) == Some(GameValue::Outcome(Outcome::Win)) {
                strategy::check(case, "laws: best moves to the end", &turn, &mut |turn| {
                    let answer = self.answer(quantity, &case.placed(&turn.0), turn, Want::BestMove);
                    Some(answer.ok()??.best?.action)
                });
            }
        }
        let limit = Int::from([400, 30, 8, 4, 3][self.scope.free().len() - 1]);
        if let Some(turn) = self.far_turn(writer, &limit) {
            let (placed, mover, want) = (&case.placed(&turn.0), turn.1, Want::WinningMoves);
            let by_law = self.answer(quantity, placed, &turn, want).transpose();
            if let Some(plain) = by_law.filter(Result::is_ok) {
                let question = Question { case, quantity, placed, mover, want, plain };
                question.compare(
                    "laws: against kernels and search",
                    question.ask(case, Method::Search),
                );
            }
        }
        for round in 0..24 {
            if let Some(turn) = self.far_turn(writer, &Int::from(10).pow(31)) {
                self.check_far(&turn, round < 3);
            }
        }
    }

    /// A random legal setting of the scope, whose free values are at most `limit` in size.
    pub fn far_turn(&self, writer: &mut Writer, limit: &Int) -> Option<Turn> {
        let (near, _) = writer.pick(&self.case.turns);
        let mut far = || {
            let size = writer.pick(&[
                "{modulus}{digit}",
                "{small}{digit}{digit}",
                "1{digit}{digit}{digit}",
                "{huge}",
                "{huge}",
                "{small}{digit}7 ** {modulus}",
            ]);
            let size =
                crate::rules::constant("size", &writer.write(size), &budget()).expect("a number");
            (size, writer.rng.u8(..5), writer.rng.i64(-9..=9))
        };
        let (shared, ..) = far();
        let mut value = |at: usize| match (&near[at], far()) {
            (Value::Int(n), (own, kind, offset)) => {
                let chosen = [n, &own, &own, &shared, &(&shared * 2)][usize::from(kind)]
                    + Int::from(offset * i64::from(kind > 0));
                Value::Int(chosen.clamp(-limit, limit.clone()))
            }
            (other, _) => other.clone(),
        };
        let free: Vec<Value> = self.scope.free().into_iter().map(&mut value).collect();
        let setting = self.scope.setting(&free, &mut interpreter()).ok()?;
        interpreter()
            .is_legal(&self.case.rules, &setting)
            .ok()?
            .then_some((setting, self.scope.mover))
    }

    fn check_far(&self, turn: &Turn, with_moves: bool) -> Option<()> {
        let (case, rules) = (self.case, &self.case.rules);
        let by_grundy = rules.traits.splits && rules.has_grundy();
        let quantity = if by_grundy { Quantity::Grundy } else { self.quantity };
        let valuation = Valuation { case, quantity, value: &|turn| self.value(quantity, turn) };
        self.value(self.quantity, turn).expect("a law covers the scope that it was found for");
        if let Ok(None) = interpreter().ending(rules, &turn.0, turn.1) {
            some_moves(rules, turn, 20)
                .unwrap_or_else(|error| panic!("a law is proved of rules that fail: {error}"));
        }
        valuation.check(turn)?;
        case.cover("laws: values far out");
        with_moves.then_some(())?;
        let ask = |want| self.answer(quantity, &case.placed(&turn.0), turn, want).ok().flatten();
        let answer = ask(Want::WinningMoves).or_else(|| ask(Want::BestMove))?;
        valuation.check_moves(turn, &answer)?;
        case.cover("laws: moves far out");
        // Lost positions are too rare to be met by chance, but a winning move leads to one.
        let best = answer.best.filter(|_| answer.outcome == Some(Outcome::Win))?;
        for (to, again) in targets(&best.action.effect) {
            let next = (rules.setting_at(&turn.0, to), rules.next_mover(turn.1, again));
            assert!(
                interpreter().is_legal(rules, &next.0).ok()?,
                "{best:?} leads to an illegal position"
            );
            valuation.check(&next);
        }
        Some(())
    }
}
