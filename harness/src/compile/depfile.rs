//! Reads the Makefile rule in which a compiler lists what it read.

use std::path::{Path, PathBuf};

use crate::files::{Root, read_whole};
use crate::sys;

#[derive(Default)]
pub struct Dependencies {
    pub files: Vec<PathBuf>,
    /// Those that Rust's `env!` read.
    pub variables: Vec<String>,
}

/// `None` if the compiler wrote none.
pub fn read(root: &Root, path: &Path) -> Option<Dependencies> {
    let text = read_whole(path).ok()?;
    // Not every compiler doubles a `$`, as Make asks.
    let parse = |text: &[u8]| {
        let mut listed = parse(text);
        listed.files = listed.files.iter().map(|file| root.join(file)).collect();
        listed
    };
    let as_make = parse(&text);
    if as_make.files.iter().all(|file| file.exists()) {
        Some(as_make)
    } else {
        Some(parse(String::from_utf8_lossy(&text).replace('$', "$$").as_bytes()))
    }
}

/// The system's headers go with the compiler's version, and are too many to check on each run.
pub fn is_the_systems(file: &Path) -> bool {
    sys::is_system_file(file) || file.starts_with(crate::files::CACHE)
}

fn parse(text: &[u8]) -> Dependencies {
    let start = memchr::memmem::find(text, b": ").map_or(text.len(), |colon| colon + 2);
    let mut names = vec![Vec::new()];
    let mut rest = &text[start..];
    loop {
        let (byte, length) = match rest {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => break,
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [b'\\', byte @ (b' ' | b'#' | b'\t'), ..] | [b'$', byte @ b'$', ..] => (Some(*byte), 2),
            [byte, ..] => (Some(*byte), 1),
        };
        match (byte, names.last_mut()) {
            (Some(byte), Some(name)) => name.push(byte),
            _ => names.push(Vec::new()),
        }
        rest = &rest[length..];
    }
    let text = String::from_utf8_lossy(text);
    let variables =
        text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    Dependencies {
        files: names
            .into_iter()
            .filter(|name| !name.is_empty())
            .map(sys::path_from_bytes)
            .collect(),
        variables: variables.map(String::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn escaped_names_are_read_back(names in prop::collection::vec("[a-c #$树/.:]{1,9}", 1..5), line_end in "\r?\n") {
            let escaped: Vec<_> = names.iter().map(|name| name.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")).collect();
            let parsed = parse(format!("out: {}\n\nother: x\n# env-dep:KEY=1\n", escaped.join(" \\\n ")).replace('\n', &line_end).as_bytes());
            prop_assert_eq!(parsed.files, names.iter().map(PathBuf::from).collect::<Vec<_>>());
            prop_assert_eq!(parsed.variables, ["KEY"]);
        }
    }
}
