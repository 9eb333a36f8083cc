//! Ranges, and the counts that are written with them.

use super::variables::{Label, Use};
use super::{Kind, Parsed, Parser, Token};
use crate::shape::decimal::MAX_PLACES;
use crate::shape::expr::Expr;
use crate::shape::operator::Operator;
use crate::shape::{LoopIndex, Number, NumberKind, Order, Repetition};

impl Parser<'_> {
    /// A range, or one value.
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
        let mut number = Number { places, ..self.exactly(low, start) };
        if let Some(high) = high {
            self.variables.note_quotients(&high);
            (number.high, number.is_range) = (high, true);
        }
        let fitted = |bound: &Expr| bound.constant().map(|bound| i64::try_from(bound.ok()?).ok());
        let (cause, help) = match (fitted(&number.low), fitted(&number.high)) {
            (Some(None), _) | (_, Some(None)) if places > 0 => {
                ("has more than 18 digits", "give it fewer decimal places")
            }
            (Some(None), _) | (_, Some(None)) => (
                "is not within 64-bit signed integers",
                "for larger numbers, give their digits, as in number(1..=100)",
            ),
            (Some(low), Some(high)) if low > high => {
                ("is empty", "`a..b` leaves b out, and `a..=b` includes it")
            }
            _ => return Ok(number),
        };
        Err(start.position.error(format!("`{}` {cause}", number.text), help))
    }

    pub(super) fn exactly(&mut self, value: Expr, start: Token) -> Number {
        Number {
            variables: Vec::new(),
            low: value.clone(),
            high: value,
            is_range: false,
            places: 0,
            kind: NumberKind::Value,
            site: self.site(),
            position: start.position,
            text: self.text_since(start),
        }
    }

    /// What follows `real(`.
    pub(super) fn real(&mut self) -> Parsed<Number> {
        const EXAMPLE: &str = "real(-1..=1; 6), for up to 6 decimal places";
        let places = self.after_semicolon().map(|position| self.tokens[position].kind);
        let places = match places {
            Some(Kind::Number(number)) if number.places == 0 => u32::try_from(number.units).ok(),
            _ => None,
        };
        let Some(places) = places.filter(|&places| places <= MAX_PLACES) else {
            let cause = format!("a real needs its number of decimal places, up to {MAX_PLACES}");
            return Err(self.peek().position.error(cause, format!("for example: {EXAMPLE}")));
        };
        let number = self.number(places)?;
        self.expect(";", EXAMPLE)?;
        self.advance();
        self.expect(")", EXAMPLE).map(|()| number)
    }

    /// The labels `1..=n` from `n`, or any other range; and how many there are.
    pub(super) fn labels(&mut self) -> Parsed<(Number, Number)> {
        let (start, mut labels) = (self.peek(), self.number(0)?);
        if !labels.is_range {
            (labels.low, labels.text) = (Expr::Integer(1), format!("1..={}", labels.text));
            labels.is_range = true;
        }
        let count = self.exactly(size_of(&labels), start);
        Ok((labels, count))
    }

    /// `n`, a range of counts, or `i in 1..=n`. The index is a name until the scope is closed.
    pub(super) fn repetition(&mut self, order: Order) -> Parsed<Repetition> {
        if !self.is_index_at(self.position) {
            return Ok(Repetition { count: self.number(0)?, index: None, order });
        }
        let label = Label { token: self.advance(), is_weak: false };
        self.advance();
        let (start, range) = (self.peek(), self.number(0)?);
        if !range.is_range {
            return Err(self.unexpected("`..` or `..=`", "i in 0..n"));
        }
        self.variables.require_free(label)?;
        let index = self.variables.declare(label, Use::Value, 0, vec![range.low.clone()]);
        let count = self.exactly(size_of(&range).combine(Operator::Max, Expr::Integer(0)), start);
        Ok(Repetition {
            count,
            index: Some(LoopIndex { variable: index, first: range.low }),
            order,
        })
    }

    pub(super) fn is_index_at(&self, position: usize) -> bool {
        matches!(&self.tokens[position..], [name, word, ..] if name.kind == Kind::Name && word.text == "in")
    }

    pub(super) fn make_length(&mut self, count: &mut Number, has_inner_lengths: bool) {
        count.kind = if has_inner_lengths { NumberKind::OuterLength } else { NumberKind::Length };
        self.variables.promote(&count.low, count.kind);
    }

    /// The position after the `;` of the brackets that have just been opened.
    pub(super) fn after_semicolon(&self) -> Option<usize> {
        let mut depth = 0usize;
        for (position, token) in self.tokens.iter().enumerate().skip(self.position) {
            match token.text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.checked_sub(1)?,
                ";" if depth == 0 => return Some(position + 1),
                "\n" => return None,
                _ => {}
            }
        }
        None
    }
}

fn size_of(range: &Number) -> Expr {
    let gap = range.high.clone().combine(Operator::Subtract, range.low.clone());
    gap.combine(Operator::Add, Expr::Integer(1))
}
