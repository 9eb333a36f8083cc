//! Reads how a DMOJ problem judges an output: its checker, its interactor and its grader.
//!
//! DMOJ's standard checkers become ways of comparing. A "bridged" checker is a program of the
//! problem's own.

use anyhow::Result;
use serde_json::Value;

use super::InitYml;
use crate::compare::{Mode, Tolerance};
use crate::package::yaml::{number, scalar, words};
use crate::package::{LanguageGrader, Package, path_inside, unsupported};
use crate::settings::{Languages, Protocol, ToleranceSetting};
use crate::source::{Grader, Neighbours, Source};

/// The values of `type` that are supported for an interactor.
const INTERACTOR_TYPES: &[&str] = &["testlib"];
/// The values of `type` that are supported for a bridged checker.
const CHECKER_TYPES: &[&str] = &["default", "testlib", "cms"];

/// Adds the problem's programs, and its way of comparing, to the package.
pub fn read(package: &mut Package, init: &InitYml, languages: &Languages) -> Result<()> {
    let interactive = &init.top["interactive"];
    if !interactive.is_null() {
        package.settings.protocol = Some(protocol(init, interactive, INTERACTOR_TYPES)?);
        package.interactor = Some(program(init, interactive, languages)?);
    }
    read_checker(package, init, languages)?;

    // A signature grader has the `main` that calls a solution's functions, in C or C++ only.
    if let Some(entry) = scalar(&init.top["signature_grader"]["entry"]) {
        let file = path_inside(init.folder, &entry, init.file)?;
        for language in ["c", "cpp"] {
            let grader = Grader::of_files(init.folder.into(), vec![file.clone()])
                .with_neighbours(Neighbours::Modules, init.folder);
            package.graders.push(LanguageGrader { language: language.into(), grader });
        }
    }
    Ok(())
}

/// Reads `checker`, which is either a name or a table with `name` and `args`.
fn read_checker(package: &mut Package, init: &InitYml, languages: &Languages) -> Result<()> {
    let checker = &init.top["checker"];
    let name = scalar(checker).or(scalar(&checker["name"])).unwrap_or("standard".into());
    let args = &checker["args"];
    let tolerance = float_tolerance(&name, args);
    let mode = match name.as_str() {
        "standard" => Mode::Tokens,
        "floats" | "floatsabs" | "floatsrel" if tolerance.is_some() => Mode::Tokens,
        "identical" => Mode::Exact,
        "rstripped" => Mode::Lines,
        "sorted" if args["split_on"] == "whitespace" => {
            return Err(unsupported(init.file, "`split_on: whitespace`"));
        }
        "sorted" => Mode::UnorderedRows,
        "bridged" => {
            package.settings.protocol = Some(protocol(init, args, CHECKER_TYPES)?);
            package.checkers.push(program(init, args, languages)?);
            Mode::Tokens
        }
        _ => return Err(unsupported(init.file, &format!("the checker `{name}`"))),
    };
    package.settings.compare = Some(mode);
    package.settings.tolerance = Some(ToleranceSetting(tolerance));
    Ok(())
}

/// The tolerance of one of the checkers for floating-point numbers. Returns `None` for any other
/// checker, and for one whose `error_mode` contradicts its name.
fn float_tolerance(checker: &str, args: &Value) -> Option<Tolerance> {
    let decimal_places = number(&args["precision"]).unwrap_or(6.0);
    let error = 10_f64.powf(-decimal_places);
    let error_mode = args["error_mode"].as_str().unwrap_or(checker);
    match (checker, error_mode) {
        ("floats" | "floatsabs", "absolute" | "floatsabs") => {
            Some(Tolerance { absolute: error, relative: 0.0 })
        }
        ("floats" | "floatsrel", "relative" | "floatsrel") => {
            Some(Tolerance { absolute: 0.0, relative: error })
        }
        ("floats", _) => Some(Tolerance::either(error)),
        _ => None,
    }
}

/// The protocol of the program that `table` describes, whose `type` must be a `supported` one.
fn protocol(init: &InitYml, table: &Value, supported: &[&str]) -> Result<Protocol> {
    let kind = table["type"].as_str().unwrap_or("default");
    if !supported.contains(&kind) {
        return Err(unsupported(init.file, &format!("a program of the type `{kind}`")));
    }
    Ok(if kind == "cms" { Protocol::Cms } else { Protocol::Testlib })
}

/// Loads the program that `table` describes. Its `files` may include headers, so the source is the
/// first of them that is in a known language.
fn program(init: &InitYml, table: &Value, languages: &Languages) -> Result<Source> {
    let mut files = words(&table["files"]).into_iter();
    let main_file = files.find(|name| languages.of(name.as_ref()).is_some()).unwrap_or_default();
    Source::helper(&path_inside(init.folder, &main_file, init.file)?, languages)
}
