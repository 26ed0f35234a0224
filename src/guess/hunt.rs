//! The search for a formula in one scope: tabulate, guess, test, prove, and learn from failure.

use super::formula::{Data, Effort, Guesser, Priced, Term, Vocabulary};
use super::grid::{Grid, truth_column};
use super::lesson::Lesson;
use super::scales::Scales;
use super::trial::{Finding, Trial, magnitude};
use crate::budget::Budget;
use crate::error::Result;
use crate::law::{Evidence, Form, Law, Period, Standing};
use crate::parallel;
use crate::prove::{Judgement, Prover, can_draw};
use crate::rules::{Claim, Domain, Interpreter, Quantity, Rules, Scope, Value};
use crate::table::{DRAW, LOSE, WIN};

/// How often a table may grow.
const TOP_LEVEL: u32 = 2;
/// How often one round guesses, learning from each refutation.
const ATTEMPTS: usize = 3;

pub struct Hunt<'a> {
    pub scope: Scope,
    quantity: Quantity,
    /// A law of a wider scope, which gives the table and from which a claim is deduced.
    known: Option<&'a Law>,
    pub prover: Prover,
    /// Why no claim about this scope can be proved, if that is so.
    pub obstacle: Option<String>,
    grid: Option<Grid>,
    level: u32,
    /// Texts of the claims that have been judged.
    judged: Vec<String>,
    /// The first guess that passed every test but was not proved.
    pub conjecture: Option<Law>,
}

enum Fate {
    Proved(Box<Law>),
    /// It is wrong, and the table has learnt something if this is true.
    Wrong(bool),
    Open,
}

impl<'a> Hunt<'a> {
    pub fn new(scope: Scope, quantity: Quantity, known: Option<&'a Law>, budget: &Budget) -> Self {
        let prover = Prover::new(&scope);
        let obstacle = match known.map(|law| &law.standing) {
            Some(Standing::Proved(_)) => None,
            Some(Standing::Conjectured(evidence)) => Some(evidence.obstacle.clone()),
            None => prover.reach(&budget.share(3)).err().map(|error| error.message().to_owned()),
        };
        Self {
            scope,
            quantity,
            known,
            prover,
            obstacle,
            grid: None,
            level: 0,
            judged: Vec::new(),
            conjecture: None,
        }
    }

    /// A claim that has no proof as a conjecture, if it passes the tests that a guess must.
    pub fn test_claim(
        scope: &Scope,
        claim: &Claim,
        obstacle: String,
        budget: &Budget,
    ) -> Option<Law> {
        let mut hunt = Self::new(scope.clone(), claim.quantity(), None, budget);
        hunt.obstacle = Some(obstacle);
        hunt.judge(Form::Formula(claim.clone()), budget).ok()?;
        hunt.conjecture
    }

    fn grid(&mut self, budget: &Budget) -> Result<&Grid> {
        let grid = match self.grid.take() {
            Some(grid) => grid,
            None => Grid::new(&self.scope, self.quantity, self.known, self.level, budget)?,
        };
        Ok(self.grid.insert(grid))
    }

    /// What the learner of automata needs of this hunt, if its laws can be proved.
    pub fn lesson(&self) -> Option<Lesson> {
        let rows = self.grid.as_ref().filter(|_| self.obstacle.is_none())?.data.points.len();
        Some(Lesson { scope: self.scope.clone(), quantity: self.quantity, rows })
    }

    /// The conjecture with a proof, if it follows from a proved law.
    pub fn confirm(&self, known: &Law, budget: &Budget) -> Option<Law> {
        let conjecture = self.conjecture.as_ref()?;
        let Form::Formula(claim) = &conjecture.form else { return None };
        let Judgement::Proved(proof) = self.prover.deduce(known.proof()?, claim, budget) else {
            return None;
        };
        Some(Law {
            standing: Standing::Proved(proof),
            support: vec![known.clone()],
            ..conjecture.clone()
        })
    }

