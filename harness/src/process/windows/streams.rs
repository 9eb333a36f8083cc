//! Pipes whose end on our side never blocks, and the line ends that programs print.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::Pipes::{
    CreatePipe, PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState,
};

use super::{anonymous_file, check};

const CAPACITY: u32 = 64 << 10;
/// A pipe may take nothing of a write that does not fit whole.
pub const LARGEST_WRITE: usize = 4 << 10;

pub fn pipe_from_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: the pointers are to live locals, and the handles are new.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), CAPACITY))?;
        Ok((PipeReader::from_raw_handle(reader), PipeWriter::from_raw_handle(writer)))
    }
}

pub fn pipe_to_program() -> io::Result<(PipeReader, PipeWriter)> {
    let (theirs, ours) = pipe_from_program()?;
    // SAFETY: the handle is open, and the mode outlives the call.
    check(unsafe { SetNamedPipeHandleState(ours.as_raw_handle(), &PIPE_NOWAIT, null(), null()) })?;
    Ok((theirs, ours))
}

/// How much can be read at once. Fails when the other end is closed and all has been read.
pub fn peek(pipe: &PipeReader) -> io::Result<u32> {
    let mut waiting = 0;
    // SAFETY: the handle is open, and the one pointer is to a live local.
    check(unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut waiting, null_mut())
    })?;
    Ok(waiting)
}

/// Not while a program may be reading the same end, since this would wait with it.
pub fn waiting_in(pipe: &PipeReader) -> u64 {
    peek(pipe).unwrap_or(0).into()
}

/// Fails where a read would have to wait.
pub fn ready_part(pipe: &PipeReader) -> impl Read {
    ReadyPart(pipe)
}

struct ReadyPart<'a>(&'a PipeReader);

impl Read for ReadyPart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match peek(self.0) {
            Ok(0) => Err(io::ErrorKind::WouldBlock.into()),
            Ok(_) => self.0.read(buffer),
            Err(_) => Ok(0),
        }
    }
}

/// C, Python and Java print CRLF where their programs say LF.
pub fn plain_lines(text: &[u8]) -> Cow<'_, [u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let parts = lines
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |start| [start, b"\n"]));
    parts.collect::<Vec<_>>().concat().into()
}

/// What the program would have printed on Linux.
pub fn with_plain_line_ends(mut output: File) -> io::Result<File> {
    output.rewind()?;
    let (mut reader, mut plain) =
        (BufReader::with_capacity(64 << 10, output), BufWriter::new(anonymous_file()?));
    let mut held = Vec::new();
    while let part @ [_, ..] = reader.fill_buf()? {
        held.extend(part);
        let length = part.len();
        reader.consume(length);
        // A CR at the end may be half of a line end.
        let whole = held.len() - usize::from(held.ends_with(b"\r"));
        plain.write_all(&plain_lines(&held[..whole]))?;
        held.drain(..whole);
    }
    plain.write_all(&held)?;
    Ok(plain.into_inner()?)
}
