//! The lowered form of a game's rules, which the interpreter, the tables and the prover all read.
//!
//! A *setting* holds a value for every variable, parameters included, in declared order.
//! A [`Position`] holds the values of the state variables alone.

use std::fmt;
use std::sync::Arc;

use super::format::Format;
use super::syntax::Definition;
use super::{Declared, Domain, Expr, ExprKind, Loop, Type, Value};
use crate::error::{Error, Source, Span};

pub type Position = Vec<Value>;

#[derive(Clone, Debug)]
pub struct Rules {
    pub source: Arc<Source>,
    /// The file's opening comment.
    pub description: String,
    pub variables: Vec<Variable>,
    /// Where in `variables` the state variables are. Never empty.
    pub state: Vec<usize>,
    /// The `where` lines and each [`Variable::item_condition`]. A setting is legal when each
    /// variable in turn is within its domain and bounds, and then each of these holds.
    pub conditions: Vec<Expr>,
    /// The `given` lines, which a start satisfies and a move need not keep.
    pub given: Vec<Expr>,
    pub endings: Vec<Ending>,
    /// What Alice wants of the payoff. If there is a goal, every end line has a payoff.
    pub goal: Option<Goal>,
    pub moves: Vec<MoveLine>,
    pub claims: Vec<Claim>,
    pub misere: bool,
    pub solo: bool,
    pub ask: Option<Quantity>,
    /// How a judge writes its input and wants its output, if the rules say.
    pub format: Option<Format>,
    pub traits: Traits,
    pub warnings: Vec<Error>,
    /// Kept so that a claim or a query given later can call them.
    pub(super) definitions: Vec<Definition>,
}

/// Which features of the language a game uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// A move or an end line depends on who is to move.
    pub partisan: bool,
    pub chance: bool,
    /// A move scores, or the end lines have a payoff.
    pub scored: bool,
    pub again: bool,
    pub splits: bool,
    /// A `split` takes its parts from `repeat`.
    pub splits_into_copies: bool,
    /// A move has the result `win`, `lose` or `draw`.
    pub ending_moves: bool,
    /// There is a `lose if` line.
    pub lose_lines: bool,
    /// There is an end line other than `lose if`.
    pub other_end_lines: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub is_state: bool,
    /// An integer variable's is always `Domain::Int`: that it is a `nat` shows in `low`.
    pub domain: Domain,
    pub declared: Declared,
    /// That the items keep their bounds and alphabets. It is among the rules' conditions too.
    pub item_condition: Option<Expr>,
    /// Bounds and defaults use only earlier variables, and a parameter's only parameters.
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub default: Option<Expr>,
    pub span: Span,
}

/// An end line.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub condition: Expr,
    /// A draw, if there is a payoff.
    pub verdict: Verdict,
    pub payoff: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Maximize,
    Minimize,
}

impl Goal {
    /// Whether this player wants the payoff to be large.
    pub fn is_maximizer(self, player: Player) -> bool {
        (self == Self::Maximize) == (player == Player::Alice)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// This result for the player about to move.
    Mover(Outcome),
    Winner(Player),
}

impl Verdict {
    pub fn for_mover(self, mover: Player) -> Outcome {
        match self {
            Self::Mover(outcome) => outcome,
            Self::Winner(winner) if winner == mover => Outcome::Win,
            Self::Winner(_) => Outcome::Lose,
        }
    }
}

#[derive(Clone, Debug)]
pub struct MoveLine {
    pub label: Option<String>,
    pub loops: Vec<Loop>,
    pub guard: Option<Expr>,
    pub result: MoveResult,
    pub span: Span,
}

/// A position is one expression: of the state variable's type, or a tuple if there are several.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveResult {
    Go {
        position: Expr,
        again: bool,
        score: Option<Expr>,
    },
    /// A list of positions.
    Split(Expr),
    /// This result, and perhaps a score, for the player who moves.
    End(Outcome, Option<Expr>),
    Random {
        loops: Vec<Loop>,
        weight: Option<Expr>,
        result: Box<MoveResult>,
    },
    If {
        condition: Expr,
        then: Box<MoveResult>,
        otherwise: Box<MoveResult>,
    },
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub statement: Statement,
    pub when: Option<Expr>,
    /// All of it, without the word `claim`.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The mover has this outcome, `Win` or `Lose`, exactly when the condition holds.
    Iff(Outcome, Expr),
    Grundy(Expr),
    Length(Expr),
    /// A score, payoff, probability or expected length. The formula is an integer, or a pair of a
    /// numerator and a denominator that need not be in lowest terms.
    Value(Quantity, Expr),
}

