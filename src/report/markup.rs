//! Text that is marked by its meaning, and pages of it. Each front end gives the marks their look.

use std::fmt::{self, Display};

use crate::error::printable;

pub type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// The answer itself.
    Strong,
    /// Labels and asides.
    Faint,
    /// A win, or a certain answer.
    Good,
    /// A loss, or a refutation.
    Bad,
    /// A draw, or an uncertain answer.
    Doubt,
    /// Rules, bindings and positions.
    Code,
    /// Cells of a heat map.
    Cell {
        fill: Rgb,
        ink: Rgb,
    },
}

impl Style {
    /// All text is made here, so none holds a character that could steer a terminal.
    pub fn of(self, text: impl Display) -> Text {
        Text(vec![(self, printable(&text.to_string()))])
    }
}

pub fn strong(text: impl Display) -> Text {
    Style::Strong.of(text)
}

pub fn faint(text: impl Display) -> Text {
    Style::Faint.of(text)
}

pub fn code(text: impl Display) -> Text {
    Style::Code.of(text)
}

/// Styled spans, perhaps over several lines. It displays without its styles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Vec<(Style, String)>);

/// Strings and [`Text`]s, one after another.
macro_rules! text {
    ($($part:expr),+ $(,)?) => {{
        let mut text = $crate::report::Text::default();
        $(text.push($part);)+
        text
    }};
}
pub(crate) use text;

impl Text {
    pub fn spans(&self) -> &[(Style, String)] {
        &self.0
    }

    pub fn push(&mut self, more: impl Into<Self>) {
        self.0.extend(more.into().0.into_iter().filter(|(_, text)| !text.is_empty()));
    }

    pub fn join(items: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let mut text = Self::default();
        for (at, item) in items.into_iter().enumerate() {
            text.push(if at == 0 { "" } else { separator });
            text.push(item);
        }
        text
    }

    /// How many columns a text of one line takes.
    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| textwrap::core::display_width(text)).sum()
    }

    /// The text with blanks added, so that it takes at least `width` columns.
    pub fn padded(&self, width: usize, align: Align) -> Self {
        let blanks = " ".repeat(width.saturating_sub(self.width()));
        match align {
            Align::Left => text![self.clone(), blanks],
            Align::Right => text![blanks, self.clone()],
        }
    }
}

impl<T: AsRef<str>> From<T> for Text {
    fn from(text: T) -> Self {
        Style::Plain.of(text.as_ref())
    }
}

impl Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(_, text)| out.write_str(text))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// The rows of a table as lines of a fixed-width font. Each row has a cell for each column.
pub fn aligned(columns: &[Align], rows: &[Vec<Text>]) -> Text {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns.len()).map(widest).collect();
    let line = |row: &Vec<Text>| {
        let cells = row.iter().enumerate().map(|(at, cell)| cell.padded(widths[at], columns[at]));
        Text::join(cells, "  ")
    };
    Text::join(rows.iter().map(line), "\n")
}

#[derive(Clone, Debug)]
pub enum Block {
    Sentence(Text),
    /// Lines to be pasted, which are never wrapped.
    Formula(Text),
    /// Lines that need a fixed-width font.
    Picture(Text),
    Table(Vec<Align>, Vec<Vec<Text>>),
    /// Headings, each with its text.
    Facts(Vec<(Text, Text)>),
    /// A file's text, to be passed on as it is.
    File(String),
}

/// Usually the answer in a sentence, and facts under it.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub blocks: Vec<Block>,
}

impl Page {
    pub fn new(sentence: impl Into<Text>) -> Self {
        Block::Sentence(sentence.into()).into()
    }

    pub fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    pub fn fact(&mut self, heading: impl Into<Text>, text: impl Into<Text>) {
        let fact = (heading.into(), text.into());
        match self.blocks.last_mut() {
            Some(Block::Facts(facts)) => facts.push(fact),
            _ => self.blocks.push(Block::Facts(vec![fact])),
        }
    }
}

impl From<Block> for Page {
    fn from(block: Block) -> Self {
        Self { blocks: vec![block] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_steer_a_terminal() {
        assert_eq!(text!["a\x1b[2J", code("\x07")].to_string(), "a\u{fffd}[2J\u{fffd}");
    }

    #[test]
    fn columns_are_aligned_by_their_width_on_screen() {
        let rows = [vec![strong("石"), "1".into()], vec!["abc".into(), code("22")]];
        assert_eq!(aligned(&[Align::Left, Align::Right], &rows).to_string(), "石    1\nabc  22");
    }
}
