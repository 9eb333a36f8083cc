//! Makes one file of a solution and the local code that it uses, with a folder for each language.

mod c;
mod java;
mod licence;
mod python;
mod rust;

use anyhow::Result;

use crate::compile::family::LinkRequest;
use crate::compile::{BuildSpec, Builder, Built, JudgeSetup};
use crate::files::read_whole;
use crate::settings::FamilyName;
use crate::source::Source;

/// Builds a file alone as the judge would, with further flags.
pub type Compile<'a> = dyn Fn(&[u8], &[String]) -> Result<Built> + Sync + 'a;

pub struct BundleRequest<'a> {
    pub link: LinkRequest<'a>,
    pub setup: &'a JudgeSetup,
    pub compile: &'a Compile<'a>,
}

impl BundleRequest<'_> {
    pub fn content(&self) -> &[u8] {
        &self.link.sources[0]
    }
}

pub struct Draft {
    pub content: Vec<u8>,
    /// The compiler has taken it already, and has read no other file for it.
    pub is_confirmed: bool,
    /// The likely way out, should the compiler refuse it.
    pub advice: Option<String>,
}

impl From<Vec<u8>> for Draft {
    fn from(content: Vec<u8>) -> Self {
        Self { content, is_confirmed: false, advice: None }
    }
}

/// Returns the solution's own content too. There is no draft if it is sure to stand alone.
pub fn draft(
    builder: &Builder,
    source: &Source,
    setup: &JudgeSetup,
    compile: &Compile,
) -> Result<(Vec<u8>, Option<Draft>)> {
    if source.language.is_confined {
        builder.sandbox.check_source(source)?;
    }
    let (sources, spec) = ([read_whole(&source.path)?], BuildSpec::judge(setup.clone()));
    let link =
        LinkRequest { builder, source, language: &source.language, spec: &spec, sources: &sources };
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
