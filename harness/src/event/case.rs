//! The result of one solution on one case.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::json::as_milliseconds;
use super::{Evidence, Score, Subject};
use crate::case::Case;
use crate::message::Diagnostic;
use crate::process::Usage;
use crate::verdict::{Status, Verdict};

/// A verdict with its reason. It serialises to one entry of the JSON report's `results`.
#[derive(Clone)]
pub struct CaseResult {
    pub subject: Subject,
    /// The case is absent if the verdict is on the whole solution, as a compile error is.
    pub case: Option<Case>,
    pub verdict: Verdict,
    pub message: Diagnostic,
    /// The score that a checker gave, if one did.
    pub checker_score: Option<f64>,
    /// The usage is absent if the solution did not run.
    pub usage: Option<Usage>,
    /// The result is that of an earlier run, under the same conditions.
    pub cached: bool,
    /// The case passes with any output, so the user has to look at what was printed.
    pub is_unjudged: bool,
    pub evidence: Option<Arc<Evidence>>,
    /// A later event brings the failing test within the input, and [`super::Results`] puts it here.
    pub subtest: Option<Arc<Subtest>>,
    /// A later event brings the likely cause, too.
    pub likely_cause: Option<String>,
}

/// One of the tests in an input that starts with their number.
#[derive(Clone, Serialize)]
pub struct Subtest {
    /// The test's position, counted from 1.
    #[serde(rename = "subtest")]
    pub number: usize,
    pub total: usize,
    /// The line of the case's input on which the test starts.
    pub line: usize,
    /// The test's lines. If its end is not known, they run on to the end of the case.
    #[serde(skip)]
    pub input: Vec<u8>,
    #[serde(skip)]
    pub has_known_end: bool,
    /// The test's part of the answer, if it is clear where that ends.
    #[serde(skip)]
    pub expected: Option<Vec<u8>>,
    #[serde(skip)]
    pub got: Vec<u8>,
    /// The solution gets the test right when it is the only one, so earlier tests disturb it.
    pub passes_alone: bool,
}

impl CaseResult {
    /// A result that no run of the solution stands behind.
    pub fn new(subject: &Subject, verdict: Verdict, message: impl Into<Diagnostic>) -> Self {
        Self {
            subject: subject.clone(),
            case: None,
            verdict,
            message: message.into(),
            checker_score: None,
            usage: None,
            cached: false,
            is_unjudged: false,
            evidence: None,
            subtest: None,
            likely_cause: None,
        }
    }

    /// The result when the problem's files or the harness have failed.
    pub fn judge_error(subject: &Subject, error: &anyhow::Error) -> Self {
        Self::new(subject, Verdict::JudgeError, error)
    }

    /// The same result, for this case.
    pub fn on(self, case: &Case) -> Self {
        Self { case: Some(case.clone()), ..self }
    }

    pub fn case_name(&self) -> Option<&str> {
        self.case.as_ref().map(|case| case.name.as_str())
    }

    pub fn status(&self) -> Status {
        self.verdict.status(self.subject.allows_unchecked)
    }

    /// The checker's score or else, in a problem that gives points, 1 for a pass and 0 for a failure.
    fn score(&self) -> Option<f64> {
        if self.checker_score.is_none() && self.subject.has_points && self.case.is_some() {
            return Some(f64::from(self.verdict == Verdict::Accepted));
        }
        self.checker_score
    }
}

impl Serialize for CaseResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(flatten)]
            subject: &'a Subject,
            case: Option<&'a str>,
            verdict: Verdict,
            cpu_ms: f64,
            wall_ms: f64,
            memory_kib: u64,
            cached: bool,
            message: String,
            group: Option<&'a str>,
            likely_cause: Option<&'a str>,
            subtest: Option<usize>,
            score: Score,
        }

        let usage = self.usage.unwrap_or_default();
        let fields = Fields {
            subject: &self.subject,
            case: self.case_name(),
            verdict: self.verdict,
            cpu_ms: as_milliseconds(usage.cpu),
            wall_ms: as_milliseconds(usage.wall),
            memory_kib: usage.memory.as_kib(),
            cached: self.cached,
            message: self.message.to_string(),
            group: self.case.as_ref().and_then(|case| case.options.group.as_deref()),
            likely_cause: self.likely_cause.as_deref(),
            subtest: self.subtest.as_ref().map(|subtest| subtest.number),
            score: Score(self.score()),
        };
        fields.serialize(serializer)
    }
}
