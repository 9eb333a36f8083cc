//! Guesses at the files that a source pulls in, for when the compiler has not said.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::compile::inputs::{Inputs, mentions};
use crate::files::read_whole;

const MOST_FILES: usize = 5000;

pub fn guess(sources: &[PathBuf], inputs: &mut Inputs) {
    let (mut unread, mut seen) = (sources.to_vec(), HashSet::new());
    while let Some(file) = unread.pop() {
        inputs.of_build.insert(file.clone());
        let is_code = file.extension().is_some_and(|extension| extension == "rs");
        let is_new = is_code
            && seen.len() < MOST_FILES
            && file.canonicalize().is_ok_and(|real| seen.insert(real));
        let Some(text) = is_new.then(|| read_whole(&file).ok()).flatten() else { continue };
        let folder = file.parent().unwrap_or(&file);
        for line in String::from_utf8_lossy(&text).lines() {
            if line.contains("path") || line.contains("include") {
                unread.extend(
                    mentions::literals(line.as_bytes())
                        .filter(|name| !name.trim().is_empty())
                        .map(|name| folder.join(name))
                        .filter(|path| !path.is_dir()),
                );
            }
            for name in declared_in(line) {
                for base in [folder, &file.with_extension("")] {
                    unread
                        .extend([base.join(format!("{name}.rs")), base.join(name).join("mod.rs")]);
                }
            }
        }
    }
}

/// The `x` of each `mod x;` on a line.
pub fn declared_in(line: &str) -> impl Iterator<Item = &str> {
    line.split("mod ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0.trim()))
}