    /// The table so far, in words.
    pub fn extent(&self) -> Option<String> {
        self.grid.as_ref().map(Grid::extent)
    }

    /// Raises the table to a level, and says whether it grew.
    fn grow(&mut self, level: u32, budget: &Budget) -> Result<bool> {
        let (rows, is_complete) =
            self.grid(budget).map(|grid| (grid.data.points.len(), grid.is_complete))?;
        if is_complete || level <= self.level || level > TOP_LEVEL {
            return Ok(false);
        }
        self.level = level;
        let larger = Grid::new(&self.scope, self.quantity, self.known, level, budget)?;
        let has_grown = larger.data.points.len() > rows;
        self.grid = if has_grown { Some(larger) } else { self.grid.take() };
        Ok(has_grown)
    }

    /// A proved law, if this round of [`Effort::ROUNDS`] finds one.
    pub fn round(&mut self, round: usize, budget: &Budget) -> Result<Option<Law>> {
        self.grow(u32::from(round >= 2), budget)?;
        for _ in 0..ATTEMPTS {
            let mut has_learnt = false;
            for form in self.candidates(round, budget)? {
                match self.judge(form, budget)? {
                    Fate::Proved(law) => return Ok(Some(*law)),
                    Fate::Wrong(true) => has_learnt = true,
                    Fate::Wrong(false) | Fate::Open => {}
                }
                if has_learnt || self.is_settled() {
                    break;
                }
            }
            if !has_learnt {
                break;
            }
        }
        Ok(None)
    }

    /// Whether it has a conjecture and no hope of more.
    pub fn is_settled(&self) -> bool {
        self.obstacle.is_some() && self.conjecture.is_some()
    }

    /// The laws that fit the table, the shortest first.
    fn candidates(&mut self, round: usize, budget: &Budget) -> Result<Vec<Form>> {
        let (rules, quantity) = (self.scope.rules.clone(), self.quantity);
        let is_provable = self.obstacle.is_none();
        let data = &self.grid(budget)?.data;
        let claims = |head: &str, cell: Option<u32>| -> Result<Vec<Claim>> {
            let mut data = Data { is_condition: cell.is_some(), ..data.clone() };
            data.values.iter_mut().for_each(|value| {
                *value = cell.map_or(*value, |cell| (*value == i64::from(cell)).into())
            });
            let terms = formulas(&data, round, is_provable, budget)?;
            terms.iter().map(|found| claim(&rules, head, &found.term, &data.names)).collect()
        };
        if quantity != Quantity::Outcome {
            return Ok(claims(&format!("{} ==", quantity.name()), None)?
                .into_iter()
                .map(Form::Formula)
                .collect());
        }
        let losses = claims("lose iff", Some(LOSE))?;
        if losses.is_empty() || !may_draw(&rules) && !data.values.contains(&DRAW.into()) {
            return Ok(losses.into_iter().map(Form::Formula).collect());
        }
        Ok(losses
            .into_iter()
            .zip(claims("win iff", Some(WIN))?)
            .map(|(lose, win)| Form::WithDraws { lose, win })
            .collect())
    }

    /// The period that a table in one variable shows.
    pub fn apparent_period(&mut self, budget: &Budget) -> Result<Option<Period>> {
        let &[variable] = &self.scope.free()[..] else { return Ok(None) };
        let (rules, declared) = (&self.scope.rules, &self.scope.rules.variables[variable]);
        // A period also says that its positions are legal and not drawn, which its claim does not.
        let is_all_legal = rules.conditions.is_empty()
            && rules.variables.iter().all(|each| each.high.is_none())
            && rules.variables[variable + 1..]
                .iter()
                .flat_map(|each| &each.low)
                .all(|low| !low.mentions(variable));
        let is_decided = self.quantity != Quantity::Outcome || !may_draw(rules);
        if declared.domain != Domain::Int || declared.low.is_none() || !is_all_legal || !is_decided
        {
            return Ok(None);
        }
        let data = &self.grid(budget)?.data;
        let Some(first) = data.points.first() else { return Ok(None) };
        let unbroken = data
            .points
            .iter()
            .zip(first[0]..)
            .zip(&data.values)
            .take_while(|((point, n), _)| point[0] == *n);
        let values: Vec<u32> = unbroken.map(|(_, &value)| value as u32).collect();
        Ok(Period::apparent(variable, first[0], &values).filter(|_| values.len() >= 40))
    }

