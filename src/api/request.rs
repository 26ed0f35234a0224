//! A question as whowins's own front ends ask it: with all its options, and answered in full.

use std::sync::Arc;
use std::time::Duration;

use super::batch::{Batch, adapted};
use super::numbers::Numbers;
use super::play::Match;
use crate::budget::Budget;
use crate::data::{self, DataFile, NamedText};
use crate::error::{Advice, Error};
use crate::export::{self, LIMIT, Target};
use crate::guess::settle;
use crate::parallel;
use crate::plan::{self, Bindings, CountQuery, Grid, Method, Planner, Query, Status, Want};
use crate::prove::Law;
use crate::report::{
    Code, CountReport, Groups, LawReport, Losses, NoLaw, Numerals, Screen, Solution, Summary,
    TableReport, Verdicts,
};
use crate::rules::{Domain, Player, Quantity, Rules, Scope, constant};

/// The time for each thing to show in place of a law, once the budget is spent.
const CONSOLATION_TIME: Duration = Duration::from_millis(1500);
/// The time for a Grundy law that nobody asked for.
const GRUNDY_TIME: Duration = Duration::from_millis(700);
/// How long a strategy may take where nobody asked for one.
const STRATEGY_TIME: Duration = Duration::from_secs(2);
/// How many small positions stand in for a table.
const GROUPED_POSITIONS: usize = 200;

/// What a [`Question`](crate::Question) holds.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Request {
    pub(super) rules: Arc<Rules>,
    pub(super) bindings: Given,
    pub quantity: Quantity,
    pub mover: Player,
    pub method: Method,
    pub numbers: Numbers,
    pub conjecture: bool,
    pub budget: Budget,
}

#[derive(Clone, Debug)]
pub(super) enum Given {
    /// To be read once the budget is known.
    Text(String),
    Read(Bindings),
}

/// What exported code has besides the function for the value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Additions {
    /// A whole program.
    pub main: bool,
    /// A function for the best move.
    pub strategy: bool,
}

impl Request {
    pub(super) fn new(rules: &Arc<Rules>, bindings: &str) -> Self {
        Self {
            rules: Arc::clone(rules),
            bindings: Given::Text(bindings.to_owned()),
            quantity: rules.own_quantity(),
            mover: Player::Alice,
            method: Method::Auto,
            numbers: Numbers::Exact,
            conjecture: false,
            budget: Budget::new(),
        }
    }

    /// Reads other bindings now, with `load` for each `@FILE`. Returns what is odd about them.
    pub fn bind(
        &mut self,
        words: &[&str],
        load: &dyn Fn(&str) -> Result<NamedText, Error>,
    ) -> Result<Vec<Error>, Error> {
        let mut bindings = data::bind(&self.rules, words, load, &self.budget)?;
        let warnings = std::mem::take(&mut bindings.warnings);
        self.bindings = Given::Read(bindings);
        Ok(warnings)
    }

    /// Whether a word is no binding, or binds a quantity's name as `grundy = n` does by mistake.
    pub fn is_claim(&self, word: &str) -> bool {
        Bindings::split(word).is_none_or(|(name, _)| {
            Quantity::for_the_mover().any(|quantity| quantity.name() == name)
                && self.rules.variables.iter().all(|each| each.name != name)
        })
    }

    pub fn play(&self) -> Result<Match, Error> {
        let (bindings, query) = self.query()?;
        Match::new(&bindings, query)
    }

    pub fn solution(&self, want: Want) -> Result<Solution, Error> {
        let (bindings, query) = self.query()?;
        let start = bindings.start()?;
        let (query, format) = adapted(query, want)?;
        let answer = Planner::new(&query)?.answer(&start, want)?;
        Ok(Solution { query, format, start, answer })
    }

    /// The rows of a file, with the names of its columns if they are not in the usual order.
    pub fn batch(&self, name: &str, text: &str, columns: Option<&str>) -> Result<Batch, Error> {
        let (bindings, query) = self.query()?;
        let mut file = DataFile { name, budget: &self.budget, warnings: Vec::new() };
        let rows = data::Batch::read(&mut file, text, &bindings.open_scope(self.mover)?, columns)?;
        Ok(Batch {
            name: name.to_owned(),
            query: Query { scope: rows.scope, ..query },
            starts: rows.starts,
            lines: rows.lines,
            warnings: file.warnings,
        })
    }

