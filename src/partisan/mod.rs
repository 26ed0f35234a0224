//! Partisan games in canonical form, as in Conway's theory. Knows nothing of rules.
//!
//! Two games have the same value exactly when their canonical forms are the same, so forms are
//! numbered and compared by number. Recursion is as deep as the longest play in a form.

#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

/// The number of a canonical form.
pub type Form = u32;

/// The game without moves.
pub const ZERO: Form = 0;

/// Left's options and Right's, each ascending.
type Options = [Box<[Form]>; 2];

pub struct Forms {
    options: Vec<Options>,
    numbers: FxHashMap<Options, Form>,
    negatives: FxHashMap<Form, Form>,
    sums: FxHashMap<(Form, Form), Form>,
    order: FxHashMap<(Form, Form), bool>,
}

impl Forms {
    pub fn new() -> Self {
        let mut forms = Self {
            options: Vec::new(),
            numbers: FxHashMap::default(),
            negatives: FxHashMap::default(),
            sums: FxHashMap::default(),
            order: FxHashMap::default(),
        };
        forms.number(Default::default());
        forms
    }

    /// Roughly, with what is remembered of sums and comparisons.
    pub fn bytes(&self) -> u64 {
        (160 * self.options.len() + 32 * (self.sums.len() + self.order.len())) as u64
    }

    /// Left's for side 0, and Right's for side 1.
    pub fn options(&self, form: Form, side: usize) -> &[Form] {
        &self.options[form as usize][side]
    }

    fn number(&mut self, mut options: [Vec<Form>; 2]) -> Form {
        options.iter_mut().for_each(|side| side.sort_unstable());
        *self.numbers.entry(options.map(Box::from)).or_insert_with_key(|options| {
            self.options.push(options.clone());
            self.options.len() as Form - 1
        })
    }

    /// Whether `a` is at most `b`: Left, moving second, wins b - a.
    pub fn is_at_most(&mut self, a: Form, b: Form) -> bool {
        if a == b {
            return true;
        } else if let Some(&known) = self.order.get(&(a, b)) {
            return known;
        }
        let holds = !self.some_option(a, 0, |this, left| this.is_at_most(b, left))
            && !self.some_option(b, 1, |this, right| this.is_at_most(right, a));
        self.order.insert((a, b), holds);
        holds
    }

    fn some_option(
        &mut self,
        form: Form,
        side: usize,
        test: impl Fn(&mut Self, Form) -> bool,
    ) -> bool {
        (0..self.options(form, side).len()).any(|at| test(self, self.options(form, side)[at]))
    }

    /// Whether this side likes `b` at least as much as `a`.
    fn prefers(&mut self, side: usize, a: Form, b: Form) -> bool {
        if side == 0 { self.is_at_most(a, b) } else { self.is_at_most(b, a) }
    }

    /// Whether this side wins if it moves first.
    pub fn wins(&mut self, form: Form, side: usize) -> bool {
        !self.prefers(side, form, ZERO)
    }

    /// [`Self::prefers`] of a form and a game that is given by its options.
    fn prefers_game(
        &mut self,
        side: usize,
        form: Form,
        game: &[Vec<Form>; 2],
        known: &mut FxHashMap<(usize, Form), bool>,
    ) -> bool {
        if let Some(&holds) = known.get(&(side, form)) {
            return holds;
        }
        let mut holds = !game[1 - side].iter().any(|&reply| self.prefers(side, reply, form));
        for at in 0..self.options(form, side).len() {
            holds =
                holds && !self.prefers_game(1 - side, self.options(form, side)[at], game, known);
        }
        known.insert((side, form), holds);
        holds
    }

    /// The canonical form of the game with these options for Left and for Right.
    pub fn of(&mut self, mut game: [Vec<Form>; 2]) -> Form {
        for (side, options) in game.iter_mut().enumerate() {
            self.drop_dominated(options, side);
        }
        // No step changes the game's value, so all comparisons can be with the game as it is now.
        let (mut simpler, mut known) = (game.clone(), FxHashMap::default());
        for (side, options) in simpler.iter_mut().enumerate() {
            let mut pending = std::mem::take(options);
            while let Some(option) = pending.pop() {
                // An option is reversible if a reply to it leaves the side no better off than at first.
                let replies = self.options(option, 1 - side).to_vec();
                match replies
                    .into_iter()
                    .find(|&reply| self.prefers_game(side, reply, &game, &mut known))
                {
                    Some(reply) => pending.extend_from_slice(self.options(reply, side)),
                    None => options.push(option),
                }
            }
            self.drop_dominated(options, side);
        }
        self.number(simpler)
    }

    fn drop_dominated(&mut self, options: &mut Vec<Form>, side: usize) {
        for option in std::mem::take(options) {
            if !options.iter().any(|&kept| self.prefers(side, option, kept)) {
                options.retain(|&kept| !self.prefers(side, kept, option));
                options.push(option);
            }
        }
    }

    pub fn negative(&mut self, form: Form) -> Form {
        if let Some(&known) = self.negatives.get(&form) {
            return known;
        }
        let options = [1, 0].map(|side| self.options(form, side).to_vec());
        let options =
            options.map(|side| side.into_iter().map(|option| self.negative(option)).collect());
        let negative = self.number(options);
        self.negatives.insert(form, negative);
        negative
    }

    pub fn sum(&mut self, a: Form, b: Form) -> Form {
        let (a, b) = (a.min(b), a.max(b));
        if a == ZERO {
            return b;
        } else if let Some(&known) = self.sums.get(&(a, b)) {
            return known;
        }
        let options = [0, 1].map(|side| {
            let moves = |own: Form, other: Form| {
                self.options(own, side).iter().map(move |&option| (option, other))
            };
            Vec::from_iter(moves(a, b).chain(moves(b, a)))
        });
        let options = options.map(|side| side.into_iter().map(|(a, b)| self.sum(a, b)).collect());
        let sum = self.of(options);
        self.sums.insert((a, b), sum);
        sum
    }
}
