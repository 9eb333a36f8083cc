//! Finds the simplest outline that reads every sample. Outlines grow a step at a time, cheapest first.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::discriminant;

use super::outline::{Count, Cursor, Form, Line, Outline, Seen, Step, Tests, integer};
use crate::shape::decimal::Decimal;

const MAX_TRIES: usize = 1500;
/// Of the outlines that get equally far, only the cheapest are followed.
const MAX_ALIKE: usize = 12;
/// An outline with more than these only spells the samples out.
const MAX_STEPS: usize = 9;
const MAX_FIELDS: usize = 10;
const MAX_PLAIN_LINES: usize = 4;
const MAX_WORDS: usize = 3;
const MAX_QUERY_KINDS: usize = 5;
const CLOSING_WORDS: [&str; 6] = ["0", "-1", "#", "*", "END", "end"];

/// An outline's start, with where it leaves each sample's first test.
struct Draft<'a> {
    outline: Outline,
    cursors: Vec<Cursor<'a>>,
}

pub fn simplest<'a>(samples: &'a [Vec<Line<'a>>]) -> Option<(Outline, Seen<'a>)> {
    let cursors = samples.iter().map(|sample| Cursor::new(sample)).collect();
    // Of two that cost the same, the one with tests goes first, and then the older.
    let mut queue =
        BTreeMap::from([((0, true, 0), Draft { outline: Outline::default(), cursors })]);
    let (mut made, mut alike) = (0, HashMap::new());
    for _ in 0..MAX_TRIES {
        let ((cost, ..), draft) = queue.pop_first()?;
        if let Some(seen) =
            draft.outline.read(samples).filter(|seen| is_borne_out(&draft.outline, samples, seen))
        {
            return Some((draft.outline, seen));
        }
        let reached: Vec<_> = draft.cursors.iter().map(|cursor| cursor.rest.len()).collect();
        let tests = draft.outline.tests.map(|(start, tests)| (start, discriminant(&tests)));
        let rivals = alike.entry((reached, tests)).or_insert(0);
        *rivals += 1;
        if *rivals > MAX_ALIKE {
            continue;
        }
        for (extra, next) in draft.with_tests().into_iter().chain(draft.with_step()) {
            made += 1;
            queue.insert((cost + extra, next.outline.tests.is_none(), made), next);
        }
    }
    None
}

impl<'a> Draft<'a> {
    fn counts(&self) -> impl Iterator<Item = Count> {
        let tests = self.outline.test_count();
        let fields = self.outline.fields(self.outline.steps.len());
        let fields = fields.filter(move |&field| Some(field) != tests);
        let usable =
            fields.filter(|&field| self.cursors.iter().all(|at| at.value(field).is_some()));
        usable.flat_map(|field| {
            [(1, 0), (1, -1), (1, 1), (2, 0)].map(|(times, plus)| Count { field, times, plus })
        })
    }

    fn with_tests(&self) -> Vec<(usize, Self)> {
        let Outline { steps, tests: None } = &self.outline else { return Vec::new() };
        let is_alone = matches!(steps[..], [Step { form: Form::Fields(1), .. }]);
        let counts = self.counts().filter(|&count| cost_of(count) == 0);
        let mut kinds: Vec<_> =
            counts.map(|count| (if is_alone { 0 } else { 15 }, Tests::Counted(count))).collect();
        if steps.is_empty() {
            kinds.push((40, Tests::UntilEnd));
            kinds.extend(self.is_closed().then_some((25, Tests::UntilClosed)));
        }
        let draft = |tests| Self {
            outline: Outline { steps: steps.clone(), tests: Some((steps.len(), tests)) },
            cursors: self.cursors.clone(),
        };
        kinds.into_iter().map(|(cost, tests)| (cost, draft(tests))).collect()
    }

    fn is_closed(&self) -> bool {
        let lasts: HashSet<_> = self.cursors.iter().map(|cursor| cursor.rest.last()).collect();
        let is_closing = |line: &Line| line.iter().all(|word| CLOSING_WORDS.contains(word));
        lasts.len() == 1 && lasts.into_iter().all(|last| last.is_some_and(is_closing))
    }

    /// Of two fields that are equal by chance, the one that counts nothing yet is the likelier count.
    fn reuses(&self, step: Step) -> usize {
        let used = || self.outline.steps.iter().flat_map(|step| step.counts());
        step.counts().filter(|own| used().any(|other| other.field == own.field)).count()
    }

