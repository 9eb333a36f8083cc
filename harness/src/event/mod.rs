//! What a flow tells its front end.
//!
//! Testing, watching, stress testing, profiling, verifying, adding and submitting print nothing.
//! Each sends [`Event`]s to a sink as things happen, and every report is made from those alone.
//!
//! An event serialises to one line of `--format jsonl`, which scripts rely on: kinds and fields may
//! be added, but never changed or removed. `docs/events.md` lists them, and a test checks that page.

mod case;
mod evidence;
mod json;
mod notice;
mod profile;
mod results;
mod solution;
mod stress;
mod submit;
mod verify;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::case::Case;
use crate::message::Diagnostic;
use crate::process::Cancel;
use crate::verdict::Status;
pub use case::{CaseResult, Subtest};
pub use evidence::{Evidence, KeptFiles, Mismatch, Preview};
pub use json::Score;
pub use notice::{Notice, NoticeKind};
pub use profile::{HotLine, ProfileSummary};
pub use results::{Detail, Results};
pub use solution::{GroupScore, Ranking, SolutionResult, Subject};
pub use stress::{
    AnswerCount, Coverage, Growth, GrowthPoint, SearchSummary, StressFailure, StressGoal, Trend,
    ValueRange,
};
pub use submit::{Handover, NextStep, OnlineVerdict, SubmissionSummary, Upload, Withdrawal};
pub use verify::{Check, ExampleCheck, FileKind, Tally, Unexpected, WrongFile};

/// One thing that has happened.
#[derive(Clone, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// An error, a warning, a note, a compile error or a likely cause.
    Diagnostic(Notice),
    /// Something slow has begun, which has no event of its own.
    Progress {
        message: String,
    },
    /// The flow is over. No event follows this one.
    Finished {
        #[serde(rename = "exit_code", serialize_with = "json::exit_code")]
        status: Status,
    },

    BuildStarted(Subject),
    BuildFinished {
        #[serde(flatten)]
        subject: Subject,
        succeeded: bool,
        /// What the compiler said about a build that succeeded.
        warnings: String,
    },

    /// A round of testing has begun. `watch` has one after each save.
    TestingStarted {
        problems: Vec<String>,
        #[serde(skip)]
        detail: Detail,
    },
    /// A problem was selected, but has no solution.
    ProblemUnsolved {
        problem: String,
    },
    /// A solution is built, and this many of its cases will each get a [`Event::CaseFinished`].
    CasesQueued {
        #[serde(flatten)]
        subject: Subject,
        cases: usize,
    },
    CaseStarted {
        #[serde(flatten)]
        subject: Subject,
        case: String,
    },
    CaseFinished(Box<CaseResult>),
    SolutionFinished(Box<SolutionResult>),
    /// The failing test within a case that holds several has been found.
    SubtestFound {
        #[serde(flatten)]
        subject: Subject,
        case: String,
        #[serde(flatten)]
        subtest: Subtest,
    },
    /// A solution of a heuristic problem has been compared with the others.
    SolutionRanked {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        ranking: Ranking,
    },
    /// Every verdict of the round is known. Only likely causes are still to come.
    JudgingFinished {
        #[serde(rename = "elapsed_ms", serialize_with = "json::milliseconds")]
        elapsed: Duration,
        interrupted: bool,
    },
    /// The round is over.
    TestingFinished {
        #[serde(rename = "exit_code", serialize_with = "json::exit_code")]
        status: Status,
    },

    /// `watch` has nothing to test, and is waiting for a save.
    Watching {
        port: Option<u16>,
    },
    /// The solution that `watch` would follow is still its template.
    ProblemNotStarted {
        problem: String,
    },
    /// These problems have lost their last solution.
    ProblemsGone {
        problems: Vec<String>,
    },
    ProblemReceived(Arrival),

    SearchStarted {
        #[serde(flatten)]
        subject: Subject,
        seed: u64,
        goal: StressGoal,
    },
    SearchProgress {
        runs: u64,
        #[serde(rename = "elapsed_ms", serialize_with = "json::milliseconds")]
        elapsed: Duration,
    },
    /// The smallest failing input so far has this size.
    Shrinking {
        bytes: usize,
    },
    GrowthMeasured(Box<Growth>),
    SearchFinished(Box<SearchSummary>),

    /// A case has been saved among the user's files.
    CaseAdded {
        problem: String,
        case: String,
        #[serde(serialize_with = "json::path")]
        input: PathBuf,
        #[serde(serialize_with = "json::optional_path")]
        answer: Option<PathBuf>,
    },
    /// A solution's own output is about to become an answer.
    OutputTaken {
        #[serde(rename = "start", serialize_with = "json::preview")]
        output: Preview,
    },
    /// A solution failed on an input that is no case.
    RunFailed {
        #[serde(flatten)]
        result: Box<CaseResult>,
        /// The file that holds the input, if there is one.
        #[serde(serialize_with = "json::optional_path")]
        input: Option<PathBuf>,
    },

    /// A run has been sampled, and this is where its time went.
    ProfileFinished(Box<ProfileSummary>),

    VerifyingStarted {
        problem: String,
    },
    CheckFinished {
        /// The status is absent if the check neither passes nor fails.
        #[serde(serialize_with = "json::check_status")]
        status: Option<Status>,
        #[serde(flatten)]
        check: Check,
    },

    /// The file has been checked, and this is where it would go.
    SubmissionReady(Box<SubmissionSummary>),
    /// The file is waiting for the browser extension, which asks for it on this port.
    SubmissionOffered {
        port: u16,
    },
    /// The extension has the file, and submits it to the problem on this page.
    SubmissionCollected {
        page: String,
    },
    /// The extension has not got the file, and never will. A warning follows that says why.
    SubmissionWithdrawn {
        reason: Withdrawal,
    },
    /// The online judge has taken the file.
    Submitted {
        link: String,
    },
    OnlineVerdict(OnlineVerdict),
    /// The online judge has rejected the solution, and these flows may find out why.
    NextSteps {
        #[serde(flatten)]
        subject: Subject,
        steps: Vec<NextStep>,
    },
    /// The file has gone to the clipboard, for the user to paste into the judge's page.
    HandedOver(Handover),
    /// The output is ready for the user to upload.
    UploadReady(Upload),
}

