//! One turn of play in the terms of a search's engine: the value of an end, and each move.

use super::moves::{Moves, Shares, Step};
use super::search::Layout;
use crate::error::Result;
use crate::exact::Interval;
use crate::export::Request;
use crate::export::code::Language::*;
use crate::export::code::Level;
use crate::export::formula::sign;
use crate::export::translate::{Code, Shape, Translator};
use crate::rules::{CompareOp, Goal, Outcome, Player, Quantity, Verdict};

/// With chance a value is the first player's. In all other engines it is the mover's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Outcome,
    Length,
    Grundy,
    /// A score, or a payoff with the sign that the mover wants large.
    Score,
    Chance,
}

pub struct Turn<'a> {
    pub request: &'a Request,
    pub engine: Engine,
    pub layout: &'a Layout,
    /// The name of the list of moves.
    pub moves: String,
}

/// Whether this player is to move.
fn is_to_move(body: &Translator, player: Player) -> Code {
    if player == Player::Alice { body.alice.clone() } else { body.not(&body.alice) }
}

impl Turn<'_> {
    /// Whether the mover wants the payoff large.
    pub fn payoff_sign(&self, body: &Translator) -> Code {
        let is_alice = self.request.scope.rules.goal == Some(Goal::Maximize);
        is_to_move(body, if is_alice { Player::Alice } else { Player::Bob })
    }

    /// Whether the mover is the player whom a game of chance is about.
    fn is_first(&self, body: &Translator) -> Code {
        is_to_move(body, self.request.scope.mover)
    }

    /// The value of a game that ends with this outcome for the player whose turn it is.
    fn worth(&self, body: &mut Translator, outcome: Outcome) -> Result<Code> {
        let language = body.language;
        match (self.engine, self.request.quantity, outcome) {
            (Engine::Outcome | Engine::Length, ..) => Ok(language.small(sign(outcome).into())),
            (_, Quantity::Probability, Outcome::Win) => body.counted(self.is_first(body)),
            (_, Quantity::Probability, Outcome::Lose) => {
                body.counted(body.not(&self.is_first(body)))
            }
            _ => Ok(language.small(0)),
        }
    }

    /// The body of the closure.
    pub fn write(&self, body: &mut Translator, moves: &Moves) -> Result<()> {
        let (language, rules) = (body.language, moves.rules);
        for ending in &rules.endings {
            let holds = body.expression(&ending.condition)?;
            body.when(&holds, |body| {
                let value = match (&ending.payoff, ending.verdict) {
                    (Some(payoff), _) => {
                        let payoff = body.expression(payoff)?;
                        let payoff = body.narrowed(payoff);
                        let keeps_sign = self.engine == Engine::Chance;
                        if keeps_sign {
                            payoff
                        } else {
                            body.signed(self.payoff_sign(body), payoff)?
                        }
                    }
                    (None, Verdict::Mover(outcome)) => self.worth(body, outcome)?,
                    (None, Verdict::Winner(_)) if self.engine != Engine::Chance => {
                        let win = self.worth(body, Outcome::Win)?;
                        let wins = ending.verdict.for_mover(Player::Alice) == Outcome::Win;
                        body.signed(
                            is_to_move(body, if wins { Player::Alice } else { Player::Bob }),
                            win,
                        )?
                    }
                    (None, verdict) => {
                        let wins = verdict.for_mover(self.request.scope.mover) == Outcome::Win;
                        language
                            .small((wins && self.request.quantity == Quantity::Probability).into())
                    }
                };
                body.give(&value);
                Ok(())
            })?;
            if holds.truth() == Some(true) {
                return Ok(());
            }
        }
        // The list may begin with the moves of earlier positions.
        let list = Code::place(self.moves.clone(), Shape::Never.list(&Interval::NATURAL));
        let count = body.size(&list)?;
        let before = body.named("before", count.clone());
        moves.write(body, &mut |body, step, shares| match self.engine {
            Engine::Chance => self.branch(body, step, shares),
            _ => self.step(body, step),
        })?;
        if rules.goal.is_some() {
            let has_move = body.compare(CompareOp::Gt, count.clone(), before)?;
            body.require(&has_move, "a position has no move and no payoff");
        }
        if self.engine == Engine::Chance && self.request.quantity == Quantity::Length && !rules.solo
        {
            let has_no_choice = body.compare(CompareOp::Le, count, language.small(1))?;
            body.require(&has_no_choice, "two players with choices have no expected length");
        }
        let value = self.worth(body, rules.stuck())?;
        body.give(&value);
        Ok(())
    }

    /// The text of the position that a step leads to.
    fn target(&self, body: &mut Translator, to: &[Code], is_again: bool) -> Result<String> {
        let alice = if is_again { body.alice.clone() } else { body.not(&body.alice) };
        self.layout.packed(body, &alice, to)
    }

    fn push(&self, body: &mut Translator, list: &str, fields: &[&str]) {
        let fields = fields.join(", ");
        body.statement(body.language.pick(
            format!("{list}.push_back({{{fields}}})"),
            format!("{list}.append(({fields}))"),
            format!("{list}.push(({fields}))"),
        ));
    }

    fn step(&self, body: &mut Translator, step: Step) -> Result<()> {
        let language = body.language;
        let nowhere = language.pick("Position()", "None", "Position::default()").to_owned();
        let (to, sign, gain) = match step {
            Step::Go { to, .. } if self.engine == Engine::Grundy => {
                (self.target(body, &to, false)?, "1", language.small(1))
            }
            Step::Go { to, is_again, score } => {
                (self.target(body, &to, is_again)?, if is_again { "1" } else { "-1" }, score)
            }
            Step::End(_, score) if self.engine == Engine::Score => (nowhere, "0", score),
            Step::End(outcome, _) => (nowhere, "0", self.worth(body, outcome)?),
            Step::Part(part) => (self.target(body, &part, false)?, "1", language.small(0)),
            Step::Split => (nowhere, "0", language.small(1)),
            Step::Random => unreachable!("chance has an engine of its own"),
        };
        let (moves, gain) = (&self.moves, &gain.text.text);
        match language {
            Cpp => body.statement(format!("add_move({moves}, {to}, {sign}, {gain})")),
            Python | Rust => self.push(body, moves, &[&to, sign, gain]),
        }
        Ok(())
    }

    /// A step in a game of chance. One outside any `random` is a move with a single branch.
    fn branch(&self, body: &mut Translator, step: Step, shares: &Shares) -> Result<()> {
        let (language, quantity, moves) = (body.language, self.request.quantity, &self.moves);
        if shares.is_empty() {
            let wants_large = match quantity {
                Quantity::Length => language.truth(false),
                Quantity::Payoff => self.payoff_sign(body),
                _ => self.is_first(body),
            };
            let sign = body.signed(wants_large, language.small(1))?;
            self.push(body, moves, &[&sign.text.text, language.pick("{}", "[]", "Vec::new()")]);
        }
        let (to, score, outcome) = match step {
            Step::Go { to, is_again, score } => {
                (Some(self.target(body, &to, is_again)?), score, Outcome::Draw)
            }
            Step::End(outcome, score) => (None, score, outcome),
            Step::Random | Step::Part(_) | Step::Split => return Ok(()),
        };
        let gain = match quantity {
            Quantity::Length => language.small(1),
            Quantity::Probability => self.worth(body, outcome)?,
            _ => body.signed(self.is_first(body), score)?,
        };
        let real = |n: &str| format!("{}({n})", language.pick("Real", "Fraction", "Real::of"));
        let share = |(weight, total): &(Code, Code)| match language {
            Python => real(&format!("{}, {}", weight.text.text, total.text.text)),
            _ => format!("{} / {}", real(&weight.text.text), real(&total.text.text)),
        };
        let chance = if shares.is_empty() {
            real("1")
        } else {
            Vec::from_iter(shares.iter().map(share)).join(" * ")
        };
        let (list, to) = match (language, to) {
            (Cpp, Some(to)) => ("back().branches", format!("false, {to}")),
            (Cpp, None) => ("back().branches", "true, Position()".to_owned()),
            (Python, to) => ("", to.unwrap_or("None".to_owned())),
            (Rust, to) => {
                ("last_mut().unwrap().1", to.map_or("None".to_owned(), |to| format!("Some({to})")))
            }
        };
        let list =
            if language == Python { format!("{moves}[-1][1]") } else { format!("{moves}.{list}") };
        self.push(body, &list, &[&chance, &gain.text.at(Level::Choice), &to]);
        Ok(())
    }
}
