//! A table as a heat map, in characters, as SVG, as PNG or as data; and a thermograph as SVG.

mod canvas;
mod characters;
mod layout;
#[cfg(feature = "cli")]
mod png;
mod shades;
mod sheet;
mod svg;
mod thermograph;

pub use characters::{heat_map, room};
pub use layout::layout;
#[cfg(feature = "cli")]
pub use png::png;
pub use sheet::Sheet;
pub use svg::svg;
pub use thermograph::thermograph;
