//! The steps of the induction: play ends, and the law reproduces itself across one move.

use super::script::{Script, exists};
use super::text::{Sort, and, apply, junction, number};
use super::turn::{Move, Turn};
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::Term;
use crate::prove::Prover;
use crate::rules::{Outcome, Quantity};

/// A weighted sum of the position, by its name, with a number that it is never below.
struct Rank(String, Option<String>);

fn any(operands: impl IntoIterator<Item = String>) -> String {
    junction("or", operands, "\n  ")
}

impl Script<'_> {
    pub fn induction(&mut self, turns: &[Turn], quantity: Quantity, budget: &Budget) -> Result<()> {
        let moves = turns.iter().map(|turn| self.define_turn(turn, quantity));
        let moves = moves.collect::<Result<Vec<_>>>()?;
        let ranks = self.define_ranks(budget)?;
        if quantity == Quantity::Grundy {
            self.remark("A value that some move should lead to.");
            self.text += "(declare-const wanted Int)\n";
        }
        self.never_fails()?;
        for (turn, moves) in turns.iter().zip(&moves) {
            let mover = turn.mover;
            let whose =
                if turns.len() > 1 { format!("With {mover} to move: ") } else { String::new() };
            let value = self.here(&self.own("value", mover), &[]);
            let goes_on = self.write(turn.goes_on, Sort::Bool, &[])?;
            self.termination(&whose, &goes_on, moves, &ranks);
            if turn.goes_on != Term::TRUE {
                let verdict = if quantity == Quantity::Grundy {
                    "0".to_owned()
                } else {
                    self.write(turn.verdict, Sort::Int, &[])?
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

    /// That no legal move has this value. A hint adds only a case of what the quantifier says.
    fn no_move_to(&self, moves: &[Move], value: &str) -> Vec<String> {
        let has_value = |each: &Move| format!("(= {} {value})", each.value);
        let mut conditions =
            vec![format!("(not {})", self.some_move(moves, |each| Some(has_value(each))))];
        for each in moves {
            let denial = format!("(not (and {} {}))", each.allowed, has_value(each));
            let case = |hint| format!("(let (({} {hint})) {denial})", each.choices[0].0);
            conditions.extend(each.hints.iter().map(case));
        }
        conditions
    }

    /// That some legal move has a property. `None` leaves a move out.
    fn some_move(&self, moves: &[Move], property: impl Fn(&Move) -> Option<String>) -> String {
        any(moves.iter().filter_map(|each| {
            Some(exists(&each.choices, and([each.allowed.clone(), property(each)?])))
        }))
    }

    fn never_fails(&mut self) -> Result<()> {
        let mut failures = Vec::new();
        for line in std::mem::take(&mut self.failures) {
            failures.push(exists(&self.choices(line.loops.len()), and(self.offered(&line)?)));
        }
        if !failures.is_empty() {
            let title =
                "Neither the rules nor the law stop with an error, such as an index out of range.";
            self.never(title, vec![any(failures)]);
        }
        Ok(())
    }

    fn define_ranks(&mut self, budget: &Budget) -> Result<Vec<Rank>> {
        let hint = Prover::new(self.scope).ranks(budget);
        let hint = hint.map_err(|error| error.note("an induction needs a reason why play ends"))?;
        self.remark("Sums that show that play ends.");
        let mut ranks = Vec::new();
        for (place, weights) in (1..).zip(hint) {
            let coordinates = self.scope.rules.state.iter().map(|&at| self.inputs.term(at));
            let coordinates = coordinates.collect::<Result<Vec<_>>>()?;
            let sum = self.inputs.ir.terms.combine(0, coordinates.into_iter().zip(weights));
            let name = format!("rank.{place}");
            let body = self.write(sum, Sort::Int, &[])?;
            self.define(&name, &[], Sort::Int, &body);
            ranks.push(Rank(name, self.inputs.ir.terms.range(sum).low().map(number)));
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
                self.here(name, &[])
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
            let title = format!("{whose}{name} cannot fall for ever.");
            let rank = self.here(name, &[]);
            if let Some(floor) = floor {
                self.never(&title, vec![format!("(< {rank} {floor})")]);
                continue;
            }
            let falls =
                self.some_move(moves, |each| Some(self.lowers(each.target.as_ref()?, ranks, at)));
            let below = and([
                self.here("legal", &[]),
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
            self.some_move(moves, |each| Some(format!("({relation} {} {other})", each.value)))
        };
        if quantity == Quantity::Grundy {
            return vec![
                ("No value is negative.", vec![format!("(< {value} 0)")]),
                ("No move keeps the value.", vec![some("=", value)]),
                (
                    "Every smaller value is one move away.",
                    [
                        vec![format!("(and (<= 0 wanted) (< wanted {value}))")],
                        self.no_move_to(moves, "wanted"),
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
                [vec![needs_a_move], self.no_move_to(moves, value)].concat(),
            ),
        ]
    }
}
