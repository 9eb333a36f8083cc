//! Finds the traits that are in scope in a module. Code can call a trait's methods without naming
//! the trait, so resolving its paths is not enough.

use std::collections::HashSet;

use super::names::{Namespace, Resolution, Resolver};
use super::tokens::Token;
use super::tree::{NodeId, NodeKind};

/// Returns all that may give methods to the code of a module: the traits that it sees, and its
/// imports from crates that have not been read, which may be traits. Those have no `items`.
pub fn in_scope(resolver: &Resolver, module: NodeId) -> Vec<Resolution> {
    let mut search = TraitSearch { resolver, visited: HashSet::from([module]) };
    search.in_module(module, module)
}

struct TraitSearch<'a> {
    resolver: &'a Resolver<'a>,
    /// The modules that have been searched, since glob imports can form a cycle.
    visited: HashSet<NodeId>,
}

impl TraitSearch<'_> {
    /// Returns the traits that a module declares or imports, and that the module `viewer` may see.
    fn in_module(&mut self, module: NodeId, viewer: NodeId) -> Vec<Resolution> {
        let tree = self.resolver.tree;
        let scope = &tree.scopes[&module];
        let mut traits = Vec::new();
        for &id in scope.names.values().flatten().chain(&scope.globs) {
            if !self.resolver.is_visible(id, viewer) {
                continue;
            }
            if tree[id].is_trait() {
                traits.push(Resolution::of_item(id));
            } else {
                traits.extend(self.through_import(id));
            }
        }
        traits
    }

    /// Returns the traits that a node brings in, if it is an import.
    fn through_import(&mut self, id: NodeId) -> Vec<Resolution> {
        let tree = self.resolver.tree;
        let NodeKind::Import(import) = &tree[id].kind else { return Vec::new() };
        let mut imported = self.resolver.resolve_import(id, Namespace::Type);
        imported.via.push(id);

        let mut traits = Vec::new();
        for &source in &imported.items {
            if import.is_glob() && tree[source].is_module() && self.visited.insert(source) {
                for mut found in self.in_module(source, tree[id].module) {
                    found.via.extend(&imported.via);
                    found.via.push(source);
                    traits.push(found);
                }
            }
        }

        imported.items.retain(|&item| tree[item].is_trait());
        let is_known_trait = !imported.items.is_empty();
        // A name from a crate that has not been read is taken for a trait unless it is in lower
        // case.
        let name = import.path.segments.last().and_then(Token::name).unwrap_or_default();
        let looks_like_trait = import.is_glob() || !name.starts_with(char::is_lowercase);
        if is_known_trait || (!imported.is_empty() && looks_like_trait) {
            traits.push(imported);
        }
        traits
    }
}
