//! Has the preprocessor confirm that a bundle means what its sources meant.
//!
//! Both are preprocessed with the judge's flags. The sources can reach the user's headers, and the
//! bundle is alone in a folder. They have to give the same tokens, with three exceptions: the
//! message of a failed `assert`, the time of the build, and the name of the solution's own file,
//! which the judge chooses.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use super::expansion::{Expansion, Token};
use crate::bundle::BundleRequest;
use crate::compile::family::preprocess::{self, Preprocessed};
use crate::compile::{BuildSpec, JudgeSetup, family};
use crate::message::{At, Diagnostic, Place, text_of};
use crate::settings::Language;
use crate::source::Source;

/// The ways to learn a line's number or its file's name that leave no trace in the tokens.
const PLACE_BUILTINS: [&[u8]; 3] = [b"source_location", b"__builtin_LINE", b"__builtin_FILE"];
/// How many tokens a message shows on each side of the first that differs.
const TOKENS_OF_CONTEXT: usize = 6;

/// Compares bundles with one solution's sources.
pub struct Witness<'a> {
    request: &'a BundleRequest<'a>,
    sources: Reading,
}

/// What came of preprocessing a file.
enum Reading {
    Expanded(Expansion),
    /// The text is the compiler's complaint.
    Rejected(String),
    /// The compile command cannot be made to preprocess. The text says why.
    Unavailable(String),
}

/// How a bundle compares with its sources.
pub enum Comparison {
    Same,
    /// The error says where they differ.
    Different(Diagnostic),
    /// The preprocessor rejects both. The text is the first error that it finds in the sources.
    BothRejected(String),
    /// They cannot be compared. The text says why.
    Unknown(String),
}

impl<'a> Witness<'a> {
    /// Preprocesses the request's solution, whose headers are found through `search_flags`.
    pub fn new(request: &'a BundleRequest, search_flags: Vec<String>) -> Result<Self> {
        let mut setup = request.setup.clone();
        setup.flags.extend(search_flags);
        let sources = read(request, request.link.source.path.clone(), setup)?;
        Ok(Self { request, sources })
    }

    /// What the preprocessor made of the sources, if it accepted them.
    pub fn expansion(&self) -> Option<&Expansion> {
        match &self.sources {
            Reading::Expanded(expansion) => Some(expansion),
            Reading::Rejected(_) | Reading::Unavailable(_) => None,
        }
    }

    /// Whether the sources ask the compiler for their place in a way that a comparison cannot see.
    pub fn misses_places(&self) -> bool {
        let Some(expansion) = self.expansion() else { return false };
        expansion.users_tokens().any(|token| PLACE_BUILTINS.contains(&token))
    }

    /// Compares a `bundle` with the sources.
    pub fn compare(&self, bundle: &[u8]) -> Result<Comparison> {
        if let Reading::Unavailable(reason) = &self.sources {
            return Ok(Comparison::Unknown(reason.clone()));
        }
        let comparison = match (&self.sources, self.read_alone(bundle)?) {
            (Reading::Unavailable(reason), _) => Comparison::Unknown(reason.clone()),
            (_, Reading::Unavailable(reason)) => Comparison::Unknown(reason),
            (Reading::Rejected(complaint), Reading::Rejected(_)) => {
                Comparison::BothRejected(first_error(complaint).to_owned())
            }
            (Reading::Rejected(complaint), Reading::Expanded(_)) => {
                let cause = "it does not compile with the judge's flags";
                let help = "fix that error; the judge has none of your `local` flags";
                Comparison::Different(self.rejection(cause, complaint).help(help))
            }
            (Reading::Expanded(_), Reading::Rejected(complaint)) => {
                let cause = "as one file, it does not compile";
                let help = "name each of your headers in a plain `#include \"…\"`, or paste it in";
                Comparison::Different(self.rejection(cause, &complaint).help(help))
            }
            (Reading::Expanded(sources), Reading::Expanded(bundle)) => {
                self.compare_tokens(sources, &bundle)
            }
        };
        Ok(comparison)
    }

    /// Preprocesses a bundle in a folder of its own, under the solution's name.
    fn read_alone(&self, bundle: &[u8]) -> Result<Reading> {
        // The sandbox lets a compiler read a file of the cache only if it is among the submissions.
        let parent = self.request.link.builder.root.submissions();
        fs::create_dir_all(&parent).at(&parent)?;
        let folder = TempDir::new_in(&parent).at(&parent)?;
        let path = parent
            .join(folder.path().file_name().unwrap_or_default())
            .join(self.request.link.source.path.file_name().unwrap_or_default());
        fs::write(&path, bundle).at(&path)?;
        read(self.request, path, self.request.setup.clone())
    }

