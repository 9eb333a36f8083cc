//! Carries one direction of a dialogue.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};

use super::capture::Log;
use super::system::{self, waiting_in};
use super::{Event, Turn};
use crate::units::Bytes;

pub struct Relay {
    from_solution: bool,
    /// `None` once the speaker has closed its end.
    source: Option<PipeReader>,
    sink: Option<PipeWriter>,
    /// Kept open, so that writing never fails.
    pub listener_end: PipeReader,
    pending: VecDeque<u8>,
    pub total: Bytes,
}

impl Relay {
    /// With the two pipes, about as much slack as judges give a speaker that nobody listens to.
    const CAPACITY: usize = 1 << 20;

    /// With the speaker's end.
    pub fn new(from_solution: bool) -> io::Result<(Self, PipeWriter)> {
        let (source, speaker_end) = system::pipe_from_program()?;
        let (listener_end, sink) = system::pipe_to_program()?;
        let (source, sink, pending) = (Some(source), Some(sink), VecDeque::new());
        Ok((
            Self { from_solution, source, sink, listener_end, pending, total: Bytes(0) },
            speaker_end,
        ))
    }

    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let source = self.source.iter().filter(|_| self.has_room());
        let sink = self.sink.iter().filter(|_| !self.pending.is_empty());
        source.map(Event::Readable).chain(sink.map(Event::Writable))
    }

    /// Says whether any byte moved.
    pub fn pump(&mut self, transcript: &mut Transcript, has_listener: bool) -> bool {
        let before = (self.total, self.pending.len());
        let mut buffer = [0; 16 << 10];
        while self.has_room()
            && let Some(Ok(length)) =
                self.source.as_ref().map(|source| system::ready_part(source).read(&mut buffer))
        {
            if length == 0 {
                self.source = None;
                break;
            }
            transcript.record(self.from_solution, &system::plain_lines(&buffer[..length]));
            self.pending.extend(&buffer[..length]);
            self.total.0 += length as u64;
            if length < buffer.len() {
                break;
            }
        }
        match &mut self.sink {
            Some(sink) if has_listener => {
                while let Some(part) =
                    self.pending.as_slices().0.chunks(system::LARGEST_WRITE).next()
                    && let Ok(length @ 1..) = sink.write(part)
                {
                    self.pending.drain(..length);
                }
            }
            _ => self.pending.clear(),
        }
        before != (self.total, self.pending.len())
    }

    /// Nothing that was said is still on our side of the listener's pipe.
    pub fn is_drained(&self) -> bool {
        self.pending.is_empty() && self.source.as_ref().is_none_or(|source| waiting_in(source) == 0)
    }

    pub fn has_bytes_to_take(&self) -> bool {
        self.has_room() && self.source.as_ref().is_some_and(|source| waiting_in(source) > 0)
    }

    /// All was passed on, and the speaker has closed its end. It may have done so by dying.
    pub fn awaits_closing(&self) -> bool {
        self.source.is_none() && self.pending.is_empty() && self.sink.is_some()
    }

    pub fn unread(&self) -> Bytes {
        Bytes(self.pending.len() as u64 + waiting_in(&self.listener_end))
    }

    /// Gives the listener the end of its input.
    pub fn close(&mut self) {
        self.sink = None;
    }

    fn has_room(&self) -> bool {
        self.pending.len() < Self::CAPACITY
    }
}

/// The last turns for a screen, and every line in a file: `>` marks the solution's and `<` the
/// interactor's, as in the samples of a Kattis package.
pub struct Transcript {
    pub last_turns: VecDeque<Turn>,
    whole: Log,
    is_in_line: bool,
}

impl Transcript {
    const TURNS: usize = 40;
    const BYTES_EACH: usize = 512;

    pub fn new(whole: Log) -> Self {
        Self { last_turns: VecDeque::new(), whole, is_in_line: false }
    }

    pub fn record(&mut self, by_solution: bool, text: &[u8]) {
        if self.last_turns.back().is_none_or(|last| last.by_solution != by_solution) {
            self.last_turns.push_back(Turn { by_solution, text: Vec::new() });
            if std::mem::take(&mut self.is_in_line) {
                self.whole.write(b"\n");
            }
        }
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_in_line {
                self.whole.write(if by_solution { b">" } else { b"<" });
            }
            self.whole.write(line);
            self.is_in_line = !line.ends_with(b"\n");
        }
        if let Some(last) = self.last_turns.back_mut() {
            last.text.extend(text);
            last.text.drain(..last.text.len().saturating_sub(Self::BYTES_EACH));
        }
        if self.last_turns.len() > Self::TURNS {
            self.last_turns.pop_front();
        }
    }
}
