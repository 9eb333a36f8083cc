//! A `bits/stdc++.h` of our own, for clang's library, which has none.

use std::fs;
use std::io::Write;

use anyhow::Result;

use crate::files::Root;
use crate::message::At;

const FOLDER: &str = ".judge/include";
const HEADER: &str = include_str!("../../../../assets/stdc++.h");

/// The folder is searched last, so that a library's own header goes first.
pub fn search_flag(root: &Root) -> Result<String> {
    let folder = root.join(FOLDER).join("bits");
    let file = folder.join("stdc++.h");
    if !fs::read(&file).is_ok_and(|text| text == HEADER.as_bytes()) {
        fs::create_dir_all(&folder).at(&folder)?;
        // Another build may be reading it.
        let mut new = tempfile::NamedTempFile::new_in(&folder).at(&folder)?;
        new.write_all(HEADER.as_bytes()).at(&file)?;
        new.persist(&file).map_err(|failure| failure.error).at(&file)?;
    }
    Ok(format!("-idirafter{FOLDER}"))
}
