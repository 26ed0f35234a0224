//! What can be asked about a game.

use super::answers::{Answer, Law, Table, Verdict};
use super::batch::Batch;
use super::numbers::Numbers;
use super::play::Match;
use super::request::{Additions, Request};
use crate::budget::Budget;
use crate::error::{Error, unify_line_ends};
use crate::export::Target;
use crate::plan::{Method, Want};
use crate::rules::{Player, Quantity};

/// A question about a [`Game`](crate::Game): its bindings and options, and then a way to ask it.
///
/// Each way of asking fails with an [`Error`] if the bindings or options are wrong, if the rules
/// fail in some position, or if there is no answer within the budget.
///
/// ```
/// use whowins::{Game, Quantity, Status};
///
/// let answer = Game::built_in("kayles")?.question("n=1e18").quantity(Quantity::Grundy).solve()?;
/// assert_eq!((answer.value(), answer.status()), ("1", Status::Proved));
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Question(pub(super) Request);

impl Question {
    /// What to compute, in place of the game's own value.
    pub fn quantity(self, quantity: Quantity) -> Self {
        Self(Request { quantity, ..self.0 })
    }

    /// Lets Bob move first.
    pub fn bob_first(self) -> Self {
        Self(Request { mover: Player::Bob, ..self.0 })
    }

    /// Restricts the means that `solve`, `table` and `count` may use.
    pub fn method(self, method: Method) -> Self {
        Self(Request { method, ..self.0 })
    }

    /// Asks `solve` and `table` for this many decimals, all of them right.
    pub fn digits(self, digits: u32) -> Self {
        Self(Request { numbers: Numbers::Digits(digits), ..self.0 })
    }

    /// Asks for numbers modulo an expression such as `1e9+7`, in place of any [`Self::digits`].
    pub fn modulo(self, modulus: &str) -> Self {
        Self(Request { numbers: Numbers::Modulo(modulus.to_owned()), ..self.0 })
    }

    /// Lets a law without a proof answer. The status then says so.
    pub fn allow_conjecture(self) -> Self {
        Self(Request { conjecture: true, ..self.0 })
    }

    /// Limits time and memory, in place of [`Budget::new`].
    pub fn budget(self, budget: Budget) -> Self {
        Self(Request { budget, ..self.0 })
    }

    /// The value of one position or sum, and a best move.
    ///
    /// ```
    /// let answer = whowins::Game::built_in("wythoff")?.question("a=2 b=10").solve()?;
    /// assert_eq!((answer.value(), answer.best_move()), ("win", Some("a=2 b=1")));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn solve(&self) -> Result<Answer, Error> {
        Answer::new(&self.0.solution(Want::BestMove)?)
    }

    /// The number of winning moves as the value, and the first of them as [`Answer::moves`].
    ///
    /// ```
    /// let answer = whowins::Game::built_in("nim")?.question("n=3,5,7").winning_moves()?;
    /// assert_eq!(answer.value(), "3");
    /// assert_eq!(answer.moves()[0].position(), Some("n=2 + n=5 + n=7"));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn winning_moves(&self) -> Result<Answer, Error> {
        Answer::new(&self.0.solution(Want::WinningMoves)?)
    }

    /// Reads a position from each row. A row has the values of the free names, in declared order
    /// or in that of a header.
    ///
    /// ```
    /// let answers = whowins::Game::built_in("bash")?.question("").batch("n,k\n8,3\n9,3")?.solve()?;
    /// assert_eq!([answers[0].value(), answers[1].value()], ["lose", "win"]);
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn batch(&self, rows: &str) -> Result<Batch, Error> {
        self.0.batch("the batch", &unify_line_ends(rows.to_owned()), None)
    }

    /// Starts a game from one position or sum.
    pub fn play(&self) -> Result<Match, Error> {
        self.0.play()
    }

    /// The values over the bindings' ranges. Every name needs a value, a range or a default.
    ///
    /// ```
    /// let table = whowins::Game::built_in("bash")?.question("k=2 n=0..3").table()?;
    /// let values: Vec<_> = table.cells().map(|(_, value)| value).collect();
    /// assert_eq!(values, ["lose", "win", "win", "lose"]);
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn table(&self) -> Result<Table, Error> {
        Table::new(self.0.table(None)?)
    }

    /// The law for all values of the free names, proved if that can be done.
    ///
    /// ```
    /// let law = whowins::Game::built_in("bash")?.question("").law()?;
    /// assert_eq!(law.claim(), Some("lose iff n % (k + 1) == 0"));
    /// assert_eq!(law.status(), whowins::Status::Proved);
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn law(&self) -> Result<Law, Error> {
        Ok(Law::new(self.0.law()?.law))
    }

    /// Settles a claim for all values of the free names.
    ///
    /// ```
    /// use whowins::{Game, Verdict};
    ///
    /// let verdict = Game::built_in("bash")?.question("k=2").prove("lose iff n % 4 == 0")?;
    /// assert!(matches!(verdict, Verdict::Refuted { counterexample, .. } if counterexample == "n=3"));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn prove(&self, claim: &str) -> Result<Verdict, Error> {
        Ok(Verdict::new(self.0.verdicts(Some(claim))?.decisive()))
    }

    /// The sum of an expression over the positions in the ranges where a condition holds. Both may
    /// use the names, `win`, `lose`, `draw` and `grundy`. A sum of `"1"` counts the positions.
    ///
    /// ```
    /// let question = whowins::Game::built_in("bash")?.question("k=9 n=1..1000");
    /// assert_eq!(question.count("lose", "1")?.value(), "100");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn count(&self, condition: &str, sum: &str) -> Result<Answer, Error> {
        let count = self.0.count(condition, Some(sum), None)?.count;
        Ok(Answer::bare(count.value.to_string(), &count.basis))
    }

    /// The law as one function of the free names, or as the obligations of its proof.
    ///
    /// ```
    /// let code = whowins::Game::built_in("bash")?.question("").export(whowins::Target::Python)?;
    /// assert!(code.contains("n % (k + 1)"));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn export(&self, target: Target) -> Result<String, Error> {
        // A method concerns only `solve`, `table` and `count`, so this is the law whatever was set.
        Ok(self.clone().method(Method::Auto).0.code(target, Additions::default(), None)?.code)
    }
}
