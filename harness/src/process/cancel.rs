//! A way to stop work in progress.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long a wait goes on before it looks at its token again.
pub const CANCEL_LATENCY: Duration = Duration::from_millis(20);

/// A token that tells the work which was given it to stop. Its clones are the same token.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Token>);

#[derive(Default)]
struct Token {
    is_set: AtomicBool,
    parent: Option<Cancel>,
}

/// The error of work that stopped because its token was set.
#[derive(Debug)]
pub struct Cancelled;

impl Cancel {
    /// Makes a token for one part of the work. It can be set alone, and is also set when this is.
    pub fn child(&self) -> Self {
        Self(Arc::new(Token { is_set: AtomicBool::new(false), parent: Some(self.clone()) }))
    }

    /// Tells the work to stop. A signal handler may call this.
    pub fn set(&self) {
        self.0.is_set.store(true, SeqCst);
    }

    pub(super) fn reset(&self) {
        self.0.is_set.store(false, SeqCst);
    }

    /// Returns true if this token, or one that it is a child of, has been set.
    pub fn is_set(&self) -> bool {
        self.0.is_set.load(SeqCst) || self.0.parent.as_ref().is_some_and(Self::is_set)
    }

    /// Returns an error if the token is set, so that `?` can stop the work.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_set() { Err(Cancelled) } else { Ok(()) }
    }

    /// Sleeps, but wakes early if the token is set.
    pub fn sleep(&self, time: Duration) -> Result<(), Cancelled> {
        let started = Instant::now();
        while let Some(left) = time.checked_sub(started.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(CANCEL_LATENCY));
        }
        self.check()
    }

    /// Waits for a call that cannot be stopped, such as a request to a server. If the token is set
    /// first, the call is left to end on its own thread, and its result is dropped.
    pub fn wait_for<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Cancelled> {
        self.check()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(call()).ok());
        loop {
            match receiver.recv_timeout(CANCEL_LATENCY) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => panic!("the call has panicked"),
            }
        }
    }

    /// Wraps a reader so that it fails once the token is set. Going through the largest case takes
    /// seconds, which Ctrl-C should not have to wait for.
    pub fn reader<R: Read>(&self, reader: R) -> impl Read {
        CancellableReader { cancel: self, reader }
    }
}

struct CancellableReader<'a, R> {
    cancel: &'a Cancel,
    reader: R,
}

impl<R: Read> Read for CancellableReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.reader.read(buffer)
    }
}

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}