impl Statement {
    /// That a quantity other than the outcome is this number or this ratio.
    pub fn of(quantity: Quantity, formula: Expr) -> Self {
        match (quantity, &formula.ty) {
            (Quantity::Grundy, _) => Self::Grundy(formula),
            (Quantity::Length, Type::Int) => Self::Length(formula),
            _ => Self::Value(quantity, formula),
        }
    }

    pub fn formula(&self) -> &Expr {
        let (Self::Iff(_, formula)
        | Self::Grundy(formula)
        | Self::Length(formula)
        | Self::Value(_, formula)) = self;
        formula
    }

    pub fn formula_mut(&mut self) -> &mut Expr {
        let (Self::Iff(_, formula)
        | Self::Grundy(formula)
        | Self::Length(formula)
        | Self::Value(_, formula)) = self;
        formula
    }

    pub fn quantity(&self) -> Quantity {
        match self {
            Self::Iff(..) => Quantity::Outcome,
            Self::Grundy(_) => Quantity::Grundy,
            Self::Length(_) => Quantity::Length,
            Self::Value(quantity, _) => *quantity,
        }
    }

    /// The words before the formula, such as `lose iff`.
    pub(super) fn head(&self) -> String {
        match self {
            Self::Iff(outcome, _) => format!("{outcome} iff"),
            _ => format!("{} ==", self.quantity().name()),
        }
    }
}

impl Claim {
    /// The claim as the user wrote it, or as it was printed when it was built.
    pub fn text(&self) -> &str {
        self.span.text()
    }

    pub fn quantity(&self) -> Quantity {
        self.statement.quantity()
    }

    pub fn formula(&self) -> &Expr {
        self.statement.formula()
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.when.iter().chain([self.formula()]).any(|expr| expr.mentions(variable))
    }
}

/// Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    Lose,
    Draw,
    Win,
}

impl Outcome {
    /// The same result as the other player sees it.
    pub fn opposite(self) -> Self {
        match self {
            Self::Lose => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Lose,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["lose", "draw", "win"][*self as usize])
    }
}

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Player {
    /// She moves first, unless a question says otherwise.
    #[default]
    Alice,
    /// Her opponent.
    Bob,
}

impl Player {
    /// The opponent.
    pub fn other(self) -> Self {
        if self == Self::Alice { Self::Bob } else { Self::Alice }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["Alice", "Bob"][*self as usize])
    }
}

/// What to compute about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// `win`, `lose` or `draw` for the player to move.
    Outcome,
    /// The Sprague-Grundy value.
    Grundy,
    /// The number of moves when the winner hurries and the loser stalls, or their expected number.
    Length,
    /// The chance that the player to move wins.
    Probability,
    /// The mover's (expected) points minus the opponent's.
    Score,
    /// The (expected) final value of a `maximize` or `minimize` line, with its own sign.
    Payoff,
    /// The mover's points and the other's, when each makes their own greatest.
    Scores,
    /// The canonical form, with Alice as Left, as CGSuite writes it.
    Canonical,
    /// How much there is to gain by moving first. A number with denominator d has -1/d.
    Temperature,
    /// What each of many copies is worth, in moves for Alice.
    Mean,
    /// Who wins: `L` for Alice, `R` for Bob, `N` for whoever starts and `P` for the other.
    Class,
}

