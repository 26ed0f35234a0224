//! The ways in: rules, and the claims, queries and bindings that are read against them.

use super::ExprKind;
use super::checker::{self, Checker};
use super::parser::Parser;
use super::{Claim, Domain, Expr, Interpreter, Rules, Traits, Type};
use crate::budget::Budget;
use crate::error::{Result, Source};
use crate::exact::Int;

/// What a query may name besides the variables. They follow those in its setting, in this order.
pub const QUERY_NAMES: [(&str, Type); 4] =
    [("win", Type::Bool), ("lose", Type::Bool), ("draw", Type::Bool), ("grundy", Type::Int)];

impl Rules {
    /// Checks and lowers `text`, which messages call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Source::new(name, text);
        let mut parser = Parser::new(&source)?;
        let statements = parser.statements()?;
        let empty = Self {
            description: opening_comment(&source.text),
            source,
            variables: Vec::new(),
            state: Vec::new(),
            conditions: Vec::new(),
            given: Vec::new(),
            endings: Vec::new(),
            goal: None,
            moves: Vec::new(),
            claims: Vec::new(),
            misere: false,
            solo: false,
            ask: None,
            format: None,
            traits: Traits::default(),
            warnings: parser.warnings,
            definitions: Vec::new(),
        };
        checker::lower(empty, statements)
    }

    /// A claim about these rules, such as `lose iff n % 3 == 0`.
    pub fn claim(&self, text: &str) -> Result<Claim> {
        let mut parser = Parser::new(&Source::new("claim", text))?;
        let written = parser.lone_claim()?;
        parser.finish()?;
        let claim = checker::lone_claim(self, &written)?;
        self.check_quantity(claim.quantity()).map_err(|error| error.at(&claim.span))?;
        Ok(claim)
    }

    /// An expression of type `ty` over the variables and the [`QUERY_NAMES`].
    pub fn query(&self, name: &str, text: &str, ty: &Type) -> Result<Expr> {
        let mut parser = Parser::new(&Source::new(name, text))?;
        parser.allow_outcome_names();
        let written = parser.expression()?;
        parser.finish()?;
        let extras = QUERY_NAMES;
        self.checker().with_extras(&extras).impartial(&written, ty)
    }

    /// The right side of a binding, for a variable of this domain.
    /// For an integer variable it may also be a range or a list.
    /// Quotes are allowed only for the domain of a variable that is declared with characters.
    pub fn binding(&self, name: &str, text: &str, domain: &Domain) -> Result<Expr> {
        let mut parser = Parser::new(&Source::new(name, text))?;
        if !self
            .variables
            .iter()
            .any(|each| each.domain == *domain && each.declared.has_characters())
        {
            parser.forbid_quotes()?;
        }
        parser.allow_caret_powers();
        let written = parser.bare_list()?;
        parser.finish()?;
        self.checker().binding(&written, domain)
    }

    fn checker(&self) -> Checker<'_> {
        Checker::new(&self.variables, &self.definitions)
    }
}

/// The value of an expression without names, such as `1e9+7` or `10^18`.
pub fn constant(name: &str, text: &str, budget: &Budget) -> Result<Int> {
    let mut parser = Parser::new(&Source::new(name, text))?;
    parser.forbid_quotes()?;
    parser.allow_caret_powers();
    let written = parser.expression()?;
    parser.finish()?;
    let expr = Checker::new(&[], &[]).impartial(&written, &Type::Int)?;
    Ok(Interpreter::new(budget).eval(&expr, &[])?.int().clone())
}

fn opening_comment(text: &str) -> String {
    let lines = text.lines().map(str::trim).skip_while(|line| line.is_empty());
    let comments = lines.map_while(|line| line.strip_prefix(['#', '＃']));
    comments.map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
}

impl Expr {
    /// A call of a function of the prelude, which gives a value of the type `ty`.
    pub fn prelude(name: &str, arguments: impl IntoIterator<Item = Self>, ty: &Type) -> Self {
        let arguments = Vec::from_iter(arguments);
        let names = &["a", "b", "c"][..arguments.len()];
        let types = Vec::from_iter(
            names.iter().zip(&arguments).map(|(&name, each)| (name, each.ty.clone())),
        );
        let source = Source::new("formula", &format!("{name}({})", names.join(", ")));
        let written = Parser::new(&source).and_then(|mut parser| parser.expression());
        let checker = || Checker::new(&[], &[]).with_extras(&types);
        match written.and_then(|written| checker().impartial(&written, ty)).map(|call| call.kind) {
            Ok(ExprKind::Call(function, _)) => Self::call(&function, arguments),
            _ => unreachable!("the prelude has `{name}` for these types"),
        }
    }
}
