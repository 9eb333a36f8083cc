//! A solution, with the libraries that it turns out to reach.

use std::collections::BTreeMap;

use anyhow::Result;

use super::conditions::Conditions;
use super::files::CrateReader;
use super::literals::CargoVariables;
use super::tokens::{self, CrateId, Token, TokenKind};
use super::tree::{Extern, Tree};
use super::usage::{Granularity, Usage};
use super::{calls, editions, items, obstacles};
use crate::bundle::BundleRequest;
use crate::compile::IncludeStack;
use crate::compile::family::rust::crates::{self, Crates};
use crate::compile::family::rust::graph::{Dependencies, Graph};
use crate::message::Diagnostic;

pub struct Program<'a> {
    request: &'a BundleRequest<'a>,
    crates: Option<&'a Crates>,
    pub graph: &'a Graph,
    /// What the one file is compiled as.
    pub edition: String,
    pub tree: Tree,
    include_stack: IncludeStack,
}

impl<'a> Program<'a> {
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
            tree: Tree::default(),
            include_stack: IncludeStack::new(&request.link),
        };
        let mut reader = CrateReader {
            crate_id: CrateId::Solution,
            conditions: Conditions(&[]),
            variables: CargoVariables::default(),
            upgraded_files: BTreeMap::new(),
            include_stack: &mut program.include_stack,
        };
        let whole = reader.read_solution(&request.link.source.path, text)?;
        program.add(CrateId::Solution, whole, &program.graph.direct);
        Ok(program)
    }

    /// Reads each library when kept code first leads to it.
    pub fn usage(&mut self, unit: Granularity) -> Result<Usage> {
        loop {
            let usage = Usage::of(&self.tree, unit);
            if usage.unread_libraries.is_empty() {
                return Ok(usage);
            }
            usage
                .unread_libraries
                .into_iter()
                .try_for_each(|library| self.read_library(library))?;
        }
    }

    fn read_library(&mut self, index: usize) -> Result<()> {
        let library = &self.graph.libraries[index];
        if let Some(errors) = self.graph.errors_of(index) {
            let cause = format!("the library `{}` does not compile", library.package);
            return Err(Diagnostic::new(cause).details(errors).into());
        }
        if library.is_procedural_macro {
            self.add(CrateId::Library(index), obstacles::stand_in(library)?, &Dependencies::new());
            return Ok(());
        }
        let upgraded_files = match self.crates.filter(|_| self.is_on_older_edition(index)) {
            Some(crates) => editions::upgrade(&self.request.link, crates, library, &self.edition)?,
            None => BTreeMap::new(),
        };
        self.include_stack.allow_download(&library.folder);
        let asked_at = self.tree[self.tree.crates[&CrateId::Solution].root].tokens[0].clone();
        let mut reader = CrateReader {
            crate_id: CrateId::Library(index),
            conditions: Conditions(&library.conditions),
            variables: CargoVariables::of(library),
            upgraded_files,
            include_stack: &mut self.include_stack,
        };
        let whole = reader.read_library(&library.root_file, &asked_at)?;
        self.add(
            CrateId::Library(index),
            with_inner_macros_named(&whole, index),
            &library.dependencies,
        );
        Ok(())
    }

    fn add(&mut self, id: CrateId, whole: Token, dependencies: &Dependencies) {
        // `std` has all that `alloc` has, and needs no declaration in the root.
        let standard = [("std", "std"), ("core", "core"), ("alloc", "std")];
        let standard = standard.map(|(name, real)| (name.into(), Extern::OnJudge(real.into())));
        let declared = dependencies.iter().map(|(name, &index)| {
            let library = &self.graph.libraries[index];
            let target = match self.request.setup.has(&library.package, library.is_published) {
                true => Extern::OnJudge(library.name.clone()),
                false => Extern::Inlined(CrateId::Library(index)),
            };
            (name.clone(), target)
        });
        self.tree.add_crate(id, whole, standard.into_iter().chain(declared).collect());
        let graph = self.graph;
        calls::expand_all(&mut self.tree, |id| conditions(graph, id));
    }

    pub fn conditions(&self, id: CrateId) -> Conditions<'a> {
        conditions(self.graph, id)
    }

    pub fn is_on_older_edition(&self, library: usize) -> bool {
        self.graph.libraries[library].edition < self.edition
    }
}

fn conditions(graph: &Graph, id: CrateId) -> Conditions<'_> {
    Conditions(id.library().map_or(&[], |library| &graph.libraries[library].conditions))
}

/// Under `#[macro_export(local_inner_macros)]`, `m!` is short for `$crate::m!`.
fn with_inner_macros_named(module: &Token, library: usize) -> Token {
    let in_item = |item: &[Token]| {
        let is_short = items::attributes(item)
            .flat_map(tokens::all_suffixes)
            .any(|tail| tail[0].is("local_inner_macros"));
        let is_module =
            items::ItemHead::parse(item).is_some_and(|head| head.keyword == items::Keyword::Mod);
        let each = item.iter().map(|token| match token.is("{") {
            true if is_short => with_calls_named(token, library),
            true if is_module => with_inner_macros_named(token, library),
            _ => token.clone(),
        });
        each.collect::<Vec<_>>()
    };
    module.with_inner(items::split(module.inner()).flat_map(in_item).collect())
}

fn with_calls_named(group: &Token, library: usize) -> Token {
    let (tokens, mut done) = (group.inner(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let is_whole = super::paths::Path::starting_at(tokens, index).is_some();
        if is_whole && items::macro_call_length(&tokens[index..]) == Some(3) {
            let root = token
                .new_token(TokenKind::DollarCrate(CrateId::Library(library)), "$crate")
                .with_before(&token.before);
            done.extend([
                root,
                token.new_token(TokenKind::Punctuation, "::"),
                token.clone().with_before(""),
            ]);
        } else {
            done.push(if token.is_group() {
                with_calls_named(token, library)
            } else {
                token.clone()
            });
        }
    }
    group.with_inner(done)
}
