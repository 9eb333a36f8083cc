//! Warns that `LOCAL` is not defined, because the user's `local` flags have replaced its flag.

use std::path::Path;

use crate::compile::{Builder, paths};
use crate::files::read_whole;
use crate::message::{Diagnostic, path_text};
use crate::source::Source;

/// The warning for a source that has just been built, if it or a file that it includes uses `LOCAL`.
pub fn warning(builder: &Builder, source: &Source) -> Option<Diagnostic> {
    let language = &source.language;
    let replaced = language.replaced_local.as_ref()?;
    // An empty `local` can have no other purpose than to do without the macro.
    if language.local.is_empty() || language.has_flag_for_local() {
        return None;
    }
    let inputs = builder.inputs_of(source);
    let included = inputs.paths().filter(|path| !paths::is_system_or_cache(&builder.root, path));
    let mut files = source.files.iter().map(AsRef::as_ref).chain(included);
    let user = files.find(|file| mentions_local(file))?;

    let flags = replaced.flags.join(" ");
    let cause = format!(
        "`local` in [languages.{}] replaces `{flags}`, so LOCAL is not defined in {}",
        language.name,
        path_text(user)
    );
    let help = "rename the key to `extra_flags`, which replaces nothing";
    Some(Diagnostic::new(cause).at(&replaced.file).help(help))
}

fn mentions_local(file: &Path) -> bool {
    let text = read_whole(file).unwrap_or_default();
    text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').any(|word| word == b"LOCAL")
}
