//! All the settings of a game at once: an unknown for each state variable and free parameter.

use std::sync::Arc;

use super::algebra::{Algebra, CASES, Ceiling, Kind, Number, refuse};
use super::bounds::StatedBounds;
use super::evaluator::Evaluator;
use super::piecewise::{Guarded, Piecewise};
use super::relifting::Relifting;
use super::symbol::Symbol;
use super::unknown::{Encoding, Layout, Spelling, Unknown};
use crate::automata::{Assignment, Decider, Formula, Linear, Numeration, Var};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::rules::{
    Builtin, CompareOp, Domain, Expr, ExprKind, Interpreter, Position, Rules, Scope, Slot, Value,
    Variable,
};

/// How many divisors are tried in turn.
const DIVISORS: usize = 3;

pub struct Model {
    /// The scope that the model was made for, but with all state free.
    pub scope: Scope,
    /// It refuses a formula with a second divisor, which only [`Self::witness`] reads.
    pub decider: Decider,
    relifting: Relifting,
    /// That the tracks spell a legal setting. Other formulas mean nothing where this fails.
    pub legal: Formula,
    /// That the interpreter fails while it finds the defaults of parameters or checks legality.
    pub legality_fails: Formula,
    /// For each variable, an unknown for each integer and truth value in it, if it is free.
    unknowns: Vec<Vec<Unknown>>,
    pub(super) evaluator: Evaluator,
}

/// A position that depends on the current one.
#[derive(Clone, Debug)]
pub struct Target {
    /// One for each of [`Model::coordinates`].
    pub coordinates: Vec<Piecewise>,
    spellings: Vec<Spelling>,
}

impl Target {
    /// That a formula about the current position holds of this one. It must imply legality.
    pub fn satisfies(&self, formula: &Formula) -> Formula {
        Formula::any(
            self.spellings.iter().map(|way| way.some(formula.substitute(way.item.clone()))),
        )
    }
}

/// The digits in which the rules and these further expressions can be followed, if any can.
pub fn numeration_for<'a>(
    rules: &'a Rules,
    more: impl IntoIterator<Item = &'a Expr>,
) -> Numeration {
    let golden =
        |kind: &ExprKind| matches!(kind, ExprKind::Builtin(Builtin::FloorPhi | Builtin::LowFib, _));
    match rules
        .expressions()
        .into_iter()
        .chain(&rules.given)
        .chain(more)
        .any(|expr| expr.contains(golden))
    {
        true => Numeration::ZECKENDORF,
        false => Numeration::BINARY,
    }
}

impl Model {
    /// Runs the job on a model of the scope's parameters. If a division asks for it, the job is
    /// run again with that divisor lifted, and if that is refused, once more with none.
    pub fn with<T>(
        scope: &Scope,
        numeration: Numeration,
        budget: &Budget,
        job: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        Self::keeping(scope, numeration, budget, job).map(|(_, result)| result)
    }

    /// [`Self::with`], which also gives the model in which the job succeeded.
    pub fn keeping<T>(
        scope: &Scope,
        numeration: Numeration,
        budget: &Budget,
        mut job: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut run = |divisor: Option<Linear>, may_ask: bool| {
            let algebra = Algebra::new(scope.slots.len(), divisor, may_ask, budget);
            let mut model = Self::blank(scope, algebra, numeration, budget);
            let result = model.declare_all().and_then(|()| job(&mut model));
            let wanted = model.evaluator.algebra.wanted.take();
            (result.map(|result| (model, result)), wanted)
        };
        let (mut result, mut wanted) = run(None, true);
        if wanted.is_none() {
            return result;
        }
        for _ in 0..DIVISORS {
            let is_parameter = |var: Var| (var.0 as usize) < scope.slots.len();
            match wanted.filter(|divisor| result.is_err() && divisor.vars().all(is_parameter)) {
                Some(divisor) => (result, wanted) = run(Some(divisor), true),
                None => break,
            }
        }
        result.or_else(|refusal| {
            run(None, false).0.map_err(|_| budget.check().err().unwrap_or(refusal))
        })
    }

    fn blank(scope: &Scope, algebra: Algebra, numeration: Numeration, budget: &Budget) -> Self {
        let mut scope = scope.clone();
        scope.rules.state.iter().for_each(|&at| scope.slots[at] = Slot::Free);
        let mut decider = Decider::new(numeration, budget);
        if let Some(constant) = algebra.divisor.as_ref().and_then(Linear::as_constant) {
            decider.share(constant);
        }
        Self {
            scope,
            decider,
            relifting: Relifting::default(),
            legal: true.into(),
            legality_fails: false.into(),
            unknowns: Vec::new(),
            evaluator: Evaluator::new(algebra, budget),
        }
    }

    pub fn rules(&self) -> Arc<Rules> {
        Arc::clone(&self.scope.rules)
    }

