//! Compiles a bundle on trial, to see whether it is complete, and what the compiler warns of.

use anyhow::Result;

use super::print::Printed;
use crate::bundle::BundleRequest;
use crate::compile::Built;

/// What the compiler said of a bundle that it accepted.
pub struct Probe {
    pub warnings: String,
    /// Whether the compiler read any file besides the bundle.
    pub reads_files: bool,
}

/// Compiles a bundle with further flags, and returns `None` if the compiler rejects it.
pub fn run(request: &BundleRequest, bundle: &Printed, flags: &[String]) -> Result<Option<Probe>> {
    let Built::Ready(program) = (request.compile)(bundle.text.as_bytes(), flags)? else {
        return Ok(None);
    };
    Ok(Some(Probe { reads_files: !program.included.is_empty(), warnings: program.warnings }))
}
