//! The variables of a game in translated code, and the head of a function that takes them.

use super::{Exported, Returns};
use crate::budget::Budget;
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::{self, *};
use crate::export::code::Width;
use crate::export::translate::{Code, Shape, Translator, indented, words};
use crate::export::{LIMIT, Request};
use crate::rules::{CompareOp, Declared, Expr, Player, Rules, Slot, Text, Variable};

/// A function whose body is being written.
pub struct Function {
    pub body: Translator,
    /// Of the free variables.
    pub names: Vec<String>,
    /// The name and the type of each argument.
    arguments: Vec<(String, String)>,
    pub limit: Option<u64>,
}

/// The integers that are at most this in size.
pub fn within(limit: Option<u64>) -> Interval {
    limit.map_or(Interval::ALL, |limit| Interval::between(-i128::from(limit), limit))
}

/// The legal values of a declared type, among those whose integers are in this range.
pub fn shape_of(body: &mut Translator, declared: &Declared, range: &Interval) -> Result<Shape> {
    let bounded =
        |bounds: Interval| Shape::Int(bounds.meet(range).unwrap_or_else(|| range.clone()));
    Ok(match declared {
        Declared::Bool => Shape::Bool(None),
        Declared::Int => bounded(Interval::ALL),
        Declared::Nat => bounded(Interval::NATURAL),
        Declared::Between(low, high) => {
            let mut ends = |bound| Ok(body.clone().expression(bound)?.range());
            let high = high.as_ref().map_or(Ok(Interval::ALL), &mut ends)?;
            let low: Result<Interval> = ends(low);
            bounded(low?.upwards().meet(&high.downwards()).unwrap_or(Interval::ALL))
        }
        Declared::Char(alphabet) => {
            let parts =
                alphabet.ranges().iter().map(|each| Interval::between(*each.start(), *each.end()));
            Shape::Int(parts.reduce(|a, b| a.hull(&b)).unwrap_or(Interval::BOOLEAN))
        }
        Declared::List(item) => shape_of(body, item, range)?.list(&Interval::NATURAL),
        Declared::Tuple(fields) => Shape::Tuple(
            fields.iter().map(|field| shape_of(body, field, range)).collect::<Result<_>>()?,
        ),
    })
}

/// The characters' codes of a variable that is held as a string, or as a list of strings.
pub fn decoded(body: &mut Translator, variable: &Variable, name: &str, shape: Shape) -> Code {
    let function = match variable.declared.text() {
        Some(Text::String(_)) => "codes",
        Some(Text::Rows(_)) => "codes_of_rows",
        None => return Code::place(name.to_owned(), shape),
    };
    let text = format!("{function}({}{name})", body.language.pick("", "", "&"));
    body.named(&format!("{name}_codes"), Code::atom(text, shape))
}

/// The value of a variable that is not free.
pub fn preset(body: &mut Translator, variable: &Variable, slot: &Slot) -> Result<Option<Code>> {
    let value = match (slot, &variable.default) {
        (Slot::Fixed(value), _) => body.expression(&Expr::value(value))?,
        (Slot::Default, Some(default)) => body.expression(default)?,
        _ => return Ok(None),
    };
    let shape = Shape::of(&variable.domain.ty(), &Interval::ALL);
    let value = body.converted(value, &shape)?;
    Ok(Some(body.named(&variable.name, value)))
}

/// Whether the setting is legal, given that it would be but for the variables that `is_open` names.
pub fn legality(
    body: &mut Translator,
    rules: &Rules,
    is_open: &dyn Fn(usize) -> bool,
) -> Result<Code> {
    let mut conditions = Vec::new();
    for (at, variable) in rules.variables.iter().enumerate() {
        conditions.extend(signs(&variable.declared, rules.variable(at)));
        for (op, bound) in [(CompareOp::Ge, &variable.low), (CompareOp::Le, &variable.high)] {
            conditions.extend(bound.clone().map(|bound| rules.variable(at).compare(op, bound)));
        }
    }
    conditions.extend(rules.conditions.iter().cloned());
    let open = Vec::from_iter((0..rules.variables.len()).filter(|&at| is_open(at)));
    let conditions = conditions.iter().filter(|each| open.iter().any(|&at| each.mentions(at)));
    // The conditions do not see the loop names of a move.
    body.in_frame(Vec::new(), |body| body.all_hold(conditions))
}

/// The condition that no `nat` inside a list or a tuple is negative, if there is one.
fn signs(declared: &Declared, value: Expr) -> Option<Expr> {
    fn natural(declared: &Declared) -> Declared {
        match declared {
            Declared::Nat => Declared::Between(Expr::int(0), None),
            Declared::List(item) => Declared::List(natural(item).into()),
            Declared::Tuple(fields) => Declared::Tuple(fields.iter().map(natural).collect()),
            _ => Declared::Int,
        }
    }
    natural(declared).condition(value).filter(|_| *declared != Declared::Nat)
}

