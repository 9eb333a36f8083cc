//! Reads the `tools/` folder that AtCoder hands out for a heuristic contest.
//!
//! The folder is a Cargo project. It has inputs but no answers, and its programs in `src/bin/`
//! give an output a score.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Audit, Package, Request, file_name, files_below, limits, listed_case};
use crate::case::Case;
use crate::files::text::read_document;
use crate::files::{entries, natural_order};
use crate::message::fault_at;
use crate::settings::{Language, Protocol};
use crate::source::Source;

/// The names of the programs that score an output, the most preferred first.
const SCORERS: [&str; 3] = ["vis", "score", "tester"];

/// A shell script that makes an interactive contest's `tester` work as an interactor.
///
/// The tester expects to start the solution itself. The script has it start two `cat`s instead,
/// which copy to and from the real solution, so that the solution stays under the harness's limits.
/// What the tester prints is saved, because it is the visualiser's input.
const TESTER_SCRIPT: &str = r#"exec 3<&0 4>&1
exec "$0" sh -c 'exec 5<&0; cat <&5 >&4 3<&- & exec cat <&3 4>&- 5<&-' <"$1" >"$2""#;

/// Whether `folder` is a contest's tools, or has them in `tools/`.
pub fn is_package(folder: &Path) -> bool {
    tools_folder(folder).is_some()
}

/// Reads a contest's tools as a problem whose outputs are scored.
pub fn read(request: &Request, _: &Audit) -> Result<Package> {
    let tools = tools_folder(request.folder).unwrap_or_default();
    let mut package = if tools == request.folder {
        Package::with_folders(&["in", "out", "src", "target"])
    } else {
        Package::with_folders(&["tools"])
    };
    package.settings.protocol = Some(Protocol::Score);
    package.settings.memory_limit = Some(limits::memory_limit("1024", "MiB", &tools)?);
    package.cases = read_cases(&tools)?;

    let files = project_files(&tools)?;
    // The language's command builds one of the project's programs, whose name is added to it.
    let mut language = Language::clone(request.languages.named("contest-tools")?);
    if is_interactive(&tools) {
        language.compile.push("tester".into());
        language.run = ["sh", "-c", TESTER_SCRIPT, "{program}"].map(String::from).into();
        package.interactor = Some(Source { files, ..Source::solution(tools, language.into()) });
    } else {
        language.compile.push(scorer(&tools).unwrap_or_default().into());
        package.checkers.push(Source { files, ..Source::solution(tools, language.into()) });
    }
    Ok(package)
}

/// Finds the Cargo project, which is either `tools/` or the problem's folder itself.
fn tools_folder(folder: &Path) -> Option<PathBuf> {
    let candidates = [folder.join("tools"), folder.to_owned()];
    candidates
        .into_iter()
        .find(|tools| tools.join("Cargo.toml").is_file() && scorer(tools).is_some())
}

/// The name of the program that scores an output.
fn scorer(tools: &Path) -> Option<&'static str> {
    SCORERS.into_iter().find(|name| source_file(tools, name).is_file())
}

fn source_file(tools: &Path, program: &str) -> PathBuf {
    tools.join(format!("src/bin/{program}.rs"))
}

/// Whether the contest is interactive. If so, the usage message of its tester asks for the
/// solution's `<command>`.
fn is_interactive(tools: &Path) -> bool {
    read_document(&source_file(tools, "tester")).is_ok_and(|text| text.contains("<command>"))
}

/// Lists the inputs. Most contests have them in `in/`. One with several problems has `inA/`, `inB/`
/// and so on, and the folder is then part of each case's name.
fn read_cases(tools: &Path) -> Result<Vec<Case>> {
    let usual_folder = tools.join("in");
    let mut folders = entries(tools);
    folders.retain(|path| path.is_dir() && file_name(path).starts_with("in"));

    let mut cases = Vec::new();
    for input in folders.iter().flat_map(entries).filter(|path| path.is_file()) {
        let relative = input.strip_prefix(&usual_folder).or(input.strip_prefix(tools))?;
        let name = relative.with_extension("").to_string_lossy().into_owned();
        cases.push(listed_case(name, input, None, ""));
    }
    if cases.is_empty() {
        let help = "make them with `cargo run -r --bin gen seeds.txt` in the tools' folder";
        return Err(fault_at(usual_folder, "there are no inputs in it", help));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

/// Lists the files that Cargo needs to build the tools.
fn project_files(tools: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_below(&tools.join("src"))?;
    for name in ["Cargo.toml", "Cargo.lock"] {
        let file = tools.join(name);
        if file.exists() {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}
