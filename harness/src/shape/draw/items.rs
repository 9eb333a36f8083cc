//! Draws a line, and the items on it.

use super::retry::Checkpoint;
use super::sums::greatest;
use super::{Drawn, Hint, Pen, child};
use crate::shape::sort_key::SortKey;
use crate::shape::{Item, Leaf, Line, Node, NumberKind, StringItem};

impl<'a> Pen<'a> {
    pub(super) fn line(&mut self, line: &Line, hint: Hint) -> Drawn<Node> {
        if line.condition.as_ref().is_some_and(|condition| !condition.uses_own_line) {
            self.require(line)?;
        }
        if !self.has_full_lengths_to_fit(line) {
            return self.retry(0, |pen| pen.line_once(line, hint));
        }
        let start = self.checkpoint();
        let wished = self.items(line, hint);
        self.rewind(&start);
        let valid = self.retry(0, |pen| pen.line_once(line, hint))?;
        let Ok(wished) = wished else { return Ok(valid) };
        self.without_chance(|pen| pen.raise(line, &start, valid.leaves(), &wished.leaves()))
    }

    /// As in `h: 1..=2e5, w: 1..=2e5 where h * w <= 2e5`, where chance finds only small grids.
    fn has_full_lengths_to_fit(&self, line: &Line) -> bool {
        let kind = |item: &Item| match item {
            Item::Number(number) => Some(self.shape.kind_of(number)),
            _ => None,
        };
        line.condition.is_some()
            && self.chance.as_ref().is_some_and(|chance| chance.size.is_full())
            && line.items.iter().all(|item| kind(item).is_some())
            && line.items.iter().any(|item| kind(item) > Some(NumberKind::Value))
    }

    /// Takes each number of a valid line as near to its wish as the condition allows.
    fn raise(
        &mut self,
        line: &Line,
        start: &Checkpoint<'a>,
        mut leaves: Vec<Leaf>,
        wished: &[Leaf],
    ) -> Drawn<Node> {
        let mut draw = |leaves: &[Leaf]| {
            self.rewind(start);
            let hint = Node::list(leaves.iter().copied().map(Node::Leaf).collect(), Vec::new());
            self.line_once(line, Some(&hint))
        };
        for (column, wish) in wished.iter().enumerate() {
            let valid = leaves[column].value;
            leaves[column].value = greatest(valid, wish.value.max(valid), |value| {
                leaves[column].value = value;
                draw(&leaves).is_ok()
            });
        }
        draw(&leaves)
    }

    fn line_once(&mut self, line: &Line, hint: Hint) -> Drawn<Node> {
        let node = self.items(line, hint)?;
        self.require(line).map(|()| node)
    }

    fn require(&self, line: &Line) -> Drawn<()> {
        match &line.condition {
            Some(condition)
                if self.scope.bounds_of(&condition.test, condition.position)?.low == 0 =>
            {
                Err(condition.position.error(
                    format!("`{}` is hardly ever met", condition.text),
                    "say it with bounds, as in `a: 1..n, n - a`, or with a hidden value, as in \
                     `let k: 1..=9` and `1000 * k`",
                ))
            }
            _ => Ok(()),
        }
    }

    fn items(&mut self, line: &Line, hint: Hint) -> Drawn<Node> {
        let items = line.items.iter().enumerate();
        let nodes = items.map(|(index, item)| self.item(item, child(hint, index)));
        Ok(Node::list(nodes.collect::<Drawn<_>>()?, Vec::new()))
    }

    fn item(&mut self, item: &Item, hint: Hint) -> Drawn<Node> {
        match item {
            Item::Number(number) => {
                let leaf = self.number(number, hint)?;
                self.write_number(leaf.value, number.places);
                Ok(Node::Leaf(leaf))
            }
            Item::Word(word) => {
                self.scope.recorder.push(|| SortKey::Text(word.clone()));
                self.write(word);
                Ok(Node::list(Vec::new(), Vec::new()))
            }
            Item::String(text) => {
                self.counted(&text.length, hint, |pen, count, hint| pen.text(text, count, hint))
            }
            Item::Array(array) => self.array(array, hint),
            Item::OneOf { alternatives, site, .. } => {
                let choice = self.pick(Some(*site), alternatives.len(), child(hint, 0));
                let chosen = self.item(&alternatives[choice.value as usize], child(hint, 1))?;
                Ok(Node::list(vec![Node::Leaf(choice), chosen], Vec::new()))
            }
        }
    }

    fn text(
        &mut self,
        StringItem { string_kind, length, letters: name }: &StringItem,
        count: usize,
        hint: Hint,
    ) -> Drawn<Vec<Node>> {
        if !string_kind.allows_length(count) {
            let cause = format!("{count} brackets cannot be balanced");
            return Err(length
                .position
                .error(cause, "make the length even, as in brackets(2 * n)"));
        }
        let alphabet = string_kind.alphabet();
        let leaves: Vec<_> = (0..count)
            .map(|index| self.pick(Some(length.site), alphabet.len(), child(hint, index)))
            .collect();
        let mut letters: Vec<_> = leaves.iter().map(|leaf| leaf.value).collect();
        string_kind.repair(&mut letters);
        let word: String = letters.iter().map(|&letter| alphabet[letter as usize]).collect();
        self.scope.recorder.push(|| string_kind.sort_key(&word));
        self.scope.bind_string(*name, &word);
        if count > 0 {
            self.write(word);
        }
        Ok(with_values(leaves, letters))
    }
}

pub fn with_values(leaves: Vec<Leaf>, values: Vec<i64>) -> Vec<Node> {
    leaves.into_iter().zip(values).map(|(leaf, value)| Node::Leaf(Leaf { value, ..leaf })).collect()
}
