//! Finds where a solution uses `LOCAL`, and warns if the user's `local` flags leave that undefined.

use std::path::{Path, PathBuf};

use crate::compile::{Builder, paths};
use crate::files::read_whole;
use crate::message::{Diagnostic, path_text};
use crate::source::Source;

/// The warning for a source that has just been built, if it or a file that it includes uses `LOCAL`.
pub fn warning_of_dropped_local(builder: &Builder, source: &Source) -> Option<Diagnostic> {
    let language = &source.language;
    let replaced = language.replaced_local.as_ref()?;
    // An empty `local` can have no other purpose than to do without the macro.
    if language.local.is_empty() || language.has_flag_for_local() {
        return None;
    }
    let user = file_that_mentions(builder, source, &["LOCAL"])?;

    let flags = replaced.flags.join(" ");
    let cause = format!(
        "`local` in [languages.{}] replaces `{flags}`, so LOCAL is not defined in {}",
        language.name,
        path_text(user)
    );
    let help = "rename the key to `extra_flags`, which replaces nothing";
    Some(Diagnostic::new(cause).at(&replaced.file).help(help))
}

/// The first file that has one of these words, among a source that has been built and its includes.
pub fn file_that_mentions(builder: &Builder, source: &Source, words: &[&str]) -> Option<PathBuf> {
    let inputs = builder.inputs_of(source);
    let included = inputs.paths().filter(|path| !paths::is_system_or_cache(&builder.root, path));
    let mut files = source.files.iter().map(AsRef::as_ref).chain(included);
    files.find(|file| mentions(file, words)).map(Path::to_owned)
}

fn mentions(file: &Path, words: &[&str]) -> bool {
    let text = read_whole(file).unwrap_or_default();
    let mut names = text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    names.any(|name| words.iter().any(|word| word.as_bytes() == name))
}
