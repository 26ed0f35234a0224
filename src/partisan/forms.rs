//! The store of canonical forms, in which each has one number.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::thermograph::Thermograph;
use super::up_star::NumberUpStar;
use crate::budget::{Budget, Ticker};
use crate::error::Result;
use crate::exact::Fraction;
use crate::exact::integer::bit_length;

/// The number of a canonical form. The options of one that is no [`NumberUpStar`] have smaller numbers.
pub type Form = u32;

/// The game without moves.
pub const ZERO: Form = 0;
/// Stands for the game whose canonical form is being sought.
pub(super) const DRAFT: Form = 1;

/// Left's options and Right's.
pub type Options = [Vec<Form>; 2];

/// The number at which play ends if both players stop once the game is a number.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub number: Form,
    /// Rounded, which keeps the order of numbers unless it makes them equal.
    rounded: f64,
}

pub(super) struct Node {
    pub simple: Option<Box<NumberUpStar>>,
    /// Places in `Forms::listed`. Those of a simple form are listed only when they are needed.
    options: Option<[Range<usize>; 2]>,
    /// With Left to move, and with Right.
    pub stops: [Stop; 2],
    pub is_number: bool,
    pub negative: Option<Form>,
}

pub struct Forms {
    pub(super) nodes: Vec<Node>,
    listed: Vec<Form>,
    simple: FxHashMap<NumberUpStar, Form>,
    /// By ascending options: canonical ones, and others that have been simplified before.
    pub(super) by_options: FxHashMap<Options, Form>,
    pub(super) sums: FxHashMap<(Form, Form), Form>,
    /// Whether the first is at most the second. Pairs with [`DRAFT`] are kept apart.
    pub(super) order: [FxHashMap<(Form, Form), bool>; 2],
    pub(super) thermographs: FxHashMap<Form, Arc<Thermograph>>,
    /// See [`Self::atomic_weight`].
    pub(super) weights: FxHashMap<Form, Option<(Form, u32)>>,
    /// Bytes that the sizes of the tables do not show.
    pub(super) other_bytes: usize,
    pub(super) ticker: Ticker,
}

impl Forms {
    pub fn new(budget: &Budget) -> Self {
        let mut forms = Self {
            nodes: Vec::new(),
            listed: Vec::new(),
            simple: FxHashMap::default(),
            by_options: FxHashMap::default(),
            sums: FxHashMap::default(),
            order: Default::default(),
            thermographs: FxHashMap::default(),
            weights: FxHashMap::default(),
            other_bytes: 0,
            ticker: budget.ticker(),
        };
        forms.number(Fraction::ZERO);
        forms.push(&Options::default(), forms.node(ZERO).stops);
        forms
    }

