//! Reads a package from Polygon, the system in which Codeforces's problems are prepared.
//!
//! `problem.xml` names every other file, so nothing is found by its name. This file reads the
//! limits and the cases, `groups` reads the points, and `programs` reads the sources.

mod groups;
mod keys;
mod programs;
mod self_tests;
mod solutions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result};
use roxmltree::{Document, Node};

use super::{Audit, Package, Request, limits, listed_case, path_inside};
use crate::case::{Case, CaseOptions};
use crate::files::MOST_FILES;
use crate::message::{fault_at, path_text};
use crate::scoring::ScoreScale;
use crate::settings::PassKind;
use crate::settings::{FileName, Layer, Passes, Protocol};

const FOLDERS: &[&str] =
    &["files", "scripts", "solutions", "statement-sections", "statements", "stresses"];
/// The most times that a package may have a solution run on one case.
const MOST_RUNS: usize = 100;
/// The name of the test set that solutions are judged on. A package may have others too.
const MAIN_TESTSET: &str = "tests";

/// A parsed `problem.xml`.
struct ProblemXml<'a> {
    /// The package's folder, which the paths in the file start from.
    folder: &'a Path,
    /// The file's own path, for errors.
    file: &'a Path,
    /// The `<problem>` element, which holds all the others.
    problem: Node<'a, 'a>,
    /// The `<testset>` element that solutions are judged on.
    testset: Node<'a, 'a>,
}

impl<'a> ProblemXml<'a> {
    /// The text of a child of the `<testset>`, which the package must have.
    fn testset_field(&self, name: &str) -> Result<&'a str> {
        match find_all(self.testset, name).first().and_then(Node::text) {
            Some(text) => Ok(text.trim()),
            None => Err(malformed(self.file, &format!("there is no <{name}>"))),
        }
    }

    /// An attribute of `<judging>`. Polygon writes one that is not set as an empty string.
    fn judging_attribute(&self, name: &str) -> Option<&'a str> {
        let judging = self.testset.parent_element()?;
        judging.attribute(name).filter(|value| !value.is_empty())
    }

    /// Turns a path that is written in the file into one that can be opened.
    fn resolve(&self, path: &str) -> Result<PathBuf> {
        path_inside(self.folder, path, self.file)
    }
}

/// Whether `folder` holds a Polygon package.
pub fn is_package(folder: &Path) -> bool {
    folder.join("problem.xml").exists()
}

/// Reads a Polygon package.
pub fn read(request: &Request, audit: &Audit) -> Result<Package> {
    let file = request.folder.join("problem.xml");
    let text = request.root.read_document(&file)?;
    let document = Document::parse(&text).map_err(|error| malformed(&file, &error.to_string()))?;
    let problem = document.root_element();
    audit.check(&file, &keys::as_table(problem), &keys::PROBLEM)?;

    let testsets = find_all(problem, "judging/testset");
    let main = testsets.iter().find(|testset| testset.attribute("name") == Some(MAIN_TESTSET));
    let Some(&testset) = main.or(testsets.first()) else {
        return Err(malformed(&file, "there is no <testset>"));
    };
    let xml = ProblemXml { folder: request.folder, file: &file, problem, testset };

    let mut package = Package::with_folders(FOLDERS);
    package.folders.extend(data_folders(problem));
    package.settings = read_settings(&xml)?;
    package.cases = read_cases(&xml)?;
    package.grading = groups::grading(testset, &package.cases);
    programs::read(&mut package, &xml, request.languages)?;
    solutions::read(&mut package, &xml, request.languages)?;
    self_tests::read(&mut package, &xml)?;
    for other in testsets.iter().filter(|other| **other != testset) {
        let name = other.attribute("name").unwrap_or_default();
        let reason = format!("solutions are not judged on the test set `{name}`");
        package.unverified.push(format!("{}: {reason}", path_text(&file)));
    }
    Ok(package)
}

fn read_settings(xml: &ProblemXml) -> Result<Layer> {
    let names = find_all(xml.problem, "names/name");
    let name = names.first().and_then(|name| name.attribute("value"));
    let milliseconds = xml.testset_field("time-limit")?;
    let time_limit = limits::time_limit(milliseconds, "ms", xml.file)?;
    let bytes = xml.testset_field("memory-limit")?;
    let memory_limit = limits::memory_limit(bytes, "B", xml.file)?;
    Ok(Layer {
        name: name.map(String::from),
        protocol: Some(Protocol::Testlib),
        time_limit: Some(time_limit),
        memory_limit: Some(memory_limit),
        input_file: data_file(xml, "input-file")?,
        output_file: data_file(xml, "output-file")?,
        passes: Some(read_passes(xml)?),
        ..Layer::default()
    })
}

