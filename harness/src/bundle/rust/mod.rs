//! Makes one file of a Rust solution, its modules and the crates that the judge lacks.
//!
//! The steps are:
//!
//! 1. `files` reads each crate into `tokens`, with its modules inlined.
//! 2. `tree` splits the tokens into items, and `calls` adds the items that macros declare.
//! 3. `usage` finds the items that the solution needs, by resolving `names`.
//! 4. `assemble` makes a module of each crate, and `relocate` rewrites its paths to match.
//! 5. `print` turns the result into text.
//!
//! None of these knows types, so the compiler has the last word: `probe` compiles the text, and if
//! that fails, steps 3 to 5 are repeated to keep whole modules, and then whole crates. `editions`
//! sees to it that code from another edition than the bundle's keeps its meaning.

mod assemble;
mod block_names;
mod calls;
mod conditions;
mod editions;
mod files;
mod impls;
mod inner_macros;
mod items;
mod lexer;
mod library_modules;
mod literals;
mod macros;
mod mentions;
mod names;
mod obstacles;
mod paths;
mod positions;
mod print;
mod probe;
mod procedural;
mod proconio;
mod program;
mod relocate;
mod tokens;
mod traits;
mod tree;
mod usage;

use std::thread;

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft};
use crate::compile::family::rust::crates::{self, Crates};
use crate::message::At;
use editions::SourceEditions;
use print::{Layout, Printed, print};
use probe::Probe;
use program::Program;
use tokens::{CrateId, FileRole, Token};
use usage::Granularity;

/// The size of the bundler's stack. Every step recurses into brackets, files and macros, whose
/// limits multiply.
const STACK_SIZE: usize = 512 << 20;

/// Bundles a solution, or returns `None` if it is sure to stand alone.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let text = String::from_utf8_lossy(request.content());
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    let crates = Crates::needed_by(&request.link)?;
    let stands_alone = crates.is_none() && !may_name_other_files(text);
    if stands_alone && crates::edition(&request.link)? == crates::own_edition(&request.link)? {
        return Ok(None);
    }
    let path = &request.link.source.path;
    let bundle = || {
        // Any mistake in a standalone file is left for the compiler to report.
        if stands_alone && lexer::read(path, text, FileRole::Solution).is_err() {
            return Ok(None);
        }
        smallest_draft(request, crates.as_deref(), text)
    };
    thread::scope(|scope| {
        let bundler =
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, bundle).at(path)?;
        bundler.join().expect("no thread panics")
    })
}

/// Whether the text may have a `mod x;` or an include macro. A comment can make this true too.
fn may_name_other_files(text: &str) -> bool {
    let texts_after = |word| text.split(word).skip(1);
    texts_after("mod").any(may_follow_mod_keyword)
        || texts_after("include").any(|rest| rest.starts_with(['!', '_', ' ']))
}

/// Whether the text after `mod` looks like ` name;`, and not like ` name { … }`.
fn may_follow_mod_keyword(rest: &str) -> bool {
    let end = rest.chars().find(|&c| c == ';' || c == '{');
    rest.starts_with([' ', '\t', '\r', '\n', '/']) && end == Some(';')
}

/// Returns the smallest bundle that compiles. If none does, it returns the smallest of all, so that
/// the caller can show the compiler's errors.
fn smallest_draft(
    request: &BundleRequest,
    crates: Option<&Crates>,
    text: &str,
) -> Result<Option<Draft>> {
    let mut program = Program::read(request, crates, text)?;
    let smallest = Attempt::new(&mut program, Granularity::Item)?;
    if smallest.printed.text == text {
        if program.edition_of(CrateId::Solution) != program.edition {
            smallest.probe(request, &program)?;
        }
        // Nothing was inlined. The caller still has to compile a file that may read others.
        if obstacles::may_read_files(smallest.whole.inner()) {
            return Ok(Some(Draft::from(request.content().to_vec())));
        }
        return Ok(None);
    }
    if let Some(draft) = smallest.draft_if_it_compiles(request, &program)? {
        return Ok(Some(draft));
    }
    for granularity in [Granularity::Module, Granularity::Crate] {
        // An error here is about code that the solution does not need.
        let Ok(larger) = Attempt::new(&mut program, granularity) else { continue };
        if let Some(draft) = larger.draft_if_it_compiles(request, &program)? {
            return Ok(Some(draft));
        }
    }
    let mut draft = smallest.minified_if_too_large(request).unwrap_or_else(|| smallest.readable());
    draft.advice = editions::advice(&program);
    Ok(Some(draft))
}

/// A bundle that the compiler has not seen yet.
struct Attempt {
    /// The whole file, as one group.
    whole: Token,
    /// The file in the readable layout.
    printed: Printed,
}

impl Attempt {
    fn new(program: &mut Program, granularity: Granularity) -> Result<Self> {
        let usage = program.find_usage(granularity)?;
        obstacles::check_libraries(program, &usage)?;
        obstacles::check_modules(&program.tree, &usage)?;
        positions::check(&program.tree, &usage)?;
        let whole = assemble::assemble(program, &usage)?;
        let whole = editions::fragments::keep_meaning(whole, &SourceEditions::of(program))?;
        let printed = print(&whole, Layout::Readable);
        Ok(Self { whole, printed })
    }

    /// Compiles the bundle. Returns `None` if it does not compile, and fails if it compiles but an
    /// edition changes its meaning.
    fn probe(&self, request: &BundleRequest, program: &Program) -> Result<Option<Probe>> {
        let flags = editions::probe_flags(&SourceEditions::of(program));
        let Some(probe) = probe::run(request, &self.printed, &flags)? else { return Ok(None) };
        editions::check(request, program, &self.whole, &self.printed, &probe)?;
        Ok(Some(probe))
    }

    fn draft_if_it_compiles(
        &self,
        request: &BundleRequest,
        program: &Program,
    ) -> Result<Option<Draft>> {
        let Some(probe) = self.probe(request, program)? else { return Ok(None) };
        // The compiler has seen only the readable text, so a minified one is not confirmed.
        if let Some(minified) = self.minified_if_too_large(request) {
            return Ok(Some(minified));
        }
        Ok(Some(Draft { is_confirmed: !probe.reads_files, ..self.readable() }))
    }

    fn readable(&self) -> Draft {
        Draft::from(self.printed.text.clone().into_bytes())
    }

    /// Prints the libraries without white space, if the readable text is over the judge's limit.
    fn minified_if_too_large(&self, request: &BundleRequest) -> Option<Draft> {
        request.setup.excess(self.printed.text.as_bytes())?;
        let minified = print(&self.whole, Layout::Minified);
        Some(Draft::from(minified.text.into_bytes()))
    }
}
