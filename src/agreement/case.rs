//! One random game under test: its positions, and what the plain interpreter makes of them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use super::games::Game;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::{Format, Int};
use crate::plan::{Answer, Bindings, Grid, Method, Placed, Planner, Query, Start, Want};
use crate::rules::{
    Effect, Interpreter, Move, Player, Position, Quantity, Rules, Scope, Slot, Value,
};
use crate::value::GameValue;

/// A game whose table reaches more positions than this is dropped.
const MOST_POSITIONS: usize = 1500;
const MOST_MOVES: usize = 300;

/// A legal setting, and who moves in it.
pub type Turn = (Vec<Value>, Player);

pub struct Case {
    pub rules: Arc<Rules>,
    pub bindings: Bindings,
    pub grid: Grid,
    /// Who moves first in the grid's cells.
    pub mover: Player,
    /// All that play reaches from the grid.
    pub turns: Vec<Turn>,
    /// Whether the rules meet a run-time error on the way.
    pub fails: bool,
    pub covered: RefCell<BTreeSet<String>>,
    plain: RefCell<HashMap<(Quantity, Player), Planner>>,
}

/// A budget that a small game does not use up, and that an endless one does soon.
pub fn budget() -> Budget {
    Budget::new().time(Duration::from_secs(1)).memory(256 << 20)
}

pub fn interpreter() -> Interpreter {
    Interpreter::new(&budget())
}

/// The first `most` moves, and whether those are all.
pub fn some_moves(
    rules: &Rules,
    (setting, mover): &Turn,
    most: usize,
) -> Result<(Vec<Move>, bool)> {
    let (mut moves, brief) = (Vec::new(), budget().slice(Duration::from_millis(40)));
    let listed = Interpreter::new(&brief).for_each_move(rules, setting, *mover, &mut |found| {
        moves.push(found);
        Ok(moves.len() < most)
    });
    match listed {
        Err(error) if error.kind() == ErrorKind::BadInput => Err(error),
        _ => Ok((moves.clone(), listed.is_ok() && moves.len() < most)),
    }
}

/// The positions that a move can lead to, each with whether the mover keeps the turn.
pub fn targets(effect: &Effect) -> Vec<(&Position, bool)> {
    match effect {
        Effect::Go { to, again, .. } => vec![(to, *again)],
        Effect::Split(parts) => parts.iter().map(|part| (part, false)).collect(),
        Effect::Random(effects) => effects.iter().flat_map(|(_, effect)| targets(effect)).collect(),
        Effect::End(..) => Vec::new(),
    }
}

/// The legal settings of a small grid, and the run-time errors among them.
pub fn cells(grid: &Grid) -> Result<Vec<Result<Vec<Value>>>> {
    let (mut cells, interpreter) = (Vec::new(), &mut interpreter());
    grid.for_each_line(&budget(), &mut |line| {
        for offset in 0..u32::try_from(&line.length).expect("a small range") {
            let start = grid.start(&line, &line.first + Int::from(offset), interpreter)?;
            let placed = start.place_cell(&grid.rules, interpreter).transpose();
            cells.extend(placed.map(|placed| Ok(placed?.setting)));
        }
        Ok(())
    })?;
    Ok(cells)
}

impl Case {
    /// Fails if the game is not well formed, or has too many positions or none.
    pub fn new(game: &Game, mover: Player) -> Result<Self> {
        let rules = Arc::new(Rules::parse("random", &game.text())?);
        let mut bindings = Bindings::new(&rules);
        game.bindings.iter().try_for_each(|word| bindings.bind(word, &budget()))?;
        let grid = Grid::new(&bindings, &|_| Vec::new())?;
        let (covered, plain) = Default::default();
        let mut case =
            Self { rules, bindings, grid, mover, turns: Vec::new(), fails: false, covered, plain };
        case.explore()?;
        Ok(case)
    }

