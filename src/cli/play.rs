//! `whowins play`: a game against perfect play.

use std::io::{self, BufRead, IsTerminal, Read};
use std::time::Duration;

use clap::Args;
use dashu_int::UBig;
use fastrand::Rng;

use super::options::{Context, GameArgs, MethodArgs, MoverArg, Reader, bind, integer};
use super::output::{
    BAD, BOLD, DIM, DOUBT, GOOD, Output, Page, complain, print, short_number, styled,
};
use super::resources::BudgetArgs;
use super::{monitor, words};
use crate::budget::Budget;
use crate::data;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::integer::bit_length;
use crate::exact::{Format, Int};
use crate::plan::{Answer, Planner, Query, Referee, Status, Want};
use crate::rules::{Effect, Interpreter, Outcome, Player, Position, Quantity, Slot};
use crate::search::PartMove;
use crate::value::GameValue;

/// How many moves are listed at each turn, and after `moves`.
const LISTED: [usize; 2] = [12, 200];
/// How long the list of moves, or the check of a typed one, may take.
const MOMENT: Duration = Duration::from_secs(2);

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

struct Match {
    game: Referee,
    human: Player,
    /// The game before each of the human's moves.
    history: Vec<Referee>,
    query: Query,
    /// One for each mover, so that a law is found once.
    solvers: [Option<Planner>; 2],
    budgets: BudgetArgs,
    rng: Rng,
}

impl Play {
    pub fn run(&self, context: &Context, budgets: BudgetArgs) -> Result<Output> {
        if context.reader != Reader::Person || self.game.reads_standard_input() {
            return Err(Error::input("`play` talks with a person on standard input and output")
                .help("a script can ask `solve --json` for each move"));
        }
        let (budget, mover) = (&context.budget, self.mover.mover);
        let bindings = monitor::watching(budget, || self.game.bindings(budget))?;
        let (rules, start) = (&bindings.rules, bindings.start()?);
        let placed =
            monitor::watching(budget, || start.place(rules, &mut Interpreter::new(budget)))?;
        let mut scope = bindings.scope(mover);
        rules.state.iter().for_each(|&at| scope.slots[at] = Slot::Free);
        let (quantity, format) = match rules.traits {
            traits if traits.chance => (
                if traits.scored { Quantity::Score } else { Quantity::Probability },
                Format::Digits(4),
            ),
            traits => {
                (if traits.scored { Quantity::Score } else { Quantity::Outcome }, Format::Exact)
            }
        };
        let MethodArgs { method, conjecture } = self.means;
        let query = Query { scope, quantity, method, format, conjecture, budget: budget.clone() };
        let mut page = Page::new(format!("Playing from {}.", words::start(rules, &start, mover)));
        words::add_game(&mut page, rules);
        page.fact(
            "Type",
            "a move's number, the position after it, `hint`, `moves`, `undo` or `quit`",
        );
        say(page.finish().text.trim_end());
        let human = if rules.solo || self.goes_first() { mover } else { mover.other() };
        let rng = self.seed.map_or_else(Rng::new, Rng::with_seed);
        let game = Referee::new(rules, placed, mover);
        Match { game, human, history: Vec::new(), query, solvers: [None, None], budgets, rng }.run()
    }

    fn goes_first(&self) -> bool {
        match &self.side {
            Some(side) => side == "first",
            None if io::stdin().is_terminal() => !ask("\nDo you want to move first? [Y/n] ")
                .is_some_and(|reply| reply.starts_with(['n', 'N'])),
            None => true,
        }
    }
}

fn say(text: &str) {
    // A closed pipe ends the game at the next prompt.
    let _ = print(&format!("{text}\n"));
}

/// The next line, or `None` when the input has ended or nobody is reading.
fn ask(prompt: &str) -> Option<String> {
    print(prompt).ok()?;
    let mut line = Vec::new();
    io::stdin()
        .lock()
        .take(1 << 24)
        .read_until(b'\n', &mut line)
        .ok()
        .filter(|&length| length > 0)?;
    Some(data::plain_text(&String::from_utf8_lossy(&line)).trim().to_owned())
}

