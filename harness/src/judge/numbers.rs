//! Finds the score in what a checker printed or wrote.

use std::fs::File;
use std::io::{Read, Seek};

use crate::message::text_of;
use crate::process::Exit;
use crate::scoring::CheckerScore;

/// What testlib's `_pc(n)` prints before its percentage.
pub const PARTLY_CORRECT: &str = "partially correct";
/// What testlib's `quitp` prints before its points.
pub const POINTS: &str = "points ";
/// The exit code of testlib's `quitp`.
const POINTS_CODE: i32 = 7;
/// How many bytes at the start of a file are searched for its score.
const BYTES_SEARCHED: u64 = 400;

/// The score that a testlib checker gave. It is the last thing that testlib prints, but the
/// checker's other output may run into it on the same line.
pub fn testlib_score(stderr: &str, exit: Exit) -> Option<CheckerScore> {
    let Exit::Code(code) = exit else { return None };
    stderr.lines().rev().find_map(|line| testlib_score_in_line(line, code))
}

/// The first score on a line that agrees with the exit code.
fn testlib_score_in_line(line: &str, code: i32) -> Option<CheckerScore> {
    for rest in line.split(PARTLY_CORRECT).skip(1) {
        if let Some(percent) = percent_in_brackets(rest)
            && is_code_for_percent(code, percent)
        {
            return Some(CheckerScore::Share(f64::from(percent) / 100.0));
        }
    }
    if code != POINTS_CODE {
        return None;
    }
    line.split(POINTS).skip(1).find_map(leading_number).map(CheckerScore::Points)
}

/// Reads the 30 in a text that starts with ` (30)`.
fn percent_in_brackets(text: &str) -> Option<i32> {
    let digits = text.strip_prefix(" (")?.split(')').next()?;
    digits.parse().ok()
}

/// Whether `_pc(percent)` can exit with this code. It exits with the percentage or with 50 more, so
/// its code alone can look like any other verdict.
fn is_code_for_percent(code: i32, percent: i32) -> bool {
    matches!(code.wrapping_sub(percent) % 256, 0 | 50)
}

/// Whether a testlib checker that gave no readable score meant to give one.
pub fn claims_partial_score(message: &str, exit: Exit) -> bool {
    exit == Exit::Code(POINTS_CODE) || message.lines().any(|line| line.starts_with(PARTLY_CORRECT))
}

/// The score in a line such as `Score = 12`, which AtCoder's tools print. The last such line
/// counts, since an interactor's stderr may hold the solution's.
pub fn atcoder_score(stderr: &str) -> Option<CheckerScore> {
    stderr.lines().rev().find_map(atcoder_score_in_line)
}

fn atcoder_score_in_line(line: &str) -> Option<CheckerScore> {
    let (name, value) = line.split_once('=')?;
    if !name.trim().eq_ignore_ascii_case("score") {
        return None;
    }
    let without_separators = value.replace([',', '_'], "");
    leading_number(&without_separators).map(CheckerScore::Points)
}

/// The number that a file starts with.
pub fn first_in_file(mut file: File) -> Option<f64> {
    file.rewind().ok()?;
    let mut start = Vec::new();
    file.take(BYTES_SEARCHED).read_to_end(&mut start).ok()?;
    leading_number(&text_of(start))
}

fn leading_number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::{CheckerScore::*, *};

    #[test]
    fn testlibs_score_is_found_after_other_output() {
        for (stderr, code, expected) in [
            ("partially correct (0) nothing", 0, Some(Share(0.0))),
            ("debugging...partially correct (1) \n", 1, Some(Share(0.01))),
            ("partially correct (7) points 3", 7, Some(Share(0.07))),
            ("partially correct (30)", 80, Some(Share(0.3))),
            ("points 9\npoints 2.5 as points 4 are missing\n", 7, Some(Points(2.5))),
            ("ok points 3, not partially correct (5)", 0, None),
        ] {
            assert_eq!(testlib_score(stderr, Exit::Code(code)), expected, "{stderr}");
        }
    }
}
