//! Writes an outline as a shape. What holds in every sample is kept, so that inputs stay valid.
//!
//! Steps are written from the last to the first, so a field knows by then whether it is needed.

mod graphs;

use std::collections::{BTreeMap, HashMap, HashSet};

use super::outline::{Count, Cursor, Field, Form, Line, Outline, Seen, Step, Tests, integer};
use super::values::{self, ENOUGH, interval, range};
use crate::shape::graph::GraphKind;

const NAMES: [&str; 12] = ["n", "m", "k", "p", "q", "s", "u", "v", "w", "x", "y", "z"];
/// Samples are tiny, so counts may go this far past them.
const LEAST_LONGEST: i64 = 8;

/// Something that was seen, with all that had been read by then.
type Found<'s, T> = (T, &'s Cursor<'s>);

struct Writer<'s> {
    outline: &'s Outline,
    /// The fields that count or bound something, and so get a name.
    sizes: HashSet<Field>,
    /// The counts of edges, each with the count of its vertices.
    graphs: HashMap<Field, (Field, GraphKind)>,
}

pub fn shape<'s>(outline: &'s Outline, seen: &'s Seen<'s>) -> String {
    let sizes = outline.steps.iter().flat_map(|step| step.counts()).map(|count| count.field);
    let mut writer = Writer { outline, sizes: sizes.collect(), graphs: HashMap::new() };
    let mut text = String::new();
    for (index, readings) in seen.iter().enumerate().rev() {
        text = format!("{}\n{text}", writer.step(index, readings));
        if let Some((_, tests)) = outline.tests.filter(|&(start, _)| start == index) {
            let count = match tests {
                Tests::Counted(count) => writer.count(count),
                _ => range(1, (readings.len() as i64).max(LEAST_LONGEST)),
            };
            text = block(&format!("repeat {count}"), &text) + "\n";
        }
    }
    if let Some((_, Tests::UntilClosed)) = outline.tests {
        let words = seen[0][0].rest.last().into_iter().flatten();
        text += &(words.map(|word| values::literal(word)).collect::<Vec<_>>().join(", ") + "\n");
    }
    text
}

fn block(head: &str, body: &str) -> String {
    match body.lines().collect::<Vec<_>>()[..] {
        [line] => format!("{head} {{ {line} }}"),
        ref lines => format!("{head} {{\n  {}\n}}", lines.join("\n  ")),
    }
}

fn column<'s>(lines: &[Found<'s, &'s Line<'s>>], column: usize) -> Vec<Found<'s, &'s str>> {
    lines.iter().map(|&(line, at)| (line[column], at)).collect()
}

fn numbers<'s>(words: &[Found<'s, &'s str>]) -> Option<Vec<Found<'s, i64>>> {
    let values = values::integers(words.iter().map(|&(word, _)| word))?;
    Some(values.into_iter().zip(words.iter().map(|&(_, at)| at)).collect())
}

/// From a column to the next, if several lines show that the next is never the smaller.
fn least_gap(lines: &[Found<&Line>], column: usize) -> Option<i64> {
    let gap = |line: &Line| integer(line[column + 1])?.checked_sub(integer(line[column])?);
    let least = lines.iter().map(|(line, _)| gap(line)).min().flatten();
    least.filter(|&gap| gap >= 0 && lines.len() > 1)
}

impl<'s> Writer<'s> {
    fn name(&self, field: Field) -> String {
        let tests = self.outline.test_count();
        let mut others = self.outline.fields(field.step + 1).filter(|&other| Some(other) != tests);
        match others.position(|other| other == field) {
            None => "t".into(),
            Some(index) => NAMES.get(index).map_or(format!("n{index}"), |&name| name.into()),
        }
    }

    fn count(&mut self, Count { field, times, plus }: Count) -> String {
        self.sizes.insert(field);
        match (times, plus) {
            (1, 0) => self.name(field),
            (1, _) => format!("{}{plus:+}", self.name(field)),
            _ => format!("{times}*{}", self.name(field)),
        }
    }

