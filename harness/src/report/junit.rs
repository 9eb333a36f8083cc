//! The report for CI systems: a suite for each solution, and a test for each case.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::escape::escape_diagnostic;
use super::streams::print_notice;
use super::{Reporter, escape, escape_lines, escape_path, scores};
use crate::event::{CaseResult, Event, Notice, NoticeKind, Results, SolutionResult};
use crate::verdict::{Status, Verdict};

#[derive(Default)]
pub struct Junit {
    results: Results,
}

impl Reporter for Junit {
    fn receive(&mut self, event: Event) -> Result<()> {
        match event {
            // The solution's result holds the same words.
            Event::Diagnostic(Notice {
                kind: NoticeKind::CompileError | NoticeKind::JudgeError,
                ..
            }) => {}
            Event::Diagnostic(notice) => print_notice(notice),
            Event::TestingFinished { .. } => return self.print(),
            event => self.results.record(event),
        }
        Ok(())
    }
}

impl Junit {
    fn print(&self) -> Result<()> {
        let mut report = Report::new("judge");
        report.set_time(self.results.elapsed);
        report.add_test_suites(self.results.solutions.iter().map(test_suite));
        super::print(report.to_string()?.trim_end())
    }
}

fn test_suite(solution: &SolutionResult) -> TestSuite {
    let name = match &solution.subject.solution {
        Some(path) => escape_path(path),
        None => escape(&solution.subject.problem),
    };
    let mut suite = TestSuite::new(name);
    suite.add_test_cases(solution.results.iter().map(test_case));
    // No case shows this failure, so it gets a test of its own.
    if let Some(grade) = solution.points()
        && solution.lacks_only_points()
    {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(Verdict::PartlyCorrect.to_string());
        status.set_message(scores::points(grade));
        suite.add_test_case(TestCase::new("(score)", status));
    }
    if solution.not_run > 0 {
        let name = format!("{} not run", solution.not_run);
        suite.add_test_case(TestCase::new(name, TestCaseStatus::skipped()));
    }
    suite
}

fn test_case(result: &CaseResult) -> TestCase {
    let mut status = match result.status() {
        Status::Passed if result.verdict == Verdict::Accepted => TestCaseStatus::success(),
        Status::Passed => TestCaseStatus::skipped(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Broken | Status::Interrupted => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(result.verdict.to_string());
    status.set_message(escape(result.message.summary()));
    status.set_description(escape_diagnostic(&result.message));

    let mut case = TestCase::new(escape(result.case_name().unwrap_or("(build)")), status);
    case.set_classname(escape(&result.subject.label));
    case.set_time(result.usage.unwrap_or_default().wall);
    if let Some(evidence) = &result.evidence
        && !evidence.stderr.is_empty()
    {
        case.set_system_err(escape_lines(&evidence.stderr));
    }
    case
}
