//! The `tools/` folder of an AtCoder heuristic contest: inputs, and Rust programs that score.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Package, listed_case};
use crate::files::text::read_document;
use crate::files::{Listing, entries, natural};
use crate::message::fault_at;
use crate::package::Request;
use crate::settings::{Language, Protocol};
use crate::source::Source;

/// Those that take an input and an output, in the order in which they are preferred.
const SCORERS: [&str; 3] = ["vis", "score", "tester"];

/// An interactive contest's `tester` starts the solution itself. It gets two `cat`s in its place, to
/// and from the real one, which so stays under our limits. What it prints is the visualiser's input.
const TESTER: &str = r#"exec 3<&0 4>&1
exec "$0" sh -c 'exec 5<&0; cat <&5 >&4 3<&- & exec cat <&3 4>&- 5<&-' <"$1" >"$2""#;

pub fn is_package(folder: &Path) -> bool {
    tools_in(folder).is_some()
}

fn tools_in(folder: &Path) -> Option<PathBuf> {
    let has_scorer = |tools: &Path| SCORERS.iter().any(|name| source_of(tools, name).is_file());
    [folder.join("tools"), folder.into()]
        .into_iter()
        .find(|tools| tools.join("Cargo.toml").is_file() && has_scorer(tools))
}

fn source_of(tools: &Path, name: &str) -> PathBuf {
    tools.join(format!("src/bin/{name}.rs"))
}

pub fn read(request: &Request) -> Result<Package> {
    let Request { folder, languages, .. } = *request;
    let tools = tools_in(folder).unwrap_or_default();
    let folders = if tools == folder { vec!["in", "out", "src", "target"] } else { vec!["tools"] };
    let mut package =
        Package { folders: folders.into_iter().map(String::from).collect(), ..Package::default() };
    package.settings.protocol = Some(Protocol::Score);
    package.settings.memory_limit =
        Some(crate::package::limits::memory_limit("1024", "MiB", &tools)?);

    // Some contests have `inA/`, `inB/` and so on, one for each of their problems.
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut inputs = entries(&tools);
    inputs.retain(|path| path.is_dir() && name_of(path).starts_with("in"));
    for input in inputs.iter().flat_map(entries).filter(|file| file.is_file()) {
        let name =
            input.strip_prefix(tools.join("in")).or(input.strip_prefix(&tools))?.with_extension("");
        package.cases.push(listed_case(name.to_string_lossy().into(), input, None, ""));
    }
    if package.cases.is_empty() {
        return Err(fault_at(
            tools.join("in"),
            "there are no inputs in it",
            "make them with `cargo run -r --bin gen seeds.txt` in the tools' folder",
        ));
    }
    package.cases.sort_by(|a, b| natural(&a.name, &b.name));

    let sources =
        Listing::of(&tools.join("src"), |_| false)?.files.into_iter().map(|file| file.path);
    let mut files: Vec<_> = ["Cargo.toml", "Cargo.lock"]
        .iter()
        .map(|name| tools.join(name))
        .filter(|file| file.exists())
        .chain(sources)
        .collect();
    files.sort();
    let mut language = Language::clone(languages.named("contest-tools")?);
    let is_interactive =
        read_document(&source_of(&tools, "tester")).is_ok_and(|text| text.contains("<command>"));
    let scorer =
        SCORERS.into_iter().find(|name| source_of(&tools, name).is_file()).unwrap_or_default();
    language.compile.push(if is_interactive { "tester" } else { scorer }.into());
    if is_interactive {
        language.run = ["sh", "-c", TESTER, "{program}"].map(String::from).into();
    }
    let program = Source { files, ..Source::solution(tools, language.into()) };
    match is_interactive {
        true => package.interactor = Some(program),
        false => package.checkers.push(program),
    }
    Ok(package)
}
