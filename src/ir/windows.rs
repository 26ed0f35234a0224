//! Games on one heap whose moves lead into windows: ranges of sizes with ends that never fall as
//! the heap grows.
//!
//! A line leads from n to y = offset(n) ± v for its loop variable v. Its loop's ends and its guard
//! are inequalities in n and v, and so in n and y. One that gets no harder to meet as y rises, and
//! no easier as n rises, is a lower end of the window. The reverse is an upper end. [`Slope`]s show
//! this for all sizes, or else the game is declined.

use super::game::{Game, Status};
use super::line::{Effect, Line};
use super::node::{Node, Term};
use super::slopes::Slope;
use super::terms::Terms;
use crate::budget::{Budget, Ticker};
use crate::error::{Error, Result};
use crate::exact::{Int, Interval};
use crate::rules::{CompareOp, Domain, Outcome, Rules, Value};

pub struct WindowGame {
    /// No smaller heap is legal.
    pub least: Int,
    pub stuck: Outcome,
    pub windows: Vec<Window>,
    status: Program,
    terms: Terms,
}

pub struct Window {
    /// Which of the rules' move lines it comes from.
    pub origin: usize,
    /// Whether the upper end is known never to be below the lower.
    pub is_never_empty: bool,
    /// The part of the guard that reads only the heap.
    condition: Program,
    offset: Program,
    /// 1 or -1.
    sign: Int,
    /// For each [`End`], terms that are at least 0 within it.
    ends: [Vec<Program>; 2],
}

#[derive(Clone, Copy)]
pub enum End {
    Lower,
    Upper,
}

/// The terms that make up the last of them, operands first.
struct Program(Vec<Term>);

/// Evaluates the terms of a game by interval arithmetic.
pub struct Evaluator {
    values: Vec<Interval>,
    pub ticker: Ticker,
}

impl WindowGame {
    /// Whether the rules are of a kind that may have windows.
    pub fn may_suit(rules: &Rules) -> bool {
        let traits = rules.traits;
        matches!(rules.state[..], [heap] if rules.variables[heap].domain == Domain::Int)
            && !(traits.partisan || traits.splits || traits.again || traits.ending_moves)
            && !(traits.chance || traits.scored || rules.solo)
    }

    pub fn of(rules: &Rules, setting: &[Value], budget: &Budget) -> Option<Self> {
        Self::may_suit(rules).then_some(())?;
        let game = Game::as_written(rules, setting, budget)?;
        let least = game.bounds[0].low()?.clone();
        let mut reader = Reader {
            terms: game.terms.unconditional(),
            heap: game.axes[0],
            sizes: Interval::point(least.clone()).upwards(),
        };
        let status = reader.rarely_changing(game.status)?;
        let window = |(line, &origin)| reader.window(line, origin);
        let windows = game.lines.iter().zip(&game.origins).map(window).collect::<Option<_>>()?;
        Some(Self { least, stuck: game.stuck, windows, status, terms: reader.terms })
    }
}

struct Reader {
    terms: Terms,
    heap: Term,
    /// Holds both the heap and the target.
    sizes: Interval,
}

impl Reader {
    fn program(&self, root: Term) -> Program {
        let is_leaf = |term| matches!(self.terms[term], Node::Loop { .. });
        Program(self.terms.needed_above([root], is_leaf))
    }

    fn heap(&self, change: i8) -> (Term, Slope) {
        (self.heap, Slope { range: self.sizes.clone(), change: Interval::point(change) })
    }

    /// A term in the heap alone, if it only compares numbers that cross at most once. That does not
    /// affect any value, but with other tests runs are short.
    fn rarely_changing(&mut self, root: Term) -> Option<Program> {
        let is_comparison = |term| matches!(self.terms[term], Node::Compare(..));
        for term in self.terms.needed_above([root], is_comparison) {
            match self.terms[term] {
                Node::Compare(_, a, b) => {
                    let gap = self.terms.minus(a, b);
                    let slope = self.terms.slope(gap, &[self.heap(1)]);
                    (slope.never_falls() || slope.never_rises()).then_some(())?;
                }
                Node::Not(_) | Node::And(..) | Node::Or(..) | Node::If(..) | Node::Sum(_) => {}
                _ => return None,
            }
        }
        Some(self.program(root))
    }

