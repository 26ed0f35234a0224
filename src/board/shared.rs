//! What the threads that search one board have in common.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};

use super::bits::Bits;
use super::table::Table;
use crate::budget::Budget;
use crate::partisan::{Form, Forms, Imported};

const CLAIMS: usize = 1 << 10;

pub struct Shared {
    /// The latest table. A search keeps to an earlier one until it next asks.
    table: Mutex<Arc<Table>>,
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
            table: Mutex::new(table.into()),
            is_answered: AtomicBool::new(false),
            claims: (0..CLAIMS).map(|_| AtomicU64::new(0)).collect(),
            forms: Mutex::new(Forms::new(budget)),
        }
    }

    /// The table, which grows first if it should. Other threads wait for that when they ask.
    pub fn table<B: Bits>(&self) -> Arc<Table> {
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        if table.should_grow() {
            *table = table.grown::<B>().into();
        }
        Arc::clone(&table)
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
