//! A solution, with the libraries that it turns out to need.

use std::collections::BTreeMap;

use anyhow::Result;

use super::conditions::Conditions;
use super::editions::{Upgrade, Warning};
use super::files::CrateReader;
use super::literals::CargoVariables;
use super::tokens::{CrateId, Token};
use super::tree::{Extern, Tree};
use super::usage::{Granularity, Usage};
use super::{calls, inner_macros, procedural};
use crate::bundle::BundleRequest;
use crate::compile::IncludeStack;
use crate::compile::family::rust::crates::{self, Crates};
use crate::compile::family::rust::graph::{Dependencies, Graph};
use crate::message::Diagnostic;

/// The standard crates, each with the one that the bundle uses for it. `std` has all that `alloc`
/// has, and needs no declaration in the root.
const STANDARD_CRATES: [(&str, &str); 3] = [("std", "std"), ("core", "core"), ("alloc", "std")];

/// The code that has been read so far. A library is only read once kept code leads to it.
pub struct Program<'a> {
    request: &'a BundleRequest<'a>,
    crates: Option<&'a Crates>,
    /// All the libraries that the workspace has, whether they have been read or not.
    pub graph: &'a Graph,
    /// The edition that the bundle is compiled as.
    pub edition: String,
    /// The edition that the solution is written in.
    solution_edition: String,
    /// The lines of older code that mean something else in the bundle's edition, if they are kept.
    pub unfixed: Vec<Warning>,
    pub tree: Tree,
    include_stack: IncludeStack,
}

impl<'a> Program<'a> {
    /// Reads the solution, whose file holds `text`, and its modules.
    pub fn read(
        request: &'a BundleRequest,
        crates: Option<&'a Crates>,
        text: &str,
    ) -> Result<Self> {
        static NO_LIBRARIES: Graph = Graph { libraries: Vec::new(), direct: BTreeMap::new() };
        let mut program = Self {
            request,
            crates,
            graph: crates.map_or(&NO_LIBRARIES, |crates| &crates.graph),
            edition: crates::edition(&request.link)?,
            solution_edition: crates::own_edition(&request.link)?,
            unfixed: Vec::new(),
            tree: Tree::default(),
            include_stack: IncludeStack::new(&request.link),
        };
        let mut upgrade = Upgrade::default();
        if program.solution_edition < program.edition {
            upgrade = Upgrade::of_solution(request, &program.solution_edition, &program.edition)?;
        }
        program.unfixed = upgrade.unfixed;
        let mut reader = CrateReader {
            crate_id: CrateId::Solution,
            conditions: program.conditions(CrateId::Solution),
            variables: CargoVariables::default(),
            upgraded_files: upgrade.files,
            include_stack: &mut program.include_stack,
        };
        let whole = reader.read_solution(&request.link.source.path, text)?;
        program.add_crate(CrateId::Solution, whole, &program.graph.direct);
        Ok(program)
    }

    /// Finds what the solution needs. Whenever that leads to libraries that have not been read, it
    /// reads them and starts again.
    pub fn find_usage(&mut self, granularity: Granularity) -> Result<Usage> {
        loop {
            let usage = Usage::of(&self.tree, granularity);
            if usage.unread_libraries.is_empty() {
                return Ok(usage);
            }
            for index in usage.unread_libraries {
                self.read_library(index)?;
            }
        }
    }

    fn read_library(&mut self, index: usize) -> Result<()> {
        let crate_id = CrateId::Library(index);
        let library = &self.graph.libraries[index];
        if let Some(errors) = self.graph.errors_of(index) {
            let cause = format!("the library `{}` does not compile", library.package);
            return Err(Diagnostic::new(cause).details(errors).into());
        }
        if library.is_procedural_macro {
            let stubs = procedural::stubs(library)?;
            self.add_crate(crate_id, stubs, &Dependencies::new());
            return Ok(());
        }
        let upgrade = match self.crates {
            Some(crates) if self.is_on_older_edition(index) => {
                Upgrade::of_library(&self.request.link, crates, library, &self.edition)?
            }
            _ => Upgrade::default(),
        };
        self.unfixed.extend(upgrade.unfixed);
        self.include_stack.allow_download(&library.folder);
        let mut reader = CrateReader {
            crate_id,
            conditions: self.conditions(crate_id),
            variables: CargoVariables::of(library),
            upgraded_files: upgrade.files,
            include_stack: &mut self.include_stack,
        };
        let whole =
            reader.read_library(&library.root_file, self.tree.code_of(CrateId::Solution))?;
        let whole = inner_macros::qualify_in_module(&whole, crate_id);
        self.add_crate(crate_id, whole, &library.dependencies);
        Ok(())
    }

    fn add_crate(&mut self, id: CrateId, whole: Token, dependencies: &Dependencies) {
        let mut externs = BTreeMap::new();
        for (name, on_judge) in STANDARD_CRATES {
            externs.insert(name.into(), Extern::OnJudge(on_judge.into()));
        }
        for (name, &index) in dependencies {
            let library = &self.graph.libraries[index];
            let target = if self.request.setup.has(&library.package, library.is_published) {
                Extern::OnJudge(library.name.clone())
            } else {
                Extern::Inlined(CrateId::Library(index))
            };
            externs.insert(name.clone(), target);
        }
        self.tree.add_crate(id, whole, externs);
        calls::expand_all(&mut self.tree, |id| conditions_of(self.graph, id));
    }

    /// Returns the `cfg` options that are set for a crate.
    pub fn conditions(&self, id: CrateId) -> Conditions<'a> {
        conditions_of(self.graph, id)
    }

    /// Whether a library is on an older edition than the bundle, so that it is upgraded.
    pub fn is_on_older_edition(&self, index: usize) -> bool {
        self.graph.libraries[index].edition < self.edition
    }

    /// Returns the edition that a crate's code is written in.
    pub fn edition_of(&self, id: CrateId) -> &str {
        let Some(index) = id.library() else { return &self.solution_edition };
        let library = &self.graph.libraries[index];
        // The stubs of procedural macros are written for the bundle.
        if library.is_procedural_macro { &self.edition } else { &library.edition }
    }
}

fn conditions_of(graph: &Graph, id: CrateId) -> Conditions<'_> {
    match id {
        CrateId::Solution => Conditions(&[]),
        CrateId::Library(index) => Conditions(&graph.libraries[index].conditions),
    }
}
