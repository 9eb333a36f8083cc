//! Turns tokens into text. The solution's come out as they were written.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::tokens::{File, Token};
use crate::bundle::licence;

const SPACES_IN_A_TAB: usize = 4;

/// For the libraries, which lose their comments either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The author's lines, indented with tabs.
    Readable,
    /// Only the spaces that keep tokens apart.
    Squeezed,
}

/// A line of one of the files that were read.
pub type Origin = (*const File, usize);

pub fn origin(token: &Token) -> Origin {
    (Rc::as_ptr(&token.file), token.line)
}

pub struct Printed {
    pub text: String,
    /// For each of its lines, counted from 1.
    pub origins: HashMap<usize, HashSet<Origin>>,
}

pub fn print(whole: &Token, layout: Layout) -> Printed {
    let mut printer =
        Printer { layout, text: String::new(), credited: HashSet::new(), starts: Vec::new() };
    printer.token(whole);
    let (text, mut origins) = (printer.text, HashMap::<_, HashSet<_>>::new());
    let ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    for (start, origin) in printer.starts {
        origins.entry(1 + ends.partition_point(|&end| end < start)).or_default().insert(origin);
    }
    Printed { text, origins }
}

struct Printer {
    layout: Layout,
    text: String,
    /// The notices that have been printed.
    credited: HashSet<String>,
    /// Of each token in the text.
    starts: Vec<(usize, Origin)>,
}

impl Printer {
    fn token(&mut self, token: &Token) {
        if let Some(notice) = token.file.notice.as_ref().filter(|_| !token.file.is_solution)
            && self.credited.insert(notice.clone())
        {
            self.text += &format!("\n{}", licence::as_comment(notice, "//"));
        }
        self.write(&token.file, &token.before, &token.text);
        self.starts.push((self.text.len() - token.text.len(), origin(token)));
        token.inner().iter().for_each(|inner| self.token(inner));
        if let Some((before, bracket)) = token.close() {
            self.write(&token.file, before, bracket);
        }
    }

    fn write(&mut self, file: &File, before: &str, code: &str) {
        match (self.layout, before.rsplit_once('\n')) {
            _ if file.is_solution => self.text += before,
            (Layout::Readable, Some((_, line))) => {
                let blank = line.chars().take_while(|c| c.is_whitespace());
                let width: usize = blank.map(|c| if c == '\t' { SPACES_IN_A_TAB } else { 1 }).sum();
                self.text += if self.text.ends_with('\n') { "" } else { "\n" };
                self.text += &"\t".repeat(width.div_ceil(SPACES_IN_A_TAB));
            }
            (Layout::Readable, None) if !before.is_empty() => self.text.push(' '),
            (Layout::Squeezed, _) if !before.is_empty() && would_join(&self.text, code) => {
                self.text.push(' ')
            }
            _ => {}
        }
        self.text += code;
    }
}

/// Whether two tokens could be read as others, with nothing between them.
fn would_join(left: &str, right: &str) -> bool {
    let is_wordy = |c: char| c.is_alphanumeric() || !c.is_ascii() || "_\"'#".contains(c);
    let is_sign = |c: char| c.is_ascii_punctuation() && !is_wordy(c) && !"()[]{},;".contains(c);
    left.chars().next_back().zip(right.chars().next()).is_some_and(|(last, next)| {
        is_wordy(last) && is_wordy(next)
            || is_sign(last) && is_sign(next)
            || is_wordy(last) && next == '.'
            || last == '.' && is_wordy(next)
    })
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;
    use proptest::prelude::*;

    const PIECES: [&str; 32] = [
        "a",
        "r",
        "b",
        "r#fn",
        "树",
        "1",
        "1.",
        "2_",
        "0.5e3",
        "'a",
        "'b'",
        "\"a\n    // b\"",
        "r#\"\"\"#",
        "#",
        "&",
        "-",
        ">",
        "<",
        "=",
        "/",
        "*",
        ".",
        "..",
        ":",
        "::",
        "!",
        "$",
        ";",
        ",",
        "( )",
        "{ /* { */ x\n}",
        "[[] ]",
    ];
    const GAPS: [&str; 5] = [" ", "\r\n\t", " // c\n", " /* c /* d */ */ ", " /// doc\n  "];

    fn texts(code: &str) -> Vec<String> {
        tokens::tails(&tokens::of(code)).map(|tail| tail[0].text.to_string()).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn no_layout_changes_a_token(parts in prop::collection::vec((prop::sample::select(&PIECES[..]), prop::sample::select(&GAPS[..])), 0..12)) {
            let code: String = parts.iter().flat_map(|(piece, gap)| [*piece, gap]).collect();
            for layout in [Layout::Readable, Layout::Squeezed] {
                let printed = |is_solution| print(&tokens::read("a.rs".as_ref(), &code, is_solution).unwrap(), layout).text;
                prop_assert_eq!(&printed(true), &code);
                prop_assert_eq!(texts(&printed(false)), texts(&code));
                prop_assert!(!printed(false).contains(" c"));
            }
        }
    }
}
