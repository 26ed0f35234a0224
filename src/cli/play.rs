//! `whowins play`: a game against perfect play.

use std::io::{self, IsTerminal};

use clap::Args;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::monitor::watching;
use super::options::{GameArgs, MethodArgs, MoverArg, integer};
use super::output::{Context, Output, Reader, complain, print};
use super::{ansi, files};
use crate::report::{Text, faint, strong, text};
use crate::{Error, Match, Move};

/// How many moves are listed at each turn, and after `moves`.
const FEW_MOVES: usize = 12;
const MANY_MOVES: usize = 200;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins play nim n=3,5,7
  whowins play wythoff a=1e18 b=1e17 --side second
  whowins play pig goal=30 --seed 1")]
pub struct Play {
    #[command(flatten)]
    game: GameArgs,
    /// Whether you move first or second [default: asked in a terminal, else first]
    #[arg(long, value_parser = ["first", "second"])]
    side: Option<String>,
    /// Makes chance repeatable
    #[arg(long, value_parser = integer::<u64>)]
    seed: Option<u64>,
    #[command(flatten)]
    mover: MoverArg,
    #[command(flatten)]
    means: MethodArgs,
}

impl Play {
    pub fn run(&self, context: &Context) -> Result<Output, Error> {
        if context.reader != Reader::Person || self.game.reads_standard_input() {
            return Err(Error::input("`play` talks with a person on standard input and output")
                .help("a script can ask `solve --json` for each move"));
        }
        let mut game = watching(context, || {
            let mut request = self.game.request(&context.budget)?;
            self.means.apply(&mut request);
            request.mover = self.mover.mover;
            request.play()
        })?;
        self.seed.into_iter().for_each(|seed| game.seed(seed));
        let mut page = game.opening();
        page.fact(
            "Type",
            "a move's number, the position after it, `hint`, `moves`, `undo` or `quit`",
        );
        let _ = print(&ansi::page(&page, &context.screen));
        let mut editor = DefaultEditor::new().map_err(unreadable)?;
        let person_began = game.is_solo() || self.goes_first(&mut editor)?;
        loop {
            if let Some(ending) = game.ending(person_began)? {
                return Ok(ansi::lines(&text!["\n", ending], "").into());
            }
            if game.is_first_players_turn() != person_began {
                announce("I move:", &think(&mut game, context, Match::play_best)?);
            } else if !take_turn(&mut game, &mut editor, context)? {
                return Ok("\n".to_owned().into());
            }
        }
    }

    fn goes_first(&self, editor: &mut DefaultEditor) -> Result<bool, Error> {
        Ok(match &self.side {
            Some(side) => side == "first",
            None if io::stdin().is_terminal() => {
                say("\n");
                let reply = ask(editor, "Do you want to move first? [Y/n] ")?;
                !reply.is_some_and(|reply| reply.starts_with(['n', 'N']))
            }
            None => true,
        })
    }
}

/// Reads until the game has changed. False to quit.
fn take_turn(
    game: &mut Match,
    editor: &mut DefaultEditor,
    context: &Context,
) -> Result<bool, Error> {
    say(text!["\n", game.turn()]);
    list(game, FEW_MOVES)?;
    while let Some(line) = ask(editor, "> ")? {
        let done = match line.to_lowercase().as_str() {
            "quit" | "q" | "exit" => break,
            "undo" | "u" if game.undo() => return Ok(true),
            "undo" | "u" => Err(Error::input("you have made no move yet")),
            "hint" | "h" => think(game, context, Match::hint_text).map(say),
            "moves" | "m" => list(game, MANY_MOVES),
            word => match game.play(if matches!(word, "help" | "?") { "" } else { &line }) {
                Ok(made) => {
                    announce("You move:", &made);
                    return Ok(true);
                }
                Err(error) => Err(error),
            },
        };
        done.unwrap_or_else(|error| complain(&error));
    }
    Ok(false)
}

/// A person's time to think is no part of a budget, so each of whowins's turns is watched alone.
fn think<T>(game: &mut Match, context: &Context, job: fn(&mut Match) -> T) -> T {
    watching(&Context { budget: game.budget(), ..context.clone() }, || job(game))
}

fn list(game: &mut Match, most: usize) -> Result<(), Error> {
    let has_more = game.moves(most + 1)?.len() > most;
    for (each, number) in game.moves(most)?.iter().zip(1..) {
        say(text![faint(format!("{number:4}")), "  ", each.texts().0.clone()]);
    }
    if has_more {
        say(faint("   …  and more: type the position that you want to move to"));
    }
    Ok(())
}

fn announce(who: &str, made: &Move) {
    let (words, chance) = made.texts();
    say(text![strong(who), " ", words.clone()]);
    if let Some(result) = chance {
        say(text![strong("Chance:"), " ", result.clone()]);
    }
}

fn say(words: impl Into<Text>) {
    // A closed pipe ends the game at the next prompt.
    let _ = print(&ansi::lines(&words.into(), ""));
}

/// The next line, or `None` when the input has ended or nobody is reading.
fn ask(editor: &mut DefaultEditor, prompt: &str) -> Result<Option<String>, Error> {
    // The editor shows its prompt only to a terminal, and a transcript needs it too.
    let is_typed = io::stdin().is_terminal();
    if !is_typed && print(prompt).is_err() {
        return Ok(None);
    }
    match editor.readline(if is_typed { prompt } else { "" }) {
        Ok(line) => {
            editor.add_history_entry(&line).map_err(unreadable)?;
            Ok(Some(line.trim().to_owned()))
        }
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(Some(char::REPLACEMENT_CHARACTER.to_string()))
        }
        Err(error) => Err(unreadable(error)),
    }
}

fn unreadable(error: ReadlineError) -> Error {
    Error::input(format!("cannot read a move: {}", files::cause(&error)))
}
