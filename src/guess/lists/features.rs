//! Lists the numbers that can be computed from a position's lists, cheapest first, and keeps one
//! for each column of values on the sample.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::column::Lists;
use super::folds::Fold;
use super::grammar::{Context, Grammar, Operations};
use super::sources::Source;
use super::steps::Step;
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::guess::formula::{Binary, Feature, TableExpr};
use crate::parallel;
use crate::rules::{Expr, Interpreter};

const CHEAPEST_FOLD: u32 = 2;
const DEAREST: u32 = 14;
/// The dearest list that is cut in all ways, or folded backwards. These take the longest.
const DEAREST_CUT: u32 = 1;
const DEAREST_BACKWARDS: u32 = 4;
/// The dearest feature that is joined with its twin, and what that adds.
const DEAREST_TWIN: u32 = 5;
const TWIN_COST: u32 = 2;

/// The extra cost of arithmetic on what is already computed, which reads as a trick.
const TANGLE_COST: u32 = 2;

/// How much is handed to the cores at once. The results are taken in order, so they repeat.
const PARENTS_AT_ONCE: usize = 16;
const VIEWS_AT_ONCE: usize = 64;

/// A source, or a step applied to another view.
struct View {
    source: usize,
    origin: Option<(Step, usize)>,
    lists: Lists,
    cost: u32,
    surcharge: u32,
    /// Whether one of its steps has a test. Few laws have two, and their pairs are very many.
    has_test: bool,
    /// How many steps have changed its items.
    changes: u32,
    /// Whether its order may matter: the source's does, or it has been sorted.
    is_ordered: bool,
}

impl View {
    fn has_computed_bits(&self) -> bool {
        matches!(self.origin, Some((Step::Indicator(_), _)))
    }
}

type Twin = (usize, Vec<i32>);

enum Recipe {
    Size(Expr),
    Fold(Fold, usize),
    /// The same steps and fold on two sources, as on the rows and the columns of a grid.
    Twins(Binary, [(Fold, usize); 2]),
}

/// How each feature is computed.
pub struct Features {
    sources: Vec<(Source, Grammar)>,
    views: Vec<View>,
    recipes: Vec<Recipe>,
    is_provable: bool,
    /// The hashes of the views, and of the features with their places.
    seen: FxHashSet<u64>,
    places: FxHashMap<u64, usize>,
    /// The cheap features by their cost and [`Self::path`], each with its view and its values.
    twins: FxHashMap<(u32, String), Vec<Twin>>,
    ticker: Ticker,
}

impl Features {
    /// About the `most` cheapest.
    pub fn list(
        sources: Vec<Source>,
        context: &Context<'_>,
        most: usize,
        budget: &Budget,
    ) -> Result<(Self, Vec<Feature>)> {
        // A view takes about eight times the space of a feature, and gives as many.
        budget.fits_items::<[i32; 2]>(most * context.settings.len())?;
        let mut this = Self {
            sources: Vec::new(),
            views: Vec::new(),
            recipes: Vec::new(),
            is_provable: context.purpose.is_provable,
            seen: FxHashSet::default(),
            places: FxHashMap::default(),
            twins: FxHashMap::default(),
            ticker: budget.ticker(),
        };
        let interpreter = &mut Interpreter::new(budget);
        for source in sources {
            let Some(lists) = Lists::of(&source.expr, context.settings, interpreter) else {
                continue;
            };
            let grammar = context.grammar(&source, &lists, interpreter);
            this.add_view(View {
                source: this.sources.len(),
                origin: None,
                lists,
                cost: source.cost,
                surcharge: 0,
                has_test: false,
                changes: 0,
                is_ordered: grammar.order_matters,
            });
            this.sources.push((source, grammar));
        }
        let mut features = Vec::new();
        for cost in CHEAPEST_FOLD..=DEAREST {
            this.add_sizes(cost, &mut features);
            let earlier = this.views.len();
            // Folds of the views that are there come first, since making new views takes longer.
            this.add_folds(0..earlier, cost, most, &mut features)?;
            for first in (0..earlier).step_by(PARENTS_AT_ONCE) {
                if features.len() < most {
                    let first_new = this.views.len();
                    this.add_steps(
                        first..earlier.min(first + PARENTS_AT_ONCE),
                        cost - CHEAPEST_FOLD,
                    )?;
                    this.add_folds(first_new..this.views.len(), cost, most, &mut features)?;
                }
            }
        }
        Ok((this, features))
    }

