//! `whowins race`: which pattern turns up first.

use std::fmt::Write;

use clap::Args;
use serde_json::json;

use super::files::{name_of, read_text};
use super::options::{Context, FormatArgs, Reader, one_of};
use super::output::{BOLD, CODE, DIM, GOOD, Output, Page, short_number, styled, width, window};
use crate::budget::Budget;
use crate::data::{patterns, plain_text};
use crate::error::{Error, Result, abridged, printable};
use crate::exact::format::{approximation, decimal};
use crate::exact::{Format, Fraction, Int};
use crate::families::race::{Chances, Letter, Letters, Race, best_reply};
use crate::plan::Status;
use crate::rules::Quantity;
use crate::value::GameValue;

const PATTERN_WIDTH: usize = 30;
const BAR_WIDTH: usize = 30;

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins race HHH THH
  whowins race HTHH --reply
  whowins race 123 66 --letters 1-6
  whowins race HHT THT --letters H=1/3,T=2/3")]
pub struct RaceCommand {
    /// The patterns, such as `HHT`
    #[arg(value_name = "PATTERN", required_unless_present = "file")]
    patterns: Vec<String>,
    /// The letters that are drawn: `1-6`, `A-Z`, `01`, or with their chances `H=1/3,T=2/3`
    #[arg(long, default_value = Letters::COIN)]
    letters: String,
    /// Read patterns from FILE, one on each line; `-` is standard input
    #[arg(long)]
    file: Option<String>,
    /// Find the best reply of the same length to one pattern
    #[arg(long)]
    reply: bool,
    /// What `-q` prints: each pattern's chance, or the mean number of draws
    #[arg(long, default_value = "probability", value_parser = one_of(&[Quantity::Probability, Quantity::Length], Quantity::name))]
    value: Quantity,
    #[command(flatten)]
    format: FormatArgs,
}

impl RaceCommand {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let (budget, format) = (&context.budget, self.format.format(&context.budget)?);
        let race = self.race(budget)?;
        let reply = self.reply.then(|| race.letters().spell(&race.patterns()[0]));
        if context.reader != Reader::Script {
            let report = Report::new(&race, format, budget)?;
            return Ok(match context.reader {
                Reader::Json => Output::json(&report.json(reply)?),
                _ => report.page(self.reply, self.value)?.finish(),
            });
        }
        let values = match self.value {
            Quantity::Length => vec![length(race.solve(budget)?.mean()).show(&format)?],
            _ => race.wins(&format, budget)?,
        };
        Ok(match reply {
            Some(reply) => Output::line(format_args!("{} {}", printable(&reply), values[0])),
            None => Output::line(values.join("\n")),
        })
    }

    fn race(&self, budget: &Budget) -> Result<Race> {
        let letters = Letters::parse(&plain_text(&self.letters))?;
        let patterns = self.patterns.iter().map(|text| argument(&plain_text(text), &letters));
        let mut patterns = patterns.collect::<Result<Vec<_>>>()?;
        if let Some(path) = &self.file {
            patterns.extend(patterns::read(name_of(path), &read_text(path, budget)?, &letters)?);
        }
        match &patterns[..] {
            _ if !self.reply => Race::new(letters, patterns, budget),
            [pattern] => best_reply(&letters, pattern, budget),
            _ => {
                Err(Error::input(format!("`--reply` answers one pattern, not {}", patterns.len())))
            }
        }
    }
}

/// One pattern. `HHT,THH` is refused, since it more likely means two.
fn argument(text: &str, letters: &Letters) -> Result<Vec<Letter>> {
    let (pattern, parts) = (letters.pattern(text)?, text.split([',', ';', ' ']));
    let parts = parts.filter(|part| !part.is_empty()).count();
    if parts > 1 && parts < pattern.len() {
        return Err(Error::input(format!(
            "`{}` could be one pattern or several",
            abridged(text, 40)
        ))
        .help("give each pattern as an argument of its own, as in `whowins race HHT THH`"));
    }
    Ok(pattern)
}

/// A figure of the number of draws, which a race with no end lacks.
fn length(figure: Option<Fraction>) -> GameValue {
    figure.map_or(GameValue::Infinite, GameValue::Number)
}

/// All that is known of a race.
struct Report<'a> {
    race: &'a Race,
    format: Format,
    chances: Chances,
    mean: Option<Fraction>,
    variance: Option<Fraction>,
}

impl<'a> Report<'a> {
    fn new(race: &'a Race, format: Format, budget: &Budget) -> Result<Self> {
        let odds = race.solve(budget)?;
        let (chances, variance) =
            crate::parallel::join(|| odds.chances(budget), || odds.variance(budget));
        Ok(Self { race, format, chances: chances?, mean: odds.mean(), variance: variance? })
    }

    fn spelt(&self, at: usize) -> String {
        self.race.letters().spell(&self.race.patterns()[at])
    }

    fn json(&self, reply: Option<String>) -> Result<serde_json::Value> {
        let all = |places: &[usize]| places.iter().map(|&at| self.spelt(at)).collect::<Vec<_>>();
        let tie = |(tied, chance): &(Vec<usize>, Fraction)| {
            Ok(json!({ "patterns": all(tied), "chance": self.format.show(chance)? }))
        };
        Ok(json!({
            "patterns": all(&Vec::from_iter(0..self.chances.wins.len())),
            "reply": reply,
            "win": self.format.show_all(&self.chances.wins)?,
            "ties": self.chances.ties.iter().map(tie).collect::<Result<Vec<_>>>()?,
            "never": self.format.show(&u8::from(!self.race.ends()).into())?,
            "mean": length(self.mean.clone()).show(&self.format)?,
            "variance": length(self.variance.clone()).show(&self.format)?,
            "status": Status::Computed.to_string(),
        }))
    }

