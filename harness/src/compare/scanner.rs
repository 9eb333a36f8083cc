//! A buffered reader that can look a whole token ahead.

use std::io::{self, Read};

/// A token this long is compared in pieces, and is never a number.
pub const PIECE: usize = if cfg!(test) { 16 } else { 1024 };
const LARGEST_BUFFER: usize = 128 * PIECE;

/// The whitespace of C and of the judges. Rust's own leaves out the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

pub struct Scanner<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// How much of the stream lies before the buffer.
    discarded: u64,
    exhausted: bool,
}

impl<R: Read> Scanner<R> {
    pub fn new(reader: R, size: u64) -> Self {
        let buffer = vec![0; size.clamp(4 * PIECE as u64, LARGEST_BUFFER as u64) as usize];
        Self { reader, buffer, start: 0, end: 0, discarded: 0, exhausted: false }
    }

    pub fn offset(&self) -> u64 {
        self.discarded + self.start as u64
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.start += length;
    }

    /// As much of what lies ahead as the buffer holds.
    #[inline(never)]
    pub fn refill(&mut self) -> io::Result<&[u8]> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.discarded += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        while !self.exhausted && self.end < self.buffer.len() {
            let length = self.reader.read(&mut self.buffer[self.end..])?;
            self.end += length;
            self.exhausted = length == 0;
        }
        Ok(&self.buffer[..self.end])
    }

    /// At least [`PIECE`] bytes, or all that are left.
    #[inline]
    fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start < PIECE && !self.exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    #[inline]
    pub fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&is_skipped) {
            self.advance(1);
        }
        Ok(())
    }

    /// The token that starts here, or its first [`PIECE`] bytes.
    #[inline]
    pub fn token_piece(&mut self) -> io::Result<&[u8]> {
        let ahead = self.ahead()?;
        let piece = &ahead[..ahead.len().min(PIECE)];
        Ok(&piece[..first_space(piece)])
    }
}

/// The index of the first whitespace, or the length.
#[inline]
fn first_space(bytes: &[u8]) -> usize {
    const EACH_BYTE: u64 = u64::MAX / 255;
    // Eight bytes at a time, up to the first that is a space or a control character.
    let mut start = 0;
    while let Some(word) = bytes[start..].first_chunk() {
        let word = u64::from_le_bytes(*word);
        let low_bytes = word.wrapping_sub(EACH_BYTE * 0x21) & !word & (EACH_BYTE * 0x80);
        start += low_bytes.trailing_zeros() as usize / 8;
        if low_bytes != 0 {
            break;
        }
    }
    start + bytes[start..].iter().take_while(|&&byte| !is_space(byte)).count()
}
