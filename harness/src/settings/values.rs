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

/// A time: a number of seconds, or a string with the unit `s` or `ms`.
#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Duration);

impl Seconds {
    /// A larger number with no unit was probably meant as milliseconds, and is refused.
    pub const MOST_WITHOUT_UNIT: f64 = 120.0;
}

impl TryFrom<Value> for Seconds {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let help =
            "give seconds, such as 2 or 0.5, or a unit, such as \"1500ms\"; the most is \"3600s\"";
        let not_a_time = || fault(format!("{value} is not a time"), help);
        let Quantity { amount, unit } = Quantity::of(&value).ok_or_else(not_a_time)?;
        let seconds = match unit.as_str() {
            "" if amount > Self::MOST_WITHOUT_UNIT && amount.is_finite() => {
                let help = format!(
                    "for milliseconds, write \"{amount}ms\"; if you do mean seconds, \"{amount}s\""
                );
                return Err(fault(format!("{amount} seconds is very long"), help));
            }
            "" | "s" => amount,
            "ms" => amount / 1000.0,
            _ => return Err(not_a_time()),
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

/// A size: a number of MiB, or a string with a unit.
#[derive(Clone, Copy, Debug)]
pub struct SizeSetting(pub Bytes);

impl TryFrom<Value> for SizeSetting {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let help =
            "give MiB, such as 256, or a unit, such as \"65536KB\" or \"1GiB\"; the most is 64 GiB";
        let not_a_size = || fault(format!("{value} is not a size"), help);
        let Quantity { amount, unit } = Quantity::of(&value).ok_or_else(not_a_size)?;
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

/// A size that is large enough for a program to start in.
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

/// The error that is allowed in real numbers: one number, or a table of `absolute` and `relative`.
/// The value `false` gives `None`, which takes back a tolerance that an earlier layer set.
#[derive(Clone, Copy)]
pub struct ToleranceSetting(pub Option<Tolerance>);

impl TryFrom<Value> for ToleranceSetting {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let tolerance = match &value {
            Value::Boolean(false) => return Ok(Self(None)),
            Value::Table(table) if !table.is_empty() => tolerance_from_table(table),
            // A relative error of 1 accepts 0 for every answer, so `6` must be a slip for 1e-6.
            _ => allowed_error(&value).filter(|&error| error < 1.0).map(Tolerance::either),
        };
        if tolerance.is_none() {
            let help =
                "write a number below 1, such as 1e-6, or { absolute = 1e-6, relative = 1e-9 }";
            return Err(fault(format!("{value} is not a tolerance"), help));
        }
        Ok(Self(tolerance))
    }
}

fn tolerance_from_table(table: &toml::Table) -> Option<Tolerance> {
    let mut tolerance = Tolerance::default();
    for (key, value) in table {
        match key.as_str() {
            "absolute" => tolerance.absolute = allowed_error(value)?,
            "relative" => tolerance.relative = allowed_error(value)?,
            _ => return None,
        }
    }
    Some(tolerance)
}

/// The value as a bound on an error, if it is a finite number from 0 up with no unit.
fn allowed_error(value: &Value) -> Option<f64> {
    let Quantity { amount, unit } = Quantity::of(value)?;
    let is_valid = unit.is_empty() && amount >= 0.0 && amount.is_finite();
    is_valid.then_some(amount)
}

/// A file's name, which cannot lead out of the folder that it is joined to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FileName(String);

impl TryFrom<String> for FileName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let names_a_folder = matches!(name.as_str(), "" | "." | "..");
        if names_a_folder || name.len() > 255 || name.contains(['/', '\\', '\0']) {
            let cause = format!("`{name}` is not a plain file name");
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

impl From<FileName> for String {
    fn from(name: FileName) -> Self {
        name.0
    }
}

/// A command or some flags: a list of words, or one string that is split as a shell would split it.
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

/// A number with a unit, as in `"1500 ms"`.
struct Quantity {
    amount: f64,
    /// The unit in lower case. It is empty for a bare number.
    unit: String,
}

impl Quantity {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Integer(amount) => Some(Self { amount: *amount as f64, unit: String::new() }),
            Value::Float(amount) => Some(Self { amount: *amount, unit: String::new() }),
            Value::String(text) => {
                let text = text.trim();
                let number = text.trim_end_matches(char::is_alphabetic);
                let unit = text[number.len()..].to_lowercase();
                Some(Self { amount: number.trim().parse().ok()?, unit })
            }
            _ => None,
        }
    }
}
