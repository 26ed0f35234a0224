//! The steps of the induction: play ends, and the law reproduces itself across one move.

use super::text::{and, apply, junction, number};
use super::turn::{Effect, Turn};
use super::{Residue, Script, any, exists};
use crate::budget::Budget;
use crate::error::{Result, abridged};
use crate::export::formula::sign;
use crate::export::scalar::Term;
use crate::prove::Prover;
use crate::rules::{ArithOp, Outcome, Player, Quantity};

/// A step of a turn, as text.
struct Move {
    choices: usize,
    /// That it is legal.
    allowed: String,
    /// The inputs in the position that it leads to, unless it ends the game.
    target: Option<Vec<String>>,
    /// The mover's outcome after it, or the Grundy value that it leads to.
    worth: String,
    /// If it makes one choice, values of that which are worth a solver's try.
    hints: Vec<String>,
}

/// A weighted sum of the position, by its name, with a number that it is never below.
struct Rank(String, Option<String>);

impl<'a> Script<'a> {
    /// The turn of each player whose rules differ, the first mover's first.
    pub fn turns(&self) -> Result<Vec<(Player, Turn<'a>)>> {
        let (rules, first) = (&self.scope.rules, self.scope.mover);
        let movers = [first, first.other()]
            .into_iter()
            .take(if rules.traits.partisan && !rules.solo { 2 } else { 1 });
        movers
            .map(|mover| {
                Ok((mover, Turn::new(rules, mover, &self.translator, self.constants.len())?))
            })
            .collect()
    }

    pub fn induction(
        &mut self,
        turns: &[(Player, Turn)],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<()> {
        let mut moves = Vec::new();
        for (mover, turn) in turns {
            moves.push(self.define_turn(*mover, turn, quantity)?);
        }
        let ranks = self.define_ranks(budget)?;
        if quantity == Quantity::Grundy {
            self.remark("A value that some move should lead to.");
            self.text += "(declare-const wanted Int)\n";
        }
        self.never_fails()?;
        for ((mover, turn), moves) in turns.iter().zip(&moves) {
            let whose =
                if turns.len() > 1 { format!("With {mover} to move: ") } else { String::new() };
            let value = self.here(&self.own("value", *mover), 0);
            let goes_on = self.write(&turn.goes_on)?;
            self.termination(&whose, &goes_on, moves, &ranks);
            if turn.goes_on.truth() != Some(true) {
                let verdict = if quantity == Quantity::Grundy {
                    "0".to_owned()
                } else {
                    self.write(&turn.verdict)?
                };
                let conditions =
                    vec![format!("(not {goes_on})"), format!("(distinct {value} {verdict})")];
                self.never(
                    &format!("{whose}The law is right where an end line holds."),
                    conditions,
                );
            }
            for (title, conditions) in self.equation(&value, moves, quantity) {
                self.never(
                    &format!("{whose}{title}"),
                    [vec![goes_on.clone()], conditions].concat(),
                );
            }
        }
        Ok(())
    }

    fn define_turn(&mut self, mover: Player, turn: &Turn, quantity: Quantity) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        for (at, step) in turn.steps.iter().enumerate() {
            if at == 0 || !std::ptr::eq(step.line, turn.steps[at - 1].line) {
                self.remark(&abridged(step.line.span.text(), 200));
            }
            let (target, worth) = match &step.effect {
                Effect::End(outcome) => (None, number(&sign(*outcome).into())),
                Effect::Go(position, next) => {
                    let target =
                        self.inputs_at(position).map_err(|error| error.at(&step.line.span))?;
                    let value = apply(&self.own("value", *next), &target);
                    let is_opponents = quantity == Quantity::Outcome && *next != mover;
                    (Some(target), if is_opponents { format!("(- {value})") } else { value })
                }
            };
            let offered = self.write(&step.offered).map_err(|error| error.at(&step.line.span))?;
            let name = self.own(&format!("move.{}", at + 1), mover);
            let is_legal = target.iter().map(|target| apply("legal", target));
            self.define(
                &name,
                step.ends.len(),
                "Bool",
                &and([offered].into_iter().chain(is_legal)),
            );
            let hints = match &step.ends[..] {
                [[low, high]] if !self.residues.is_empty() => self.hints(low, high, quantity)?,
                _ => Vec::new(),
            };
            moves.push(Move {
                hints,
                choices: step.ends.len(),
                allowed: self.here(&name, step.ends.len()),
                target,
                worth,
            });
        }
        Ok(moves)
    }

    /// Solvers are slow to find a choice that must meet a large modulus. The likely ones are the
    /// ends of its range, and those that bring a remainder in the law to a telling value.
    fn hints(&self, low: &Term, high: &Term, quantity: Quantity) -> Result<Vec<String>> {
        let mut hints = vec![self.write(low)?, self.write(high)?];
        for Residue { dividend, modulus, goal } in &self.residues {
            let goal =
                if quantity == Quantity::Grundy { "wanted".to_owned() } else { number(goal) };
            let dividend = self.write(dividend)?;
            hints.push(format!("(mod (- {dividend} {goal}) {modulus})"));
            hints.push(format!("(mod (- {goal} {dividend}) {modulus})"));
        }
        Ok(hints)
    }

    /// That no legal move is worth this. A hint adds only a case of what the quantifier says.
    fn no_move_worth(&self, moves: &[Move], worth: &str) -> Vec<String> {
        let is_worth = |each: &Move| format!("(= {} {worth})", each.worth);
        let mut conditions =
            vec![format!("(not {})", self.some_move(moves, |each| Some(is_worth(each))))];
        for each in moves {
            let (choice, denial) = (
                self.inputs.get(self.constants.len()),
                format!("(not (and {} {}))", each.allowed, is_worth(each)),
            );
            conditions.extend(
                each.hints
                    .iter()
                    .filter_map(|hint| Some(format!("(let (({} {hint})) {denial})", choice?))),
            );
        }
        conditions
    }

