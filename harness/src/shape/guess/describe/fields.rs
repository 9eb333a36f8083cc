//! Describes the separate items of a line: sizes, indices, ranges, other numbers and words.

use std::ops::Range;

use super::{
    ObservedLine, ObservedNumber, ObservedWord, ShapeWriter, as_numbers, extremes, observed_lines,
    values_of, words_in_column,
};
use crate::shape::graph::GraphKind;
use crate::shape::guess::Reach;
use crate::shape::guess::layout::{Count, Field, LineForm, Readings, Section, parse_integer};
use crate::shape::guess::values::{self, MIN_EVIDENCE, min_max, range};

/// The bounds of some numbers, as a shape writes them.
pub struct WrittenBounds {
    pub low: String,
    pub high: String,
    /// True if `high` comes from an earlier size, so that the numbers are probably indices.
    is_index: bool,
}

/// An earlier size that some numbers never exceed.
struct BoundingSize {
    field: Field,
    /// The least amount by which any of the numbers stays below it.
    slack: u64,
}

impl ShapeWriter<'_> {
    /// Writes one item for each of these columns, which all the lines have.
    pub(super) fn fields(
        &mut self,
        section: usize,
        lines: &[ObservedLine],
        columns: Range<usize>,
    ) -> Vec<String> {
        let first_column = columns.start;
        let mut items = Vec::new();
        // This is set after the end of a range such as `l: 1..=n, l..=n`. The next column to be
        // written is the range's start, which needs a name and gets the same upper bound.
        let mut range_end_bound: Option<String> = None;
        for column in columns.rev() {
            let field = Field { section, column };
            let words = words_in_column(lines, column);
            let shared_bound = range_end_bound.take();
            let is_size = self.sizes.contains(&field);
            let needs_name = is_size || shared_bound.is_some();

            let mut item = if is_size {
                self.size(field, &words)
            } else if let Some(numbers) = as_numbers(&words)
                && !self.are_rows_of_digits(section, &words)
            {
                let mut bounds = self.bounds(field, &numbers);
                if let Some(high) = shared_bound {
                    bounds.high = high;
                }
                if bounds.is_index
                    && let Some(start) = self.range_start(field, lines, first_column)
                {
                    bounds.low = start;
                    range_end_bound = Some(bounds.high.clone());
                }
                range(bounds.low, bounds.high)
            } else {
                self.words(section, &words)
            };
            if needs_name {
                item = format!("{}: {item}", self.column_name(field, first_column));
            }
            items.push(item);
        }
        items.reverse();
        items
    }

    /// Marks the fields that give the lengths of strings as sizes, so that an index can be bounded by one.
    pub(super) fn notice_lengths_of_strings(&mut self, readings: &[Readings]) {
        for (section, readings) in readings.iter().enumerate() {
            if self.layout.sections[section].form != LineForm::Fields(1) {
                continue;
            }
            let words = words_in_column(&observed_lines(readings), 0);
            let is_string =
                as_numbers(&words).is_none() || self.are_rows_of_digits(section, &words);
            if is_string && words.iter().any(|word| word.value.len() > 1) {
                self.sizes.extend(self.field_giving_lengths(section, &words));
            }
        }
    }

    /// Returns whether some numbers have various lengths, and an earlier field always gives that.
    fn are_rows_of_digits(&self, section: usize, words: &[ObservedWord]) -> bool {
        let (shortest, longest) = min_max(words.iter().map(|word| length_of(word.value)));
        shortest < longest && longest > 2 && self.field_giving_lengths(section, words).is_some()
    }

    /// Returns the name of a column. In rows, only the start of a range ever needs one.
    fn column_name(&self, field: Field, first_column: usize) -> String {
        if !self.has_rows(field) {
            self.name(field)
        } else if field.column == first_column {
            "l".into()
        } else {
            format!("l{}", field.column)
        }
    }

    /// Returns `l` or `l+1` as the lower bound of a field, if several lines show that it is never
    /// below the field on its left.
    fn range_start(
        &self,
        end: Field,
        lines: &[ObservedLine],
        first_column: usize,
    ) -> Option<String> {
        if end.column == first_column || lines.len() < 2 {
            return None;
        }
        let start = Field { column: end.column - 1, ..end };
        if self.sizes.contains(&start) {
            return None;
        }
        let mut least_gap = i64::MAX;
        for line in lines {
            let left = parse_integer(line.value[start.column])?;
            let right = parse_integer(line.value[end.column])?;
            least_gap = least_gap.min(right.checked_sub(left)?);
        }
        let name = self.column_name(start, first_column);
        match least_gap {
            ..0 => None,
            0 => Some(name),
            1.. => Some(format!("{name}+1")),
        }
    }

    /// Writes the range of a size. It is wider than the samples show, so that inputs can be both
    /// tiny and of some length.
    fn size(&mut self, field: Field, words: &[ObservedWord]) -> String {
        let values: Option<Vec<_>> = words.iter().map(|word| parse_integer(word.value)).collect();
        let Some(values) = values else { return self.words(field.section, words) };
        // A problem of many tests seldom needs a second sample.
        let seems_tests = self.has_one_line_tests() && values.len() == 1;
        let counts_tests = self.layout.counts_tests(field) || seems_tests;
        let (least, greatest) = min_max(values.into_iter());
        let is_exponent = self.layout.counts().any(|count| count.field == field && count.is_power);
        let reach = if is_exponent { Reach::Samples } else { self.reach };
        let (low, high) = reach.counts(if counts_tests { least.min(1) } else { least }, greatest);
        let Some(graph) = self.edge_counts.get(&field) else { return range(low, high) };

        let n = self.name(graph.vertex_count);
        let min_edges = match graph.kind {
            GraphKind::Connected => format!("{n}-1"),
            _ => low.min(1).to_string(),
        };
        let max_edges = match graph.kind {
            GraphKind::Directed => format!("{n}*({n}-1)"),
            _ => format!("{n}*({n}-1)/2"),
        };
        range(min_edges, format!("min({}, {max_edges})", high.saturating_mul(2)))
    }

    /// Returns whether the input is just a number and that many lines, which may well be tests.
    pub(super) fn has_one_line_tests(&self) -> bool {
        let [Section { form, .. }, Section { rows, .. }] = self.layout.sections[..] else {
            return false;
        };
        form == LineForm::Fields(1) && rows.is_some_and(|count| count.plus == 0)
    }

    /// Returns bounds for the numbers that were seen in a field, or in an array that starts there.
    pub(super) fn bounds(&mut self, field: Field, numbers: &[ObservedNumber]) -> WrittenBounds {
        let (low, high) = extremes(numbers);
        let are_few = numbers.len() < MIN_EVIDENCE;
        // Flags are small whatever the size, and a value that never comes near it is no index.
        let may_be_indices = low >= 0 && high > 1;
        if may_be_indices
            && let Some(size) = self.tightest_size(field, numbers)
            && (size.slack <= 1 || are_few)
        {
            let is_zero_based = low == 0 && size.slack > 0;
            let plus = if is_zero_based { -1 } else { 0 };
            let high = self.use_count(Count { plus, ..Count::of(size.field) });
            // A lone value such as k is often at least 2, so the narrowest guess waits for a 1.
            let is_lone = !self.has_rows(field)
                && self.reach == Reach::Samples
                && matches!(self.layout.sections[field.section].form, LineForm::Fields(_));
            let low = low.min(if is_lone { 2 } else { 1 });
            return WrittenBounds { low: low.to_string(), high, is_index: true };
        }
        // A value that was seen only once or twice is unlikely to be a constant.
        let low = if low == high && are_few { low.min(1) } else { low };
        let (low, high) = self.reach.values(low, high);
        WrittenBounds { low: low.to_string(), high: high.to_string(), is_index: false }
    }

    /// Finds the size before a field that bounds its numbers most closely.
    fn tightest_size(&self, field: Field, numbers: &[ObservedNumber]) -> Option<BoundingSize> {
        let mut candidates = Vec::new();
        for size in self.layout.fields_before(field.section + 1) {
            let is_earlier = size.section < field.section || size.column < field.column;
            // The first number of an input may count something that is not printed, such as vertices.
            let may_be_size =
                self.sizes.contains(&size) || (size.column == 0 && self.has_rows(field));
            if is_earlier
                && may_be_size
                && let Some(slack) = least_slack(size, numbers)
                && (self.sizes.contains(&size) || slack <= 1)
            {
                candidates.push(BoundingSize { field: size, slack });
            }
        }
        // Queries are indices into something else more often than into themselves.
        let own_rows = self.layout.sections[field.section].rows.map(|count| count.field);
        candidates.into_iter().min_by_key(|size| (Some(size.field) == own_rows, size.slack))
    }

    fn has_rows(&self, field: Field) -> bool {
        self.layout.sections[field.section].rows.is_some()
    }

    /// Writes an item for words that are not all integers.
    pub(super) fn words(&mut self, section: usize, observed: &[ObservedWord]) -> String {
        let words = values_of(observed);
        let (shortest, longest) = min_max(words.iter().map(|word| length_of(word)));
        if longest > 1
            && let Some(field) = self.field_giving_lengths(section, observed)
        {
            let length = self.use_count(Count::of(field));
            return format!("string({}; {length})", values::alphabet(&words, self.reach));
        }
        if shortest < longest
            && values::real(&words).is_none()
            && let Some(field) = self.field_of_equal_length(section, observed)
        {
            let other = self.use_count(Count::of(field));
            return values::string(&words, &format!("len({other})"), self.reach);
        }
        values::real(&words)
            .or_else(|| values::commands(&words))
            .unwrap_or_else(|| values::string(&words, &range(shortest, longest), self.reach))
    }

    /// Finds an earlier field that is always a word, and as long as this one.
    fn field_of_equal_length(&self, section: usize, words: &[ObservedWord]) -> Option<Field> {
        let is_alike = |field: Field, word: &ObservedWord| {
            let other = word.context.word(field);
            other.parse::<f64>().is_err() && length_of(other) == length_of(word.value)
        };
        let mut fields = self.layout.fields_before(section).into_iter();
        fields.find(|&field| words.iter().all(|word| is_alike(field, word)))
    }

    /// Finds an earlier field whose value is always the length of the word.
    fn field_giving_lengths(&self, section: usize, words: &[ObservedWord]) -> Option<Field> {
        let gives_lengths = |&field: &Field| {
            words.iter().all(|word| word.context.value(field) == Some(length_of(word.value)))
        };
        let fields = self.layout.fields_before(section).into_iter().filter(gives_lengths);
        // In a grid that happens to be square, the field that counts no rows is the width.
        fields.min_by_key(|field| self.sizes.contains(field))
    }
}

/// Returns how near any of the numbers comes to a size, or `None` if one exceeds it.
fn least_slack(size: Field, numbers: &[ObservedNumber]) -> Option<u64> {
    let mut slacks = Vec::new();
    for number in numbers {
        let slack = number.context.value(size)?.checked_sub(number.value)?;
        slacks.push(u64::try_from(slack).ok()?);
    }
    slacks.into_iter().min()
}

fn length_of(word: &str) -> i64 {
    word.chars().count() as i64
}
