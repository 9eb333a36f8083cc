//! Finds the headers that a build reads, and the places where another could appear before them.
//!
//! A compiler's list is not enough: it leaves out what was looked for and absent, covers only the
//! last of several sources, and is not written after some errors. So the `#include` lines are
//! followed here too, whatever the conditions round them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::compile::inputs::Inputs;
use crate::compile::inputs::mentions::Mentions;
use crate::compile::paths;
use crate::files::{Root, read_whole};
use crate::sys;

/// The flags that add a folder to the search for headers.
pub const SEARCH_FLAGS: [&str; 4] = ["-I", "-iquote", "-isystem", "-idirafter"];
/// The variables that add folders to the search for headers.
const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// The flags that include a header before the source's first line.
const FORCING_FLAGS: [&str; 2] = ["-include", "-imacros"];
const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "c++", "C"];

/// Adds the headers of `sources`, and of any source that `command` names, to `inputs`. `listed` is
/// the compiler's own list.
pub fn find(
    root: &Root,
    sources: &[PathBuf],
    command: &Mentions,
    listed: &[PathBuf],
    inputs: &mut Inputs,
) {
    let mut unread = sources.to_vec();
    unread.extend(command.files.iter().filter(|file| is_source(file)).cloned());
    let is_list_whole = unread.len() <= 1 && !listed.is_empty();
    let (system_headers, users_files): (Vec<_>, Vec<_>) =
        listed.iter().cloned().partition(|file| paths::is_system_or_cache(root, file));
    let search = HeaderSearch {
        root,
        sources,
        folders: search_folders(root, command),
        system_headers,
        is_list_whole,
    };

    unread.extend(users_files);
    for name in FORCING_FLAGS.iter().flat_map(|flag| command.values_of(flag)) {
        unread.extend(search.folders.iter().map(|folder| folder.join(name)));
        unread.push(root.join(name));
    }
    search.follow_includes(unread, inputs);
    for header in listed {
        search.add_places_that_hide(header, inputs);
    }
}

/// Whether the source `file` with this `text` may include itself, by the name that the compiler has
/// for it. That is `__FILE__` in the source, and `__BASE_FILE__` in a header that it includes.
pub fn may_include_itself(file: &Path, text: &[u8]) -> bool {
    if may_include_through(text, "__FILE__") || may_include_through(text, "__BASE_FILE__") {
        return true;
    }
    includes(text).any(|include| {
        let Include::Quoted(name) = include else { return false };
        let header = read_whole(&file.parent().unwrap_or(file).join(name));
        header.is_ok_and(|text| may_include_through(&text, "__BASE_FILE__"))
    })
}

/// Whether a text mentions the macro `name`, and has an `#include` that takes its file from a macro.
fn may_include_through(text: &[u8], name: &str) -> bool {
    memchr::memmem::find(text, name.as_bytes()).is_some()
        && includes(text).any(|include| matches!(include, Include::ByMacro))
}

fn is_source(file: &Path) -> bool {
    file.extension().is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|known| own == *known))
}

/// Whether a command includes a header before the source's first line.
pub fn has_forced_header(command: &Mentions) -> bool {
    FORCING_FLAGS.iter().any(|flag| command.values_of(flag).next().is_some())
}

/// The folders that a command and the environment add to the search for headers.
pub fn search_folders(root: &Root, command: &Mentions) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for flag in SEARCH_FLAGS {
        folders.extend(command.values_of(flag).map(|folder| root.join(folder)));
    }
    for variable in SEARCH_VARIABLES {
        folders.extend(paths::in_variable(root, variable));
    }
    folders
}

/// Where one build looks for headers.
struct HeaderSearch<'a> {
    root: &'a Root,
    /// The files that the compiler is given. They are read even if they are in the cache.
    sources: &'a [PathBuf],
    /// The folders that the command and the environment add to the compiler's own.
    folders: Vec<PathBuf>,
    /// The system's headers in the compiler's list.
    system_headers: Vec<PathBuf>,
    /// Whether the compiler's list has every header that was read.
    is_list_whole: bool,
}