    /// The inputs with the same parameters and another position.
    fn inputs_at(&self, position: &[Term]) -> Result<Vec<String>> {
        let input = |(at, name): (usize, &String)| match self
            .scope
            .rules
            .state
            .iter()
            .position(|&each| each == at)
        {
            Some(place) => self.write(&position[place]),
            None => Ok(name.clone()),
        };
        self.scope.free().into_iter().zip(&self.inputs).map(input).collect()
    }

    /// That some legal move has a property. `None` leaves a move out.
    fn some_move(&self, moves: &[Move], property: impl Fn(&Move) -> Option<String>) -> String {
        any(moves.iter().filter_map(|each| {
            Some(exists(&self.choices(each.choices), and([each.allowed.clone(), property(each)?])))
        }))
    }

    fn never_fails(&mut self) -> Result<()> {
        let fails = self.translator.terms.any(self.translator.failures.take());
        if fails.truth() != Some(false) {
            let choices = self.choices(self.inputs.len() - self.constants.len());
            let title =
                "Neither the rules nor the law stop with an error, such as an index out of range.";
            self.never(title, vec![exists(&choices, self.write(&fails)?)]);
        }
        Ok(())
    }

    fn define_ranks(&mut self, budget: &Budget) -> Result<Vec<Rank>> {
        let hint = Prover::new(self.scope).ranks(budget);
        let hint = hint.map_err(|error| error.note("an induction needs a reason why play ends"))?;
        self.remark("Sums that show that play ends.");
        let mut ranks = Vec::new();
        for (place, weights) in (1..).zip(hint) {
            let (terms, setting) = (&self.translator.terms, &self.translator.setting);
            let sum = self.scope.rules.state.iter().zip(weights).fold(
                terms.number(0),
                |sum, (&at, weight)| {
                    let coordinate = terms.count(&terms.integer(&setting[at]));
                    terms.arith(
                        ArithOp::Add,
                        &sum,
                        &terms.arith(ArithOp::Mul, &terms.number(weight), &coordinate),
                    )
                },
            );
            let name = format!("rank.{place}");
            self.define(&name, 0, "Int", &self.write(&sum)?);
            ranks.push(Rank(name, sum.range.low().map(number)));
        }
        Ok(ranks)
    }

    /// That the move keeps the ranks before this one, and lowers this one.
    fn lowers(&self, target: &[String], ranks: &[Rank], at: usize) -> String {
        and(ranks[..=at].iter().enumerate().map(|(place, Rank(name, _))| {
            format!(
                "({} {} {})",
                if place < at { "=" } else { "<" },
                apply(name, target),
                self.here(name, 0)
            )
        }))
    }

    fn termination(&mut self, whose: &str, goes_on: &str, moves: &[Move], ranks: &[Rank]) {
        let stays = self.some_move(moves, |each| {
            let target = each.target.as_ref()?;
            Some(format!(
                "(not {})",
                junction("or", (0..ranks.len()).map(|at| self.lowers(target, ranks, at)), " ")
            ))
        });
        let order = if ranks.len() > 1 { "ranks, in dictionary order" } else { "rank" };
        self.never(
            &format!("{whose}Every move lowers the {order}."),
            vec![goes_on.to_owned(), stays],
        );
        for (at, Rank(name, floor)) in ranks.iter().enumerate() {
            let (title, rank) =
                (format!("{whose}{name} cannot fall for ever."), self.here(name, 0));
            if let Some(floor) = floor {
                self.never(&title, vec![format!("(< {rank} {floor})")]);
                continue;
            }
            let falls =
                self.some_move(moves, |each| Some(self.lowers(each.target.as_ref()?, ranks, at)));
            let below = and([
                self.here("legal", 0),
                goes_on.to_owned(),
                format!("(< {rank} bound)"),
                falls,
            ]);
            let state = self.scope.free().into_iter().zip(&self.constants);
            let state: Vec<_> = state
                .filter(|(at, _)| self.scope.rules.variables[*at].is_state)
                .map(|pair| pair.1.clone())
                .collect();
            self.unsatisfiable(
                &title,
                vec![format!("(forall ((bound Int)) {})", exists(&state, below))],
            );
        }
    }

    /// What must never be so where the game goes on, each with its title.
    fn equation(
        &self,
        value: &str,
        moves: &[Move],
        quantity: Quantity,
    ) -> Vec<(&'static str, Vec<String>)> {
        let some = |relation: &str, other: &str| {
            self.some_move(moves, |each| Some(format!("({relation} {} {other})", each.worth)))
        };
        if quantity == Quantity::Grundy {
            return vec![
                ("No value is negative.", vec![format!("(< {value} 0)")]),
                ("No move keeps the value.", vec![some("=", value)]),
                (
                    "Every smaller value is one move away.",
                    [
                        vec![format!("(and (<= 0 wanted) (< wanted {value}))")],
                        self.no_move_worth(moves, "wanted"),
                    ]
                    .concat(),
                ),
            ];
        }
        let needs_a_move = match self.scope.rules.stuck() {
            Outcome::Win => {
                any([format!("(< {value} 1)"), self.some_move(moves, |_| Some("true".to_owned()))])
            }
            _ => format!("(> {value} (- 1))"),
        };
        vec![
            ("No move does better than the law says.", vec![some(">", value)]),
            (
                "What the law promises, a move achieves, or else having none does.",
                [vec![needs_a_move], self.no_move_worth(moves, value)].concat(),
            ),
        ]
    }
}
