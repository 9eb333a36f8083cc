//! Checks that each of a package's example submissions gets the verdict that the package expects.

use std::time::Duration;

use super::Verifier;
use crate::event::{Check, ExampleCheck, SolutionResult, Unexpected};
use crate::judge::schedule::{self, Options};
use crate::message::path_text;
use crate::package::{Example, Observed, Violation};
use crate::verdict::Verdict;

/// The examples' worst times, from which the margins of the time limit follow.
#[derive(Default)]
struct Times {
    accepted: Vec<Duration>,
    too_slow: Vec<Duration>,
}

impl Verifier<'_> {
    pub(super) fn check_examples(&mut self) {
        let Self { session, problem, .. } = *self;
        let limit = problem.settings.judging.time_limit;
        let mut times = Times::default();
        for example in problem.package.iter().flat_map(|package| &package.examples) {
            if session.is_cancelled() {
                break;
            }
            let source = &example.source;
            if !session.builder.can_build(&source.language) {
                let language = &source.language.name;
                let message = format!("{}: {language} is not installed", path_text(&source.path));
                self.send(Check::Skipped { message });
                continue;
            }
            let problems = [problem.with_solutions(vec![source.clone()]).into()];
            let results =
                schedule::judge(session, &problems, &Options::for_examples(), &session.events);
            let check = compare_with_expectation(example, &results[0]);
            times.add(example, &check, limit);
            self.send(Check::Example(Box::new(check)));
        }

        let slowest_accepted = times.accepted.into_iter().max();
        let fastest_too_slow = times.too_slow.into_iter().min();
        if slowest_accepted.is_some() || fastest_too_slow.is_some() {
            self.send(Check::Margin { limit, slowest_accepted, fastest_too_slow });
        }
    }
}

impl Times {
    fn add(&mut self, example: &Example, check: &ExampleCheck, limit: Duration) {
        let Some(worst_time) = check.worst_time else { return };
        let time = worst_time.div_f64(example.source.language.time_factor);
        let is_as_expected = check.unexpected.is_none();
        if check.verdict == Verdict::Accepted && is_as_expected {
            self.accepted.push(time);
        }
        // An example that exceeds the limit by waiting uses no CPU time that is worth comparing.
        let has_only_waited = is_as_expected && time < limit;
        if example.must_be_too_slow() && !has_only_waited {
            self.too_slow.push(time);
        }
    }
}

fn compare_with_expectation(example: &Example, solution: &SolutionResult) -> ExampleCheck {
    let mut observed = Vec::new();
    for result in &solution.results {
        let message = result.message.to_string();
        observed.push(Observed { case: result.case_name(), verdict: result.verdict, message });
    }
    let unexpected = match example.violation(&observed, solution.grade.as_ref()) {
        None => None,
        Some(Violation::Other(what)) => Some(Unexpected::Missing(what)),
        Some(Violation::ForbiddenVerdict(index)) => {
            let result = &solution.results[index];
            Some(Unexpected::Result {
                case: result.case_name().map(String::from),
                verdict: result.verdict,
                message: result.message.clone(),
            })
        }
    };
    let usages = solution.results.iter().filter_map(|result| result.usage);
    ExampleCheck {
        path: example.source.path.clone(),
        expectation: example.expectation.clone(),
        verdict: solution.verdict().unwrap_or(Verdict::Accepted),
        points: solution.points().cloned(),
        worst_time: usages.map(|usage| usage.cpu).max(),
        unexpected,
    }
}
