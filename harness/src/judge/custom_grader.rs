//! A Kattis package's own program for adding a group up.

use anyhow::Result;

use super::{Data, HelperCall};
use crate::compile::Builder;
use crate::message::{clip, fault_at, text_of};
use crate::process::{self, Limits};
use crate::source::Source;
use crate::verdict::Verdict::{self, *};
use crate::workspace::Problem;

const NAMES: [(&str, Verdict); 7] = [
    ("AC", Accepted),
    ("WA", WrongAnswer),
    ("TLE", TimeLimit),
    ("RTE", RuntimeError),
    ("RTE", MemoryLimit),
    ("RTE", OutputLimit),
    ("JE", JudgeError),
];

/// It reads a verdict and a score on each line, and prints one such line.
pub fn run(
    builder: &Builder,
    problem: &Problem,
    grader: &Source,
    flags: &[String],
    members: &[(Verdict, f64)],
) -> Result<(Verdict, f64)> {
    let name_of = |wanted| {
        NAMES.iter().find(|(_, verdict)| *verdict == wanted).map_or("WA", |(name, _)| name)
    };
    let input: String =
        members.iter().map(|(verdict, score)| format!("{} {score}\n", name_of(*verdict))).collect();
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
    let result = output.trim().split_once(char::is_whitespace).and_then(|(name, score)| {
        let (_, verdict) = NAMES.iter().find(|(known, _)| *known == name)?;
        Some((*verdict, score.trim().parse().ok().filter(|score: &f64| score.is_finite())?))
    });
    result.ok_or_else(|| {
        fault_at(
            &grader.path,
            format!("printed `{}`", clip(output.trim(), 60)),
            "it has to print a line such as `AC 30`",
        )
    })
}
