//! Bindings that fix a name of the input, or narrow its range.

use crate::budget::Budget;
use crate::data::format::{Cell, Field, Layout, Step};
use crate::error::{Error, Result};
use crate::plan::{Binding, Bindings, Bound};
use crate::rules::format::Extra;
use crate::rules::{Domain, Expr, ExprKind, Value, constant, normal_name};

/// Narrows the layout by each binding. `bind` reads those that name variables of the rules.
pub fn narrow(
    layout: &mut Layout,
    words: &[&str],
    bind: impl FnOnce(&[&str]) -> Result<Bindings>,
    budget: &Budget,
) -> Result<()> {
    let mut others = Vec::new();
    for &word in words {
        let own = Bindings::split(word).and_then(|(name, text)| {
            let extra = Extra::Input(normal_name(name).to_string());
            Some((layout.format().extras.iter().position(|each| *each == extra)?, name, text))
        });
        let Some((at, name, text)) = own else {
            others.push(word);
            continue;
        };
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let end = |text| constant(&format!("the value of {name}"), text, budget).map(Expr::int);
        restrict(layout, layout.rules.variables.len() + at, end(low)?, end(high)?)?;
    }
    for Binding { variable, bound } in bind(&others)?.single()?.iter().cloned() {
        let is_integer = layout.rules.variables[variable].domain == Domain::Int;
        match bound {
            Bound::Range(low, high) => restrict(layout, variable, low, high)?,
            Bound::Derived(value) => restrict(layout, variable, value.clone(), value)?,
            Bound::Value(n) if is_integer => {
                restrict(layout, variable, Expr::value(&n), Expr::value(&n))?;
            }
            Bound::Value(value) => fix(layout, variable, value)?,
            Bound::Free | Bound::Heaps(_) => {}
        }
    }
    Ok(())
}

fn field(layout: &mut Layout, place: usize) -> Result<&mut Field> {
    let unread = Error::input(format!("the input does not give `{}`", layout.name(place)))
        .help("only a name that an `input` line reads can be bound here");
    let steps = layout.counter.iter_mut().chain(layout.lines.iter_mut().flatten());
    steps.flat_map(|step| &mut step.fields).find(|field| field.place == place).ok_or(unread)
}

fn restrict(layout: &mut Layout, place: usize, low: Expr, high: Expr) -> Result<()> {
    let reads = |step: &&Step| step.fields.iter().any(|field| field.place == place);
    let earlier = layout.steps().take_while(|step| !reads(step)).flat_map(|step| &step.fields);
    let earlier = Vec::from_iter(earlier.map(|field| field.place));
    let is_unknown = |at: &usize| !earlier.contains(at) || layout.format().parts.contains(at);
    let mut unknown = (0..layout.rules.variables.len()).filter(is_unknown);
    if let Some(at) = unknown.find(|&at| low.mentions(at) || high.mentions(at)) {
        let (name, other) = (layout.name(place), layout.name(at));
        return Err(Error::input(format!(
            "`{other}` is not one value by the time `{name}` is read"
        )));
    }
    let Field { name, cell, .. } = field(layout, place)?;
    let Cell::Int(lows, highs) = cell else {
        return Err(Error::input(format!("{name} needs a value that depends on no other name")));
    };
    lows.push(low);
    highs.push(high);
    Ok(())
}

/// Fixes a list, a tuple or a text, and with it each name that is one of its lengths.
fn fix(layout: &mut Layout, place: usize, value: Value) -> Result<()> {
    if layout.format().parts.contains(&place) {
        return Err(Error::input(format!("`{}` is read for each part", layout.name(place))));
    }
    field(layout, place)?.fixed = Some(value.clone());
    let step = layout.steps().find(|step| step.fields.iter().any(|field| field.place == place));
    for (count, length) in step.map(|step| counts(step, &value)).unwrap_or_default() {
        restrict(layout, count, Expr::int(length), Expr::int(length))?;
    }
    Ok(())
}

/// The names that are lengths of this step, each with the length that a value of the step has.
pub(super) fn counts(step: &Step, mut value: &Value) -> Vec<(usize, usize)> {
    let mut counts = Vec::new();
    for length in step.all_lengths() {
        if let ExprKind::Var(count) = length.kind {
            counts.push((count, value.items().len()));
        }
        let Some(first) = value.items().first() else { break };
        value = first;
    }
    counts
}
