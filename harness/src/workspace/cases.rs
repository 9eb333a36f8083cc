//! Finds the test cases in a folder.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use walkdir::WalkDir;

use super::layout::{self, Pairing};
use super::settings::Languages;
use crate::compare::Rules;
use crate::message::{escape, fault, shown};

pub const DEEPEST_NESTING: usize = 32;
pub const MOST_FILES: usize = 500_000;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Why it cannot be judged.
    pub fault: Option<String>,
    pub options: Arc<CaseOptions>,
}

/// What a package can say about one case, or one group of them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseOptions {
    pub group: Option<String>,
    /// In place of the problem's.
    pub rules: Option<Rules>,
    pub solution_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By validator's name; those under the empty name go to all.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// Copied into the solution's working folder.
    #[serde(skip)]
    pub files: Option<PathBuf>,
}

/// The files below a folder, less litter.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    pub warnings: Vec<String>,
}

pub struct Listed {
    pub path: PathBuf,
    /// Its path within the folder.
    pub name: String,
    pub fault: Option<&'static str>,
}

impl Listing {
    /// `skips` is asked about each folder below `root`.
    pub fn of(root: &Path, skips: impl Fn(&Path) -> bool) -> Result<Self> {
        Self::of_at_most(root, skips, MOST_FILES)
    }

    fn of_at_most(root: &Path, skips: impl Fn(&Path) -> bool, most: usize) -> Result<Self> {
        let mut listing = Self::default();
        let mut linked_folders = HashSet::new();
        let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    listing.note(root, &error)?;
                    continue;
                }
            };
            let is_litter = layout::is_litter(&entry.file_name().to_string_lossy());
            if !entry.file_type().is_dir() {
                if !is_litter {
                    let fault = (!entry.file_type().is_file()).then_some("is not a plain file");
                    listing.push(root, entry.into_path(), fault);
                }
            } else if is_litter || skips(entry.path()) {
                walk.skip_current_dir();
            } else if entry.depth() > DEEPEST_NESTING {
                let cause =
                    format!("{}: folders nest more than {DEEPEST_NESTING} deep", shown(root));
                return Err(fault(cause, "move the files higher up"));
            } else if entry.path_is_symlink()
                && !linked_folders.insert(entry.path().canonicalize()?)
            {
                // Links that fan out and meet again would make the walk exponential.
                listing.warnings.push(format!(
                    "{}: skipped: another link leads to the same folder",
                    shown(entry.path())
                ));
                walk.skip_current_dir();
            }
            if listing.files.len() > most {
                return Err(fault(
                    format!("{}: more than {most} files", shown(root)),
                    "split them between several problems",
                ));
            }
        }
        Ok(listing)
    }

    fn push(&mut self, root: &Path, path: PathBuf, fault: Option<&'static str>) {
        let within = &path.as_os_str().as_encoded_bytes()[root.as_os_str().len()..];
        let within = within.strip_prefix(b"/").unwrap_or(within);
        // Escaping, unlike a lossy conversion, keeps different names different.
        let name = str::from_utf8(within).map_or_else(|_| escape(within), String::from);
        self.files.push(Listed { path, name, fault });
    }

    fn note(&mut self, root: &Path, error: &walkdir::Error) -> Result<()> {
        let path = error.path().unwrap_or(root);
        if path != root
            && path.file_name().is_some_and(|name| layout::is_litter(&name.to_string_lossy()))
        {
            return Ok(());
        }
        if error.loop_ancestor().is_some() {
            self.warnings.push(format!(
                "{}: skipped: the link leads back to a folder above it",
                shown(path)
            ));
        } else if path != root && path.is_symlink() && !path.exists() {
            self.push(root, path.to_owned(), Some("is a link to nothing"));
        } else if path.symlink_metadata().is_ok() {
            let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
            return Err(fault(
                format!("{}: {cause}", shown(path)),
                "make it a readable folder, or move it away",
            ));
        }
        Ok(())
    }

    /// Pairs the files up, in natural order. What is left over joins the warnings.
    pub fn cases(&mut self, languages: &Languages) -> Vec<Case> {
        let is_data = |file: &&Listed| {
            !layout::has_other_extension(&file.name) && languages.of(&file.path).is_none()
        };
        let files: Vec<_> = self.files.iter().filter(is_data).collect();
        let options = Arc::<CaseOptions>::default();
        let mut cases = Vec::new();
        let mut warnings: Vec<_> = self.files.iter().filter_map(Listed::remark).collect();
        for pairing in
            layout::pair(&files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>())
        {
            let (name, input, answer, fault) = match pairing {
                Pairing::Case { name, input, answer } => {
                    let fault = answer
                        .into_iter()
                        .chain([input])
                        .find_map(|index| files[index].complaint());
                    (name, input, answer, fault)
                }
                Pairing::Ambiguous { name, files: indices } => {
                    let names: Vec<_> =
                        indices.iter().map(|&index| shown(&files[index].path)).collect();
                    let cause =
                        format!("cannot tell which of these belong together: {}", names.join(", "));
                    (
                        name,
                        indices[0],
                        None,
                        Some(fault(cause, "keep one input and one answer").to_string()),
                    )
                }
                Pairing::AnswerAlone(answer) => {
                    warnings.push(format!(
                        "{}: an answer with no input; add the input, or remove it",
                        shown(&files[answer].path)
                    ));
                    continue;
                }
            };
            let (input, answer) =
                (files[input].path.clone(), answer.map(|answer| files[answer].path.clone()));
            cases.push(Case { name, input, answer, fault, options: options.clone() });
        }
        self.warnings.extend(warnings);
        cases.sort_by(|a, b| natural(&a.name, &b.name));
        cases
    }
}

impl Listed {
    /// Why it was not used, where someone might expect it to be.
    fn remark(&self) -> Option<String> {
        match layout::looks_like_case(&self.name) {
            true if self.name.ends_with(".gz") || self.name.ends_with(".zip") => {
                Some(format!("{}: not run; unpack it first", shown(&self.path)))
            }
            true => None,
            false => self.complaint(),
        }
    }

    pub fn complaint(&self) -> Option<String> {
        self.fault.map(|fault| format!("{} {fault}; mend or remove it", shown(&self.path)))
    }
}

/// The order in which 2 comes before 10.
pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            if !run[0].is_ascii_digit() {
                return (run[0], 0, run);
            }
            let number = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', number.len(), number)
        })
    }
    runs(a).cmp(runs(b)).then(a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_files_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["1.in", "1.out", "2.in"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert!(Listing::of_at_most(folder.path(), |_| false, 3).is_ok());
        let error = Listing::of_at_most(folder.path(), |_| false, 2).err().unwrap();
        assert!(error.to_string().contains("more than 2 files"));
    }

    #[test]
    fn numbers_sort_by_value_with_or_without_zeros() {
        let mut names = ["b", "a10", "a-1", "a2", "a03", "10", "9", "010"];
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, ["9", "010", "10", "a-1", "a2", "a03", "a10", "b"]);
    }
}
