//! Reads the compiler's warnings about editions from its JSON.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::changes::{Change, TAIL_TEMPORARIES};
use super::destructors::Destructor;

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
    label: Option<String>,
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

    /// Returns the destructors of the values that the diagnostic names, of those whose names start
    /// as given. The compiler calls temporaries `#1`, `#2` and so on.
    pub fn destructors(&self, name_start: &str) -> Vec<Destructor> {
        let labels = self.spans.iter().filter_map(|span| span.label.as_deref());
        let mut names: BTreeSet<_> = labels.map(quoted_name).collect();
        // A warning about an `if let` has one value, which has no name.
        if names.len() > 1 {
            names.remove("");
        }
        names.retain(|name| name.starts_with(name_start));
        names.into_iter().flat_map(|name| self.destructors_of(name)).collect()
    }

    /// Returns a value's destructors. The compiler has a note for each whose type it knows.
    fn destructors_of(&self, name: &str) -> Vec<Destructor> {
        let mut destructors = Vec::new();
        for note in self.children.iter().filter(|note| quoted_name(&note.message) == name) {
            if note.message.contains("contains a trait object") {
                destructors.push(Destructor::Unknown);
            } else if note.message.contains("invokes this custom destructor") {
                let file = note.spans.first().map(|span| span.file_name.as_path());
                destructors.push(file.map_or(Destructor::Custom, Destructor::defined_in));
            }
        }
        if destructors.is_empty() {
            destructors.push(Destructor::Unknown);
        }
        destructors
    }
}

/// Returns the first thing in backquotes, or `""` if there is none.
fn quoted_name(message: &str) -> &str {
    message.split('`').nth(1).unwrap_or_default()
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
