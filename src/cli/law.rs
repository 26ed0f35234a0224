//! `whowins law`: find the pattern and prove it.

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::options::{Context, GameArgs, MoverArg, Reader, ValueArg};
use super::output::{BOLD, DOUBT, GOOD, Output, Page, complain, styled};
use super::words::{self, code};
use crate::automata::Machine;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, abridged, printable};
use crate::exact::Format;
use crate::exact::closed_form::linear_combination;
use crate::law::{Form, Law, Period, Sequence, Standing};
use crate::plan::{self, Bindings, Method, Planner, Query};
use crate::prove::Proof;
use crate::rules::{Quantity, Scope, Slot};
use crate::table::{self, ILLEGAL};

/// How much of a period or an automaton is written out.
const SHOWN_VALUES: usize = 120;
const SHOWN_EXCEPTIONS: usize = 24;
const SHOWN_TRANSITIONS: usize = 64;

#[derive(Args, Debug)]
#[command(
    after_help = "Examples:\n  whowins law piece\n  whowins law kayles --value grundy\n  whowins law fibonacci-nim limit=.."
)]
pub struct FindLaw {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    value: ValueArg,
    #[command(flatten)]
    mover: MoverArg,
}

impl FindLaw {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let bindings = self.game.bindings(&context.budget)?;
        let scope = bindings.open_scope(self.mover.mover)?;
        let quantity = self.value.quantity(&scope.rules);
        let law = match plan::law(&scope, quantity, &context.budget) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                let (method, format, budget) =
                    (Method::Search, Format::Exact, context.budget.clone());
                let query = Query { scope, quantity, method, format, conjecture: false, budget };
                return Ok(unknown(&bindings, &query, error, context.reader));
            }
            found => found?,
        };
        let (status, claims) = (plan::status(&law), law.claim_texts());
        Ok(match context.reader {
            Reader::Script => Output::line([vec![status.to_string()], claims].concat().join("\n")),
            Reader::Json => Output::json(&to_json(&law)),
            Reader::Person => page(&law, &scope).finish(),
        })
    }
}

fn to_json(law: &Law) -> serde_json::Value {
    let claims = law.claim_texts();
    let mut object = json!({
        "status": plan::status(law).to_string(),
        "claim": claims.first(),
        "method": law.method(),
        "claims": claims,
    });
    match &law.form {
        Form::Period(period, _) => {
            object["period"] = period.cycle.len().to_string().into();
            object["preperiod"] = period.preperiod().to_string().into();
            object["saltus"] = period.saltus.to_string().into();
        }
        Form::Recurrence(Sequence { recurrence, .. }) => {
            object["coefficients"] =
                recurrence.coefficients.iter().map(ToString::to_string).collect();
            object["initial"] = recurrence.initial.iter().map(ToString::to_string).collect();
        }
        _ => {}
    }
    match &law.standing {
        Standing::Proved(proof) => object["proof"] = proof.lines().into(),
        Standing::Conjectured(evidence) => {
            object["checked"] = evidence.checks.clone().into();
            object["obstacle"] = evidence.obstacle.clone().into();
        }
    }
    object
}

fn unknown(bindings: &Bindings, query: &Query, error: Error, reader: Reader) -> Output {
    complain(
        &error.help(
            "`--time` allows a longer search, and `whowins prove` checks a guess of your own",
        ),
    );
    let output = match reader {
        Reader::Script => Output::line("unknown"),
        Reader::Json => {
            Output::json(&json!({ "status": "unknown", "claim": null, "method": null }))
        }
        Reader::Person => {
            let value = code(query.quantity.name());
            let headline = format!("The law of {value} is {}.\n", styled(DOUBT, "unknown"));
            let extras = [losing_positions(query), table(bindings, query).ok()];
            extras
                .into_iter()
                .flatten()
                .fold(headline, |text, page| text + "\n" + &page.finish().text)
                .into()
        }
    };
    output.exit_code(3)
}

/// The losing positions may have a law although the Grundy values have none.
fn losing_positions(query: &Query) -> Option<Page> {
    let is_worth_a_try = query.quantity == Quantity::Grundy && !query.rules().traits.splits;
    let law = is_worth_a_try
        .then(|| plan::law(&query.scope, Quantity::Outcome, &afterthought(query)))?
        .ok()?;
    Some(Page::new(format!("The losing positions have one. {}", headline(&law))))
}

