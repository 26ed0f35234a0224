//! A law as code, or as the obligations of its proof.

use serde::Serialize;

use super::markup::{Block, Page};
use super::view::{Report, Screen};
use crate::error::{Error, Result};

#[derive(Serialize)]
pub struct Code {
    pub(crate) status: String,
    pub(crate) method: String,
    pub(crate) code: String,
    #[serde(skip)]
    pub(crate) is_proved: bool,
}

impl Report for Code {
    fn page(&self, _: &Screen) -> Result<Page> {
        Ok(Block::File(self.code.clone()).into())
    }

    fn bare(&self) -> Result<String> {
        Ok(self.code.clone())
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(self)
    }

    fn caveat(&self) -> Option<Error> {
        let warning = || Error::input(format!("this law is conjectured, from {}", self.method));
        (!self.is_proved).then(warning)
    }
}
