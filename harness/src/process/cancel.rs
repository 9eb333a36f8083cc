//! Ctrl-C, and other reasons to stop work in progress.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Ctrl-C exits with [`INTERRUPTED_CODE`] at once, except for the first one within an [`Interruptible`].
pub static EXIT_ON_SIGNAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
pub const INTERRUPTED_CODE: i32 = 130;

pub fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Within an [`Interruptible`], after a Ctrl-C that was meant for another program.
pub fn forget_interrupt() {
    if INTERRUPTED.swap(false, SeqCst) {
        EXIT_ON_SIGNAL.store(false, SeqCst);
    }
}

/// While this lives, Ctrl-C only sets [`interrupted`], so that work can be wound up.
pub struct Interruptible {
    exited_before: bool,
}

impl Interruptible {
    pub fn begin() -> Self {
        Self { exited_before: EXIT_ON_SIGNAL.swap(false, SeqCst) }
    }
}

impl Drop for Interruptible {
    fn drop(&mut self) {
        EXIT_ON_SIGNAL.fetch_or(self.exited_before, SeqCst);
    }
}

/// Stops the runs that were given it. Ctrl-C sets every one.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, SeqCst);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(SeqCst) || interrupted()
    }
}