fn table(bindings: &Bindings, query: &Query) -> Result<Page> {
    let query = Query { budget: afterthought(query), ..query.clone() };
    let chart = Planner::new(&query)?.chart(&super::table::fitted_grid(bindings, &query)?)?;
    super::table::page(&chart, &query)
}

/// A little time for something to show after the budget is spent.
fn afterthought(query: &Query) -> Budget {
    Budget::new().memory(query.budget.memory_limit()).time(Duration::from_millis(1500))
}

/// As in "for all k, n and m, with steps=[1,3]".
pub fn reach(scope: &Scope) -> String {
    let names: Vec<String> =
        scope.free().into_iter().map(|at| code(&scope.rules.variables[at].name)).collect();
    let mut text = match &names[..] {
        [] => String::new(),
        [only] => format!(" for all {only}"),
        [most @ .., last] => format!(" for all {} and {last}", most.join(", ")),
    };
    text += &words::with_parameters(&scope.rules, &scope.slots);
    let start = words::bound(&scope.rules, &scope.slots, true);
    if !start.is_empty() {
        text += &format!(", starting from {}", code(&start));
    }
    if scope.rules.traits.partisan { format!("{text}, {} to move", scope.mover) } else { text }
}

/// The law on lines of its own, which are never wrapped so that they can be pasted.
fn statement(law: &Law) -> Vec<String> {
    let name = |at: usize| printable(&law.scope.rules.variables[at].name);
    let (claims, value) = (law.claim_texts(), law.quantity.name());
    match &law.form {
        _ if !claims.is_empty() => {
            claims.iter().map(|claim| format!("claim {}", styled(BOLD, printable(claim)))).collect()
        }
        Form::Period(period, _) => vec![styled(BOLD, repetition(law, period))],
        Form::Recurrence(sequence) => {
            let formula = sequence
                .closed_form
                .as_ref()
                .map(|formula| format!("{value} == {}", printable(formula)));
            vec![styled(
                BOLD,
                formula.unwrap_or_else(|| recurrence(sequence, value, &name(sequence.variable))),
            )]
        }
        Form::Automaton(machine, inputs) => {
            let names: Vec<String> = inputs.iter().map(|&at| name(at)).collect();
            let law = format!("an automaton of {} states gives {value}", machine.outputs().len());
            vec![format!(
                "{} from {}, read as {}",
                styled(BOLD, law),
                names.join(", "),
                machine.numeration()
            )]
        }
        Form::Formula(_) | Form::WithDraws { .. } => Vec::new(),
    }
}

fn repetition(law: &Law, period: &Period) -> String {
    let (n, value) =
        (printable(&law.scope.rules.variables[period.variable].name), law.quantity.name());
    let rise = if period.saltus == 0 { String::new() } else { format!(" + {}", period.saltus) };
    format!(
        "{value}({n} + {}) == {value}({n}){rise} for {n} >= {}",
        period.cycle.len(),
        period.preperiod()
    )
}

fn recurrence(sequence: &Sequence, value: &str, n: &str) -> String {
    let coefficients = sequence.recurrence.coefficients.iter().cloned();
    let earlier = coefficients.zip((1..).map(|back| format!("{value}({n} - {back})")));
    format!("{value}({n}) == {}", linear_combination(earlier, " * "))
}

fn headline(law: &Law) -> String {
    let word =
        if law.proof().is_some() { styled(GOOD, "Proved") } else { styled(DOUBT, "Conjectured") };
    format!("{word}{}:\n\n  {}", reach(&law.scope), statement(law).join("\n  "))
}

fn page(law: &Law, asked: &Scope) -> Page {
    let mut page = Page::new(headline(law));
    match &law.form {
        Form::Period(period, _) => add_period(&mut page, law, period),
        Form::Recurrence(sequence) => add_sequence(&mut page, law, sequence),
        Form::WithDraws { .. } => {
            page.fact("Draws", "all other positions");
        }
        Form::Automaton(machine, inputs) => add_automaton(&mut page, law, machine, inputs.len()),
        Form::Formula(_) => {}
    }
    let widened = |&at: &usize| law.scope.slots[at] == Slot::Free && asked.slots[at] != Slot::Free;
    let names: Vec<String> = (0..asked.slots.len())
        .filter(widened)
        .map(|at| code(&asked.rules.variables[at].name))
        .collect();
    if !names.is_empty() {
        page.fact(
            "Scope",
            format!("wider than you asked: it holds for every {}", names.join(" and ")),
        );
    }
    match law.support.first().map(|wider| (wider, &wider.form)) {
        Some((wider, Form::Period(period, _))) if wider.quantity != law.quantity => {
            page.fact("Follows from", repetition(wider, period));
        }
        Some((wider, _)) if wider.proof().is_none() => {
            page.fact("Follows from", statement(wider).join("\n"));
        }
        _ => {}
    }
    match &law.standing {
        Standing::Proved(proof) => add_proof(&mut page, proof),
        Standing::Conjectured(evidence) => page
            .fact("Checked", printable(&evidence.checks.join("\n")))
            .fact("No proof", printable(&evidence.obstacle)),
    };
    words::add_game(&mut page, &law.scope.rules);
    page
}

