//! What the language table cannot say as data, in a folder for each family of languages. No code
//! elsewhere tells one language from another.

mod c;
mod jvm;
mod rust;

use std::ffi::OsString;

use anyhow::Result;

use super::toolchain::Toolchain;
use super::{BuildSpec, Builder, JudgeSetup, Recipe};
use crate::cache::Digest;
use crate::process::Run;
use crate::settings::{FamilyName, Language};
use crate::source::Source;
pub use c::precompile;
pub use rust::crates;

/// How a checked build's report starts, and how to put what follows into words.
pub type ReportReader = (&'static str, fn(&str) -> Option<String>);

/// For a language in which the source decides what its file is called and what is run.
pub struct EntryPoint {
    pub file_stem: String,
    /// What `{class}` stands for.
    pub class: String,
}

/// Each method's default suits a language of which nothing is known.
pub trait Family {
    /// Flags, each with a value, that a user may have put in `compile` and that no judge has.
    fn local_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Adds the libraries that the sources need to `compile`, and returns what identifies them.
    fn link(&self, _request: &LinkRequest, _compile: &mut Vec<String>) -> Result<Option<Digest>> {
        Ok(None)
    }

    fn entry_point(&self, _sources: &[Vec<u8>]) -> Option<EntryPoint> {
        None
    }

    /// Calls `compile` with flags that only make it faster.
    fn compile(
        &self,
        _builder: &Builder,
        _recipe: &Recipe,
        compile: &dyn Fn(&[OsString]) -> Result<Run>,
    ) -> Result<Run> {
        compile(&[])
    }

    /// Makes one file of a solution and the local files that it pulls in.
    fn bundle(&self, _source: &Source, content: Vec<u8>) -> Result<Vec<u8>> {
        Ok(content)
    }

    /// The part of a judge's set-up that is most likely to break a build, in words.
    fn describe(&self, _setup: &JudgeSetup) -> Option<String> {
        None
    }

    /// In the order in which to try them.
    fn report_readers(&self) -> Vec<ReportReader> {
        [rust::Rust.report_readers(), c::C.report_readers()].concat()
    }

    fn backtrace_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn tidy_stderr(&self, stderr: Vec<u8>) -> Vec<u8> {
        stderr
    }
}

pub struct LinkRequest<'a> {
    pub builder: &'a Builder,
    pub toolchain: &'a Toolchain,
    pub language: &'a Language,
    pub spec: &'a BuildSpec,
    pub sources: &'a [Vec<u8>],
}

struct Plain;

impl Family for Plain {}

pub fn of(language: &Language) -> &'static dyn Family {
    match language.family {
        Some(FamilyName::Rust) => &rust::Rust,
        Some(FamilyName::C) => &c::C,
        Some(FamilyName::Jvm) => &jvm::Jvm,
        Some(FamilyName::Python) | None => &Plain,
    }
}
