//! The names that an `output` line may use besides the input's: values, and moves.

use super::best::{each_part, moves};
use super::submission::Main;
use super::{Exported, Returns};
use crate::budget::Budget;
use crate::error::{Advice, Error, Result};
use crate::exact::{Int, Interval};
use crate::export::code::Language::{self, *};
use crate::export::code::Level;
use crate::export::formula::sign;
use crate::export::translate::{Code, Shape, Translator};
use crate::rules::format::{Extra, Format, Fraction, Print};
use crate::rules::{
    Builtin, CompareOp, Expr, ExprKind, Interpreter, Outcome, Quantity, Rules, Value,
};

/// The extras that these expressions name, with their places.
fn named<'a, 'b>(
    rules: &Rules,
    format: &'a Format,
    all: impl Iterator<Item = &'b Expr>,
) -> Vec<(usize, &'a Extra)> {
    let all = Vec::from_iter(all);
    let extras = (rules.variables.len()..).zip(&format.extras);
    extras.filter(|(at, _)| all.iter().any(|expr| expr.mentions(*at))).collect()
}

/// Whether the output names a move, for which every move is tried.
pub fn needs_moves(rules: &Rules, format: &Format) -> Result<bool> {
    let extras = named(rules, format, format.output_expressions().into_iter());
    let Some((_, extra)) =
        extras.iter().find(|(_, extra)| matches!(extra, Extra::Best | Extra::WinningMoves))
    else {
        return Ok(false);
    };
    let obstacles = [
        (rules.traits.chance, "chance"),
        (rules.traits.splits, "`split`"),
        (rules.traits.ending_moves, "a move that ends the game"),
        (matches!(rules.own_quantity(), Quantity::Length | Quantity::Scores), "this `ask`"),
    ];
    match obstacles.iter().find(|(applies, _)| *applies) {
        Some((_, what)) => {
            Err(Error::out_of_reach(format!("`{}` cannot be exported with {what}", extra.name())))
        }
        None => Ok(true),
    }
}

/// The modulus of a `residue`, if a function must be made for it: without Python's fractions,
/// a chance has a residue only if it is computed as one.
pub fn own_modulus(
    rules: &Rules,
    language: Language,
    modulus: &Expr,
    budget: &Budget,
) -> Result<Option<Int>> {
    if language == Python || !rules.traits.chance {
        return Ok(None);
    }
    let is_constant = !modulus.contains(|kind| matches!(kind, ExprKind::Var(_)));
    let value = is_constant.then(|| Interpreter::new(budget).eval(modulus, &[])).transpose()?;
    match value {
        Some(Value::Int(modulus)) if modulus > Int::ONE => Ok(Some(modulus)),
        _ => Err(Error::out_of_reach("with chance, this modulus must be a constant above 1")
            .at(&modulus.span)
            .advise(Advice::Python)),
    }
}

fn quantities(number: &Fraction, all: &mut Vec<Quantity>) {
    match number {
        Fraction::Int(_) => {}
        Fraction::Answer(quantity, _) => all.push(*quantity),
        Fraction::Arith(_, a, b, _) => [a, b].iter().for_each(|each| quantities(each, all)),
    }
}

/// The functions that the output needs: each a quantity, perhaps modulo a number.
pub fn sources(
    rules: &Rules,
    format: &Format,
    language: Language,
    budget: &Budget,
) -> Result<Vec<(Quantity, Option<Int>)>> {
    let (mut plain, mut all) = (Vec::new(), Vec::new());
    for (_, extra) in named(rules, format, format.output_expressions().into_iter()) {
        plain.extend(match extra {
            Extra::Input(_) | Extra::Case => None,
            Extra::Is(_) | Extra::WinningMoves => Some(Quantity::Outcome),
            Extra::Value(quantity) | Extra::Finite(quantity) => Some(*quantity),
            Extra::Best => Some(rules.own_quantity()),
        });
    }
    let mut waiting = Vec::from_iter(format.outputs.iter().flat_map(|output| &output.items));
    while let Some(item) = waiting.pop() {
        match item {
            Print::Value(..) => {}
            Print::Answer(quantity, _) => plain.push(*quantity),
            Print::Decimal(number, _) => quantities(number, &mut plain),
            Print::Residue(number, modulus) => {
                let mut own = Vec::new();
                quantities(number, &mut own);
                let modulus = if own.is_empty() {
                    None
                } else {
                    own_modulus(rules, language, modulus, budget)?
                };
                all.extend(own.into_iter().map(|quantity| (quantity, modulus.clone())));
            }
            Print::If(_, a, b) | Print::Joined(a, b) => waiting.extend([&**a, &**b]),
        }
    }
    all.extend(plain.into_iter().map(|quantity| (quantity, None)));
    let is_sum = !format.parts.is_empty();
    let has_grundy = is_sum || all.contains(&(Quantity::Grundy, None));
    for (quantity, _) in &mut all {
        match *quantity {
            Quantity::Outcome | Quantity::Grundy if has_grundy && rules.has_grundy() => {
                *quantity = Quantity::Grundy
            }
            _ if is_sum => {
                return Err(Error::out_of_reach(
                    "a sum can be exported only by the Grundy values of its parts",
                ));
            }
            Quantity::Outcome if rules.traits.scored => *quantity = Quantity::Score,
            Quantity::Scores => return Err(Error::out_of_reach("`scores` cannot be exported")),
            _ => {}
        }
    }
    all.sort_by_key(|(quantity, modulus)| (*quantity as usize, modulus.clone()));
    all.dedup();
    Ok(all)
}

/// The result of each function for one case.
pub struct Answers<'a> {
    pub main: &'a Main<'a>,
    results: Vec<Code>,
}

