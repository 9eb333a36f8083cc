//! Writes a square matrix that is symmetric, or that has a fixed diagonal.

use super::{Writer, braced};
use crate::statement::layout::{Item, Node, Span};

impl Writer<'_> {
    /// Returns `None` unless these rows are such a matrix of numbers.
    pub(super) fn matrix(&mut self, rows: &Span, body: &[Node]) -> Option<Vec<String>> {
        let [Node::Line(items)] = body else { return None };
        let [Item::Array(_, columns)] = &items[..] else { return None };
        let variable = self.next_variable;
        let traits = self.knowledge.traits[variable].clone();
        let is_special = traits.symmetric.is_some() || traits.diagonal.is_some();
        if !is_special || rows != columns || !self.is_number(variable) {
            return None;
        }
        let size = self.count(&rows.count(), variable).ok()?;
        let value = self.value(variable).ok()?;
        self.next_variable += 1;

        // The cells are chosen beforehand, so that two of them can show the same value.
        let label = &self.variables.all[variable].label;
        let side = if size.chars().all(char::is_alphanumeric) { size } else { format!("({size})") };
        let cells = format!("let all_{label}: [{value}; {side}*{side}]");
        let mut cell = match traits.symmetric {
            Some(_) => format!("all_{label}[min(i, j)*{side}+max(i, j)]"),
            None => format!("all_{label}[i*{side}+j]"),
        };
        match traits.diagonal {
            Some((0, _)) => cell = format!("(i != j)*{cell}"),
            Some((diagonal, _)) => cell = format!("(i != j)*{cell} + (i == j)*({diagonal})"),
            None => {}
        }
        self.used.extend(traits.symmetric.map(|(_, fact)| fact));
        self.used.extend(traits.diagonal.map(|(_, fact)| fact));
        let row = format!("{label}: [{cell}; j in 0..{side}]");
        Some([vec![cells], braced(&format!("repeat i in 0..{side}"), vec![row])].concat())
    }
}
