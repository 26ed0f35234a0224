//! An unknown integer, and the tracks that spell it.

use super::algebra::{Algebra, CASES, Ceiling, Kind, Number, refuse};
use super::piecewise::{Guarded, Piecewise};
use crate::automata::{Assignment, Formula, Linear, Relation, Var};
use crate::error::Result;
use crate::exact::Int;
use crate::exact::integer::floor_div_rem;
use crate::rules::CompareOp;
use crate::rules::limits::INTEGER_BITS;

/// Which integers an unknown can be.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// What is added to the tracks' value. It depends on parameters alone.
    pub offset: Number,
    pub signed: bool,
    pub encoding: Encoding,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Encoding {
    #[default]
    Plain,
    /// Plain, and no further from zero than this.
    Bounded(Ceiling),
    /// D·q + r, where only q has a sign.
    Lifted,
    /// The length of a mask.
    Count,
}

/// Each integer that the layout allows has exactly one spelling within `domain`.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub value: Number,
    pub domain: Formula,
    layout: Layout,
    positive: Var,
    negative: Option<Var>,
    remainder: Option<Var>,
}

/// Values for the tracks of some unknowns.
pub type Spelling = Guarded<Vec<(Var, Linear)>>;

impl Unknown {
    pub fn tracks(&self) -> Vec<Var> {
        [self.positive].into_iter().chain(self.negative).chain(self.remainder).collect()
    }

    pub fn term(&self) -> Piecewise {
        self.value.clone().into()
    }

    /// Whether it has a least value, given the parameters.
    pub fn has_floor(&self) -> bool {
        !self.layout.signed
    }

    /// The substitution that puts a twin in this unknown's place.
    pub fn renaming(&self, twin: &Self) -> Vec<(Var, Linear)> {
        self.tracks().into_iter().zip(twin.tracks().into_iter().map(Linear::from)).collect()
    }

    /// Adds the tracks that spell `value` to `at`, which already has the parameters.
    /// The unknown must be able to have that value.
    pub fn assign(&self, value: &Int, at: &mut Assignment, divisor: &Int) {
        let offset = &self.layout.offset;
        let mut high = value - (divisor * offset.scaled.value(at) + offset.plain.value(at));
        if let Some(track) = self.remainder {
            let rest;
            (high, rest) = floor_div_rem(&high, divisor);
            at.insert(track, rest);
        } else if let (Encoding::Count, Ok(length)) =
            (&self.layout.encoding, usize::try_from(&high))
        {
            // No position has so many digits that a longer mask would matter.
            high = (Int::ONE << length.min(2 * INTEGER_BITS)) - Int::ONE;
        }
        at.extend(self.negative.map(|track| (track, (-&high).max(Int::ZERO))));
        at.insert(self.positive, high.max(Int::ZERO));
    }
}

impl Algebra {
    /// `first` is a reserved variable to use as the first track.
    pub(super) fn unknown(&mut self, layout: Layout, first: Option<Var>) -> Unknown {
        let positive = first.unwrap_or_else(|| self.track());
        let negative = layout.signed.then(|| self.track());
        let (mut value, mut domain) = (Linear::from(positive), Formula::from(true));
        if let Some(negative) = negative {
            value = value - negative;
            domain = Formula::equal(positive, 0) | Formula::equal(negative, 0);
        }
        let remainder = matches!(layout.encoding, Encoding::Lifted).then(|| self.track());
        let (value, bounded, ceiling) = match (&layout.encoding, remainder) {
            (_, Some(rest)) => {
                let below = self.divisors(&Int::ONE) - 1;
                let ceiling = match below.as_constant() {
                    Some(top) => Ceiling { divisors: Int::ZERO, constant: top.clone() },
                    None => Ceiling { divisors: Int::ONE, constant: Int::NEG_ONE },
                };
                (self.lifted(&value, rest.into()), vec![rest], ceiling)
            }
            (Encoding::Bounded(ceiling), _) => {
                (value.into(), [positive].into_iter().chain(negative).collect(), ceiling.clone())
            }
            (Encoding::Count, _) => {
                domain = Formula::relation(Relation::LengthMask, vec![positive.into(); 2]);
                let count = self.fresh(Kind::Count { of: positive, mask: true });
                (count.into(), Vec::new(), Ceiling::default())
            }
            _ => (value.into(), Vec::new(), Ceiling::default()),
        };
        for track in bounded {
            let top = self.divisors(&ceiling.divisors) + ceiling.constant.clone();
            domain = domain & Formula::at_most(track, top);
            self.kinds[track.0 as usize] = Kind::AtMost(ceiling.clone());
        }
        Unknown { value: &value + &layout.offset, domain, layout, positive, negative, remainder }
    }

