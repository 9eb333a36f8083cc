//! Adds up one solution's results by its problem's subtasks.

use std::collections::HashMap;

use anyhow::Result;

use crate::event::CaseResult;
use crate::judge::{Session, custom_grader};
use crate::message::fault_at;
use crate::scoring::{self, CaseScore, Grade};
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// Returns `None` if the problem's cases are not in groups.
pub fn grade(
    session: &Session,
    problem: &Problem,
    results: &[CaseResult],
) -> Result<Option<Grade>> {
    let Some(grading) = &problem.grading else { return Ok(None) };
    let mut scores = HashMap::new();
    for result in results {
        // A verdict on the whole solution, such as a compile error, counts for every case.
        let cases = match &result.case {
            Some(case) => std::slice::from_ref(case),
            None => &problem.cases,
        };
        let score = CaseScore { verdict: result.verdict, score: result.checker_score };
        for case in cases {
            scores.insert(case.name.as_str(), score);
        }
    }
    let custom =
        |flags: &[String], members: &[_]| run_custom_grader(session, problem, flags, members);
    scoring::grade(&grading.root, &scores, &custom).map(Some)
}

fn run_custom_grader(
    session: &Session,
    problem: &Problem,
    flags: &[String],
    members: &[(Verdict, f64)],
) -> Result<(Verdict, f64)> {
    let grader = problem.package.as_ref().and_then(|package| package.custom_grader.as_ref());
    let Some(grader) = grader else {
        let cause = "a group calls for a custom grader, but there is none";
        return Err(fault_at(&problem.folder, cause, "put it in graders/"));
    };
    custom_grader::run(&session.builder, problem, grader, flags, members)
}
