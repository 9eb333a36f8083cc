//! The usual ways in which a test says how many lines it has.

use std::collections::BTreeSet;

/// Only the first few numbers of a line count lines.
const COUNTING_NUMBERS: usize = 4;
const MOST_FIXED_LINES: usize = 6;

type Lines<'a> = &'a dyn Fn(usize) -> Option<&'a [u8]>;

/// So many lines, and as many more as the numbers at these places on the first of them.
#[derive(Clone)]
struct Part {
    fixed: usize,
    counted_by: Vec<usize>,
}

/// For each layout under which the lines make exactly `tests` tests: where each ends, after a 0.
pub fn fitting(line: Lines, lines: usize, tests: usize) -> Vec<Vec<usize>> {
    let singles = || (0..COUNTING_NUMBERS).map(|place| vec![place]);
    let pairs = (0..COUNTING_NUMBERS).flat_map(|a| (a..COUNTING_NUMBERS).map(move |b| vec![a, b]));
    let counts: Vec<_> = [Vec::new()].into_iter().chain(singles()).chain(pairs).collect();
    let parts = counts.iter().flat_map(|counted_by| {
        (0..=MOST_FIXED_LINES).map(|fixed| Part { fixed, counted_by: counted_by.clone() })
    });
    // Queries often follow, under a number of their own.
    let queries = Part { fixed: 1, counted_by: vec![0] };
    let layouts = parts.flat_map(|part| [vec![part.clone()], vec![part, queries.clone()]]);
    let even = vec![Part { fixed: lines / tests, counted_by: Vec::new() }];

    let ends_under = |layout: Vec<Part>| {
        let mut ends = vec![0];
        for test in 0..tests {
            ends.push(layout.iter().try_fold(ends[test], |start, part| {
                part.end(line, start).filter(|&end| end > start && end <= lines)
            })?);
        }
        (ends[tests] == lines).then_some(ends)
    };
    let found: BTreeSet<_> = layouts.chain([even]).filter_map(ends_under).collect();
    found.into_iter().collect()
}

impl Part {
    fn end(&self, line: Lines, start: usize) -> Option<usize> {
        let words = line(start)?.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let number = |place| str::from_utf8(words.clone().nth(place)?).ok()?.parse::<usize>().ok();
        self.counted_by
            .iter()
            .try_fold(start + self.fixed, |end, &place| end.checked_add(number(place)?))
    }
}
