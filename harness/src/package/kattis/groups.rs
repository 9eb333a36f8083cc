//! How a Kattis package's groups add up, in both versions of the format.

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::Kind;
use super::data::{GroupSettings, Keys};
use crate::case::Case;
use crate::message::fault_at;
use crate::package::yaml::{number, words};
use crate::scoring::{Acceptance, Combine, Grading, Group, Member, ScoreScale, Worth};

/// Also gives each case its scale. `None` if the groups are only folders.
pub fn grading(
    cases: &mut [Case],
    settings: &mut GroupSettings,
    kind: &Kind,
) -> Result<Option<Grading>> {
    // The order in which the format runs them, which decides what comes after a failure.
    cases.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    let mut has_old_keys = false;
    for case in cases.iter() {
        let keys = settings.inherited(case.input.parent().unwrap_or(settings.data))?;
        has_old_keys |=
            ["grading", "grader_flags", "accept_score"].iter().any(|key| keys.contains_key(*key));
    }
    let root = match kind.has_points() {
        _ if has_old_keys => legacy_group("", cases, settings, kind)?,
        true if kind.is_legacy => legacy_group("", cases, settings, kind)?,
        true => current_root(cases, settings)?,
        false => return Ok(None),
    };
    Ok(Some(Grading { root, has_points: kind.has_points() }))
}

/// The cases of each folder or file that is directly in the group `name`, with the folder's name.
fn parts<'c>(
    name: &str,
    cases: &'c mut [Case],
) -> impl Iterator<Item = (Option<String>, &'c mut [Case])> {
    let start = name.len() + usize::from(!name.is_empty());
    let folder = move |case: &Case| {
        case.name[start..].find('/').map(|end| case.name[..start + end].to_owned())
    };
    cases
        .chunk_by_mut(move |a, b| folder(a) == folder(b))
        .map(move |cases| (folder(&cases[0]), cases))
}

fn get<'k>(keys: &'k Keys, name: &str) -> &'k Value {
    keys.get(name).unwrap_or(&Value::Null)
}

fn set_scale(cases: &mut [Case], scale: ScoreScale) {
    cases.iter_mut().for_each(|case| Arc::make_mut(&mut case.options).scale = scale);
}

fn legacy_group(
    name: &str,
    cases: &mut [Case],
    settings: &mut GroupSettings,
    kind: &Kind,
) -> Result<Group> {
    let keys = settings.inherited(&settings.data.join(name))?;
    let flags = words(get(&keys, "grader_flags"));
    let has = |wanted: &str| flags.iter().any(|flag| flag == wanted);
    let top = words(get(&keys, "range"))
        .get(1)
        .and_then(|top| top.parse().ok())
        .filter(|top: &f64| top.is_finite() && !kind.minimises);
    let mut group = Group {
        max: top,
        acceptance: Acceptance::WorstFailure,
        must_be_accepted: true,
        stops_at_failure: get(&keys, "on_reject") != "continue",
        custom: (get(&keys, "grading") == "custom").then(|| flags.clone()),
        ..Group::of(name, [])
    };
    for flag in &flags {
        match flag.as_str() {
            "sum" => group.combine = Combine::Sum,
            "avg" => group.combine = Combine::Average,
            "min" => group.combine = Combine::Min,
            "max" => group.combine = Combine::Max,
            "worst_error" => group.acceptance = Acceptance::WorstFailure,
            "first_error" => group.acceptance = Acceptance::FirstFailure,
            "always_accept" => group.acceptance = Acceptance::Always,
            _ => {}
        }
    }
    if has("accept_if_any_accepted") && group.acceptance != Acceptance::Always {
        group.acceptance = Acceptance::IfAnyPasses;
    }

    let accepted = number(get(&keys, "accept_score")).unwrap_or(1.0);
    let is_of_one_case = group.combine != Combine::Sum && group.custom.is_none();
    let (scale, max) = match kind.is("score") {
        true => (
            ScoreScale::Open { top: top.filter(|_| is_of_one_case), is_required: true },
            top.filter(|_| is_of_one_case),
        ),
        false => (ScoreScale::PassFail, Some(accepted).filter(|_| !kind.minimises)),
    };
    let worth = Worth {
        weight: 1.0,
        accepted,
        rejected: number(get(&keys, "reject_score")).unwrap_or(0.0),
        max,
    };
    for (folder, cases) in parts(name, cases) {
        if let Some(folder) = folder {
            let is_ignored = folder == "sample" && has("ignore_sample") && group.custom.is_none();
            group.members.push(Member::Group(Group {
                is_ignored,
                ..legacy_group(&folder, cases, settings, kind)?
            }));
        } else {
            set_scale(cases, scale);
            group.members.extend(cases.iter().map(|case| Member::Case(case.name.clone(), worth)));
        }
    }
    Ok(group)
}

