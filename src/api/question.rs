//! What can be asked about a game.

use std::sync::Arc;

use super::{Answer, Law, Table, Verdict};
use crate::budget::Budget;
use crate::error::Error;
use crate::exact::Format;
use crate::export::{self, Request, Target};
use crate::plan::{self, Bindings, CountQuery, Grid, Method, Planner, Query, Want};
use crate::rules::{self, Player, Quantity, Rules, Scope};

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
pub struct Question {
    rules: Arc<Rules>,
    bindings: String,
    quantity: Quantity,
    mover: Player,
    method: Method,
    numbers: Numbers,
    conjecture: bool,
    budget: Budget,
}

/// A [`Format`] before it is checked.
#[derive(Clone, Debug)]
enum Numbers {
    Exact,
    Digits(u32),
    Modulo(String),
}

impl Question {
    pub(super) fn new(rules: &Arc<Rules>, bindings: &str) -> Self {
        Self {
            rules: Arc::clone(rules),
            bindings: bindings.to_owned(),
            quantity: rules.own_quantity(),
            mover: Player::Alice,
            method: Method::Auto,
            numbers: Numbers::Exact,
            conjecture: false,
            budget: Budget::new(),
        }
    }

    /// What to compute, in place of the game's own value.
    pub fn quantity(self, quantity: Quantity) -> Self {
        Self { quantity, ..self }
    }

    /// Lets Bob move first.
    pub fn bob_first(self) -> Self {
        Self { mover: Player::Bob, ..self }
    }

    /// Restricts the means that `solve`, `table` and `count` may use.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Asks `solve` and `table` for this many decimals, all of them right.
    pub fn digits(self, digits: u32) -> Self {
        Self { numbers: Numbers::Digits(digits), ..self }
    }

    /// Asks for numbers modulo an expression such as `1e9+7`, in place of any [`Self::digits`].
    pub fn modulo(self, modulus: &str) -> Self {
        Self { numbers: Numbers::Modulo(modulus.to_owned()), ..self }
    }

    /// Lets a law without a proof answer. The status then says so.
    pub fn allow_conjecture(self) -> Self {
        Self { conjecture: true, ..self }
    }

    /// Limits time and memory, in place of [`Budget::new`].
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// The value of one position or sum, and a best move.
    ///
    /// ```
    /// let answer = whowins::Game::built_in("wythoff")?.question("a=2 b=10").solve()?;
    /// assert_eq!((answer.value(), answer.best_move()), ("win", Some("a=2 b=1")));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn solve(&self) -> Result<Answer, Error> {
        let (bindings, query) = self.query()?;
        let answer = Planner::new(&query)?.answer(&bindings.start()?, Want::BestMove)?;
        Answer::solved(&answer, &query)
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
        let (bindings, query) = self.query()?;
        let grid = Grid::new(&bindings, &|_| Vec::new())?;
        Table::new(Planner::new(&query)?.chart(&grid)?, &query.format)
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
        plan::law(&self.scope()?, self.quantity, &self.budget).map(Law::new)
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
        let (scope, claim) = (self.scope()?, self.rules.claim(claim)?);
        crate::guess::settle(&scope, &claim, &self.budget.for_laws()).map(Verdict::new)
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
        let (bindings, query) = self.query()?;
        let counted = CountQuery::new(&bindings, &query, (condition, sum), None)?.count()?;
        Ok(Answer::bare(counted.value.to_string(), &counted.basis))
    }

    /// The law as one function of the free names, or as the obligations of its proof.
    ///
    /// ```
    /// let code = whowins::Game::built_in("bash")?.question("").export(whowins::Target::Python)?;
    /// assert!(code.contains("n % (k + 1)"));
    /// # Ok::<(), whowins::Error>(())
    /// ```
    pub fn export(&self, target: Target) -> Result<String, Error> {
        let modulus = self.format()?.modulus().cloned();
        let plain = Request::new(self.scope()?, self.quantity, target);
        let request = Request { conjecture: self.conjecture, modulus, ..plain };
        request.check()?;
        export::export(
            &plan::law(&request.scope, self.quantity, &self.budget)?,
            &request,
            &self.budget,
        )
    }

    fn bindings(&self) -> Result<Bindings, Error> {
        let mut bindings = Bindings::new(&self.rules);
        for word in Bindings::words(&self.bindings) {
            bindings.bind(word, &self.budget)?;
        }
        Ok(bindings)
    }

    fn scope(&self) -> Result<Scope, Error> {
        self.bindings()?.open_scope(self.mover)
    }

    fn format(&self) -> Result<Format, Error> {
        match &self.numbers {
            Numbers::Exact => Ok(Format::Exact),
            Numbers::Digits(digits) => Format::digits(*digits),
            Numbers::Modulo(text) => {
                Format::modulo(rules::constant("the modulus", text, &self.budget)?)
            }
        }
    }

    fn query(&self) -> Result<(Bindings, Query), Error> {
        let bindings = self.bindings()?;
        let query = Query {
            scope: bindings.scope(self.mover),
            quantity: self.quantity,
            method: self.method,
            format: self.format()?,
            conjecture: self.conjecture,
            budget: self.budget.clone(),
        };
        Ok((bindings, query))
    }
}
