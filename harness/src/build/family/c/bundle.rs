//! Inlines `#include "…"` in C and C++. Conditions are left for the judge's compiler to decide.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::bundle::Trail;
use crate::message::Place;
use crate::source::Source;

const LONGEST_RAW_TAG: usize = 16;

pub fn bundle(source: &Source, content: &[u8]) -> Result<Vec<u8>> {
    let Source { path, language, .. } = source;
    let flags: Vec<_> = language.compile.iter().chain(&language.local).collect();
    let search_folders = flags.iter().enumerate().filter_map(|(index, flag)| {
        let attached = flag.strip_prefix("-I").or(flag.strip_prefix("-iquote"))?;
        Some(PathBuf::from(if attached.is_empty() { flags.get(index + 1)? } else { attached }))
    });
    let mut inliner = Inliner {
        search_folders: search_folders.collect(),
        trail: Trail::new(source),
        ..Inliner::default()
    };
    inliner.inline(path, content, false, false)?;
    Ok(inliner.output)
}

#[derive(Default)]
struct Inliner {
    search_folders: Vec<PathBuf>,
    trail: Trail,
    /// For each header that is meant to be read once: whether it is sure to have been.
    seen: HashMap<PathBuf, bool>,
    output: Vec<u8>,
}

impl Inliner {
    fn inline(
        &mut self,
        path: &Path,
        content: &[u8],
        is_conditional: bool,
        is_guarded: bool,
    ) -> Result<()> {
        let mut depth = 0;
        for (number, line) in (1..).zip(lines(content)) {
            match line.directive() {
                Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
                Some(("endif", _)) => depth -= 1,
                Some(("pragma", "once")) if !self.trail.open.is_empty() => continue,
                Some(("include", argument)) => {
                    if let Some(header) = self.find(path, argument) {
                        let is_conditional = is_conditional || depth > i32::from(is_guarded);
                        self.include(&header, &Place::line(path, number), is_conditional)?;
                        self.output.extend(line.opened_comment);
                        continue;
                    }
                }
                _ => {}
            }
            self.output.extend(line.text);
        }
        Ok(())
    }

    /// A header that is not found is the compiler's, as in `#include "bits/stdc++.h"`.
    fn find(&self, from: &Path, argument: &str) -> Option<PathBuf> {
        let beside = from.parent().filter(|_| argument.starts_with('"'));
        let name = argument.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        let folders = beside.into_iter().chain(self.search_folders.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).find(|header| header.is_file())
    }

    fn include(&mut self, header: &Path, place: &Place, is_conditional: bool) -> Result<()> {
        let identity = header.canonicalize()?;
        let seen = self.seen.get(&identity).copied();
        if seen == Some(true) || seen.is_some() && self.trail.open.contains(&identity) {
            return Ok(());
        }
        let content = self.trail.enter(header, place)?;
        let lines = lines(&content);
        let has_pragma = lines.iter().any(|line| line.directive() == Some(("pragma", "once")));
        let is_guarded = has_guard(&lines);
        if has_pragma || is_guarded {
            self.seen.insert(identity.clone(), !is_conditional);
        }
        // `#pragma once` means nothing once inlined, so copies that may both be compiled get a guard.
        let needs_guard = has_pragma && (is_conditional || seen.is_some());
        if needs_guard {
            let name = format!("INLINED_{}", crate::cache::Digest::of_bytes(&content));
            self.output.extend(format!("#ifndef {name}\n#define {name}\n").bytes());
        }
        self.inline(header, &content, is_conditional, is_guarded)?;
        if !self.output.ends_with(b"\n") {
            self.output.push(b'\n');
        }
        if needs_guard {
            self.output.extend(b"#endif\n");
        }
        self.trail.leave();
        Ok(())
    }
}

/// Whether all of the code is inside one `#ifndef X` that starts with `#define X`.
fn has_guard(lines: &[Line]) -> bool {
    let code: Vec<_> =
        lines.iter().filter(|line| !line.code.trim().is_empty()).map(Line::directive).collect();
    let [Some(("ifndef", tested)), Some(("define", defined)), inside @ .., Some(("endif", _))] =
        &code[..]
    else {
        return false;
    };
    let mut depth = 0;
    defined.split_whitespace().next() == Some(tested)
        && inside.iter().flatten().all(|(name, _)| {
            depth += i32::from(name.starts_with("if")) - i32::from(*name == "endif");
            depth > 0 || depth == 0 && !name.starts_with("el")
        })
}

struct Line<'a> {
    text: &'a [u8],
    /// Without comments and raw strings.
    code: String,
    /// The start of a `/*` comment that goes on past this line.
    opened_comment: &'a [u8],
}

impl Line<'_> {
    fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.trim().strip_prefix('#')?.trim_start();
        let (name, argument) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(rest.len()),
        );
        Some((name, argument.trim()))
    }
}

fn lines(content: &[u8]) -> Vec<Line<'_>> {
    // What ends the comment or raw string that is open.
    let mut closer: Option<Vec<u8>> = None;
    let mut lines = Vec::new();
    for text in content.split_inclusive(|&byte| byte == b'\n') {
        let (mut rest, mut code, mut opened_comment) =
            (text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), Vec::new(), &[][..]);
        while !rest.is_empty() {
            let length = match (&closer, rest) {
                (Some(end), _) => match memchr::memmem::find(rest, end) {
                    Some(at) => {
                        opened_comment = &[];
                        at + closer.take().unwrap_or_default().len()
                    }
                    None => rest.len(),
                },
                (None, [b'/', b'/', ..]) => rest.len(),
                (None, [b'/', b'*', ..]) => {
                    (closer, opened_comment) = (Some(b"*/".into()), rest);
                    2
                }
                (None, [b'R', b'"', after @ ..])
                    if let Some(length) =
                        after.iter().take(LONGEST_RAW_TAG + 1).position(|&byte| byte == b'(') =>
                {
                    closer = Some([b")", &after[..length], b"\""].concat());
                    code.push(b'R');
                    length + 3
                }
                (None, _) => {
                    let length = literal_length(rest, code.last().is_some_and(u8::is_ascii_digit));
                    code.extend(&rest[..length]);
                    length
                }
            };
            rest = &rest[length..];
        }
        lines.push(Line {
            text,
            code: String::from_utf8_lossy(&code).into_owned(),
            opened_comment,
        });
    }
    lines
}

/// The length of the string or character literal that starts here, or else 1. After a digit, `'`
/// only separates thousands.
fn literal_length(text: &[u8], follows_digit: bool) -> usize {
    let quote = text[0];
    let mut length = 1;
    if quote == b'"' || quote == b'\'' && !follows_digit {
        while let Some(&byte) = text.get(length) {
            length += if byte == b'\\' { 2 } else { 1 };
            if byte == quote {
                break;
            }
        }
    }
    length.min(text.len())
}
