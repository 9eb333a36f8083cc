//! A solution that is to be bundled, with what its flags say about headers and macros.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::conditions::Conditions;
use super::expansion::ObeyedInclude;
use super::lines::{self, Line};
use super::search::{HeaderSearch, header_name};
use crate::bundle::BundleRequest;
use crate::compile::inputs::mentions::Mentions;
use crate::message::At;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// All that every attempt to bundle a solution starts from.
pub struct Solution<'a> {
    pub request: &'a BundleRequest<'a>,
    /// The solution's path without links, by which it is recognised when it includes itself.
    pub real_path: PathBuf,
    pub lines: Vec<Line<'a>>,
    pub search: HeaderSearch<'a>,
    /// The state of the judge's preprocessor before the first line.
    pub conditions: Conditions,
}

impl<'a> Solution<'a> {
    pub fn new(request: &'a BundleRequest) -> Result<Self> {
        let source = request.link.source;
        let root = &request.link.builder.root;
        let local_flags = local_flags(request);
        let judge_flags = Mentions::in_words(root, request.setup.flags.clone());
        let content = request.content();
        let lines = lines::split(content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(content));
        let mut conditions = conditions_on_judge(&local_flags, &judge_flags);
        if let Some(name) = macro_of_second_reading(&lines) {
            conditions.set_macro(name, None);
        }
        Ok(Self {
            request,
            real_path: source.path.canonicalize().at(&source.path)?,
            lines,
            search: HeaderSearch::new(root, source, &local_flags, request.setup),
            conditions,
        })
    }

    pub fn path(&self) -> &'a Path {
        &self.request.link.source.path
    }

    /// Whether the solution seems to need none of the user's headers on the judge. It may still
    /// include itself as `__FILE__`, which works there as it does here.
    pub fn seems_to_stand_alone(&self) -> bool {
        let mut conditions = self.conditions.clone();
        for line in &self.lines {
            let Some((name, argument)) = line.directive() else { continue };
            let is_excluded = match name {
                "elif" => conditions.is_whole_if_excluded(),
                _ => conditions.is_excluded(),
            };
            if !is_excluded && self.may_need_header(line) {
                return false;
            }
            conditions.follow(name, argument);
        }
        true
    }

    fn may_need_header(&self, line: &Line) -> bool {
        match line.include() {
            Some(_) if line.includes_own_file() => false,
            Some((_, argument)) if header_name(argument).is_none() => true,
            Some((name, argument)) => self.search.find(self.path(), name, argument).is_some(),
            None => self.search.resolve_has_include(self.path(), &line.code) != line.code,
        }
    }

    /// Finds the file to inline for a `directive` in `including_file`, if it is one of the user's.
    /// If the `argument` is a macro, only the way that the preprocessor `obeyed` it gives the name.
    pub fn header_for(
        &self,
        including_file: &Path,
        directive: &str,
        argument: &str,
        obeyed: Option<&ObeyedInclude>,
    ) -> Option<PathBuf> {
        if argument == "__FILE__" {
            return Some(including_file.to_owned());
        }
        if header_name(argument).is_some() {
            return self.search.find(including_file, directive, argument);
        }
        let expanded = &obeyed?.argument;
        let from_root = self.request.link.builder.root.join(header_name(expanded)?);
        if from_root.canonicalize().is_ok_and(|real_path| real_path == self.real_path) {
            return Some(self.path().to_owned());
        }
        self.search.find(including_file, directive, expanded)
    }
}

/// The macro that a solution defines just before `#include __FILE__`, to tell its second reading
/// from its first. No judge defines that macro.
fn macro_of_second_reading<'l>(lines: &'l [Line]) -> Option<&'l str> {
    let include = lines.iter().position(Line::includes_own_file)?;
    match lines[..include].iter().rfind(|line| !line.code.is_empty())?.directive()? {
        ("define", argument) => argument.split(' ').next(),
        _ => None,
    }
}

/// The words of the command that compiles the solution on this machine.
fn local_flags(request: &BundleRequest) -> Mentions {
    let language = request.link.language;
    let source_folder = request.link.source.folder().to_string_lossy();
    let words = language.local_command().into_iter();
    let words = words.map(|word| word.replace("{source_folder}", &source_folder));
    Mentions::in_words(&request.link.builder.root, words)
}

/// Works out which macros the judge's compiler starts with. It has those that its own flags define.
/// It lacks those that only the local flags define, and it lacks `LOCAL`.
fn conditions_on_judge(local_flags: &Mentions, judge_flags: &Mentions) -> Conditions {
    let mut conditions = Conditions::default();
    conditions.set_macro("LOCAL", None);
    for flag in local_flags.values_of("-D") {
        conditions.set_macro(flag.split('=').next().unwrap_or(flag), None);
    }
    for flag in judge_flags.values_of("-D") {
        let (name, definition) = flag.split_once('=').unwrap_or((flag, "1"));
        conditions.set_macro(name, Some(definition));
    }
    conditions
}
