//! Plans the copying of a contestant's archive, whose problems come with their solutions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Importer, NamedCase, TargetIds};
use crate::case::Case;
use crate::files::entries;
use crate::import::companion;
use crate::import::folder::solved::Solved;
use crate::import::folder::{is_package, lossy_name};
use crate::message::path_text;
use crate::settings::Languages;
use crate::units::count;
use crate::workspace::write::{Content, is_taken};
use crate::workspace::{HelperRole, PROBLEM_SETTINGS};

impl Importer<'_> {
    /// Plans to import solved problems. `cases` are all those in the folder `top`, and the ones that
    /// are in folders with no solved problem are returned.
    pub(super) fn add_solved(
        &mut self,
        top: &Path,
        problems: &[Solved],
        cases: Vec<Case>,
        ids: &TargetIds,
    ) -> Result<Vec<Case>> {
        let mut shares = Shares::of(top, problems, cases, &self.languages);
        let is_alone =
            problems.len() == 1 && self.imported.ids.is_empty() && shares.rest.is_empty();
        for (problem, own_cases) in problems.iter().zip(&shares.by_problem) {
            let within = problem.id_within(top);
            let by_place = if is_alone || within.is_empty() {
                ids.single.clone()
            } else {
                ids.below_contest(&within)
            };
            let id = match &problem.task {
                Some(task) if !ids.is_given => companion::id_from_address(self.workspace, task)?,
                _ => None,
            };
            let id = self.unclaimed_id(id.unwrap_or(by_place));
            self.add_problem(problem, own_cases, &id)?;
            self.add_solutions(problem, &id);
        }

        if let Some(first) = shares.strays.first() {
            let cases = count(shares.strays.len(), "case");
            let first = path_text(&first.input);
            let warning = format!("left out {cases} of no known source, such as {first}");
            self.imported.warnings.push(warning);
        }
        Ok(std::mem::take(&mut shares.rest))
    }

    /// An archive may hold two attempts at one problem, which must not stop the whole import.
    fn unclaimed_id(&self, preferred: String) -> String {
        let mut id = preferred.clone();
        let mut number = 1;
        while self.used_ids.contains(&id) {
            number += 1;
            id = format!("{preferred}-{number}");
        }
        id
    }

    /// Plans to copy a problem's cases, its settings and its helper programs.
    fn add_problem(&mut self, problem: &Solved, cases: &[Case], id: &str) -> Result<()> {
        let folder = &problem.loose.folder.path;
        if problem.loose.has_folder_to_itself() && is_package(folder) {
            return self.add_package(folder, id);
        }
        let target = self.claim_folder(id)?;
        let settings = problem.loose.settings_file();
        if settings.is_file() {
            self.transaction.add(target.join(PROBLEM_SETTINGS), Content::CopyOf(settings));
        }
        if let Some(task) = &problem.task {
            let arrival = companion::plan_problem(self.workspace, task, id, &mut self.transaction)?;
            self.imported.warnings.extend(arrival.notes.iter().map(|note| format!("{id}: {note}")));
        }

        let mut named = Vec::new();
        for case in cases {
            if let Some(fault) = &case.fault {
                self.imported.warnings.push(format!("left out a case: {fault}"));
                continue;
            }
            // CPH's cases are saved as `sample-1` and so on.
            let is_taken = problem.task.is_some() && case.name.starts_with("sample-");
            let name = if is_taken { format!("own/{}", case.name) } else { case.name.clone() };
            named.push((name, case));
        }
        let named: Vec<_> = named.iter().map(|(name, case)| NamedCase { name, case }).collect();
        self.copy_cases(&target, &named)?;

        for helper in problem.loose.helpers() {
            if let Some(role) = HelperRole::ALL.iter().find(|role| role.is_role_of(&helper)) {
                let name = format!("{role}.{}", lossy_name(helper.extension()));
                self.transaction.add(target.join(name), Content::CopyOf(helper));
            }
        }
        if let Some(header) = problem.loose.folder.file_called("testlib.h") {
            self.transaction.add(target.join("testlib.h"), Content::CopyOf(header.clone()));
        }
        Ok(())
    }

    /// Plans to copy a problem's sources. A solution in the workspace is never replaced, not even
    /// with `--force`, since it may hold work that exists nowhere else.
    pub(super) fn add_solutions(&mut self, problem: &Solved, id: &str) {
        for (source, ending) in problem.endings() {
            let target = self.workspace.root().solutions().join(format!("{id}{ending}"));
            let content = Content::CopyOf(source.to_owned());
            if is_taken(&target) && !content.is_in(&target) {
                let [target, source] = [&target, source].map(path_text);
                self.imported.warnings.push(format!("kept your {target}, and left out {source}"));
            } else {
                self.transaction.add(target, content);
            }
        }
    }
}

