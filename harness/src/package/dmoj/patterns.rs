//! Finds the cases of a DMOJ problem that lists none, by regular expressions for their files' names.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fancy_regex::Regex;
use serde_json::{Value, json};

use super::InitYml;
use crate::files::Listing;
use crate::message::fault_at;
use crate::package::yaml::{scalar, words};

/// Where a file's name has its numbers, if the problem does not say: an optional batch, and a case.
const DEFAULT_NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// What a batch or a case is called. DMOJ puts the names in order before the numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Name(String),
    Number(u128),
}

/// One entry of the list that is being made: a batch, or a lone case.
#[derive(Default)]
struct Entry {
    is_batch: bool,
    /// Each case is a table with `in` and `out`.
    cases: BTreeMap<Label, Value>,
}

/// Makes the list of cases that the problem could have written, of the files in `folder`.
pub fn entries(init: &InitYml, folder: &Path) -> Result<Vec<Value>> {
    let stated = &init.top["test_cases"];
    let mut files = Listing::of(folder, |_| false)?.files;
    files.sort_by(|a, b| a.name.cmp(&b.name));

    let mut entries = BTreeMap::<Label, Entry>::new();
    for (key, side) in [("input_format", "in"), ("output_format", "out")] {
        let default = format!(r"^(?=.*?\.{side}|{side}){DEFAULT_NUMBERS}");
        let pattern = scalar(&stated[key]).unwrap_or(default);
        let bad_pattern = |error| fault_at(init.file, format!("`{key}`: {error}"), "correct it");
        let regex = Regex::new(&format!("(?i)^(?:{pattern})")).map_err(bad_pattern)?;
        for file in &files {
            let Some(found) = regex.captures(&file.name).map_err(bad_pattern)? else { continue };
            let label = |group: &str| found.name(group).map(|text| Label::of(text.as_str()));
            let Some(case) = label("case") else {
                let cause = format!("`{key}` finds no number for the case in {}", file.name);
                return Err(fault_at(init.file, cause, r"give it a group such as (?P<case>\d+)"));
            };
            let batch = label("batch");
            let entry = entries.entry(batch.clone().unwrap_or(case.clone())).or_default();
            entry.is_batch |= batch.is_some();
            entry.cases.entry(case).or_default()[side] = file.name.as_str().into();
        }
    }
    with_points(init, entries.into_values().map(Entry::into_table).collect())
}

/// Gives the entries their `case_points`, in order.
fn with_points(init: &InitYml, mut entries: Vec<Value>) -> Result<Vec<Value>> {
    let points = words(&init.top["test_cases"]["case_points"]);
    if !points.is_empty() && points.len() < entries.len() {
        let cause = format!(
            "`case_points` has points for only {} of the {} cases and batches",
            points.len(),
            entries.len()
        );
        return Err(fault_at(init.file, cause, "give each of them its points"));
    }
    for (entry, points) in entries.iter_mut().zip(points) {
        entry["points"] = points.into();
    }
    Ok(entries)
}

impl Label {
    fn of(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Name(text.into()), Self::Number)
    }
}

impl Entry {
    fn into_table(self) -> Value {
        let mut cases: Vec<_> = self.cases.into_values().collect();
        if self.is_batch { json!({ "batched": cases }) } else { cases.pop().unwrap_or_default() }
    }
}
