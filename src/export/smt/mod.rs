//! A proof by induction as SMT-LIB obligations, each of which is `unsat` if the law holds.
//!
//! The rules and the law are translated directly. The prover adds only a hint, the sums that
//! every move lowers, and that is checked like the rest.

mod induction;
mod text;
mod turn;

use rustc_hash::FxHashSet;
use text::{and, apply, junction, not_linear};

use super::comment::{comment, heading};
use super::formula::{Arithmetic, Formula};
use super::names::Names;
use super::scalar::{Op, Term, Translator};
use super::{Request, covering};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::guess::{self, Goal};
use crate::law::Law;
use crate::rules::{ArithOp, Domain, Player, Quantity, Scope, Slot};

/// Solvers need no hints for a modulus up to this.
const SMALL_MODULUS: u8 = 8;
const PREFACE: &str = "Each (check-sat) below asks for a counterexample to one step of a proof by \
    induction. If the answer is `unsat` every time, the law holds. Run `z3 FILE` or \
    `cvc5 --incremental FILE`.";

pub fn script(law: &Law, request: &Request, budget: &Budget) -> Result<String> {
    let (asked, rules) = (&request.scope, &request.scope.rules);
    if !matches!(request.quantity, Quantity::Outcome | Quantity::Grundy) {
        return Err(Error::out_of_reach("`smtlib` is for laws of outcomes and Grundy values"));
    }
    let mut whole = asked.clone();
    rules.state.iter().for_each(|&at| whole.slots[at] = Slot::Free);
    let mut script = Script::new(&whole, budget)?;
    let turns = script.turns()?;
    let mut laws = Vec::new();
    for &(mover, _) in &turns {
        let scope = Scope { mover, ..whole.clone() };
        let goal = Goal { formula: true, conjecture: request.conjecture };
        let known = covering(law, &scope, request.quantity).cloned();
        let found =
            known.map_or_else(|| guess::find(&scope, request.quantity, goal, budget), Ok)?;
        script.define_law(&found, mover, budget)?;
        laws.push(found);
    }
    script.induction(&turns, laws[0].quantity, budget)?;
    if covering(law, &whole, request.quantity).is_none_or(|general| !std::ptr::eq(general, law)) {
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

/// A name and its sort.
type Constant = (String, &'static str);

/// A remainder by a constant in a law, and the constant that it is compared with, or else 0.
struct Residue {
    dividend: Term,
    modulus: Int,
    goal: Int,
}

impl Residue {
    /// Adds those in a term that is compared with `goal`.
    fn collect(
        term: &Term,
        goal: Option<&Int>,
        seen: &mut FxHashSet<usize>,
        found: &mut Vec<Self>,
    ) {
        if let (Op::Arith(ArithOp::Rem), [dividend, modulus]) = (&term.op, &term.args[..])
            && let Some(modulus) =
                modulus.number().filter(|&modulus| *modulus > SMALL_MODULUS.into())
        {
            found.push(Self {
                dividend: dividend.clone(),
                modulus: modulus.clone(),
                goal: goal.cloned().unwrap_or_default(),
            });
        }
        if seen.insert(term.id) {
            let goal = term
                .args
                .iter()
                .find_map(Term::number)
                .filter(|_| matches!(term.op, Op::Compare(_)));
            term.args.iter().for_each(|arg| Self::collect(arg, goal, seen, found));
        }
    }
}

struct Script<'a> {
    /// All state is free in it.
    scope: &'a Scope,
    translator: Translator,
    /// One for each free variable.
    constants: Vec<Constant>,
    /// What terms call their inputs: the constants, and then the items that a move chooses.
    inputs: Vec<String>,
    text: String,
    obligations: usize,
    residues: Vec<Residue>,
}

impl<'a> Script<'a> {
    fn new(scope: &'a Scope, budget: &Budget) -> Result<Self> {
        let mut names = Names::for_solvers();
        let constant = |at: usize| {
            let variable = &scope.rules.variables[at];
            (
                names.fresh(&variable.name),
                if variable.domain == Domain::Bool { "Bool" } else { "Int" },
            )
        };
        let constants: Vec<Constant> = scope.free().into_iter().map(constant).collect();
        let loops = scope.rules.moves.iter().map(|line| line.loops.len()).max().unwrap_or(0);
        let choices = (0..loops).map(|_| names.fresh("t"));
        let inputs = constants.iter().map(|constant| constant.0.clone()).chain(choices).collect();
        let translator = Translator::new(scope, None, budget)?;
        if !translator.failures.borrow().is_empty() {
            return Err(not_linear("bounds or `where` lines that may stop with an error"));
        }
        let legal =
            translator.terms.all(translator.legality.iter().cloned().collect::<Result<Vec<_>>>()?);
        let mut script = Self {
            scope,
            translator,
            constants,
            inputs,
            text: String::new(),
            obligations: 0,
            residues: Vec::new(),
        };
        script.remark("The position that each step is about, and which positions are legal.");
        for ((name, sort), at) in script.constants.iter().zip(scope.free()) {
            let own = &scope.rules.variables[at].name;
            if own != name.trim_end_matches('_') {
                script.text += &comment(";", &[format!("{own} is called {name}.")]);
            }
            script.text += &format!("(declare-const {name} {sort})\n");
        }
        script.define("legal", 0, "Bool", &script.write(&legal)?);
        Ok(script)
    }

    fn write(&self, term: &Term) -> Result<String> {
        text::write(term, &self.inputs)
    }

    fn remark(&mut self, remark: &str) {
        self.text += "\n";
        self.text += &comment(";", &[remark.to_owned()]);
    }

    /// The first `count` choices.
    fn choices(&self, count: usize) -> Vec<Constant> {
        self.inputs[self.constants.len()..][..count]
            .iter()
            .map(|name| (name.clone(), "Int"))
            .collect()
    }

    /// Defines a function of the position and this many choices.
    fn define(&mut self, name: &str, choices: usize, sort: &str, body: &str) {
        let parameters = sorted(&[self.constants.clone(), self.choices(choices)].concat());
        let gap = if parameters.len() + body.len() > 60 { "\n  " } else { " " };
        self.text += &format!("(define-fun {name} {parameters} {sort}{gap}{body})\n");
    }

    /// A function applied to the position and this many choices.
    fn here(&self, function: &str, choices: usize) -> String {
        apply(function, &self.inputs[..self.constants.len() + choices])
    }

    /// The name of something that, in a partisan game, each player has. No user's name has a dot.
    fn own(&self, name: &str, mover: Player) -> String {
        if self.scope.rules.traits.partisan { format!("{name}.{mover}") } else { name.to_owned() }
    }

    fn define_law(&mut self, law: &Law, mover: Player, budget: &Budget) -> Result<()> {
        let body = law_term(law, &mut self.translator, budget)?;
        Residue::collect(&body, None, &mut FxHashSet::default(), &mut self.residues);
        self.remark(match law.quantity {
            Quantity::Grundy => "The law: the Grundy value that it gives.",
            _ => "The law: 1 if the player to move wins, -1 for a loss and 0 for a draw.",
        });
        self.define(&self.own("value", mover), 0, "Int", &self.write(&body)?);
        Ok(())
    }

    /// Adds the obligation that no legal position meets all these conditions.
    fn never(&mut self, title: &str, conditions: Vec<String>) {
        self.unsatisfiable(title, [vec![self.here("legal", 0)], conditions].concat());
    }

    fn unsatisfiable(&mut self, title: &str, assertions: Vec<String>) {
        self.obligations += 1;
        self.remark(&format!("{}. {title}", self.obligations));
        let assertions = assertions.iter().filter(|assertion| *assertion != "true");
        let assertions: String =
            assertions.map(|assertion| format!("(assert {assertion})\n")).collect();
        self.text += &format!("{assertions}(check-sat)\n(reset-assertions)\n");
    }

    /// That the law as it was asked for follows from the one for all positions.
    fn special_case(
        &mut self,
        law: &Law,
        asked: &Scope,
        general: Quantity,
        budget: &Budget,
    ) -> Result<()> {
        let mut translator = Translator::new(asked, None, budget)?;
        let (free, mut names, mut pinned) = (self.scope.free(), Vec::new(), Vec::new());
        for at in asked.free() {
            names.extend(
                free.iter().position(|&each| each == at).map(|place| self.inputs[place].clone()),
            );
        }
        for (&at, name) in
            free.iter().zip(&self.inputs).filter(|(at, _)| asked.slots[**at] != Slot::Free)
        {
            let term = translator.setting[at]
                .scalar()
                .ok_or_else(|| not_linear("a default that has no formula"))?;
            pinned.push(format!("(= {name} {})", text::write(term, &names)?));
        }
        let claimed = text::write(&law_term(law, &mut translator, budget)?, &names)?;
        let mut known = self.here(&self.own("value", asked.mover), 0);
        if general != law.quantity {
            known = format!("(ite (= {known} 0) (- 1) 1)");
        }
        let conditions = vec![and(pinned), format!("(distinct {known} {claimed})")];
        self.never("The law at the head of this file is a case of that one.", conditions);
        Ok(())
    }
}

/// A law's Grundy value, or its outcome as -1, 0 or 1.
fn law_term(law: &Law, translator: &mut Translator, budget: &Budget) -> Result<Term> {
    let term = Formula::new(law, law.quantity, Arithmetic::default(), translator, budget)?.term;
    let terms = &translator.terms;
    Ok(if term.is_bool { terms.select(&term, &terms.number(1), &terms.number(-1)) } else { term })
}

/// As in `((n Int) (m Int))`.
fn sorted(constants: &[Constant]) -> String {
    format!(
        "({})",
        constants
            .iter()
            .map(|(name, sort)| format!("({name} {sort})"))
            .collect::<Vec<_>>()
            .join(" ")
    )
}

fn exists(constants: &[Constant], body: String) -> String {
    if constants.is_empty() { body } else { format!("(exists {} {body})", sorted(constants)) }
}

fn any(operands: impl IntoIterator<Item = String>) -> String {
    junction("or", operands, "\n  ")
}