    pub fn expr(&self, feature: usize) -> Expr {
        match &self.recipes[feature] {
            Recipe::Size(expr) => expr.clone(),
            Recipe::Fold(fold, view) => self.fold_expr(fold, *view),
            Recipe::Twins(op, twins) => {
                let term = TableExpr::binary(*op, TableExpr::Column(0), TableExpr::Column(1));
                term.expr(&|at| self.fold_expr(&twins[at].0, twins[at].1))
            }
        }
    }

    fn fold_expr(&self, fold: &Fold, view: usize) -> Expr {
        fold.expr(self.view_expr(view), &self.views[view].lists)
    }

    fn view_expr(&self, view: usize) -> Expr {
        match &self.views[view] {
            View { origin: Some((step, parent)), .. } => step.expr(self.view_expr(*parent)),
            View { source, .. } => self.sources[*source].0.expr.clone(),
        }
    }

    fn operations(&self, view: &View) -> &Operations {
        let grammar = &self.sources[view.source].1;
        if view.changes == 0 { &grammar.on_items } else { &grammar.on_numbers }
    }

    fn add_view(&mut self, view: View) {
        // A view of which more may be read is not made idle by an equal one.
        if self.seen.insert(FxBuildHasher.hash_one((&view.lists, view.changes == 0))) {
            self.views.push(view);
        }
    }

    fn add_steps(&mut self, parents: Range<usize>, cost: u32) -> Result<()> {
        let views = parallel::map(parents.collect(), |parent| self.stepped(parent, cost));
        for view in views.into_iter().flatten() {
            self.ticker.spend(1024)?;
            self.add_view(view);
        }
        Ok(())
    }

    /// The views of this cost that one more step makes of a view.
    fn stepped(&self, parent: usize, cost: u32) -> Vec<View> {
        let old = &self.views[parent];
        let has_bits = old.has_computed_bits();
        // The prover reads the parity of a place only in the list itself.
        let is_allowed = |step: &&Step| match step.reads_order() {
            _ if has_bits && !step.suits_bits() => false,
            true => old.is_ordered && !(self.is_provable && old.origin.is_some()),
            false => true,
        };
        let price = |step: &Step| {
            step.cost()
                + TANGLE_COST
                    * (old.changes * u32::from(step.is_arithmetic())
                        + u32::from(old.has_test && step.has_test()))
        };
        let steps = self.operations(old).steps.iter().filter(|step| old.cost + price(step) == cost);
        let view = |step: &Step| {
            Some(View {
                source: old.source,
                lists: step.apply(&old.lists)?,
                origin: Some((step.clone(), parent)),
                cost,
                // A reader must hold all the steps in mind, so each after the first costs more.
                surcharge: old.surcharge + step.surcharge() + u32::from(old.origin.is_some()),
                has_test: old.has_test || step.has_test(),
                changes: old.changes + u32::from(!step.keeps_items()),
                is_ordered: old.is_ordered
                    || matches!(step, Step::Sorted | Step::SortedDown | Step::Multiplicities),
            })
        };
        steps.filter(is_allowed).filter_map(view).collect()
    }

    /// Of features with the same values, the cheapest is kept.
    fn add(&mut self, feature: Feature, recipe: Recipe, features: &mut Vec<Feature>) {
        if feature.values.iter().all(|&n| n == feature.values[0]) {
            return;
        }
        let at =
            *self.places.entry(FxBuildHasher.hash_one(&feature.values)).or_insert(features.len());
        if at == features.len() {
            features.push(feature);
            self.recipes.push(recipe);
        } else if feature.cost < features[at].cost {
            (features[at], self.recipes[at]) = (feature, recipe);
        }
    }