    /// Counts work, and fails once the time or the memory is used up.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        let pairs = self.sums.len() + self.order[0].len() + self.order[1].len();
        let bytes = 256 * (self.nodes.len() + self.by_options.len()) as u64
            + 40 * pairs as u64
            + 16 * self.listed.len() as u64
            + self.other_bytes as u64;
        self.ticker.budget().fits(bytes)?;
        self.ticker.spend(steps)
    }

    #[inline]
    pub(super) fn node(&self, form: Form) -> &Node {
        &self.nodes[form as usize]
    }

    pub(super) fn simple(&self, form: Form) -> Option<&NumberUpStar> {
        self.node(form).simple.as_deref()
    }

    pub fn number(&mut self, number: Fraction) -> Form {
        self.of_simple(number.into())
    }

    pub(super) fn of_simple(&mut self, value: NumberUpStar) -> Form {
        if let Some(&known) = self.simple.get(&value) {
            return known;
        }
        let is_number = value.is_number();
        let stops = if is_number {
            [Stop { number: self.nodes.len() as Form, rounded: value.number.to_f64().value() }; 2]
        } else {
            let number = self.number(value.number.clone());
            self.node(number).stops
        };
        self.other_bytes += bit_length(value.number.numerator());
        let form = self.nodes.len() as Form;
        self.simple.insert(value.clone(), form);
        let simple = Some(Box::new(value));
        self.nodes.push(Node { simple, options: None, stops, is_number, negative: None });
        form
    }

    /// The form with these options, which are canonical and make no number.
    pub(super) fn of_canonical(&mut self, mut game: Options) -> Form {
        game.iter_mut().for_each(|options| options.sort_unstable());
        if let Some(&known) = self.by_options.get(&game) {
            return known;
        }
        let key = game.clone();
        for options in &mut game {
            options.sort_by(|&a, &b| self.written_order(a, b));
        }
        let form = match self.as_simple(&game) {
            Some(value) => self.of_simple(value),
            None => {
                let stop = |side| self.best_stop(&game, side).expect("it is no number");
                self.push(&game, [stop(0), stop(1)])
            }
        };
        self.by_options.insert(key, form);
        form
    }

    /// Tries the few values whose canonical options could be these.
    fn as_simple(&self, [left, right]: &Options) -> Option<NumberUpStar> {
        let values = |options: &[Form]| {
            options.iter().map(|&form| self.simple(form).cloned()).collect::<Option<Vec<_>>>()
        };
        let (left, right) = (values(left)?, values(right)?);
        let (first_left, first_right) = (left.first()?, right.first()?);
        let candidates = [
            first_left.with(0, left.len() as u32),
            first_right.with(first_right.ups + 1, first_right.nimber ^ 1),
            first_left.with(first_left.ups - 1, first_left.nimber ^ 1),
        ];
        candidates.into_iter().find(|value| value.options(0) == left && value.options(1) == right)
    }

    fn push(&mut self, game: &Options, stops: [Stop; 2]) -> Form {
        let options = Some(self.list(game));
        self.nodes.push(Node { simple: None, options, stops, is_number: false, negative: None });
        self.nodes.len() as Form - 1
    }

    fn list(&mut self, game: &Options) -> [Range<usize>; 2] {
        game.each_ref().map(|options| {
            self.listed.extend(options);
            self.listed.len() - options.len()..self.listed.len()
        })
    }

    /// Makes [`DRAFT`] stand for a game that is no number.
    pub(super) fn set_draft(&mut self, game: &Options, stops: [Stop; 2]) {
        self.nodes[DRAFT as usize].options = Some(self.list(game));
        self.nodes[DRAFT as usize].stops = stops;
        self.order[1].clear();
        self.order[1].shrink_to(256);
    }

    #[inline]
    pub fn options(&mut self, form: Form, side: usize) -> &[Form] {
        if self.node(form).options.is_none() {
            self.list_simple(form);
        }
        self.listed_options(form, side)
    }

    #[cold]
    fn list_simple(&mut self, form: Form) {
        let game = [0, 1].map(|side| {
            let options = self.simple(form).map(|value| value.options(side)).unwrap_or_default();
            options.into_iter().map(|option| self.of_simple(option)).collect()
        });
        self.nodes[form as usize].options = Some(self.list(&game));
    }

    /// As [`Self::options`] for a form that is not simple. They are in their written order.
    #[inline]
    pub(super) fn listed_options(&self, form: Form, side: usize) -> &[Form] {
        self.node(form).options.as_ref().map_or(&[], |places| &self.listed[places[side].clone()])
    }

    /// The form and those that play can reach from it, each after its options. The walk leaves out
    /// the forms that are known, and does not go into simple ones.
    pub(super) fn unknown_within(&self, form: Form, is_known: impl Fn(Form) -> bool) -> Vec<Form> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![form]);
        while let Some(form) = pending.pop() {
            if !is_known(form) && seen.insert(form) && self.simple(form).is_none() {
                pending.extend([0, 1].iter().flat_map(|&side| self.listed_options(form, side)));
            }
        }
        let mut found = Vec::from_iter(seen);
        found.sort_unstable();
        found
    }

    /// The stop with this side to move.
    pub fn stop(&self, form: Form, side: usize) -> &Fraction {
        self.value_of(self.node(form).stops[side])
    }

    pub(super) fn value_of(&self, stop: Stop) -> &Fraction {
        &self.simple(stop.number).expect("a stop is a number").number
    }

    #[inline]
    pub(super) fn compare_stops(&self, a: Stop, b: Stop) -> Ordering {
        match a.rounded.partial_cmp(&b.rounded) {
            _ if a.number == b.number => Ordering::Equal,
            Some(order) if order.is_ne() => order,
            _ => self.value_of(a).cmp(self.value_of(b)),
        }
    }

    /// The best stop that a side's options give it, with the other side to move.
    pub(super) fn best_stop(&self, game: &Options, side: usize) -> Option<Stop> {
        let stops = game[side].iter().map(|&option| self.node(option).stops[1 - side]);
        let order = |a: &Stop, b: &Stop| self.compare_stops(*a, *b);
        if side == 0 { stops.max_by(order) } else { stops.min_by(order) }
    }

    /// An order that depends only on values: numbers, nimbers, the other simple forms, and then
    /// the rest in dictionary order of their options.
    fn written_order(&self, mut a: Form, mut b: Form) -> Ordering {
        fn rank(value: &NumberUpStar) -> impl Ord {
            let is_nimber = value.ups == 0 && value.number.is_zero();
            (!value.is_number(), !is_nimber, &value.number, value.ups, value.nimber)
        }
        'descent: loop {
            match (self.simple(a), self.simple(b)) {
                (Some(a), Some(b)) => return rank(a).cmp(&rank(b)),
                (None, None) => {}
                (a, b) => return a.is_none().cmp(&b.is_none()),
            }
            for side in [0, 1] {
                let (own, other) = (self.listed_options(a, side), self.listed_options(b, side));
                if let Some(pair) = own.iter().zip(other).find(|(own, other)| own != other) {
                    (a, b) = (*pair.0, *pair.1);
                    continue 'descent;
                } else if own.len() != other.len() {
                    return own.len().cmp(&other.len());
                }
            }
            return Ordering::Equal;
        }
    }
}
