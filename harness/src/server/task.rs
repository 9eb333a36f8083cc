//! What is known of a job that the user has started on a solution, such as a stress test.

use std::sync::mpsc::Sender;

use serde::{Deserialize, Serialize};

use super::note::Note;
use super::solution::Solution;
use crate::event::{
    Event, Growth, NextStep, NoticeKind, OnlineVerdict, ProfileSummary, SearchSummary,
    SubmissionSummary,
};
use crate::process::Cancel;
use crate::report::plain;
use crate::sys::Stamp;
use crate::units::{Bytes, count, time};
use crate::verdict::{Status, Verdict};

/// A task's log names only this many failing cases.
const MOST_FAILURES: usize = 3;

/// What can be done with a solution, besides testing it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Stress,
    StressMax,
    Profile,
    Submit,
    /// Build the solution for the editor's debugger.
    Debug,
}

/// Where the user has started a task. That is where its questions are put.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Panel,
    Editor,
}

/// One run of a job. It serialises to what the panel shows of it.
#[derive(Serialize)]
pub struct Task {
    pub job: Job,
    /// No other round or task of this process has the same number.
    pub number: u64,
    pub origin: Origin,
    pub is_running: bool,
    /// How the task ended. It has no outcome if it was stopped.
    pub outcome: Option<Outcome>,
    /// What the task is doing or, once it is over, what has come of it.
    pub headline: String,
    /// The time that a search has taken so far.
    pub seconds_spent: f64,
    /// The time after which a search ends, if it has one.
    pub seconds_allowed: Option<f64>,
    pub log: Vec<Note>,
    /// The verdict on this machine.
    pub verdict: Option<Verdict>,
    pub search: Option<SearchSummary>,
    pub growth: Option<Growth>,
    pub profile: Option<ProfileSummary>,
    pub submission: Option<SubmissionSummary>,
    /// The address at which the user can see or finish a submission.
    pub link: Option<String>,
    pub online_verdict: Option<OnlineVerdict>,
    /// The jobs that are worth starting after this one, as after a rejection.
    pub next_jobs: Vec<Job>,
    pub question: Option<Question>,
    /// The user has agreed to submit, so a later save no longer makes the task pointless.
    pub is_confirmed: bool,
    /// The solution has changed since the task began.
    pub is_outdated: bool,
    #[serde(skip)]
    pub cancel: Cancel,
    /// The source's stamp when the task began.
    #[serde(skip)]
    pub source: Option<Stamp>,
    #[serde(skip)]
    conclusion: Option<String>,
    #[serde(skip)]
    failures: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    Broken,
}

/// Something that the user has to agree to before the task goes on.
#[derive(Clone, Serialize)]
pub struct Question {
    /// An answer names this number, so that it cannot be taken for that to a later question.
    pub number: u64,
    pub text: String,
    /// The words on the button that agrees.
    pub consent: &'static str,
    #[serde(skip)]
    pub reply: Sender<bool>,
}

impl Job {
    pub fn title(self) -> &'static str {
        match self {
            Self::Stress => "Stress test",
            Self::StressMax => "Search for a slow input",
            Self::Profile => "Profile",
            Self::Submit => "Submit",
            Self::Debug => "Debug",
        }
    }
}

impl From<NextStep> for Job {
    fn from(step: NextStep) -> Self {
        match step {
            NextStep::Stress => Self::Stress,
            NextStep::StressMax => Self::StressMax,
            NextStep::Profile => Self::Profile,
        }
    }
}

impl Task {
    pub fn new(job: Job, number: u64, origin: Origin, solution: &Solution, cancel: Cancel) -> Self {
        Self {
            job,
            number,
            origin,
            is_running: true,
            outcome: None,
            headline: "starting".into(),
            seconds_spent: 0.0,
            seconds_allowed: None,
            log: Vec::new(),
            verdict: None,
            search: None,
            growth: None,
            profile: None,
            submission: None,
            link: None,
            online_verdict: None,
            next_jobs: Vec::new(),
            question: None,
            is_confirmed: false,
            is_outdated: false,
            cancel,
            source: Stamp::of(&solution.path).ok(),
            conclusion: None,
            failures: 0,
        }
    }

