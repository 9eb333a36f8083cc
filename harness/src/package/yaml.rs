//! Reads the YAML files of packages, in which a value may come in several forms.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::files::Root;
use crate::message::fault_at;

pub fn read(root: &Root, file: &Path) -> Result<Value> {
    parse(&root.read_document(file)?, file)
}

pub fn parse(text: &str, file: &Path) -> Result<Value> {
    if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        return Ok(Value::Null);
    }
    // Otherwise an argument such as `yes` would arrive as `true`.
    let options = serde_saphyr::options! { strict_booleans: true };
    let cause = match serde_saphyr::from_str_with_options(text, options) {
        Ok(yaml @ (Value::Object(_) | Value::Null)) => return Ok(yaml),
        Ok(_) => "expected keys and values".to_owned(),
        Err(error) => error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .to_owned(),
    };
    Err(fault_at(file, cause, "fix the YAML"))
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list, or a string split at whitespace.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(scalar).collect(),
        other => scalar(other).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

/// Also from a string. Infinity is none.
pub fn number(value: &Value) -> Option<f64> {
    scalar(value)?.parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn is_true(value: &Value) -> bool {
    scalar(value).is_some_and(|word| word.eq_ignore_ascii_case("true"))
}
