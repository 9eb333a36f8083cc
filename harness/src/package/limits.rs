//! A package's limits: reading those that it states, and deriving a time limit that it leaves open.
//!
//! A stated limit is parsed as if the user had written it in `problem.toml`, so that it passes the
//! same checks. Each function takes the `file` that states the limit, to name it in an error.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::message::path_text;
use crate::settings::{MemoryLimit, Seconds, SizeSetting};

/// The time limit of a problem whose answers are submitted as files, and so may take any time.
pub const NO_TIME_LIMIT: Seconds = Seconds(Duration::from_secs(3600));

/// How to derive a time limit from the running times of a package's examples.
#[derive(Clone, Copy)]
pub struct TimeRule {
    /// The limit is at least this many times the slowest run.
    pub(super) multiplier: f64,
    /// The limit is rounded up to a multiple of this many seconds.
    pub(super) resolution: f64,
}

impl TimeRule {
    /// The time limit, given the `slowest` run of the examples that are timed.
    pub fn limit(self, slowest: Duration) -> Duration {
        let needed_seconds = slowest.as_secs_f64() * self.multiplier;
        let steps = (needed_seconds / self.resolution).ceil().max(1.0);
        let seconds = steps * self.resolution;
        Duration::from_secs_f64(seconds.clamp(0.001, 3600.0))
    }
}

/// Parses a time limit, such as `1500` with the unit `ms`.
pub fn time_limit(amount: &str, unit: &str, file: &Path) -> Result<Seconds> {
    let setting = format!("{amount}{unit}");
    setting.parse().with_context(|| format!("{}: the time limit", path_text(file)))
}

/// Parses a size, such as `8` with the unit `MiB`.
pub fn size(amount: &str, unit: &str, file: &Path) -> Result<SizeSetting> {
    let setting = toml::Value::from(format!("{amount}{unit}"));
    SizeSetting::try_from(setting).with_context(|| path_text(file))
}

/// Parses a memory limit, such as `256` with the unit `MiB`.
pub fn memory_limit(amount: &str, unit: &str, file: &Path) -> Result<MemoryLimit> {
    let size = size(amount, unit, file)?;
    MemoryLimit::try_from(size).with_context(|| path_text(file))
}
