//! Copies a solution line by line, and goes into each of the user's headers that it includes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::conditions::Conditions;
use super::expansion::{Expansion, ObeyedInclude, VisitId};
use super::expression::Truth;
use super::guards::Guards;
use super::lines::{self, Line};
use super::search::header_name;
use super::writer::{Places, Writer};
use super::{Solution, include_level};
use crate::bundle::LibraryStyle;
use crate::cache::Digest;
use crate::compile::{IncludeStack, paths};
use crate::message::{At, Place, fault_at, lossy_path, path_text};

/// How often a header is copied only because the judge's compiler may want it. Each uncertain
/// `#if` on the way to a header can double its copies.
const MOST_SPARE_COPIES: usize = 16;
/// The byte order marks of UTF-16.
const UTF_16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

/// The choices that decide the text of a bundle.
#[derive(Clone, Copy)]
pub struct Plan {
    pub scope: Scope,
    pub style: LibraryStyle,
    pub places: Places,
}

/// Which `#include` lines are replaced with a copy of their header.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Those at which the judge's compiler may read the header, whichever compiler that is.
    AnyCompiler,
    /// Those at which this machine's compiler read the header, when it had the judge's flags.
    ThisCompiler,
}

/// Makes the bundle of a solution. `expansion` is what the preprocessor made of its sources.
pub fn inline(solution: &Solution, expansion: Option<&Expansion>, plan: Plan) -> Result<Vec<u8>> {
    let mut inliner = Inliner {
        solution,
        expansion,
        plan,
        conditions: solution.conditions.clone(),
        include_stack: IncludeStack::new(&solution.request.link),
        copied: HashMap::new(),
        uses_level_stand_in: false,
        writer: Writer::new(plan.places),
    };
    let path = solution.path();
    let visit = expansion.map(|_| VisitId::SOURCE);
    inliner.copy_file(&File {
        path,
        name: inliner.name_of(path, visit),
        lines: &solution.lines,
        visit,
        guards: &Guards::default(),
        style: LibraryStyle::AsWritten,
        drops_dead_code: has_level_condition(&solution.lines)
            || solution.lines.iter().any(Line::includes_own_file),
    })?;
    Ok(inliner.writer.finish())
}

struct Inliner<'a> {
    solution: &'a Solution<'a>,
    expansion: Option<&'a Expansion>,
    plan: Plan,
    conditions: Conditions,
    /// The headers that are being copied at present.
    include_stack: IncludeStack,
    /// The headers that have been copied, by their real paths.
    copied: HashMap<PathBuf, Copied>,
    /// Whether a `#define` has been given [`include_level::STAND_IN`].
    uses_level_stand_in: bool,
    writer: Writer,
}

/// A file that is being copied.
struct File<'a> {
    path: &'a Path,
    /// The value of `__FILE__` in it.
    name: String,
    lines: &'a [Line<'a>],
    /// The preprocessor's reading of the file at this place, if it read the file here.
    visit: Option<VisitId>,
    guards: &'a Guards,
    style: LibraryStyle,
    /// Whether to leave out the branches that the judge is sure to skip. They hold a header's own
    /// test, or what another copy of the file already has.
    drops_dead_code: bool,
}

/// What is known of a header that has been copied.
struct Copied {
    /// How many other headers were copied before its first copy.
    number: usize,
    /// The macro of the guard that encloses the whole header, if it has one.
    guard: Option<String>,
    /// How many of the copies are at places where this machine's compiler did not read the header.
    spare_copies: usize,
}

impl<'a> Inliner<'a> {
    /// Copies a file to the bundle, with its headers inlined.
    fn copy_file(&mut self, file: &File) -> Result<()> {
        for line in file.lines {
            if line.is_pragma_once() && self.level() > 0 {
                // This line would draw a warning in the main file. `include` does its job instead.
            } else if let Some((directive, argument)) = line.include() {
                self.follow_include(file, line, directive, argument)?;
            } else {
                self.copy_line(file, line);
            }
        }
        Ok(())
    }

