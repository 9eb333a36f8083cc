//! Reads problem packages: problems in the formats of other judges and tools.
//!
//! A package is read in place, and is never converted. Each format has a module with a `read`
//! function, which describes the folder as a [`Package`]. The rest of the harness sees only that
//! struct, and so knows nothing of the formats.

mod atcoder;
mod cms;
pub mod companion;
mod dmoj;
mod expectation;
mod kattis;
mod library_checker;
mod limits;
mod polygon;
mod yaml;

use std::path::{Component, Path, PathBuf};

use anyhow::{Error, Result};

use crate::case::{Case, CaseOptions};
use crate::files::{Listing, Root, read_whole};
use crate::message::{Diagnostic, fault_at, path_text};
use crate::process::Cancel;
use crate::scoring::Grading;
use crate::settings::{FamilyName, Languages, Layer};
use crate::source::{Constants, Grader, Source};
use expectation::Rule;
pub use expectation::{Example, Observed, Violation};
pub use library_checker::shared_files;
pub use limits::TimeRule;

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
    pub validator_tests: Vec<ValidatorTest>,
    /// How to derive the time limit from the accepted examples, if nothing states a limit.
    pub time_rule: Option<TimeRule>,
    /// The parts of the package that `judge verify` cannot check, each with the reason.
    pub unverified: Vec<String>,
    pub warnings: Vec<String>,
    /// The files that are compiled together with a solution, by the solution's language.
    graders: Vec<LanguageGrader>,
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

/// Data that tests the package's own validators or checker, which have to accept or to refuse it.
pub struct ValidatorTest {
    pub case: Case,
    /// The output to give to the checker. If there is none, the input goes to the validators.
    pub output: Option<PathBuf>,
    /// Whether the data has to be accepted.
    pub is_valid: bool,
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
    read: fn(&Request) -> Result<Package>,
}

/// The known formats. A folder that matches several is read as the first of them.
const FORMATS: [Format; 6] = [
    Format { matches: kattis::is_package, read: kattis::read },
    Format { matches: polygon::is_package, read: polygon::read },
    Format { matches: cms::is_package, read: cms::read },
    Format { matches: dmoj::is_package, read: dmoj::read },
    Format { matches: library_checker::is_package, read: library_checker::read },
    Format { matches: atcoder::is_package, read: atcoder::read },
];

/// Whether `folder` holds a package in any known format.
pub fn is_package(folder: &Path) -> bool {
    FORMATS.iter().any(|format| (format.matches)(folder))
}

/// Reads the package in the request's folder. Returns `None` if the folder is in no known format.
pub fn read(request: &Request) -> Result<Option<Package>> {
    for format in FORMATS {
        if (format.matches)(request.folder) {
            let mut package = (format.read)(request)?;
            for example in &mut package.examples {
                if let Some(grader) = &mut example.source.grader {
                    grader.solution_module = request.own.solution_module.clone().map(String::from);
                }
            }
            return Ok(Some(package));
        }
    }
    Ok(None)
}

impl Package {
    /// Whether `inner` is one of the format's own folders, for the package that is in `folder`.
    pub fn owns(&self, folder: &Path, inner: &Path) -> bool {
        self.folders.iter().any(|name| inner == folder.join(name))
    }

    /// Gives a solution the package's grader for its language, and the constants that it uses.
    pub fn graded(&self, solution: Source) -> Source {
        let grader = self.grader_for(&solution).cloned();
        self.with_constants(solution.with_grader(grader))
    }

    /// Starts a package of a format whose own folders have these names.
    fn with_folders(names: &[&str]) -> Self {
        let folders = names.iter().map(|name| name.to_string()).collect();
        Self { folders, ..Self::default() }
    }

    fn grader_for(&self, solution: &Source) -> Option<&Grader> {
        let is_python = solution.language.family == Some(FamilyName::Python);
        let own_name = solution.language.name.as_str();
        let second_choice = if is_python { PYTHON } else { own_name };
        for language in [own_name, second_choice, ANY_LANGUAGE] {
            if let Some(found) = self.graders.iter().find(|known| known.language == language) {
                return Some(&found.grader);
            }
        }
        None
    }

    /// Gives a program the package's constants, but only if its files use one. A program that has
    /// constants must be built from copies of its files.
    fn with_constants(&self, source: Source) -> Source {
        let has_constants = !self.constants.0.is_empty();
        let uses_constants =
            has_constants && source.all_files().any(|file| self.uses_a_constant(file));
        let constants = if uses_constants { self.constants.clone() } else { Constants::default() };
        Source { constants, ..source }
    }

    fn uses_a_constant(&self, file: &Path) -> bool {
        read_whole(file).is_ok_and(|content| self.constants.fill(content.clone()) != content)
    }

    /// Loads a program that judging needs, such as the checker.
    fn required_program(&self, path: &Path, languages: &Languages) -> Result<Source> {
        Ok(self.with_constants(Source::helper(path, languages)?))
    }

    /// Loads a program that only `judge verify` needs. If it cannot be run here, the package is
    /// still usable, so the reason goes to `unverified` and the result is `None`.
    fn optional_program(&mut self, path: &Path, languages: &Languages) -> Option<Source> {
        let source = self.required_program(path, languages).ok();
        self.if_runnable(source, path, languages)
    }

    /// Loads an example solution as [`Self::optional_program`] would. A single file has no use for
    /// the files beside it, and to list those for each of many solutions would take long.
    fn optional_solution(&mut self, path: &Path, languages: &Languages) -> Option<Source> {
        if path.is_dir() {
            return self.optional_program(path, languages);
        }
        let source = languages.of(path).map(|own| Source::solution(path.into(), own.clone()));
        self.if_runnable(source, path, languages)
    }

    /// Returns the program at `path` if it was loaded and can run here, and else notes the reason.
    fn if_runnable(
        &mut self,
        source: Option<Source>,
        path: &Path,
        languages: &Languages,
    ) -> Option<Source> {
        let Some(source) = source else {
            self.unverified.push(format!("{}: its language is not supported", path_text(path)));
            return None;
        };
        if languages.is_ambiguous(&source.files[0])
            && let Some(tool) = source.language.missing_tool()
        {
            self.unverified.push(format!("{}: `{tool}` is not installed", path_text(path)));
            return None;
        }
        Some(source)
    }

    /// Adds an example solution, and returns it for further changes. `expectation` is the package's
    /// name for what the `rules` require.
    fn add_example(
        &mut self,
        mut source: Source,
        expectation: &str,
        rules: Vec<Rule>,
    ) -> &mut Example {
        // A single file cannot use the files beside it, just as it could not on a judge.
        if !source.is_folder() {
            source.companions.clear();
        }
        let source = self.graded(source);
        self.examples.push(Example {
            source,
            expectation: expectation.into(),
            rules,
            sets_time_limit: expectation == "accepted",
        });
        self.examples.last_mut().expect("one was just added")
    }
}

/// The error for a package whose `file` asks for a feature that the harness does not have.
fn unsupported(file: &Path, feature: &str) -> Error {
    let help = "to judge its cases as a plain problem, copy them to a folder of their own";
    fault_at(file, format!("{feature} is not supported"), help)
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
