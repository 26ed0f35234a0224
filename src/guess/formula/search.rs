//! What one round of the search works with. The searching is in `cases`, `conditions` and `numbers`.

use super::atoms::{self, Atom, Residue};
use super::bank::Bank;
use super::effort::Effort;
use super::relations::Relations;
use super::rows::Rows;
use crate::budget::Budget;
use crate::error::Result;

/// The most terms that are compared, and the most that are looked through for remainders.
const COMPARED_TERMS: usize = 6000;
const COMPARED_FEATURES: usize = 14_000;
const RESIDUE_TERMS: usize = 1000;
/// The atoms to split on are chosen from this many times as many of the cheapest.
const ATOMS_PER_SPLIT: usize = 40;

/// All that one round of the search knows of the sample.
pub struct FormulaSearch<'a> {
    pub bank: &'a Bank<'a>,
    pub atoms: Vec<Atom>,
    pub residues: Vec<Residue>,
    pub relations: Relations,
    /// The atoms to split on, the likeliest first.
    pub splits: Vec<usize>,
    /// The rows where a condition is to hold.
    pub truths: Rows,
    pub effort: Effort,
    pub budget: &'a Budget,
}

impl<'a> FormulaSearch<'a> {
    pub fn new(bank: &'a Bank<'a>, effort: Effort, budget: &'a Budget) -> Result<Self> {
        let most = if bank.data.features.is_empty() { COMPARED_TERMS } else { COMPARED_FEATURES };
        let atoms =
            atoms::comparisons(bank, (effort.terms + bank.data.features.len()).min(most), budget)?;
        let mut splits: Vec<usize> =
            (0..atoms.len().min(ATOMS_PER_SPLIT * effort.splits)).collect();
        splits.sort_by_key(|&at| {
            atoms[at].cost
                + 2 * u32::from(!atoms[at].is_constant_in_play(bank))
                + 2 * u32::from(atoms[at].is_far())
        });
        Ok(Self {
            bank,
            atoms,
            residues: atoms::residues(bank, effort.case_terms.min(RESIDUE_TERMS)),
            relations: Relations::new(bank),
            splits,
            truths: Rows::of(&bank.target, |value| value == 1),
            effort,
            budget,
        })
    }
}
