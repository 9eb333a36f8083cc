//! Reads one folder of loose files: its sources, and the cases in and near it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::owners::{self, Owner, Owners};
use super::{cph, words};
use crate::case::Case;
use crate::files::{Listed, Listing, entries, open_plain};
use crate::message::path_text;
use crate::settings::Languages;
use crate::workspace::{HelperRole, ambiguous, cases, layout};

/// What a folder held when it was read. Every path starts with the folder's own.
pub struct Folder {
    pub path: PathBuf,
    /// The sources that are solutions, and not brute forces, generators or the like.
    pub solutions: Vec<PathBuf>,
    pub owners: Owners,
    /// The names of the files that could be part of a case, from this folder.
    pub data_files: Vec<String>,
    pub warnings: Vec<String>,
    pub cph_index: cph::Index,
    cases: HashMap<Owner, Vec<Case>>,
    /// The files directly in the folder, by their [names with keys](Owners::name_with_key).
    files: HashMap<String, PathBuf>,
    /// The helper programs, by such names without the extension.
    helpers: HashMap<String, Vec<PathBuf>>,
}

impl Folder {
    /// `name` is the folder's own name, which its path need not show.
    pub fn read(path: &Path, name: &str, languages: &Languages) -> Self {
        let (subfolders, files): (Vec<_>, Vec<_>) =
            entries(path).into_iter().partition(|entry| entry.is_dir());
        let sources: Vec<_> = files.iter().filter(|file| is_source(file, languages)).collect();
        let mut names: HashSet<_> = sources.iter().map(|file| lower_stem(file)).collect();
        let untagged = names.iter().flat_map(|stem| without_endings(stem)).map(String::from);
        names.extend(untagged.collect::<Vec<_>>());
        names.insert(name.to_lowercase());

        let mut listing = Listing::default();
        for file in &files {
            listing.add_file(path, file.clone());
        }
        for subfolder in subfolders.iter().filter(|subfolder| may_hold_cases(subfolder, &names)) {
            add_subfolder(&mut listing, path, subfolder, languages);
        }
        listing.files.retain(|file| cases::may_be_data(file, languages) && !is_compiled(file));
        let data_files = listing.files.iter().map(|file| file.name.clone()).collect();
        let warnings = std::mem::take(&mut listing.warnings);
        // The files here are not all meant for us, so an odd one is no cause for a warning.
        let mut found = cases::find(&mut listing, languages);
        found.retain(is_meant_as_case);

        let case_names: Vec<_> = found.iter().map(|case| case.name.as_str()).collect();
        let cph_index = cph::Index::of(path);
        let solutions = solutions_among(&sources, &case_names, &cph_index);
        let source_names: Vec<_> = solutions.iter().map(|file| file_name(file)).collect();
        let source_names: Vec<_> = source_names.iter().map(|name| name.as_ref()).collect();
        let owners = Owners::new(name, &source_names, &case_names);
        let mut cases = HashMap::<_, Vec<_>>::new();
        for case in found {
            cases.entry(owners.of_case(&case.name)).or_default().push(case);
        }

        let mut helpers = HashMap::<_, Vec<_>>::new();
        for source in sources.into_iter().filter(|source| role_of(source).is_some()) {
            helpers.entry(owners.name_with_key(&stem(source))).or_default().push(source.clone());
        }
        let files =
            files.into_iter().map(|file| (owners.name_with_key(&file_name(&file)), file)).collect();
        Self {
            path: path.into(),
            solutions,
            owners,
            data_files,
            warnings,
            cph_index,
            cases,
            files,
            helpers,
        }
    }

    pub fn cases_of(&self, owner: &Owner) -> &[Case] {
        self.cases.get(owner).map_or(&[], Vec::as_slice)
    }

    /// The file with this name in lower case, however it is spelled.
    pub fn file_called(&self, name: &str) -> Option<&PathBuf> {
        self.files.get(name)
    }

    /// The helper programs with this name in lower case, and any extension.
    pub fn helpers_called(&self, stem: &str) -> &[PathBuf] {
        self.helpers.get(stem).map_or(&[], Vec::as_slice)
    }
}

/// Whether a file is a program. `task.in.d` is the fourth case of a task, and no program in D.
fn is_source(file: &Path, languages: &Languages) -> bool {
    let may_be_case = file.extension().is_some_and(|extension| extension == "d")
        && layout::looks_like_case(&lower_stem(file));
    languages.of(file).is_some() && !may_be_case && !ambiguous::is_dependency_list(file)
}

