//! Groups a problem's cases into subtasks: as its settings say, or else as its package says, or
//! else by the names of its folders.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glob::Pattern;

use super::case_index::CaseIndex;
use super::starts_with_whole;
use crate::case::{Case, CaseOptions};
use crate::files::natural_order;
use crate::message::{Diagnostic, closest_match};
use crate::scoring::{Grading, Group, Member};
use crate::settings::{Settings, Subtask};

/// A folder is a subtask if its name is one of these words and a number.
const SUBTASK_WORDS: [&str; 7] = ["subtask", "sub", "st", "group", "batch", "set", "testset"];

/// How a problem's cases are grouped.
#[derive(Default)]
pub struct Grouping {
    /// The groups, if there are any and none of them lacks a case.
    pub grading: Option<Grading>,
    /// The complaint about the first subtask that lacks a case. It is no error yet, because the
    /// commands that make cases have to read the problem too.
    pub unfilled_subtask: Option<Diagnostic>,
}

/// Works out the problem's groups, and gives each case the name of the first group that it is in.
/// `settings_file` is named in error messages.
pub fn group_cases(
    settings: &Settings,
    packaged: Option<&Grading>,
    cases: &mut [Case],
    settings_file: &Path,
) -> Result<Grouping> {
    let has_stated_subtasks = !settings.subtasks.is_empty();
    let grading = if has_stated_subtasks && !cases.is_empty() {
        let tables = checked_tables(&settings.subtasks, settings_file)?;
        match from_tables(&tables, cases) {
            Ok(grading) => grading,
            Err(complaint) => {
                return Ok(Grouping { grading: None, unfilled_subtask: Some(*complaint) });
            }
        }
    } else if let Some(packaged) = packaged {
        packaged.clone()
    } else if let Some(grading) = from_folders(cases) {
        grading
    } else {
        return Ok(Grouping::default());
    };

    let first_groups = first_group_of_each_case(&grading);
    for case in cases {
        // The group that a package gave to a case stays, unless the settings regroup the cases.
        if case.options.group.is_none() || has_stated_subtasks {
            let group = first_groups.get(case.name.as_str()).map(|name| name.to_string());
            case.options = Arc::new(CaseOptions { group, ..CaseOptions::clone(&case.options) });
        }
    }
    Ok(Grouping { grading: Some(grading), unfilled_subtask: None })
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

/// The `[subtasks.NAME]` tables. It is an error if one has a mistake that no case could cure.
fn checked_tables<'a>(
    subtasks: &'a BTreeMap<String, Subtask>,
    file: &'a Path,
) -> Result<Vec<SubtaskTable<'a>>> {
    let mut tables = Vec::new();
    for (name, subtask) in subtasks {
        let table = SubtaskTable { name, subtask, file };
        table.check_points()?;
        table.check_needs(subtasks)?;
        tables.push(table);
    }
    Ok(tables)
}

/// The groups that the tables state, in natural order, or the complaint that one lacks a case.
fn from_tables(tables: &[SubtaskTable], cases: &[Case]) -> Result<Grading, Box<Diagnostic>> {
    let cases = CaseIndex::new(cases);
    let mut groups = Vec::new();
    for table in tables {
        let group = Group::subtask(table.name, table.points(), table.case_names(&cases)?);
        groups.push(Group { needs: table.subtask.needs.clone(), ..group });
    }
    groups.sort_by(|a, b| natural_order(&a.name, &b.name));
    let has_points = tables.iter().any(|table| table.subtask.points.is_some());
    Ok(Grading { root: Group::of("", groups.into_iter().map(Member::Group)), has_points })
}

/// One `[subtasks.NAME]` table, with what its error messages have to name.
struct SubtaskTable<'a> {
    name: &'a str,
    subtask: &'a Subtask,
    file: &'a Path,
}

impl SubtaskTable<'_> {
    fn points(&self) -> f64 {
        self.subtask.points.unwrap_or(0.0)
    }

    fn check_points(&self) -> Result<()> {
        let points = self.points();
        if !(0.0..=1e15).contains(&points) {
            let cause = format!("has {points} points");
            return Err(self.complaint(&cause, "give a number from 0 up").into());
        }
        Ok(())
    }

    /// Checks that every subtask which this one needs is defined.
    fn check_needs(&self, subtasks: &BTreeMap<String, Subtask>) -> Result<()> {
        for needed in &self.subtask.needs {
            if !subtasks.contains_key(needed) {
                let help = match closest_match(needed, subtasks.keys().map(String::as_str)) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => "define it".into(),
                };
                let cause = format!("needs `{needed}`, which is no subtask");
                return Err(self.complaint(&cause, &help).into());
            }
        }
        Ok(())
    }

    /// The names of the subtask's cases, in the problem's order. Each of its patterns has to match
    /// a case.
    fn case_names(&self, cases: &CaseIndex) -> Result<Vec<String>, Box<Diagnostic>> {
        let Some(patterns) = &self.subtask.cases else {
            let positions = cases.find(self.name, |case| is_named_after(&case.name, self.name));
            if positions.is_empty() {
                let help = format!(
                    "add a case called `{}/1` with `judge add`, or set its `cases` to globs for \
                     the names of other cases",
                    self.name
                );
                return Err(self.complaint("has no case", &help).into());
            }
            return Ok(cases.names(positions));
        };
        let mut positions = Vec::new();
        for text in patterns {
            let pattern = CasePattern::new(text);
            let matching = cases.find(text, |case| pattern.matches(case));
            if matching.is_empty() {
                let cause = format!("has no case that matches `{text}`");
                let help = "add such a case with `judge add`, or correct its `cases`";
                return Err(self.complaint(&cause, help).into());
            }
            positions.extend(matching);
        }
        Ok(cases.names(positions))
    }

    fn complaint(&self, cause: &str, help: &str) -> Diagnostic {
        Diagnostic::new(format!("[subtasks.{}] {cause}", self.name)).at(self.file).help(help)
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
    let mut positions = HashMap::new();
    for case in cases {
        let group = case.options.group.as_deref().or_else(|| subtask_folder(&case.name));
        let Some(group) = group else { continue };
        let position = *positions.entry(group).or_insert_with(|| {
            groups.push((group, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(case.name.clone());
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
