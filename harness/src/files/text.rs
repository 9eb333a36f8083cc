//! Reads a file as if it had been saved cleanly: no byte-order mark, UTF-8 for UTF-16, LF for
//! CRLF, and a newline at the end. A CR alone ends a line only in a file that has no LF. Every
//! other byte is left alone.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::message::{At, Place, fault_at};
use crate::units::Bytes;

/// The largest file that [`read_document`] reads.
const LARGEST_DOCUMENT: Bytes = Bytes::mib(16);
/// The marks of UTF-8, of little-endian UTF-16 and of big-endian UTF-16.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
const LONGEST_MARK: usize = 3;

/// Wraps a file, which must be at its start, in a reader that gives its clean form.
pub fn clean<'a>(mut file: impl Read + Seek + 'a) -> io::Result<impl Read + 'a> {
    let has_line_feed = has_line_feed(decoded(&mut file)?)?;
    file.rewind()?;
    Ok(CleanLineEnds { reader: decoded(file)?, has_line_feed, last_byte: b'\n', peeked: None })
}

/// Whether a file of this `size` would be its own clean form, as far as its piece at `offset` shows. A
/// first piece has to be long enough for a byte-order mark.
pub fn is_clean_piece(piece: &[u8], offset: u64, size: Bytes) -> bool {
    let has_mark = offset == 0 && BYTE_ORDER_MARKS.iter().any(|mark| piece.starts_with(mark));
    let is_unfinished = offset + piece.len() as u64 == size.0 && !piece.ends_with(b"\n");
    !has_mark && !is_unfinished && memchr::memchr(b'\r', piece).is_none()
}

/// Whether a file has some text after its last line end, so that its clean form gains a newline.
pub fn lacks_last_line_end(file: impl Read) -> io::Result<bool> {
    let mut text = decoded(file)?;
    let mut buffer = [0; 8 << 10];
    let mut last_byte = b'\n';
    while let length @ 1.. = text.read(&mut buffer)? {
        last_byte = buffer[length - 1];
    }
    Ok(!matches!(last_byte, b'\n' | b'\r'))
}

/// The name of the encoding that a file seems to be in, if that is one which [`clean`] does not convert.
pub fn unconverted_encoding(path: &Path) -> Option<&'static str> {
    const SAMPLE_LENGTH: u64 = 64;
    let (file, _) = super::open_plain(path).ok()?;
    let mut start = Vec::new();
    file.take(SAMPLE_LENGTH).read_to_end(&mut start).ok()?;

    let has_mark = start.starts_with(b"\xff\xfe\0\0") || start.starts_with(b"\0\0\xfe\xff");
    if has_mark || is_ascii_in_units(&start, 4) {
        return Some("UTF-32");
    }
    is_ascii_in_units(&start, 2).then_some("UTF-16 with no byte-order mark")
}

/// Whether the bytes are ASCII text in which zeros pad each character to `width` bytes.
fn is_ascii_in_units(bytes: &[u8], width: usize) -> bool {
    let has_character_at = |unit: &[u8], at: usize| {
        let is_character = unit[at].is_ascii_graphic() || unit[at].is_ascii_whitespace();
        is_character && unit.iter().filter(|&&byte| byte == 0).count() == width - 1
    };
    let is_text = |at| bytes.chunks(width).all(|unit| has_character_at(unit, at));
    !bytes.is_empty() && bytes.len().is_multiple_of(width) && (is_text(0) || is_text(width - 1))
}

/// Reads all of a case's file, or of another text that need not be UTF-8, in its clean form.
pub fn read_clean(path: &Path) -> Result<Vec<u8>> {
    let (file, _) = super::open_plain(path)?;
    read_to_end_clean(file).at(path)
}

/// Reads all of a settings file or the like, in its clean form. It must be valid Unicode.
pub fn read_document(path: &Path) -> Result<String> {
    let metadata = path.metadata().at(path)?;
    if !metadata.is_file() || metadata.len() > LARGEST_DOCUMENT.0 {
        let cause = format!("not a plain file of at most {LARGEST_DOCUMENT}");
        return Err(fault_at(path, cause, "check that it is the right file"));
    }
    let file = File::open(path).at(path)?;
    let bytes = read_to_end_clean(file).at(path)?;
    if bytes.contains(&0)
        && let Some(encoding) = unconverted_encoding(path)
    {
        return Err(fault_at(
            path,
            format!("it seems to be in {encoding}"),
            "save the file as UTF-8",
        ));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        fault_at(Place::line(path, line), "not valid UTF-8", "save the file as UTF-8")
    })
}

/// Reads all of an open file, whose size is known, in its clean form.
pub fn read_small(file: File, size: Bytes) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size.0 as usize);
    file.take(size.0).read_to_end(&mut bytes)?;
    if is_clean_piece(&bytes, 0, Bytes(bytes.len() as u64)) {
        return Ok(bytes);
    }
    read_to_end_clean(io::Cursor::new(bytes))
}

