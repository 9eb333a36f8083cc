//! All writing of users' files. Each appears whole or not at all, and replaces nothing unasked.

mod case;
pub mod scaffold;
mod shape;
pub mod template;
mod text_format;
mod transaction;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Error, Result};
use unicode_width::UnicodeWidthChar;

use crate::files::{DEEPEST_NESTING, is_ignored_file};
use crate::message::{At, fault, path_text};
use crate::sys::{self, Readers};
pub use case::{CaseFolder, CaseName, NewCase, add_case};
pub use shape::add_shape;
pub use transaction::{Content, Transaction};

const LONGEST_SLUG: usize = 40;

/// Whether a write may replace a file that exists.
#[derive(Clone, Copy, PartialEq)]
pub enum Overwrite {
    No,
    Yes,
}

impl Overwrite {
    /// What the flag `--force` asks for.
    pub fn if_forced(force: bool) -> Self {
        if force { Self::Yes } else { Self::No }
    }
}

pub fn create(path: &Path, content: &[u8], overwrite: Overwrite) -> Result<()> {
    create_for(Readers::Usual, path, content, overwrite)
}

pub fn create_for(
    readers: Readers,
    path: &Path,
    content: &[u8],
    overwrite: Overwrite,
) -> Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    let mut file = sys::temporary_file_in(folder, readers).at(path)?;
    file.write_all(content).at(path)?;
    match if overwrite == Overwrite::Yes {
        file.persist(path)
    } else {
        file.persist_noclobber(path)
    } {
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
            Err(already_exists(path))
        }
        result => result.map(drop).map_err(|failure| failure.error).at(path),
    }
}

fn already_exists(path: &Path) -> Error {
    fault(
        format!("{} already exists", path_text(path)),
        "choose another name, or replace it with --force",
    )
}

/// A dangling link counts.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Checks that a problem's id, or a case's name, stays inside its folder and will be found there.
pub fn check_name(name: &str) -> Result<()> {
    let is_bad = |part: &str| {
        part.is_empty()
            || part.len() > 200
            || part.starts_with(['_', '-'])
            || is_ignored_file(part)
            || part.contains(|c: char| c.is_control() || c == '\\')
    };
    if name.split('/').any(is_bad) || name.split('/').count() > DEEPEST_NESTING {
        let help = "start each part with a letter or a digit, as in `ferry` or `codeforces/2044a`";
        return Err(fault(format!("`{}` cannot be used as a name", name), help));
    }
    if !name.split('/').all(sys::is_usable_name) {
        let help = "avoid the names of devices, such as `con` and `aux`, and the signs <>:\"|?*";
        return Err(fault(format!("`{name}` cannot be a file's name on this system"), help));
    }
    Ok(())
}

/// A short, safe part of an id, from any text. It keeps the letters of every script.
pub fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_' && !is_combining_mark(c))
        .map(|word| word.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches('_'));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let short: String = joined.chars().take(LONGEST_SLUG).collect();
    match short.trim_end_matches('-') {
        "" => "problem".into(),
        device if !sys::is_usable_name(device) => format!("{device}-problem"),
        short => short.into(),
    }
}

/// It takes no room of its own, and is no invisible sign such as a joiner or a variation selector.
fn is_combining_mark(c: char) -> bool {
    c.width() == Some(0)
        && !matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{2000}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..)
}
#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn letters_keep_their_combining_marks() {
        assert_eq!(slug("Cafe\u{301} नमस्ते\u{200b}ไม้"), "cafe\u{301}-नमस्ते-ไม้");
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn any_title_gives_a_usable_id(title in any::<String>()) {
            let id = slug(&title);
            prop_assert!(check_name(&id).is_ok() && !id.contains(['/', '.']), "{}", id);
        }
    }
}
