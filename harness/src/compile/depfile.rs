//! Reads and writes the Makefile rule in which a compiler lists what it read.

use std::path::{Path, PathBuf};

use crate::files::{Root, read_whole};
use crate::sys;

/// What a compiler says that it read.
#[derive(Default)]
pub struct Dependencies {
    pub files: Vec<PathBuf>,
    /// The environment variables that Rust's `env!` read.
    pub variables: Vec<String>,
}

/// Reads the list of a compiler that ran in `root`. Returns `None` if the compiler wrote none.
pub fn read(root: &Root, path: &Path) -> Option<Dependencies> {
    let text = read_whole(path).ok()?;
    let as_make_would = parse(&text).joined_to(root);
    if as_make_would.files.iter().all(|file| file.exists()) {
        return Some(as_make_would);
    }
    // Not every compiler doubles a `$`, as Make asks.
    let doubled = String::from_utf8_lossy(&text).replace('$', "$$");
    Some(parse(doubled.as_bytes()).joined_to(root))
}

/// Writes a list as a compiler would.
pub fn write(path: &Path, files: &[PathBuf]) -> std::io::Result<()> {
    std::fs::write(path, rule_for(files))
}

fn rule_for(files: &[PathBuf]) -> Vec<u8> {
    let mut text = b"program:".to_vec();
    for file in files {
        text.push(b' ');
        for &byte in sys::path_bytes(file).iter() {
            match byte {
                b' ' | b'#' | b'\t' => text.push(b'\\'),
                b'$' => text.push(b'$'),
                _ => {}
            }
            text.push(byte);
        }
    }
    text
}

impl Dependencies {
    fn joined_to(mut self, root: &Root) -> Self {
        for file in &mut self.files {
            *file = root.join(&file);
        }
        self
    }
}

fn parse(text: &[u8]) -> Dependencies {
    let mut variables = Vec::new();
    for line in String::from_utf8_lossy(text).lines() {
        if let Some(assignment) = line.strip_prefix("# env-dep:") {
            let name = assignment.split('=').next().unwrap_or(assignment);
            variables.push(name.to_owned());
        }
    }
    Dependencies { files: prerequisites(text), variables }
}

/// The files after the colon of the first rule.
fn prerequisites(text: &[u8]) -> Vec<PathBuf> {
    let Some(colon) = memchr::memmem::find(text, b": ") else { return Vec::new() };
    let mut rest = &text[colon + 2..];
    let mut names = Vec::new();
    let mut name = Vec::new();
    loop {
        rest = match rest {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => break,
            // A space or a continued line ends a name.
            [b' ', after @ ..] | [b'\\', b'\n', after @ ..] | [b'\\', b'\r', b'\n', after @ ..] => {
                names.push(std::mem::take(&mut name));
                after
            }
            [b'\\', byte @ (b' ' | b'#' | b'\t'), after @ ..]
            | [b'$', byte @ b'$', after @ ..]
            | [byte, after @ ..] => {
                name.push(*byte);
                after
            }
        };
    }
    names.push(name);
    names.into_iter().filter(|name| !name.is_empty()).map(sys::path_from_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn escape(name: &str) -> String {
        name.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn escaped_names_are_read_back(
            names in prop::collection::vec("[a-c #$树/.:]{1,9}", 1..5),
            line_end in "\r?\n",
        ) {
            let escaped: Vec<_> = names.iter().map(|name| escape(name)).collect();
            let text = format!("out: {}\n\nother: x\n# env-dep:KEY=1\n", escaped.join(" \\\n "));
            let parsed = parse(text.replace('\n', &line_end).as_bytes());
            prop_assert_eq!(&prerequisites(&rule_for(&parsed.files)), &parsed.files);
            prop_assert_eq!(parsed.files, names.iter().map(PathBuf::from).collect::<Vec<_>>());
            prop_assert_eq!(parsed.variables, ["KEY"]);
        }
    }
}
