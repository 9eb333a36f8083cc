//! Tracks the values of `let` lines, which are not in the input.
//!
//! Only the least and the greatest possible value of each variable is known. So the validator never
//! rejects an input that some hidden values explain, but it may accept one that none do.

use std::io::BufRead;

use super::Validator;
use crate::shape::ast::{Array, Item, Number, StringItem};
use crate::shape::error::Position;
use crate::shape::expr::Expr;
use crate::shape::interval::Interval;

impl<R: BufRead> Validator<'_, R> {
    /// Gives each variable in these items all the values that it might have.
    pub(super) fn hidden_items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Word(_) => {}
                Item::Number(number) => self.hidden_number(number),
                Item::String(string) => self.hidden_string(string),
                Item::Array(array) => self.hidden_array(array),
                Item::OneOf { alternatives, .. } => self.hidden_items(alternatives),
            }
        }
    }

    /// Rules out the hidden values under which a number's bounds do not allow this value. Returns
    /// whether any are left.
    pub(super) fn narrow_to_allow(&mut self, number: &Number, value: i128) -> bool {
        self.scope.narrow(|scope| {
            number.low.evaluate(scope).is_ok_and(|bound| bound.low <= value)
                && number.high.evaluate(scope).is_ok_and(|bound| value <= bound.high)
        })
    }

    fn hidden_number(&mut self, number: &Number) {
        let values = self.possible_values(&number.low).hull(self.possible_values(&number.high));
        for &variable in &number.variables {
            self.scope.widen_hidden(variable, values);
        }
    }

    fn hidden_string(&mut self, string: &StringItem) {
        self.hidden_number(&string.length);
        if let Some(letters) = string.letters {
            self.scope.widen_hidden(letters, Interval::ANY_I64);
            self.scope.hide_elements(letters);
        }
    }

    fn hidden_array(&mut self, array: &Array) {
        let count = &array.repetition.count;
        self.hidden_number(count);
        if let Some(index) = &array.repetition.index {
            let first = self.possible_values(&index.first);
            let later_iterations = (self.possible_values(&count.high).high - 1).max(0);
            let indices = Interval { low: first.low, high: first.high + later_iterations };
            self.scope.widen_hidden(index.variable, indices);
        }
        self.hidden_items(&array.element.items);
        if let Some(variables) = array.variables {
            self.scope.hide_elements(variables.elements);
            self.scope.widen_hidden(variables.total, Interval::ANY_I64);
        }
    }

    /// Returns what an expression may come to, which is anything if it cannot be evaluated.
    fn possible_values(&self, expr: &Expr) -> Interval {
        match self.scope.bounds_of(expr, Position::default()) {
            Ok(bounds) => Interval { low: bounds.low.into(), high: bounds.high.into() },
            Err(_) => Interval::ANY_I64,
        }
    }
}
