//! Compares an output with an answer. Both are read as streams, and neither is held whole.
//!
//! A text is a series of tokens, with gaps of whitespace around them. The [`Mode`] says which gaps
//! are equal, and the other [`Rules`] say which tokens are. Most outputs are identical to their
//! answers, so whole buffers are compared first. Only from the first buffer that differs does the
//! comparison go gap by gap and token by token.
//!
//! This code runs on every byte of every output, so its loops allocate nothing.

mod excerpt;
#[cfg(test)]
mod model;
mod number;
mod scanner;
pub mod unordered;

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

pub use excerpt::{Difference, Excerpt};
pub use number::Tolerance;
pub use scanner::is_space;
use scanner::{PIECE_LENGTH, Scanner, is_blank};

/// Which differences in whitespace, and in the order of lines, are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Blanks at the ends of lines are ignored, and so are empty lines at the end of the text.
    #[default]
    Lines,
    /// Only the tokens count, and not the whitespace around them.
    Tokens,
    /// The tokens count, and so does the line that each is on. This is how CMS compares. Only a
    /// package can ask for this mode.
    #[serde(skip_deserializing)]
    TokenLines,
    /// As `TokenLines`, but empty lines are ignored. This is how DMOJ compares.
    #[serde(skip_deserializing)]
    TokenRows,
    /// All whitespace must be the same.
    Exact,
    /// The lines are compared as in `Lines`, but may come in any order. The module [`unordered`]
    /// does that; the function [`compare`] treats this mode as `Lines`.
    Unordered,
    /// The lines may come in any order, and empty lines and the spacing within a line are ignored
    /// too. Only a package can ask for this mode.
    #[serde(skip_deserializing)]
    UnorderedRows,
    /// Nothing is compared, and any output passes.
    None,
}

/// Everything that decides whether an output equals its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rules {
    pub mode: Mode,
    /// Whether upper-case and lower-case ASCII letters are equal.
    pub ignore_case: bool,
    /// How far apart two numbers may be. If this is `None`, numbers are compared as text.
    pub tolerance: Option<Tolerance>,
}

/// The result of comparing two texts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal {
        /// Whether the texts differ in whitespace at the end of a line, or at their own ends.
        ignored_trailing_blanks: bool,
    },
    /// The texts differ. The fields are the offsets, in bytes, of the first token or whitespace
    /// that differs.
    Different { expected_at: u64, got_at: u64 },
}

impl Comparison {
    /// Whether the texts are equal under the rules.
    pub fn is_equal(self) -> bool {
        matches!(self, Self::Equal { .. })
    }
}

/// Compares the `expected` answer with the output that was `got`. `size_hint` is a guess at the
/// length of the texts, so that small ones get small buffers.
pub fn compare(
    expected: impl Read,
    got: impl Read,
    rules: &Rules,
    size_hint: u64,
) -> io::Result<Comparison> {
    let mut texts = TextPair {
        expected: Scanner::new(expected, size_hint),
        got: Scanner::new(got, size_hint),
        ignored_trailing_blanks: false,
    };
    if rules.mode == Mode::TokenRows {
        // The fast path may stop within a gap, and this mode has to see each gap whole.
        texts.skip_whitespace()?;
    } else {
        texts.skip_identical_start()?;
    }
    loop {
        if let Some(difference) = texts.compare_gaps(rules.mode)? {
            return Ok(difference);
        }
        let difference_at_tokens = texts.difference_here();
        let are_tokens_equal = match (texts.expected.peek()?, texts.got.peek()?) {
            (None, None) => break,
            (Some(_), Some(_)) => texts.compare_tokens(rules)?,
            (Some(_), None) | (None, Some(_)) => false,
        };
        if !are_tokens_equal {
            return Ok(difference_at_tokens);
        }
    }
    Ok(Comparison::Equal { ignored_trailing_blanks: texts.ignored_trailing_blanks })
}

/// The two texts, which are read side by side. All that has been read of them so far is equal.
struct TextPair<E, G> {
    expected: Scanner<E>,
    got: Scanner<G>,
    ignored_trailing_blanks: bool,
}

impl<E: Read, G: Read> TextPair<E, G> {
    /// The result to give if the texts differ at their present positions.
    fn difference_here(&self) -> Comparison {
        Comparison::Different { expected_at: self.expected.offset(), got_at: self.got.offset() }
    }

    fn advance_both(&mut self, length: usize) {
        self.expected.advance(length);
        self.got.advance(length);
    }