impl Event {
    pub fn case_added(problem: &str, case: &Case) -> Self {
        Self::CaseAdded {
            problem: problem.to_owned(),
            case: case.name.clone(),
            input: case.input.clone(),
            answer: case.answer.clone(),
        }
    }
}

/// A problem that has come from Competitive Companion or from CPH.
#[derive(Clone, Serialize)]
pub struct Arrival {
    #[serde(rename = "problem")]
    pub id: String,
    /// The problem had been received before, and was left as it is.
    #[serde(rename = "known")]
    pub is_known: bool,
    pub samples: usize,
    /// The solution that was started for it.
    #[serde(serialize_with = "json::optional_path")]
    pub solution: Option<PathBuf>,
    pub notes: Vec<String>,
}

/// Where a flow sends its events. Any of the flow's threads may do so at any time.
#[derive(Clone)]
pub struct Events(Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub fn new(receive: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(receive))
    }

    /// A sink for work that the user did not ask for, and is not told of.
    pub fn ignored() -> Self {
        Self::new(drop)
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }

    pub fn error(&self, message: impl Into<Diagnostic>) {
        self.send(Event::Diagnostic(Notice::new(NoticeKind::Error, message)));
    }

    pub fn warn(&self, message: impl Into<Diagnostic>) {
        self.send(Event::Diagnostic(Notice::new(NoticeKind::Warning, message)));
    }

    pub fn warn_of_each(&self, messages: &[String]) {
        for message in messages {
            self.warn(message);
        }
    }

    pub fn note(&self, message: impl Into<Diagnostic>) {
        self.send(Event::Diagnostic(Notice::new(NoticeKind::Note, message)));
    }

    pub fn progress(&self, message: impl Into<String>) {
        self.send(Event::Progress { message: message.into() });
    }

    /// Ends the stream with what a flow has returned. The error of a flow that was cancelled is
    /// most likely due to that, so it is not passed on.
    pub fn finish(&self, result: Result<Status>, cancel: &Cancel) -> Status {
        let status = match result {
            _ if cancel.is_set() => Status::Interrupted,
            Ok(status) => status,
            Err(error) => {
                self.error(&error);
                Status::Broken
            }
        };
        self.send(Event::Finished { status });
        status
    }
}
