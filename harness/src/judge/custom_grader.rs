//! Runs a Kattis package's own program for adding up the results of a group.
//!
//! The grader reads one line for each member of the group, with a verdict and a score such as
//! `AC 30`. It prints one such line for the whole group.

use anyhow::Result;

use super::{Data, HelperCall};
use crate::compile::Builder;
use crate::message::{clip, fault_at, text_of};
use crate::process::{self, Limits};
use crate::source::Source;
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// Kattis's names for the verdicts. A name that occurs several times is read as its first verdict.
const NAMES: [(&str, Verdict); 7] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("RTE", Verdict::MemoryLimit),
    ("RTE", Verdict::OutputLimit),
    ("JE", Verdict::JudgeError),
];

/// Returns the verdict and the score that `grader` gives a group whose members have these.
pub fn run(
    builder: &Builder,
    problem: &Problem,
    grader: &Source,
    flags: &[String],
    members: &[(Verdict, f64)],
) -> Result<(Verdict, f64)> {
    let mut input = String::new();
    for &(verdict, score) in members {
        input += &format!("{} {score}\n", name_of(verdict));
    }

    let program = builder.build_helper(grader)?;
    let stdout = process::anonymous_file()?;
    let limits = Limits::for_helper(problem.settings.judging.helper_time_limit);
    let call = HelperCall {
        input: Some(Data::Bytes(input.as_bytes())),
        output: Some(&stdout),
        ..HelperCall::new(&program, flags, limits)
    };
    let run = call.run(builder)?;
    if !run.succeeded() {
        return Err(run.failure_of(&grader.path));
    }

    let output = text_of(Data::Open(&stdout).to_vec()?);
    let line = output.trim();
    parse_result(line).ok_or_else(|| {
        let cause = format!("printed `{}`", clip(line, 60));
        fault_at(&grader.path, cause, "it has to print a line such as `AC 30`")
    })
}

/// Kattis's name for a verdict. A verdict that Kattis does not have counts as `WA`.
fn name_of(verdict: Verdict) -> &'static str {
    match NAMES.iter().find(|(_, known)| *known == verdict) {
        Some((name, _)) => name,
        None => "WA",
    }
}

/// Reads a line such as `AC 30`.
fn parse_result(line: &str) -> Option<(Verdict, f64)> {
    let (name, score) = line.split_once(char::is_whitespace)?;
    let (_, verdict) = NAMES.iter().find(|(known, _)| *known == name)?;
    let score: f64 = score.trim().parse().ok()?;
    score.is_finite().then_some((*verdict, score))
}
