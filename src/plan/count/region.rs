//! The ranges of a count, and what can be told of them without walking them.

use std::cmp::Ordering;
use std::sync::Arc;

use super::hull::{Extent, Hull, fixed_setting, hull, varies};
use crate::budget::Budget;
use crate::count::Space;
use crate::error::{Error, Result, abridged};
use crate::exact::Int;
use crate::plan::{Binding, Bound, Grid, Placed};
use crate::rules::{
    CompareOp, Expr, ExprKind, Interpreter, Player, Rules, Scope, Slot, Type, Value, Variable,
};

#[derive(Clone)]
pub struct Region {
    /// A step that has one value has been evaluated.
    pub grid: Grid,
    /// A name that has a range, or is bound to one that has, is free.
    pub scope: Scope,
    /// For each variable, defaults included.
    pub extents: Vec<Extent>,
    /// Whether some range is plainly empty. Nothing else is then known.
    pub is_empty: bool,
}

/// A range that depends on no other.
pub struct Axis {
    pub variable: usize,
    pub first: Int,
    pub length: Int,
}

impl Region {
    pub fn new(mut grid: Grid, mover: Player, budget: &Budget) -> Result<Self> {
        let rules = Arc::clone(&grid.rules);
        let interpreter = &mut Interpreter::new(budget);
        let mut scope = Scope { mover, ..Scope::new(&rules) };
        let mut extents = vec![Extent::Unknown; rules.variables.len()];
        let mut is_empty = false;
        for Binding { variable, bound } in &mut grid.steps {
            clip(bound, &rules.variables[*variable], &extents, interpreter)?;
            let extent = extent(bound, &extents, interpreter)?;
            is_empty = matches!(&extent, Extent::Within(hull) if hull.low > hull.high);
            if is_empty {
                break;
            }
            scope.slots[*variable] = Slot::Free;
            if let Extent::Fixed(value) = &extent {
                (*bound, scope.slots[*variable]) =
                    (Bound::Value(value.clone()), Slot::Fixed(value.clone()));
            }
            extents[*variable] = extent;
        }
        for (at, variable) in rules.variables.iter().enumerate().filter(|_| !is_empty) {
            if let (Slot::Default, Some(default)) = (&scope.slots[at], &variable.default) {
                let extent = extent(&Bound::Derived(default.clone()), &extents, interpreter);
                extents[at] = extent.unwrap_or(Extent::Unknown);
            }
        }
        Ok(Self { grid, scope, extents, is_empty })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.grid.rules
    }

    /// The variables that may have several values.
    pub fn varying(&self) -> Vec<usize> {
        (0..self.extents.len())
            .filter(|&at| !matches!(self.extents[at], Extent::Fixed(_)))
            .collect()
    }

    pub fn has_varying_parameter(&self) -> bool {
        self.varying().iter().any(|&at| !self.rules().variables[at].is_state)
    }

    /// The independent ranges, the shortest first.
    pub fn axes(&self) -> Vec<Axis> {
        let axis = |step: &Binding| match (&step.bound, &self.extents[step.variable]) {
            (Bound::Range(low, high), Extent::Within(hull))
                if !varies(low, &self.extents) && !varies(high, &self.extents) =>
            {
                let length = &hull.high - &hull.low + Int::ONE;
                Some(Axis { variable: step.variable, first: hull.low.clone(), length })
            }
            _ => None,
        };
        let mut axes: Vec<Axis> = self.grid.steps.iter().filter_map(axis).collect();
        axes.sort_by(|a, b| a.length.cmp(&b.length));
        axes
    }

    /// The shortest independent range of a parameter.
    pub fn parameter_axis(&self) -> Option<Axis> {
        self.axes().into_iter().find(|axis| !self.rules().variables[axis.variable].is_state)
    }

    /// Shows `visit` the region for each value on the axis, unless that is empty.
    pub fn for_each_slice(
        &self,
        axis: &Axis,
        budget: &Budget,
        visit: &mut dyn FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        let (mut value, end) = (axis.first.clone(), &axis.first + &axis.length);
        while value < end {
            budget.check()?;
            let mut grid = self.grid.clone();
            for step in grid.steps.iter_mut().filter(|step| step.variable == axis.variable) {
                step.bound = Bound::Value(Value::Int(value.clone()));
            }
            let slice = Self::new(grid, self.scope.mover, budget)?;
            if !slice.is_empty {
                visit(&slice)?;
            }
            value += Int::ONE;
        }
        Ok(())
    }

