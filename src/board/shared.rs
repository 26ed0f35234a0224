//! What the threads that search one board have in common.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use super::table::Table;
use crate::budget::Budget;
use crate::partisan::{Form, Forms, Imported};

const CLAIMS: usize = 1 << 10;

pub struct Shared {
    pub table: Table,
    /// Set once a thread has the answer.
    pub is_answered: AtomicBool,
    /// The hashes of positions that a thread is searching. They only steer the order of moves.
    claims: Vec<AtomicU64>,
    /// Each thread numbers forms in its own way. A key in the table has their numbers here.
    forms: Mutex<Forms>,
}

impl Shared {
    pub fn new(table: Table, budget: &Budget) -> Self {
        Self {
            table,
            is_answered: AtomicBool::new(false),
            claims: (0..CLAIMS).map(|_| AtomicU64::new(0)).collect(),
            forms: Mutex::new(Forms::new(budget)),
        }
    }

    #[inline]
    pub fn name(&self, own: &Forms, form: Form, names: &mut Imported) -> Form {
        names.get(&form).copied().unwrap_or_else(|| {
            self.forms.lock().unwrap_or_else(PoisonError::into_inner).import(own, form, names)
        })
    }

    pub fn is_claimed(&self, hash: u64) -> bool {
        self.claims[hash as usize % CLAIMS].load(Relaxed) == hash
    }

    pub fn set_claimed(&self, hash: u64, is_claimed: bool) {
        self.claims[hash as usize % CLAIMS].store(if is_claimed { hash } else { 0 }, Relaxed);
    }
}
