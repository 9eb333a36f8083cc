//! Rust source as trees of tokens.
//!
//! A pair of brackets is one token, a group, which holds the tokens within it. Each token keeps the
//! white space and comments before it, so a file prints back unchanged.

use std::path::PathBuf;
use std::rc::Rc;

use crate::message::Place;

/// One of the crates that go into the bundle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CrateId {
    /// The solution's file, and the modules that it declares.
    Solution,
    /// A dependency, by its index in Cargo's graph of crates.
    Library(usize),
}

impl CrateId {
    /// Returns the index in the graph of crates, if this is a library.
    pub fn library(self) -> Option<usize> {
        match self {
            Self::Solution => None,
            Self::Library(index) => Some(index),
        }
    }
}

/// Decides how the code of a file is treated.
#[derive(Clone, Copy, PartialEq)]
pub enum FileRole {
    /// The solution's own file, which is printed as it was written.
    Solution,
    /// Any other file, even a module of the solution's crate. It is pruned and loses its comments.
    Library,
}

/// The file that a token comes from.
pub struct SourceFile {
    pub path: PathBuf,
    pub role: FileRole,
    /// The comments at the top of the file, if they speak of a licence.
    pub notice: Option<String>,
}

/// A word, a literal or an operator, or a pair of brackets with all that is within them.
#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// The token's code. A group's text is its opening bracket, which is empty for a whole file and
    /// for a type or an expression that a macro passes on as one token.
    pub text: Rc<str>,
    /// The white space and comments before the token.
    pub before: Rc<str>,
    pub file: Rc<SourceFile>,
    pub line: usize,
}

#[derive(Clone)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Lifetime,
    Literal,
    Punctuation,
    /// `$crate`, with the crate that defines the macro.
    DollarCrate(CrateId),
    Group {
        inner: Rc<[Token]>,
        /// The white space and comments before the closing bracket.
        before_close: Rc<str>,
    },
}

impl Token {
    /// Whether the token's text is `text`. A group is known by its opening bracket.
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    /// Whether the token's text is one of `texts`.
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, TokenKind::Group { .. })
    }

    /// Whether the token is from the solution's own file.
    pub fn is_in_solution(&self) -> bool {
        self.file.role == FileRole::Solution
    }

    /// Returns the identifier or keyword that the token is, without any `r#`.
    pub fn name(&self) -> Option<&str> {
        match self.kind {
            TokenKind::Word => Some(self.text.trim_start_matches("r#")),
            _ => None,
        }
    }

    /// Returns the tokens within a group. Any other token has none.
    pub fn inner(&self) -> &[Token] {
        match &self.kind {
            TokenKind::Group { inner, .. } => inner,
            _ => &[],
        }
    }

    /// Returns the white space and comments at the end of a group. Any other token has none.
    pub fn before_close(&self) -> &str {
        match &self.kind {
            TokenKind::Group { before_close, .. } => before_close,
            _ => "",
        }
    }

    /// Returns the bracket that ends a group. Any other token has none.
    pub fn closing_bracket(&self) -> &'static str {
        match &*self.text {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            _ => "",
        }
    }

    /// Returns how many angle brackets the token opens if it is part of a type, or minus the number
    /// that it closes.
    pub fn angle_change(&self) -> i32 {
        match &*self.text {
            "<" => 1,
            "<<" => 2,
            ">" | ">=" => -1,
            ">>" | ">>=" => -2,
            _ => 0,
        }
    }

    /// Returns the file and line of the token, for an error message.
    pub fn place(&self) -> Place {
        Place::line(&self.file.path, self.line)
    }

    /// Makes a token that prints `code` in this one's place. It counts as a literal, so later steps
    /// do not look into the code.
    pub fn replaced_by(&self, code: &str) -> Self {
        Self { kind: TokenKind::Literal, text: code.into(), ..self.clone() }
    }

    /// Makes a token that seems to come from the same line as this one, with no space before it.
    pub fn new_token(&self, kind: TokenKind, text: &str) -> Self {
        Self { kind, text: text.into(), before: "".into(), ..self.clone() }
    }

    /// Makes a group that seems to come from the same line as this token, with no space before it.
    pub fn new_group(&self, bracket: &str, inner: Vec<Token>) -> Self {
        let kind = TokenKind::Group { inner: inner.into(), before_close: "".into() };
        self.new_token(kind, bracket)
    }

    /// Sets the white space before the token.
    pub fn with_before(self, before: &str) -> Self {
        Self { before: before.into(), ..self }
    }

    /// Copies a group, with other tokens within it.
    pub fn with_inner(&self, inner: Vec<Token>) -> Self {
        let before_close = self.before_close().into();
        Self { kind: TokenKind::Group { inner: inner.into(), before_close }, ..self.clone() }
    }
}

/// Whether the first tokens have these texts.
pub fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| token.is(text))
}

/// Returns the text of the token `distance` places before `index`, or `""` if there is none.
pub fn text_before(tokens: &[Token], index: usize, distance: usize) -> &str {
    match index.checked_sub(distance) {
        Some(earlier) => &tokens[earlier].text,
        None => "",
    }
}

/// Splits a list into its entries. A trailing comma adds no entry.
pub fn split_at_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(",")).filter(|entry| !entry.is_empty())
}

/// Yields `tokens`, and the contents of each group within them at any depth.
pub fn all_lists(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut unvisited = vec![tokens];
    std::iter::from_fn(move || {
        let list = unvisited.pop()?;
        unvisited.extend(list.iter().filter(|token| token.is_group()).map(Token::inner));
        Some(list)
    })
}

/// Yields each token at any depth, together with those that follow it in its list. This is the way
/// to search code for a sequence of tokens.
pub fn all_suffixes(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    all_lists(tokens).flat_map(|list| (0..list.len()).map(|index| &list[index..]))
}

/// Returns the text of the tokens, with their comments and white space.
pub fn as_written(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        text += &token.before;
        text += &token.text;
        text += &as_written(token.inner());
        text += token.before_close();
        text += token.closing_bracket();
    }
    text
}
