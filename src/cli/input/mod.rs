//! Reading users' files, however they were saved.

pub mod batch;
pub mod data;
pub mod rows;
pub mod text;
