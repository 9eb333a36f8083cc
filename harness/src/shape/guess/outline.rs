//! The layout of an input, without its values: which numbers count which lines and lists.

pub type Line<'a> = Vec<&'a str>;

#[derive(Clone, Default)]
pub struct Outline {
    pub steps: Vec<Step>,
    /// The steps from this one on are a test, and are repeated.
    pub tests: Option<(usize, Tests)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    Counted(Count),
    UntilEnd,
    /// Up to a last line such as `0 0`.
    UntilClosed,
}

/// One line or, with `rows`, that many.
#[derive(Clone, Copy)]
pub struct Step {
    pub form: Form,
    pub rows: Option<Count>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// This many separate items.
    Fields(usize),
    Array(Count),
    /// An array that starts with its own length.
    Counted,
    /// The first word says what follows.
    Query,
}

/// A field of an earlier line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field {
    pub step: usize,
    pub column: usize,
}

/// A field's value, times `times`, plus `plus`.
#[derive(Clone, Copy, PartialEq)]
pub struct Count {
    pub field: Field,
    pub times: i64,
    pub plus: i64,
}

/// How far a sample has been read.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub rest: &'a [Line<'a>],
    /// What each step so far has read, within the current test.
    pub read: Vec<&'a [Line<'a>]>,
}

/// For each step, where each of its readings ended.
pub type Seen<'a> = Vec<Vec<Cursor<'a>>>;

pub fn lines(text: &str) -> Vec<Line<'_>> {
    text.trim_end().lines().map(|line| line.split_ascii_whitespace().collect()).collect()
}

/// Only as a shape would write it.
pub fn integer(word: &str) -> Option<i64> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    word.parse().ok().filter(|_| word == "0" || !digits.starts_with(['0', '+']))
}

impl Count {
    pub fn of(field: Field) -> Self {
        Self { field, times: 1, plus: 0 }
    }
}

impl Step {
    pub fn counts(self) -> impl Iterator<Item = Count> {
        let length = if let Form::Array(count) = self.form { Some(count) } else { None };
        self.rows.into_iter().chain(length)
    }
}

impl Outline {
    /// The field that counts the tests.
    pub fn test_count(&self) -> Option<Field> {
        if let Some((_, Tests::Counted(count))) = self.tests { Some(count.field) } else { None }
    }

    /// Those of the steps before this one that are read once, and so can count or bound it.
    pub fn fields(&self, before: usize) -> impl Iterator<Item = Field> {
        self.steps[..before].iter().enumerate().flat_map(|(step, Step { form, rows })| {
            let width = if let (Form::Fields(width), None) = (form, rows) { *width } else { 0 };
            (0..width).map(move |column| Field { step, column })
        })
    }

    /// `None` unless it reads every sample to its end.
    pub fn read<'a>(&self, samples: &'a [Vec<Line<'a>>]) -> Option<Seen<'a>> {
        let mut seen = vec![Vec::new(); self.steps.len()];
        let start = self.tests.map_or(self.steps.len(), |(start, _)| start);
        for sample in samples {
            let mut cursor = Cursor::new(sample);
            let mut pass = |cursor: &mut Cursor<'a>, steps: std::ops::Range<usize>| {
                cursor.read.truncate(steps.start);
                steps.into_iter().try_for_each(|index| {
                    *cursor = cursor.after(self.steps[index])?;
                    seen[index].push(cursor.clone());
                    Some(())
                })
            };
            pass(&mut cursor, 0..start)?;
            let tests = self.tests.map(|(_, tests)| tests);
            let count = match tests {
                None => Some(0),
                Some(Tests::Counted(count)) => {
                    Some(cursor.count(count).filter(|&count| count <= sample.len())?)
                }
                Some(Tests::UntilEnd | Tests::UntilClosed) => None,
            };
            let closing_lines = usize::from(tests == Some(Tests::UntilClosed));
            for _ in 0..count.unwrap_or(sample.len()) {
                if count.is_some() || cursor.rest.len() > closing_lines {
                    pass(&mut cursor, start..self.steps.len())?;
                }
            }
            (cursor.rest.len() == closing_lines).then_some(())?;
        }
        Some(seen)
    }
}

impl<'a> Cursor<'a> {
    pub fn new(sample: &'a [Line<'a>]) -> Self {
        Self { rest: sample, read: Vec::new() }
    }

    /// The lines of the latest step.
    pub fn lines(&self) -> &'a [Line<'a>] {
        self.read.last().copied().unwrap_or_default()
    }

    pub fn value(&self, field: Field) -> Option<i64> {
        integer(self.read[field.step][0][field.column])
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        self.value(count.field)?.checked_mul(count.times)?.checked_add(count.plus)?.try_into().ok()
    }

    pub fn after(&self, step: Step) -> Option<Self> {
        let rows = step.rows.map_or(Some(1), |count| self.count(count))?;
        let (lines, rest) = self.rest.split_at_checked(rows)?;
        let fits = |line: &Line| match step.form {
            Form::Fields(width) => line.len() == width,
            Form::Array(count) => self.count(count) == Some(line.len()),
            Form::Counted => {
                line.first().and_then(|word| word.parse().ok()) == Some(line.len().max(1) - 1)
            }
            Form::Query => !line.is_empty(),
        };
        lines.iter().all(fits).then(|| Self { rest, read: [&self.read[..], &[lines]].concat() })
    }
}
