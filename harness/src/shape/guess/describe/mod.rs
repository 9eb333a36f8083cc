//! Writes a layout as a shape.
//!
//! Whatever holds in every sample is kept, even if it may hold by chance. A shape that is too
//! narrow only misses some inputs, while one that is too wide makes invalid ones.
//!
//! Sections are written from the last to the first, and the fields of a line from right to left. By
//! the time that a field is written, it is therefore known whether anything after it needs its
//! name. A field that counts or bounds something later is called a *size*.

mod arrays;
mod coincidences;
mod fields;
mod graphs;

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Reach;
use super::layout::{
    Count, Cursor, Field, Layout, LineForm, Readings, SampleLine, Section, TestCount,
};
use super::values::{self, min_max, range};
use graphs::GraphFacts;

/// The names of the fields, in order. The number of tests is always `t`.
const FIELD_NAMES: [&str; 12] = ["n", "m", "k", "p", "q", "s", "u", "v", "w", "x", "y", "z"];

/// A line, a word or a number from a sample.
#[derive(Clone, Copy)]
struct Observed<'s, T> {
    value: T,
    /// The cursor after its section, which has the values of the earlier fields in its test.
    context: &'s Cursor<'s>,
}

type ObservedLine<'s> = Observed<'s, &'s SampleLine<'s>>;
type ObservedWord<'s> = Observed<'s, &'s str>;
type ObservedNumber<'s> = Observed<'s, i64>;

/// What has been learnt about the fields, from the sections that have been written.
struct ShapeWriter<'s> {
    layout: &'s Layout,
    reach: Reach,
    /// The fields that count or bound something, and so get a name.
    sizes: HashSet<Field>,
    /// The fields that count the edges of a graph.
    edge_counts: HashMap<Field, GraphFacts>,
}

/// Returns the text of a shape with this layout, given the readings of each of its sections.
pub fn write_shape<'s>(layout: &'s Layout, readings: &'s [Readings<'s>], reach: Reach) -> String {
    let sizes = layout.counts().map(|count| count.field).collect();
    let mut writer = ShapeWriter { layout, reach, sizes, edge_counts: HashMap::new() };
    writer.notice_lengths_of_strings(readings);
    let mut text = String::new();
    for (index, readings) in readings.iter().enumerate().rev() {
        text = format!("{}\n{text}", writer.section(index, readings));
        if let Some(tests) = layout.tests
            && tests.first_section == index
        {
            let count = match tests.count {
                TestCount::Given(count) => writer.use_count(count),
                TestCount::UntilEnd | TestCount::UntilClosingLine => {
                    let (low, high) = Reach::Samples.counts(1, readings.len() as i64);
                    range(low, high)
                }
            };
            text = block(&format!("repeat {count}"), &text);
            text.push('\n');
        }
    }
    if layout.tests.is_some_and(|tests| tests.count == TestCount::UntilClosingLine) {
        // Every sample ends in the same line, so any cursor will do.
        text += &closing_line(&readings[0][0]);
        text.push('\n');
    }
    text
}

/// Writes the last line of a cursor's sample, word for word.
fn closing_line(cursor: &Cursor) -> String {
    let Some(words) = cursor.rest.last() else { return String::new() };
    let items: Vec<_> = words.iter().map(|word| values::literal(word)).collect();
    items.join(", ")
}

/// Writes `head { body }`, on one line if the body is one line.
fn block(head: &str, body: &str) -> String {
    let lines: Vec<_> = body.lines().collect();
    if let [line] = lines[..] {
        format!("{head} {{ {line} }}")
    } else {
        format!("{head} {{\n  {}\n}}", lines.join("\n  "))
    }
}

