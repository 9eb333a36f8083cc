//! Problem packages, read in place.

mod atcoder;
mod cms;
mod dmoj;
mod expectation;
mod kattis;
mod library_checker;
mod polygon;
mod yaml;

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result};

use crate::case::{Case, CaseOptions};
use crate::files::{Root, read_whole};
use crate::message::{Diagnostic, fault_at, path_text};
use crate::process::Cancel;
use crate::scoring::Grading;
use crate::settings::{FamilyName, Languages, Layer, MemoryLimit, Seconds, SizeSetting};
use crate::source::{Constants, Grader, Source};
pub use expectation::{Example, Observed, Violation};
pub use library_checker::shared_files;

/// For a problem whose answers may take as long as they like.
const NO_TIME_LIMIT: Seconds = Seconds(Duration::from_secs(3600));

#[derive(Default)]
pub struct Package {
    pub settings: Layer,
    pub cases: Vec<Case>,
    /// A folder in which the cases are found by their names, as in a plain problem.
    pub unlisted_cases: Option<PathBuf>,
    pub default_options: CaseOptions,
    pub grading: Option<Grading>,
    /// Adds up the groups that ask for that.
    pub custom_grader: Option<Source>,
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    pub validators: Vec<Source>,
    pub examples: Vec<Example>,
    pub validator_tests: Vec<ValidatorTest>,
    /// Each with the name of its language, or `default` for any other.
    graders: Vec<(String, Grader)>,
    /// Set where the time limit has to be worked out from the accepted examples.
    pub time_rule: Option<TimeRule>,
    /// What `judge verify` cannot check, and why.
    pub unverified: Vec<String>,
    pub warnings: Vec<String>,
    constants: Constants,
    /// Its folders, in which no further cases are looked for.
    folders: Vec<String>,
}

/// Data that the package's own validators have to refuse, or to accept.
pub struct ValidatorTest {
    pub case: Case,
    /// Without one, it is the input that is in question.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}

#[derive(Clone, Copy)]
pub struct TimeRule {
    multiplier: f64,
    resolution: f64,
}

/// What a reader of a package is given.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub root: &'a Root,
    pub folder: &'a Path,
    /// The folder's `problem.toml`, which outranks the package.
    pub own: &'a Layer,
    pub languages: &'a Languages,
    pub cancel: &'a Cancel,
}

type Reader = fn(&Request) -> Result<Package>;

fn reader_for(folder: &Path) -> Option<Reader> {
    type Test = fn(&Path) -> bool;
    let formats: [(Test, Reader); 6] = [
        (|folder| folder.join("problem.yaml").exists(), kattis::read),
        (|folder| folder.join("problem.xml").exists(), polygon::read),
        (cms::is_task, cms::read),
        (dmoj::is_problem, dmoj::read),
        (library_checker::is_problem, library_checker::read),
        (atcoder::has_tools, atcoder::read),
    ];
    formats.into_iter().find(|(is_in_format, _)| is_in_format(folder)).map(|(_, read)| read)
}

pub fn is_package(folder: &Path) -> bool {
    reader_for(folder).is_some()
}

/// Returns `None` if the folder is in no format that is known.
pub fn read(request: &Request) -> Result<Option<Package>> {
    reader_for(request.folder).map(|read| read(request)).transpose()
}

impl Package {
    pub fn owns(&self, folder: &Path, inner: &Path) -> bool {
        self.folders.iter().any(|name| inner == folder.join(name))
    }

    /// With the grader for its language, if there is one.
    pub fn graded(&self, mut source: Source) -> Source {
        let is_python = source.language.family == Some(FamilyName::Python);
        let names =
            [source.language.name.as_str(), if is_python { "python3" } else { "" }, "default"];
        let grader = names
            .iter()
            .find_map(|name| self.graders.iter().find(|(language, _)| language == name));
        source = source.with_grader(grader.map(|(_, grader)| grader.clone()));
        source.constants = self.constants_in(&source);
        source
    }

    /// None unless its files use some, as it then has to be built from copies.
    fn constants_in(&self, source: &Source) -> Constants {
        let uses_any = |file: &PathBuf| {
            read_whole(file).is_ok_and(|text| self.constants.fill(text.clone()) != text)
        };
        let is_used = !self.constants.0.is_empty() && source.all_files().any(uses_any);
        if is_used { self.constants.clone() } else { Constants::default() }
    }

    fn program(&self, path: &Path, languages: &Languages) -> Result<Source> {
        let source = Source::helper(path, languages)?;
        Ok(Source { constants: self.constants_in(&source), ..source })
    }

    /// A single file stands alone, as it would on a judge.
    fn add_example(
        &mut self,
        mut source: Source,
        expectation: &str,
        rules: Vec<expectation::Rule>,
    ) -> &mut Example {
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

    /// For a program that only `judge verify` needs, which can do without it.
    fn optional_program(&mut self, path: &Path, languages: &Languages) -> Option<Source> {
        let source = self.program(path, languages).ok();
        let doubtful = source.as_ref().filter(|source| languages.is_ambiguous(&source.files[0]));
        if let Some(tool) = doubtful.and_then(|source| source.language.missing_tool()) {
            self.unverified.push(format!("{}: `{tool}` is not installed", path_text(path)));
            return None;
        }
        if source.is_none() {
            self.unverified.push(format!("{}: its language is not supported", path_text(path)));
        }
        source
    }
}

impl TimeRule {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64((steps * self.resolution).clamp(0.001, 3600.0))
    }
}

fn unsupported(file: &Path, feature: &str) -> Error {
    let help = "to judge its cases as a plain problem, copy them to a folder of their own";
    fault_at(file, format!("{feature} is not supported"), help)
}

/// A path that `file` gives, which must not lead out of the package.
fn inside(folder: &Path, path: &str, file: &Path) -> Result<PathBuf> {
    let is_inside = Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let refusal =
        || fault_at(file, format!("`{path}` is outside the package"), "download the package again");
    is_inside.then(|| folder.join(path)).ok_or_else(refusal)
}

/// One that a package lists. `help` says how to get a file that is missing.
fn listed_case(name: String, input: PathBuf, answer: Option<PathBuf>, help: &str) -> Case {
    let missing = [&input].into_iter().chain(&answer).find(|path| !path.is_file());
    let fault =
        missing.map(|path| Diagnostic::new(format!("{} is missing", path_text(path))).help(help));
    Case { name, input, answer, fault, ..Case::default() }
}

/// A package's limits pass the same checks as a user's.
fn time_limit(amount: &str, unit: &str, file: &Path) -> Result<Seconds> {
    format!("{amount}{unit}")
        .parse()
        .with_context(|| format!("{}: the time limit", path_text(file)))
}

fn size(amount: &str, unit: &str, file: &Path) -> Result<SizeSetting> {
    SizeSetting::try_from(toml::Value::from(format!("{amount}{unit}")))
        .with_context(|| path_text(file))
}

fn memory_limit(amount: &str, unit: &str, file: &Path) -> Result<MemoryLimit> {
    size(amount, unit, file)?.try_into().with_context(|| path_text(file))
}
