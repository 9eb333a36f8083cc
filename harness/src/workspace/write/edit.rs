//! Changes a text file that the user writes in too, and keeps all that the change is not about.

use std::path::Path;

use anyhow::Result;

use super::journal::Journal;
use super::text_format::SavedText;
use super::{Overwrite, Transaction, is_taken};
use crate::files::read_whole;
use crate::files::text::read_document;
use crate::message::At;
use crate::process::Cancel;
use crate::sys::Readers;

/// Replaces a file's text by what `change` makes of it. It gets `None` if there is no file yet.
///
/// `change` sees the text as every reader does: in UTF-8, with LF at the end of each line. The file
/// keeps its encoding, its line ends and its permissions, and a link to it stays a link. `base` is
/// the folder that keeps the journal.
pub fn edit(
    base: &Path,
    file: &Path,
    readers: Readers,
    change: impl FnOnce(Option<&str>) -> Result<String>,
) -> Result<()> {
    // The file is read under the journal's lock, so that of two edits at once neither is lost.
    let journal = Journal::open(base)?;
    let mut transaction = Transaction::for_readers(readers);
    if is_taken(file) {
        let saved = SavedText::of(&read_whole(file)?);
        let text = read_document(file)?;
        let edited = saved.edited(&text, &change(Some(&text))?);
        let target = if file.is_symlink() { file.canonicalize().at(file)? } else { file.into() };
        transaction.add_text(target, edited);
    } else {
        transaction.add_text(file.into(), change(None)?);
    }
    transaction.commit_to(journal, Overwrite::Yes, &Cancel::default())
}