    fn with_step(&self) -> Vec<(usize, Self)> {
        let width = self.cursors.iter().find_map(|cursor| cursor.rest.first()).map(Vec::len);
        let fields = width.filter(|&width| width <= MAX_FIELDS).map(Form::Fields);
        // A first test with one vertex shows no edge.
        let pairs = (width != Some(2)).then_some(Form::Fields(2));
        let forms = fields.into_iter().chain(pairs).chain(self.counts().map(Form::Array));
        let mut drafts = Vec::new();
        for form in forms.chain([Form::Counted, Form::Query]) {
            let once = (form != Form::Query).then_some(None);
            for rows in once.into_iter().chain(self.counts().map(Some)) {
                let step = Step { form, rows };
                let cursors: Option<Vec<_>> =
                    self.cursors.iter().map(|at| at.after(step)).collect();
                let Some(cursors) = cursors else { continue };
                let mut outline = self.outline.clone();
                outline.steps.push(step);
                // Within a test, the later tests may yet bear it out.
                let may_hold = outline.tests.is_some() || is_shown(&outline, step, &cursors);
                if may_hold && outline.steps.len() <= MAX_STEPS {
                    drafts.push((step.cost() + self.reuses(step), Self { outline, cursors }));
                }
            }
        }
        drafts
    }
}

impl Step {
    /// A count that explains a line is cheaper than the fields that would spell it out.
    fn cost(self) -> usize {
        let of_form = match self.form {
            Form::Fields(width) => 10 + 5 * width,
            Form::Array(count) if self.rows.is_some() => 22 + cost_of(count),
            Form::Array(count) => 12 + cost_of(count),
            Form::Counted => 27,
            Form::Query => 40,
        };
        of_form + self.rows.map_or(0, |count| 3 + cost_of(count))
    }
}

fn cost_of(count: Count) -> usize {
    match (count.times, count.plus) {
        (1, 0) => 0,
        (1, -1) => 6,
        _ => 24,
    }
}

fn is_borne_out(outline: &Outline, samples: &[Vec<Line>], seen: &Seen) -> bool {
    let is_idle = match outline.tests {
        None => false,
        Some((start, Tests::Counted(_))) => {
            matches!(outline.steps[start..], [] | [Step { rows: None, .. }])
        }
        // Samples that all have as many lines more likely have a fixed number of them.
        Some((_, tests)) => {
            let is_fixed = tests == Tests::UntilEnd
                && samples.len() > 1
                && samples.iter().all(|sample| sample.len() == samples[0].len());
            is_fixed || seen.first().is_none_or(|tests| tests.len() <= samples.len())
        }
    };
    let is_spelled_out = outline.steps.len() > MAX_PLAIN_LINES
        && outline.steps.iter().all(|step| step.counts().next().is_none());
    let mut steps = outline.steps.iter().zip(seen);
    !outline.steps.is_empty()
        && !is_idle
        && !is_spelled_out
        && steps.all(|(&step, readings)| is_shown(outline, step, readings))
}

/// Whether the samples show a step to be what it claims, as a count that is always 1 does not.
fn is_shown(outline: &Outline, step: Step, readings: &[Cursor]) -> bool {
    let lines = || readings.iter().flat_map(Cursor::lines);
    let widths: HashSet<_> = lines().map(Vec::len).collect();
    let is_wider = |usual: usize| widths.len() > 1 || widths.iter().any(|&width| width > usual);
    if step.rows.is_some() && readings.iter().all(|at| at.lines().len() <= 1) {
        return false;
    }
    match step.form {
        Form::Fields(width) => {
            let is_mixed = |column| mixes_counts_and_words(lines().map(|line| line[column]));
            !widths.is_empty() && !lines().any(is_prose) && !(0..width).any(is_mixed)
        }
        Form::Array(_) if step.rows.is_none() => is_wider(1),
        // Short rows of one width are a matrix only if a field has no other job than to give it.
        Form::Array(width) => {
            let counts = outline.steps.iter().flat_map(|step| step.counts());
            let is_its_own = counts.filter(|count| count.field == width.field).count() == 1;
            widths.len() > 1 || cost_of(width) == 0 && is_wider(if is_its_own { 2 } else { 3 })
        }
        Form::Counted => is_wider(4),
        Form::Query => widths.len() > 1 && are_queries(lines()),
    }
}

/// Then the numbers count something, and the lines are not all of one kind.
fn mixes_counts_and_words<'a>(column: impl Iterator<Item = &'a str>) -> bool {
    let (numbers, words): (Vec<_>, Vec<_>) =
        column.partition(|word| Decimal::parse(word).is_some());
    let has_digits = |word: &&str| word.contains(|letter| matches!(letter, '2'..='9'));
    numbers.iter().any(has_digits) && words.len() > 1 && !words.iter().any(has_digits)
}

fn is_prose(line: &Line) -> bool {
    line.iter().filter(|word| word.parse::<f64>().is_err()).count() > MAX_WORDS
}

/// Each starts with one of a few words, or of the first few numbers, and that decides its width.
fn are_queries<'a>(mut lines: impl Iterator<Item = &'a Line<'a>>) -> bool {
    let mut widths = HashMap::new();
    let are_regular = lines
        .all(|line| !is_prose(line) && *widths.entry(line[0]).or_insert(line.len()) == line.len());
    let mut numbers = widths.keys().filter_map(|kind| integer(kind));
    are_regular
        && widths.len() <= MAX_QUERY_KINDS
        && numbers.all(|kind| (0..=widths.len() as i64).contains(&kind))
}
