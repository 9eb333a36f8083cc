//! Bundles a Java solution, by appending the user's classes that it needs.
//!
//! A Java file is in only one package, so every class moves into the solution's, and that can change
//! what a name means. The compiler is the witness that it does not. The sources are compiled as they
//! are, `rewrite` joins them with the help of the result, and `witness` compares the bundle's classes
//! with theirs. `obstacles` refuses the few changes that such a comparison cannot show.

mod compiled;
mod declarations;
mod files;
mod names;
mod obstacles;
mod reflection;
mod rewrite;
mod tokens;
mod witness;

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, LibraryStyle};
use crate::compile::family::jvm::library::{self, JavaFile, is_standard};
use crate::compile::{Built, does_not_compile, family};
use crate::message::fault_at;
use compiled::{Classes, read_classes};
use files::Files;
use names::ForeignNames;

/// Bundles the solution. Returns `None` if it is sure to need nothing but the standard library.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let path = &request.link.source.path;
    let solution = JavaFile::new(path, request.content());
    let library = library::find(&request.link, &library::class_path())?;
    if library.files.is_empty() && library.unused_packages.is_empty() {
        if !library::is_java(path) || solution.imports.iter().all(|name| is_standard(name)) {
            return Ok(None);
        }
        // The other imports may come from a jar. Only compiling the file alone can show that.
        return Ok(Some(request.content().to_vec().into()));
    }
    let files = Files::new(&solution, &library);
    obstacles::check_text(&files)?;

    let program = match build_sources(request)? {
        Built::Ready(program) => program,
        Built::Rejected(complaint) => return broken_draft(request, &files, &complaint).map(Some),
    };
    let original = read_classes(&program.folder, &files.top_level)?;
    if original.iter().next().is_none() {
        let cause = "its build leaves no class files, so a bundle cannot be checked";
        return Err(fault_at(path, cause, "put `-d {folder}` in the language's `compile`"));
    }
    obstacles::check_classes(&files, &original)?;

    // A bundle is easier to read with its names as they were, so that is tried first.
    let as_written = checked_draft(request, &files, &original, ForeignNames::AsWritten);
    if as_written.as_ref().is_ok_and(|draft| draft.is_confirmed) {
        return as_written.map(Some);
    }
    let in_full = checked_draft(request, &files, &original, ForeignNames::InFull)?;
    match as_written {
        // A difference names a line of the sources, which is of more use than a compile error.
        Err(difference) if !in_full.is_confirmed => Err(difference),
        _ => Ok(Some(in_full)),
    }
}

/// Compiles the solution and its library as separate files, with the judge's flags.
fn build_sources(request: &BundleRequest) -> Result<Built> {
    let mut source = request.link.source.clone();
    // A class file beside a source would keep the compiler from building that source.
    source.flags.push("-Xprefer:source".into());
    request.link.builder.build(&source, request.link.spec)
}

/// Writes a bundle and compiles it. The draft is confirmed if it compiles, and it is an error if it
/// then differs from the `original` classes.
fn checked_draft(
    request: &BundleRequest,
    files: &Files,
    original: &Classes,
    foreign_names: ForeignNames,
) -> Result<Draft> {
    let content = assemble(request, files, original, foreign_names);
    let Built::Ready(program) = (request.compile)(&content, &[])? else {
        let advice = "a bundle has one package and one list of imports, and no jar; \
                      if a name in the error means two things there, rename one of them";
        return Ok(Draft { advice: Some(advice.into()), ..content.into() });
    };
    let bundled = read_classes(&program.folder, &files.top_level_in_bundle())?;
    witness::compare(files, original, &bundled)?;
    check_entry_point(request, files, &content)?;
    Ok(Draft { is_confirmed: true, ..content.into() })
}

/// The draft of sources that do not compile. It is there to be reported as a compile error. If it
/// does compile, nothing shows what it should mean, so that is an error.
fn broken_draft(request: &BundleRequest, files: &Files, complaint: &str) -> Result<Draft> {
    let content = assemble(request, files, &Classes::default(), ForeignNames::AsWritten);
    if let Built::Ready(_) = (request.compile)(&content, &[])? {
        return Err(does_not_compile(request.link.source, complaint).into());
    }
    let first_error = complaint.lines().find(|line| line.contains("error")).unwrap_or_default();
    let advice = format!("its separate files do not compile either; start with {first_error}");
    Ok(Draft { advice: Some(advice), ..content.into() })
}

/// Writes a bundle, whose library is minified if it would otherwise be too large.
fn assemble(
    request: &BundleRequest,
    files: &Files,
    original: &Classes,
    foreign_names: ForeignNames,
) -> Vec<u8> {
    let in_style = |style| rewrite::assemble(files, original, foreign_names, style).into_bytes();
    let bundle = in_style(LibraryStyle::AsWritten);
    if request.is_too_large(&bundle) { in_style(LibraryStyle::Minified) } else { bundle }
}

/// Refuses a bundle that would start in a library's `main`, and not in the solution's.
fn check_entry_point(request: &BundleRequest, files: &Files, bundle: &[u8]) -> Result<()> {
    let source = request.link.source;
    let main_class = |content: &[u8]| {
        let entry_point = family::of(&source.language).entry_point(&[content.to_vec()]);
        entry_point.map(|entry_point| entry_point.class).unwrap_or_default()
    };
    let in_bundle = main_class(bundle);
    if source.grader.is_some() || in_bundle == main_class(request.content()) {
        return Ok(());
    }
    let cause = format!("in one file, the program would start in `{in_bundle}`");
    let help = "put the solution's `main` in a public class";
    Err(fault_at(files.solution.place_of("main", None), cause, help))
}
