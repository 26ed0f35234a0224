//! A table as a heat map: in a terminal, as SVG or as PNG.

mod png;
mod shades;
mod sheet;
mod svg;
mod terminal;

pub use png::png;
pub use sheet::Sheet;
pub use svg::svg;
pub use terminal::{Screen, heat_map};
