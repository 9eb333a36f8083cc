//! Finds the simplest layout that reads every sample, by a best-first search.
//!
//! The search starts from the empty layout. It takes the cheapest candidate from a queue, and stops
//! if that reads all the samples convincingly. If not, it queues each way to extend the candidate:
//! by one more section that fits the next lines of every sample, or by starting the tests there.
//!
//! The costs say how unusual each construct is. They were tuned on real problems, and only their
//! relative sizes matter.

use std::collections::{BTreeMap, HashMap};
use std::mem::{Discriminant, discriminant};

use super::evidence::{is_convincing, supports_section};
use super::layout::{
    Count, Cursor, Layout, LineForm, Readings, SampleLine, Section, TestCount, Tests,
};

/// The most candidates that are taken from the queue.
const MAX_CANDIDATES: usize = 1500;
/// Only this many of the candidates that get equally far are extended.
const MAX_WITH_SAME_PROGRESS: usize = 12;
/// A layout with more sections than this would only spell the samples out.
const MAX_SECTIONS: usize = 9;
/// A line with more words than this has to be an array.
const MAX_FIELDS: usize = 10;
/// The words that a line which closes the input may consist of.
const CLOSING_WORDS: [&str; 6] = ["0", "-1", "#", "*", "END", "end"];

/// The start of a layout.
struct Candidate<'a> {
    layout: Layout,
    /// Where the layout leaves each sample, having read only the first of any tests.
    cursors: Vec<Cursor<'a>>,
    cost: usize,
}

/// A candidate's place in the queue. The cheapest goes first, then one with tests, then the oldest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    cost: usize,
    lacks_tests: bool,
    serial_number: usize,
}

/// How far a candidate has got. Those with the same progress have much the same extensions.
#[derive(PartialEq, Eq, Hash)]
struct Progress {
    /// The number of lines that are left in each sample.
    lines_left: Vec<usize>,
    /// Where the tests start, and how they end.
    tests: Option<(usize, Discriminant<TestCount>)>,
}

/// Returns the cheapest convincing layout, and the readings of each of its sections.
pub fn simplest_layout<'a>(
    samples: &'a [Vec<SampleLine<'a>>],
) -> Option<(Layout, Vec<Readings<'a>>)> {
    let cursors = samples.iter().map(|sample| Cursor::new(sample)).collect();
    let empty = Candidate { layout: Layout::default(), cursors, cost: 0 };
    let mut serial_number = 0;
    let mut queue = BTreeMap::from([(empty.priority(serial_number), empty)]);
    let mut times_reached = HashMap::<Progress, usize>::new();

    for _ in 0..MAX_CANDIDATES {
        let (_, candidate) = queue.pop_first()?;
        if let Some(readings) = candidate.layout.read(samples)
            && is_convincing(&candidate.layout, samples, &readings)
        {
            return Some((candidate.layout, readings));
        }
        let times = times_reached.entry(candidate.progress()).or_default();
        *times += 1;
        if *times > MAX_WITH_SAME_PROGRESS {
            continue;
        }
        let mut extensions = candidate.extensions_by_tests();
        extensions.extend(candidate.extensions_by_section());
        for extension in extensions {
            serial_number += 1;
            queue.insert(extension.priority(serial_number), extension);
        }
    }
    None
}

