//! Carries one direction of a dialogue, from the program that writes to the one that reads.
//!
//! ```text
//! speaker --pipe--> `source`, `pending`, `sink` --pipe--> listener
//! ```

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};

use super::transcript::{Speaker, Transcript};
use super::{WaitFor, system};
use crate::units::Bytes;

/// The most bytes that a relay holds. Together with its two pipes, this is about as much as online
/// judges let a program write while nobody reads.
const CAPACITY: usize = 1 << 20;
const READ_SIZE: usize = 16 << 10;

/// The two pipes of one direction, and the bytes that are between them.
pub struct Relay {
    speaker: Speaker,
    /// Our end of the speaker's stdout, or `None` once the speaker has closed it.
    source: Option<PipeReader>,
    /// Our end of the listener's stdin, or `None` once we have closed it.
    sink: Option<PipeWriter>,
    /// The listener's own end of its stdin. We keep it open too, so that our writes never fail.
    pub listener_stdin: PipeReader,
    /// The bytes that have been read from `source`, and not yet written to `sink`.
    pending: VecDeque<u8>,
    /// How much has been read from the speaker in all.
    pub total_read: Bytes,
}

/// Says whether the program at the receiving end of a relay is still there to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Listener {
    Running,
    Ended,
}

impl Relay {
    /// Makes a relay, and the pipe's end to give to the speaker as its stdout.
    pub fn new(speaker: Speaker) -> io::Result<(Self, PipeWriter)> {
        let (source, speaker_stdout) = system::pipe_from_program()?;
        let (listener_stdin, sink) = system::pipe_to_program()?;
        let relay = Self {
            speaker,
            source: Some(source),
            sink: Some(sink),
            listener_stdin,
            pending: VecDeque::new(),
            total_read: Bytes(0),
        };
        Ok((relay, speaker_stdout))
    }

    /// Adds to the list whatever would let [`Self::pump`] move more bytes.
    pub fn add_to_wait_list<'a>(&'a self, wait_list: &mut Vec<WaitFor<'a>>) {
        if let Some(source) = &self.source
            && self.has_room()
        {
            wait_list.push(WaitFor::Readable(source));
        }
        if let Some(sink) = &self.sink
            && !self.pending.is_empty()
        {
            wait_list.push(WaitFor::Writable(sink));
        }
    }

    /// Moves all the bytes that can be moved without waiting, and returns true if there were any.
    /// Bytes that can no longer reach the listener are recorded, and then dropped.
    pub fn pump(&mut self, transcript: &mut Transcript, listener: Listener) -> bool {
        let total_before = self.total_read;
        let pending_before = self.pending.len();
        self.read_from_speaker(transcript);
        match listener {
            Listener::Running => self.write_to_listener(),
            Listener::Ended => self.pending.clear(),
        }
        self.total_read != total_before || self.pending.len() != pending_before
    }

    fn read_from_speaker(&mut self, transcript: &mut Transcript) {
        let mut buffer = [0; READ_SIZE];
        while self.has_room() {
            let Some(source) = &self.source else {
                return;
            };
            let Ok(length) = system::nonblocking_reader(source).read(&mut buffer) else {
                return;
            };
            if length == 0 {
                self.source = None;
                return;
            }
            let bytes = &buffer[..length];
            transcript.record(self.speaker, &system::normalize_line_ends(bytes));
            self.pending.extend(bytes);
            self.total_read.0 += length as u64;
            if length < READ_SIZE {
                // The pipe is now empty, and another read would only cost a system call.
                return;
            }
        }
    }

    fn write_to_listener(&mut self) {
        let Some(sink) = &mut self.sink else {
            self.pending.clear();
            return;
        };
        loop {
            let (oldest, _) = self.pending.as_slices();
            let Some(chunk) = oldest.chunks(system::LARGEST_WRITE).next() else {
                return;
            };
            match sink.write(chunk) {
                Ok(0) | Err(_) => return,
                Ok(written) => self.pending.drain(..written),
            };
        }
    }

    /// Returns true if all that the speaker has written so far has been passed on.
    pub fn is_drained(&self) -> bool {
        self.pending.is_empty() && !self.source_has_bytes()
    }

    /// Returns true if the speaker has written bytes that the next [`Self::pump`] will take.
    pub fn has_bytes_to_take(&self) -> bool {
        self.has_room() && self.source_has_bytes()
    }

    /// Returns true if the speaker has closed its stdout and all was passed on, but the listener's
    /// stdin is still open. The speaker may have closed its stdout by dying.
    pub fn awaits_closing(&self) -> bool {
        self.source.is_none() && self.pending.is_empty() && self.sink.is_some()
    }

    /// Counts the bytes that were taken from the speaker, and that the listener has not read.
    pub fn unread(&self) -> Bytes {
        Bytes(self.pending.len() as u64 + system::bytes_waiting(&self.listener_stdin))
    }

    /// Closes the listener's stdin, so that it reads the end of its input.
    pub fn close(&mut self) {
        self.sink = None;
    }

    fn source_has_bytes(&self) -> bool {
        self.source.as_ref().is_some_and(|source| system::bytes_waiting(source) > 0)
    }

    fn has_room(&self) -> bool {
        self.pending.len() < CAPACITY
    }
}
