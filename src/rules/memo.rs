//! Costly results that the interpreter keeps while their inputs stay the same.
//!
//! A parameter may be a list of a million items. What the rules compute from it alone, such as a
//! `where` line, a default or `max(weights)`, must not be computed again for each position.

use rustc_hash::FxHashMap;

use super::{Domain, Expr, ExprKind, Value};

/// A result that took fewer steps than this is computed again.
pub const COSTLY_STEPS: usize = 256;
/// An interpreter that has seen more costly expressions than this forgets them all.
const MOST_ENTRIES: usize = 256;

/// A list that is shared is compared by its address, so each lookup takes constant time.
#[derive(Default)]
pub struct Memo {
    /// By the expression's address, which is only a hint: it may have been reused since.
    /// `None` for an expression that is not closed.
    results: FxHashMap<usize, Option<Entry>>,
    /// For a variable, the last list that was found to be in its domain.
    members: FxHashMap<usize, (Domain, Value)>,
}

struct Entry {
    expr: Expr,
    /// The variables that it reads, with their values.
    inputs: Vec<(usize, Value)>,
    result: Value,
}

impl Memo {
    pub fn get(&mut self, expr: &Expr, setting: &[Value]) -> Option<Value> {
        let entry = self.results.get_mut(&address(expr))?.as_mut()?;
        let is_current = entry.inputs.iter().all(|(at, value)| setting.get(*at) == Some(value));
        (is_current && entry.expr == *expr).then(|| {
            // An equal copy of a list replaces it, so that the next comparison is by address.
            entry.inputs.iter_mut().for_each(|(at, value)| *value = setting[*at].clone());
            entry.result.clone()
        })
    }

    /// `locals` is the number of loop names and arguments in scope.
    pub fn insert(&mut self, expr: &Expr, locals: usize, setting: &[Value], result: &Value) {
        if self.results.len() > MOST_ENTRIES {
            self.results.clear();
        }
        let slot = self.results.entry(address(expr));
        let Some(entry) = slot.or_insert_with(|| Entry::new(expr, locals, setting, result)) else {
            return;
        };
        if entry.expr != *expr || entry.inputs.iter().any(|(at, _)| *at >= setting.len()) {
            self.results.remove(&address(expr));
            return;
        }
        entry.inputs.iter_mut().for_each(|(at, value)| *value = setting[*at].clone());
        entry.result = result.clone();
    }

    /// [`Domain::holds`] for the value of a variable.
    pub fn is_member(&mut self, variable: usize, domain: &Domain, value: &Value) -> bool {
        if matches!(value, Value::Int(_) | Value::Bool(_)) {
            return domain.holds(value);
        }
        if let Some((known_domain, known)) = self.members.get_mut(&variable)
            && known == value
            && known_domain == domain
        {
            *known = value.clone();
            return true;
        }
        let holds = domain.holds(value);
        if holds {
            self.members.insert(variable, (domain.clone(), value.clone()));
        }
        holds
    }
}

impl Entry {
    fn new(expr: &Expr, locals: usize, setting: &[Value], result: &Value) -> Option<Self> {
        let inputs = expr.inputs(locals)?.into_iter();
        // A variable that is not in the setting yet can only stand in a branch that was not taken.
        let inputs =
            inputs.map(|at| Some((at, setting.get(at)?.clone()))).collect::<Option<_>>()?;
        Some(Self { expr: expr.clone(), inputs, result: result.clone() })
    }
}

fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

impl Expr {
    /// Whether this operation itself, apart from its operands, can take many steps.
    #[inline]
    pub fn may_be_costly(&self) -> bool {
        use ExprKind::*;
        matches!(
            self.kind,
            Comprehension(_) | Builtin(..) | Call(..) | In(..) | Range(..) | Concat(..) | Slice(..)
        )
    }

    /// The variables that it reads, if it is closed: it reads neither the mover nor any of the
    /// `locals` names in scope, and does not call the function that it stands in.
    pub fn inputs(&self, locals: usize) -> Option<Vec<usize>> {
        fn is_open(expr: &Expr, locals: usize) -> bool {
            match expr.kind {
                ExprKind::Local(slot) => slot < locals,
                ExprKind::Recurse(_) => true,
                _ => expr.children().into_iter().any(|child| is_open(child, locals)),
            }
        }
        if is_open(self, locals) || self.contains(|kind| *kind == ExprKind::Alice) {
            return None;
        }
        let mut variables = Vec::new();
        self.walk(&mut |expr| match expr.kind {
            ExprKind::Var(at) if !variables.contains(&at) => variables.push(at),
            _ => {}
        });
        Some(variables)
    }
}

#[cfg(test)]
mod tests {
    use crate::budget::Budget;
    use crate::rules::{Interpreter, Player, Rules, Value};

    const RULES: &str = "param a: [nat]; where all([x < len(a) for x in a]); state v in 0..max(a); \
        let spread(k) = sum([x * k for x in a]) % 7; \
        move a[v] + k for k in 0..2 if (spread(k) + sum([x + k for x in a])) % 3 != sum(a) % 3; \
        move spread(v) if sum([if alice then x else 1 for x in a]) % 2 == 0";

    fn setting(length: i64, factor: i64, v: i64) -> [Value; 2] {
        [Value::list((0..length).map(|at| (at * at * factor % length).into()).collect()), v.into()]
    }

    #[test]
    fn a_used_interpreter_agrees_with_a_fresh_one() {
        let rules = Rules::parse("test", RULES).unwrap();
        let mut used = Interpreter::new(&Budget::new());
        for round in 0..60 {
            let setting = setting(301, [1, 1, 2, -1, 5][round as usize / 4 % 5], round % 7);
            let mover = if round % 3 == 0 { Player::Bob } else { Player::Alice };
            let play = |interpreter: &mut Interpreter| {
                let is_legal = interpreter.is_legal(&rules, &setting).unwrap();
                is_legal.then(|| interpreter.moves(&rules, &setting, mover).unwrap())
            };
            assert_eq!(play(&mut used), play(&mut Interpreter::new(&Budget::new())), "{round}");
        }
    }

    #[test]
    fn legality_takes_few_steps_once_the_parameters_are_known() {
        let rules = Rules::parse("test", RULES).unwrap();
        let mut interpreter = Interpreter::new(&Budget::new());
        let mut setting = setting(5000, 1, 0);
        for v in 0..1000 {
            setting[1] = v.into();
            assert!(interpreter.is_legal(&rules, &setting).unwrap());
        }
        assert!(interpreter.ticker.spent() < 50_000);
    }
}