impl HeaderSearch<'_> {
    /// Adds each of the paths, and every place where a header that it includes could be.
    fn follow_includes(&self, mut unread: Vec<PathBuf>, inputs: &mut Inputs) {
        let mut seen = HashSet::new();
        while let Some(file) = unread.pop() {
            if (self.sources.contains(&file) || !paths::is_system_or_cache(self.root, &file))
                && let Ok(real) = file.canonicalize()
                && seen.insert(real)
                && let Ok(text) = read_whole(&file)
            {
                unread.extend(self.scan(&file, &text, inputs));
            }
            inputs.of_build.insert(file);
        }
    }

    /// Returns every place where a header that `file` includes could be.
    fn scan(&self, file: &Path, text: &[u8], inputs: &mut Inputs) -> Vec<PathBuf> {
        // The assembler reads such a file, and lists nothing.
        inputs.is_incomplete |= memchr::memmem::find(text, b".incbin").is_some();
        let mut places = Vec::new();
        for include in includes(text) {
            let name = match include {
                Include::Quoted(name) => {
                    places.extend(file.parent().map(|beside| beside.join(name)));
                    name
                }
                Include::Angled(name) => name,
                Include::ByMacro => {
                    inputs.is_incomplete |= !self.is_list_whole;
                    continue;
                }
            };
            places.extend(self.folders.iter().map(|folder| folder.join(name)));
            places.push(Path::new(sys::LOCAL_HEADERS).join(name));
            // People do copy their own headers in among the system's.
            let namesakes = self.system_headers.iter().filter(|header| header.ends_with(name));
            inputs.of_build.extend(namesakes.cloned());
        }
        places
    }

    /// Adds the places where a new file would be found before `header`. The name under which it
    /// was included is not known, so both its last part and its last two are tried.
    fn add_places_that_hide(&self, header: &Path, inputs: &mut Inputs) {
        let parts: Vec<_> = paths::from_root(self.root, header).components().collect();
        for count in 1..=parts.len().min(2) {
            let name = PathBuf::from_iter(&parts[parts.len() - count..]);
            inputs.of_build.extend(self.folders.iter().map(|folder| folder.join(&name)));
        }
    }
}

/// How a directive names a header.
enum Include<'a> {
    /// `#include "name"`
    Quoted(&'a str),
    /// `#include <name>`
    Angled(&'a str),
    /// `#include NAME`
    ByMacro,
}

/// The headers that a text includes, and those that it asks about with `__has_include`.
fn includes(text: &[u8]) -> impl Iterator<Item = Include<'_>> {
    const KEYWORD: &str = "include";
    memchr::memmem::find_iter(text, KEYWORD)
        .filter_map(|at| read_include(&text[..at], &text[at + KEYWORD.len()..]))
}

/// Reads an include, given the text on either side of the word `include`.
fn read_include<'a>(before: &[u8], after: &'a [u8]) -> Option<Include<'a>> {
    let before = before.trim_ascii_end();
    let is_directive = before.ends_with(b"#");
    if !is_directive && !before.ends_with(b"__has_") {
        return None;
    }
    let after = after.strip_prefix(b"_next").unwrap_or(after).trim_ascii_start();
    let after = after.strip_prefix(b"(").unwrap_or(after).trim_ascii_start();
    match after {
        [b'"', rest @ ..] => header_name(rest).map(Include::Quoted),
        [b'<', rest @ ..] => header_name(rest).map(Include::Angled),
        _ if is_directive => Some(Include::ByMacro),
        _ => None,
    }
}

/// The name that a text starts with, up to its closing quote or bracket.
fn header_name(text: &[u8]) -> Option<&str> {
    let name = text.split(|byte| b"\">\n".contains(byte)).next()?;
    str::from_utf8(name).ok()
}