    /// Shows `visit` each legal position.
    pub fn for_each_position(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(Placed) -> Result<()>,
    ) -> Result<()> {
        let mut interpreter = Interpreter::new(budget);
        self.grid.for_each_cell(budget, &mut |start| {
            start.place_cell(self.rules(), &mut interpreter)?.map_or(Ok(()), &mut *visit)
        })
    }

    /// Roughly how many cells there are.
    pub fn cells(&self, budget: &Budget) -> f64 {
        self.grid.size(&mut Interpreter::new(budget)).cells
    }

    /// What the step says of its variable.
    pub fn conditions(step: &Binding) -> Vec<Expr> {
        let compare = |op, other: &Expr| {
            Expr::new(ExprKind::Var(step.variable), other.ty.clone()).compare(op, other.clone())
        };
        match &step.bound {
            Bound::Range(low, high) => {
                vec![compare(CompareOp::Ge, low), compare(CompareOp::Le, high)]
            }
            Bound::Derived(value) => vec![compare(CompareOp::Eq, value)],
            _ => Vec::new(),
        }
    }

    /// The region as automata read it.
    pub fn space(&self, budget: &Budget) -> Result<Space> {
        let (mut rules, mut largest) = (Rules::clone(self.rules()), Int::ONE);
        for at in self.scope.free() {
            let variable = &rules.variables[at];
            let floor = match &variable.low {
                Some(low) => {
                    hull(low, &self.extents, &mut Interpreter::new(budget)).map(|low| low.size())
                }
                None => Some(Int::ZERO),
            };
            let (Extent::Within(hull), Some(floor)) = (&self.extents[at], floor) else {
                let name = abridged(&variable.name, 40);
                return Err(Error::out_of_reach(format!(
                    "the values of `{name}` are not given by linear bounds"
                )));
            };
            largest = largest.max(hull.size() + floor);
        }
        for (variable, slot) in rules.variables.iter_mut().zip(&self.scope.slots) {
            variable.is_state &= *slot == Slot::Free;
        }
        rules.state.retain(|&at| self.scope.slots[at] == Slot::Free);
        let within = self.grid.steps.iter().flat_map(Self::conditions).collect();
        Ok(Space { scope: Scope { rules: Arc::new(rules), ..self.scope.clone() }, within, largest })
    }
}

/// Cuts off the parts of a range that the variable's declaration makes illegal, where neither varies.
fn clip(
    bound: &mut Bound,
    variable: &Variable,
    extents: &[Extent],
    interpreter: &mut Interpreter,
) -> Result<()> {
    let Bound::Range(low, high) = bound else { return Ok(()) };
    if varies(low, extents) || varies(high, extents) {
        return Ok(());
    }
    let setting = fixed_setting(extents);
    for (end, declared, outside) in
        [(low, &variable.low, Ordering::Less), (high, &variable.high, Ordering::Greater)]
    {
        if let Some(declared) = declared.as_ref().filter(|declared| !varies(declared, extents))
            && let Ok(limit) = interpreter.eval(declared, &setting)
            && interpreter.eval(end, &setting)?.cmp(&limit) == outside
        {
            *end = Expr::value(&limit);
        }
    }
    Ok(())
}

fn extent(bound: &Bound, extents: &[Extent], interpreter: &mut Interpreter) -> Result<Extent> {
    let setting = fixed_setting(extents);
    let within = |hull: Option<Hull>| hull.map_or(Extent::Unknown, Extent::Within);
    Ok(match bound {
        Bound::Value(value) => Extent::Fixed(value.clone()),
        Bound::Derived(expr) if !varies(expr, extents) => {
            Extent::Fixed(interpreter.eval(expr, &setting)?)
        }
        Bound::Derived(expr) if expr.ty == Type::Int => within(hull(expr, extents, interpreter)),
        Bound::Range(low, high) if !varies(low, extents) && !varies(high, extents) => {
            match (interpreter.eval(low, &setting)?, interpreter.eval(high, &setting)?) {
                (low, high) if low == high => Extent::Fixed(low),
                (low, high) => {
                    Extent::Within(Hull { low: low.int().clone(), high: high.int().clone() })
                }
            }
        }
        Bound::Range(low, high) => {
            let ends = hull(low, extents, interpreter).zip(hull(high, extents, interpreter));
            within(ends.map(|(low, high)| Hull { low: low.low, high: high.high }))
        }
        _ => Extent::Unknown,
    })
}
