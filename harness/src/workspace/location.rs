//! Decides where a command works: in a workspace, or on loose files, which are in none.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::Workspace;
use super::loose::listed;
use crate::files::{PROBLEMS, Root, SOLUTIONS, SandboxPolicy};
use crate::message::{At, fault, path_text};
use crate::process::Cancel;
use crate::settings::Languages;

/// Where the user's files are, and where the user is.
#[derive(Clone)]
pub struct Location {
    pub root: Root,
    /// The absolute folder from which the paths that the user gives are read.
    pub start: PathBuf,
    /// The loose files and folders that the user has named, by their paths from the root.
    pub(super) named: Vec<PathBuf>,
}

/// Where one of the names on a command line leads.
#[derive(PartialEq)]
enum Home {
    /// The workspace with this top folder.
    Workspace(PathBuf),
    /// Loose files or a folder, by their [resolved] paths.
    Loose(Vec<PathBuf>),
}

impl Location {
    /// Finds the workspace that holds the folder `start`, which has to be absolute.
    pub fn find(start: PathBuf, policy: SandboxPolicy) -> Result<Self> {
        let top = workspace_around(&start).ok_or_else(|| no_workspace(&start))?.to_owned();
        Self::in_workspace(&top, start, policy)
    }

    /// Finds the place of the problems, solutions or paths that the user has named.
    pub fn of_names(start: PathBuf, names: &[String], policy: SandboxPolicy) -> Result<Self> {
        let mut homes = Vec::new();
        for name in names {
            homes.push(home_of(name, &start)?);
        }
        let Some(first) = homes.first() else { return Self::find(start, policy) };
        let is_apart = |home: &Home| match (first, home) {
            (Home::Loose(_), Home::Loose(_)) => false,
            _ => home != first,
        };
        if let Some(other) = homes.iter().position(is_apart) {
            let cause = format!("`{}` and `{}` are not in one workspace", names[0], names[other]);
            return Err(fault(cause, "give each to a command of its own"));
        }

        let mut paths = Vec::new();
        for home in homes {
            match home {
                Home::Workspace(top) => return Self::in_workspace(&top, start, policy),
                Home::Loose(named) => paths.extend(named),
            }
        }
        Self::of_loose_paths(start, &paths, policy)
    }

    /// The workspace around `start` or, if there is none, the loose files in that folder.
    pub fn workspace_or_here(start: PathBuf, policy: SandboxPolicy) -> Result<Self> {
        if workspace_around(&start).is_some() {
            return Self::find(start, policy);
        }
        Self::of_names(start, &[".".into()], policy)
    }

    /// The workspace around `start` or, if there is none, the one solution in that folder.
    pub fn workspace_or_only_solution(start: PathBuf, policy: SandboxPolicy) -> Result<Self> {
        if workspace_around(&start).is_some() {
            return Self::find(start, policy);
        }
        let here = start.canonicalize().at(&start)?;
        let solutions = scan_loose(&here, &start)?.solutions_in(&here);
        let names: Vec<PathBuf> = solutions
            .iter()
            .filter_map(|solution| solution.file_name())
            .map(PathBuf::from)
            .collect();
        match &names[..] {
            [] => Err(no_workspace(&start)),
            [only] => Self::of_loose_paths(start, &[here.join(only)], policy),
            several => {
                let cause =
                    format!("this folder has several solutions: {}", listed(several.iter()));
                Err(fault(cause, "name one of them"))
            }
        }
    }

    /// The place of a folder that is to get new files, whatever else has its name.
    pub fn of_folder(start: PathBuf, name: &str, policy: SandboxPolicy) -> Result<Self> {
        let location = Self::of_names(start.clone(), &[name.to_owned()], policy)?;
        if !location.root.is_loose() {
            return Ok(location);
        }
        let folder = resolved(&start.join(name)).ok_or_else(|| no_such_file(name, &start))?;
        Self::of_loose_paths(start, &[folder], policy)
    }

    pub fn in_workspace(top: &Path, start: PathBuf, policy: SandboxPolicy) -> Result<Self> {
        let root = Root::at(top, policy).at(top)?;
        Ok(Self { root, start, named: Vec::new() })
    }

    /// Loose files have no top folder of their own. The user's folder is taken if it holds them all,
    /// so that reports name each file as the user would type it.
    pub fn of_loose_paths(
        start: PathBuf,
        paths: &[PathBuf],
        policy: SandboxPolicy,
    ) -> Result<Self> {
        let here = start.canonicalize().at(&start)?;
        let holds_all =
            |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
        let mut candidates = std::iter::once(here.as_path()).chain(paths[0].ancestors());
        let Some(top) = candidates.find(holds_all) else {
            return Err(fault("the files are on different drives", "test each drive's by itself"));
        };
        let from_top = paths.iter().filter_map(|path| path.strip_prefix(top).ok());
        let named = from_top.map(Path::to_owned).collect();
        // The user's own spelling is kept, since not every compiler takes a resolved path on Windows.
        let top = if top == here { &start } else { dunce::simplified(top) };
        Ok(Self { root: Root::of_loose_files(top, policy)?, start, named })
    }

