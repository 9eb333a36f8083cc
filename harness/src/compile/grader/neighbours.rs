//! Finds a grader's own modules, in a language that is built from copies.
//!
//! A file or a folder beside the grader is copied if the grader, the solution or another such
//! module mentions its name. That is often too much, but no copy is given to the compiler, which
//! finds for itself those that it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{check_links, is_main, read_module};
use crate::compile::family::{self, Module, Role, SourceRequest};
use crate::compile::inputs::libraries::{is_source, words};
use crate::compile::inputs::{self, mentions};
use crate::files::entries;
use crate::message::path_text;
use crate::source::{Grader, Neighbours};
use crate::workspace::layout::looks_like_case;

/// What stands beside one grader.
pub struct Neighbourhood<'a> {
    request: &'a SourceRequest<'a>,
    grader: &'a Grader,
    /// The sources and the folders there, by their names without an extension.
    by_name: BTreeMap<String, Vec<PathBuf>>,
}

impl<'a> Neighbourhood<'a> {
    pub fn of(request: &'a SourceRequest<'a>, grader: &'a Grader) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        if grader.neighbours != Neighbours::Unused {
            for path in entries(&grader.folder) {
                let is_other = path != request.source.path && !is_main(&path, request.language);
                if is_other && (is_source(&path, request.language) || path.is_dir()) {
                    let name = path.file_prefix().unwrap_or_default().to_string_lossy();
                    by_name.entry(name.into_owned()).or_default().push(path);
                }
            }
        }
        Self { request, grader, by_name }
    }

    /// Reads the module with this name, or all the modules of the package with this name.
    pub fn read(&self, name: &str) -> Result<Vec<Module>> {
        let is_code = |file: &Path| is_source(file, self.request.language);
        let mut files = Vec::new();
        for top in self.by_name.get(name).into_iter().flatten() {
            files.extend(inputs::tree(top, is_code).unwrap_or_default());
        }
        self.read_files(files)
    }

    /// The modules that go with the grader's `listed` files and the solution, whose name is taken.
    pub fn used_by(&self, listed: &[Module], solution_name: &str) -> Result<Vec<Module>> {
        let mut seen = BTreeSet::from([solution_name.to_owned()]);
        let wanted = listed.iter().flat_map(|module| self.wanted_by_grader(module)).collect();
        let mut modules = self.follow(wanted, &mut seen)?;

        // In the sandbox, a solution must not get another solution by mentioning it.
        let is_confined = self.request.language.is_confined;
        if !is_confined || self.grader.neighbours == Neighbours::Modules {
            let wanted = self.request.sources.iter().flat_map(|text| self.mentioned_in(text));
            modules.extend(self.follow(wanted.collect(), &mut seen)?);
        }

        self.remove_other_solutions(listed, &mut modules);

        let mut data_files = BTreeSet::new();
        for module in listed.iter().chain(&modules) {
            data_files.extend(self.data_named_by(module));
        }
        modules.extend(self.read_files(Vec::from_iter(data_files))?);
        let originals = modules.iter().map(|module| module.original.clone());
        self.request.builder.note_files(self.request.source, originals);
        Ok(modules)
    }

    /// Removes the `modules` that could be run in place of a solution which declares its own name,
    /// as a class does. If the grader mentions no name of the solution's, any of them could be.
    fn remove_other_solutions(&self, listed: &[Module], modules: &mut Vec<Module>) {
        let layout = family::of(self.request.language).layout;
        let declared = layout.declared_names(&self.request.sources[0]);
        if declared.is_empty() {
            return;
        }
        let is_solutions =
            |name: &String| declared.contains(name) || self.grader.task_names.contains(name);
        modules.retain(|module| !layout.declared_names(&module.content).iter().any(is_solutions));

        let mentions_solution = |module: &Module| {
            let text = String::from_utf8_lossy(&module.content);
            words(&text).into_iter().any(|word| declared.iter().any(|name| name == word))
        };
        if !listed.iter().chain(&*modules).any(mentions_solution) {
            modules.clear();
        }
    }

    /// Reads the modules with the `wanted` names, and those that they want in turn.
    fn follow(&self, mut wanted: Vec<String>, seen: &mut BTreeSet<String>) -> Result<Vec<Module>> {
        let mut modules = Vec::new();
        while let Some(name) = wanted.pop() {
            if seen.insert(name.clone()) {
                for module in self.read(&name)? {
                    wanted.extend(self.wanted_by_grader(&module));
                    modules.push(module);
                }
            }
        }
        Ok(modules)
    }

    /// The names that one of the grader's files may use. It may even import the problem's checker.
    fn wanted_by_grader(&self, module: &Module) -> Vec<String> {
        let imports = family::of(self.request.language).layout.grader_imports(self.request, module);
        let mut names = self.mentioned_in(&module.content);
        names.extend(imports.into_iter().map(|import| import.name));
        names
    }

    /// The neighbours whose names are in a text, apart from those that are programs of their own.
    fn mentioned_in(&self, text: &[u8]) -> Vec<String> {
        let text = String::from_utf8_lossy(text);
        let mut names = words(&text);
        names.retain(|name| self.by_name.contains_key(*name) && !Grader::is_other_program(name));
        names.into_iter().map(String::from).collect()
    }

    /// The files that a module names by a path from its own folder, as in `include_str!`. A case or
    /// another source is never one of them.
    fn data_named_by(&self, module: &Module) -> Vec<PathBuf> {
        let mut files = Vec::new();
        if self.grader.neighbours == Neighbours::Unused {
            return files;
        }
        for literal in mentions::literals(&module.content) {
            let name = module.name.with_file_name(literal.trim_start_matches("./"));
            let is_below = name.is_relative() && !literal.contains("..");
            let is_data = name.extension().is_some()
                && !is_source(&name, self.request.language)
                && !looks_like_case(&path_text(&name));
            if is_below && is_data {
                files.push(self.grader.folder.join(name));
            }
        }
        files
    }

    fn read_files(&self, mut files: Vec<PathBuf>) -> Result<Vec<Module>> {
        files.retain(|file| file.is_file() && !self.grader.files.contains(file));
        files.sort();
        check_links(self.request, &files)?;
        files.iter().map(|file| read_module(self.request, self.grader, file, Role::Spare)).collect()
    }
}
