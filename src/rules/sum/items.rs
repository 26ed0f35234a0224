//! A list whose items are independent.

use super::summand::{Holder, Layout, Summand, part_rules, rewritten_line};
use crate::rules::{
    ArithOp, Builtin, Declared, Domain, Expr, ExprKind, Loop, MoveLine, MoveResult, Origin,
    Pattern, Rules, Type, Variable,
};

/// The game on one item of `list`, which is the only state variable.
pub fn summand(rules: &Rules, list: usize) -> Option<Summand> {
    let whole = &rules.variables[list];
    let mut variables = rules.variables.clone();
    variables[list] = item_variable(rules, whole)?;
    let item = Expr::new(ExprKind::Var(list), variables[list].domain.ty());
    let lines = rules.moves.iter().map(|line| item_line(line, &rules.variable(list), &item));
    let (moves, layouts): (Vec<_>, Vec<_>) = lines.collect::<Option<_>>()?;
    let is_split = |result: &&MoveResult| matches!(result, MoveResult::Split(_));
    let keeps_length =
        !moves.iter().any(|line: &MoveLine| line.result.parts().iter().any(is_split));
    let has_bounds = matches!(variables[list].declared, Declared::Between(..));
    let mut conditions = Vec::new();
    for condition in &rules.conditions {
        if !condition.mentions(list) {
            conditions.push(condition.clone());
        } else if has_bounds && whole.item_condition.as_ref() == Some(condition) {
            continue;
        } else if !(keeps_length && reads_only_length(condition, list)) {
            conditions.push(item_condition(condition, list, &item)?);
        }
    }
    Some(Summand {
        variables: (0..variables.len()).collect(),
        lines: (0..moves.len()).collect(),
        rules: part_rules(rules, variables, conditions, moves),
        holder: Holder::Items(layouts),
    })
}

fn item_variable(rules: &Rules, whole: &Variable) -> Option<Variable> {
    let (Domain::List(domain), Declared::List(declared)) = (&whole.domain, &whole.declared) else {
        return None;
    };
    let (low, high) = match &**declared {
        Declared::Nat => (Some(Expr::int(0)), None),
        Declared::Between(low, high) => (Some(low.clone()), high.clone()),
        _ => (None, None),
    };
    let names = ["x", "item"].map(str::to_owned).into_iter().chain((1..).map(|n| format!("x{n}")));
    let mut free = names.filter(|name| rules.variables.iter().all(|each| each.name != *name));
    Some(Variable {
        name: free.next()?,
        domain: if **domain == Domain::Nat { Domain::Int } else { Domain::clone(domain) },
        declared: Declared::clone(declared),
        item_condition: None,
        low,
        high,
        default: None,
        ..whole.clone()
    })
}

fn reads_only_length(expr: &Expr, list: usize) -> bool {
    match &expr.kind {
        ExprKind::Builtin(Builtin::Len, of) if of[0].kind == ExprKind::Var(list) => true,
        ExprKind::Var(at) => *at != list,
        ExprKind::Call(function, _) if !reads_only_length(&function.body, list) => false,
        _ => expr.children().into_iter().all(|child| reads_only_length(child, list)),
    }
}

/// `P(item)`, from `all([P(x) for x in list])`.
fn item_condition(condition: &Expr, list: usize, item: &Expr) -> Option<Expr> {
    if let ExprKind::Builtin(Builtin::All, of) = &condition.kind
        && let ExprKind::Comprehension(inner) = &of[0].kind
        && let [Loop { pattern: Pattern::Slot(slot), list: over }] = &inner.loops[..]
        && over.kind == ExprKind::Var(list)
        && inner.guard.is_none()
    {
        let written = ExprKind::Local(*slot);
        return Substitution { list, slot: *slot, written, item }.apply(&inner.item);
    }
    None
}

/// The line as a move of one item. One of its loops must pick the index.
fn item_line(line: &MoveLine, list: &Expr, item: &Expr) -> Option<(MoveLine, Layout)> {
    let ExprKind::Var(variable) = list.kind else { return None };
    let length = Expr::builtin(Builtin::Len, [list.clone()]);
    let spellings = [Expr::builtin(Builtin::Indices, [list.clone()]), Expr::range(0, length - 1)];
    let at = line.loops.iter().position(|each| spellings.contains(&each.list))?;
    let Pattern::Slot(slot) = line.loops[at].pattern else { return None };
    let index = Expr::new(ExprKind::Local(slot), Type::Int);
    let written = list.clone().item(index.clone()).kind;
    let substitution = Substitution { list: variable, slot, written, item };
    let mut loops = line.loops[..at].to_vec();
    // An earlier loop may have names of its own in the index's slot, so it is left as it is.
    loops.iter().all(|each| !each.list.mentions(variable)).then_some(())?;
    for each in &line.loops[at + 1..] {
        let pattern = substitution.pattern(&each.pattern);
        loops.push(Loop { pattern, list: substitution.apply(&each.list)? });
    }
    let mut results = Results { list, index, substitution: &substitution, layouts: Vec::new() };
    let rewrite = |expr: &Expr| substitution.apply(expr);
    let line = rewritten_line(line, loops, &rewrite, &mut |to, again| results.result(to, again))?;
    let layout = results.layouts[0];
    results.layouts.iter().all(|each| *each == layout).then_some((line, layout))
}

