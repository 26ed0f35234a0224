//! The table that laws are guessed from: all small settings of a scope, as many as work allows.

use super::formula::Data;
use super::trial;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::exact::Int;
use crate::law::tabulate::Tabulator;
use crate::law::turn::count_moves;
use crate::law::{Form, Law};
use crate::rules::{Domain, Expr, Interpreter, Quantity, Scope, Slot, Type, Value, Variable};
use crate::table::ILLEGAL;

/// The first table stops growing at this many settings, or twice that with free parameters.
const SETTINGS: usize = 4000;
/// Or at this many moves, as estimated from its largest positions.
const MOVES: usize = 2_000_000;
/// Or once the search has seen this many positions.
const POSITIONS: usize = 60_000;
const LONGEST_LIST: usize = 4;
/// Numbers that sum up a list `#` of heaps.
const SUMMARIES: [&str; 8] = [
    "nimsum(#)",
    "sum(#)",
    "len(#)",
    "max(# ++ [0])",
    "sum([heap > 0 for heap in #])",
    "sum([heap % 2 for heap in #])",
    "nimsum([#[at] for at in indices(#) if at % 2 == 0])",
    "nimsum([#[at] for at in indices(#) if at % 2 == 1])",
];

pub struct Grid {
    /// The cells are its values. A row holds the numbers that formulas may use.
    pub data: Data,
    /// What gives each of those numbers.
    columns: Vec<Expr>,
    /// Whether it holds every setting of the scope.
    pub is_complete: bool,
    settings: Vec<(Vec<Value>, u32)>,
}

impl Grid {
    /// Each level has about four times the rows of the one before.
    pub fn new(
        scope: &Scope,
        quantity: Quantity,
        known: Option<&Law>,
        level: u32,
        budget: &Budget,
    ) -> Result<Self> {
        let mut grid = Self::without_rows(scope, budget)?;
        let (mut interpreter, budget) = (Interpreter::new(budget), budget.share(3));
        let mut tabulator = Tabulator::new(&scope.rules, quantity, known, &budget);
        let has_parameters = grid.data.is_parameter.contains(&true);
        let (scale, mut side) = (1 << (2 * level), 2);
        let wanted = scale * SETTINGS * if has_parameters { 2 } else { 1 };
        let mut before = 0;
        loop {
            let mut lister = Lister {
                scope,
                side,
                level,
                most: 3 * wanted,
                is_complete: true,
                settings: Vec::new(),
            };
            let grown = lister.extend(&mut Vec::new(), &mut tabulator.interpreter);
            let Lister { settings, is_complete, .. } = lister;
            let count = settings.len();
            let is_dear = count > 3 * wanted
                || known.is_none() && moves(scope, &settings, &budget) > scale * MOVES;
            if is_dear && !grid.settings.is_empty() {
                break;
            }
            match grown.and_then(|()| grid.fill(scope, settings, &mut tabulator)) {
                Err(error)
                    if error.kind() == ErrorKind::OutOfReach && !grid.settings.is_empty() =>
                {
                    break;
                }
                outcome => outcome?,
            }
            grid.is_complete = is_complete;
            let is_deep = tabulator.positions() > (scale * POSITIONS).max(4 * count);
            if is_complete || is_deep || count >= wanted || side > wanted {
                break;
            }
            // Where few settings take much search, the next few may take far more.
            let is_steep = tabulator.positions() > 2 * before && tabulator.positions() > 50 * count;
            side +=
                if is_steep { 1 } else { 1 + side / if scope.free().len() == 1 { 2 } else { 4 } };
            before = tabulator.positions();
        }
        for (setting, cell) in &grid.settings {
            if let Some(point) = grid.point(setting, &mut interpreter) {
                grid.data.push(point, (*cell).into());
            }
        }
        Ok(grid)
    }

    fn without_rows(scope: &Scope, budget: &Budget) -> Result<Self> {
        let constants = trial::constants(scope, budget)
            .iter()
            .filter_map(|n| i32::try_from(n).ok().map(i64::from))
            .collect();
        let mut grid = Self {
            data: Data { constants, ..Data::default() },
            columns: Vec::new(),
            is_complete: false,
            settings: Vec::new(),
        };
        for variable in scope.free().into_iter().map(|at| &scope.rules.variables[at]) {
            for name in
                column_names(&variable.name, &variable.domain).ok_or_else(|| too_rich(variable))?
            {
                // A summary fails only where a name of the rules clashes with its loop's.
                let Ok(column) = scope.rules.query("law", &name, &Type::Int) else { continue };
                grid.columns.push(column);
                grid.data.names.push(name);
                grid.data.is_parameter.push(!variable.is_state);
            }
        }
        Ok(grid)
    }

    /// Replaces the rows, unless it fails.
    fn fill(
        &mut self,
        scope: &Scope,
        settings: Vec<Vec<Value>>,
        tabulator: &mut Tabulator,
    ) -> Result<()> {
        let mut rows = Vec::new();
        for setting in settings {
            let cell = tabulator.cell(&setting, scope.mover)?;
            rows.extend((cell != ILLEGAL).then_some((setting, cell)));
        }
        self.settings = rows;
        Ok(())
    }

    /// Whether a law gives every cell.
    pub fn fits(&self, form: &Form, budget: &Budget) -> bool {
        let mut interpreter = Interpreter::new(budget);
        self.settings.iter().all(|(setting, cell)| {
            form.value(setting, &mut interpreter).is_ok_and(|value| value == (*cell).into())
        })
    }

    /// The numbers that formulas see of a setting, if they fit machine words.
    pub fn point(&self, setting: &[Value], interpreter: &mut Interpreter) -> Option<Vec<i64>> {
        self.columns.iter().map(|column| interpreter.eval(column, setting).ok()?.to_i64()).collect()
    }

