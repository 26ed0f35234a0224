//! Single positions and sums: the plain search against the definition, and all else against it.

use std::collections::HashSet;

use super::case::{Case, Turn, budget};
use super::equation::Valuation;
use super::games::Game;
use super::grammar::Writer;
use super::{points, strategy};
use crate::error::Result;
use crate::exact::{Format, Int};
use crate::plan::{Answer, Basis, LISTED_MOVES, Method, Placed, Planner, Query, Status, Want};
use crate::rules::{Effect, Outcome, Player, Quantity};
use crate::search::{Engine, Score, Search, identity};
use crate::value::GameValue;

pub fn check(case: &Case, game: &Game, writer: &mut Writer) {
    let names: Vec<&str> = case.rules.variables.iter().map(|each| each.name.as_str()).collect();
    let disguised = Case::new(&game.disguised(&names, writer), case.mover);
    for quantity in case.quantities() {
        for _ in 0..3 {
            let turn = writer.pick(&case.turns);
            let placed = with_more_parts(case, &turn, writer);
            let can_count = !case.rules.traits.chance && quantity != Quantity::Payoff;
            let want = if can_count { Want::WinningMoves } else { Want::BestMove };
            let plain = case.plain(quantity, &placed, turn.1, want);
            let question = Question { case, quantity, placed: &placed, mover: turn.1, want, plain };
            if question
                .plain
                .as_ref()
                .is_err_and(|error| error.kind() == crate::ErrorKind::OutOfReach)
            {
                return;
            }
            question.ask_each_method();
            points::check(case, quantity, &turn);
            if let Ok(disguised) = &disguised {
                question.compare("other names and order", question.ask(disguised, Method::Auto));
            }
            if case.rules.traits.chance {
                question.ask_in_other_formats();
            } else {
                question.ask_compiled_search();
                question.check_definition(&turn);
                question.follow_best_moves(&turn, writer);
            }
        }
    }
}

pub fn check_batch(case: &Case, writer: &mut Writer) {
    let quantity = writer.pick(&case.quantities());
    let turns = (0..12).map(|_| writer.pick(&case.turns)).filter(|turn| turn.1 == case.mover);
    let starts: Vec<_> = turns.map(|turn| case.start(&case.placed(&turn.0))).collect();
    let values = |method: Method| -> Result<Vec<String>> {
        let format = case.comparable_format();
        let query = Query { format: format.clone(), ..case.query(quantity, case.mover, method) };
        let answers = Planner::new(&query)?
            .batch(&starts, Want::Value, &|_, answer| Ok(answer))
            .map_err(|(_, error)| error)?;
        answers.iter().map(|answer| answer.value.show(&format)).collect()
    };
    case.agree("batch", quantity.name(), &values(Method::Auto), &values(Method::Plain));
}

/// The position alone, or now and then in a sum.
pub fn with_more_parts(case: &Case, turn: &Turn, writer: &mut Writer) -> Placed {
    let mut placed = case.placed(&turn.0);
    while case.rules.check_sums().is_ok() && placed.parts.len() < 3 && writer.chance(20) {
        let (other, _) = writer.pick(&case.turns);
        let part = case.rules.position_of(&other);
        if case.rules.setting_at(&turn.0, &part) == other {
            placed.parts.push(part);
        }
    }
    placed
}

/// A question, with the answer that others are held to: as a rule the plain search's.
pub struct Question<'a> {
    pub case: &'a Case,
    pub quantity: Quantity,
    pub placed: &'a Placed,
    pub mover: Player,
    pub want: Want,
    pub plain: Result<Answer>,
}