    /// A proved law, if the table shows a period that the prover confirms.
    pub fn period(&mut self, budget: &Budget) -> Result<Option<Law>> {
        self.grow(1, budget)?;
        let Some(period) = self.apparent_period(budget)? else { return Ok(None) };
        let claim = period.claim(&self.scope.rules, self.quantity);
        Ok(match self.judge(Form::Period(period, claim), budget)? {
            Fate::Proved(law) => Some(*law),
            _ => None,
        })
    }

    /// A law, most likely a conjecture, if the losing positions recur at growing scales.
    pub fn scales(&mut self, budget: &Budget) -> Result<Option<Law>> {
        let (rules, free) = (self.scope.rules.clone(), self.scope.free());
        let is_open =
            self.conjecture.is_none() && self.quantity == Quantity::Outcome && !may_draw(&rules);
        if !is_open || free.len() != 1 || rules.variables[free[0]].domain != Domain::Int {
            return Ok(None);
        }
        let Some(scales) = Scales::of(&self.grid(budget)?.data) else { return Ok(None) };
        let Some(reach) = scales.probe(&self.scope, &budget.share(8)) else { return Ok(None) };
        let is_unused = |name: &&str| rules.variables.iter().all(|each| each.name != *name);
        let counter = ["i", "j", "scale"].into_iter().find(is_unused).unwrap_or("i");
        let Ok(claim) = rules.claim(&scales.claim(&rules.variables[free[0]].name, counter)) else {
            return Ok(None);
        };
        if let Fate::Proved(law) = self.judge(Form::Formula(claim), budget)? {
            return Ok(Some(*law));
        }
        if let Some(Law { standing: Standing::Conjectured(evidence), .. }) = &mut self.conjecture {
            evidence.checks.push(format!(
                "search confirms the ends of each stretch up to {}",
                magnitude(&reach.into())
            ));
        }
        Ok(None)
    }

    fn judge(&mut self, form: Form, budget: &Budget) -> Result<Fate> {
        let text: String = form.claims().iter().map(|claim| claim.span.text()).collect();
        if self.judged.contains(&text) {
            return Ok(Fate::Open);
        }
        self.judged.push(text);
        let mut checks = Vec::new();
        if let Some(mut trial) = Trial::new(&self.scope, self.quantity, &form, budget) {
            match trial.run()? {
                Finding::Fails => return self.grow(self.level + 1, budget).map(Fate::Wrong),
                Finding::Holds { positions: 0, .. } => {}
                Finding::Holds { positions, largest } => checks.push(format!(
                    "it agrees with the moves at {positions} random positions, up to {}",
                    magnitude(&largest)
                )),
            }
        }
        let obstacle = match self.prove(&form, budget) {
            Judgement::Proved(proof) => {
                return Ok(Fate::Proved(Box::new(self.law(form, Standing::Proved(proof)))));
            }
            Judgement::Refuted(counterexample) => {
                return self.learn(&form, &counterexample.setting, budget).map(Fate::Wrong);
            }
            Judgement::Unknown(reason) => reason,
        };
        if self.conjecture.is_none() {
            // A table that a formula was fitted to is poor evidence, and rows it has not seen are good.
            self.grow(self.level + 1, budget)?;

            let grid = self.grid(budget)?;
            if !grid.fits(&form, budget) {
                return Ok(Fate::Wrong(true));
            }
            checks.insert(0, format!("it fits all {}", grid.extent()));
            self.conjecture =
                Some(self.law(form, Standing::Conjectured(Evidence { checks, obstacle })));
        }
        Ok(Fate::Open)
    }

