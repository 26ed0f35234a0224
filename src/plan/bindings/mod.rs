//! What a user's bindings say: a position, a sum, a scope for a law, or the ranges of a table.

mod text;
mod words;

use std::sync::Arc;

use super::Start;
use crate::budget::Budget;
use crate::error::{Error, Result, abridged};
use crate::rules::{
    Domain, Expr, ExprKind, Interpreter, Player, Rules, Scope, Slot, Text, Type, Value, Variable,
    normal_name, plain_character,
};
pub use text::{row_of_text, text_on_one_line};
pub use words::binding_words;

#[derive(Clone, Debug)]
pub enum Bound {
    Value(Value),
    /// An expression in names that have no single value.
    Derived(Expr),
    Range(Expr, Expr),
    /// A value for each part of a sum.
    Heaps(Vec<Value>),
    /// `..`
    Free,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub variable: usize,
    pub bound: Bound,
}

#[derive(Clone, Debug)]
pub struct Bindings {
    pub rules: Arc<Rules>,
    /// The bindings between one `+` and the next, in the order given. Never empty.
    groups: Vec<Vec<Binding>>,
    pub warnings: Vec<Error>,
}

impl Bindings {
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self { rules: Arc::clone(rules), groups: vec![Vec::new()], warnings: Vec::new() }
    }

    /// The name and the rest of `NAME=...`, if `word` has that form.
    pub fn split(word: &str) -> Option<(&str, &str)> {
        let (name, rest) = words::name_and_rest(word)?;
        (!rest.starts_with('=')).then_some((name, rest.trim()))
    }

    #[cfg(test)]
    pub fn words(text: &str) -> Vec<&str> {
        let starts_binding =
            |rest: &str| Self::split(rest.split(' ').next().unwrap_or("")).is_some();
        let cuts = text.match_indices(' ').map(|(at, _)| at + 1).filter(|&at| {
            starts_binding(&text[at..]) || text[at..].strip_prefix("+ ").is_some_and(starts_binding)
        });
        let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
        cuts.windows(2)
            .map(|cut| text[cut[0]..cut[1]].trim())
            .filter(|word| !word.is_empty())
            .collect()
    }

    /// The variable of that name.
    pub fn variable(&self, name: &str) -> Result<usize> {
        let name = normal_name(name);
        let names = self.rules.variables.iter().map(|each| each.name.as_str());
        names.clone().position(|known| known == name).ok_or_else(|| {
            let all: Vec<&str> = names.clone().collect();
            Error::input(format!("this game has no `{}`", abridged(&name, 40)))
                .note(format!("its names are {}", all.join(", ")))
                .suggest(&name, names)
        })
    }

    /// Takes a binding such as `n=12`, or the `+` that starts another part of a sum.
    pub fn bind(&mut self, word: &str, budget: &Budget) -> Result<()> {
        if word.trim().chars().map(plain_character).eq(['+']) {
            self.groups.push(Vec::new());
            return Ok(());
        }
        if let Some((name, written)) = words::name_and_rest(word)
            && let Some(value) = self.literal_text(name, written)
        {
            return self.bind_value(self.variable(name)?, value?);
        }
        let Some((name, text)) = Self::split(word) else {
            let example = &self.rules.variables[self.rules.state[0]].name;
            return Err(Error::input(format!("`{}` is not a binding", abridged(word, 40)))
                .help(format!("write a name, `=` and a value with no blanks between them, as in `{example}=12`")));
        };
        let variable = self.variable(name)?;
        let bound = if text == ".." { Bound::Free } else { self.read(variable, text, budget)? };
        self.add(Binding { variable, bound })
    }

    /// The string or grid that is written, unless the name is not text, or this cannot be its text:
    /// a `..` that frees it, or the brackets that a grid needs if its alphabet leaves no separator.
    fn literal_text(&self, name: &str, written: &str) -> Option<Result<Value>> {
        let variable = words::variable_named(&self.rules, name)?;
        let form = variable.declared.text()?;
        let (Text::String(alphabet) | Text::Rows(alphabet)) = form;
        let frees = written.trim() == ".." && !alphabet.contains('.');
        let is_bracketed = matches!(form, Text::Rows(_))
            && alphabet.separators().is_empty()
            && written.starts_with("[\"");
        (!frees && !is_bracketed).then(|| text_on_one_line(&variable.name, written, form))
    }

    /// Binds a value that has the variable's type, or for an integer variable a list of integers.
    pub fn bind_value(&mut self, variable: usize, value: Value) -> Result<()> {
        let bound = self.bound_to(variable, value)?;
        self.add(Binding { variable, bound })
    }

    fn bound_to(&self, variable: usize, value: Value) -> Result<Bound> {
        let declared = &self.rules.variables[variable];
        let name = &declared.name;
        match (&declared.domain, value) {
            (Domain::Int, Value::List(heaps)) if heaps.len() == 1 => {
                Ok(Bound::Value(heaps[0].clone()))
            }
            (Domain::Int, Value::List(_)) if !declared.is_state => {
                Err(Error::input(format!("the parameter `{name}` takes one integer, not a list")))
            }
            (Domain::Int, Value::List(heaps)) if heaps.is_empty() => {
                Err(Error::input(format!("the list for `{name}` is empty: a sum needs a part")))
            }
            (Domain::Int, Value::List(heaps)) => Ok(Bound::Heaps(heaps.to_vec())),
            (_, value) => Ok(Bound::Value(value)),
        }
    }

    fn read(&mut self, variable: usize, text: &str, budget: &Budget) -> Result<Bound> {
        let rules = Arc::clone(&self.rules);
        let declared = &rules.variables[variable];
        text::refuse_joined_digits(declared, text)?;
        let expr =
            rules.binding(&format!("the value of {}", declared.name), text, &declared.domain)?;
        let mut setting = vec![Value::Bool(false); rules.variables.len()];
        let mut varies = false;
        for used in (0..setting.len()).filter(|&at| expr.mentions(at)) {
            match self.visible(used) {
                Some(Bound::Value(value)) => setting[used] = value.clone(),
                Some(Bound::Range(..) | Bound::Derived(_)) => varies = true,
                _ => {
                    let name = &rules.variables[used].name;
                    return Err(Error::input(format!("`{name}` has no single value here"))
                        .at(&expr.span)
                        .help("a binding may use the names that are bound to its left"));
                }
            }
        }
        let is_list_for_integer = declared.domain == Domain::Int && expr.ty != Type::Int;
        match expr.kind {
            ExprKind::Range(low, high) if is_list_for_integer => Ok(Bound::Range(*low, *high)),
            _ if varies && is_list_for_integer => {
                Err(Error::input("a sum of parts cannot depend on a range").at(&expr.span))
            }
            _ if varies => Ok(Bound::Derived(expr)),
            _ => {
                if is_list_for_integer {
                    self.warnings
                        .extend(grouped_digits_warning(text).map(|warning| warning.at(&expr.span)));
                }
                self.bound_to(variable, Interpreter::new(budget).eval(&expr, &setting)?)
            }
        }
    }

    /// A parameter's binding in any part, or a state variable's in the latest one.
    fn visible(&self, variable: usize) -> Option<&Bound> {
        let groups = if self.rules.variables[variable].is_state { 1 } else { self.groups.len() };
        let mut bindings = self.groups.iter().rev().take(groups).flatten();
        bindings.find(|binding| binding.variable == variable).map(|binding| &binding.bound)
    }

    fn add(&mut self, binding: Binding) -> Result<()> {
        if self.visible(binding.variable).is_some() {
            let declared = &self.rules.variables[binding.variable];
            let name = &declared.name;
            return Err(Error::input(format!("`{name}` is bound twice")).help(
                if declared.is_state {
                    format!("for a sum of parts write `{name}=5 + {name}=7`")
                } else {
                    "a parameter is given once, for all parts".to_owned()
                },
            ));
        }
        if let Some(group) = self.groups.last_mut() {
            group.push(binding);
        }
        Ok(())
    }

    /// Gives each name that a part leaves unbound its value in `slots`. Parameters must be unbound.
    pub fn keep(&mut self, slots: &[Slot]) -> Result<()> {
        for group in &mut self.groups {
            if group.iter().any(|binding| !self.rules.variables[binding.variable].is_state) {
                return Err(Error::input("a move cannot change a parameter"));
            }
            for (variable, slot) in slots.iter().enumerate() {
                if let Slot::Fixed(value) = slot
                    && !group.iter().any(|binding| binding.variable == variable)
                {
                    group.push(Binding { variable, bound: Bound::Value(value.clone()) });
                }
            }
        }
        Ok(())
    }

    /// The bindings, in the order given, for a command that takes no sum.
    pub fn single(&self) -> Result<&[Binding]> {
        match &self.groups[..] {
            [only] if !only.iter().any(|binding| matches!(binding.bound, Bound::Heaps(_))) => {
                Ok(only)
            }
            _ => Err(Error::input("a sum of parts is only for `solve` and `play`")
                .help("a range of values is written `1..9`")),
        }
    }

    /// The least scope that holds all that is bound: a name with several values is free in it.
    pub fn scope(&self, mover: Player) -> Scope {
        let mut scope = Scope { mover, ..Scope::new(&self.rules) };
        for Binding { variable, bound } in self.groups.iter().flatten() {
            let is_shared = self.groups.len() == 1 || !self.rules.variables[*variable].is_state;
            scope.slots[*variable] = match bound {
                Bound::Value(value) if is_shared => Slot::Fixed(value.clone()),
                _ => Slot::Free,
            };
        }
        scope
    }

    /// The scope of a law, or of the rows of a batch: each name has one value or is left free.
    pub fn open_scope(&self, mover: Player) -> Result<Scope> {
        self.single()?.iter().try_for_each(|binding| self.refuse_range(binding))?;
        Ok(self.scope(mover))
    }

    fn refuse_range(&self, binding: &Binding) -> Result<()> {
        let Bound::Range(low, high) = &binding.bound else { return Ok(()) };
        let name = &self.rules.variables[binding.variable].name;
        Err(Error::input("a range is only for `table` and `count`")
            .at(&low.span.to(&high.span))
            .help(format!("give `{name}` one value, or several with commas for a sum")))
    }

    /// The one position, or sum of parts, that the bindings name.
    pub fn start(&self) -> Result<Start> {
        let mut shared = Scope::new(&self.rules).slots;
        for binding in self.groups.iter().flatten() {
            self.refuse_range(binding)?;
            if !self.rules.variables[binding.variable].is_state {
                shared[binding.variable] = slot(&binding.bound, 0);
            }
        }
        let mut parts = Vec::new();
        for group in &self.groups {
            if group.is_empty() && self.groups.len() > 1 {
                return Err(Error::input("a `+` needs bindings on both its sides"));
            }
            for part in 0..self.parts_in(group)? {
                let mut slots = shared.clone();
                group
                    .iter()
                    .for_each(|binding| slots[binding.variable] = slot(&binding.bound, part));
                self.refuse_free(&slots)?;
                parts.push(slots);
            }
        }
        if parts.len() > 1 {
            self.rules.check_sums()?;
        }
        Ok(Start { parts })
    }

    fn parts_in(&self, group: &[Binding]) -> Result<usize> {
        let mut lists = group.iter().filter_map(|binding| match &binding.bound {
            Bound::Heaps(heaps) => {
                Some((&self.rules.variables[binding.variable].name, heaps.len()))
            }
            _ => None,
        });
        let Some((first, count)) = lists.next() else { return Ok(1) };
        match lists.find(|&(_, other)| other != count) {
            None => Ok(count),
            Some((name, other)) => Err(Error::input(format!(
                "the lists of a sum go in step, but `{first}` has {count} values and `{name}` has {other}"
            ))),
        }
    }

    fn refuse_free(&self, slots: &[Slot]) -> Result<()> {
        let free = self.rules.variables.iter().zip(slots).filter(|(_, slot)| **slot == Slot::Free);
        let (names, examples): (Vec<String>, Vec<String>) = free
            .map(|(each, _)| {
                (format!("`{}`", each.name), format!("{}={}", each.name, example(each)))
            })
            .unzip();
        if names.is_empty() {
            return Ok(());
        }
        Err(Error::input(format!("a value is needed for {}", names.join(", ")))
            .help(format!("add a binding, as in `{}`", examples.join(" "))))
    }
}

