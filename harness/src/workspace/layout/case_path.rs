//! Reads from one path whether it is an input or an answer, and which case it belongs to.
//!
//! A *marker* is a word in the path that says which of the two the file is, such as the `in` of
//! `1.in` or the `output` of `output/1.txt`. A word is a run of letters, and is given by its range.

use std::ops::Range;

const INPUT_WORDS: [&str; 5] = ["in", "input", "inputs", "inp", "i"];
const ANSWER_WORDS: [&str; 10] =
    ["out", "ans", "output", "outputs", "answer", "answers", "expected", "sol", "a", "o"];
/// The characters that can stand between a marker and the rest of a name.
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Input,
    Answer,
}

/// The path of a file that may be part of a case.
pub struct CasePath<'a> {
    /// The file's position among the paths that are being paired.
    pub index: usize,
    /// The path, without a final `.txt`.
    pub path: &'a str,
    /// What the markers say that the file is. It is `None` if the path has no marker.
    pub kind: Option<FileKind>,
    /// The word that decided the kind, and any words in the folders' names that agree with it.
    markers: Vec<Range<usize>>,
}

/// A word that may be a marker.
struct Candidate {
    word: Range<usize>,
    kind: FileKind,
    position: Position,
}

/// Where a candidate stands in the path, from the least telling position to the most telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    /// One letter that starts the file's name and is followed by a number, as in `i1`.
    LetterBeforeNumber,
    /// A word of two or three letters anywhere in the file's name, as in `test_in_1`.
    ShortWordInName,
    /// A longer word anywhere in the file's name, as in `input1`.
    LongWordInName,
    /// The last word of a folder's name, as in `test_in/1`.
    EndOfFolderName,
    /// An extension that another follows, as in `task.in.1`.
    InnerExtension,
    /// The last extension, as in `1.in`.
    Extension,
}

impl<'a> CasePath<'a> {
    pub fn new(index: usize, path: &'a str) -> Self {
        let path = without_txt(path);
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let mut candidates = Vec::new();
        for word in words(path) {
            if let Some(kind) = kind_of_word(&path[word.clone()])
                && let Some(position) = position_of(&word, path, name_start)
            {
                candidates.push(Candidate { word, kind, position });
            }
        }
        candidates.extend(letter_after_test(path, name_start));
        // Among equally telling words the first decides, so `input_no_answer` is an input.
        // `max_by_key` takes the last of equals, hence the `rev`.
        let Some(decisive) = candidates.iter().rev().max_by_key(|candidate| candidate.position)
        else {
            return Self { index, path, kind: None, markers: Vec::new() };
        };
        let mut markers = Vec::new();
        for Candidate { word, kind, .. } in &candidates {
            let is_in_folder_name = word.end < name_start;
            if *word == decisive.word || (is_in_folder_name && *kind == decisive.kind) {
                markers.push(word.clone());
            }
        }
        Self { index, path, kind: Some(decisive.kind), markers }
    }

