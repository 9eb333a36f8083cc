//! Parses a line: its items, their names and its `where`. Arrays have a file of their own.

use super::lexer::TokenKind;
use super::symbols::{Label, ScopeMark, Symbol, Usage};
use super::{Parsed, Parser};
use crate::shape::ast::{Condition, Item, Line, Number, NumberKind, StringItem};
use crate::shape::string_kind::StringKind;

impl<'a> Parser<'a> {
    /// Parses items, and any `where` after them.
    pub(super) fn line(&mut self) -> Parsed<Line> {
        let line_start = self.symbols.mark();
        let items = self.items()?;
        let condition = self.where_clause(line_start)?;
        Ok(Line { items, condition })
    }

    /// Parses one or more items, with commas between them.
    pub(super) fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = vec![self.item()?];
        while self.eat(",") {
            items.push(self.item()?);
        }
        Ok(items)
    }

    /// Parses the `where` of the line that began at `line_start`, if it has one.
    pub(super) fn where_clause(&mut self, line_start: ScopeMark) -> Parsed<Option<Condition>> {
        let start = self.peek();
        if !self.eat("where") {
            return Ok(None);
        }
        let test = self.condition()?;
        Ok(Some(Condition {
            uses_own_line: self.symbols.uses_name_declared_since(&test, line_start),
            test,
            position: start.position,
            text: self.text_since(start),
        }))
    }

    /// Parses `NAME: a | b`, where the name and the other alternatives are optional.
    fn item(&mut self) -> Parsed<Item> {
        let label = self.label()?;
        let start = self.peek();
        let mut alternatives = vec![self.alternative(label)?];
        while self.eat("|") {
            alternatives.push(self.alternative(None)?);
        }
        let has_array = alternatives.iter().any(|item| matches!(item, Item::Array(_)));
        let mut item = if alternatives.len() == 1 {
            alternatives.remove(0)
        } else if has_array && label.is_some() {
            return Err(start.position.error(
                "alternatives with an array among them cannot have a name",
                "leave the name out, or use `choose`",
            ));
        } else {
            Item::OneOf { alternatives, site: self.new_site(), text: self.text_since(start) }
        };
        // An array has already declared its own name.
        if let Some(label) = label
            && !has_array
        {
            self.name_item(label, &mut item);
        }
        Ok(item)
    }

    /// Parses `NAME:`, if that comes next.
    fn label(&mut self) -> Parsed<Option<Label<'a>>> {
        if !self.is_label_at(0) {
            return Ok(None);
        }
        let token = self.advance();
        self.expect(":", "n: 1..=100")?;
        let next_words = [self.peek().text, self.peek_at(1).text];
        let is_weak = self.peek().kind == TokenKind::Quoted
            || matches!(
                next_words,
                ["permutation", "("] | ["distinct", _] | ["sorted", "distinct"]
            );
        let label = Label { token, is_weak };
        self.symbols.require_unused(label)?;
        Ok(Some(label))
    }

    /// Declares the variables that a name stands for, for any item but an array.
    fn name_item(&mut self, label: Label, item: &mut Item) {
        self.name_numbers(label, Usage::Value, std::slice::from_mut(item));
        if let Item::String(string) = item {
            self.name_length(label, &mut string.length);
            string.letters = Some(self.symbols.declare(label, Usage::Letter, 0, Vec::new()));
        }
    }

    /// Declares a variable for the number that these items give, which for a string is its length.
    /// If they do not give exactly one number, it only marks the name as taken, and returns `None`.
    pub(super) fn name_numbers(
        &mut self,
        label: Label,
        usage: Usage,
        items: &mut [Item],
    ) -> Option<Symbol> {
        let has_string = items.iter().any(Item::has_length);
        let usage = if has_string { Usage::LengthInSum } else { usage };
        let Some(numbers) = nameable_numbers(items) else {
            self.symbols.declare(label, Usage::Nothing, 0, Vec::new());
            return None;
        };
        let places = numbers[0].places;
        let lower_bounds = numbers.iter().map(|number| number.low.clone()).collect();
        let variable = self.symbols.declare(label, usage, places, lower_bounds);
        for number in numbers {
            number.variables.push(variable);
            number.text = format!("{}: {}", label.token.text, number.text);
        }
        Some(Symbol { variable, places })
    }

    /// Declares `len(NAME)` for the length of a string or an array.
    pub(super) fn name_length(&mut self, label: Label, length: &mut Number) {
        let variable = self.symbols.declare(label, Usage::Length, 0, vec![length.low.clone()]);
        length.variables.push(variable);
    }

    /// Parses an item that has no `|`. Only an array needs its label while it is being parsed.
    fn alternative(&mut self, label: Option<Label>) -> Parsed<Item> {
        let token = self.peek();
        if token.kind == TokenKind::Quoted {
            self.fixed_word()
        } else if self.eat_call("string") {
            self.string()
        } else if self.eat_call("number") {
            self.string_length(StringKind::Digits, "number(1..=1000)")
        } else if self.eat_call("brackets") {
            self.string_length(StringKind::Brackets, "brackets(2 * n)")
        } else if self.eat_call("real") {
            Ok(Item::Number(self.real()?))
        } else if self.eat_call("permutation") {
            self.permutation(label)
        } else if matches!(token.text, "[" | "sorted" | "distinct") {
            self.nested(|parser| parser.array(label))
        } else {
            Ok(Item::Number(self.number(0)?))
        }
    }

    /// Parses what follows `string(`.
    fn string(&mut self) -> Parsed<Item> {
        const EXAMPLE: &str = "string(\"a-z\"; n) or string(\".#\"; 1..=50)";
        let mut alphabets = vec![self.alphabet(EXAMPLE)?];
        while self.eat(",") {
            alphabets.push(self.alphabet(EXAMPLE)?);
        }
        self.expect(";", EXAMPLE)?;
        self.string_length(StringKind::Letters(alphabets), EXAMPLE)
    }

    fn alphabet(&mut self, example: &str) -> Parsed<Vec<char>> {
        if self.peek().kind != TokenKind::Quoted {
            return Err(self.unexpected("an alphabet in quotes", example));
        }
        let quoted = self.advance();
        expand_alphabet(quoted.unquoted()).ok_or_else(|| {
            quoted.position.error(
                "this alphabet is empty, has a blank, or has a backward range",
                "put a literal `-` first or last",
            )
        })
    }

    /// Parses the length and the `)` that end any kind of string.
    fn string_length(&mut self, string_kind: StringKind, example: &str) -> Parsed<Item> {
        let mut length = self.number(0)?;
        self.expect(")", example)?;
        self.mark_as_length(&mut length, NumberKind::Length);
        Ok(Item::String(StringItem { string_kind, length, letters: None }))
    }

    fn fixed_word(&mut self) -> Parsed<Item> {
        let word = self.peek().unquoted();
        if word.contains(char::is_whitespace) {
            return Err(self.unexpected("one word in quotes", "\"left\" | \"right\""));
        }
        self.advance();
        Ok(Item::Word(word.into()))
    }
}

