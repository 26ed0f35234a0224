//! Draws pages and marked-up text for a terminal.

use std::io::{self, IsTerminal};

use anstyle::{Ansi256Color, AnsiColor, Color, RgbColor};
use textwrap::{Options, WordSplitter};

use crate::Advice;
use crate::report::{Align, Block, Page, Rgb, Screen, Style, Text, aligned, faint};

/// The terminal, or a screen of a common size when output goes elsewhere.
pub fn screen() -> Screen {
    let size = terminal_size::terminal_size_of(io::stdout());
    let (columns, rows) = size.map_or((100, 32), |(width, height)| (width.0, height.0));
    let remedy = "`-o table.png` draws all cells, and `-q` prints them";
    Screen {
        columns: usize::from(columns).max(40),
        rows: usize::from(rows).max(16),
        has_colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        cropping: io::stdout().is_terminal().then_some(remedy),
        wording: with_flags,
    }
}

/// Advice in the terms of the command line.
pub fn with_flags(advice: &Advice) -> String {
    match advice {
        Advice::MoreTime => "allow more with `--time`".into(),
        Advice::MoreMemory => "allow more with `--memory`".into(),
        Advice::AllowConjecture => "accept a law without a proof with `--conjecture`".into(),
        Advice::AnyMethod => "leave out `--method`, so that a law may be used".into(),
        Advice::Digits => "ask for a few decimals with `--digits`".into(),
        Advice::Modulo(example) => format!("ask for the residue, as with `--mod {example}`"),
        Advice::Quantity(name) => format!("ask for `--value {name}`"),
        Advice::Summary => {
            "`whowins table --summary` counts each value, and stores no table".into()
        }
        Advice::NoWinningMoves => "leave out `--moves`".into(),
        Advice::UpTo(limit) => {
            format!("`--up-to {limit}` exports it for arguments up to that size")
        }
        Advice::Python => "`--to python` exports it exactly".into(),
        Advice::ExportSearch => {
            "`--method search` exports the rules as a search, which needs no law".into()
        }
        Advice::Letters => "name the letters, as in `--letters 1-6` or `--letters A-Z`".into(),
        Advice::FindLaw => "`whowins law` looks for the true law".into(),
        Advice::Prove => "`whowins prove` checks a guess of your own".into(),
        Advice::Solve => "`whowins solve` gives this one value".into(),
    }
}

/// The page's lines. The escape codes are dropped later if they are not wanted.
pub fn page(page: &Page, screen: &Screen) -> String {
    let mut blocks = Vec::new();
    for block in &page.blocks {
        blocks.push(match block {
            Block::Sentence(words) | Block::Picture(words) => lines(words, ""),
            Block::Formula(formula) => lines(formula, "  "),
            Block::Table(columns, rows) => {
                lines(&aligned(columns, rows), if blocks.is_empty() { "" } else { "  " })
            }
            Block::Facts(all) => facts(all, screen),
            Block::File(contents) => contents.clone(),
        });
    }
    blocks.join("\n")
}

pub fn lines(words: &Text, indent: &str) -> String {
    text(words).lines().map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n").collect()
}

/// The headings in one column, and their texts wrapped in another.
fn facts(facts: &[(Text, Text)], screen: &Screen) -> String {
    let column = facts.iter().map(|(heading, _)| heading.width()).max().unwrap_or(0);
    let room = screen.columns.saturating_sub(column + 5);
    let mut drawn = String::new();
    for (heading, body) in facts {
        let is_plain = heading.spans().iter().all(|(style, _)| *style == Style::Plain);
        let mut heading = if is_plain { faint(heading) } else { heading.clone() };
        for line in text(body).lines().flat_map(|line| wrapped(line, room)) {
            let heading = text(&std::mem::take(&mut heading).padded(column, Align::Left));
            drawn += format!("  {heading}  {line}").trim_end();
            drawn.push('\n');
        }
    }
    drawn
}

fn wrapped(line: &str, room: usize) -> Vec<String> {
    // The further lines of a numbered step stand under its text.
    let number = line.split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok());
    let hang = " ".repeat(number.map_or(0, |(number, _)| number.len() + 2));
    let options = Options::new(room)
        .subsequent_indent(&hang)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(line, options).into_iter().map(String::from).collect()
}

fn text(text: &Text) -> String {
    let has_true_colour =
        std::env::var("COLORTERM").is_ok_and(|kind| kind == "truecolor" || kind == "24bit");
    let span = |(style, words): &(Style, String)| {
        let look = look(*style, has_true_colour);
        format!("{look}{words}{look:#}")
    };
    text.spans().iter().map(span).collect()
}

fn look(style: Style, has_true_colour: bool) -> anstyle::Style {
    let plain = anstyle::Style::new();
    let colour = |[red, green, blue]: Rgb| -> Option<Color> {
        // The nearest of the levels 0, 95, 135, ... 255 of the 256-colour cube.
        let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
        let indexed = Ansi256Color(16 + 36 * level(red) + 6 * level(green) + level(blue));
        Some(if has_true_colour { RgbColor(red, green, blue).into() } else { indexed.into() })
    };
    match style {
        Style::Plain => plain,
        Style::Strong => plain.bold(),
        Style::Faint => plain.dimmed(),
        Style::Good => AnsiColor::Green.on_default().bold(),
        Style::Bad => AnsiColor::Red.on_default().bold(),
        Style::Doubt => AnsiColor::Yellow.on_default().bold(),
        Style::Code => AnsiColor::Cyan.on_default(),
        Style::Cell { fill, ink } => plain.bg_color(colour(fill)).fg_color(colour(ink)),
    }
}

#[test]
fn a_long_step_of_a_proof_wraps_under_its_own_text() {
    assert_eq!(wrapped("12. one two-three four", 14), ["12. one", "    two-three", "    four"]);
}
