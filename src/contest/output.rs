//! Evaluates the `output` lines for one case.

use std::fmt::Write;
use std::ops::Range;

use super::solver::{Case, Question};
use crate::budget::Budget;
use crate::data::format::Layout;
use crate::error::{Error, Result, abridged};
use crate::exact::{Format, Int};
use crate::plan::{Answer, LISTED_MOVES, Want};
use crate::rules::format::{Extra, Print, Style};
use crate::rules::{Builtin, Effect, Expr, ExprKind, Interpreter, Position, Quantity, Value};
use crate::search::PartMove;
use crate::value::GameValue;

/// The output of one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Printed {
    pub text: String,
    /// Where in the text each `decimal` stands, and how many decimals it has.
    pub decimals: Vec<(Range<usize>, usize)>,
}

/// Why a case cannot be printed.
pub enum Stop {
    Lacks(Question),
    Fails(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fails(error)
    }
}

pub struct Printer<'a> {
    pub layout: &'a Layout,
    pub interpreter: Interpreter,
}

impl Case<'_> {
    pub(super) fn need(&self, question: Question) -> Result<&Answer, Stop> {
        self.answer(&question).ok_or(Stop::Lacks(question))
    }

    fn value(&self, quantity: Quantity) -> Result<&GameValue, Stop> {
        Ok(&self.need(Question::exact(quantity, Want::Value))?.value)
    }
}

impl<'a> Printer<'a> {
    pub fn new(layout: &'a Layout, budget: &Budget) -> Self {
        Self { layout, interpreter: Interpreter::new(budget) }
    }

    /// The question whose answer holds `best`.
    pub fn best_move(&self) -> Question {
        Question::exact(self.layout.rules.own_quantity(), Want::BestMove)
    }

    pub fn print(&mut self, case: &Case) -> Result<Printed, Stop> {
        let mut printed = Printed::default();
        for output in &self.layout.format().outputs {
            if let Some(guard) = &output.guard
                && !self.evaluate(guard, case)?.is_true()
            {
                continue;
            }
            for (at, item) in output.items.iter().enumerate() {
                printed.text.extend((at > 0).then_some(' '));
                self.item(item, case, &mut printed)?;
            }
            printed.text.push('\n');
        }
        Ok(printed)
    }

    fn item(&mut self, item: &Print, case: &Case, printed: &mut Printed) -> Result<(), Stop> {
        match item {
            Print::Value(expr, style) => {
                let value = self.evaluate(expr, case)?;
                write(&value, style, &mut printed.text).map_err(|error| error.at(&expr.span))?;
            }
            Print::Answer(quantity, span) => {
                let text = case.value(*quantity)?.show(&Format::Exact);
                printed.text += &text.map_err(|error| error.at(span))?;
            }
            Print::Decimal(number, written) => {
                let count = self.evaluate(written, case)?;
                let digits = u32::try_from(count.int()).map_err(|_| {
                    Error::input(format!("there cannot be {} decimals", shown(&count)))
                });
                let format = digits.and_then(Format::digits).map_err(|e| e.at(&written.span))?;
                let first = printed.text.len();
                printed.text += &self.fraction(number, &format, case)?;
                if let Format::Digits(digits) = format {
                    printed.decimals.push((first..printed.text.len(), digits));
                }
            }
            Print::Residue(number, written) => {
                let modulus = self.evaluate(written, case)?.int().clone();
                let format = Format::modulo(modulus).map_err(|error| error.at(&written.span))?;
                printed.text += &self.fraction(number, &format, case)?;
            }
            Print::If(condition, then, otherwise) => {
                let holds = self.evaluate(condition, case)?.is_true();
                self.item(if holds { then } else { otherwise }, case, printed)?;
            }
            Print::Joined(first, second) => {
                self.item(first, case, printed)?;
                self.item(second, case, printed)?;
            }
        }
        Ok(())
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, case: &Case) -> Result<Value, Stop> {
        let mut named = Vec::new();
        expr.walk(&mut |node| match node.kind {
            ExprKind::Var(at) if at >= case.record.len() => named.push(at),
            _ => {}
        });
        let Some(&last) = named.iter().max() else {
            return Ok(self.interpreter.eval(expr, case.record)?);
        };
        let mut record = case.record.clone();
        record.resize(last + 1, Value::Bool(false));
        let mut undefined = Vec::new();
        for at in named {
            match self.extra(self.extra_at(at), case)? {
                Ok(value) => record[at] = value,
                Err(reason) => undefined.push((at, reason)),
            }
        }
        if undefined.is_empty() {
            return Ok(self.interpreter.eval(expr, &record)?);
        }
        Ok(self.evaluate_around(expr, &record, &undefined, case)?)
    }

