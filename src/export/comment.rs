//! The comment that heads an export, and users' text made safe for it.

use crate::error::abridged;
use crate::exact::closed_form::linear_combination;
use crate::law::Form;
use crate::prove::{Law, Standing};
use crate::rules::{Scope, Slot};

const WIDTH: usize = 96;
const LONGEST_TEXT: usize = 600;

/// The game, its law and how that is known: one paragraph each.
pub fn heading(law: &Law, scope: &Scope) -> Vec<String> {
    let rules = &scope.rules;
    let mut lines =
        Vec::from_iter((!rules.description.is_empty()).then(|| rules.description.clone()));
    let fixed = rules.variables.iter().zip(&scope.slots).filter_map(|(variable, slot)| {
        let value = match (slot, &variable.default) {
            (Slot::Fixed(value), _) => value.to_string(),
            (Slot::Default, Some(default)) => default.span.text().to_owned(),
            _ => return None,
        };
        Some(format!("{} = {}", variable.name, abridged(&value, 120)))
    });
    let fixed: Vec<String> = fixed.collect();
    lines.extend((!fixed.is_empty()).then(|| format!("With: {}", fixed.join(", "))));
    lines.extend(statements(law).iter().map(|statement| format!("Law: {statement}")));
    lines.push(match law.standing() {
        Standing::Proved(proof) => format!("Status: proved by whowins ({}).", proof.method()),
        Standing::Conjectured(evidence) => {
            format!(
                "Status: CONJECTURED by whowins, and NOT PROVED ({}): {}.",
                law.method(),
                evidence.checks.join("; ")
            )
        }
    });
    lines
}

fn statements(law: &Law) -> Vec<String> {
    let quantity = law.quantity.name();
    let name = |at: usize| &law.scope.rules.variables[at].name;
    if let Some(claims) = super::formula::claims(&law.form) {
        return claims.iter().map(|claim| claim.text().to_owned()).collect();
    }
    vec![match &law.form {
        Form::Period(period, _) => {
            let rise = if period.saltus == 0 {
                String::new()
            } else {
                format!(", rising by {} each time", period.saltus)
            };
            let (length, from) = (period.cycle.len(), period.preperiod());
            format!(
                "`{quantity}` has period {length} from {} = {from}{rise}",
                name(period.variable)
            )
        }
        Form::Recurrence(sequence) => {
            let name = name(sequence.variable);
            let earlier = (1..).map(|back| format!("{quantity}({name} - {back})"));
            let sum = linear_combination(
                sequence.recurrence.coefficients.iter().cloned().zip(earlier),
                " * ",
            );
            format!("{quantity}({name}) = {sum}")
        }
        _ => format!("an automaton gives `{quantity}` from the digits of the arguments"),
    }]
}

/// Paragraphs as lines that each begin with `marker`, and that nothing in them can leave.
pub fn comment(marker: &str, paragraphs: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in paragraphs {
        lines.push(marker.to_owned());
        for word in harmless(paragraph).split_whitespace() {
            let length = lines[lines.len() - 1].chars().count();
            if length > marker.len() + 2 && length + word.chars().count() >= WIDTH {
                lines.push(format!("{marker}  "));
            }
            lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
        }
    }
    // In C++ a backslash, also as the trigraph `??/`, would join the next line to the comment.
    let closed =
        |line: &String| if line.ends_with('\\') || line.ends_with("??/") { ".\n" } else { "\n" };
    lines.iter().flat_map(|line| [line, closed(line)]).collect()
}

/// The text without line ends, controls of direction, block comments' brackets, or what Python
/// would take for a declaration of the file's encoding.
fn harmless(text: &str) -> String {
    let is_control = |character: char| {
        character.is_control()
            || matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    let breaks = [("*/", "* /"), ("/*", "/ *"), ("coding:", "coding :"), ("coding=", "coding =")];
    let text = abridged(&text.replace(is_control, " "), LONGEST_TEXT);
    breaks.iter().fold(text, |text, (from, to)| text.replace(from, to))
}
