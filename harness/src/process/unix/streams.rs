//! Pipes whose end on our side never blocks.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};

use rustix::io::{ioctl_fionbio, ioctl_fionread};

/// A pipe takes as much of a write as it has room for.
pub const LARGEST_WRITE: usize = usize::MAX;

pub fn pipe_from_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (ours, theirs) = io::pipe()?;
    ioctl_fionbio(&ours, true)?;
    Ok((ours, theirs))
}

pub fn pipe_to_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (theirs, ours) = io::pipe()?;
    ioctl_fionbio(&ours, true)?;
    Ok((theirs, ours))
}

/// Fails where a read would have to wait.
pub fn ready_part(pipe: &PipeReader) -> impl Read {
    pipe
}

pub fn waiting_in(pipe: &PipeReader) -> u64 {
    ioctl_fionread(pipe).unwrap_or(0)
}

/// Here a program prints a CR only if it means to.
pub fn plain_lines(text: &[u8]) -> Cow<'_, [u8]> {
    text.into()
}

pub fn with_plain_line_ends(output: File) -> io::Result<File> {
    Ok(output)
}
