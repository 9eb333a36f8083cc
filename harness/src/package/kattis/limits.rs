//! Reads the limits of a Kattis package.
//!
//! The legacy version has no key for the time limit. The limit is either in one of DOMjudge's side
//! files, or is derived from the running times of the accepted examples.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::Kind;
use crate::files::Root;
use crate::package::limits::{NO_TIME_LIMIT, TimeRule, memory_limit, size, time_limit};
use crate::package::yaml::scalar;
use crate::package::{Package, Request};
use crate::settings::{Passes, Seconds};

/// The most passes that a multi-pass problem is given, whatever it asks for.
const MOST_PASSES: u64 = 10_000;

/// Sets the package's limits from `limits`, the table of that name in `problem.yaml`.
pub fn read(package: &mut Package, request: &Request, kind: &Kind, limits: &Value) -> Result<()> {
    let file = request.folder.join("problem.yaml");
    let settings = &mut package.settings;

    let memory = scalar(&limits["memory"]).unwrap_or("2048".into());
    settings.memory_limit = Some(memory_limit(&memory, "MiB", &file)?);
    let validation_time = scalar(&limits["validation_time"]).unwrap_or("60".into());
    settings.helper_time_limit = Some(time_limit(&validation_time, "s", &file)?);
    if let Some(output) = scalar(&limits["output"]) {
        settings.output_limit = Some(size(&output, "MiB", &file)?);
    }

    let stated_passes = limits["validation_passes"].as_u64().unwrap_or(2).min(MOST_PASSES);
    let passes = if kind.is_multi_pass { stated_passes as usize } else { 1 };
    settings.passes = Some(Passes::AsAsked(passes));

    settings.time_limit = stated_time_limit(request, limits)?;
    if kind.is_submit_answer {
        settings.time_limit = Some(NO_TIME_LIMIT);
    }
    if settings.time_limit.is_none() && request.own.time_limit.is_none() {
        package.time_rule = Some(time_rule(limits, kind));
    }
    Ok(())
}

/// Looks for a time limit in the three places that DOMjudge knows, and ranks them as it does.
fn stated_time_limit(request: &Request, limits: &Value) -> Result<Option<Seconds>> {
    let yaml_file = request.folder.join("problem.yaml");
    let ini_file = request.folder.join("domjudge-problem.ini");
    let plain_file = request.folder.join(".timelimit");

    let in_yaml = scalar(&limits["time_limit"]);
    let in_ini =
        read_if_present(request.root, &ini_file)?.and_then(|text| time_limit_in_ini(&text));
    let in_plain = read_if_present(request.root, &plain_file)?;

    for (seconds, file) in [(in_yaml, yaml_file), (in_ini, ini_file), (in_plain, plain_file)] {
        if let Some(seconds) = seconds {
            return time_limit(seconds.trim(), "s", &file).map(Some);
        }
    }
    Ok(None)
}

fn read_if_present(root: &Root, file: &Path) -> Result<Option<String>> {
    if !file.exists() {
        return Ok(None);
    }
    root.read_document(file).map(Some)
}

/// Finds the value in a line such as `timelimit = "2.5"`. The spaces and the quotes are optional.
fn time_limit_in_ini(text: &str) -> Option<String> {
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim() == "timelimit")?;
    Some(value.trim().trim_matches(['"', '\'']).to_owned())
}

/// Reads how to derive a time limit. The versions differ in the multiplier's key and its default.
fn time_rule(limits: &Value, kind: &Kind) -> TimeRule {
    let positive = |value: &Value| value.as_f64().filter(|&number| number > 0.0);
    let under_legacy_key = positive(&limits["time_multiplier"]);
    let under_newer_key = positive(&limits["time_multipliers"]["ac_to_time_limit"]);
    let default_multiplier = if kind.is_legacy { 5.0 } else { 2.0 };
    TimeRule {
        multiplier: under_legacy_key.or(under_newer_key).unwrap_or(default_multiplier),
        resolution: positive(&limits["time_resolution"]).unwrap_or(1.0),
    }
}
