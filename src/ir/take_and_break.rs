//! One-heap games that take a fixed amount and leave up to two heaps: octal games and their kin.
//!
//! The moves of large heaps are read off the terms, for all sizes at once. Each smaller heap is
//! then held against them by the interpreter, so a recognised game is right for every heap.

use std::collections::{BTreeMap, BTreeSet};

use super::game::{Game, Status};
use super::line::Effect;
use super::segments::{Form, LargeHeaps, Segment};
use crate::budget::Budget;
use crate::rules::{self, Interpreter, Outcome, Player, Rules, Value};

/// Moves that the check of the small heaps may list.
const SMALL_MOVES: usize = 1 << 20;

/// The amounts that a move may take, in ascending order, by what it leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TakeAndBreak {
    /// The smallest legal heap, 0 or 1. An empty heap has no moves.
    pub least: usize,
    /// Nothing stays.
    pub whole: Vec<usize>,
    /// One non-empty heap stays.
    pub shrink: Vec<usize>,
    /// Any two non-empty heaps stay.
    pub split: Vec<usize>,
    /// Any two non-empty heaps of different sizes stay.
    pub unequal: Vec<usize>,
}

/// The amounts taken from the large heaps of one parity.
#[derive(Default)]
struct Amounts {
    shrink: BTreeSet<usize>,
    /// With whether the two heaps may be equal, where this parity can tell.
    split: BTreeMap<usize, Option<bool>>,
}

impl TakeAndBreak {
    pub fn of(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Self> {
        let &[at] = &rules.state[..] else { return None };
        if !rules.has_grundy() || rules.variables[at].domain != rules::Domain::Int {
            return None;
        }
        let game = Game::of(rules, setting, budget)?;
        let least = u8::try_from(game.bounds[0].low()?).ok()?;
        if least > 1 || game.bounds[0].high().is_some() {
            return None;
        }
        let mut threshold = 0;
        let [even, odd] = [0, 1].map(|parity| {
            let mut large = LargeHeaps::new(&game, parity);
            let amounts = Amounts::of(&game, least.into(), &mut large);
            threshold = threshold.max(2 * large.threshold as u64 + 2);
            amounts
        });
        let (even, odd) = (even?, odd?);
        if even.shrink != odd.shrink || !even.split.keys().eq(odd.split.keys()) {
            return None;
        }
        let mut shape = Self { least: least.into(), ..Self::default() };
        shape.shrink.extend(even.shrink);
        for (taken, equal) in even.split {
            let any_two = equal.or(odd.split[&taken])?;
            if any_two { &mut shape.split } else { &mut shape.unequal }.push(taken);
        }
        let last = usize::try_from(threshold).ok()?.max(shape.most_taken() + 2);
        shape.check_small_heaps(rules, setting, last, budget)?;
        Some(shape)
    }

    pub fn most_taken(&self) -> usize {
        let lists = [&self.whole, &self.shrink, &self.split, &self.unequal];
        lists.into_iter().flatten().copied().max().unwrap_or(0)
    }

    /// The moves of a heap, each as its non-empty parts in ascending order.
    pub fn moves(&self, heap: usize) -> BTreeSet<Vec<usize>> {
        let rests = |amounts: &[usize]| -> Vec<usize> {
            amounts.iter().filter(|&&taken| taken < heap).map(|taken| heap - taken).collect()
        };
        let mut moves: BTreeSet<_> =
            rests(&self.shrink).into_iter().map(|rest| vec![rest]).collect();
        for (amounts, gap) in [(&self.split, 0), (&self.unequal, 1)] {
            for rest in rests(amounts) {
                moves.extend((1..=(rest - gap) / 2).map(|small| vec![small, rest - small]));
            }
        }
        moves.extend(self.whole.contains(&heap).then(Vec::new));
        moves
    }

    /// Checks the heaps up to `last`, and learns from them which may be taken whole.
    fn check_small_heaps(
        &mut self,
        rules: &Rules,
        setting: &[Value],
        last: usize,
        budget: &Budget,
    ) -> Option<()> {
        let mut interpreter = Interpreter::new(budget);
        let mut allowed = SMALL_MOVES;
        for heap in self.least..=last {
            let setting = rules.setting_at(setting, &[Value::from(heap as i64)]);
            interpreter.is_legal(rules, &setting).ok()?.then_some(())?;
            let mut found = BTreeSet::new();
            if interpreter.ending(rules, &setting, Player::Alice).ok()? != Some(Outcome::Lose) {
                for each in interpreter.moves(rules, &setting, Player::Alice).ok()? {
                    allowed = allowed.checked_sub(1)?;
                    found.insert(non_empty_parts(&each.effect)?);
                }
            }
            if heap > 0 && found.contains(&Vec::new()) {
                self.whole.push(heap);
            }
            (found == self.moves(heap)).then_some(())?;
        }
        Some(())
    }
}

fn non_empty_parts(effect: &rules::Effect) -> Option<Vec<usize>> {
    let parts = match effect {
        rules::Effect::Go { to, .. } => std::slice::from_ref(to),
        rules::Effect::Split(parts) => parts,
        _ => return None,
    };
    let sizes = parts.iter().map(|part| part[0].to_i64()?.try_into().ok());
    let mut sizes: Vec<usize> = sizes.collect::<Option<_>>()?;
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable();
    Some(sizes)
}

impl Amounts {
    fn of(game: &Game, least: i64, large: &mut LargeHeaps<'_>) -> Option<Self> {
        // Parts may be small heaps, which the interpreter shows to be legal.
        (Status::numbered(large.form(game.status)?.value()?) == Status::Open).then_some(())?;
        let mut amounts = Self::default();
        let mut spans = BTreeMap::<usize, Vec<[Form; 2]>>::new();
        for line in &game.lines {
            for Segment { first, last, parts } in large.segments(line, least)? {
                let rest = parts.iter().fold(Form::default(), |rest, &part| rest + part);
                let taken = usize::try_from((large.heap - rest).value()?).ok()?;
                match parts[..] {
                    _ if line.effect == Effect::Fail => return None,
                    [_] if taken > 0 => drop(amounts.shrink.insert(taken)),
                    [a, b] if a.x.abs() <= 1 => {
                        let ends =
                            |part: Form| if part.x < 0 { [last, first] } else { [first, last] };
                        let sizes = [a, b].map(|part| ends(part).map(|end| part.at(end)));
                        spans.entry(taken).or_default().extend(sizes);
                    }
                    _ => return None,
                }
            }
        }
        for (taken, spans) in spans {
            let rest = large.heap - Form::constant(taken as i64);
            amounts.split.insert(taken, equal_heaps(spans, rest, large)?);
        }
        Some(amounts)
    }
}

/// Fails unless the spans hold every size below half of `rest`. If that is even, tells
/// whether they hold its half too.
fn equal_heaps(
    mut spans: Vec<[Form; 2]>,
    rest: Form,
    large: &mut LargeHeaps<'_>,
) -> Option<Option<bool>> {
    spans.sort_unstable();
    let mut missing = Form::constant(1);
    for &[low, high] in &spans {
        if large.at_most(low, missing) && large.at_most(missing, high) {
            missing = high + Form::constant(1);
        }
    }
    large.at_most(rest, missing * 2).then_some(())?;
    let half = rest.divided(2)?;
    let mut holds_half =
        |&[low, high]: &[Form; 2]| large.at_most(low, half) && large.at_most(half, high);
    Some((half * 2 == rest).then(|| spans.iter().any(&mut holds_half)))
}
