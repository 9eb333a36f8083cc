//! The problems that a panel was opened on, and which of them make up the user's contest.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use crate::files::natural_order;
use crate::message::lossy_path;
use crate::process::Cancel;
use crate::server::solution::Inspection;
use crate::workspace::{Entry, Location, Workspace};

/// If a contest seems to have more problems than this, it is a folder of many contests, and only
/// those that were saved last are taken.
const LARGEST_CONTEST: usize = 16;

pub struct Catalogue {
    location: Location,
    /// The list is made when it is first needed, and again after a change.
    listed: Mutex<Option<Arc<Vec<Listed>>>>,
    /// Solutions that have been started in the panel, which count wherever they are.
    started_here: Mutex<Vec<PathBuf>>,
    revision: AtomicU64,
}

/// A solution, or a workspace's problem that has none yet.
#[derive(Clone, Serialize)]
pub struct Listed {
    /// The problem's id or, for a loose file, its path from the panel's folder.
    id: String,
    #[serde(serialize_with = "optional_path")]
    path: Option<PathBuf>,
    /// What the ids of all problems of its contest start with.
    #[serde(skip)]
    contest: String,
    #[serde(skip)]
    entry: Entry,
}

#[derive(Serialize)]
pub struct Overview {
    all: Vec<Listed>,
    contest_name: String,
    contest: Vec<ContestProblem>,
}

#[derive(Serialize)]
struct ContestProblem {
    #[serde(flatten)]
    listed: Listed,
    /// The part of the id that tells the problem from the others.
    label: String,
    title: Option<String>,
    has_cases: bool,
    is_started: bool,
    /// The problem's address without its last part.
    #[serde(skip)]
    contest_address: Option<String>,
}

fn optional_path<S: serde::Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(lossy_path).serialize(to)
}

