//! The messages between a thread and its launcher.
//!
//! A message is a length of four bytes, and then a body of that length in `postcard`'s format. Open
//! files can be sent along with it.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::process::{CommunicationJob, DialogueJob, Job};

/// The size of the length that starts a message.
const HEADER_SIZE: usize = size_of::<u32>();
/// The room that is needed to send three open files.
const SPACE_FOR_FILES: usize = rustix::cmsg_space!(ScmRights(3));
/// The size of the first read. Most messages fit in it, and so cost only one system call.
const FIRST_READ_SIZE: usize = 2048;

/// What a thread asks its launcher to do.
#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a thread has only one request at a time")]
pub enum Request {
    /// Run one program. Its stdin and stdout, if it has them, come with the message in that order.
    Batch { job: Job, has_stdin: bool, has_stdout: bool },
    /// Run two programs against each other.
    Dialogue(DialogueJob),
    /// Run a manager and the processes of a solution.
    Communication(CommunicationJob),
}

/// A launcher's answer: the finished run, or the message of the error that prevented it.
pub type Reply<T> = Result<T, String>;

/// Sends a message, and up to three open files.
pub fn send(socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
    let blank_header = vec![0; HEADER_SIZE];
    let mut frame = postcard::to_extend(message, blank_header).map_err(io::Error::other)?;
    let body_length = (frame.len() - HEADER_SIZE) as u32;
    frame[..HEADER_SIZE].copy_from_slice(&body_length.to_le_bytes());
    send_bytes(socket, &frame, files)
}

/// Sends bytes as they are, with no length before them, and up to three open files.
pub fn send_bytes(mut socket: &UnixStream, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); SPACE_FOR_FILES];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        ancillary.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = sendmsg(socket, &[IoSlice::new(bytes)], &mut ancillary, SendFlags::empty())?;
    socket.write_all(&bytes[sent..])
}

/// Waits for a message, and returns it with the files that came along.
pub fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    // The two sides take turns, so reading ahead cannot reach into another message.
    let mut start = [0; FIRST_READ_SIZE];
    let mut space = [MaybeUninit::uninit(); SPACE_FOR_FILES];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut start)];
    let received = recvmsg(socket, buffers, &mut ancillary, RecvFlags::empty())?.bytes;
    let files = take_files(&mut ancillary)?;

    let mut frame = start[..received].chain(socket);
    let mut header = [0; HEADER_SIZE];
    frame.read_exact(&mut header)?;
    let mut body = vec![0; u32::from_le_bytes(header) as usize];
    frame.read_exact(&mut body)?;
    let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
    Ok((message, files))
}

/// Takes the files that came with a message, and keeps programs from inheriting them.
fn take_files(ancillary: &mut RecvAncillaryBuffer) -> io::Result<Vec<OwnedFd>> {
    let mut files = Vec::new();
    for message in ancillary.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            files.extend(descriptors);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    Ok(files)
}
