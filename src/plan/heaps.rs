//! A sum of heaps that have no Grundy values, as under `misere`, read as one list with a law.

use super::answer::Answer;
use super::law_cache::LawCache;
use super::query::{Placed, Query, Start};
use crate::rules::{Effect, Move, Quantity, Scope, Slot, Value, on_list};
use crate::search::PartMove;

pub struct Heaps {
    pub query: Query,
    pub laws: LawCache,
}

impl Heaps {
    pub fn new(query: &Query) -> Option<Self> {
        let rules = query.rules();
        (query.quantity == Quantity::Outcome && !rules.has_grundy()).then_some(())?;
        let mut scope = Scope { rules: on_list(rules)?, ..query.scope.clone() };
        scope.slots[rules.state[0]] = Slot::Free;
        let query = Query { scope, ..query.clone() };
        Some(Self { laws: LawCache::new(&query), query })
    }

    pub fn start(&self, sum: &Placed) -> Start {
        let list = Value::list(sum.parts.iter().flatten().cloned().collect());
        Start::at(self.query.rules(), &sum.setting, &[vec![list]])
    }
}

/// An answer about the list, as one about the sum.
pub fn in_parts(answer: Answer, sum: &Placed) -> Answer {
    let in_part = |found: PartMove| {
        let Effect::Go { to, again, score } = found.action.effect else { return None };
        let heaps = to[0].items();
        let part = heaps.iter().zip(&sum.parts).position(|(new, old)| *new != old[0])?;
        let effect = Effect::Go { to: vec![heaps[part].clone()], again, score };
        Some(PartMove { part, action: Move { line: found.action.line, effect } })
    };
    Answer { best: answer.best.and_then(in_part), parts: sum.parts.clone(), ..answer }
}
