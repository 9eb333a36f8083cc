//! Turns tokens into text. The solution's come out as they were written, and the libraries' lose
//! their comments.

use std::collections::HashSet;

use super::tokens::{FileRole, SourceFile, Token, text_before};
use crate::bundle::licence;

const SPACES_IN_A_TAB: usize = 4;

/// How much white space the libraries keep.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The author's lines are kept, and indented with tabs.
    Readable,
    /// Only the spaces that keep tokens apart are kept.
    Minified,
}

/// The text of a bundle.
pub struct Printed {
    pub text: String,
    /// Each token, after the offset in the text at which it starts. A group is listed again for its
    /// closing bracket.
    tokens: Vec<(usize, Token)>,
}

impl Printed {
    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().map(|(_, token)| token)
    }

    /// Returns the token that a byte of the text belongs to or follows.
    pub fn token_at(&self, offset: usize) -> Option<&Token> {
        let count_up_to = self.tokens.partition_point(|&(start, _)| start <= offset);
        Some(&self.tokens[count_up_to.checked_sub(1)?].1)
    }
}

/// Prints a whole file, which is one group.
pub fn print(whole: &Token, layout: Layout) -> Printed {
    let mut printer = Printer {
        layout,
        text: String::new(),
        printed_notices: HashSet::new(),
        tokens: Vec::new(),
    };
    printer.write_token(whole);
    Printed { text: printer.text, tokens: printer.tokens }
}

struct Printer {
    layout: Layout,
    text: String,
    printed_notices: HashSet<String>,
    tokens: Vec<(usize, Token)>,
}

impl Printer {
    fn write_token(&mut self, token: &Token) {
        self.write_notice(&token.file);
        self.write_space(&token.file, &token.before, &token.text);
        self.tokens.push((self.text.len(), token.clone()));
        self.text += &token.text;
        if token.is_group() {
            for (index, inner) in token.inner().iter().enumerate() {
                let layout = self.layout;
                // The value of `stringify!` shows where its argument has spaces.
                if text_before(token.inner(), index, 2) == "stringify" {
                    self.layout = Layout::Readable;
                }
                self.write_token(inner);
                self.layout = layout;
            }
            self.write_space(&token.file, token.before_close(), token.closing_bracket());
            self.tokens.push((self.text.len(), token.clone()));
            self.text += token.closing_bracket();
        }
    }

    /// Writes the licence notice of a library's file, unless the same notice has been written.
    fn write_notice(&mut self, file: &SourceFile) {
        if file.role == FileRole::Library
            && let Some(notice) = &file.notice
            && self.printed_notices.insert(notice.clone())
        {
            self.text.push('\n');
            self.text += &licence::as_comment(notice, "//");
        }
    }

    /// Writes what is kept of `space`, the white space and comments that come before `next`.
    fn write_space(&mut self, file: &SourceFile, space: &str, next: &str) {
        if file.role == FileRole::Solution {
            self.text += space;
            return;
        }
        if space.is_empty() {
            return;
        }
        match self.layout {
            Layout::Readable => match space.rsplit_once('\n') {
                Some((_, last_line)) => self.start_line_indented_like(last_line),
                None => self.text.push(' '),
            },
            Layout::Minified => {
                if would_join(&self.text, next) {
                    self.text.push(' ');
                }
            }
        }
    }

    fn start_line_indented_like(&mut self, line: &str) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        let indentation = line.chars().take_while(|c| c.is_whitespace());
        let width: usize = indentation.map(|c| if c == '\t' { SPACES_IN_A_TAB } else { 1 }).sum();
        self.text += &"\t".repeat(width.div_ceil(SPACES_IN_A_TAB));
    }
}

/// Whether two tokens could be read as other tokens if there were no space between them.
fn would_join(left: &str, right: &str) -> bool {
    let Some(last) = left.chars().next_back() else { return false };
    let Some(next) = right.chars().next() else { return false };
    // A dot can be part of a number, as well as of an operator.
    let both_in_word = (is_word_part(last) || last == '.') && (is_word_part(next) || next == '.');
    let both_in_operator = is_operator_part(last) && is_operator_part(next);
    both_in_word || both_in_operator
}

/// Whether the character can start or end a name, a lifetime or a literal.
fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || !c.is_ascii() || "_\"'#".contains(c)
}

fn is_operator_part(c: char) -> bool {
    c.is_ascii_punctuation() && !is_word_part(c) && !"()[]{},;".contains(c)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::{collection, sample};

    use super::super::{lexer, tokens};
    use super::*;

    #[rustfmt::skip]
    const PIECES: [&str; 32] = [
        "a", "r", "b", "r#fn", "树",
        "1", "1.", "2_", "0.5e3", "'a", "'b'", "\"a\n    // b\"", "r#\"\"\"#",
        "#", "&", "-", ">", "<", "=", "/", "*", ".", "..", ":", "::", "!", "$", ";", ",",
        "( )", "{ /* { */ x\n}", "[[] ]",
    ];
    const GAPS: [&str; 5] = [" ", "\r\n\t", " // c\n", " /* c /* d */ */ ", " /// doc\n  "];

    fn piece_and_gap() -> impl Strategy<Value = (&'static str, &'static str)> {
        (sample::select(&PIECES[..]), sample::select(&GAPS[..]))
    }

    fn token_texts(code: &str) -> Vec<String> {
        let tokens = lexer::tokens_of(code);
        tokens::all_suffixes(&tokens).map(|suffix| suffix[0].text.to_string()).collect()
    }

    fn printed(code: &str, role: FileRole, layout: Layout) -> String {
        let whole = lexer::read("a.rs".as_ref(), code, role).unwrap();
        print(&whole, layout).text
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn no_layout_changes_a_token(
            parts in collection::vec(piece_and_gap(), 0..12)
        ) {
            let code: String = parts.iter().flat_map(|(piece, gap)| [*piece, gap]).collect();
            for layout in [Layout::Readable, Layout::Minified] {
                prop_assert_eq!(&printed(&code, FileRole::Solution, layout), &code);

                let as_library = printed(&code, FileRole::Library, layout);
                prop_assert_eq!(token_texts(&as_library), token_texts(&code));
                prop_assert!(!as_library.contains(" c"), "a comment is left");
            }
        }
    }
}
