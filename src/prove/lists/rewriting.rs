//! A game on a string whose moves each replace a few neighbouring letters, whatever stands around them.

use super::reader::Reader;
use super::turn::{After, Reach};
use super::view::Stretch;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::exact::Int;
use crate::rules::{Declared, Effect, Expr, Interpreter, Outcome, Player, Scope, Slot, Value};

const MOST_LETTERS: usize = 6;

/// Each letter as its place in the alphabet.
pub type Word = Vec<u8>;

#[derive(Clone, Debug)]
pub struct Rule {
    pub line: usize,
    pub from: Word,
    /// For the string `from` alone.
    pub effect: Effect,
    /// What replaces `from`, unless the move ends the game.
    pub to: Word,
    /// Whether the same player moves next.
    pub keeps_turn: bool,
}

#[derive(Clone, Debug)]
pub struct Rewriting {
    pub(super) scope: Scope,
    pub letters: Vec<Int>,
    /// For each turn. The first is that of the scope's mover, and a partisan game has a second.
    pub rules: Vec<Vec<Rule>>,
    pub wins_if_stuck: bool,
    /// Why all play ends.
    pub(super) ends: String,
}

fn refusal() -> Error {
    Error::out_of_reach(
        "the moves do not just replace a few neighbouring letters of a small alphabet",
    )
}

impl Rewriting {
    pub fn of(scope: &Scope, budget: &Budget) -> Result<Self> {
        let rules = &scope.rules;
        let list = rules.state[0];
        let has_no_other_condition = rules.conditions.iter().all(|condition| {
            !condition.mentions(list)
                || rules.variables[list].item_condition.as_ref() == Some(condition)
        });
        let free = scope.slots.iter().filter(|&slot| *slot == Slot::Free);
        if free.count() != 1 || !rules.endings.is_empty() || !has_no_other_condition {
            return Err(refusal());
        }
        super::turn::check_scope(scope)?;
        let interpreter = &mut Interpreter::new(budget);
        let mut setting = scope.setting(&[Value::list(Vec::new())], interpreter)?;
        let letters = letters(scope, &setting, interpreter).ok_or_else(refusal)?;
        let (reaches, ends) = super::read_moves(scope, budget)?;
        let wins_if_stuck = rules.stuck() == Outcome::Win;
        let mut this =
            Self { scope: scope.clone(), letters, rules: Vec::new(), wins_if_stuck, ends };
        let movers = [scope.mover, scope.mover.other()];
        for mover in movers.into_iter().take(1 + usize::from(rules.has_two_turns())) {
            let mut own = Vec::new();
            for (line, &reach) in reaches.iter().enumerate() {
                is_local(scope, line, reach, mover)?.then_some(()).ok_or_else(refusal)?;
                // The surroundings do not matter, so the line's moves show on the window alone.
                for from in this.words(reach.width) {
                    setting[list] = this.string(&from);
                    interpreter.check_legal(rules, &setting)?;
                    let moves = interpreter.moves(rules, &setting, mover)?;
                    for effect in moves.into_iter().filter(|m| m.line == line).map(|m| m.effect) {
                        let (to, keeps_turn) = match &effect {
                            Effect::Go { to, again, .. } => {
                                let to = this.word(&to[0]).ok_or_else(refusal)?;
                                (to, rules.next_mover(mover, *again) == mover)
                            }
                            Effect::End(..) => (Word::new(), false),
                            Effect::Split(_) | Effect::Random(_) => return Err(refusal()),
                        };
                        own.push(Rule { line, from: from.clone(), effect, to, keeps_turn });
                    }
                }
            }
            this.rules.push(own);
        }
        Ok(this)
    }

    /// The turn after a move that keeps the turn or passes it.
    pub fn next_turn(&self, turn: usize, keeps_turn: bool) -> usize {
        if keeps_turn { turn } else { self.rules.len() - 1 - turn }
    }

    /// Each rule that applies in the turn, with the word that it leaves.
    pub fn moves<'a>(
        &'a self,
        word: &'a [u8],
        turn: usize,
    ) -> impl Iterator<Item = (&'a Rule, Word)> {
        (0..word.len()).flat_map(move |at| {
            let rules =
                self.rules[turn].iter().filter(move |rule| word[at..].starts_with(&rule.from));
            rules.map(move |rule| (rule, rule.applied(word, at)))
        })
    }

    pub fn words(&self, length: usize) -> Vec<Word> {
        (0..length).fold(vec![Word::new()], |shorter, _| {
            let letters = 0..self.letters.len() as u8;
            let longer = |word: Word| letters.clone().map(move |c| [&word[..], &[c]].concat());
            shorter.into_iter().flat_map(longer).collect()
        })
    }

    pub fn word(&self, string: &Value) -> Option<Word> {
        let place = |item: &Value| self.letters.iter().position(|letter| letter == item.int());
        string.items().iter().map(|item| Some(place(item)? as u8)).collect()
    }

    pub fn string(&self, word: &[u8]) -> Value {
        Value::list(
            word.iter().map(|&c| Value::Int(self.letters[usize::from(c)].clone())).collect(),
        )
    }
}

impl Rule {
    /// The mover's result, if the move ends the game.
    pub fn ending(&self) -> Option<Outcome> {
        if let Effect::End(outcome, _) = self.effect { Some(outcome) } else { None }
    }

    pub fn applied(&self, word: &[u8], at: usize) -> Word {
        [&word[..at], &self.to, &word[at + self.from.len()..]].concat()
    }
}

/// All that an item can be, if that is little.
fn letters(scope: &Scope, setting: &[Value], interpreter: &mut Interpreter) -> Option<Vec<Int>> {
    let Declared::List(item) = &scope.rules.variables[scope.rules.state[0]].declared else {
        return None;
    };
    let mut bound = |end: &Expr| u32::try_from(interpreter.eval(end, setting).ok()?.to_i64()?).ok();
    let ranges = match &**item {
        Declared::Char(alphabet) => alphabet.ranges().to_vec(),
        Declared::Between(low, Some(high)) => vec![bound(low)?..=bound(high)?],
        _ => return None,
    };
    let letters =
        Vec::from_iter(ranges.into_iter().flatten().take(MOST_LETTERS + 1).map(Int::from));
    (1..=MOST_LETTERS).contains(&letters.len()).then_some(letters)
}

/// Whether the line reads nothing but its window, and leaves all around that in place.
fn is_local(scope: &Scope, line: usize, reach: Reach, mover: Player) -> Result<bool> {
    let mut reader = Reader::new(scope);
    let moves = reader.moves(line, reach, reach.width, mover)?;
    let stays_local = moves.iter().all(|found| {
        let allowed = Vec::from_iter(reader.window.iter().chain(&found.choices));
        let is_local = |expr: &Expr| !reader.unknowns.has_other(expr, &allowed);
        is_local(&found.is_legal)
            && match &found.result {
                After::End(_) => true,
                After::Go(view, _) => {
                    let ends = [view.pieces.first(), view.pieces.last()];
                    view.is_in_order
                        && ends.map(|piece| piece.map(|piece| piece.stretch))
                            == [Some(Stretch::Before), Some(Stretch::After)]
                        && view.singles().iter().all(is_local)
                }
            }
    });
    Ok(stays_local && reader.folds.is_empty())
}