    fn step(&mut self, index: usize, readings: &'s [Cursor<'s>]) -> String {
        let Step { form, rows } = self.outline.steps[index];
        let lines: Vec<_> =
            readings.iter().flat_map(|at| at.lines().iter().map(move |line| (line, at))).collect();
        if let Some(graph) = rows.and_then(|count| self.graph(index, count, readings, &lines)) {
            return graph;
        }
        if let Some(count) = rows.filter(|_| form == Form::Fields(1)) {
            let list = |at: &Cursor| at.lines().iter().map(|line| integer(line[0])).collect();
            let lists: Option<Vec<_>> = readings.iter().map(list).collect();
            if let Some((parent, index)) = lists.and_then(|lists| self.parents(count, &lists)) {
                return block(&format!("repeat {index}"), parent);
            }
        }
        let line = match form {
            Form::Fields(0) => "[0; 0]".into(),
            Form::Fields(_) => self.fields(index, &lines, 0).join(", "),
            Form::Array(count) => {
                let length = self.count(count);
                self.array(index, &lines, 0, &length)
            }
            Form::Counted => {
                let (low, high) = interval(lines.iter().map(|(line, _)| line.len() as i64 - 1));
                let name = format!("c{index}");
                format!("{name}: {}, {}", range(low, high), self.array(index, &lines, 1, &name))
            }
            Form::Query => self.queries(index, &lines),
        };
        match rows {
            Some(count) => block(&format!("repeat {}", self.count(count)), &line),
            None => line,
        }
    }

    fn queries(&mut self, step: usize, lines: &[Found<'s, &'s Line<'s>>]) -> String {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        lines.iter().for_each(|&found| kinds.entry(found.0[0]).or_default().push(found));
        let choices = kinds.into_iter().map(|(kind, lines)| {
            [vec![values::literal(kind)], self.fields(step, &lines, 1)].concat().join(", ")
        });
        block("choose", &choices.collect::<Vec<_>>().join("\n"))
    }

    /// The items of these lines, which are of one width, from the column `first` on.
    fn fields(
        &mut self,
        step: usize,
        lines: &[Found<'s, &'s Line<'s>>],
        first: usize,
    ) -> Vec<String> {
        let is_once = self.outline.steps[step].rows.is_none();
        let name = |writer: &Self, column| match is_once {
            true => writer.name(Field { step, column }),
            false if column == first => "l".to_owned(),
            false => format!("l{column}"),
        };
        let (mut items, mut right_end) = (Vec::new(), None);
        for index in (first..lines[0].0.len()).rev() {
            let (field, words) = (Field { step, column: index }, column(lines, index));
            let is_size = is_once && self.sizes.contains(&field);
            // The start of a range has a name, and the bound of the range's end.
            let shared_bound = right_end.take();
            let is_named = is_size || shared_bound.is_some();
            let counts = || words.iter().map(|&(word, at)| Some((integer(word)?, at))).collect();
            let item = match if is_size { counts() } else { numbers(&words) } {
                None => self.words(step, &words),
                Some(found) if is_size => self.size(field, &found),
                Some(found) => {
                    let before = if is_once { field } else { Field { column: 0, ..field } };
                    let (mut low, high, is_index) = self.bounds(before, &found);
                    let high = shared_bound.unwrap_or(high);
                    let left = index.checked_sub(1).filter(|&column| {
                        is_index && column >= first && !self.sizes.contains(&Field { step, column })
                    });
                    if let Some(gap) = left.and_then(|left| least_gap(lines, left)) {
                        low = name(self, index - 1) + if gap > 0 { "+1" } else { "" };
                        right_end = Some(high.clone());
                    }
                    range(low, high)
                }
            };
            items.insert(0, if is_named { format!("{}: {item}", name(self, index)) } else { item });
        }
        items
    }

    fn size(&self, field: Field, found: &[Found<i64>]) -> String {
        let (low, high) = interval(found.iter().map(|&(value, _)| value));
        let is_tests = self.outline.test_count() == Some(field)
            || matches!(
                self.outline.steps[..],
                [
                    Step { form: Form::Fields(1), .. },
                    Step { rows: Some(Count { plus: 0, .. }), .. }
                ]
            );
        let (low, high) = (low.min(if is_tests { 1 } else { 2 }), high.max(LEAST_LONGEST));
        let Some(&(vertices, kind)) = self.graphs.get(&field) else { return range(low, high) };
        let n = self.name(vertices);
        let low =
            if kind == GraphKind::Connected { format!("{n}-1") } else { low.min(1).to_string() };
        let half = if kind == GraphKind::Directed { "" } else { "/2" };
        range(low, format!("min({}, {n}*({n}-1){half})", high.saturating_mul(2)))
    }

    /// The least, the greatest, and whether that is a size which is read before this field.
    fn bounds(&mut self, before: Field, found: &[Found<i64>]) -> (String, String, bool) {
        let (low, high) = interval(found.iter().map(|&(value, _)| value));
        let earlier = self.outline.fields(before.step + 1).filter(|field| {
            let is_tests = self.outline.test_count() == Some(*field);
            let is_before = field.step < before.step || field.column < before.column;
            is_before && !is_tests && self.sizes.contains(field)
        });
        let slack = |&field: &Field| {
            let gaps = found
                .iter()
                .map(|&(value, at)| u64::try_from(at.value(field)?.checked_sub(value)?).ok());
            Some((gaps.collect::<Option<Vec<_>>>()?.into_iter().min()?, field))
        };
        // Queries are indices into something else more often than into themselves.
        let own = self.outline.steps[before.step].rows.map(|count| count.field);
        let tightest = earlier.filter_map(|field| slack(&field));
        let tightest = tightest.min_by_key(|&(slack, field)| (Some(field) == own, slack));
        // Flags are small whatever the size, and a value that never comes near it is no index.
        match tightest
            .filter(|&(slack, _)| low >= 0 && high > 1 && (slack <= 1 || found.len() < ENOUGH))
        {
            Some((slack, field)) => {
                let plus = -i64::from(low == 0 && slack > 0);
                (low.min(1).to_string(), self.count(Count { plus, ..Count::of(field) }), true)
            }
            None if low == high && found.len() < ENOUGH => {
                (low.min(1).to_string(), high.to_string(), false)
            }
            None => (low.to_string(), high.to_string(), false),
        }
    }

    fn words(&mut self, step: usize, found: &[Found<&str>]) -> String {
        let words: Vec<_> = found.iter().map(|&(word, _)| word).collect();
        let length = |word: &str| word.chars().count() as i64;
        let (low, high) = interval(words.iter().map(|word| length(word)));
        let is_length = |&field: &Field| {
            high > 1 && found.iter().all(|&(word, at)| at.value(field) == Some(length(word)))
        };
        // In a grid that happens to be square, the field that counts no rows is the width.
        let tests = self.outline.test_count();
        let lengths =
            self.outline.fields(step).filter(|&field| Some(field) != tests).filter(is_length);
        let Some(field) = lengths.min_by_key(|field| self.sizes.contains(field)) else {
            return values::real(&words)
                .or_else(|| values::vocabulary(&words))
                .unwrap_or_else(|| values::text(&words, &range(low, high)));
        };
        format!("string({}; {})", values::alphabet(&words), self.count(Count::of(field)))
    }

    fn array(
        &mut self,
        step: usize,
        lines: &[Found<'s, &'s Line<'s>>],
        first: usize,
        length: &str,
    ) -> String {
        let words =
            lines.iter().flat_map(|&(line, at)| line[first..].iter().map(move |&word| (word, at)));
        let words: Vec<_> = words.collect();
        let Some(found) = numbers(&words) else {
            return format!("[{}; {length}]", self.words(step, &words));
        };
        let integers =
            |line: &Line| line[first..].iter().filter_map(|word| integer(word)).collect();
        let arrays: Vec<Vec<_>> = lines.iter().map(|(line, _)| integers(line)).collect();
        if let Step { form: Form::Array(count), rows: None } = self.outline.steps[step]
            && let Some((parent, index)) = self.parents(count, &arrays)
        {
            return format!("[{parent}; {index}]");
        }
        let is_sorted = values::are_sorted(&arrays);
        match values::permutation_start(&arrays).filter(|_| !is_sorted) {
            Some(1) => return format!("permutation({length})"),
            Some(_) => return format!("permutation(0..{length})"),
            None => {}
        }
        // A -1 among positive numbers stands for none.
        let (marks, others): (Vec<_>, Vec<_>) = found.iter().partition(|&&(value, _)| value == -1);
        if marks.len() > 1 && interval(others.iter().map(|&(value, _)| value)).0 > 0 {
            let (low, high, _) = self.bounds(Field { step, column: 0 }, &others);
            return format!("[-1 | {}; {length}]", range(low, high));
        }
        let (low, high, _) = self.bounds(Field { step, column: 0 }, &found);
        let sorted = if is_sorted { "sorted " } else { "" };
        let distinct = if values::are_distinct(&arrays) { "distinct " } else { "" };
        format!("{sorted}{distinct}[{}; {length}]", range(low, high))
    }
}
