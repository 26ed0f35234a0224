//! How many positions have each Grundy value.

use super::frame::Frame;
use crate::automata::{Numeration, Points, Var, Weights};
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::prove::symbolic::Piecewise;
use crate::rules::CompareOp;

/// Values that are found one at a time, where their binary digits cannot be read off.
const LISTED_VALUES: u32 = 1 << 20;

#[derive(Default)]
pub struct Tally {
    pub points: Points,
    /// Positions with their value on one more track.
    pub runs: Vec<(Weights, Var)>,
    positions: Int,
}

impl Tally {
    /// `None` if the window is too short for some value.
    pub(super) fn of(
        frame: &mut Frame<'_>,
        positions: &Weights,
        grundy: &Piecewise,
    ) -> Result<Option<Self>> {
        let mut tally = Self::default();
        for case in &grundy.cases {
            let chosen = frame.narrow(positions, &[], &case.some(true.into()))?;
            let value = Piecewise { cases: vec![case.clone()] };
            let count = frame.window.count(&chosen)?;
            if let Some(constant) = case.item.as_constant() {
                tally.add(constant.clone(), count);
            } else if frame.model.algebra().digit_sum(&case.item)?.ones.vars().next().is_some() {
                tally.add_small(frame, &chosen, &value, count)?;
            } else {
                tally.add_large(frame, &chosen, &value)?;
            }
        }
        Ok((tally.positions == frame.window.count(positions)?).then_some(tally))
    }

    fn add(&mut self, value: Int, count: Int) {
        if !count.is_zero() {
            self.positions += &count;
            *self.points.entry(value).or_default() += count;
        }
    }

    /// A count of digits is small, so each value is tried in turn.
    fn add_small(
        &mut self,
        frame: &mut Frame<'_>,
        chosen: &Weights,
        value: &Piecewise,
        mut left: Int,
    ) -> Result<()> {
        for tried in (0..LISTED_VALUES).map(Int::from) {
            if left.is_zero() {
                break;
            }
            let equal =
                frame.model.algebra().compare(CompareOp::Eq, value, &tried.clone().into())?;
            let equal = frame.narrow(chosen, &[], &equal)?;
            let count = frame.window.count(&equal)?;
            left -= &count;
            self.add(tried, count);
        }
        Ok(())
    }

    fn add_large(
        &mut self,
        frame: &mut Frame<'_>,
        chosen: &Weights,
        value: &Piecewise,
    ) -> Result<()> {
        let algebra = frame.model.algebra();
        let unknown = algebra.unknown_between(&0.into(), value)?;
        let track = algebra.digits_of(&unknown.value)?.as_var();
        let track = track.ok_or(Error::out_of_reach("the values have no digits to read"))?;
        let equal = &unknown.domain & algebra.compare(CompareOp::Eq, value, &unknown.term())?;
        let relation = frame.narrow(chosen, &[track], &equal)?;
        if frame.model.decider.numeration() == Numeration::BINARY {
            self.positions += frame.window.count(&relation)?;
            self.runs.push((relation, track));
            return Ok(());
        }
        let mut values = frame.window.twin();
        let (counts, mut listed) =
            (frame.window.marginal(&relation, (track, track), &mut values)?, 0);
        values.list(&counts, &mut |tuple, count| {
            self.add(tuple[&track].clone(), count.clone());
            listed += 1;
            match listed < LISTED_VALUES {
                true => Ok(true),
                false => {
                    Err(Error::out_of_reach("the values are too many, and not known in binary"))
                }
            }
        })
    }
}
