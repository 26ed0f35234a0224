//! Which features of the language a game uses, and so which values it has.

use super::{Expr, ExprKind, MoveResult, Outcome, Quantity, Rules, Traits, Verdict};
use crate::error::{Error, Result};

impl MoveResult {
    /// This result and all inside it.
    pub fn parts(&self) -> Vec<&MoveResult> {
        let inner = match self {
            Self::Random { result, .. } => result.parts(),
            Self::If { then, otherwise, .. } => [then.parts(), otherwise.parts()].concat(),
            Self::Go { .. } | Self::Split(_) | Self::End(..) => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    /// The same result, with a choice between positions written as one between results.
    pub fn branched(&self) -> Self {
        match self {
            Self::Go {
                position: Expr { kind: ExprKind::If(condition, then, otherwise), .. },
                again,
                score,
            } => {
                let go = |position: &Expr| {
                    Self::Go { position: position.clone(), again: *again, score: score.clone() }
                        .branched()
                        .into()
                };
                Self::If {
                    condition: Expr::clone(condition),
                    then: go(then),
                    otherwise: go(otherwise),
                }
            }
            Self::If { condition, then, otherwise } => Self::If {
                condition: condition.clone(),
                then: then.branched().into(),
                otherwise: otherwise.branched().into(),
            },
            other => other.clone(),
        }
    }

    pub fn own_expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Go { position, score, .. } => [position].into_iter().chain(score).collect(),
            Self::Split(expr) | Self::If { condition: expr, .. } => vec![expr],
            Self::Random { loops, weight, .. } => {
                loops.iter().map(|each| &each.list).chain(weight).collect()
            }
            Self::End(_, score) => score.iter().collect(),
        }
    }
}

impl Rules {
    /// Every outermost expression that play evaluates: bounds, `where`, end and move lines.
    pub fn expressions(&self) -> Vec<&Expr> {
        let bounds = self.variables.iter().flat_map(|each| each.low.iter().chain(&each.high));
        let mut all: Vec<&Expr> = bounds.chain(&self.conditions).collect();
        for ending in &self.endings {
            all.extend([&ending.condition].into_iter().chain(&ending.payoff));
        }
        for line in &self.moves {
            all.extend(line.loops.iter().map(|each| &each.list).chain(&line.guard));
            all.extend(line.result.parts().into_iter().flat_map(MoveResult::own_expressions));
        }
        all
    }

    pub(super) fn find_traits(&self) -> Traits {
        let mut traits = Traits::default();
        for result in self.moves.iter().flat_map(|line| line.result.parts()) {
            match result {
                MoveResult::Go { again, score, .. } => {
                    traits.again |= again;
                    traits.scored |= score.is_some();
                }
                MoveResult::Split(parts) => {
                    traits.splits = true;
                    traits.splits_into_copies |= parts.has_copies();
                }
                MoveResult::End(_, score) => {
                    traits.ending_moves = true;
                    traits.scored |= score.is_some();
                }
                MoveResult::Random { .. } => traits.chance = true,
                MoveResult::If { .. } => {}
            }
        }
        for ending in &self.endings {
            let loses = ending.verdict == Verdict::Mover(Outcome::Lose);
            traits.lose_lines |= loses;
            traits.other_end_lines |= !loses;
            traits.partisan |= matches!(ending.verdict, Verdict::Winner(_));
        }
        traits.scored |= self.goal.is_some();
        traits.partisan |= self.goal.is_some();
        let names_a_player = |expr: &&Expr| expr.contains(|kind| *kind == ExprKind::Alice);
        traits.partisan |= self.expressions().iter().any(names_a_player);
        traits
    }

    /// The value that a question is about unless it names another.
    pub fn own_quantity(&self) -> Quantity {
        match self.ask {
            Some(asked) => asked,
            None if self.goal.is_some() => Quantity::Payoff,
            None if self.traits.scored => Quantity::Score,
            None if self.traits.chance => Quantity::Probability,
            None => Quantity::Outcome,
        }
    }

