//! Reading users' files, however they were saved.

pub mod batch;
pub mod data;
pub mod patterns;
pub mod rows;
pub mod terms;
pub mod text;
