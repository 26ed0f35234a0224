//! Guesses a value from the value of a simpler position, such as half the heap or Euclid's next pair.

use rustc_hash::FxHashMap;

use super::choices::{self, Choice, MOST_CHOICES};
use super::columns::Columns;
use super::miss::{Found, Miss};
use super::strategy::target;
use super::verifier::{Critical, Verifier};
use crate::budget::Budget;
use crate::law::Form;
use crate::prove::conjecture::{Sampler, Size};
use crate::rules::{
    Builtin, Claim, Domain, Expr, ExprKind, Function, Interpreter, Outcome, Quantity, Scope, Slot,
    Statement, Type, Value,
};
use crate::table::WIN;

/// What the simpler position's value may be multiplied by.
const FACTORS: [i64; 3] = [1, -1, 2];
/// How many steps get the first word in turn.
const LEADS: usize = 4;
/// A claim with more characters has been bent to its table.
const LONGEST_CLAIM: usize = 200;
/// The examples that are used.
const ROWS: usize = 3000;
/// A law must give its value at so many huge positions, each within so many steps.
const HUGE_STARTS: usize = 64;
const HUGE_STEPS: u64 = 100_000;

/// A term, and its value for each example in which it has one.
#[derive(Clone)]
struct Column {
    term: Option<Expr>,
    values: Vec<Option<i64>>,
}

pub fn guess(verifier: &mut Verifier, budget: &Budget) -> Found {
    let (scope, quantity) = (verifier.scope.clone(), verifier.quantity);
    let rules = &scope.rules;
    let is_integer =
        |&at: &usize| scope.slots[at] == Slot::Free && rules.variables[at].domain == Domain::Int;
    if !rules.state.iter().all(is_integer) || !verifier.wants_conjecture() {
        return Err(Miss::NotApplicable);
    }
    let examples = verifier.examples(budget)?;
    let mut table = FxHashMap::default();
    for row in examples.shown() {
        let value = row.value.as_ref().filter(|value| value.is_int());
        let value = value.and_then(|value| i32::try_from(value.numerator()).ok()).map(i64::from);
        let value = value.filter(|&value| quantity != Quantity::Outcome || value <= i64::from(WIN));
        table.insert(&row.setting[..], value.ok_or(Miss::NotApplicable)?);
    }
    let mut settings = Vec::from_iter(examples.shown().iter().map(|row| &row.setting[..]));
    settings.sort_by_key(|setting| size(&rules.position_of(setting)));
    settings.truncate(ROWS);
    let values = Vec::from_iter(settings.iter().map(|setting| table[setting]));
    let (calls, addends) = columns(&scope, &settings, &table, budget);
    let steps = |calls: &[Column], open: &[bool]| best_step(calls, &addends, &values, open);

    let all = vec![true; values.len()];
    let mut leads =
        Vec::from_iter(calls[1..].chunks(FACTORS.len()).filter_map(|call| steps(call, &all)));
    leads.sort_by_key(|lead| std::cmp::Reverse(lead.gain(&all)));
    let columns = Columns::of(&scope, budget);
    for lead in leads.into_iter().take(LEADS) {
        let (mut open, mut chosen) = (all.clone(), Vec::new());
        let mut next = Some(lead);
        while let Some(step) = next.take().filter(|_| chosen.len() < MOST_CHOICES) {
            budget.check()?;
            step.close(&mut open);
            chosen.push(step);
            next = steps(&calls, &open);
        }
        if !open.contains(&true)
            && let Some(body) = choices::join(&chosen, &settings, &columns, choices::ANY, budget)?
            && let Some(claim) = claim(&scope, quantity, body)
            && claim.text().len() <= LONGEST_CLAIM
            && is_shallow(&scope, &claim, budget)
        {
            return verifier.verify_only(
                Form::Formula(claim),
                Critical::default(),
                Miss::NoRecursion,
                budget,
            );
        }
    }
    Err(Miss::NoRecursion)
}

