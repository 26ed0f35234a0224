//! Recognises rules that a theorem is about, and answers from it where its preconditions hold.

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
    Interpreter, MoveLine, Outcome, Player, Position, Quantity, Rules, Scope, Slot, Value,
    Variable, library,
};

/// A position of Hanoi lists its discs, so a move is given only for towers up to this high.
const MOST_DISCS_SHOWN: usize = 1 << 16;

/// Evidence that an answer follows from one of this module's theorems.
#[derive(Clone, Debug)]
pub struct Theorem {
    family: Family,
    lines: Vec<String>,
}

impl Theorem {
    pub fn name(&self) -> &'static str {
        match self.family {
            Family::Chase => "the theorem of the chase on two trees",
            Family::Blackout => "the parity theorem of blackout",
            Family::Piece => "the closed form of the piece game",
            Family::Hanoi => "the recurrence of priority Hanoi",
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
    /// Where a best move leads. A theorem may not name one for a player who loses anyway.
    pub best_move: Option<Position>,
    pub theorem: Theorem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Chase,
    Blackout,
    Piece,
    Hanoi,
}

impl Family {
    /// The family whose built-in game lowers to the same form as these rules.
    pub fn of(rules: &Rules) -> Option<Self> {
        // Counting first spares nearly every other game a second parse.
        let (family, name) = match (rules.variables.len(), rules.state.len(), rules.moves.len()) {
            (4, 2, 2) => (Self::Chase, "chase"),
            (1, 1, 1) if rules.variables[0].low.is_none() => (Self::Blackout, "blackout"),
            (3, 2, 3) => (Self::Piece, "piece"),
            (4, 2, 1) => (Self::Hanoi, "hanoi-priority"),
            _ => return None,
        };
        let model = Rules::parse(name, library::built_in(name)?).ok()?;
        same_game(rules, &model).then_some(family)
    }

    /// The answer for a scope with nothing free; `None` where the theorem does not apply, or the
    /// setting is not legal. With a modulus, a number may come back as its residue.
    pub fn answer(
        self,
        scope: &Scope,
        quantity: Quantity,
        modulus: Option<&Int>,
        budget: &Budget,
    ) -> Result<Option<Finding>> {
        if scope.slots.contains(&Slot::Free) {
            return Ok(None);
        }
        let setting = || scope.setting(&[], &mut Interpreter::new(budget));
        let case = match (self, quantity) {
            (Self::Chase, Quantity::Outcome | Quantity::Length) => chase(&setting()?, scope.mover),
            (Self::Blackout, Quantity::Outcome | Quantity::Grundy) => {
                blackout(&setting()?, budget)?
            }
            (Self::Piece, Quantity::Outcome) => piece(&setting()?),
            (Self::Hanoi, Quantity::Outcome | Quantity::Length) => {
                hanoi(scope, quantity, modulus, budget)?
            }
            _ => None,
        };
        Ok(case.map(|Case { outcome, number, best_move, lines }| {
            let value = match quantity {
                Quantity::Outcome => Figure::Outcome(outcome),
                _ => number.map_or(Figure::NoLength, Figure::Number),
            };
            Finding { value, outcome, best_move, theorem: Theorem { family: self, lines } }
        }))
    }
}

/// Whether the rules differ from the model in nothing that bears on play. They may give defaults
/// where it has none.
fn same_game(rules: &Rules, model: &Rules) -> bool {
    let same_variable = |(own, model): (&Variable, &Variable)| {
        (own.is_state, &own.domain, &own.low, &own.high)
            == (model.is_state, &model.domain, &model.low, &model.high)
            && (model.default.is_none() || own.default == model.default)
    };
    let same_line = |a: &MoveLine, b: &MoveLine| {
        (&a.loops, &a.guard, &a.result) == (&b.loops, &b.guard, &b.result)
    };
    let among = |some: &[MoveLine], all: &[MoveLine]| {
        some.iter().all(|line| all.iter().any(|other| same_line(line, other)))
    };
    rules.variables.iter().zip(&model.variables).all(same_variable)
        && (&rules.conditions, &rules.endings) == (&model.conditions, &model.endings)
        && (rules.misere, rules.solo) == (model.misere, model.solo)
        && among(&rules.moves, &model.moves)
        && among(&model.moves, &rules.moves)
}

/// What a theorem says about one setting.
struct Case {
    outcome: Outcome,
    /// The one other quantity that the family knows.
    number: Option<Int>,
    best_move: Option<Position>,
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
    let after = |step| if mover == Player::Alice { [step, bob] } else { [alice, step] };
    Some(Case {
        outcome: chase.length().map_or(Outcome::Draw, |_| win_if(mover == Player::Bob)),
        number: chase.length().map(Int::from),
        best_move: chase.step.map(|step| after(step).map(|at| i64::from(at).into()).to_vec()),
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
        vec![Value::list(rows)]
    };
    Ok(Some(Case {
        outcome: win_if(blackout.mover_wins()),
        // Every move from a win leads to a loss, so the Grundy value of a win is 1.
        number: Some(u8::from(blackout.mover_wins()).into()),
        best_move: blackout.spare_cell.filter(|_| blackout.mover_wins()).map(blacken),
        lines: blackout.explain(),
    }))
}

fn piece(setting: &[Value]) -> Option<Case> {
    let [k, n, m] = [0, 1, 2].map(|at| setting[at].int().clone());
    let piece = Some(Piece { k, n, m }).filter(|_| setting.iter().all(|x| *x.int() > Int::ZERO))?;
    Some(Case {
        outcome: win_if(piece.mover_wins()),
        number: None,
        best_move: piece.winning_move().map(|to| vec![Value::Int(to.n), Value::Int(to.m)]),
        lines: vec![piece.explain()],
    })
}

/// The values of Hanoi's two parameters, without building its opening position.
fn hanoi_parameters(scope: &Scope, free: &[Value], budget: &Budget) -> Result<Vec<Value>> {
    let parameters = Scope { slots: scope.slots[..2].to_vec(), ..scope.clone() };
    parameters.setting(free, &mut Interpreter::new(budget))
}

fn hanoi(
    scope: &Scope,
    quantity: Quantity,
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<Option<Case>> {
    let parameters = hanoi_parameters(scope, &[], budget)?;
    let (discs, height) = (parameters[1].int(), small::<usize>(&parameters[1]));
    let is_tower = |pegs: &Value| {
        Some(pegs.items().len()) == height && pegs.items().iter().all(|peg| peg.int().is_zero())
    };
    let is_opening = !matches!(&scope.slots[2], Slot::Fixed(pegs) if !is_tower(pegs))
        && !matches!(&scope.slots[3], Slot::Fixed(last) if *last != Value::from(-1));
    let law = pairs::<Peg>(&parameters[0]).and_then(|order| Hanoi::new(&order));
    let Some(law) = law.filter(|_| is_opening && *discs > Int::ZERO) else { return Ok(None) };
    let first_move = |height: usize| {
        let mut pegs = vec![Value::from(0); height];
        pegs[0] = Value::Int(law.first_move.into());
        vec![Value::list(pegs), 0.into()]
    };
    let length = (quantity == Quantity::Length).then(|| law.length(discs, modulus, budget));
    Ok(Some(Case {
        outcome: Outcome::Win,
        number: length.transpose()?,
        best_move: height.filter(|&height| height <= MOST_DISCS_SHOWN).map(first_move),
        lines: law.explain(discs, ['0', '1', '2']),
    }))
}
