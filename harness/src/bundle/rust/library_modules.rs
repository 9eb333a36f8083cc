//! Chooses the name of the module that each inlined library becomes.

use std::collections::BTreeMap;

use super::items::Keyword;
use super::names::{Namespace, Resolver};
use super::program::Program;
use super::tokens::{CrateId, TokenKind};
use super::tree::{Extern, NodeId};
use super::usage::Usage;

/// The name of each kept library's module, by the library's index in the graph of crates.
pub type LibraryModules = BTreeMap<usize, String>;

/// Gives each library the name that the solution uses for it. If that is taken, `_crate` is added.
pub fn choose(program: &Program, resolver: &Resolver, usage: &Usage) -> LibraryModules {
    let mut modules = LibraryModules::new();
    for index in program.tree.libraries() {
        let library = CrateId::Library(index);
        if !usage.kept.contains(&program.tree.root(library)) {
            continue;
        }
        let declared = program.graph.direct.iter().find(|&(_, &other)| other == index);
        let mut name = match declared {
            Some((name, _)) => name.clone(),
            None => program.graph.libraries[index].name.clone(),
        };
        while is_item_of_solution(resolver, &name, library)
            || is_other_crate(program, &name, library)
            || modules.values().any(|other| *other == name)
        {
            name += "_crate";
        }
        modules.insert(index, name);
    }
    modules
}

/// Whether the solution's root has something of this name, other than an `extern crate` of the
/// library itself.
fn is_item_of_solution(resolver: &Resolver, name: &str, library: CrateId) -> bool {
    let tree = resolver.tree;
    let solution = tree.root(CrateId::Solution);
    let word = tree.code_of(library).new_token(TokenKind::Word, name);
    let meaning = resolver.in_module(solution, &word, Namespace::Type, solution);

    let is_in_extern_crate = |&import: &NodeId| {
        tree[import].parent.is_some_and(|parent| tree[parent].has_keyword(Keyword::ExternCrate))
    };
    let only_declares_library =
        meaning.items == [tree.root(library)] && meaning.via.iter().all(is_in_extern_crate);
    meaning.is_certain() && !only_declares_library
}

/// Whether this is the name of one of the judge's crates, or the solution's name for another crate.
fn is_other_crate(program: &Program, name: &str, library: CrateId) -> bool {
    let crates = &program.tree.crates;
    let mut all_externs = crates.values().flat_map(|each| each.externs.values());
    let is_on_judge =
        all_externs.any(|target| matches!(target, Extern::OnJudge(other) if other == name));
    let in_solution = crates[&CrateId::Solution].externs.get(name);
    is_on_judge || in_solution.is_some_and(|target| *target != Extern::Inlined(library))
}
