//! Validates the items of a line, and its `where`.

use std::fmt::Display;
use std::io::BufRead;

use super::{Validated, Validator, excerpt};
use crate::shape::ast::{Array, Item, Line, Number, StringItem};
use crate::shape::decimal::Decimal;
use crate::shape::interval::Bounds;
use crate::shape::scope::Scope;
use crate::shape::sort_key::SortKey;

/// What a value that is checked against a `Number` was taken from.
#[derive(Clone, Copy)]
pub enum Quantity {
    /// The value is printed in the input.
    Printed,
    /// The value is the length of a string.
    Length,
    /// The value is how many iterations were read.
    Count,
}

impl Quantity {
    /// Returns the words that come before the value in a message.
    fn prefix(self) -> &'static str {
        match self {
            Self::Printed => "",
            Self::Length => "the length ",
            Self::Count => "the count ",
        }
    }
}

impl<R: BufRead> Validator<'_, R> {
    /// Reads a line's items from the current position, and checks its condition.
    pub(super) fn line(&mut self, line: &Line) -> Validated {
        for item in &line.items {
            self.item(item)?;
        }
        self.scope.check_distinct().map_err(|error| self.violation_of_shape(error))?;
        self.condition(line)
    }

    /// Checks a line's condition, and rules out the hidden values that break it.
    pub(super) fn condition(&mut self, line: &Line) -> Validated {
        let Some(condition) = &line.condition else { return Ok(()) };
        // A condition that cannot be evaluated at all gets a message that says why.
        if let Err(error) = self.scope.bounds_of(&condition.test, condition.position) {
            return Err(self.violation_of_shape(error));
        }
        let may_hold =
            |scope: &Scope| condition.test.evaluate(scope).is_ok_and(|truth| truth.high > 0);
        if !self.scope.narrow(may_hold) {
            return self.fail(format!("this breaks `{}`", condition.text));
        }
        Ok(())
    }

    fn item(&mut self, item: &Item) -> Validated {
        match item {
            Item::Number(number) => {
                let value = self.number(number)?;
                self.choices.push([value]);
                Ok(())
            }
            Item::Word(word) if word.is_empty() => Ok(()),
            Item::Word(word) => self.fixed_word(word),
            Item::String(string) => self.string(string),
            Item::Array(array) => self.array(array),
            Item::OneOf { alternatives, text, .. } => self.one_of(alternatives, text),
        }
    }

    fn fixed_word(&mut self, expected: &str) -> Validated {
        let word = self.next_word(expected)?;
        if word != expected {
            return self.fail(format!("expected {expected}, found {}", excerpt(&word)));
        }
        self.parts.push_word(&word);
        self.scope.recorder.push(|| SortKey::Text(word));
        Ok(())
    }

    /// Reads the first alternative that matches. `text` is all of them, as they were written.
    fn one_of(&mut self, alternatives: &[Item], text: &str) -> Validated {
        let Err(violation) = self.first_match(alternatives, Self::item) else { return Ok(()) };
        let found = match self.input.next_word() {
            Some(word) => excerpt(&word),
            None => "the end of the line".into(),
        };
        // An alternative that got past the first word was probably the one that was meant.
        if violation.position > self.input.position {
            return Err(violation);
        }
        self.fail(format!("expected `{text}`, found {found}"))
    }

    fn string(&mut self, string: &StringItem) -> Validated {
        let lengths = self.bounds(&string.length)?;
        // An empty string leaves no word in the input.
        let is_empty =
            lengths.high == 0 || (lengths.low == 0 && self.input.rest_of_line().is_empty());
        let word = if is_empty { String::new() } else { self.next_word("a string")? };
        if let Some(cause) = string.string_kind.why_invalid(&word) {
            return self.fail(cause);
        }
        self.scope.recorder.push(|| string.string_kind.sort_key(&word));
        let length = word.chars().count() as i128;
        let length = self.check_and_bind(&string.length, length, Quantity::Length)?;
        self.choices.push([length]);
        self.choices.push(string.string_kind.indices_of(&word));
        self.scope.bind_string(string.letters, &word);
        self.parts.push_string(string, &word);
        Ok(())
    }

    fn array(&mut self, array: &Array) -> Validated {
        let expected = self.bounds(&array.repetition.count)?.low;
        let mut found = 0;
        self.scope.start_array(array.variables);
        self.repetition(&array.repetition, "values", |validator| {
            // A short array is a common fault, so it gets a message with both lengths.
            if let [Item::Number(number)] = &array.element.items[..]
                && validator.input.rest_of_line().is_empty()
            {
                let text = &number.text;
                let cause = format!("expected {expected} numbers of `{text}`, found {found}");
                return validator.fail(cause);
            }
            found += 1;
            validator.line(&array.element)
        })?;
        self.scope.finish_array(array.variables);
        Ok(())
    }

    /// Reads a number, and returns it in units of its last decimal place.
    pub(super) fn number(&mut self, number: &Number) -> Validated<i64> {
        let text = &number.text;
        let word = self.next_word(format_args!("`{text}`"))?;
        let parsed = Decimal::parse(&word).and_then(|value| value.with_places(number.places));
        let Some(parsed) = parsed else {
            let expected = match number.places {
                0 => "an integer".into(),
                places => format!("a number with up to {places} decimal places"),
            };
            let found = excerpt(&word);
            return self.fail(format!("expected {expected} for `{text}`, found {found}"));
        };
        // The bounds are taken first, as they may use an earlier value of the number's own name.
        let kept_bounds = if self.parts.is_kept { Some(self.bounds(number)?) } else { None };
        let value = self.check_and_bind(number, parsed.units, Quantity::Printed)?;
        if let Some(bounds) = kept_bounds {
            self.parts.push_number(number, word, value, bounds.low);
        }
        self.scope.recorder.push(|| SortKey::number(value, number.places));
        Ok(value)
    }

    /// Checks a value against a number's bounds, and gives it to the number's variables.
    pub(super) fn check_and_bind(
        &mut self,
        number: &Number,
        value: i128,
        quantity: Quantity,
    ) -> Validated<i64> {
        let bounds = self.bounds(number)?;
        let shown = |units: i128| Decimal::new(units, number.places).trimmed();
        let fault = if value < bounds.low.into() {
            format!("is below {}, the least", shown(bounds.low.into()))
        } else if value > bounds.high.into() {
            format!("is above {}, the most", shown(bounds.high.into()))
        } else if self.scope.has_hidden() && !self.narrow_to_allow(number, value) {
            "fits no hidden value".into()
        } else {
            self.scope.bind(number, value as i64);
            return Ok(value as i64);
        };
        self.fail(format!("{}{} {fault} for `{}`", quantity.prefix(), shown(value), number.text))
    }

    /// Returns the range that a number may take here.
    pub(super) fn bounds(&self, number: &Number) -> Validated<Bounds> {
        self.scope.bounds(number).map_err(|error| self.violation_of_shape(error))
    }

    /// Reads the next word of the line. If there is none, the message says what was `expected`.
    fn next_word(&mut self, expected: impl Display) -> Validated<String> {
        match self.input.next_word() {
            Some(word) => Ok(word),
            None => self.fail(format!("expected {expected}, found the end of the line")),
        }
    }
}