/// The file that a solution reads or writes, or `None` for a standard stream.
fn data_file(xml: &ProblemXml, attribute: &str) -> Result<Option<FileName>> {
    match xml.judging_attribute(attribute) {
        None | Some("stdin" | "stdout") => Ok(None),
        Some(name) => {
            FileName::try_from(name.to_owned()).map(Some).with_context(|| path_text(xml.file))
        }
    }
}

/// Reads how often a solution runs on each case, and which of those runs are interactive. The
/// interactor may list the runs that it takes part in. If it lists none, it takes part in all.
fn read_passes(xml: &ProblemXml) -> Result<Passes> {
    let stated_count = xml.judging_attribute("run-count").unwrap_or("1");
    let Ok(run_count @ 1..=MOST_RUNS) = stated_count.parse::<usize>() else {
        return Err(malformed(xml.file, "`run-count` is out of range"));
    };
    let listed_runs = find_all(xml.problem, "assets/interactor/runs/run");
    let is_interactive = |run: usize| {
        let mut listed_numbers = listed_runs.iter().filter_map(Node::text);
        listed_runs.is_empty() || listed_numbers.any(|number| number.trim() == run.to_string())
    };
    let kind_of = |run| if is_interactive(run) { PassKind::Interactive } else { PassKind::Batch };
    Ok(Passes::Fixed((1..=run_count).map(kind_of).collect()))
}

/// Lists the cases, which are numbered from 1. Each is named by the path of its input.
fn read_cases(xml: &ProblemXml) -> Result<Vec<Case>> {
    let stated_count = xml.testset_field("test-count")?;
    let input_pattern = xml.testset_field("input-path-pattern")?;
    let answer_pattern = xml.testset_field("answer-path-pattern")?;
    let count = match stated_count.parse::<usize>() {
        // Each case has two files.
        Ok(count) if count <= MOST_FILES / 2 => count,
        _ => return Err(malformed(xml.file, "<test-count> is out of range")),
    };
    let numbered_path = |pattern: &str, number: usize| {
        fill_pattern(pattern, number)
            .ok_or_else(|| malformed(xml.file, &format!("cannot read the pattern `{pattern}`")))
    };

    // Only a "full" package has the generated cases. A "standard" one has a script to make them.
    let help = "use a full package, or run the package's doall.sh";
    let tests = find_all(xml.testset, "tests/test");
    if tests.len() > count {
        return Err(malformed(xml.file, "there are more tests than <test-count> says"));
    }
    let mut cases = Vec::new();
    for number in 1..=count {
        let name = numbered_path(input_pattern, number)?;
        let input = xml.resolve(&name)?;
        let answer = xml.resolve(&numbered_path(answer_pattern, number)?)?;
        let mut case = listed_case(name, input, Some(answer), help);
        case.options = Arc::new(case_options(xml.testset, tests.get(number - 1)));
        cases.push(case);
    }
    Ok(cases)
}

/// The options of the case that the element `test` describes.
fn case_options(testset: Node, test: Option<&Node>) -> CaseOptions {
    let group = test.and_then(|test| test.attribute("group")).map(String::from);

    // A testlib validator is told the test set and the group, whose constraints may differ.
    let testset_name = testset.attribute("name").unwrap_or(MAIN_TESTSET);
    let mut args = vec!["--testset".to_owned(), testset_name.to_owned()];
    if let Some(group) = &group {
        args.push("--group".to_owned());
        args.push(group.clone());
    }
    let validator_args = [(String::new(), args)].into();

    let gives_percent = testset
        .ancestors()
        .any(|node| node.attribute("treat-points-from-checker-as-percent") == Some("true"));
    let scale = if gives_percent {
        ScoreScale::OutOf(100.0)
    } else {
        ScoreScale::Unstated(test.and_then(groups::points))
    };
    CaseOptions { group, validator_args, scale, ..CaseOptions::default() }
}

/// The top folders of the inputs of every test set, including those that are not judged.
fn data_folders(problem: Node) -> Vec<String> {
    let patterns = find_all(problem, "judging/testset/input-path-pattern");
    let top_folder = |pattern: &str| pattern.trim().split('/').next().map(String::from);
    patterns.iter().filter_map(Node::text).filter_map(top_folder).collect()
}

/// Finds the elements at a `path` of tag names below `start`, such as `judging/testset`.
///
/// The whole path has to match, because a name means different things in different places: the
/// checker and the validator have `<testset>`s of their own.
fn find_all<'a, 'text>(start: Node<'a, 'text>, path: &str) -> Vec<Node<'a, 'text>> {
    let mut nodes = vec![start];
    for name in path.split('/') {
        let children = nodes.iter().flat_map(Node::children);
        nodes = children.filter(|child| child.has_tag_name(name)).collect();
    }
    nodes
}

/// Puts a number into a `printf` pattern such as `tests/%02d.a`.
fn fill_pattern(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}

/// The error for a `problem.xml` that Polygon cannot have written.
fn malformed(file: &Path, cause: &str) -> Error {
    fault_at(file, cause, "download the full package from Polygon again")
}
