//! What a test run found.

use std::path::PathBuf;
use std::time::Duration;

use super::standings::Standing;
use super::{Evidence, Outcome};
use crate::case::Case;
use crate::message::Diagnostic;
use crate::process::Usage;
use crate::scoring::Grade;
use crate::source::Source;
use crate::verdict::{Status, Verdict};
use crate::workspace::Problem;

#[derive(Default)]
pub struct Results<'a> {
    pub solutions: Vec<SolutionResult<'a>>,
    pub unsolved: Vec<&'a str>,
    pub warnings: Vec<String>,
    pub elapsed: Duration,
    pub is_interrupted: bool,
}

/// One solution's results, or the failure of a problem that could not be read.
#[derive(Default)]
pub struct SolutionResult<'a> {
    pub problem: &'a str,
    pub solution: Option<PathBuf>,
    /// Absent if the problem could not be read.
    pub subject: Option<(&'a Problem, &'a Source)>,
    /// The shortest filter that selects it, and how reports name it.
    pub label: String,
    pub results: Vec<CaseResult<'a>>,
    /// Cases that `--fail-fast` or Ctrl-C left out.
    pub not_run: usize,
    pub allow_unchecked: bool,
    pub likely_cause: Option<String>,
    /// What the compiler said about a build that succeeded.
    pub compiler_warnings: String,
    /// If the problem's cases are in groups.
    pub grade: Option<Grade>,
    /// If its scores have no maximum.
    pub standing: Option<Standing>,
}

#[derive(Clone)]
pub struct CaseResult<'a> {
    /// Absent where no case ran, as for a compile error.
    pub case: Option<&'a Case>,
    pub verdict: Verdict,
    pub message: Diagnostic,
    /// If a checker gave one.
    pub score: Option<f64>,
    pub usage: Option<Usage>,
    pub cached: bool,
    /// It passed with any output, so the user has to look at that.
    pub is_unjudged: bool,
    pub evidence: Option<Box<Evidence>>,
}

impl<'a> CaseResult<'a> {
    pub fn unmeasured(
        case: Option<&'a Case>,
        verdict: Verdict,
        message: impl Into<Diagnostic>,
    ) -> Self {
        Self {
            case,
            verdict,
            message: message.into(),
            score: None,
            usage: None,
            is_unjudged: false,
            cached: false,
            evidence: None,
        }
    }

    pub fn broken(case: Option<&'a Case>, error: &anyhow::Error) -> Self {
        Self::unmeasured(case, Verdict::JudgeError, error)
    }

    pub fn of(case: &'a Case, outcome: Outcome) -> Self {
        let Outcome { verdict, message, score, run, evidence, is_unjudged, .. } = outcome;
        let has_any = !evidence.stderr.is_empty()
            || !evidence.transcript.is_empty()
            || evidence.input.is_some()
            || evidence.kept.output.is_some();
        let evidence = has_any.then(|| Box::new(evidence));
        Self {
            case: Some(case),
            verdict,
            message,
            score,
            usage: Some(run.usage),
            is_unjudged,
            cached: false,
            evidence,
        }
    }
}

impl<'a> SolutionResult<'a> {
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult<'a>> {
        self.results.iter().filter(|result| result.verdict != Verdict::Accepted)
    }

    /// Its grade, if that is in points.
    pub fn points(&self) -> Option<&Grade> {
        self.grade.as_ref().filter(|_| {
            self.subject.is_some_and(|(problem, _)| {
                problem.grading.as_ref().is_some_and(|grading| grading.has_points)
            })
        })
    }

    pub fn first_suspect(&self) -> Option<&CaseResult<'a>> {
        self.results.iter().find(|result| result.verdict.may_have_cause())
    }

    /// That of the first failure, but a real failure goes before a case that was merely unchecked.
    /// `None` if it was cut short before any.
    pub fn verdict(&self) -> Option<Verdict> {
        let failure = self
            .failures()
            .map(|result| result.verdict)
            .min_by_key(|verdict| matches!(verdict, Verdict::PartlyCorrect | Verdict::Unchecked));
        let shortfall =
            self.points().filter(|grade| grade.is_short()).map(|_| Verdict::PartlyCorrect);
        failure.or(shortfall).or((self.not_run == 0).then_some(Verdict::Accepted))
    }

    pub fn status(&self) -> Status {
        let statuses =
            self.results.iter().map(|result| result.verdict.status(self.allow_unchecked));
        let is_short =
            self.points().is_some_and(Grade::is_short) && self.failures().next().is_none();
        statuses
            .chain((self.not_run > 0 || is_short).then_some(Status::Failed))
            .max()
            .unwrap_or(Status::Passed)
    }
}

impl Results<'_> {
    pub fn status(&self) -> Status {
        self.solutions.iter().map(SolutionResult::status).max().unwrap_or(Status::Passed)
    }
}
