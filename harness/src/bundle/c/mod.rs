//! Inlines the user's headers into C and C++.

mod conditions;
mod lines;
mod search;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, licence};
use crate::cache::Digest;
use crate::compile::IncludeStack;
use crate::compile::inputs::mentions::Mentions;
use crate::message::{At, Place, text_of};
use conditions::Conditions;
use lines::Line;
use search::Search;

pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let whole = Inliner::run(request, false)?;
    Ok(if whole.output == request.content() && !whole.has_computed_include {
        None
    } else if request.setup.excess(&whole.output).is_some() {
        Some(Inliner::run(request, true)?.output.into())
    } else {
        Some(whole.output.into())
    })
}

struct Inliner<'a> {
    search: Search<'a>,
    conditions: Conditions,
    trail: IncludeStack,
    /// The headers lose their comments and indentation.
    is_squeezed: bool,
    /// For each header that is meant to be read once: the uncertain branches that it was inlined in.
    seen: HashMap<PathBuf, Vec<Vec<usize>>>,
    has_computed_include: bool,
    output: Vec<u8>,
}

impl<'a> Inliner<'a> {
    fn run(request: &'a BundleRequest, is_squeezed: bool) -> Result<Self> {
        let (source, language) = (request.link.source, request.link.language);
        let words = language.compile.iter().chain(&language.local);
        let folder = source.folder().to_string_lossy();
        let local = Mentions::in_words(words.map(|word| word.replace("{source_folder}", &folder)));
        let of_judge = Mentions::in_words(request.setup.flags.clone());
        let mut conditions = Conditions::default();
        let name = |definition: &str| definition.split('=').next().unwrap_or_default().to_owned();
        conditions
            .known
            .extend(local.values_of("-D").chain(["LOCAL"]).map(|own| (name(own), false)));
        conditions.known.extend(of_judge.values_of("-D").map(|theirs| (name(theirs), true)));
        let mut inliner = Self {
            search: Search::new(source, &local, request.setup),
            conditions,
            trail: IncludeStack::new(&request.link),
            is_squeezed,
            seen: HashMap::new(),
            has_computed_include: false,
            output: Vec::new(),
        };
        inliner.inline(&source.path, &lines::split(request.content()), false)?;
        Ok(inliner)
    }

    fn inline(&mut self, path: &Path, lines: &[Line], mut is_guard_next: bool) -> Result<()> {
        let is_header = !self.trail.open.is_empty();
        for line in lines {
            let mut rewritten = None;
            match line.directive() {
                Some(("pragma", "once")) if is_header => continue,
                Some(("include", argument)) if !self.conditions.is_excluded() => {
                    self.has_computed_include |= !argument.starts_with(['"', '<']);
                    if let Some(header) = self.search.find(path, argument) {
                        self.include(&header, &Place::line(path, line.number))?;
                        continue;
                    }
                }
                Some((name, argument)) => {
                    let resolved = self.with_headers_found(path, argument);
                    self.conditions.follow(name, &resolved);
                    if name == "ifndef" && std::mem::take(&mut is_guard_next) {
                        self.conditions.assume_taken();
                    }
                    let is_changed = resolved != argument;
                    rewritten = is_changed.then(|| format!("#{name} {resolved}\n"));
                }
                None => {}
            }
            match rewritten {
                Some(text) => self.output.extend(text.bytes()),
                None if !is_header || !self.is_squeezed => self.output.extend(line.text),
                None if line.code.is_empty() => {}
                None => self.output.extend(line.code.iter().chain(b"\n")),
            }
        }
        Ok(())
    }

    /// `__has_include` would be false on the judge for a header that is now part of the file.
    fn with_headers_found(&self, from: &Path, condition: &str) -> String {
        let mut parts = condition.split("__has_include");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |done, part| {
            let call = part.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
            match call.filter(|(argument, _)| self.search.find(from, argument.trim()).is_some()) {
                Some((_, rest)) => format!("{done}1{rest}"),
                None => format!("{done}__has_include{part}"),
            }
        })
    }

    fn include(&mut self, header: &Path, place: &Place) -> Result<()> {
        let (identity, branches) = (header.canonicalize().at(header)?, self.conditions.uncertain());
        let earlier = self.seen.get(&identity).map_or(&[][..], Vec::as_slice);
        if earlier.iter().any(|outer| branches.starts_with(outer)) {
            return Ok(());
        }
        let is_repeated = !earlier.is_empty();
        let content = self.trail.enter(header, place)?;
        let lines = lines::split(&content);
        let has_pragma = lines.iter().any(|line| line.directive() == Some(("pragma", "once")));
        let is_guarded = lines::has_guard(&lines);
        // `#pragma once` means nothing once inlined, so copies that may both be compiled get a guard.
        let needs_guard = has_pragma && !is_guarded && (is_repeated || !branches.is_empty());
        if has_pragma || is_guarded {
            self.seen.entry(identity).or_default().push(branches);
        }
        if self.is_squeezed {
            self.keep_notice(&lines);
        }
        if needs_guard {
            let name = format!("INLINED_{}", Digest::of_bytes(&content));
            self.output.extend(format!("#ifndef {name}\n#define {name}\n").bytes());
        }
        self.inline(header, &lines, is_guarded)?;
        if !self.output.is_empty() && !self.output.ends_with(b"\n") {
            self.output.push(b'\n');
        }
        if needs_guard {
            self.output.extend(b"#endif\n");
        }
        self.trail.leave();
        Ok(())
    }

    fn keep_notice(&mut self, lines: &[Line]) {
        let top =
            lines.iter().take_while(|line| line.code.is_empty() || line.directive().is_some());
        let comments: Vec<_> =
            top.filter(|line| line.code.is_empty()).map(|line| line.text).collect();
        if let Some(notice) = licence::in_comments(&text_of(comments.concat())) {
            let notice = licence::as_comment(&notice, "//");
            if memchr::memmem::find(&self.output, notice.as_bytes()).is_none() {
                self.output.extend(notice.bytes());
            }
        }
    }
}
