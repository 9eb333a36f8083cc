//! Rules on an output by comparing it with the answer, for a problem that has no checker.

use std::io::Read;

use anyhow::Result;

use super::Data;
use super::checking::PassResult;
use super::data::compare_data;
use super::mismatch::{self, Side};
use crate::compare::unordered::{self, Surplus};
use crate::compare::{Comparison, Mode, Rules, compare};
use crate::message::{clip, fault, text_of};
use crate::units::Bytes;
use crate::verdict::{Ruling, Verdict};

/// The largest text whose lines may come in any order. Both texts have to be held in memory.
const LARGEST_UNORDERED: Bytes = Bytes::mib(256);

/// Compares an output with the case's answer, in the way that the rules say.
pub fn check(answer: Option<Data>, output: Data, rules: &Rules) -> Result<PassResult> {
    if rules.mode == Mode::None {
        return Ok(Ruling::new(Verdict::Accepted, "its output is not compared").into());
    }
    let Some(answer) = answer else {
        return Ok(Ruling::new(Verdict::Unchecked, "there is no answer to compare with").into());
    };
    match rules.mode {
        Mode::Unordered | Mode::UnorderedRows => Ok(in_any_order(answer, output, rules)?.into()),
        _ => in_order(answer, output, rules),
    }
}

fn in_order(answer: Data, output: Data, rules: &Rules) -> Result<PassResult> {
    match compare_data(answer, output, rules)? {
        Comparison::Equal { ignored_trailing_blanks } => {
            let remark = if ignored_trailing_blanks {
                "passes only because trailing blanks are ignored"
            } else {
                ""
            };
            Ok(Ruling::new(Verdict::Accepted, remark).into())
        }
        Comparison::Different { expected_at, got_at } => {
            if rules.mode == Mode::Exact && lacks_only_added_newline(answer, output, rules)? {
                return Ok(Ruling::new(Verdict::Accepted, "").into());
            }
            let answer = Side { text: answer, differs_at: expected_at };
            let output = Side { text: output, differs_at: got_at };
            let mismatch = mismatch::describe(answer, output, rules)?;
            let ruling = Ruling::new(Verdict::WrongAnswer, mismatch.difference.to_string());
            Ok(PassResult { mismatch: Some(mismatch), ..ruling.into() })
        }
    }
}

/// Whether the output ends without a newline just as the answer's file does, and is right otherwise.
/// The clean form of the answer has that newline, which must not fail a copy of the file.
fn lacks_only_added_newline(answer: Data, output: Data, rules: &Rules) -> Result<bool> {
    if !answer.has_added_newline()? {
        return Ok(false);
    }
    let (expected, size) = answer.read()?;
    let ended = output.reader()?.chain(&b"\n"[..]);
    Ok(compare(expected, ended, rules, size.0)?.is_equal())
}

fn in_any_order(answer: Data, output: Data, rules: &Rules) -> Result<Ruling> {
    if answer.size()?.max(output.size()?) > LARGEST_UNORDERED {
        let cause = format!("lines can be put in order only in up to {LARGEST_UNORDERED}");
        return Err(fault(cause, "write a checker"));
    }
    let expected = answer.to_vec()?;
    let got = output.to_vec()?;
    let (line, complaint) = match unordered::surplus(&expected, &got, rules) {
        None => return Ok(Ruling::new(Verdict::Accepted, "")),
        Some(Surplus::Expected(line)) => (line, "is missing, or printed too seldom"),
        Some(Surplus::Got(line)) => (line, "is not expected, or printed too often"),
    };
    // The line may be huge, so only its start is turned into text.
    let start = text_of(&line[..line.len().min(400)]);
    let cause = format!("the line `{}` {complaint}", clip(&start, 60));
    Ok(Ruling::new(Verdict::WrongAnswer, cause))
}
