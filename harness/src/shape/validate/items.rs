//! Checks the items of a line.

use std::io::BufRead;

use super::{Checked, Reader, short};
use crate::shape::decimal::Decimal;
use crate::shape::interval::Interval;
use crate::shape::sort_key::SortKey;
use crate::shape::{Array, Expr, Item, Line, LoopIndex, Number, StringItem};

impl<R: BufRead> Reader<'_, R> {
    pub(super) fn line(&mut self, line: &Line) -> Checked {
        line.items.iter().try_for_each(|item| self.item(item))?;
        self.condition(line)
    }

    pub(super) fn condition(&mut self, line: &Line) -> Checked {
        let Some(condition) = &line.condition else { return Ok(()) };
        self.scope
            .bounds_of(&condition.test, condition.position)
            .map_err(|error| self.broken(error))?;
        let holds = self
            .scope
            .narrow(|scope| condition.test.evaluate(scope).is_ok_and(|truth| truth.high > 0));
        self.require(holds, || format!("this breaks `{}`", condition.text))
    }

    fn item(&mut self, item: &Item) -> Checked {
        match item {
            Item::Number(number) => self.number(number).map(drop),
            Item::Word(wanted) => {
                let word = self.word(|| wanted.clone())?;
                self.require(word == *wanted, || {
                    format!("expected {wanted}, found {}", short(&word))
                })?;
                self.scope.recorder.push(|| SortKey::Text(word));
                Ok(())
            }
            Item::String(text) => self.text(text),
            Item::Array(array) => self.array(array),
            Item::OneOf { alternatives, text, .. } => {
                self.first_that_fits(alternatives, Self::item).map_err(|violation| {
                    let found =
                        self.lines.word().map_or("the end of the line".into(), |word| short(&word));
                    if violation.0 > self.lines.position {
                        return violation;
                    }
                    self.violation(format!("expected `{text}`, found {found}"))
                })
            }
        }
    }

    fn text(&mut self, StringItem { string_kind, length, letters }: &StringItem) -> Checked {
        let (low, high) = self.bounds(length)?;
        let is_absent = high == 0 || low == 0 && self.lines.rest().is_empty();
        let word = if is_absent { String::new() } else { self.word(|| "a string".into())? };
        if let Some(objection) = string_kind.why_invalid(&word) {
            return Err(self.violation(objection));
        }
        self.scope.recorder.push(|| string_kind.sort_key(&word));
        self.within(length, word.chars().count() as i128, "the length ")?;
        self.scope.bind_string(*letters, &word);
        Ok(())
    }

    fn array(&mut self, array: &Array) -> Checked {
        let (wanted, mut found) = (self.bounds(&array.repetition.count)?.0, 0);
        self.scope.start_array(array.variables);
        self.repetition(&array.repetition, "values", |reader| {
            if let [Item::Number(number)] = &array.element.items[..] {
                reader.require(!reader.lines.rest().is_empty(), || {
                    format!("expected {wanted} numbers of `{}`, found {found}", number.text)
                })?;
            }
            found += 1;
            reader.line(&array.element)
        })?;
        self.scope.finish_array(array.variables);
        Ok(())
    }

    pub(super) fn number(&mut self, number: &Number) -> Checked<i64> {
        let word = self.word(|| format!("`{}`", number.text))?;
        let value = Decimal::parse(&word).and_then(|value| value.with_places(number.places));
        let value = value.ok_or_else(|| {
            let wanted = match number.places {
                0 => "an integer".into(),
                places => format!("a number with up to {places} decimal places"),
            };
            self.violation(format!(
                "expected {wanted} for `{}`, found {}",
                number.text,
                short(&word)
            ))
        })?;
        let value = self.within(number, value.units, "")?;
        self.scope.recorder.push(|| SortKey::number(value, number.places));
        Ok(value)
    }

    pub(super) fn within(&mut self, number: &Number, value: i128, subject: &str) -> Checked<i64> {
        let (low, high) = self.bounds(number)?;
        let shown = |value: i128| Decimal::new(value, number.places).trimmed();
        let broken = |how: String| format!("{subject}{} {how} for `{}`", shown(value), number.text);
        self.require(value >= low.into(), || {
            broken(format!("is below {}, the least", shown(low.into())))
        })?;
        self.require(value <= high.into(), || {
            broken(format!("is above {}, the most", shown(high.into())))
        })?;
        if self.scope.has_hidden() {
            let is_possible = self.scope.narrow(|scope| {
                number.low.evaluate(scope).is_ok_and(|bound| bound.low <= value)
                    && number.high.evaluate(scope).is_ok_and(|bound| value <= bound.high)
            });
            self.require(is_possible, || broken("fits no hidden value".into()))?;
        }
        self.scope.bind(number, value as i64);
        Ok(value as i64)
    }

    /// Gives the names in hidden items everything that they might be.
    pub(super) fn suppose(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Word(_) => {}
                Item::Number(number) => self.suppose_number(number),
                Item::String(text) => {
                    self.suppose_number(&text.length);
                    if let Some(letters) = text.letters {
                        self.scope.widen_hidden(letters, Interval::ANY_I64);
                        self.scope.hide_elements(letters);
                    }
                }
                Item::OneOf { alternatives, .. } => self.suppose(alternatives),
                Item::Array(array) => {
                    self.suppose_number(&array.repetition.count);
                    if let Some(LoopIndex { variable: index, first }) = &array.repetition.index {
                        let Interval { low, high } = self.widest(first);
                        let later = (self.widest(&array.repetition.count.high).high - 1).max(0);
                        self.scope.widen_hidden(*index, Interval { low, high: high + later });
                    }
                    self.suppose(&array.element.items);
                    if let Some(variables) = array.variables {
                        self.scope.hide_elements(variables.elements);
                        self.scope.widen_hidden(variables.total, Interval::ANY_I64);
                    }
                }
            }
        }
    }

    fn suppose_number(&mut self, number: &Number) {
        let interval = self.widest(&number.low).hull(self.widest(&number.high));
        number.variables.iter().for_each(|&name| self.scope.widen_hidden(name, interval));
    }

    fn widest(&self, expr: &Expr) -> Interval {
        let (low, high) =
            self.scope.bounds_of(expr, Default::default()).unwrap_or((i64::MIN, i64::MAX));
        Interval { low: low.into(), high: high.into() }
    }

    pub(super) fn bounds(&self, number: &Number) -> Checked<(i64, i64)> {
        self.scope.bounds(number).map_err(|error| self.broken(error))
    }

    fn word(&mut self, wanted: impl FnOnce() -> String) -> Checked<String> {
        let word = self.lines.word();
        word.ok_or_else(|| {
            self.violation(format!("expected {}, found the end of the line", wanted()))
        })
    }
}
