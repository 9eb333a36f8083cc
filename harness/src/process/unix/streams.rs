//! Pipes whose end on our side never blocks. `windows/streams.rs` has the same items.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};

use rustix::io::{ioctl_fionbio, ioctl_fionread};

/// The most bytes to write to a pipe at once. A pipe here takes as many as it has room for.
pub const LARGEST_WRITE: usize = usize::MAX;

/// Makes a pipe that a program writes to, and that we read without blocking.
pub fn pipe_from_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (ours, theirs) = io::pipe()?;
    ioctl_fionbio(&ours, true)?;
    Ok((ours, theirs))
}

/// Makes a pipe that a program reads, and that we write to without blocking.
pub fn pipe_to_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (theirs, ours) = io::pipe()?;
    ioctl_fionbio(&ours, true)?;
    Ok((theirs, ours))
}

/// Returns a reader for our end of a pipe. A read fails if it would have to wait.
pub fn nonblocking_reader(pipe: &PipeReader) -> impl Read {
    pipe
}

/// Counts the bytes that have been written to a pipe and not yet read.
pub fn bytes_waiting(pipe: &PipeReader) -> u64 {
    ioctl_fionread(pipe).unwrap_or(0)
}

/// Returns a program's text unchanged. On Unix, a program prints a CR only if it means to.
pub fn normalize_line_ends(text: &[u8]) -> Cow<'_, [u8]> {
    Cow::Borrowed(text)
}

/// Returns a program's output file unchanged, for the same reason as [`normalize_line_ends`].
pub fn with_plain_line_ends(output: File) -> io::Result<File> {
    Ok(output)
}
