//! Makes one file of a solution and the local files that it pulls in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family;
use crate::message::{At, Place, fault_at, path_text};
use crate::source::Source;
use crate::units::Bytes;

const DEEPEST_NESTING: usize = 64;
const LARGEST: Bytes = Bytes::mib(64);

/// A solution that pulls nothing in comes back byte for byte.
pub fn bundle(source: &Source) -> Result<Vec<u8>> {
    let content = fs::read(&source.path).at(&source.path)?;
    family::of(&source.language).bundle(source, content)
}

/// The files that are being inlined, outermost first.
#[derive(Default)]
pub(super) struct Trail {
    pub open: Vec<PathBuf>,
    total: Bytes,
}

impl Trail {
    /// Reads a file and adds it to the trail. `place` is where it was asked for.
    pub fn enter(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        let help = "fix the path, or restore the file";
        let content = fs::read(file).map_err(|error| {
            fault_at(place.clone(), format!("cannot read {}: {error}", path_text(file)), help)
        })?;
        self.total.0 += content.len() as u64;
        if self.open.len() >= DEEPEST_NESTING || self.total > LARGEST {
            let cause = format!("inlining goes past {DEEPEST_NESTING} levels or {LARGEST}");
            return Err(fault_at(
                place.clone(),
                cause,
                format!("check whether {} includes itself", path_text(file)),
            ));
        }
        self.open.push(file.canonicalize().at(file)?);
        Ok(content.strip_prefix("\u{feff}".as_bytes()).map(<[u8]>::to_vec).unwrap_or(content))
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }
}
