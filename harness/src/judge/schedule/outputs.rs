//! Keeps failing outputs on disk, until the solution is next run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cache::Slot;
use crate::case::Case;
use crate::judge::Data;
use crate::units::Bytes;

/// Once a run has kept this much, it keeps no more. Cases run in order, so the first failures,
/// which are those shown, come within it.
const BUDGET: Bytes = Bytes::mib(256);
const LEAST_COST: Bytes = Bytes::kib(256);

#[derive(Default)]
pub struct KeptOutputs {
    spent: AtomicU64,
}

impl KeptOutputs {
    pub fn clear(solution: &Path) {
        let _ = fs::remove_dir_all(folder(solution));
    }

    pub fn keep(&self, solution: &Path, case: &Case, output: &File) -> Option<PathBuf> {
        let cost = output.metadata().ok()?.len().max(LEAST_COST.0);
        if self.spent.fetch_add(cost, Relaxed) >= BUDGET.0 {
            return None;
        }
        let path = folder(solution)
            .join(format!("{}.out", case.name.replace("..", "_").trim_start_matches('/')));
        fs::create_dir_all(path.parent()?).ok()?;
        Data::Open(output).copy_to(&path).inspect_err(|_| _ = fs::remove_file(&path)).ok()?;
        Some(path)
    }
}

fn folder(solution: &Path) -> PathBuf {
    Slot::of(solution).path("output")
}
