//! Reads what a checked build printed when one of its checks failed.

use std::path::{Path, PathBuf};

use crate::cache::Tracked;
use crate::compile::inputs::libraries::is_source;
use crate::compile::{Program, family, source_map};
use crate::files::Root;
use crate::message::{Diagnostic, Place, clip};

const LONGEST_CAUSE: usize = 140;

/// Puts a sanitizer's or a runtime's report into one line, with its place in the user's code.
pub fn explain(stderr: &str, program: &Program, root: &Root) -> Option<Diagnostic> {
    let readers = family::of(&program.source.language).report_readers();
    let (report, what) = readers.into_iter().find_map(|(sign, read)| {
        let at = stderr.find(sign)?;
        let line_start = stderr[..at].rfind('\n').map_or(0, |newline| newline + 1);
        Some((&stderr[line_start..], read(&stderr[at + sign.len()..])?))
    })?;
    let words: Vec<_> = what.split_whitespace().collect();
    let what = clip(&words.join(" "), LONGEST_CAUSE);

    let Some(line) = users_line(report, program, root) else { return Some(what.into()) };
    let cause = Diagnostic::new(format!("{what} at {line}"));
    Some(cause.pointing_to(Some(line)))
}

/// The first line of the user's own code that a text names.
pub fn users_line(text: &str, program: &Program, root: &Root) -> Option<Place> {
    let place = source_map::first_place(text, &users_files(program))?;
    // A library is built by its absolute path, which is not how the user names it.
    let file = Path::new(place.file());
    let file = file.strip_prefix(root.absolute()).map_or(file.into(), |inner| root.join(inner));
    Some(Place::line(file, place.line_number()?))
}

/// The files that the user can fix: the source, what it includes, and the libraries that it links.
fn users_files(program: &Program) -> Vec<PathBuf> {
    let mut files = [&program.source.files[..], &program.included].concat();
    for input in program.inputs.iter().flat_map(Tracked::paths) {
        if input.is_absolute() && is_source(input, &program.source.language) {
            files.push(input.to_owned());
        }
    }
    files
}
