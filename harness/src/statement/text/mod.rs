//! Turns a statement in any format into lines of one notation.
//!
//! In that notation, a formula is TeX between `$` signs, and quoted text is between backticks.

mod copied;
mod html;
mod mathml;
mod tex;

pub use copied::assumptions_about_powers;

/// One line of a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Text(String),
    /// A block whose spacing is kept, such as a sample, with the word that follows its opening fence.
    Verbatim {
        label: String,
        text: String,
    },
}

/// The ways in which a formula may be marked, besides one or two `$` signs.
const FORMULA_MARKS: [&str; 5] = ["$$$", "\\(", "\\)", "\\[", "\\]"];

/// A statement's lines.
pub struct Text {
    pub lines: Vec<Line>,
    /// Whether copying has run its powers into their bases, so that some numbers are in doubt.
    pub is_flattened: bool,
}

pub fn read(source: &str) -> Text {
    // Markdown that was made from HTML may have a lone `<br>` for an empty line of a sample.
    let source = &copied::with_scripts_inline(source).replace("\n<br>\n", "\n\n");
    let is_tex = source.contains("\\section") || source.contains("\\InputFile");
    let marked_up = if is_tex { tex::to_markdown(source) } else { html::to_markdown(source) };
    let mut lines = split_fences(&marked_up);
    for line in &mut lines {
        if let Line::Text(text) = line {
            *text = with_dollar_signs(text);
        }
    }
    let has_formulas =
        |line: &Line| matches!(line, Line::Text(text) if text.matches('$').count() > 1);
    if lines.iter().filter(|line| has_formulas(line)).count() < 2
        && copied::has_formulas(&marked_up)
    {
        return Text {
            lines: copied::with_formulas_marked(lines),
            is_flattened: !marked_up.contains('^'),
        };
    }
    Text { lines, is_flattened: false }
}

fn split_fences(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut rest = text.lines();
    while let Some(line) = rest.next() {
        let Some(label) = line.trim_start().strip_prefix("```") else {
            lines.push(Line::Text(line.to_owned()));
            continue;
        };
        let inside = rest.by_ref().take_while(|line| !line.trim_start().starts_with("```"));
        let text: String = inside.map(|line| format!("{line}\n")).collect();
        lines.push(Line::Verbatim { label: label.trim().to_owned(), text });
    }
    lines
}

fn with_dollar_signs(line: &str) -> String {
    let mut line = line.replace(['\u{a0}', '\u{2009}', '\u{202f}', '\u{3000}'], " ");
    for mark in FORMULA_MARKS {
        line = line.replace(mark, "$");
    }
    // Among single signs, a double one is the end of one formula and the start of the next.
    let has_single_signs = line.replace("$$", "").contains('$');
    line = line.replace("$$", if has_single_signs { "$ $" } else { "$" });
    // DMOJ puts formulas between tildes.
    if !line.contains('$') && line.matches('~').count().is_multiple_of(2) {
        line = line.replace("~ ~0", "\\,0").replace('~', "$");
    }
    line
}