impl Catalogue {
    pub fn new(location: &Location) -> Self {
        Self {
            location: location.clone(),
            listed: Mutex::default(),
            started_here: Mutex::default(),
            revision: AtomicU64::new(fastrand::u32(..).into()),
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision.load(SeqCst)
    }

    /// Has the list made again when it is next needed.
    pub fn forget(&self) {
        *self.listed.lock().expect("no thread panics") = None;
        self.revision.fetch_add(1, SeqCst);
    }

    pub fn add(&self, solution: &Path) {
        self.started_here.lock().expect("no thread panics").push(solution.to_owned());
        self.forget();
    }

    pub fn has(&self, solution: &Path) -> bool {
        let is_it = |listed: &Listed| listed.path.as_deref() == Some(solution);
        self.list().is_ok_and(|all| all.iter().any(is_it))
    }

    pub fn saved_last(&self) -> Result<Option<PathBuf>> {
        Ok(self
            .list()?
            .iter()
            .max_by_key(|listed| listed.saved_at())
            .and_then(|last| last.path.clone()))
    }

    /// All problems, and more about those in the same contest as the current solution.
    pub fn overview(&self, current: Option<&Path>) -> Result<Overview> {
        let all = self.list()?;
        let is_current = |listed: &Listed| current.is_some() && listed.path.as_deref() == current;
        let latest = || all.iter().max_by_key(|listed| listed.saved_at());
        let chosen = all.iter().find(|listed| is_current(listed)).or_else(latest);
        let contest_name = chosen.map(|chosen| chosen.contest.clone());
        let is_member = |listed: &&Listed| Some(&listed.contest) == contest_name.as_ref();
        let mut members: Vec<_> = all.iter().filter(is_member).collect();
        members.sort_by_cached_key(|listed| Reverse((is_current(listed), listed.saved_at())));
        let is_archive = members.len() > LARGEST_CONTEST;
        members.truncate(LARGEST_CONTEST);
        let workspace = Workspace::scan(&self.location, &Cancel::default())?;
        let mut contest: Vec<_> =
            members.iter().map(|listed| listed.in_detail(&workspace)).collect();
        // In an archive, the addresses tell which problems belong with the first.
        if is_archive && let Some(own) = contest[0].contest_address.clone() {
            contest.retain(|problem| problem.contest_address.as_ref() == Some(&own));
        }
        contest.sort_by(|a, b| natural_order(&a.listed.id, &b.listed.id));
        Ok(Overview {
            contest,
            contest_name: contest_name.unwrap_or_default().trim_end_matches(['/', '_', '-']).into(),
            all: all.to_vec(),
        })
    }

    fn list(&self) -> Result<Arc<Vec<Listed>>> {
        let mut kept = self.listed.lock().expect("no thread panics");
        if let Some(listed) = &*kept {
            return Ok(listed.clone());
        }
        let workspace = Workspace::scan(&self.location, &Cancel::default())?;
        let mut listed = if workspace.root().is_loose() {
            self.loose(&workspace)?
        } else {
            problems(&workspace)
        };
        listed.sort_by(|a, b| natural_order(&a.id, &b.id));
        listed.dedup_by(|a, b| a.id == b.id);
        Ok(kept.insert(Arc::new(listed)).clone())
    }

    fn loose(&self, workspace: &Workspace) -> Result<Vec<Listed>> {
        let mut sources = self.started_here.lock().expect("no thread panics").clone();
        for path in self.location.named_paths() {
            if path.is_dir() {
                sources.extend(workspace.solutions_below(&path)?);
            } else {
                sources.push(path);
            }
        }
        sources.sort();
        sources.dedup();
        sources.retain(|source| source.is_file());

        let mut per_folder = HashMap::<_, usize>::new();
        for source in &sources {
            *per_folder.entry(source.parent()).or_default() += 1;
        }
        let top = self.location.first_named_folder();
        let listed = |source: &PathBuf| {
            let id = lossy_path(source.strip_prefix(&top).unwrap_or(source));
            // A source that is alone in its folder, as `b/main.cpp` is, is known by that folder.
            let name = match id.rsplit_once('/') {
                Some((folder, _)) if per_folder[&source.parent()] == 1 => folder,
                _ => id.rsplit_once('.').map_or(&*id, |(stem, _)| stem),
            };
            let contest = contest_of(name).into();
            let entry = Entry::loose(workspace.root(), source.clone());
            Listed { id, path: Some(source.clone()), contest, entry }
        };
        Ok(sources.iter().map(listed).collect())
    }
}

fn problems(workspace: &Workspace) -> Vec<Listed> {
    let mut listed = Vec::new();
    for entry in workspace.all().0 {
        let contest = contest_of(&entry.id).to_owned();
        let mut add = |path: Option<&PathBuf>| {
            listed.push(Listed {
                id: entry.label_of(path.map(PathBuf::as_path)),
                path: path.cloned(),
                contest: contest.clone(),
                entry: entry.with_solutions(Vec::from_iter(path.cloned())),
            });
        };
        if entry.solutions.is_empty() {
            add(None);
        }
        for solution in &entry.solutions {
            add(Some(solution));
        }
    }
    listed
}

/// The start of a problem's name that stands for its contest: a number before its letter, as in
/// `cf/2044b` and `abc300_e`, or else its folder.
fn contest_of(name: &str) -> &str {
    let folder_end = name.rfind('/').map_or(0, |slash| slash + 1);
    let file = name[folder_end..].split('.').next().unwrap_or_default();
    let without_part = file.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(file);
    let has_number =
        |start: &&str| start.trim_end_matches(['_', '-']).ends_with(|c: char| c.is_ascii_digit());
    let start = without_part.strip_suffix(|c: char| c.is_ascii_alphabetic()).filter(has_number);
    &name[..folder_end + start.map_or(0, str::len)]
}

impl Listed {
    fn saved_at(&self) -> Option<SystemTime> {
        self.path.as_ref()?.metadata().ok()?.modified().ok()
    }

    fn in_detail(&self, workspace: &Workspace) -> ContestProblem {
        let Inspection { problem, is_untouched } = Inspection::of(workspace, &self.entry);
        let problem = problem.ok();
        let url = problem.as_ref().and_then(|problem| problem.settings.url.as_deref());
        ContestProblem {
            contest_address: url.and_then(|url| Some(url.rsplit_once('/')?.0.to_owned())),
            listed: self.clone(),
            label: self.id.strip_prefix(&self.contest).unwrap_or(&self.id).to_owned(),
            title: problem.as_ref().and_then(|problem| problem.settings.name.clone()),
            has_cases: problem.is_none_or(|problem| !problem.cases.is_empty()),
            is_started: !is_untouched,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contest_is_a_number_before_a_letter_or_else_a_folder() {
        let table = [
            ("cf/2044b", "cf/2044"),
            ("cf/2044g2", "cf/2044"),
            ("2044B.slow", "2044"),
            ("abc300_e", "abc300_"),
            ("abc300/e", "abc300/"),
            ("round/A_Two_Sum", "round/"),
            ("ferry", ""),
            ("1000", ""),
            ("é", ""),
        ];
        for (name, contest) in table {
            assert_eq!(contest_of(name), contest, "{name}");
        }
    }
}
