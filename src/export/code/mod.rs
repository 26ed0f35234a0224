//! A law as source code: its heading, its function, and on request a program around it.

mod expression;
mod function;
mod language;
mod text;

use function::{Argument, Function};
pub use language::Language;
use language::Width;

use super::comment::{comment, heading};
use super::formula::{Arithmetic, Formula};
use super::inputs::Inputs;
use super::names::Names;
use super::request::{LIMIT, Request};
use crate::budget::Budget;
use crate::error::{Advice, Error, ErrorKind, Result};
use crate::ir::{Term, Terms};
use crate::law::Form;
use crate::prove::Law;
use crate::rules::{Domain, Expr, Quantity};

pub fn source(law: &Law, request: &Request, language: Language, budget: &Budget) -> Result<String> {
    let law = law.covering(&request.scope, request.quantity).ok_or_else(|| {
        Error::out_of_reach("the law that was found does not cover all these positions")
    })?;
    let write = |limit: Option<u64>| Program::new(law, request, language, limit).write(budget);
    if language == Language::Python
        && request.up_to.is_none()
        && let Ok(text) = write(None)
    {
        return Ok(text);
    }
    write(Some(request.up_to.unwrap_or(LIMIT).min(LIMIT))).map_err(|mut error| {
        if error.kind() != ErrorKind::OutOfReach || budget.check().is_err() {
            return error;
        }
        let limits: Vec<u64> = (2..1000).chain((3..18).map(|zeros| 10_u64.pow(zeros))).collect();
        if let Some(&limit) =
            limits[..limits.partition_point(|&limit| write(Some(limit)).is_ok())].last()
        {
            error = error.advise(Advice::UpTo(size(limit)));
        }
        if matches!(law.form, Form::Recurrence(_)) && request.modulus.is_none() {
            error = error.advise(Advice::Modulo("1e9+7")).advise(Advice::Python);
        }
        error
    })
}

/// As in `126` or `1e18`.
fn size(limit: u64) -> String {
    match limit.checked_ilog10() {
        Some(zeros) if zeros > 3 && limit == 10_u64.pow(zeros) => format!("1e{zeros}"),
        _ => limit.to_string(),
    }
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
        let mut names = Names::for_code(language.helper_names());
        let argument = |at: usize| {
            let variable = &request.scope.rules.variables[at];
            let width = if variable.domain == Domain::Bool { Width::Bool } else { Width::Word };
            Argument { name: names.fresh(&variable.name), width }
        };
        let arguments = request.scope.free().into_iter().map(argument).collect();
        Self { law, request, language, limit, names, arguments }
    }

    fn write(&self, budget: &Budget) -> Result<String> {
        let Self { request, language, .. } = *self;
        let mut inputs = Inputs::new(&request.scope, self.limit, budget)?;
        inputs.demand_all(&request.scope.rules.given);
        let arithmetic = Arithmetic {
            modulus: request.modulus.as_ref(),
            is_exact: language == Language::Python,
        };
        let formula = Formula::new(self.law, request.quantity, arithmetic, &mut inputs, budget)?;
        let name = if formula.is_bool { "wins" } else { request.quantity.name() };
        let function = |terms: &Terms| {
            Function::new(language, &self.arguments, self.names.clone(), terms.clone(), &formula)
        };
        let (mut code, width) = function(&inputs.ir.terms).write(name)?;
        let mut heading = heading(self.law, &request.scope);
        heading.extend(self.contract(width));
        code.insert_str(0, &comment(language.comment_marker(), &heading));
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
        Ok(language.imports(&code) + &code)
    }

    /// What the function returns, and for which arguments.
    fn contract(&self, width: Width) -> Vec<String> {
        let Request { scope, quantity, modulus, .. } = self.request;
        let rules = &scope.rules;
        let (mut renamed, mut demands) = (Vec::new(), Vec::new());
        for (at, argument) in scope.free().into_iter().zip(&self.arguments) {
            let variable = &rules.variables[at];
            let name = &variable.name;
            renamed.extend(
                (*name != argument.name).then(|| format!("{name} is called {}", argument.name)),
            );
            let low = variable
                .low
                .as_ref()
                .map(|low| if low.span.text() == name { "0" } else { low.span.text() });
            demands.extend(low.map(|low| format!("{name} >= {low}")));
            demands.extend(
                variable.high.as_ref().map(|high| format!("{name} <= {}", high.span.text())),
            );
        }
        if let Form::Recurrence(sequence) = &self.law.form {
            let demand =
                format!("{} >= {}", rules.variables[sequence.variable].name, sequence.first);
            demands.extend((!demands.contains(&demand)).then_some(demand));
        }
        let is_declared = |condition: &&Expr| {
            rules
                .variables
                .iter()
                .any(|variable| variable.item_condition.as_ref() == Some(condition))
        };
        let conditions =
            rules.conditions.iter().filter(|each| !is_declared(each)).chain(&rules.given);
        demands.extend(conditions.map(|condition| condition.span.text().to_owned()));
        demands.extend(self.limit.map(|limit| format!("no argument beyond {}", size(limit))));
        let mover = if rules.traits.partisan {
            format!("{}, who is to move,", scope.mover)
        } else {
            "the player to move".to_owned()
        };
        let result = match (quantity, width) {
            (_, Width::Bool) => format!("whether {mover} wins"),
            (Quantity::Outcome, _) => format!("1 if {mover} wins, -1 for a loss and 0 for a draw"),
            (Quantity::Grundy, _) => "the Grundy value".to_owned(),
            (Quantity::Length, _) => "the number of moves".to_owned(),
            _ => format!("the {} for {}", quantity.name(), mover.trim_end_matches(',')),
        };
        let modulo =
            modulus.as_ref().map(|modulus| format!(", modulo {modulus}")).unwrap_or_default();
        let mut lines = vec![format!("Returns {result}{modulo}.")];
        for (title, list) in [("Needs", demands), ("Here", renamed)] {
            lines.extend((!list.is_empty()).then(|| format!("{title} {}.", list.join(", "))));
        }
        lines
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