    /// As in `2048 positions with k in 1..8, n in 0..255`.
    pub fn extent(&self) -> String {
        let range = |(at, name): (usize, &String)| {
            let column = || self.data.points.iter().map(|point| point[at]);
            let is_summary = name.contains('(') && !name.starts_with("len(");
            (!is_summary).then_some(format!("{name} in {}..{}", column().min()?, column().max()?))
        };
        let ranges: Vec<String> = self.data.names.iter().enumerate().filter_map(range).collect();
        let with = if ranges.is_empty() { "" } else { " with " };
        format!("{} positions{with}{}", self.data.points.len(), ranges.join(", "))
    }
}

/// The text of a boolean's column.
pub fn truth_column(name: &str) -> String {
    format!("(if {name} then 1 else 0)")
}

fn column_names(name: &str, domain: &Domain) -> Option<Vec<String>> {
    match domain {
        Domain::Nat | Domain::Int => Some(vec![name.to_owned()]),
        Domain::Bool => Some(vec![truth_column(name)]),
        Domain::List(item) => {
            (**item == Domain::Nat).then(|| SUMMARIES.map(|text| text.replace('#', name)).into())
        }
        Domain::Tuple(fields) => {
            let names = fields
                .iter()
                .enumerate()
                .map(|(at, field)| column_names(&format!("{name}[{at}]"), field));
            Some(names.collect::<Option<Vec<_>>>()?.concat())
        }
    }
}

fn too_rich(variable: &Variable) -> Error {
    let Variable { name, domain, .. } = variable;
    Error::out_of_reach(format!(
        "no law is sought over all values of `{name}`, which is {}",
        domain.ty().in_words()
    ))
    .help(format!("give `{name}` a value"))
}

/// A rough count of the moves of all these settings.
fn moves(scope: &Scope, settings: &[Vec<Value>], budget: &Budget) -> usize {
    let count = |setting: &Vec<Value>| count_moves(&scope.rules, setting, scope.mover, budget);
    let probes = [1, 2].map(|half| settings.get((half * settings.len() / 2).saturating_sub(1)));
    settings.len() * probes.into_iter().flatten().map(count).max().unwrap_or(0)
}

/// Lists the settings whose free variables are among their first few values.
struct Lister<'a> {
    scope: &'a Scope,
    side: usize,
    level: u32,
    /// It stops once it has more than this many.
    most: usize,
    is_complete: bool,
    settings: Vec<Vec<Value>>,
}

impl Lister<'_> {
    fn extend(&mut self, setting: &mut Vec<Value>, interpreter: &mut Interpreter) -> Result<()> {
        let Some(variable) = self.scope.rules.variables.get(setting.len()) else {
            self.settings.push(setting.clone());
            return Ok(());
        };
        let values = match (&self.scope.slots[setting.len()], &variable.default) {
            (Slot::Fixed(value), _) => vec![value.clone()],
            (Slot::Default, Some(default)) => vec![interpreter.eval(default, setting)?],
            _ => {
                let mut bound = |bound: &Option<Expr>| {
                    bound
                        .as_ref()
                        .map(|bound| interpreter.eval(bound, setting).map(|n| n.int().clone()))
                        .transpose()
                };
                self.values(
                    &variable.domain,
                    (bound(&variable.low)?, bound(&variable.high)?),
                    self.side_of(variable),
                )
            }
        };
        for value in values {
            if self.settings.len() > self.most {
                self.is_complete = false;
                break;
            }
            setting.push(value);
            self.extend(setting, interpreter)?;
            setting.pop();
        }
        Ok(())
    }

    /// Parameters set the scale of a pattern, so beside free state they stay much smaller.
    fn side_of(&self, variable: &Variable) -> usize {
        let free = self.scope.free();
        let parameters =
            free.iter().filter(|&&at| !self.scope.rules.variables[at].is_state).count();
        if variable.is_state || parameters == free.len() {
            return self.side;
        }
        let least = [9, 6, 4][parameters.min(3) - 1] + self.level as usize;
        least.max(self.side / 12).min(self.side)
    }

    fn values(
        &mut self,
        domain: &Domain,
        (low, high): (Option<Int>, Option<Int>),
        side: usize,
    ) -> Vec<Value> {
        let mut tuples = |fields: &[Domain]| {
            fields.iter().fold(vec![Vec::new()], |starts: Vec<Vec<Value>>, field| {
                let items = self.values(field, (None, None), side);
                let longer = starts.iter().flat_map(|start| {
                    items.iter().map(|item| start.iter().chain([item]).cloned().collect())
                });
                longer.take(self.most + 1).collect()
            })
        };
        match domain {
            Domain::Bool => [false, true].map(Value::Bool).into(),
            Domain::Tuple(fields) => tuples(fields).into_iter().map(Value::tuple).collect(),
            Domain::List(item) => (0..=LONGEST_LIST)
                .flat_map(|length| tuples(&vec![(**item).clone(); length]))
                .map(Value::list)
                .collect(),
            Domain::Nat | Domain::Int => {
                self.is_complete &= low
                    .as_ref()
                    .zip(high.as_ref())
                    .is_some_and(|(low, high)| high - low < side.into());
                let first = low.unwrap_or_else(|| {
                    if *domain == Domain::Nat { Int::ZERO } else { -Int::from(side / 2) }
                });
                let numbers = (0..side).map(|step| &first + step);
                numbers
                    .take_while(|n| high.as_ref().is_none_or(|high| n <= high))
                    .map(Value::Int)
                    .collect()
            }
        }
    }
}