fn size(position: &[Value]) -> Option<u64> {
    position.iter().try_fold(0_u64, |sum, n| sum.checked_add(n.to_i64()?.unsigned_abs()))
}

/// The positions whose values may help, the ones that shrink fastest first.
fn simpler_positions(scope: &Scope) -> Vec<Vec<Expr>> {
    let rules = &scope.rules;
    let own = Vec::from_iter(rules.state.iter().map(|&at| rules.variable(at)));
    let parameters = scope
        .free()
        .into_iter()
        .filter(|&at| !rules.variables[at].is_state && rules.variables[at].domain == Domain::Int);
    let divisors = Vec::from_iter(
        [2, 3].map(Expr::int).into_iter().chain(parameters.map(|at| rules.variable(at))),
    );
    let with = |at: usize, term: Expr| [&own[..at], &[term], &own[at + 1..]].concat();
    let mut all = Vec::new();
    for divisor in &divisors {
        let divided = |n: &Expr| n.clone() / divisor.clone();
        all.extend(own.iter().enumerate().map(|(at, n)| with(at, divided(n))));
        all.extend((own.len() > 1).then(|| own.iter().map(divided).collect()));
    }
    if let [a, b] = &own[..] {
        let [least, most] = [Builtin::Min, Builtin::Max].map(|end| Expr::builtin(end, own.clone()));
        all.push(vec![b.clone(), a.clone() % b.clone()]);
        all.push(vec![b.clone() % a.clone(), a.clone()]);
        all.push(vec![most % least.clone(), least]);
    }
    let lines = rules.moves.iter().filter(|line| line.loops.is_empty());
    for position in lines.filter_map(|line| target(&line.result)?.with_locals(&[])) {
        match &position.kind {
            _ if position.contains(|kind| *kind == ExprKind::Alice) => {}
            _ if own.len() == 1 => all.push(vec![position]),
            ExprKind::Tuple(fields) => all.push(fields.clone()),
            _ => {}
        }
    }
    all.extend(own.iter().enumerate().map(|(at, n)| with(at, n.clone() - 1)));
    let mut distinct = Vec::new();
    all.into_iter().for_each(|each| distinct.extend((!distinct.contains(&each)).then_some(each)));
    distinct
}

/// The multiples of values at simpler positions, and the terms that may be added to one. Each list
/// starts with the column of zeros.
fn columns(
    scope: &Scope,
    settings: &[&[Value]],
    table: &FxHashMap<&[Value], i64>,
    budget: &Budget,
) -> (Vec<Column>, Vec<Column>) {
    let (rules, mut interpreter) = (&scope.rules, Interpreter::new(budget));
    let zeros = Column { term: None, values: vec![Some(0); settings.len()] };
    let (mut calls, mut addends) = (vec![zeros.clone()], vec![zeros]);
    for arguments in simpler_positions(scope) {
        let values = Vec::from_iter(settings.iter().map(|setting| {
            let position = arguments.iter().map(|each| interpreter.eval(each, setting).ok());
            let position: Vec<Value> = position.collect::<Option<_>>()?;
            let is_simpler = size(&position)? < size(&rules.position_of(setting))?;
            table.get(&rules.setting_at(setting, &position)[..]).copied().filter(|_| is_simpler)
        }));
        let call =
            Column { term: Some(Expr::new(ExprKind::Recurse(arguments), Type::Int)), values };
        calls.extend(FACTORS.map(|factor| call.times(factor)));
    }
    let own = Vec::from_iter(rules.state.iter().map(|&at| rules.variable(at)));
    let mut terms =
        Vec::from_iter(own.iter().flat_map(|n| [n.clone(), n.clone() / 2, n.clone() % 2]));
    if let [a, b] = &own[..] {
        let [least, most] = [Builtin::Min, Builtin::Max].map(|end| Expr::builtin(end, own.clone()));
        terms.extend([a.clone() / b.clone(), b.clone() / a.clone(), most / least]);
    }
    for term in terms {
        let value = |setting: &&[Value]| interpreter.eval(&term, setting).ok()?.to_i64();
        let addend = Column { values: settings.iter().map(value).collect(), term: Some(term) };
        addends.extend([1, -1].map(|factor| addend.times(factor)));
    }
    (calls, addends)
}