pub fn lower_stem(file: &Path) -> String {
    stem(file).to_lowercase()
}

pub fn stem(file: &Path) -> Cow<'_, str> {
    file.file_stem().unwrap_or_default().to_string_lossy()
}

fn file_name(file: &Path) -> Cow<'_, str> {
    file.file_name().unwrap_or_default().to_string_lossy()
}

fn lower_name(file: &Path) -> String {
    file_name(file).to_lowercase()
}

/// The role of a file such as `brute.py` or `a.brute.py`.
fn role_of(file: &Path) -> Option<HelperRole> {
    HelperRole::named(lower_stem(file).rsplit('.').next()?)
}

/// What is left of a name as its last words are taken off: `a.b_c` gives `a` and `a.b`.
fn without_endings(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices(words::SEPARATORS).map(|(index, _)| &name[..index])
}

/// Leaves out the tools and the shared code. A name such as `test.cpp` is a solution's after all if it
/// has cases of its own, or if the folder has no other.
fn solutions_among(sources: &[&PathBuf], cases: &[&str], cph_index: &cph::Index) -> Vec<PathBuf> {
    let cases: Vec<_> = cases.iter().map(|case| case.to_lowercase()).collect();
    let with_cases: HashSet<_> =
        cases.iter().flat_map(|case| owners::possible_keys(case)).collect();
    let is_tool = |source: &Path| {
        let stem = lower_stem(source);
        let has_cases = with_cases.contains(stem.as_str()) && !words::is_any_case(&stem);
        let is_in_cph = !cph_index.files_for(source).is_empty();
        stem.starts_with('_') || (words::is_tool(&stem) && !has_cases && !is_in_cph)
    };
    let mut solutions: Vec<_> = sources.iter().map(|&source| source.clone()).collect();
    if !solutions.iter().all(|source| is_tool(source)) {
        solutions.retain(|source| !is_tool(source));
    } else {
        solutions.retain(|source| {
            let stem = lower_stem(source);
            !stem.starts_with('_') && stem != "template" && role_of(source).is_none()
        });
    }
    solutions
}

/// Whether a subfolder is called `tests` or the like, or is named for one of these.
fn may_hold_cases(subfolder: &Path, names: &HashSet<String>) -> bool {
    let name = lower_name(subfolder);
    words::is_any_folder_of_cases(&name)
        || owners::possible_keys(&name).any(|key| names.contains(key))
}

/// Lists a folder of cases. A folder that has solutions of its own keeps its cases for those.
fn add_subfolder(listing: &mut Listing, top: &Path, subfolder: &Path, languages: &Languages) {
    let is_solution =
        |file: &PathBuf| is_source(file, languages) && !words::is_tool(&lower_stem(file));
    let has_solutions = |folder: &Path| entries(folder).iter().any(is_solution);
    if has_solutions(subfolder) {
        return;
    }
    match Listing::of(subfolder, has_solutions) {
        Ok(inner) => {
            listing.warnings.extend(inner.warnings);
            for file in inner.files {
                let name = path_text(file.path.strip_prefix(top).unwrap_or(&file.path));
                listing.files.push(Listed { name, ..file });
            }
        }
        Err(error) => listing.warnings.push(format!("{error:#}")),
    }
}

/// Whether a file is a compiler's output. `a.out` and `a.o` have the names of answers, and a program
/// that is called `a` or `1068` could be taken for an input.
fn is_compiled(file: &Listed) -> bool {
    const MAGIC: [&[u8]; 5] =
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0", b"!<ar"];
    let extension = file.path.extension().and_then(|extension| extension.to_str());
    let may_be_program = match extension {
        // No compiler is asked for `tests/1.out`, and a folder may have thousands of those.
        Some("out") => !file.name.contains('/'),
        Some("o" | "a") | None => true,
        Some(_) => false,
    };
    if !may_be_program {
        return false;
    }
    let mut start = [0; 4];
    let is_read =
        open_plain(&file.path).is_ok_and(|(mut open, _)| open.read_exact(&mut start).is_ok());
    is_read && MAGIC.contains(&&start[..])
}

/// Whether an input is surely one. A lone file that is only called `1068` could be anything.
fn is_meant_as_case(case: &Case) -> bool {
    let in_its_folder = case.input.iter().rev().take(2).collect::<Vec<_>>();
    let name: PathBuf = in_its_folder.into_iter().rev().collect();
    case.answer.is_some() || case.fault.is_some() || layout::looks_like_case(&path_text(name))
}
