//! The rules as a memoised search: a closure that lists moves, and an engine of the library.

use super::arguments::{Function, shape_of, within};
use super::law::reduced;
use super::moves::{Moves, confine};
use super::turn::{Engine, Turn};
use super::{Exported, Returns};
use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::{Int, Interval};
use crate::export::Request;
use crate::export::code::Language::{self, *};
use crate::export::code::Width;
use crate::export::comment::{contract, game};
use crate::export::translate::{CAP, Code, Line, Shape, Translator, part};
use crate::rules::{ArithOp, Builtin, CompareOp, Quantity, Rules};

/// The product of two residues fits 64 bits.
const LARGEST_MODULUS: i64 = 3_000_000_000;

/// How a position is stored: who is to move if that matters, and then the state variables.
pub struct Layout {
    pub has_mover: bool,
    shapes: Vec<Shape>,
}

impl Layout {
    fn is_array(&self) -> bool {
        self.shapes.iter().all(|shape| matches!(shape, Shape::Int(_) | Shape::Bool(_)))
    }

    fn type_name(&self, language: Language) -> String {
        let count = self.shapes.len();
        match (&self.shapes[..], language) {
            (_, Cpp) if self.is_array() => format!("std::array<long long, {count}>"),
            _ if self.is_array() => format!("[i64; {count}]"),
            ([only], _) => language.type_of(only, Width::Word),
            _ => language.type_of(&Shape::Tuple(self.shapes.clone()), Width::Word),
        }
    }

    /// The text of a position.
    pub fn packed(&self, body: &mut Translator, alice: &Code, state: &[Code]) -> Result<String> {
        let language = body.language;
        let mut values =
            Vec::from_iter(self.has_mover.then_some(alice).into_iter().chain(state).cloned());
        if self.is_array() && language != Python {
            let number = |value| Ok(body.counted(value)?.text.text);
            let numbers = values.into_iter().map(number).collect::<Result<Vec<_>>>()?.join(", ");
            return Ok(if language == Cpp {
                format!("Position{{{{{numbers}}}}}")
            } else {
                format!("[{numbers}]")
            });
        }
        let position = if values.len() == 1 { values.remove(0) } else { body.tuple(values) };
        Ok(body.frozen(&position))
    }

    /// Makes the position with this name the setting of `body`.
    fn unpack(&self, body: &mut Translator, rules: &Rules, name: &str) {
        let language = body.language;
        let whole = Code::place(name.to_owned(), Shape::Tuple(self.shapes.clone()));
        for (at, shape) in self.shapes.iter().enumerate() {
            let text = match shape {
                Shape::Bool(_) if self.is_array() && language != Python => {
                    format!("({name}[{at}] != 0)")
                }
                _ if self.is_array() && language != Python => format!("{name}[{at}]"),
                Shape::Tuple(_) if self.shapes.len() == 1 && language == Rust => {
                    format!("(*{name})")
                }
                _ if self.shapes.len() == 1 => name.to_owned(),
                _ => body.field(&whole, at).text.text,
            };
            let is_bracketed = text.starts_with('(') && shape.is_copied();
            let text = if is_bracketed { text[1..text.len() - 1].to_owned() } else { text };
            let value = body.thawed(text, shape.clone());
            match at.checked_sub(usize::from(self.has_mover)).map(|at| rules.state[at]) {
                Some(at) => body.setting[at] = body.named(&rules.variables[at].name, value),
                None => body.alice = body.named("is_alice", value),
            }
        }
    }
}

fn engine(request: &Request) -> Result<Engine> {
    let rules = &request.scope.rules;
    let refusal =
        |what: &str| Err(Error::out_of_reach(format!("{what} cannot be exported as a search")));
    match request.quantity {
        Quantity::Scores => refusal("`scores`"),
        Quantity::Outcome | Quantity::Grundy if rules.traits.splits && rules.has_grundy() => {
            Ok(Engine::Grundy)
        }
        _ if rules.traits.splits => refusal("a `split` without Grundy values"),
        _ if rules.traits.chance => Ok(Engine::Chance),
        _ if rules.traits.scored => Ok(Engine::Score),
        Quantity::Grundy => Ok(Engine::Grundy),
        Quantity::Length => Ok(Engine::Length),
        _ => Ok(Engine::Outcome),
    }
}

