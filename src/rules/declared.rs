//! A variable's type as it is declared: with the bounds and alphabets of its items.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Builtin, CompareOp, Domain, Expr, ExprKind, Value};
use crate::error::abridged;
use crate::exact::integer::is_negative;

/// The parser makes one with written bounds, and the checker lowers them.
///
/// Methods need not read it. What it says beyond its [`Domain`] is also one of the rules'
/// `where` conditions, so a method that honours those honours this.
#[derive(Clone, Debug, PartialEq)]
pub enum Declared<Bound = Expr> {
    Nat,
    Int,
    Bool,
    Between(Bound, Option<Bound>),
    Char(Alphabet),
    List(Box<Self>),
    Tuple(Vec<Self>),
}

/// A set of characters, as ranges that ascend and do not touch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet(Vec<RangeInclusive<u32>>);

/// The two types whose values a user reads and writes as bare text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text<'a> {
    String(&'a Alphabet),
    /// A grid, or any other list of strings.
    Rows(&'a Alphabet),
}

impl Alphabet {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<char>>) -> Self {
        // No character has a code between these two.
        let (below, above) = ('\u{d7ff}', '\u{e000}');
        let halves = ranges.into_iter().flat_map(|range| {
            let (first, last) = range.into_inner();
            [(first, last.min(below)), (first.max(above), last)]
        });
        let mut ends = Vec::from_iter(halves.filter(|(first, last)| first <= last));
        ends.sort_unstable();
        let mut merged: Vec<RangeInclusive<u32>> = Vec::new();
        for (first, last) in ends.into_iter().map(|(first, last)| (first as u32, last as u32)) {
            match merged.last_mut() {
                Some(range) if first <= range.end() + 1 => {
                    *range = *range.start()..=last.max(*range.end());
                }
                _ => merged.push(first..=last),
            }
        }
        Self(merged)
    }

    /// That of `str`.
    pub fn any() -> Self {
        Self::new([char::MIN..=char::MAX])
    }

    pub fn is_any(&self) -> bool {
        *self == Self::any()
    }

    pub fn contains(&self, character: char) -> bool {
        self.0.iter().any(|range| range.contains(&character.into()))
    }

    /// The code points.
    pub fn ranges(&self) -> &[RangeInclusive<u32>] {
        &self.0
    }

    /// The characters that separate the rows of a grid on one line, the preferred one first.
    pub fn separators(&self) -> Vec<char> {
        match self.is_any() {
            true => vec!['/'],
            false => ['/', '|'].into_iter().filter(|&each| !self.contains(each)).collect(),
        }
    }
}

/// As it could be declared.
impl fmt::Display for Alphabet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let characters = self.0.iter().cloned().flatten().filter_map(char::from_u32);
        let (first, last) = (characters.clone().next(), characters.clone().next_back());
        match first.zip(last) {
            Some((first, last)) if characters.clone().nth(9).is_some() && self.0.len() == 1 => {
                write!(out, "{}..{}", quoted(first), quoted(last))
            }
            _ => out.write_str(&literal(&String::from_iter(characters.take(200)), '"')),
        }
    }
}

/// A character as the language writes it.
pub fn quoted(character: char) -> String {
    literal(&character.to_string(), '\'')
}

fn literal(text: &str, quote: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t");
    format!("{quote}{}{quote}", escaped.replace(quote, &format!("\\{quote}")))
}

impl<Bound> Declared<Bound> {
    pub fn text(&self) -> Option<Text<'_>> {
        let Self::List(item) = self else { return None };
        match (&**item, item.text()) {
            (Self::Char(alphabet), _) => Some(Text::String(alphabet)),
            (_, Some(Text::String(alphabet))) => Some(Text::Rows(alphabet)),
            _ => None,
        }
    }

    /// Whether any part of it is a character.
    pub fn has_characters(&self) -> bool {
        match self {
            Self::Char(_) => true,
            Self::List(item) => item.has_characters(),
            Self::Tuple(fields) => fields.iter().any(Self::has_characters),
            Self::Nat | Self::Int | Self::Bool | Self::Between(..) => false,
        }
    }

    /// The type without its bounds and alphabets. `is_natural` judges a lower bound.
    pub(super) fn domain_by(&self, is_natural: fn(&Bound) -> bool) -> Domain {
        match self {
            Self::Nat => Domain::Nat,
            Self::Between(low, _) if is_natural(low) => Domain::Nat,
            Self::Int | Self::Between(..) | Self::Char(_) => Domain::Int,
            Self::Bool => Domain::Bool,
            Self::List(item) => Domain::List(item.domain_by(is_natural).into()),
            Self::Tuple(fields) => {
                Domain::Tuple(fields.iter().map(|field| field.domain_by(is_natural)).collect())
            }
        }
    }
}