    pub fn record(&mut self, event: Event, solution: &Solution) {
        if let Some(text) = plain::details(&event) {
            self.log.push(Note::new(NoticeKind::Note, text).about(solution));
        }
        if let Some(text) = plain::conclusion(&event) {
            self.headline = solution.shorten(&text);
            self.conclusion = Some(self.headline.clone());
        }
        match event {
            Event::Diagnostic(notice) => self.log.push(Note::of(notice).about(solution)),
            Event::Progress { message } if !message.is_empty() => self.headline = message,
            Event::BuildStarted(_) => self.headline = "building".into(),
            Event::CasesQueued { cases, .. } => {
                self.headline = format!("running {}", count(cases, "case"));
            }
            Event::CaseFinished(result) if result.verdict != Verdict::Accepted => {
                self.failures += 1;
                if self.failures <= MOST_FAILURES && result.verdict != Verdict::CompileError {
                    let note = Note::new(NoticeKind::Error, plain::failure(&result));
                    self.log.push(note.about(solution));
                }
            }
            Event::SolutionFinished(overall) => self.verdict = overall.verdict(),
            Event::SearchProgress { runs, elapsed } => {
                self.headline = format!("{} in {}", count(runs as usize, "input"), time(elapsed));
                self.seconds_spent = elapsed.as_secs_f64();
            }
            Event::Shrinking { bytes } => {
                self.headline = format!("shrinking a failing input, now {}", Bytes(bytes as u64));
            }
            Event::SearchFinished(search) => self.search = Some(*search),
            Event::GrowthMeasured(growth) => self.growth = Some(*growth),
            Event::ProfileFinished(profile) => self.profile = Some(*profile),
            Event::SubmissionReady(summary) => self.submission = Some(*summary),
            Event::SubmissionWithdrawn { .. } => self.is_confirmed = false,
            Event::NextSteps { steps, .. } => {
                self.next_jobs = steps.into_iter().map(Job::from).collect();
            }
            Event::Submitted { link } => self.link = Some(link),
            Event::HandedOver(handover) => self.link = Some(handover.page),
            Event::UploadReady(upload) => self.link = upload.page,
            Event::OnlineVerdict(verdict) => self.online_verdict = Some(verdict),
            Event::Finished { status } => self.finish(status),
            _ => {}
        }
    }

    fn finish(&mut self, status: Status) {
        self.is_running = false;
        self.question = None;
        self.outcome = match status {
            Status::Passed => Some(Outcome::Passed),
            Status::Failed => Some(Outcome::Failed),
            Status::Broken => Some(Outcome::Broken),
            Status::Interrupted => None,
        };
        self.headline = match (status, self.conclusion.take(), self.last_error()) {
            (Status::Broken, _, Some(error)) => error.first_line().to_owned(),
            (Status::Interrupted, last_known, _) if self.is_confirmed => {
                let last_known = last_known.as_deref().unwrap_or("it may have been sent");
                format!("stopped waiting ({last_known})")
            }
            (_, Some(conclusion), _) => conclusion,
            _ if self.job == Job::Submit && !self.is_confirmed => self.why_nothing_was_sent(),
            (Status::Interrupted, _, _) => "stopped".into(),
            (Status::Failed, _, _) => "does not compile".into(),
            (Status::Broken, _, _) => "it could not be finished".into(),
            (Status::Passed, _, _) => "done".into(),
        };
    }

    /// The error that has ended the task, if one has.
    pub fn last_error(&self) -> Option<&Note> {
        self.log.last().filter(|note| note.kind == NoticeKind::Error)
    }

    /// The headline with what must not be missed, for a front end that does not show the log.
    pub fn last_words(&self) -> String {
        if let (Some(Outcome::Broken), Some(error)) = (self.outcome, self.last_error()) {
            return error.whole_text();
        }
        let has_warning = self.log.iter().any(|note| note.kind == NoticeKind::Warning);
        let remark = if has_warning { " (see the warnings in the panel)" } else { "" };
        format!("{}{remark}", self.headline)
    }

    fn why_nothing_was_sent(&self) -> String {
        match self.verdict {
            Some(verdict) if self.submission.is_none() && verdict != Verdict::Accepted => {
                format!("nothing was sent: {verdict} in the check")
            }
            _ if self.is_outdated => "nothing was sent: a file was saved meanwhile".into(),
            _ => "nothing was sent".into(),
        }
    }
}
