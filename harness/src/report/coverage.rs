//! What a search that found nothing has covered.

use super::escape_lines;
use super::layout::{field, text_width};
use crate::event::{AnswerCount, Coverage, ValueRange};
use crate::units::{Bytes, count};

/// The ranges of the values take at most this many lines.
const MOST_LINES_OF_RANGES: usize = 3;

/// The lines that follow "no failure", after so many runs.
pub fn describe(coverage: &Coverage, runs: u64) -> Vec<String> {
    [
        field("inputs", [inputs(coverage, runs)]),
        field("values", ranges(&coverage.ranges)),
        field("answers", answers(coverage)),
        field("untried", untried(coverage)),
    ]
    .concat()
}

fn inputs(coverage: &Coverage, runs: u64) -> String {
    let different = coverage.different_inputs;
    if coverage.is_exhaustive {
        let skipped = if coverage.skipped > 0 { ", but for the skipped ones" } else { "" };
        return format!("{different} different, which exhausts the shape{skipped}");
    }
    let mut line =
        format!("{different} different, of up to {}", Bytes(coverage.largest_bytes as u64));
    if coverage.tests > runs {
        line += &format!(", with {} in all", count(coverage.tests as usize, "test"));
    }
    line
}

fn ranges(ranges: &[ValueRange]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for ValueRange { name, least, greatest } in ranges {
        let name = escape_lines(name);
        // A number with no name is known by its text in the shape.
        let range = if name.contains("..") {
            format!("{least} to {greatest} for `{name}`")
        } else {
            format!("{least} <= {name} <= {greatest}")
        };
        match lines.last_mut() {
            Some(line) if line.len() + range.len() < text_width() => *line += &format!(", {range}"),
            _ => lines.push(range),
        }
    }
    if lines.len() > MOST_LINES_OF_RANGES {
        lines.truncate(MOST_LINES_OF_RANGES);
        lines[MOST_LINES_OF_RANGES - 1] += ", …";
    }
    lines
}

fn answers(coverage: &Coverage) -> Option<String> {
    let with_count = |AnswerCount { first_line, runs }: &AnswerCount| {
        format!("`{}` in {}", escape_lines(first_line), count(*runs as usize, "run"))
    };
    match &coverage.answers[..] {
        _ if coverage.different_answers == 0 => None,
        [only] if coverage.different_answers == 1 => {
            Some(format!("always `{}`", escape_lines(&only.first_line)))
        }
        listed if listed.len() as u64 == coverage.different_answers => {
            Some(listed.iter().map(with_count).collect::<Vec<_>>().join(", "))
        }
        [] => Some(format!("{} different", coverage.different_answers)),
        listed => {
            let starts: Vec<_> = listed.iter().map(with_count).collect();
            let different = coverage.different_answers;
            Some(format!("{different} different, starting with {}", starts.join(", ")))
        }
    }
}

fn untried(coverage: &Coverage) -> Option<String> {
    let limits = [
        coverage.max_length.map(|length| format!("lengths above {length}")),
        coverage.max_value.map(|value| format!("values beyond {value}")),
        coverage.max_tests.map(|tests| format!("more than {}", count(tests as usize, "test"))),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    if limits.is_empty() {
        return None;
    }
    Some(format!("{}: the brute force cannot bear them", limits.join(", ")))
}
