//! Groups a problem's cases into subtasks: as its settings say, or else as its package says, or
//! else by the names of its folders.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};
use glob::Pattern;

use super::starts_with_whole;
use crate::case::{Case, CaseOptions};
use crate::files::natural_order;
use crate::message::{closest_match, fault_at};
use crate::scoring::{Grading, Group, Member};
use crate::settings::{Settings, Subtask};

/// A folder is a subtask if its name is one of these words and a number.
const SUBTASK_WORDS: [&str; 7] = ["subtask", "sub", "st", "group", "batch", "set", "testset"];

/// Works out the problem's groups, and gives each case the name of the first group that it is in.
/// Returns `None` if there are no groups. `settings_file` is named in error messages.
pub fn group_cases(
    settings: &Settings,
    packaged: Option<&Grading>,
    cases: &mut [Case],
    settings_file: &Path,
) -> Result<Option<Grading>> {
    let has_stated_subtasks = !settings.subtasks.is_empty();
    let grading = if has_stated_subtasks && !cases.is_empty() {
        from_settings(&settings.subtasks, cases, settings_file)?
    } else if let Some(packaged) = packaged {
        packaged.clone()
    } else if let Some(grading) = from_folders(cases) {
        grading
    } else {
        return Ok(None);
    };

    let first_groups = first_group_of_each_case(&grading);
    for case in cases {
        // The group that a package gave to a case stays, unless the settings regroup the cases.
        if case.options.group.is_none() || has_stated_subtasks {
            let group = first_groups.get(case.name.as_str()).map(|name| name.to_string());
            case.options = Arc::new(CaseOptions { group, ..CaseOptions::clone(&case.options) });
        }
    }
    Ok(Some(grading))
}

/// Maps the name of each case to the name of the first named group that has it.
fn first_group_of_each_case(grading: &Grading) -> HashMap<&str, &str> {
    let mut first_groups = HashMap::new();
    for group in grading.root.all() {
        if group.name.is_empty() {
            continue;
        }
        for case in group.cases() {
            first_groups.entry(case).or_insert(group.name.as_str());
        }
    }
    first_groups
}

/// The groups that the `[subtasks.NAME]` tables state, in natural order.
fn from_settings(
    subtasks: &BTreeMap<String, Subtask>,
    cases: &[Case],
    file: &Path,
) -> Result<Grading> {
    let mut groups = Vec::new();
    for (name, subtask) in subtasks {
        let table = SubtaskTable { name, subtask, file };
        let points = table.points()?;
        table.check_needs(subtasks)?;
        let group = Group::subtask(name, points, table.case_names(cases)?);
        groups.push(Group { needs: subtask.needs.clone(), ..group });
    }
    groups.sort_by(|a, b| natural_order(&a.name, &b.name));
    let has_points = subtasks.values().any(|subtask| subtask.points.is_some());
    Ok(Grading { root: Group::of("", groups.into_iter().map(Member::Group)), has_points })
}

/// One `[subtasks.NAME]` table, with what its error messages have to name.
struct SubtaskTable<'a> {
    name: &'a str,
    subtask: &'a Subtask,
    file: &'a Path,
}

impl SubtaskTable<'_> {
    fn points(&self) -> Result<f64> {
        let points = self.subtask.points.unwrap_or(0.0);
        if !(0.0..=1e15).contains(&points) {
            return Err(self.error(&format!("has {points} points"), "give a number from 0 up"));
        }
        Ok(points)
    }

    /// Checks that every subtask which this one needs is defined.
    fn check_needs(&self, subtasks: &BTreeMap<String, Subtask>) -> Result<()> {
        for needed in &self.subtask.needs {
            if !subtasks.contains_key(needed) {
                let help = match closest_match(needed, subtasks.keys().map(String::as_str)) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => "define it".into(),
                };
                return Err(self.error(&format!("needs `{needed}`, which is no subtask"), &help));
            }
        }
        Ok(())
    }

    /// The names of the subtask's cases, in the problem's order. It is an error if one of its
    /// patterns matches no case.
    fn case_names(&self, cases: &[Case]) -> Result<Vec<String>> {
        let help = "set its `cases` to globs for names that `judge list --cases` shows";
        let Some(patterns) = &self.subtask.cases else {
            let names = names_where(cases, |case| is_named_after(&case.name, self.name));
            if names.is_empty() {
                return Err(self.error("has no case", help));
            }
            return Ok(names);
        };
        let patterns: Vec<_> = patterns.iter().map(|text| CasePattern::new(text)).collect();
        for pattern in &patterns {
            if !cases.iter().any(|case| pattern.matches(case)) {
                let cause = format!("has no case that matches `{}`", pattern.text);
                return Err(self.error(&cause, help));
            }
        }
        Ok(names_where(cases, |case| patterns.iter().any(|pattern| pattern.matches(case))))
    }

    fn error(&self, cause: &str, help: &str) -> Error {
        fault_at(self.file, format!("[subtasks.{}] {cause}", self.name), help)
    }
}

/// An element of a subtask's `cases`, which is a case's whole name or a glob.
struct CasePattern<'a> {
    text: &'a str,
    /// The text as a glob, if it is a valid one.
    glob: Option<Pattern>,
}

impl<'a> CasePattern<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, glob: Pattern::new(text).ok() }
    }

    fn matches(&self, case: &Case) -> bool {
        case.name == self.text || self.glob.as_ref().is_some_and(|glob| case.matches(glob))
    }
}

fn names_where(cases: &[Case], is_wanted: impl Fn(&Case) -> bool) -> Vec<String> {
    cases.iter().filter(|case| is_wanted(case)).map(|case| case.name.clone()).collect()
}

/// Whether a case's name, or its rest after some `/`, starts with a subtask's name. The subtask
/// `sub1` has the cases `sub1/3`, `sub1_2` and `secret/sub1a`, but not `sub10`.
fn is_named_after(case: &str, subtask: &str) -> bool {
    let mut rest = case;
    loop {
        if starts_with_whole(rest, subtask) {
            return true;
        }
        match rest.split_once('/') {
            Some((_folder, inner)) => rest = inner,
            None => return false,
        }
    }
}

/// Groups without points: one for each folder that is named like a subtask, and one for each group
/// that a package has put a case in.
fn from_folders(cases: &[Case]) -> Option<Grading> {
    let mut groups = Vec::<(&str, Vec<String>)>::new();
    for case in cases {
        let group = case.options.group.as_deref().or_else(|| subtask_folder(&case.name));
        let Some(group) = group else { continue };
        match groups.iter_mut().rfind(|(name, _)| *name == group) {
            Some((_, case_names)) => case_names.push(case.name.clone()),
            None => groups.push((group, vec![case.name.clone()])),
        }
    }
    if groups.is_empty() {
        return None;
    }
    let members =
        groups.into_iter().map(|(name, cases)| Member::Group(Group::subtask(name, 0.0, cases)));
    Some(Grading { root: Group::of("", members), has_points: false })
}

/// The outermost folder in a case's name that is named like a subtask, with the folders above it.
fn subtask_folder(case: &str) -> Option<&str> {
    let mut folders = case.match_indices('/').map(|(slash, _)| &case[..slash]);
    folders.find(|folder| is_named_like_subtask(folder))
}

fn is_named_like_subtask(folder: &str) -> bool {
    let name = folder.rsplit('/').next().unwrap_or_default().to_lowercase();
    let word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    SUBTASK_WORDS.contains(&word) && name[word.len()..].contains(char::is_numeric)
}