/// The cases of an archive, by whom they belong to.
struct Shares {
    /// The cases of each solved problem, named from the folder of its sources.
    by_problem: Vec<Vec<Case>>,
    /// The cases that are among solved problems, and belong to none of them.
    strays: Vec<Case>,
    /// The cases in those folders of the archive that have no solved problem.
    rest: Vec<Case>,
}

impl Shares {
    fn of(top: &Path, problems: &[Solved], cases: Vec<Case>, languages: &Languages) -> Self {
        let by_problem: Vec<_> = problems.iter().map(|own| own.loose.cases.clone()).collect();
        let owned: HashSet<PathBuf> =
            by_problem.iter().flatten().map(|case| case.input.clone()).collect();
        let mut sole_owners = HashMap::new();
        let mut with_problems = HashSet::new();
        for (index, problem) in problems.iter().enumerate() {
            let folder = problem.loose.folder.path.as_path();
            with_problems.extend(folder.ancestors());
            if problem.loose.has_folder_to_itself() {
                sole_owners.insert(folder, index);
            }
        }

        let mut shares = Self { by_problem, strays: Vec::new(), rest: Vec::new() };
        for mut case in cases.into_iter().filter(|case| !owned.contains(&case.input)) {
            let mut folders = case.input.ancestors();
            let nearest = folders.find(|folder| with_problems.contains(folder)).unwrap_or(top);
            let is_in_subfolder = case.input.parent() != Some(nearest);
            let depth = nearest.strip_prefix(top).unwrap_or(nearest).iter().count();
            let name = case.name.splitn(depth + 1, '/').last().unwrap_or_default().to_owned();
            match sole_owners.get(nearest) {
                Some(&index) if problems[index].loose.seems_anothers(&name) => {
                    shares.strays.push(case);
                }
                // A subfolder with any other name may hold further cases.
                Some(&index) if is_in_subfolder && nearest != top => {
                    case.name = name;
                    shares.by_problem[index].push(case);
                }
                _ if is_in_subfolder && nearest == top && is_meant_as_case(&case, languages) => {
                    shares.rest.push(case);
                }
                _ => shares.strays.push(case),
            }
        }
        shares
    }
}

/// Whether a case that belongs to no solution may be that of a problem which has none. The scratch
/// files beside unsolved sources, such as `input.txt`, would only make a problem of their folder.
fn is_meant_as_case(case: &Case, languages: &Languages) -> bool {
    let is_solution = |file: &PathBuf| {
        languages.of(file).is_some() && HelperRole::of_file(&lossy_name(file.file_name())).is_none()
    };
    let is_numbered = lossy_name(case.input.file_name()).contains(|c: char| c.is_ascii_digit());
    let is_scratch = case.answer.is_none() || !is_numbered;
    let is_beside_solution =
        || case.input.parent().is_some_and(|folder| entries(folder).iter().any(is_solution));
    case.fault.is_none() && !(is_scratch && is_beside_solution())
}
