//! Collects the bounds of each variable, and works out the numbers that those come to.
//!
//! The *measure* of a variable is its value or, for a string, its length.

use super::variables::{VariableId, Variables};
use crate::statement::formula::Expr;

/// A bound passes from one variable to the next in each round, and chains are short.
const ROUNDS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
}

/// One expression that a variable's measure is at least or at most.
#[derive(Clone)]
pub struct Bound {
    pub variable: VariableId,
    pub side: Side,
    pub limit: Expr,
    /// The fact that it comes from.
    pub fact: Option<usize>,
}

/// The least and the greatest that something can be, where those are known.
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub low: Option<i128>,
    pub high: Option<i128>,
}

impl Range {
    pub fn end(self, side: Side) -> Option<i128> {
        match side {
            Side::Low => self.low,
            Side::High => self.high,
        }
    }

    fn narrow(&mut self, side: Side, limit: i128) {
        match side {
            Side::Low => self.low = Some(self.low.map_or(limit, |low| low.max(limit))),
            Side::High => self.high = Some(self.high.map_or(limit, |high| high.min(limit))),
        }
    }

    fn between(values: &[i128]) -> Self {
        Self { low: values.iter().min().copied(), high: values.iter().max().copied() }
    }
}

/// The range of each variable's measure.
pub struct Ranges<'a> {
    variables: &'a Variables,
    by_variable: Vec<Range>,
}

impl<'a> Ranges<'a> {
    pub fn of(variables: &'a Variables, bounds: &[Bound]) -> Self {
        let mut ranges =
            Self { variables, by_variable: vec![Range::default(); variables.all.len()] };
        for _ in 0..ROUNDS {
            for bound in bounds {
                if let Some(limit) = ranges.of_expression(&bound.limit).end(bound.side) {
                    ranges.by_variable[bound.variable].narrow(bound.side, limit);
                }
            }
        }
        ranges
    }

    pub fn of_variable(&self, variable: VariableId) -> Range {
        self.by_variable[variable]
    }

    pub fn of_expression(&self, expr: &Expr) -> Range {
        match expr {
            Expr::Number(number) => Range::between(&[*number]),
            Expr::Name(name) => {
                let ranges =
                    || self.variables.named(name).into_iter().map(|id| self.by_variable[id]);
                let lows: Option<Vec<_>> = ranges().map(|range| range.low).collect();
                let highs: Option<Vec<_>> = ranges().map(|range| range.high).collect();
                Range {
                    low: Range::between(&lows.unwrap_or_default()).low,
                    high: Range::between(&highs.unwrap_or_default()).high,
                }
            }
            Expr::Bars(inner) => {
                let range = self.of_expression(inner);
                if range.low.is_some_and(|low| low >= 0) {
                    range
                } else {
                    Range { low: Some(0), high: None }
                }
            }
            Expr::Binary(left, operator, right) => {
                combined(self.of_expression(left), *operator, self.of_expression(right))
            }
            _ => Range::default(),
        }
    }
}

fn combined(left: Range, operator: char, right: Range) -> Range {
    let both =
        |a: Option<i128>, b: Option<i128>, combine: fn(i128, i128) -> i128| Some(combine(a?, b?));
    let either = |a: Option<i128>, b: Option<i128>, combine| both(a, b, combine).or(a).or(b);
    match operator {
        '+' => Range {
            low: both(left.low, right.low, i128::saturating_add),
            high: both(left.high, right.high, i128::saturating_add),
        },
        '-' => Range {
            low: both(left.low, right.high, i128::saturating_sub),
            high: both(left.high, right.low, i128::saturating_sub),
        },
        '∧' => Range {
            low: both(left.low, right.low, i128::min),
            high: either(left.high, right.high, i128::min),
        },
        '∨' => Range {
            low: either(left.low, right.low, i128::max),
            high: both(left.high, right.high, i128::max),
        },
        _ => {
            let mut corners = Vec::new();
            for (a, b) in [
                (left.low, right.low),
                (left.low, right.high),
                (left.high, right.low),
                (left.high, right.high),
            ] {
                let corner = a.zip(b).and_then(|(a, b)| match operator {
                    '*' => Some(a.saturating_mul(b)),
                    '/' if b > 0 => Some(a.div_euclid(b)),
                    '^' if a >= 0 => Some(a.saturating_pow(u32::try_from(b).ok()?)),
                    _ => None,
                });
                let Some(corner) = corner else { return Range::default() };
                corners.push(corner);
            }
            Range::between(&corners)
        }
    }
}
