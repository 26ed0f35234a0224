//! Statements, declarations, move results and claims.

use super::Parser;
use crate::error::{Error, Result, Span};
use crate::rules::syntax::{Claim, Definition, Expr, MoveResult, Statement};
use crate::rules::{Goal, Outcome, Player, Quantity, Verdict, lexer};

const RESULT_WORDS: [&str; 7] = ["again", "score", "split", "random", "win", "lose", "draw"];

fn outcome(word: &str) -> Option<Outcome> {
    match word {
        "win" => Some(Outcome::Win),
        "lose" => Some(Outcome::Lose),
        "draw" => Some(Outcome::Draw),
        _ => None,
    }
}

impl Parser {
    pub fn statements(&mut self) -> Result<Vec<(Statement, Span)>> {
        let mut statements = Vec::new();
        while self.at < self.tokens.len() {
            if self.peek().kind != lexer::Kind::End {
                let start = self.peek().span.clone();
                statements.push((self.statement()?, self.since(&start)));
            }
            self.end_of_statement()?;
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        let Some(&word) = lexer::STATEMENT_WORDS.iter().find(|&&word| word == self.word()) else {
            let known = "a statement such as `state n` or `move n - 1`";
            return Err(match self.word().to_lowercase().as_str() {
                "misère" => self.unexpected(known).help("write `misere`"),
                _ => self.unexpected(known),
            });
        };
        self.advance();
        Ok(match word {
            "param" | "state" => {
                Statement::Declare { is_state: word == "state", declarations: self.declarations()? }
            }
            "given" => Statement::Given(self.expression()?),
            "maximize" | "maximise" => self.payoff_line(Goal::Maximize)?,
            "minimize" | "minimise" => self.payoff_line(Goal::Minimize)?,
            "cases" => Statement::Format(self.cases()?),
            "input" => Statement::Format(self.input()?),
            "output" => Statement::Format(self.output()?),
            "where" => Statement::Where(self.expression()?),
            "let" => Statement::Let(self.definition()?),
            "move" => self.move_line()?,
            "misere" => Statement::Misere,
            "solo" => Statement::Solo,
            "ask" => Statement::Ask(self.quantity()?),
            "claim" => Statement::Claim(self.claim()?),
            _ => {
                let verdict = match outcome(word) {
                    Some(outcome) => Verdict::Mover(outcome),
                    None => {
                        self.expect("wins")?;
                        Verdict::Winner(if word == "alice" { Player::Alice } else { Player::Bob })
                    }
                };
                self.expect("if")?;
                Statement::End(verdict, self.expression()?)
            }
        })
    }

    fn quantity(&mut self) -> Result<Quantity> {
        let Some(quantity) = Quantity::for_the_mover().find(|each| each.name() == self.word())
        else {
            return Err(self.unexpected(
                "`outcome`, `length`, `grundy`, `probability`, `score`, `scores` or `payoff`",
            ));
        };
        self.advance();
        Ok(quantity)
    }

    fn payoff_line(&mut self, goal: Goal) -> Result<Statement> {
        let payoff = self.expression()?;
        self.expect("if")?;
        Ok(Statement::Payoff { goal, payoff, condition: self.expression()? })
    }

    fn definition(&mut self) -> Result<Definition> {
        let name = self.name()?;
        let arguments = self.after("(", |this| this.until(")", Self::name))?;
        self.expect("=")?;
        Ok(Definition { name, arguments, body: self.expression()?, variables_before: 0 })
    }

    fn move_line(&mut self) -> Result<Statement> {
        let is_label = self.peek_past(1).word() == ":"
            && self.word().starts_with(|c: char| c.is_alphabetic() || c == '_');
        let label = is_label.then(|| self.word().to_owned());
        self.at += if is_label { 2 } else { 0 };
        let result = self.result(true)?;
        let loops = self.after("for", Self::loops)?.unwrap_or_default();
        Ok(Statement::Move { label, result, loops, guard: self.after("if", Self::expression)? })
    }

    /// `may_score` is false in a bare `else` branch, where `score` could also mean both branches.
    fn result(&mut self, may_score: bool) -> Result<MoveResult> {
        self.nested(|this| {
            let result = this.unscored_result(may_score)?;
            if this.word() != "score" {
                return Ok(result);
            }
            let keyword = this.advance();
            if !may_score {
                return Err(Error::input("this `score` could belong to one branch or to both").at(&keyword).help(
                    "write `(if c then a else b) score s` for both, or `if c then a else (b score s)` for one",
                ));
            }
            with_score(result, &this.expression()?).map_err(|error| error.at(&keyword))
        })
    }

    fn unscored_result(&mut self, may_score: bool) -> Result<MoveResult> {
        if let Some(outcome) = outcome(self.word()) {
            self.advance();
            return Ok(MoveResult::End(outcome, None));
        }
        if self.opens_result() {
            self.advance();
            let inner = self.result(true)?;
            return self.expect(")").map(|()| inner);
        }
        Ok(if self.eat("split") {
            MoveResult::Split(self.expression()?)
        } else if self.eat("random") {
            let (loops, weight) = (self.loops()?, self.after("weight", Self::expression)?);
            self.expect(":")?;
            MoveResult::Random(loops, weight, self.result(may_score)?.into())
        } else if self.eat("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            let then = self.result(true)?;
            self.expect("else")?;
            MoveResult::If(condition, then.into(), self.result(false)?.into())
        } else {
            let again = self.eat("again");
            MoveResult::Go { position: self.expression()?, again, score: None }
        })
    }

    /// Whether a bracket comes next that holds more than a position.
    fn opens_result(&self) -> bool {
        self.word() == "("
            && self.tokens[self.at..self.peek().closer]
                .iter()
                .any(|token| RESULT_WORDS.contains(&token.word()))
    }

    /// A claim on its own may start with definitions, and keep the `claim` of its line in a file.
    pub fn lone_claim(&mut self) -> Result<Claim> {
        self.eat("claim");
        let start = self.peek().span.clone();
        let mut definitions = Vec::new();
        while self.eat("let") {
            definitions.push(self.definition()?);
            self.end_of_statement()?;
            while self.peek().kind == lexer::Kind::End && self.at + 1 < self.tokens.len() {
                self.advance();
            }
        }
        if definitions.is_empty() {
            return self.claim();
        }
        self.eat("claim");
        let claim = self.claim()?;
        Ok(Claim { definitions, span: self.since(&start), ..claim })
    }

    fn claim(&mut self) -> Result<Claim> {
        let (quantity, joint) = match self.word() {
            "lose" | "win" => (Quantity::Outcome, "iff"),
            "grundy" => (Quantity::Grundy, "=="),
            "length" => (Quantity::Length, "=="),
            "score" => (Quantity::Score, "=="),
            "payoff" => (Quantity::Payoff, "=="),
            "probability" => (Quantity::Probability, "=="),
            _ => return Err(self.unexpected("`lose iff`, `win iff`, or a value as in `grundy ==`")),
        };
        let outcome = outcome(self.word()).unwrap_or(Outcome::Lose);
        let start = self.advance();
        self.expect(joint)?;
        let (formula, when) = (self.expression()?, self.after("when", Self::expression)?);
        Ok(Claim {
            definitions: Vec::new(),
            quantity,
            outcome,
            formula,
            when,
            span: self.since(&start),
        })
    }
}

fn with_score(result: MoveResult, score: &Expr) -> Result<MoveResult> {
    match result {
        MoveResult::Go { position, again, score: None } => {
            Ok(MoveResult::Go { position, again, score: Some(score.clone()) })
        }
        MoveResult::End(outcome, None) => Ok(MoveResult::End(outcome, Some(score.clone()))),
        MoveResult::If(condition, then, otherwise) => {
            let (then, otherwise) = (with_score(*then, score)?, with_score(*otherwise, score)?);
            Ok(MoveResult::If(condition, then.into(), otherwise.into()))
        }
        _ => Err(Error::input(
            "`score` can only follow a position, `win`, `lose` or `draw`, and only once",
        )),
    }
}