    /// Whether a line of the rules can end the game in a draw.
    pub fn can_draw(&self) -> bool {
        let mut results = self.moves.iter().flat_map(|line| line.result.parts());
        results.any(|result| matches!(result, MoveResult::End(Outcome::Draw, ..)))
            || self.endings.iter().any(|ending| ending.verdict == Verdict::Mover(Outcome::Draw))
    }

    /// Whether positions have Grundy values, provided that play always ends.
    pub fn has_grundy(&self) -> bool {
        self.grundy_obstacle().is_none()
    }

    fn grundy_obstacle(&self) -> Option<&'static str> {
        let Traits { partisan, again, .. } = self.traits;
        let obstacles =
            [(self.misere, "`misere`"), (partisan, "`alice` or `bob`"), (again, "`again`")];
        first_true(&obstacles).or_else(|| self.sum_obstacle())
    }

    /// Whether positions have canonical forms, provided that no sequence of moves is endless.
    pub fn has_forms(&self) -> bool {
        self.form_obstacle().is_none()
    }

    fn form_obstacle(&self) -> Option<&'static str> {
        let obstacles = [(self.misere, "`misere`"), (self.traits.again, "`again`")];
        first_true(&obstacles).or_else(|| self.sum_obstacle())
    }

    fn sum_obstacle(&self) -> Option<&'static str> {
        let traits = self.traits;
        first_true(&[
            (self.goal.is_some(), "`maximize` or `minimize`"),
            (self.solo, "`solo`"),
            (traits.chance, "`random`"),
            (traits.scored, "`score`"),
            (traits.other_end_lines, "an end line other than `lose if`"),
            (traits.ending_moves, "a move whose result is `win`, `lose` or `draw`"),
            (self.misere && traits.lose_lines, "`misere` together with `lose if`"),
        ])
    }

    /// Refuses a value that the rules do not define. Cycles can rule out more, during a search.
    pub fn check_quantity(&self, quantity: Quantity) -> Result<()> {
        let Traits { chance, scored, .. } = self.traits;
        let reason = match quantity {
            Quantity::Payoff if self.goal.is_some() => return Ok(()),
            Quantity::Payoff => "has no `maximize` or `minimize` line".to_owned(),
            _ if self.goal.is_some() => "ends with a payoff".to_owned(),
            Quantity::Outcome | Quantity::Scores | Quantity::Class if chance => {
                "uses `random`".to_owned()
            }
            Quantity::Class if self.solo => "uses `solo`".to_owned(),
            _ if quantity.needs_forms() => match self.form_obstacle() {
                Some(obstacle) => format!("uses {obstacle}"),
                None => return Ok(()),
            },
            Quantity::Length if scored => "uses `score`".to_owned(),
            Quantity::Probability if !chance => "has no `random` move".to_owned(),
            Quantity::Score | Quantity::Scores if !scored => "has no `score`".to_owned(),
            Quantity::Grundy => match self.grundy_obstacle() {
                Some(obstacle) => format!("uses {obstacle}"),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        let fallback = Rules { ask: None, ..self.clone() }.own_quantity();
        Err(Error::input(format!("`{}` is not defined: this game {reason}", quantity.name()))
            .help(format!("ask for `{}` instead", fallback.name())))
    }

    /// Refuses rules under which a sum of parts has no meaning.
    pub fn check_sums(&self) -> Result<()> {
        match self.sum_obstacle() {
            Some(obstacle) => Err(Error::input(format!(
                "a sum of parts is not defined: this game uses {obstacle}"
            ))),
            None => Ok(()),
        }
    }
}

fn first_true(cases: &[(bool, &'static str)]) -> Option<&'static str> {
    cases.iter().find(|(holds, _)| *holds).map(|&(_, text)| text)
}
