//! The builds from scratch that stand in for incremental ones, once a result has called for that.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::cache::Digest;
use crate::compile::{Builder, Built, Program};

/// The plain builds that have been needed so far, by the id of the incremental build. Later cases go
/// straight to them, or a solution that is too slow would run every case twice.
#[derive(Default)]
pub struct PlainBuilds(Mutex<HashMap<Digest, Arc<Program>>>);

impl PlainBuilds {
    /// Whether this solution has been built from scratch already.
    pub fn has(&self, solution: &Program) -> bool {
        self.known(solution).is_some()
    }

    /// Builds the solution from scratch. Returns `None` if the solution itself has to do: it is a plain
    /// build already, or its source has been saved since, so that the same program cannot be had.
    pub fn build(&self, builder: &Builder, solution: &Program) -> Result<Option<Arc<Program>>> {
        let Some(spec) = &solution.from_scratch else { return Ok(None) };
        if let Some(plain) = self.known(solution) {
            return Ok(Some(plain));
        }
        let Built::Ready(plain) = builder.build(&solution.source, spec)? else { return Ok(None) };
        if !solution.has_same_source_as(&plain) {
            return Ok(None);
        }
        let plain = Arc::<Program>::from(plain);
        self.0.lock().expect("no thread panics").insert(solution.id, plain.clone());
        Ok(Some(plain))
    }

    fn known(&self, solution: &Program) -> Option<Arc<Program>> {
        self.0.lock().expect("no thread panics").get(&solution.id).cloned()
    }
}
