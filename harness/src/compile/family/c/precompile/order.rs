//! Hands a top over to the detached process that precompiles it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::cache::{self, Digest};
use crate::files::{Root, SandboxPolicy};
use crate::process::{self, Cancel};

/// The first argument of the detached process. The second is the file that holds its [`Order`].
pub const COMMAND: &str = "__precompile";

/// All that the detached process needs to know.
#[derive(Serialize, Deserialize)]
pub struct Order {
    root: OsString,
    is_loose: bool,
    pub key: Digest,
    pub top: Vec<u8>,
    /// The compile command, with `{source}` and `{program}` still to be filled in.
    pub command: Vec<OsString>,
}

impl Order {
    pub fn new(root: &Root, key: Digest, top: &[u8], command: Vec<OsString>) -> Self {
        Self {
            root: root.absolute().into(),
            is_loose: root.is_loose(),
            key,
            top: top.into(),
            command,
        }
    }

    /// The root in which the compiler is to run.
    pub fn root(&self) -> Result<Root> {
        let folder = Path::new(&self.root);
        if self.is_loose {
            return Root::of_loose_files(folder, SandboxPolicy::default());
        }
        Ok(Root::at(folder, SandboxPolicy::default())?)
    }

    /// Reads the order in a file, and removes the file.
    pub fn take(file: &Path) -> Option<Self> {
        let order = cache::load(file)?;
        let _ = std::fs::remove_file(file);
        Some(order)
    }

    fn send(&self) -> Result<()> {
        let store = Store::of(&self.root()?);
        store.create();
        let file: PathBuf = store.path().join(format!("{}.order", self.key));
        cache::save(&file, self)?;
        Ok(process::detach(&[COMMAND.into(), file.into()])?)
    }
}

/// The first top that a request's builds went without. One is enough, since only one is made at a time.
///
/// Dropping this starts the detached process, unless the request was cancelled. It waits until then
/// so that it disturbs none of the request's times.
pub struct PendingOrder {
    order: Mutex<Option<Order>>,
    cancel: Cancel,
}

impl PendingOrder {
    pub fn new(cancel: &Cancel) -> Self {
        Self { order: Mutex::default(), cancel: cancel.clone() }
    }

    pub(super) fn offer(&self, order: Order) {
        self.order.lock().expect("no thread panics").get_or_insert(order);
    }
}

impl Drop for PendingOrder {
    fn drop(&mut self) {
        if let Ok(Some(order)) = self.order.get_mut()
            && !self.cancel.is_set()
        {
            let _ = order.send();
        }
    }
}
