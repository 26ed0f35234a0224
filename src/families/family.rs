//! Recognises rules that a theorem is about, and answers from it where its preconditions hold.

use std::sync::Arc;

use super::blackout::Board;
use super::chase::Chase;
use super::hanoi::{Hanoi, Peg};
use super::piece::Piece;
use super::tree::{Edge, Tree, Vertex};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::parallel;
use crate::rules::{
    Effect, Interpreter, Move, MoveLine, Outcome, Player, Position, Quantity, Rules, Slot, Value,
    Variable, library,
};

/// A position of Hanoi lists its discs, so a move is given only for towers up to this high.
const MOST_DISCS_SHOWN: usize = 1 << 16;

/// Evidence that an answer follows from one of this module's theorems.
#[derive(Clone, Debug)]
pub struct Theorem {
    game: Game,
    lines: Vec<String>,
}

impl Theorem {
    pub fn name(&self) -> &'static str {
        match self.game {
            Game::Chase => "the theorem of the chase on two trees",
            Game::Blackout => "the parity theorem of blackout",
            Game::Piece => "the closed form of the piece game",
            Game::Hanoi => "the recurrence of priority Hanoi",
        }
    }

    /// What it says about this case, in sentences.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }
}

/// The value that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Outcome(Outcome),
    Number(Int),
    /// The length of a draw.
    NoLength,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub value: Figure,
    pub outcome: Outcome,
    pub best_move: Option<Move>,
    /// All winning moves, where the theorem tells them.
    pub winning_moves: Option<Vec<Move>>,
    pub theorem: Theorem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Chase,
    Blackout,
    Piece,
    Hanoi,
}

/// Rules that lower to the same form as one of the built-in games with a theorem.
#[derive(Clone, Debug)]
pub struct Family {
    pub game: Game,
    rules: Arc<Rules>,
    /// Where each move line of the built-in game is in these rules.
    lines: Vec<usize>,
}

impl Family {
    pub fn of(rules: &Arc<Rules>) -> Option<Self> {
        // Counting first spares nearly every other game a second parse.
        let (game, name) = match (rules.variables.len(), rules.state.len(), rules.moves.len()) {
            (4, 2, 2) => (Game::Chase, "chase"),
            (1, 1, 1) if rules.variables[0].low.is_none() => (Game::Blackout, "blackout"),
            (3, 2, 3) => (Game::Piece, "piece"),
            (4, 2, 1) => (Game::Hanoi, "hanoi-priority"),
            _ => return None,
        };
        let earlier = (game == Game::Blackout).then_some(include_str!("blackout_by_flood.game"));
        library::built_in(name).into_iter().chain(earlier).find_map(|text| {
            let model = Rules::parse(name, text).ok()?;
            let place = |line| rules.moves.iter().position(|own| same_move(own, line));
            let lines = model.moves.iter().map(place).collect::<Option<_>>()?;
            same_but_for_moves(rules, &model).then(|| Self {
                game,
                rules: Arc::clone(rules),
                lines,
            })
        })
    }

    /// The answer where no slot is free; `None` where the theorem does not apply, or the setting
    /// is not legal. With a modulus, a number may come back as its residue.
    pub fn answer(
        &self,
        slots: &[Slot],
        mover: Player,
        quantity: Quantity,
        modulus: Option<&Int>,
        budget: &Budget,
    ) -> Result<Option<Finding>> {
        let values = |slots| self.rules.fill(slots, &[], &mut Interpreter::new(budget));
        let case = match (self.game, quantity) {
            (Game::Chase, Quantity::Outcome | Quantity::Length) => chase(&values(slots)?, mover),
            (Game::Blackout, Quantity::Outcome | Quantity::Grundy) => {
                blackout(&values(slots)?, budget)?
            }
            (Game::Piece, Quantity::Outcome) => piece(&values(slots)?),
            (Game::Hanoi, Quantity::Outcome | Quantity::Length) => {
                // The opening position may be too large to build.
                let (parameters, state) = slots.split_at(2);
                hanoi(&values(parameters)?, state, quantity, modulus, budget)?
            }
            _ => None,
        };
        Ok(case.map(|case| self.finding(case, quantity)))
    }

