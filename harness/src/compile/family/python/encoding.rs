//! Turns a Python file into the text that the interpreter reads from it.
//!
//! A file is in UTF-8 unless a comment such as `# coding: cp1251` says otherwise. The interpreter
//! itself decodes such a file, since its codecs differ from other libraries' of the same names.

use std::fs::{self, File};
use std::ops::Range;

use super::{interpreter, statements};
use crate::compile::family::SourceRequest;
use crate::compile::tool::Tool;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Prints, in UTF-8, the text of the file that its argument names.
const DECODER: &str = "import sys, tokenize; \
    sys.stdout.buffer.write(tokenize.open(sys.argv[1]).read().encode())";

/// The text of a Python file.
#[derive(Clone, Default)]
pub struct Decoded {
    /// Its lines end with LF, and it declares no encoding but UTF-8.
    pub text: String,
    /// The first line with code that could not be decoded, and that `text` therefore gets wrong.
    pub unreadable_line: Option<usize>,
}

/// Decodes the content of a file in the request's language.
pub fn decode(request: &SourceRequest, content: &[u8]) -> Decoded {
    let unmarked = with_line_feeds(content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(content));
    let Some(name) = declared_name(&unmarked).filter(|name| !is_utf8(&unmarked[name.clone()]))
    else {
        return from_utf8(&unmarked);
    };
    let Some(mut text) = ask_interpreter(request, content) else {
        let line = 1 + memchr::memchr_iter(b'\n', &unmarked[..name.start]).count();
        return Decoded { unreadable_line: Some(line), ..from_utf8(&unmarked) };
    };
    if let Some(name) = declared_name(text.as_bytes()) {
        text.replace_range(name, "utf-8");
    }
    Decoded { text, unreadable_line: None }
}

/// Python reads CRLF and a lone CR as LF, even inside a string.
fn with_line_feeds(content: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(content.len());
    let mut previous = 0;
    for &byte in content {
        match (previous, byte) {
            (b'\r', b'\n') => {}
            (_, b'\r') => converted.push(b'\n'),
            _ => converted.push(byte),
        }
        previous = byte;
    }
    converted
}

/// Where the name of the file's encoding stands. It is in a comment on the first line, or on the
/// second if the first has no code.
fn declared_name(content: &[u8]) -> Option<Range<usize>> {
    let is_name_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let mut line_start = 0;
    for line in content.split_inclusive(|byte| *byte == b'\n').take(2) {
        if line.trim_ascii().first().is_some_and(|first| *first != b'#') {
            return None;
        }
        for at in memchr::memmem::find_iter(line, "coding") {
            let [b':' | b'=', value @ ..] = &line[at + "coding".len()..] else { continue };
            let value = value.trim_ascii_start();
            let length = value.iter().take_while(is_name_part).count();
            if length > 0 {
                let start = line_start + line.len() - value.len();
                return Some(start..start + length);
            }
        }
        line_start += line.len();
    }
    None
}

fn is_utf8(name: &[u8]) -> bool {
    ["utf-8", "utf_8", "utf8"].iter().any(|spelling| name.eq_ignore_ascii_case(spelling.as_bytes()))
}

/// Decodes UTF-8. Python overlooks other bytes in a module's comments, so they do no harm there.
fn from_utf8(content: &[u8]) -> Decoded {
    if let Ok(text) = str::from_utf8(content) {
        return Decoded { text: text.into(), unreadable_line: None };
    }
    let text = String::from_utf8_lossy(content).into_owned();
    let statements = statements::split(&text);
    let damaged = statements.iter().find(|statement| statement.code.contains('\u{fffd}'));
    let unreadable_line = damaged.map(|statement| statement.line);
    Decoded { text, unreadable_line }
}

/// Has the interpreter decode a file's content. Returns `None` if it cannot.
fn ask_interpreter(request: &SourceRequest, content: &[u8]) -> Option<String> {
    let SourceRequest { builder, language, .. } = request;
    let program = builder.toolchain(language).ok()?.path_of(interpreter::name(language)?)?;
    let scratch = builder.cache.scratch().ok()?;
    let folder = scratch.empty_folder("decoding").ok()?;
    let encoded = folder.join("encoded");
    let decoded = folder.join("decoded");
    fs::write(&encoded, content).ok()?;
    let stdout = File::create(&decoded).ok()?;

    let argv = vec![program, "-BISc".into(), DECODER.into(), encoded.clone().into()];
    let readable = || vec![encoded.clone()];
    let tool =
        Tool { stdout: Some(&stdout), readable: Some(&readable), ..Tool::new(language, argv) };
    if !tool.run(builder).ok()?.succeeded() {
        return None;
    }
    fs::read_to_string(decoded).ok()
}