/// Puts the item's variable where the item is `written`, and takes one loop name out of scope.
struct Substitution<'a> {
    list: usize,
    slot: usize,
    written: ExprKind,
    item: &'a Expr,
}

impl Substitution<'_> {
    /// `None` if the expression reads the list or the loop name in any other way.
    fn apply(&self, expr: &Expr) -> Option<Expr> {
        let mut expr = expr.clone();
        self.change(&mut expr).map(|()| expr)
    }

    fn change(&self, expr: &mut Expr) -> Option<()> {
        if expr.kind == self.written {
            expr.kind = self.item.kind.clone();
            return Some(());
        }
        match &mut expr.kind {
            ExprKind::Var(at) if *at == self.list => return None,
            ExprKind::Call(function, _) if function.body.mentions(self.list) => return None,
            ExprKind::Local(slot) if *slot == self.slot => return None,
            ExprKind::Local(slot) if *slot > self.slot => *slot -= 1,
            ExprKind::Comprehension(inner) => {
                inner.loops.iter_mut().for_each(|each| each.pattern = self.pattern(&each.pattern));
            }
            _ => {}
        }
        expr.children_mut().into_iter().try_for_each(|child| self.change(child))
    }

    /// For a loop inside the one that is taken out.
    fn pattern(&self, pattern: &Pattern) -> Pattern {
        match pattern {
            Pattern::Slot(slot) => Pattern::Slot(slot - 1),
            Pattern::Tuple(all) => {
                Pattern::Tuple(all.iter().map(|one| self.pattern(one)).collect())
            }
        }
    }
}

/// A stretch of the list that a move leaves.
#[derive(PartialEq)]
enum Segment {
    /// The old items before the one that is moved, and those after it.
    Before,
    After,
    New(Expr),
}

/// Reads the lists that one line's moves lead to.
struct Results<'a> {
    list: &'a Expr,
    index: Expr,
    substitution: &'a Substitution<'a>,
    layouts: Vec<Layout>,
}

impl Results<'_> {
    fn result(&mut self, to: &Expr, again: bool) -> Option<MoveResult> {
        let (to, is_sorted) = match &to.kind {
            ExprKind::Builtin(Builtin::Sorted, of) => (&of[0], true),
            _ => (to, false),
        };
        let mut segments = self.segments(to)?.into_iter();
        (segments.next()? == Segment::Before).then_some(())?;
        let mut pieces = Vec::new();
        let mut before_the_rest = None;
        for segment in segments {
            match segment {
                Segment::New(piece) => pieces.push(piece),
                Segment::After if before_the_rest.is_none() => before_the_rest = Some(pieces.len()),
                Segment::Before | Segment::After => return None,
            }
        }
        let in_place = Some(before_the_rest?).filter(|&count| count < pieces.len());
        self.layouts.push(Layout { in_place, is_sorted });
        match pieces.len() {
            1 => Some(MoveResult::Go { position: pieces.remove(0), again, score: None }),
            _ if again => None,
            _ => Some(MoveResult::Split(Expr::new(ExprKind::List(pieces), self.list.ty.clone()))),
        }
    }

    fn segments(&self, expr: &Expr) -> Option<Vec<Segment>> {
        let new = |piece: &Expr| self.substitution.apply(piece).map(Segment::New);
        let is_beside = |end: &Expr, op| *end == self.index.clone().arith(op, 1);
        let is_at_index =
            |arguments: &[Expr]| arguments[0] == *self.list && arguments[1] == self.index;
        match &expr.kind {
            ExprKind::List(pieces) => pieces.iter().map(new).collect(),
            ExprKind::Concat(left, right) => {
                Some(self.segments(left)?.into_iter().chain(self.segments(right)?).collect())
            }
            ExprKind::Slice(of, None, Some(end)) if **of == *self.list => {
                is_beside(end, ArithOp::Sub).then(|| vec![Segment::Before])
            }
            ExprKind::Slice(of, Some(end), None) if **of == *self.list => {
                is_beside(end, ArithOp::Add).then(|| vec![Segment::After])
            }
            ExprKind::Builtin(Builtin::Set, arguments) if is_at_index(arguments) => {
                Some(vec![Segment::Before, new(&arguments[2])?, Segment::After])
            }
            ExprKind::Call(function, arguments)
                if function.origin == Origin::Prelude
                    && function.name == "remove"
                    && is_at_index(arguments) =>
            {
                Some(vec![Segment::Before, Segment::After])
            }
            _ => None,
        }
    }
}