/// The type of a chance outside Python.
fn real_type(request: &Request, language: Language) -> Result<String> {
    match &request.modulus {
        Some(modulus) if *modulus > Int::from(LARGEST_MODULUS) && language != Python => {
            Err(Error::out_of_reach("with chance, the modulus must be at most 3e9")
                .advise(Advice::Python))
        }
        Some(modulus) => Ok(format!("Residue<{modulus}>")),
        None => Ok(language.pick("double", "", "f64").to_owned()),
    }
}

pub fn function(request: &Request, language: Language, budget: &Budget) -> Result<Exported> {
    let rules = &*request.scope.rules;
    let engine = engine(request)?;
    let mut function = Function::new(request, language, budget)?;
    let body = &mut function.body;
    let limit = (language != Python).then_some(CAP.unsigned_abs());
    // A bound that names the state says less in other positions than at the start.
    let mut anywhere = body.clone();
    let (mut declared, mut shapes) = (Vec::new(), Vec::new());
    for &at in &rules.state {
        let legal = &rules.variables[at].declared;
        declared.push(shape_of(&mut anywhere, legal, &Interval::ALL)?);
        shapes.push(shape_of(&mut anywhere, legal, &within(limit))?);
        anywhere.setting[at] = Code::place("state".to_owned(), shapes[shapes.len() - 1].clone());
    }
    let mut start = Vec::new();
    for (&at, declared) in rules.state.iter().zip(&declared) {
        let value = body.setting[at].clone();
        confine(body, &value, declared, limit)?;
        start.push(body.narrowed(value));
    }
    let has_mover = !rules.solo && (rules.traits.partisan || engine == Engine::Chance);
    shapes.splice(..0, has_mover.then_some(Shape::Bool(None)));
    let layout = Layout { has_mover, shapes };
    let first = body.alice.clone();
    let turn = Turn { request, engine, layout: &layout, moves: body.names.fresh("moves") };
    let (known, put_back) = table(body, &turn)?;
    let expand = closure(body, &turn, &Moves { rules, declared, limit })?;
    body.alice = first.clone();
    let start = layout.packed(body, &first, &start)?;
    let value = called(body, &turn, &start, &known, &expand);
    let value = match put_back {
        Some(statement) => {
            let name = body.fresh("result");
            body.emit(Line::Read { name: name.clone(), ty: String::new(), value: value.text.text });
            body.statement(statement);
            Code::place(name, value.shape)
        }
        None => value,
    };
    let (value, returns) = result(&mut function, &turn, value)?;
    let mut heading = game(&request.scope);
    heading.push("Status: a search of the rules by whowins, with no law.".to_owned());
    heading.extend(contract(request, None, &function.names, function.limit, &returns));
    Ok(Exported { heading, ..function.finish(request, returns, &value) })
}

/// Declares the types and the table. Gives its name, and in Rust the statement that puts it back.
fn table(body: &mut Translator, turn: &Turn) -> Result<(String, Option<String>)> {
    let (language, scope) = (body.language, &turn.request.scope);
    let mut table =
        if turn.layout.is_array() { "ArrayTable<Position>" } else { "HashTable<Position>" }
            .to_owned();
    let mut step = "Move<Position>";
    if turn.engine == Engine::Chance && language != Python {
        let real = real_type(turn.request, language)?;
        body.statement(if language == Cpp {
            format!("typedef {real} Real")
        } else {
            format!("type Real = {real}")
        });
        table = if language == Cpp {
            format!("std::pair<{table}, std::vector<Real>>")
        } else {
            format!("({table}, Vec<Real>)")
        };
        step = "Choice<Position, Real>";
    }
    if language != Python {
        let blanks = [("POSITION", &*turn.layout.type_name(language)), ("MOVE", step)];
        body.emit(Line::Verbatim(part(language, "types", &blanks)));
    }
    let is_parameter = |at: &usize| !scope.rules.variables[*at].is_state;
    let mut parameters = Vec::from_iter(
        scope.free().into_iter().filter(is_parameter).map(|at| body.setting[at].clone()),
    );
    let title = if parameters.is_empty() { "kept" } else { "kept for parameters" };
    let now = if parameters.len() == 1 { parameters.remove(0) } else { body.tuple(parameters) };
    let (known, last) = (body.fresh("known"), body.fresh("last"));
    let (ty, now) = (language.type_of(&now.shape, Width::Word), body.frozen(&now));
    let name = format!("{}{}", turn.request.quantity.name(), turn.request.suffix);
    let blanks = [
        ("TABLE", &*table),
        ("KNOWN", &known),
        ("LAST", &last),
        ("TYPE", &ty),
        ("NOW", &now),
        ("FUNCTION", &name),
    ];
    body.emit(Line::Verbatim(part(language, title, &blanks)));
    let kept = if title == "kept" { known.clone() } else { format!("({now}, {known})") };
    Ok((known, (language == Rust).then(|| format!("KEPT.with(|kept| kept.set({kept}))"))))
}