impl Question<'_> {
    fn about(&self) -> String {
        self.case.describe(self.quantity, self.placed, self.mover)
    }

    pub fn ask(&self, case: &Case, method: Method) -> Result<Answer> {
        Planner::new(&case.query(self.quantity, self.mover, method))?
            .answer(&case.start(self.placed), self.want)
    }

    fn ask_each_method(&self) {
        for method in [Method::Search, Method::Auto] {
            let answer = self.ask(self.case, method);
            let comparison = match answer.as_ref().map(|answer| &answer.basis) {
                Ok(Basis::Theorem(_)) => "families",
                Ok(Basis::Computed { method: "table", .. }) => "solve by kernels",
                _ if self.case.rules.traits.chance => "chance",
                _ if self.placed.parts.len() > 1 => "sums",
                _ => "solve",
            };
            self.compare(comparison, answer);
        }
    }

    /// Values, and the winning moves if they were asked for.
    pub fn compare(&self, comparison: &str, answer: Result<Answer>) {
        if [&answer, &self.plain]
            .into_iter()
            .flatten()
            .any(|each| each.basis.status() == Status::Bounded)
        {
            return;
        }
        if let Ok(Answer { best: Some(best), parts, .. }) = &answer {
            assert!(best.part < parts.len(), "{comparison}: {}: a move from nowhere", self.about());
        }
        let gist = |answer: &Answer| {
            (
                answer.value.clone(),
                answer.winning.as_ref().map(|(count, _)| count.clone()),
                winning_set(answer),
            )
        };
        let gists =
            [&answer, &self.plain].map(|each| each.as_ref().map(gist).map_err(Clone::clone));
        self.case.agree(comparison, &self.about(), &gists[0], &gists[1]);
        if let (Ok(answer), Ok(plain)) = (&answer, &self.plain)
            && plain.outcome == Some(Outcome::Win)
            && let (Some(best), Some(winning)) = (&answer.best, winning_set(plain))
        {
            let is_winning = winning.contains(&(best.part, identity(&best.action.effect)));
            assert!(is_winning, "{comparison}: {}: {best:?} does not win", self.about());
        }
    }

    fn plain_value(&self) -> Result<GameValue> {
        self.plain.clone().map(|answer| answer.value)
    }

    fn ask_compiled_search(&self) {
        let Placed { setting, parts } = self.placed;
        let mut search = Search::new(&self.case.rules, setting, Engine::Compiled, &budget());
        let value = match self.quantity {
            Quantity::Grundy => parts
                .iter()
                .try_fold(0, |sum, part| Ok(sum ^ search.grundy(part)?))
                .map(|sum| GameValue::Nimber(sum.into())),
            Quantity::Length => search.length(parts, self.mover).map(|length| {
                length.map_or(GameValue::None, |length| GameValue::integer(self.quantity, length))
            }),
            Quantity::Score => search.score(&parts[0], self.mover).map(|score| match score {
                Score::None => GameValue::None,
                Score::Points(points) => GameValue::integer(self.quantity, points),
                Score::Infinite => GameValue::Infinite,
            }),
            Quantity::Payoff => search.payoff(&parts[0], self.mover).map(|payoff| {
                payoff.map_or(GameValue::None, |payoff| GameValue::integer(self.quantity, payoff))
            }),
            Quantity::Scores => search.scores(&parts[0], self.mover).map(GameValue::Pair),
            _ => search.outcome(parts, self.mover).map(GameValue::Outcome),
        };
        // Counting the winning moves looks further than the value does, and may fail there.
        let plain = self.case.plain(self.quantity, self.placed, self.mover, Want::Value);
        self.case.agree(
            "compiled search",
            &self.about(),
            &value,
            &plain.map(|answer| answer.value),
        );
    }

    /// Digits and residues are found by other means than fractions are.
    fn ask_in_other_formats(&self) {
        let Ok(value @ GameValue::Number(_)) = self.plain_value() else { return };
        for format in
            [Format::Digits(3), Format::Digits(12), Format::Modulo(Int::from(998_244_353))]
        {
            let query = Query {
                format: format.clone(),
                ..self.case.query(self.quantity, self.mover, Method::Auto)
            };
            let answer = Planner::new(&query)
                .and_then(|mut planner| planner.answer(&self.case.start(self.placed), Want::Value));
            let shown = answer.and_then(|answer| answer.value.show(&format));
            self.case.agree(
                "chance in digits and residues",
                &self.about(),
                &shown,
                &value.show(&format),
            );
        }
    }

    /// Each move is asked for afresh, as when a user runs the program once for each.
    fn follow_best_moves(&self, start: &Turn, writer: &mut Writer) {
        let is_won = self.plain.as_ref().is_ok_and(|plain| plain.outcome == Some(Outcome::Win));
        if !is_won || self.placed.parts.len() > 1 || writer.chance(50) {
            return;
        }
        let case = self.case;
        let method = writer.pick(&[Method::Auto, Method::Search, Method::Plain]);
        let want = writer.pick(&[Want::BestMove, Want::WinningMoves]);
        strategy::check(case, "best moves to the end", start, &mut |(setting, mover)| {
            let mut planner = Planner::new(&case.query(self.quantity, *mover, method)).ok()?;
            Some(
                planner.answer_in_play(&case.start(&case.placed(setting)), want).ok()?.best?.action,
            )
        });
    }

    fn check_definition(&self, turn: &Turn) {
        let (case, quantity) = (self.case, self.quantity);
        if matches!(quantity, Quantity::Outcome | Quantity::Grundy) && !case.rules.traits.scored {
            let valuation =
                Valuation { case, quantity, value: &|turn| case.plain_value(quantity, turn).ok() };
            if valuation.check(turn).is_some() {
                case.cover("plain search against the definition");
            }
            if let (Ok(answer), 1) = (&self.plain, self.placed.parts.len()) {
                valuation.check_moves(turn, answer);
            }
        }
    }
}

/// The winning moves, if all of them are listed.
fn winning_set(answer: &Answer) -> Option<HashSet<(usize, Effect)>> {
    let (_, listed) = answer.winning.as_ref().filter(|(count, _)| *count <= LISTED_MOVES.into())?;
    Some(listed.iter().map(|found| (found.part, identity(&found.action.effect))).collect())
}
