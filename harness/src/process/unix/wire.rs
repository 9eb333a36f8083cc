//! Messages between a thread and its launcher: a length, a body, and open files alongside.

use std::ffi::OsString;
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

use super::Job;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The files that the flags announce come with the message, in this order.
    Batch {
        job: Job,
        has_stdin: bool,
        has_stdout: bool,
    },
    Dialogue {
        solution: Job,
        interactor: Box<Job>,
        accepting_code: i32,
        transcript: OsString,
    },
}

const FILE_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub fn send(socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = frame.len() as u32 - 4;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    send_bytes(socket, &frame, files)
}

pub fn send_bytes(mut socket: &UnixStream, frame: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); FILE_SPACE];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        ancillary.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = sendmsg(socket, &[IoSlice::new(frame)], &mut ancillary, SendFlags::empty())?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    // The two sides take turns, so reading ahead cannot reach into another message.
    let mut start = [0; 2048];
    let mut space = [MaybeUninit::uninit(); FILE_SPACE];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut start)];
    let received = recvmsg(socket, buffers, &mut ancillary, RecvFlags::empty())?.bytes;

    let mut files = Vec::new();
    for message in ancillary.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            files.extend(descriptors);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }

    let mut frame = start[..received].chain(socket);
    let mut length = [0; 4];
    frame.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    frame.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, files))
}