    fn rejection(&self, cause: &str, complaint: &str) -> Diagnostic {
        Diagnostic::new(cause).at(&self.request.link.source.path).details(complaint)
    }

    fn compare_tokens(&self, sources: &Expansion, bundle: &Expansion) -> Comparison {
        let is_same = |(ours, theirs): &(&Token, &Token)| {
            let ours = sources.text_of(ours);
            let theirs = bundle.text_of(theirs);
            ours == theirs || (self.names_solution(ours) && self.names_solution(theirs))
        };
        let shared = sources.tokens.iter().zip(&bundle.tokens).take_while(is_same).count();
        if shared == sources.tokens.len() && shared == bundle.tokens.len() {
            return Comparison::Same;
        }
        Comparison::Different(self.difference(sources, bundle, shared))
    }

    /// Whether a token is a string that ends in the name of the solution's file.
    fn names_solution(&self, token: &[u8]) -> bool {
        let name = self.request.link.source.path.file_name().unwrap_or_default();
        let Some(inside) = token.strip_suffix(b"\"") else { return false };
        let last_part = inside.rsplit(|byte| b"\"/\\".contains(byte)).next();
        last_part == Some(name.as_encoded_bytes())
    }

    /// Words the error for two expansions whose first different token is at `index`.
    fn difference(&self, sources: &Expansion, bundle: &Expansion, index: usize) -> Diagnostic {
        let place_in = |expansion: &Expansion| -> Option<Place> {
            Some(expansion.place_of(expansion.tokens.get(index)?))
        };
        let place = match (place_in(sources), place_in(bundle)) {
            // The bundle gets to the sources' line later, so the fault is in what it has first.
            (Some(ours), Some(theirs)) if bundle.comes_to(&ours, index) => theirs,
            (Some(place), _) | (None, Some(place)) => place,
            (None, None) => Place::from(&self.request.link.source.path),
        };
        let mut shown = format!("your files: {}\n", tokens_around(sources, index));
        shown += &format!("the bundle: {}", tokens_around(bundle, index));
        let help = "change the `#if` or the macro behind it, so that it does not depend on \
                    which files there are; or put this code under `#ifdef LOCAL`";
        Diagnostic::new("as one file, the code here would change")
            .at(place)
            .quoting(&shown)
            .help(help)
    }
}

/// Preprocesses the file at `path` as a judge with this `setup` would, if it were the solution.
fn read(request: &BundleRequest, path: PathBuf, setup: JudgeSetup) -> Result<Reading> {
    let builder = request.link.builder;
    let solution = request.link.source;
    let mut language = Language::clone(&solution.language);
    let variables = family::of(&language).judge_environment().iter();
    language.environment.extend(variables.map(|&(name, value)| (name.into(), value.into())));
    if language.compile.is_empty() || !builder.can_build(&language) {
        return Ok(Reading::Unavailable("no compiler is installed for it".into()));
    }

    let source = Source::solution(path, language.into()).with_grader(solution.grader.clone());
    let reading = match preprocess::run(builder, &source, &BuildSpec::judge(setup))? {
        Preprocessed::Rejected(complaint) => Reading::Rejected(complaint),
        Preprocessed::Output(text) => match Expansion::read(text) {
            Some(expansion) => Reading::Expanded(expansion),
            None => Reading::Unavailable("its `compile` command does not obey `-E`".into()),
        },
    };
    Ok(reading)
}

/// The line of a compiler's `complaint` that states its first error.
fn first_error(complaint: &str) -> &str {
    let error = complaint.lines().find(|line| line.contains("error"));
    error.or(complaint.lines().next()).unwrap_or("it gives no reason")
}

/// The tokens of an expansion near `index`, as one line.
fn tokens_around(expansion: &Expansion, index: usize) -> String {
    let near = expansion.tokens.iter().take(index + TOKENS_OF_CONTEXT + 1);
    let near = near.skip(index.saturating_sub(TOKENS_OF_CONTEXT));
    let texts: Vec<_> = near.map(|token| text_of(expansion.text_of(token))).collect();
    texts.join(" ").replace('\n', " ")
}
