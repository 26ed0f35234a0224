//! The two periodicity theorems, each of which makes a finite table a proof for all heaps.

mod eventual;
mod steps;

use rustc_hash::FxHashMap;

use super::law::Law;
use super::proof::Proof;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::TakeAndBreak;
use crate::law::Form;
use crate::law::period::{Period, repeats};
use crate::prove::tabulator::Tabulator;
use crate::rules::{Domain, ExprKind, Interpreter, Quantity, Scope, Slot, Value};
use crate::table::{Heaps, WIN};
use steps::{Context, Steps};

/// The most heaps that are searched for the theorem on steps.
const MOST_SEARCHED: usize = 1 << 24;

/// A one-heap game to which a theorem applies as soon as its table repeats for long enough.
pub struct Periodicity {
    scope: Scope,
    quantity: Quantity,
    heap: usize,
    theorem: Theorem,
    /// How many heaps have been tabulated.
    pub reached: usize,
}

enum Theorem {
    TakeAndBreak(TakeAndBreak),
    /// With the least heap.
    Steps(Steps, i64),
}

impl Periodicity {
    /// For outcomes or Grundy values, where one state variable is all that is free.
    pub fn of(scope: &Scope, quantity: Quantity, budget: &Budget) -> Option<Self> {
        let (rules, &[heap]) = (&scope.rules, &scope.free()[..]) else { return None };
        let (declared, mut interpreter) = (&rules.variables[heap], Interpreter::new(budget));
        let defaults =
            rules.variables.iter().zip(&scope.slots).filter(|(_, slot)| **slot == Slot::Default);
        let is_alone = defaults
            .flat_map(|(variable, _)| &variable.default)
            .all(|default| !default.mentions(heap));
        if !matches!(quantity, Quantity::Outcome | Quantity::Grundy)
            || !declared.is_state
            || declared.domain != Domain::Int
            || declared.high.is_some()
            || !is_alone
        {
            return None;
        }
        let setting = scope.setting(&[0.into()], &mut interpreter).ok()?;
        let theorem = match TakeAndBreak::of(rules, &setting, budget) {
            Some(shape) if shape.unequal.is_empty() => Theorem::TakeAndBreak(shape),
            _ if rules.traits.splits && !rules.has_grundy()
                || rules.traits.scored
                || rules.traits.chance =>
            {
                return None;
            }
            _ => {
                let is_state = |kind: &ExprKind| matches!(kind, ExprKind::Var(at) if rules.variables[*at].is_state);
                let low = declared.low.as_ref().filter(|low| !low.contains(is_state))?;
                let first = i32::try_from(interpreter.eval(low, &setting).ok()?.int()).ok()?;
                let steps =
                    Steps::of(rules, heap, &Context { setting, mover: scope.mover }, budget)?;
                (steps.from < (MOST_SEARCHED / steps.contexts.len()).into())
                    .then_some(Theorem::Steps(steps, first.into()))?
            }
        };
        Some(Self { scope: scope.clone(), quantity, heap, theorem, reached: 0 })
    }

    /// Whether the values are sure to repeat in the end. Those of an octal game may not.
    pub fn is_certain(&self) -> bool {
        !matches!(&self.theorem, Theorem::TakeAndBreak(shape) if !shape.split.is_empty())
    }

    /// Grows the table, up to `most` heaps, until the theorem applies.
    pub fn prove(&mut self, most: usize, budget: &Budget) -> Result<Option<Law>> {
        let mut reached = self.reached;
        let law = match &self.theorem {
            Theorem::TakeAndBreak(shape) => self.take_and_break(shape, most, &mut reached, budget),
            Theorem::Steps(steps, first) => self.steps(steps, *first, most, &mut reached, budget),
        };
        self.reached = reached;
        law
    }

    /// Guy and Smith: let a move take at most t. If G(n + p) = G(n) for n0 <= n < 2·n0 + p + t,
    /// where n0 >= 1, then also for all larger n. For the larger part left by a move from n + p
    /// is at least n0 + p, so it can be shortened by p and stay non-empty; and conversely.
    /// If no move leaves two heaps, a value depends on the t before it, and t agreements suffice.
    fn take_and_break(
        &self,
        shape: &TakeAndBreak,
        most: usize,
        reached: &mut usize,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let (mut heaps, taken) = (Heaps::new(shape), shape.most_taken());
        let needed = |start: usize, length: usize| {
            if shape.split.is_empty() {
                start + length + taken
            } else {
                2 * (start + length) + taken
            }
        };
        for count in sizes(2 * taken, most) {
            heaps.extend_to(count, budget)?;
            let values = heaps.values();
            *reached = values.len();
            budget.fits_items::<[u32; 2]>(values.len())?;
            let runs = repeats(values);
            let start = |length: usize| (values.len() - length - runs[length] as usize).max(1);
            let Some(length) =
                (1..runs.len()).find(|&length| needed(start(length), length) <= values.len())
            else {
                continue;
            };
            let (start, end) = (start(length), needed(start(length), length));
            let cells = values[shape.least..start + length].iter().map(|&value| value.into());
            let name = &self.scope.rules.variables[self.heap].name;
            let (method, shape_words, reason) = if shape.split.is_empty() {
                (
                    "periodicity of bounded steps",
                    "one heap at most",
                    format!(
                        "A value depends only on the {taken} before it, so they repeat for ever."
                    ),
                )
            } else {
                (
                    "the Guy-Smith periodicity theorem",
                    "two heaps at most",
                    "By Guy and Smith's theorem, that is long enough for them to repeat for ever."
                        .to_owned(),
                )
            };
            let lines = vec![
                format!(
                    "Every move takes at most {taken} and leaves {shape_words}, by the same rule for all sizes."
                ),
                format!(
                    "The table has grundy({name} + {length}) == grundy({name}) for {start} <= {name} < {}.",
                    end - length
                ),
                reason,
            ];
            let period = Period::ending_in(self.heap, shape.least as i64, cells.collect(), length);
            let proof = Proof::new(method, lines);
            return Ok(Some(self.law(&self.scope, Quantity::Grundy, period, &proof, Vec::new())));
        }
        Ok(None)
    }

