//! Which problems there are. Looks at names only, so that it stays cheap among thousands.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::{MARKERS, layout};
use crate::files::{DEEPEST_NESTING, Listing, Root, entries, has_other_extension};
use crate::message::{lossy_path, path_text};
use crate::package;

#[derive(Clone, Debug)]
pub struct Entry {
    root: Root,
    pub id: String,
    /// Those that were selected.
    pub solutions: Vec<PathBuf>,
    /// It has more than one solution, selected or not.
    pub has_other_solutions: bool,
}

impl Entry {
    pub fn new(root: &Root, id: &str, solutions: Vec<PathBuf>) -> Self {
        Self {
            root: root.clone(),
            id: id.into(),
            has_other_solutions: solutions.len() > 1,
            solutions,
        }
    }

    /// The shortest filter that selects a solution, which is also how reports name it.
    pub fn label_of(&self, solution: Option<&Path>) -> String {
        match solution.filter(|_| self.has_other_solutions) {
            Some(path) => lossy_path(path.strip_prefix(self.root.solutions()).unwrap_or(path)),
            None => self.id.clone(),
        }
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    pub fn folder(&self) -> PathBuf {
        self.root.problems().join(&self.id)
    }

    /// The same problem, with other solutions selected.
    pub fn with_solutions(&self, solutions: Vec<PathBuf>) -> Self {
        Self { solutions, ..self.clone() }
    }
}

pub struct Index {
    pub root: Root,
    pub solved: BTreeMap<String, Vec<PathBuf>>,
    /// Files that are solutions only if a language of the user's has their extension, with their ids.
    pub doubtful: Vec<(String, PathBuf)>,
    pub warnings: Vec<String>,
}

impl Index {
    pub fn scan(root: &Root) -> Result<Self> {
        let is_private = |name: &str| name.starts_with('_');
        let skips = |folder: &Path| {
            folder.file_name().is_some_and(|name| is_private(&name.to_string_lossy()))
                || folder.join("CACHEDIR.TAG").exists()
        };
        let listing = Listing::of(&root.solutions(), skips)?;
        let mut solved = BTreeMap::<_, Vec<_>>::new();
        let mut doubtful = Vec::new();
        for file in listing.files {
            let file_name = file.name.rsplit('/').next().unwrap_or_default();
            let Some((stem, extension)) = file_name.rsplit_once('.') else { continue };
            if is_private(stem) {
                continue;
            }
            let id = id_in(root, &file.name[..file.name.len() - extension.len() - 1]);
            if has_other_extension(file_name) || matches!(extension, "txt" | "o" | "out") {
                doubtful.push((id.to_owned(), file.path));
            } else {
                solved.entry(id.to_owned()).or_default().push(file.path);
            }
        }
        solved.values_mut().for_each(|solutions| solutions.sort());
        Ok(Self { root: root.clone(), solved, doubtful, warnings: listing.warnings })
    }

    /// The problems that no solution names, and warnings about cases that belong to no problem.
    pub fn unsolved(&self) -> (Vec<String>, Vec<String>) {
        let (mut ids, mut warnings) = (Vec::new(), Vec::new());
        let mut unvisited = vec![(self.root.problems(), false)];
        while let Some((folder, is_in_problem)) = unvisited.pop() {
            let inside = entries(&folder);
            let names = || inside.iter().filter_map(|path| path.file_name()?.to_str());
            let is_marked = names().any(|name| MARKERS.contains(&name))
                || !is_in_problem && package::is_package(&folder);
            let id = id_of(&self.root, &folder).filter(|_| is_marked);
            ids.extend(id.clone());
            let is_case = |name: &str| {
                name.contains('.') && !has_other_extension(name) && layout::looks_like_case(name)
            };
            if id.is_none() && !is_in_problem && names().any(is_case) {
                warnings.push(format!(
                    "{}: holds cases, but no solution has its name",
                    path_text(&folder)
                ));
            }
            if self.root.relative(&folder).map_or(0, |inner| inner.iter().count())
                <= DEEPEST_NESTING
            {
                let is_solved = |path: &Path| {
                    id_of(&self.root, path).is_some_and(|id| self.solved.contains_key(&id))
                };
                for path in inside.iter().filter(|path| !is_solved(path) && path.is_dir()) {
                    // A link may be a problem, but following it further could loop.
                    if !path.is_symlink() {
                        unvisited.push((path.clone(), is_in_problem || id.is_some()));
                    } else if MARKERS.iter().any(|marker| path.join(marker).exists()) {
                        ids.extend(id_of(&self.root, path));
                    }
                }
            }
        }
        warnings.sort();
        (ids, warnings)
    }
}

/// The `ID` of `ID.TAG`, unless a problem's own name has that dot in it.
pub fn id_in<'a>(root: &Root, mut name: &'a str) -> &'a str {
    while let Some((shorter, tag)) = name.rsplit_once('.')
        && !tag.contains('/')
        && !root.problems().join(name).is_dir()
    {
        name = shorter;
    }
    name
}

pub fn id_of(root: &Root, folder: &Path) -> Option<String> {
    let id = folder.strip_prefix(root.problems()).ok()?;
    let is_usable = id.to_str().is_some_and(|id| !id.is_empty());
    is_usable.then(|| path_text(id))
}

/// For each folder that has been looked at, what is in it, by its name less case and punctuation.
#[derive(Default)]
pub struct Spellings(Mutex<HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>>);

impl Spellings {
    /// Points out a folder whose name differs from the solution's only in case or punctuation.
    pub fn near_miss(&self, entry: &Entry) -> Option<String> {
        let mut candidates = vec![entry.root.problems()];
        for part in Path::new(&entry.id) {
            candidates =
                candidates.iter().flat_map(|folder| self.spelled_like(part, folder)).collect();
        }
        let folder =
            candidates.into_iter().find(|folder| *folder != entry.folder() && folder.is_dir())?;
        let solution = path_text(entry.solutions.first()?);
        Some(format!(
            "{solution} nearly matches {}; rename one of them so that they are spelled alike",
            path_text(folder)
        ))
    }

    fn spelled_like(&self, name: &OsStr, folder: &Path) -> Vec<PathBuf> {
        let plain =
            |name: &OsStr| name.to_string_lossy().to_lowercase().replace(['-', '_', ' '], "");
        let mut folders = self.0.lock().expect("no thread panics");
        let inside = folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut inside = HashMap::<_, Vec<_>>::new();
            for path in entries(folder) {
                inside.entry(plain(path.file_name().unwrap_or_default())).or_default().push(path);
            }
            inside
        });
        inside.get(&plain(name)).cloned().unwrap_or_default()
    }
}

/// Says how to keep shared code from being taken for a solution.
pub fn stray(entry: &Entry) -> Option<String> {
    let file = entry.solutions.first().filter(|_| !entry.folder().exists())?;
    Some(format!(
        "{}: there is no {}; if it is not a solution, move it or start its name with `_`",
        path_text(file),
        path_text(entry.folder())
    ))
}