    /// Each free name gets a range that fits the screen, if there is one.
    pub fn table(&self, screen: Option<&Screen>) -> Result<TableReport, Error> {
        let (grid, query) = self.grid(screen)?;
        Ok(TableReport { chart: Planner::new(&query)?.chart(&grid)?, query })
    }

    /// The smallest positions, if a free name is a list or a text and so can have no range.
    pub fn groups(&self) -> Result<Option<Groups>, Error> {
        let (bindings, query) = self.query()?;
        let has_range = |at: usize| self.rules.variables[at].domain == Domain::Int;
        // With a range among the bindings, the table's own error says what is missing.
        if query.scope.free().into_iter().all(has_range) || bindings.open_scope(self.mover).is_err()
        {
            return Ok(None);
        }
        let starts = plan::small_starts(&query.scope, GROUPED_POSITIONS, &self.budget)?;
        if starts.is_empty() {
            return Err(Error::out_of_reach("no small position is a legal start")
                .help("give the list or the text a value, or relax `given` and `where`"));
        }
        let answers = Planner::new(&query)?
            .batch(&starts, Want::Value, &|_, answer| Ok(answer))
            .map_err(|(_, error)| error)?;
        Ok(Some(Groups { query, positions: starts.into_iter().zip(answers).collect() }))
    }

    pub fn summary(&self, screen: &Screen) -> Result<Summary, Error> {
        let (grid, query) = self.grid(Some(screen))?;
        Ok(Summary { tally: Planner::new(&query)?.tally(&grid)?, query })
    }

    pub fn losses(&self, screen: &Screen, numerals: Numerals) -> Result<Losses, Error> {
        if !matches!(self.quantity, Quantity::Outcome | Quantity::Grundy) {
            let error = Error::input("only outcomes and Grundy values show the losing positions");
            return Err(error.advise(Advice::Quantity("outcome")));
        }
        Ok(Losses { table: self.table(Some(screen))?, numerals })
    }

    pub fn law(&self) -> Result<LawReport, Error> {
        let asked = self.scope()?;
        let law = plan::law(&asked, self.quantity, &self.budget)?;
        Ok(LawReport { law, asked, grundy: None, strategy: None })
    }

    /// As [`Self::law`], with a best move as a formula if that is quickly found.
    pub fn law_with_strategy(&self) -> Result<LawReport, Error> {
        let report = self.law()?;
        let strategy = plan::strategy(&report.law, &self.budget.slice(STRATEGY_TIME));
        Ok(LawReport { strategy, ..report })
    }

    /// As [`Self::law_with_strategy`]. A law of outcomes comes with that of the Grundy values, which
    /// also decides sums, if it is quickly found.
    pub fn law_with_grundy(&self) -> Result<LawReport, Error> {
        let report = self.law()?;
        let grundy = || {
            (self.quantity == Quantity::Outcome && self.rules.has_grundy()).then_some(())?;
            let budget = self.budget.slice(GRUNDY_TIME);
            let known = report.law.covering(&report.asked, Quantity::Grundy).cloned();
            let known = known.filter(|_| report.asked.has_free_list());
            known.or_else(|| plan::law(&report.asked, Quantity::Grundy, &budget).ok())
        };
        let strategy = || plan::strategy(&report.law, &self.budget.slice(STRATEGY_TIME));
        let (grundy, strategy) = parallel::join(grundy, strategy);
        Ok(LawReport { grundy, strategy, ..report })
    }

    /// What to show when no law was found. Given a screen, it looks briefly for clues.
    pub fn no_law(&self, screen: Option<&Screen>) -> NoLaw {
        let briefly = || {
            let budget = Budget::new().memory(self.budget.memory_limit()).time(CONSOLATION_TIME);
            Self { budget, method: Method::Search, ..self.clone() }
        };
        let may_differ = self.quantity == Quantity::Grundy && !self.rules.traits.splits;
        let outcomes = screen
            .filter(|_| may_differ)
            .and_then(|_| Self { quantity: Quantity::Outcome, ..briefly() }.law().ok());
        let table = screen.and_then(|_| briefly().table(screen).ok());
        NoLaw { quantity: self.quantity, outcomes: outcomes.map(|report| report.law), table }
    }

