//! Turns the text of a file into tokens. `proc_macro2` does the lexing, and this file adds the
//! white space and comments, which that crate drops.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use proc_macro2::{Group, LexError, TokenStream, TokenTree};

use super::tokens::{FileRole, SourceFile, Token, TokenKind};
use crate::bundle::licence;
use crate::message::{Place, fault_at};

/// The deepest nesting of brackets that is read, since each level takes room on the stack.
const MAX_DEPTH: usize = 5000;
/// The operators that have more than one character.
const OPERATORS: [&str; 24] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>", "<<=", ">>=", "..", "...", "..=",
];

/// Returns the whole file as one group, which has no brackets.
pub fn read(path: &Path, text: &str, role: FileRole) -> Result<Token> {
    let stream = lex(path, text)?;
    let notice = licence::in_comments(leading_comments(text, &stream));
    let file = Rc::new(SourceFile { path: path.into(), role, notice });
    let mut cursor = Cursor { text, file, offset: 0, line: 1 };
    let start = cursor.take(TokenKind::Punctuation, 0..0);
    let inner = cursor.take_list(stream, 0)?.into();
    let before_close = text[cursor.offset..].into();
    Ok(Token { kind: TokenKind::Group { inner, before_close }, ..start })
}

/// Reads code that the bundler has written, as if it stood on the line of `place`.
pub fn code_at(place: &Token, code: &str) -> Vec<Token> {
    let whole = read(&place.file.path, code, place.file.role);
    moved_to(place, whole.expect("the bundler's own brackets match").inner())
}

fn moved_to(place: &Token, tokens: &[Token]) -> Vec<Token> {
    let mut moved = Vec::new();
    for token in tokens {
        let token = Token { file: place.file.clone(), line: place.line, ..token.clone() };
        if token.is_group() {
            moved.push(token.with_inner(moved_to(place, token.inner())));
        } else {
            moved.push(token);
        }
    }
    moved
}

fn lex(path: &Path, text: &str) -> Result<TokenStream> {
    // Turning a `#!` line into a comment keeps every offset as it is.
    let code = if text.starts_with("#!/") { text.replacen("#!", "//", 1) } else { text.into() };
    code.parse().map_err(|error: LexError| {
        fault_at(
            Place::line(path, error.span().start().line),
            "a bracket, a quote or a comment does not match here",
            "fix the syntax; `judge test` shows the compiler's words",
        )
    })
}

/// Returns the text before the first piece of code, or nothing if the file has no code.
fn leading_comments<'a>(text: &'a str, stream: &TokenStream) -> &'a str {
    for tree in stream.clone() {
        if !is_doc_comment(text, &tree) {
            return &text[..tree.span().byte_range().start];
        }
    }
    ""
}

/// Whether the token is part of a doc comment, which `proc_macro2` hands over as an attribute.
fn is_doc_comment(text: &str, tree: &TokenTree) -> bool {
    let source = &text[tree.span().byte_range().start..];
    source.starts_with("//") || source.starts_with("/*")
}

/// A position in a file, which moves forward as tokens are taken.
struct Cursor<'a> {
    text: &'a str,
    file: Rc<SourceFile>,
    /// The end of the last token that was taken.
    offset: usize,
    /// The line that `offset` is on.
    line: usize,
}

impl Cursor<'_> {
    fn take_list(&mut self, stream: TokenStream, depth: usize) -> Result<Vec<Token>> {
        if depth > MAX_DEPTH {
            let cause = format!("it nests more than {MAX_DEPTH} brackets deep");
            return Err(fault_at(&self.file.path, cause, "split its longest expression up"));
        }
        let mut tokens = Vec::<Token>::new();
        for tree in stream {
            if is_doc_comment(self.text, &tree) {
                continue;
            }
            let range = tree.span().byte_range();
            let token = match tree {
                TokenTree::Ident(_) => self.take(TokenKind::Word, range),
                TokenTree::Literal(_) => self.take(TokenKind::Literal, range),
                TokenTree::Punct(_) => self.take_punctuation(range.start),
                TokenTree::Group(group) => self.take_group(&group, depth)?,
            };
            if let Some(last) = tokens.last_mut()
                && let Some(joined) = join(last, &token)
            {
                *last = joined;
            } else {
                tokens.push(token);
            }
        }
        Ok(tokens)
    }

    fn take_group(&mut self, group: &Group, depth: usize) -> Result<Token> {
        let range = group.span().byte_range();
        let open = self.take_punctuation(range.start);
        let inner = self.take_list(group.stream(), depth + 1)?.into();
        let close = self.take_punctuation(range.end - 1);
        Ok(Token { kind: TokenKind::Group { inner, before_close: close.before }, ..open })
    }

    fn take_punctuation(&mut self, offset: usize) -> Token {
        self.take(TokenKind::Punctuation, offset..offset + 1)
    }

    /// Makes a token of the bytes in `range`. All since the last token counts as white space.
    fn take(&mut self, kind: TokenKind, range: Range<usize>) -> Token {
        let before = &self.text[self.offset..range.start];
        let text = &self.text[range.clone()];
        let line = self.line + before.matches('\n').count();
        self.offset = range.end;
        self.line = line + text.matches('\n').count();
        Token { kind, text: text.into(), before: before.into(), file: self.file.clone(), line }
    }
}

/// Joins two tokens into a lifetime or an operator, which `proc_macro2` gives in pieces.
fn join(first: &Token, second: &Token) -> Option<Token> {
    if !matches!(first.kind, TokenKind::Punctuation) || !second.before.is_empty() {
        return None;
    }
    let text = || [&*first.text, &second.text].concat();
    if first.is("'") {
        return Some(Token { kind: TokenKind::Lifetime, text: text().into(), ..first.clone() });
    }
    if !matches!(second.kind, TokenKind::Punctuation) {
        return None;
    }
    let operator = text();
    OPERATORS.contains(&operator.as_str()).then(|| Token { text: operator.into(), ..first.clone() })
}

/// Reads a piece of code, for a test.
#[cfg(test)]
pub fn tokens_of(code: &str) -> Vec<Token> {
    read("test.rs".as_ref(), code, FileRole::Library).unwrap().inner().to_vec()
}
