//! The lines of the user's sources that the editor marks, and why.

use std::path::PathBuf;

use crate::event::NoticeKind;
use crate::report::plain;
use crate::server::board::SolutionState;
use crate::server::note::Note;
use crate::server::round::Round;
use crate::verdict::Verdict;

/// A line with a smaller share of a profile's time is not worth a mark.
const LEAST_SHARE: f64 = 0.1;

#[derive(Clone, PartialEq)]
pub struct Mark {
    pub file: PathBuf,
    /// A mark with no line is about the whole file.
    pub line: Option<usize>,
    pub severity: Severity,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Error,
    Warning,
    Information,
}

impl SolutionState {
    pub fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        if let Some(round) = &self.round {
            marks.extend(self.mark_of_failure(round));
            marks.extend(round.notes.iter().filter_map(|note| self.mark_of(note)));
        }
        let profiles = self.tasks.values().filter_map(|task| task.profile.as_ref());
        for profile in profiles.filter(|profile| !profile.is_too_short) {
            for hot in profile.lines.iter().filter(|hot| hot.share >= LEAST_SHARE) {
                let mut text = format!("{:.0}% of the time on {}", hot.share * 100.0, profile.case);
                if let Some(cure) = hot.cure {
                    text += &format!("; {cure}");
                }
                marks.push(self.mark(&hot.file, Some(hot.line), Severity::Information, text));
            }
        }
        marks
    }

    /// The mark of the first failing case: at the line of a crash, or else on the whole file.
    fn mark_of_failure(&self, round: &Round) -> Option<Mark> {
        let failure = round.first_failure()?;
        // A verdict on the whole solution comes with a note of its own.
        failure.case.as_ref()?;
        let note = Note::new(NoticeKind::Error, failure.message.clone());
        let mut text = plain::failure(failure);
        if let Some(help) = &note.help {
            text += &format!("\nhelp: {help}");
        }
        let severity = if failure.verdict.is_mild() { Severity::Warning } else { Severity::Error };
        let text = self.solution.shorten(&text);
        Some(match (&note.file, failure.verdict) {
            (Some(file), Verdict::RuntimeError) => self.mark(file, note.line, severity, text),
            _ => self.mark(&self.solution.path, None, severity, text),
        })
    }

    fn mark_of(&self, note: &Note) -> Option<Mark> {
        let severity = match note.kind {
            NoticeKind::Note => return None,
            // Only a warning of a hidden bug is about the code.
            NoticeKind::Warning if note.case.is_none() => return None,
            NoticeKind::Warning => Severity::Warning,
            _ => Severity::Error,
        };
        let text = match (note.kind, &note.case) {
            (NoticeKind::LikelyCause, Some(case)) => {
                format!("likely cause on {case}: {}", note.text)
            }
            _ => note.whole_text(),
        };
        Some(match (&note.file, note.kind) {
            // A mistake in the settings has to be seen from the solution, which is what is open.
            (None, _) | (_, NoticeKind::Error | NoticeKind::JudgeError) => {
                self.mark(&self.solution.path, None, severity, text)
            }
            (Some(file), _) => self.mark(file, note.line, severity, text),
        })
    }

    fn mark(
        &self,
        file: impl Into<PathBuf>,
        line: Option<usize>,
        severity: Severity,
        text: String,
    ) -> Mark {
        let file = self.solution.location.root.join(file.into());
        let file = if self.solution.is_file(&file) { self.solution.path.clone() } else { file };
        Mark { file, line, severity, text }
    }
}
