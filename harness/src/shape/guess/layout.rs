//! The layout of an input, without its values: which numbers count which lines and arrays.
//!
//! A layout is a list of sections. For example, a graph has two: one line of two fields, and then
//! as many lines of two fields as the second of those says. The last sections may be repeated, as
//! tests.

use std::ops::Range;

/// The words of one line of a sample.
pub type SampleLine<'a> = Vec<&'a str>;

/// How the lines of an input are arranged.
#[derive(Clone, Default)]
pub struct Layout {
    pub sections: Vec<Section>,
    pub tests: Option<Tests>,
}

/// The repeated part of an input that holds several tests.
#[derive(Clone, Copy)]
pub struct Tests {
    /// The sections from this one on make up one test.
    pub first_section: usize,
    pub count: TestCount,
}

/// How an input tells where its tests end.
#[derive(Clone, Copy, PartialEq)]
pub enum TestCount {
    /// An earlier field gives their number.
    Given(Count),
    /// They go on to the end of the input.
    UntilEnd,
    /// They go on up to a last line such as `0 0`.
    UntilClosingLine,
}

/// One line, or several lines of the same form.
#[derive(Clone, Copy)]
pub struct Section {
    pub form: LineForm,
    /// The number of lines, if it is not simply one.
    pub rows: Option<Count>,
}

/// What a line consists of.
#[derive(Clone, Copy, PartialEq)]
pub enum LineForm {
    /// This many separate items.
    Fields(usize),
    /// An array whose length was given earlier.
    Array(Count),
    /// This many separate items, and then an array that starts with its own length.
    PrefixedArray(usize),
    /// Each row is an array with one element less than the row before, down to one.
    Triangle,
    /// The first word says what follows.
    Query,
}

/// One item of a section that is a single line of fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field {
    pub section: usize,
    pub column: usize,
}

/// The number `times * field + plus`, or else two to the power of the field.
#[derive(Clone, Copy, PartialEq)]
pub struct Count {
    pub field: Field,
    pub times: i64,
    pub plus: i64,
    pub is_power: bool,
}

/// How far a sample has been read.
#[derive(Clone)]
pub struct Cursor<'a> {
    /// The lines that are still to be read.
    pub rest: &'a [SampleLine<'a>],
    /// The lines of each section so far. Of the repeated sections, it has only the current test's.
    sections: Vec<&'a [SampleLine<'a>]>,
}

/// Every reading of one section, in all tests of all samples. Each is the cursor just after it.
pub type Readings<'a> = Vec<Cursor<'a>>;

/// Splits a sample into lines, and those into words.
pub fn split_into_words(text: &str) -> Vec<SampleLine<'_>> {
    text.trim_end().lines().map(|line| line.split_ascii_whitespace().collect()).collect()
}

/// Parses an integer only if a shape would write it so: with no `+`, and no leading zero.
pub fn parse_integer(word: &str) -> Option<i64> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if word != "0" && digits.starts_with(['0', '+']) {
        return None;
    }
    word.parse().ok()
}

impl Count {
    /// Makes the count that is just the field's value.
    pub fn of(field: Field) -> Self {
        Self { field, times: 1, plus: 0, is_power: false }
    }

    /// Returns whether the count is just its field's value.
    pub fn is_plain(self) -> bool {
        self == Self::of(self.field)
    }
}

impl Section {
    /// Lists the counts that the section depends on: that of its rows, and that of its arrays.
    pub fn counts(self) -> impl Iterator<Item = Count> {
        let array_length = match self.form {
            LineForm::Array(count) => Some(count),
            _ => None,
        };
        [self.rows, array_length].into_iter().flatten()
    }
}

impl Layout {
    /// Lists the counts that the sections depend on. That of the tests is not among them.
    pub fn counts(&self) -> impl Iterator<Item = Count> {
        self.sections.iter().flat_map(|section| section.counts())
    }

    /// Returns whether this field gives the number of tests.
    pub fn counts_tests(&self, field: Field) -> bool {
        match self.tests {
            Some(Tests { count: TestCount::Given(count), .. }) => count.field == field,
            _ => false,
        }
    }

    /// Lists the fields before a section that could count or bound something in it: those on single
    /// lines, apart from the number of tests.
    pub fn fields_before(&self, end: usize) -> Vec<Field> {
        let mut fields = Vec::new();
        for (index, section) in self.sections[..end].iter().enumerate() {
            if let Section { form: LineForm::Fields(width), rows: None } = *section {
                fields.extend((0..width).map(|column| Field { section: index, column }));
            }
        }
        fields.retain(|&field| !self.counts_tests(field));
        fields
    }

