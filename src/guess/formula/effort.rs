//! The limits of each round of the search for a formula.

/// How far one round searches. Work is counted, never timed, so that results repeat.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Terms to list.
    pub terms: usize,
    /// Terms to use for one case of several.
    pub case_terms: usize,
    /// Tests to split on.
    pub splits: usize,
    pub cases: usize,
    /// Every formula found costs less.
    pub limit: u32,
    /// How often the sample is widened after a guess that the table refutes.
    pub retries: usize,
}

impl Effort {
    pub const ROUNDS: [Self; 4] = [
        Self { terms: 400, case_terms: 200, splits: 12, cases: 2, limit: 12, retries: 4 },
        Self { terms: 2000, case_terms: 1000, splits: 40, cases: 2, limit: 48, retries: 5 },
        Self { terms: 6000, case_terms: 1200, splits: 50, cases: 4, limit: 72, retries: 5 },
        Self { terms: 40_000, case_terms: 4000, splits: 90, cases: 5, limit: 100, retries: 3 },
    ];
}
