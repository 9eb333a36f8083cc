//! What has to be in a program for an impl to matter.

use std::collections::HashSet;

use super::items::{self, ImplHeader};
use super::mentions::Mentions;
use super::names::{Namespace, Resolver};
use super::paths::Path;
use super::tokens::Token;
use super::tree::{NodeId, NodeKind};

const DEEPEST_ALIAS: usize = 8;

#[derive(Default)]
pub struct Requirements {
    /// For each name in its header, the types or traits that it can mean. Bounds do not count: the
    /// impl may be the only code that names them.
    named: Vec<Vec<NodeId>>,
    pub has_trait: bool,
    pub is_of_inlined_trait: bool,
}

impl Requirements {
    pub fn of(names: &Resolver, id: NodeId) -> Self {
        let node = &names.tree[id];
        let header = ImplHeader::parse(node.head().map_or(&[], |head| head.rest));
        let first = header.trait_path.first().filter(|token| token.is(""));
        let of_trait = Path::at_start_of(first.map_or(header.trait_path, Token::inner))
            .map(|path| names.resolve(node.module, &path, Namespace::Type).items);
        let is_trait = |&item: &NodeId| matches!(names.tree[item].kind, NodeKind::Trait);
        let mut requirements = Self {
            named: Vec::new(),
            has_trait: !header.trait_path.is_empty(),
            is_of_inlined_trait: of_trait.is_some_and(|items| items.iter().any(is_trait)),
        };
        for tokens in [header.trait_path, header.self_type] {
            requirements.add(names, node.module, tokens, &header.parameters, 0);
        }
        requirements
    }

    fn add(
        &mut self,
        names: &Resolver,
        module: NodeId,
        tokens: &[Token],
        parameters: &[&str],
        depth: usize,
    ) {
        let is_parameter =
            |path: &Path| path.segments[0].name().is_some_and(|name| parameters.contains(&name));
        for (path, _) in Mentions::of(tokens).paths.iter().filter(|(path, _)| !is_parameter(path)) {
            let found = names.resolve(module, path, Namespace::Type);
            let is_declaration =
                |&item: &NodeId| matches!(names.tree[item].kind, NodeKind::Type | NodeKind::Trait);
            match found.items[..] {
                // The type can be reached without its alias.
                [item]
                    if matches!(names.tree[item].kind, NodeKind::TypeAlias)
                        && depth < DEEPEST_ALIAS =>
                {
                    let alias = &names.tree[item];
                    let (own, value) = items::split_generics(
                        alias.head().map_or(&[], |head| head.rest.get(1..).unwrap_or_default()),
                    );
                    self.add(names, alias.module, value, &own, depth + 1);
                }
                [] if found.unread_libraries.is_empty() => {}
                _ if found.items.iter().all(is_declaration) => self.named.push(found.items),
                _ => {}
            }
        }
    }

    pub fn are_met(&self, kept: &HashSet<NodeId>) -> bool {
        self.named.iter().all(|items| items.iter().any(|item| kept.contains(item)))
    }

    pub fn is_of_outside_trait(&self) -> bool {
        self.has_trait && !self.is_of_inlined_trait
    }
}
