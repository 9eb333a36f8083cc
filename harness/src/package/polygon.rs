//! Polygon packages, in which `problem.xml` names every other file.

use std::sync::Arc;

use anyhow::{Context, Result};
use roxmltree::{Document, Node};

use super::expectation::{FAILURES, Rule};
use super::{LanguageGrader, Package, listed_case};
use crate::case::{Case, CaseOptions};
use crate::files::MOST_FILES;
use crate::message::{fault_at, path_text};
use crate::package::Request;
use crate::scoring::{Grading, Group, Member, ScoreScale, Worth};
use crate::settings::{FileName, Languages, Passes, Protocol};
use crate::source::{Grader, Source};
use crate::verdict::Verdict::*;

const MOST_RUNS: usize = 100;
const FOLDERS: &[&str] =
    &["files", "scripts", "solutions", "statement-sections", "statements", "stresses"];

pub fn is_package(folder: &std::path::Path) -> bool {
    folder.join("problem.xml").exists()
}

pub fn read(request: &Request) -> Result<Package> {
    let Request { root, folder, languages, .. } = *request;
    let file = folder.join("problem.xml");
    let broken =
        |cause: String| fault_at(&file, cause, "download the full package from Polygon again");
    let text = root.read_document(&file)?;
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
    settings.time_limit =
        Some(crate::package::limits::time_limit(field("time-limit")?, "ms", &file)?);
    settings.memory_limit =
        Some(crate::package::limits::memory_limit(field("memory-limit")?, "B", &file)?);
    (settings.input_file, settings.output_file) =
        (named_file("input-file")?, named_file("output-file")?);

    let runs = judging("run-count")
        .map_or(Some(1), |runs| runs.parse().ok())
        .filter(|runs| (1..=MOST_RUNS).contains(runs));
    let interactive = find(root, "assets/interactor/runs/run");
    let has_dialogue = |run: usize| {
        interactive.is_empty()
            || interactive
                .iter()
                .any(|stated| stated.text().is_some_and(|text| text.trim() == run.to_string()))
    };
    let runs = 1..=runs.ok_or_else(|| broken("`run-count` is out of range".into()))?;
    settings.passes = Some(Passes::Fixed(runs.map(has_dialogue).collect()));

    let inside = |path: &str| super::path_inside(folder, path, &file);
    let count = field("test-count")?.parse().ok().filter(|&count| count <= MOST_FILES / 2);
    let (inputs, answers) = (field("input-path-pattern")?, field("answer-path-pattern")?);
    for number in 1..=count.ok_or_else(|| broken("<test-count> is out of range".into()))? {
        let path = |pattern| {
            numbered(pattern, number)
                .ok_or_else(|| broken(format!("cannot read the pattern `{}`", pattern)))
        };
        let help = "use a full package, or run the package's doall.sh";
        let case = listed_case(
            path(inputs)?,
            inside(&path(inputs)?)?,
            Some(inside(&path(answers)?)?),
            help,
        );
        package
            .cases
            .push(Case { options: Arc::new(options(testset, tests.get(number - 1))), ..case });
    }
    package.grading = grading(testset, &package.cases);
    let patterns = testsets.iter().flat_map(|testset| find(*testset, "input-path-pattern"));
    package.folders.extend(
        patterns.filter_map(|pattern| Some(pattern.text()?.trim().split('/').next()?.to_owned())),
    );

    let sources = |path| {
        find(root, path).into_iter().filter_map(|source| Some((source, source.attribute("path")?)))
    };
    for resource in find(root, "files/resources/file") {
        let is_for_solutions = find(resource, "assets/asset")
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"));
        let Some(path) = resource.attribute("path").filter(|_| is_for_solutions) else { continue };
        let language = resource.attribute("for-types").unwrap_or_default().split(['.', '*']).next();
        let language = match language.unwrap_or_default() {
            "" => "default",
            "python" => "python3",
            other => other,
        };
        let path = inside(path)?;
        match package.graders.iter_mut().find(|known| known.language == language) {
            Some(known) => known.grader.files.push(path),
            None => package.graders.push(LanguageGrader {
                language: language.into(),
                grader: Grader {
                    folder: path.parent().unwrap_or(folder).into(),
                    files: vec![path],
                },
            }),
        }
    }
    let required = |path| {
        let program = |(node, path)| {
            Ok(as_declared(Source::helper(&inside(path)?, languages)?, node, languages))
        };
        sources(path).map(program).collect::<Result<Vec<_>>>()
    };
    package.checkers = required("assets/checker/source")?;
    package.interactor = required("assets/interactor/source")?.pop();
    for (node, path) in sources("assets/validators/validator/source") {
        let validator = package.optional_program(&inside(path)?, languages);
        package.validators.extend(validator.map(|source| as_declared(source, node, languages)));
    }
    for (node, path) in sources("assets/solutions/solution/source") {
        let (path, tag) = (
            inside(path)?,
            node.parent_element()
                .and_then(|solution| solution.attribute("tag"))
                .unwrap_or_default(),
        );
        let Some(rule) = promised(tag) else {
            package
                .unverified
                .push(format!("{}: the tag `{tag}` promises no verdict", path_text(path)));
            continue;
        };
        if let Some(source) = package.optional_program(&path, languages) {
            package.add_example(as_declared(source, node, languages), tag, vec![rule]);
        }
    }
    Ok(package)
}

