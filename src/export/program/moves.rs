//! The moves of a position, as loops that show each legal one to a writer.

use super::arguments::{legality, within};
use crate::error::Result;
use crate::exact::Interval;
use crate::export::translate::{Code, Shape, Translator};
use crate::rules::{ArithOp, Builtin, CompareOp, Expr, ExprKind, MoveResult, Outcome, Rules, Type};

/// What happens in a legal move, or in one branch of a move of chance.
pub enum Step {
    /// To these values of the state variables.
    Go {
        to: Vec<Code>,
        is_again: bool,
        score: Code,
    },
    End(Outcome, Code),
    /// One of the parts of a split. [`Step::Split`] follows the last.
    Part(Vec<Code>),
    Split,
    /// A move of chance begins, and its branches follow.
    Random,
}

/// A weight and the total of its `random`, for each that a step stands in.
pub type Shares = Vec<(Code, Code)>;

pub type Writer<'a> = &'a mut dyn FnMut(&mut Translator, Step, &Shares) -> Result<()>;

pub struct Moves<'a> {
    pub rules: &'a Rules,
    /// The legal values of each state variable.
    pub declared: Vec<Shape>,
    /// A move to a position with a larger number stops the program.
    pub limit: Option<u64>,
}

/// Stops the program if a value of this declared shape has a number beyond the limit.
pub fn confine(
    body: &mut Translator,
    value: &Code,
    declared: &Shape,
    limit: Option<u64>,
) -> Result<()> {
    let Some(most) = limit else { return Ok(()) };
    match (&value.shape, declared) {
        (Shape::Int(range), Shape::Int(legal)) => {
            let range = range.meet(legal).unwrap_or(Interval::point(0));
            let most = i128::from(most);
            for (op, end) in [(CompareOp::Le, most), (CompareOp::Ge, -most)] {
                let side =
                    if end > 0 { within(limit).downwards() } else { within(limit).upwards() };
                if side.hull(&range) != side {
                    let fits = body.compare(op, value.clone(), body.language.integer(end)?)?;
                    body.require(&fits, "a number is too large");
                }
            }
            Ok(())
        }
        (Shape::List(..), Shape::List(declared, _)) => {
            body.walk(value.clone(), &mut |body, item, _| confine(body, &item, declared, limit))
        }
        (Shape::Tuple(_), Shape::Tuple(fields)) => {
            fields.iter().enumerate().try_for_each(|(at, declared)| {
                let field = body.field(value, at);
                confine(body, &field, declared, limit)
            })
        }
        _ => Ok(()),
    }
}

fn expressions(result: &MoveResult) -> Vec<&Expr> {
    result.parts().into_iter().flat_map(MoveResult::own_expressions).collect()
}

