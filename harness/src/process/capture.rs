//! Keeps what a program says: its two ends in memory, and all of it in a file if there is more.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::PathBuf;

use crate::units::Bytes;

/// So that an endless talker cannot fill the disk.
const LARGEST_FILE: Bytes = Bytes::mib(256);

/// A file that is made when it is first written to, and that takes only so much.
pub struct Log {
    path: Option<PathBuf>,
    file: Option<BufWriter<File>>,
    written: Bytes,
}

impl Log {
    pub fn at(path: Option<&OsString>) -> Self {
        Self { path: path.map(PathBuf::from), file: None, written: Bytes(0) }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(path) = self.path.take() {
            let _ = fs::remove_file(&path);
            self.file = File::create_new(path).ok().map(BufWriter::new);
        }
        self.written.0 += bytes.len() as u64;
        let is_full = self.written > LARGEST_FILE;
        let last_words = || format!("\n… cut here, at {LARGEST_FILE}\n");
        if let Some(file) = &mut self.file {
            let _ = if is_full {
                file.write_all(last_words().as_bytes())
            } else {
                file.write_all(bytes)
            };
        }
        self.file.take_if(|_| is_full);
    }
}

/// The two ends of a stream: a compiler's first errors, and a program's last words.
pub struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    pub is_cut: bool,
    whole: Log,
}

impl Capture {
    const EACH: usize = 16 << 10;

    pub fn new(whole: Log) -> Self {
        Self { head: Vec::new(), tail: VecDeque::new(), is_cut: false, whole }
    }

    /// Takes up to a full pipe's worth, so that a ceaseless writer cannot keep us from sampling.
    /// Says whether there may be more.
    pub fn drain(&mut self, mut pipe: impl Read) -> bool {
        let mut buffer = [0; 8 << 10];
        for _ in 0..16 {
            let Ok(length @ 1..) = pipe.read(&mut buffer) else { return false };
            if !self.is_cut && self.head.len() + self.tail.len() + length > 2 * Self::EACH {
                self.is_cut = true;
                self.whole.write(&self.head);
                self.whole.write(self.tail.make_contiguous());
            }
            if self.is_cut {
                self.whole.write(&buffer[..length]);
            }
            let (head, tail) = buffer[..length].split_at(length.min(Self::EACH - self.head.len()));
            self.head.extend(head);
            self.tail.extend(tail);
            self.tail.drain(..self.tail.len().saturating_sub(Self::EACH));
        }
        true
    }

    pub fn ends(&mut self) -> Vec<u8> {
        let gap = if self.is_cut { "\n…\n" } else { "" };
        [&self.head, gap.as_bytes(), self.tail.make_contiguous()].concat()
    }
}
