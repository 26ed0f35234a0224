//! Values in the target language: their types, their literals, and how they are passed on.

use super::Translator;
use super::shape::{Shape, word};
use crate::error::Result;
use crate::exact::{Int, Interval};
use crate::export::code::Language::{self, *};
use crate::export::code::{Level, Text, Width};
use crate::rules::Type;

/// An expression without effects.
#[derive(Clone, Debug)]
pub struct Code {
    /// The width of an integer is `Wide` only if its range needs that.
    pub text: Text,
    pub shape: Shape,
    /// Whether it names stored data, which is borrowed or cloned but never moved.
    pub is_place: bool,
    /// Of a tuple that is written out.
    pub fields: Vec<Code>,
    /// The same wide integer, by an operation of 64 bits that stops if it overflows.
    pub checked: Option<String>,
    /// Of a condition, if it reads better than a `not` before it.
    pub negation: Option<Box<Text>>,
}

impl Code {
    pub fn from_text(text: Text, shape: Shape) -> Self {
        Self { text, shape, is_place: false, fields: Vec::new(), checked: None, negation: None }
    }

    pub fn new(text: String, level: Level, shape: Shape) -> Self {
        let width = if matches!(shape, Shape::Bool(_)) { Width::Bool } else { Width::Word };
        Self::from_text(Text::new(text, level, width), shape)
    }

    /// A call, or anything else that needs no brackets. An integer has 64 bits.
    pub fn atom(text: String, shape: Shape) -> Self {
        Self::new(text, Level::Atom, shape)
    }

    pub fn place(text: String, shape: Shape) -> Self {
        Self { is_place: true, ..Self::atom(text, shape) }
    }

    pub(super) fn name(name: String, shape: Shape, width: Width) -> Self {
        let mut code = Self::place(name, shape);
        if matches!(code.shape, Shape::Int(_)) {
            code.text.width = width;
        }
        code
    }

    pub fn truth(&self) -> Option<bool> {
        if let Shape::Bool(truth) = self.shape { truth } else { None }
    }

    pub fn range(&self) -> Interval {
        self.shape.range()
    }

    /// Whether it is a name or a literal.
    pub(super) fn is_simple(&self) -> bool {
        let text = self.text.text.trim_start_matches('-');
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }

    /// As what a method is called on.
    pub fn receiver(&self) -> String {
        self.text.at(Level::Atom)
    }
}

impl Language {
    pub fn truth(self, truth: bool) -> Code {
        let words = self.pick(["false", "true"], ["False", "True"], ["false", "true"]);
        Code::atom(words[usize::from(truth)].to_owned(), Shape::Bool(Some(truth)))
    }

    pub fn integer(self, n: impl Into<Int>) -> Result<Code> {
        let n = n.into();
        Ok(Code::from_text(self.number(&n)?, Shape::Int(Interval::point(n))))
    }

    pub fn small(self, n: i32) -> Code {
        let text = self.literal(&n.into(), Width::Small);
        Code::from_text(text, Shape::Int(Interval::point(n)))
    }

    /// A variable of this shape.
    pub fn stored(self, name: &str, shape: Shape) -> Code {
        let is_wide = self != Python && shape.range().bits() >= 64;
        Code::name(name.to_owned(), shape, if is_wide { Width::Wide } else { Width::Word })
    }

    /// The width is that of the value itself, if it is an integer.
    pub fn type_of(self, shape: &Shape, width: Width) -> String {
        let inner = |shape| self.type_of(shape, Width::Word);
        match shape {
            Shape::Never | Shape::Int(_) => self.type_name(width.max(Width::Word)).to_owned(),
            Shape::Bool(_) => "bool".to_owned(),
            Shape::List(item, _) => {
                format!("{}<{}>", self.pick("std::vector", "", "Vec"), inner(item))
            }
            Shape::Tuple(fields) => {
                let fields = Vec::from_iter(fields.iter().map(inner));
                if self == Cpp {
                    format!("std::tuple<{}>", fields.join(", "))
                } else {
                    bracketed(&fields)
                }
            }
        }
    }

    /// Any integer that can be stored.
    pub fn storable(self) -> Interval {
        if self == Python { Interval::ALL } else { word() }
    }

    pub fn empty(self, item: &Shape) -> Code {
        let ty = self.type_of(item, Width::Word);
        let text = self.pick(
            format!("std::vector<{ty}>()"),
            "[]".to_owned(),
            format!("Vec::<{ty}>::new()"),
        );
        Code::atom(text, item.clone().list(&Interval::point(0)))
    }
}

/// A tuple of Python or Rust.
pub fn bracketed(fields: &[String]) -> String {
    format!("({}{})", fields.join(", "), if fields.len() == 1 { "," } else { "" })
}

impl Translator {
    /// The text for a place that takes the value and keeps it.
    pub fn owned(&self, code: &Code) -> String {
        match &code.shape {
            shape if self.language != Rust || !code.is_place || shape.is_copied() => {
                code.text.text.clone()
            }
            Shape::List(..) => format!("{}.to_vec()", code.receiver()),
            _ => format!("{}.clone()", code.receiver()),
        }
    }

    /// The text for an argument that is only read.
    pub fn borrowed(&self, code: &Code) -> String {
        match code.shape {
            Shape::List(..) if self.language == Rust => format!("&{}", code.receiver()),
            _ => self.owned(code),
        }
    }