    /// The value of `__INCLUDE_LEVEL__` in the file that is being copied.
    fn level(&self) -> usize {
        self.include_stack.open.len()
    }

    /// Copies a line that inlines no header, and follows the directive that it may be.
    fn copy_line(&mut self, file: &File, line: &Line) {
        let code = self.resolve(file, line);
        let directive = lines::directive(&code);
        let is_dead = match directive {
            Some(("elif" | "elifdef" | "elifndef" | "else" | "endif", _)) => {
                self.conditions.is_whole_if_excluded()
            }
            _ => self.conditions.is_excluded(),
        };
        if let Some(guard) = file.guards.by_line.get(&line.number) {
            self.conditions.start_guard(guard);
        } else if let Some((name, argument)) = directive {
            self.conditions.follow(name, argument);
        }

        if is_dead && file.drops_dead_code && self.plan.scope == Scope::AnyCompiler {
            return;
        }
        if code == line.code {
            self.writer.copy(&file.name, line, file.style);
        } else {
            self.writer.rewrite(&file.name, line, &code);
        }
    }

    /// A line's code, with a value in place of each part whose value would change in the bundle.
    fn resolve(&mut self, file: &File, line: &Line) -> Vec<u8> {
        let mut code = line.code.clone();
        let directive = line.directive().map(|(name, _)| name);
        if directive.is_some() {
            code = self.solution.search.resolve_has_include(file.path, &code);
        }
        if !line.mentions(include_level::BUILT_IN) {
            return code;
        }
        if directive != Some("define") {
            return include_level::replace(&code, &self.level().to_string());
        }
        self.uses_level_stand_in = true;
        self.update_level_stand_in();
        include_level::replace(&code, include_level::STAND_IN)
    }

    fn update_level_stand_in(&mut self) {
        if self.uses_level_stand_in {
            self.writer.add(&include_level::set_stand_in(self.level()));
        }
    }

    /// Replaces an `#include` with its header, or drops it, or leaves it for the judge's compiler.
    fn follow_include(
        &mut self,
        file: &File,
        line: &Line,
        directive: &str,
        argument: &str,
    ) -> Result<()> {
        let obeyed = self.obeyed_include(file, line);
        let is_reached = match self.plan.scope {
            Scope::AnyCompiler => !self.conditions.is_excluded(),
            Scope::ThisCompiler => obeyed.is_some(),
        };
        let header = self.solution.header_for(file.path, directive, argument, obeyed);
        let (true, Some(header)) = (is_reached, header) else {
            self.copy_line(file, line);
            return Ok(());
        };

        let place = Place::line(file.path, line.number);
        if header_name(argument).is_none()
            && let Some(name) = self.conditions.doubtful_macro_in(argument)
        {
            let cause = format!("the header depends on `{name}`, which may differ on the judge");
            let help = format!("put a plain `#include \"…\"` in each branch that defines `{name}`");
            return Err(fault_at(place, cause, help));
        }
        let visit = obeyed.and_then(|include| include.visit);
        let real_path = header.canonicalize().at(&header)?;
        let is_needed = match self.plan.scope {
            Scope::AnyCompiler => !self.has_copy_that_serves(&real_path),
            Scope::ThisCompiler => visit.is_some(),
        };
        if is_needed {
            self.include(&header, real_path, visit, &place)?;
        }
        Ok(())
    }

