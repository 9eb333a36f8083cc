//! Which solutions and problems there are. Only names are looked at, so that this stays cheap in a
//! workspace with thousands of problems.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{PROBLEM_MARKERS, has_problem_marker, layout};
use crate::files::{DEEPEST_NESTING, Listing, Root, entries, has_non_data_extension};
use crate::message::path_text;
use crate::package;

/// The files under `solutions/`, grouped by the problem that each is named after.
pub struct Index {
    pub root: Root,
    /// Each problem's solutions in order, by the problem's id.
    pub solutions: BTreeMap<String, Vec<PathBuf>>,
    /// Files such as `a.txt` or `a.sh`, each after its problem's id. Such a file is a solution only
    /// if the problem's settings define a language with that extension.
    pub unlikely_solutions: Vec<(String, PathBuf)>,
    pub warnings: Vec<String>,
}

/// What a walk through `problems/` finds besides the problems that have a solution.
#[derive(Default)]
pub struct Unsolved {
    /// The ids of the problems that no solution is named after.
    pub ids: Vec<String>,
    /// Warnings about cases that belong to no problem.
    pub warnings: Vec<String>,
}

/// A folder under `problems/` that the walk has yet to look into.
struct Unvisited {
    folder: PathBuf,
    /// Whether a folder above this one is a problem.
    is_inside_problem: bool,
}

impl Index {
    /// Lists `solutions/`, without shared code and without the folders of build tools.
    pub fn scan(root: &Root) -> Result<Self> {
        let skips = |folder: &Path| {
            folder.file_name().is_some_and(|name| is_shared_code(&name.to_string_lossy()))
                || folder.join("CACHEDIR.TAG").exists()
        };
        let listing = if root.is_loose() {
            Listing::default()
        } else {
            Listing::of(&root.solutions(), skips)?
        };
        let mut solutions = BTreeMap::<String, Vec<PathBuf>>::new();
        let mut unlikely_solutions = Vec::new();
        for file in listing.files {
            let file_name = file.name.rsplit('/').next().unwrap_or_default();
            let Some((stem, extension)) = file_name.rsplit_once('.') else { continue };
            if is_shared_code(stem) {
                continue;
            }
            let without_extension = &file.name[..file.name.len() - extension.len() - 1];
            let id = id_without_tags(root, without_extension).to_owned();
            if has_non_data_extension(file_name) || matches!(extension, "txt" | "o" | "out") {
                unlikely_solutions.push((id, file.path));
            } else {
                solutions.entry(id).or_default().push(file.path);
            }
        }
        for files in solutions.values_mut() {
            files.sort();
        }
        Ok(Self { root: root.clone(), solutions, unlikely_solutions, warnings: listing.warnings })
    }

    pub fn add_solution(&mut self, id: String, file: PathBuf) {
        let files = self.solutions.entry(id).or_default();
        files.push(file);
        files.sort();
    }

    /// Whether a folder is that of a problem which has a solution.
    pub fn is_solved(&self, folder: &Path) -> bool {
        id_of_folder(&self.root, folder).is_some_and(|id| self.solutions.contains_key(&id))
    }

    /// Walks the parts of `problems/` that no solution is named after.
    pub fn find_unsolved(&self) -> Unsolved {
        let mut found = Unsolved::default();
        let mut stack = vec![Unvisited { folder: self.root.problems(), is_inside_problem: false }];
        while let Some(next) = stack.pop() {
            self.visit(next, &mut found, &mut stack);
        }
        found.warnings.sort();
        found
    }

    /// Notes what one folder is, and puts the folders in it on the stack.
    fn visit(&self, next: Unvisited, found: &mut Unsolved, stack: &mut Vec<Unvisited>) {
        let Unvisited { folder, mut is_inside_problem } = next;
        let children = entries(&folder);
        let names = || children.iter().filter_map(|path| path.file_name()?.to_str());
        let is_problem = names().any(|name| PROBLEM_MARKERS.contains(&name))
            || (!is_inside_problem && package::is_package(&folder));
        if is_problem && let Some(id) = id_of_folder(&self.root, &folder) {
            found.ids.push(id);
            is_inside_problem = true;
        } else if !is_inside_problem && names().any(is_case_file) {
            let folder = path_text(&folder);
            found.warnings.push(format!("{folder}: holds cases, but no solution has its name"));
        }

        let depth = self.root.relative(&folder).map_or(0, |path| path.iter().count());
        if depth > DEEPEST_NESTING {
            return;
        }
        for child in children {
            if self.is_solved(&child) || !child.is_dir() {
                continue;
            }
            // A link may be a problem, but following it further could loop.
            if !child.is_symlink() {
                stack.push(Unvisited { folder: child, is_inside_problem });
            } else if (has_problem_marker(&child) || package::is_package(&child))
                && let Some(id) = id_of_folder(&self.root, &child)
            {
                found.ids.push(id);
            }
        }
    }
}

/// Under `solutions/`, a name that starts with `_` marks code that solutions share.
fn is_shared_code(name: &str) -> bool {
    name.starts_with('_')
}

fn is_case_file(name: &str) -> bool {
    name.contains('.') && !has_non_data_extension(name) && layout::looks_like_case(name)
}

/// The `ID` in a name of the form `ID.TAG.TAG`. A dot is part of the id if a problem's folder has
/// the name with that dot.
pub fn id_without_tags<'a>(root: &Root, mut name: &'a str) -> &'a str {
    while let Some((shorter, tag)) = name.rsplit_once('.')
        && !tag.contains('/')
        && !root.problems().join(name).is_dir()
    {
        name = shorter;
    }
    name
}

/// The id that a problem in this folder has. Returns `None` if the folder is not below `problems/`,
/// or if its name is not Unicode.
fn id_of_folder(root: &Root, folder: &Path) -> Option<String> {
    let id = folder.strip_prefix(root.problems()).ok()?;
    if id.to_str()?.is_empty() {
        return None;
    }
    Some(path_text(id))
}
