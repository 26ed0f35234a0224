//! What every report can do, and what it must know of the front end to do it.

use serde::Serialize;

use super::markup::Page;
use crate::error::{Advice, Error, Result};

/// An answer, ready to be shown. Showing can fail, as for a fraction that has no residue.
pub trait Report {
    /// For people.
    fn page(&self, screen: &Screen) -> Result<Page>;

    /// The bare result for scripts, with its line ends.
    fn bare(&self) -> Result<String>;

    /// For programs. Every number is a string, so that no reader rounds it.
    fn json(&self) -> Result<impl Serialize>;

    /// A doubt about the answer that the bare result does not show.
    fn caveat(&self) -> Option<Error> {
        None
    }
}

/// Where a page will be shown.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// At least 40.
    pub columns: usize,
    /// At least 16.
    pub rows: usize,
    pub has_colour: bool,
    /// If large pictures are to be cropped: how the reader can see the rest.
    pub cropping: Option<&'static str>,
    /// Advice in the front end's own terms.
    pub wording: fn(&Advice) -> String,
}
