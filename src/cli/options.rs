//! The arguments that several commands share.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::files::{name_of, read_bytes, read_text};
use super::output::warn;
use crate::budget::Budget;
use crate::data::{self, NamedText, decode};
use crate::error::{Error, Result, abridged};
use crate::exact::{Format, Int};
use crate::plan::{Bindings, Method, Query};
use crate::rules::limits::SOURCE_BYTES;
use crate::rules::{Player, Quantity, Rules, Scope, constant, library};

/// Who reads the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Person,
    /// `-q`
    Script,
    Json,
}

/// What every command runs with.
pub struct Context {
    pub reader: Reader,
    pub budget: Budget,
}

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
    pub fn bindings(&self, budget: &Budget) -> Result<Bindings> {
        bind(&self.rules(budget)?, &self.words(), budget)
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

    pub fn rules(&self, budget: &Budget) -> Result<Arc<Rules>> {
        let rules = match &self.rules {
            Some(text) => Rules::parse("-e", text)?,
            None => {
                let game = self.game.as_deref().unwrap_or_default();
                Rules::parse(name_of(game), &rules_text(game, budget)?)?
            }
        };
        rules.warnings.iter().for_each(warn);
        Ok(Arc::new(rules))
    }
}

/// The text of GAME. A file hides a built-in game of the same name, if it could hold rules.
pub fn rules_text(game: &str, budget: &Budget) -> Result<String> {
    let read = || decode(name_of(game), &read_bytes(game, 4 * SOURCE_BYTES as u64, budget)?);
    match library::rules_of(game) {
        Ok(text) => Ok(read().unwrap_or(text)),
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
        _ if Bindings::split(game).is_some() => error.help("the game comes before its bindings"),
        _ => error
            .suggest(stem, library::GAMES.iter().map(|&(name, _)| name))
            .help("`whowins games` lists the built-in ones"),
    }
}

/// Reads bindings, and the files that they name.
pub fn bind(rules: &Arc<Rules>, words: &[&str], budget: &Budget) -> Result<Bindings> {
    let load = |path: &str| {
        Ok(NamedText { name: name_of(path).to_owned(), text: read_text(path, budget)? })
    };
    let bindings = data::bind(rules, words, &load, budget)?;
    bindings.warnings.iter().for_each(warn);
    Ok(bindings)
}

#[derive(Args, Debug)]
pub struct ValueArg {
    /// What to compute [default: the game's own value]
    #[arg(long, value_parser = one_of(&Quantity::ALL, Quantity::name))]
    value: Option<Quantity>,
}

impl ValueArg {
    pub fn quantity(&self, rules: &Rules) -> Quantity {
        self.value.unwrap_or_else(|| rules.own_quantity())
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
    #[arg(long, default_value = "auto", value_parser = one_of(&[Method::Auto, Method::Search, Method::Plain], Method::name))]
    pub method: Method,
    /// Also answer from a law that is not proved, and say so
    #[arg(long)]
    pub conjecture: bool,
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
    pub fn format(&self, budget: &Budget) -> Result<Format> {
        Ok(match (self.digits, &self.modulus) {
            (Some(digits), _) => Format::digits(digits)?,
            (None, Some(text)) => Format::Modulo(modulus(text, budget)?),
            (None, None) => Format::Exact,
        })
    }
}

/// The value of `--mod`.
pub fn modulus(text: &str, budget: &Budget) -> Result<Int> {
    let modulus = constant("--mod", text, budget)?;
    Format::modulo(modulus.clone()).map(|_| modulus)
}

/// All that makes a [`Query`].
#[derive(Args, Debug)]
pub struct QueryArgs {
    #[command(flatten)]
    pub value: ValueArg,
    #[command(flatten)]
    pub format: FormatArgs,
    #[command(flatten)]
    pub mover: MoverArg,
    #[command(flatten)]
    pub means: MethodArgs,
}

impl QueryArgs {
    pub fn query(&self, scope: Scope, budget: &Budget) -> Result<Query> {
        Ok(Query {
            quantity: self.value.quantity(&scope.rules),
            scope,
            method: self.means.method,
            format: self.format.format(budget)?,
            conjecture: self.means.conjecture,
            budget: budget.clone(),
        })
    }
}

/// Parses an integer as a binding does, so that `1e1` is 10.
pub fn integer<T: FromStr>(text: &str) -> Result<T, &'static str> {
    let evaluated = || {
        let budget = Budget::new().time(Duration::from_secs(1));
        constant("the option", text, &budget).ok()?.to_string().parse().ok()
    };
    text.parse()
        .ok()
        .or_else(evaluated)
        .ok_or("write a whole number in range, such as `10` or `1e3`")
}

pub fn player() -> impl TypedValueParser<Value = Player> {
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