    /// The encoding for a number of any size.
    pub(super) fn any_size(&self) -> Encoding {
        if self.divisor.is_some() { Encoding::Lifted } else { Encoding::Plain }
    }

    /// An encoding for every number from 0 up to the largest of these, and no wider than it must be.
    pub(super) fn encoding_up_to(&self, tops: &[Number]) -> Encoding {
        let mut ceiling = Some(Ceiling::default());
        for top in tops {
            if top.is_lifted() {
                return Encoding::Lifted;
            }
            ceiling = ceiling.zip(self.ceiling(&top.plain)).map(|(a, b)| Ceiling {
                divisors: a.divisors.max(b.divisors),
                constant: a.constant.max(b.constant),
            });
        }
        let unit = self.divisors(&Int::ONE).constant().clone();
        match ceiling {
            None => Encoding::Plain,
            Some(top) if top.constant <= Int::from(CASES).max(unit * Int::from(4)) => {
                Encoding::Bounded(top)
            }
            Some(_) => self.any_size(),
        }
    }

    /// An unknown that can be any integer from `low` to `high`, and perhaps others.
    pub fn unknown_between(&mut self, low: &Piecewise, high: &Piecewise) -> Result<Unknown> {
        let signed = !low.numbers().all(Number::is_natural);
        let depths = low.numbers().filter(|_| signed).map(|number| -number);
        let tops: Vec<Number> = high.numbers().cloned().chain(depths).collect();
        let counts = |number: &Number| number.vars().any(|var| self.is_count(var));
        let encoding = match tops.iter().any(counts) {
            true if signed => return refuse("a count of digits may be negative here"),
            true => Encoding::Count,
            false => self.encoding_up_to(&tops),
        };
        Ok(self.unknown(Layout { offset: Number::default(), signed, encoding }, None))
    }

    /// An unknown that can be any natural number.
    pub fn natural(&mut self) -> Unknown {
        self.unknown(Layout { encoding: self.any_size(), ..Layout::default() }, None)
    }

    /// An unknown that can be any integer.
    pub fn integer(&mut self) -> Unknown {
        self.unknown(Layout { encoding: self.any_size(), signed: true, ..Layout::default() }, None)
    }

    /// An unknown that can be any natural number, and whose power of 2 is linear.
    pub(super) fn count(&mut self) -> Unknown {
        self.unknown(Layout { encoding: Encoding::Count, ..Layout::default() }, None)
    }

    /// Another unknown with the same layout.
    pub fn twin(&mut self, unknown: &Unknown) -> Unknown {
        self.unknown(unknown.layout.clone(), None)
    }

    /// The ways in which the unknown's tracks spell the term's value. If the unknown cannot be
    /// that value there is none, or a track is negative, or the tracks are outside the domain.
    pub(super) fn spellings(
        &mut self,
        unknown: &Unknown,
        term: &Piecewise,
    ) -> Result<Vec<Spelling>> {
        let direct = |case: &Guarded<Number>| {
            let ways = self.spell(unknown, &(&case.item - &unknown.layout.offset))?;
            Some(ways.into_iter().map(|way| case.around(way)).collect::<Vec<_>>())
        };
        let direct: Option<Vec<_>> = term.cases.iter().map(direct).collect();
        if let Some(ways) = direct.map(|ways| ways.concat()).filter(|ways| ways.len() <= 3) {
            return Ok(ways);
        }
        let twin = self.twin(unknown);
        let guard = &twin.domain & self.compare(CompareOp::Eq, term, &twin.term())?;
        Ok(vec![Guarded { bound: twin.tracks(), guard, item: unknown.renaming(&twin) }])
    }

    fn spell(&self, unknown: &Unknown, number: &Number) -> Option<Vec<Spelling>> {
        if unknown.layout.signed || matches!(unknown.layout.encoding, Encoding::Count) {
            return None;
        }
        let Some(remainder) = unknown.remainder else {
            return Some(vec![Guarded::always(vec![(unknown.positive, self.linear(number)?)])]);
        };
        let way = |(guard, high, low)| {
            Guarded::always(vec![(unknown.positive, high), (remainder, low)]).when(&guard)
        };
        Some(self.unlift(number)?.into_iter().map(way).collect())
    }
}