impl Moves<'_> {
    /// End lines are not consulted.
    pub fn write(&self, body: &mut Translator, writer: Writer) -> Result<()> {
        for line in &self.rules.moves {
            body.loops(
                &line.loops,
                line.guard.as_ref(),
                &expressions(&line.result),
                &mut |body, _| self.result(body, &line.result, &Vec::new(), writer),
            )?;
        }
        Ok(())
    }

    fn result(
        &self,
        body: &mut Translator,
        result: &MoveResult,
        shares: &Shares,
        writer: Writer,
    ) -> Result<()> {
        let language = body.language;
        let score = |body: &mut Translator, score: &Option<Expr>| {
            let score =
                score.as_ref().map_or(Ok(language.small(0)), |score| body.expression(score))?;
            Result::Ok(body.narrowed(score))
        };
        match result {
            MoveResult::End(outcome, points) => {
                let points = score(body, points)?;
                writer(body, Step::End(*outcome, points), shares)
            }
            MoveResult::If { condition, then, otherwise } => {
                let test = body.expression(condition)?;
                body.branch(&test, |body, truth| {
                    self.result(body, if truth { then } else { otherwise }, shares, writer)
                })
            }
            MoveResult::Go { position, again, score: points } => {
                // A field is not narrowed until it is known to be legal.
                let values = match &position.kind {
                    ExprKind::Tuple(fields) if self.rules.state.len() > 1 => {
                        body.expressions(fields)?
                    }
                    _ => {
                        let position = body.expression(position)?;
                        self.fields(body, position)
                    }
                };
                let (values, mut is_legal) = self.tested(body, values)?;
                if !shares.is_empty() {
                    body.require(&is_legal, "chance leads to an illegal position");
                    is_legal = language.truth(true);
                }
                body.when(&is_legal, |body| {
                    let (to, score) = (self.stored(body, &values)?, score(body, points)?);
                    writer(
                        body,
                        Step::Go { to, is_again: *again || self.rules.solo, score },
                        shares,
                    )
                })
            }
            MoveResult::Split(list) => {
                let parts = parts(body, list)?;
                let parts = body.named("parts", parts);
                let are_legal = body.folded(Builtin::All, &mut |body, take| {
                    body.walk(parts.clone(), &mut |body, part, count| {
                        let values = self.fields(body, part);
                        let is_legal = self.tested(body, values)?.1;
                        take(body, is_legal, count)
                    })
                })?;
                body.when(&are_legal, |body| {
                    body.walk(parts.clone(), &mut |body, part, _| {
                        let values = self.fields(body, part);
                        let part = self.stored(body, &values)?;
                        writer(body, Step::Part(part), shares)
                    })?;
                    writer(body, Step::Split, shares)
                })
            }
            MoveResult::Random { loops, weight, result } => {
                let users = [Vec::from_iter(weight), expressions(result)].concat();
                let weight = |body: &mut Translator| {
                    let weight =
                        weight.as_ref().map_or(Ok(language.small(1)), |e| body.expression(e))?;
                    Result::Ok(body.natural(weight))
                };
                let total = body.folded(Builtin::Sum, &mut |body, take| {
                    body.loops(loops, None, &users, &mut |body, count| {
                        let weight = weight(body)?;
                        take(body, weight, count)
                    })
                })?;
                let total = body.narrowed(total);
                let total = body.named("total", total);
                let has_weight = body.compare(CompareOp::Gt, total.clone(), language.small(0))?;
                body.require(&has_weight, "chance has nothing to pick");
                if shares.is_empty() {
                    writer(body, Step::Random, shares)?;
                }
                body.loops(loops, None, &users, &mut |body, _| {
                    let weight = weight(body)?;
                    let weight = body.narrowed(weight);
                    let weight = body.named("weight", weight);
                    let is_possible =
                        body.compare(CompareOp::Gt, weight.clone(), language.small(0))?;
                    let shares = [shares.clone(), vec![(weight, total.clone())]].concat();
                    body.when(&is_possible, |body| self.result(body, result, &shares, writer))
                })
            }
        }
    }

    /// The value of each state variable in a position.
    fn fields(&self, body: &mut Translator, position: Code) -> Vec<Code> {
        if self.rules.state.len() == 1 {
            return vec![position];
        }
        let position = body.named("next", position);
        (0..self.rules.state.len()).map(|at| body.field(&position, at)).collect()
    }

    /// The values under names, and whether they are a legal position.
    fn tested(&self, body: &mut Translator, values: Vec<Code>) -> Result<(Vec<Code>, Code)> {
        let before = body.setting.clone();
        let mut named = Vec::new();
        for ((&at, value), declared) in self.rules.state.iter().zip(values).zip(&self.declared) {
            let value = body.converted(value, declared)?;
            named.push(body.named(&format!("new_{}", self.rules.variables[at].name), value));
            body.setting[at] = named[named.len() - 1].clone();
        }
        let is_changed = |at: &usize| body.setting[*at].text.text != before[*at].text.text;
        let changed = Vec::from_iter(self.rules.state.iter().copied().filter(is_changed));
        let is_legal = legality(body, self.rules, &|at| changed.contains(&at));
        body.setting = before;
        Ok((named, is_legal?))
    }

    fn stored(&self, body: &mut Translator, values: &[Code]) -> Result<Vec<Code>> {
        let store = |(value, declared): (&Code, &Shape)| {
            let value = body.converted(value.clone(), declared)?;
            confine(body, &value, declared, self.limit)?;
            Ok(body.narrowed(value))
        };
        values.iter().zip(&self.declared).map(store).collect()
    }
}

/// The parts of a split, with at most two copies from each `repeat`, since pairs cancel.
fn parts(body: &mut Translator, list: &Expr) -> Result<Code> {
    let language = body.language;
    match &list.kind {
        _ if !list.has_copies() || list.ty.item() == Type::Never => body.expression(list),
        ExprKind::Concat(a, b) => {
            let (a, b) = (parts(body, a)?, parts(body, b)?);
            body.concat(a, b)
        }
        ExprKind::If(condition, then, otherwise) => {
            let test = body.expression(condition)?;
            body.choose(&test, &mut |body| parts(body, then), &mut |body| parts(body, otherwise))
        }
        ExprKind::Call(function, arguments) => {
            body.inlined(function, arguments, |body| parts(body, &function.body))
        }
        ExprKind::Builtin(Builtin::Repeat, arguments) => {
            let (item, count) = (body.expression(&arguments[0])?, body.expression(&arguments[1])?);
            let count = body.natural(count);
            let count = body.named("copies", count);
            let parity = body.arith(ArithOp::Rem, count.clone(), language.small(2))?;
            let few = body.arith(ArithOp::Sub, language.small(2), parity)?;
            let few = body.extreme(Builtin::Min, count, few)?;
            body.gathered("copies", &list.ty.item(), &mut |body, take| {
                body.count(language.small(0), few.clone(), &mut |body, _, count| {
                    take(body, item.clone(), count)
                })
            })
        }
        _ => body.expression(list),
    }
}
