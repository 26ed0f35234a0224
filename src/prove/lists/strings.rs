//! Proves that a finite automaton tells who wins a [`Rewriting`] game, on strings of every length.
//!
//! Play ends, so it is enough that the automaton calls a string won exactly when some move wins by
//! its own account. All that this depends on can be carried along the string: the automaton's state,
//! and the states that it would be in after each move so far. There are finitely many such
//! *summaries*, and each is checked.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::reader::WIDEST;
use super::rewriting::{Rewriting, Word};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::law::Form;
use crate::prove::law::Law;
use crate::prove::proof::Proof;
use crate::rules::{
    Builtin, Claim, Effect, Expr, ExprKind, Function, Move, Outcome, Player, Quantity, Rules,
    Scope, Statement, Type, Value,
};

/// A set of states fits a word, and the law a few lines.
pub const MOST_STATES: usize = 40;
const MOST_SUMMARIES: usize = 200_000;

type States = u64;

/// It starts in state 0, and reads a string from the left.
#[derive(Clone, Debug)]
pub struct StringAutomaton {
    /// By state and letter.
    pub next: Vec<Vec<usize>>,
    /// For each turn, the states in which the mover loses.
    pub losing: Vec<States>,
}

impl StringAutomaton {
    pub fn run(&self, state: usize, word: &[u8]) -> usize {
        word.iter().fold(state, |state, &letter| self.next[state][usize::from(letter)])
    }

    pub fn loses(&self, word: &[u8], turn: usize) -> bool {
        self.losing[turn] >> self.run(0, word) & 1 == 1
    }

    fn members(&self, states: States) -> impl Iterator<Item = usize> {
        (0..self.next.len()).filter(move |state| states >> state & 1 == 1)
    }

    fn image(&self, states: States, letter: u8) -> States {
        self.members(states).fold(0, |image, state| image | 1 << self.run(state, &[letter]))
    }

    fn preimage(&self, states: States, letter: u8) -> States {
        let bits = self.next.iter().rev().map(|next| states >> next[usize::from(letter)] & 1);
        bits.fold(0, |preimage, bit| preimage << 1 | bit)
    }
}

/// Of the moves that lie within the part of a string read so far, for one turn.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Options {
    /// The states after those that pass the turn, and after those that keep it.
    reached: [States; 2],
    exist: bool,
    win_at_once: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Summary {
    /// The last letters, in which a move may still start, and the state before them.
    recent: Word,
    state: usize,
    options: Vec<Options>,
}

/// An automaton that has been checked for its game.
#[derive(Debug)]
pub struct StringLaw {
    game: Rewriting,
    automaton: StringAutomaton,
}

impl Summary {
    fn then(&self, letter: u8, game: &Rewriting, automaton: &StringAutomaton) -> Self {
        let mut next = self.clone();
        next.recent.push(letter);
        for (options, rules) in next.options.iter_mut().zip(&game.rules) {
            options.reached = options.reached.map(|states| automaton.image(states, letter));
            for rule in rules {
                let Some(before) = next.recent.strip_suffix(&rule.from[..]) else { continue };
                options.exist = true;
                match rule.ending() {
                    Some(outcome) => options.win_at_once |= outcome == Outcome::Win,
                    None => {
                        let state = automaton.run(automaton.run(next.state, before), &rule.to);
                        options.reached[usize::from(rule.keeps_turn)] |= 1 << state;
                    }
                }
            }
        }
        if next.recent.len() == WIDEST {
            next.state = automaton.run(next.state, &[next.recent.remove(0)]);
        }
        next
    }

    fn is_consistent(&self, game: &Rewriting, automaton: &StringAutomaton) -> bool {
        let state = automaton.run(self.state, &self.recent);
        self.options.iter().enumerate().all(|(turn, options)| {
            let [passed, kept] = options.reached;
            let wins = options.win_at_once
                || passed & automaton.losing[game.next_turn(turn, false)] != 0
                || kept & !automaton.losing[turn] != 0
                || !options.exist && game.wins_if_stuck;
            wins != (automaton.losing[turn] >> state & 1 == 1)
        })
    }
}

/// How many summaries there are, or a shortest string whose moves contradict the automaton.
fn check(
    game: &Rewriting,
    automaton: &StringAutomaton,
    budget: &Budget,
) -> Result<Result<usize, Word>> {
    let options = vec![Options::default(); game.rules.len()];
    let start = Summary { recent: Word::new(), state: 0, options };
    let mut seen = FxHashSet::from_iter([start.clone()]);
    let mut waiting = VecDeque::from([(start, Word::new())]);
    let mut ticker = budget.ticker();
    while let Some((summary, word)) = waiting.pop_front() {
        ticker.spend(64)?;
        if !summary.is_consistent(game, automaton) {
            return Ok(Err(word));
        } else if seen.len() > MOST_SUMMARIES {
            return Err(Error::out_of_reach("the automaton for strings is too large to check"));
        }
        for letter in 0..game.letters.len() as u8 {
            let next = summary.then(letter, game, automaton);
            if seen.insert(next.clone()) {
                waiting.push_back((next, [&word[..], &[letter]].concat()));
            }
        }
    }
    Ok(Ok(seen.len()))
}

