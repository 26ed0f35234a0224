//! The comment that heads an export, and users' text made safe for it.

use super::Request;
use super::program::Returns;
use crate::error::abridged;
use crate::exact::closed_form::linear_combination;
use crate::law::Form;
use crate::prove::{Law, Standing};
use crate::rules::{Declared, Expr, Quantity, Scope, Slot};

const WIDTH: usize = 96;
const LONGEST_TEXT: usize = 600;

/// The game and the values of its bound names: one paragraph each.
pub fn game(scope: &Scope) -> Vec<String> {
    let rules = &scope.rules;
    let mut lines =
        Vec::from_iter((!rules.description.is_empty()).then(|| rules.description.clone()));
    let fixed = rules.variables.iter().zip(&scope.slots).filter_map(|(variable, slot)| {
        let value = match (slot, &variable.default) {
            (Slot::Fixed(value), _) if variable.declared.has_characters() => {
                variable.declared.show(value)
            }
            (Slot::Fixed(value), _) => value.to_string(),
            (Slot::Default, Some(default)) => default.span.text().to_owned(),
            _ => return None,
        };
        Some(format!("{} = {}", variable.name, abridged(&value, 120)))
    });
    let fixed: Vec<String> = fixed.collect();
    lines.extend((!fixed.is_empty()).then(|| format!("With: {}", fixed.join(", "))));
    lines
}

/// The game, its law and how that is known.
pub fn heading(law: &Law, scope: &Scope) -> Vec<String> {
    let mut lines = game(scope);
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

/// As in `126` or `1e18`.
pub fn size(limit: u64) -> String {
    match limit.checked_ilog10() {
        Some(zeros) if zeros > 3 && limit == 10_u64.pow(zeros) => format!("1e{zeros}"),
        _ => limit.to_string(),
    }
}

/// What the function returns, and for which arguments. `names` are those of the arguments.
pub fn contract(
    request: &Request,
    law: Option<&Law>,
    names: &[String],
    limit: Option<u64>,
    returns: &Returns,
) -> Vec<String> {
    let Request { scope, quantity, modulus, .. } = request;
    let rules = &scope.rules;
    let (mut renamed, mut demands) = (Vec::new(), Vec::new());
    let mut has_items = false;
    for (at, argument) in scope.free().into_iter().zip(names) {
        let variable = &rules.variables[at];
        let name = &variable.name;
        renamed.extend((name != argument).then(|| format!("{name} is called {argument}")));
        let low = variable.low.as_ref().map(|low| low.span.text());
        let low = low.map(|low| if low == name { "0" } else { low });
        demands.extend(low.map(|low| format!("{name} >= {low}")));
        demands
            .extend(variable.high.as_ref().map(|high| format!("{name} <= {}", high.span.text())));
        if matches!(variable.declared, Declared::List(_) | Declared::Tuple(_)) {
            demands.push(variable.span.text().to_owned());
            has_items = true;
        }
    }
    if let Some(Form::Recurrence(sequence)) = law.map(|law| &law.form) {
        let demand = format!("{} >= {}", rules.variables[sequence.variable].name, sequence.first);
        demands.extend((!demands.contains(&demand)).then_some(demand));
    }
    let is_declared = |condition: &&Expr| {
        rules.variables.iter().any(|variable| variable.item_condition.as_ref() == Some(condition))
    };
    let conditions = rules.conditions.iter().filter(|each| !is_declared(each)).chain(&rules.given);
    demands.extend(conditions.map(|condition| condition.span.text().to_owned()));
    demands.extend(limit.map(|limit| match has_items {
        true => format!("no number beyond {}, no list longer than 1e9", size(limit)),
        false => format!("no argument beyond {}", size(limit)),
    }));
    let mover = if rules.traits.partisan && !request.takes_mover {
        format!("{}, who is to move,", scope.mover)
    } else {
        "the player to move".to_owned()
    };
    let result = match (quantity, returns) {
        (_, Returns::Wins) => format!("whether {mover} wins"),
        (Quantity::Outcome, _) => format!("1 if {mover} wins, -1 for a loss and 0 for a draw"),
        (Quantity::Grundy, _) => "the Grundy value".to_owned(),
        (_, Returns::Length) => "the number of moves, or -1 for a draw".to_owned(),
        (Quantity::Length, _) if rules.traits.chance => "the expected number of moves".to_owned(),
        (Quantity::Length, _) => "the number of moves".to_owned(),
        _ => format!("the {} for {}", quantity.name(), mover.trim_end_matches(',')),
    };
    let modulo = modulus.as_ref().map(|modulus| format!(", modulo {modulus}")).unwrap_or_default();
    let mut lines = vec![format!("Returns {result}{modulo}.")];
    for (title, list) in [("Needs", demands), ("Here", renamed)] {
        lines.extend((!list.is_empty()).then(|| format!("{title} {}.", list.join(", "))));
    }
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
