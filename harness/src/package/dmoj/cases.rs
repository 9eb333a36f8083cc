//! Reads the list of cases in a DMOJ problem, with its batches and their points.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::InitYml;
use super::programs::Checkers;
use crate::case::Case;
use crate::json::items;
use crate::message::fault_at;
use crate::package::yaml::{number, scalar, whole_number};
use crate::package::{Package, listed_case, path_inside, unsupported};
use crate::scoring::{Grading, Group, Member, ScoreScale};
use crate::settings::Protocol;

/// What DMOJ gives a case or a batch whose points are not stated.
const DEFAULT_POINTS: f64 = 1.0;

/// Adds the pretests and the `entries` to the package, with one group for each. `unpacked` is the
/// folder that holds the files of the problem's archive.
pub fn read(
    package: &mut Package,
    init: &InitYml,
    entries: &[Value],
    checkers: &Checkers,
    unpacked: Option<&Path>,
) -> Result<()> {
    let mut reader = CaseReader {
        init,
        checkers,
        unpacked,
        checker_gives_points: package.settings.protocol == Some(Protocol::Testlib),
        cases: Vec::new(),
        by_files: HashMap::new(),
        names: HashSet::new(),
        name_uses: HashMap::new(),
        batch_count: 0,
    };
    let mut groups = Vec::new();
    for (index, entry) in init.pretests().iter().chain(entries).enumerate() {
        let is_pretest = index < init.pretests().len();
        let stated_points = number(&entry["points"]).or(number(&init.top["points"]));
        let points = if is_pretest { 0.0 } else { stated_points.unwrap_or(DEFAULT_POINTS) };
        groups.push(reader.read_entry(entry, points)?);
    }
    depend_on_groups_without_points(&mut groups);

    package.cases = reader.cases;
    let root = Group::of("", groups.into_iter().map(Member::Group));
    package.grading = Some(Grading { root, has_points: true });
    Ok(())
}

/// Collects the cases while the list is read.
struct CaseReader<'a> {
    init: &'a InitYml<'a>,
    checkers: &'a Checkers<'a>,
    unpacked: Option<&'a Path>,
    /// Whether the checker's number is out of the entry's points, and not a share from 0 to 1.
    checker_gives_points: bool,
    cases: Vec<Case>,
    /// The positions of the cases that have each input and answer.
    by_files: HashMap<(PathBuf, Option<PathBuf>), Vec<usize>>,
    /// The names that the cases have.
    names: HashSet<String>,
    /// How many forms of each plain name have been tried.
    name_uses: HashMap<String, usize>,
    /// How many batches have been read. Dependencies refer to batches by their numbers, from 1.
    batch_count: usize,
}

impl CaseReader<'_> {
    /// Adds the cases of one entry, and returns their group. A lone case's group has no name.
    fn read_entry(&mut self, entry: &Value, points: f64) -> Result<Group> {
        let mut group = match entry["batched"].as_array() {
            Some(batch) => self.read_batch(batch, entry, points)?,
            None => Group::subtask("", points, [self.read_case(entry, entry, points)?]),
        };
        group.max = Some(points);
        Ok(group)
    }

    fn read_batch(&mut self, batch: &[Value], entry: &Value, points: f64) -> Result<Group> {
        self.batch_count += 1;
        let mut case_names = Vec::new();
        for case in batch {
            if !case["batched"].is_null() {
                return Err(unsupported(self.init.file, "a batch within a batch"));
            }
            // A pretest has no points, whatever it states.
            if points != 0.0 && number(&case["points"]).is_some_and(|own| own != points) {
                return Err(unsupported(self.init.file, "`points` for one case of a batch"));
            }
            case_names.push(self.read_case(case, entry, points)?);
        }
        let mut group = Group::subtask(&format!("batch{}", self.batch_count), points, case_names);
        let mut dependencies =
            [entry, self.init.top].into_iter().map(|table| &table["dependencies"]);
        let dependencies = dependencies.find(|list| !list.is_null()).map_or(&[][..], items);
        for number in dependencies.iter().filter_map(whole_number) {
            if !(1..self.batch_count).contains(&number) {
                let cause = format!("batch {} depends on batch {number}", self.batch_count);
                return Err(fault_at(self.init.file, cause, "a batch may depend on earlier ones"));
            }
            group.needs.push(format!("batch{number}"));
        }
        Ok(group)
    }

    /// Adds the case that `table` describes, which is or is within `entry`. Returns its name.
    fn read_case(&mut self, table: &Value, entry: &Value, points: f64) -> Result<String> {
        let tables = [table, entry, self.init.top];
        let inherited = |key: &str| tables.iter().find_map(|table| scalar(&table[key]));

        let Some(input_name) = inherited("in") else {
            return Err(unsupported(self.init.file, "a case with no `in`"));
        };
        let input = self.locate(&input_name)?;
        let answer = inherited("out").map(|name| self.locate(&name)).transpose()?;
        let name = input_name.strip_suffix(".in").unwrap_or(&input_name).to_owned();

        let help = "put the problem's archive beside init.yml";
        let mut case = listed_case(name, input, answer, help);
        let checker = tables.iter().map(|table| &table["checker"]).find(|own| !own.is_null());
        let mut options = self.checkers.options(checker.unwrap_or(&Value::Null));
        if self.checker_gives_points {
            options.scale = ScoreScale::OutOf(points);
        }
        case.options = Arc::new(options);
        Ok(self.add_once(case))
    }

    /// Finds a data file. One that is beside `init.yml` wins over one in the archive.
    fn locate(&self, name: &str) -> Result<PathBuf> {
        let beside = path_inside(self.init.folder, name, self.init.file)?;
        match self.unpacked {
            Some(unpacked) if !beside.exists() => Ok(unpacked.join(name)),
            _ => Ok(beside),
        }
    }

    /// Adds a case, unless an earlier entry listed the same one, and returns the name that it has.
    ///
    /// One input may also be listed again with another answer, checker or points. That is a case
    /// of its own, and is named `NAME~2`, `NAME~3` and so on.
    fn add_once(&mut self, mut case: Case) -> String {
        let same_files =
            self.by_files.entry((case.input.clone(), case.answer.clone())).or_default();
        let mut known = same_files.iter().map(|&position| &self.cases[position]);
        if let Some(same) = known.find(|known| known.options == case.options) {
            return same.name.clone();
        }
        same_files.push(self.cases.len());

        let plain_name = case.name.clone();
        let suffix = self.name_uses.entry(plain_name.clone()).or_insert(1);
        while !self.names.insert(case.name.clone()) {
            *suffix += 1;
            case.name = format!("{plain_name}~{suffix}");
        }
        let name = case.name.clone();
        self.cases.push(case);
        name
    }
}

/// Makes each group depend on the last one before it that is worth no points.
///
/// DMOJ stops judging when a case or a batch with no points fails, so nothing after it can score.
/// The groups after the last one with points have nothing to lose, and are left as they are.
fn depend_on_groups_without_points(groups: &mut [Group]) {
    let has_points = |group: &Group| group.max != Some(0.0);
    let Some(last_with_points) = groups.iter().rposition(has_points) else {
        return;
    };
    let mut prerequisite: Option<String> = None;
    for (index, group) in groups[..=last_with_points].iter_mut().enumerate() {
        if let Some(name) = &prerequisite {
            group.needs.push(name.clone());
        }
        if !has_points(group) {
            // Only a group that has a name can be depended on.
            if group.name.is_empty() {
                group.name = format!("case{}", index + 1);
            }
            prerequisite = Some(group.name.clone());
        }
    }
}
