//! A script as it is written: its constants, its definitions and its obligations.

use super::text::{Sort, Writer, and, apply, not_linear};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Int;
use crate::export::comment::comment;
use crate::export::formula::{Arithmetic, Formula};
use crate::export::inputs::Inputs;
use crate::export::names::Names;
use crate::ir::{Binary, Line, Node, Term, Terms};
use crate::prove::Law;
use crate::rules::{Domain, Player, Quantity, Scope, Slot};

/// Solvers need no hints for a modulus up to this.
const SMALL_MODULUS: u8 = 8;

pub type Constant = (String, Sort);

/// A remainder by a constant in a law, and the constant that it is compared with, or else 0.
pub struct Residue {
    pub dividend: String,
    pub modulus: Int,
    pub goal: Int,
}

pub struct Script<'a> {
    /// All state is free in it.
    pub scope: &'a Scope,
    pub inputs: Inputs,
    /// One for each free variable.
    pub constants: Vec<Constant>,
    names: Names,
    /// Where the rules stop with an error.
    pub failures: Vec<Line>,
    pub residues: Vec<Residue>,
    pub text: String,
    obligations: usize,
}

impl<'a> Script<'a> {
    pub fn new(scope: &'a Scope, budget: &Budget) -> Result<Self> {
        let mut names = Names::for_solvers();
        let constant = |at: usize| {
            let variable = &scope.rules.variables[at];
            let sort = if variable.domain == Domain::Bool { Sort::Bool } else { Sort::Int };
            (names.fresh(&variable.name), sort)
        };
        let constants: Vec<Constant> = scope.free().into_iter().map(constant).collect();
        let inputs = Inputs::new(scope, None, budget)?;
        if inputs.may_fail {
            return Err(not_linear("bounds or `where` lines that may stop with an error"));
        }
        let mut terms = inputs.ir.terms.unconditional();
        let legal = terms.all(inputs.legality.iter().cloned().collect::<Result<Vec<_>>>()?);
        let mut script = Self {
            scope,
            inputs,
            constants,
            names,
            failures: Vec::new(),
            residues: Vec::new(),
            text: String::new(),
            obligations: 0,
        };
        script.remark("The position that each step is about, and which positions are legal.");
        for ((name, sort), at) in script.constants.iter().zip(scope.free()) {
            let own = &scope.rules.variables[at].name;
            if own != name.trim_end_matches('_') {
                script.text += &comment(";", &[format!("{own} is called {name}.")]);
            }
            script.text += &format!("(declare-const {name} {sort})\n");
        }
        let legal = write(&mut terms, legal, Sort::Bool, script.position())?;
        script.define("legal", &[], Sort::Bool, &legal);
        Ok(script)
    }

    /// The names of the constants.
    pub fn position(&self) -> Vec<String> {
        self.constants.iter().map(|constant| constant.0.clone()).collect()
    }

    /// The constants for the variables of so many loops.
    pub fn choices(&self, count: usize) -> Vec<Constant> {
        let mut names = self.names.clone();
        (0..count).map(|_| (names.fresh("t"), Sort::Int)).collect()
    }

    /// A term inside these loops.
    pub fn write(&mut self, term: Term, sort: Sort, loops: &[Term]) -> Result<String> {
        let names = self.choices(loops.len()).into_iter().map(|choice| choice.0);
        let named = loops.iter().copied().zip(names).collect();
        let inputs = self.position();
        Writer { terms: &mut self.inputs.ir.terms, inputs, named }.write(term, sort)
    }

    pub fn remark(&mut self, remark: &str) {
        self.text += "\n";
        self.text += &comment(";", &[remark.to_owned()]);
    }

    /// Defines a function of the position and these choices.
    pub fn define(&mut self, name: &str, choices: &[Constant], sort: Sort, body: &str) {
        let parameters = sorted(&[&self.constants, choices].concat());
        let gap = if parameters.len() + body.len() > 60 { "\n  " } else { " " };
        self.text += &format!("(define-fun {name} {parameters} {sort}{gap}{body})\n");
    }

    /// A function applied to the position and these choices.
    pub fn here(&self, function: &str, choices: &[Constant]) -> String {
        let arguments = self.constants.iter().chain(choices).map(|constant| constant.0.clone());
        apply(function, &arguments.collect::<Vec<_>>())
    }

    /// The name of something that, in a partisan game, each player has. No user's name has a dot.
    pub fn own(&self, name: &str, mover: Player) -> String {
        if self.scope.rules.traits.partisan { format!("{name}.{mover}") } else { name.to_owned() }
    }

