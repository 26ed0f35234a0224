//! A judge's input and output, and stress tests in its format.

use super::request::Request;
use crate::contest::{self, Program, StressOptions};
use crate::data::format::Layout;
use crate::data::{self, NamedText};
use crate::error::Error;
use crate::exact::Format;
use crate::plan::Query;
use crate::report::{RunOutput, StressReport};
use crate::rules::Scope;

/// The input that a format describes, with what the user's bindings allow of it.
#[doc(hidden)]
pub struct Contest {
    layout: Layout,
    request: Request,
}

impl Request {
    /// Refuses rules whose format does not give all that a start needs.
    pub fn contest(self) -> Result<Contest, Error> {
        Ok(Contest { layout: Layout::new(&self.rules)?, request: self })
    }
}

impl Contest {
    /// What the judge expects for an input.
    pub fn run(&self, input: &NamedText) -> Result<RunOutput, Error> {
        let Request { rules, quantity, method, conjecture, budget, .. } = self.request.clone();
        let scope = Scope::new(&rules);
        let query = Query { scope, quantity, method, format: Format::Exact, conjecture, budget };
        let (output, basis) = contest::run(&self.layout, &input.text, &query)
            .map_err(|error| error.within(&input.name))?;
        Ok(RunOutput { output, basis })
    }

    /// Fixes names or narrows their ranges, with `load` for each `@FILE`.
    pub fn narrow(
        &mut self,
        words: &[&str],
        load: &dyn Fn(&str) -> Result<NamedText, Error>,
    ) -> Result<(), Error> {
        let Request { rules, budget, .. } = &self.request;
        let bind = |words: &[&str]| data::bind(rules, words, load, budget);
        contest::narrow(&mut self.layout, words, bind, budget)
    }

    /// Makes tests, hands each input and its output to `save`, and tries the program on them.
    pub fn stress(
        &self,
        options: StressOptions,
        program: Option<&mut Program>,
        save: &mut dyn FnMut(&str, &str) -> Result<(), Error>,
    ) -> Result<StressReport, Error> {
        let has_program = program.is_some();
        let findings = contest::stress(&self.layout, options, program, save, &self.request.budget)?;
        Ok(StressReport { findings, has_program, seed: options.seed })
    }
}
