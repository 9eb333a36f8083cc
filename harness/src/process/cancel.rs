//! Ctrl-C, and other reasons to stop work in progress.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_ON_SIGNAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// Makes Ctrl-C exit with 130 at once, except for the first one within an [`Interruptible`].
pub fn catch_signals() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 130, EXIT_ON_SIGNAL.clone())?;
        flag::register(signal, EXIT_ON_SIGNAL.clone())?;
        flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}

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