    fn extra_at(&self, at: usize) -> &'a Extra {
        &self.layout.format().extras[at - self.layout.rules.variables.len()]
    }

    /// A name without a value is an error only if evaluation reaches it, as `best` is not reached
    /// in `win and best == 0`. So each becomes an expression that fails in its place.
    fn evaluate_around(
        &mut self,
        expr: &Expr,
        record: &[Value],
        undefined: &[(usize, Error)],
        case: &Case,
    ) -> Result<Value> {
        let is_winning_moves = |list: &Expr| {
            matches!(list.kind, ExprKind::Var(at)
                if at >= case.record.len() && *self.extra_at(at) == Extra::WinningMoves)
        };
        let answer = case.answer(&Question::exact(Quantity::Outcome, Want::WinningMoves));
        let winning = answer.and_then(|answer| answer.winning.as_ref());
        let counted = expr.clone().map(&mut |node| match (&node.kind, winning) {
            (ExprKind::Builtin(Builtin::Len, list), Some((count, _)))
                if is_winning_moves(&list[0]) =>
            {
                Expr::int(count.clone())
            }
            _ => node,
        });
        let mut reasons = Vec::new();
        let guarded = counted.map(&mut |node| {
            let missing = undefined.iter().find(|(at, _)| node.kind == ExprKind::Var(*at));
            let Some((_, reason)) = missing else { return node };
            reasons.push(reason.clone().at(&node.span));
            let index = Expr { span: node.span.clone(), ..Expr::int(0) };
            Expr { kind: Expr::list([]).item(index).kind, ..node }
        });
        self.interpreter.eval(&guarded, record).map_err(|error| {
            reasons.into_iter().find(|reason| reason.place() == error.place()).unwrap_or(error)
        })
    }

    /// The value of a name, or why it has none in this case.
    fn extra(&self, extra: &Extra, case: &Case) -> Result<Result<Value>, Stop> {
        Ok(match extra {
            Extra::Input(_) => unreachable!("the record holds the input's names"),
            Extra::Case => Ok(Value::Int(case.number.into())),
            Extra::Is(outcome) => {
                Ok(Value::Bool(case.value(Quantity::Outcome)?.outcome() == Some(*outcome)))
            }
            Extra::Finite(quantity) => Ok(Value::Bool(!matches!(
                case.value(*quantity)?,
                GameValue::None | GameValue::Infinite
            ))),
            Extra::Value(quantity) => as_value(case.value(*quantity)?, extra.name()),
            Extra::Best => {
                let answer = case.need(self.best_move())?;
                match &answer.best {
                    Some(best) => self.after(best, &answer.parts),
                    None if answer.details.iter().any(|(heading, _)| *heading == "Best move") => {
                        Err(Error::out_of_reach("the law gives the value, but not the move"))
                    }
                    None => Err(Error::input("there is no move, so `best` has no value")
                        .help("print it only `if win`")),
                }
            }
            Extra::WinningMoves => {
                let answer = case.need(Question::exact(Quantity::Outcome, Want::WinningMoves))?;
                self.winning_moves(answer)
            }
        })
    }

    /// In ascending order, so that it does not matter which method found them.
    fn winning_moves(&self, answer: &Answer) -> Result<Value> {
        let all = answer.winning.as_ref().filter(|(count, listed)| *count == listed.len().into());
        let Some((_, listed)) = all else {
            return Err(Error::out_of_reach(format!(
                "there are more than {LISTED_MOVES} winning moves, so only their number is known"
            )));
        };
        let positions = listed.iter().map(|found| self.after(found, &answer.parts));
        let mut positions = positions.collect::<Result<Vec<_>>>()?;
        positions.sort();
        Ok(Value::list(positions))
    }

    /// The position after a move, or in a sum the list of the parts.
    fn after(&self, found: &PartMove, parts: &[Position]) -> Result<Value> {
        let one = |position: &Position| match &position[..] {
            [only] => only.clone(),
            fields => Value::tuple(fields.to_vec()),
        };
        let is_sum = !self.layout.format().parts.is_empty();
        let reason = match (&found.action.effect, found.result(parts).as_deref()) {
            (Effect::Split(_), _) if self.layout.rules.traits.splits_into_copies => {
                "may split into too many copies to list"
            }
            (_, Some(after)) if is_sum => return Ok(Value::list(after.iter().map(one).collect())),
            (_, Some([only])) => return Ok(one(only)),
            (Effect::Random(_), _) => "is left to chance",
            (Effect::End(..), _) => "ends the game",
            _ => "splits the position",
        };
        Err(Error::input(format!("the move {reason}, so there is no position to print")))
    }
}

fn as_value(value: &GameValue, name: &str) -> Result<Value> {
    let integer = value.number().filter(|number| number.denominator().is_one());
    match (value, integer) {
        (_, Some(integer)) => Ok(Value::Int(integer.numerator().clone())),
        (GameValue::Outcome(outcome), _) => Ok(Value::text(&outcome.to_string())),
        (GameValue::Pair(both), _) => Ok(Value::tuple(both.clone().map(Value::Int).into())),
        _ => Err(no_number(value, name, "an integer")),
    }
}

/// The error for a value that is not what an expression can use.
pub(super) fn no_number(value: &GameValue, name: &str, wanted: &str) -> Error {
    let error = Error::input(format!("`{name}` is {}, which is not {wanted}", shown(value)));
    error.help(match value {
        GameValue::None | GameValue::Infinite => "use it only `if finite`",
        _ => "calculate with a fraction inside `decimal` or `residue`",
    })
}

fn shown(value: &impl ToString) -> String {
    abridged(&value.to_string(), 40)
}

fn write(value: &Value, style: &Style, text: &mut String) -> Result<()> {
    match value {
        Value::Int(_) if *style == Style::Char => text.push(character(value.int())?),
        Value::Int(_) | Value::Bool(_) => drop(write!(text, "{value}")),
        Value::List(items) | Value::Tuple(items) => {
            let separator = match style {
                Style::List(item) if **item == Style::Char => "",
                Style::List(item) if **item == Style::string() => "\n",
                _ => " ",
            };
            for (at, item) in items.iter().enumerate() {
                text.push_str(if at == 0 { "" } else { separator });
                write(item, style.part(at), text)?;
            }
        }
    }
    Ok(())
}

fn character(code: &Int) -> Result<char> {
    let character = u32::try_from(code).ok().and_then(char::from_u32);
    character.ok_or_else(|| {
        Error::input(format!("this text holds {}, which is no character", shown(code)))
    })
}