impl ShapeWriter<'_> {
    fn name(&self, field: Field) -> String {
        let fields = self.layout.fields_before(field.section + 1);
        // The only field that is not in that list is the number of tests.
        let Some(index) = fields.iter().position(|&other| other == field) else {
            return "t".into();
        };
        match FIELD_NAMES.get(index) {
            Some(&name) => name.into(),
            None => format!("n{index}"),
        }
    }

    /// Writes a count, such as `n-1`, and notes that its field needs a name.
    fn use_count(&mut self, count: Count) -> String {
        self.sizes.insert(count.field);
        let name = self.name(count.field);
        match (count.times, count.plus) {
            _ if count.is_power => format!("2^{name}"),
            (1, 0) => name,
            (1, plus) => format!("{name}{plus:+}"),
            (times, 0) => format!("{times}*{name}"),
            (times, plus) => format!("{times}*{name}{plus:+}"),
        }
    }

    /// Writes one section, with no line break at the end.
    fn section(&mut self, index: usize, readings: &[Cursor]) -> String {
        let Section { form, rows } = self.layout.sections[index];
        let lines = observed_lines(readings);
        let Some(rows) = rows else { return self.line(index, &lines) };
        if let Some(graph) = self.graph(index, rows, readings) {
            return graph;
        }
        if form == LineForm::Fields(1)
            && let Some(parents) = self.parents_in_rows(rows, readings)
        {
            return block(&format!("repeat {}", parents.index), parents.element);
        }
        if form == LineForm::Triangle {
            let rows = self.use_count(rows);
            let row = self.array(index, &lines, 0, &format!("{rows}-i"));
            return block(&format!("repeat i in 0..{rows}"), &row);
        }
        let line = if have_kinds(&lines, form) {
            self.queries(index, &lines)
        } else {
            self.line(index, &lines)
        };
        let count = self.use_count(rows);
        if let Some(grid) = self.grid_with_corners(&line, &count, readings) {
            return grid;
        }
        let distinct = if self.has_distinct_rows(index, readings) { "distinct " } else { "" };
        block(&format!("{distinct}repeat {count}"), &line)
    }

    /// Writes what describes each line of a section.
    fn line(&mut self, section: usize, lines: &[ObservedLine]) -> String {
        match self.layout.sections[section].form {
            LineForm::Fields(0) => "\"\"".into(),
            LineForm::Fields(width) => self.fields(section, lines, 0..width).join(", "),
            LineForm::Array(count) => {
                let length = self.use_count(count);
                self.array(section, lines, 0, &length)
            }
            LineForm::PrefixedArray(before) => {
                let lengths = lines.iter().map(|line| (line.value.len() - before - 1) as i64);
                let (shortest, longest) = min_max(lengths);
                let name = format!("c{section}");
                let array = self.array(section, lines, before + 1, &name);
                let mut items = self.fields(section, lines, 0..before);
                items.push(format!("{name}: {}, {array}", range(shortest, longest)));
                items.join(", ")
            }
            LineForm::Triangle => unreachable!("a triangle is written with its rows"),
            LineForm::Query => self.queries(section, lines),
        }
    }

    /// Writes a `choose` with one line for each first word.
    fn queries(&mut self, section: usize, lines: &[ObservedLine]) -> String {
        let mut lines_by_kind = BTreeMap::<&str, Vec<ObservedLine>>::new();
        for &line in lines {
            lines_by_kind.entry(line.value[0]).or_default().push(line);
        }
        let mut choices = Vec::new();
        for (kind, lines) in lines_by_kind {
            let mut items = vec![values::literal(kind)];
            items.extend(self.fields(section, &lines, 1..lines[0].value.len()));
            choices.push(items.join(", "));
        }
        block("choose", &choices.join("\n"))
    }
}

/// Returns whether rows of one width are queries: each starts with 1, 2 or 3, unlike its other numbers.
fn have_kinds(lines: &[ObservedLine], form: LineForm) -> bool {
    const KINDS: [&str; 3] = ["1", "2", "3"];
    const FEWEST_LINES: usize = 6;
    let is_column_of_kinds =
        |column: usize| lines.iter().all(|line| KINDS.contains(&line.value[column]));
    matches!(form, LineForm::Fields(3..))
        && lines.len() >= FEWEST_LINES
        && is_column_of_kinds(0)
        && !is_column_of_kinds(1)
}

/// Returns all the lines of all the readings of a section.
fn observed_lines<'s>(readings: &'s [Cursor<'s>]) -> Vec<ObservedLine<'s>> {
    let mut lines = Vec::new();
    for context in readings {
        lines.extend(context.latest_lines().iter().map(|line| Observed { value: line, context }));
    }
    lines
}

/// Returns the word in one column of each line.
fn words_in_column<'s>(lines: &[ObservedLine<'s>], column: usize) -> Vec<ObservedWord<'s>> {
    lines.iter().map(|line| Observed { value: line.value[column], context: line.context }).collect()
}

/// Returns the words as numbers, if `values::integers` takes them for that.
fn as_numbers<'s>(words: &[ObservedWord<'s>]) -> Option<Vec<ObservedNumber<'s>>> {
    let numbers = values::integers(&values_of(words))?;
    let pairs = numbers.into_iter().zip(words);
    Some(pairs.map(|(value, word)| Observed { value, context: word.context }).collect())
}

fn values_of<T: Copy>(observed: &[Observed<T>]) -> Vec<T> {
    observed.iter().map(|each| each.value).collect()
}

/// Returns the least and the greatest of the numbers.
fn extremes(numbers: &[ObservedNumber]) -> (i64, i64) {
    min_max(numbers.iter().map(|number| number.value))
}
