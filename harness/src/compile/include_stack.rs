//! Reads the files that are inlined, within limits and within the sandbox.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family::LinkRequest;
use crate::files::read_whole;
use crate::message::{At, Diagnostic, Place, fault_at, path_text};
use crate::units::Bytes;

const DEEPEST_NESTING: usize = 64;
const LARGEST: Bytes = Bytes::mib(64);

/// The files that are being inlined, outermost first.
#[derive(Default)]
pub struct IncludeStack {
    pub open: Vec<PathBuf>,
    total: Bytes,
    /// In the sandbox, only what the compiler could read is inlined.
    readable: Option<Vec<PathBuf>>,
}

impl IncludeStack {
    pub fn new(request: &LinkRequest) -> Self {
        let LinkRequest { builder, source, .. } = request;
        Self {
            readable: source
                .language
                .is_confined
                .then(|| builder.sandbox.for_compiling(source, [])),
            ..Self::default()
        }
    }

    /// For a folder that a package manager has filled, outside the workspace.
    pub fn allow_download(&mut self, folder: &Path) {
        self.readable.iter_mut().for_each(|readable| readable.extend(folder.canonicalize()));
    }

    /// For a file that includes no others.
    pub fn read(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        if let Some((readable, real)) = self.readable.as_ref().zip(file.canonicalize().ok())
            && !readable.iter().any(|allowed| real.starts_with(allowed))
        {
            return Err(fault_at(
                place.clone(),
                format!("the sandbox does not let it read {}", path_text(file)),
                "move that file to solutions/_lib/",
            ));
        }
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
