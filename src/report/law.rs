//! A law, with its proof or its evidence.

use serde::Serialize;

use super::markup::{Block, Page, Style, Text, code, strong, text};
use super::table::TableReport;
use super::view::{Report, Screen};
use super::words;
use crate::automata::Machine;
use crate::error::Result;
use crate::exact::closed_form::linear_combination;
use crate::exact::{Format, Fraction};
use crate::law::{Form, Period, Sequence};
use crate::plan;
use crate::prove::{Law, Standing, Strategy};
use crate::rules::{Quantity, Scope, Slot};
use crate::table::{self, ILLEGAL};

/// How much of a period or an automaton is written out.
const SHOWN_VALUES: usize = 120;
const SHOWN_EXCEPTIONS: usize = 24;
const SHOWN_TRANSITIONS: usize = 64;

pub struct LawReport {
    pub(crate) law: Law,
    /// The law's own scope may be wider.
    pub(crate) asked: Scope,
    /// Shown to people beside a law of outcomes.
    pub(crate) grundy: Option<Law>,
    pub(crate) strategy: Option<Strategy>,
}

#[derive(Serialize)]
struct LawJson<'a> {
    status: String,
    claim: Option<String>,
    method: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claims: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<&'a str>,
    #[serde(flatten)]
    form: Option<FormJson>,
    #[serde(flatten)]
    grounds: Option<Grounds<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum FormJson {
    Period { period: String, preperiod: String, saltus: String },
    Recurrence { coefficients: Vec<String>, initial: Vec<String> },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Grounds<'a> {
    Proof { proof: &'a [String] },
    Evidence { checked: &'a [String], obstacle: &'a str },
}

impl Report for LawReport {
    fn page(&self, _: &Screen) -> Result<Page> {
        let Self { law, asked, grundy, strategy } = self;
        let mut page = announcement("", law);
        match &law.form {
            Form::Period(period, _) => add_period(&mut page, law, period),
            Form::Recurrence(sequence) => add_sequence(&mut page, law, sequence),
            Form::WithDraws { .. } => page.fact("Draws", "all other positions"),
            Form::Automaton(machine, inputs) => {
                add_automaton(&mut page, law, machine, inputs.len())
            }
            Form::Formula(_) => {}
        }
        if let Some(strategy) = strategy {
            page.fact("Strategy", advice(law, strategy));
        }
        let widened = law.scope.free().into_iter().filter(|&at| asked.slots[at] != Slot::Free);
        let names: Vec<Text> = widened.map(|at| code(name(law, at))).collect();
        if !names.is_empty() {
            let names = Text::join(names, " and ");
            page.fact("Scope", text!["wider than you asked: it holds for every ", names]);
        }
        match law.support().first().map(|wider| (wider, &wider.form)) {
            Some((wider, Form::Period(period, _))) if wider.quantity != law.quantity => {
                page.fact("Follows from", repetition(wider, period));
            }
            Some((wider, _)) if wider.proof().is_none() => {
                page.fact("Follows from", statement(wider))
            }
            _ => {}
        }
        match law.standing() {
            Standing::Proved(proof) => page.fact("Proof", words::steps(proof)),
            Standing::Conjectured(evidence) => {
                page.fact("Checked", evidence.checks.join("\n"));
                page.fact("No proof", &evidence.obstacle);
            }
        }
        words::add_game(&mut page, &law.scope.rules);
        if let Some(grundy) = grundy {
            let opening = "A sum loses iff the xor of its parts' Grundy values is 0. ";
            page.blocks.extend(announcement(opening, grundy).blocks);
        }
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        let lines = [plan::status(&self.law).to_string()].into_iter().chain(self.law.claim_texts());
        Ok(lines.map(|line| line + "\n").collect())
    }

    fn json(&self) -> Result<impl Serialize> {
        let law = &self.law;
        let form = match &law.form {
            Form::Period(period, _) => Some(FormJson::Period {
                period: period.cycle.len().to_string(),
                preperiod: period.preperiod().to_string(),
                saltus: period.saltus.to_string(),
            }),
            Form::Recurrence(Sequence { recurrence, .. }) => Some(FormJson::Recurrence {
                coefficients: Format::Exact.show_all(&recurrence.coefficients)?,
                initial: Format::Exact.show_all(&recurrence.initial)?,
            }),
            _ => None,
        };
        let grounds = match law.standing() {
            Standing::Proved(proof) => Grounds::Proof { proof: proof.lines() },
            Standing::Conjectured(evidence) => {
                Grounds::Evidence { checked: &evidence.checks, obstacle: &evidence.obstacle }
            }
        };
        let claims = law.claim_texts();
        Ok(LawJson {
            status: plan::status(law).to_string(),
            claim: claims.first().cloned(),
            method: Some(law.method()),
            claims: Some(claims),
            strategy: self.strategy.as_ref().map(Strategy::text),
            form,
            grounds: Some(grounds),
        })
    }
}

/// Says that no law was found, and shows what may help a person to find one.
pub struct NoLaw {
    pub(crate) quantity: Quantity,
    /// The losing positions may have a law although the Grundy values have none.
    pub(crate) outcomes: Option<Law>,
    pub(crate) table: Option<TableReport>,
}

impl Report for NoLaw {
    fn page(&self, screen: &Screen) -> Result<Page> {
        let value = code(self.quantity.name());
        let mut page =
            Page::new(text!["The law of ", value, " is ", Style::Doubt.of("unknown"), "."]);
        let law =
            self.outcomes.as_ref().map(|law| announcement("The losing positions have one. ", law));
        let table = self.table.as_ref().and_then(|table| table.page(screen).ok());
        page.blocks.extend(law.into_iter().chain(table).flat_map(|more| more.blocks));
        Ok(page)
    }

    fn bare(&self) -> Result<String> {
        Ok("unknown\n".to_owned())
    }

    fn json(&self) -> Result<impl Serialize> {
        let status = "unknown".to_owned();
        Ok(LawJson {
            status,
            claim: None,
            method: None,
            claims: None,
            strategy: None,
            form: None,
            grounds: None,
        })
    }
}

fn advice(law: &Law, strategy: &Strategy) -> Text {
    let opening = match (strategy.is_for_lengths, law.scope.rules.traits.ending_moves) {
        (true, _) => "a best move, for either side, is to ",
        (false, true) => "from a won position, win at once if you can, and else move to ",
        (false, false) => "from a won position, move to ",
    };
    text![opening, code(strategy.text()), " (proved)"]
}

fn name(law: &Law, variable: usize) -> &str {
    &law.scope.rules.variables[variable].name
}

/// How the law is known and for which positions, and then the law.
fn announcement(opening: &str, law: &Law) -> Page {
    let status = match law.proof() {
        Some(_) => Style::Good.of("Proved"),
        None => Style::Doubt.of("Conjectured"),
    };
    Page::new(text![opening, status, words::scope(&law.scope), ":"])
        .with(Block::Formula(statement(law)))
}

fn statement(law: &Law) -> Text {
    let claims = law.claim_texts();
    let value = law.quantity.name();
    match &law.form {
        Form::Period(period, _) if claims.is_empty() => strong(repetition(law, period)),
        Form::Recurrence(sequence) if claims.is_empty() => match &sequence.closed_form {
            Some(formula) => strong(format!("{value} == {formula}")),
            None => strong(recurrence(law, sequence)),
        },
        Form::Automaton(machine, inputs) => {
            let names: Vec<&str> = inputs.iter().map(|&at| name(law, at)).collect();
            text![
                strong(format!("an automaton of {} states gives {value}", machine.outputs().len())),
                format!(" from {}, read as {}", names.join(", "), machine.numeration()),
            ]
        }
        _ => Text::join(claims.iter().map(|claim| text!["claim ", strong(claim)]), "\n"),
    }
}

fn repetition(law: &Law, period: &Period) -> String {
    let n = name(law, period.variable);
    let value = law.quantity.name();
    let length = period.cycle.len();
    let rise = if period.saltus == 0 { String::new() } else { format!(" + {}", period.saltus) };
    format!("{value}({n} + {length}) == {value}({n}){rise} for {n} >= {}", period.preperiod())
}

fn recurrence(law: &Law, sequence: &Sequence) -> String {
    let n = name(law, sequence.variable);
    let value = law.quantity.name();
    let coefficients = sequence.recurrence.coefficients.iter().cloned();
    let earlier = coefficients.zip((1..).map(|back| format!("{value}({n} - {back})")));
    format!("{value}({n}) == {}", linear_combination(earlier, " * "))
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
    let n = name(law, period.variable);
    let length = period.cycle.len();
    let rise = match period.saltus {
        0 => String::new(),
        saltus => format!(", rising by {saltus} each time"),
    };
    page.fact("Period", format!("{length}, from {n} = {} on{rise}", period.preperiod()));
    if law.claim_texts().is_empty() && period.saltus == 0 {
        let values = period.by_remainder();
        let cells = values.iter().map(|value| value.map_or(ILLEGAL, |value| value as u32));
        let values = listed(cells.map(|cell| cell_text(law, cell)), " ");
        page.fact("Values", format!("for {n} % {length} = 0, 1, …: {values}"));
    }
    let exceptions = period
        .exceptions()
        .map(|(at, cell)| format!("{}({at})={}", law.quantity.name(), cell_text(law, cell)));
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
    let numeration = machine.numeration();
    let letters = numeration.radix().pow(inputs as u32);
    if machine.outputs().len() * letters > SHOWN_TRANSITIONS {
        return;
    }
    let mut text =
        "start in s0, read the highest digit first, and take the last state's value".to_owned();
    for (state, &cell) in (0..).zip(machine.outputs()) {
        text += &format!("\ns{state:<2} {:4}", cell_text(law, cell));
        for letter in 0..letters {
            let digits: String =
                numeration.column(letter).take(inputs).map(|digit| digit.to_string()).collect();
            text += &format!("  {digits}→s{}", machine.step(state, letter));
        }
    }
    page.fact("Automaton", text);
}

fn cell_text(law: &Law, cell: u32) -> String {
    match law.quantity {
        _ if cell == ILLEGAL => ".".to_owned(),
        Quantity::Outcome => table::outcome(cell).to_string(),
        _ => cell.to_string(),
    }
}

fn add_sequence(page: &mut Page, law: &Law, sequence: &Sequence) {
    if sequence.closed_form.is_some() {
        page.fact("Recurrence", recurrence(law, sequence));
    }
    let initial = listed(sequence.recurrence.initial.iter().map(Fraction::to_string), ", ");
    let n = name(law, sequence.variable);
    page.fact("First terms", format!("{initial}, from {n} = {}", sequence.first));
}
