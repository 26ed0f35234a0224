//! A proof by induction as SMT-LIB obligations, each of which is `unsat` if the law holds.
//!
//! The rules and the law are translated directly. The prover adds only a hint, the sums that
//! every move lowers, and that is checked like the rest.

mod induction;
mod script;
mod text;
mod turn;

use std::sync::Arc;

use script::Script;

use super::comment::{comment, heading};
use super::request::Request;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::guess::{self, Goal};
use crate::prove::Law;
use crate::rules::{Quantity, Rules, Scope, Slot};

const PREFACE: &str = "Each (check-sat) below asks for a counterexample to one step of a proof by \
    induction. If the answer is `unsat` every time, the law holds. Run `z3 FILE` or \
    `cvc5 --incremental FILE`.";

pub fn script(law: &Law, request: &Request, budget: &Budget) -> Result<String> {
    let asked = &request.scope;
    if !matches!(request.quantity, Quantity::Outcome | Quantity::Grundy) {
        return Err(Error::out_of_reach("`smtlib` is for laws of outcomes and Grundy values"));
    }
    // The induction passes through positions that no `given` line limits.
    let mut rules = Rules::clone(&asked.rules);
    let is_limited = !std::mem::take(&mut rules.given).is_empty();
    let mut whole = Scope { rules: Arc::new(rules), ..asked.clone() };
    asked.rules.state.iter().for_each(|&at| whole.slots[at] = Slot::Free);
    let mut script = Script::new(&whole, budget)?;
    let turns = script.turns()?;
    let mut laws = Vec::new();
    for turn in &turns {
        let scope = Scope { mover: turn.mover, ..whole.clone() };
        let goal = Goal { formula: true, conjecture: request.conjecture };
        let known = law.covering(&scope, request.quantity).filter(|_| !is_limited).cloned();
        let found =
            known.map_or_else(|| guess::find(&scope, request.quantity, goal, budget), Ok)?;
        script.define_law(&found, turn.mover, budget)?;
        laws.push(found);
    }
    script.induction(&turns, laws[0].quantity, budget)?;
    if is_limited || !law.covers_scope(&whole, request.quantity) {
        script.special_case(law, asked, laws[0].quantity, budget)?;
    }
    let mut text =
        comment(";", &[heading(law, asked), vec![String::new(), PREFACE.to_owned()]].concat());
    text += "(set-option :global-declarations true)\n(set-logic ALL)\n";
    for (call, definition) in [("(min ", text::MIN), ("(max ", text::MAX)] {
        text += if script.text.contains(call) { definition } else { "" };
    }
    Ok(text + &script.text)
}