    /// Settles one claim, or else the `claim` lines of the rules.
    pub fn verdicts(&self, claim: Option<&str>) -> Result<Verdicts, Error> {
        let claims = match claim {
            Some(text) => vec![self.rules.claim(text)?],
            None => self.rules.claims.clone(),
        };
        let scope = self.scope()?;
        if claims.is_empty() {
            return Err(Error::input("there is nothing to prove: the rules have no `claim` line")
                .help("give a claim in quotes, as in 'lose iff n % 4 == 0'")
                .advise(Advice::FindLaw));
        }
        let budget = self.budget.for_laws();
        let mut settled = Vec::new();
        for (left, claim) in (1..=claims.len() as u32).rev().zip(claims) {
            let settlement = settle(&scope, &claim, &budget.share(left))?;
            settled.push((claim, settlement));
        }
        Ok(Verdicts::new(settled, &self.budget))
    }

    /// Without a sum it counts. With `parts` it is about ordered sums of that many parts.
    pub fn count(
        &self,
        condition: &str,
        sum: Option<&str>,
        parts: Option<&str>,
    ) -> Result<CountReport, Error> {
        let (bindings, query) = self.query()?;
        let parts = parts.map(|text| constant("the number of parts", text, &self.budget));
        let asked = (condition, sum.unwrap_or("1"));
        let counting = CountQuery::new(&bindings, &query, asked, parts.transpose()?)?;
        Ok(CountReport {
            count: counting.count()?,
            query: counting,
            mover: self.mover,
            condition: condition.to_owned(),
            sum: sum.map(str::to_owned),
        })
    }

    /// The code need only be right for arguments `up_to` a size.
    pub fn code(
        &self,
        target: Target,
        Additions { main, strategy }: Additions,
        up_to: Option<&str>,
    ) -> Result<Code, Error> {
        let limit = |text: &str| {
            let limit = u64::try_from(constant("the largest argument", text, &self.budget)?).ok();
            let limit = limit.filter(|limit| (1..=LIMIT).contains(limit));
            limit.ok_or_else(|| Error::input("the largest argument must be from 1 to 1e18"))
        };
        let request = export::Request {
            main,
            strategy,
            search: self.method != Method::Auto,
            conjecture: self.conjecture,
            up_to: up_to.map(limit).transpose()?,
            modulus: self.numbers.format(&self.budget)?.modulus().cloned(),
            ..export::Request::new(self.scope()?, self.quantity, target)
        };
        // The weakest of the laws that the code rests on gives it its status.
        let mut weakest: Option<Law> = None;
        let mut find = |scope: &Scope, quantity| {
            let law = plan::law(scope, quantity, &self.budget)?;
            if weakest.is_none() || law.proof().is_none() {
                weakest = Some(law.clone());
            }
            Ok(law)
        };
        let code = export::export(&request, &mut find, &self.budget)?;
        Ok(Code {
            status: weakest.as_ref().map_or(Status::Computed, plan::status).to_string(),
            method: weakest.as_ref().map_or("search", Law::method).to_owned(),
            code,
            is_proved: weakest.is_none_or(|law| law.proof().is_some()),
        })
    }

    fn bindings(&self) -> Result<Bindings, Error> {
        let no_files =
            |_: &str| Err(Error::input("the library reads no files: write the value itself"));
        match &self.bindings {
            Given::Text(text) => data::bind(&self.rules, &[text], &no_files, &self.budget),
            Given::Read(bindings) => Ok(bindings.clone()),
        }
    }

    fn scope(&self) -> Result<Scope, Error> {
        self.bindings()?.open_scope(self.mover)
    }

    fn query(&self) -> Result<(Bindings, Query), Error> {
        let bindings = self.bindings()?;
        let query = Query {
            scope: bindings.scope(self.mover),
            quantity: self.quantity,
            method: self.method,
            format: self.numbers.format(&self.budget)?,
            conjecture: self.conjecture,
            budget: self.budget.clone(),
        };
        Ok((bindings, query))
    }

    fn grid(&self, screen: Option<&Screen>) -> Result<(Grid, Query), Error> {
        let (bindings, query) = self.query()?;
        let lengths = |ranges| match screen {
            Some(screen) => TableReport::fitting_lengths(&query, screen, ranges),
            None => Vec::new(),
        };
        Ok((Grid::new(&bindings, &lengths)?, query))
    }
}
