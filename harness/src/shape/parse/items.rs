//! The items of a line.

use super::variables::{Label, Use};
use super::{Kind, Parsed, Parser};
use crate::shape::{
    Array, ArrayVariables, Condition, Item, Line, Number, Order, Repetition, StringItem, StringKind,
};

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Parsed<Line> {
        let mark = self.variables.mark();
        Ok(Line { items: self.items()?, condition: self.where_clause(mark)? })
    }

    fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = vec![self.item()?];
        while self.eat(",") {
            items.push(self.item()?);
        }
        Ok(items)
    }

    /// `mark` is where the names of its line start.
    fn where_clause(&mut self, mark: usize) -> Parsed<Option<Condition>> {
        let start = self.peek();
        if !self.eat("where") {
            return Ok(None);
        }
        let test = self.condition()?;
        Ok(Some(Condition {
            uses_own_line: self.variables.are_any_since(mark, &test),
            test,
            position: start.position,
            text: self.text_since(start),
        }))
    }

    fn item(&mut self) -> Parsed<Item> {
        let (label, start) = (self.label()?, self.peek());
        let mut alternatives = vec![self.alternative(label)?];
        while self.eat("|") {
            alternatives.push(self.alternative(None)?);
        }
        let has_array = alternatives.iter().any(|item| matches!(item, Item::Array(_)));
        let mut item = match <[Item; 1]>::try_from(alternatives) {
            Ok([array @ Item::Array(_)]) => return Ok(array),
            Ok([item]) => item,
            Err(_) if has_array && label.is_some() => {
                return Err(start.position.error(
                    "alternatives with an array among them cannot have a name",
                    "leave the name out, or use `choose`",
                ));
            }
            Err(alternatives) => {
                Item::OneOf { alternatives, site: self.site(), text: self.text_since(start) }
            }
        };
        if let Some(label) = label {
            self.name_numbers(label, Use::Value, std::slice::from_mut(&mut item));
            if let Item::String(text) = &mut item {
                self.name_length(label, &mut text.length);
                text.letters = Some(self.variables.declare(label, Use::Letter, 0, Vec::new()));
            }
        }
        Ok(item)
    }

    fn label(&mut self) -> Parsed<Option<Label<'a>>> {
        if self.peek().kind != Kind::Name || self.peek_at(1).text != ":" {
            return Ok(None);
        }
        let token = self.advance();
        self.advance();
        let is_weak = self.peek().kind == Kind::Quoted
            || matches!(
                [self.peek().text, self.peek_at(1).text],
                ["permutation", "("] | ["distinct", _] | ["sorted", "distinct"]
            );
        let label = Label { token, is_weak };
        self.variables.require_free(label).map(|()| Some(label))
    }

    /// The name stands for the number in the item. In a string, that is its length.
    fn name_numbers(
        &mut self,
        label: Label,
        usage: Use,
        items: &mut [Item],
    ) -> Option<(usize, u32)> {
        let is_text = items.iter().any(Item::has_length);
        let numbers = if let [item] = items { item.numbers() } else { None };
        let Some(numbers) = numbers.filter(|all| all.iter().all(|one| one.places == all[0].places))
        else {
            self.variables.declare(label, Use::Nothing, 0, Vec::new());
            return None;
        };
        let (places, usage) = (numbers[0].places, if is_text { Use::InSum } else { usage });
        let lows = numbers.iter().map(|number| number.low.clone()).collect();
        let name = self.variables.declare(label, usage, places, lows);
        for number in numbers {
            number.variables.push(name);
            number.text = format!("{}: {}", label.token.text, number.text);
        }
        Some((name, places))
    }

    fn name_length(&mut self, label: Label, length: &mut Number) {
        length.variables.push(self.variables.declare(
            label,
            Use::Length,
            0,
            vec![length.low.clone()],
        ));
    }

    fn alternative(&mut self, label: Option<Label>) -> Parsed<Item> {
        Ok(match self.peek() {
            token if token.kind == Kind::Quoted => self.word()?,
            _ if self.eat_call("string") => self.string()?,
            _ if self.eat_call("number") => self.text(StringKind::Digits, "number(1..=1000)")?,
            _ if self.eat_call("brackets") => self.text(StringKind::Brackets, "brackets(2 * n)")?,
            _ if self.eat_call("real") => Item::Number(self.real()?),
            _ if self.eat_call("permutation") => self.permutation(label)?,
            token if ["[", "sorted", "distinct"].contains(&token.text) => {
                self.nested(|parser| parser.array(label))?
            }
            _ => Item::Number(self.number(0)?),
        })
    }

    pub(super) fn order(&mut self) -> Order {
        let (is_sorted, is_distinct) = (self.eat("sorted"), self.eat("distinct"));
        Order { is_sorted: is_sorted || self.eat("sorted"), is_distinct }
    }

    fn array(&mut self, label: Option<Label>) -> Parsed<Item> {
        const EXAMPLE: &str = "[1..=100; n], sorted distinct [1..=100; n] or [1..i; i in 2..=n]";
        let order = self.order();
        self.expect("[", EXAMPLE)?;
        let (mark, start) = (self.variables.mark(), self.position);
        // An index is used before it is declared, so it is read first.
        let mut indexed = None;
        if let Some(position) = self.after_semicolon().filter(|&at| self.is_index_at(at)) {
            self.position = position;
            indexed = Some((self.repetition(order)?, std::mem::replace(&mut self.position, start)));
        }
        let own = self.variables.mark();
        let mut items = self.items()?;
        let inner = mark..self.variables.mark();
        // From here on, so that a condition can look at the elements before this one.
        let elements = label.and_then(|label| self.name_numbers(label, Use::Element, &mut items));
        let element = Line { items, condition: self.where_clause(own)? };
        self.variables.close(inner);
        self.expect(";", EXAMPLE)?;
        let repetition = match indexed {
            Some((repetition, end)) => {
                self.position = end;
                repetition
            }
            None => self.repetition(order)?,
        };
        self.expect("]", EXAMPLE)?;
        Ok(self.finish_array(label, elements, element, repetition))
    }

    fn permutation(&mut self, label: Option<Label>) -> Parsed<Item> {
        let (element, count) = self.labels()?;
        self.expect(")", "permutation(n)")?;
        let mut items = vec![Item::Number(element)];
        let elements = label.and_then(|label| self.name_numbers(label, Use::Element, &mut items));
        let order = Order { is_sorted: false, is_distinct: true };
        let repetition = Repetition { count, index: None, order };
        Ok(self.finish_array(label, elements, Line { items, condition: None }, repetition))
    }

    fn finish_array(
        &mut self,
        label: Option<Label>,
        elements: Option<(usize, u32)>,
        element: Line,
        mut repetition: Repetition,
    ) -> Item {
        self.make_length(&mut repetition.count, element.has_lengths());
        if let Some(label) = label {
            self.name_length(label, &mut repetition.count);
        }
        let variables = label.zip(elements).map(|(label, (elements, places))| ArrayVariables {
            elements,
            total: self.variables.declare(label, Use::Total, places, Vec::new()),
        });
        Item::Array(Box::new(Array { element, repetition, variables }))
    }

    fn string(&mut self) -> Parsed<Item> {
        const EXAMPLE: &str = "string(\"a-z\"; n) or string(\".#\"; 1..=50)";
        if self.peek().kind != Kind::Quoted {
            return Err(self.unexpected("an alphabet in quotes", EXAMPLE));
        }
        let quoted = self.advance();
        let invalid = || {
            quoted.position.error(
                "this alphabet is empty, has a blank, or has a backward range",
                "put a literal `-` first or last",
            )
        };
        let alphabet = alphabet(quoted.unquoted()).ok_or_else(invalid)?;
        self.expect(";", EXAMPLE)?;
        self.text(StringKind::Letters(alphabet), EXAMPLE)
    }

    fn text(&mut self, string_kind: StringKind, example: &str) -> Parsed<Item> {
        let mut length = self.number(0)?;
        self.expect(")", example)?;
        self.make_length(&mut length, false);
        Ok(Item::String(StringItem { string_kind, length, letters: None }))
    }

    fn word(&mut self) -> Parsed<Item> {
        let word = self.peek().unquoted();
        if word.is_empty() || word.contains(char::is_whitespace) {
            return Err(self.unexpected("one word in quotes", "\"left\" | \"right\""));
        }
        self.advance();
        Ok(Item::Word(word.into()))
    }
}

impl Item {
    /// Those of which one is chosen each time. `None` if there may be none.
    fn numbers(&mut self) -> Option<Vec<&mut Number>> {
        match self {
            Self::Number(number) | Self::String(StringItem { length: number, .. }) => {
                Some(vec![number])
            }
            Self::OneOf { alternatives, .. } => {
                let each: Option<Vec<_>> = alternatives.iter_mut().map(Self::numbers).collect();
                Some(each?.into_iter().flatten().collect())
            }
            Self::Word(_) | Self::Array(_) => None,
        }
    }
}

fn alphabet(text: &str) -> Option<Vec<char>> {
    let (mut rest, mut alphabet) = (&text.chars().collect::<Vec<_>>()[..], Vec::new());
    while let [first, after @ ..] = rest {
        let (last, after) =
            if let ['-', last, after @ ..] = after { (last, after) } else { (first, after) };
        (first <= last).then(|| alphabet.extend(*first..=*last))?;
        rest = after;
    }
    (!alphabet.is_empty() && !alphabet.iter().any(|c| c.is_whitespace())).then_some(alphabet)
}
