//! Recognises a grid of a fixed size, which no number in the input counts.

use super::Reach;
use super::layout::SampleLine;
use super::values::{self, min_max, range};

/// Returns the text of a shape, if all the samples have the same numbers of rows and columns.
pub fn fixed_grid(samples: &[Vec<SampleLine>], reach: Reach) -> Option<String> {
    let rows = samples.first()?.len();
    let width = samples[0].first()?.len();
    let mut lines = samples.iter().flatten();
    if samples.iter().any(|sample| sample.len() != rows) || lines.any(|line| line.len() != width) {
        return None;
    }
    let words: Vec<_> = samples.iter().flatten().flatten().copied().collect();
    let length = words.first()?.chars().count();
    let row = match values::integers(&words) {
        Some(numbers) if width > 1 => {
            let (least, greatest) = min_max(numbers.into_iter());
            let (low, high) = reach.values(least, greatest);
            format!("[{}; {width}]", range(low, high))
        }
        // Words of unequal lengths fail the check of the shape against the samples.
        _ if width == 1 && length > 1 => values::string(&words, &length.to_string(), reach),
        _ => return None,
    };
    Some(format!("repeat {rows} {{ {row} }}\n"))
}