/// Defines the closure that lists a position's moves, and gives its name.
fn closure(body: &mut Translator, turn: &Turn, moves: &Moves) -> Result<String> {
    let language = body.language;
    let (name, setting) = (body.fresh("expand"), body.setting.clone());
    let (lines, position) = body.block(true, |body| {
        body.short_from = body.depth();
        let position = body.fresh("position");
        turn.layout.unpack(body, moves.rules, &position);
        turn.write(body, moves).map(|()| position)
    })?;
    body.setting = setting;
    let blanks = [("NAME", &*name), ("POSITION", &position), ("MOVES", &turn.moves)];
    let text = part(language, "expand", &blanks);
    let (comment, head) = text.split_once('\n').unwrap_or(("", &text));
    body.emit(Line::Verbatim(format!("\n{comment}")));
    let names = vec![position, turn.moves.clone()];
    body.emit(Line::Closure { head: head.to_owned(), names, body: lines });
    body.emit(Line::Verbatim(String::new()));
    Ok(name)
}

/// The call of the engine.
fn called(body: &Translator, turn: &Turn, start: &str, known: &str, expand: &str) -> Code {
    let language = body.language;
    let aim = match turn.request.quantity {
        Quantity::Payoff => "score",
        quantity => quantity.name(),
    };
    let aim =
        if language == Cpp { format!(", {}", aim.to_uppercase()) } else { format!(", \"{aim}\"") };
    let few = |low: i64| Shape::Int(Interval::between(low, 1_i64 << 40));
    let (name, aim, shape) = match turn.engine {
        Engine::Outcome => ("best_outcome", "", Shape::Int(Interval::between(-1, 1))),
        Engine::Length => ("retrograde", "", few(-1 << 40)),
        Engine::Grundy => ("nimber", "", few(0)),
        Engine::Score => ("best_score", "", Shape::Int(language.storable())),
        Engine::Chance => ("expectation", &*aim, Shape::Never),
    };
    let [shared, unique] = language.pick(["", ""], ["", ""], ["&", "&mut "]);
    Code::atom(format!("{name}({shared}{start}, {unique}{known}, {expand}{aim})"), shape)
}

/// What the function returns, from what the engine gave.
fn result(function: &mut Function, turn: &Turn, value: Code) -> Result<(Code, Returns)> {
    let (body, request) = (&mut function.body, turn.request);
    let language = body.language;
    let value = match (turn.engine, request.quantity) {
        (Engine::Outcome, _) => return Ok((value, Returns::Outcome)),
        (Engine::Grundy, Quantity::Outcome) => {
            let wins = body.compare(CompareOp::Ne, value, language.small(0))?;
            return Ok((wins, Returns::Wins));
        }
        (Engine::Score, Quantity::Outcome) => {
            let value = body.extreme(Builtin::Min, value, language.small(1))?;
            return Ok((body.extreme(Builtin::Max, value, language.small(-1))?, Returns::Outcome));
        }
        (Engine::Length, _) => {
            let size = body.absolute(value)?;
            let length = body.arith(ArithOp::Sub, size, language.small(1))?;
            match request.modulus {
                Some(_) => body.natural(length),
                None => return Ok((length, Returns::Length)),
            }
        }
        (Engine::Chance, _) => {
            let Some(modulus) = &request.modulus else { return Ok((value, Returns::Real)) };
            let text = match language {
                Python => format!("residue({}, {modulus})", value.text.text),
                _ => format!("{}.value()", value.text.text),
            };
            Code::atom(text, Shape::Int(Interval::between(0, modulus - Int::ONE)))
        }
        (Engine::Score, Quantity::Payoff) => {
            let sign = turn.payoff_sign(body);
            body.signed(sign, value)?
        }
        (Engine::Grundy | Engine::Score, _) => value,
    };
    reduced(request, function, value)
}