fn points(node: &Node) -> Option<f64> {
    node.attribute("points")?
        .parse()
        .ok()
        .filter(|points: &f64| points.is_finite() && *points > 0.0)
}

fn options(testset: Node, test: Option<&Node>) -> CaseOptions {
    let group = test.and_then(|test| test.attribute("group"));
    let name = ["--testset", testset.attribute("name").unwrap_or("tests")];
    let args = name.into_iter().chain(group.into_iter().flat_map(|group| ["--group", group]));
    let is_percent =
        |node: Node| node.attribute("treat-points-from-checker-as-percent") == Some("true");
    let scale = match testset.ancestors().any(is_percent) {
        true => ScoreScale::OutOf(100.0),
        false => ScoreScale::Unstated(test.and_then(points)),
    };
    let validator_args = [(String::new(), args.map(String::from).collect())].into();
    CaseOptions { group: group.map(String::from), validator_args, scale, ..CaseOptions::default() }
}

/// `None` if there are no points.
fn grading(testset: Node, cases: &[Case]) -> Option<Grading> {
    let (tests, declared) = (find(testset, "tests/test"), find(testset, "groups/group"));
    tests.iter().chain(&declared).find_map(points)?;
    let mut names: Vec<_> = declared.iter().map(|group| group.attribute("name")).collect();
    for name in tests.iter().map(|test| test.attribute("group")) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let group = |name: Option<&str>| {
        let own = cases.iter().zip(&tests).filter(|(_, test)| test.attribute("group") == name);
        let own: Vec<_> =
            own.map(|(case, test)| (case.name.clone(), points(test).unwrap_or(0.0))).collect();
        let node = declared.iter().find(|group| group.attribute("name") == name);
        let (of_tests, name) =
            (own.iter().map(|(_, points)| points).sum(), name.unwrap_or_default());
        let (total, names) =
            (node.and_then(points).unwrap_or(of_tests), own.iter().map(|(case, _)| case.clone()));
        let group = match node.and_then(|node| node.attribute("points-policy")) {
            Some("complete-group") => Group::subtask(name, total, names),
            _ if of_tests == 0.0 => Group::shared(name, total, names.collect()),
            _ => Group::of(
                name,
                own.iter().map(|(case, points)| Member::Case(case.clone(), Worth::points(*points))),
            ),
        };
        let needs = node.into_iter().flat_map(|node| find(*node, "dependencies/dependency"));
        Member::Group(Group {
            needs: needs.filter_map(|need| need.attribute("group")).map(String::from).collect(),
            ..group
        })
    };
    Some(Grading { root: Group::of("", names.into_iter().map(group)), has_points: true })
}

/// By its `type`, such as `cpp.g++17` or `python.pypy3`.
fn as_declared(mut source: Source, node: Node, languages: &Languages) -> Source {
    let (family, compiler) =
        node.attribute("type").and_then(|name| name.split_once('.')).unwrap_or_default();
    let year = compiler.split_once("g++").map(|(_, rest)| rest.get(..2).unwrap_or("11"));
    let standard = match (family, &*source.language.name) {
        ("cpp", "cpp") => Some(format!(
            "-std=gnu++{}",
            year.filter(|year| year.parse::<u8>().is_ok()).unwrap_or("17")
        )),
        ("c", "c") => Some("-std=gnu11".into()),
        _ => None,
    };
    source
        .flags
        .extend(standard.into_iter().flat_map(|standard| [standard, "-DONLINE_JUDGE".into()]));
    let language = match (family, compiler) {
        ("python", "2" | "pypy2") => languages.named("python2").ok(),
        ("python", _) if compiler.starts_with("pypy") => {
            languages.named("pypy").ok().filter(|pypy| pypy.missing_tool().is_none())
        }
        _ => None,
    };
    Source { language: language.unwrap_or(&source.language).clone(), ..source }
}

fn promised(tag: &str) -> Option<Rule> {
    Some(match tag {
        "main" | "accepted" => Rule::new(&[], &[]),
        "wrong-answer" | "presentation-error" => Rule::new(&[WrongAnswer, PartlyCorrect], &[]),
        "time-limit-exceeded" => Rule::new(&[TimeLimit], &[]),
        "memory-limit-exceeded" => Rule::new(&[MemoryLimit], &[]),
        "time-limit-exceeded-or-accepted" => Rule::new(&[], &[TimeLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::new(&[TimeLimit, MemoryLimit], &[]),
        "rejected" | "failed" => Rule::new(&[FAILURES, &[PartlyCorrect]].concat(), &[]),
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
