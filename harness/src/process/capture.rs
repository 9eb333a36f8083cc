//! Keeps what a program prints, in a bounded amount of memory and of disk.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::PathBuf;

use crate::units::Bytes;

/// The size at which a log is cut off, so that a program that prints for ever cannot fill the disk.
const LARGEST_LOG: Bytes = Bytes::mib(256);
/// How many bytes from each end of stderr are kept in memory.
const KEPT_AT_EACH_END: usize = 16 << 10;
const READ_SIZE: usize = 8 << 10;
/// This many reads are enough to empty a full pipe.
const MOST_READS_AT_ONCE: usize = 16;

/// A file of bounded size that is created only when it is first written to.
///
/// A log is only a convenience, so errors in writing it are ignored.
pub struct LogFile {
    /// The path of the file, until the first write creates it.
    path_to_create: Option<PathBuf>,
    /// The open file, from the first write until it is full.
    file: Option<BufWriter<File>>,
    written: Bytes,
}

impl LogFile {
    /// Makes a log that will be written to `path`. A log with no path drops all that it is given.
    pub fn at(path: Option<&OsStr>) -> Self {
        Self { path_to_create: path.map(PathBuf::from), file: None, written: Bytes(0) }
    }

    /// Appends to the log. The write that would make it too large ends it with a note instead.
    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(path) = self.path_to_create.take() {
            let _ = fs::remove_file(&path);
            self.file = File::create_new(path).ok().map(BufWriter::new);
        }
        self.written.0 += bytes.len() as u64;
        let Some(file) = &mut self.file else {
            return;
        };
        if self.written > LARGEST_LOG {
            let _ = write!(file, "\n… cut here, at {LARGEST_LOG}\n");
            self.file = None;
        } else {
            let _ = file.write_all(bytes);
        }
    }
}

/// The beginning and the end of a program's stderr. The beginning has a compiler's first errors,
/// and the end has the report of a crash.
pub struct StderrCapture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    is_cut: bool,
    /// Gets the whole text, but only once that has outgrown `head` and `tail`.
    log: LogFile,
}

impl StderrCapture {
    pub fn new(log: LogFile) -> Self {
        Self { head: Vec::new(), tail: VecDeque::new(), is_cut: false, log }
    }

    /// Reads what is ready, and returns true if there may be more. One call reads only so much, so
    /// that a program that never stops writing cannot keep us from sampling it.
    pub fn read_some(&mut self, mut stderr: impl Read) -> bool {
        let mut buffer = [0; READ_SIZE];
        for _ in 0..MOST_READS_AT_ONCE {
            match stderr.read(&mut buffer) {
                Ok(0) | Err(_) => return false,
                Ok(length) => self.append(&buffer[..length]),
            }
        }
        true
    }

    fn append(&mut self, bytes: &[u8]) {
        let new_length = self.head.len() + self.tail.len() + bytes.len();
        if !self.is_cut && new_length > 2 * KEPT_AT_EACH_END {
            self.is_cut = true;
            self.log.write(&self.head);
            self.log.write(self.tail.make_contiguous());
        }
        if self.is_cut {
            self.log.write(bytes);
        }

        let room_in_head = KEPT_AT_EACH_END - self.head.len();
        let (for_head, for_tail) = bytes.split_at(bytes.len().min(room_in_head));
        self.head.extend(for_head);
        self.tail.extend(for_tail);
        let excess = self.tail.len().saturating_sub(KEPT_AT_EACH_END);
        self.tail.drain(..excess);
    }

    /// Returns true if the middle of the text has been left out.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Returns the text that was kept, with `…` on a line of its own where some was left out.
    pub fn text(&mut self) -> Vec<u8> {
        let gap = if self.is_cut { "\n…\n" } else { "" };
        [&self.head, gap.as_bytes(), self.tail.make_contiguous()].concat()
    }
}