    /// Call the values of a heap in all contexts its layer. From `steps.from` on, a layer is a
    /// function of the s layers before it and of the heap modulo m. So if s layers in a row recur
    /// at a distance p that m divides, and the heap after the earlier ones is at least
    /// `steps.from`, then all later layers recur.
    fn steps(
        &self,
        steps: &Steps,
        first: i64,
        most: usize,
        reached: &mut usize,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let rules = &self.scope.rules;
        let quantity = if rules.traits.splits { Quantity::Grundy } else { self.quantity };
        let mut tabulator = Tabulator::new(rules, quantity, None, budget);
        let irregular = usize::try_from(&steps.from - first).unwrap_or(0);
        let (mut layers, mut names) = (Vec::<u32>::new(), FxHashMap::<Vec<u32>, u32>::default());
        let (mut contexts, mut layer) = (steps.contexts.clone(), Vec::new());
        for count in sizes(steps.longest, most.min(MOST_SEARCHED / contexts.len()))
            .map(|count| irregular + count)
            .filter(|&count| count <= most)
        {
            for n in layers.len()..count {
                layer.clear();
                for Context { setting, mover } in &mut contexts {
                    setting[self.heap] = Value::from(first + n as i64);
                    layer.push(tabulator.cell(setting, *mover)?);
                }
                let fresh = names.len() as u32;
                layers.push(
                    names
                        .get(&layer)
                        .copied()
                        .unwrap_or_else(|| *names.entry(layer.clone()).or_insert(fresh)),
                );
            }
            *reached = count;
            let runs = repeats(&layers[irregular.saturating_sub(steps.longest)..]);
            let applies = |&length: &usize| {
                runs[length] as usize >= steps.longest && count - length >= irregular
            };
            let Some(length) = (steps.modulus..runs.len()).step_by(steps.modulus).find(applies)
            else {
                continue;
            };
            let mut cells = vec![&[][..]; names.len()];
            names.iter().for_each(|(layer, &name)| cells[name as usize] = layer);
            let proof = self.steps_proof(steps, first, first + count as i64, length);
            let law = |at: usize, support| {
                let context = &steps.contexts[at];
                let values = layers.iter().map(|&name| cells[name as usize][at]).collect();
                let mut scope = Scope { mover: context.mover, ..self.scope.clone() };
                for &other in rules.state.iter().filter(|&&other| at > 0 && other != self.heap) {
                    scope.slots[other] = Slot::Fixed(context.setting[other].clone());
                }
                let period = Period::ending_in(self.heap, first, values, length);
                self.law(&scope, quantity, period, &proof, support)
            };
            let others = (1..steps.contexts.len()).map(|at| law(at, Vec::new()));
            return Ok(Some(law(0, others.collect())));
        }
        Ok(None)
    }

    fn steps_proof(&self, steps: &Steps, first: i64, end: i64, length: usize) -> Proof {
        let Steps { from, modulus, longest, contexts } = steps;
        let (name, from) =
            (&self.scope.rules.variables[self.heap].name, from.clone().max(first.into()));
        let rules = if *modulus == 1 {
            format!("are the same for every {name}")
        } else {
            format!("depend only on {name} % {modulus}")
        };
        let all = if contexts.len() == 1 {
            String::new()
        } else {
            format!(", in all {} settings of the rest of the position", contexts.len())
        };
        let lines = vec![
            format!(
                "From {name} = {from} on, the rules {rules}, and a move takes at most {longest}."
            ),
            format!(
                "The {longest} values before {name} = {end} equal those {length} earlier{all}."
            ),
            format!("A value depends only on the {longest} before it, so they repeat for ever."),
        ];
        Proof::new("periodicity of bounded steps", lines)
    }

    /// The law that was asked for, from the period of `quantity`.
    fn law(
        &self,
        scope: &Scope,
        quantity: Quantity,
        period: Period,
        proof: &Proof,
        mut support: Vec<Law>,
    ) -> Law {
        // Positions have Grundy values only if all play from them ends.
        let proof = proof.clone().showing_end(quantity == Quantity::Grundy);
        let law = |quantity, period: Period, support| {
            let claim = period.claim(&scope.rules, quantity);
            Law::proved(scope, quantity, Form::Period(period, claim), proof.clone(), support)
        };
        if quantity == self.quantity {
            return law(quantity, period, support);
        }
        let outcomes = period.map(|value| value.min(WIN));
        support.insert(0, law(quantity, period, Vec::new()));
        law(self.quantity, outcomes, support)
    }
}

/// Table sizes up to `most`, growing by a quarter so that little is computed in vain.
fn sizes(least: usize, most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(least + 64), |size| size.checked_add(size / 4))
        .take_while(move |&size| size <= most)
}