    /// As an item of a list or a tuple: an integer gets exactly the type of 64 bits.
    pub fn as_item(&mut self, code: Code) -> Code {
        if !matches!(code.shape, Shape::Int(_)) {
            return code;
        }
        let code = self.narrowed(code);
        Code { text: self.language.cast(code.text, Width::Word), ..code }
    }

    pub fn tuple(&mut self, fields: Vec<Code>) -> Code {
        let fields = Vec::from_iter(fields.into_iter().map(|field| self.narrowed(field)));
        let texts = Vec::from_iter(fields.iter().map(|field| {
            let item = self.as_item(field.clone());
            self.owned(&item)
        }));
        let text = match self.language {
            Cpp => format!("std::make_tuple({})", texts.join(", ")),
            Python | Rust => bracketed(&texts),
        };
        let shape = Shape::Tuple(fields.iter().map(|field| field.shape.clone()).collect());
        Code { fields, ..Code::atom(text, shape) }
    }

    pub fn field(&mut self, tuple: &Code, at: usize) -> Code {
        if let Some(field) = tuple.fields.get(at) {
            return field.clone();
        }
        let Shape::Tuple(fields) = &tuple.shape else { return self.placeholder(&Type::Never) };
        let whole = self.addressable(tuple.clone()).receiver();
        let text = self.language.pick(
            format!("std::get<{at}>({whole})"),
            format!("{whole}[{at}]"),
            format!("{whole}.{at}"),
        );
        Code::place(text, fields[at].clone())
    }

    /// The value in a form whose parts may be referred to: a temporary would not outlive them.
    pub(super) fn addressable(&mut self, code: Code) -> Code {
        if code.is_place || self.language == Python { code } else { self.named("items", code) }
    }

    pub fn list(&mut self, items: Vec<Code>) -> Result<Code> {
        let items = Vec::from_iter(items.into_iter().map(|item| self.narrowed(item)));
        let shape = items.iter().fold(Shape::Never, |shape, item| shape.join(&item.shape));
        let mut texts = Vec::new();
        for item in items {
            let item = self.converted(item, &shape)?;
            // The first item settles the type of a list in Rust.
            let item =
                if texts.is_empty() && self.language == Rust { self.as_item(item) } else { item };
            texts.push(self.owned(&item));
        }
        let (length, texts) = (texts.len(), texts.join(", "));
        let shape = shape.list(&Interval::point(length));
        let text = match self.language {
            _ if length == 0 => return Ok(self.language.empty(&Shape::Never)),
            Cpp => format!("{}{{{texts}}}", Cpp.type_of(&shape, Width::Word)),
            Python => format!("[{texts}]"),
            Rust => format!("vec![{texts}]"),
        };
        Ok(Code::atom(text, shape))
    }

    /// Some value of this type, for a place that is never reached.
    pub fn placeholder(&mut self, ty: &Type) -> Code {
        match ty {
            Type::Never => Code { shape: Shape::Never, ..self.language.small(0) },
            Type::Int => self.language.small(0),
            Type::Bool => self.language.truth(false),
            Type::List(item) => self.language.empty(&Shape::of(item, &Interval::point(0))),
            Type::Tuple(fields) => {
                let fields = fields.iter().map(|field| self.placeholder(field)).collect();
                self.tuple(fields)
            }
        }
    }

    /// The value in the type of this shape, which may say what the items of an empty list are.
    pub fn converted(&mut self, code: Code, shape: &Shape) -> Result<Code> {
        let Some(ty) = code.shape.ty().join(&shape.ty()).filter(|ty| *ty != code.shape.ty()) else {
            return Ok(code);
        };
        match (&code.shape, shape) {
            (Shape::Tuple(_), Shape::Tuple(wanted)) => {
                let code = self.named("fields", code);
                let mut fields = Vec::new();
                for (at, shape) in wanted.iter().enumerate() {
                    let field = self.field(&code, at);
                    fields.push(self.converted(field, shape)?);
                }
                Ok(self.tuple(fields))
            }
            (Shape::List(item, _), Shape::List(wanted, _)) if **item != Shape::Never => {
                self.mapped(code, &mut |this, item| this.converted(item, wanted))
            }
            _ => Ok(self.placeholder(&ty)),
        }
    }

    /// A form that can be the key of a table. Python's lists cannot.
    pub fn frozen(&self, code: &Code) -> String {
        match self.language {
            Python if !code.shape.is_copied() && !code.fields.is_empty() => {
                bracketed(&Vec::from_iter(code.fields.iter().map(|field| self.frozen(field))))
            }
            Python if !code.shape.is_copied() => recast(&code.receiver(), &code.shape, "tuple", 0),
            _ => self.owned(code),
        }
    }

    /// The value that a stored [`Self::frozen`] form stands for.
    pub fn thawed(&self, text: String, shape: Shape) -> Code {
        match self.language {
            Python => Code::atom(recast(&text, &shape, "list", 0), shape),
            _ => Code::place(text, shape),
        }
    }
}

/// A value of Python with every list in it made by `maker`.
fn recast(text: &str, shape: &Shape, maker: &str, depth: usize) -> String {
    match shape {
        Shape::List(item, _) if item.is_copied() => format!("{maker}({text})"),
        Shape::List(item, _) => {
            let name = format!("_{depth}");
            format!("{maker}([{} for {name} in {text}])", recast(&name, item, maker, depth + 1))
        }
        Shape::Tuple(fields) if !shape.is_copied() => {
            let field = |(at, field)| recast(&format!("{text}[{at}]"), field, maker, depth);
            bracketed(&Vec::from_iter(fields.iter().enumerate().map(field)))
        }
        _ => text.to_owned(),
    }
}