    pub(crate) fn budget(&self) -> &Budget {
        self.evaluator.ticker.budget()
    }

    /// Values of the tracks for which the formula holds, if there are any.
    pub fn witness(&mut self, formula: &Formula) -> Result<Option<Assignment>> {
        let (algebra, budget) = (&self.evaluator.algebra, self.evaluator.ticker.budget());
        match &algebra.second {
            Some(second) => {
                self.relifting.witness(formula, (algebra, second), &mut self.decider, budget)
            }
            None => self.decider.witness(formula),
        }
    }

    pub fn number(&self, unknown: &Unknown, at: &Assignment) -> Int {
        self.evaluator.algebra.value(&unknown.value, at)
    }

    pub fn algebra(&mut self) -> &mut Algebra {
        &mut self.evaluator.algebra
    }

    fn declare_all(&mut self) -> Result<()> {
        let rules = self.rules();
        for (at, variable) in rules.variables.iter().enumerate() {
            self.declare(at, variable)?;
        }
        for condition in &rules.conditions {
            let holds = self.while_legal(condition)?.formula()?;
            self.legal = &self.legal & holds;
        }
        Ok(())
    }

    /// The value of an expression that the interpreter reaches if all is legal so far.
    fn while_legal(&mut self, expr: &Expr) -> Result<Symbol> {
        let (value, fails) = self.value(expr)?;
        self.legality_fails = &self.legality_fails | (&self.legal & fails);
        Ok(value)
    }

    fn declare(&mut self, at: usize, variable: &Variable) -> Result<()> {
        let mut bound = |bound: &Option<Expr>| {
            bound.as_ref().map(|expr| self.while_legal(expr)?.term()).transpose()
        };
        let (mut low, high) = (bound(&variable.low)?, bound(&variable.high)?);
        let rules = &self.scope.rules;
        if !variable.is_state
            && let Some(floor) =
                StatedBounds::of(&rules.variable(at), &rules.conditions, self.budget()).low
            && low.as_ref().is_none_or(|low| low.as_constant().is_some_and(|low| *low < floor))
        {
            low = Some(floor.into());
        }
        self.unknowns.push(Vec::new());
        let value = match (self.scope.slots[at].clone(), &variable.default) {
            (Slot::Fixed(value), _) => Evaluator::constant(&value)?,
            (Slot::Default, Some(default)) => self.while_legal(default)?,
            _ if variable.domain == Domain::Int => self.integer(at, low.as_ref(), high.as_ref()),
            _ => self.compound(&variable.domain).ok_or_else(|| {
                let name = &variable.name;
                Error::out_of_reach(format!(
                    "the prover reads integers, and `{name}` is a list that may vary"
                ))
            })?,
        };
        let known = value.as_value();
        let mut legal = match &known {
            Some(known) => variable.domain.holds(known).into(),
            None => self.in_domain(&variable.domain, &value)?,
        };
        for (op, bound) in [(CompareOp::Ge, low), (CompareOp::Le, high)] {
            if let Some(bound) = bound {
                legal = legal & self.evaluator.algebra.compare(op, &value.term()?, &bound)?;
            }
        }
        let domains = self.unknowns[at].iter().map(|unknown| unknown.domain.clone());
        self.legal = Formula::all(domains.chain([legal, self.legal.clone()]));
        self.evaluator.setting.push(value);
        self.evaluator.known.push(known);
        Ok(())
    }

    fn in_domain(&self, domain: &Domain, value: &Symbol) -> Result<Formula> {
        let each = |domains: &mut dyn Iterator<Item = &Domain>| {
            let parts =
                domains.zip(value.items()?).map(|(domain, item)| self.in_domain(domain, item));
            Ok(Formula::all(parts.collect::<Result<Vec<_>>>()?))
        };
        match domain {
            Domain::Int | Domain::Bool => Ok(true.into()),
            Domain::Nat => Ok(!self.evaluator.algebra.is_negative(&value.term()?)?),
            Domain::List(item) => each(&mut std::iter::repeat(&**item)),
            Domain::Tuple(fields) => each(&mut fields.iter()),
        }
    }

