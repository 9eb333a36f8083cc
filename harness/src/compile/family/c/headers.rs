//! The headers that a build reads, and the places where another could appear before them.
//!
//! A compiler's list is not enough: it leaves out what was looked for and absent, covers only the
//! last of several sources, and is not written after some errors.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::compile::inputs::Inputs;
use crate::compile::inputs::mentions::Mentions;
use crate::compile::paths;
use crate::files::{Root, read_whole};
use crate::sys;

const SEARCH_FLAGS: [&str; 4] = ["-I", "-iquote", "-isystem", "-idirafter"];
const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "cxx", "c++", "C"];

pub fn find(
    root: &Root,
    sources: &[PathBuf],
    command: &Mentions,
    listed: &[PathBuf],
    inputs: &mut Inputs,
) {
    let flagged = SEARCH_FLAGS
        .iter()
        .flat_map(|flag| command.values_of(flag))
        .map(|folder| root.join(folder));
    let folders: Vec<_> = flagged
        .chain(SEARCH_VARIABLES.iter().flat_map(|name| paths::in_variable(root, name)))
        .collect();
    let is_source = |file: &&PathBuf| {
        file.extension().is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|known| own == *known))
    };
    let compiled: Vec<_> = sources.iter().chain(command.files.iter().filter(is_source)).collect();
    let is_list_whole = compiled.len() <= 1 && !listed.is_empty();

    let (of_system, own): (Vec<_>, Vec<_>) =
        listed.iter().partition(|file| paths::is_system_or_cache(root, file));
    let forced = ["-include", "-imacros"].iter().flat_map(|flag| command.values_of(flag));
    let forced = forced.flat_map(|name| {
        folders.iter().map(move |folder| folder.join(name)).chain([root.join(name)])
    });
    let mut unread: Vec<_> = compiled.into_iter().chain(own).cloned().chain(forced).collect();
    let mut seen = HashSet::new();
    while let Some(file) = unread.pop() {
        inputs.of_build.insert(file.clone());
        let is_new = !paths::is_system_or_cache(root, &file)
            && file.canonicalize().is_ok_and(|real| seen.insert(real));
        let Some(text) = is_new.then(|| read_whole(&file).ok()).flatten() else { continue };
        inputs.is_incomplete |= memchr::memmem::find(&text, b".incbin").is_some();
        for include in includes(&text) {
            let Include::Named { name, is_quoted } = include else {
                inputs.is_incomplete |= !is_list_whole;
                continue;
            };
            let beside = file.parent().filter(|_| is_quoted);
            let places = beside
                .into_iter()
                .chain(folders.iter().map(PathBuf::as_path))
                .chain([Path::new(sys::LOCAL_HEADERS)]);
            unread.extend(places.map(|folder| folder.join(name)));
            // People do copy their own headers in among the system's.
            inputs.of_build.extend(
                of_system
                    .iter()
                    .filter(|header| header.ends_with(name))
                    .map(|&header| header.clone()),
            );
        }
    }
    // A header that only another one includes can be hidden too, under a name of one or two parts.
    for header in listed {
        let parts: Vec<_> = paths::from_root(root, header).components().collect();
        for name in
            (1..=parts.len().min(2)).map(|count| PathBuf::from_iter(&parts[parts.len() - count..]))
        {
            inputs.of_build.extend(folders.iter().map(|folder| folder.join(&name)));
        }
    }
}

enum Include<'a> {
    Named { name: &'a str, is_quoted: bool },
    ByMacro,
}

/// Whatever the conditions round them, and with the headers that `__has_include` asks about.
fn includes(text: &[u8]) -> impl Iterator<Item = Include<'_>> {
    memchr::memmem::find_iter(text, "include").filter_map(|at| {
        let (before, after) = (text[..at].trim_ascii_end(), &text[at + "include".len()..]);
        if !before.ends_with(b"#") && !before.ends_with(b"__has_") {
            return None;
        }
        let after = after.strip_prefix(b"_next").unwrap_or(after).trim_ascii_start();
        let after = after.strip_prefix(b"(").unwrap_or(after).trim_ascii_start();
        match after {
            [open @ (b'"' | b'<'), rest @ ..] => {
                let name = rest.split(|byte| b"\">\n".contains(byte)).next()?;
                Some(Include::Named { name: str::from_utf8(name).ok()?, is_quoted: *open == b'"' })
            }
            _ => before.ends_with(b"#").then_some(Include::ByMacro),
        }
    })
}
