//! Reads the limits of a Kattis package.
//!
//! The legacy version has no key for the time limit. The limit is either in one of DOMjudge's side
//! files, or is derived from the running times of the examples.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Kind, keys};
use crate::files::Root;
use crate::package::limits::{NO_TIME_LIMIT, TimeRule, memory_limit, size, time_limit};
use crate::package::yaml::{number, scalar, whole_number};
use crate::package::{Audit, Package, Request};
use crate::settings::{Passes, Seconds};

/// The most passes that a multi-pass problem is given, whatever it asks for.
const MOST_PASSES: usize = 10_000;

/// Sets the package's limits from `limits`, the table of that name in `problem.yaml`.
pub fn read(
    package: &mut Package,
    request: &Request,
    kind: &Kind,
    limits: &Value,
    audit: &Audit,
) -> Result<()> {
    let file = request.folder.join("problem.yaml");
    let settings = &mut package.settings;

    let memory = scalar(&limits["memory"]).unwrap_or("2048".into());
    settings.memory_limit = Some(memory_limit(&memory, "MiB", &file)?);
    let validation_time = scalar(&limits["validation_time"]).unwrap_or("60".into());
    settings.helper_time_limit = Some(time_limit(&validation_time, "s", &file)?);
    let output = scalar(&limits["output"]).unwrap_or("8".into());
    settings.output_limit = Some(size(&output, "MiB", &file)?);
    if let Some(code) = scalar(&limits["code"]) {
        package.solution_rules.source_limit = Some(size(&code, "KiB", &file)?.0);
    }

    let stated_passes = whole_number(&limits["validation_passes"]).unwrap_or(2).min(MOST_PASSES);
    let passes = if kind.is_multi_pass { stated_passes } else { 1 };
    settings.passes = Some(Passes::AsAsked(passes));

    settings.time_limit = stated_time_limit(request, limits, audit)?;
    if kind.is_submit_answer {
        settings.time_limit = Some(NO_TIME_LIMIT);
    }
    if settings.time_limit.is_none() && request.own.time_limit.is_none() {
        package.time_rule = Some(time_rule(limits, kind));
    }
    Ok(())
}

/// Looks for a time limit in the three places that DOMjudge knows, and ranks them as it does.
fn stated_time_limit(request: &Request, limits: &Value, audit: &Audit) -> Result<Option<Seconds>> {
    let yaml_file = request.folder.join("problem.yaml");
    let ini_file = request.folder.join("domjudge-problem.ini");
    let plain_file = request.folder.join(".timelimit");

    let in_yaml = scalar(&limits["time_limit"]);
    let ini = ini_table(&read_if_present(request.root, &ini_file)?.unwrap_or_default());
    audit.check(&ini_file, &ini, &keys::DOMJUDGE_INI)?;
    let in_ini = scalar(&ini["timelimit"]);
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

/// Reads lines such as `timelimit = "2.5"`. The spaces and the quotes are optional.
fn ini_table(text: &str) -> Value {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with([';', '#']));
    let pairs = lines.filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.trim(), value.trim().trim_matches(['"', '\'']))).collect()
}

/// Reads how to derive a time limit. The versions differ in the multiplier's key and its default.
fn time_rule(limits: &Value, kind: &Kind) -> TimeRule {
    let positive = |value: &Value| number(value).filter(|&number| number > 0.0);
    let under_legacy_key = positive(&limits["time_multiplier"]);
    let under_newer_key = positive(&limits["time_multipliers"]["ac_to_time_limit"]);
    let default_multiplier = if kind.is_legacy { 5.0 } else { 2.0 };
    TimeRule {
        multiplier: under_legacy_key.or(under_newer_key).unwrap_or(default_multiplier),
        resolution: positive(&limits["time_resolution"]).unwrap_or(1.0),
    }
}
