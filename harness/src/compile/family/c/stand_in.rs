//! Provides a `bits/stdc++.h` of our own, for Clang's library, which has none.

use std::fs;
use std::io::Write;

use anyhow::Result;

use crate::files::Root;
use crate::message::{At, lossy_path};

/// The folder of the cache into which the header is written.
const FOLDER: &str = "include";
const HEADER: &str = include_str!("../../../../assets/stdc++.h");

/// Writes the header if it is missing or outdated, and returns the flag that makes a compiler find
/// it. The folder is searched last, so that a library's own header goes first.
pub fn search_flag(root: &Root) -> Result<String> {
    let folder = root.cache().join(FOLDER).join("bits");
    let file = folder.join("stdc++.h");
    if !fs::read(&file).is_ok_and(|text| text == HEADER.as_bytes()) {
        fs::create_dir_all(&folder).at(&folder)?;
        // Another build may be reading the header, so it is replaced in one step.
        let mut new = tempfile::NamedTempFile::new_in(&folder).at(&folder)?;
        new.write_all(HEADER.as_bytes()).at(&file)?;
        new.persist(&file).map_err(|failure| failure.error).at(&file)?;
    }
    Ok(format!("-idirafter{}", lossy_path(&root.cache_from_root().join(FOLDER))))
}
