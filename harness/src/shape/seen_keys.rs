//! The values that a `distinct x, y` line has seen so far.

use indexmap::IndexSet;

use super::ast::DistinctConstraint;
use super::error::ShapeError;
use super::expr::VariableValues;

/// The keys of one `distinct` line, in the current iteration of its block.
pub struct SeenKeys<'a> {
    pub rule: &'a DistinctConstraint,
    /// The keys are in the order in which they came, so that the latest can be undone.
    pub keys: IndexSet<Vec<i128>>,
}

impl<'a> SeenKeys<'a> {
    pub fn new(rule: &'a DistinctConstraint) -> Self {
        Self { rule, keys: IndexSet::new() }
    }

    /// Returns the current key, unless the guard leaves it out or a value in it is hidden.
    pub fn current_key(&self, values: &impl VariableValues) -> Option<Vec<i128>> {
        if let Some(guard) = &self.rule.guard
            && guard.evaluate(values).ok()?.low == 0
        {
            return None;
        }
        self.rule.keys.iter().map(|key| key.evaluate(values).ok()?.exact()).collect()
    }

    /// Notes a key, and fails if it has been seen.
    pub fn add(&mut self, key: Vec<i128>) -> Result<(), ShapeError> {
        let (index, is_new) = self.keys.insert_full(key);
        if is_new {
            return Ok(());
        }
        let values: Vec<_> = self.keys[index].iter().map(i128::to_string).collect();
        let repeated = if self.rule.has_string { "a string".into() } else { values.join(" ") };
        let cause = format!("{repeated} is repeated, which breaks `{}`", self.rule.text);
        Err(self.rule.position.error(cause, "bound the count by how many there can be"))
    }
}
