//! Which methods are tried for a question, in which order and for how long.
//!
//! Search gets the first moment. Then a law is sought, for a time in proportion to what the search
//! would take. Without one the search goes on, but not for long if it has no hope.

use std::time::Duration;

use super::query::{Method, Query};
use super::thresholds::{
    BRIEF_LAW, ESTIMATE_MARGIN, FIRST_SEARCH, HOPELESS, HOPELESS_BESIDE_CONJECTURE, LAST_SEARCH,
    LAW_SHARE, SHORT_SEARCH, THOROUGH_LAW, WORTH_WAITING,
};
use crate::budget::Budget;
use crate::rules::Sum;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// The theorem of a family.
    Theorem,
    /// The methods for games of chance, which take all questions about those.
    Chance,
    /// A partisan value from outcomes or Grundy values, which have planners of their own.
    Derived,
    /// Kernels or search, on the positions themselves.
    Search(Round),
    /// The Grundy values of the independent parts that a position consists of.
    Parts,
    /// A law over lists, for a sum of heaps that have no Grundy values.
    Heaps,
    /// The law that answered the last question.
    KnownLaw,
    /// Intervals of heaps that have one value.
    Runs,
    Law(LawSearch),
}

/// A round with a time lasts that long over all questions, so that many small searches lead to a
/// law just as one large search does. The last try is the exception: each question gets its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Round {
    First,
    Short(Duration),
    Full,
    LastTry,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LawSearch {
    /// `None` for all the time that a law may take.
    pub time: Option<Duration>,
    pub conjecture: bool,
}

/// What a question is expected to cost, once it has turned out not to be trivial.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// Rough seconds for kernels or search, if that can be told.
    pub seconds: Option<f64>,
    /// Whether the work is unlikely to be much less than that.
    pub is_reliable: bool,
    /// Whether a law, if there is one, would answer sooner.
    pub law_may_help: bool,
    /// Whether it is a sum for which only a law over lists could.
    pub is_list_of_heaps: bool,
}

impl Step {
    /// For the log of attempts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Theorem => "a family's theorem",
            Self::Chance => "search with chance",
            Self::Derived => "outcomes or Grundy values",
            Self::Search(Round::First) => "quick search",
            Self::Search(Round::Short(_)) => "short search",
            Self::Search(Round::Full) => "full search",
            Self::Search(Round::LastTry) => "last try at a search",
            Self::Parts => "a sum of independent parts",
            Self::Heaps => "a law for a list of such heaps",
            Self::KnownLaw => "the law in use",
            Self::Runs => "runs of equal values",
            Self::Law(LawSearch { conjecture: false, .. }) => "a proved law",
            Self::Law(LawSearch { conjecture: true, .. }) => "a law or a conjecture",
        }
    }
}

impl Round {
    /// The round's budget, which starts now.
    pub fn budget(self, whole: &Budget) -> Budget {
        match self {
            Self::First => whole.slice(FIRST_SEARCH),
            Self::Short(time) => whole.slice(time),
            Self::LastTry if whole.time_left().is_none() => whole.slice(LAST_SEARCH),
            Self::Full | Self::LastTry => whole.clone(),
        }
    }
}

impl LawSearch {
    /// The step's budget, which starts now. Of a time that was set, it leaves a quarter for search.
    pub fn budget(self, whole: &Budget) -> Budget {
        let most = whole.for_laws().time_left().filter(|_| self.time.is_some());
        let limits = [self.time, most, whole.time_left().map(|left| left * 3 / 4)];
        limits.into_iter().flatten().min().map_or_else(|| whole.branch(), |time| whole.slice(time))
    }
}

impl Forecast {
    pub fn is_hopeless(&self, query: &Query) -> bool {
        let most = if query.conjecture { HOPELESS_BESIDE_CONJECTURE } else { HOPELESS };
        self.is_reliable && self.seconds.is_some_and(|seconds| seconds > most)
    }
}

/// The steps that need no forecast. `is_far` says that the question has a large number.
pub fn opening(query: &Query, is_far: bool) -> &'static [Step] {
    const CONJECTURE: Step = Step::Law(LawSearch { time: None, conjecture: true });
    match query.method {
        Method::Auto if query.rules().traits.chance && query.conjecture => match is_far {
            true => &[Step::KnownLaw, CONJECTURE, Step::Chance],
            false => &[Step::Chance, CONJECTURE],
        },
        _ if query.rules().traits.chance => &[Step::Chance],
        _ if query.quantity.is_partisan() => &[Step::Derived],
        Method::Auto => &[Step::Theorem, Step::Search(Round::First), Step::KnownLaw, Step::Runs],
        Method::Search | Method::Plain => &[],
    }
}

/// The steps after the opening. `is_alone` says that no earlier question took part of the first
/// search. Otherwise more questions are likely to come, and a law may answer them all.
pub fn sequel(query: &Query, forecast: &Forecast, sum: Option<&Sum>, is_alone: bool) -> Vec<Step> {
    let last = Step::Search(if forecast.is_hopeless(query) { Round::LastTry } else { Round::Full });
    if forecast.is_list_of_heaps {
        return vec![Step::Heaps, last];
    } else if query.method != Method::Auto || !forecast.law_may_help {
        return vec![last];
    }
    let brief = Step::Law(LawSearch { time: Some(BRIEF_LAW), conjecture: false });
    let mut steps = match sum {
        None => Vec::new(),
        Some(sum) if sum.item_rules().is_some() => vec![Step::Parts],
        // Two variables may have a short law, such as `lose iff a == b`, where one alone has none.
        Some(_) => vec![brief, Step::Parts],
    };
    steps.extend(law_steps(query, forecast, is_alone));
    steps.push(last);
    steps
}

/// A law is sought once before a long search. Where the search may be short, a law gets a brief
/// try, then the search gets its expected time, and only then is a law sought in earnest.
fn law_steps(query: &Query, forecast: &Forecast, is_alone: bool) -> Vec<Step> {
    let law = |time, conjecture| Step::Law(LawSearch { time, conjecture });
    let scaled = |factor: f64| Duration::try_from_secs_f64(forecast.seconds? * factor).ok();
    let fair = scaled(LAW_SHARE);
    if forecast.seconds.is_some_and(|seconds| seconds > WORTH_WAITING) {
        let time = fair.filter(|&fair| Some(fair) < query.budget.for_laws().time_left());
        return vec![law(time, query.conjecture)];
    }
    let first = fair.unwrap_or_default().max(if is_alone { BRIEF_LAW } else { THOROUGH_LAW });
    let second = fair.map(|fair| fair.max(THOROUGH_LAW));
    if second == Some(first) && !query.conjecture {
        return vec![law(second, false)];
    }
    let short = Round::Short(scaled(ESTIMATE_MARGIN).unwrap_or_default().max(SHORT_SEARCH));
    // Beside a search that is sure to end so soon, even a brief try would be more than a law's share.
    let is_quick = forecast.is_reliable && fair.is_some_and(|fair| fair < BRIEF_LAW);
    let brief = (!is_quick).then(|| law(Some(first), false));
    brief.into_iter().chain([Step::Search(short), law(second, query.conjecture)]).collect()
}
