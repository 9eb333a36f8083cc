//! Go.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::{Family, Libraries, LinkRequest};
use crate::compile::inputs::{Clues, Inputs, tree};
use crate::compile::tool::Tool;

/// Prints the folder of each imported package that is not a standard one, and its module's file.
const PACKAGES_QUERY: &str = "{{if and .DepOnly (not .Standard)}}{{println .Dir}}\
    {{with .Module}}{{println .GoMod}}{{end}}{{end}}";

pub struct Go;

impl Family for Go {
    /// `go build` takes no flag after the files.
    fn link(&self, _: &LinkRequest, compile: &mut Vec<String>) -> Result<Option<Libraries>> {
        if compile.first().is_some_and(|tool| tool == "go") {
            compile.sort_by_key(|word| matches!(&**word, "{source}" | "{sources}"));
        }
        Ok(None)
    }

    fn find_inputs(&self, clues: &Clues, _: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        match imported_files(clues) {
            Some(files) => inputs.of_build.extend(files),
            None => inputs.is_incomplete = true,
        }
    }
}

fn imported_files(clues: &Clues) -> Option<Vec<PathBuf>> {
    let source = clues.recipe.source;
    let mut argv = vec![clues.recipe.toolchain.path_of("go")?];
    argv.extend(["list", "-e", "-deps", "-f", PACKAGES_QUERY].map(OsString::from));
    // The build's own copies, since Go passes over a file with a name such as `a_test.go`.
    let copies = clues.recipe.copies(clues.folder).into_iter().take(source.files.len());
    argv.extend(copies.map(|(_, copy)| copy.into()));
    let readable =
        || [clues.builder.sandbox.for_compiling(source, []), vec![clues.folder.into()]].concat();
    let tool = Tool { readable: Some(&readable), ..Tool::new(&source.language, argv) };
    let run = tool.run(clues.builder).ok().filter(|run| run.succeeded())?;
    let paths = str::from_utf8(&run.stderr).ok()?.lines().filter(|line| !line.is_empty());
    let trees: Option<Vec<_>> =
        paths.map(|path| tree(&clues.builder.root.join(path), |_| true)).collect();
    Some(trees?.concat())
}
