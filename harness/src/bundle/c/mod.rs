//! Bundles a C or C++ solution, by replacing each `#include` of the user's headers with their text.
//!
//! This does only part of a preprocessor's work. Macros are not expanded, and every `#if` stays in
//! the bundle for the judge's compiler to decide. Conditions are followed just far enough to leave
//! out a header that the judge will not include, such as one under `#ifdef LOCAL`.

mod conditions;
mod expression;
mod lines;
mod search;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, LibraryStyle, licence};
use crate::cache::Digest;
use crate::compile::IncludeStack;
use crate::compile::inputs::mentions::Mentions;
use crate::message::{At, Place, text_of};
use conditions::{BranchId, Conditions};
use expression::KnownMacros;
use lines::Line;
use search::HeaderSearch;

/// Bundles the solution. Returns `None` if it includes none of the user's headers.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let mut inlined = Inliner::run(request, LibraryStyle::AsWritten)?;
    // Only the compiler can tell whether `#include MACRO` names one of the user's headers, so such
    // a solution gets a draft even though nothing in it has changed.
    if inlined.output == request.content() && !inlined.has_computed_include {
        return Ok(None);
    }
    if request.is_too_large(&inlined.output) {
        inlined = Inliner::run(request, LibraryStyle::Minified)?;
    }
    Ok(Some(inlined.output.into()))
}

/// The kinds of file that are copied into a bundle.
#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Solution,
    Header,
    /// A header that is wholly within an include guard, which is its first `#ifndef`.
    GuardedHeader,
}

/// Copies a solution line by line, and goes into each of the user's headers that it includes.
struct Inliner<'a> {
    search: HeaderSearch<'a>,
    conditions: Conditions,
    /// The headers that are being copied at present.
    include_stack: IncludeStack,
    style: LibraryStyle,
    /// The copies made so far of each header that has a guard or `#pragma once`. A copy is recorded
    /// as the list of the uncertain branches that enclose it.
    copies: HashMap<PathBuf, Vec<Vec<BranchId>>>,
    /// Whether some `#include` takes its file's name from a macro.
    has_computed_include: bool,
    output: Vec<u8>,
}

impl<'a> Inliner<'a> {
    /// Copies the request's solution, and returns the inliner with its `output` complete.
    fn run(request: &'a BundleRequest, style: LibraryStyle) -> Result<Self> {
        let source = request.link.source;
        let local_flags = local_flags(request);
        let root = &request.link.builder.root;
        let judge_flags = Mentions::in_words(root, request.setup.flags.clone());
        let mut inliner = Self {
            search: HeaderSearch::new(root, source, &local_flags, request.setup),
            conditions: Conditions::new(macros_on_judge(&local_flags, &judge_flags)),
            include_stack: IncludeStack::new(&request.link),
            style,
            copies: HashMap::new(),
            has_computed_include: false,
            output: Vec::new(),
        };
        inliner.copy_file(&source.path, &lines::split(request.content()), FileKind::Solution)?;
        Ok(inliner)
    }

    /// Copies the `lines` of the file at `path` to the output, with its headers inlined.
    fn copy_file(&mut self, path: &Path, lines: &[Line], kind: FileKind) -> Result<()> {
        let mut is_before_guard = kind == FileKind::GuardedHeader;
        for line in lines {
            match line.directive() {
                // This line would draw a warning in the main file. `include` does its job instead.
                Some(("pragma", "once")) if kind != FileKind::Solution => {}
                Some(("include", argument)) if !self.conditions.is_excluded() => {
                    self.has_computed_include |= !argument.starts_with(['"', '<']);
                    match self.search.find(path, argument) {
                        Some(header) => self.include(&header, &Place::line(path, line.number))?,
                        None => self.copy_line(line, kind),
                    }
                }
                Some((name, argument)) => {
                    let resolved = self.resolve_has_include(path, argument);
                    self.conditions.follow(name, &resolved);
                    if is_before_guard && name == "ifndef" {
                        self.conditions.assume_taken();
                        is_before_guard = false;
                    }
                    if resolved == argument {
                        self.copy_line(line, kind);
                    } else {
                        self.output.extend(format!("#{name} {resolved}\n").bytes());
                    }
                }
                None => self.copy_line(line, kind),
            }
        }
        Ok(())
    }

    fn copy_line(&mut self, line: &Line, kind: FileKind) {
        if kind == FileKind::Solution || self.style == LibraryStyle::AsWritten {
            self.output.extend(line.text);
        } else if !line.code.is_empty() {
            self.output.extend(&line.code);
            self.output.push(b'\n');
        }
    }

