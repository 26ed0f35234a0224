//! Lowers statements one by one, each seeing only the names declared before it.

use std::borrow::Cow;

use super::input::lower_format;
use super::{Checker, declared_twice, mismatch};
use crate::error::{Error, Result, Span};
use crate::rules::limits::TYPE_SIZE;
use crate::rules::syntax::{self, Declaration, Name};
use crate::rules::{
    Claim, Declared, Domain, Ending, Expr, ExprKind, MoveLine, MoveResult, Outcome, Rules, Type,
    Variable, Verdict,
};

/// What a move must give: the type of a position, and how messages show one.
struct Target {
    ty: Type,
    example: String,
}

/// Adds the statements to `rules`, which has none yet.
pub fn lower(mut rules: Rules, statements: Vec<(syntax::Statement, Span)>) -> Result<Rules> {
    let target = target(&statements).ok_or_else(|| missing(&rules, "`state` line", "state n"))?;
    let mut operations = 0;
    let mut asked_at = None;
    let mut format = Vec::new();
    for (statement, span) in statements {
        let mut checker =
            Checker { operations, ..Checker::new(&rules.variables, &rules.definitions) };
        match statement {
            syntax::Statement::Declare { is_state, declarations } => {
                for declaration in declarations {
                    declare(&mut rules, &declaration, is_state, &mut operations)?;
                }
                continue;
            }
            syntax::Statement::Let(definition) => {
                define(&mut rules, definition, &mut operations)?;
                continue;
            }
            syntax::Statement::Where(condition) => {
                rules.conditions.push(checker.impartial(&condition, &Type::Bool)?);
            }
            syntax::Statement::Given(condition) => {
                rules.given.push(checker.impartial(&condition, &Type::Bool)?);
            }
            syntax::Statement::End(verdict, condition) => {
                let condition = checker.typed(&condition, &Type::Bool)?;
                rules.endings.push(Ending { condition, verdict, payoff: None });
            }
            syntax::Statement::Payoff { goal, payoff, condition } => {
                if *rules.goal.get_or_insert(goal) != goal {
                    return Err(Error::input("the rules use both `maximize` and `minimize`")
                        .at(&span)
                        .help("keep one: it says what Alice wants, and Bob wants the opposite"));
                }
                let payoff = Some(checker.typed(&payoff, &Type::Int)?);
                let condition = checker.typed(&condition, &Type::Bool)?;
                let verdict = Verdict::Mover(Outcome::Draw);
                rules.endings.push(Ending { condition, verdict, payoff });
            }
            syntax::Statement::Format(line) => format.push((line, span)),
            syntax::Statement::Move { label, result, loops, guard } => {
                let (loops, (result, guard)) = checker.within(&loops, &span, |this| {
                    Ok((
                        this.result(&result, &target, &span)?,
                        this.optional(guard.as_ref(), &Type::Bool)?,
                    ))
                })?;
                rules.moves.push(MoveLine { label, loops, guard, result, span });
            }
            syntax::Statement::Misere => rules.misere = true,
            syntax::Statement::Solo => rules.solo = true,
            syntax::Statement::Ask(_) if rules.ask.is_some() => {
                return Err(Error::input("the rules have an `ask` line already").at(&span));
            }
            syntax::Statement::Ask(quantity) => {
                (rules.ask, asked_at) = (Some(quantity), Some(span))
            }
            syntax::Statement::Claim(claim) => rules.claims.push(checker.claim(&claim)?),
        }
        operations = checker.operations;
    }
    if rules.moves.is_empty() {
        return Err(missing(&rules, "`move` line", "move n - t for t in 1..3"));
    }
    rules.traits = rules.find_traits();
    check_payoffs(&rules)?;
    check_defined(&rules, asked_at.as_ref())?;
    rules.format = lower_format(&rules, &format, operations)?;
    Ok(rules)
}

