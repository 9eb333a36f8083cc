//! Recognises what all the samples show, and may well show by chance.
//!
//! Statements often promise these things, so the narrowest guess keeps them. The wider ones do not.

use std::collections::HashSet;
use std::hash::Hash;

use super::{ShapeWriter, block};
use crate::shape::guess::Reach;
use crate::shape::guess::layout::{Cursor, LineForm};
use crate::shape::guess::values::{self, MIN_EVIDENCE};

impl ShapeWriter<'_> {
    /// Returns whether no reading of a section has a row twice.
    pub(super) fn has_distinct_rows(&self, section: usize, readings: &[Cursor]) -> bool {
        let rows: Vec<_> = readings.iter().map(Cursor::latest_lines).collect();
        let is_of_fields = matches!(self.layout.sections[section].form, LineForm::Fields(1..));
        // The rows of a grid are no more distinct than its cells are.
        let is_grid_row = |row: &Vec<&str>| row.len() == 1 && row[0].contains(['#', '.']);
        let is_grid = rows.iter().copied().flatten().any(is_grid_row);
        is_of_fields && !is_grid && !self.has_one_line_tests() && self.keeps_distinct(&rows)
    }

    /// Returns whether the guess is to keep lists of this kind free of repeats, as all of these are.
    pub(super) fn keeps_distinct<T: Eq + Hash>(&self, lists: &[&[T]]) -> bool {
        let has_no_repeat = |list: &&[T]| list.iter().collect::<HashSet<_>>().len() == list.len();
        self.reach == Reach::Samples
            && lists.iter().any(|list| list.len() >= MIN_EVIDENCE)
            && lists.iter().all(has_no_repeat)
    }

    /// Writes a grid whose first cell, or whose last, is the same in every sample, as a maze's start and
    /// goal are. `row` describes one row, and `count` their number.
    pub(super) fn grid_with_corners(
        &self,
        row: &str,
        count: &str,
        readings: &[Cursor],
    ) -> Option<String> {
        if self.reach != Reach::Samples || readings.len() < 2 || !row.starts_with("string(\"#.\";")
        {
            return None;
        }
        let mut firsts = HashSet::new();
        let mut lasts = HashSet::new();
        for reading in readings {
            let lines = reading.latest_lines();
            let ([top], [bottom]) = (&lines.first()?[..], &lines.last()?[..]) else { return None };
            firsts.insert(top.get(..1)?);
            lasts.insert(bottom.get(bottom.len() - 1..)?);
        }
        let corners = [(firsts, "0".to_owned(), "0"), (lasts, format!("{count}-1"), "len(row)-1")];
        let mut conditions = Vec::new();
        for (cells, line, column) in corners {
            if let [cell] = Vec::from_iter(cells)[..] {
                conditions
                    .push(format!("(i != {line} || row[{column}] == {})", values::literal(cell)));
            }
        }
        if conditions.is_empty() {
            return None;
        }
        let row = format!("row: {row} where {}", conditions.join(" && "));
        Some(block(&format!("repeat i in 0..{count}"), &row))
    }
}
