//! Reads the compiler's warnings about editions from its JSON.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::changes::{Change, TAIL_TEMPORARIES};

/// A warning or an error, or one of its notes.
#[derive(Deserialize)]
pub struct CompilerDiagnostic {
    pub message: String,
    code: Option<Code>,
    pub spans: Vec<Span>,
    /// The notes and the help that go with it.
    pub children: Vec<CompilerDiagnostic>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

/// A piece of source that a diagnostic points at.
#[derive(Deserialize)]
pub struct Span {
    pub file_name: PathBuf,
    pub byte_start: usize,
    pub byte_end: usize,
    pub line_start: usize,
    is_primary: bool,
    /// The lines that the span is on.
    pub text: Vec<SourceLine>,
    /// The call that the code comes from, if it is written in the rules of a macro.
    pub expansion: Option<serde::de::IgnoredAny>,
    pub suggested_replacement: Option<String>,
    pub suggestion_applicability: Option<String>,
}

#[derive(Deserialize)]
pub struct SourceLine {
    pub text: String,
}

/// Reads what `rustc --error-format=json` has printed.
pub fn parse(output: &str) -> Vec<CompilerDiagnostic> {
    output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

impl CompilerDiagnostic {
    /// Returns the change of meaning that this is about, if any.
    pub fn change(&self) -> Option<&'static Change> {
        Change::with_lint(&self.code.as_ref()?.code)
    }

    /// Yields the spans of the code that the diagnostic is about.
    pub fn primary_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary)
    }

    /// Returns the spans whose edition may decide the meaning, the likeliest first. For a block's
    /// last expression, that is one of the block's variables, since a macro may have supplied the
    /// expression.
    pub fn deciding_spans(&self) -> Vec<&Span> {
        let mut spans = Vec::new();
        if self.change() == Some(&TAIL_TEMPORARIES) {
            spans.extend(self.spans.iter().find(|span| !span.is_primary));
        }
        spans.extend(self.primary_spans());
        spans
    }

    /// Returns a span that is in the crate's own code, and not in a macro of another crate, if
    /// there is one.
    pub fn own_span(&self) -> Option<&Span> {
        let mut spans = self.primary_spans().chain(&self.spans);
        spans.find(|span| span.expansion.is_none()).or(self.deciding_spans().first().copied())
    }

    /// Returns the destructors that the notes mention, of the values whose names start as given.
    /// The compiler calls temporaries `#1`, `#2` and so on.
    pub fn destructors(&self, name_start: &str) -> Vec<Destructor> {
        let mut destructors = Vec::new();
        for note in &self.children {
            if !note.message.trim_start_matches('`').starts_with(name_start) {
                continue;
            }
            if note.message.contains("contains a trait object") {
                destructors.push(Destructor::TraitObject);
            } else if note.message.contains("invokes this custom destructor") {
                let file = note.spans.first().map(|span| span.file_name.as_path());
                destructors.push(file.map_or(Destructor::Custom, Destructor::defined_in));
            }
        }
        destructors
    }
}

/// What dropping a value can do.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Destructor {
    /// It runs an `impl Drop` from outside the standard library, which can do anything.
    Custom,
    /// It drops a `dyn` value, whose type is unknown.
    TraitObject,
    /// It ends a borrow of a `RefCell`, or releases a lock.
    Guard,
    /// It writes out a buffer.
    Writer,
    /// It is another of the standard library's, which no program's output depends on.
    Quiet,
}

/// Whether a bundle has an `impl Drop` of its own, which a `dyn` value could run.
#[derive(Clone, Copy, PartialEq)]
pub enum CustomDrops {
    Present,
    Absent,
}

impl Destructor {
    fn defined_in(file: &Path) -> Self {
        let path = file.to_string_lossy().replace('\\', "/");
        let standard_folders = ["library/core/src/", "library/alloc/src/", "library/std/src/"];
        if !standard_folders.iter().any(|folder| path.contains(folder)) {
            return Self::Custom;
        }
        match path.rsplit('/').next() {
            Some("cell.rs" | "mutex.rs" | "rwlock.rs") => Self::Guard,
            Some("bufwriter.rs") => Self::Writer,
            _ => Self::Quiet,
        }
    }

    /// Settles what a trait object's destructor can be.
    pub fn within(self, custom_drops: CustomDrops) -> Self {
        match (self, custom_drops) {
            (Self::TraitObject, CustomDrops::Present) => Self::Custom,
            (Self::TraitObject, CustomDrops::Absent) => Self::Quiet,
            _ => self,
        }
    }
}

/// A line whose meaning depends on the edition.
#[derive(Serialize, Deserialize)]
pub struct Warning {
    pub lint: String,
    /// The file's canonical path.
    pub file: PathBuf,
    pub line: usize,
    pub destructors: Vec<Destructor>,
}

/// Whether a program can tell that a change has happened, given the destructors that the warning
/// about it mentions.
pub fn is_noticeable(change: &Change, mentioned: &[Destructor], custom_drops: CustomDrops) -> bool {
    if mentioned.is_empty() {
        return true;
    }
    let count = |kind| mentioned.iter().filter(|each| each.within(custom_drops) == kind).count();
    let with_effect = mentioned.len() - count(Destructor::Quiet);
    if *change == TAIL_TEMPORARIES {
        // Only the order of the destructors changes, so two of them have to bear on each other.
        return count(Destructor::Writer) >= 2
            || (count(Destructor::Custom) > 0 && with_effect >= 2);
    }
    with_effect > 0
}
