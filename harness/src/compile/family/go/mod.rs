//! Go, whose own `go list` says which packages a source imports.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::{Family, InputFinder, Libraries, Linker, SourceRequest, generic};
use crate::compile::inputs::{BuildFacts, Inputs, tree};
use crate::compile::tool::Tool;

/// Prints the folder of each imported package that is not a standard one, and its module's file.
const PACKAGES_QUERY: &str = "{{if and .DepOnly (not .Standard)}}{{println .Dir}}\
    {{with .Module}}{{println .GoMod}}{{end}}{{end}}";

pub const FAMILY: Family = Family { linker: &Go, inputs: &Go, ..generic::FAMILY };

struct Go;

impl Linker for Go {
    /// Moves the files to the end of the command, since `go build` takes no flag after them.
    fn link(&self, _: &SourceRequest, compile: &mut Vec<String>) -> Result<Option<Libraries>> {
        if compile.first().is_some_and(|tool| tool == "go") {
            compile.sort_by_key(|word| matches!(word.as_str(), "{source}" | "{sources}"));
        }
        Ok(None)
    }
}

impl InputFinder for Go {
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs) {
        match imported_files(facts) {
            Some(files) => inputs.of_build.extend(files),
            None => inputs.is_incomplete = true,
        }
    }
}

/// The files of the packages that the source imports, or `None` if they cannot all be listed.
fn imported_files(facts: &BuildFacts) -> Option<Vec<PathBuf>> {
    let source = facts.recipe.source;
    let folder = &facts.attempt.folder;
    let mut argv = vec![facts.recipe.toolchain.path_of("go")?];
    argv.extend(["list", "-e", "-deps", "-f", PACKAGES_QUERY].map(OsString::from));
    // Go is given the copies, since it passes over a file with a name such as `a_test.go`.
    for (_, copy) in facts.recipe.copies(folder).into_iter().take(source.files.len()) {
        argv.push(copy.into());
    }
    let readable = || {
        let mut readable = facts.builder.sandbox.for_compiling(source, []);
        readable.push(folder.clone());
        readable
    };
    let tool = Tool { readable: Some(&readable), ..Tool::new(&source.language, argv) };
    let run = tool.run(facts.builder).ok()?;
    if !run.succeeded() {
        return None;
    }

    let mut files = Vec::new();
    for path in str::from_utf8(&run.stderr).ok()?.lines().filter(|line| !line.is_empty()) {
        files.extend(tree(&facts.root().join(path), |_| true)?);
    }
    Some(files)
}