    /// Reads the samples, and returns the readings of each section. Returns `None` unless the
    /// layout fits every sample to its end.
    pub fn read<'a>(&self, samples: &'a [Vec<SampleLine<'a>>]) -> Option<Vec<Readings<'a>>> {
        let mut readings = vec![Vec::new(); self.sections.len()];
        for sample in samples {
            self.read_sample(sample, &mut readings)?;
        }
        Some(readings)
    }

    fn read_sample<'a>(
        &self,
        sample: &'a [SampleLine<'a>],
        readings: &mut [Readings<'a>],
    ) -> Option<()> {
        let end = self.sections.len();
        let test_start = self.tests.map_or(end, |tests| tests.first_section);
        let mut cursor = Cursor::new(sample);
        self.read_sections(0..test_start, &mut cursor, readings)?;

        let test_count = self.tests.map(|tests| tests.count);
        let closing_lines = usize::from(test_count == Some(TestCount::UntilClosingLine));
        // A test may read no line at all, so the number of lines also limits the number of tests.
        let max_tests = sample.len();
        match test_count {
            None => {}
            Some(TestCount::Given(count)) => {
                let count = cursor.count(count).filter(|&count| count <= max_tests)?;
                for _ in 0..count {
                    self.read_sections(test_start..end, &mut cursor, readings)?;
                }
            }
            Some(TestCount::UntilEnd | TestCount::UntilClosingLine) => {
                for _ in 0..max_tests {
                    if cursor.rest.len() <= closing_lines {
                        break;
                    }
                    self.read_sections(test_start..end, &mut cursor, readings)?;
                }
            }
        }
        if cursor.rest.len() == closing_lines { Some(()) } else { None }
    }

    /// Moves the cursor over these sections, and adds to their readings.
    fn read_sections<'a>(
        &self,
        sections: Range<usize>,
        cursor: &mut Cursor<'a>,
        readings: &mut [Readings<'a>],
    ) -> Option<()> {
        // This forgets the previous test.
        cursor.sections.truncate(sections.start);
        for index in sections {
            *cursor = cursor.after(self.sections[index])?;
            readings[index].push(cursor.clone());
        }
        Some(())
    }
}

impl<'a> Cursor<'a> {
    /// Makes a cursor at the start of a sample.
    pub fn new(sample: &'a [SampleLine<'a>]) -> Self {
        Self { rest: sample, sections: Vec::new() }
    }

    /// Returns the lines of the section that was read last.
    pub fn latest_lines(&self) -> &'a [SampleLine<'a>] {
        self.sections.last().copied().unwrap_or_default()
    }

    /// Returns the value of a field that has been read, if it is an integer.
    pub fn value(&self, field: Field) -> Option<i64> {
        parse_integer(self.word(field))
    }

    /// Returns the text of a field that has been read.
    pub fn word(&self, field: Field) -> &'a str {
        self.sections[field.section][0][field.column]
    }

    /// Returns what a count comes to here, if that is a possible length.
    fn count(&self, count: Count) -> Option<usize> {
        if count.is_power {
            return 2_usize.checked_pow(self.value(count.field)?.try_into().ok()?);
        }
        let value = self.value(count.field)?.checked_mul(count.times)?.checked_add(count.plus)?;
        usize::try_from(value).ok()
    }

    /// Returns the cursor after one more section, or `None` if the next lines do not fit it.
    pub fn after(&self, section: Section) -> Option<Self> {
        let rows = match section.rows {
            Some(count) => self.count(count)?,
            None => 1,
        };
        let (lines, rest) = self.rest.split_at_checked(rows)?;
        if !lines
            .iter()
            .zip((1..=rows).rev())
            .all(|(line, left)| self.fits(line, section.form, left))
        {
            return None;
        }
        let sections = [&self.sections[..], &[lines]].concat();
        Some(Self { rest, sections })
    }

    /// `rows_left` counts this line and those of its section that follow it.
    fn fits(&self, line: &SampleLine, form: LineForm, rows_left: usize) -> bool {
        match form {
            LineForm::Fields(width) => line.len() == width,
            LineForm::Array(count) => self.count(count) == Some(line.len()),
            LineForm::PrefixedArray(items) => match line.get(items..) {
                Some([length, elements @ ..]) => length.parse() == Ok(elements.len()),
                _ => false,
            },
            LineForm::Triangle => line.len() == rows_left,
            LineForm::Query => !line.is_empty(),
        }
    }
}