impl<'a> Answers<'a> {
    pub fn new(
        main: &'a Main<'a>,
        body: &mut Translator,
        strings: Vec<(usize, String)>,
    ) -> Result<Self> {
        let mut results = Vec::new();
        for function in main.functions {
            let result = match main.format.parts.is_empty() {
                true => function.call(body, main.rules(), &strings),
                false => body.folded(Builtin::Nimsum, &mut |body, take| {
                    each_part(main, body, &mut |body, _, count| {
                        let value = function.call(body, main.rules(), &strings);
                        take(body, value, count)
                    })
                })?,
            };
            results.push(match function.returns {
                Returns::Real => body.real("result", result.text.text),
                _ => body.named("result", result),
            });
        }
        Ok(Self { main, results })
    }

    /// The function that gives a quantity, or that an outcome follows from, and its result.
    pub fn result(&self, quantity: Quantity, modulus: Option<&Int>) -> (&Exported, Code) {
        let gives = |function: &Exported| {
            let follows = matches!(function.quantity, Quantity::Grundy | Quantity::Score);
            (function.quantity == quantity || quantity == Quantity::Outcome && follows)
                && function.modulus.as_ref() == modulus
        };
        let at =
            self.main.functions.iter().position(gives).expect("a function for all that is named");
        (&self.main.functions[at], self.results[at].clone())
    }

    fn is(&self, body: &mut Translator, wanted: Outcome) -> Result<Code> {
        let language = body.language;
        let (function, result) = self.result(Quantity::Outcome, None);
        let wins = match function.returns {
            Returns::Wins => result,
            _ if function.quantity == Quantity::Grundy => {
                body.compare(CompareOp::Ne, result, language.small(0))?
            }
            _ => {
                let op = [CompareOp::Lt, CompareOp::Eq, CompareOp::Gt][(sign(wanted) + 1) as usize];
                return body.compare(op, result, language.small(0));
            }
        };
        Ok(match wanted {
            Outcome::Win => wins,
            Outcome::Draw => language.truth(false),
            Outcome::Lose => body.not(&wins),
        })
    }

    /// What `-q` prints of a quantity: how to read it, and its value.
    pub fn shown(&self, body: &mut Translator, quantity: Quantity) -> Result<(Returns, Code)> {
        let (function, result) = self.result(quantity, None);
        match quantity {
            Quantity::Outcome if function.quantity == Quantity::Grundy => {
                Ok((Returns::Wins, self.is(body, Outcome::Win)?))
            }
            Quantity::Outcome if function.quantity == Quantity::Score => {
                Ok((Returns::Outcome, result))
            }
            _ => Ok((function.returns.clone(), result)),
        }
    }

    /// A quantity as an integer. The program stops where it is used and is none.
    pub fn integer(&self, body: &mut Translator, quantity: Quantity) -> Result<Code> {
        let (function, result) = self.result(quantity, None);
        match function.returns {
            Returns::Real if body.language == Python => {
                Ok(body.call("whole", vec![result], Shape::Int(Interval::ALL)))
            }
            Returns::Real => Err(inexact(quantity)),
            Returns::Length => Ok(body.natural(result)),
            _ => Ok(result),
        }
    }

    /// Gives a value to each extra that these expressions name.
    pub fn prepare<'b>(
        &self,
        body: &mut Translator,
        all: impl Iterator<Item = &'b Expr>,
    ) -> Result<()> {
        let language = body.language;
        for (at, extra) in named(self.main.rules(), self.main.format, all) {
            body.setting[at] = match extra {
                Extra::Input(_) | Extra::Case => continue,
                Extra::Is(outcome) => self.is(body, *outcome)?,
                Extra::Value(Quantity::Outcome) => {
                    let word = |body: &mut Translator, word| {
                        body.expression(&Expr::value(&Value::text(word)))
                    };
                    let (wins, loses) =
                        (self.is(body, Outcome::Win)?, self.is(body, Outcome::Lose)?);
                    let text = body.choose(&wins, &mut |body| word(body, "win"), &mut |body| {
                        body.choose(&loses, &mut |body| word(body, "lose"), &mut |body| {
                            word(body, "draw")
                        })
                    })?;
                    body.named("word", text)
                }
                Extra::Value(quantity) => self.integer(body, *quantity)?,
                Extra::Finite(quantity) => match self.result(*quantity, None) {
                    (Exported { returns: Returns::Length, .. }, length) => {
                        body.compare(CompareOp::Ge, length, language.small(0))?
                    }
                    (Exported { returns: Returns::Real, .. }, value) => {
                        let infinity = language.pick("INFINITY", "math.inf", "f64::INFINITY");
                        Code::new(
                            format!("{} != {infinity}", value.text.text),
                            Level::Comparison,
                            Shape::Bool(None),
                        )
                    }
                    _ => language.truth(true),
                },
                Extra::Best => {
                    let found = moves(self, body, true)?;
                    body.item(found, language.small(0))
                }
                Extra::WinningMoves => {
                    let found = moves(self, body, false)?;
                    let sorted = body.call(
                        language.pick("sorted_copy", "sorted", "sorted_copy"),
                        vec![found.clone()],
                        found.shape.clone(),
                    );
                    let distinct = body.call("distinct", vec![sorted], found.shape);
                    body.named("winning", distinct)
                }
            };
        }
        Ok(())
    }
}

pub fn inexact(quantity: Quantity) -> Error {
    let name = quantity.name();
    Error::out_of_reach(format!("in this language `{name}` is not an exact fraction"))
        .help(format!("print `decimal({name}, 9)` or `residue({name}, 998244353)`"))
        .advise(Advice::Python)
}