    /// A parameter counts up from its lower bound, so that `k + 1` and `r - l + 1` are plainly
    /// positive. It takes the reserved track `at`, by which a divisor names it in every model.
    fn integer(&mut self, at: usize, low: Option<&Piecewise>, high: Option<&Piecewise>) -> Symbol {
        let (is_state, moving) = (self.scope.rules.variables[at].is_state, self.tracks(true));
        let algebra = &mut self.evaluator.algebra;
        let natural = low.is_some_and(|low| low.numbers().all(Number::is_natural));
        let steady = |low: &&Number| low.vars().all(|var| !moving.contains(&var));
        let offset =
            low.and_then(Piecewise::as_number).filter(steady).filter(|_| !is_state || !natural);
        let (signed, offset) = (!natural && offset.is_none(), offset.cloned().unwrap_or_default());
        let first = (!is_state && !signed).then_some(Var(at as u32));
        let spans = high
            .filter(|_| !signed)
            .map(|high| Vec::from_iter(high.numbers().map(|top| top - &offset)));
        let encoding = match spans.map(|spans| algebra.encoding_up_to(&spans)) {
            _ if first.is_some_and(|var| matches!(algebra.kind(var), Kind::AtMost(_))) => {
                Encoding::Plain
            }
            Some(bounded @ Encoding::Bounded(_)) => bounded,
            _ => algebra.any_size(),
        };
        Symbol::Int(self.add_unknown(Layout { offset, signed, encoding }, first))
    }

    fn add_unknown(&mut self, layout: Layout, first: Option<Var>) -> Piecewise {
        let unknown = self.evaluator.algebra.unknown(layout, first);
        let term = unknown.term();
        self.unknowns.last_mut().expect("a variable is being declared").push(unknown);
        term
    }

    fn compound(&mut self, domain: &Domain) -> Option<Symbol> {
        let mut layout =
            Layout { encoding: self.evaluator.algebra.any_size(), ..Layout::default() };
        Some(match domain {
            Domain::Nat | Domain::Int => {
                layout.signed = *domain == Domain::Int;
                Symbol::Int(self.add_unknown(layout, None))
            }
            Domain::Bool => {
                layout.encoding =
                    Encoding::Bounded(Ceiling { divisors: Int::ZERO, constant: Int::ONE });
                let bit = self.add_unknown(layout, None);
                Symbol::Bool(Formula::equal(bit.as_number()?.plain.clone(), 1))
            }
            Domain::Tuple(fields) => Symbol::Tuple(
                fields.iter().map(|field| self.compound(field)).collect::<Option<_>>()?,
            ),
            Domain::List(_) => return None,
        })
    }

    fn unknowns_of(&self, state: bool) -> impl Iterator<Item = &Unknown> {
        let declared = self.unknowns.iter().zip(&self.scope.rules.variables);
        declared.filter(move |(_, variable)| variable.is_state == state).flat_map(|(each, _)| each)
    }

    /// The integers and truth values that a position consists of.
    pub fn coordinates(&self) -> Vec<Unknown> {
        self.unknowns_of(true).cloned().collect()
    }

    /// The tracks of the position if `state`, and otherwise those of the free parameters.
    pub fn tracks(&self, state: bool) -> Vec<Var> {
        self.unknowns_of(state).flat_map(Unknown::tracks).collect()
    }

    /// That the formula holds for some values of these free variables, which have no bounds.
    pub fn exists(&self, variables: impl Iterator<Item = usize>, formula: Formula) -> Formula {
        let unknowns = Vec::from_iter(variables.flat_map(|at| &self.unknowns[at]));
        let domains = Formula::all(unknowns.iter().map(|unknown| unknown.domain.clone()));
        (domains & formula).exists(&Vec::from_iter(unknowns.into_iter().flat_map(Unknown::tracks)))
    }

    pub fn variable(&self, at: usize) -> &Symbol {
        &self.evaluator.setting[at]
    }

    /// The value of an expression with the scope's mover to move, and when it fails.
    pub fn value(&mut self, expr: &Expr) -> Result<(Symbol, Formula)> {
        self.evaluator.mover = self.scope.mover;
        self.evaluator.watch(|evaluator| evaluator.value(expr))
    }

    /// That the conditions all hold, and when one that is reached fails.
    pub fn all_hold<'a>(
        &mut self,
        conditions: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<(Formula, Formula)> {
        let (mut holds, mut fails) = (Formula::from(true), Formula::from(false));
        for condition in conditions {
            let (value, failure) = self.value(condition)?;
            fails = fails | (&holds & failure);
            holds = holds & value.formula()?;
        }
        Ok((holds, fails))
    }

    /// That each variable is as its slot says, and when a default fails.
    pub fn fills(&mut self, slots: &[Slot]) -> Result<(Formula, Formula)> {
        let (mut holds, mut fails) = (Formula::from(true), Formula::from(false));
        for (at, variable) in self.rules().variables.iter().enumerate() {
            let (value, failure) = match (&slots[at], &variable.default) {
                (slot, _) if *slot == self.scope.slots[at] => continue,
                (Slot::Fixed(value), _) => (Evaluator::constant(value)?, false.into()),
                (Slot::Default, Some(default)) => self.value(default)?,
                _ => continue,
            };
            fails = fails | (&holds & failure);
            holds = holds
                & self.evaluator.algebra.compare_symbols(
                    CompareOp::Eq,
                    self.variable(at),
                    &value,
                )?;
        }
        Ok((holds, fails))
    }

