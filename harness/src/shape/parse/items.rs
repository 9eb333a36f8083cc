//! The items of a line.

use super::{Kind, Parsed, Parser};
use crate::shape::expr::{Expr, Operator};
use crate::shape::{Array, Item, Number, Role};

impl Parser<'_> {
    pub(super) fn item(&mut self) -> Parsed<Item> {
        let name = (self.peek().kind == Kind::Name && self.peek_at(1).text == ":")
            .then(|| [self.advance(), self.advance()][0]);
        let is_call = self.peek_at(1).text == "(";
        let mut item = match self.peek() {
            token if token.kind == Kind::Quoted => self.words()?,
            _ if is_call && self.eat("string") => self.string()?,
            _ if is_call && self.eat("permutation") => self.permutation()?,
            token if ["[", "sorted", "distinct"].contains(&token.text) => self.array()?,
            _ => Item::Number(self.number()?),
        };
        let Some(name) = name else { return Ok(item) };
        // In a sum, an array's name stands for each element, and a string's for its length.
        let (number, is_number) = match &mut item {
            Item::Number(number) => (number, true),
            Item::Array(Array { element: number, is_distinct: false, .. })
            | Item::String { length: number, .. } => (number, false),
            Item::Array(_) | Item::Word(_) => return Ok(item),
        };
        number.name = Some(self.names.declare(name, &number.low, is_number)?);
        number.text = format!("{}: {}", name.text, number.text);
        Ok(item)
    }

    /// A range, or one value.
    pub(super) fn number(&mut self) -> Parsed<Number> {
        let start = self.peek();
        let low = self.expression()?;
        let high = if self.eat("..=") {
            self.expression()?
        } else if self.eat("..") {
            self.expression()?.combine(Operator::Subtract, Expr::Integer(1))
        } else {
            low.clone()
        };
        let constant = |expr: &Expr| expr.names().is_empty().then(|| expr.evaluate(&|_| 0));
        let (text, bounds) = (self.text_since(start), [constant(&low), constant(&high)]);
        if bounds
            .iter()
            .flatten()
            .any(|bound| bound.is_none_or(|bound| i64::try_from(bound).is_err()))
        {
            return Err(start.place.mistake(
                format!("`{text}` is not within 64-bit signed integers"),
                "for larger numbers, use string(\"0-9\"; n)",
            ));
        }
        if let [Some(low), Some(high)] = bounds
            && low > high
        {
            return Err(start.place.mistake(
                format!("`{text}` is empty"),
                "`a..b` leaves b out, and `a..=b` includes it",
            ));
        }
        self.sites += 1;
        Ok(Number { name: None, low, high, site: self.sites - 1, place: start.place, text })
    }

    /// The labels `1..=n` from `n`, or any other range; and how many there are.
    pub(super) fn labels(&mut self) -> Parsed<(Number, Expr)> {
        let mut labels = self.number()?;
        if !labels.text.contains("..") {
            (labels.low, labels.text) = (Expr::Integer(1), format!("1..={}", labels.text));
        }
        let count = labels
            .high
            .clone()
            .combine(Operator::Subtract, labels.low.clone())
            .combine(Operator::Add, Expr::Integer(1));
        self.names.promote(&count, Role::Length);
        Ok((labels, count))
    }

    fn array(&mut self) -> Parsed<Item> {
        const EXAMPLE: &str = "[1..=100; n] or sorted distinct [1..=100; n]";
        let (is_sorted, is_distinct) = (self.eat("sorted"), self.eat("distinct"));
        let is_sorted = is_sorted || self.eat("sorted");
        self.expect("[", EXAMPLE)?;
        let element = self.number()?;
        self.expect(";", EXAMPLE)?;
        let length = self.expression()?;
        self.expect("]", EXAMPLE)?;
        self.names.promote(&length, Role::Length);
        Ok(Item::Array(Array { element, length, is_sorted, is_distinct }))
    }

    fn permutation(&mut self) -> Parsed<Item> {
        self.expect("(", "permutation(n)")?;
        let (element, length) = self.labels()?;
        self.expect(")", "permutation(n)")?;
        Ok(Item::Array(Array { element, length, is_sorted: false, is_distinct: true }))
    }

    fn string(&mut self) -> Parsed<Item> {
        const EXAMPLE: &str = "string(\"a-z\"; n) or string(\".#\"; 1..=50)";
        self.expect("(", EXAMPLE)?;
        if self.peek().kind != Kind::Quoted {
            return Err(self.unexpected("an alphabet in quotes", EXAMPLE));
        }
        let quoted = self.advance();
        let invalid = || {
            quoted.place.mistake(
                "this alphabet is empty, has a blank, or has a backward range",
                "put a literal `-` first or last",
            )
        };
        let alphabet = alphabet(quoted.unquoted()).ok_or_else(invalid)?;
        self.expect(";", EXAMPLE)?;
        let length = self.number()?;
        self.expect(")", EXAMPLE)?;
        self.names.promote(&length.low, Role::Length);
        Ok(Item::String { alphabet, length })
    }

    fn words(&mut self) -> Parsed<Item> {
        let mut words = Vec::new();
        loop {
            let word = self.peek();
            if word.kind != Kind::Quoted
                || word.unquoted().is_empty()
                || word.unquoted().contains(char::is_whitespace)
            {
                return Err(self.unexpected("one word in quotes", "\"left\" | \"right\""));
            }
            words.push(self.advance().unquoted().to_owned());
            if !self.eat("|") {
                return Ok(Item::Word(words));
            }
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