    fn add_sizes(&mut self, cost: u32, features: &mut Vec<Feature>) {
        let sizes = self.sources.iter().flat_map(|(source, grammar)| {
            let sizes = grammar.sizes.iter().filter(|size| size.cost > 0).chain(&grammar.parity);
            sizes.filter(move |size| source.cost + CHEAPEST_FOLD + size.cost == cost).cloned()
        });
        for size in Vec::from_iter(sizes) {
            self.add(
                Feature { cost, is_size: true, values: size.values.to_vec() },
                Recipe::Size(size.expr),
                features,
            );
        }
    }

    fn add_folds(
        &mut self,
        views: Range<usize>,
        cost: u32,
        most: usize,
        features: &mut Vec<Feature>,
    ) -> Result<()> {
        for views in Vec::from_iter(views).chunks(VIEWS_AT_ONCE) {
            if features.len() >= most {
                break;
            }
            let folded = parallel::map(views.to_vec(), |view| self.folded(view, cost));
            for (at, fold, values) in folded.into_iter().flatten() {
                self.ticker.spend(512)?;
                let view = &self.views[at];
                let is_size = matches!(fold, Fold::Len) && view.origin.is_none();
                let cost = cost + view.surcharge + fold.surcharge();
                if cost <= DEAREST_TWIN && self.sources.len() > 1 && !self.is_provable {
                    self.add_twins((at, values.clone()), &fold, cost, features);
                }
                self.add(Feature { cost, is_size, values }, Recipe::Fold(fold, at), features);
            }
        }
        Ok(())
    }

    /// The folds of a view that have this cost, with their values.
    fn folded(&self, at: usize, cost: u32) -> Vec<(usize, Fold, Vec<i32>)> {
        let view = &self.views[at];
        let price = |fold: &Fold| {
            fold.cost()
                + TANGLE_COST * view.changes.saturating_sub(1) * u32::from(fold.is_arithmetic())
                + u32::from(view.has_test && fold.has_test())
        };
        let has_bits = view.has_computed_bits();
        let is_allowed = |fold: &&Fold| match fold {
            _ if has_bits && fold.is_count_of_bits() => false,
            _ if view.cost + price(fold) != cost => false,
            _ if fold.reads_order()
                && (!view.is_ordered || self.is_provable && view.origin.is_some()) =>
            {
                false
            }
            Fold::Best(..) => view.cost <= DEAREST_CUT,
            Fold::Backwards(_) => view.cost <= DEAREST_BACKWARDS,
            _ => true,
        };
        let folds = self.operations(view).folds.iter().filter(is_allowed);
        folds.filter_map(|fold| Some((at, fold.clone(), fold.apply(&view.lists)?))).collect()
    }

    fn add_twins(&mut self, twin: Twin, fold: &Fold, cost: u32, features: &mut Vec<Feature>) {
        let key = (cost, format!("{}{fold:?}", self.path(twin.0)));
        let mut earlier = self.twins.remove(&key).unwrap_or_default();
        for (view, values) in &earlier {
            for (op, join) in
                [(Binary::Min, Ord::min as fn(i32, i32) -> i32), (Binary::Max, Ord::max)]
            {
                let values = values.iter().zip(&twin.1).map(|(&a, &b)| join(a, b)).collect();
                let recipe = Recipe::Twins(op, [(fold.clone(), *view), (fold.clone(), twin.0)]);
                self.add(
                    Feature { cost: cost + TWIN_COST, is_size: false, values },
                    recipe,
                    features,
                );
            }
        }
        earlier.push(twin);
        self.twins.insert(key, earlier);
    }

    /// The steps from its source to a view.
    fn path(&self, view: usize) -> String {
        let origin = self.views[view].origin.as_ref();
        origin.map(|(step, parent)| format!("{}{step:?}", self.path(*parent))).unwrap_or_default()
    }
}
