//! `whowins solve`: who wins, by which move, and how that is known.

use std::fmt::Write;

use clap::Args;
use serde_json::{Map, json};

use super::files::{name_of, read_text};
use super::options::{Context, GameArgs, QueryArgs, Reader};
use super::output::{
    BAD, BOLD, DOUBT, GOOD, Output, Page, how, short_number, styled, warn, warn_if_uncertain, width,
};
use super::{odds, words};
use crate::data::{Batch, DataFile, at_line};
use crate::error::{Error, Result, printable};
use crate::exact::{Format, format};
use crate::plan::{Answer, Bindings, Planner, Query, Start, Status, Want};
use crate::rules::{Effect, Outcome, Position, Quantity, Rules, Value};
use crate::search::PartMove;
use crate::value::GameValue;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins solve wythoff a=1e18 b=1e17
  whowins solve nim n=3,5,7 --moves
  whowins solve -e 'state n; move n - t for t in [1, 3, 4]' n=100")]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    query: QueryArgs,
    /// Count and list the winning moves
    #[arg(long, conflicts_with = "digits")]
    moves: bool,
    /// Answer one position for each row of FILE, which may be `-`
    #[arg(long, value_name = "FILE")]
    batch: Option<String>,
    /// The names in each row of the batch, such as `n,k` [default: its header, or declared order]
    #[arg(long, value_name = "NAMES", requires = "batch")]
    columns: Option<String>,
}

/// How the answers are to be shown.
struct View {
    query: Query,
    /// Differs from the query's with `--moves`, where it is for their number.
    format: Format,
    want: Want,
}

impl Solve {
    pub fn run(&self, context: &Context) -> Result<Output> {
        if self.batch.as_deref() == Some("-") && self.game.reads_standard_input() {
            return Err(Error::input(
                "standard input can give the batch or the game, but not both",
            ));
        }
        let bindings = self.game.bindings(&context.budget)?;
        if let Some(path) = &self.batch {
            return self.run_batch(path, &bindings, context);
        }
        let start = bindings.start()?;
        let view = self.view(
            self.query.query(bindings.scope(self.query.mover.mover), &context.budget)?,
            context,
        )?;
        let answer = Planner::new(&view.query)?.answer(&start, view.want)?;
        Ok(match context.reader {
            Reader::Script => {
                warn_if_uncertain(&answer.basis);
                Output::line(view.bare(&answer)?)
            }
            Reader::Json => Output::json(&view.json(&answer)?),
            Reader::Person => view.page(&start, &answer)?.finish(),
        })
    }

    fn view(&self, mut query: Query, context: &Context) -> Result<View> {
        if !self.moves {
            let want = if context.reader == Reader::Script { Want::Value } else { Want::BestMove };
            return Ok(View { format: query.format.clone(), query, want });
        }
        query
            .rules()
            .check_quantity(Quantity::Outcome)
            .map_err(|error| error.note("`--moves` counts the moves that are sure to win"))?;
        Ok(View { format: std::mem::take(&mut query.format), query, want: Want::WinningMoves })
    }

    fn run_batch(&self, path: &str, bindings: &Bindings, context: &Context) -> Result<Output> {
        let (name, budget) = (name_of(path), &context.budget);
        let scope = bindings.open_scope(self.query.mover.mover)?;
        let mut file = DataFile { name, budget, warnings: Vec::new() };
        let batch =
            Batch::read(&mut file, &read_text(path, budget)?, &scope, self.columns.as_deref())?;
        file.warnings.iter().for_each(warn);
        let view = self.view(self.query.query(batch.scope, budget)?, context)?;
        let in_row = |(at, error): (usize, Error)| at_line(name, batch.lines[at], error);
        let answers = Planner::new(&view.query)?.batch(&batch.starts, view.want).map_err(in_row)?;
        if context.reader != Reader::Json
            && let Some(doubtful) = answers
                .iter()
                .find(|answer| !matches!(answer.basis.status(), Status::Computed | Status::Proved))
        {
            warn_if_uncertain(&doubtful.basis);
        }
        if context.reader == Reader::Person {
            return view.rows(&batch.starts, &answers);
        }
        let mut text = String::new();
        for (at, answer) in answers.iter().enumerate() {
            let line = if context.reader == Reader::Json {
                view.json(answer).map(|json| json.to_string())
            } else {
                view.bare(answer)
            };
            text += &line.map_err(|error| in_row((at, error)))?;
            text.push('\n');
        }
        Ok(text.into())
    }
}

