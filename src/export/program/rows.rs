//! The `main` of rules without a format: it reads the arguments, and prints what `solve -q` would.

use super::Exported;
use super::arguments::{decoded, legality, preset};
use super::input::{self, Lengths};
use super::output::Printer;
use crate::budget::Budget;
use crate::error::Result;
use crate::export::Request;
use crate::export::code::Language;
use crate::export::translate::Shape;
use crate::rules::Text;

pub fn main(
    request: &Request,
    function: &Exported,
    language: Language,
    budget: &Budget,
) -> Result<String> {
    let rules = &request.scope.rules;
    let mut body = input::start(request, language, budget);
    input::repeat(&mut body, |body| {
        let mut strings = Vec::new();
        for (at, (variable, slot)) in rules.variables.iter().zip(&request.scope.slots).enumerate() {
            // Nothing is known of what is read until it has been tested.
            let shape = Shape::of(&variable.domain.ty(), &input::readable(language));
            let value = match (preset(body, variable, slot)?, variable.declared.text()) {
                (Some(value), _) => value,
                (None, None) => input::read(
                    body,
                    &variable.name,
                    &variable.declared,
                    Lengths::Read,
                    function.limit,
                )?,
                (None, Some(text)) => {
                    let rows = matches!(text, Text::Rows(_)).then(|| input::read_length(body));
                    let name = input::read_text(
                        body,
                        &variable.name,
                        rows.is_some(),
                        rows.transpose()?.as_ref(),
                    );
                    strings.push((at, name.clone()));
                    decoded(body, variable, &name, shape)
                }
            };
            body.setting.push(value);
        }
        let is_legal = legality(body, rules, &|_| true)?;
        let is_start = body.junction(true, is_legal, &mut |body| body.all_hold(&rules.given))?;
        body.require(&is_start, "this row is not a legal start");
        let value = function.call(body, rules, &strings);
        let mut printer = Printer::default();
        printer.answer(body, &function.returns, value)?;
        printer.end_line(body);
        Ok(())
    })?;
    Ok(input::finish(body))
}
