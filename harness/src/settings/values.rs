//! The kinds of value that a setting can have, each checked as it is read.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize};
use toml::Value;

use crate::compare::Tolerance;
use crate::message::{Diagnostic, fault};
use crate::units::Bytes;

/// Serde carries an error only as text, so the help follows the cause, after this separator.
pub(super) const HELP_SEPARATOR: &str = "\n  help: ";

/// Implements `Deserialize` for a type that checks a plain value in its `TryFrom`.
macro_rules! deserialize_checked {
    ($checked:ty, from $plain:ty) => {
        impl<'de> Deserialize<'de> for $checked {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let plain = <$plain>::deserialize(deserializer)?;
                Self::try_from(plain).map_err(serde_error)
            }
        }
    };
}

deserialize_checked!(Seconds, from Value);
deserialize_checked!(SizeSetting, from Value);
deserialize_checked!(MemoryLimit, from SizeSetting);
deserialize_checked!(ToleranceSetting, from Value);
deserialize_checked!(FileName, from String);
deserialize_checked!(Words, from Value);

/// Words the reason why a value was refused as an error of serde's.
fn serde_error<E: serde::de::Error>(error: Error) -> E {
    let diagnostic = Diagnostic::from(&error);
    match diagnostic.split_help() {
        (cause, Some(help)) => E::custom(format!("{cause}{HELP_SEPARATOR}{help}")),
        (cause, None) => E::custom(cause),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Duration);

impl TryFrom<Value> for Seconds {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let help =
            "give seconds, such as 2 or 0.5, or a unit, such as \"1500ms\"; the most is \"3600s\"";
        let seconds = match quantity(&value) {
            Some((amount, unit)) if unit.is_empty() && amount > 120.0 && amount.is_finite() => {
                let help = format!(
                    "for milliseconds, write \"{amount}ms\"; if you do mean seconds, \"{amount}s\""
                );
                return Err(fault(format!("{amount} seconds is very long"), help));
            }
            Some((amount, unit)) if unit.is_empty() || unit == "s" => amount,
            Some((amount, unit)) if unit == "ms" => amount / 1000.0,
            _ => return Err(fault(format!("{value} is not a time"), help)),
        };
        if !(0.001..=3600.0).contains(&seconds) {
            return Err(fault(format!("a time of {value} is out of range"), help));
        }
        Ok(Self(Duration::from_secs_f64(seconds)))
    }
}

impl FromStr for Seconds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::try_from(Value::from(text))
    }
}

impl From<Seconds> for Duration {
    fn from(seconds: Seconds) -> Self {
        seconds.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SizeSetting(pub Bytes);

impl TryFrom<Value> for SizeSetting {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let help =
            "give MiB, such as 256, or a unit, such as \"65536KB\" or \"1GiB\"; the most is 64 GiB";
        let not_a_size = || fault(format!("{value} is not a size"), help);
        let (amount, unit) = quantity(&value).ok_or_else(not_a_size)?;
        // Judges write MB and mean MiB.
        let unit = match unit.as_str() {
            "b" => Bytes(1),
            "k" | "kb" | "kib" => Bytes::kib(1),
            "" | "m" | "mb" | "mib" => Bytes::mib(1),
            "g" | "gb" | "gib" => Bytes::gib(1),
            _ => return Err(not_a_size()),
        };
        let bytes = amount * unit.0 as f64;
        if !(1.0..=Bytes::gib(64).0 as f64).contains(&bytes) {
            return Err(fault(format!("a size of {value} is out of range"), help));
        }
        Ok(Self(Bytes(bytes as u64)))
    }
}

impl From<SizeSetting> for Bytes {
    fn from(size: SizeSetting) -> Self {
        size.0
    }
}

impl From<SizeSetting> for Option<Bytes> {
    fn from(size: SizeSetting) -> Self {
        Some(size.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MemoryLimit(pub Bytes);

impl TryFrom<SizeSetting> for MemoryLimit {
    type Error = Error;

    fn try_from(SizeSetting(bytes): SizeSetting) -> Result<Self> {
        if bytes < Bytes::mib(4) {
            let help = "a bare number is MiB, and the least is 4; for gigabytes, write \"2GiB\"";
            return Err(fault(format!("no program fits in {bytes} of memory"), help));
        }
        Ok(Self(bytes))
    }
}

impl From<MemoryLimit> for Bytes {
    fn from(limit: MemoryLimit) -> Self {
        limit.0
    }
}

/// `false` takes back a tolerance that an outer layer set.
#[derive(Clone, Copy)]
pub struct ToleranceSetting(pub Option<Tolerance>);

impl TryFrom<Value> for ToleranceSetting {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let error = |value: &Value| {
            quantity(value)
                .filter(|(amount, unit)| unit.is_empty() && *amount >= 0.0 && amount.is_finite())
                .map(|q| q.0)
        };
        let tolerance = match &value {
            Value::Boolean(false) => return Ok(Self(None)),
            Value::Table(table) if !table.is_empty() => {
                table.iter().try_fold(Tolerance::default(), |tolerance, (key, value)| {
                    match key.as_str() {
                        "absolute" => Some(Tolerance { absolute: error(value)?, ..tolerance }),
                        "relative" => Some(Tolerance { relative: error(value)?, ..tolerance }),
                        _ => None,
                    }
                })
            }
            // A relative error of 1 accepts 0 for every answer; `6` is a slip for 1e-6.
            _ => error(&value).filter(|&error| error < 1.0).map(Tolerance::either),
        };
        let help = "write a number below 1, such as 1e-6, or { absolute = 1e-6, relative = 1e-9 }";
        Ok(Self(Some(tolerance.ok_or_else(|| fault(format!("{value} is not a tolerance"), help))?)))
    }
}

/// A name that cannot lead out of the folder that it is joined to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FileName(String);

impl TryFrom<String> for FileName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        if matches!(&*name, "" | "." | "..") || name.len() > 255 || name.contains(['/', '\\', '\0'])
        {
            let cause = format!("`{}` is not a plain file name", name);
            return Err(fault(cause, "give a name with no folder, such as \"input.txt\""));
        }
        Ok(Self(name))
    }
}

impl AsRef<Path> for FileName {
    fn as_ref(&self) -> &Path {
        self.0.as_ref()
    }
}

/// A command or some flags: a list, or one string that is split as a shell would.
#[derive(Clone)]
pub struct Words(pub Vec<String>);

impl TryFrom<Value> for Words {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let words = match &value {
            Value::String(line) => shlex::split(line),
            Value::Array(words) => {
                words.iter().map(|word| word.as_str().map(String::from)).collect()
            }
            _ => None,
        };
        let help = "write a string with balanced quotes, or a list of strings";
        words.map(Self).ok_or_else(|| fault(format!("{value} is not a command"), help))
    }
}

impl From<Words> for Vec<String> {
    fn from(words: Words) -> Self {
        words.0
    }
}

/// A number and its unit in lower case, which may be empty.
fn quantity(value: &Value) -> Option<(f64, String)> {
    match value {
        Value::Integer(amount) => Some((*amount as f64, String::new())),
        Value::Float(amount) => Some((*amount, String::new())),
        Value::String(text) => {
            let amount = text.trim().trim_end_matches(char::is_alphabetic);
            Some((amount.trim().parse().ok()?, text.trim()[amount.len()..].to_lowercase()))
        }
        _ => None,
    }
}

impl From<FileName> for String {
    fn from(name: FileName) -> Self {
        name.0
    }
}