impl Candidate<'_> {
    fn priority(&self, serial_number: usize) -> Priority {
        Priority { cost: self.cost, lacks_tests: self.layout.tests.is_none(), serial_number }
    }

    fn progress(&self) -> Progress {
        Progress {
            lines_left: self.cursors.iter().map(|cursor| cursor.rest.len()).collect(),
            tests: self.layout.tests.map(|tests| (tests.first_section, discriminant(&tests.count))),
        }
    }

    /// Lists n, n-1, n+1, 2n, 2n-1, 3n and 2^n, for each field n so far that is an integer in
    /// every sample.
    fn possible_counts(&self) -> Vec<Count> {
        let mut counts = Vec::new();
        for field in self.layout.fields_before(self.layout.sections.len()) {
            if self.cursors.iter().all(|cursor| cursor.value(field).is_some()) {
                let n = Count::of(field);
                counts.push(n);
                counts.push(Count { plus: -1, ..n });
                counts.push(Count { plus: 1, ..n });
                counts.push(Count { times: 2, ..n });
                counts.push(Count { times: 2, plus: -1, ..n });
                counts.push(Count { times: 3, ..n });
                counts.push(Count { is_power: true, ..n });
            }
        }
        counts
    }

    /// Returns each way in which tests could start here.
    fn extensions_by_tests(&self) -> Vec<Self> {
        let mut extensions = Vec::new();
        if self.layout.tests.is_some() {
            return extensions;
        }
        let sections = &self.layout.sections[..];
        let follows_lone_number = matches!(sections, [Section { form: LineForm::Fields(1), .. }]);
        let cost = if follows_lone_number { 0 } else { 15 };
        for count in self.possible_counts() {
            // A number that counts the tests counts nothing else.
            let is_taken = self.layout.counts().any(|other| other.field == count.field);
            if count.is_plain() && !is_taken {
                extensions.push(self.with_tests(TestCount::Given(count), cost));
            }
        }
        if sections.is_empty() {
            extensions.push(self.with_tests(TestCount::UntilEnd, 51));
            if self.has_closing_line() {
                extensions.push(self.with_tests(TestCount::UntilClosingLine, 25));
            }
        }
        extensions
    }

    fn with_tests(&self, count: TestCount, extra_cost: usize) -> Self {
        let mut layout = self.layout.clone();
        layout.tests = Some(Tests { first_section: layout.sections.len(), count });
        Self { layout, cursors: self.cursors.clone(), cost: self.cost + extra_cost }
    }

    /// Returns whether all the samples end in the same line, and that is one such as `0 0`.
    fn has_closing_line(&self) -> bool {
        let Some(last_line) = self.cursors.first().and_then(|cursor| cursor.rest.last()) else {
            return false;
        };
        last_line.iter().all(|word| CLOSING_WORDS.contains(word))
            && self.cursors.iter().all(|cursor| cursor.rest.last() == Some(last_line))
    }

    /// Returns each way to add a section that fits the next lines of every sample.
    fn extensions_by_section(&self) -> Vec<Self> {
        if self.layout.sections.len() >= MAX_SECTIONS {
            return Vec::new();
        }
        let counts = self.possible_counts();
        let mut sections = Vec::new();
        for form in self.possible_forms(&counts) {
            if !matches!(form, LineForm::Query | LineForm::Triangle) {
                sections.push(Section { form, rows: None });
            }
            for &count in &counts {
                sections.push(Section { form, rows: Some(count) });
            }
        }
        sections.into_iter().filter_map(|section| self.with_section(section)).collect()
    }

    /// Lists the forms that are worth trying for the next line.
    fn possible_forms(&self, counts: &[Count]) -> Vec<LineForm> {
        let next_line = self.cursors.iter().find_map(|cursor| cursor.rest.first());
        let next_width = next_line.map(Vec::len);
        let mut forms = Vec::new();
        if let Some(width) = next_width
            && width <= MAX_FIELDS
        {
            forms.push(LineForm::Fields(width));
        }
        // Pairs are always tried, because a first test with one vertex shows no edge.
        if next_width != Some(2) {
            forms.push(LineForm::Fields(2));
        }
        forms.extend(counts.iter().copied().map(LineForm::Array));
        // An array may come after a few other numbers, with nothing to tell them apart.
        for &count in counts.iter().filter(|count| count.is_plain()) {
            forms.extend((2..=4).map(|plus| LineForm::Array(Count { plus, ..count })));
        }
        forms.extend([0, 1, 2].map(LineForm::PrefixedArray));
        forms.push(LineForm::Triangle);
        forms.push(LineForm::Query);
        forms
    }

    fn with_section(&self, section: Section) -> Option<Self> {
        let mut cursors = Vec::new();
        for cursor in &self.cursors {
            cursors.push(cursor.after(section)?);
        }
        let mut layout = self.layout.clone();
        layout.sections.push(section);
        // Only the first test has been read, and the later ones may yet support the section.
        if layout.tests.is_none() && !supports_section(&layout, section, &cursors) {
            return None;
        }
        let cost = self.cost + section_cost(section) + self.reused_fields(section);
        Some(Self { layout, cursors, cost })
    }

    /// Counts the fields that a section uses which already count something. If two fields happen to
    /// be equal, this makes the one that counts nothing yet the cheaper.
    fn reused_fields(&self, section: Section) -> usize {
        let is_used = |count: &Count| self.layout.counts().any(|other| other.field == count.field);
        section.counts().filter(is_used).count()
    }
}

/// Returns the cost of a section. A count that explains a line is cheaper than the fields that
/// would spell it out.
fn section_cost(section: Section) -> usize {
    let form_cost = match section.form {
        LineForm::Fields(width) => 10 + 5 * width,
        LineForm::Array(count) if section.rows.is_some() => 22 + count_cost(count),
        LineForm::Array(count) => 12 + count_cost(count),
        LineForm::PrefixedArray(items) => 27 + 16 * items,
        LineForm::Triangle => 30,
        LineForm::Query => 40,
    };
    let rows_cost = section.rows.map_or(0, |count| 3 + count_cost(count));
    form_cost + rows_cost
}

/// Returns the cost of a count: nothing for n, a little for n-1, and much for the rest.
fn count_cost(count: Count) -> usize {
    match (count.times, count.plus) {
        _ if count.is_power => 28,
        (1, 0) => 0,
        (1, -1) => 6,
        (1, 1) | (2, 0) => 24,
        _ => 32,
    }
}
