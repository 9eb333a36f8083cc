//! Integer expressions over the variables that have been read so far.

use super::interval::Interval;
use super::operator::Operator;

/// An index into `Shape::variables`.
pub type VariableId = usize;

/// A bound, a count or a condition.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Integer(i128),
    Variable(VariableId),
    /// `a[i]`: an element of an array, or a character of a string.
    Element(VariableId, Box<Expr>),
    /// `count(a, x)`: how many elements of an array have a value.
    Count(VariableId, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// Why an expression has no value.
#[derive(Debug)]
pub enum EvalError {
    /// An operation overflowed or divided by zero.
    Arithmetic,
    /// An index lay outside its array.
    Index { index: i128, length: usize },
}

/// Where an expression gets the values of its variables from.
pub trait VariableValues {
    /// Returns the value of a plain variable.
    fn value(&self, variable: VariableId) -> Interval;
    /// Returns `array[index]`.
    fn element(&self, array: VariableId, index: Interval) -> Result<Interval, EvalError>;
    /// Returns how many elements of the array are equal to `value`.
    fn count(&self, array: VariableId, value: Interval) -> Interval;
}

impl Expr {
    /// Makes the expression `self operator other`.
    pub fn combine(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(other))
    }

    /// Returns what the expression may come to. The result is exact if all its variables are.
    pub fn evaluate(&self, values: &impl VariableValues) -> Result<Interval, EvalError> {
        match self {
            Self::Integer(value) => Ok(Interval::exactly(*value)),
            Self::Variable(variable) => Ok(values.value(*variable)),
            Self::Element(array, index) => values.element(*array, index.evaluate(values)?),
            Self::Count(array, value) => Ok(values.count(*array, value.evaluate(values)?)),
            Self::Binary(operator, left, right) => {
                let left = left.evaluate(values)?;
                // `&&` and `||` short-circuit, as the left side may guard an index on the right.
                let is_decided = match operator {
                    Operator::And => left.exact() == Some(0),
                    Operator::Or => left.exact() == Some(1),
                    _ => false,
                };
                if is_decided {
                    return Ok(left);
                }
                let right = right.evaluate(values)?;
                left.apply(*operator, right).ok_or(EvalError::Arithmetic)
            }
        }
    }

    /// Evaluates an expression that has no variables. Returns `None` if it has any.
    pub fn constant(&self) -> Option<Result<i128, EvalError>> {
        if !self.variables().is_empty() {
            return None;
        }
        Some(self.evaluate(&NoVariables).map(|interval| interval.low))
    }

    /// Lists the variables in the expression from left to right, with any repeats.
    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Self::Integer(_) => Vec::new(),
            Self::Variable(variable) => vec![*variable],
            Self::Element(array, inner) | Self::Count(array, inner) => {
                [vec![*array], inner.variables()].concat()
            }
            Self::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
        }
    }
}

/// Stands in for a scope while a constant is evaluated, which never asks it anything.
struct NoVariables;

impl VariableValues for NoVariables {
    fn value(&self, _: VariableId) -> Interval {
        Interval::ANY
    }

    fn element(&self, _: VariableId, _: Interval) -> Result<Interval, EvalError> {
        Ok(Interval::ANY)
    }

    fn count(&self, _: VariableId, _: Interval) -> Interval {
        Interval::ANY
    }
}
