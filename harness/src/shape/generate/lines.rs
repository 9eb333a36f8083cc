//! Generates a line and the items on it, and meets the line's `where`.

use super::generator::{Generated, Generator, Hint, child};
use super::repetition::EXTRA_TRIES_PER_ITERATION;
use super::retry::Checkpoint;
use super::style::Place;
use crate::shape::ast::{Item, Line, NumberKind, StringItem};
use crate::shape::bisect::greatest_where;
use crate::shape::columns::{Column, ColumnKind};
use crate::shape::sample::{Leaf, Node};
use crate::shape::sort_key::SortKey;

impl<'a> Generator<'a> {
    /// Writes a line's items, with no line break, and retries until they meet its condition. The
    /// choices are a list with one node for each item.
    pub fn line(&mut self, line: &Line, hint: Hint) -> Generated<Node> {
        // No retry can meet a condition on earlier lines, so that fails at once.
        if line.condition.as_ref().is_some_and(|condition| !condition.uses_own_line) {
            self.check_condition(line)?;
        }
        if self.needs_maximising(line) {
            self.maximised_line(line, hint)
        } else {
            let most_keys = self.scope.seen.iter().map(|seen| seen.keys.len()).max();
            let extra_tries = EXTRA_TRIES_PER_ITERATION * most_keys.unwrap_or(0);
            self.retry(extra_tries, |generator| generator.try_line(line, hint))
        }
    }

    /// Returns whether a full-sized input is wanted, and this line has lengths under a condition.
    /// In `h: 1..=2e5, w: 1..=2e5 where h * w <= 2e5`, retries alone find only small grids.
    fn needs_maximising(&self, line: &Line) -> bool {
        let is_full = self.random.as_ref().is_some_and(|random| random.size.is_full());
        if line.condition.is_none() || !is_full {
            return false;
        }
        let mut has_length = false;
        for item in &line.items {
            let Item::Number(number) = item else { return false };
            has_length |= self.shape.kind_of(number) != NumberKind::Value;
        }
        has_length
    }

    /// Writes a line of numbers that are as large as its condition allows. It notes what the
    /// numbers would be with no condition, finds any valid line, and raises that towards them.
    fn maximised_line(&mut self, line: &Line, hint: Hint) -> Generated<Node> {
        let start = self.checkpoint();
        let preferred = self.items(line, hint);
        self.rewind(&start);
        let valid = self.retry(0, |generator| generator.try_line(line, hint))?;
        let Ok(preferred) = preferred else { return Ok(valid) };
        self.following_hints(|generator| {
            generator.raise_numbers(line, &start, valid.leaves(), &preferred.leaves())
        })
    }

    /// Raises each number of a valid line in turn, as near to its preferred value as it can go.
    fn raise_numbers(
        &mut self,
        line: &Line,
        start: &Checkpoint<'a>,
        mut numbers: Vec<Leaf>,
        preferred: &[Leaf],
    ) -> Generated<Node> {
        for (column, target) in preferred.iter().enumerate() {
            let valid = numbers[column].value;
            let raised = greatest_where(valid, target.value.max(valid), |value| {
                numbers[column].value = value;
                self.rewrite_line(line, start, &numbers).is_ok()
            });
            numbers[column].value = raised;
        }
        self.rewrite_line(line, start, &numbers)
    }

    /// Goes back to the start of a line, and writes it with these numbers as its hints.
    fn rewrite_line(
        &mut self,
        line: &Line,
        start: &Checkpoint<'a>,
        numbers: &[Leaf],
    ) -> Generated<Node> {
        self.rewind(start);
        let hint = Node::group(numbers.iter().copied().map(Node::Leaf).collect());
        self.try_line(line, Some(&hint))
    }

    /// Writes a line's items once, and fails if they break its condition.
    fn try_line(&mut self, line: &Line, hint: Hint) -> Generated<Node> {
        let node = self.items(line, hint)?;
        self.scope.check_distinct()?;
        self.check_condition(line)?;
        Ok(node)
    }

    fn check_condition(&self, line: &Line) -> Generated<()> {
        let Some(condition) = &line.condition else { return Ok(()) };
        let truth = self.scope.bounds_of(&condition.test, condition.position)?;
        if truth.low != 0 {
            return Ok(());
        }
        // The user sees this only after every retry has failed.
        Err(condition.position.error(
            format!("`{}` is hardly ever met", condition.text),
            "say it with bounds, as in `a: 1..n, n - a`, or with a hidden value, as in \
             `let k: 1..=9` and `1000 * k`",
        ))
    }

    fn items(&mut self, line: &Line, hint: Hint) -> Generated<Node> {
        let mut nodes = Vec::with_capacity(line.items.len());
        for (index, item) in line.items.iter().enumerate() {
            nodes.push(self.item(item, child(hint, index))?);
        }
        Ok(Node::group(nodes))
    }

    fn item(&mut self, item: &Item, hint: Hint) -> Generated<Node> {
        match item {
            Item::Number(number) => {
                let leaf = self.choose_number(number, hint)?;
                self.write_number(leaf.value, number.places);
                Ok(Node::Leaf(leaf))
            }
            Item::Word(word) if word.is_empty() => Ok(Node::group(Vec::new())),
            Item::Word(word) => {
                self.scope.recorder.push(|| SortKey::Text(word.clone()));
                self.write(word);
                Ok(Node::group(Vec::new()))
            }
            Item::String(string) => {
                self.counted_list(&string.length, hint, |generator, length, hint| {
                    generator.string(string, length, hint)
                })
            }
            Item::Array(array) => self.array(array, hint),
            Item::OneOf { alternatives, site, .. } => {
                let column = Column::new(ColumnKind::Alternative, *site);
                let index =
                    self.pick_index(column, self.place(), alternatives.len(), child(hint, 0));
                let chosen = self.item(&alternatives[index.value as usize], child(hint, 1))?;
                Ok(Node::group(vec![Node::Leaf(index), chosen]))
            }
        }
    }

    /// Writes a string of this length. Each of its choices is an index into the alphabet.
    fn string(&mut self, string: &StringItem, length: usize, hint: Hint) -> Generated<Vec<Node>> {
        let kind = &string.string_kind;
        if !kind.allows_length(length) {
            return Err(string.length.position.error(
                format!("{length} brackets cannot be balanced"),
                "make the length even, as in brackets(2 * n)",
            ));
        }
        let column = Column::new(ColumnKind::Letter, string.length.site);
        let row = self.place().index;
        let mut leaves = Vec::with_capacity(length);
        for position in 0..length {
            let choices = kind.alphabet(position).len();
            let place = Place { index: position, count: length, row };
            leaves.push(self.pick_index(column, place, choices, child(hint, position)));
        }
        let mut letters: Vec<_> = leaves.iter().map(|leaf| leaf.value).collect();
        self.fit_to_counts(string, &mut letters);
        kind.repair(&mut letters);

        let character =
            |(position, &letter): (usize, &i64)| kind.alphabet(position)[letter as usize];
        let word: String = letters.iter().enumerate().map(character).collect();
        self.scope.recorder.push(|| kind.sort_key(&word));
        self.scope.bind_string(string.letters, &word);
        if length > 0 {
            self.write(word);
        }
        Ok(with_values(leaves, letters))
    }
}

/// Turns leaves into nodes that hold the values which were written in the end.
pub fn with_values(leaves: Vec<Leaf>, values: Vec<i64>) -> Vec<Node> {
    leaves.into_iter().zip(values).map(|(leaf, value)| Node::Leaf(Leaf { value, ..leaf })).collect()
}
