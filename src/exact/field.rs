//! The kinds of number that sparse elimination works in.

use super::modular::{Ring, ratio};
use super::{Fraction, Int};

/// A field, or a ring in which elimination may find no pivot.
pub trait Field {
    type Element: Clone;

    fn of(&self, n: &Int) -> Self::Element;
    fn multiply(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    fn subtract_product(&self, from: &mut Self::Element, a: &Self::Element, b: &Self::Element);
    fn inverse(&self, element: &Self::Element) -> Option<Self::Element>;

    /// The time of one operation on such an element, where the quickest takes 1.
    fn cost(&self, _: &Self::Element) -> usize {
        1
    }
}

impl<R: Ring> Field for R {
    type Element = R::Element;

    fn of(&self, n: &Int) -> R::Element {
        self.reduce(n)
    }

    fn multiply(&self, a: &R::Element, b: &R::Element) -> R::Element {
        Ring::multiply(self, a, b)
    }

    #[inline]
    fn subtract_product(&self, from: &mut R::Element, a: &R::Element, b: &R::Element) {
        *from = self.subtract(from, &Ring::multiply(self, a, b));
    }

    fn inverse(&self, element: &R::Element) -> Option<R::Element> {
        Ring::inverse(self, element)
    }
}

pub struct Rationals;

impl Field for Rationals {
    type Element = Fraction;

    fn of(&self, n: &Int) -> Fraction {
        n.clone().into()
    }

    fn multiply(&self, a: &Fraction, b: &Fraction) -> Fraction {
        a * b
    }

    fn subtract_product(&self, from: &mut Fraction, a: &Fraction, b: &Fraction) {
        if !b.is_zero() {
            *from -= a * b;
        }
    }

    fn inverse(&self, element: &Fraction) -> Option<Fraction> {
        (!element.is_zero()).then(|| Fraction::ONE / element)
    }

    /// Greatest common divisors take quadratic time.
    fn cost(&self, element: &Fraction) -> usize {
        let numerator = element.numerator().as_sign_words().1;
        (1 + numerator.len().max(element.denominator().as_words().len()) / 4).pow(2)
    }
}

/// Floating point, for guesses that are checked afterwards.
pub struct Reals;

impl Field for Reals {
    type Element = f64;

    fn of(&self, n: &Int) -> f64 {
        n.to_f64().value()
    }

    fn multiply(&self, a: &f64, b: &f64) -> f64 {
        a * b
    }

    fn subtract_product(&self, from: &mut f64, a: &f64, b: &f64) {
        *from -= a * b;
    }

    fn inverse(&self, element: &f64) -> Option<f64> {
        element.is_normal().then(|| element.recip())
    }
}

/// No numbers at all: an elimination then only shows where the entries would be.
pub struct Pattern;

impl Field for Pattern {
    type Element = ();

    fn of(&self, _: &Int) {}

    fn multiply(&self, (): &(), (): &()) {}

    fn subtract_product(&self, (): &mut (), (): &(), (): &()) {}

    fn inverse(&self, (): &()) -> Option<()> {
        Some(())
    }
}

/// The float nearest to the quotient. The divisor is not zero.
pub fn nearest_float(dividend: &Int, divisor: &Int) -> f64 {
    match (i32::try_from(dividend), i32::try_from(divisor)) {
        (Ok(dividend), Ok(divisor)) => f64::from(dividend) / f64::from(divisor),
        _ => ratio(dividend.clone(), divisor.clone()).to_f64().value(),
    }
}
