//! What one request needs in order to build and run programs.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use rayon::ThreadPool;

use super::hints::macros;
use crate::compile::{BuildSpec, Builder, Built, Program, Target, does_not_compile};
use crate::event::{Event, Events, Notice, NoticeKind, Subject};
use crate::files::Root;
use crate::files::text::read_clean;
use crate::message::{Place, path_text};
use crate::process::{Cancel, Engine, Executor};
use crate::source::Source;

/// The state of one request, which lives only as long as that does.
///
/// A session has worker threads of its own, but they start a program only when the engine gives
/// them a job slot. So sessions that run at once share the cores, and share nothing else.
pub struct Session {
    pub builder: Builder,
    pub pool: ThreadPool,
    pub events: Events,
    /// The settings files of which the user has been told that they leave `LOCAL` undefined.
    files_warned_of: Mutex<HashSet<Option<Place>>>,
}

impl Session {
    pub fn new(engine: &Engine, root: &Root, events: &Events, cancel: &Cancel) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(engine.slots())
            .build()
            .context("cannot start the worker threads")?;
        let builder = Builder::new(root, engine.executor(cancel.clone()))?;
        Ok(Self { builder, pool, events: events.clone(), files_warned_of: Mutex::default() })
    }

    pub fn root(&self) -> &Root {
        &self.builder.root
    }

    pub fn executor(&self) -> &Executor {
        &self.builder.executor
    }

    pub fn cancel(&self) -> &Cancel {
        self.builder.cancel()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel().is_set()
    }

    /// Builds a solution for a flow that has only one. Returns `None` after a compile error, which
    /// has then been sent as an event.
    pub fn build_solution(
        &self,
        subject: &Subject,
        source: &Source,
        spec: &BuildSpec,
    ) -> Result<Option<Program>> {
        match self.build_with_events(&self.events, subject, source, spec)? {
            Built::Ready(program) => Ok(Some(*program)),
            Built::Rejected(_) => Ok(None),
        }
    }

    /// Builds `source`, which is the subject's file or a bundle of it, and tells `events` of that.
    pub(super) fn build_with_events(
        &self,
        events: &Events,
        subject: &Subject,
        source: &Source,
        spec: &BuildSpec,
    ) -> Result<Built> {
        events.send(Event::BuildStarted(subject.clone()));
        let built = self.builder.build(source, spec);
        let warnings = match &built {
            Ok(Built::Ready(program)) => program.warnings.clone(),
            _ => String::new(),
        };
        let succeeded = matches!(built, Ok(Built::Ready(_)));
        events.send(Event::BuildFinished { subject: subject.clone(), succeeded, warnings });

        if matches!(spec.target, Target::Local)
            && let Some(warning) = macros::warning_of_dropped_local(&self.builder, source)
        {
            let mut warned_of = self.files_warned_of.lock().expect("no thread panics");
            if warned_of.insert(warning.place().cloned()) {
                events.warn(warning);
            }
        }
        if let Ok(Built::Rejected(complaint)) = &built {
            let place = self.place_of_error(subject, source, complaint);
            let error = does_not_compile(source, complaint).pointing_to(place);
            events.send(Event::Diagnostic(
                Notice::new(NoticeKind::CompileError, error).about(subject),
            ));
        }
        built
    }

    /// Where the user has to look for a compile error. It is at least the solution's own file.
    fn place_of_error(&self, subject: &Subject, source: &Source, complaint: &str) -> Option<Place> {
        let original = subject.solution.as_deref()?;
        let place = match self.builder.place_of_error(source, complaint) {
            Some(place) if source.path != original && place.file() == path_text(&source.path) => {
                place_in_original(&place, &source.path, original)
            }
            place => place,
        };
        Some(place.unwrap_or_else(|| original.into()))
    }
}

/// Finds the line of the user's file that a line of its bundle came from. A bundle keeps the text of
/// the solution's own lines, so the text identifies a line unless several have it.
fn place_in_original(place: &Place, bundle: &Path, original: &Path) -> Option<Place> {
    let bundle_text = read_clean(bundle).ok()?;
    let original_text = read_clean(original).ok()?;
    let mut line = place.line_number()?;
    if bundle_text != original_text {
        // After a `#line`, the compiler's numbers are no longer those of the bundle's lines.
        if memchr::memmem::find(&bundle_text, b"#line ").is_some() {
            return None;
        }
        let wanted = bundle_text.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?;
        // A second copy in the bundle may be a library's, and the error may be in that one.
        only_line_with(&bundle_text, wanted)?;
        line = only_line_with(&original_text, wanted)?;
    }
    let found = Place::line(original, line);
    match place.column_number() {
        Some(column) => Some(found.column(column)),
        None => Some(found),
    }
}

/// The number of the line that reads `wanted`, if exactly one does.
fn only_line_with(text: &[u8], wanted: &[u8]) -> Option<usize> {
    let numbered = (1..).zip(text.split(|&byte| byte == b'\n'));
    let alike: Vec<_> = numbered.filter(|(_, line)| *line == wanted).collect();
    let [(number, _)] = alike[..] else { return None };
    Some(number)
}
