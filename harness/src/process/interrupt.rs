//! Ctrl-C, as a value that `main` hands to the command line. All other code sees only a [`Cancel`].

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;

use super::{Cancel, system};

/// The exit code of a process that Ctrl-C has ended.
pub(super) const INTERRUPTED_CODE: i32 = 130;

/// What Ctrl-C does to the harness.
#[derive(Clone, Copy)]
pub enum OnInterrupt {
    /// The process ends at once. This is right while there is nothing to finish or to clean up.
    Exit,
    /// The token is set, so that work can be wound up. A second Ctrl-C ends the process at once.
    Cancel,
    /// Nothing happens. This is for a debugger, to which Ctrl-C means "pause".
    Ignore,
}

/// The process's handler for Ctrl-C and for requests to terminate.
#[derive(Clone)]
pub struct Interrupt {
    token: Cancel,
    /// An [`OnInterrupt`], in a form that a signal handler can read.
    action: Arc<AtomicU8>,
}

/// Brings the earlier action back when it is dropped.
#[must_use]
pub struct InterruptGuard<'a> {
    interrupt: &'a Interrupt,
    earlier_action: u8,
}

impl Interrupt {
    /// Installs the handler, with the action [`OnInterrupt::Cancel`], so that even an early Ctrl-C
    /// leaves the command time to end its report. Call it once.
    pub fn catch() -> io::Result<Self> {
        let action = Arc::new(AtomicU8::new(OnInterrupt::Cancel as u8));
        let interrupt = Self { token: Cancel::default(), action };
        system::catch_interrupts(interrupt.clone())?;
        Ok(interrupt)
    }

    /// The token that Ctrl-C sets.
    pub fn token(&self) -> &Cancel {
        &self.token
    }

    /// Changes what Ctrl-C does, for as long as the result lives.
    pub fn set_action(&self, action: OnInterrupt) -> InterruptGuard<'_> {
        InterruptGuard { interrupt: self, earlier_action: self.action.swap(action as u8, SeqCst) }
    }

    /// Clears the token, after a Ctrl-C that was meant for only one part of the command.
    pub fn forget(&self) {
        self.token.reset();
    }

    /// Acts on one Ctrl-C, and says whether the process has to end now. A signal handler calls
    /// this, so it may touch nothing but atomics.
    pub(super) fn receive(&self) -> bool {
        let action = self.action.load(SeqCst);
        if action == OnInterrupt::Ignore as u8 {
            return false;
        }
        let is_second = self.token.is_set();
        self.token.set();
        is_second || action == OnInterrupt::Exit as u8
    }
}

impl Drop for InterruptGuard<'_> {
    fn drop(&mut self) {
        self.interrupt.action.store(self.earlier_action, SeqCst);
    }
}
