//! Reads the stacks that a Python program has printed, in the format of `faulthandler`.

use std::path::{Path, PathBuf};

use super::{Line, Sample};
use crate::compile::Program;

const START_OF_STACK: &str = "Stack (most recent call first):";

pub fn samples(recorded: &[u8], program: &Program) -> Vec<Sample> {
    // The interpreter may have been given a relative path, so only a path's end is compared.
    let above_build = program.folder.parent().unwrap_or(&program.folder);
    let mut own_files = Vec::new();
    for (original, as_built) in program.own_files() {
        let end = as_built.strip_prefix(above_build).unwrap_or(&as_built);
        own_files.push((as_printed(end), original));
    }

    let mut samples = Vec::new();
    for stack in String::from_utf8_lossy(recorded).split(START_OF_STACK).skip(1) {
        let innermost = stack.lines().find_map(|frame| own_frame(frame, &own_files));
        // A few instructions belong to no line, and their frame has `???` for its number.
        let line = innermost.and_then(|(file, number)| {
            let number = number.parse().ok().filter(|&number| number > 0)?;
            Some(Line { file: file.to_owned(), number })
        });
        samples.push(Sample { weight: 1.0, line, calls: Vec::new() });
    }
    samples
}

/// Reads `File "PATH", line 3 in f`, and returns the user's file and the line's number as text.
fn own_frame<'a>(
    frame: &'a str,
    own_files: &'a [(String, PathBuf)],
) -> Option<(&'a Path, &'a str)> {
    let (path, rest) = frame.rsplit_once("\", line ")?;
    let path = path.replace('\\', "/");
    let (_, original) = own_files.iter().find(|(end, _)| path.ends_with(end))?;
    Some((original, rest.split(' ').next()?))
}

/// Escapes a path as Python does. Every backslash then becomes a slash, since on Windows an escape
/// cannot be told from a separator.
fn as_printed(path: &Path) -> String {
    let mut printed = String::new();
    for c in path.to_string_lossy().chars() {
        match u32::from(c) {
            0x20..0x7f => printed.push(c),
            code @ ..0x100 => printed += &format!("\\x{code:02x}"),
            code @ ..0x10000 => printed += &format!("\\u{code:04x}"),
            code => printed += &format!("\\U{code:08x}"),
        }
    }
    printed.replace('\\', "/")
}