fn read_to_end_clean(file: impl Read + Seek) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    clean(file)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns true if the text has an LF anywhere. For most files this takes only one read.
fn has_line_feed(mut text: impl Read) -> io::Result<bool> {
    let mut buffer = [0; 8 << 10];
    loop {
        let length = text.read(&mut buffer)?;
        if length == 0 {
            return Ok(false);
        }
        if memchr::memchr(b'\n', &buffer[..length]).is_some() {
            return Ok(true);
        }
    }
}

/// Wraps a file in a reader that drops a byte-order mark, and turns UTF-16 into UTF-8. A file with
/// no mark is read as it is.
fn decoded<'a>(mut file: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::with_capacity(LONGEST_MARK);
    file.by_ref().take(LONGEST_MARK as u64).read_to_end(&mut start)?;
    let has_mark = BYTE_ORDER_MARKS.iter().any(|mark| start.starts_with(mark));
    let whole = io::Cursor::new(start).chain(file);
    if !has_mark {
        return Ok(Box::new(whole));
    }
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole);
    Ok(Box::new(decoder))
}

/// A reader that ends every line with one LF, the last line too.
struct CleanLineEnds<R> {
    reader: R,
    /// True if the text has an LF anywhere. If it has none, each CR ends a line, as on old Macs and
    /// in some pasted text.
    has_line_feed: bool,
    /// The last byte that was given out. It starts as LF, so that an empty text stays empty.
    last_byte: u8,
    /// A byte that was read to see what follows a CR, and that has not been given out yet.
    peeked: Option<u8>,
}

impl<R: Read> Read for CleanLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let mut length = self.read_raw(buffer)?;
        if length == 0 {
            if self.last_byte == b'\n' {
                return Ok(0);
            }
            buffer[0] = b'\n';
            length = 1;
        }

        let chunk = &mut buffer[..length];
        if !self.has_line_feed {
            replace_cr_by_lf(chunk);
        }
        let length = replace_crlf_by_lf(chunk);
        let last_byte = &mut chunk[length - 1];
        if *last_byte == b'\r' && self.finish_line_end()? {
            *last_byte = b'\n';
        }
        self.last_byte = *last_byte;
        Ok(length)
    }
}

impl<R: Read> CleanLineEnds<R> {
    /// Reads the next bytes as they are. The buffer must not be empty.
    fn read_raw(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.peeked.take() {
            Some(byte) => {
                buffer[0] = byte;
                Ok(1)
            }
            None => self.reader.read(buffer),
        }
    }

    /// Looks at what follows a CR that was the last byte of a chunk, and returns true if the CR
    /// ends a line. It does so before an LF, which is then consumed, and at the end of the text.
    fn finish_line_end(&mut self) -> io::Result<bool> {
        let mut next = [0];
        let length = self.reader.read(&mut next)?;
        if length == 0 || next[0] == b'\n' {
            return Ok(true);
        }
        self.peeked = Some(next[0]);
        Ok(false)
    }
}

fn replace_cr_by_lf(bytes: &mut [u8]) {
    let Some(first_cr) = memchr::memchr(b'\r', bytes) else {
        return;
    };
    for byte in &mut bytes[first_cr..] {
        if *byte == b'\r' {
            *byte = b'\n';
        }
    }
}

/// Turns each CRLF into LF in place, and returns the new length.
fn replace_crlf_by_lf(bytes: &mut [u8]) -> usize {
    let Some(first_cr) = memchr::memchr(b'\r', bytes) else {
        return bytes.len();
    };
    let mut kept = first_cr;
    for index in first_cr..bytes.len() {
        let starts_crlf = bytes[index] == b'\r' && bytes.get(index + 1) == Some(&b'\n');
        if !starts_crlf {
            bytes[kept] = bytes[index];
            kept += 1;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Cleans the bytes, reading `step` of them at a time.
    fn cleaned(bytes: &[u8], step: usize) -> Vec<u8> {
        let mut reader = clean(io::Cursor::new(bytes)).unwrap();
        let mut buffer = vec![0; step];
        let mut all = Vec::new();
        while let length @ 1.. = reader.read(&mut buffer).unwrap() {
            all.extend(&buffer[..length]);
        }
        all
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn every_way_of_saving_reads_the_same(text in "[a树😀\r\n ]{0,30}", step in 1..9usize) {
            let lines = if text.contains('\n') { text.clone() } else { text.replace('\r', "\n") };
            let ended = if lines.is_empty() || lines.ends_with('\n') { lines } else { lines + "\n" };
            let expected = ended.replace("\r\n", "\n").into_bytes();
            let marked = format!("\u{feff}{text}");
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for saved in [text.as_bytes(), marked.as_bytes(), &little, &big] {
                prop_assert_eq!(&cleaned(saved, step), &expected);
                let is_clean = is_clean_piece(saved, 0, Bytes(saved.len() as u64));
                prop_assert!(!is_clean || saved == expected);
            }
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_stay() {
        assert_eq!(cleaned(b"\xef\xbb\xbfcaf\xe9\r\n", 64), b"caf\xe9\n");
    }
}
