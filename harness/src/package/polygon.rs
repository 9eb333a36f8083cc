//! Polygon packages, in which `problem.xml` names every other file.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use roxmltree::{Document, Node};

use super::{Example, FAILURES, Package, Promise, unsupported};
use crate::case::{Case, CaseOptions};
use crate::files::MOST_FILES;
use crate::files::text::read_document;
use crate::message::{Diagnostic, fault_at, path_text};
use crate::settings::{FileName, Languages, Protocol};
use crate::source::Source;
use crate::verdict::Verdict::*;

const FOLDERS: &[&str] =
    &["files", "scripts", "solutions", "statement-sections", "statements", "stresses"];

pub fn read(folder: &Path, languages: &Languages) -> Result<Package> {
    let file = folder.join("problem.xml");
    let broken =
        |cause: String| fault_at(&file, cause, "download the full package from Polygon again");
    let text = read_document(&file)?;
    let document = Document::parse(&text).map_err(|error| broken(error.to_string()))?;
    let root = document.root_element();

    let testsets = find(root, "judging/testset");
    let testset = testsets
        .iter()
        .find(|testset| testset.attribute("name") == Some("tests"))
        .or(testsets.first());
    let testset = *testset.ok_or_else(|| broken("there is no <testset>".into()))?;
    let judging =
        |name| testset.parent_element()?.attribute(name).filter(|value| !value.is_empty());
    let field = |name| {
        find(testset, name)
            .first()
            .and_then(Node::text)
            .map(str::trim)
            .ok_or_else(|| broken(format!("there is no <{name}>")))
    };
    let tests = find(testset, "tests/test");
    if judging("run-count").is_some_and(|runs| runs != "1") {
        return Err(unsupported(&file, "multi-pass judging"));
    }
    if tests
        .iter()
        .any(|test| test.attribute("points").is_some_and(|points| points.parse() != Ok(0.0)))
    {
        return Err(unsupported(&file, "scoring"));
    }

    let mut package = Package {
        folders: FOLDERS.iter().map(|&name| name.into()).collect(),
        ..Package::default()
    };
    let named_file = |key| {
        let name = judging(key).filter(|name| !matches!(*name, "stdin" | "stdout"));
        name.map(|name| FileName::try_from(name.to_owned()))
            .transpose()
            .with_context(|| path_text(&file))
    };
    let settings = &mut package.settings;
    settings.name =
        find(root, "names/name").first().and_then(|name| name.attribute("value")).map(String::from);
    settings.protocol = Some(Protocol::Testlib);
    settings.time_limit = Some(super::time_limit(field("time-limit")?, "ms", &file)?);
    settings.memory_limit = Some(super::memory_limit(field("memory-limit")?, "B", &file)?);
    (settings.input_file, settings.output_file) =
        (named_file("input-file")?, named_file("output-file")?);

    let inside = |path: &str| {
        let is_inside =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside
            .then(|| folder.join(path))
            .ok_or_else(|| broken(format!("`{}` is outside the package", path)))
    };
    let count = field("test-count")?.parse().ok().filter(|&count| count <= MOST_FILES / 2);
    let (inputs, answers) = (field("input-path-pattern")?, field("answer-path-pattern")?);
    for number in 1..=count.ok_or_else(|| broken("<test-count> is out of range".into()))? {
        let path = |pattern| {
            numbered(pattern, number)
                .ok_or_else(|| broken(format!("cannot read the pattern `{}`", pattern)))
        };
        let group = tests.get(number - 1).and_then(|test| test.attribute("group"));
        package.cases.push(case(
            path(inputs)?,
            inside(&path(inputs)?)?,
            inside(&path(answers)?)?,
            group,
        ));
    }
    let patterns = testsets.iter().flat_map(|testset| find(*testset, "input-path-pattern"));
    package.folders.extend(
        patterns.filter_map(|pattern| Some(pattern.text()?.trim().split('/').next()?.to_owned())),
    );

    let sources = |path| {
        find(root, path).into_iter().filter_map(|source| Some((source, source.attribute("path")?)))
    };
    let required = |path| {
        sources(path)
            .map(|(_, path)| Source::helper(&inside(path)?, languages))
            .collect::<Result<Vec<_>>>()
    };
    package.checkers = required("assets/checker/source")?;
    package.interactor = required("assets/interactor/source")?.pop();
    for (_, path) in sources("assets/validators/validator/source") {
        let validator = package.optional_program(&inside(path)?, languages);
        package.validators.extend(validator);
    }
    for (source, path) in sources("assets/solutions/solution/source") {
        let (path, tag) = (
            inside(path)?,
            source
                .parent_element()
                .and_then(|solution| solution.attribute("tag"))
                .unwrap_or_default(),
        );
        let Some(verdicts) = promised(tag) else {
            package.unverified.push(format!(
                "{}: the tag `{}` promises no verdict",
                path_text(path),
                tag
            ));
            continue;
        };
        let example = package
            .optional_program(&path, languages)
            .map(|source| Example::new(source, tag, verdicts));
        package.examples.extend(example);
    }
    Ok(package)
}

fn case(name: String, input: PathBuf, answer: PathBuf, group: Option<&str>) -> Case {
    let missing = [&input, &answer].into_iter().find(|path| !path.is_file());
    let fault = missing.map(|path| {
        Diagnostic::new(format!("{} is missing", path_text(path)))
            .help("use a full package, or run the package's doall.sh")
    });
    let validator_args = ["--testset", "tests"]
        .into_iter()
        .chain(group.into_iter().flat_map(|group| ["--group", group]));
    let validator_args = [(String::new(), validator_args.map(String::from).collect())].into();
    let options =
        CaseOptions { group: group.map(String::from), validator_args, ..CaseOptions::default() };
    Case { name, input, answer: Some(answer), fault, options: Arc::new(options) }
}

fn promised(tag: &str) -> Option<Promise> {
    Some(match tag {
        "main" | "accepted" => (&[], &[]),
        "wrong-answer" | "presentation-error" => (&[WrongAnswer], &[]),
        "time-limit-exceeded" => (&[TimeLimit], &[]),
        "memory-limit-exceeded" => (&[MemoryLimit], &[]),
        "time-limit-exceeded-or-accepted" => (&[], &[TimeLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[TimeLimit, MemoryLimit], &[]),
        "rejected" | "failed" => (FAILURES, &[]),
        _ => return None,
    })
}

/// Follows a whole path, because the checker and the validator have `testset`s of their own.
fn find<'a, 'text>(from: Node<'a, 'text>, path: &str) -> Vec<Node<'a, 'text>> {
    path.split('/').fold(vec![from], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}
