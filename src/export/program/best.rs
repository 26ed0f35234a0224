//! The best move and the winning moves of a submission, found by trying every move.

use super::Returns;
use super::answers::Answers;
use super::arguments::{preset, shape_of, within};
use super::moves::{Moves, Step};
use super::submission::Main;
use crate::error::Result;
use crate::exact::Interval;
use crate::export::translate::{Body, Code, Line, Shape, Translator};
use crate::rules::{ArithOp, CompareOp, Goal, Quantity};

/// Runs `write` with the setting of each part of a sum, and gives it the part's number.
pub fn each_part(main: &Main, body: &mut Translator, write: Body) -> Result<()> {
    let (parts, record) = (&main.format.parts, body.setting.clone());
    let count = body.size(&record[parts[0]])?;
    for &at in &parts[1..] {
        let other = body.size(&record[at])?;
        let is_equal = body.compare(CompareOp::Eq, count.clone(), other)?;
        body.require(&is_equal, "the lists that give the parts of a sum differ in length");
    }
    body.count(body.language.small(0), count, &mut |body, part, count| {
        for (at, variable) in main.rules().variables.iter().enumerate() {
            if parts.contains(&at) {
                body.setting[at] = body.item(record[at].clone(), part.clone());
            } else if let Some(value) = preset(body, variable, &main.start.slots[at])? {
                body.setting[at] = value;
            }
        }
        write(body, part, count)
    })?;
    body.setting = record;
    Ok(())
}

fn position(body: &mut Translator, mut state: Vec<Code>) -> Code {
    if state.len() == 1 { state.remove(0) } else { body.tuple(state) }
}

/// The list of the positions after each winning move, or else after one best move if there is any.
pub fn moves(answers: &Answers, body: &mut Translator, wants_best: bool) -> Result<Code> {
    let (language, main) = (body.language, answers.main);
    let rules = main.rules();
    let own = rules.own_quantity();
    let quantity = if wants_best && own != Quantity::Grundy { own } else { Quantity::Outcome };
    let (function, total) = answers.result(quantity, None);
    let state =
        |body: &Translator| Vec::from_iter(rules.state.iter().map(|&at| body.setting[at].clone()));
    let range = within(main.limit).meet(&language.storable()).unwrap_or(Interval::ALL);
    let mut types =
        Vec::from_iter(rules.state_variables().map(|each| Shape::of(&each.domain.ty(), &range)));
    let mut shape = if types.len() == 1 { types.remove(0) } else { Shape::Tuple(types) };
    let mut whole = None;
    if !main.format.parts.is_empty() {
        let parts = body.gathered("parts", &shape.ty(), &mut |body, take| {
            each_part(main, body, &mut |body, _, count| {
                let part = position(body, state(body));
                take(body, part, count)
            })
        })?;
        whole = Some(body.named("parts", parts));
        shape = shape.list(&Interval::NATURAL);
    }
    body.emit(Line::Verbatim(format!("{} Every move is tried.", language.comment_marker())));
    let (name, top) = (body.fresh("found"), body.fresh("top"));
    let first = language.empty(&shape).text.text;
    let found = body.variable(&name, shape.list(&Interval::NATURAL), Some(first));
    let merits = if rules.traits.scored { language.storable() } else { Interval::between(-1, 1) };
    let top = body.variable(&top, Shape::Int(merits), Some("0".to_owned()));
    let mut try_moves = |body: &mut Translator, part: Code, _: &Interval| {
        // The Grundy value of the other parts.
        let mut others = language.small(0);
        if whole.is_some() {
            let own = function.call(body, rules, &[]);
            let rest = body.arith(ArithOp::Xor, total.clone(), own)?;
            others = body.named("others", rest);
        }
        let mut anywhere = body.clone();
        let mut declared = Vec::new();
        for &at in &rules.state {
            let legal = &rules.variables[at].declared;
            declared.push(shape_of(&mut anywhere, legal, &Interval::ALL)?);
            anywhere.setting[at] =
                Code::place("state".to_owned(), shape_of(&mut anywhere, legal, &range)?);
        }
        let is_open = body
            .all_hold(&Vec::from_iter(rules.endings.iter().map(|each| !each.condition.clone())))?;
        let moves = Moves { rules, declared, limit: main.limit };
        body.when(&is_open, |body| {
            moves.write(body, &mut |body, step, _| {
                let Step::Go { to, is_again, score } = step else {
                    unreachable!("other moves are refused")
                };
                let (setting, alice) = (body.setting.clone(), body.alice.clone());
                rules
                    .state
                    .iter()
                    .zip(&to)
                    .for_each(|(&at, value)| body.setting[at] = value.clone());
                body.alice = if is_again { alice.clone() } else { body.not(&alice) };
                let value = function.call(body, rules, &[]);
                (body.setting, body.alice) = (setting, alice.clone());
                let merit = match (function.quantity, &function.returns) {
                    (Quantity::Grundy, _) => {
                        let wins = body.compare(CompareOp::Eq, value, others.clone())?;
                        body.counted(wins)?
                    }
                    (_, Returns::Wins) => {
                        body.counted(if is_again { value } else { body.not(&value) })?
                    }
                    (Quantity::Payoff, _) => {
                        let is_large = if rules.goal == Some(Goal::Maximize) {
                            alice
                        } else {
                            body.not(&alice)
                        };
                        body.signed(is_large, value)?
                    }
                    _ => body.arith(
                        if is_again { ArithOp::Add } else { ArithOp::Sub },
                        score,
                        value,
                    )?,
                };
                let merit = body.narrowed(merit);
                let merit = body.named("merit", merit);
                let mut is_wanted = body.compare(
                    CompareOp::Gt,
                    merit.clone(),
                    if wants_best { top.clone() } else { language.small(0) },
                )?;
                if wants_best {
                    let count = body.size(&found)?;
                    let is_first = body.compare(CompareOp::Eq, count, language.small(0))?;
                    is_wanted = body.junction(false, is_first, &mut |_| Ok(is_wanted.clone()))?;
                }
                body.when(&is_wanted, |body| {
                    let mut after = position(body, to.clone());
                    if let Some(whole) = &whole {
                        let arguments = vec![whole.clone(), part.clone(), body.moved(after)];
                        after = body.call("with_item", arguments, whole.shape.clone());
                    }
                    if wants_best {
                        body.assign(&top, &merit)?;
                        body.change(&found, ".clear()");
                    }
                    let method = language.pick("push_back", "append", "push");
                    body.change(&found, &format!(".{method}({})", body.owned(&after)));
                    Ok(())
                })
            })
        })
    };
    match whole.is_some() {
        true => each_part(main, body, &mut try_moves)?,
        false => try_moves(body, language.small(0), &Interval::ALL)?,
    }
    Ok(found)
}