impl Declared {
    pub fn domain(&self) -> Domain {
        self.domain_by(|low| matches!(&low.kind, ExprKind::Const(n) if !is_negative(n.int())))
    }

    /// The condition that `value` keeps the bounds and alphabets, unless there are none.
    pub fn condition(&self, value: Expr) -> Option<Expr> {
        match self {
            Self::Nat | Self::Int | Self::Bool => None,
            Self::Between(low, None) => Some(value.compare(CompareOp::Ge, low.clone())),
            Self::Between(low, Some(high)) => {
                Some(value.is_in(Expr::range(low.clone(), high.clone())))
            }
            Self::Char(alphabet) => Some(Expr::any(alphabet.ranges().iter().map(|range| {
                value.clone().is_in(Expr::range(Expr::int(*range.start()), Expr::int(*range.end())))
            }))),
            Self::List(item) if item.is_plain() => None,
            Self::List(item) => {
                let test = |each| (Expr::all(item.condition(each)), None);
                Some(Expr::builtin(Builtin::All, [value.comprehension(test)]))
            }
            Self::Tuple(fields) => (fields.iter().enumerate())
                .filter_map(|(at, field)| field.condition(value.clone().field(at)))
                .reduce(Expr::and),
        }
    }

    fn is_plain(&self) -> bool {
        match self {
            Self::Nat | Self::Int | Self::Bool => true,
            Self::Between(..) | Self::Char(_) => false,
            Self::List(item) => item.is_plain(),
            Self::Tuple(fields) => fields.iter().all(Self::is_plain),
        }
    }

    /// A value as the right side of a binding: `0110`, `..#/...` or `[1,2]`.
    pub fn show(&self, value: &Value) -> String {
        let bare = match self.text() {
            Some(Text::String(_)) => value.to_text(),
            Some(Text::Rows(alphabet)) => alphabet.separators().first().and_then(|separator| {
                let rows = value.items().iter().map(Value::to_text).collect::<Option<Vec<_>>>()?;
                Some(rows.join(&separator.to_string()))
            }),
            None => None,
        };
        bare.unwrap_or_else(|| self.literal(value))
    }

    /// [`Self::show`] in at most so many characters. The middle of a long list is never written out.
    pub fn show_briefly(&self, value: &Value, most: usize) -> String {
        match value {
            Value::List(items) if items.len() > 2 * most => {
                let ends = [&items[..most], &items[items.len() - most..]].concat();
                abridged(&self.show(&Value::list(ends)), most)
            }
            _ => abridged(&self.show(value), most),
        }
    }

    /// A value as the language writes it, without blanks.
    fn literal(&self, value: &Value) -> String {
        match self {
            Self::Char(_) => value.to_char().map_or_else(|| value.to_string(), quoted),
            Self::List(item) => match matches!(**item, Self::Char(_)).then(|| value.to_text()) {
                Some(Some(text)) => literal(&text, '"'),
                _ => {
                    let items = value.items().iter().map(|each| item.literal(each));
                    format!("[{}]", Vec::from_iter(items).join(","))
                }
            },
            Self::Tuple(fields) => {
                let fields = fields.iter().zip(value.items()).map(|(ty, each)| ty.literal(each));
                format!("({})", Vec::from_iter(fields).join(","))
            }
            Self::Nat | Self::Int | Self::Bool | Self::Between(..) => value.to_string(),
        }
    }
}