    /// Hanoi's law for every number of discs, where the slots give an order and leave that free.
    pub fn hanoi_law(&self, slots: &[Slot], budget: &Budget) -> Result<Option<(Hanoi, Theorem)>> {
        let (
            Game::Hanoi,
            [Slot::Fixed(_) | Slot::Default, Slot::Free, Slot::Default, Slot::Default],
        ) = (self.game, slots)
        else {
            return Ok(None);
        };
        let order = self.rules.fill(&slots[..1], &[], &mut Interpreter::new(budget))?;
        let law = pairs::<Peg>(&order[0]).and_then(|order| Hanoi::new(&order));
        Ok(law.map(|law| {
            let theorem = self.theorem(law.argument());
            (law, theorem)
        }))
    }

    fn finding(&self, case: Case, quantity: Quantity) -> Finding {
        let Case { outcome, number, best_moves, lists_all, lines } = case;
        let value = match quantity {
            Quantity::Outcome => Figure::Outcome(outcome),
            _ => number.map_or(Figure::NoLength, Figure::Number),
        };
        let own_move = |(line, to): (usize, Position)| Move {
            line: self.lines[line],
            effect: Effect::Go { to, again: false, score: Int::ZERO },
        };
        let mut moves: Vec<Move> = best_moves.into_iter().map(own_move).collect();
        moves.sort_by_key(|each| each.line);
        let best_move = moves.first().cloned();
        let winning_moves =
            if outcome == Outcome::Win { lists_all.then_some(moves) } else { Some(Vec::new()) };
        Finding { value, outcome, best_move, winning_moves, theorem: self.theorem(lines) }
    }

    fn theorem(&self, lines: Vec<String>) -> Theorem {
        Theorem { game: self.game, lines }
    }
}

fn same_move(own: &MoveLine, model: &MoveLine) -> bool {
    (&own.loops, &own.guard, &own.result) == (&model.loops, &model.guard, &model.result)
}

/// Whether the rules differ from the model in nothing else that bears on play. They may give
/// defaults where it has none.
fn same_but_for_moves(rules: &Rules, model: &Rules) -> bool {
    let same_variable = |(own, model): (&Variable, &Variable)| {
        (own.is_state, &own.domain, &own.low, &own.high)
            == (model.is_state, &model.domain, &model.low, &model.high)
            && (model.default.is_none() || own.default == model.default)
    };
    rules.variables.iter().zip(&model.variables).all(same_variable)
        && (&rules.conditions, &rules.endings) == (&model.conditions, &model.endings)
        && (rules.misere, rules.solo) == (model.misere, model.solo)
}

/// What a theorem says about one setting.
struct Case {
    outcome: Outcome,
    /// The one other quantity that the family knows.
    number: Option<Int>,
    /// Each with its line in the built-in game.
    best_moves: Vec<(usize, Position)>,
    /// Whether no other move is as good.
    lists_all: bool,
    lines: Vec<String>,
}

fn win_if(wins: bool) -> Outcome {
    if wins { Outcome::Win } else { Outcome::Lose }
}

fn pairs<T: TryFrom<i64>>(list: &Value) -> Option<Vec<(T, T)>> {
    let pair = |pair: &Value| Some((small(&pair.items()[0])?, small(&pair.items()[1])?));
    list.items().iter().map(pair).collect()
}

fn small<T: TryFrom<i64>>(value: &Value) -> Option<T> {
    value.to_i64()?.try_into().ok()
}

