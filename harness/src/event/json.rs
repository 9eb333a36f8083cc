//! How values are written in JSON, wherever they occur.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::Preview;
use crate::message::{Diagnostic, lossy_path};
use crate::scoring::rounded;
use crate::units::Bytes;
use crate::verdict::Status;

/// A score. A whole one is written without a point, and an unknown one as `null`.
#[derive(Clone, Copy)]
pub struct Score(pub Option<f64>);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.map(rounded) {
            Some(value) if value.fract() == 0.0 && value.abs() < 1e18 => {
                serializer.serialize_i64(value as i64)
            }
            value => value.serialize(serializer),
        }
    }
}

pub fn score<S: Serializer>(score: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    Score(Some(*score)).serialize(serializer)
}

pub fn as_milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn milliseconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(as_milliseconds(*time))
}

pub fn optional_milliseconds<S: Serializer>(
    time: &Option<Duration>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    time.map(as_milliseconds).serialize(serializer)
}

pub fn kibibytes<S: Serializer>(size: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(size.as_kib())
}

pub fn path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&lossy_path(path))
}

pub fn optional_path<S: Serializer>(
    path: &Option<PathBuf>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    path.as_deref().map(lossy_path).serialize(serializer)
}

/// Writes a message as the text that a terminal would show, before any escaping.
pub fn message<S: Serializer>(message: &Diagnostic, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(message)
}

pub fn preview<S: Serializer>(preview: &Preview, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(&preview.start))
}

pub fn exit_code<S: Serializer>(status: &Status, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(*status as u8)
}

pub fn check_status<S: Serializer>(
    status: &Option<Status>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let word = status.map(|status| if status == Status::Passed { "ok" } else { "failed" });
    word.serialize(serializer)
}