    fn law(&self, form: Form, standing: Standing) -> Law {
        Law {
            support: self.known.cloned().into_iter().collect(),
            ..Law::new(&self.scope, self.quantity, form, standing)
        }
    }

    /// Proves each of the law's claims, and returns the first one's proof.
    fn prove(&self, form: &Form, budget: &Budget) -> Judgement {
        let mut judgement = Judgement::Unknown("the period is too long for the prover".to_owned());
        if let Some(obstacle) = &self.obstacle {
            return Judgement::Unknown(obstacle.clone());
        }
        for claim in form.claims().into_iter().rev() {
            judgement = match self.known.and_then(Law::proof) {
                Some(proof) => self.prover.deduce(proof, claim, &budget.share(2)),
                None => self.prover.prove(claim, &budget.share(2)),
            };
            if !matches!(judgement, Judgement::Proved(_)) {
                break;
            }
        }
        judgement
    }

    /// Adds a setting at which the law is false to the table, or failing that grows the table.
    fn learn(&mut self, form: &Form, setting: &[Value], budget: &Budget) -> Result<bool> {
        let mut interpreter = Interpreter::new(budget);
        let has_grown = self.grow(self.level + 1, budget)?;
        if let (Form::Formula(_), Quantity::Outcome, Some(grid)) =
            (form, self.quantity, &mut self.grid)
            && let (Some(point), Ok(claimed)) =
                (grid.point(setting, &mut interpreter), form.value(setting, &mut interpreter))
        {
            let rows = grid.data.points.len();
            grid.data.push(point, if claimed.is_zero() { WIN } else { LOSE }.into());
            return Ok(has_grown || grid.data.points.len() > rows);
        }
        Ok(has_grown)
    }
}

/// The shortest formula in each vocabulary, those that the prover may decide first.
fn formulas(data: &Data, round: usize, is_provable: bool, budget: &Budget) -> Result<Vec<Priced>> {
    let guesser = Guesser::new(data);
    let guess = |vocabularies: &[Vocabulary]| -> Result<Vec<Priced>> {
        let guess = |vocabulary| guesser.clone().guess(vocabulary, Effort::ROUNDS[round], budget);
        let found =
            parallel::map(vocabularies.to_vec(), guess).into_iter().filter_map(Result::transpose);
        let mut found = found.collect::<Result<Vec<_>>>()?;
        found.sort_by_key(|priced| priced.cost);
        Ok(found)
    };
    use Vocabulary::*;
    if !is_provable {
        return guess(&[Linear, Binary, Golden, Nonlinear]);
    }
    let found = guess(&[Linear, Golden, Binary])?;
    if found.is_empty() && (1..=2).contains(&round) { guess(&[Nonlinear]) } else { Ok(found) }
}

/// The claim that starts with `head` and goes on with the term. What is printed is what is proved.
fn claim(rules: &Rules, head: &str, term: &Term, names: &[String]) -> Result<Claim> {
    let mut text = format!("{head} {}", term.text(names));
    for flag in rules.variables.iter().filter(|variable| variable.domain == Domain::Bool) {
        let (name, column) = (&flag.name, truth_column(&flag.name));
        for (test, not) in [("== 0", "not "), ("!= 0", ""), ("== 1", ""), ("!= 1", "not ")] {
            // Only where the column is all of the comparison's left side.
            for word in ["iff", "if", "and", "or", "then", "else"] {
                text = text
                    .replace(&format!("{word} {column} {test}"), &format!("{word} {not}{name}"));
            }
        }
    }
    rules.claim(&text)
}

/// Whether a game that ends can end in a draw, as one with scores does at a tie.
pub fn may_draw(rules: &Rules) -> bool {
    rules.traits.scored || can_draw(rules)
}
