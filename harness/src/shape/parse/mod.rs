//! Parses a shape by recursive descent: statements here, and what is within a line in `items`.

mod expressions;
mod items;
mod names;

use super::expr::Expr;
use super::lexer::{Kind, Token, tokens};
use super::{Block, Edges, Item, Mistake, Role, Shape, Statement, Sum};
use crate::settings::Snippet;
use names::Names;

const DEEPEST_NESTING: usize = 32;
/// Also bounds the depth of an expression such as `1+1+1+…`.
const MOST_TOKENS: usize = 5000;

type Parsed<T> = Result<T, Mistake>;

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    names: Names,
    sites: usize,
}

pub(super) fn shape(snippet: &Snippet) -> Parsed<Shape> {
    let tokens = tokens(snippet)?;
    if let Some(token) = tokens.get(MOST_TOKENS) {
        return Err(token.place.mistake(
            format!("the shape has more than {MOST_TOKENS} tokens"),
            "use `repeat`, or write a generator",
        ));
    }
    let mut parser = Parser {
        source: &snippet.text,
        tokens,
        position: 0,
        depth: 0,
        names: Names::default(),
        sites: 0,
    };
    let body = parser.block("")?;
    Ok(Shape {
        body,
        names: parser.names.finish(),
        sites: parser.sites,
        file: snippet.file.clone(),
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    fn peek_at(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        // A keyword before a colon is just a name.
        let is_there = self.peek().text == text
            && (self.peek().kind != Kind::Name || self.peek_at(1).text != ":");
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, text: &str, example: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), example)) }
    }

    fn unexpected(&self, wanted: &str, example: &str) -> Mistake {
        self.peek().place.mistake(
            format!("expected {wanted}, found {}", self.peek().description()),
            format!("for example: {example}"),
        )
    }

    fn text_since(&self, start: Token) -> String {
        self.source[start.offset..self.peek().offset]
            .split('#')
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned()
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.peek().place.mistake(
                format!("this nests more than {DEEPEST_NESTING} deep"),
                "flatten it, or write a generator",
            ));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Calls `line` for each line up to `closer`, which is `}` or the end.
    fn lines(&mut self, closer: &str, mut line: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let opening = self.peek().place;
        let mut is_empty = true;
        loop {
            while self.eat("\n") {}
            if self.eat(closer) {
                return if is_empty {
                    Err(opening.mistake("this is empty", "describe a line, such as `n: 1..=100`"))
                } else {
                    Ok(())
                };
            }
            if self.peek().kind == Kind::End {
                return Err(self.unexpected("`}`", "repeat n { 1..=9 }"));
            }
            self.nested(&mut line)?;
            is_empty = false;
            if !["\n", closer, ""].contains(&self.peek().text) {
                return Err(
                    self.unexpected("a comma or the end of the line", "n: 1..=100, k: 1..=n")
                );
            }
        }
    }

    fn block(&mut self, closer: &str) -> Parsed<Block> {
        let (mut block, mark) = (Block::default(), self.names.mark());
        self.lines(closer, |parser| {
            if parser.eat("sum") {
                block.sums.push(parser.sum(mark)?);
            } else {
                block.statements.push(parser.statement()?);
            }
            Ok(())
        })?;
        self.names.close_scope(mark);
        Ok(block)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.peek();
        if self.eat("repeat") {
            let count = self.expression()?;
            self.expect("{", "repeat n { 1..=9 }")?;
            let body = self.block("}")?;
            self.names
                .promote(&count, if has_lengths(&body) { Role::OuterLength } else { Role::Length });
            return Ok(Statement::Repeat { count, body, place: start.place });
        }
        if self.eat("choose") {
            self.expect("{", "choose { \"add\", 1..=9 … }")?;
            let mut choices = Vec::new();
            self.lines("}", |parser| parser.choice().map(|choice| choices.push(choice)))?;
            return Ok(Statement::Choose(choices));
        }
        if self.peek_at(1).text == "("
            && ["tree", "graph", "connected"].iter().any(|keyword| self.eat(keyword))
        {
            return self.edges(start.text).map(Box::new).map(Statement::Edges);
        }
        let mut items = vec![self.item()?];
        while self.eat(",") {
            items.push(self.item()?);
        }
        Ok(Statement::Line(items))
    }

    fn choice(&mut self) -> Parsed<Block> {
        if self.eat("{") {
            return self.block("}");
        }
        let mark = self.names.mark();
        let statement = self.statement()?;
        self.names.close_scope(mark);
        Ok(Block { statements: vec![statement], sums: Vec::new() })
    }

    fn edges(&mut self, keyword: &str) -> Parsed<Edges> {
        const EXAMPLE: &str = "tree(n), graph(n, m) or connected(n, m; 1..=1e9)";
        self.expect("(", EXAMPLE)?;
        let (vertices, vertex_count) = self.labels()?;
        let count = if keyword == "tree" {
            vertex_count.combine(super::expr::Operator::Subtract, Expr::Integer(1))
        } else {
            self.expect(",", EXAMPLE)?;
            self.expression()?
        };
        self.names.promote(&count, Role::Length);
        let weight = self.eat(";").then(|| self.number()).transpose()?;
        self.expect(")", EXAMPLE)?;
        Ok(Edges { vertices, count, is_connected: keyword != "graph", weight })
    }

    /// `mark` is where the block that holds it starts.
    fn sum(&mut self, mark: usize) -> Parsed<Sum> {
        const EXAMPLE: &str = "sum n <= 2e5";
        let start = self.peek();
        self.names.in_sum = Some(mark);
        let term = self.expression();
        self.names.in_sum = None;
        let term = term?;
        self.expect("<=", EXAMPLE)?;
        let limit = self.expression()?;
        let trigger = self
            .names
            .trigger(&term, &limit, mark)
            .map_err(|cause| start.place.mistake(cause, format!("for example: {EXAMPLE}")))?;
        Ok(Sum {
            term,
            limit,
            trigger,
            place: start.place,
            text: format!("sum {}", self.text_since(start)),
        })
    }
}

fn has_lengths(block: &Block) -> bool {
    block.statements.iter().any(|statement| match statement {
        Statement::Line(items) => {
            items.iter().any(|item| matches!(item, Item::Array(_) | Item::String { .. }))
        }
        Statement::Choose(choices) => choices.iter().any(has_lengths),
        Statement::Repeat { .. } | Statement::Edges(_) => true,
    })
}