    /// Replaces `__has_include(HEADER)` with `1` wherever the header is one of the user's. The test
    /// would be false on the judge, although the header's text is in the bundle.
    fn resolve_has_include(&self, including_file: &Path, condition: &str) -> String {
        const OPERATOR: &str = "__has_include";
        let mut parts = condition.split(OPERATOR);
        let mut resolved = parts.next().unwrap_or_default().to_owned();
        for after_operator in parts {
            if let Some(after_bracket) = after_operator.trim_start().strip_prefix('(')
                && let Some((header, rest)) = after_bracket.split_once(')')
                && self.search.find(including_file, header.trim()).is_some()
            {
                resolved += "1";
                resolved += rest;
            } else {
                resolved += OPERATOR;
                resolved += after_operator;
            }
        }
        resolved
    }

    /// Copies a header in place of the `#include` at `place`, unless an earlier copy will serve.
    fn include(&mut self, header: &Path, place: &Place) -> Result<()> {
        let real_path = header.canonicalize().at(header)?;
        let branches = self.conditions.uncertain_branches();
        let earlier_copies = self.copies.get(&real_path).map(Vec::as_slice).unwrap_or_default();
        // An earlier copy serves if the judge is sure to compile it whenever it gets this far. That
        // is so if every uncertain branch around that copy is still open.
        if earlier_copies.iter().any(|around_copy| branches.starts_with(around_copy)) {
            return Ok(());
        }
        let may_have_other_copies = !earlier_copies.is_empty() || !branches.is_empty();

        let content = self.include_stack.enter(header, place)?;
        let lines = lines::split(&content);
        let has_pragma_once = lines.iter().any(Line::is_pragma_once);
        let has_guard = lines::has_guard(&lines);
        if has_pragma_once || has_guard {
            self.copies.entry(real_path).or_default().push(branches);
        }
        if self.style == LibraryStyle::Minified {
            self.copy_licence_notice(&lines);
        }

        // `#pragma once` has no effect within one file, so copies that may both be compiled are
        // given a guard.
        let needs_guard = has_pragma_once && !has_guard && may_have_other_copies;
        if needs_guard {
            let name = format!("INLINED_{}", Digest::of_bytes(&content));
            self.output.extend(format!("#ifndef {name}\n#define {name}\n").bytes());
        }
        let kind = if has_guard { FileKind::GuardedHeader } else { FileKind::Header };
        self.copy_file(header, &lines, kind)?;
        if !self.output.is_empty() && !self.output.ends_with(b"\n") {
            self.output.push(b'\n');
        }
        if needs_guard {
            self.output.extend(b"#endif\n");
        }
        self.include_stack.leave();
        Ok(())
    }

    /// Copies the licence notice in the comments above a header's code, if it has one. The headers
    /// of one library often share a notice, which is then copied only once.
    fn copy_licence_notice(&mut self, lines: &[Line]) {
        let mut comments = Vec::new();
        for line in lines {
            if line.code.is_empty() {
                comments.extend_from_slice(line.text);
            } else if line.directive().is_none() {
                break;
            }
        }
        let Some(notice) = licence::in_comments(&text_of(comments)) else { return };
        let comment = licence::as_comment(&notice, "//");
        if memchr::memmem::find(&self.output, comment.as_bytes()).is_none() {
            self.output.extend(comment.bytes());
        }
    }
}

/// The words of the command that compiles the solution on this machine.
fn local_flags(request: &BundleRequest) -> Mentions {
    let language = request.link.language;
    let source_folder = request.link.source.folder().to_string_lossy();
    let words = language.compile.iter().chain(&language.local);
    let words = words.map(|word| word.replace("{source_folder}", &source_folder));
    Mentions::in_words(&request.link.builder.root, words)
}

/// Works out which macros the judge's compiler starts with. It has those that its own flags define.
/// It lacks those that only the local flags define, and it lacks `LOCAL`.
fn macros_on_judge(local_flags: &Mentions, judge_flags: &Mentions) -> KnownMacros {
    let macro_name = |definition: &str| definition.split('=').next().unwrap_or_default().to_owned();
    let mut is_defined = KnownMacros::new();
    is_defined.insert("LOCAL".into(), false);
    for definition in local_flags.values_of("-D") {
        is_defined.insert(macro_name(definition), false);
    }
    for definition in judge_flags.values_of("-D") {
        is_defined.insert(macro_name(definition), true);
    }
    is_defined
}
