//! Integer expressions over the names read so far.

use super::span::{Operator, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Integer(i128),
    Name(usize),
    /// Of the array with this name.
    Element(usize, Box<Expr>),
    /// How many of its elements have this value.
    Count(usize, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// Why an expression has no value.
#[derive(Debug)]
pub enum Undefined {
    Arithmetic,
    Index { index: i128, length: usize },
}

pub trait Values {
    fn value(&self, name: usize) -> Span;
    fn element(&self, name: usize, index: Span) -> Result<Span, Undefined>;
    fn count(&self, name: usize, value: Span) -> Span;
}

impl Expr {
    pub fn combine(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(other))
    }

    pub fn evaluate(&self, values: &impl Values) -> Result<Span, Undefined> {
        match self {
            Self::Integer(value) => Ok(Span::of(*value)),
            Self::Name(name) => Ok(values.value(*name)),
            Self::Element(name, index) => values.element(*name, index.evaluate(values)?),
            Self::Count(name, value) => Ok(values.count(*name, value.evaluate(values)?)),
            Self::Binary(operator, left, right) => {
                let left = left.evaluate(values)?;
                // The left side may guard an index on the right.
                if let (Operator::And, Some(0)) | (Operator::Or, Some(1)) = (operator, left.exact())
                {
                    return Ok(left);
                }
                left.apply(*operator, right.evaluate(values)?).ok_or(Undefined::Arithmetic)
            }
        }
    }

    /// `None` if it has names in it.
    pub fn constant(&self) -> Option<Result<i128, Undefined>> {
        self.names().is_empty().then(|| self.evaluate(&NoValues).map(|span| span.low))
    }

    pub fn names(&self) -> Vec<usize> {
        match self {
            Self::Integer(_) => Vec::new(),
            Self::Name(name) => vec![*name],
            Self::Element(name, inner) | Self::Count(name, inner) => {
                [vec![*name], inner.names()].concat()
            }
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
        }
    }
}

struct NoValues;

impl Values for NoValues {
    fn value(&self, _: usize) -> Span {
        Span::ANY
    }

    fn element(&self, _: usize, _: Span) -> Result<Span, Undefined> {
        Ok(Span::ANY)
    }

    fn count(&self, _: usize, _: Span) -> Span {
        Span::ANY
    }
}
