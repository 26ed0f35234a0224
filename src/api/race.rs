//! Pattern races.

use super::numbers::Numbers;
use crate::budget::Budget;
use crate::data::{NamedText, patterns, plain_text};
use crate::error::{Error, abridged};
use crate::exact::Fraction;
use crate::families::race::{self, Chances, Letter, Letters};
use crate::report::RaceReport;
use crate::rules::Quantity;

/// The exact odds of a race: letters are drawn until one of some patterns turns up.
///
/// Numbers are integers or fractions in lowest terms, as text.
///
/// ```
/// use whowins::{Budget, Race};
///
/// let race = Race::new("HT", &["HHH", "THH"], &Budget::new())?;
/// assert_eq!(race.wins(), ["1/8", "7/8"]);
/// assert_eq!(race.mean(), Some("7"));
/// assert_eq!(Race::best_reply("HT", "HTH", &Budget::new())?, "HHT");
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    wins: Vec<String>,
    ties: Vec<(Vec<usize>, String)>,
    mean: Option<String>,
    variance: Option<String>,
}

impl Race {
    /// Solves the race. The letters are written as in `HT`, `1-6`, `A-Z` or `H=1/3,T=2/3`.
    ///
    /// # Errors
    ///
    /// If the letters or a pattern cannot be read, or the budget runs out.
    pub fn new(
        letters: &str,
        patterns: &[impl AsRef<str>],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let letters = Letters::parse(letters)?;
        let patterns = patterns.iter().map(|pattern| letters.pattern(pattern.as_ref()));
        let patterns = patterns.collect::<Result<_, _>>()?;
        let race = race::Race::new(letters, patterns, budget)?;
        let odds = race.solve(budget)?;
        let Chances { wins, ties } = odds.chances(budget)?;
        Ok(Self {
            wins: wins.iter().map(Fraction::to_string).collect(),
            ties: ties.into_iter().map(|(tied, chance)| (tied, chance.to_string())).collect(),
            mean: odds.mean().map(|mean| mean.to_string()),
            variance: odds.variance(budget)?.map(|variance| variance.to_string()),
        })
    }

    /// Of all other patterns of the same length, one that is likeliest to turn up before this one.
    ///
    /// # Errors
    ///
    /// As for [`Race::new`], and if there is only one letter.
    pub fn best_reply(letters: &str, pattern: &str, budget: &Budget) -> Result<String, Error> {
        let letters = Letters::parse(letters)?;
        let race = race::best_reply(&letters, &letters.pattern(pattern)?, budget)?;
        Ok(letters.spell(&race.patterns()[0]))
    }

    /// Each pattern's chance to turn up first and alone, in the order given.
    pub fn wins(&self) -> &[String] {
        &self.wins
    }

    /// Each set of patterns that one draw can complete together, by their places from 0, with
    /// the chance that the race ends so.
    pub fn ties(&self) -> impl Iterator<Item = (&[usize], &str)> {
        self.ties.iter().map(|(tied, chance)| (tied.as_slice(), chance.as_str()))
    }

    /// The mean number of draws; `None` if no pattern can turn up.
    pub fn mean(&self) -> Option<&str> {
        self.mean.as_deref()
    }

    /// The variance of the number of draws; `None` if no pattern can turn up.
    pub fn variance(&self) -> Option<&str> {
        self.variance.as_deref()
    }
}

/// A race as whowins's own front ends ask about it.
#[doc(hidden)]
pub struct RaceRequest<'a> {
    pub letters: &'a str,
    pub patterns: &'a [String],
    /// A file with more patterns.
    pub file: Option<NamedText>,
    /// Whether to find the best reply to the one pattern.
    pub reply: bool,
    /// The chances, or the length.
    pub quantity: Quantity,
    pub numbers: Numbers,
}

impl RaceRequest<'_> {
    pub const COIN: &'static str = Letters::COIN;

    pub fn report(&self, budget: &Budget) -> Result<RaceReport, Error> {
        let format = self.numbers.format(budget)?;
        let letters = Letters::parse(&plain_text(self.letters))?;
        let patterns = self.patterns.iter().map(|text| one_pattern(&plain_text(text), &letters));
        let mut patterns = patterns.collect::<Result<Vec<_>, _>>()?;
        if let Some(NamedText { name, text }) = &self.file {
            patterns.extend(patterns::read(name, text, &letters)?);
        }
        let race = match &patterns[..] {
            _ if !self.reply => race::Race::new(letters, patterns, budget),
            [pattern] => race::best_reply(&letters, pattern, budget),
            _ => Err(Error::input(format!("a reply answers one pattern, not {}", patterns.len()))),
        }?;
        Ok(RaceReport {
            race,
            is_reply: self.reply,
            quantity: self.quantity,
            format,
            budget: budget.clone(),
        })
    }
}

/// One pattern. `HHT,THH` is refused, since it more likely means two.
fn one_pattern(text: &str, letters: &Letters) -> Result<Vec<Letter>, Error> {
    let pattern = letters.pattern(text)?;
    let parts = text.split([',', ';', ' ']).filter(|part| !part.is_empty()).count();
    if parts > 1 && parts < pattern.len() {
        return Err(Error::input(format!(
            "`{}` could be one pattern or several",
            abridged(text, 40)
        ))
        .help("give each pattern on its own, without commas or quotes around several"));
    }
    Ok(pattern)
}
