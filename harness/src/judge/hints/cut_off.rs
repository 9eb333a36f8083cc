//! Recognises a test that was copied from a judge's page, which shows only the start of a long one.
//!
//! Such a text ends with `...`. So do many whole ones, since a dot is the usual empty cell of a grid.

use crate::judge::Data;
use crate::units::Bytes;

/// No page shows more of a test than this.
const LARGEST_SHOWN: Bytes = Bytes::kib(64);
/// Codeforces shows 255 or 511 bytes of a test, and a copy of those may lack their carriage returns.
const LEAST_SHOWN: usize = 170;

/// What to do about a case that is cut off.
pub const CURE: &str =
    "get the whole test from the judge, or keep only the tests that are complete";

/// Says which of a case's texts looks cut off, if one does.
pub fn observation(input: Data, answer: Option<Data>) -> Option<String> {
    let which = match (is_cut_off(input), answer.is_some_and(is_cut_off)) {
        (true, true) => "the input and the answer end",
        (true, false) => "the input ends",
        (false, true) => "the answer ends",
        (false, false) => return None,
    };
    Some(format!("{which} with \"...\", so the judge's page seems to have cut off this test"))
}

fn is_cut_off(data: Data) -> bool {
    data.size().is_ok_and(|size| size <= LARGEST_SHOWN)
        && data.to_vec().is_ok_and(|text| ends_with_ellipsis(&String::from_utf8_lossy(&text)))
}

/// Whether a text ends with dots that are no part of its data.
fn ends_with_ellipsis(text: &str) -> bool {
    let text = text.trim_end();
    let Some(kept) = text.strip_suffix("...").or_else(|| text.strip_suffix('…')) else {
        return false;
    };
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let is_long = text.len() >= LEAST_SHOWN;
    if has_dots_as_data(kept) {
        return is_long && has_uneven_last_row(&lines);
    }
    let ends_in_number = kept.trim_end().ends_with(|c: char| c.is_ascii_digit() || c == '-');
    let is_all_numbers = kept.split_whitespace().all(|word| word.parse::<f64>().is_ok());
    match lines[..] {
        // Among many lines of numbers, a 3 is hardly the length of a string.
        [_, _, _, .., "..."] if is_all_numbers => true,
        [.., before, last] => !could_be_row(before, last),
        // A short line of its own may well be prose.
        _ => is_long || ends_in_number,
    }
}

/// Whether the text has a dot that is not the point of a number.
fn has_dots_as_data(text: &str) -> bool {
    text.match_indices('.').any(|(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_digit()))
}

/// Whether `last` is a string whose length the line before it states, or has too.
fn could_be_row(before: &str, last: &str) -> bool {
    let length = last.chars().count();
    let is_like_row_before =
        before.chars().count() == length && before.parse::<f64>().is_err() && !before.contains(' ');
    let is_stated = before.split(' ').any(|word| word.parse() == Ok(length));
    let has_digits = last.contains(|c: char| c.is_ascii_digit());
    !last.contains(' ') && (is_like_row_before || (is_stated && !has_digits))
}

/// Whether the text ends in a grid, whose last row is not as long as the others.
fn has_uneven_last_row(lines: &[&str]) -> bool {
    let [.., first, second, last] = lines else { return false };
    first.len() == second.len() && last.len() != second.len() && second.contains('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_that_are_data_are_told_from_a_cut() {
        let grid = "#..#.#..#.\n".repeat(40);
        let table = [
            ("10000\n1 2\n3 4\n7 ...\n", true),
            ("3\n7\n11\n1...", true),
            ("500\n1 2\n3 4\n...\n", true),
            ("200000\n0.5 1.25 3....", true),
            ("100000\nabcabcab...", true),
            ("YES\nNO\nYES\nY…\n", true),
            ("5 4 3 2 1...", true),
            (&format!("{grid}#..#..."), true),
            (&format!("{grid}#..#.#...."), false),
            ("1 3\n...\n", false),
            ("2 4\n####\n#...\n", false),
            ("2\n.#\n.....\n", false),
            ("5\nab...\n", false),
            ("Loading...\n", false),
            ("...\n", false),
            ("1 2\n", false),
        ];
        for (text, expected) in table {
            assert_eq!(ends_with_ellipsis(text), expected, "{text}");
        }
    }
}
