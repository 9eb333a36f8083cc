//! Upgrades code that is on an older edition than the bundle, as `cargo fix --edition` would.
//!
//! A library gets every fix. For example, `rand` 0.8 has a method called `gen`, which edition 2024
//! only accepts as `r#gen`. The solution gets only the fixes without which it would compile and do
//! something else. The changes are made in memory, never to the user's files.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::EDITIONS;
use super::changes::{self, ARRAY_INTO_ITER, BOXED_SLICE_INTO_ITER};
use super::diagnostics::{self, CompilerDiagnostic, Span, Warning};
use super::edits::EditedFile;
use crate::bundle::BundleRequest;
use crate::cache::{self, Digest};
use crate::compile::family::SourceRequest;
use crate::compile::family::rust::cargo::Cargo;
use crate::compile::family::rust::crates::Crates;
use crate::compile::family::rust::graph::Library;
use crate::compile::{BuildSpec, Built, Target};
use crate::files::read_whole;
use crate::message::fault_at;

/// Cargo's target folder for the check, within the folder of the crates.
const TARGET_FOLDER: &str = "upgrade";

/// The new texts of the files that an upgrade changes, by their canonical paths.
pub type UpgradedFiles = BTreeMap<PathBuf, String>;

/// The result of upgrading one crate.
#[derive(Default, Serialize, Deserialize)]
pub struct Upgrade {
    pub files: UpgradedFiles,
    /// The changes of meaning that the compiler has no fix for.
    pub unfixed: Vec<Warning>,
}

impl Upgrade {
    /// Upgrades `library` to `edition`. The result is cached until a file of any crate changes.
    pub fn of_library(
        request: &SourceRequest,
        crates: &Crates,
        library: &Library,
        edition: &str,
    ) -> Result<Self> {
        let key = crates.files().digest();
        let extension = format!("edition-{}", Digest::of(&(&library.id, edition)));
        let record = crates.folder.with_extension(extension);
        if let Some((cached_key, upgrade)) = cache::load::<(Digest, Self)>(&record)
            && cached_key == key
        {
            return Ok(upgrade);
        }

        let _lock = request.builder.cache.lock_named("crates")?;
        let diagnostics = compatibility_warnings(request, crates, library, edition)?;
        let upgrade = Self::from_diagnostics(&diagnostics, &crates.folder)?;
        let _ = cache::save(&record, &(key, &upgrade));
        Ok(upgrade)
    }

    /// Upgrades the solution and its modules from their own edition to `edition`.
    pub fn of_solution(request: &BundleRequest, own_edition: &str, edition: &str) -> Result<Self> {
        let SourceRequest { builder, source, .. } = request.link;
        let mut source = source.clone();
        source.flags.extend_from_slice(&request.setup.flags);
        source.flags.extend(changes::lint_flags(|change| {
            own_edition < change.edition && change.edition <= edition
        }));
        // A helper's build has the workspace's edition and crates, and lacks `--cfg LOCAL`.
        let spec = BuildSpec { target: Target::Helper, ..BuildSpec::default() };
        // A solution that does not compile in its own edition has no meaning to keep.
        let Built::Ready(program) = builder.build(&source, &spec)? else {
            return Ok(Self::default());
        };
        Self::from_diagnostics(&diagnostics::parse(&program.warnings), builder.root.absolute())
    }

    /// Applies the fixes of a compiler that ran in `folder`.
    fn from_diagnostics(diagnostics: &[CompilerDiagnostic], folder: &Path) -> Result<Self> {
        let real_path = |span: &Span| folder.join(&span.file_name).canonicalize().ok();
        let mut upgrade = Self::default();
        let mut edited_files = BTreeMap::new();
        for diagnostic in diagnostics {
            if let Some(fix) = fix_of(diagnostic)
                && let Some(path) = real_path(&fix[0])
            {
                let file = match edited_files.entry(path) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let content = read_whole(new.key())?;
                        new.insert(EditedFile::new(content))
                    }
                };
                if file.accept(fix) {
                    continue;
                }
            }
            if let Some(change) = diagnostic.change()
                && let Some(span) = diagnostic.own_span()
                && let Some(file) = real_path(span)
            {
                upgrade.unfixed.push(Warning {
                    lint: change.lint.into(),
                    file,
                    line: span.line_start,
                    destructors: diagnostic.destructors(""),
                });
            }
        }
        for (path, file) in edited_files {
            let Some(text) = file.into_text() else {
                let cause = "the compiler's fixes for a newer edition do not fit this file";
                return Err(fault_at(&path, cause, "move it to the judge's edition"));
            };
            upgrade.files.insert(path, text);
        }
        Ok(upgrade)
    }
}

/// A line of Cargo's JSON output that passes on one of the compiler's diagnostics.
#[derive(Deserialize)]
struct CompilerMessage {
    package_id: String,
    message: CompilerDiagnostic,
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
    // The check has to see the code that a judge compiles, and to report nothing else.
    args.extend(["-Cdebug-assertions=off", "--cap-lints=allow"]);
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

/// Returns the edits of the fix that the compiler is sure of, if there is one.
fn fix_of(diagnostic: &CompilerDiagnostic) -> Option<&[Span]> {
    let is_sure =
        |span: &Span| span.suggestion_applicability.as_deref() == Some("MachineApplicable");
    let help = diagnostic.children.iter().find(|note| note.spans.first().is_some_and(is_sure))?;
    // `.iter()` suits the call of a macro that the compiler looked at, but another call may pass a
    // type for which it means something else.
    let depends_on_type = [Some(&ARRAY_INTO_ITER), Some(&BOXED_SLICE_INTO_ITER)];
    if depends_on_type.contains(&diagnostic.change()) && help.spans[0].expansion.is_some() {
        return None;
    }
    Some(&help.spans)
}
