//! Parses a shape by recursive descent.
//!
//! This file has the parser's state, and its ways of taking tokens. The grammar is divided among
//! `statements`, `items`, `arrays`, `ranges` and `expressions`, from the outside in. Names are
//! resolved as they are met, through the table in `symbols`, so there is no later pass.
//!
//! No word is reserved: `sum: 1..=9` names a number "sum".

mod arrays;
mod expressions;
mod items;
mod lexer;
mod ranges;
mod statements;
mod symbols;

use super::Shape;
use super::ast::SiteId;
use super::error::ShapeError;
use crate::settings::Snippet;
use lexer::{Token, TokenKind, tokenize};
use statements::BlockEnd;
use symbols::SymbolTable;

/// The deepest nesting of blocks and brackets. It keeps every walk of the tree within the stack.
const MAX_DEPTH: usize = 32;
/// The most tokens in a shape. This also bounds the depth of an expression such as `1+1+1+…`.
const MAX_TOKENS: usize = 5000;

type Parsed<T> = Result<T, ShapeError>;

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    /// The index of the next token.
    next: usize,
    /// How many calls of `nested` are under way.
    depth: usize,
    symbols: SymbolTable,
    site_count: usize,
}

/// Parses a whole shape, and stops at the first error.
pub fn shape(snippet: &Snippet) -> Parsed<Shape> {
    let tokens = tokenize(snippet)?;
    if let Some(token) = tokens.get(MAX_TOKENS) {
        return Err(token.position.error(
            format!("the shape has more than {MAX_TOKENS} tokens"),
            "use `repeat`, or write a generator",
        ));
    }
    let mut parser = Parser {
        source: &snippet.text,
        tokens,
        next: 0,
        depth: 0,
        symbols: SymbolTable::default(),
        site_count: 0,
    };
    let body = parser.block(BlockEnd::EndOfShape)?;
    Ok(Shape {
        body,
        variables: parser.symbols.into_variables(),
        sites: parser.site_count,
        file: snippet.file.clone(),
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    /// Returns the token that lies so far beyond the next, or `End` if there is none.
    fn peek_at(&self, distance: usize) -> Token<'a> {
        let last = self.tokens.len() - 1;
        self.tokens[last.min(self.next + distance)]
    }

    /// Takes the next token. It never moves past `End`.
    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        if token.kind != TokenKind::End {
            self.next += 1;
        }
        token
    }

    /// Returns whether `NAME:` starts so far beyond the next token.
    fn is_label_at(&self, distance: usize) -> bool {
        self.peek_at(distance).kind == TokenKind::Name && self.peek_at(distance + 1).text == ":"
    }

    /// Takes the next token if it is this symbol or keyword, and returns whether it was.
    fn eat(&mut self, text: &str) -> bool {
        // A keyword before a colon is just a name.
        if self.peek().text != text || self.is_label_at(0) {
            return false;
        }
        self.advance();
        true
    }

    /// Takes `function(` if that comes next. Without the bracket, the word may be a name.
    fn eat_call(&mut self, function: &str) -> bool {
        self.peek_at(1).text == "(" && self.eat(function) && self.eat("(")
    }

    /// Takes a token that must come next. If it does not, the error shows the `example`.
    fn expect(&mut self, text: &str, example: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), example)) }
    }

    /// Makes the error for a next token that is not what was expected.
    fn unexpected(&self, expected: &str, example: &str) -> ShapeError {
        let found = self.peek();
        found.position.error(
            format!("expected {expected}, found {}", found.description()),
            format!("for example: {example}"),
        )
    }

    /// Returns the source from `start` to the last token that was taken.
    fn text_since(&self, start: Token) -> String {
        let last = self.tokens[self.next - 1];
        self.source[start.offset..last.offset + last.text.len()].to_owned()
    }

    /// Returns the index of the token after the `;` of the brackets that have just been opened.
    fn index_after_semicolon(&self) -> Option<usize> {
        let mut depth = 0usize;
        for (index, token) in self.tokens.iter().enumerate().skip(self.next) {
            match token.text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.checked_sub(1)?,
                ";" if depth == 0 => return Some(index + 1),
                "\n" => return None,
                _ => {}
            }
        }
        None
    }

    /// Calls `parse` one level deeper, unless that would be too deep.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.peek().position.error(
                format!("this nests more than {MAX_DEPTH} deep"),
                "flatten it, or write a generator",
            ));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Gives out the next site. Sites seed random choices, so their order decides what a seed
    /// gives.
    fn new_site(&mut self) -> SiteId {
        let site = self.site_count;
        self.site_count += 1;
        site
    }
}
