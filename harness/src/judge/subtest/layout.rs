//! The usual ways in which a test says how many lines it has.
//!
//! A layout is a list of blocks of lines that make up one test, such as "a line with n and m, and
//! then m lines". Layouts give good guesses at where the tests end, which saves runs of the
//! solution.

use std::collections::BTreeSet;

use super::input::MultiInput;

/// How many numbers at the start of a line may be counts of lines.
const COUNTING_NUMBERS: usize = 4;
/// The most lines that a block may have besides those that are counted.
const MOST_FIXED_LINES: usize = 6;

/// Where each test ends, by the test's number. The first item is 0, for no tests at all.
pub type TestEnds = Vec<usize>;

/// Consecutive lines of a test, whose first line may say how many there are.
#[derive(Clone)]
struct Block {
    fixed_lines: usize,
    /// The positions, on the first line, of the numbers that each add that many lines.
    counted_by: Vec<usize>,
}

/// Finds every usual layout under which the lines make exactly as many tests as the input claims,
/// and returns where the tests end under each.
pub fn fitting(input: &MultiInput) -> Vec<TestEnds> {
    let layouts = usual_layouts(input);
    let distinct: BTreeSet<_> =
        layouts.iter().filter_map(|layout| ends_under(layout, input)).collect();
    distinct.into_iter().collect()
}

fn usual_layouts(input: &MultiInput) -> Vec<Vec<Block>> {
    // Queries often follow, under a number of their own.
    let queries = Block { fixed_lines: 1, counted_by: vec![0] };
    let mut layouts = Vec::new();
    for counted_by in choices_of_counting_numbers() {
        for fixed_lines in 0..=MOST_FIXED_LINES {
            let block = Block { fixed_lines, counted_by: counted_by.clone() };
            layouts.push(vec![block.clone()]);
            layouts.push(vec![block, queries.clone()]);
        }
    }
    let even_share = input.line_count() / input.total;
    layouts.push(vec![Block { fixed_lines: even_share, counted_by: Vec::new() }]);
    layouts
}

/// Every choice of no position, one position or two, which may be the same.
fn choices_of_counting_numbers() -> Vec<Vec<usize>> {
    let mut choices = vec![Vec::new()];
    for first in 0..COUNTING_NUMBERS {
        choices.push(vec![first]);
        for second in first..COUNTING_NUMBERS {
            choices.push(vec![first, second]);
        }
    }
    choices
}

/// Where the tests end under a layout, if the last one then ends where the input does.
fn ends_under(layout: &[Block], input: &MultiInput) -> Option<TestEnds> {
    let mut ends = vec![0];
    let mut position = 0;
    for _ in 0..input.total {
        for block in layout {
            position = block.end(input, position)?;
        }
        ends.push(position);
    }
    (position == input.line_count()).then_some(ends)
}

impl Block {
    /// Where this block ends if it begins at line `start`. It must have a line, and fit in the
    /// input.
    fn end(&self, input: &MultiInput, start: usize) -> Option<usize> {
        let first_line = input.line(start)?;
        let mut end = start + self.fixed_lines;
        for &position in &self.counted_by {
            end = end.checked_add(number_at(first_line, position)?)?;
        }
        (start < end && end <= input.line_count()).then_some(end)
    }
}

/// The word at this position of a line, if it is a number that could be a count.
fn number_at(line: &[u8], position: usize) -> Option<usize> {
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let word = words.nth(position)?;
    str::from_utf8(word).ok()?.parse().ok()
}