fn chase(setting: &[Value], mover: Player) -> Option<Case> {
    let [red, blue, alice, bob] = setting else { return None };
    let (alice, bob): (Vertex, Vertex) = (small(alice)?, small(bob)?);
    if red.items().len() != blue.items().len() {
        return None;
    }
    let tree =
        |edges: &Value, root| pairs(edges).and_then(|edges: Vec<Edge>| Tree::new(&edges, root));
    let (red, blue) = parallel::join(|| tree(red, alice), || tree(blue, bob));
    let chase = Chase::new(&red?, &blue?, (alice, bob), mover);
    let run_or_hunt = |step| {
        let (line, to) = if mover == Player::Alice { (0, [step, bob]) } else { (1, [alice, step]) };
        (line, to.map(|vertex| i64::from(vertex).into()).to_vec())
    };
    Some(Case {
        outcome: chase.length().map_or(Outcome::Draw, |_| win_if(mover == Player::Bob)),
        number: chase.length().map(Int::from),
        best_moves: chase.step.map(run_or_hunt).into_iter().collect(),
        lists_all: false,
        lines: chase.explain(),
    })
}

fn blackout(setting: &[Value], budget: &Budget) -> Result<Option<Case>> {
    let (rows, white) = (setting[0].items(), Value::from(1));
    let width = rows.first().map_or(0, |row| row.items().len());
    let is_row = |row: &Value| {
        row.items().len() == width && row.items().iter().all(|cell| *cell.int() >= Int::ZERO)
    };
    if width == 0 || !rows.iter().all(is_row) {
        return Ok(None);
    }
    let colours = |at: usize| rows[at].items().iter().map(|cell| *cell == white);
    let mut board = Board::new(colours(0));
    (1..rows.len()).for_each(|at| board.push_row(colours(at)));
    let blackout = board.solve(budget)?;
    let blacken = |(row, column): (usize, usize)| {
        let (mut rows, mut cells) = (rows.to_vec(), rows[row].items().to_vec());
        cells[column] = 0.into();
        rows[row] = Value::list(cells);
        (0, vec![Value::list(rows)])
    };
    Ok(Some(Case {
        outcome: win_if(blackout.mover_wins()),
        // Every move from a win leads to a loss, so the Grundy value of a win is 1.
        number: Some(u8::from(blackout.mover_wins()).into()),
        best_moves: blackout.spare_cell.map(blacken).into_iter().collect(),
        lists_all: false,
        lines: blackout.explain(),
    }))
}

fn piece(setting: &[Value]) -> Option<Case> {
    let [k, n, m] = [0, 1, 2].map(|at| setting[at].int().clone());
    let piece = Some(Piece { k, n, m }).filter(|_| setting.iter().all(|x| *x.int() > Int::ZERO))?;
    let wins = piece.mover_wins();
    let best = piece.options().filter(|(_, to)| to.mover_wins() != wins);
    Some(Case {
        outcome: win_if(wins),
        number: None,
        best_moves: best
            .map(|(line, to)| (line, vec![Value::Int(to.n), Value::Int(to.m)]))
            .collect(),
        lists_all: true,
        lines: vec![piece.explain()],
    })
}

fn hanoi(
    parameters: &[Value],
    state: &[Slot],
    quantity: Quantity,
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<Option<Case>> {
    let (discs, height) = (parameters[1].int(), small::<usize>(&parameters[1]));
    let is_tower = |pegs: &Value| {
        Some(pegs.items().len()) == height && pegs.items().iter().all(|peg| peg.int().is_zero())
    };
    let is_opening = !matches!(&state[0], Slot::Fixed(pegs) if !is_tower(pegs))
        && !matches!(&state[1], Slot::Fixed(last) if *last != Value::from(-1));
    let law = pairs::<Peg>(&parameters[0]).and_then(|order| Hanoi::new(&order));
    let Some(law) = law.filter(|_| is_opening && *discs > Int::ZERO) else { return Ok(None) };
    let first_move = |height: usize| {
        let mut pegs = vec![Value::from(0); height];
        pegs[0] = Value::Int(law.first_move.into());
        (0, vec![Value::list(pegs), 0.into()])
    };
    let first_move = height.filter(|&height| height <= MOST_DISCS_SHOWN).map(first_move);
    let length = (quantity == Quantity::Length).then(|| law.length(discs, modulus, budget));
    Ok(Some(Case {
        outcome: Outcome::Win,
        number: length.transpose()?,
        lists_all: first_move.is_some(),
        best_moves: first_move.into_iter().collect(),
        lines: law.explain(discs, ['0', '1', '2']),
    }))
}