impl Quantity {
    pub(crate) const ALL: [Self; 11] = [
        Self::Outcome,
        Self::Grundy,
        Self::Length,
        Self::Probability,
        Self::Score,
        Self::Payoff,
        Self::Scores,
        Self::Canonical,
        Self::Temperature,
        Self::Mean,
        Self::Class,
    ];

    /// Those that are about the player to move. Only they are words of the rules, and have laws.
    pub(crate) fn for_the_mover() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|quantity| !quantity.is_partisan())
    }

    /// Whether it is about a position whoever is to move.
    pub(crate) fn is_partisan(self) -> bool {
        self.needs_forms() || self == Self::Class
    }

    /// Whether it is defined only where positions have canonical forms.
    pub(crate) fn needs_forms(self) -> bool {
        matches!(self, Self::Canonical | Self::Temperature | Self::Mean)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Grundy => "grundy",
            Self::Length => "length",
            Self::Probability => "probability",
            Self::Score => "score",
            Self::Payoff => "payoff",
            Self::Scores => "scores",
            Self::Canonical => "canonical",
            Self::Temperature => "temperature",
            Self::Mean => "mean",
            Self::Class => "class",
        }
    }
}

impl Rules {
    /// Variable number `at` as an expression.
    pub fn variable(&self, at: usize) -> Expr {
        Expr::new(ExprKind::Var(at), self.variables[at].domain.ty())
    }

    pub fn state_variables(&self) -> impl Iterator<Item = &Variable> {
        self.state.iter().map(|&at| &self.variables[at])
    }

    /// The type of what a move gives.
    pub(super) fn position_type(&self) -> Type {
        let mut types = Vec::from_iter(self.state_variables().map(|each| each.domain.ty()));
        if types.len() == 1 { types.remove(0) } else { Type::Tuple(types.into()) }
    }

    pub fn position_of(&self, setting: &[Value]) -> Position {
        self.state.iter().map(|&at| setting[at].clone()).collect()
    }

    /// The setting with these parameters and another position.
    pub fn setting_at(&self, setting: &[Value], position: &[Value]) -> Vec<Value> {
        let mut moved = setting.to_vec();
        for (&at, value) in self.state.iter().zip(position) {
            moved[at] = value.clone();
        }
        moved
    }

    /// Who moves after `mover` has.
    pub fn next_mover(&self, mover: Player, again: bool) -> Player {
        if again || self.solo { mover } else { mover.other() }
    }

    /// Whether two players take turns, and the rules tell them apart.
    pub fn has_two_turns(&self) -> bool {
        self.traits.partisan && !self.solo
    }

    /// The result for a player who has no legal move.
    pub fn stuck(&self) -> Outcome {
        if self.misere { Outcome::Win } else { Outcome::Lose }
    }

    /// These variables' values in full, as bindings that can be read back.
    pub fn as_bindings<'a>(&self, values: impl Iterator<Item = (usize, &'a Value)>) -> String {
        let binding = |(at, value): (usize, &Value)| {
            let variable = &self.variables[at];
            format!("{}={}", variable.name, variable.declared.show(value))
        };
        values.map(binding).collect::<Vec<_>>().join(" ")
    }

    /// As in `k=2 n=5 m=7`, with long values abridged.
    pub fn show_setting(&self, setting: &[Value]) -> String {
        show_bindings(self.variables.iter(), setting)
    }

    /// As in `n=5 m=7`, with long values abridged.
    pub fn show_position(&self, position: &[Value]) -> String {
        show_bindings(self.state_variables(), position)
    }
}

fn show_bindings<'a>(variables: impl Iterator<Item = &'a Variable>, values: &[Value]) -> String {
    let show = |(variable, value): (&Variable, &Value)| {
        format!("{}={}", variable.name, variable.declared.show_briefly(value, 120))
    };
    variables.zip(values).map(show).collect::<Vec<_>>().join(" ")
}