    /// Makes the root the process's own folder, so that reports name files from there. That is not
    /// done for loose files elsewhere, whose paths would then mean nothing where the user is.
    pub fn entered(self) -> Result<Self> {
        if self.root.is_loose() && self.root.absolute() != self.start {
            return Ok(self);
        }
        Ok(Self { root: self.root.enter().at(&self.start)?, ..self })
    }

    /// The loose files and folders that the user has named.
    pub fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.named.iter().map(|path| self.root.join(path))
    }

    /// The folder that gets new loose files: the first that was named, or that of the first file.
    pub fn first_named_folder(&self) -> PathBuf {
        let first = self.named_paths().next().unwrap_or_default();
        match first.parent() {
            Some(folder) if first.is_file() => folder.to_owned(),
            _ => first,
        }
    }
}

fn workspace_around(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| folder.join(PROBLEMS).is_dir() && folder.join(SOLUTIONS).is_dir())
}

/// The workspace of which a path is the top folder, or a part of the problems or the solutions.
fn workspace_owning(path: &Path) -> Option<&Path> {
    let top = workspace_around(path)?;
    let from_top = path.strip_prefix(top).ok()?;
    let is_owned = path == top || from_top.starts_with(PROBLEMS) || from_top.starts_with(SOLUTIONS);
    let may_lead_out = from_top.iter().any(|part| part == "..");
    (is_owned && !may_lead_out).then_some(top)
}

fn home_of(name: &str, start: &Path) -> Result<Home> {
    let own = workspace_around(start);
    let as_typed = start.join(name);
    let Some(path) = resolved(&as_typed) else {
        return match own {
            Some(top) => Ok(Home::Workspace(top.to_owned())),
            None => match solutions_called(&as_typed, start) {
                solutions if solutions.is_empty() => Err(no_such_file(name, start)),
                solutions => Ok(Home::Loose(solutions)),
            },
        };
    };
    let owner = workspace_owning(&as_typed).or(workspace_owning(&path));
    let is_same = |a: &Path, b: &Path| a.canonicalize().ok() == b.canonicalize().ok();
    let top = match (owner, own) {
        (Some(owner), Some(own)) if is_same(owner, own) => own,
        (Some(owner), _) => dunce::simplified(owner),
        (None, Some(own)) if is_meant_for(own, name, &path, start) => own,
        (None, _) => {
            let solutions = solutions_called(&as_typed, start);
            return Ok(Home::Loose(if solutions.is_empty() { vec![path] } else { solutions }));
        }
    };
    Ok(Home::Workspace(top.to_owned()))
}

/// The [resolved] paths of the loose solutions that a path names without their extension.
fn solutions_called(path: &Path, start: &Path) -> Vec<PathBuf> {
    let Some(folder) = path.parent().and_then(resolved) else { return Vec::new() };
    let Ok(workspace) = scan_loose(&folder, start) else { return Vec::new() };
    let solutions = workspace.solutions_called(path);
    solutions.iter().filter_map(|solution| resolved(solution)).collect()
}

/// Looks at a [resolved] folder as one of loose files.
fn scan_loose(folder: &Path, start: &Path) -> Result<Workspace> {
    let paths = [folder.to_owned()];
    let location = Location::of_loose_paths(start.to_owned(), &paths, SandboxPolicy::default())?;
    Workspace::scan(&location, &Cancel::default())
}

/// Whether a name is meant as a filter of the user's workspace, although something else has that
/// path. A source, or any file outside the workspace, is always meant itself.
fn is_meant_for(top: &Path, name: &str, path: &Path, start: &Path) -> bool {
    if !path.is_dir() {
        let is_inside = top.canonicalize().is_ok_and(|top| path.starts_with(top));
        return is_inside && Languages::built_in().of(path).is_none();
    }
    // A folder that is given by its dots is not a part of an id.
    if Path::new(name).file_name().is_none() {
        return false;
    }
    Location::in_workspace(top, start.to_owned(), SandboxPolicy::default())
        .and_then(|location| Workspace::scan(&location, &Cancel::default()))
        .is_ok_and(|workspace| workspace.matching(name).is_ok())
}

/// Resolves the links and dots in the path of something that exists. A link to a file is kept,
/// because its own name and folder are what its cases go by.
pub(super) fn resolved(path: &Path) -> Option<PathBuf> {
    if path.is_dir() || !path.exists() {
        return path.canonicalize().ok();
    }
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

fn no_workspace(start: &Path) -> Error {
    let start = path_text(start);
    fault(
        format!("no folder with `{PROBLEMS}/` and `{SOLUTIONS}/` at or above {start}"),
        "name a source file, or test all that are here with `judge test .`; \
         or else make a workspace with `judge init`, or point to one with -C",
    )
}

fn no_such_file(name: &str, start: &Path) -> Error {
    let start = path_text(start);
    fault(
        format!("there is no file `{name}`, and no workspace at or above {start}"),
        "give the path of a source file, with its extension; \
         or else make a workspace with `judge init`, or point to one with -C",
    )
}