impl Column {
    fn times(&self, factor: i64) -> Self {
        let term = self.term.clone().map(|term| match factor {
            1 => term,
            -1 => -term,
            _ => Expr::int(factor) * term,
        });
        Self {
            term,
            values: self
                .values
                .iter()
                .map(|value| value.and_then(|n| n.checked_mul(factor)))
                .collect(),
        }
    }
}

/// The sum of a call, an addend and a constant that explains the most open examples.
fn best_step(
    calls: &[Column],
    addends: &[Column],
    values: &[i64],
    open: &[bool],
) -> Option<Choice> {
    let rest = |call: &Column, addend: &Column, row: usize| {
        values[row].checked_sub(call.values[row]?)?.checked_sub(addend.values[row]?)
    };
    let (mut best, mut most) = (None, 0);
    for (call, addend) in
        addends.iter().flat_map(|addend| calls.iter().map(move |call| (call, addend)))
    {
        let mut counts = FxHashMap::<i64, usize>::default();
        for constant in
            (0..values.len()).filter(|&row| open[row]).filter_map(|row| rest(call, addend, row))
        {
            let count = counts.entry(constant).or_default();
            *count += 1;
            if *count > most {
                (best, most) = (Some((call, addend, constant)), *count);
            }
        }
    }
    let (call, addend, constant) = best?;
    let terms = [addend.term.clone(), (constant != 0).then(|| constant.into()), call.term.clone()];
    let add = |sum: Expr, term: Expr| match term.kind {
        ExprKind::Negate(negated) => sum - *negated,
        ExprKind::Const(Value::Int(n)) if n < 0.into() => sum - Expr::int(-n),
        _ => sum + term,
    };
    Some(Choice {
        formula: terms.into_iter().flatten().reduce(add).unwrap_or_else(|| 0.into()),
        fits: (0..values.len()).map(|row| rest(call, addend, row) == Some(constant)).collect(),
    })
}

/// `None` if a function of the rules cannot be written out and reads the state, since it would
/// see the first position and not the recursion's arguments.
fn claim(scope: &Scope, quantity: Quantity, body: Expr) -> Option<Claim> {
    let rules = &scope.rules;
    let reads_state =
        |function: &Function| rules.state.iter().any(|&at| function.body.mentions(at));
    let body = body.map(&mut |part| match &part.kind {
        ExprKind::Call(function, arguments) if reads_state(function) => {
            function.body.with_locals(arguments).unwrap_or(part)
        }
        _ => part,
    });
    if body.contains(|kind| matches!(kind, ExprKind::Call(function, _) if reads_state(function))) {
        return None;
    }
    let function = Function::new("f", &vec![Type::Int; rules.state.len()], |arguments| {
        body.map(&mut |part| {
            let place = rules.state.iter().position(|&at| part.kind == ExprKind::Var(at));
            place.map_or(part, |place| arguments[place].clone())
        })
    });
    let value = Expr::call(&function, rules.state.iter().map(|&at| rules.variable(at)));
    let statement = match quantity {
        Quantity::Outcome => Statement::Iff(Outcome::Lose, value.equals(0)),
        _ => Statement::of(quantity, value),
    };
    Some(Claim::new(rules, statement, None))
}

/// Whether it soon ends at huge positions. One that counts down is the rules over again.
fn is_shallow(scope: &Scope, claim: &Claim, budget: &Budget) -> bool {
    let (mut sampler, mut interpreter) =
        (Sampler::new(scope, 1, budget), Interpreter::new(&budget.counted(0)));
    (0..HUGE_STARTS).all(|at| {
        interpreter.budget().allow_steps(HUGE_STEPS);
        let start = sampler.draw(Size { number: 1 << 60, length: 0, is_skewed: at % 2 == 0 });
        start.is_none_or(|start| interpreter.eval(claim.formula(), &start).is_ok())
    })
}
