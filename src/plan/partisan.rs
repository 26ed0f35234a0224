//! Answers from canonical forms: the partisan values, and the outcome of a partisan sum.

use std::sync::Arc;

use super::answer::{Answer, Appraisal, Basis, LISTED_MOVES, Partisan, Want};
use super::estimate::volume;
use super::forms::Valuer;
use super::query::{Method, Placed, Query};
use super::thresholds::POSITIONS_WORTH_VALUING;
use crate::error::Result;
use crate::partisan::{self, Form, Forms, ZERO};
use crate::rules::{Move, Outcome, Parameters, Part, Player, Position, Quantity, Sum};
use crate::search::{MovePicker, PartMove};
use crate::value::GameValue;

/// How much of a canonical form is written out beside another value.
const SHOWN_CHARACTERS: usize = 200;

pub struct PartisanValues {
    query: Query,
    /// The independent games that a position consists of, if the rules are a sum in disguise.
    summands: Option<Arc<Sum>>,
    current: Option<(Parameters, Valuation)>,
    /// The positions that were valued for other parameters.
    dropped: u64,
    /// Set once the outcome has turned out not to follow from values that are within reach.
    has_failed: bool,
}

struct Valuation {
    forms: Forms,
    /// One for each summand, or one for the whole game.
    valuers: Vec<Valuer>,
}

/// A position that is valued on its own.
struct Component<'a> {
    /// Which part of the question's sum it is, or is within.
    part: usize,
    within: Option<Part<'a>>,
    position: Position,
    form: Form,
}

impl Component<'_> {
    fn valuer(&self) -> usize {
        self.within.map_or(0, |within| within.summand)
    }
}

/// A player's moves, each with its component, and the forms before and after it there.
#[derive(Default)]
struct Choices {
    moves: Vec<(usize, Move)>,
    forms: Vec<(Form, Form)>,
}

impl PartisanValues {
    /// `None` if the query is none that canonical forms answer.
    pub fn new(query: &Query) -> Option<Self> {
        let (rules, is_plain) = (query.rules(), query.method == Method::Plain);
        let is_served = match query.quantity {
            Quantity::Outcome => rules.traits.partisan && rules.has_forms() && !is_plain,
            quantity => quantity.needs_forms(),
        };
        is_served.then(|| Self {
            query: query.clone(),
            summands: (!is_plain).then(|| Sum::of(rules)).flatten().map(Arc::new),
            current: None,
            dropped: 0,
            has_failed: false,
        })
    }

    /// `None` if the question is one for another method.
    pub fn answer(&mut self, placed: &Placed, want: Want) -> Result<Option<Answer>> {
        if self.query.quantity != Quantity::Outcome {
            return self.by_forms(placed, want).map(Some);
        }
        let splits = self.query.rules().traits.splits || self.summands.is_some();
        if self.has_failed || placed.parts.len() == 1 && !splits {
            return Ok(None);
        }
        // A part has no value if one player alone can make it cycle, or go on for ever, or lead it
        // to where the rules fail. The sum may have an outcome all the same.
        let budget = self.query.budget.clone();
        let attempt =
            budget.attempt("the values of the parts", || Ok(self.by_forms(placed, want).ok()))?;
        let answer = attempt.done();
        if answer.is_none() {
            budget.check()?;
            self.has_failed = true;
            self.current = None;
        }
        Ok(answer)
    }

    /// What all answers so far rest on, if there were any.
    pub fn basis(&self) -> Option<Basis> {
        let (_, valuation) = self.current.as_ref()?;
        let positions = self.dropped + valuation.positions();
        let plural = if positions == 1 { "" } else { "s" };
        let account = format!("the canonical form{plural} of {positions} position{plural}");
        Some(Basis::Computed { method: "search", account })
    }

    fn by_forms(&mut self, placed: &Placed, want: Want) -> Result<Answer> {
        let query = &self.query;
        let parameters = query.rules().parameters(&placed.setting);
        if let Some((_, old)) = self.current.take_if(|(known, _)| *known != parameters) {
            self.dropped += old.positions();
        }
        let summands = self.summands.as_deref();
        let (_, valuation) = (self.current)
            .get_or_insert_with(|| (parameters, Valuation::new(query, summands, placed)));
        let components = valuation.components(query, summands, placed)?;
        let mut sum = partisan::Sum::new(components.iter().map(|each| each.form).collect());
        let (forms, mover) = (&mut valuation.forms, query.scope.mover as usize);
        let value = match query.quantity {
            Quantity::Canonical => {
                let total = sum.total(forms)?;
                GameValue::Form(forms.text(total)?.into())
            }
            Quantity::Temperature => {
                let total = sum.total(forms)?;
                GameValue::Number(forms.thermograph(total)?.temperature.clone())
            }
            Quantity::Mean => GameValue::Number(sum.mean(forms)?),
            _ => GameValue::Outcome(outcome(sum.class(forms)?.wins(mover))),
        };
        let mut answer = Answer::new(value, Basis::Computed { method: "", account: String::new() });
        if want != Want::Value {
            let mut question = Question { query, summands, valuation, components, sum };
            question.add_moves(&mut answer, want)?;
            answer.parts = placed.parts.clone();
        }
        Ok(Answer { basis: self.basis().unwrap_or(answer.basis), ..answer })
    }
}

