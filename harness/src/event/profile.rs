//! What a profile has found.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::{Subject, json};
use crate::message::Place;

/// Where the time of one run went.
#[derive(Clone, Serialize)]
pub struct ProfileSummary {
    #[serde(flatten)]
    pub subject: Subject,
    pub case: String,
    #[serde(rename = "cpu_ms", serialize_with = "json::milliseconds")]
    pub cpu: Duration,
    /// Whether the program was still running when its time was up.
    #[serde(rename = "stopped")]
    pub was_stopped: bool,
    pub samples: usize,
    #[serde(rename = "too_short")]
    pub is_too_short: bool,
    /// The hottest line is first.
    pub lines: Vec<HotLine>,
}

/// A line of the user's, with the time that it and the libraries that it calls have taken.
#[derive(Clone, Serialize)]
pub struct HotLine {
    #[serde(serialize_with = "json::path")]
    pub file: PathBuf,
    pub line: usize,
    /// The line's part of the run's time, from 0 to 1.
    pub share: f64,
    pub text: String,
    /// The usual cure, if the line is slow in a well-known way.
    pub cure: Option<&'static str>,
}

impl HotLine {
    pub fn place(&self) -> Place {
        Place::line(&self.file, self.line)
    }
}
