//! What is about to be submitted, and what becomes of it.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::json;
use crate::cache::Tracked;
use crate::verdict::{Status, Verdict};

/// What would be sent, and where to.
#[derive(Clone, Serialize)]
pub struct SubmissionSummary {
    /// The user's own file.
    #[serde(serialize_with = "json::path")]
    pub solution: PathBuf,
    /// The one file that was made of it and of its libraries.
    #[serde(serialize_with = "json::path")]
    pub file: PathBuf,
    pub bytes: usize,
    pub judge: String,
    pub site: Option<String>,
    /// The problem's id on the judge.
    pub judge_problem: String,
    /// The contest or the assignment that it is submitted in.
    pub contest: Option<String>,
    pub language: String,
    /// The headers and modules that the file was made from, as they were then.
    #[serde(skip)]
    pub inputs: Vec<Tracked>,
}

/// What an online judge says of a submission, in its own words.
#[derive(Clone, Serialize)]
#[serde(tag = "state", content = "message", rename_all = "snake_case")]
pub enum OnlineVerdict {
    Pending(String),
    Accepted(String),
    /// The submission has passed the pretests, and the judge will run the other tests later.
    Provisional(String),
    /// The submission was rejected, or given a partial score.
    Rejected(String),
    /// The judge itself failed.
    Undecided(String),
}

impl OnlineVerdict {
    pub fn status(&self) -> Status {
        match self {
            Self::Accepted(_) | Self::Provisional(_) => Status::Passed,
            Self::Rejected(_) => Status::Failed,
            Self::Undecided(_) | Self::Pending(_) => Status::Broken,
        }
    }
}

/// A flow that can find out why an online judge has rejected a solution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NextStep {
    Stress,
    StressMax,
    Profile,
}

impl NextStep {
    /// The steps that help after this verdict, the most useful first.
    pub fn after(verdict: Verdict) -> &'static [Self] {
        match verdict {
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::OutputLimit => &[Self::Stress],
            Verdict::TimeLimit | Verdict::MemoryLimit => &[Self::StressMax, Self::Profile],
            // A partial score does not say whether the other cases were wrong or slow.
            Verdict::PartlyCorrect => &[Self::Stress, Self::StressMax],
            Verdict::Accepted
            | Verdict::CompileError
            | Verdict::JudgeError
            | Verdict::Unchecked => &[],
        }
    }

    /// What the step does, in words that can follow "to".
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Stress => "look for a failing input",
            Self::StressMax => "look for a large input that breaks a limit",
            Self::Profile => "see which lines take the time",
        }
    }
}

/// Why a file that waited for the browser extension was taken back. It has not been sent.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    /// Another program, such as CPH, has the port that the extension asks at.
    PortTaken,
    NotCollected,
    Cancelled,
}

/// A submission that the user has to finish in a browser.
#[derive(Clone, Serialize)]
pub struct Handover {
    #[serde(serialize_with = "json::path")]
    pub file: PathBuf,
    /// The address of the judge's form.
    pub page: String,
    /// The language to choose there, if its name is known.
    pub language: Option<String>,
    #[serde(rename = "copied")]
    pub is_copied: bool,
    #[serde(rename = "opened")]
    pub is_opened: bool,
}

/// An output for a judge that hands out an input, and takes the output as a file.
#[derive(Clone, Serialize)]
pub struct Upload {
    #[serde(serialize_with = "json::path")]
    pub input: PathBuf,
    #[serde(serialize_with = "json::path")]
    pub output: PathBuf,
    #[serde(rename = "cpu_ms", serialize_with = "json::milliseconds")]
    pub time: Duration,
    /// The address at which to upload it.
    pub page: Option<String>,
}