    /// Whether the file's name is only digits, as the names of Polygon's inputs are.
    pub fn is_bare_number(&self) -> bool {
        let file_name = self.path.rsplit('/').next().unwrap_or_default();
        file_name.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether the last marker is a word for "output", as opposed to one for "answer".
    pub fn is_marked_as_output(&self) -> bool {
        self.markers.last().is_some_and(|marker| self.path[marker.clone()].starts_with(['o', 'O']))
    }

    /// A key that is equal for paths which differ only in their markers, and have those in the same
    /// places.
    pub fn exact_key(&self) -> String {
        let mut key = self.path.to_owned();
        for marker in self.markers.iter().rev() {
            key.replace_range(marker.clone(), "\0");
        }
        key
    }

    /// A key that is equal for paths which differ only in words for "input" and "answer", wherever
    /// those stand.
    pub fn loose_key(&self) -> String {
        let is_ignored = |word: &Range<usize>| {
            self.markers.contains(word)
                || (word.len() > 1 && kind_of_word(&self.path[word.clone()]).is_some())
        };
        let ignored: Vec<_> = words(self.path).filter(is_ignored).collect();
        without_words(self.path, &ignored)
    }

    /// The name of the case that this file is the input of, which is the path without its markers.
    pub fn case_name(&self) -> String {
        let name = without_words(self.path, &self.markers);
        // In `input/input00` only the folder is a marker, but the case should be called `00`.
        if let Some(number) = name.strip_prefix("input")
            && number.starts_with(|c: char| c.is_ascii_digit())
        {
            return number.to_owned();
        }
        if name.is_empty() { self.path.to_owned() } else { name }
    }
}

/// The marker of a name such as `testI1` or `testO1`, which some versions of cf-tool write.
fn letter_after_test(path: &str, name_start: usize) -> Option<Candidate> {
    let rest = path[name_start..].strip_prefix("test")?;
    let number = rest.strip_prefix(['I', 'O'])?;
    number.parse::<u32>().ok()?;
    let start = path.len() - rest.len();
    let word = start..start + 1;
    let kind = kind_of_word(&path[word.clone()])?;
    Some(Candidate { word, kind, position: Position::LetterBeforeNumber })
}

fn without_txt(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((rest, extension)) if extension.eq_ignore_ascii_case("txt") => rest,
        _ => path,
    }
}

fn kind_of_word(word: &str) -> Option<FileKind> {
    let is_among = |known: &[&str]| known.iter().any(|known| word.eq_ignore_ascii_case(known));
    if is_among(&INPUT_WORDS) {
        Some(FileKind::Input)
    } else if is_among(&ANSWER_WORDS) {
        Some(FileKind::Answer)
    } else {
        None
    }
}

/// Where a word stands in a path whose file name begins at `name_start`. Returns `None` if a word
/// in that position says nothing about the file.
fn position_of(word: &Range<usize>, path: &str, name_start: usize) -> Option<Position> {
    let before = &path[..word.start];
    let text = &path[word.clone()];
    let after = &path[word.end..];
    if before.ends_with('.') && after.is_empty() {
        Some(Position::Extension)
    } else if text.len() == 1 {
        let precedes_number =
            after.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
        // `a1` is more likely a case of problem A than an answer.
        let is_marker =
            word.start == name_start && precedes_number && !text.eq_ignore_ascii_case("a");
        is_marker.then_some(Position::LetterBeforeNumber)
    } else if word.start < name_start {
        after.starts_with('/').then_some(Position::EndOfFolderName)
    } else if before.ends_with('.') && after.starts_with('.') {
        Some(Position::InnerExtension)
    } else if text.len() > 3 {
        Some(Position::LongWordInName)
    } else {
        Some(Position::ShortWordInName)
    }
}

/// The range of each run of letters in a path.
fn words(path: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = path.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    runs.map(move |word| {
        // Each word is a slice of the path, so the addresses give its offset.
        let start = word.as_ptr().addr() - path.as_ptr().addr();
        start..start + word.len()
    })
}

/// The path with each of the words, and one separator beside it, taken out.
fn without_words(path: &str, words: &[Range<usize>]) -> String {
    let mut rest = path.to_owned();
    // Going backwards keeps the earlier ranges valid.
    for word in words.iter().rev() {
        let before = &rest[..word.start];
        let after = &rest[word.end.min(rest.len())..];
        rest = join_around_word(before, after);
    }
    rest
}

/// Joins what stood before a word with what stood after it, and drops the separator that is no
/// longer needed.
fn join_around_word(before: &str, after: &str) -> String {
    // `1.in` gives `1`, and `test_in_1` gives `test_1`.
    if let Some(before) = before.strip_suffix(SEPARATORS)
        && !after.starts_with(char::is_alphanumeric)
    {
        return format!("{before}{after}");
    }
    // `1/in` gives `1`.
    if after.is_empty() {
        return before.trim_end_matches('/').to_owned();
    }
    // `in_1` and `in/1` give `1`.
    if before.is_empty() || before.ends_with('/') {
        let after = after.strip_prefix(SEPARATORS).or(after.strip_prefix('/')).unwrap_or(after);
        return format!("{before}{after}");
    }
    format!("{before}{after}")
}
