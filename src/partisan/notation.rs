//! Canonical forms as text, in CGSuite's notation.

use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::forms::{Form, Forms};
use super::up_star::NumberUpStar;
use crate::error::Result;

/// A form that is written with so many bars keeps its braces inside another.
const MOST_BARS: usize = 4;

/// How one form is written, without its outer braces.
#[derive(Default)]
struct Spelling {
    pieces: Vec<Piece>,
    /// How many bars part its two sides, or 0 if it has a shorter name.
    bars: usize,
    /// In bytes, which may be far more than any memory holds.
    length: u64,
}

enum Piece {
    Text(String),
    Inner(Form),
}

type Spellings = FxHashMap<Form, Spelling>;

/// The name of a Nim heap's value.
pub fn nimber(size: &impl Display) -> String {
    match size.to_string() {
        zero if zero == "0" => zero,
        one if one == "1" => "*".to_owned(),
        size => format!("*{size}"),
    }
}

fn name(value: &NumberUpStar) -> String {
    let is_said = value.is_number() || !value.number.is_zero();
    let number = if is_said { value.number.to_string() } else { String::new() };
    let arrow = if value.ups < 0 { "v" } else { "^" };
    let ups = match value.ups.unsigned_abs() {
        few @ ..3 => arrow.repeat(few as usize),
        many => format!("{arrow}{many}"),
    };
    number + &ups + &if value.nimber == 0 { String::new() } else { nimber(&value.nimber) }
}

impl Spelling {
    fn text(&mut self, text: &str) {
        self.length = self.length.saturating_add(text.len() as u64);
        self.pieces.push(Piece::Text(text.to_owned()));
    }

    /// Adds forms with commas between them. One alone may do without braces, if that is allowed.
    /// Returns how many bars are then in the open.
    fn list(&mut self, forms: &[Form], may_open: bool, spellings: &Spellings) -> usize {
        let mut bars = 0;
        for (at, form) in forms.iter().enumerate() {
            let inner = &spellings[form];
            let is_open = inner.bars == 0 || may_open && forms.len() == 1 && inner.bars < MOST_BARS;
            self.text(if at == 0 { "" } else { "," });
            self.text(if is_open { "" } else { "{" });
            self.pieces.push(Piece::Inner(*form));
            self.length = self.length.saturating_add(inner.length);
            self.text(if is_open { "" } else { "}" });
            bars = if is_open { inner.bars } else { 0 };
        }
        bars
    }
}

impl Forms {
    /// The whole text of a form. It fails if that would not fit in memory.
    pub fn text(&mut self, form: Form) -> Result<String> {
        let (whole, spellings) = self.spell(form)?;
        let fits = self.ticker.budget().fits(whole.length.saturating_mul(4));
        fits.map_err(|error| error.note("the canonical form is too long to write out"))?;
        self.write(&whole, &spellings, usize::MAX)
    }

    /// The text of a form, or its first `most` characters and an ellipsis.
    pub fn beginning(&mut self, form: Form, most: usize) -> Result<String> {
        let (whole, spellings) = self.spell(form)?;
        let text = self.write(&whole, &spellings, most)?;
        Ok(if text.len() > most { format!("{}…", &text[..most]) } else { text })
    }

    /// It stops once it has more than `most` bytes.
    fn write(&mut self, whole: &Spelling, spellings: &Spellings, most: usize) -> Result<String> {
        let (mut text, mut pending) = (String::new(), Vec::from_iter(whole.pieces.iter().rev()));
        while let Some(piece) = pending.pop().filter(|_| text.len() <= most) {
            self.ticker.tick()?;
            match piece {
                Piece::Text(more) => text += more,
                Piece::Inner(form) => pending.extend(spellings[form].pieces.iter().rev()),
            }
        }
        Ok(text)
    }

    /// The form with its braces, and all forms that its text mentions.
    fn spell(&mut self, form: Form) -> Result<(Spelling, Spellings)> {
        let (mut spellings, mut pending) = (Spellings::default(), vec![form]);
        while let Some(&next) = pending.last() {
            self.spend(16)?;
            if spellings.contains_key(&next) {
                pending.pop();
                continue;
            }
            let (tiny, waiting) = (self.as_tiny(next)?, pending.len());
            let mentioned = match &tiny {
                Some((_, index)) => vec![*index],
                None if self.simple(next).is_some() => Vec::new(),
                None => [0, 1].map(|side| self.listed_options(next, side)).concat(),
            };
            pending.extend(mentioned.into_iter().filter(|inner| !spellings.contains_key(inner)));
            if pending.len() == waiting {
                let spelling = self.spelling(next, tiny, &spellings);
                spellings.insert(next, spelling);
            }
        }
        let mut whole = Spelling::default();
        whole.list(&[form], false, &spellings);
        Ok((whole, spellings))
    }

    fn spelling(
        &mut self,
        form: Form,
        tiny: Option<(String, Form)>,
        known: &Spellings,
    ) -> Spelling {
        let mut spelling = Spelling::default();
        let is_switch = self.negative(form) == form;
        let [left, right] = [0, 1].map(|side| self.listed_options(form, side));
        if let Some(value) = self.simple(form) {
            spelling.text(&name(value));
        } else if let Some((name, index)) = tiny {
            spelling.text(&(name + "("));
            spelling.list(&[index], false, known);
            spelling.text(")");
        } else if is_switch {
            let [open, close] = match *left {
                [only] if self.node(only).is_number || known[&only].bars > 0 => ["+-", ""],
                [_] => ["+-(", ")"],
                _ => ["+-{", "}"],
            };
            spelling.text(open);
            spelling.list(left, false, known);
            spelling.text(close);
        } else {
            let mut after = Spelling::default();
            let bars = 1 + spelling.list(left, true, known).max(after.list(right, true, known));
            spelling.text(&"|".repeat(bars));
            spelling.bars = bars;
            spelling.length = spelling.length.saturating_add(after.length);
            spelling.pieces.extend(after.pieces);
        }
        spelling
    }

    /// For `{x||x|x-G}` with a number x and a G whose stops are positive: `xTiny` and G. Its
    /// negative is a `Miny`.
    fn as_tiny(&mut self, form: Form) -> Result<Option<(String, Form)>> {
        let only = |forms: &Self, form: Form, side: usize| match *forms.listed_options(form, side) {
            [only] if forms.simple(form).is_none() => Some(only),
            _ => None,
        };
        for (side, kind) in ["Tiny", "Miny"].into_iter().enumerate() {
            let base = only(self, form, side).filter(|&base| self.node(base).is_number);
            let threat =
                only(self, form, 1 - side).filter(|&threat| only(self, threat, side) == base);
            let Some((base, end)) =
                base.zip(threat.and_then(|threat| only(self, threat, 1 - side)))
            else {
                continue;
            };
            let (high, low) = if side == 0 { (base, end) } else { (end, base) };
            if self.stop(high, 1) > self.stop(low, 0) {
                let number = Some(self.stop(base, 0)).filter(|number| !number.is_zero());
                let name = number.map(ToString::to_string).unwrap_or_default() + kind;
                return Ok(Some((name, self.difference(high, low)?)));
            }
        }
        Ok(None)
    }
}
