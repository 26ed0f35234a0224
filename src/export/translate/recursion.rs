//! A function that calls itself, as a loop with a table and a stack of its own.
//!
//! The loop tries to evaluate the body for the newest call. When it comes to a value that is not
//! in the table, it adds that call to the stack and starts again. So no call is evaluated twice to
//! its end, each new start is paid for by a new call, and the program's stack stays flat.

use super::loops::spelling;
use super::shape::CAP;
use super::{Code, Line, Shape, Translator};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::code::Language::*;
use crate::export::code::Width;
use crate::rules::{Expr, ExprKind, Function, Type};

#[derive(Clone)]
pub struct Recursion {
    /// The name of the arguments that are being tried.
    pub key: String,
    table: String,
    stack: String,
    label: String,
    /// The arguments that change from call to call, with their shapes.
    varying: Vec<(usize, Shape)>,
    result: Shape,
}

/// The arguments of each call that a function makes of itself.
fn own_calls<'a>(expr: &'a Expr, all: &mut Vec<&'a [Expr]>) {
    if let ExprKind::Recurse(arguments) = &expr.kind {
        all.push(arguments);
    }
    expr.children().into_iter().for_each(|child| own_calls(child, all));
}

impl Translator {
    pub(super) fn recursive(&mut self, function: &Function, arguments: &[Expr]) -> Result<Code> {
        let language = self.language;
        self.may_stop = true;
        let mut calls = Vec::new();
        own_calls(&function.body, &mut calls);
        let codes = self.arguments(function, arguments)?;
        let mut varying = Vec::new();
        let mut depth = self.depth_of_body(&function.body);
        for (at, argument) in arguments.iter().enumerate() {
            let join = |ty: Type, call: &&[Expr]| ty.join(&call[at].ty).unwrap_or(ty);
            match calls.iter().fold(argument.ty.clone(), join) {
                _ if calls.iter().all(|call| call[at].kind == ExprKind::Local(at)) => {
                    depth = depth.max(self.depth_of(&codes[at].text.text));
                }
                Type::Int if language != Python => {
                    varying.push((at, Shape::Int(Interval::between(-CAP, CAP))));
                }
                ty => varying.push((at, Shape::of(&ty, &language.storable()))),
            }
        }
        let [table, stack, label] = ["known", "calls", "again"]
            .map(|role| self.fresh(&format!("{}_{role}", function.name)));
        let result = Shape::of(&function.body.ty, &language.storable());
        let mut recursion = Recursion { key: String::new(), table, stack, label, varying, result };
        let start = self.key(&recursion, &mut |_, at| Ok(codes[at].clone()))?;
        let start = self.named("start", start);
        let key_type = language.type_of(&start.shape, Width::Word);
        let types = format!("{key_type}, {}", language.type_of(&recursion.result, Width::Word));
        let Recursion { table, stack, label, result, .. } = recursion.clone();
        let declaration = language.pick(
            format!("std::map<{types}> {table}"),
            format!("{table} = {{}}"),
            format!("let mut {table}: HashMap<{types}> = HashMap::new()"),
        );
        self.before(self.loop_inside(depth), |this| this.statement(declaration));
        let (body, key) = self.block(true, |this| {
            recursion.key = this.fresh("call");
            this.attempt(&recursion, function, codes).map(|()| recursion.key.clone())
        })?;
        let first = self.owned(&start);
        let block = |head: String, body| Line::Block { head, body };
        match language {
            Cpp => {
                self.statement(format!("std::vector<{key_type}> {stack}"));
                self.statement(format!("if (!{table}.count({first})) {stack}.push_back({first})"));
                let newest =
                    Line::Let { name: key, ty: key_type, value: format!("{stack}.back()") };
                self.emit(Line::Label(label));
                self.emit(block(
                    format!("while (!{stack}.empty())"),
                    [vec![newest], body].concat(),
                ));
            }
            Python => {
                self.statement(format!("{stack} = [] if {first} in {table} else [{first}]"));
                let missing = Line::Do(format!("{stack}.append(missing.args[0])"));
                let body = vec![
                    Line::Do(format!("{key} = {stack}[-1]")),
                    block("try".to_owned(), body),
                    block("except KeyError as missing".to_owned(), vec![missing]),
                ];
                self.emit(block(format!("while {stack}"), body));
            }
            Rust => {
                self.statement(format!("let mut {stack}: Vec<{key_type}> = vec![{first}]"));
                self.statement(format!("{stack}.retain(|{key}| !{table}.contains_key({key}))"));
                self.emit(Line::Label(label));
                self.emit(block(format!("while let Some({key}) = {stack}.last().cloned()"), body));
            }
        }
        Ok(self.looked_up(&table, &start, result))
    }