impl View {
    fn bare(&self, answer: &Answer) -> Result<String> {
        match &answer.winning {
            Some((count, _)) => GameValue::Number(count.clone().into()).show(&self.format),
            None => answer.value.show(&self.format),
        }
    }

    fn json(&self, answer: &Answer) -> Result<serde_json::Value> {
        let rules = self.query.rules();
        let mut object = json!({
            "value": self.bare(answer)?,
            "status": answer.basis.status().to_string(),
            "method": answer.basis.method(),
            "move": answer.best.as_ref().map(|best| move_json(rules, &answer.parts, best)),
            "label": answer.best.as_ref().and_then(|best| rules.moves[best.action.line].label.clone()),
        });
        if let Some((_, listed)) = &answer.winning {
            object["moves"] =
                listed.iter().map(|found| move_json(rules, &answer.parts, found)).collect();
        }
        if let Some(extras) = &answer.odds {
            odds::add_to_json(&mut object, extras, &self.format);
            if let Some(PartMove { action, .. }) = &answer.best
                && matches!(action.effect, Effect::Random(_))
            {
                object["results"] = odds::results_json(rules, &action.effect);
            }
        }
        Ok(object)
    }

    fn page(&self, start: &Start, answer: &Answer) -> Result<Page> {
        let rules = self.query.rules();
        let mut page = Page::new(self.headline(answer)?);
        let describe = |found: &PartMove| words::a_move(rules, &answer.parts, found);
        if let Some(extras) = &answer.odds {
            odds::add_to_page(&mut page, rules, answer, extras, |worth| self.number(worth));
        }
        match (&answer.winning, &answer.best, outcome_of(answer)) {
            _ if answer.odds.is_some() => &mut page,
            (Some((count, listed)), ..) if !listed.is_empty() => {
                let more = if *count > listed.len().into() { "\n…" } else { "" };
                page.fact(
                    "Winning moves",
                    listed.iter().map(describe).collect::<Vec<_>>().join("\n") + more,
                )
            }
            (_, Some(_), Some(Outcome::Lose))
                if matches!(self.query.quantity, Quantity::Outcome | Quantity::Grundy)
                    && !rules.traits.scored =>
            {
                page.fact("Best move", "none helps: every move loses")
            }
            (_, Some(best), _) => page.fact("Best move", describe(best)),
            (_, None, _) => &mut page,
        };
        for (heading, text) in &answer.details {
            page.fact(heading, printable(text));
        }
        page.fact("How", how(&answer.basis));
        page.fact("Position", words::start(rules, start, self.query.scope.mover));
        words::add_game(&mut page, rules);
        Ok(page)
    }

    fn headline(&self, answer: &Answer) -> Result<String> {
        let rules = self.query.rules();
        let (mover, other) = words::players(rules, self.query.scope.mover);
        let number = styled(BOLD, self.number(&answer.value)?);
        let result = match outcome_of(answer) {
            Some(Outcome::Win) => format!("{mover} {}", styled(GOOD, "wins")),
            Some(Outcome::Lose) if rules.traits.partisan && !rules.solo => {
                format!("{other} {}", styled(BAD, "wins"))
            }
            Some(Outcome::Lose) => format!("{mover} {}", styled(BAD, "loses")),
            Some(Outcome::Draw) => format!("The game is a {}", styled(DOUBT, "draw")),
            None => "The game ends".to_owned(),
        };
        let moves = if answer.value == GameValue::Number(1.into()) { "move" } else { "moves" };
        let sentence = match (self.query.quantity, &answer.value) {
            (Quantity::Outcome, _) => result,
            (Quantity::Grundy, _) if answer.outcome.is_none() => {
                format!("The Grundy value is {number}")
            }
            (Quantity::Grundy, _) => format!("{result}: the Grundy value is {number}"),
            (Quantity::Length, GameValue::None) => {
                format!("The game is a {}, so it has no length", styled(DOUBT, "draw"))
            }
            (Quantity::Length, GameValue::Infinite) => {
                format!("The expected number of moves is {number}")
            }
            (Quantity::Length, _) if rules.traits.chance => {
                format!("The game lasts {number} {moves} on average")
            }
            (Quantity::Length, _) => format!("{result} in {number} {moves}"),
            (Quantity::Probability, _) => format!("{mover} wins with probability {number}"),
            (Quantity::Score, _) => {
                let on_average = if rules.traits.chance { " on average" } else { "" };
                let versus = if rules.solo { "" } else { " more than the opponent" };
                format!("{mover} scores {number}{versus}{on_average}")
            }
        };
        let doubt = if answer.basis.status() == Status::Conjectured {
            styled(DOUBT, " (conjectured)")
        } else {
            String::new()
        };
        Ok(match &answer.winning {
            Some((count, _)) if count.is_one() => {
                format!("{sentence}, with {} winning move{doubt}.", styled(BOLD, 1))
            }
            Some(_) => format!(
                "{sentence}, with {} winning moves{doubt}.",
                styled(BOLD, short_number(&self.bare(answer)?))
            ),
            None => format!("{sentence}{doubt}."),
        })
    }

