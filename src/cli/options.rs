//! The arguments that several commands share.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::files::{load, name_of, read_bytes};
use super::output::warn;
use crate::api::unstable::{self, Numbers, Player, Request, SOURCE_BYTES, decode, is_binding};
use crate::report::{GameList, RulesText, abridged};
use crate::{Budget, Error, Game, Method, Quantity};

#[derive(Args, Debug)]
pub struct GameArgs {
    /// A file of rules, a built-in game, `octal:0.137`, or `-` for standard input
    #[arg(required_unless_present = "rules")]
    game: Option<String>,
    /// Values for the game's names: `n=12`, `n=1e18`, `n=0..20`, `steps=1,3,4`, `red=@edges.txt`
    #[arg(value_name = "BINDING")]
    words: Vec<String>,
    /// The rules themselves, in place of GAME: `-e 'state n; move n - t for t in 1..3'`
    #[arg(short = 'e', value_name = "RULES")]
    rules: Option<String>,
}

impl GameArgs {
    /// The game, with all other words taken as its bindings.
    pub fn request(&self, budget: &Budget) -> Result<Request, Error> {
        let mut request = self.unbound(budget)?;
        bind(&mut request, &self.words())?;
        Ok(request)
    }

    /// The words after the game.
    pub fn words(&self) -> Vec<&str> {
        let first = self.game.iter().filter(|_| self.rules.is_some());
        first.chain(&self.words).map(String::as_str).collect()
    }

    pub fn reads_standard_input(&self) -> bool {
        self.rules.is_none() && self.game.as_deref() == Some("-")
            || self.words().iter().any(|word| word.ends_with("=@-"))
    }

    /// The game alone.
    pub fn unbound(&self, budget: &Budget) -> Result<Request, Error> {
        let game = match (&self.rules, self.game.as_deref().unwrap_or_default()) {
            (Some(text), _) => Game::named("-e", text)?,
            (None, game) => Game::named(name_of(game), &rules_text(game, budget)?)?,
        };
        game.diagnostics().iter().for_each(warn);
        let mut request = game.request();
        request.budget = budget.clone();
        Ok(request)
    }
}

/// The text of GAME. A file hides a built-in game of the same name, if it could hold rules.
fn rules_text(game: &str, budget: &Budget) -> Result<String, Error> {
    let read = || decode(name_of(game), &read_bytes(game, 4 * SOURCE_BYTES as u64, budget)?);
    match RulesText::new(game) {
        Ok(built_in) => Ok(read().unwrap_or(built_in.rules)),
        Err(_) if game == "-" || Path::new(game).exists() => read(),
        Err(error) if game.starts_with("octal:") => Err(error),
        Err(_) => Err(unknown_game(game)),
    }
}

fn unknown_game(game: &str) -> Error {
    let error =
        Error::input(format!("there is no file or built-in game called `{}`", abridged(game, 80)));
    let stem = Path::new(game).file_stem().and_then(|stem| stem.to_str()).unwrap_or(game);
    match game {
        _ if Path::new(&format!("{game}.game")).exists() => {
            error.help(format!("did you mean `{game}.game`?"))
        }
        _ if game.contains("move") && game.contains("state") => {
            error.help("put `-e` before rules on the command line")
        }
        _ if is_binding(game) => error.help("the game comes before its bindings"),
        _ => error.suggest(stem, GameList::names()).help("`whowins games` lists the built-in ones"),
    }
}

/// Reads bindings, and the files that they name.
pub fn bind(request: &mut Request, words: &[&str]) -> Result<(), Error> {
    let budget = request.budget.clone();
    request.bind(words, &|path| load(path, &budget))?.iter().for_each(warn);
    Ok(())
}

#[derive(Args, Debug)]
pub struct ValueArg {
    /// What to compute [default: the game's own value]
    #[arg(long, value_parser = one_of(&Quantity::ALL, Quantity::name))]
    value: Option<Quantity>,
}

impl ValueArg {
    pub fn apply(&self, request: &mut Request) {
        request.quantity = self.value.unwrap_or(request.quantity);
    }
}

#[derive(Args, Debug)]
pub struct MoverArg {
    /// Who moves first
    #[arg(long, default_value = "alice", ignore_case = true, value_parser = player())]
    pub mover: Player,
}

#[derive(Args, Debug)]
pub struct MethodArgs {
    /// `search` uses no law or theorem, and `plain` only the simple interpreter
    #[arg(long, default_value = "auto", value_parser = one_of(&Method::ALL, Method::name))]
    method: Method,
    /// Also answer from a law that is not proved, and say so
    #[arg(long)]
    conjecture: bool,
}

impl MethodArgs {
    pub fn apply(&self, request: &mut Request) {
        request.method = self.method;
        request.conjecture = self.conjecture;
    }
}

#[derive(Args, Debug)]
pub struct FormatArgs {
    /// Print D decimals, every one of them right
    #[arg(long, value_name = "D", value_parser = integer::<u32>)]
    digits: Option<u32>,
    /// Print the value modulo M, such as `1e9+7`
    #[arg(long = "mod", value_name = "M", conflicts_with = "digits")]
    modulus: Option<String>,
}

impl FormatArgs {
    pub fn numbers(&self) -> Numbers {
        match (self.digits, &self.modulus) {
            (Some(digits), _) => Numbers::Digits(digits),
            (None, Some(text)) => Numbers::Modulo(text.clone()),
            (None, None) => Numbers::Exact,
        }
    }
}

/// The options of `solve` and `table`.
#[derive(Args, Debug)]
pub struct QueryArgs {
    #[command(flatten)]
    value: ValueArg,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    mover: MoverArg,
    #[command(flatten)]
    means: MethodArgs,
}

impl QueryArgs {
    pub fn apply(&self, request: &mut Request) {
        self.value.apply(request);
        self.means.apply(request);
        request.mover = self.mover.mover;
        request.numbers = self.format.numbers();
    }
}

/// Parses an integer as a binding does, so that `1e1` is 10.
pub fn integer<T: FromStr>(text: &str) -> Result<T, &'static str> {
    let evaluated = || {
        let budget = Budget::new().time(Duration::from_secs(1));
        unstable::integer(text, &budget).ok()?.parse().ok()
    };
    text.parse()
        .ok()
        .or_else(evaluated)
        .ok_or("write a whole number in range, such as `10` or `1e3`")
}

fn player() -> impl TypedValueParser<Value = Player> {
    one_of(&[Player::Alice, Player::Bob], |player| ["alice", "bob"][player as usize])
}

/// Parses an enum of the library, which knows nothing of clap.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&each| name(each))).map(move |word| {
        all.iter().copied().find(|&each| name(each).eq_ignore_ascii_case(&word)).unwrap_or(all[0])
    })
}