    /// The varying arguments as one value that a table can hold.
    fn key(
        &mut self,
        recursion: &Recursion,
        argument: &mut dyn FnMut(&mut Self, usize) -> Result<Code>,
    ) -> Result<Code> {
        let mut fields = Vec::new();
        for (at, shape) in &recursion.varying {
            let code = argument(self, *at)?;
            let code = self.converted(code, shape)?;
            let code = match shape {
                Shape::Int(_) => self.capped(code),
                _ => self.named("x", code),
            };
            fields.push(self.as_item(code));
        }
        let key = match fields.len() {
            0 => self.as_item(self.language.small(0)),
            1 => fields.remove(0),
            _ => self.tuple(fields),
        };
        Ok(Code::new(self.frozen(&key), key.text.level, key.shape))
    }

    /// The body of the loop.
    fn attempt(
        &mut self,
        recursion: &Recursion,
        function: &Function,
        mut locals: Vec<Code>,
    ) -> Result<()> {
        let Recursion { key, table, stack, varying, result, .. } = recursion;
        let shapes = Shape::Tuple(varying.iter().map(|(_, shape)| shape.clone()).collect());
        for (field, (at, shape)) in varying.iter().enumerate() {
            let text = match varying.len() {
                1 => key.clone(),
                _ => self.field(&Code::place(key.clone(), shapes.clone()), field).text.text,
            };
            let code = self.thawed(text, shape.clone());
            locals[*at] = self.named(spelling(*at, &[&function.body]).unwrap_or("x"), code);
        }
        let outer = self.recursion.replace(recursion.clone());
        let value = self.in_frame(locals, |this| this.expression(&function.body));
        self.recursion = outer;
        let value = self.converted(value?, result)?;
        let value = self.narrowed(value);
        let value = self.named("result", value);
        let value = self.owned(&value);
        self.statement(match self.language {
            Rust => format!("{table}.insert({key}.clone(), {value})"),
            Cpp | Python => format!("{table}[{key}] = {value}"),
        });
        self.statement(format!("{stack}.{}()", self.language.pick("pop_back", "pop", "pop")));
        Ok(())
    }

    pub(super) fn recurse(&mut self, arguments: &[Expr]) -> Result<Code> {
        let recursion = self.recursion.clone().expect("a recursive call stands in a function");
        let Recursion { table, stack, label, result, .. } = &recursion;
        self.may_stop = true;
        let key = self.key(&recursion, &mut |this, at| this.expression(&arguments[at]))?;
        if self.language == Python {
            return Ok(self.looked_up(table, &key, result.clone()));
        }
        let key = self.named("next", key);
        let (name, owned) = (&key.text.text, self.owned(&key));
        let (test, then) = match self.language {
            Cpp => (
                format!("!{table}.count({name})"),
                [format!("{stack}.push_back({name})"), format!("goto {label}")],
            ),
            _ => (
                format!("!{table}.contains_key(&{name})"),
                [format!("{stack}.push({owned})"), format!("continue '{label}")],
            ),
        };
        self.emit(Line::If { test, then: then.map(Line::Do).into(), otherwise: Vec::new() });
        Ok(self.looked_up(table, &key, result.clone()))
    }

    /// A value of the table. Outside Python it is copied, since the table goes on changing.
    fn looked_up(&mut self, table: &str, key: &Code, shape: Shape) -> Code {
        let key = &key.text.text;
        let text = match self.language {
            // Inside the loop this raises the error that adds the call to the stack.
            Python => format!("{table}[{key}]"),
            Cpp => format!("{table}.at({key})"),
            Rust if shape.is_copied() => format!("{table}[&{key}]"),
            Rust => format!("{table}[&{key}].clone()"),
        };
        let code = Code::atom(text, shape);
        if self.language == Python { code } else { self.named("value", code) }
    }
}
