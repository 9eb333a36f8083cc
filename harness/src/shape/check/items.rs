//! Checks the items of a line.

use std::io::BufRead;

use super::{Checked, Reader, short};
use crate::shape::decimal::Decimal;
use crate::shape::order::Key;
use crate::shape::span::Span;
use crate::shape::{Array, Expr, Item, Line, Number, Text};

impl<R: BufRead> Reader<'_, R> {
    pub(super) fn line(&mut self, line: &Line) -> Checked {
        line.items.iter().try_for_each(|item| self.item(item))?;
        self.condition(line)
    }

    pub(super) fn condition(&mut self, line: &Line) -> Checked {
        let Some(condition) = &line.condition else { return Ok(()) };
        self.scope
            .span(&condition.test, condition.place)
            .map_err(|mistake| self.broken(mistake))?;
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
                self.scope.recorder.push(|| Key::Text(word));
                Ok(())
            }
            Item::Text(text) => self.text(text),
            Item::Array(array) => self.array(array),
            Item::Either { alternatives, text, .. } => {
                self.first_that_fits(alternatives, Self::item).map_err(|violation| {
                    let found =
                        self.lines.word().map_or("the end of the line".into(), |word| short(&word));
                    if violation.0 > self.lines.place {
                        return violation;
                    }
                    self.violation(format!("expected `{text}`, found {found}"))
                })
            }
        }
    }

    fn text(&mut self, Text { spelling, length, letters }: &Text) -> Checked {
        let (low, high) = self.bounds(length)?;
        let is_absent = high == 0 || low == 0 && self.lines.rest().is_empty();
        let word = if is_absent { String::new() } else { self.word(|| "a string".into())? };
        if let Some(objection) = spelling.objection(&word) {
            return Err(self.violation(objection));
        }
        self.scope.recorder.push(|| spelling.key(&word));
        self.within(length, word.chars().count() as i128, "the length ")?;
        self.scope.spell(*letters, &word);
        Ok(())
    }

    fn array(&mut self, array: &Array) -> Checked {
        let (wanted, mut found) = (self.bounds(&array.passes.count)?.0, 0);
        self.scope.start_array(array.names);
        self.passes(&array.passes, "values", |reader| {
            if let [Item::Number(number)] = &array.element.items[..] {
                reader.require(!reader.lines.rest().is_empty(), || {
                    format!("expected {wanted} numbers of `{}`, found {found}", number.text)
                })?;
            }
            found += 1;
            reader.line(&array.element)
        })?;
        self.scope.finish_array(array.names);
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
        self.scope.recorder.push(|| Key::number(value, number.places));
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
                Item::Text(text) => {
                    self.suppose_number(&text.length);
                    if let Some(letters) = text.letters {
                        self.scope.suppose(letters, Span::ANY_VALUE);
                        self.scope.suppose_elements(letters);
                    }
                }
                Item::Either { alternatives, .. } => self.suppose(alternatives),
                Item::Array(array) => {
                    self.suppose_number(&array.passes.count);
                    if let Some((index, first)) = &array.passes.index {
                        let Span { low, high } = self.widest(first);
                        let later = (self.widest(&array.passes.count.high).high - 1).max(0);
                        self.scope.suppose(*index, Span { low, high: high + later });
                    }
                    self.suppose(&array.element.items);
                    if let Some(names) = array.names {
                        self.scope.suppose_elements(names.elements);
                        self.scope.suppose(names.total, Span::ANY_VALUE);
                    }
                }
            }
        }
    }

    fn suppose_number(&mut self, number: &Number) {
        let span = self.widest(&number.low).hull(self.widest(&number.high));
        number.names.iter().for_each(|&name| self.scope.suppose(name, span));
    }

    fn widest(&self, expr: &Expr) -> Span {
        let (low, high) = self.scope.span(expr, Default::default()).unwrap_or((i64::MIN, i64::MAX));
        Span { low: low.into(), high: high.into() }
    }

    pub(super) fn bounds(&self, number: &Number) -> Checked<(i64, i64)> {
        self.scope.bounds(number).map_err(|mistake| self.broken(mistake))
    }

    fn word(&mut self, wanted: impl FnOnce() -> String) -> Checked<String> {
        let word = self.lines.word();
        word.ok_or_else(|| {
            self.violation(format!("expected {}, found the end of the line", wanted()))
        })
    }
}
