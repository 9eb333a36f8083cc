//! Parses ranges, and the counts that are written with them.

use super::lexer::{Token, TokenKind};
use super::symbols::{Label, Usage};
use super::{Parsed, Parser};
use crate::shape::ast::{LoopIndex, Number, NumberKind, Order, Repetition};
use crate::shape::decimal::MAX_PLACES;
use crate::shape::error::ShapeError;
use crate::shape::expr::Expr;
use crate::shape::operator::Operator;

impl Parser<'_> {
    /// Parses a range or a single value, with up to so many decimal places.
    pub(super) fn number(&mut self, places: u32) -> Parsed<Number> {
        let start = self.peek();
        let low = self.expression(places)?;
        let high = if self.eat("..=") {
            Some(self.expression(places)?)
        } else if self.eat("..") {
            Some(self.expression(places)?.combine(Operator::Subtract, Expr::Integer(1)))
        } else {
            None
        };
        let mut number = self.fixed_number(low, start);
        number.places = places;
        if let Some(high) = high {
            self.symbols.note_upper_bound(&high);
            number.high = high;
            number.is_range = true;
        }
        check_constant_bounds(&number)?;
        Ok(number)
    }

    /// Makes an integer that has just this value, and that was written from `start` up to here.
    pub(super) fn fixed_number(&mut self, value: Expr, start: Token) -> Number {
        Number {
            variables: Vec::new(),
            low: value.clone(),
            high: value,
            is_range: false,
            places: 0,
            kind: NumberKind::Value,
            site: self.new_site(),
            position: start.position,
            text: self.text_since(start),
        }
    }

    /// Parses what follows `real(`.
    pub(super) fn real(&mut self) -> Parsed<Number> {
        const EXAMPLE: &str = "real(-1..=1; 6), for up to 6 decimal places";
        let Some(places) = self.places_ahead() else {
            let cause = format!("a real needs its number of decimal places, up to {MAX_PLACES}");
            return Err(self.peek().position.error(cause, format!("for example: {EXAMPLE}")));
        };
        let number = self.number(places)?;
        self.expect(";", EXAMPLE)?;
        // This is the number of places, which has been read already.
        self.advance();
        self.expect(")", EXAMPLE)?;
        Ok(number)
    }

    /// Looks ahead to a real's number of decimal places, which its bounds have to be scaled to.
    fn places_ahead(&self) -> Option<u32> {
        let index = self.index_after_semicolon()?;
        let TokenKind::Number(number) = self.tokens[index].kind else { return None };
        let places = u32::try_from(number.units).ok()?;
        if number.places == 0 && places <= MAX_PLACES { Some(places) } else { None }
    }

    /// Parses the labels of a graph's vertices or of a permutation: a range, or `n` for `1..=n`.
    /// Returns the range, and the number of values in it.
    pub(super) fn labels_and_count(&mut self) -> Parsed<(Number, Number)> {
        let start = self.peek();
        let mut labels = self.number(0)?;
        if !labels.is_range {
            labels.low = Expr::Integer(1);
            labels.text = format!("1..={}", labels.text);
            labels.is_range = true;
        }
        let count = self.fixed_number(range_size(&labels), start);
        Ok((labels, count))
    }

    /// Parses `n`, a range of counts, or `i in 1..=n`. The caller closes the scope of the index.
    pub(super) fn repetition(&mut self, order: Order) -> Parsed<Repetition> {
        const EXAMPLE: &str = "i in 0..n";
        if !self.is_loop_index_at(self.next) {
            return Ok(Repetition { count: self.number(0)?, index: None, order });
        }
        let label = Label { token: self.advance(), is_weak: false };
        // This is the `in`.
        self.advance();
        let start = self.peek();
        let range = self.number(0)?;
        if !range.is_range {
            return Err(self.unexpected("`..` or `..=`", EXAMPLE));
        }
        self.symbols.require_unused(label)?;
        let variable = self.symbols.declare(label, Usage::Value, 0, vec![range.low.clone()]);
        let size = range_size(&range).combine(Operator::Max, Expr::Integer(0));
        let count = self.fixed_number(size, start);
        Ok(Repetition { count, index: Some(LoopIndex { variable, first: range.low }), order })
    }

    /// Returns whether `NAME in` starts at the token with this index.
    pub(super) fn is_loop_index_at(&self, index: usize) -> bool {
        match &self.tokens[index..] {
            [name, word, ..] => name.kind == TokenKind::Name && word.text == "in",
            _ => false,
        }
    }

    /// Records that a number is a length of this kind, and so are the variables in its lower bound.
    pub(super) fn mark_as_length(&mut self, count: &mut Number, kind: NumberKind) {
        count.kind = kind;
        self.symbols.raise_kind(&count.low, kind);
    }
}

/// Rejects a number whose bounds can be seen to be too large or backwards without any input.
fn check_constant_bounds(number: &Number) -> Parsed<()> {
    let low = constant_bound(number, &number.low)?;
    let high = constant_bound(number, &number.high)?;
    if let Some(low) = low
        && let Some(high) = high
        && low > high
    {
        return Err(number.position.error(
            format!("`{}` is empty", number.text),
            "`a..b` leaves b out, and `a..=b` includes it",
        ));
    }
    Ok(())
}

/// Returns the value of one of a number's bounds, or `None` if that depends on a variable.
fn constant_bound(number: &Number, bound: &Expr) -> Parsed<Option<i64>> {
    let Some(evaluated) = bound.constant() else { return Ok(None) };
    let value = evaluated.map_err(|_| too_large(number))?;
    let value = i64::try_from(value).map_err(|_| too_large(number))?;
    Ok(Some(value))
}

fn too_large(number: &Number) -> ShapeError {
    let text = &number.text;
    if number.places > 0 {
        let cause = format!("`{text}` has more than 18 digits");
        number.position.error(cause, "give it fewer decimal places")
    } else {
        let cause = format!("`{text}` is not within 64-bit signed integers");
        let help = "for larger numbers, give their digits, as in number(1..=100)";
        number.position.error(cause, help)
    }
}

/// Makes the expression `high - low + 1`.
fn range_size(range: &Number) -> Expr {
    let difference = range.high.clone().combine(Operator::Subtract, range.low.clone());
    difference.combine(Operator::Add, Expr::Integer(1))
}
