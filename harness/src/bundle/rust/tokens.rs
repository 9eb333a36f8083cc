//! Rust source as trees of tokens. Each keeps the text before it, so a file prints back unchanged.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use proc_macro2::{LexError, TokenStream, TokenTree};

use crate::bundle::licence;
use crate::message::{Place, fault_at};

const DEEPEST: usize = 5000;
const OPERATORS: [&str; 24] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>", "<<=", ">>=", "..", "...", "..=",
];

/// A library's place in the graph of crates, or `None` for the solution.
pub type CrateId = Option<usize>;

pub struct File {
    pub path: PathBuf,
    pub is_solution: bool,
    /// The comments at its top, if they speak of a licence.
    pub notice: Option<String>,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    /// For a group, its opening bracket. A whole file is a group with none.
    pub text: Rc<str>,
    /// White space and comments.
    pub before: Rc<str>,
    pub file: Rc<File>,
    pub line: usize,
}

#[derive(Clone)]
pub enum Kind {
    Word,
    Lifetime,
    Literal,
    Sign,
    /// `$crate`, in a macro of that crate.
    Root(CrateId),
    Group {
        inner: Rc<[Token]>,
        before_close: Rc<str>,
    },
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Group { .. })
    }

    /// A keyword counts too.
    pub fn name(&self) -> Option<&str> {
        matches!(self.kind, Kind::Word).then(|| self.text.trim_start_matches("r#"))
    }

    pub fn inner(&self) -> &[Token] {
        if let Kind::Group { inner, .. } = &self.kind { inner } else { &[] }
    }

    /// The closing bracket of a group, after the text before it.
    pub fn close(&self) -> Option<(&str, &str)> {
        let Kind::Group { before_close, .. } = &self.kind else { return None };
        let bracket = match &*self.text {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            _ => "",
        };
        Some((before_close, bracket))
    }

    /// How many angle brackets it opens, if it is part of a type.
    pub fn angles(&self) -> i32 {
        match &*self.text {
            "<" => 1,
            "<<" => 2,
            ">" | ">=" => -1,
            ">>" | ">>=" => -2,
            _ => 0,
        }
    }

    pub fn place(&self) -> Place {
        Place::line(&self.file.path, self.line)
    }

    /// Code to print in this token's place. It is not looked into again.
    pub fn replaced_by(&self, code: &str) -> Self {
        Self { kind: Kind::Literal, text: code.into(), ..self.clone() }
    }

    /// Another token from the same line, with no space before it.
    pub fn beside(&self, kind: Kind, text: &str) -> Self {
        Self { kind, text: text.into(), before: "".into(), ..self.clone() }
    }

    pub fn after(self, before: &str) -> Self {
        Self { before: before.into(), ..self }
    }

    pub fn group(&self, bracket: &str, inner: Vec<Token>) -> Self {
        self.beside(Kind::Group { inner: inner.into(), before_close: "".into() }, bracket)
    }

    pub fn with_inner(&self, inner: Vec<Token>) -> Self {
        let before_close = self.close().map_or("", |(before, _)| before).into();
        Self { kind: Kind::Group { inner: inner.into(), before_close }, ..self.clone() }
    }
}

/// Whether the tokens start with these.
pub fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| token.is(text))
}

pub fn split_at_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}

/// Every list of tokens in the trees, the outermost too.
pub fn lists(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut unvisited = vec![tokens];
    std::iter::from_fn(move || {
        let list = unvisited.pop()?;
        unvisited.extend(list.iter().filter(|token| token.is_group()).map(Token::inner));
        Some(list)
    })
}

/// Each token in the trees, with those that follow it in its list.
pub fn tails(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    lists(tokens).flat_map(|list| (0..list.len()).map(|index| &list[index..]))
}

/// With the comments and white space.
pub fn as_written(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        let (before_close, bracket) = token.close().unwrap_or_default();
        text.extend([
            &token.before,
            &token.text,
            &*as_written(token.inner()),
            before_close,
            bracket,
        ]);
    }
    text
}

