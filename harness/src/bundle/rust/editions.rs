//! Upgrades a library that is on an older edition than the bundle, as `cargo fix --edition` would.
//!
//! One file has one edition. For example, `rand` 0.8 has a method called `gen`, which edition 2024
//! only accepts as `r#gen`. The changes are made in memory, never to the library's own files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::cache::{self, Digest};
use crate::compile::family::SourceRequest;
use crate::compile::family::rust::cargo::Cargo;
use crate::compile::family::rust::crates::Crates;
use crate::compile::family::rust::graph::Library;
use crate::files::read_whole;

/// The editions that code can be upgraded to, oldest first.
const EDITIONS: [&str; 3] = ["2018", "2021", "2024"];
/// Cargo's target folder for the check, within the folder of the crates.
const TARGET_FOLDER: &str = "upgrade";

/// The new texts of the files that an upgrade changes, by their canonical paths.
pub type UpgradedFiles = BTreeMap<PathBuf, String>;

/// Upgrades `library` to `edition`. The result is cached until a file of any crate changes.
pub fn upgrade(
    request: &SourceRequest,
    crates: &Crates,
    library: &Library,
    edition: &str,
) -> Result<UpgradedFiles> {
    let key = crates.files().digest();
    let extension = format!("upgrade-{}", Digest::of(&(&library.id, edition)));
    let record = crates.folder.with_extension(extension);
    if let Some((cached_key, files)) = cache::load::<(Digest, UpgradedFiles)>(&record)
        && cached_key == key
    {
        return Ok(files);
    }

    let _lock = request.builder.cache.lock_named("crates")?;
    let mut suggestions_by_file = BTreeMap::<PathBuf, BTreeSet<Vec<Edit>>>::new();
    for diagnostic in compatibility_warnings(request, crates, library, edition)? {
        if let Some(suggestion) = edition_suggestion(&diagnostic) {
            suggestions_by_file.entry(suggestion.file).or_default().insert(suggestion.edits);
        }
    }
    let mut files = UpgradedFiles::new();
    for (file, suggestions) in suggestions_by_file {
        if let Some(text) = apply_suggestions(&file, suggestions) {
            files.insert(file, text);
        }
    }
    let _ = cache::save(&record, &(key, &files));
    Ok(files)
}

/// A line of Cargo's JSON output that passes on one of the compiler's diagnostics.
#[derive(Deserialize)]
struct CompilerMessage {
    package_id: String,
    message: CompilerDiagnostic,
}

/// A warning or an error, or one of its notes.
#[derive(Deserialize)]
struct CompilerDiagnostic {
    message: String,
    spans: Vec<Span>,
    /// The notes and the help that go with it.
    children: Vec<CompilerDiagnostic>,
}

/// A piece of source that a diagnostic points at.
#[derive(Deserialize)]
struct Span {
    file_name: PathBuf,
    byte_start: usize,
    byte_end: usize,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
}

/// Checks the library with the compatibility lints of each edition after its own, up to `edition`.
fn compatibility_warnings(
    request: &SourceRequest,
    crates: &Crates,
    library: &Library,
    edition: &str,
) -> Result<Vec<CompilerDiagnostic>> {
    let lints: Vec<String> = EDITIONS
        .into_iter()
        .filter(|&step| library.edition.as_str() < step && step <= edition)
        .map(|step| format!("--force-warn=rust-{step}-compatibility"))
        .collect();
    let mut args = vec!["rustc", "--package", &library.id, "--lib"];
    args.extend(["--profile=check", "--message-format=json", "--"]);
    args.extend(lints.iter().map(String::as_str));

    // Start from nothing, because Cargo would trust modification times to tell what has changed.
    let _ = fs::remove_dir_all(crates.folder.join(TARGET_FOLDER));
    let cargo = Cargo { request, folder: &crates.folder };
    let mut warnings = Vec::new();
    for line in cargo.run_in(TARGET_FOLDER, &args)?.messages()? {
        if let Ok(line) = CompilerMessage::deserialize(line)
            && line.package_id == library.id
        {
            warnings.push(line.message);
        }
    }
    Ok(warnings)
}

/// One fix that the compiler proposes. Its edits only make sense together.
struct Suggestion {
    file: PathBuf,
    edits: Vec<Edit>,
}

/// Returns the fix that the compiler is sure of, if the diagnostic is about a later edition.
fn edition_suggestion(diagnostic: &CompilerDiagnostic) -> Option<Suggestion> {
    let notes = &diagnostic.children;
    let is_about_edition = notes
        .iter()
        .any(|note| note.message.contains("Rust 20") || note.message.contains("edition"));
    if !is_about_edition {
        return None;
    }
    let help = notes.iter().find(|note| note.spans.first().is_some_and(is_machine_applicable))?;
    let file = help.spans[0].file_name.canonicalize().ok()?;
    let edits = help.spans.iter().map(Edit::suggested_by).collect();
    Some(Suggestion { file, edits })
}

fn is_machine_applicable(span: &Span) -> bool {
    span.suggestion_applicability.as_deref() == Some("MachineApplicable")
}

/// Returns the text of the file with the suggestions applied. A suggestion that conflicts with an
/// earlier one is skipped as a whole.
fn apply_suggestions(file: &Path, suggestions: BTreeSet<Vec<Edit>>) -> Option<String> {
    let old = read_whole(file).ok()?;
    let mut accepted = Vec::<Edit>::new();
    for suggestion in suggestions {
        let mut edits = Vec::new();
        for edit in suggestion {
            edits.push(edit.without_unchanged_end(&old)?);
        }
        let conflicts = |edit: &Edit| accepted.iter().any(|other| edit.conflicts_with(other));
        if !edits.iter().any(conflicts) {
            accepted.extend(edits);
        }
    }
    accepted.sort_by_key(|edit| (edit.start, edit.end));

    let mut new = Vec::new();
    let mut copied_up_to = 0;
    for edit in accepted {
        new.extend(old.get(copied_up_to..edit.start)?);
        new.extend(edit.replacement);
        copied_up_to = edit.end;
    }
    new.extend(old.get(copied_up_to..)?);
    let text = String::from_utf8(new).ok()?;
    Some(text.trim_start_matches('\u{feff}').into())
}

/// Replaces the bytes `start..end` of a file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edit {
    start: usize,
    end: usize,
    replacement: Vec<u8>,
}

impl Edit {
    fn suggested_by(span: &Span) -> Self {
        let replacement = span.suggested_replacement.clone().unwrap_or_default();
        Self { start: span.byte_start, end: span.byte_end, replacement: replacement.into() }
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        let overlaps = other.start < self.end && self.start < other.end;
        overlaps || self == other
    }

    /// Shortens the edit by the text that it leaves unchanged at its end, so that another edit can
    /// go there. Returns `None` if the edit is not within the file.
    fn without_unchanged_end(mut self, file: &[u8]) -> Option<Self> {
        let old = file.get(self.start..self.end)?;
        let pairs_from_end = old.iter().rev().zip(self.replacement.iter().rev());
        let unchanged = pairs_from_end.take_while(|(old, new)| old == new).count();
        self.end -= unchanged;
        self.replacement.truncate(self.replacement.len() - unchanged);
        Some(self)
    }
}
