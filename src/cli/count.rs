//! `whowins count`: count or sum over positions, in ranges of any size.

use clap::Args;
use serde_json::json;

use super::options::{Context, GameArgs, MethodArgs, MoverArg, Reader, modulus};
use super::output::{BOLD, Output, Page, how, short_number, styled, warn_if_uncertain};
use super::words;
use crate::error::{Result, abridged};
use crate::exact::Format;
use crate::plan::{Basis, Bound, Count as Counted, CountQuery, Query};
use crate::rules::{Expr, Player, Quantity, Slot, constant};

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  whowins count wythoff a=0..1e18 b=a..1e18
  whowins count nim3 a=1..1e9 'b=2*a' 'c=3*a' --sum a
  whowins count nim n=1..1e18 --parts 1e12 --where win --mod 1e9+7")]
pub struct Count {
    #[command(flatten)]
    game: GameArgs,
    /// Which positions count: a condition on the names, `win`, `lose`, `draw` and `grundy`
    #[arg(long = "where", value_name = "COND", default_value = "lose", allow_hyphen_values = true)]
    condition: String,
    /// Add this up over those positions, in place of counting them
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Count ordered sums of K parts, each from the ranges
    #[arg(long, value_name = "K")]
    parts: Option<String>,
    /// Print the result modulo M, such as `1e9+7`
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<String>,
    #[command(flatten)]
    mover: MoverArg,
    #[command(flatten)]
    means: MethodArgs,
}

impl Count {
    pub fn run(&self, context: &Context) -> Result<Output> {
        let budget = &context.budget;
        let bindings = self.game.bindings(budget)?;
        let modulus = self.modulus.as_ref().map(|text| modulus(text, budget)).transpose()?;
        let query = Query {
            scope: bindings.scope(self.mover.mover),
            quantity: Quantity::Outcome,
            method: self.means.method,
            format: modulus.map_or(Format::Exact, Format::Modulo),
            conjecture: self.means.conjecture,
            budget: budget.clone(),
        };
        let parts =
            self.parts.as_ref().map(|text| constant("--parts", text, budget)).transpose()?;
        let asked = (self.condition.as_str(), self.sum.as_deref().unwrap_or("1"));
        let census = CountQuery::new(&bindings, &query, asked, parts)?;
        let counted = census.count()?;
        let Counted { value, basis } = &counted;
        Ok(match context.reader {
            Reader::Script => {
                warn_if_uncertain(basis);
                Output::line(value)
            }
            Reader::Json => Output::json(&json!({
                "value": value.to_string(),
                "status": basis.status().to_string(),
                "method": basis.method(),
            })),
            Reader::Person => self.page(&census, &counted),
        })
    }

    fn page(&self, census: &CountQuery, Counted { value, basis }: &Counted) -> Output {
        let (rules, code) = (&census.grid.rules, |text: &str| words::code(&abridged(text, 200)));
        let number = styled(BOLD, short_number(&value.to_string()));
        let modulo = census
            .modulus()
            .map(|modulus| format!(" modulo {}", short_number(&modulus.to_string())));
        let mut page = Page::new(format_args!("{number}{}", modulo.unwrap_or_default()));
        let things = match &census.parts {
            Some(parts) if parts.is_one() => "sums of 1 part".to_owned(),
            Some(parts) => format!("ordered sums of {} parts", short_number(&parts.to_string())),
            None => "legal positions".to_owned(),
        };
        let (mover, _) = words::players(rules, self.mover.mover);
        let mover =
            if rules.traits.partisan { self.mover.mover.to_string() } else { mover.to_lowercase() };
        let which = match self.condition.trim() {
            "true" => String::new(),
            verb @ ("win" | "lose" | "draw") => format!(" that {mover} {verb}s"),
            condition if rules.traits.partisan && self.mover.mover == Player::Bob => {
                format!(" where {}, with Bob to move", code(condition))
            }
            condition => format!(" where {}", code(condition)),
        };
        match &self.sum {
            Some(sum) => {
                page.fact("Sum", format_args!("of {} over the {things}{which}", code(sum)))
            }
            None => page.fact("Count", format_args!("the {things}{which}")),
        };
        if !census.grid.steps.is_empty() {
            page.fact("Ranges", words::code(&ranges(census)));
        }
        page.fact("How", format_args!("{}{}", how(basis), other_settings(census, basis)));
        words::add_game(&mut page, rules);
        page.finish()
    }
}

/// A law that fixes a ranged name is only one of those that were used.
fn other_settings(census: &CountQuery, basis: &Basis) -> String {
    let Basis::Law(law) = basis else { return String::new() };
    let fixed = census.grid.axes().into_iter().filter_map(|at| match &law.scope.slots[at] {
        Slot::Fixed(value) => Some(format!("{}={value}", census.grid.rules.variables[at].name)),
        _ => None,
    });
    match fixed.collect::<Vec<_>>().join(" ") {
        none if none.is_empty() => none,
        setting => format!(" for {}, and each other setting on its own", words::code(&setting)),
    }
}

/// The bindings, in the order in which they nest.
fn ranges(census: &CountQuery) -> String {
    let text = |expr: &Expr| expr.span.text().to_owned();
    let steps = census.grid.steps.iter().map(|step| {
        let value = match &step.bound {
            Bound::Range(low, high) => text(&Expr { span: low.span.to(&high.span), ..low.clone() }),
            Bound::Derived(expr) => text(expr),
            Bound::Value(value) => value.to_string().replace(' ', ""),
            Bound::Heaps(_) | Bound::Free => "..".to_owned(),
        };
        format!("{}={}", census.grid.rules.variables[step.variable].name, abridged(&value, 110))
    });
    steps.collect::<Vec<_>>().join(" ")
}
