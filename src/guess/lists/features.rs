//! Lists the numbers that can be computed from a position's lists, cheapest first, and keeps one
//! for each column of values on the sample.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::column::Lists;
use super::folds::Fold;
use super::grammar::{Context, Grammar, Operations};
use super::sources::Source;
use super::steps::Step;
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::guess::formula::Feature;
use crate::rules::{Expr, Interpreter};

const CHEAPEST_FOLD: u32 = 2;
const DEAREST: u32 = 14;
/// The dearest list that is cut in all ways, or folded backwards. These take the longest.
const DEAREST_CUT: u32 = 1;
const DEAREST_BACKWARDS: u32 = 4;

/// A source, or a step applied to another view.
struct View {
    source: usize,
    origin: Option<(Step, usize)>,
    lists: Lists,
    cost: u32,
    has_own_items: bool,
    /// Whether its order may matter: the source's does, or it has been sorted.
    is_ordered: bool,
}

enum Recipe {
    Size(Expr),
    Fold(Fold, usize),
}

/// How each feature is computed.
pub struct Features {
    sources: Vec<(Source, Grammar)>,
    views: Vec<View>,
    recipes: Vec<Recipe>,
    is_provable: bool,
    seen: FxHashSet<u64>,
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
                has_own_items: true,
                is_ordered: grammar.order_matters,
            });
            this.sources.push((source, grammar));
        }
        let mut features = Vec::new();
        for cost in CHEAPEST_FOLD..=DEAREST {
            this.add_sizes(cost, &mut features);
            let earlier = this.views.len();
            // Folds of the views that are there come first, since making new views takes longer.
            (0..earlier).try_for_each(|view| this.add_folds(view, cost, most, &mut features))?;
            for parent in 0..earlier {
                let first_new = this.views.len();
                if features.len() < most {
                    this.add_steps(parent, cost - CHEAPEST_FOLD)?;
                }
                (first_new..this.views.len())
                    .try_for_each(|view| this.add_folds(view, cost, most, &mut features))?;
            }
        }
        Ok((this, features))
    }

    pub fn expr(&self, feature: usize) -> Expr {
        match &self.recipes[feature] {
            Recipe::Size(expr) => expr.clone(),
            Recipe::Fold(fold, view) => fold.expr(self.view_expr(*view), &self.views[*view].lists),
        }
    }

    fn view_expr(&self, view: usize) -> Expr {
        match &self.views[view] {
            View { origin: Some((step, parent)), .. } => step.expr(self.view_expr(*parent)),
            View { source, .. } => self.sources[*source].0.expr.clone(),
        }
    }

    fn operations(&self, view: &View) -> &Operations {
        let grammar = &self.sources[view.source].1;
        if view.has_own_items { &grammar.on_items } else { &grammar.on_numbers }
    }

    fn add_view(&mut self, view: View) {
        // A view of which more may be read is not made idle by an equal one.
        if self.seen.insert(FxBuildHasher.hash_one((&view.lists, view.has_own_items))) {
            self.views.push(view);
        }
    }

    fn add_steps(&mut self, parent: usize, cost: u32) -> Result<()> {
        let old = &self.views[parent];
        // The prover reads the parity of a place only in the list itself.
        let is_allowed = |step: &&Step| match step.reads_order() {
            true => old.is_ordered && !(self.is_provable && old.origin.is_some()),
            false => true,
        };
        let steps = self.operations(old).steps.iter().filter(|step| old.cost + step.cost() == cost);
        let view = |step: &Step| {
            Some(View {
                source: old.source,
                lists: step.apply(&old.lists)?,
                origin: Some((step.clone(), parent)),
                cost,
                has_own_items: old.has_own_items && step.keeps_items(),
                is_ordered: old.is_ordered
                    || matches!(step, Step::Sorted | Step::SortedDown | Step::Multiplicities),
            })
        };
        for view in Vec::from_iter(steps.filter(is_allowed).filter_map(view)) {
            self.ticker.spend(1024)?;
            self.add_view(view);
        }
        Ok(())
    }

    fn add_sizes(&mut self, cost: u32, features: &mut Vec<Feature>) {
        for (source, grammar) in &self.sources {
            for size in grammar
                .sizes
                .iter()
                .filter(|size| source.cost + CHEAPEST_FOLD + size.cost == cost && size.cost > 0)
            {
                if self.seen.insert(FxBuildHasher.hash_one(&size.values[..])) {
                    features.push(Feature { cost, is_size: true, values: size.values.to_vec() });
                    self.recipes.push(Recipe::Size(size.expr.clone()));
                }
            }
        }
    }

    fn add_folds(
        &mut self,
        at: usize,
        cost: u32,
        most: usize,
        features: &mut Vec<Feature>,
    ) -> Result<()> {
        let view = &self.views[at];
        let is_allowed = |fold: &&Fold| match fold {
            _ if features.len() >= most || view.cost + fold.cost() != cost => false,
            _ if fold.reads_order()
                && (!view.is_ordered || self.is_provable && view.origin.is_some()) =>
            {
                false
            }
            Fold::Best(..) => view.cost <= DEAREST_CUT,
            Fold::Backwards(_) => view.cost <= DEAREST_BACKWARDS,
            _ => true,
        };
        for fold in Vec::from_iter(self.operations(view).folds.iter().filter(is_allowed).cloned()) {
            self.ticker.spend(512)?;
            let Some(values) = fold.apply(&view.lists) else { continue };
            if values.iter().any(|&n| n != values[0])
                && self.seen.insert(FxBuildHasher.hash_one(&values[..]))
            {
                let is_size = matches!(fold, Fold::Len) && view.origin.is_none();
                features.push(Feature { cost, is_size, values });
                self.recipes.push(Recipe::Fold(fold, at));
            }
        }
        Ok(())
    }
}
