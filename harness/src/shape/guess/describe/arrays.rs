//! Describes the lines that are arrays.

use super::{Observed, ObservedLine, ObservedNumber, ShapeWriter, as_numbers, extremes};
use crate::shape::guess::layout::{Field, LineForm, Section, parse_integer};
use crate::shape::guess::values::{self, range};

impl ShapeWriter<'_> {
    /// Writes an array of this length, for the words of these lines from `first_column` on.
    pub(super) fn array(
        &mut self,
        section: usize,
        lines: &[ObservedLine],
        first_column: usize,
        length: &str,
    ) -> String {
        let mut words = Vec::new();
        let mut arrays: Vec<Vec<i64>> = Vec::new();
        for line in lines {
            let elements = &line.value[first_column..];
            words.extend(elements.iter().map(|&value| Observed { value, context: line.context }));
            arrays.push(elements.iter().filter_map(|word| parse_integer(word)).collect());
        }
        let Some(numbers) = as_numbers(&words) else {
            let lists: Vec<_> = lines.iter().map(|line| &line.value[first_column..]).collect();
            let distinct = if self.keeps_distinct(&lists) { "distinct " } else { "" };
            return format!("{distinct}[{}; {length}]", self.words(section, &words));
        };

        if let Section { form: LineForm::Array(count), rows: None } = self.layout.sections[section]
            && let Some(parents) = self.parents(count, &arrays)
        {
            return format!("[{}; {}]", parents.element, parents.index);
        }
        let is_sorted = values::are_sorted(&arrays);
        if !is_sorted && let Some(first) = values::permutation_start(&arrays) {
            let start = if first == 0 { "0.." } else { "" };
            return format!("permutation({start}{length})");
        }
        let start = Field { section, column: 0 };
        if let Some(others) = without_none_markers(&numbers) {
            let bounds = self.bounds(start, &others);
            return format!("[-1 | {}; {length}]", range(bounds.low, bounds.high));
        }
        let bounds = self.bounds(start, &numbers);
        let sorted = if is_sorted { "sorted " } else { "" };
        let rises_strictly =
            is_sorted && arrays.iter().all(|array| array.is_sorted_by(|a, b| a < b));
        let distinct =
            if rises_strictly || values::are_distinct(&arrays) { "distinct " } else { "" };
        format!("{sorted}{distinct}[{}; {length}]", range(bounds.low, bounds.high))
    }
}

/// Returns the other numbers, if -1 seems to stand for "none": it occurs several times, and all the
/// others are positive.
fn without_none_markers<'s>(numbers: &[ObservedNumber<'s>]) -> Option<Vec<ObservedNumber<'s>>> {
    let others: Vec<_> = numbers.iter().copied().filter(|number| number.value != -1).collect();
    let markers = numbers.len() - others.len();
    let (least, _) = extremes(&others);
    if markers > 1 && least > 0 { Some(others) } else { None }
}
