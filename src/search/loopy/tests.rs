//! Best play against trying every strategy of the opponent, who needs no memory.

use std::sync::Arc;

use fastrand::Rng;

use crate::budget::Budget;
use crate::rules::{Outcome, Player, Quantity, Rules, Value};
use crate::search::{Engine, Score, Search};

/// A move's target, whether it keeps the turn, and its points.
type Step = (usize, bool, i64);

/// A state is twice a position, plus 1 if the opponent moves. One without moves ends the game.
struct Sample(Vec<Vec<Step>>);

impl Sample {
    fn random(rng: &mut Rng) -> Self {
        let size = rng.usize(2..=6);
        let (low, high) = [(-3, 0), (0, 3), (-1, 1), (-9, 9)][rng.usize(..4)];
        let again = rng.u8(1..4);
        let step = |rng: &mut Rng| (rng.usize(..=size), rng.u8(..4) < again, rng.i64(low..=high));
        let moves = (0..size).map(|_| (0..rng.usize(1..=3)).map(|_| step(rng)).collect());
        Self(moves.chain([Vec::new()]).collect())
    }

    fn text(&self) -> String {
        let mut text = "state x\n".to_owned();
        for (from, steps) in self.0.iter().enumerate() {
            for (to, again, points) in steps {
                let again = if *again { "again" } else { "" };
                text += &format!("move {again} {to} score {points} if x == {from}\n");
            }
        }
        text
    }

    /// The state after a move, and the hero's points for it.
    fn arc(&self, state: usize, index: usize) -> (usize, i64) {
        let (to, again, points) = self.0[state / 2][index];
        (2 * to + (state + usize::from(!again)) % 2, [points, -points][state % 2])
    }

    /// For each state, the greatest `sign` times the score of a walk to the end, where one `side`
    /// keeps to a strategy and the other is free.
    fn best_walks(&self, side: usize, strategy: &[usize], sign: i64) -> Vec<Score> {
        let states = 2 * self.0.len();
        let mut best: Vec<_> =
            (0..states).map(|at| self.0[at / 2].is_empty().then_some(0)).collect();
        let mut relax = |rounds: usize| {
            for state in (0..states).cycle().take(rounds * states) {
                let all = 0..self.0[state / 2].len();
                for index in all.filter(|&at| state % 2 != side || at == strategy[state / 2]) {
                    let (next, points) = self.arc(state, index);
                    best[state] = best[state].max(best[next].map(|rest| rest + sign * points));
                }
            }
            best.clone()
        };
        let (simple, long) = (relax(states), relax(400));
        let score = |(simple, long): (Option<i64>, _)| match simple {
            None => Score::None,
            Some(_) if long > simple => Score::Infinite,
            Some(points) => Score::Points(points.into()),
        };
        simple.into_iter().zip(long).map(score).collect()
    }

    fn values(&self) -> Vec<Score> {
        let mut strategies = vec![Vec::new()];
        for steps in &self.0 {
            let longer =
                |old: Vec<usize>| (0..steps.len().max(1)).map(move |at| [&old[..], &[at]].concat());
            strategies = strategies.into_iter().flat_map(longer).collect();
        }
        let worse =
            |a: Vec<Score>, b: Vec<Score>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
        strategies.iter().map(|reply| self.best_walks(1, reply, 1)).reduce(worse).unwrap()
    }

    /// The least score so far after so many moves of the hero's strategy, in plays that last so long.
    fn least_after(&self, moves: usize, strategy: &[usize]) -> Vec<Option<i64>> {
        let mut least = vec![Some(0); 2 * self.0.len()];
        for _ in 0..moves {
            let next = |state: usize| {
                let all = 0..self.0[state / 2].len();
                let allowed = all.filter(|&at| state % 2 == 1 || at == strategy[state / 2]);
                let arcs = allowed.map(|index| self.arc(state, index));
                arcs.filter_map(|(next, points)| Some(least[next]? + points)).min()
            };
            least = (0..least.len()).map(next).collect();
        }
        least
    }
}

#[test]
fn scores_and_best_moves_agree_with_trying_all_strategies() {
    let mut rng = Rng::with_seed(1);
    let mut seen = [0; 3];
    for _ in 0..250 {
        let sample = Sample::random(&mut rng);
        let text = sample.text();
        let rules = Arc::new(Rules::parse("test", &text).unwrap());
        let search = || Search::new(&rules, &[0.into()], Engine::Compiled, &Budget::new());
        let (values, mut shared) = (sample.values(), search());
        let mut strategy = Vec::new();
        let mut first_line = 0;
        for (at, steps) in sample.0.iter().enumerate() {
            let parts = [vec![Value::from(at as i64)]];
            assert_eq!(
                shared.score(&parts[0], Player::Alice).unwrap(),
                values[2 * at],
                "{at}\n{text}"
            );
            let wins = shared.winning_moves(&parts, Player::Alice, 9).unwrap().0;
            assert_eq!(wins > 0, values[2 * at].outcome() == Outcome::Win, "{at}\n{text}");
            let best = shared.best_move(&parts, Player::Alice, Quantity::Score).unwrap();
            strategy.push(best.map_or(0, |best| best.action.line - first_line));
            first_line += steps.len();
        }
        let replies = sample.best_walks(0, &strategy, -1);
        let endless = sample.least_after(4000, &strategy);
        for state in (0..values.len()).step_by(2) {
            // Where play can go on, she gains without bound meanwhile.
            let makes_progress = endless[state].is_none_or(|points| points > 150);
            let (kind, is_secured) = match &values[state] {
                Score::None => (0, true),
                Score::Points(points) => {
                    (1, makes_progress && replies[state] == Score::Points(-points))
                }
                Score::Infinite => (2, makes_progress && replies[state] == Score::None),
            };
            assert!(is_secured, "{state} {strategy:?}\n{text}");
            seen[kind] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}
