//! The one printer of expressions and claims. Its text parses back to the same tree.
//!
//! Brackets stand where the grammar needs them, and in two places where few readers know the
//! precedence: around an operation inside a bitwise one, and around an `and` inside an `or`.

use super::declared::{Text, quoted};
use super::lexer::RESERVED;
use super::prelude::is_built_in;
use super::{
    ArithOp, Builtin, Claim, CompareOp, Comprehension, Expr, ExprKind, Function, Origin, Pattern,
    QUERY_NAMES, Rules, Statement, Type, Value,
};
use crate::error::{Source, Span};
use crate::exact::integer::is_negative;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Concat,
    Range,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

impl Rules {
    /// The expression as text, after a `let` for each function that the rules do not define.
    pub fn print(&self, expr: &Expr) -> String {
        let mut printer = Printer::new(self);
        let text = printer.at(Level::Choice, expr);
        printer.definitions + &text
    }
}

impl Claim {
    /// A claim that no user wrote. Its text is printed once, and errors in it point at that text.
    pub fn new(rules: &Rules, mut statement: Statement, mut when: Option<Expr>) -> Self {
        let mut printer = Printer::new(rules);
        let mut text = statement.head() + " " + &printer.formula(statement.formula());
        if let Some(when) = &when {
            text = text + " when " + &printer.at(Level::Choice, when);
        }
        let text = printer.definitions + &text;
        let span = Span::new(&Source::new("claim", &text), 0..text.len());
        when.iter_mut().chain([statement.formula_mut()]).for_each(|expr| expr.place_at(&span));
        Self { statement, when, span }
    }
}

struct Printer<'a> {
    rules: &'a Rules,
    /// The `let` statements so far, each ended by `; `.
    definitions: String,
    /// The functions that those define, with their names and how many arguments they take.
    defined: Vec<(&'a Function, usize, String)>,
    /// The name of the function whose body is being printed.
    current: String,
}

impl<'a> Printer<'a> {
    fn new(rules: &'a Rules) -> Self {
        Self { rules, definitions: String::new(), defined: Vec::new(), current: String::new() }
    }

    /// The expression as an operand that must bind at least this tightly.
    fn at(&mut self, least: Level, expr: &'a Expr) -> String {
        let (level, text) = super::with_stack(|| self.bare(expr));
        if level < least { format!("({text})") } else { text }
    }

