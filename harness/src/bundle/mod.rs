//! Makes one file of a solution and the local code that it uses, since a judge takes only one.
//!
//! Each family of languages has a folder here, with a `draft` function. What that returns is only a
//! [`Draft`] until the caller has compiled it alone, as the judge would.

mod c;
mod java;
mod licence;
mod python;
mod rust;

use anyhow::Result;

use crate::compile::family::SourceRequest;
use crate::compile::{BuildSpec, Builder, Built, JudgeSetup};
use crate::files::read_whole;
use crate::settings::FamilyName;
use crate::source::Source;

/// A function that compiles one file alone, as the judge would. It is given the file's content, and
/// further flags for the compiler.
pub type Compile<'a> = dyn Fn(&[u8], &[String]) -> Result<Built> + Sync + 'a;

/// The solution to bundle, and what a family's bundler needs besides.
pub struct BundleRequest<'a> {
    /// The solution, in the form that is used to find its libraries for a build.
    pub link: SourceRequest<'a>,
    /// The judge's flags, its libraries and its limit on the size of a file.
    pub setup: &'a JudgeSetup,
    pub compile: &'a Compile<'a>,
}

impl BundleRequest<'_> {
    /// The content of the solution's own file.
    pub fn content(&self) -> &[u8] {
        &self.link.sources[0]
    }

    /// Whether the judge would refuse a file with this content for its size.
    fn is_too_large(&self, content: &[u8]) -> bool {
        self.setup.excess(content).is_some()
    }
}

/// How a library's code is written into a bundle. The solution's own code is never minified.
#[derive(Clone, Copy, PartialEq)]
enum LibraryStyle {
    AsWritten,
    /// Comments and spare whitespace are removed, but a licence notice stays. This is used only if
    /// the bundle would otherwise be too large.
    Minified,
}

/// A bundle that may yet turn out not to compile.
pub struct Draft {
    pub content: Vec<u8>,
    /// Whether the content is known to need no other file, so that it can be printed unbuilt.
    pub is_confirmed: bool,
    /// What to suggest to the user if the draft does not compile.
    pub advice: Option<String>,
    /// What the user should know about the draft, unless it turns out not to compile.
    pub warnings: Vec<String>,
}

impl From<Vec<u8>> for Draft {
    fn from(content: Vec<u8>) -> Self {
        Self { content, is_confirmed: false, advice: None, warnings: Vec::new() }
    }
}

/// Reads a solution and bundles it. Returns the solution's own content, and the draft. There is no
/// draft if the solution is sure to need no other file, or if its language has no bundler.
pub fn draft(
    builder: &Builder,
    source: &Source,
    setup: &JudgeSetup,
    compile: &Compile,
) -> Result<(Vec<u8>, Option<Draft>)> {
    if source.language.is_confined {
        builder.sandbox.check_source(source)?;
    }
    let sources = [read_whole(&source.path)?];
    let spec = BuildSpec::judge(setup.clone());
    let link = SourceRequest {
        builder,
        source,
        language: &source.language,
        spec: &spec,
        sources: &sources,
    };
    let request = BundleRequest { link, setup, compile };
    let draft = match source.language.family {
        Some(FamilyName::C) => c::draft(&request)?,
        Some(FamilyName::Jvm) => java::draft(&request)?,
        Some(FamilyName::Python) => python::draft(&request)?,
        Some(FamilyName::Rust) => rust::draft(&request)?,
        Some(FamilyName::Go | FamilyName::Kotlin) | None => None,
    };
    let [content] = sources;
    Ok((content, draft))
}
