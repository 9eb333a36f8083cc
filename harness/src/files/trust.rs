//! Whether the workspace is a stranger's.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use crate::message::fault_at;

static IS_DISTRUSTED: AtomicBool = AtomicBool::new(false);

/// For `--sandbox`: every program is confined, and no settings are read through a link that leads out.
pub fn distrust_workspace() {
    IS_DISTRUSTED.store(true, Relaxed);
}

pub fn is_workspace_distrusted() -> bool {
    IS_DISTRUSTED.load(Relaxed)
}

/// A relative path is one of the workspace's. An error would quote from its file.
pub(super) fn check_document(path: &Path) -> Result<()> {
    let leads_out = || {
        path.canonicalize().is_ok_and(|real| {
            Path::new(".").canonicalize().is_ok_and(|root| !real.starts_with(root))
        })
    };
    if is_workspace_distrusted() && path.is_relative() && leads_out() {
        return Err(fault_at(
            path,
            "the sandbox refuses a link that leads out of the workspace",
            "put a copy in its place",
        ));
    }
    Ok(())
}