fn slot(bound: &Bound, part: usize) -> Slot {
    match bound {
        Bound::Value(value) => Slot::Fixed(value.clone()),
        Bound::Heaps(heaps) => Slot::Fixed(heaps[part].clone()),
        Bound::Derived(_) | Bound::Range(..) | Bound::Free => Slot::Free,
    }
}

fn example(variable: &Variable) -> String {
    fn bracketed(domain: &Domain) -> String {
        match domain {
            Domain::Nat | Domain::Int => "5".to_owned(),
            Domain::Bool => "true".to_owned(),
            Domain::List(item) => format!("[{0},{0}]", bracketed(item)),
            Domain::Tuple(fields) => {
                format!("({})", fields.iter().map(bracketed).collect::<Vec<_>>().join(","))
            }
        }
    }
    if let Some(form @ (Text::String(alphabet) | Text::Rows(alphabet))) = variable.declared.text() {
        let codes = alphabet.ranges().iter().cloned().flatten().filter_map(char::from_u32);
        let row: String =
            if alphabet.is_any() { "abc".into() } else { codes.cycle().take(3).collect() };
        return if matches!(form, Text::Rows(_)) {
            format!("'{row}/{row}'")
        } else {
            format!("'{row}'")
        };
    }
    let domain = &variable.domain;
    match domain {
        Domain::List(item) if item.ty() == Type::Int => "1,3,4".to_owned(),
        Domain::List(_) | Domain::Tuple(_) => format!("'{}'", bracketed(domain)),
        _ => bracketed(domain),
    }
}

/// `1,234,567` is a sum of three parts, and could be meant as one number.
pub fn grouped_digits_warning(text: &str) -> Option<Error> {
    let text: String = text.trim().chars().map(plain_character).collect();
    let (first, rest) = text.split_once(',')?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let could_be_one = first.len() <= 3
        && is_digits(first)
        && rest.split(',').all(|group| group.len() == 3 && is_digits(group));
    could_be_one.then(|| {
        let number = abridged(&text.replace(',', ""), 60);
        let text = abridged(&text, 60);
        Error::input(format!("`{text}` is read as several values, not as one number"))
            .help(format!("write `{number}` for one number, or `[{text}]` to keep it as it is"))
    })
}
