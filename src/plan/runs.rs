//! Answers about a large heap from the runs of equal values below it.

use rustc_hash::FxHashMap;

use super::answer::{Answer, Basis, LISTED_MOVES, Want};
use super::kernels;
use super::query::{Placed, Query};
use super::thresholds::{HEAP_WORTH_RUNS, SETBACKS};
use crate::error::Result;
use crate::exact::Int;
use crate::ir::WindowGame;
use crate::rules::{Effect, Move, Outcome, Parameters, Quantity, Value};
use crate::search::{MovePicker, PartMove, Rank};
use crate::table::{self, Runs};

/// The runs for other parameters are dropped beyond this many settings.
const KEPT_SETTINGS: usize = 1 << 10;

pub struct RunSolver {
    query: Query,
    known: FxHashMap<(Parameters, Quantity), Runs>,
    setbacks: usize,
}

impl RunSolver {
    pub fn new(query: &Query) -> Option<Self> {
        let suits = kernels::may_serve(query) && WindowGame::may_suit(query.rules());
        suits.then(|| Self { query: query.clone(), known: FxHashMap::default(), setbacks: 0 })
    }

    /// The runs for the parameters of a setting, up to this heap at least.
    pub fn up_to(
        &mut self,
        setting: &[Value],
        quantity: Quantity,
        heap: &Int,
    ) -> Result<Option<&mut Runs>> {
        let rules = self.query.rules();
        let key = (rules.parameters(setting), quantity);
        let runs = match self.known.remove(&key) {
            None if self.setbacks >= SETBACKS || *heap < HEAP_WORTH_RUNS.into() => return Ok(None),
            None => Runs::new(rules, setting, quantity, &self.query.budget),
            known => known,
        };
        self.setbacks += 1;
        let Some(mut runs) = runs else { return Ok(None) };
        runs.reach(heap)?;
        self.setbacks -= 1;
        if self.known.len() >= KEPT_SETTINGS {
            self.known.clear();
        }
        Ok(Some(self.known.entry(key).or_insert(runs)))
    }

    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        let asked = self.query.quantity;
        let heaps = Vec::from_iter(placed.parts.iter().map(|part| part[0].int()));
        let quantity = if heaps.len() == 1 { asked } else { Quantity::Grundy };
        let Some(largest) = heaps.iter().max() else { return Ok(None) };
        let Some(runs) = self.up_to(&placed.setting, quantity, largest)? else { return Ok(None) };
        let as_outcome = |cell: u32| match quantity {
            Quantity::Grundy => cell.min(table::WIN),
            _ => cell,
        };
        let total = heaps.iter().fold(0, |sum, heap| sum ^ runs.cell(heap));
        let value =
            kernels::value(asked, if asked == quantity { total } else { as_outcome(total) });
        let mut answer = Answer::new(value, basis(runs));
        if want == Want::Value {
            return Ok(Some(answer));
        }
        let mut picker = MovePicker::new(0);
        let (mut count, mut listed) = (Int::ZERO, Vec::new());
        for (part, heap) in heaps.into_iter().enumerate() {
            let others = total ^ runs.cell(heap);
            let result = |cell| table::outcome(as_outcome(others ^ cell)).opposite();
            let mut moves = runs.moves(heap)?;
            for each in &moves {
                picker.offer(&go(part, each.line, &each.targets.start), Rank(result(each.cell), 0));
            }
            // Windows may overlap, and a target counts once.
            moves.retain(|each| result(each.cell) == Outcome::Win);
            moves.sort_by(|a, b| a.targets.start.cmp(&b.targets.start));
            let mut next = None;
            for each in moves {
                let start = each.targets.start;
                let first = next.map_or(start.clone(), |next| start.max(next));
                let end = each.targets.end.max(first.clone());
                let targets = (0..LISTED_MOVES - listed.len()).map(|offset| &first + offset);
                let targets = targets.take_while(|target| *target < end);
                listed.extend(targets.map(|target| go(part, each.line, &target)));
                count += &end - first;
                next = Some(end);
            }
        }
        answer.outcome = Some(table::outcome(as_outcome(total)));
        answer.parts = placed.parts.clone();
        answer.best = picker.take_best();
        answer.winning = (want == Want::WinningMoves).then_some((count, listed));
        Ok(Some(answer))
    }
}

pub fn basis(runs: &Runs) -> Basis {
    let plural = if runs.count() == 1 { "" } else { "s" };
    let account = format!("intervals, in {} run{plural} of equal values", runs.count());
    Basis::Computed { method: "intervals", account }
}

