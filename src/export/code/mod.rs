//! A law of integers as one self-contained function, and on request a program that reads rows.

mod expression;
mod function;
mod language;
mod text;

use function::{Argument, Function};
pub use language::{Language, Width};
pub use text::{Level, Text};

use super::comment::{contract, heading, size};
use super::formula::{Arithmetic, Formula};
use super::inputs::Inputs;
use super::names::Names;
use super::program::{Exported, Returns};
use super::request::{LIMIT, Request};
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::exact::Interval;
use crate::ir::{Term, Terms};
use crate::law::Form;
use crate::prove::Law;
use crate::rules::{Domain, Quantity};

/// What the program that reads rows calls its own functions and variables.
const IN_MAIN: &str = "is_covered decimal next_rows read_boolean read_integer refuse row words";

/// The law covers the request's scope and quantity.
pub fn source(
    law: &Law,
    request: &Request,
    language: Language,
    budget: &Budget,
) -> Result<Exported> {
    let write = |limit: Option<u64>| Program::new(law, request, language, limit).write(budget);
    if language == Language::Python
        && request.up_to.is_none()
        && let Ok(text) = write(None)
    {
        return Ok(text);
    }
    write(Some(request.up_to.unwrap_or(LIMIT).min(LIMIT)))
}

/// An error of [`source`], with advice on what to ask for instead. That takes several more tries.
pub fn advised(
    mut error: Error,
    law: &Law,
    request: &Request,
    language: Language,
    budget: &Budget,
) -> Error {
    if error.kind() != ErrorKind::OutOfReach || budget.check().is_err() {
        return error;
    }
    let fits =
        |&limit: &u64| Program::new(law, request, language, Some(limit)).write(budget).is_ok();
    let limits: Vec<u64> = (2..1000).chain((3..18).map(|zeros| 10_u64.pow(zeros))).collect();
    if let Some(&limit) = limits[..limits.partition_point(fits)].last() {
        error = error.advise(Advice::UpTo(size(limit)));
    }
    if matches!(law.form, Form::Recurrence(_)) && request.modulus.is_none() {
        error = error.advise(Advice::Modulo("1e9+7")).advise(Advice::Python);
    }
    error
}

struct Program<'a> {
    law: &'a Law,
    request: &'a Request,
    language: Language,
    limit: Option<u64>,
    names: Names,
    arguments: Vec<Argument>,
}

impl<'a> Program<'a> {
    fn new(law: &'a Law, request: &'a Request, language: Language, limit: Option<u64>) -> Self {
        let mut names =
            Names::for_code(language.helper_names().chain(IN_MAIN.split(' ').map(str::to_owned)));
        let argument = |at: usize| {
            let variable = &request.scope.rules.variables[at];
            let width = if variable.domain == Domain::Bool { Width::Bool } else { Width::Word };
            Argument { name: names.fresh(&variable.name), width }
        };
        let arguments = request.scope.free().into_iter().map(argument).collect();
        Self { law, request, language, limit, names, arguments }
    }

    fn write(&self, budget: &Budget) -> Result<Exported> {
        let Self { request, language, .. } = *self;
        let mut inputs = Inputs::new(&request.scope, self.limit, budget)?;
        inputs.demand_all(&request.scope.rules.given);
        let arithmetic = Arithmetic {
            modulus: request.modulus.as_ref(),
            is_exact: language == Language::Python,
        };
        let formula = Formula::new(self.law, request.quantity, arithmetic, &mut inputs, budget)?;
        let name = if formula.is_bool { "wins" } else { request.quantity.name() };
        let name = &*format!("{name}{}", request.suffix);
        let function = |terms: &Terms| {
            Function::new(language, &self.arguments, self.names.clone(), terms.clone(), &formula)
        };
        let (mut code, width) = function(&inputs.ir.terms).write(name)?;
        let mut heading = heading(self.law, &request.scope);
        let returns = match (request.quantity, width) {
            (_, Width::Bool) => Returns::Wins,
            (Quantity::Outcome, _) => Returns::Outcome,
            _ if formula.has_fractions() => Returns::Real,
            (_, Width::Wide) => Returns::Integer(Interval::between(-i128::MAX, i128::MAX)),
            _ => {
                let range = inputs.ir.terms.range(formula.term).meet(&language.storable());
                Returns::Integer(range.unwrap_or_else(|| language.storable()))
            }
        };
        let names = Vec::from_iter(self.arguments.iter().map(|each| each.name.clone()));
        heading.extend(contract(request, Some(self.law), &names, self.limit, &returns));
        if request.main {
            // A condition that cannot be written out goes untested, and so do those that rest on it.
            let mut terms = inputs.ir.terms.unconditional();
            let mut is_covered = Term::TRUE;
            for condition in inputs.legality.into_iter().flatten() {
                let longer = terms.and(is_covered, condition);
                if function(&terms).write_test("", longer).is_err() {
                    break;
                }
                is_covered = longer;
            }
            let test = function(&terms).write_test("is_covered", is_covered)?;
            code = [code, test, self.main(name, width)].join(language.gap());
        }
        Ok(Exported {
            heading,
            code,
            is_self_contained: true,
            ..Exported::new(name, request, returns, self.limit)
        })
    }

    fn main(&self, function: &str, width: Width) -> String {
        let language = self.language;
        let for_each = |part: &str| {
            let fill = |(at, Argument { name, width }): (usize, &Argument)| {
                let part =
                    if *width == Width::Bool { format!("{part} bool") } else { part.to_owned() };
                language.template(&part, &[("NAME", name), ("AT", &at.to_string())])
            };
            self.arguments.iter().enumerate().map(fill).collect::<Vec<_>>()
        };
        let mut readers = for_each("reader");
        readers.sort();
        readers.dedup();
        let names: Vec<&str> =
            self.arguments.iter().map(|argument| argument.name.as_str()).collect();
        let show = match (self.request.quantity, width) {
            (_, Width::Bool) => "show wins",
            (Quantity::Outcome, _) => "show outcome",
            (_, Width::Wide) if language == Language::Cpp => "show wide",
            _ => "show number",
        };
        let main = language.template(
            "main",
            &[
                ("READERS", &readers.join(&format!("\n{}", language.gap()))),
                ("READ", &for_each("read").join("\n")),
                (
                    "SHOW",
                    &language
                        .template(show, &[("CALL", &format!("{function}({})", names.join(", ")))]),
                ),
                ("ARGUMENTS", &names.join(", ")),
                ("COUNT", &names.len().to_string()),
            ],
        );
        let decimal =
            (show == "show wide").then(|| language.template("show decimal", &[]) + "\n\n");
        decimal.unwrap_or_default() + &main + "\n"
    }
}
