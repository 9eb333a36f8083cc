//! What a stress test finds.

use std::time::Duration;

use serde::Serialize;

use super::{Subject, json};
use crate::units::Bytes;

/// What a stress test is for.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StressGoal {
    /// Find an input on which the solution fails, starting from tiny ones.
    FindFailure,
    /// See whether the solution keeps to its limits on the largest inputs.
    CheckLimits,
}

/// How a search went.
#[derive(Clone, Serialize)]
pub struct SearchSummary {
    #[serde(flatten)]
    pub subject: Subject,
    pub seed: u64,
    pub goal: StressGoal,
    /// How many inputs the solution passed.
    pub runs: u64,
    /// On how many of those its output was checked.
    pub checked: u64,
    /// How often the solution crashed under `--max` on an input that may not be valid.
    pub doubtful_crashes: u64,
    #[serde(rename = "elapsed_ms", serialize_with = "json::milliseconds")]
    pub elapsed: Duration,
    /// The kind of input that failed or else took the longest, unless it was a plain random one.
    pub worst_kind: Option<String>,
    #[serde(rename = "worst_cpu_ms", serialize_with = "json::milliseconds")]
    pub worst_time: Duration,
    #[serde(rename = "worst_memory_kib", serialize_with = "json::kibibytes")]
    pub worst_memory: Bytes,
    #[serde(rename = "time_limit_ms", serialize_with = "json::milliseconds")]
    pub time_limit: Duration,
    #[serde(rename = "memory_limit_kib", serialize_with = "json::kibibytes")]
    pub memory_limit: Bytes,
    pub coverage: Coverage,
    pub failure: Option<StressFailure>,
}

/// What the inputs that passed were like.
#[derive(Clone, Serialize)]
pub struct Coverage {
    pub different_inputs: u64,
    /// Whether those are all the inputs that the shape allows, apart from any that were skipped.
    #[serde(rename = "exhaustive")]
    pub is_exhaustive: bool,
    /// How many further inputs were taken for invalid.
    pub skipped: u64,
    /// How many tests the inputs held in all.
    pub tests: u64,
    pub largest_bytes: usize,
    pub ranges: Vec<ValueRange>,
    pub different_answers: u64,
    /// The first lines of the answers, from the commonest on. It is empty if there were many.
    pub answers: Vec<AnswerCount>,
    /// These three are what the inputs were kept to, since the brute force could not bear more.
    pub max_tests: Option<u64>,
    pub max_length: Option<u64>,
    pub max_value: Option<u64>,
}

/// The least and the greatest that one of a shape's numbers has been.
#[derive(Clone, Serialize)]
pub struct ValueRange {
    pub name: String,
    pub least: i64,
    pub greatest: i64,
}

/// How many answers have started with one line.
#[derive(Clone, Serialize)]
pub struct AnswerCount {
    pub first_line: String,
    pub runs: u64,
}

/// The failing input that a search has saved.
#[derive(Clone, Serialize)]
pub struct StressFailure {
    /// The name of the case that it has become.
    pub case: String,
    /// Its size in bytes when it was found.
    pub first_bytes: usize,
    /// Its size in bytes after shrinking.
    pub bytes: usize,
    /// Whether it may not be valid, since its shape may lack some of the problem's constraints.
    #[serde(rename = "doubtful")]
    pub is_doubtful: bool,
}

/// How a solution's time and memory grow with its input.
#[derive(Clone, Serialize)]
pub struct Growth {
    /// What the sizes count: one of the shape's names, or bytes.
    pub variable: String,
    /// The largest size that an input can have.
    pub maximum: u64,
    pub points: Vec<GrowthPoint>,
    /// The trend of the CPU time, in seconds.
    pub time: Trend,
    /// The trend of the memory, in bytes.
    pub memory: Trend,
    #[serde(skip)]
    pub time_limit: Duration,
    #[serde(skip)]
    pub memory_limit: Bytes,
}

/// What the solution used at one size.
#[derive(Clone, Copy, Serialize)]
pub struct GrowthPoint {
    pub size: u64,
    #[serde(rename = "cpu_ms", serialize_with = "json::milliseconds")]
    pub cpu: Duration,
    #[serde(rename = "memory_kib", serialize_with = "json::kibibytes")]
    pub memory: Bytes,
}

/// How one cost follows the input's size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "trend", rename_all = "snake_case")]
pub enum Trend {
    /// The cost grows as the size to this power, and would be `at_maximum` at the largest size.
    Power { exponent: f64, at_maximum: f64 },
    /// The cost is too small to measure.
    TooSmall,
    /// The points follow no one power: they are noisy, or grow faster than any.
    Unclear,
}
