//! Applies the fixes that the compiler suggests to the text of a file.

use super::diagnostics::Span;

/// The edits that have been accepted for one file.
pub struct EditedFile {
    old: Vec<u8>,
    edits: Vec<Edit>,
}

impl EditedFile {
    pub fn new(old: Vec<u8>) -> Self {
        Self { old, edits: Vec::new() }
    }

    /// Accepts all the edits of one suggestion, or none if they conflict with earlier ones. Returns
    /// whether they are accepted. The compiler repeats a suggestion for each call of a macro.
    pub fn accept(&mut self, suggestion: &[Span]) -> bool {
        let edits = suggestion.iter().map(|span| Edit::suggested_by(span, &self.old));
        let Some(edits) = edits.collect::<Option<Vec<_>>>() else { return false };
        if edits.iter().all(|edit| self.edits.contains(edit)) {
            return true;
        }
        if edits.iter().any(|edit| self.edits.iter().any(|other| edit.overlaps(other))) {
            return false;
        }
        self.edits.extend(edits);
        true
    }

    /// Returns the edited text, less any byte order mark.
    pub fn into_text(mut self) -> Option<String> {
        self.edits.sort_by_key(|edit| (edit.start, edit.end));
        let mut new = Vec::new();
        let mut copied_up_to = 0;
        for edit in self.edits {
            new.extend(self.old.get(copied_up_to..edit.start)?);
            new.extend(edit.replacement);
            copied_up_to = edit.end;
        }
        new.extend(self.old.get(copied_up_to..)?);
        let text = String::from_utf8(new).ok()?;
        Some(text.trim_start_matches('\u{feff}').into())
    }
}

/// Replaces the bytes `start..end` of a file.
#[derive(PartialEq)]
struct Edit {
    start: usize,
    end: usize,
    replacement: Vec<u8>,
}

impl Edit {
    /// Returns `None` if the span is not within the file.
    fn suggested_by(span: &Span, file: &[u8]) -> Option<Self> {
        let old = file.get(span.byte_start..span.byte_end)?;
        let mut replacement = span.suggested_replacement.clone()?;
        // The lines keep their numbers, for messages and for `line!`.
        let old_lines = memchr::memchr_iter(b'\n', old).count();
        if old_lines == 0 {
            replacement = replacement.replace('\n', " ");
        }
        let lost_lines = old_lines.saturating_sub(replacement.matches('\n').count());
        let mut replacement = ("\n".repeat(lost_lines) + &replacement).into_bytes();

        // The text that stays the same at the end is left out, so that another edit can go there.
        let pairs_from_end = old.iter().rev().zip(replacement.iter().rev());
        let unchanged = pairs_from_end.take_while(|(old, new)| old == new).count();
        replacement.truncate(replacement.len() - unchanged);
        Some(Self { start: span.byte_start, end: span.byte_end - unchanged, replacement })
    }

    fn overlaps(&self, other: &Self) -> bool {
        other.start < self.end && self.start < other.end
    }
}
