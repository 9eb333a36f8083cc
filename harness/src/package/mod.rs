//! Reads problem packages: problems in the formats of other judges and tools.
//!
//! A package is read in place, and is never converted. Each format has a module with a `read`
//! function, which describes the folder as a [`Package`]. The rest of the harness sees only that
//! struct, and so knows nothing of the formats. Each reader answers to the [`Audit`] for all that
//! it does not use.

mod atcoder;
mod audit;
mod cms;
mod communication;
pub mod companion;
mod dmoj;
mod expectation;
mod kattis;
mod library_checker;
mod limits;
mod polygon;
mod programs;
mod python2;
mod tps;
mod unread_formats;
mod yaml;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::case::{Case, CaseOptions};
use crate::files::{Listing, Root};
use crate::message::{Diagnostic, fault_at, path_text};
use crate::process::Cancel;
use crate::scoring::Grading;
use crate::settings::{Languages, Layer};
use crate::source::{Constants, Grader, Source};
use audit::{Audit, unsupported};
pub use expectation::{Example, Observed, Violation};
pub use library_checker::shared_files;
pub use limits::TimeRule;
use programs::SolutionRules;

/// The language name of a grader that serves every language with no grader of its own.
const ANY_LANGUAGE: &str = "default";
/// The language name under which a grader for Python is kept. It is the Kattis format's name.
const PYTHON: &str = "python3";

/// Everything that a package says about its problem, whatever its format.
#[derive(Default)]
pub struct Package {
    /// The package's limits and other settings. The user's `problem.toml` overrides them.
    pub settings: Layer,
    /// The cases that the package lists.
    pub cases: Vec<Case>,
    /// A folder in which further cases are found by their names, as in a plain problem.
    pub unlisted_cases: Option<PathBuf>,
    /// The options of a case that the package does not list, such as one that the user added.
    pub default_options: CaseOptions,
    /// How the cases are grouped and scored, if they are.
    pub grading: Option<Grading>,
    /// The package's own program for adding up scores, which a group may ask for.
    pub custom_grader: Option<Source>,
    /// The checkers, all of which must accept an output.
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    /// The programs that check whether an input is valid.
    pub validators: Vec<Source>,
    /// The package's own solutions, each with the verdict that is expected of it.
    pub examples: Vec<Example>,
    /// The package's other solutions, which cannot be run here or cannot be held to anything.
    pub skipped_examples: Vec<SkippedExample>,
    pub validator_tests: Vec<ValidatorTest>,
    /// How to derive the time limit from the accepted examples, if nothing states a limit.
    pub time_rule: Option<TimeRule>,
    /// The other parts of the package that `judge verify` cannot check, each with the reason.
    pub unverified: Vec<String>,
    pub warnings: Vec<String>,
    /// The files that are compiled together with a solution, by the solution's language.
    graders: Vec<LanguageGrader>,
    /// What else the package asks of a solution, and of how it is built.
    solution_rules: SolutionRules,
    /// The values that replace `{{name}}` in the package's programs.
    constants: Constants,
    /// The names of the folders that belong to the format. No further cases are looked for in them.
    folders: Vec<String>,
}

/// The files that are compiled together with the solutions in one language.
struct LanguageGrader {
    /// The language's name, or [`ANY_LANGUAGE`].
    language: String,
    grader: Grader,
}

/// A solution in a package that `judge verify` does not run.
pub struct SkippedExample {
    pub path: PathBuf,
    pub reason: String,
}

/// Data that tests the package's own validators or checker, which have to accept or to refuse it.
pub struct ValidatorTest {
    pub case: Case,
    /// The output to give to the checker. If there is none, the input goes to the validators.
    pub output: Option<PathBuf>,
    /// Whether the data has to be accepted.
    pub is_valid: bool,
    /// Whether the data is used byte for byte, since its very blanks may be what is wrong with it.
    pub is_raw: bool,
}

/// The folder to read as a package, and what a reader needs besides.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub root: &'a Root,
    pub folder: &'a Path,
    /// The settings in the folder's `problem.toml`, which override the package's.
    pub own: &'a Layer,
    pub languages: &'a Languages,
    pub cancel: &'a Cancel,
}

/// One format of package.
struct Format {
    /// Tells whether a folder is in this format.
    matches: fn(&Path) -> bool,
    read: fn(&Request, &Audit) -> Result<Package>,
}

