//! Integer expressions over the names read so far.

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Integer(i128),
    Name(usize),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Expr {
    pub fn combine(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(other))
    }

    /// `None` on overflow or division by zero.
    pub fn evaluate(&self, value_of: &impl Fn(usize) -> i64) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Name(name) => Some(value_of(*name).into()),
            Self::Binary(operator, left, right) => {
                let (a, b) = (left.evaluate(value_of)?, right.evaluate(value_of)?);
                match operator {
                    Operator::Add => a.checked_add(b),
                    Operator::Subtract => a.checked_sub(b),
                    Operator::Multiply => a.checked_mul(b),
                    Operator::Divide => a.checked_div(b),
                    Operator::Remainder => a.checked_rem(b),
                    Operator::Power => a.checked_pow(b.try_into().ok()?),
                    Operator::Min => Some(a.min(b)),
                    Operator::Max => Some(a.max(b)),
                }
            }
        }
    }

    pub fn names(&self) -> Vec<usize> {
        match self {
            Self::Integer(_) => Vec::new(),
            Self::Name(name) => vec![*name],
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
        }
    }
}