fn go(part: usize, line: usize, target: &Int) -> PartMove {
    let to = vec![Value::Int(target.clone())];
    PartMove {
        part,
        action: Move { line, effect: Effect::Go { to, again: false, score: Int::ZERO } },
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::budget::Budget;
    use crate::exact::{Format, Rng};
    use crate::plan::searcher::Searcher;
    use crate::plan::{Method, Start};
    use crate::rules::{Interpreter, Rules, Scope};

    const HEAPS: &[&str] = &["n", "n", "n >= 1", "n >= 3", "n in -4..1e9"];
    const MOVES: &[&str] = &[
        "y for y in n / #..n / @",
        "y for y in # - 2..(n - 1) / @",
        "y for y in 0..n if y * @ < n and (y + #) * 9 >= n",
        "y for y in 0..isqrt(abs(n)) if y < n <= y ** @",
        "y for y in 0..n - 1 if y * y <= # * n < y ** 3 + #",
        "y + 1 for y in bitlen(max(n, 0))..(n >> 1) - #",
        "y for y in 0..n if y * # + 1 == n",
        "y for y in n / @..n / @ + 1 if n > 9",
        "n - t for t in n / # + 1..n * 2 / 3",
        "n - t for t in 1..n if # * t > n",
        "n - t for t in 1..n if t * t > # * n",
        "n / k for k in 2..#",
        "min(n - 1, 20 * #) if n > 30 * # or n < @",
        "n / # if n != 50 and n > 0",
        "(if n < 40 then n - 1 else n / #)",
        "y for y in 0..n / # if y % 2 == 0",
        "y for y in 0..n / 2 if y * n > 99",
        "y for y in 0..200 / max(n, 1) if y < n",
        "n * # / 7 - 1",
    ];
    const LINES: &[&str] = &[
        "",
        "",
        "",
        "misere",
        "lose if n < #",
        "lose if n == 9 * #",
        "draw if n == #",
        "win if 40 < n < 50 * #",
        "where n < 10 * # or n > 60",
    ];

    fn random_rules(rng: &mut Rng) -> String {
        let mut lines = vec![format!("state {}", rng.choice(HEAPS).unwrap())];
        lines.push((*rng.choice(LINES).unwrap()).to_owned());
        for _ in 0..rng.usize(1..=3) {
            lines.push(format!("move {}", rng.choice(MOVES).unwrap()));
        }
        let fill = |letter| match letter {
            '#' => rng.char('2'..='7'),
            '@' => rng.char('2'..='4'),
            other => other,
        };
        lines.join("\n").chars().map(fill).collect()
    }

    #[test]
    fn runs_give_the_values_and_the_winning_moves_of_the_plain_search() {
        let (mut rng, budget, mut compared) = (Rng::with_seed(1), Budget::new(), 0);
        let mut interpreter = Interpreter::new(&budget);
        for _ in 0..400 {
            let text = random_rules(&mut rng);
            let rules = Arc::new(Rules::parse("test", &text).unwrap());
            let has_sums = rules.has_grundy() && rng.bool();
            let quantity = if has_sums { Quantity::Grundy } else { Quantity::Outcome };
            let query = Query {
                scope: Scope::new(&rules),
                quantity,
                method: Method::Auto,
                format: Format::Exact,
                conjecture: false,
                budget: budget.clone(),
            };
            let mut solver = RunSolver::new(&query).unwrap();
            let mut plain = Searcher::new(&Query { method: Method::Plain, ..query });
            let far = Int::from(HEAP_WORTH_RUNS);
            if !matches!(solver.up_to(&[0.into()], quantity, &far), Ok(Some(_))) {
                continue;
            }
            compared += 1;
            for n in (0..70).chain([rng.i64(70..300), rng.i64(70..300)]) {
                let mut parts = vec![vec![Value::from(n)]];
                parts.extend((has_sums && rng.bool()).then(|| vec![rng.i64(3..99).into()]));
                let start = Start::at(&rules, &parts[0], &parts);
                let Ok(placed) = start.place(&rules, &mut interpreter) else { continue };
                let answers = [
                    solver.answer(&placed, Want::WinningMoves).unwrap().unwrap(),
                    plain.answer(&placed, Want::WinningMoves).unwrap(),
                ];
                let [found, truth] = answers.map(|Answer { value, best, winning, .. }| {
                    let (count, listed) = winning.unwrap();
                    let mut results = Vec::from_iter(listed.iter().map(|each| each.result(&parts)));
                    results.sort();
                    let is_whole = count == results.len().into();
                    let best_wins =
                        best.as_ref().is_some_and(|best| results.contains(&best.result(&parts)));
                    (value, count, best.is_some(), is_whole.then_some((results, best_wins)))
                });
                assert_eq!(found, truth, "at {parts:?} of\n{text}");
            }
        }
        assert!(compared > 100, "{compared}");
    }
}
