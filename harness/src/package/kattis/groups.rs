//! Reads how the groups of a Kattis package add up.
//!
//! The versions of the format have quite different rules. This file chooses between them, and
//! follows those of 2023-07 and later: only `secret/` scores, and its groups do not nest. The older
//! rules are in `legacy_groups`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::group_settings::{GroupSettings, Keys, get};
use super::{Kind, legacy_groups};
use crate::case::Case;
use crate::message::fault_at;
use crate::package::unsupported;
use crate::package::yaml::{number, scalar, words};
use crate::scoring::{Combine, Grading, Group, Member, ScoreScale, Worth};

/// The keys that only the legacy rules have. A package that uses one is scored by those rules,
/// whatever version it states.
const LEGACY_KEYS: [&str; 3] = ["grading", "grader_flags", "accept_score"];
/// The keys that only the newer rules have. They make a folder in `secret/` a group with a score of
/// its own.
const NEWER_KEYS: [&str; 4] = ["max_score", "score_aggregation", "scoring", "require_pass"];
const SECRET: &str = "secret";

/// Groups the cases, and gives each the scale for its score. It also sorts them.
///
/// Returns `None` for a pass-fail problem whose folders have no effect on the verdict.
pub fn grading(
    cases: &mut [Case],
    settings: &mut GroupSettings,
    kind: &Kind,
) -> Result<Option<Grading>> {
    // The format runs cases in this order, with `10` before `2`. It decides which cases come after
    // a failure, and it puts the cases of each folder next to each other.
    cases.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));

    settings.has_samples = cases.iter().any(|case| case.name.starts_with("sample/"));
    let data_folder = settings.data_folder;
    let above_cases = cases.iter().flat_map(|case| case.input.ancestors().skip(1));
    let folders: BTreeSet<_> = above_cases.filter(|path| path.starts_with(data_folder)).collect();
    let mut has_legacy_keys = false;
    for folder in &folders {
        has_legacy_keys |= has_any(&settings.inherited(folder)?, &LEGACY_KEYS);
    }
    let is_legacy = has_legacy_keys || (kind.has_points && kind.is_legacy);
    if kind.has_points {
        for folder in folders {
            refuse_unused_keys(folder, settings, is_legacy)?;
        }
    }
    let root = if is_legacy {
        legacy_groups::group("", cases, settings, kind)?
    } else if kind.has_points {
        root_group(cases, settings)?
    } else {
        return Ok(None);
    };
    Ok(Some(Grading { root, has_points: kind.has_points }))
}

/// Fails if a folder has a key for scoring that the rules in force would pass over.
fn refuse_unused_keys(folder: &Path, settings: &GroupSettings, is_legacy: bool) -> Result<()> {
    let keys = settings.own(folder)?;
    let first_of =
        |names: &[&'static str]| names.iter().copied().find(|name| keys.contains_key(*name));
    let is_nested = folder.strip_prefix(settings.data_folder)?.iter().count() > 2;
    let feature = match (first_of(&NEWER_KEYS), first_of(&["range", "reject_score"])) {
        (Some(key), _) if is_legacy => format!("`{key}` under the legacy rules for scoring"),
        (Some(key), _) if is_nested => format!("`{key}` for a group within a group"),
        (_, Some(key)) if !is_legacy => format!("`{key}` under the newer rules for scoring"),
        _ => return Ok(()),
    };
    Err(unsupported(folder, &feature))
}

/// Consecutive cases of a group: those in one of its folders, or some that are directly in it.
pub struct Part<'c> {
    /// The folder's path within `data/`. It is `None` for cases that are directly in the group.
    pub folder: Option<String>,
    pub cases: &'c mut [Case],
}

/// Splits the sorted `cases` of the group `group_name` by which of its folders they are in.
pub fn split_by_folder<'c>(group_name: &str, cases: &'c mut [Case]) -> Vec<Part<'c>> {
    let prefix_length = if group_name.is_empty() { 0 } else { group_name.len() + "/".len() };
    let folder_of = |case: &Case| {
        let folder_length = case.name[prefix_length..].find('/')?;
        Some(case.name[..prefix_length + folder_length].to_owned())
    };
    let chunks = cases.chunk_by_mut(|a, b| folder_of(a) == folder_of(b));
    chunks.map(|cases| Part { folder: folder_of(&cases[0]), cases }).collect()
}

/// Sets what the output validator's number means for each of `cases`.
pub fn set_scale(cases: &mut [Case], scale: ScoreScale) {
    for case in cases {
        Arc::make_mut(&mut case.options).scale = scale;
    }
}

fn has_any(keys: &Keys, names: &[&str]) -> bool {
    names.iter().any(|name| keys.contains_key(*name))
}

