//! Learns an automaton for who wins a game on a string, by Angluin's algorithm.
//!
//! Two strings are in one state if each of some endings gives them the same outcomes. Where the prover
//! refutes the automaton, the counterexample holds a further ending, as Rivest and Schapire showed.

use rustc_hash::FxHashMap;

use crate::budget::{Budget, Ticker};
use crate::error::ErrorKind;
use crate::guess::miss::{Found, Miss};
use crate::prove::{Law, MOST_STATES, Rewriting, StringAutomaton, Word};
use crate::rules::{Outcome, Scope, with_stack};

/// Most games have no such automaton, and this many positions are searched to find that out.
const MOST_POSITIONS: usize = 150_000;
const LONGEST: usize = 200;

struct Learner<'a> {
    game: &'a Rewriting,
    losses: FxHashMap<(Word, usize), bool>,
    endings: Vec<Word>,
    ticker: Ticker,
}

pub fn guess(scope: &Scope, budget: &Budget) -> Found {
    let game = &Rewriting::of(scope, budget).map_err(|_| Miss::NotApplicable)?;
    let losses = FxHashMap::default();
    let mut learner = Learner { game, losses, endings: vec![Word::new()], ticker: budget.ticker() };
    loop {
        let (automaton, names) = learner.automaton()?;
        match Law::of_strings(game, &automaton, budget) {
            Ok(Ok(law)) => return Ok(law),
            Ok(Err(word)) => learner.learn_from(&word, &automaton, &names)?,
            Err(error) if error.kind() == ErrorKind::OutOfReach && budget.check().is_ok() => {
                return Err(Miss::NoStringAutomaton);
            }
            Err(error) => return Err(error.into()),
        }
    }
}

