//! Reads the files that are inlined into a source, within limits and within the sandbox.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::family::SourceRequest;
use crate::cache::Tracked;
use crate::files::read_whole;
use crate::message::{At, Diagnostic, Place, fault_at, path_text};
use crate::units::Bytes;

/// A file that includes itself is stopped at this depth.
const DEEPEST_NESTING: usize = 64;
/// The most that is read for one source.
const LARGEST_TOTAL: Bytes = Bytes::mib(64);
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The files that are being inlined, and how much has been read so far.
#[derive(Default)]
pub struct IncludeStack {
    /// The real path of each file that has been entered and not left, the outermost first.
    pub open: Vec<PathBuf>,
    total: Bytes,
    /// What a confined compiler could read, if the source is confined. Nothing else is inlined.
    readable: Option<Vec<PathBuf>>,
    /// The builder's list of the files that have been read.
    inlined: Arc<Mutex<Vec<Tracked>>>,
}

impl IncludeStack {
    /// An empty stack for the request's source.
    pub fn new(request: &SourceRequest) -> Self {
        let SourceRequest { builder, source, .. } = request;
        let is_confined = source.language.is_confined;
        let readable = is_confined.then(|| builder.sandbox.for_compiling(source, []));
        Self { readable, inlined: builder.inlined.clone(), ..Self::default() }
    }

    /// Lets a confined source inline from a folder that a package manager has filled, outside the
    /// workspace.
    pub fn allow_download(&mut self, folder: &Path) {
        if let Some(readable) = &mut self.readable
            && let Ok(real) = folder.canonicalize()
        {
            readable.push(real);
        }
    }

    /// Reads a file that includes no others. `place` is where it was asked for.
    pub fn read(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        if self.is_forbidden(file) {
            let cause = format!("the sandbox does not let it read {}", path_text(file));
            return Err(fault_at(place.clone(), cause, "move that file to solutions/_lib/"));
        }
        self.inlined.lock().expect("no thread panics").push(Tracked::take([file]));
        let content = read_whole(file).map_err(|error| {
            let cause = format!("cannot read {}", Diagnostic::from(&error).summary());
            fault_at(place.clone(), cause, "fix the path, or restore the file")
        })?;
        self.total.0 += content.len() as u64;
        if self.total > LARGEST_TOTAL {
            let cause = format!("inlining goes past {LARGEST_TOTAL}");
            return Err(fault_at(place.clone(), cause, "include less"));
        }
        Ok(content)
    }

    /// Reads a file, less any byte order mark, and puts it on the stack until [`Self::leave`].
    /// `place` is where it was asked for.
    pub fn enter(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        let mut content = self.read(file, place)?;
        if self.open.len() >= DEEPEST_NESTING {
            let cause = format!("inlining goes past {DEEPEST_NESTING} levels");
            let help = format!("check whether {} includes itself", path_text(file));
            return Err(fault_at(place.clone(), cause, help));
        }
        self.open.push(file.canonicalize().at(file)?);
        if content.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            content.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(content)
    }

    /// Takes the file that was entered last off the stack.
    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// A file that does not exist is not forbidden, since reading it gives a better message.
    fn is_forbidden(&self, file: &Path) -> bool {
        let Some(readable) = &self.readable else { return false };
        let Ok(real) = file.canonicalize() else { return false };
        !readable.iter().any(|allowed| real.starts_with(allowed))
    }
}