    fn obeyed_include(&self, file: &File, line: &Line) -> Option<&'a ObeyedInclude> {
        self.expansion?.include_at(file.visit?, line)
    }

    /// Whether the judge's compiler is sure to skip the whole of a header that it has read before.
    fn has_copy_that_serves(&self, real_path: &Path) -> bool {
        let Some(copied) = self.copied.get(real_path) else { return false };
        let is_set = |name: &str| self.conditions.is_defined(name) == Truth::True;
        is_set(&pragma_once_guard(real_path)) || copied.guard.as_deref().is_some_and(is_set)
    }

    /// Copies a header in place of the `#include` at `place`.
    fn include(
        &mut self,
        header: &Path,
        real_path: PathBuf,
        visit: Option<VisitId>,
        place: &Place,
    ) -> Result<()> {
        let content = self.include_stack.enter(header, place)?;
        if UTF_16_MARKS.iter().any(|mark| content.starts_with(mark)) {
            let cause = format!("{} is in UTF-16, which compilers do not read", path_text(header));
            return Err(fault_at(place.clone(), cause, "save it as UTF-8"));
        }
        let lines = lines::split(&content);
        let guards = Guards::of(&lines);
        let is_solution = real_path == self.solution.real_path;
        let is_repeat = is_solution || self.copied.contains_key(&real_path);
        let number = self.record_copy(real_path.clone(), &guards, visit, place)?;

        let style = if is_solution { LibraryStyle::AsWritten } else { self.plan.style };
        if style == LibraryStyle::Minified {
            self.writer.copy_licence_notice(&lines);
        }
        let file = File {
            path: header,
            name: self.name_of(header, visit),
            lines: &lines,
            visit,
            guards: &guards,
            style,
            drops_dead_code: is_repeat || has_level_condition(&lines),
        };
        // `#pragma once` has no effect within one file, so copies that may both be compiled are
        // given a guard.
        let may_have_other_copies = is_repeat || self.conditions.is_uncertain();
        if guards.has_pragma_once && may_have_other_copies && self.plan.scope == Scope::AnyCompiler
        {
            // Two headers with the same text may include different files, so the number is needed.
            let name = format!("INLINED_{number}_{}", Digest::of_bytes(&content));
            self.writer.add(&format!("#ifndef {name}\n#define {name}\n"));
            self.copy_header(&file, &real_path)?;
            self.writer.add("#endif\n");
        } else {
            self.copy_header(&file, &real_path)?;
        }
        self.include_stack.leave();
        self.update_level_stand_in();
        Ok(())
    }

    fn copy_header(&mut self, header: &File, real_path: &Path) -> Result<()> {
        if header.guards.has_pragma_once {
            let guard = pragma_once_guard(real_path);
            self.conditions.start_guard(&guard);
            self.conditions.set_macro(&guard, Some(""));
        }
        self.update_level_stand_in();
        self.copy_file(header)?;
        self.writer.end_file();
        if header.guards.has_pragma_once {
            self.conditions.end_if();
        }
        Ok(())
    }

    /// Records that a header is being copied, and returns its number. Fails if its copies are
    /// multiplying.
    fn record_copy(
        &mut self,
        real_path: PathBuf,
        guards: &Guards,
        visit: Option<VisitId>,
        place: &Place,
    ) -> Result<usize> {
        let number = self.copied.len();
        let first_copy = || Copied { number, guard: guards.of_whole_file.clone(), spare_copies: 0 };
        let copied = self.copied.entry(real_path).or_insert_with(first_copy);
        if visit.is_none() && self.expansion.is_some() {
            copied.spare_copies += 1;
        }
        if copied.spare_copies > MOST_SPARE_COPIES {
            let cause = format!("this header would be inlined over {MOST_SPARE_COPIES} times");
            return Err(fault_at(place.clone(), cause, "include it once, outside any `#if`"));
        }
        Ok(copied.number)
    }

    /// The value of `__FILE__` in the file at `path`.
    fn name_of(&self, path: &Path, visit: Option<VisitId>) -> String {
        if let Some((expansion, visit)) = self.expansion.zip(visit) {
            return expansion.file_name(visit).to_owned();
        }
        let root = &self.solution.request.link.builder.root;
        let name = lossy_path(paths::from_root(root, path));
        format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
    }
}

/// `#pragma once` is followed as if it were a guard with this macro, which no code can name.
fn pragma_once_guard(real_path: &Path) -> String {
    format!("once {}", path_text(real_path))
}

/// Whether one of a file's conditions asks if the file is being included.
fn has_level_condition(lines: &[Line]) -> bool {
    let is_condition = |line: &&Line| matches!(line.directive(), Some(("if" | "elif", _)));
    lines.iter().filter(is_condition).any(|line| line.mentions(include_level::BUILT_IN))
}
