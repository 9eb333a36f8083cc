//! Reads a file as if it had been saved cleanly: no byte-order mark, UTF-8 for UTF-16, LF for
//! CRLF, and a newline at the end. A CR alone ends a line only in a file that has no LF. Every other
//! byte is left alone.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::message::{At, Place, fault_at};
use crate::units::Bytes;

const LARGEST_DOCUMENT: Bytes = Bytes::mib(16);
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

pub fn clean<'a>(mut file: impl Read + Seek + 'a) -> io::Result<impl Read + 'a> {
    let has_line_feed = has_line_feed(decoded(&mut file)?)?;
    file.rewind()?;
    Ok(Newlines { reader: decoded(file)?, has_line_feed, last: b'\n', held: None })
}

/// Reads all of a case's file, or of another text that need not be UTF-8, in its clean form.
pub fn read_clean(path: &Path) -> Result<Vec<u8>> {
    let (file, _) = super::open_plain(path)?;
    let mut bytes = Vec::new();
    clean(file).and_then(|mut text| text.read_to_end(&mut bytes)).at(path)?;
    Ok(bytes)
}

/// Mostly reads no further than the first line.
fn has_line_feed(mut text: impl Read) -> io::Result<bool> {
    let mut buffer = [0; 8 << 10];
    while let length @ 1.. = text.read(&mut buffer)? {
        if memchr::memchr(b'\n', &buffer[..length]).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn decoded<'a>(mut file: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::with_capacity(3);
    file.by_ref().take(3).read_to_end(&mut start)?;
    let is_marked = has_mark(&start);
    let whole = io::Cursor::new(start).chain(file);
    Ok(if is_marked {
        Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole))
    } else {
        Box::new(whole)
    })
}

/// A settings file or the like, whole.
pub fn read_document(path: &Path) -> Result<String> {
    let metadata = path.metadata().at(path)?;
    if !metadata.is_file() || metadata.len() > LARGEST_DOCUMENT.0 {
        let cause = format!("not a plain file of at most {LARGEST_DOCUMENT}");
        return Err(fault_at(path, cause, "check that it is the right file"));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(clean).and_then(|mut text| text.read_to_end(&mut bytes)).at(path)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        fault_at(Place::line(path, line), "not valid UTF-8", "save the file as UTF-8")
    })
}

fn has_mark(start: &[u8]) -> bool {
    BYTE_ORDER_MARKS.iter().any(|mark| start.starts_with(mark))
}

struct Newlines<R> {
    reader: R,
    /// Otherwise each CR ends a line, as on old Macs and in some pasted text.
    has_line_feed: bool,
    last: u8,
    /// A byte that was read to see what follows a CR.
    held: Option<u8>,
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let mut length = match self.held.take() {
            Some(byte) => {
                buffer[0] = byte;
                1
            }
            None => self.reader.read(buffer)?,
        };
        if !self.has_line_feed && memchr::memchr(b'\r', &buffer[..length]).is_some() {
            buffer[..length]
                .iter_mut()
                .filter(|byte| **byte == b'\r')
                .for_each(|byte| *byte = b'\n');
        }
        if length == 0 && self.last != b'\n' {
            (buffer[0], length) = (b'\n', 1);
        }
        let Some(&last) = buffer[..length].last() else { return Ok(0) };
        let length = drop_returns(&mut buffer[..length]);
        if last == b'\r' {
            // At the end of the file, the CR is half of a line end.
            let mut next = [b'\n'];
            let _ = self.reader.read(&mut next)?;
            match next {
                [b'\n'] => buffer[length - 1] = b'\n',
                [other] => self.held = Some(other),
            }
        }
        self.last = buffer[length - 1];
        Ok(length)
    }
}

/// Turns each CRLF into LF in place, and returns the new length.
fn drop_returns(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr::memchr(b'\r', bytes) else { return bytes.len() };
    let mut kept = first;
    for index in first..bytes.len() {
        if bytes[index] != b'\r' || bytes.get(index + 1) != Some(&b'\n') {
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

    fn cleaned(bytes: &[u8], step: usize) -> Vec<u8> {
        let (mut reader, mut buffer, mut all) =
            (clean(io::Cursor::new(bytes)).unwrap(), vec![0; step], Vec::new());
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
            }
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_stay() {
        assert_eq!(cleaned(b"\xef\xbb\xbfcaf\xe9\r\n", 64), b"caf\xe9\n");
    }
}