pub fn add_proof<'a>(page: &'a mut Page, proof: &Proof) -> &'a mut Page {
    let step =
        |(line, step): (&String, usize)| format!("{step}. {}", printable(&abridged(line, 400)));
    page.fact("Proof", proof.lines().iter().zip(1..).map(step).collect::<Vec<_>>().join("\n"))
}

fn listed(items: impl Iterator<Item = String> + Clone, separator: &str) -> String {
    let shown = items.clone().take(SHOWN_VALUES).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => "none".to_owned(),
        1..=SHOWN_VALUES => shown,
        count => format!("{shown}{separator}… ({count} in all)"),
    }
}

fn add_period(page: &mut Page, law: &Law, period: &Period) {
    let (n, length) =
        (printable(&law.scope.rules.variables[period.variable].name), period.cycle.len());
    let show = |cell: u32| cell_text(law, cell);
    let rise = if period.saltus == 0 {
        String::new()
    } else {
        format!(", rising by {} each time", period.saltus)
    };
    page.fact("Period", format!("{length}, from {n} = {} on{rise}", period.preperiod()));
    if law.claim_texts().is_empty() && period.saltus == 0 {
        let values = period.by_remainder();
        let values = values.iter().map(|value| show(value.map_or(ILLEGAL, |value| value as u32)));
        page.fact("Values", format!("for {n} % {length} = 0, 1, …: {}", listed(values, " ")));
    }
    let exceptions = period
        .exceptions()
        .map(|(at, cell)| format!("{}({at})={}", law.quantity.name(), show(cell)));
    let text = match exceptions.clone().enumerate().last() {
        Some((before, last)) if before >= SHOWN_EXCEPTIONS => {
            format!("{}, of which the last is {last}", before + 1)
        }
        _ => listed(exceptions, ", "),
    };
    page.fact("Exceptions", text);
}

fn add_automaton(page: &mut Page, law: &Law, machine: &Machine, inputs: usize) {
    page.fact(
        "Formula",
        "no short one was found, but `solve`, `count` and `export` use the automaton",
    );
    let (numeration, outputs) = (machine.numeration(), machine.outputs());
    let letters = numeration.radix().pow(inputs as u32);
    if outputs.len() * letters > SHOWN_TRANSITIONS {
        return;
    }
    let transition = |state: u32, letter: usize| {
        let digits: String =
            numeration.column(letter).take(inputs).map(|digit| digit.to_string()).collect();
        format!("{digits}→s{}", machine.step(state, letter))
    };
    let row = |(state, &cell): (u32, &u32)| {
        let transitions: Vec<String> =
            (0..letters).map(|letter| transition(state, letter)).collect();
        format!("s{state:<2} {:4}  {}", cell_text(law, cell), transitions.join("  "))
    };
    let rows: Vec<String> = (0..).zip(outputs).map(row).collect();
    page.fact(
        "Automaton",
        format!(
            "start in s0, read the highest digit first, and take the last state's value\n{}",
            rows.join("\n")
        ),
    );
}

fn cell_text(law: &Law, cell: u32) -> String {
    match law.quantity {
        _ if cell == ILLEGAL => ".".to_owned(),
        Quantity::Outcome => table::outcome(cell).to_string(),
        _ => cell.to_string(),
    }
}

fn add_sequence(page: &mut Page, law: &Law, sequence: &Sequence) {
    let n = printable(&law.scope.rules.variables[sequence.variable].name);
    if sequence.closed_form.is_some() {
        page.fact("Recurrence", recurrence(sequence, law.quantity.name(), &n));
    }
    let initial = listed(sequence.recurrence.initial.iter().map(ToString::to_string), ", ");
    page.fact("First terms", format!("{initial}, from {n} = {}", sequence.first));
}
