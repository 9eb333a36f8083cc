//! A buffered reader that can look a whole token ahead, which `BufReader` cannot.

use std::io::{self, Read};

/// How far the scanner can always look ahead. A token of this length or more is compared in pieces,
/// and is never read as a number. Tests use a small value, so that short texts cross many buffers.
pub const PIECE_LENGTH: usize = if cfg!(test) { 16 } else { 1024 };
const SMALLEST_BUFFER: u64 = 4 * PIECE_LENGTH as u64;
const LARGEST_BUFFER: u64 = 128 * PIECE_LENGTH as u64;

/// Whether a byte is whitespace to C's `isspace`, and so to the judges. Rust's
/// `is_ascii_whitespace` differs, in that it leaves out the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whether a byte is whitespace that does not end a line.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

/// A position in a stream, with a buffer of the bytes that follow it.
pub struct Scanner<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The index in `buffer` of the present position.
    start: usize,
    /// The index in `buffer` just past the last byte that has been read into it.
    end: usize,
    /// The offset in the stream of the buffer's first byte.
    buffer_offset: u64,
    /// Whether `reader` has reached the end of the stream.
    is_exhausted: bool,
}

impl<R: Read> Scanner<R> {
    /// Makes a scanner whose buffer suits a stream of about `size_hint` bytes.
    pub fn new(reader: R, size_hint: u64) -> Self {
        let buffer = vec![0; size_hint.clamp(SMALLEST_BUFFER, LARGEST_BUFFER) as usize];
        Self { reader, buffer, start: 0, end: 0, buffer_offset: 0, is_exhausted: false }
    }

    /// The present position, in bytes from the start of the stream.
    pub fn offset(&self) -> u64 {
        self.buffer_offset + self.start as u64
    }

    /// Moves past `length` bytes, which another method must already have returned.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.start += length;
    }

    /// Fills the buffer from the present position on, and returns all that it then holds.
    ///
    /// This is needed only once for each buffer, so it is kept out of the loops that call it.
    #[inline(never)]
    pub fn refill(&mut self) -> io::Result<&[u8]> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.buffer_offset += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        while !self.is_exhausted && self.end < self.buffer.len() {
            let length = self.reader.read(&mut self.buffer[self.end..])?;
            self.end += length;
            self.is_exhausted = length == 0;
        }
        Ok(&self.buffer[..self.end])
    }

    /// Returns at least the next [`PIECE_LENGTH`] bytes, or all that are left if those are fewer.
    #[inline]
    fn look_ahead(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start < PIECE_LENGTH && !self.is_exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// Returns the next byte without moving past it, or `None` at the end of the stream.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.look_ahead()?.first().copied())
    }

    /// Moves on to the first byte for which `is_skipped` is false, or to the end of the stream.
    #[inline]
    pub fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&is_skipped) {
            self.advance(1);
        }
        Ok(())
    }

    /// Moves past whitespace, and returns how many line breaks it had.
    pub fn skip_counting_line_breaks(&mut self) -> io::Result<u64> {
        let mut line_breaks = 0;
        while let Some(byte) = self.peek()?
            && is_space(byte)
        {
            line_breaks += u64::from(byte == b'\n');
            self.advance(1);
        }
        Ok(line_breaks)
    }

    /// Returns the token that starts here without moving past it. A long token is cut to its first
    /// [`PIECE_LENGTH`] bytes.
    #[inline]
    pub fn token_piece(&mut self) -> io::Result<&[u8]> {
        let ahead = self.look_ahead()?;
        let piece = &ahead[..ahead.len().min(PIECE_LENGTH)];
        Ok(&piece[..token_length(piece)])
    }
}

/// Counts the bytes before the first whitespace, or all of them if there is none.
#[inline]
fn token_length(bytes: &[u8]) -> usize {
    // First go eight bytes at a time, as far as the first byte that could be whitespace.
    let mut length = 0;
    while let Some(&chunk) = bytes[length..].first_chunk() {
        let flags = flag_space_or_control(u64::from_le_bytes(chunk));
        // If no byte is flagged, there are 64 trailing zeros, and so this adds all eight bytes.
        length += flags.trailing_zeros() as usize / 8;
        if flags != 0 {
            break;
        }
    }
    // That byte may be a control character within the token, so finish one byte at a time.
    length + bytes[length..].iter().take_while(|&&byte| !is_space(byte)).count()
}

/// Returns a word whose lowest set bit is in the first of the eight bytes of `word` that is a space
/// or has a lower code. The result is zero if there is no such byte.
///
/// Subtracting 0x21 from such a byte wraps around, which sets its top bit. `!word` then rules out
/// the bytes whose top bit was set to begin with.
#[inline]
fn flag_space_or_control(word: u64) -> u64 {
    const ONE_IN_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    word.wrapping_sub(ONE_IN_EACH_BYTE * 0x21) & !word & (ONE_IN_EACH_BYTE * 0x80)
}
