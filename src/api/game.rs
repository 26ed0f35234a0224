//! A game's checked rules.

use std::sync::Arc;

use super::question::Question;
use super::request::Request;
use crate::error::Error;
use crate::plan::Bindings;
use crate::report::Outline;
use crate::rules::{Rules, library};

/// A game, loaded from its rules. Cloning it is cheap.
///
/// ```
/// let game = whowins::Game::parse("state n; move n - t for t in [1, 3, 4]")?;
/// assert_eq!(game.question("n=14").solve()?.value(), "lose");
///
/// let error = whowins::Game::parse("state stones; move stoens - 1").unwrap_err();
/// assert!(error.to_string().contains("did you mean `stones`?"));
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game(Arc<Rules>);

impl Game {
    /// Checks rules written in the rules language.
    ///
    /// # Errors
    ///
    /// At the first mistake, with its place and often its fix.
    pub fn parse(rules: &str) -> Result<Self, Error> {
        Self::named("rules", rules)
    }

    /// A built-in game such as `wythoff`, or an octal game such as `octal:0.137`.
    ///
    /// # Errors
    ///
    /// If there is no such game.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        Self::named(name, &library::rules_of(name)?)
    }

    /// What is allowed in the rules but probably not meant.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.iter().map(Error::message)
    }

    /// A question about the positions that the bindings name. They are written as on the command
    /// line, with blanks between them: `k=3 n=1e18`, `n=0..20`, `n=5 + n=7`. There are no `@` files.
    pub fn question(&self, bindings: &str) -> Question {
        Question(Request::new(&self.0, bindings))
    }
}

#[doc(hidden)]
impl Game {
    /// Checks rules that messages will call by this name.
    pub fn named(name: &str, rules: &str) -> Result<Self, Error> {
        Rules::parse(name, rules).map(|rules| Self(Arc::new(rules)))
    }

    /// The warnings with their places.
    pub fn diagnostics(&self) -> &[Error] {
        &self.0.warnings
    }

    pub fn outline(&self) -> Outline {
        Outline::new(&self.0)
    }

    pub fn request(&self) -> Request {
        Request::new(&self.0, "")
    }
}

/// Whether a word has the form `NAME=...`.
pub fn is_binding(word: &str) -> bool {
    Bindings::split(word).is_some()
}
