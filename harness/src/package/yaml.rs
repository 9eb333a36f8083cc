//! Reads the YAML and JSON files of packages.
//!
//! Packages write one value in several forms: `2` or `"2"`, a list or a string of words. So a file
//! is read into an untyped [`Value`], and the functions here accept every form. Indexing a `Value`
//! with a key that it lacks gives `Null`, which they all treat as absent.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::UserMessageFormatter;

use crate::files::{MOST_FILES, Root};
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
    let cause = match parse_as_written(text) {
        Ok(yaml @ (Value::Object(_) | Value::Null)) => return Ok(yaml),
        Ok(_) => "expected keys and values".to_owned(),
        Err(error) => {
            let message = error.without_snippet().render_with_formatter(&UserMessageFormatter);
            let first_line = message.lines().next().unwrap_or_default();
            first_line.trim_start_matches("error: ").to_owned()
        }
    };
    Err(fault_at(file, cause, "fix the YAML"))
}

/// Reads a JSON file, which the functions here then take as they take YAML.
pub fn read_json(root: &Root, file: &Path) -> Result<Value> {
    serde_json::from_str(&root.read_document(file)?)
        .map_err(|error| fault_at(file, error, "fix the JSON"))
}

/// Parses YAML, and keeps a number or a boolean as text if it would be printed in another way.
///
/// A program's argument `007` or `1.10` must reach it unchanged. The parser gives that text only to
/// one who asks for a string, so a first pass finds out where the scalars are.
fn parse_as_written(text: &str) -> Result<Value, serde_saphyr::Error> {
    let outline: Value = serde_saphyr::from_str_with_options(text, options())?;
    serde_saphyr::with_deserializer_from_str_with_options(text, options(), |parser| {
        AsWritten(&outline).deserialize(parser)
    })
}

fn options() -> serde_saphyr::Options {
    // A file may list as many cases as a folder may hold, with a few keys for each.
    let most_nodes = MOST_FILES * 8;
    let budget = serde_saphyr::budget! { max_nodes: most_nodes, max_events: most_nodes * 2 };
    serde_saphyr::options! { strict_booleans: true, budget: budget }
}

/// Reads a value whose structure is that of the one inside, and keeps its scalars as written.
struct AsWritten<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for AsWritten<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Number(_) | Value::Bool(_) => {
                let written = String::deserialize(parser)?;
                let is_plain = scalar(self.0).is_some_and(|text| text == written);
                Ok(if is_plain { self.0.clone() } else { written.into() })
            }
            Value::Array(_) | Value::Object(_) => parser.deserialize_any(self),
            Value::Null | Value::String(_) => Value::deserialize(parser),
        }
    }
}

impl<'de> Visitor<'de> for AsWritten<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a table")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(AsWritten(&self.0[items.len()]))? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut table = serde_json::Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            let value = entries.next_value_seed(AsWritten(&self.0[&key]))?;
            table.insert(key, value);
        }
        Ok(Value::Object(table))
    }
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

/// Reads a whole number that is not negative.
pub fn whole_number(value: &Value) -> Option<usize> {
    scalar(value)?.parse().ok()
}

/// Reads a boolean in any of the spellings that the formats' own parsers take.
pub fn flag(value: &Value) -> Option<bool> {
    match scalar(value)?.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

pub fn is_true(value: &Value) -> bool {
    flag(value) == Some(true)
}