/// Refuses every other way to end or to score in rules that have a payoff.
fn check_payoffs(rules: &Rules) -> Result<()> {
    let Some(payoff) = rules.endings.iter().find_map(|ending| ending.payoff.as_ref()) else {
        return Ok(());
    };
    let lines = rules.endings.iter().filter(|ending| ending.payoff.is_none());
    let lines = lines.map(|ending| ("another kind of end line", &ending.condition.span));
    let moves = rules.moves.iter().flat_map(|line| {
        line.result.parts().into_iter().filter_map(|part| match part {
            MoveResult::Go { score: Some(score), .. } => Some(("`score`", &score.span)),
            MoveResult::End(..) => Some(("a move that wins, loses or draws", &line.span)),
            _ => None,
        })
    });
    match lines.chain(moves).chain(rules.misere.then_some(("`misere`", &payoff.span))).next() {
        Some((what, span)) => Err(Error::input(format!("a game with a payoff cannot have {what}"))
            .at(span)
            .help("end every play with a `maximize` or `minimize` line")),
        None => Ok(()),
    }
}

/// Checks a claim that is given apart from the rules, and may bring definitions of its own.
pub fn lone_claim(rules: &Rules, claim: &syntax::Claim) -> Result<Claim> {
    let mut extended = Cow::Borrowed(rules);
    let mut operations = 0;
    for definition in &claim.definitions {
        define(extended.to_mut(), definition.clone(), &mut operations)?;
    }
    let checker = Checker::new(&extended.variables, &extended.definitions);
    Checker { operations, own_definitions: rules.definitions.len(), ..checker }.claim(claim)
}

fn missing(rules: &Rules, what: &str, example: &str) -> Error {
    Error::input(format!("{} has no {what}", rules.source.name))
        .help(format!("add one, such as `{example}`"))
}

fn target(statements: &[(syntax::Statement, Span)]) -> Option<Target> {
    let state = statements.iter().flat_map(|(statement, _)| match statement {
        syntax::Statement::Declare { is_state: true, declarations } => &declarations[..],
        _ => &[],
    });
    let ty = |declaration: &Declaration| {
        declaration.declared.as_ref().map_or(Type::Int, |each| each.domain_by(|_| false).ty())
    };
    let (names, mut types): (Vec<&str>, Vec<Type>) =
        state.map(|each| (each.name.text.as_str(), ty(each))).unzip();
    Some(match names[..] {
        [] => return None,
        [name] => Target { ty: types.remove(0), example: name.to_owned() },
        _ => Target { ty: Type::Tuple(types.into()), example: format!("({})", names.join(", ")) },
    })
}

/// Refuses an `ask`, a `claim` or a `split` that the rest of the rules leave undefined.
fn check_defined(rules: &Rules, asked_at: Option<&Span>) -> Result<()> {
    let claimed = rules.claims.iter().map(|claim| (claim.quantity(), &claim.span));
    for (quantity, span) in rules.ask.zip(asked_at).into_iter().chain(claimed) {
        rules.check_quantity(quantity).map_err(|error| error.at(span))?;
    }
    let splits = |line: &&MoveLine| {
        line.result.parts().iter().any(|part| matches!(part, MoveResult::Split(_)))
    };
    match rules.moves.iter().find(splits) {
        Some(line) => rules.check_sums().map_err(|error| error.at(&line.span)),
        None => Ok(()),
    }
}

fn check_new(rules: &Rules, name: &Name, is_function: bool) -> Result<()> {
    let checker = Checker::new(&rules.variables, &rules.definitions);
    let is_variable = !is_function && rules.variables.iter().any(|each| each.name == name.text);
    if is_variable || checker.definition(&name.text, is_function).is_some() {
        return Err(declared_twice(name));
    }
    if rules.variables.len() >= TYPE_SIZE || rules.definitions.len() >= 16 * TYPE_SIZE {
        return Err(Error::input("the rules declare too many names")
            .at(&name.span)
            .help("keep the values in a list"));
    }
    Ok(())
}

