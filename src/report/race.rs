//! Which pattern turns up first.

use serde::Serialize;

use super::markup::{Align, Block, Page, Style, Text, strong, text};
use super::numbers;
use super::view::{Report, Screen};
use crate::budget::Budget;
use crate::error::{Result, abridged, printable};
use crate::exact::format::{approximation, decimal};
use crate::exact::{Format, Fraction, Int};
use crate::families::race::{Chances, Letters, Race};
use crate::parallel;
use crate::plan::Status;
use crate::rules::Quantity;

const PATTERN_WIDTH: usize = 30;
const BAR_WIDTH: usize = 30;
const ENDLESS: &str = "infinite";

/// The race is solved as it is shown, since the bare result has a much faster method.
pub struct RaceReport {
    pub(crate) race: Race,
    /// Whether the first pattern is the best reply to the second.
    pub(crate) is_reply: bool,
    /// What was asked for: the chances, or the length.
    pub(crate) quantity: Quantity,
    pub(crate) format: Format,
    pub(crate) budget: Budget,
}

#[derive(Serialize)]
struct RaceJson {
    patterns: Vec<String>,
    reply: Option<String>,
    win: Vec<String>,
    ties: Vec<Tie>,
    never: String,
    mean: String,
    variance: String,
    status: String,
}

#[derive(Serialize)]
struct Tie {
    patterns: Vec<String>,
    chance: String,
}

impl Report for RaceReport {
    fn page(&self, screen: &Screen) -> Result<Page> {
        let (chances, [mean, variance]) = self.solve()?;
        let mut page = Page::new(self.headline(&chances.wins, mean.as_ref())?);
        if self.race.ends() && chances.wins.len() > 1 {
            page.blocks.push(self.table(&chances, screen)?);
        }
        if let (Some(mean), Some(variance)) = (&mean, &variance) {
            page.fact("Mean draws", self.number(mean)?);
            page.fact("Variance", self.number(variance)?);
        }
        if self.is_reply && self.name(0) != self.spelt(0) {
            page.fact("In full", self.spelt(0));
        }
        page.fact("Letters", letters_in_words(self.race.letters()));
        page.fact(
            "How",
            text![Style::Good.of(Status::Computed), " from Conway's overlap equations"],
        );
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        let values = match self.quantity {
            Quantity::Length => {
                vec![self.race.mean(&self.format, &self.budget)?.unwrap_or(ENDLESS.to_owned())]
            }
            _ => self.race.wins(&self.format, &self.budget)?,
        };
        Ok(match self.is_reply {
            true => format!("{} {}\n", printable(&self.spelt(0)), values[0]),
            false => values.join("\n") + "\n",
        })
    }

    fn json(&self) -> Result<impl Serialize> {
        let (Chances { wins, ties }, [mean, variance]) = self.solve()?;
        let tie = |(tied, chance): &(Vec<usize>, Fraction)| {
            let patterns = tied.iter().map(|&at| self.spelt(at)).collect();
            Ok(Tie { patterns, chance: self.format.show(chance)? })
        };
        Ok(RaceJson {
            patterns: (0..wins.len()).map(|at| self.spelt(at)).collect(),
            reply: self.is_reply.then(|| self.spelt(0)),
            win: self.format.show_all(&wins)?,
            ties: ties.iter().map(tie).collect::<Result<_>>()?,
            never: self.format.show(&u8::from(!self.race.ends()).into())?,
            mean: self.length(mean)?,
            variance: self.length(variance)?,
            status: Status::Computed.to_string(),
        })
    }
}

impl RaceReport {
    /// The chances, and the mean and variance of the number of draws if the race ends.
    fn solve(&self) -> Result<(Chances, [Option<Fraction>; 2])> {
        let odds = self.race.solve(&self.budget)?;
        let (chances, variance) =
            parallel::join(|| odds.chances(&self.budget), || odds.variance(&self.budget));
        Ok((chances?, [odds.mean(), variance?]))
    }

    fn length(&self, figure: Option<Fraction>) -> Result<String> {
        figure.map_or(Ok(ENDLESS.to_owned()), |figure| self.format.show(&figure))
    }

    fn spelt(&self, at: usize) -> String {
        self.race.letters().spell(&self.race.patterns()[at])
    }

    fn name(&self, at: usize) -> String {
        abridged(&self.spelt(at), PATTERN_WIDTH)
    }

    fn headline(&self, wins: &[Fraction], mean: Option<&Fraction>) -> Result<Text> {
        let Some(mean) = mean else {
            return Ok("The race never ends: every pattern has a letter of chance 0.".into());
        };
        let name = |at| strong(self.name(at));
        let best = wins.iter().max().cloned().unwrap_or_default();
        let leaders: Vec<usize> = (0..wins.len()).filter(|&at| wins[at] == best).collect();
        let mean = text![strong(self.number(mean)?), " draws on average."];
        Ok(match leaders[..] {
            _ if self.is_reply => text!["The best reply to ", self.name(1), " is ", name(0), "."],
            _ if wins.len() == 1 => text![name(0), " turns up after ", mean],
            _ if self.quantity == Quantity::Length => text!["The race lasts ", mean],
            _ if best.is_zero() => "The race always ends in a tie.".into(),
            [only] if best.is_one() => text![name(only), " always turns up first."],
            [only] => text![name(only), " is the likeliest to turn up first."],
            _ if leaders.len() == wins.len() => {
                "Each pattern is as likely to turn up first.".into()
            }
            [first, second] => {
                text![name(first), " and ", name(second), " are the likeliest to turn up first."]
            }
            _ => {
                format!("{} patterns share the best chance to turn up first.", leaders.len()).into()
            }
        })
    }

    fn number(&self, value: &Fraction) -> Result<String> {
        let shown = self.format.show(value)?;
        Ok(match &self.format {
            Format::Modulo(modulus) => format!("{shown} (mod {modulus})"),
            Format::Digits(_) => shown,
            Format::Exact if value.is_int() => numbers::short(&shown),
            Format::Exact => {
                format!("{} ≈ {}", short_fraction(&shown), numbers::short(&approximation(value)))
            }
        })
    }

    /// A row for each pattern and each tie: its chance, as a number, a percentage and a bar.
    fn table(&self, Chances { wins, ties }: &Chances, screen: &Screen) -> Result<Block> {
        let tie = |(tied, _): &(Vec<usize>, Fraction)| {
            let names: Vec<_> = tied.iter().map(|&at| self.name(at)).collect();
            format!("tie: {}", abridged(&names.join(", "), PATTERN_WIDTH))
        };
        let names = (0..wins.len()).map(|at| self.name(at)).chain(ties.iter().map(tie));
        let chances: Vec<_> =
            wins.iter().chain(ties.iter().map(|(_, chance)| chance)).cloned().collect();
        let mut rows = Vec::new();
        for ((name, number), chance) in names.zip(self.format.show_all(&chances)?).zip(&chances) {
            let number = if number.contains('/') { short_fraction(&number) } else { number };
            rows.push(Vec::from([name, number, format!("{:>7}", percent(chance))].map(Text::from)));
        }
        let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let room = screen.columns.saturating_sub(widest(0) + widest(1) + 16).min(BAR_WIDTH);
        let sizes: Vec<f64> = chances.iter().map(|chance| chance.to_f64().value()).collect();
        let largest = sizes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for (at, row) in rows.iter_mut().enumerate() {
            let style = if at < wins.len() { Style::Code } else { Style::Faint };
            row.push(style.of(bar(sizes[at] / largest * room as f64)));
        }
        Ok(Block::Table(vec![Align::Left, Align::Right, Align::Right, Align::Left], rows))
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