    pub(super) fn target(
        coordinates: &[Unknown],
        position: &Symbol,
        algebra: &mut Algebra,
    ) -> Result<Target> {
        let terms = position.leaves()?;
        let mut spellings = vec![Guarded::always(Vec::new())];
        for (unknown, term) in coordinates.iter().zip(&terms) {
            let ways = algebra.spellings(unknown, term)?;
            let extended = |known: &Spelling, way: &Spelling| {
                known.around(way.with([&known.item[..], &way.item].concat()))
            };
            spellings = spellings
                .iter()
                .flat_map(|known| ways.iter().map(|way| extended(known, way)))
                .collect();
            if spellings.len() > CASES {
                return refuse("it has too many cases");
            }
        }
        Ok(Target { coordinates: terms, spellings })
    }

    /// D, if it is lifted.
    pub fn divisor(&self) -> Option<&Linear> {
        self.evaluator.algebra.divisor.as_ref()
    }

    /// D as the rules would write it.
    pub fn divisor_text(&self) -> Option<String> {
        self.divisor().map(|divisor| self.in_parameters(divisor))
    }

    pub fn second_divisor_text(&self) -> Option<String> {
        self.evaluator.algebra.second.as_ref().map(|divisor| self.in_parameters(divisor))
    }

    fn in_parameters(&self, form: &Linear) -> String {
        let (mut rest, mut text) = (form.clone(), String::new());
        for (unknowns, variable) in self.unknowns.iter().zip(&self.scope.rules.variables).rev() {
            let [unknown] = &unknowns[..] else { continue };
            let factor = rest.coefficient(unknown.tracks()[0]);
            rest = rest - &unknown.value.plain * &factor;
            text = match i8::try_from(&factor) {
                Ok(0) => text,
                Ok(1) => format!(" + {}{text}", variable.name),
                _ => format!(" + {factor} * {}{text}", variable.name),
            };
        }
        if !rest.constant().is_zero() {
            text += &format!(" + {}", rest.constant());
        }
        text.trim_start_matches(" + ").replace("+ -1 * ", "- ").replace("+ -", "- ")
    }

    /// The setting that the tracks spell.
    pub fn setting(&self, at: &Assignment) -> Result<Vec<Value>> {
        let mut leaves = self.unknowns.iter().flatten().map(|unknown| self.number(unknown, at));
        let domains =
            self.scope.free().into_iter().map(|at| &self.scope.rules.variables[at].domain);
        let free: Vec<Value> = domains.map(|domain| assemble(domain, &mut leaves)).collect();
        self.scope.setting(&free, &mut Interpreter::new(self.evaluator.ticker.budget()))
    }

    /// The tracks that spell a legal setting of the model's scope.
    pub fn assignment(&self, setting: &[Value]) -> Assignment {
        let (mut at, divisor) = (Assignment::new(), self.divisor().cloned().unwrap_or_default());
        // The first pass finds the parameters of the divisor, on which the other tracks depend.
        for pass in [Linear::from(1), divisor] {
            let divisor = pass.value(&at);
            for (unknowns, value) in self.unknowns.iter().zip(setting) {
                for (unknown, leaf) in unknowns.iter().zip(leaves(value)) {
                    unknown.assign(&leaf, &mut at, &divisor);
                }
            }
        }
        at
    }

    /// The position whose coordinates are these.
    pub fn position(&self, mut coordinates: impl Iterator<Item = Int>) -> Position {
        let rules = &self.scope.rules;
        rules
            .state_variables()
            .map(|variable| assemble(&variable.domain, &mut coordinates))
            .collect()
    }

    /// A setting in which the formula holds, as bindings, if there is one.
    pub fn example(&mut self, formula: &Formula) -> Result<Option<String>> {
        let Some(witness) = self.witness(formula)? else { return Ok(None) };
        let shown = self.setting(&witness).map(|setting| self.scope.rules.show_setting(&setting));
        Ok(Some(shown.unwrap_or_else(|_| "some parameters".to_owned())))
    }
}

fn assemble(domain: &Domain, leaves: &mut impl Iterator<Item = Int>) -> Value {
    match domain {
        Domain::Tuple(fields) => {
            Value::tuple(fields.iter().map(|field| assemble(field, leaves)).collect())
        }
        Domain::Bool => Value::Bool(leaves.next().is_some_and(|bit| bit.is_one())),
        _ => Value::Int(leaves.next().unwrap_or_default()),
    }
}

/// The integers and truth values in a value without lists, as numbers.
pub fn leaves(value: &Value) -> Vec<Int> {
    match value {
        Value::Int(n) => vec![n.clone()],
        Value::Bool(truth) => vec![Int::from(*truth)],
        Value::Tuple(fields) => fields.iter().flat_map(leaves).collect(),
        Value::List(_) => Vec::new(),
    }
}