/// The whole file, as one group.
pub fn read(path: &Path, text: &str, is_solution: bool) -> Result<Token> {
    // As a comment, a `#!` line keeps every offset as it is.
    let code = if text.starts_with("#!/") { text.replacen("#!", "//", 1) } else { text.into() };
    let stream: TokenStream = code.parse().map_err(|error: LexError| {
        fault_at(
            Place::line(path, error.span().start().line),
            "a bracket, a quote or a comment does not match here",
            "fix the syntax; `judge test` shows the compiler's words",
        )
    })?;
    let mut starts = stream.clone().into_iter().map(|tree| tree.span().byte_range().start);
    let top = &text[..starts.find(|&start| !is_comment(&text[start..])).unwrap_or(0)];
    let file = Rc::new(File { path: path.into(), is_solution, notice: licence::in_comments(top) });
    let mut reader = Reader { text, file, done: 0, line: 1 };
    let whole = reader.take(Kind::Sign, 0..0);
    let inner = reader.list(stream, 0)?.into();
    Ok(Token { kind: Kind::Group { inner, before_close: text[reader.done..].into() }, ..whole })
}

/// The lexer hands documentation over as attributes.
fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

struct Reader<'a> {
    text: &'a str,
    file: Rc<File>,
    done: usize,
    line: usize,
}

impl Reader<'_> {
    fn list(&mut self, stream: TokenStream, depth: usize) -> Result<Vec<Token>> {
        if depth > DEEPEST {
            let cause = format!("it nests more than {DEEPEST} brackets deep");
            return Err(fault_at(&self.file.path, cause, "split its longest expression up"));
        }
        let mut tokens = Vec::<Token>::new();
        for tree in stream {
            let range = tree.span().byte_range();
            let token = match tree {
                _ if is_comment(&self.text[range.start..]) => continue,
                TokenTree::Ident(_) => self.take(Kind::Word, range),
                TokenTree::Literal(_) => self.take(Kind::Literal, range),
                TokenTree::Punct(_) => self.take(Kind::Sign, range.start..range.start + 1),
                TokenTree::Group(group) => {
                    let open = self.take(Kind::Sign, range.start..range.start + 1);
                    let inner = self.list(group.stream(), depth + 1)?.into();
                    let before_close = self.take(Kind::Sign, range.end - 1..range.end).before;
                    Token { kind: Kind::Group { inner, before_close }, ..open }
                }
            };
            match tokens.last_mut().and_then(|last| Some((joined(last, &token)?, last))) {
                Some((joined, last)) => *last = joined,
                None => tokens.push(token),
            }
        }
        Ok(tokens)
    }

    fn take(&mut self, kind: Kind, range: Range<usize>) -> Token {
        let (before, text) = (&self.text[self.done..range.start], &self.text[range.clone()]);
        let line = self.line + before.matches('\n').count();
        (self.done, self.line) = (range.end, line + text.matches('\n').count());
        Token { kind, text: text.into(), before: before.into(), file: self.file.clone(), line }
    }
}

/// The lexer gives a lifetime and an operator in pieces.
fn joined(first: &Token, second: &Token) -> Option<Token> {
    if !matches!(first.kind, Kind::Sign)
        || !second.before.is_empty()
        || !first.is("'") && !matches!(second.kind, Kind::Sign)
    {
        return None;
    }
    let text = [&*first.text, &second.text].concat();
    let kind = match &*first.text {
        "'" => Kind::Lifetime,
        _ => OPERATORS.contains(&&*text).then_some(Kind::Sign)?,
    };
    Some(Token { kind, text: text.into(), ..first.clone() })
}

#[cfg(test)]
pub fn of(code: &str) -> Vec<Token> {
    read("test.rs".as_ref(), code, false).unwrap().inner().to_vec()
}