    fn explore(&mut self) -> Result<()> {
        let (rules, too_large) = (&self.rules, || Error::out_of_reach("too large"));
        for cell in cells(&self.grid)? {
            self.fails |= cell.is_err();
            self.turns.extend(cell.map(|setting| (setting, self.mover)));
        }
        let mut seen: HashSet<Turn> = self.turns.iter().cloned().collect();
        for at in 0..MOST_POSITIONS {
            let Some(turn) = self.turns.get(at).cloned() else {
                return if at > 0 { Ok(()) } else { Err(Error::out_of_reach("no legal position")) };
            };
            let moves = match interpreter().ending(rules, &turn.0, turn.1) {
                Ok(Some(_)) => continue,
                ending => ending.and_then(|_| some_moves(rules, &turn, MOST_MOVES)),
            };
            self.fails |= moves.is_err();
            let Ok((moves, are_all)) = moves else { continue };
            are_all.then_some(()).ok_or_else(too_large)?;
            for (to, again) in moves.iter().flat_map(|found| targets(&found.effect)) {
                // In a sum either player may come to move in any part.
                let movers = match rules.traits.partisan {
                    true if rules.check_sums().is_ok() => vec![Player::Alice, Player::Bob],
                    true => vec![rules.next_mover(turn.1, again)],
                    false => vec![turn.1],
                };
                let next = movers.into_iter().map(|mover| (rules.setting_at(&turn.0, to), mover));
                self.turns.extend(next.filter(|next| seen.insert(next.clone())));
            }
        }
        Err(too_large())
    }

    /// Notes that this game has been through a comparison.
    pub fn cover(&self, comparison: &str) {
        self.covered.borrow_mut().insert(comparison.to_owned());
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        let is_defined = |quantity: &Quantity| self.rules.check_quantity(*quantity).is_ok();
        Quantity::for_the_mover().filter(is_defined).collect()
    }

    /// A query about any positions at all.
    pub fn query(&self, quantity: Quantity, mover: Player, method: Method) -> Query {
        let slots = vec![Slot::Free; self.rules.variables.len()];
        let scope = Scope { rules: self.rules.clone(), slots, mover };
        Query {
            scope,
            quantity,
            method,
            format: Format::Exact,
            conjecture: false,
            budget: budget(),
        }
    }

    /// Bounds on a chance may be as tight as time allows, but its digits are the same for all.
    pub fn comparable_format(&self) -> Format {
        if self.rules.traits.chance { Format::Digits(4) } else { Format::Exact }
    }

    /// A query about the grid.
    pub fn grid_query(&self, quantity: Quantity, method: Method) -> Query {
        Query { scope: self.bindings.scope(self.mover), ..self.query(quantity, self.mover, method) }
    }

    pub fn placed(&self, setting: &[Value]) -> Placed {
        Placed { setting: setting.to_vec(), parts: vec![self.rules.position_of(setting)] }
    }

    pub fn start(&self, placed: &Placed) -> Start {
        Start::at(&self.rules, &placed.setting, &placed.parts)
    }

    /// What search finds with the plain interpreter.
    pub fn plain(
        &self,
        quantity: Quantity,
        placed: &Placed,
        mover: Player,
        want: Want,
    ) -> Result<Answer> {
        let known = self.plain.borrow_mut().remove(&(quantity, mover));
        let mut planner =
            known.map_or_else(|| Planner::new(&self.query(quantity, mover, Method::Plain)), Ok)?;
        let answer = planner.answer(&self.start(placed), want)?;
        self.plain.borrow_mut().insert((quantity, mover), planner);
        Ok(answer)
    }

    pub fn plain_value(&self, quantity: Quantity, (setting, mover): &Turn) -> Result<GameValue> {
        self.plain(quantity, &self.placed(setting), *mover, Want::Value).map(|answer| answer.value)
    }

    /// Asserts that two methods agree, if both have the means. Only a run-time error in the
    /// rules, which a search may not meet, excuses a refusal by one of them alone.
    #[track_caller]
    pub fn agree<T: Debug + PartialEq>(
        &self,
        comparison: &str,
        about: &str,
        found: &Result<T>,
        expected: &Result<T>,
    ) {
        match (found, expected) {
            (Ok(found), Ok(expected)) => {
                assert_eq!(found, expected, "{comparison}: {about}");
                self.cover(comparison);
            }
            (Ok(value), Err(error)) | (Err(error), Ok(value)) => assert!(
                self.fails || error.kind() == ErrorKind::OutOfReach,
                "{comparison}: {about}: refused by {}, against {value:?}\n{error}",
                if found.is_err() { "this method" } else { "the plain one" },
            ),
            (Err(_), Err(_)) => {}
        }
    }

    pub fn describe(&self, quantity: Quantity, placed: &Placed, mover: Player) -> String {
        let rest =
            placed.parts[1..].iter().map(|part| format!(" + {}", self.rules.show_position(part)));
        let setting = self.rules.show_setting(&placed.setting);
        format!("{} of {setting}{}, {mover} to move", quantity.name(), rest.collect::<String>())
    }
}
