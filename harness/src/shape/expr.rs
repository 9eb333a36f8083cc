//! Integer expressions over the names read so far.

use super::interval::{Interval, Operator};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Integer(i128),
    Variable(usize),
    /// Of the array with this name.
    Element(usize, Box<Expr>),
    /// How many of its elements have this value.
    Count(usize, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// Why an expression has no value.
#[derive(Debug)]
pub enum EvalError {
    Arithmetic,
    Index { index: i128, length: usize },
}

pub trait VariableValues {
    fn value(&self, name: usize) -> Interval;
    fn element(&self, name: usize, index: Interval) -> Result<Interval, EvalError>;
    fn count(&self, name: usize, value: Interval) -> Interval;
}

impl Expr {
    pub fn combine(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(other))
    }

    pub fn evaluate(&self, values: &impl VariableValues) -> Result<Interval, EvalError> {
        match self {
            Self::Integer(value) => Ok(Interval::exactly(*value)),
            Self::Variable(name) => Ok(values.value(*name)),
            Self::Element(name, index) => values.element(*name, index.evaluate(values)?),
            Self::Count(name, value) => Ok(values.count(*name, value.evaluate(values)?)),
            Self::Binary(operator, left, right) => {
                let left = left.evaluate(values)?;
                // The left side may guard an index on the right.
                if let (Operator::And, Some(0)) | (Operator::Or, Some(1)) = (operator, left.exact())
                {
                    return Ok(left);
                }
                left.apply(*operator, right.evaluate(values)?).ok_or(EvalError::Arithmetic)
            }
        }
    }

    /// `None` if it has names in it.
    pub fn constant(&self) -> Option<Result<i128, EvalError>> {
        self.variables().is_empty().then(|| self.evaluate(&NoValues).map(|interval| interval.low))
    }

    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Integer(_) => Vec::new(),
            Self::Variable(name) => vec![*name],
            Self::Element(name, inner) | Self::Count(name, inner) => {
                [vec![*name], inner.variables()].concat()
            }
            Self::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
        }
    }
}

struct NoValues;

impl VariableValues for NoValues {
    fn value(&self, _: usize) -> Interval {
        Interval::ANY
    }

    fn element(&self, _: usize, _: Interval) -> Result<Interval, EvalError> {
        Ok(Interval::ANY)
    }

    fn count(&self, _: usize, _: Interval) -> Interval {
        Interval::ANY
    }
}