impl Function {
    /// Every variable gets its value: the free ones are arguments, and are taken to be legal.
    pub fn new(request: &Request, language: Language, budget: &Budget) -> Result<Self> {
        let scope = &request.scope;
        let mut body = Translator::new(language, Translator::names(language), budget);
        let limit = (language != Python).then(|| request.up_to.unwrap_or(LIMIT));
        let name = |at: usize| body.names.fresh(&scope.rules.variables[at].name);
        let names = Vec::from_iter(scope.free().into_iter().map(name));
        let mut arguments = Vec::new();
        for (variable, slot) in scope.rules.variables.iter().zip(&scope.slots) {
            let value = match preset(&mut body, variable, slot)? {
                Some(value) => value,
                None => {
                    let name = &names[arguments.len()];
                    let shape = shape_of(&mut body, &variable.declared, &within(limit))?;
                    arguments.push((name.clone(), argument_type(language, variable, &shape)));
                    decoded(&mut body, variable, name, shape)
                }
            };
            body.setting.push(value);
        }
        body.alice = language.truth(scope.mover == Player::Alice);
        if request.takes_mover {
            let name = body.names.fresh("alice");
            arguments.push((name.clone(), "bool".to_owned()));
            body.alice = Code::place(name, Shape::Bool(None));
        }
        Ok(Self { body, names, arguments, limit })
    }

    /// The function, which ends by returning this value.
    pub fn finish(mut self, request: &Request, returns: Returns, value: &Code) -> Exported {
        let language = self.body.language;
        self.body.give(value);
        let body = self.body.finish();
        let used = words(&body, language);
        let declare = |(name, ty): &(String, String)| match (
            language,
            used.iter().any(|(word, _)| word == name),
        ) {
            (Cpp, true) => format!("{ty} {name}"),
            (Cpp, false) => format!("{ty} /* {name} */"),
            (Python, _) => name.clone(),
            (Rust, true) => format!("{name}: {ty}"),
            (Rust, false) => format!("_{name}: {ty}"),
        };
        let name = match returns {
            Returns::Wins => "wins",
            Returns::Position => "best_move",
            _ => request.quantity.name(),
        };
        let name = &*format!("{name}{}", request.suffix);
        let ty = match returns {
            Returns::Real => language.pick("double", "", "f64").to_owned(),
            _ => language.type_of(&value.shape, value.text.width),
        };
        let arguments = Vec::from_iter(self.arguments.iter().map(declare)).join(", ");
        let body = indented(&body);
        let blanks =
            [("NAME", name), ("INT", &ty), ("PARAMETERS", &arguments), ("BODY", body.trim_end())];
        let code = language.template("function", &blanks) + "\n";
        Exported { code, ..Exported::new(name, request, returns, self.limit) }
    }
}

fn argument_type(language: Language, variable: &Variable, shape: &Shape) -> String {
    let type_of = |shape| language.type_of(shape, Width::Word);
    match (language, variable.declared.text(), shape) {
        (Cpp, Some(Text::String(_)), _) => "const std::string&".to_owned(),
        (Cpp, Some(Text::Rows(_)), _) => "const std::vector<std::string>&".to_owned(),
        (Cpp, None, Shape::List(..) | Shape::Tuple(_)) => format!("const {}&", type_of(shape)),
        (Rust, Some(Text::String(_)), _) => "&str".to_owned(),
        (Rust, Some(Text::Rows(_)), _) => "&[impl AsRef<str>]".to_owned(),
        (Rust, None, Shape::List(item, _)) => format!("&[{}]", type_of(item)),
        _ => type_of(shape),
    }
}

impl Exported {
    /// A call for the setting of `body`. `strings` name the variables that are held as text.
    pub fn call(&self, body: &mut Translator, rules: &Rules, strings: &[(usize, String)]) -> Code {
        let language = body.language;
        let mut arguments = Vec::new();
        for &at in &self.variables {
            let value = body.narrowed(body.setting[at].clone());
            let string = strings.iter().find(|string| string.0 == at).map(|string| &string.1);
            let reference = language.pick("", "", "&");
            arguments.push(match (string, rules.variables[at].declared.text()) {
                (Some(name), _) => format!("{reference}{name}"),
                (None, Some(Text::String(_))) => {
                    format!("{reference}spelt({})", body.borrowed(&value))
                }
                (None, Some(Text::Rows(_))) => {
                    format!("{reference}spelt_rows({})", body.borrowed(&value))
                }
                (None, None) => body.borrowed(&value),
            });
        }
        arguments.extend(self.takes_mover.then(|| body.alice.text.text.clone()));
        let text = format!("{}({})", self.name, arguments.join(", "));
        match &self.returns {
            Returns::Wins => Code::atom(text, Shape::Bool(None)),
            Returns::Outcome => Code::atom(text, Shape::Int(Interval::between(-1, 1))),
            Returns::Length => Code::atom(text, Shape::Int(Interval::between(-1, LIMIT))),
            Returns::Integer(range) => language.stored(&text, Shape::Int(range.clone())),
            Returns::Real | Returns::Position => Code::atom(text, Shape::Never),
        }
    }
}
