//! The checks that `verify` makes on a problem itself.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::json;
use crate::message::Diagnostic;
use crate::scoring::Grade;
use crate::verdict::{Status, Verdict};

#[derive(Clone, Serialize)]
#[serde(tag = "check", rename_all = "snake_case")]
pub enum Check {
    /// Files of one kind were given to the validators or the checker.
    Files { kind: FileKind, total: usize, wrong: Vec<WrongFile> },
    /// One of a package's example submissions was judged.
    Example(Box<ExampleCheck>),
    /// The examples' worst times were compared with the limit.
    Margin {
        #[serde(rename = "limit_ms", serialize_with = "json::milliseconds")]
        limit: Duration,
        #[serde(rename = "slowest_accepted_ms", serialize_with = "json::optional_milliseconds")]
        slowest_accepted: Option<Duration>,
        #[serde(rename = "fastest_too_slow_ms", serialize_with = "json::optional_milliseconds")]
        fastest_too_slow: Option<Duration>,
    },
    /// Something could not be checked, and the message says why.
    Skipped {
        message: String,
        /// The example submission that was not run, if that is what was skipped.
        #[serde(serialize_with = "json::optional_path")]
        solution: Option<PathBuf>,
    },
    /// All the checks on a package are done.
    Summary(Tally),
}

/// What came of a package's example submissions. Each of them has been run, or was skipped.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub run: usize,
    /// How many of those that were run got other results than the package expects.
    pub unexpected: usize,
    /// How many of those that were run have no expected result.
    pub without_expectation: usize,
    pub skipped: usize,
    /// How many checks of other kinds were skipped.
    pub other_skipped: usize,
    /// How many checks of other kinds failed.
    pub other_failed: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    /// The input of a case, which has to be valid.
    Input,
    /// The answer of a case, which the package's checker has to accept as an output.
    Answer,
    /// An input that a package supplies for its validators to accept.
    ValidInput,
    /// An input that a package supplies for its validators to refuse.
    InvalidInput,
    /// An output that a package supplies for its checker to refuse.
    InvalidOutput,
    /// An output that a package supplies for its checker to accept.
    ValidOutput,
}

/// A file that is not as its kind says, and why.
#[derive(Clone, Serialize)]
pub struct WrongFile {
    #[serde(serialize_with = "json::path")]
    pub file: PathBuf,
    #[serde(serialize_with = "json::message")]
    pub message: Diagnostic,
}

#[derive(Clone, Serialize)]
pub struct ExampleCheck {
    #[serde(rename = "solution", serialize_with = "json::path")]
    pub path: PathBuf,
    /// What the package says of it, such as `accepted` or `wrong_answer`.
    #[serde(rename = "expected")]
    pub expectation: String,
    /// Whether the package expects any result of it. If not, it can neither pass nor fail.
    pub has_expectation: bool,
    pub verdict: Verdict,
    #[serde(skip)]
    pub points: Option<Grade>,
    #[serde(rename = "worst_cpu_ms", serialize_with = "json::optional_milliseconds")]
    pub worst_time: Option<Duration>,
    /// How it departs from what the package says, if it does.
    pub unexpected: Option<Unexpected>,
}

#[derive(Clone)]
pub enum Unexpected {
    /// The first result that came in place of what was `expected`, such as "WA or TLE".
    Result { expected: String, case: Option<String>, verdict: Verdict, message: Diagnostic },
    /// Something that the package asks for did not happen, such as a failure or a score.
    Missing(String),
}

impl Check {
    /// Returns `None` for what neither passes nor fails.
    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Files { wrong, .. } if wrong.is_empty() => Some(Status::Passed),
            Self::Files { .. } => Some(Status::Failed),
            Self::Example(example) if !example.has_expectation && example.unexpected.is_none() => {
                None
            }
            Self::Example(example) => Some(match example.unexpected {
                None => Status::Passed,
                Some(Unexpected::Result { verdict: Verdict::JudgeError, .. }) => Status::Broken,
                Some(_) => Status::Failed,
            }),
            Self::Margin { .. } | Self::Skipped { .. } | Self::Summary(_) => None,
        }
    }
}

impl FileKind {
    /// What one such file is called in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Answer => "answer",
            Self::ValidInput => "valid input",
            Self::InvalidInput => "invalid input",
            Self::InvalidOutput => "invalid output",
            Self::ValidOutput => "valid output",
        }
    }
}

/// A script gets one sentence.
impl Serialize for Unexpected {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Result { expected, case, verdict, message } => {
                let place = case.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
                let sentence = format!("expected {expected}, but got {verdict}{place}: {message}");
                serializer.serialize_str(&sentence)
            }
            Self::Missing(what) => serializer.serialize_str(what),
        }
    }
}