    fn name(&self, at: usize) -> String {
        printable(&abridged(&self.spelt(at), PATTERN_WIDTH))
    }

    fn page(&self, is_reply: bool, asked: Quantity) -> Result<Page> {
        let headline = self.headline(is_reply, asked)?;
        let has_table = self.race.ends() && self.chances.wins.len() > 1;
        let table = if has_table { format!("\n{}", self.table()?) } else { String::new() };
        let mut page = Page::new(headline + &table);
        if let (Some(mean), Some(variance)) = (&self.mean, &self.variance) {
            page.fact("Mean draws", self.number(mean)?).fact("Variance", self.number(variance)?);
        }
        if is_reply && self.name(0) != self.spelt(0) {
            page.fact("In full", printable(&self.spelt(0)));
        }
        page.fact("Letters", printable(&letters_in_words(self.race.letters())));
        page.fact(
            "How",
            format_args!("{} from Conway's overlap equations", styled(GOOD, Status::Computed)),
        );
        Ok(page)
    }

    fn headline(&self, is_reply: bool, asked: Quantity) -> Result<String> {
        let (wins, bold) = (&self.chances.wins, |at| styled(BOLD, self.name(at)));
        let Some(mean) = &self.mean else {
            return Ok("The race never ends: every pattern has a letter of chance 0.".to_owned());
        };
        let best = wins.iter().max().cloned().unwrap_or_default();
        let leaders: Vec<usize> = (0..wins.len()).filter(|&at| wins[at] == best).collect();
        let mean = styled(BOLD, self.number(mean)?);
        Ok(match leaders[..] {
            _ if is_reply => format!("The best reply to {} is {}.", self.name(1), bold(0)),
            _ if wins.len() == 1 => format!("{} turns up after {mean} draws on average.", bold(0)),
            _ if asked == Quantity::Length => format!("The race lasts {mean} draws on average."),
            _ if best.is_zero() => "The race always ends in a tie.".to_owned(),
            [only] if best.is_one() => format!("{} always turns up first.", bold(only)),
            [only] => format!("{} is the likeliest to turn up first.", bold(only)),
            _ if leaders.len() == wins.len() => {
                "Each pattern is as likely to turn up first.".to_owned()
            }
            [first, second] => {
                format!("{} and {} are the likeliest to turn up first.", bold(first), bold(second))
            }
            _ => format!("{} patterns share the best chance to turn up first.", leaders.len()),
        })
    }

    fn number(&self, value: &Fraction) -> Result<String> {
        let shown = self.format.show(value)?;
        Ok(match &self.format {
            Format::Modulo(modulus) => format!("{shown} (mod {modulus})"),
            Format::Digits(_) => shown,
            Format::Exact if value.is_int() => short_number(&shown),
            Format::Exact => {
                format!("{} ≈ {}", short_fraction(&shown), short_number(&approximation(value)))
            }
        })
    }

    /// A line for each pattern and each tie: its chance, as a number, a percentage and a bar.
    fn table(&self) -> Result<String> {
        let Chances { wins, ties } = &self.chances;
        let tie = |(tied, _): &(Vec<usize>, Fraction)| {
            let names: Vec<_> = tied.iter().map(|&at| self.name(at)).collect();
            format!("tie: {}", abridged(&names.join(", "), PATTERN_WIDTH))
        };
        let names: Vec<_> =
            (0..wins.len()).map(|at| self.name(at)).chain(ties.iter().map(tie)).collect();
        let chances: Vec<_> =
            wins.iter().chain(ties.iter().map(|(_, chance)| chance)).cloned().collect();
        let mut numbers = self.format.show_all(&chances)?;
        numbers
            .iter_mut()
            .filter(|text| text.contains('/'))
            .for_each(|text| *text = short_fraction(text));
        let [left, middle] = [&names, &numbers]
            .map(|column| column.iter().map(|text| width(text)).max().unwrap_or(0));
        let room = window().0.saturating_sub(left + middle + 16).min(BAR_WIDTH);
        let sizes: Vec<f64> = chances.iter().map(|chance| chance.to_f64().value()).collect();
        let largest = sizes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let mut table = String::new();
        for (at, name) in names.iter().enumerate() {
            let (gap, number) = (" ".repeat(left - width(name)), &numbers[at]);
            let _ =
                write!(table, "\n  {name}{gap}  {number:>middle$}  {:>7}", percent(&chances[at]));
            let bar = bar(sizes[at] / largest * room as f64);
            if !bar.is_empty() {
                let _ =
                    write!(table, "  {}", styled(if at < wins.len() { CODE } else { DIM }, bar));
            }
        }
        Ok(table)
    }
}

fn short_fraction(fraction: &str) -> String {
    fraction.split('/').map(|digits| abridged(digits, 14)).collect::<Vec<_>>().join("/")
}

/// Never `0.00%` or `100.00%` for what is not impossible or certain.
fn percent(chance: &Fraction) -> String {
    match decimal(&(chance * Int::from(100)), 2).as_str() {
        "0.00" if !chance.is_zero() => "<0.01%".to_owned(),
        "100.00" if !chance.is_one() => ">99.99%".to_owned(),
        digits => format!("{digits}%"),
    }
}

fn bar(cells: f64) -> String {
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn letters_in_words(letters: &Letters) -> String {
    let names = letters.names();
    if letters.is_fair() {
        return format!("{}, equally likely", abridged(&names.join(" "), 60));
    }
    let with_chance = |(name, letter)| format!("{name} with chance {}", letters.chance(letter));
    abridged(&names.iter().zip(0..).map(with_chance).collect::<Vec<_>>().join(", "), 300)
}
