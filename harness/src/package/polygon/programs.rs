//! Reads the programs of a Polygon package: graders, checker, interactor and validators.

use std::sync::Arc;

use anyhow::Result;
use roxmltree::Node;

use super::{ProblemXml, find_all, malformed};
use crate::package::{ANY_LANGUAGE, LanguageGrader, PYTHON, Package};
use crate::settings::{Language, Languages};
use crate::source::{Grader, Source};

/// Adds the programs that `problem.xml` names, apart from the solutions, to the package.
pub fn read(package: &mut Package, xml: &ProblemXml, languages: &Languages) -> Result<()> {
    package.graders = read_graders(xml)?;
    let stages = find_all(xml.problem, "files/resources/file/stages/stage");
    package.solution_rules.has_files_at_hand =
        stages.iter().any(|stage| stage.attribute("name") == Some("run"));
    package.checkers = required_programs(package, xml, "assets/checker", languages)?;
    package.interactor = required_programs(package, xml, "assets/interactor", languages)?.pop();
    read_validators(package, xml, languages)
}

/// Finds the resource files that are compiled with solutions, and sorts them by language.
fn read_graders(xml: &ProblemXml) -> Result<Vec<LanguageGrader>> {
    let mut graders: Vec<LanguageGrader> = Vec::new();
    for resource in find_all(xml.problem, "files/resources/file") {
        let assets = find_all(resource, "assets/asset");
        if !assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let Some(path) = resource.attribute("path") else { continue };
        let file = xml.resolve(path)?;
        let language = grader_language(resource.attribute("for-types").unwrap_or_default());
        if let Some(known) = graders.iter_mut().find(|known| known.language == language) {
            known.grader.files.push(file);
        } else {
            let folder = file.parent().unwrap_or(xml.folder).to_owned();
            let grader = Grader::of_files(folder, vec![file]);
            graders.push(LanguageGrader { language: language.into(), grader });
        }
    }
    Ok(graders)
}

/// The language that a resource is for, given its pattern of source types, such as `cpp.*`.
fn grader_language(for_types: &str) -> &str {
    match for_types.split(['.', '*']).next().unwrap_or_default() {
        "" => ANY_LANGUAGE,
        "python" => PYTHON,
        other => other,
    }
}

/// Loads the programs of the elements at `element_path`, which judging needs.
fn required_programs(
    package: &Package,
    xml: &ProblemXml,
    element_path: &str,
    languages: &Languages,
) -> Result<Vec<Source>> {
    let mut programs = Vec::new();
    for program in find_all(xml.problem, element_path) {
        let element = find_all(program, "source").first().copied();
        let Some((element, path)) = element.zip(element.and_then(|own| own.attribute("path")))
        else {
            let name = program.tag_name().name();
            return Err(malformed(xml.file, &format!("the <{name}> has no source")));
        };
        let source = package.required_program(&xml.resolve(path)?, languages)?;
        programs.push(with_declared_type(source, element, languages));
    }
    Ok(programs)
}

fn read_validators(package: &mut Package, xml: &ProblemXml, languages: &Languages) -> Result<()> {
    // An old package has a single validator, with no list around it.
    let places = ["assets/validators/validator/source", "assets/validator/source"];
    for element in places.into_iter().flat_map(|place| find_all(xml.problem, place)) {
        let Some(path) = element.attribute("path") else { continue };
        if let Some(source) = package.optional_program(&xml.resolve(path)?, languages) {
            package.validators.push(with_declared_type(source, element, languages));
        }
    }
    Ok(())
}

/// Has a program built as the `type` of its `<source>` element says. A type is a language and a
/// compiler, such as `cpp.g++17` or `python.pypy3`.
pub fn with_declared_type(mut source: Source, element: Node, languages: &Languages) -> Source {
    let declared_type = element.attribute("type").unwrap_or_default();
    let (language, compiler) = declared_type.split_once('.').unwrap_or_default();

    let standard = match (language, source.language.name.as_str()) {
        ("cpp", "cpp") => Some(format!("-std=gnu++{}", cpp_standard(compiler))),
        ("c", "c") => Some("-std=gnu11".to_owned()),
        _ => None,
    };
    if let Some(standard) = standard {
        source.flags.push(standard);
        source.flags.push("-DONLINE_JUDGE".into());
    }
    if language == "python"
        && let Some(interpreter) = python_variant(compiler, languages)
    {
        source.language = interpreter.clone();
    }
    source
}

/// The year of the C++ standard that Polygon's name for a compiler stands for: `20` for `g++20`.
/// A bare `g++` stands for C++11, and a name with no year for C++17.
fn cpp_standard(compiler: &str) -> &str {
    let Some((_, suffix)) = compiler.split_once("g++") else {
        return "17";
    };
    match suffix.get(..2) {
        None => "11",
        Some(year) if year.parse::<u8>().is_ok() => year,
        Some(_) => "17",
    }
}

/// The language to use in place of the usual Python. PyPy 3 is used only if it is installed, since
/// the usual Python runs the same programs.
fn python_variant<'a>(compiler: &str, languages: &'a Languages) -> Option<&'a Arc<Language>> {
    if compiler == "2" || compiler == "pypy2" {
        return languages.named("python2").ok();
    }
    if compiler.starts_with("pypy") {
        return languages.named("pypy").ok().filter(|pypy| pypy.missing_tool().is_none());
    }
    None
}
