//! How a text file was saved, so that it can be saved in the same way after an edit.
//!
//! [`crate::files::text`] hides encodings and line ends from whoever reads a file. This module puts
//! them back.

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A text file's content with its line ends as they are, and its encoding.
pub struct SavedText {
    encoding: Encoding,
    text: String,
}

/// UTF-16 is known only by its byte-order mark, so it always has one.
#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl SavedText {
    /// The text of a file that holds these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        let encoding = Encoding::of(bytes);
        let text = encoding.decode(bytes);
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).to_owned();
        Self { encoding, text }
    }

    /// The file's bytes after an edit that turns its clean form from `old` into `new`. The lines
    /// before and after the edit keep their own ends, even in a file that mixes them.
    pub fn edited(&self, old: &str, new: &str) -> Vec<u8> {
        let line_end = self.first_line_end();
        let last_character = if line_end == "\r" { '\r' } else { '\n' };
        let saved: Vec<_> = self.text.split_inclusive(last_character).collect();
        let old: Vec<_> = old.lines().collect();
        let new: Vec<_> = new.lines().collect();
        let same_at_start = count_equal(old.iter(), new.iter());
        let same_at_end =
            count_equal(old[same_at_start..].iter().rev(), new[same_at_start..].iter().rev());

        let mut text: String = saved.iter().take(same_at_start).copied().collect();
        for line in &new[same_at_start..new.len() - same_at_end] {
            // The file's last line may have had no end.
            if !text.is_empty() && !text.ends_with(last_character) {
                text += line_end;
            }
            text += line;
            text += line_end;
        }
        text.extend(saved.iter().skip(old.len() - same_at_end).copied());
        self.encoding.encode(&text)
    }

    /// How the first line ends, and so how new lines will.
    fn first_line_end(&self) -> &'static str {
        match self.text.split_once('\n') {
            Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
            None if self.text.contains('\r') => "\r",
            _ => "\n",
        }
    }
}

/// Turns a text in UTF-16, which compilers do not read, into UTF-8. Any other stays as it is.
pub fn without_utf16(bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::of(&bytes) {
        Encoding::Utf8 | Encoding::Utf8WithMark => bytes,
        Encoding::Utf16LittleEndian | Encoding::Utf16BigEndian => SavedText::of(&bytes).text.into(),
    }
}

/// How many items at the start of two lists are equal.
fn count_equal<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8WithMark,
            [0xff, 0xfe, ..] => Self::Utf16LittleEndian,
            [0xfe, 0xff, ..] => Self::Utf16BigEndian,
            _ => Self::Utf8,
        }
    }

    fn decode(self, bytes: &[u8]) -> String {
        let code_unit = match self {
            Self::Utf8 | Self::Utf8WithMark => return String::from_utf8_lossy(bytes).into_owned(),
            Self::Utf16LittleEndian => u16::from_le_bytes,
            Self::Utf16BigEndian => u16::from_be_bytes,
        };
        let (pairs, _odd_byte) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(code_unit).collect();
        String::from_utf16_lossy(&units)
    }

    fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("{BYTE_ORDER_MARK}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => marked.into(),
            Self::Utf16LittleEndian => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, read_to_string};

    use super::*;
    use crate::files::text::clean;
    use proptest::prelude::*;

    fn cleaned(bytes: &[u8]) -> String {
        read_to_string(clean(Cursor::new(bytes)).unwrap()).unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn an_edited_file_reads_as_the_new_text(
            text in "([a树]{0,2}(\n|\r\n)){0,4}a?|([a树]{0,2}\r){0,4}a?",
            new in "([a树]{0,2}\n){0,5}",
            encoding in 0..4usize,
        ) {
            use Encoding::*;
            let bytes = [Utf8, Utf8WithMark, Utf16LittleEndian, Utf16BigEndian][encoding].encode(&text);
            let saved = SavedText::of(&bytes);
            let old = cleaned(&bytes);
            prop_assert_eq!(&saved.edited(&old, &old), &bytes);
            prop_assert_eq!(cleaned(&saved.edited(&old, &new)), new);
        }
    }
}
