//! The linear recurrence behind a sequence.

use super::numbers::Numbers;
use crate::budget::Budget;
use crate::data::terms;
use crate::error::{Error, abridged};
use crate::exact::guess::Guess;
use crate::exact::{Fraction, Int, parse};
use crate::report::RecurrenceReport;
use crate::rules::constant;

/// The shortest `a(n) = c1 a(n-1) + ... + cd a(n-d)` that fits some terms: always a conjecture.
///
/// Numbers are integers or fractions, as text.
///
/// ```
/// use whowins::{Budget, Recurrence};
///
/// let budget = Budget::new();
/// let law = Recurrence::guess(&["1", "3", "7", "15", "31", "63"], None, &budget)?;
/// assert_eq!(law.coefficients(), ["3", "-2"]);
/// assert_eq!(law.closed_form(&budget)?.as_deref(), Some("2 * 2**n - 1"));
/// assert_eq!(law.term("9", &budget)?, "1023");
/// # Ok::<(), whowins::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recurrence(Guess);

impl Recurrence {
    /// Finds the recurrence. With a prime modulus the terms are residues. With another they are
    /// exact, and only [`Recurrence::term`] is reduced.
    ///
    /// # Errors
    ///
    /// If a number cannot be read, there are fewer than 2d + 2 terms, or the budget runs out.
    pub fn guess(
        terms: &[impl AsRef<str>],
        modulus: Option<&str>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let terms =
            terms.iter().map(|term| number(term.as_ref())).collect::<Result<Vec<_>, _>>()?;
        Guess::new(&terms, modulus.map(integer).transpose()?, budget).map(Self)
    }

    /// c1 to cd.
    pub fn coefficients(&self) -> Vec<String> {
        self.0.recurrence.coefficients.iter().map(Fraction::to_string).collect()
    }

    /// How many terms it fits beyond the 2d that determine it.
    pub fn spare_terms(&self) -> usize {
        self.0.spare_terms
    }

    /// A formula in `n` for people to read, if the recurrence is exact and its roots are rational.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn closed_form(&self, budget: &Budget) -> Result<Option<String>, Error> {
        Ok(self.0.closed_form(budget)?.map(|form| form.to_string()))
    }

    /// The term at any index. The first is term 0.
    ///
    /// # Errors
    ///
    /// If the index is not an integer from 0, the term has millions of digits or no residue, or
    /// the budget runs out.
    pub fn term(&self, index: &str, budget: &Budget) -> Result<String, Error> {
        Ok(self.0.term(&integer(index)?, budget)?.to_string())
    }
}

/// The terms of a sequence, as people type them and programs print them.
#[doc(hidden)]
pub struct Terms(terms::Terms);

impl Terms {
    pub fn read(name: &str, text: &str, budget: &Budget) -> Result<Self, Error> {
        terms::read(name, text, budget).map(Self)
    }

    pub fn warnings(&self) -> &[Error] {
        &self.0.warnings
    }

    /// Their recurrence, with the term at an index if one is given.
    pub fn report(
        &self,
        index: Option<&str>,
        numbers: &Numbers,
        budget: &Budget,
    ) -> Result<RecurrenceReport, Error> {
        let format = numbers.format(budget)?;
        let index = index.map(|text| constant("the index", text, budget)).transpose()?;
        let guess = Guess::new(&self.0.terms, format.modulus().cloned(), budget)?;
        let term = match index {
            Some(index) => Some((index.clone(), format.show(&guess.term(&index, budget)?)?)),
            None => None,
        };
        Ok(RecurrenceReport { guess, term, budget: budget.clone() })
    }
}

fn number(text: &str) -> Result<Fraction, Error> {
    let wrong =
        || Error::input(format!("`{}` is not an integer or a fraction", abridged(text, 40)));
    parse::number(text.trim()).ok_or_else(wrong)
}

fn integer(text: &str) -> Result<Int, Error> {
    match number(text)? {
        value if value.is_int() => Ok(value.into_parts().0),
        _ => Err(Error::input(format!("`{}` is not an integer", abridged(text, 40)))),
    }
}