    fn window(&mut self, line: &Line, origin: usize) -> Option<Window> {
        let Effect::Go { to, again: false } = &line.effect else { return None };
        let (variable, low, high, target) = match line.loops[..] {
            // A single target is a loop over 0..0.
            [] => {
                let variable = self.terms.variable(Term::ZERO, Term::ZERO);
                (variable, Term::ZERO, Term::ZERO, None)
            }
            [only] if let Node::Loop { low, high, .. } = self.terms[only] => {
                (only, low, high, Some(self.terms.as_sum(to[0])))
            }
            _ => return None,
        };
        let (sign, offset) = match target {
            None => (Int::ONE, to[0]),
            Some(mut sum) => {
                let at = sum.multiples.iter().position(|(term, _)| *term == variable)?;
                (sum.multiples.remove(at).1, self.terms.combine(sum.constant, sum.multiples))
            }
        };
        let reads_variable = |this: &Self, term| this.program(term).0.contains(&variable);
        (sign.sqr().is_one() && !reads_variable(self, offset)).then_some(())?;

        let mut gaps = vec![self.terms.minus(variable, low), self.terms.minus(high, variable)];
        let mut condition = Term::TRUE;
        let mut waiting = vec![line.guard];
        while let Some(test) = waiting.pop() {
            match self.terms[test] {
                _ if !reads_variable(self, test) => condition = self.terms.and(condition, test),
                Node::And(a, b) => waiting.extend([a, b]),
                Node::Compare(op, a, b) => gaps.extend(self.gaps(op, a, b)?),
                _ => return None,
            }
        }
        let width = self.terms.minus(high, low);
        let is_never_empty = gaps.len() == 2 && self.terms.range(width).is_natural();

        // v = ±(y - offset(n)), in a step of n and in a step of y.
        let of_offset = self.terms.slope(offset, &[self.heap(1)]);
        let range = self.sizes.minus(&of_offset.range).scaled(&sign);
        let change = of_offset.change.scaled(&-&sign);
        let with_heap = [self.heap(1), (variable, Slope { range: range.clone(), change })];
        let change = Interval::point(sign.clone());
        let with_target = [self.heap(0), (variable, Slope { range, change })];
        let mut ends = [Vec::new(), Vec::new()];
        for gap in gaps {
            let by_heap = self.terms.slope(gap, &with_heap);
            let by_target = self.terms.slope(gap, &with_target);
            let end = if by_target.never_falls() && by_heap.never_rises() {
                End::Lower
            } else if by_target.never_rises() && by_heap.never_falls() {
                End::Upper
            } else {
                return None;
            };
            ends[end as usize].push(self.program(gap));
        }
        let condition = self.rarely_changing(condition)?;
        Some(Window { origin, is_never_empty, condition, offset: self.program(offset), sign, ends })
    }

    /// Terms that are all at least 0 exactly where the comparison holds.
    fn gaps(&mut self, op: CompareOp, a: Term, b: Term) -> Option<Vec<Term>> {
        let sides: &[_] = match op {
            CompareOp::Lt => &[(b, a, -1)],
            CompareOp::Le => &[(b, a, 0)],
            CompareOp::Gt => &[(a, b, -1)],
            CompareOp::Ge => &[(a, b, 0)],
            CompareOp::Eq => &[(a, b, 0), (b, a, 0)],
            CompareOp::Ne => return None,
        };
        let gap = |&(more, less, slack)| self.terms.combine(slack, [(more, 1), (less, -1)]);
        Some(sides.iter().map(gap).collect())
    }
}

impl Evaluator {
    pub fn new(game: &WindowGame, budget: &Budget) -> Self {
        Self { values: vec![Interval::ALL; game.terms.count()], ticker: budget.ticker() }
    }

    /// The status of all these heaps, if they can be seen to have the same.
    pub fn status(&mut self, game: &WindowGame, heaps: &Interval) -> Result<Option<Status>> {
        let number = self.run(game, &game.status, heaps, &Interval::ALL)?;
        Ok(number.single().and_then(|number| number.try_into().ok()).map(Status::numbered))
    }

    /// Whether the window is open at all these heaps or at none, if that can be seen.
    pub fn is_open(
        &mut self,
        game: &WindowGame,
        window: &Window,
        heaps: &Interval,
    ) -> Result<Option<bool>> {
        Ok(self.run(game, &window.condition, heaps, &Interval::ALL)?.single().map(Int::is_one))
    }

    /// Whether a target is on the inner side of one end. Neither it nor the heap is below the least.
    pub fn is_within(
        &mut self,
        game: &WindowGame,
        (window, end): (&Window, End),
        heap: &Int,
        target: &Int,
    ) -> Result<bool> {
        let heap = Interval::point(heap.clone());
        let offset = self.run(game, &window.offset, &heap, &Interval::ALL)?;
        let variable = Interval::point(target.clone()).minus(&offset).scaled(&window.sign);
        for gap in &window.ends[end as usize] {
            let gap = self.run(game, gap, &heap, &variable)?;
            if gap.is_below(&Interval::point(0)) {
                return Ok(false);
            } else if !gap.is_natural() {
                return Err(Error::out_of_reach("the numbers in a move are too large"));
            }
        }
        Ok(true)
    }

    fn run(
        &mut self,
        game: &WindowGame,
        Program(order): &Program,
        heaps: &Interval,
        variable: &Interval,
    ) -> Result<Interval> {
        self.ticker.spend(order.len() * (1 + heaps.bits() / 128))?;
        for &term in order {
            self.values[term.index()] = match &game.terms[term] {
                Node::Input(_) => heaps.clone(),
                Node::Loop { .. } => variable.clone(),
                node => node.range(|operand| &self.values[operand.index()]),
            };
        }
        Ok(self.values[order[order.len() - 1].index()].clone())
    }
}
