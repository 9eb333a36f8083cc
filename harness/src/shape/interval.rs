//! Arithmetic on values that may be known only to lie within bounds, as hidden ones are in a check.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

/// A comparison gives 1 if it holds, and 0 if not.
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
    Gcd,
    Distance,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

impl Interval {
    pub const ANY: Self = Self { low: i128::MIN, high: i128::MAX };

    pub const ANY_I64: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub fn exactly(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self { low: value, high: value }
    }

    pub fn exact(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// Holds every result, and may hold more. `None` if exact values overflow or divide by zero.
    pub fn apply(self, operator: Operator, other: Self) -> Option<Self> {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            return operator.apply(a, b).map(Self::exactly);
        }
        let by_corners = || {
            let with = |a| {
                let first = Self::exactly(operator.apply(a, other.low)?);
                Some(first.hull(Self::exactly(operator.apply(a, other.high)?)))
            };
            Some(with(self.low)?.hull(with(self.high)?))
        };
        let may_meet = self.overlaps(other);
        let interval = match operator {
            Operator::Equal => Some(Self { low: 0, high: may_meet.into() }),
            Operator::NotEqual => Some(Self { low: (!may_meet).into(), high: 1 }),
            Operator::Distance if may_meet => {
                by_corners().map(|interval| interval.hull(Self::exactly(0)))
            }
            Operator::Remainder | Operator::Gcd => None,
            Operator::Divide if other.overlaps(Self::exactly(0)) => None,
            Operator::Power if self.low < 0 => None,
            _ => by_corners(),
        };
        Some(interval.unwrap_or(Self::ANY))
    }
}

impl Operator {
    pub fn is_condition(self) -> bool {
        use Operator::*;
        matches!(self, Less | LessOrEqual | Equal | NotEqual | And | Or)
    }

    fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            Self::Remainder => a.checked_rem(b),
            Self::Power => a.checked_pow(b.try_into().ok()?),
            Self::Min | Self::And => Some(a.min(b)),
            Self::Max | Self::Or => Some(a.max(b)),
            Self::Gcd if b == 0 => a.checked_abs(),
            Self::Gcd => self.apply(b, a.checked_rem(b)?),
            Self::Distance => a.abs_diff(b).try_into().ok(),
            Self::Less => Some((a < b).into()),
            Self::LessOrEqual => Some((a <= b).into()),
            Self::Equal => Some((a == b).into()),
            Self::NotEqual => Some((a != b).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;
    use proptest::prelude::*;

    /// A value, and a span round it.
    fn within_span() -> impl Strategy<Value = (i128, Interval)> {
        (-6..=6i128, 0..4i128, 0..4i128).prop_map(|(value, less, more)| {
            (value, Interval { low: value - less, high: value + more })
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_span_holds_every_result((a, left) in within_span(), (b, right) in within_span()) {
            let arithmetic = [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd, Distance];
            for operator in arithmetic.into_iter().chain([Less, LessOrEqual, Equal, NotEqual]) {
                let Some(result) = operator.apply(a, b) else { continue };
                let interval = left.apply(operator, right).unwrap();
                prop_assert!(interval.overlaps(Interval::exactly(result)), "{operator:?} gave {interval:?}");
            }
        }
    }
}
