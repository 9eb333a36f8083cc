//! Finds out whether a block gives the name of a crate another meaning.
//!
//! The tree has only what modules declare. But after `use crate::parts::base;` in a function,
//! `base::one()` does not lead into the crate `base`, and has to stay as it is.

use std::ptr;

use super::items::ItemHead;
use super::names::{Namespace, Position, Resolver};
use super::paths::{Import, Path};
use super::tokens::{self, Token, text_before};
use super::tree::NodeId;

/// The keywords that declare a name with which a path can start.
const DECLARING_KEYWORDS: [&str; 6] = ["mod", "struct", "enum", "union", "trait", "type"];

/// A place in an item where a path starts with the name of a crate.
pub struct CrateName<'a> {
    pub resolver: &'a Resolver<'a>,
    /// The module that the item is compiled in.
    pub module: NodeId,
    pub item: &'a [Token],
    /// The name's own token within `item`. It is found by its address, so a copy will not do.
    pub token: &'a Token,
}

impl CrateName<'_> {
    /// Whether one of the blocks around the name declares or imports something else by that name.
    pub fn is_shadowed_in_block(&self) -> bool {
        for block in self.enclosing_blocks() {
            if (0..block.len()).any(|index| self.is_shadowed_by(&block[index..])) {
                return true;
            }
        }
        false
    }

    /// Returns the contents of each block whose names are in scope at the name.
    fn enclosing_blocks(&self) -> Vec<&[Token]> {
        let mut blocks = Vec::new();
        let mut list = self.item;
        while let Some(index) = list.iter().position(|token| self.is_within(token.inner())) {
            // A module sees none of the names around it.
            if text_before(list, index, 2) == "mod" {
                blocks.clear();
            }
            if list[index].is("{") {
                blocks.push(list[index].inner());
            }
            list = list[index].inner();
        }
        blocks
    }

    fn is_within(&self, code: &[Token]) -> bool {
        tokens::all_suffixes(code).any(|rest| ptr::eq(&rest[0], self.token))
    }

    /// Whether the statement that `code` starts with shadows the crate.
    fn is_shadowed_by(&self, code: &[Token]) -> bool {
        if code[0].is_any(&DECLARING_KEYWORDS) {
            return code.get(1).and_then(Token::name) == self.token.name();
        }
        if !code[0].is("use") {
            return false;
        }
        let Some(head) = ItemHead::parse(code) else { return false };
        // The first name in `use base::base;` is the crate's.
        if self.is_within(&code[..head.item_length()]) {
            return false;
        }
        Import::all_in(&head).iter().any(|import| self.is_shadowed_by_import(import))
    }

    fn is_shadowed_by_import(&self, import: &Import) -> bool {
        let resolve = |path: &Path, namespace| {
            self.resolver.resolve_at(Position::Import, self.module, path, namespace)
        };
        if import.is_glob() {
            let mut path = import.path.clone();
            path.segments.push(self.token.clone());
            let found = resolve(&path, Namespace::Type);
            // An enum stands for any name within it, but no path starts with a variant.
            let is_namesake = |&id: &NodeId| {
                let node = &self.resolver.tree[id];
                node.is_module() || self.token.name() == Some(&node.name)
            };
            return found.items.iter().any(is_namesake);
        }
        if import.name.as_deref() != self.token.name() {
            return false;
        }
        // A function or a macro shadows no crate. An import that leads to nothing known is from a
        // module within a block, and leaving the path alone is then at worst a compile error.
        let leads_to = |namespace| resolve(&import.path, namespace).is_certain();
        leads_to(Namespace::Type) || !(leads_to(Namespace::Value) || leads_to(Namespace::Macro))
    }
}
