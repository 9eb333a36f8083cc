//! Pipes whose end on our side never blocks, and the line ends that programs print.
//! `unix/streams.rs` has the same items.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::Pipes::{
    CreatePipe, PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState,
};

use super::{anonymous_file, check};

const PIPE_CAPACITY: u32 = 64 << 10;
const READ_SIZE: usize = 64 << 10;
/// The most bytes to write to a pipe at once. A pipe may take nothing of a write that does not fit.
pub const LARGEST_WRITE: usize = 4 << 10;

/// Makes a pipe that a program writes to, and that we read through [`nonblocking_reader`].
pub fn pipe_from_program() -> io::Result<(PipeReader, PipeWriter)> {
    new_pipe()
}

/// Makes a pipe that a program reads, and that we write to without blocking.
pub fn pipe_to_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (theirs, ours) = new_pipe()?;
    // SAFETY: the handle is open, and the mode outlives the call.
    check(unsafe { SetNamedPipeHandleState(ours.as_raw_handle(), &PIPE_NOWAIT, null(), null()) })?;
    Ok((theirs, ours))
}

fn new_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let mut reader = null_mut();
    let mut writer = null_mut();
    // SAFETY: the pointers are to live locals, and the handles are new.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), PIPE_CAPACITY))?;
        Ok((PipeReader::from_raw_handle(reader), PipeWriter::from_raw_handle(writer)))
    }
}

/// Counts the bytes that can be read at once. Fails if the pipe is empty and its other end closed.
pub fn peek(pipe: &PipeReader) -> io::Result<u32> {
    let handle = pipe.as_raw_handle();
    let mut waiting = 0;
    // SAFETY: the handle is open, and the one pointer is to a live local.
    check(unsafe { PeekNamedPipe(handle, null_mut(), 0, null_mut(), &mut waiting, null_mut()) })?;
    Ok(waiting)
}

/// Counts the bytes that have been written to a pipe and not yet read. Do not call this while a
/// program may be reading the same end, because the call would wait for as long as that read does.
pub fn bytes_waiting(pipe: &PipeReader) -> u64 {
    u64::from(peek(pipe).unwrap_or(0))
}

/// Returns a reader for our end of a pipe. A read fails if it would have to wait.
pub fn nonblocking_reader(pipe: &PipeReader) -> impl Read {
    NonblockingReader(pipe)
}

struct NonblockingReader<'a>(&'a PipeReader);

impl Read for NonblockingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match peek(self.0) {
            Ok(0) => Err(io::ErrorKind::WouldBlock.into()),
            Ok(_) => self.0.read(buffer),
            // The other end is closed, so this is the end of the stream.
            Err(_) => Ok(0),
        }
    }
}

/// Turns each CRLF into LF. On Windows, C, Python and Java print CRLF where a program says LF.
pub fn normalize_line_ends(text: &[u8]) -> Cow<'_, [u8]> {
    let mut normalized = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(content) => {
                normalized.extend_from_slice(content);
                normalized.push(b'\n');
            }
            None => normalized.extend_from_slice(line),
        }
    }
    Cow::Owned(normalized)
}

/// Returns a copy of a program's output with LF for each CRLF: what it would have printed on Linux.
pub fn with_plain_line_ends(mut output: File) -> io::Result<File> {
    output.rewind()?;
    let mut reader = BufReader::with_capacity(READ_SIZE, output);
    let mut copy = BufWriter::new(anonymous_file()?);
    let mut pending = Vec::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            break;
        }
        pending.extend_from_slice(chunk);
        let chunk_length = chunk.len();
        reader.consume(chunk_length);

        // A CR at the end may be half of a line end, so it waits for the next chunk.
        let ready = if pending.ends_with(b"\r") { pending.len() - 1 } else { pending.len() };
        copy.write_all(&normalize_line_ends(&pending[..ready]))?;
        pending.drain(..ready);
    }
    copy.write_all(&pending)?;
    Ok(copy.into_inner()?)
}