    /// A fraction comes with its decimal, and a residue with its modulus.
    fn number(&self, worth: &GameValue) -> Result<String> {
        let shown = worth.show(&self.query.format)?;
        Ok(match (&self.query.format, worth) {
            (
                Format::Modulo(modulus),
                GameValue::Number(_) | GameValue::Nimber(_) | GameValue::Formatted(_),
            ) => {
                format!("{shown} (mod {modulus})")
            }
            (Format::Exact, GameValue::Number(number)) if !number.denominator().is_one() => {
                format!(
                    "{} ≈ {}",
                    short_number(&shown),
                    short_number(&format::approximation(number))
                )
            }
            (Format::Exact, GameValue::Formatted(_)) => format!("≈ {shown}"),
            (Format::Exact, _) => short_number(&shown),
            _ => shown,
        })
    }

    fn rows(&self, starts: &[Start], answers: &[Answer]) -> Result<Output> {
        let rules = self.query.rules();
        let mut lines = Vec::new();
        for (start, answer) in starts.iter().zip(answers) {
            let bound =
                [false, true].map(|is_state| words::bound(rules, &start.parts[0], is_state));
            let helps = |_: &&PartMove| {
                outcome_of(answer) != Some(Outcome::Lose)
                    && answer.odds.as_ref().is_none_or(|odds| !odds.moves.is_empty())
            };
            let best = answer
                .best
                .as_ref()
                .filter(helps)
                .map(|best| words::a_move(rules, &answer.parts, best));
            lines.push([
                printable(bound.join(" ").trim()),
                short_number(&self.bare(answer)?),
                best.unwrap_or_default(),
            ]);
        }
        let [first, second] =
            [0, 1].map(|column| lines.iter().map(|line| width(&line[column])).max().unwrap_or(0));
        let mut text = String::new();
        for [start, value, best] in lines {
            let gaps = (first - width(&start), second - width(&value));
            let line = format!(
                "{start}{:a$}  {}{:b$}  {best}",
                "",
                styled(BOLD, value),
                "",
                a = gaps.0,
                b = gaps.1
            );
            let _ = writeln!(text, "{}", line.trim_end());
        }
        Ok(text.into())
    }
}

fn outcome_of(answer: &Answer) -> Option<Outcome> {
    if let GameValue::Outcome(outcome) = answer.value { Some(outcome) } else { answer.outcome }
}

/// The position after the move: a map, a list of maps for a sum or split, or null if it has none.
fn move_json(rules: &Rules, parts: &[Position], found: &PartMove) -> serde_json::Value {
    let map = |position: &Position| position_json(rules, position);
    match &found.action.effect {
        Effect::Go { to, .. } if parts.len() <= 1 => map(to),
        Effect::Split(pieces) if parts.len() <= 1 => pieces.iter().map(map).collect(),
        _ => found
            .result(parts)
            .map_or(serde_json::Value::Null, |after| after.iter().map(map).collect()),
    }
}

pub fn position_json(rules: &Rules, position: &Position) -> serde_json::Value {
    let entries = rules
        .state_variables()
        .zip(position)
        .map(|(each, value)| (each.name.clone(), value_json(value)));
    serde_json::Value::Object(entries.collect::<Map<_, _>>())
}

/// A string, even for a list: it can be given back as a binding.
pub fn value_json(value: &Value) -> serde_json::Value {
    value.to_string().into()
}
