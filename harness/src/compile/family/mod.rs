//! What the language table cannot say, in a folder for each family of languages.
//!
//! A [`Family`] is some plain data, and one implementation of each small trait in `traits`. A
//! family starts from [`generic::FAMILY`], and replaces only the parts in which it differs.

mod c;
mod generic;
mod go;
pub mod jvm;
mod kotlin;
pub mod python;
pub mod rust;
mod traits;

use anyhow::Result;

use super::{JudgeSetup, Sampler};
use crate::files::Root;
use crate::process::Cancel;
use crate::settings::{FamilyName, Language};
use crate::source::Source;
pub use c::{precompile, preprocess};
use traits::{Compile, Editions, InputFinder, Layout, Linker, ShortCuts};
pub use traits::{EntryPoint, GraderImport, Libraries, Module, Need, Role, SourceRequest};

/// The text that starts one kind of report from a checked build, and a function that puts what
/// follows it into words.
pub type ReportReader = (&'static str, fn(&str) -> Option<String>);

/// Environment variables, each with its value.
type Variables = &'static [(&'static str, &'static str)];

/// How the languages of one family are built and run.
pub struct Family {
    /// The flags, each with a value, that a user may have put in `compile` and that no judge has.
    pub(super) local_flags: &'static [&'static str],
    /// The flags, each with a value, that say where the user's own code is and how to read it.
    pub(super) library_flags: &'static [&'static str],
    /// The flags, each with a value, that choose a version of the language.
    pub(super) standard_flags: &'static [&'static str],
    /// The flags with which many judges define `ONLINE_JUDGE`, for a problem that names no judge.
    pub usual_judge_flags: &'static [&'static str],
    /// Whether a program can read a variable that was never given a value, and GCC's flags find that.
    pub has_uninitialised_variables: bool,
    /// How a profile samples the family's programs, if it can.
    pub sampler: Option<Sampler>,
    /// The flags that add line numbers and the names of inlined functions, and change no code.
    pub(super) line_table_flags: &'static [&'static str],
    judge_environment: Variables,
    /// The variables that make a crashing program print a backtrace.
    pub(super) backtrace_environment: Variables,
    /// The start of a line that the runtime prints to stderr, and that tells the user nothing.
    pub(super) stderr_boilerplate: Option<&'static str>,
    report_readers: &'static [&'static [ReportReader]],
    /// Gives the way out of a compiler's complaint that is not about the source itself.
    pub(super) advice: fn(&Source, &str) -> Option<String>,
    pub(super) linker: &'static dyn Linker,
    pub(super) layout: &'static dyn Layout,
    pub(super) inputs: &'static dyn InputFinder,
    pub(super) short_cuts: &'static dyn ShortCuts,
    editions: &'static dyn Editions,
}

/// The family that a language belongs to.
pub fn of(language: &Language) -> &'static Family {
    match language.family {
        Some(FamilyName::Rust) => &rust::FAMILY,
        Some(FamilyName::C) => &c::FAMILY,
        Some(FamilyName::Jvm) => &jvm::FAMILY,
        Some(FamilyName::Python) => &python::FAMILY,
        Some(FamilyName::Go) => &go::FAMILY,
        Some(FamilyName::Kotlin) => &kotlin::FAMILY,
        None => &generic::FAMILY,
    }
}

impl Family {
    /// The values that keep the family's tools from finding the user's libraries through the
    /// environment, which they could not do on a judge.
    pub fn judge_environment(&self) -> Variables {
        self.judge_environment
    }

    /// The readers for a checked build's reports, in the order in which to try them.
    pub fn report_readers(&self) -> Vec<ReportReader> {
        self.report_readers.concat()
    }

    /// See [`Layout::entry_point`].
    pub fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        self.layout.entry_point(sources)
    }

    /// See [`Editions::edition`].
    pub fn edition(&self, root: &Root, language: &Language) -> Result<Option<String>> {
        self.editions.edition(root, language)
    }

    /// See [`Editions::describe`].
    pub fn describe(&self, setup: &JudgeSetup) -> Option<String> {
        self.editions.describe(setup)
    }
}

/// What the families remember from one build of a request to the next. A builder holds it for them,
/// and cannot look inside.
pub struct State {
    rust: rust::State,
    header_order: precompile::PendingOrder,
}

impl State {
    /// The state of a new request, which `cancel` stops.
    pub fn new(cancel: &Cancel) -> Self {
        Self { rust: rust::State::default(), header_order: precompile::PendingOrder::new(cancel) }
    }
}