fn current_root(cases: &mut [Case], settings: &GroupSettings) -> Result<Group> {
    let mut root = Group::default();
    for (folder, cases) in parts("", cases) {
        let name = folder.unwrap_or_default();
        root.members.push(Member::Group(if name == "secret" {
            current_group(&name, cases, settings)?
        } else {
            set_scale(cases, ScoreScale::Ignored);
            Group {
                is_ignored: true,
                ..Group::subtask(&name, 0.0, cases.iter().map(|case| case.name.clone()))
            }
        }));
    }
    Ok(root)
}

fn current_group(name: &str, cases: &mut [Case], settings: &GroupSettings) -> Result<Group> {
    let (folder, is_secret) = (settings.data.join(name), name == "secret");
    let keys = settings.own(&folder)?.unwrap_or_default();
    // The drafts had these under `scoring`.
    let key = |name, draft: &str| keys.get(name).unwrap_or(&get(&keys, "scoring")[draft]);
    let max = match key("max_score", "score") {
        Value::Null if is_secret => Some(100.0),
        stated => number(stated),
    };
    let aggregation = key("score_aggregation", "aggregation").as_str().unwrap_or(if is_secret {
        "sum"
    } else {
        "pass-fail"
    });
    let combine = if aggregation == "sum" { Combine::Sum } else { Combine::Min };
    let needs = words(key("require_pass", "require_pass"));

    let mut has_groups = false;
    for (inner, _) in parts(name, cases).filter(|_| is_secret && aggregation != "pass-fail") {
        has_groups |= inner
            .map(|inner| settings.own(&settings.data.join(inner)))
            .transpose()?
            .flatten()
            .is_some_and(|own| {
                ["max_score", "score_aggregation", "scoring"]
                    .iter()
                    .any(|key| own.contains_key(*key))
            });
    }
    if has_groups {
        let mut members = Vec::new();
        for (inner, cases) in parts(name, cases) {
            let stray = || {
                fault_at(
                    &cases[0].input,
                    "it is in no group, though others are",
                    "move it into one",
                )
            };
            members.push(Member::Group(current_group(&inner.ok_or_else(stray)?, cases, settings)?));
        }
        return Ok(Group { combine, needs, max, ..Group::of(name, members) });
    }

    let (scale, worth) = match (aggregation, max) {
        ("pass-fail", max) => (ScoreScale::PassFail, Worth::points(max.unwrap_or(0.0))),
        ("sum" | "min", None) => (
            ScoreScale::Open { top: None, is_required: true },
            Worth { weight: 1.0, accepted: 0.0, rejected: 0.0, max: None },
        ),
        ("sum", Some(max)) => {
            (ScoreScale::OutOf(max / cases.len() as f64), Worth::points(max / cases.len() as f64))
        }
        ("min", Some(max)) => (ScoreScale::OutOf(max), Worth::points(max)),
        (other, _) => {
            return Err(fault_at(
                &folder,
                format!("unknown score_aggregation `{other}`"),
                "use pass-fail, sum or min",
            ));
        }
    };
    set_scale(cases, scale);
    let members = cases.iter().map(|case| Member::Case(case.name.clone(), worth));
    Ok(Group { combine, needs, ..Group::of(name, members) })
}