impl Match {
    fn run(mut self) -> Result<Output> {
        let mut repeated: Vec<Vec<Position>> = Vec::new();
        loop {
            if let Some(outcome) = self.game.result(&self.budgets.budget())? {
                return Ok(Output::line(format_args!("\n{}", self.ending(outcome))));
            }
            if self.game.mover == self.human {
                repeated.clear();
                if !self.human_turn()? {
                    return Ok(Output::line(""));
                }
            } else if repeated.contains(&self.game.parts) && !self.game.rules.traits.chance {
                return Ok(Output::line("\nI can keep the turn for ever, so the game is a draw."));
            } else {
                repeated.push(self.game.parts.clone());
                let best = self.advice()?.best;
                let any = self.game.moves(1, &self.budgets.budget())?.pop();
                best.or(any).into_iter().for_each(|made| self.make("I move", made));
            }
        }
    }

    fn ending(&self, for_mover: Outcome) -> String {
        let mut outcome =
            if self.game.mover == self.human { for_mover } else { for_mover.opposite() };
        if self.game.rules.traits.scored {
            let [yours, mine] =
                [self.human, self.human.other()].map(|player| &self.game.points[player as usize]);
            if self.game.rules.solo {
                return format!("The game is over, and you scored {}.", styled(BOLD, yours));
            }
            say(&format!("\nYou scored {yours}, and I scored {mine}."));
            outcome = crate::search::sign(&(yours - mine));
        }
        [styled(BAD, "You lose."), styled(DOUBT, "It is a draw."), styled(GOOD, "You win!")]
            [outcome as usize]
            .clone()
    }

    /// `--time` is for each question, so with it each gets a new solver.
    fn advice(&mut self) -> Result<Answer> {
        let mover = if self.game.rules.traits.partisan { self.game.mover } else { Player::Alice };
        let solver = &mut self.solvers[mover as usize];
        if self.query.budget.time_left().is_some() {
            (self.query.budget, *solver) = (self.budgets.budget(), None);
        }
        self.query.scope.mover = mover;
        let solver = match solver {
            Some(solver) => solver,
            None => solver.insert(Planner::new(&self.query)?),
        };
        monitor::watching(&self.query.budget, || solver.answer(&self.game.start(), Want::BestMove))
    }

    fn make(&mut self, who: &str, mut made: PartMove) {
        let rules = self.game.rules.clone();
        say(&format!(
            "{} {}",
            styled(BOLD, format_args!("{who}:")),
            words::a_move(&rules, &self.game.parts, &made)
        ));
        while let Effect::Random(results) = &made.action.effect {
            made.action.effect = draw(results, &mut self.rng).clone();
            if !matches!(made.action.effect, Effect::Random(_)) {
                say(&format!(
                    "{} {}",
                    styled(BOLD, "Chance:"),
                    words::effect(&rules, &made.action.effect)
                ));
            }
        }
        self.game.play(&made);
    }

    /// Reads until the game has changed; false to quit.
    fn human_turn(&mut self) -> Result<bool> {
        let as_player = if self.game.rules.traits.partisan {
            format!(" as {}", self.human)
        } else {
            String::new()
        };
        say(&format!(
            "\nYour turn{as_player}: {}",
            words::position(&self.game.rules, &self.game.parts)
        ));
        let mut listed = self.list(LISTED[0])?;
        loop {
            let Some(line) = ask("> ") else { return Ok(false) };
            let number =
                line.parse::<usize>().ok().and_then(|number| listed.get(number.checked_sub(1)?));
            let chosen = match (line.to_lowercase().as_str(), number) {
                (_, Some(listed)) => Ok(Some(listed.clone())),
                ("quit" | "q" | "exit", _) => return Ok(false),
                ("undo" | "u", _) => match self.history.pop() {
                    Some(earlier) => {
                        self.game = earlier;
                        return Ok(true);
                    }
                    None => Err(Error::input("you have made no move yet")),
                },
                ("hint" | "h", _) => self.hint().map(|()| None),
                ("moves" | "m", _) => self.list(LISTED[1]).map(|more| listed = more).map(|()| None),
                ("" | "help" | "?", _) => Err(self.usage(Error::input("type a move"))),
                _ => self.typed(&line).map(Some),
            };
            match chosen {
                Ok(Some(made)) => {
                    self.history.push(self.game.clone());
                    self.make("You move", made);
                    return Ok(true);
                }
                Ok(None) => {}
                Err(error) => complain(&error),
            }
        }
    }