fn declare(
    rules: &mut Rules,
    declaration: &Declaration,
    is_state: bool,
    operations: &mut usize,
) -> Result<()> {
    check_new(rules, &declaration.name, false)?;
    let mut checker =
        Checker { operations: *operations, ..Checker::new(&rules.variables, &rules.definitions) };
    let mut lower = |expr: &syntax::Expr, ty: &Type| {
        let lowered = checker.impartial(expr, ty)?;
        match rules.state.iter().find(|&&at| !is_state && lowered.mentions(at)) {
            Some(&at) => {
                let name = &rules.variables[at].name;
                Err(Error::input(format!("a parameter cannot depend on the state `{name}`"))
                    .at(&expr.span))
            }
            None => Ok(lowered),
        }
    };
    let span = declaration.span.clone();
    let written = declaration.declared.as_ref().unwrap_or(&Declared::Nat);
    let declared = with_bounds(written, &mut |bound| lower(bound, &Type::Int))?;
    let (domain, low, high) = match &declared {
        Declared::Nat => (Domain::Int, Some(Expr { span: span.clone(), ..Expr::int(0) }), None),
        Declared::Between(low, high) => (Domain::Int, Some(low.clone()), high.clone()),
        other => (other.domain(), None, None),
    };
    let default = declaration.default.as_ref().map(|expr| lower(expr, &domain.ty())).transpose()?;
    *operations = checker.operations;
    let at = rules.variables.len();
    let whole = Expr::new(ExprKind::Var(at), domain.ty());
    let mut item_condition = declared.condition(whole).filter(|_| domain != Domain::Int);
    item_condition.iter_mut().for_each(|condition| condition.place_at(&span));
    rules.conditions.extend(item_condition.clone());
    rules.state.extend(is_state.then_some(at));
    let name = declaration.name.text.clone();
    rules.variables.push(Variable {
        name,
        is_state,
        domain,
        declared,
        item_condition,
        low,
        high,
        default,
        span,
    });
    Ok(())
}

/// The written type with each of its bounds lowered.
fn with_bounds(
    written: &Declared<syntax::Expr>,
    lower: &mut impl FnMut(&syntax::Expr) -> Result<Expr>,
) -> Result<Declared> {
    Ok(match written {
        Declared::Nat => Declared::Nat,
        Declared::Int => Declared::Int,
        Declared::Bool => Declared::Bool,
        Declared::Char(alphabet) => Declared::Char(alphabet.clone()),
        Declared::Between(low, high) => {
            Declared::Between(lower(low)?, high.as_ref().map(lower).transpose()?)
        }
        Declared::List(item) => Declared::List(with_bounds(item, lower)?.into()),
        Declared::Tuple(fields) => Declared::Tuple(
            fields.iter().map(|each| with_bounds(each, lower)).collect::<Result<_>>()?,
        ),
    })
}

fn define(
    rules: &mut Rules,
    mut definition: syntax::Definition,
    operations: &mut usize,
) -> Result<()> {
    check_new(rules, &definition.name, definition.arguments.is_some())?;
    definition.variables_before = rules.variables.len();
    let unknown = vec![Type::Never; definition.arguments.as_ref().map_or(0, Vec::len)];
    rules.definitions.push(definition);
    let mut checker =
        Checker { operations: *operations, ..Checker::new(&rules.variables, &rules.definitions) };
    checker.function_for(rules.definitions.len() - 1, unknown)?;
    *operations = checker.operations;
    Ok(())
}

impl Checker<'_> {
    fn result(
        &mut self,
        result: &syntax::MoveResult,
        target: &Target,
        span: &Span,
    ) -> Result<MoveResult> {
        Ok(match result {
            syntax::MoveResult::End(outcome, score) => {
                MoveResult::End(*outcome, self.optional(score.as_ref(), &Type::Int)?)
            }
            syntax::MoveResult::Go { position, again, score } => {
                let position = self.expression(position)?;
                if position.ty.join(&target.ty).is_none() {
                    return Err(mismatch(&target.ty.in_words(), &position, None)
                        .help(format!("a move gives the new value of `{}`", target.example)));
                }
                MoveResult::Go {
                    position,
                    again: *again,
                    score: self.optional(score.as_ref(), &Type::Int)?,
                }
            }
            syntax::MoveResult::Split(parts) => {
                MoveResult::Split(self.typed(parts, &Type::list(target.ty.clone()))?)
            }
            syntax::MoveResult::Random(loops, weight, result) => {
                let (loops, (weight, result)) = self.within(loops, span, |this| {
                    Ok((
                        this.optional(weight.as_ref(), &Type::Int)?,
                        this.result(result, target, span)?,
                    ))
                })?;
                MoveResult::Random { loops, weight, result: result.into() }
            }
            syntax::MoveResult::If(condition, then, otherwise) => MoveResult::If {
                condition: self.typed(condition, &Type::Bool)?,
                then: self.result(then, target, span)?.into(),
                otherwise: self.result(otherwise, target, span)?.into(),
            },
        })
    }
}
