//! Makes one file of a solution and the local files that it pulls in.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family;
use crate::files::read_whole;
use crate::message::{At, Diagnostic, Place, fault_at, path_text};
use crate::source::Source;
use crate::units::Bytes;

const DEEPEST_NESTING: usize = 64;
const LARGEST: Bytes = Bytes::mib(64);

/// A solution that pulls nothing in comes back byte for byte.
pub fn bundle(source: &Source) -> Result<Vec<u8>> {
    let content = read_whole(&source.path)?;
    family::of(&source.language).bundle(source, content)
}

/// The files that are being inlined, outermost first.
#[derive(Default)]
pub(super) struct Trail {
    pub open: Vec<PathBuf>,
    total: Bytes,
}

impl Trail {
    /// For a file that includes no others.
    pub fn read(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        let content = read_whole(file).map_err(|error| {
            let cause = format!("cannot read {}", Diagnostic::from(&error).summary());
            fault_at(place.clone(), cause, "fix the path, or restore the file")
        })?;
        self.total.0 += content.len() as u64;
        if self.total > LARGEST {
            return Err(fault_at(
                place.clone(),
                format!("inlining goes past {LARGEST}"),
                "include less",
            ));
        }
        Ok(content)
    }

    /// Reads a file and adds it to the trail. `place` is where it was asked for.
    pub fn enter(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        let content = self.read(file, place)?;
        if self.open.len() >= DEEPEST_NESTING {
            let cause = format!("inlining goes past {DEEPEST_NESTING} levels");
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