/// The known formats. A folder that matches several is read as the first of them.
const FORMATS: [Format; 8] = [
    Format { matches: kattis::is_package, read: kattis::read },
    Format { matches: polygon::is_package, read: polygon::read },
    Format { matches: cms::is_package, read: cms::read },
    Format { matches: tps::is_package, read: tps::read },
    Format { matches: dmoj::is_package, read: dmoj::read },
    Format { matches: library_checker::is_package, read: library_checker::read },
    Format { matches: atcoder::is_package, read: atcoder::read },
    Format { matches: unread_formats::is_package, read: unread_formats::read },
];

/// Whether `folder` holds a package in any known format.
pub fn is_package(folder: &Path) -> bool {
    FORMATS.iter().any(|format| (format.matches)(folder))
}

/// Reads the package in the request's folder. Returns `None` if the folder is in no known format.
pub fn read(request: &Request) -> Result<Option<Package>> {
    let Some(format) = FORMATS.iter().find(|format| (format.matches)(request.folder)) else {
        return Ok(None);
    };
    let audit = Audit::default();
    let mut package = (format.read)(request, &audit)?;
    package.warnings.extend(audit.into_warnings());
    if let Some(grading) = &package.grading {
        check_dependencies(grading, request.folder)?;
    }
    for example in &mut package.examples {
        if let Some(grader) = &mut example.source.grader {
            grader.solution_module = request.own.solution_module.clone().map(String::from);
        }
    }
    Ok(Some(package))
}

/// Whether a file with this path within a package is one that judging never reads, in any format.
pub fn is_only_for_people(name: &str) -> bool {
    const FOLDERS: [&str; 9] = [
        "att",
        "attachments",
        "editorial",
        "problem_statement",
        "public",
        "scripts",
        "statement",
        "statements",
        "testo",
    ];
    const EXTENSIONS: [&str; 8] = ["html", "jpeg", "jpg", "md", "pdf", "png", "svg", "tex"];
    let top_folder = name.split('/').next().unwrap_or_default();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    FOLDERS.contains(&top_folder) || EXTENSIONS.contains(&extension)
}

impl Package {
    /// Whether `inner` is one of the format's own folders, for the package that is in `folder`.
    pub fn owns(&self, folder: &Path, inner: &Path) -> bool {
        self.folders.iter().any(|name| inner == folder.join(name))
    }

    /// Starts a package of a format whose own folders have these names.
    fn with_folders(names: &[&str]) -> Self {
        let folders = names.iter().map(|name| name.to_string()).collect();
        Self { folders, ..Self::default() }
    }
}

/// Fails if a group depends on one that does not exist, since nothing could then hold it back.
fn check_dependencies(grading: &Grading, folder: &Path) -> Result<()> {
    let groups = grading.root.all();
    let names: HashSet<_> = groups.iter().map(|group| &group.name).collect();
    for group in &groups {
        if let Some(missing) = group.needs.iter().find(|needed| !names.contains(needed)) {
            let cause = format!("`{}` depends on `{missing}`, which is no group", group.name);
            return Err(fault_at(folder, cause, "correct the dependency in the package"));
        }
    }
    Ok(())
}

/// Joins the package's `folder` and a `path` that is written in the file `named_in`. A path that
/// would lead out of the package is refused.
fn path_inside(folder: &Path, path: &str, named_in: &Path) -> Result<PathBuf> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !Path::new(path).components().all(stays_inside) {
        let cause = format!("`{path}` is outside the package");
        return Err(fault_at(named_in, cause, "download the package again"));
    }
    Ok(folder.join(path))
}

/// Makes a case that a package lists. If one of its files is missing, only that case is faulty,
/// and `help` tells the user how to get the file.
fn listed_case(name: String, input: PathBuf, answer: Option<PathBuf>, help: &str) -> Case {
    let missing = match &answer {
        _ if !input.is_file() => Some(&input),
        Some(answer) if !answer.is_file() => Some(answer),
        _ => None,
    };
    let fault =
        missing.map(|path| Diagnostic::new(format!("{} is missing", path_text(path))).help(help));
    Case { name, input, answer, fault, ..Case::default() }
}

/// Lists the files in `folder` and in the folders below it, in no particular order.
fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = Listing::of(folder, |_| false)?;
    Ok(listing.files.into_iter().map(|file| file.path).collect())
}

/// The last part of a path, as text.
fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