    /// The right side of a claim, in which a pair is a ratio.
    fn formula(&mut self, expr: &'a Expr) -> String {
        let ratio = self.built_in_name("ratio");
        match &expr.kind {
            _ if expr.ty != Type::pair() => self.at(Level::Choice, expr),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.at(Level::Or, condition);
                format!(
                    "if {condition} then {} else {}",
                    self.formula(then),
                    self.formula(otherwise)
                )
            }
            ExprKind::Tuple(terms) if terms[1] == Expr::int(1) => self.at(Level::Or, &terms[0]),
            ExprKind::Tuple(terms) => format!("{ratio}({})", self.commas(terms)),
            _ => format!("{ratio}({0}[0], {0}[1])", self.at(Level::Atom, expr)),
        }
    }

    fn commas(&mut self, exprs: &'a [Expr]) -> String {
        Vec::from_iter(exprs.iter().map(|expr| self.at(Level::Choice, expr))).join(", ")
    }

    fn infix(&mut self, left: (Level, &'a Expr), sign: &str, right: (Level, &'a Expr)) -> String {
        self.at(left.0, left.1) + sign + &self.at(right.0, right.1)
    }

    fn bare(&mut self, expr: &'a Expr) -> (Level, String) {
        use Level::*;
        match &expr.kind {
            ExprKind::Const(Value::Int(n)) if is_negative(n) => (Product, n.to_string()),
            ExprKind::Const(value) => (Atom, value.to_string()),
            ExprKind::Var(at) => (Atom, self.variable(*at).to_owned()),
            ExprKind::Local(slot) => (Atom, self.local(*slot)),
            ExprKind::Alice => (Atom, "alice".to_owned()),
            ExprKind::Negate(a) => (Product, format!("-{}", self.at(Power, a))),
            ExprKind::Not(a) => match &a.kind {
                ExprKind::Alice => (Atom, "bob".to_owned()),
                ExprKind::In(a, b) => {
                    (Comparison, self.infix((Concat, a), " not in ", (Concat, b)))
                }
                _ => (Not, format!("not {}", self.at(Comparison, a))),
            },
            ExprKind::Arith(op, a, b) => self.arith(*op, a, b),
            ExprKind::Compare(op, a, b) if let Some(letter) = self.letter(b) => {
                (Comparison, self.at(Concat, a) + relation(*op) + &letter)
            }
            ExprKind::Compare(op, a, b) => {
                (Comparison, self.infix((Concat, a), relation(*op), (Concat, b)))
            }
            ExprKind::And(a, b)
                if let ExprKind::Compare(CompareOp::Le | CompareOp::Lt, _, middle) = &a.kind
                    && let ExprKind::Compare(op @ (CompareOp::Le | CompareOp::Lt), same, last) =
                        &b.kind
                    && middle == same =>
            {
                (Comparison, self.infix((Comparison, a), relation(*op), (Concat, last)))
            }
            ExprKind::And(a, b) => (And, self.infix((And, a), " and ", (Not, b))),
            ExprKind::Or(a, b) => {
                let left = if matches!(a.kind, ExprKind::Or(..)) { Or } else { Not };
                (Or, self.infix((left, a), " or ", (Not, b)))
            }
            ExprKind::If(condition, then, otherwise) => {
                let start = self.infix((Or, condition), " then ", (Or, then));
                (Choice, format!("if {start} else {}", self.at(Choice, otherwise)))
            }
            ExprKind::In(a, b) => (Comparison, self.infix((Concat, a), " in ", (Concat, b))),
            ExprKind::Range(a, b) => (Range, self.infix((Bits, a), "..", (Bits, b))),
            ExprKind::Concat(a, b) => (Concat, self.infix((Concat, a), " ++ ", (Range, b))),
            ExprKind::Index(list, index) => {
                (Atom, self.infix((Atom, list), "[", (Choice, index)) + "]")
            }
            ExprKind::Field(tuple, at) => (Atom, format!("{}[{at}]", self.at(Atom, tuple))),
            ExprKind::Slice(list, first, last) => {
                let list = self.at(Atom, list);
                let [first, last] = [first, last]
                    .map(|end| end.as_ref().map(|end| self.at(Bits, end)).unwrap_or_default());
                (Atom, format!("{list}[{first}..{last}]"))
            }
            ExprKind::List(items) => match &items[..] {
                // The parser takes `[1..n]` for a slip.
                [only @ Expr { kind: ExprKind::Range(..), .. }] => {
                    (Atom, format!("[{}]", self.at(Atom, only)))
                }
                _ => (Atom, format!("[{}]", self.commas(items))),
            },
            ExprKind::Tuple(fields) => (Atom, format!("({})", self.commas(fields))),
            ExprKind::Comprehension(inner) => (Atom, self.comprehension(inner)),
            ExprKind::Builtin(builtin, arguments) => (Atom, self.builtin(*builtin, arguments)),
            ExprKind::Call(function, arguments) => (Atom, self.call(function, arguments)),
            ExprKind::Recurse(arguments) => {
                (Atom, format!("{}({})", self.current.clone(), self.commas(arguments)))
            }
        }
    }

    fn arith(&mut self, op: ArithOp, a: &'a Expr, b: &'a Expr) -> (Level, String) {
        use Level::*;
        let continues_chain = matches!(a.kind, ExprKind::Arith(inner, ..) if inner == op);
        let bitwise = |sign| (Bits, if continues_chain { Bits } else { Power }, sign, Power);
        let (level, left, sign, right) = match op {
            ArithOp::Add => (Sum, Sum, " + ", Product),
            ArithOp::Sub => (Sum, Sum, " - ", Product),
            ArithOp::Mul => (Product, Product, " * ", Power),
            ArithOp::Div => (Product, Product, " / ", Power),
            ArithOp::Rem => (Product, Product, " % ", Power),
            ArithOp::Pow => (Power, Atom, " ** ", Atom),
            ArithOp::Shl => bitwise(" << "),
            ArithOp::Shr => bitwise(" >> "),
            ArithOp::BitAnd => bitwise(" & "),
            ArithOp::BitOr => bitwise(" | "),
            ArithOp::Xor => bitwise(" xor "),
        };
        (level, self.infix((left, a), sign, (right, b)))
    }

    fn comprehension(&mut self, inner: &'a Comprehension) -> String {
        let item = self.at(Level::Choice, &inner.item);
        let loops = inner.loops.iter().map(|each| {
            let pattern = self.pattern(&each.pattern);
            format!("{pattern} in {}", self.at(Level::Or, &each.list))
        });
        let loops = Vec::from_iter(loops).join(", ");
        match &inner.guard {
            Some(guard) => format!("[{item} for {loops} if {}]", self.at(Level::Or, guard)),
            None => format!("[{item} for {loops}]"),
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Slot(slot) => self.local(*slot),
            Pattern::Tuple(fields) => {
                format!("({})", Vec::from_iter(fields.iter().map(|f| self.pattern(f))).join(", "))
            }
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr]) -> String {
        let arguments = match (builtin, &arguments[0].kind) {
            (Builtin::Min | Builtin::Max, ExprKind::List(items)) if items.len() > 1 => items,
            _ => arguments,
        };
        format!("{}({})", self.built_in_name(builtin.name()), self.commas(arguments))
    }

    fn built_in_name(&self, name: &str) -> String {
        if self.rules_define(name, true) { format!("builtin.{name}") } else { name.to_owned() }
    }

    fn call(&mut self, function: &'a Function, arguments: &'a [Expr]) -> String {
        let name = match function.origin {
            Origin::Constant => return function.name.clone(),
            Origin::Rules => function.name.clone(),
            Origin::Prelude => self.built_in_name(&function.name),
            Origin::Claim => self.define(function, arguments.len()),
        };
        match arguments {
            [list, item]
                if name == "count"
                    && let Some(letter) = self.letter(item) =>
            {
                format!("{name}({}, {letter})", self.at(Level::Choice, list))
            }
            _ => format!("{name}({})", self.commas(arguments)),
        }
    }

    /// A constant as a character, if it is a visible one in the alphabet of a variable.
    fn letter(&self, expr: &Expr) -> Option<String> {
        let ExprKind::Const(value) = &expr.kind else { return None };
        let letter = value.to_char().filter(char::is_ascii_graphic)?;
        let mut texts = self.rules.variables.iter().filter_map(|each| each.declared.text());
        texts
            .any(|(Text::String(alphabet) | Text::Rows(alphabet))| alphabet.contains(letter))
            .then(|| quoted(letter))
    }

    /// Adds a `let` for the function unless there is one, under a name that hides nothing.
    fn define(&mut self, function: &'a Function, arity: usize) -> String {
        let known = self.defined.iter().find(|known| (known.0, known.1) == (function, arity));
        if let Some((_, _, name)) = known {
            return name.clone();
        }
        let is_free = |name: &String| {
            !self.rules_define(name, true)
                && !RESERVED.contains(&name.as_str())
                && !is_built_in(name)
                && name != "ratio"
                && self.defined.iter().all(|(_, _, other)| other != name)
        };
        let numbered = (2..).map(|number| format!("{}{number}", function.name));
        let mut names = [function.name.clone()].into_iter().chain(numbered);
        let name = names.find(is_free).expect("the names never run out");
        self.defined.push((function, arity, name.clone()));
        let outer = std::mem::replace(&mut self.current, name.clone());
        let body = self.at(Level::Choice, &function.body);
        self.current = outer;
        let arguments = Vec::from_iter((0..arity).map(|slot| self.local(slot))).join(", ");
        self.definitions += &format!("let {name}({arguments}) = {body}; ");
        name
    }

    fn rules_define(&self, name: &str, is_function: bool) -> bool {
        self.rules.definitions.iter().any(|each| each.is_called(name, is_function))
    }

    fn variable(&self, at: usize) -> &str {
        let variables = &self.rules.variables;
        variables.get(at).map_or_else(|| QUERY_NAMES[at - variables.len()].0, |each| &each.name)
    }

    /// Each slot has its own name, which is no variable's or constant's, so nothing is hidden.
    fn local(&self, slot: usize) -> String {
        let letters = ["x", "y", "z", "u", "v", "w"].map(str::to_owned);
        let names = letters.into_iter().chain((1..).map(|number| format!("x{number}")));
        let mut free = names.filter(|name| {
            self.rules.variables.iter().all(|each| each.name != *name)
                && !self.rules_define(name, false)
        });
        free.nth(slot).expect("the names never run out")
    }
}

fn relation(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Eq => " == ",
        CompareOp::Ne => " != ",
        CompareOp::Lt => " < ",
        CompareOp::Le => " <= ",
        CompareOp::Gt => " > ",
        CompareOp::Ge => " >= ",
    }
}