impl Learner<'_> {
    fn loses(&mut self, word: Word, turn: usize) -> Result<bool, Miss> {
        let key = (word, turn);
        if let Some(&known) = self.losses.get(&key) {
            return Ok(known);
        } else if self.losses.len() > MOST_POSITIONS || key.0.len() > LONGEST {
            return Err(Miss::NoStringAutomaton);
        }
        self.ticker.spend(16)?;
        let game = self.game;
        let mut loses = !game.wins_if_stuck;
        for (rule, after) in game.moves(&key.0, turn) {
            let next = game.next_turn(turn, rule.keeps_turn);
            loses = match rule.ending() {
                Some(outcome) => outcome != Outcome::Win,
                None => with_stack(|| self.loses(after, next))? == rule.keeps_turn,
            };
            if !loses {
                break;
            }
        }
        self.losses.insert(key, loses);
        Ok(loses)
    }

    /// Whether the mover loses, for each ending and each turn.
    fn row(&mut self, word: &[u8]) -> Result<Vec<bool>, Miss> {
        let mut row = Vec::new();
        for ending in self.endings.clone() {
            for turn in 0..self.game.rules.len() {
                row.push(self.loses([word, &ending].concat(), turn)?);
            }
        }
        Ok(row)
    }

    /// The automaton that the endings give, with a shortest string for each state.
    fn automaton(&mut self) -> Result<(StringAutomaton, Vec<Word>), Miss> {
        let (mut names, mut rows) = (vec![Word::new()], vec![self.row(&[])?]);
        let mut next = Vec::new();
        while let Some(name) = names.get(next.len()).cloned() {
            let mut targets = Vec::new();
            for letter in self.game.words(1) {
                let word = [&name[..], &letter].concat();
                let row = self.row(&word)?;
                targets.push(rows.iter().position(|known| *known == row).unwrap_or_else(|| {
                    names.push(word);
                    rows.push(row);
                    rows.len() - 1
                }));
            }
            next.push(targets);
            if names.len() > MOST_STATES {
                return Err(Miss::NoStringAutomaton);
            }
        }
        let losing = |turn| {
            rows.iter().rev().fold(0, |set, row: &Vec<bool>| set << 1 | u64::from(row[turn]))
        };
        let losing = (0..self.game.rules.len()).map(|turn: usize| losing(turn)).collect();
        Ok((StringAutomaton { next, losing }, names))
    }

    /// The automaton is wrong about the word, or about one that a move makes of it.
    fn learn_from(
        &mut self,
        word: &[u8],
        automaton: &StringAutomaton,
        names: &[Word],
    ) -> Result<(), Miss> {
        let turns = 0..self.game.rules.len();
        let moves = turns.clone().flat_map(|turn| self.game.moves(word, turn));
        let suspects = Vec::from_iter([word.to_vec()].into_iter().chain(moves.map(|each| each.1)));
        for (word, turn) in suspects.iter().flat_map(|word| turns.clone().map(move |t| (word, t))) {
            let truth = self.loses(word.clone(), turn)?;
            if truth == automaton.loses(word, turn) {
                continue;
            }
            // With more and more of the word replaced by its state's string, the outcome must change.
            for cut in 1..=word.len() {
                let name = &names[automaton.run(0, &word[..cut])];
                if self.loses([name, &word[cut..]].concat(), turn)? != truth {
                    self.endings.push(word[cut..].to_vec());
                    return Ok(());
                }
            }
        }
        Err(Miss::NoStringAutomaton)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::prove::{Aim, Guide};
    use crate::rules::{Effect, Interpreter, Player, Quantity, Rules, Value};
    use crate::search::{Engine, Search};

    /// Random rules that replace up to three letters, with near misses that read further.
    #[test]
    fn an_automaton_for_strings_agrees_with_search_and_no_other_is_proved() {
        const GUARDS: [&str; 9] = [
            "",
            "",
            "",
            "",
            " and alice",
            " and bob",
            " and i > 0",
            " and i % 2 == 0",
            " and sum(s) > 1",
        ];
        let (rng, budget) = (&mut fastrand::Rng::with_seed(5), &Budget::new());
        let mut proved = 0;
        for _ in 0..60 {
            let mut text = format!("state s: [0..1]{}", rng.choice(["", "", "; misere"]).unwrap());
            for _ in 0..rng.u8(1..3) {
                let from = Vec::from_iter((0..rng.usize(1..4)).map(|_| rng.u8(..2)));
                let to = Vec::from_iter((0..rng.usize(..=from.len())).map(|_| rng.u8(..2)));
                let (width, guard) = (from.len(), rng.choice(GUARDS).unwrap());
                let tests =
                    from.iter().zip(0..).map(|(letter, at)| format!("s[i + {at}] == {letter}"));
                let tests = Vec::from_iter(tests).join(" and ");
                let result = format!("s[..i - 1] ++ {to:?} ++ s[i + {width}..]");
                let result = match rng.u8(..9) {
                    0 => "win".to_owned(),
                    1 => format!("again {result}"),
                    _ => result,
                };
                text += &format!("; move {result} for i in 0..len(s) - {width} if {tests}{guard}");
            }
            let scope = &Scope::new(&Arc::new(Rules::parse("game", &text).unwrap()));
            let Ok(law) = guess(scope, budget).map(Arc::new) else {
                continue;
            };
            let game = Rewriting::of(scope, budget).unwrap();
            let interpreter = &mut Interpreter::new(budget);
            let mut plain =
                Search::new(&scope.rules, &[Value::list(Vec::new())], Engine::Plain, budget);
            let mut guide = Guide::new(&law, budget);
            for word in (0..8).flat_map(|length| game.words(length)) {
                let setting = vec![game.string(&word)];
                let truth = plain.outcome(std::slice::from_ref(&setting), Player::Alice).unwrap();
                let claimed =
                    law.form.game_value(Quantity::Outcome, &setting, interpreter).unwrap();
                let fast = law.value_at(Quantity::Outcome, &setting, Player::Alice, interpreter);
                assert_eq!(
                    (claimed.outcome(), fast.unwrap()),
                    (Some(truth), Some(claimed)),
                    "{text}"
                );
                let moves = interpreter.moves(&scope.rules, &setting, Player::Alice).unwrap();
                let best =
                    guide.best_move(&setting, Player::Alice, &Aim::Outcome(Outcome::Win)).unwrap();
                assert_eq!(best.is_some(), truth == Outcome::Win && !moves.is_empty(), "{text}");
                assert!(best.iter().all(|best| moves.contains(best)), "{text}");
                if let Some(Effect::Go { to, again, .. }) = best.map(|best| best.effect) {
                    let after = plain.outcome(&[to], scope.rules.next_mover(Player::Alice, again));
                    assert_eq!(after.unwrap() == Outcome::Win, again, "{text}");
                }
            }
            for _ in 0..30 {
                let next = Vec::from_iter((0..3).map(|_| vec![rng.usize(..3), rng.usize(..3)]));
                let losing = game.rules.iter().map(|_| rng.u64(..8)).collect();
                let other = StringAutomaton { next, losing };
                if Law::of_strings(&game, &other, budget).unwrap().is_ok() {
                    for word in game.words(6) {
                        let truth =
                            plain.outcome(&[vec![game.string(&word)]], Player::Alice).unwrap();
                        assert_eq!(other.loses(&word, 0), truth == Outcome::Lose, "{text}");
                    }
                }
            }
            proved += 1;
        }
        assert!(proved >= 8, "{proved}");
    }
}
