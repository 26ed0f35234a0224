//! Counts ordered sums of parts that all come from one region.

use std::sync::Arc;

use super::by_table::code;
use super::hull::{Extent, fixed_setting};
use super::ledger::Ledger;
use super::region::Region;
use super::{CountQuery, task};
use crate::automata::{Distribution, Points};
use crate::count::{Question, Total, total_of_values};
use crate::error::{Error, ErrorKind, Result};
use crate::exact::Int;
use crate::exact::integer::bit_length;
use crate::plan::searcher::Searcher;
use crate::plan::thresholds::{CELL_TIME, HOPELESS};
use crate::plan::{Basis, Placed, Query, Status};
use crate::rules::limits::INTEGER_BITS;
use crate::rules::{Domain, Quantity, Rules, Scope, Slot, Type};
use crate::table::{LOSE, WIN};

/// The most parts in a sum that is searched as a whole.
const SEARCHED_PARTS: usize = 64;
/// Up to this many Grundy values are weighed one by one, with no automaton.
const FEW_VALUES: u32 = 1 << 12;

pub struct Sums<'a> {
    pub counting: &'a CountQuery,
    pub parts: &'a Int,
}

impl Sums<'_> {
    /// All parts share their parameters, so each setting of those is counted alone.
    pub fn count(&self, region: &Region, ledger: &mut Ledger<'_>) -> Result<Basis> {
        let budget = &self.counting.query.budget;
        if let Some(axis) = region.parameter_axis() {
            if axis.length.to_f64().value() > HOPELESS / CELL_TIME / 100.0 {
                return Err(Error::out_of_reach("the parameters have too many settings")
                    .help("with `--parts` each setting is counted alone"));
            }
            let mut weakest = super::nothing();
            region.for_each_slice(&axis, budget, &mut |slice| {
                let basis = self.count(slice, ledger)?;
                if weakest.status() == Status::Computed || basis.status() == Status::Conjectured {
                    weakest = basis;
                }
                Ok(())
            })?;
            return Ok(weakest);
        }
        if region.has_varying_parameter() {
            return Err(Error::input(
                "all parts share their parameters, so none can depend on a part's range",
            )
            .help("bind the parameters first"));
        }
        let quantity = ledger.question.quantity;
        if quantity.is_none() || region.rules().has_grundy() {
            match self.tally(region, quantity.map(|_| Quantity::Grundy)) {
                Ok((values, basis)) => {
                    return self.by_values(region, values, ledger).map(|()| basis);
                }
                // Where play has cycles there are no Grundy values, but a sum has an outcome.
                Err(error)
                    if error.kind() == ErrorKind::BadInput
                        && quantity == Some(Quantity::Outcome) => {}
                Err(error) => return Err(error),
            }
        }
        self.by_search(region, ledger)
    }

    /// How many positions have each Grundy value. With no quantity, all count as 0.
    fn tally(&self, region: &Region, quantity: Option<Quantity>) -> Result<(Distribution, Basis)> {
        let (rules, budget) = (region.rules(), &self.counting.query.budget);
        let (condition, weight) =
            (rules.query("", "true", &Type::Bool)?, rules.query("", "1", &Type::Int)?);
        let question = Question { condition, weight, quantity };
        let query = Query { quantity: Quantity::Grundy, ..self.counting.query.clone() };
        let (ledger, basis) = task::fill(&query, region, &|| {
            let mut ledger = Ledger::new(&question, rules.variables.len(), budget);
            ledger.by_value = Some((Distribution::new(budget), Points::new()));
            ledger
        })?;
        let (mut values, points) = ledger.by_value.expect("it was made with them");
        values.add_points(&points)?;
        Ok((values, basis))
    }

    fn by_values(
        &self,
        region: &Region,
        mut values: Distribution,
        ledger: &mut Ledger<'_>,
    ) -> Result<()> {
        let (modulus, budget) = (self.counting.modulus(), &self.counting.query.budget);
        let digits = self.parts * Int::from(bit_length(&values.total()?).saturating_sub(1));
        if modulus.is_none() && digits > INTEGER_BITS.into() {
            return Err(Error::out_of_reach("this count has more than a million digits")
                .help("ask for its remainder, as with `--mod 1e9+7`"));
        }
        values.xor_power(self.parts, modulus, &budget.for_laws())?;
        let setting = fixed_setting(&region.extents);
        if ledger.question.quantity != Some(Quantity::Grundy) {
            let losses = values.count_of_zero();
            let wins = values.total()? - &losses;
            let mut counts =
                [(LOSE, losses), (WIN, wins)].into_iter().filter(|(_, count)| !count.is_zero());
            return counts.try_for_each(|(outcome, count)| {
                ledger.add_times(&setting, &outcome.into(), &count)
            });
        }
        let variety = values.variety()?;
        if variety > FEW_VALUES.into() {
            match total_of_values(
                &parameters_alone(region),
                &values,
                ledger.question,
                &budget.for_laws(),
            ) {
                Ok(Total::Sum(sum)) => {
                    ledger.total += sum;
                    return Ok(());
                }
                Ok(Total::FailsAt(_)) if variety.to_f64().value() * CELL_TIME > 10.0 => {
                    return Err(Error::input(
                        "`--where` or `--sum` fails for some Grundy value of a sum",
                    ));
                }
                Err(refusal) if variety.to_f64().value() * CELL_TIME > HOPELESS => {
                    return Err(
                        refusal.note(format!("the sums have {variety} different Grundy values"))
                    );
                }
                _ => {}
            }
        }
        values.for_each(&mut |value, count| ledger.add_times(&setting, value, count))
    }

    /// The order of the parts does not matter, so each multiset is searched once, and counted as
    /// often as it can be ordered.
    fn by_search(&self, region: &Region, ledger: &mut Ledger<'_>) -> Result<Basis> {
        let (query, budget) = (&self.counting.query, &self.counting.query.budget);
        let cells = region.cells(budget);
        let multisets = |parts: usize| {
            (0..parts).map(|at| (cells + at as f64) / (at + 1) as f64).product::<f64>()
        };
        let parts = usize::try_from(self.parts).ok();
        let Some(parts) = parts
            .filter(|&parts| parts <= SEARCHED_PARTS && multisets(parts) * CELL_TIME < HOPELESS)
        else {
            return Err(Error::out_of_reach("these sums are too many to search")
                .note("this game has no Grundy values, so each sum is searched as a whole")
                .help("ask for fewer parts, or smaller ranges"));
        };
        let mut positions = Vec::new();
        region.for_each_position(budget, &mut |placed| {
            positions.push(placed);
            budget.fits_items::<[Placed; 8]>(positions.len())
        })?;
        let (mut searcher, mut ticker, mut chosen) =
            (Searcher::new(query), budget.ticker(), vec![0; parts]);
        while let Some(first) = positions.get(chosen[0]) {
            ticker.spend(8 * parts)?;
            let parts = chosen.iter().map(|&at| positions[at].parts[0].clone()).collect();
            let value = searcher.value(&Placed { setting: first.setting.clone(), parts })?;
            ledger.add_times(&first.setting, &code(&value), &orderings(&chosen))?;
            let rising = chosen.iter().rposition(|&at| at + 1 < positions.len()).unwrap_or(0);
            let next = chosen[rising] + 1;
            chosen[rising..].fill(next);
        }
        Ok(searcher.basis())
    }
}

/// The multinomial coefficient of an ascending list.
fn orderings(items: &[usize]) -> Int {
    let factorial = |n: usize| (1..=n).map(Int::from).product::<Int>();
    items
        .chunk_by(|a, b| a == b)
        .fold(factorial(items.len()), |ways, run| ways / factorial(run.len()))
}

/// A scope in which the parameters are fixed, and each state variable is an idle truth value.
fn parameters_alone(region: &Region) -> Scope {
    let mut rules = Rules::clone(region.rules());
    rules.state.clear();
    rules.conditions.clear();
    for (variable, extent) in rules.variables.iter_mut().zip(&region.extents) {
        (variable.is_state, variable.low, variable.high) = (false, None, None);
        if !matches!(extent, Extent::Fixed(_)) {
            variable.domain = Domain::Bool;
        }
    }
    let slots = fixed_setting(&region.extents).into_iter().map(Slot::Fixed).collect();
    Scope { rules: Arc::new(rules), slots, mover: region.scope.mover }
}
