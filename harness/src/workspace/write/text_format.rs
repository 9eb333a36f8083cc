//! How a text file was saved, so that it can be saved in the same way after an edit.
//!
//! [`crate::files::text`] hides encodings and line ends from whoever reads a file. This module puts
//! them back.

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The encoding and the line ends of a text file.
pub struct TextFormat {
    encoding: Encoding,
    /// How the file's first line ends. A file that mixes line ends gets this one throughout.
    line_end: &'static str,
    last_line_is_ended: bool,
}

/// UTF-16 is known only by its byte-order mark, so it always has one.
#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl TextFormat {
    /// The format of a file that holds these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        let encoding = Encoding::of(bytes);
        let text = encoding.decode(bytes);
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        let line_end = match text.split_once('\n') {
            Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
            None if text.contains('\r') => "\r",
            _ => "\n",
        };
        let last_line_is_ended = text.is_empty() || text.ends_with(['\n', '\r']);
        Self { encoding, line_end, last_line_is_ended }
    }

    /// The bytes of a file in this format. Each line of `text` has to end in LF.
    pub fn encode(&self, mut text: &str) -> Vec<u8> {
        if !self.last_line_is_ended {
            text = text.strip_suffix('\n').unwrap_or(text);
        }
        self.encoding.encode(&text.replace('\n', self.line_end))
    }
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
