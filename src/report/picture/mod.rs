//! A table as a heat map, in characters, as SVG or as PNG; and a thermograph as SVG.

mod canvas;
mod characters;
#[cfg(feature = "cli")]
mod png;
mod shades;
mod sheet;
mod svg;
mod thermograph;

pub use characters::{heat_map, room};
#[cfg(feature = "cli")]
pub use png::png;
pub use sheet::Sheet;
pub use svg::svg;
pub use thermograph::thermograph;