    fn list(&self, most: usize) -> Result<Vec<PartMove>> {
        let budget = self.budgets.budget();
        let mut moves = self
            .game
            .moves(most + 1, &budget.slice(MOMENT))
            .or_else(|_| self.game.moves(1, &budget))?;
        let has_more = moves.len() > most;
        moves.truncate(most);
        for (at, each) in moves.iter().enumerate() {
            say(&format!(
                "{}  {}",
                styled(DIM, format_args!("{:4}", at + 1)),
                words::a_move(&self.game.rules, &self.game.parts, each)
            ));
        }
        if has_more {
            say(&styled(DIM, "   …  and more: type the position that you want to move to"));
        }
        Ok(moves)
    }

    fn hint(&mut self) -> Result<()> {
        let answer = self.advice()?;
        let value = short_number(&answer.value.show(&self.query.format)?);
        let mut text = match answer.value {
            GameValue::Outcome(Outcome::Lose) => {
                "Every move loses against perfect play.".to_owned()
            }
            GameValue::Outcome(outcome) => format!("You can {outcome}."),
            _ => {
                format!("With best play your {} from here is {value}.", self.query.quantity.name())
            }
        };
        if let Some(best) =
            answer.best.filter(|_| answer.value != GameValue::Outcome(Outcome::Lose))
        {
            text += &format!(
                " Best move: {}",
                words::a_move(&self.game.rules, &self.game.parts, &best)
            );
        }
        say(&(text
            + if answer.basis.status() == Status::Conjectured { " (conjectured)" } else { "" }));
        Ok(())
    }

    fn usage(&self, error: Error) -> Error {
        let example = self
            .game
            .parts
            .iter()
            .take(3)
            .map(|part| self.game.rules.show_position(part))
            .collect::<Vec<_>>();
        error.help(format!(
            "give a number from the list, a move's label, or the new position in the form `{}`",
            example.join(" + ")
        ))
    }

    /// The move that a label, or the position after it, names.
    fn typed(&self, line: &str) -> Result<PartMove> {
        let budget = self.budgets.budget().slice(MOMENT);
        let rules = &self.game.rules;
        let has_label = |at: usize| rules.moves[at].label.as_deref() == Some(line);
        if (0..rules.moves.len()).any(has_label) {
            let mut labelled = self.game.moves(LISTED[1], &budget)?;
            labelled.retain(|each| has_label(each.action.line));
            let only = labelled.pop().filter(|_| labelled.is_empty());
            return only.ok_or_else(|| {
                self.usage(Error::input(format!("`{line}` does not name one legal move")))
            });
        }
        let target = self.position(line, &budget).map_err(|error| self.usage(error))?;
        match self.game.move_to(&target, &budget) {
            Ok(Some(found)) => Ok(found),
            Err(error) if error.kind() != ErrorKind::OutOfReach => Err(error),
            _ => Err(self.usage(Error::input("no legal move was found that leads there"))),
        }
    }

    /// Bindings, in which a state name that is left out keeps its value; or bare values, part by part.
    fn position(&self, line: &str, budget: &Budget) -> Result<Vec<Position>> {
        let rules = &self.game.rules;
        if line.contains('=') {
            let mut bindings = bind(rules, &[line], budget)?;
            bindings.keep(&self.game.start().parts[0])?;
            return Ok(bindings.start()?.place(rules, &mut Interpreter::new(budget))?.parts);
        }
        data::position_in_bare_values(rules, line, budget)
    }
}

/// One of the results, in proportion to their weights.
fn draw<'a>(results: &'a [(Int, Effect)], rng: &mut Rng) -> &'a Effect {
    let total: Int = results.iter().map(|(weight, _)| weight).sum();
    // With 128 spare bits, the remainder is uniform for every purpose.
    let bytes: Vec<u8> = (0..bit_length(&total) / 8 + 17).map(|_| rng.u8(..)).collect();
    let mut ticket = Int::from(UBig::from_le_bytes(&bytes)) % total;
    let picked = results.iter().find(|(weight, _)| {
        ticket -= weight;
        ticket < Int::ZERO
    });
    &picked.unwrap_or(&results[0]).1
}