    /// Moves past identical bytes, a whole buffer at a time. This is the fast path. It stops only
    /// after whitespace, so that the rest of the comparison never starts within a token.
    fn skip_identical_start(&mut self) -> io::Result<()> {
        loop {
            let expected = self.expected.refill()?;
            let got = self.got.refill()?;
            let length = expected.len().min(got.len());
            if expected[..length] != got[..length] {
                return Ok(());
            }
            match expected[..length].iter().rposition(|&byte| is_space(byte)) {
                Some(last_space) => self.advance_both(last_space + 1),
                None => return Ok(()),
            }
        }
    }

    /// Moves past the whitespace in both texts. Returns the difference if `mode` does not take the
    /// two gaps for equal.
    fn compare_gaps(&mut self, mode: Mode) -> io::Result<Option<Comparison>> {
        if mode == Mode::Tokens {
            self.skip_whitespace()?;
            return Ok(None);
        }
        if matches!(mode, Mode::TokenLines | Mode::TokenRows) {
            return self.compare_line_breaks(mode);
        }
        loop {
            let expected = self.expected.peek()?;
            let got = self.got.peek()?;
            if !expected.is_some_and(is_space) && !got.is_some_and(is_space) {
                return Ok(None);
            }
            if expected == got {
                self.advance_both(1);
                continue;
            }
            let difference = self.difference_here();
            if mode == Mode::Exact || !self.skip_trailing_blanks()? {
                return Ok(Some(difference));
            }
        }
    }

    /// Moves past the whitespace in both texts, and compares only the line breaks in it.
    fn compare_line_breaks(&mut self, mode: Mode) -> io::Result<Option<Comparison>> {
        let difference = self.difference_here();
        let expected = self.expected.skip_counting_line_breaks()?;
        let got = self.got.skip_counting_line_breaks()?;
        let are_equal = expected == got || (mode == Mode::TokenRows && expected > 0 && got > 0);
        // Either text may end in empty lines. A token that only one of them has is reported next.
        let has_ended = self.expected.peek()?.is_none() || self.got.peek()?.is_none();
        Ok(if are_equal || has_ended { None } else { Some(difference) })
    }

    #[inline]
    fn skip_whitespace(&mut self) -> io::Result<()> {
        self.expected.skip_while(is_space)?;
        self.got.skip_while(is_space)
    }

    /// Moves past the blanks where two gaps have turned out to differ. Returns whether they were
    /// trailing blanks: that is, whether both lines end there, or one of the texts does.
    fn skip_trailing_blanks(&mut self) -> io::Result<bool> {
        self.ignored_trailing_blanks = true;
        self.expected.skip_while(is_blank)?;
        self.got.skip_while(is_blank)?;
        match (self.expected.peek()?, self.got.peek()?) {
            (Some(b'\n'), Some(b'\n')) => Ok(true),
            (None, _) | (_, None) => {
                // The longer text may end in empty lines. If it has another token instead,
                // `compare` reports that token.
                self.skip_whitespace()?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Moves past one token in each text, and returns whether the two are equal. Long tokens are
    /// compared piece by piece.
    fn compare_tokens(&mut self, rules: &Rules) -> io::Result<bool> {
        let mut is_first_piece = true;
        loop {
            let expected = self.expected.token_piece()?;
            let got = self.got.token_piece()?;
            let expected_length = expected.len();
            let got_length = got.len();
            let is_last_piece = expected_length.max(got_length) < PIECE_LENGTH;
            let are_whole_tokens = is_first_piece && is_last_piece;

            let are_equal = rules.are_equal_pieces(expected, got)
                || (are_whole_tokens && rules.are_close_numbers(expected, got));
            self.expected.advance(expected_length);
            self.got.advance(got_length);
            if !are_equal || is_last_piece {
                return Ok(are_equal);
            }
            is_first_piece = false;
        }
    }
}

impl Rules {
    /// Whether two whole tokens count as equal.
    pub fn are_equal_tokens(&self, expected: &[u8], got: &[u8]) -> bool {
        self.are_equal_pieces(expected, got) || self.are_close_numbers(expected, got)
    }

    /// Whether two texts are the same, apart from any case that is to be ignored.
    #[inline]
    fn are_equal_pieces(&self, expected: &[u8], got: &[u8]) -> bool {
        expected == got || (self.ignore_case && expected.eq_ignore_ascii_case(got))
    }

    /// Whether there is a tolerance, and two tokens are numbers that are within it.
    #[inline]
    fn are_close_numbers(&self, expected: &[u8], got: &[u8]) -> bool {
        self.tolerance.is_some_and(|tolerance| tolerance.accepts(expected, got))
    }
}
