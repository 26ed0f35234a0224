//! What all pictures in SVG have: a frame, a font and text.

use std::fmt::{Display, Write};

use crate::report::html::escaped;

/// The width of a character, and the height of a line, of the font.
pub const LETTER: usize = 7;
pub const LINE: usize = 18;
pub const PADDING: usize = 16;

#[derive(Default)]
pub struct Canvas {
    pub body: String,
}

impl Canvas {
    pub fn text(&mut self, x: usize, y: usize, style: &str, text: impl Display) {
        let text = escaped(&text.to_string());
        let _ = writeln!(self.body, r#"<text x="{x}" y="{y}" {style}>{text}</text>"#);
    }

    /// The whole file. `rendering` says whether edges are smoothed.
    pub fn finish(self, wide: usize, high: usize, title: &str, rendering: &str) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {wide} {high}" font-family="sans-serif" font-size="12" shape-rendering="{rendering}">
<title>{}</title>
<rect width="{wide}" height="{high}" fill="white"/>
{}</svg>
"#,
            escaped(title),
            self.body
        )
    }
}