fn outcome(wins: bool) -> Outcome {
    if wins { Outcome::Win } else { Outcome::Lose }
}

impl Valuation {
    fn new(query: &Query, summands: Option<&Sum>, placed: &Placed) -> Self {
        let valuer =
            |rules, setting: &[_]| Valuer::new(rules, setting, query.method, &query.budget);
        let valuers =
            match summands {
                None => vec![valuer(query.rules(), &placed.setting)],
                Some(sum) => Vec::from_iter(sum.summands.iter().map(|summand| {
                    valuer(&summand.rules, &summand.parameters_of(&placed.setting))
                })),
            };
        Self { forms: Forms::new(&query.budget), valuers }
    }

    fn positions(&self) -> u64 {
        self.valuers.iter().map(Valuer::positions).sum()
    }

    fn components<'a>(
        &mut self,
        query: &Query,
        summands: Option<&Sum>,
        placed: &'a Placed,
    ) -> Result<Vec<Component<'a>>> {
        let mut components = Vec::new();
        for (part, whole) in placed.parts.iter().enumerate() {
            let component = |within, position| Component { part, within, position, form: ZERO };
            match summands {
                None => components.push(component(None, whole.clone())),
                Some(sum) => components
                    .extend(sum.parts(whole).map(|it| component(Some(it), sum.position_of(it)))),
            }
        }
        for component in &mut components {
            let (valuer, position) = (&mut self.valuers[component.valuer()], &component.position);
            let is_patient =
                query.quantity != Quantity::Outcome || volume(position) < POSITIONS_WORTH_VALUING;
            component.form = valuer.form(position, &mut self.forms, is_patient)?;
        }
        Ok(components)
    }
}

/// A sum whose parts have been valued.
struct Question<'a> {
    query: &'a Query,
    summands: Option<&'a Sum>,
    valuation: &'a mut Valuation,
    components: Vec<Component<'a>>,
    sum: partisan::Sum,
}

impl Question<'_> {
    fn add_moves(&mut self, answer: &mut Answer, want: Want) -> Result<()> {
        let (mover, is_outcome) =
            (self.query.scope.mover, self.query.quantity == Quantity::Outcome);
        let class = self.sum.class(&mut self.valuation.forms)?;
        answer.outcome = Some(outcome(class.wins(mover as usize)));
        let choices = self.choices(mover)?;
        answer.best = self.best(&choices, mover)?;
        if want == Want::WinningMoves {
            let mut picker = MovePicker::new(LISTED_MOVES);
            for (at, &made) in choices.forms.iter().enumerate() {
                if self.sum.wins_by(&mut self.valuation.forms, mover as usize, made)? {
                    picker.list(self.whole_move(&choices.moves[at]));
                }
            }
            let (count, listed) = picker.finish();
            answer.winning = Some((count.into(), listed));
        }
        let forms = &mut self.valuation.forms;
        let appraisal =
            self.sum.known_total().map(|total| Appraisal::of(forms, total, SHOWN_CHARACTERS));
        let appraisal = appraisal.transpose()?;
        if is_outcome {
            answer.details.extend(appraisal.map(|appraisal| ("Value", appraisal.form)));
        } else {
            let choices = self.choices(mover.other())?;
            let other_best = self.best(&choices, mover.other())?;
            answer.partisan = Some(Box::new(Partisan { class, other_best, appraisal }));
        }
        Ok(())
    }

    fn choices(&mut self, player: Player) -> Result<Choices> {
        let Valuation { forms, valuers } = &mut *self.valuation;
        let mut choices = Choices::default();
        for (at, component) in self.components.iter().enumerate() {
            let valuer = &mut valuers[component.valuer()];
            for made in valuer.moves(&component.position, player)? {
                let mut after = ZERO;
                for piece in made.effect.pieces() {
                    let form = valuer.form(piece, forms, true)?;
                    after = forms.sum(after, form)?;
                }
                choices.forms.push((component.form, after));
                choices.moves.push((at, made));
            }
            self.query.budget.check()?;
        }
        Ok(choices)
    }

    fn best(&mut self, choices: &Choices, player: Player) -> Result<Option<PartMove>> {
        let best = self.sum.best(&mut self.valuation.forms, player as usize, &choices.forms)?;
        Ok(best.map(|at| self.whole_move(&choices.moves[at])))
    }

    fn whole_move(&self, (component, made): &(usize, Move)) -> PartMove {
        let Component { part, within, .. } = self.components[*component];
        let whole = self.summands.zip(within).map(|(sum, within)| sum.whole_move(within, made));
        PartMove { part, action: whole.unwrap_or_else(|| made.clone()) }
    }
}
