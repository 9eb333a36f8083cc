//! Writes the text of a bundle, with `#line` directives if its lines have to keep their numbers.

use super::lines::{self, Line};
use super::tokens;
use crate::bundle::{LibraryStyle, licence};
use crate::message::text_of;

/// A gap of up to this many lines is filled with empty lines, which is shorter than a `#line`.
const LONGEST_FILLED_GAP: usize = 8;

/// How much a bundle tells the compiler of where its lines came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Places {
    Unmarked,
    /// `#line` directives keep the value of `__LINE__`.
    Lines,
    /// `#line` directives keep the values of `__LINE__` and `__FILE__`.
    LinesAndFiles,
}

/// The text of a bundle so far.
pub struct Writer {
    text: Vec<u8>,
    places: Places,
    /// The file's name and the number that the compiler gives to the next line, if they are known.
    next_place: Option<(String, usize)>,
    /// How many `#line` directives have been written.
    marks: usize,
    /// For each open `#if`, the value that `marks` had there.
    marks_before_if: Vec<usize>,
}

impl Writer {
    pub fn new(places: Places) -> Self {
        Self { text: Vec::new(), places, next_place: None, marks: 0, marks_before_if: Vec::new() }
    }

    pub fn finish(self) -> Vec<u8> {
        self.text
    }

    /// Copies a line of the file whose `__FILE__` is `file_name`.
    pub fn copy(&mut self, file_name: &str, line: &Line, style: LibraryStyle) {
        // Joining the parts of a line would change the `__LINE__` of all but the first.
        let must_keep_parts = self.places != Places::Unmarked
            && line.numbers().count() > 1
            && line.directive().is_none()
            && !line.code.is_empty();
        if style == LibraryStyle::AsWritten || must_keep_parts {
            self.write_line(file_name, line, line.text);
        } else if !line.code.is_empty() {
            self.rewrite(file_name, line, &line.code);
        }
    }

    /// Writes `code` in place of a line.
    pub fn rewrite(&mut self, file_name: &str, line: &Line, code: &[u8]) {
        self.write_line(file_name, line, &[code, b"\n"].concat());
    }

    /// Writes whole lines that are in none of the user's files.
    pub fn add(&mut self, lines: &str) {
        self.text.extend(lines.bytes());
        self.next_place = None;
    }

    /// Ends the last line of an included file, so that what follows cannot become part of it.
    pub fn end_file(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with(b"\n") {
            self.add("\n");
        }
        if lines::ends_in_splice(&self.text) {
            self.add("\n");
        }
    }

    /// Copies the licence notice in the comments above a header's code, if it has one. The headers
    /// of one library often share a notice, which is then copied only once.
    pub fn copy_licence_notice(&mut self, lines: &[Line]) {
        let mut comments = Vec::new();
        for line in lines {
            if line.code.is_empty() {
                comments.extend_from_slice(line.text);
            } else if line.directive().is_none() {
                break;
            }
        }
        let Some(notice) = licence::in_comments(&text_of(comments)) else { return };
        let comment = licence::as_comment(&notice, "//");
        if memchr::memmem::find(&self.text, comment.as_bytes()).is_none() {
            self.add(&comment);
        }
    }

    fn write_line(&mut self, file_name: &str, line: &Line, text: &[u8]) {
        if self.places == Places::Unmarked {
            self.text.extend(text);
            return;
        }
        self.go_to(file_name, line.number);
        self.text.extend(text);
        self.next_place = Some((file_name.to_owned(), line.number + tokens::line_breaks(text)));
        if let Some((directive, _)) = line.directive() {
            self.follow(directive);
        }
    }

    /// Makes the compiler take the next line for line `number` of the file.
    fn go_to(&mut self, file_name: &str, number: usize) {
        if let Some((next_file, next_number)) = &self.next_place
            && next_file == file_name
            && let Some(gap @ ..=LONGEST_FILLED_GAP) = number.checked_sub(*next_number)
        {
            self.text.extend("\n".repeat(gap).bytes());
            return;
        }
        match self.places {
            Places::LinesAndFiles => self.add(&format!("#line {number} {file_name}\n")),
            Places::Lines | Places::Unmarked => self.add(&format!("#line {number}\n")),
        }
        self.marks += 1;
    }

    /// The compiler ignores a `#line` in a branch that it skips, so after a branch that has one, the
    /// place is not known.
    fn follow(&mut self, directive: &str) {
        let marks_before = match directive {
            "if" | "ifdef" | "ifndef" => return self.marks_before_if.push(self.marks),
            "elif" | "elifdef" | "elifndef" | "else" => self.marks_before_if.last().copied(),
            "endif" => self.marks_before_if.pop(),
            _ => return,
        };
        if marks_before != Some(self.marks) {
            self.next_place = None;
        }
    }
}