impl Law {
    /// The law that the automaton stands for, or a string whose moves contradict it.
    pub fn of_strings(
        game: &Rewriting,
        automaton: &StringAutomaton,
        budget: &Budget,
    ) -> Result<Result<Self, Word>> {
        assert!(automaton.next.len() <= MOST_STATES);
        let summaries = match check(game, automaton, budget)? {
            Ok(summaries) => summaries,
            Err(word) => return Ok(Err(word)),
        };
        let lines = vec![
            game.ends.clone(),
            "Each move replaces a few neighbouring letters, whatever stands around them."
                .to_owned(),
            format!("The law is an automaton of {} states.", automaton.next.len()),
            format!(
                "Its state on a string, and its states after each move from there, come in \
                 {summaries} combinations."
            ),
            "In each, it gives a win exactly if the rules do, given what it says after the moves."
                .to_owned(),
        ];
        let checked = Arc::new(StringLaw { game: game.clone(), automaton: automaton.clone() });
        let proof = Proof::new("an automaton for strings", lines).showing_end(true);
        let proof = proof.of_strings(&checked);
        let law = |turn: usize, support| {
            let mover = [game.scope.mover, game.scope.mover.other()][turn];
            let scope = Scope { mover, ..game.scope.clone() };
            let form = Form::Formula(checked.claim(&scope.rules, turn));
            Self::proved(&scope, Quantity::Outcome, form, proof.clone(), support)
        };
        Ok(Ok(law(0, (1..game.rules.len()).map(|turn| law(turn, Vec::new())).collect())))
    }
}

impl StringLaw {
    fn claim(&self, rules: &Rules, turn: usize) -> Claim {
        let numbers = |all: Vec<usize>| Expr::list(all.into_iter().map(Expr::int));
        let step = Function::new("step", &[Type::Int, Type::Int], |names| {
            let column = |letter: usize| {
                let targets = self.automaton.next.iter().map(|next| next[letter]);
                numbers(targets.collect()).item(names[0].clone())
            };
            let last = self.game.letters.len() - 1;
            (0..last).rev().fold(column(last), |otherwise, letter| {
                let is_it = names[1].clone().equals(Expr::int(self.game.letters[letter].clone()));
                Expr::choice(is_it, column(letter), otherwise)
            })
        });
        let string = rules.variable(rules.state[0]);
        let after = Function::new("after", &[string.ty.clone(), Type::Int], |names| {
            let (string, count) = (&names[0], &names[1]);
            let earlier = ExprKind::Recurse(vec![string.clone(), count.clone() - 1]);
            let last = string.clone().item(count.clone() - 1);
            let state = Expr::call(&step, [Expr::new(earlier, Type::Int), last]);
            Expr::choice(count.clone().equals(0), 0.into(), state)
        });
        let state = Expr::call(&after, [string.clone(), Expr::builtin(Builtin::Len, [string])]);
        let losing = Vec::from_iter(self.automaton.members(self.automaton.losing[turn]));
        let condition = match losing[..] {
            [] => Expr::bool(false),
            [only] => state.equals(Expr::int(only)),
            _ => state.is_in(numbers(losing)),
        };
        Claim::new(rules, Statement::Iff(Outcome::Lose, condition), None)
    }

    fn place(&self, setting: &[Value], mover: Player) -> Option<(Word, usize)> {
        let Rewriting { scope, rules, .. } = &self.game;
        let turn = usize::from(mover != scope.mover && rules.len() == 2);
        Some((self.game.word(&setting[scope.rules.state[0]])?, turn))
    }

    /// For a setting that the law covers. Unlike its claim, this needs no call for each letter.
    pub fn outcome(&self, setting: &[Value], mover: Player) -> Option<Outcome> {
        let (word, turn) = self.place(setting, mover)?;
        Some(if self.automaton.loses(&word, turn) { Outcome::Lose } else { Outcome::Win })
    }

    /// A winning move from a setting that the law covers, found in linear time.
    pub fn winning_move(&self, setting: &[Value], mover: Player) -> Option<Move> {
        let Self { game, automaton } = self;
        let (word, turn) = self.place(setting, mover)?;
        // For each place, the states from which the rest of the word ends well for the mover, if she
        // passes the turn and if she keeps it.
        let at_end = [automaton.losing[game.next_turn(turn, false)], !automaton.losing[turn]];
        let mut good = vec![at_end; word.len() + 1];
        for (at, &letter) in word.iter().enumerate().rev() {
            good[at] = good[at + 1].map(|states| automaton.preimage(states, letter));
        }
        let mut state = 0;
        for at in 0..word.len() {
            for rule in game.rules[turn].iter().filter(|rule| word[at..].starts_with(&rule.from)) {
                let wanted = good[at + rule.from.len()][usize::from(rule.keeps_turn)];
                let effect = match &rule.effect {
                    Effect::End(Outcome::Win, _) => rule.effect.clone(),
                    Effect::Go { again, score, .. }
                        if wanted >> automaton.run(state, &rule.to) & 1 == 1 =>
                    {
                        let to = vec![game.string(&rule.applied(&word, at))];
                        Effect::Go { to, again: *again, score: score.clone() }
                    }
                    _ => continue,
                };
                return Some(Move { line: rule.line, effect });
            }
            state = automaton.run(state, &word[at..=at]);
        }
        None
    }
}