/// The group of the whole problem. Cases outside `secret/`, such as the samples, score nothing.
fn root_group(cases: &mut [Case], settings: &GroupSettings) -> Result<Group> {
    let mut root = Group::default();
    for Part { folder, cases } in split_by_folder("", cases) {
        let name = folder.unwrap_or_default();
        let group = if name == SECRET {
            scored_group(&name, cases, settings)?
        } else {
            set_scale(cases, ScoreScale::Ignored);
            let case_names = cases.iter().map(|case| case.name.clone());
            Group { is_ignored: true, ..Group::subtask(&name, 0.0, case_names) }
        };
        root.members.push(Member::Group(group));
    }
    Ok(root)
}

/// How a group's score follows from those of its members: the key `score_aggregation`.
#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    /// The group earns all of its points or none.
    PassFail,
    Sum,
    Min,
}

/// Makes the group of `secret/`, or of one of the folders in it.
fn scored_group(name: &str, cases: &mut [Case], settings: &GroupSettings) -> Result<Group> {
    let is_secret = name == SECRET;
    let folder = settings.data_folder.join(name);
    let keys = settings.own(&folder)?;

    let max = match scoring_value(&keys, "max_score", "score") {
        Value::Null if is_secret => Some(100.0),
        Value::Null => None,
        stated if stated == "unbounded" => None,
        stated if let Some(max) = number(stated) => Some(max),
        stated => {
            let cause = format!("its `max_score` is `{}`", scalar(stated).unwrap_or_default());
            return Err(fault_at(&folder, cause, "make it a number, or `unbounded`"));
        }
    };
    let aggregation = match scoring_value(&keys, "score_aggregation", "aggregation").as_str() {
        None if is_secret => Aggregation::Sum,
        Some("sum") => Aggregation::Sum,
        Some("min") => Aggregation::Min,
        _ => Aggregation::PassFail,
    };
    let combine = if aggregation == Aggregation::Sum { Combine::Sum } else { Combine::Min };
    let mut needs = words(scoring_value(&keys, "require_pass", "require_pass"));
    // A package may have no samples, and they then hold nothing back.
    if !settings.has_samples {
        needs.retain(|needed| needed != "sample");
    }

    if is_secret && aggregation != Aggregation::PassFail && secret_has_groups(cases, settings)? {
        let members = groups_in_secret(cases, settings)?;
        return Ok(Group { combine, needs, max, ..Group::of(name, members) });
    }

    let (scale, worth) = match (aggregation, max) {
        (Aggregation::PassFail, _) => (ScoreScale::PassFail, Worth::points(max.unwrap_or(0.0))),
        (Aggregation::Sum | Aggregation::Min, None) => {
            let worth = Worth { weight: 1.0, accepted: 0.0, rejected: 0.0, max: None };
            (ScoreScale::Open { top: None, is_required: true }, worth)
        }
        (Aggregation::Sum, Some(max)) => {
            let max_per_case = max / cases.len() as f64;
            (ScoreScale::OutOf(max_per_case), Worth::points(max_per_case))
        }
        (Aggregation::Min, Some(max)) => (ScoreScale::OutOf(max), Worth::points(max)),
    };
    set_scale(cases, scale);
    let members = cases.iter().map(|case| Member::Case(case.name.clone(), worth));
    Ok(Group { combine, needs, ..Group::of(name, members) })
}

/// The value of a key for scoring. The 2023-07 drafts had it as `draft_name` in a `scoring` table.
fn scoring_value<'k>(keys: &'k Keys, name: &str, draft_name: &str) -> &'k Value {
    keys.get(name).unwrap_or(&get(keys, "scoring")[draft_name])
}

/// Whether the folders in `secret/` are groups. They are if any has a key for scoring.
fn secret_has_groups(cases: &mut [Case], settings: &GroupSettings) -> Result<bool> {
    let mut has_groups = false;
    for part in split_by_folder(SECRET, cases) {
        if let Some(folder) = part.folder {
            let keys = settings.own(&settings.data_folder.join(folder))?;
            has_groups |= has_any(&keys, &NEWER_KEYS);
        }
    }
    Ok(has_groups)
}

/// Makes a group of each folder in `secret/`. The format allows no case beside those folders.
fn groups_in_secret(cases: &mut [Case], settings: &GroupSettings) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for Part { folder, cases } in split_by_folder(SECRET, cases) {
        let Some(folder) = folder else {
            let cause = "it is in no group, though others are";
            return Err(fault_at(&cases[0].input, cause, "move it into one"));
        };
        members.push(Member::Group(scored_group(&folder, cases, settings)?));
    }
    Ok(members)
}
