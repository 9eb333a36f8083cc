//! Parses a shape by recursive descent: statements here, and what is within a line in `items`.

mod expressions;
mod items;
mod ranges;
mod variables;

use super::expr::Expr;
use super::graph;
use super::lexer::{Kind, Token, tokens};
use super::operator::Operator;
use super::{
    Block, GraphSpec, Line, Order, Repetition, Shape, ShapeError, Statement, SumConstraint,
};
use crate::settings::Snippet;
use variables::Names;

const DEEPEST_NESTING: usize = 32;
/// Also bounds the depth of an expression such as `1+1+1+…`.
const MAX_TOKENS: usize = 5000;

const GRAPHS: [(&str, graph::GraphKind); 5] = [
    ("tree", graph::GraphKind::Connected),
    ("connected", graph::GraphKind::Connected),
    ("graph", graph::GraphKind::Undirected),
    ("digraph", graph::GraphKind::Directed),
    ("dag", graph::GraphKind::Acyclic),
];

type Parsed<T> = Result<T, ShapeError>;

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    variables: Names,
    sites: usize,
}

pub(super) fn shape(snippet: &Snippet) -> Parsed<Shape> {
    let tokens = tokens(snippet)?;
    if let Some(token) = tokens.get(MAX_TOKENS) {
        return Err(token.position.error(
            format!("the shape has more than {MAX_TOKENS} tokens"),
            "use `repeat`, or write a generator",
        ));
    }
    let mut parser = Parser {
        source: &snippet.text,
        tokens,
        position: 0,
        depth: 0,
        variables: Names::default(),
        sites: 0,
    };
    let body = parser.block("")?;
    Ok(Shape {
        body,
        variables: parser.variables.finish(),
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

    /// A word is a function only before a bracket, so it can also be a name.
    fn eat_call(&mut self, word: &str) -> bool {
        self.peek_at(1).text == "(" && self.eat(word) && self.eat("(")
    }

    fn site(&mut self) -> usize {
        self.sites += 1;
        self.sites - 1
    }

    fn expect(&mut self, text: &str, example: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), example)) }
    }

    fn unexpected(&self, wanted: &str, example: &str) -> ShapeError {
        self.peek().position.error(
            format!("expected {wanted}, found {}", self.peek().description()),
            format!("for example: {example}"),
        )
    }

    fn text_since(&self, start: Token) -> String {
        let last = self.tokens[self.position - 1];
        self.source[start.offset..last.offset + last.text.len()].to_owned()
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.peek().position.error(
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
        let opening = self.peek().position;
        let mut is_empty = true;
        loop {
            while self.eat("\n") {}
            if self.eat(closer) {
                return if is_empty {
                    Err(opening.error("this is empty", "describe a line, such as `n: 1..=100`"))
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
        let (mut block, mark) = (Block::default(), self.variables.mark());
        self.lines(closer, |parser| {
            if parser.eat("sum") {
                block.sums.push(parser.sum(mark)?);
            } else {
                block.statements.push(parser.statement()?);
            }
            Ok(())
        })?;
        self.variables.close_scope(mark);
        Ok(block)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let (start, order) = (self.position, self.order());
        if self.eat("repeat") {
            return self.repeat(order);
        }
        let keyword = self.peek();
        if !order.is_distinct
            && let Some(&(_, kind)) = GRAPHS.iter().find(|(word, _)| self.eat_call(word))
        {
            return self.edges(keyword, kind, order.is_sorted).map(Box::new).map(Statement::Graph);
        }
        self.position = start;
        if self.eat("choose") {
            self.expect("{", "choose { \"add\", 1..=9 … }")?;
            let mut choices = Vec::new();
            self.lines("}", |parser| parser.choice().map(|choice| choices.push(choice)))?;
            return Ok(Statement::Choose(choices));
        }
        let is_named = self.peek_at(1).kind == Kind::Name && self.peek_at(2).text == ":";
        if is_named && self.eat("let") {
            return self.line().map(Statement::Hidden);
        }
        self.line().map(Statement::Line)
    }

    fn repeat(&mut self, order: Order) -> Parsed<Statement> {
        let mark = self.variables.mark();
        let mut repetition = self.repetition(order)?;
        self.expect("{", "repeat n { 1..=9 }")?;
        let body = self.block("}")?;
        self.variables.close_scope(mark);
        self.make_length(&mut repetition.count, has_lengths(&body));
        Ok(Statement::Repeat(Box::new(repetition), body))
    }

    fn choice(&mut self) -> Parsed<Block> {
        if self.eat("{") {
            return self.block("}");
        }
        let mark = self.variables.mark();
        let statement = self.statement()?;
        self.variables.close_scope(mark);
        Ok(Block { statements: vec![statement], sums: Vec::new() })
    }

    fn edges(
        &mut self,
        keyword: Token,
        kind: graph::GraphKind,
        is_sorted: bool,
    ) -> Parsed<GraphSpec> {
        const EXAMPLE: &str = "tree(n), dag(n, m) or connected(n, m; 1..=1e9)";
        let (vertices, mut vertex_count) = self.labels()?;
        self.make_length(&mut vertex_count, false);
        let count = if keyword.text == "tree" {
            vertex_count.low.combine(Operator::Subtract, Expr::Integer(1))
        } else {
            self.expect(",", EXAMPLE)?;
            self.expression(0)?
        };
        let (mut count, mark) = (self.exactly(count, keyword), self.variables.mark());
        let label = if self.eat(";") { self.line()? } else { Line::default() };
        self.variables.close_scope(mark);
        self.expect(")", EXAMPLE)?;
        self.make_length(&mut count, false);
        // Rising edges make no cycle, and no two of them are opposite.
        let kind =
            if is_sorted && kind.is_directed() { graph::GraphKind::Undirected } else { kind };
        let repetition = Repetition { count, index: None, order: Order::default() };
        Ok(GraphSpec { kind, vertices, repetition, is_sorted, edge_items: label })
    }

    /// `mark` is where the block that holds it starts.
    fn sum(&mut self, mark: usize) -> Parsed<SumConstraint> {
        const EXAMPLE: &str = "sum n <= 2e5, or sum a == s";
        let start = self.peek();
        self.variables.in_sum = Some(mark);
        let term = self.term();
        self.variables.in_sum = None;
        let (term, is_exact) = (term?, self.eat("=="));
        if !is_exact && !self.eat("<=") {
            return Err(self.unexpected("`<=` or `==`", EXAMPLE));
        }
        let limit = self.term()?;
        let places = term.places.max(limit.places);
        let (term, limit) = (term.with_places(places), limit.with_places(places));
        let last_variable = self
            .variables
            .last_variable(&term, &limit, mark)
            .map_err(|cause| start.position.error(cause, format!("for example: {EXAMPLE}")))?;
        if matches!(&term, Expr::Binary(Operator::Multiply, ..))
            && matches!(term.variables()[..], [a, b] if a != b)
        {
            self.variables.note_area(&term, &limit);
        }
        if is_exact {
            self.variables.exact_sums.push((last_variable, limit.clone()));
        }
        let text = format!("sum {}", self.text_since(start));
        Ok(SumConstraint {
            term,
            limit,
            is_exact,
            places,
            last_variable,
            position: start.position,
            text,
        })
    }
}

fn has_lengths(block: &Block) -> bool {
    block.statements.iter().any(|statement| match statement {
        Statement::Line(line) | Statement::Hidden(line) => line.has_lengths(),
        Statement::Choose(choices) => choices.iter().any(has_lengths),
        Statement::Repeat(..) | Statement::Graph(_) => true,
    })
}