/// Returns the numbers that a name for these items would stand for. There must be a single item,
/// and each of its alternatives must give a number with the same decimal places.
fn nameable_numbers(items: &mut [Item]) -> Option<Vec<&mut Number>> {
    let [item] = items else { return None };
    let numbers = numbers_of(item)?;
    let places = numbers[0].places;
    if numbers.iter().any(|number| number.places != places) {
        return None;
    }
    Some(numbers)
}

/// Returns the number of each of an item's alternatives, or `None` if any has none.
fn numbers_of(item: &mut Item) -> Option<Vec<&mut Number>> {
    match item {
        Item::Number(number) => Some(vec![number]),
        Item::String(string) => Some(vec![&mut string.length]),
        Item::OneOf { alternatives, .. } => {
            let mut numbers = Vec::new();
            for alternative in alternatives {
                numbers.extend(numbers_of(alternative)?);
            }
            Some(numbers)
        }
        Item::Word(_) | Item::Array(_) => None,
    }
}

/// Lists the characters of an alphabet such as `a-z_`. Returns `None` if it is empty, has a blank,
/// or has a backward range.
fn expand_alphabet(text: &str) -> Option<Vec<char>> {
    let characters: Vec<char> = text.chars().collect();
    let mut rest = &characters[..];
    let mut alphabet = Vec::new();
    loop {
        match rest {
            [first, '-', last, ..] if first > last => return None,
            [first, '-', last, after @ ..] => {
                alphabet.extend(*first..=*last);
                rest = after;
            }
            [single, after @ ..] => {
                alphabet.push(*single);
                rest = after;
            }
            [] => break,
        }
    }
    if alphabet.is_empty() || alphabet.iter().any(|letter| letter.is_whitespace()) {
        return None;
    }
    Some(alphabet)
}
