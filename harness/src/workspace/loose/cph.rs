//! Reads the cases and the limits that the editor extension CPH keeps for a source.
//!
//! CPH writes them to `.cph/.NAME.EXT_HASH.prob` beside the source. The hash is that of the source's
//! absolute path, so a folder that has been moved or shared has several files for one name.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::problem::listed;
use crate::cache::{self, Digest};
use crate::case::Case;
use crate::files::Root;
use crate::message::{At, fault, path_text};
use crate::package::companion::{SampleCase, Task};

/// The folder that CPH makes beside the sources.
pub const FOLDER: &str = ".cph";

/// The `.prob` files of a folder, by the name of the source that each is for.
#[derive(Default)]
pub struct Index(HashMap<String, Vec<PathBuf>>);

impl Index {
    pub fn of(folder: &Path) -> Self {
        let mut index = Self::default();
        let Ok(entries) = folder.join(FOLDER).read_dir() else { return index };
        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(rest) = name.strip_prefix('.')
                && let Some(rest) = rest.strip_suffix(".prob")
                && let Some((source, _hash)) = rest.rsplit_once('_')
            {
                index.0.entry(source.into()).or_default().push(entry.path());
            }
        }
        index.0.values_mut().for_each(|files| files.sort());
        index
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of each source whose file has this address.
    pub fn sources_for<'a>(&'a self, root: &Root, url: &str) -> Vec<&'a str> {
        let has_url = |file: &PathBuf| {
            Task::read(root, file).is_ok_and(|task| task.url().as_deref() == Some(url))
        };
        let found = self.0.iter().filter(|(_, files)| files.iter().any(has_url));
        found.map(|(source, _)| source.as_str()).collect()
    }

    pub fn files_for(&self, source: &Path) -> &[PathBuf] {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.0.get(name.as_ref()).map_or(&[], Vec::as_slice)
    }
}

/// One of CPH's files, and what it holds.
pub struct CphFile {
    pub path: PathBuf,
    pub task: Task,
}

impl CphFile {
    /// Chooses among the files for one source's name. The one whose recorded path is most like the
    /// source's own is taken. It is an error if that leaves several that are for different problems.
    pub fn choose(root: &Root, source: &Path, candidates: &[PathBuf]) -> Result<Option<Self>> {
        let mut files = Vec::new();
        for path in candidates {
            files.push(Self { task: Task::read(root, path)?, path: path.clone() });
        }
        let own_path = path_text(root.absolute().join(source));
        let likeness = |file: &Self| common_ending(file.task.src_path.as_deref(), &own_path);
        let best = files.iter().map(likeness).max();
        files.retain(|file| Some(likeness(file)) == best);

        let is_other_problem = |file: &Self| file.task.url() != files[0].task.url();
        if files.iter().any(is_other_problem) {
            let names = listed(files.iter().map(|file| &file.path));
            let cause = format!("CPH has several problems for {}: {names}", path_text(source));
            return Err(fault(cause, "delete those that are for another problem"));
        }
        let saved_at = |file: &Self| file.path.metadata().and_then(|file| file.modified()).ok();
        Ok(files.into_iter().max_by_key(saved_at))
    }

    /// The samples that are cases. Those of an interactive problem only show a dialogue.
    pub fn samples(&self) -> Vec<&SampleCase> {
        if self.task.interactive == Some(true) {
            return Vec::new();
        }
        self.task.samples().iter().filter(|sample| !sample.is_blank()).collect()
    }

    /// The cases `cph/1`, `cph/2` and so on, whose files are written into the cache.
    pub fn cases(&self, root: &Root) -> Result<Vec<Case>> {
        let samples = self.samples();
        if samples.is_empty() {
            return Ok(Vec::new());
        }
        let texts: Vec<_> =
            samples.iter().map(|sample| (sample.input(), self.task.answer_of(sample))).collect();
        let write_all = |folder: &Path| {
            for (number, (input, answer)) in (1..).zip(&texts) {
                fs::write(folder.join(format!("{number}.in")), input).at(folder)?;
                if let Some(answer) = answer {
                    fs::write(folder.join(format!("{number}.out")), answer).at(folder)?;
                }
            }
            Ok(())
        };
        let folder = cache::derived_folder(root, &self.path, Digest::of(&texts), write_all)?;

        let mut cases = Vec::new();
        for (number, (_input, answer)) in (1..).zip(&texts) {
            cases.push(Case {
                name: format!("cph/{number}"),
                input: folder.join(format!("{number}.in")),
                answer: answer.map(|_| folder.join(format!("{number}.out"))),
                kept_in: Some(self.path.clone()),
                ..Case::default()
            });
        }
        Ok(cases)
    }
}

/// The position of one of [`CphFile::cases`] among all the tests in the file, blank ones too.
pub fn index_of(case: &Case, task: &Task) -> Option<usize> {
    let number: usize = case.name.strip_prefix("cph/")?.parse().ok()?;
    let mut filled = task.samples().iter().enumerate().filter(|(_, sample)| !sample.is_blank());
    Some(filled.nth(number.checked_sub(1)?)?.0)
}

/// How many parts two paths have in common at their ends. The recorded one may be from Windows.
fn common_ending(recorded: Option<&str>, own: &str) -> usize {
    let recorded = recorded.unwrap_or_default().rsplit(['/', '\\']);
    recorded.zip(own.rsplit(['/', '\\'])).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}
