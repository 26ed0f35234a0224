//! The numbers of a position that a ranking weighs.

use dashu_base::Abs;

use crate::error::Result;
use crate::exact::Int;
use crate::prove::symbolic::{Model, Piecewise, Unknown};
use crate::rules::{Domain, Rules};

/// The most coordinates that are sorted.
const SORTED: usize = 4;

/// What the forms weigh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Coordinates,
    /// Their absolute values.
    Sizes,
    /// The largest first. Those fall in dictionary order when stones go from a heap to a smaller one.
    Sorted,
}

impl Measure {
    /// Those that differ from one another in this model.
    pub fn all(model: &Model) -> Vec<Self> {
        let coordinates = model.coordinates();
        let is_signed = !coordinates.iter().all(Unknown::has_floor);
        let is_sortable = (2..=SORTED).contains(&coordinates.len());
        let others = [is_signed.then_some(Self::Sizes), is_sortable.then_some(Self::Sorted)];
        [Self::Coordinates].into_iter().chain(others.into_iter().flatten()).collect()
    }

    pub fn of_terms(self, model: &mut Model, mut terms: Vec<Piecewise>) -> Result<Vec<Piecewise>> {
        let algebra = model.algebra();
        for at in 0..terms.len() {
            match self {
                Self::Coordinates => {}
                Self::Sizes => terms[at] = algebra.then(&terms[at], |this, n| this.abs(n))?,
                Self::Sorted => {
                    for later in at + 1..terms.len() {
                        let smaller = algebra.extreme(true, &terms[at], &terms[later])?;
                        terms[at] = algebra.extreme(false, &terms[at], &terms[later])?;
                        terms[later] = smaller;
                    }
                }
            }
        }
        Ok(terms)
    }

    pub fn of_numbers(self, numbers: impl Iterator<Item = Int>) -> Vec<Int> {
        let mut all =
            Vec::from_iter(numbers.map(|n| if self == Self::Sizes { n.abs() } else { n }));
        if self == Self::Sorted {
            all.sort_by(|a, b| b.cmp(a));
        }
        all
    }
}

/// A weighted sum of the measures, as the rules would write it.
pub fn show(rules: &Rules, form: &[i32], measure: Measure) -> String {
    fn names(name: String, domain: &Domain) -> Vec<String> {
        let Domain::Tuple(fields) = domain else { return vec![name] };
        fields
            .iter()
            .enumerate()
            .flat_map(|(at, field)| names(format!("{name}[{at}]"), field))
            .collect()
    }
    let names = rules.state_variables().flat_map(|each| names(each.name.clone(), &each.domain));
    let all = Vec::from_iter(names);
    let names = all.iter().enumerate().map(|(at, name)| match measure {
        Measure::Coordinates => name.clone(),
        Measure::Sizes => format!("abs({name})"),
        Measure::Sorted if at == 0 => format!("max({})", all.join(", ")),
        Measure::Sorted => format!("sorted([{}])[{}]", all.join(", "), all.len() - 1 - at),
    });
    let terms =
        names.zip(form).filter(|(_, weight)| **weight != 0).map(|(name, weight)| match weight {
            1 => name,
            -1 => format!("-{name}"),
            _ => format!("{weight} * {name}"),
        });
    terms.collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
}
