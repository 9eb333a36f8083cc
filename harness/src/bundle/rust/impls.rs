//! Works out which types and traits a program must have for an impl to matter.

use std::collections::HashSet;

use super::items::{self, ImplHeader, ItemHead};
use super::mentions::{Mentions, PathMention};
use super::names::{Namespace, Resolver};
use super::paths::Path;
use super::tokens::{self, Token, text_before};
use super::tree::{NodeId, NodeKind};

/// The longest chain of type aliases that is followed.
const MAX_ALIAS_DEPTH: usize = 8;

/// What an impl implements.
#[derive(Clone, Copy, PartialEq)]
pub enum ImplKind {
    /// The impl gives a type its own methods, and has no trait.
    Inherent,
    /// The trait is in the tree, and can lose its unused members.
    InlinedTrait,
    /// The trait is from a crate that is not in the tree, such as `std`.
    ExternalTrait,
}

/// What the header of an impl says about when the impl is needed.
pub struct ImplSummary {
    pub kind: ImplKind,
    /// The types or traits that each name in the header can mean. Bounds do not count, because the
    /// impl may be the only code that names them.
    required: Vec<Vec<NodeId>>,
}

impl ImplSummary {
    pub fn of(resolver: &Resolver, id: NodeId) -> Self {
        let node = &resolver.tree[id];
        let header = ImplHeader::parse(node.after_keyword());
        let kind = kind_of(resolver, node.module, header.trait_path);
        let mut required = Vec::new();
        for tokens in [header.trait_path, header.self_type] {
            required.extend(named_items(resolver, node.module, tokens, &header.parameters, 0));
        }
        if kind == ImplKind::Inherent {
            // `Graph::new()` can reach `impl Graph<Edge>` without naming `Edge`.
            required.truncate(1);
        }
        Self { kind, required }
    }

    /// Whether the trait and the types that the impl requires are kept.
    pub fn is_reachable(&self, kept: &HashSet<NodeId>) -> bool {
        self.required.iter().all(|meanings| meanings.iter().any(|item| kept.contains(item)))
    }
}

/// Returns the types and traits for which a node may have impls that the tree does not show: those
/// within a function or a constant, and those that an unexpanded call declares.
pub fn targets_of_hidden_impls(resolver: &Resolver, id: NodeId) -> Vec<NodeId> {
    let node = &resolver.tree[id];
    let mut named = Vec::new();
    match node.kind {
        NodeKind::MacroCall { is_expanded: false } if node.apparent_names().is_empty() => {
            named = named_items(resolver, node.module, node.body(), &[], 0);
        }
        NodeKind::Value | NodeKind::Member => {
            for statement in tokens::all_lists(node.body()).flat_map(impls_among_statements) {
                let header = ImplHeader::parse(statement);
                let self_type = header.self_type;
                named.extend(named_items(resolver, node.module, self_type, &header.parameters, 0));
            }
        }
        _ => {}
    }
    named.concat()
}

/// Yields the tokens after the keyword of each impl in a block.
fn impls_among_statements(block: &[Token]) -> impl Iterator<Item = &[Token]> {
    (0..block.len()).filter_map(|index| {
        // An `impl Trait` type never starts a statement.
        let starts_statement = matches!(text_before(block, index, 1), "" | ";" | "{" | "[");
        if !starts_statement || !block[index].is("impl") {
            return None;
        }
        let length = ItemHead::parse(&block[index..])?.item_length();
        Some(&block[index + 1..index + length])
    })
}

fn kind_of(resolver: &Resolver, module: NodeId, trait_path: &[Token]) -> ImplKind {
    let tokens = match trait_path.first() {
        None => return ImplKind::Inherent,
        // A macro has passed the trait on as one token.
        Some(first) if first.is("") => first.inner(),
        Some(_) => trait_path,
    };
    let Some(path) = Path::at_start_of(tokens) else { return ImplKind::ExternalTrait };
    let meanings = resolver.resolve(module, &path, Namespace::Type).items;
    if meanings.iter().any(|&item| resolver.tree[item].is_trait()) {
        ImplKind::InlinedTrait
    } else {
        ImplKind::ExternalTrait
    }
}

/// Returns the types or traits that each name in `tokens` can mean, leaving out generic
/// `parameters` and the judge's own types. A name from an unread library has an empty list.
fn named_items(
    resolver: &Resolver,
    module: NodeId,
    tokens: &[Token],
    parameters: &[&str],
    alias_depth: usize,
) -> Vec<Vec<NodeId>> {
    let tree = resolver.tree;
    let is_type_or_trait =
        |&item: &NodeId| matches!(tree[item].kind, NodeKind::Type | NodeKind::Trait);
    let mut named = Vec::new();
    for PathMention { path, .. } in Mentions::of(tokens).paths {
        if path.segments[0].name().is_some_and(|name| parameters.contains(&name)) {
            continue;
        }
        let resolution = resolver.resolve(module, &path, Namespace::Type);
        if resolution.items.is_empty() && resolution.unread_libraries.is_empty() {
            continue;
        }
        if let [only] = resolution.items[..]
            && matches!(tree[only].kind, NodeKind::TypeAlias)
            && alias_depth < MAX_ALIAS_DEPTH
        {
            // Code can reach a type without its alias, so what counts is the type itself.
            let alias = &tree[only];
            let after_name = alias.after_keyword().get(1..).unwrap_or_default();
            let (parameters, value) = items::split_generics(after_name);
            named.extend(named_items(resolver, alias.module, value, &parameters, alias_depth + 1));
        } else if resolution.items.iter().all(is_type_or_trait) {
            named.push(resolution.items);
        }
    }
    named
}
