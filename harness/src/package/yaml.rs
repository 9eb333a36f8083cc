//! Reads the YAML files of packages.
//!
//! Packages write one value in several forms: `2` or `"2"`, a list or a string of words. So a file
//! is read into an untyped [`Value`], and the functions here accept every form. Indexing a `Value`
//! with a key that it lacks gives `Null`, which they all treat as absent.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::files::Root;
use crate::message::fault_at;

/// Reads a YAML file that holds a table. A file with nothing in it gives `Null`.
pub fn read(root: &Root, file: &Path) -> Result<Value> {
    parse(&root.read_document(file)?, file)
}

/// Parses the `text` of a YAML file, as [`read`] does. `file` is only named in errors.
pub fn parse(text: &str, file: &Path) -> Result<Value> {
    let is_empty = text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
    if is_empty {
        return Ok(Value::Null);
    }
    // Strict booleans keep a program's argument such as `yes` from turning into `true`.
    let options = serde_saphyr::options! { strict_booleans: true };
    let cause = match serde_saphyr::from_str_with_options(text, options) {
        Ok(yaml @ (Value::Object(_) | Value::Null)) => return Ok(yaml),
        Ok(_) => "expected keys and values".to_owned(),
        Err(error) => {
            let message = error.to_string();
            let first_line = message.lines().next().unwrap_or_default();
            first_line.trim_start_matches("error: ").to_owned()
        }
    };
    Err(fault_at(file, cause, "fix the YAML"))
}

/// Reads a string, a number or a boolean as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Reads a list of words, which may also be written as one string with spaces between them.
pub fn words(value: &Value) -> Vec<String> {
    if let Value::Array(items) = value {
        return items.iter().filter_map(scalar).collect();
    }
    let text = scalar(value).unwrap_or_default();
    text.split_whitespace().map(String::from).collect()
}

/// Reads a finite number, which may also be written as a string.
pub fn number(value: &Value) -> Option<f64> {
    let number: f64 = scalar(value)?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// The keys of a table, with their values. Any other value has none.
pub fn pairs(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// Whether the value is `true`, in either letter case and with or without quotes.
pub fn is_true(value: &Value) -> bool {
    scalar(value).is_some_and(|word| word.eq_ignore_ascii_case("true"))
}
