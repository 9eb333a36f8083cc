//! Finds the solved problems in a contestant's archive: the sources that have cases beside them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{has_only_our_settings, is_package, lossy_name, names};
use crate::files::SandboxPolicy;
use crate::message::path_text;
use crate::package::companion::Task;
use crate::process::Cancel;
use crate::units::count;
use crate::workspace::loose::LooseProblem;
use crate::workspace::loose::cph::CphFile;
use crate::workspace::write::slug;
use crate::workspace::{Location, Workspace};

/// One problem of an archive.
pub struct Solved {
    /// The problem as its first source sees it.
    pub loose: LooseProblem,
    pub sources: Vec<PathBuf>,
    /// What CPH has for the problem.
    pub task: Option<Task>,
}

/// The solved problems in and below a folder, which has to be spelled with no links in it.
///
/// The warning counts the sources that have no cases, if any others have.
pub fn find(top: &Path, cancel: &Cancel) -> Result<(Vec<Solved>, Option<String>)> {
    let paths = [top.to_owned()];
    let location = Location::of_loose_paths(top.into(), &paths, SandboxPolicy::default())?;
    let archive = Workspace::scan(&location, cancel)?;
    let survey = archive.survey(top)?;

    let mut problems = Vec::<Solved>::new();
    let mut index_by_source = HashMap::<PathBuf, usize>::new();
    for source in survey.with_cases {
        cancel.check()?;
        let loose = archive.loose_problem(&source);
        if loose.has_name_of_tool() || !is_own_solution(&source, top) {
            continue;
        }
        let task = CphFile::choose(archive.root(), &source, &loose.cph_files)?;
        let same_problem = loose.other_solutions().filter_map(|other| index_by_source.get(other));
        let mut known = same_problem.copied();
        let index = match known.find(|&index| problems[index].loose.cph_files == loose.cph_files) {
            Some(index) => index,
            None => {
                let task = task.map(|file| file.task);
                problems.push(Solved { loose: loose.clone(), sources: Vec::new(), task });
                problems.len() - 1
            }
        };
        problems[index].sources.push(source.clone());
        index_by_source.insert(source, index);
    }

    let mut left_out = survey.without_cases;
    left_out.retain(|source| is_in_plain_folder(source, top));
    let warning = left_out.first().map(|first| {
        let sources = count(left_out.len(), "source");
        format!("left out {sources} with no cases, such as {}", path_text(first))
    });
    Ok((problems, warning))
}

/// Whether a source is a solution of the archive's. One beside a `problem.toml` of ours is.
fn is_own_solution(source: &Path, top: &Path) -> bool {
    match source.parent() {
        Some(folder) if folder != top && has_only_our_settings(folder) => {
            is_in_plain_folder(folder, top)
        }
        _ => is_in_plain_folder(source, top),
    }
}

/// Whether a source is neither a part of a package, nor in a group of cases such as `subtask2/`.
fn is_in_plain_folder(source: &Path, top: &Path) -> bool {
    let mut folders = source.ancestors().skip(1).take_while(|folder| *folder != top);
    !folders
        .any(|folder| is_package(folder) || names::is_surely_group(&lossy_name(folder.file_name())))
}

impl Solved {
    /// The problem's place in the archive, as an id. It is empty if the whole archive is for it.
    pub fn id_within(&self, top: &Path) -> String {
        let folder = &self.loose.folder.path;
        let folders = folder.strip_prefix(top).unwrap_or(folder).iter();
        let mut parts: Vec<_> = folders.map(|name| slug(&name.to_string_lossy())).collect();
        if !self.loose.is_known_by_folder() {
            parts.push(slug(&self.loose.name));
        }
        parts.join("/")
    }

    /// Pairs each source with what follows the id in its new name, such as `.cpp` or `.slow.py`. The
    /// source with the shortest name in each language needs no tag.
    pub fn endings(&self) -> Vec<(&Path, String)> {
        let mut sources: Vec<_> = self.sources.iter().collect();
        sources.sort_by_key(|source| source.as_os_str().len());
        let mut taken = HashSet::new();
        let mut endings = Vec::new();
        for source in sources {
            let extension = lossy_name(source.extension());
            let stem = lossy_name(source.file_stem());
            let own_part = stem.strip_prefix(&self.loose.name).filter(|rest| !rest.is_empty());
            let tag = slug(own_part.unwrap_or(&stem));
            let numbered = (2..).map(|number| format!(".{tag}-{number}.{extension}"));
            let mut candidates = [format!(".{extension}"), format!(".{tag}.{extension}")]
                .into_iter()
                .chain(numbered);
            let ending = candidates.find(|ending| taken.insert(ending.clone()));
            endings.push((source.as_path(), ending.unwrap_or_default()));
        }
        endings
    }
}
