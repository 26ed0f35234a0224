//! Draws pages and marked-up text as HTML. A front end's style sheet gives the classes their look.

use super::markup::{Align, Block, Page, Rgb, Style, Text};
use crate::error::printable;

impl Page {
    pub fn html(&self) -> String {
        self.blocks.iter().map(Block::html).collect()
    }
}

impl Block {
    fn html(&self) -> String {
        match self {
            Self::Sentence(words) => format!("<p>{}</p>", words.html()),
            Self::Formula(formula) => format!(r#"<pre class="formula">{}</pre>"#, formula.html()),
            Self::Picture(lines) => format!(r#"<pre class="picture">{}</pre>"#, lines.html()),
            Self::Table(columns, rows) => {
                let rows = String::from_iter(rows.iter().map(|cells| row(columns, cells)));
                format!("<table>{rows}</table>")
            }
            Self::Facts(facts) => format!("<dl>{}</dl>", String::from_iter(facts.iter().map(fact))),
            Self::File(contents) => format!(r#"<pre class="file">{}</pre>"#, escaped(contents)),
        }
    }
}

impl Text {
    pub fn html(&self) -> String {
        self.spans().iter().map(|(style, words)| span(*style, words)).collect()
    }
}

fn row(columns: &[Align], cells: &[Text]) -> String {
    let cell = |(align, text): (&Align, &Text)| match align {
        Align::Left => format!("<td>{}</td>", text.html()),
        Align::Right => format!(r#"<td class="right">{}</td>"#, text.html()),
    };
    format!("<tr>{}</tr>", String::from_iter(columns.iter().zip(cells).map(cell)))
}

fn fact((heading, text): &(Text, Text)) -> String {
    let lines = lines(text);
    let body = steps(&lines).unwrap_or_else(|| passage(&lines));
    format!("<dt>{}</dt><dd>{body}</dd>", heading.html())
}

/// The lines as a list, if they are numbered from 1.
fn steps(lines: &[Text]) -> Option<String> {
    let steps = lines.iter().zip(1..).map(|(line, number)| {
        Some(format!("<li>{}</li>", line.html().strip_prefix(&format!("{number}. "))?))
    });
    Some(format!("<ol>{}</ol>", steps.collect::<Option<String>>()?))
}

/// Once blanks lay a line out, as in a board or in columns, the rest must line up with it.
fn passage(lines: &[Text]) -> String {
    let prose = lines.iter().take_while(|line| !line.to_string().contains("  ")).count();
    let (prose, picture) = lines.split_at(prose);
    let mut html = String::from_iter(prose.iter().map(|line| format!("<p>{}</p>", line.html())));
    if !picture.is_empty() {
        html += &format!("<pre>{}</pre>", Text::join(picture.iter().cloned(), "\n").html());
    }
    html
}

fn lines(text: &Text) -> Vec<Text> {
    let mut lines = Vec::new();
    let mut line = Text::default();
    for (style, words) in text.spans() {
        for (at, part) in words.split('\n').enumerate() {
            if at > 0 {
                lines.push(std::mem::take(&mut line));
            }
            line.push(style.of(part));
        }
    }
    lines.push(line);
    lines
}

fn span(style: Style, words: &str) -> String {
    let words = escaped(words);
    match style {
        // Accounts and proofs put code between backquotes.
        Style::Plain if words.matches('`').count().is_multiple_of(2) => {
            let tags = ["<code>", "</code>"].into_iter().cycle();
            tags.take(words.matches('`').count()).fold(words, |all, tag| all.replacen('`', tag, 1))
        }
        Style::Plain => words,
        Style::Strong => format!("<strong>{words}</strong>"),
        Style::Faint => format!(r#"<span class="faint">{words}</span>"#),
        Style::Good => format!(r#"<strong class="good">{words}</strong>"#),
        Style::Bad => format!(r#"<strong class="bad">{words}</strong>"#),
        Style::Doubt => format!(r#"<strong class="doubt">{words}</strong>"#),
        Style::Code => format!("<code>{words}</code>"),
        Style::Cell { fill, ink } => {
            format!(r#"<span style="background:{};color:{}">{words}</span>"#, hex(fill), hex(ink))
        }
    }
}

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Text that stays text between the tags of HTML or XML. The second also forbids control
/// characters and U+FFFE and U+FFFF.
pub(super) fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::markup::{code, text};

    #[test]
    fn text_never_becomes_markup() {
        let page = Page::new(code("<b>&")).with(Block::File("</pre>".into()));
        assert_eq!(
            page.html(),
            r#"<p><code>&lt;b&gt;&amp;</code></p><pre class="file">&lt;/pre&gt;</pre>"#
        );
    }

    #[test]
    fn steps_become_a_list_and_a_board_keeps_its_blanks() {
        let mut page = Page::default();
        page.fact("Proof", "1. `one`\n2. two");
        page.fact("Move", text![code("a"), "\n  0\n0 x"]);
        assert_eq!(
            page.html(),
            "<dl><dt>Proof</dt><dd><ol><li><code>one</code></li><li>two</li></ol></dd>\
             <dt>Move</dt><dd><p><code>a</code></p><pre>  0\n0 x</pre></dd></dl>"
        );
    }
}
