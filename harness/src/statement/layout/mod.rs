//! Which of a statement's variables stand on which lines of the input.

pub mod block;
mod grids;
pub mod prose;
mod queries;

use super::formula::Expr;
use super::tokens::{Name, Token};

/// One or more lines of the input.
#[derive(Clone, Debug)]
pub enum Node {
    Line(Vec<Item>),
    /// Some lines that come once for each index.
    Rows(Span, Vec<Node>),
    /// The lines of one test, and the number of tests.
    Tests(Expr, Vec<Node>),
    /// Any one of several kinds of line.
    Choice(Vec<Vec<Item>>),
}

/// A part of a line.
#[derive(Clone, Debug)]
pub enum Item {
    /// A word that is always the same, such as the kind of a query.
    Fixed(String),
    /// A number or a string. A subscript is part of its name, as in `x_1`, unless it is in rows.
    Single(Name),
    /// The variable with this base, for each index.
    Array(String, Span),
}

/// The indices of an array or of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub first: Expr,
    pub last: Expr,
}

impl Node {
    /// The names of the arrays in this node.
    pub fn arrays(&self) -> Vec<Name> {
        match self {
            Self::Line(items) => {
                let arrays = items.iter().filter(|item| matches!(item, Item::Array(..)));
                arrays.filter_map(Item::base).map(Name::plain).collect()
            }
            Self::Rows(_, body) | Self::Tests(_, body) => {
                body.iter().flat_map(Self::arrays).collect()
            }
            Self::Choice(_) => Vec::new(),
        }
    }

    /// Whether some value of the input is called `i` or `j`, as in the query `1 i x`.
    pub fn has_value_named_as_index(&self) -> bool {
        let is_so_named = |item: &Item| matches!(item.base(), Some("i" | "j"));
        match self {
            Self::Line(items) => items.iter().any(is_so_named),
            Self::Choice(kinds) => kinds.iter().flatten().any(is_so_named),
            Self::Rows(_, body) | Self::Tests(_, body) => {
                body.iter().any(Self::has_value_named_as_index)
            }
        }
    }
}

impl Span {
    pub fn of_count(count: Expr) -> Self {
        Self { first: Expr::Number(1), last: count }
    }

    pub fn count(&self) -> Expr {
        match self.first {
            Expr::Number(first) => self.last.clone().plus(1_i128.saturating_sub(first)),
            _ => Expr::binary(self.last.clone(), '-', self.first.clone().plus(-1)),
        }
    }
}

impl Item {
    pub fn base(&self) -> Option<&str> {
        match self {
            Self::Fixed(_) => None,
            Self::Single(name) => Some(&name.base),
            Self::Array(base, _) => Some(base),
        }
    }

    /// The item that a token is by itself.
    fn of_token(token: &Token) -> Option<Self> {
        match token {
            Token::Name(name) => Some(Self::Single(name.clone())),
            Token::Number(number) => Some(Self::Fixed(number.to_string())),
            Token::Quote(word) if !word.contains([' ', '"']) => Some(Self::Fixed(word.clone())),
            _ => None,
        }
    }
}

/// Reads a line such as `K A_1 A_2 … A_K`. Returns `None` if it has anything but values and dots.
fn items_of(tokens: &[Token]) -> Option<Vec<Item>> {
    let mut items = Vec::new();
    let mut rest = tokens.iter().filter(|token| !token.is(',')).peekable();
    while let Some(token) = rest.next() {
        if !token.is('…') {
            items.push(Item::of_token(token)?);
            continue;
        }
        let mut last = rest.next()?.name()?;
        while let Some(later) =
            rest.next_if(|next| next.name().is_some_and(|next| next.base == last.base))
        {
            last = later.name()?;
        }
        let mut first = None;
        while let Some(Item::Single(earlier)) =
            items.pop_if(|item| matches!(item, Item::Single(name) if name.base == last.base && !name.subscript.is_empty()))
        {
            first = Some(earlier);
        }
        items.push(Item::Array(last.base.clone(), span_between(&first?, last)?));
    }
    Some(items)
}

/// The range of the index in which two elements differ. If several do, it is the last.
fn span_between(first: &Name, last: &Name) -> Option<Span> {
    let mut pairs = first.indices().into_iter().zip(last.indices());
    let (first, last) = pairs.rfind(|(first, last)| first != last)?;
    Some(Span {
        first: super::formula::expression(first)?,
        last: super::formula::expression(last)?,
    })
}