    pub fn define_law(&mut self, law: &Law, mover: Player, budget: &Budget) -> Result<()> {
        let term = law_term(law, &mut self.inputs, budget)?;
        self.failures.append(&mut self.inputs.ir.lines);
        let body = self.write(term, Sort::Int, &[])?;
        for (dividend, modulus, goal) in residues(&self.inputs.ir.terms, term) {
            let dividend = self.write(dividend, Sort::Int, &[])?;
            self.residues.push(Residue { dividend, modulus, goal });
        }
        self.remark(match law.quantity {
            Quantity::Grundy => "The law: the Grundy value that it gives.",
            _ => "The law: 1 if the player to move wins, -1 for a loss and 0 for a draw.",
        });
        self.define(&self.own("value", mover), &[], Sort::Int, &body);
        Ok(())
    }

    /// Adds the obligation that no legal position meets all these conditions.
    pub fn never(&mut self, title: &str, conditions: Vec<String>) {
        self.unsatisfiable(title, [vec![self.here("legal", &[])], conditions].concat());
    }

    pub fn unsatisfiable(&mut self, title: &str, assertions: Vec<String>) {
        self.obligations += 1;
        self.remark(&format!("{}. {title}", self.obligations));
        let assertions = assertions.iter().filter(|assertion| *assertion != "true");
        let assertions: String =
            assertions.map(|assertion| format!("(assert {assertion})\n")).collect();
        self.text += &format!("{assertions}(check-sat)\n(reset-assertions)\n");
    }

    /// That the law as it was asked for follows from the one for all positions.
    pub fn special_case(
        &mut self,
        law: &Law,
        asked: &Scope,
        general: Quantity,
        budget: &Budget,
    ) -> Result<()> {
        let mut inputs = Inputs::new(asked, None, budget)?;
        let constants = self.scope.free().into_iter().zip(&self.constants);
        let (free, bound): (Vec<_>, Vec<_>) =
            constants.partition(|(at, _)| asked.slots[*at] == Slot::Free);
        let names: Vec<String> = free.iter().map(|(_, constant)| constant.0.clone()).collect();
        let mut pinned = Vec::new();
        for (at, (name, sort)) in bound {
            let value = write(
                &mut inputs.ir.terms.unconditional(),
                inputs.term(at)?,
                *sort,
                names.clone(),
            )?;
            pinned.push(format!("(= {name} {value})"));
        }
        for condition in &asked.rules.given {
            let holds = inputs.ir.scalar(condition)?;
            pinned.push(write(&mut inputs.ir.terms, holds, Sort::Bool, names.clone())?);
        }
        let claimed = law_term(law, &mut inputs, budget)?;
        let claimed = write(&mut inputs.ir.terms, claimed, Sort::Int, names)?;
        let mut known = self.here(&self.own("value", asked.mover), &[]);
        if general != law.quantity {
            known = format!("(ite (= {known} 0) (- 1) 1)");
        }
        let conditions = vec![and(pinned), format!("(distinct {known} {claimed})")];
        self.never("The law at the head of this file is a case of that one.", conditions);
        Ok(())
    }
}

fn write(terms: &mut Terms, term: Term, sort: Sort, inputs: Vec<String>) -> Result<String> {
    Writer { terms, inputs, named: Default::default() }.write(term, sort)
}

/// A law's Grundy value, or its outcome as -1, 0 or 1.
fn law_term(law: &Law, inputs: &mut Inputs, budget: &Budget) -> Result<Term> {
    let formula = Formula::new(law, law.quantity, Arithmetic::default(), inputs, budget)?;
    let terms = &mut inputs.ir.terms;
    let loss = terms.constant(-1);
    Ok(if formula.is_bool { terms.choose(formula.term, Term::ONE, loss) } else { formula.term })
}

/// The dividend, the modulus and the goal of each [`Residue`] in a term that has a large modulus.
fn residues(terms: &Terms, root: Term) -> Vec<(Term, Int, Int)> {
    let mut found = Vec::new();
    let mut add = |term: Term, goal: Int| {
        if let Node::Binary(Binary::Rem, dividend, modulus) = terms[term]
            && let Some(modulus) = terms.literal(modulus).filter(|&n| *n > SMALL_MODULUS.into())
        {
            found.push((dividend, modulus.clone(), goal));
        }
    };
    add(root, Int::ZERO);
    for term in terms.needed_by([root]) {
        match terms[term] {
            Node::Compare(_, a, b) if let Some(goal) = terms.literal(b) => add(a, goal.clone()),
            ref node => node.operands().into_iter().for_each(|operand| add(operand, Int::ZERO)),
        }
    }
    found
}

/// As in `((n Int) (m Int))`.
fn sorted(constants: &[Constant]) -> String {
    let each: Vec<_> = constants.iter().map(|(name, sort)| format!("({name} {sort})")).collect();
    format!("({})", each.join(" "))
}

pub fn exists(constants: &[Constant], body: String) -> String {
    if constants.is_empty() { body } else { format!("(exists {} {body})", sorted(constants)) }
}
