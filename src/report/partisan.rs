//! A partisan value in words for a newcomer, with a best move for each player.

use super::markup::{Page, Text, code, strong, text};
use super::{numbers, position};
use crate::exact::Fraction;
use crate::exact::modular::ratio;
use crate::partisan::{Class, Thermograph};
use crate::plan::{Answer, Appraisal, Partisan, Query};
use crate::rules::{Player, Quantity};
use crate::search::PartMove;
use crate::value::GameValue;

/// `shown` is the value that was asked for.
pub fn sentence(quantity: Quantity, shown: Text, partisan: Option<&Partisan>) -> Text {
    let noun = match quantity {
        Quantity::Canonical => "value",
        Quantity::Class => "outcome class",
        other => other.name(),
    };
    let mut text = text![format!("The {noun} is "), shown];
    if let Some(Partisan { class, .. }) = partisan {
        let joint =
            if matches!(quantity, Quantity::Canonical | Quantity::Class) { ":" } else { ", and" };
        text.push(format!("{joint} {}", winner(*class)));
    }
    text
}

fn winner(class: Class) -> &'static str {
    match class {
        Class::Left => "Alice wins, whoever starts",
        Class::Right => "Bob wins, whoever starts",
        Class::Next => "whoever starts wins",
        Class::Previous => "whoever starts loses",
    }
}

/// Alice's best move and Bob's.
pub fn best_moves<'a>(
    answer: &'a Answer,
    partisan: &'a Partisan,
    mover: Player,
) -> [Option<&'a PartMove>; 2] {
    let (own, other) = (answer.best.as_ref(), partisan.other_best.as_ref());
    if mover == Player::Alice { [own, other] } else { [other, own] }
}

pub fn add_to_page(page: &mut Page, partisan: &Partisan, answer: &Answer, query: &Query) {
    let rules = query.rules();
    if let Some(Appraisal { form, thermograph }) = &partisan.appraisal {
        match &answer.value {
            GameValue::Form(whole) if whole.len() > numbers::SHOWN_CHARACTERS => {
                page.fact("Abridged", format!("the whole form has {} characters", whole.len()));
            }
            GameValue::Form(_) => {}
            _ => page.fact("Value", code(form)),
        }
        page.fact("Meaning", meaning(form, thermograph, partisan.class));
    }
    let players = [Player::Alice, Player::Bob].into_iter();
    for (player, best) in players.zip(best_moves(answer, partisan, query.scope.mover)) {
        let heading = match rules.traits.partisan {
            true => format!("{player}'s move"),
            false if player == Player::Alice => "Best move".to_owned(),
            false => continue,
        };
        let wins = partisan.class.wins(player as usize);
        match best {
            Some(best) => {
                let result = if wins { ", which wins" } else { ", but every move loses" };
                let board = position::board_after(rules, &answer.parts, best);
                page.fact(
                    heading,
                    text![position::a_move(rules, &answer.parts, best), result, board],
                );
            }
            None if wins => {}
            None => page.fact(heading, "none helps"),
        }
    }
}

/// An amount of moves that is above zero.
fn moves(amount: &Fraction) -> String {
    match numbers::short(amount) {
        _ if *amount == ratio(1.into(), 2.into()) => "half a move".to_owned(),
        _ if amount.is_one() => "one move".to_owned(),
        less if *amount < Fraction::ONE => format!("{less} of a move"),
        more => format!("{more} moves"),
    }
}

fn lead(number: &Fraction) -> String {
    match number {
        _ if number.is_zero() => "neither is ahead".to_owned(),
        _ if *number > Fraction::ZERO => format!("Alice is {} ahead", moves(number)),
        _ => format!("Bob is {} ahead", moves(&-number)),
    }
}

fn meaning(form: &str, thermograph: &Thermograph, class: Class) -> Text {
    let Thermograph { walls, temperature, mean } = thermograph;
    let is_number = *temperature < Fraction::ZERO;
    match class {
        Class::Previous => "Neither is ahead, so it changes the winner of no sum.".into(),
        _ if is_number => text![lead(mean), ". It is a number, so nobody gains by moving here."],
        _ if *temperature > Fraction::ZERO => {
            let [left, right] = walls.each_ref().map(|wall| lead(&wall.at(&Fraction::ZERO)));
            text![
                "It is hot: moving first is worth about ",
                strong(moves(temperature)),
                format!(". When it has settled, {left} if Alice started, and {right} if Bob did. "),
                format!("On average {}.", lead(mean)),
            ]
        }
        _ if !mean.is_zero() => {
            text![lead(mean), ", give or take less than any fraction of a move."]
        }
        _ if form.starts_with('*') => {
            let size = if form == "*" { "1" } else { &form[1..] };
            format!("In any sum it plays like a Nim heap of {}.", numbers::short(size)).into()
        }
        Class::Next => "Neither is ahead by any fraction of a move, but it pays to start.".into(),
        Class::Left => "Alice is ahead, but by less than any fraction of a move.".into(),
        Class::Right => "Bob is ahead, but by less than any fraction of a move.".into(),
    }
}
