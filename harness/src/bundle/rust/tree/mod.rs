//! The items of a solution and its libraries, as a tree, and the names that they declare.

mod build;

use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, Range};

use super::items::{self, ItemHead, Keyword};
use super::paths::Import;
use super::tokens::{CrateId, Token};

/// An item with one of these attributes has an effect even if no code names it. `unsafe` stands for
/// `#[unsafe(no_mangle)]` and the like.
const LINKER_ATTRIBUTES: [&str; 6] =
    ["global_allocator", "no_mangle", "export_name", "used", "link_section", "unsafe"];

/// The index of a node in its tree. Within a crate, nodes are numbered in the order of the text,
/// except that those from macro expansions come last.
pub type NodeId = usize;

/// All the crates that have been read so far.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub crates: BTreeMap<CrateId, Crate>,
    /// The scope of each module.
    pub scopes: HashMap<NodeId, Scope>,
}

/// An item, a member of a trait or an impl, or one import. Nothing within a function is a node.
pub struct Node {
    pub kind: NodeKind,
    /// The name that the node declares, if it declares one.
    pub name: String,
    /// The whole item, with its attributes. An import has only the first token of its `use`.
    pub tokens: Vec<Token>,
    /// Whether the item has any kind of `pub`.
    pub is_public: bool,
    pub crate_id: CrateId,
    /// The module that the node is in. The root of a crate is in itself.
    pub module: NodeId,
    /// Only the root of a crate has no parent.
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
}

pub enum NodeKind {
    Module,
    /// A struct, an enum or a union.
    Type,
    TypeAlias,
    Trait,
    /// A function, a constant or a static.
    Value,
    Impl,
    /// A function or a constant of a trait or an impl.
    Member,
    /// A `use` or an `extern crate`. Its children are its imports.
    Use,
    Import(Import),
    MacroDefinition,
    /// A macro call in the place of an item. Its children are the items that it expands to.
    MacroCall {
        is_expanded: bool,
    },
    /// Anything else, such as an associated type. It is needed whenever its parent is.
    Other,
}

pub struct Crate {
    pub root: NodeId,
    /// The crates that a path can start with, by the names that this crate has for them.
    pub externs: BTreeMap<String, Extern>,
    /// The crates that this one declares with `#[macro_use] extern crate`.
    pub macro_use_crates: Vec<Extern>,
}

/// Where the bundle finds a crate.
#[derive(Clone, PartialEq)]
pub enum Extern {
    /// The crate goes into the bundle.
    Inlined(CrateId),
    /// The judge has the crate, under this name.
    OnJudge(String),
}

/// What one module declares.
#[derive(Default)]
pub struct Scope {
    /// The items and imports that a path can name.
    pub names: BTreeMap<String, Vec<NodeId>>,
    /// The imports that end in `*`.
    pub globs: Vec<NodeId>,
    /// The macros that later code can call without a path, in this module and those within it.
    pub textual_macros: BTreeMap<String, Vec<NodeId>>,
}

impl Node {
    /// Whether the node is written in the solution's own file.
    pub fn is_in_solution(&self) -> bool {
        self.tokens[0].is_in_solution()
    }

    pub fn is_crate_root(&self) -> bool {
        self.parent.is_none()
    }

    pub fn is_module(&self) -> bool {
        matches!(self.kind, NodeKind::Module)
    }

    pub fn is_trait(&self) -> bool {
        matches!(self.kind, NodeKind::Trait)
    }

    pub fn is_macro_call(&self) -> bool {
        matches!(self.kind, NodeKind::MacroCall { .. })
    }

    pub fn is_unexpanded_call(&self) -> bool {
        matches!(self.kind, NodeKind::MacroCall { is_expanded: false })
    }

    /// Whether the node defines a macro with `#[macro_export]`.
    pub fn is_exported_macro(&self) -> bool {
        matches!(self.kind, NodeKind::MacroDefinition)
            && items::has_attribute(&self.tokens, "macro_export")
    }

    /// Whether the item has an effect even if no code names it, as a global allocator does.
    pub fn has_linker_attribute(&self) -> bool {
        LINKER_ATTRIBUTES.iter().any(|name| items::has_attribute(&self.tokens, name))
    }

    pub fn head(&self) -> Option<ItemHead<'_>> {
        ItemHead::parse(&self.tokens)
    }

    pub fn has_keyword(&self, keyword: Keyword) -> bool {
        self.head().is_some_and(|head| head.keyword == keyword)
    }

    /// Returns the tokens after the item's keyword. Those of a macro call start with its path.
    pub fn after_keyword(&self) -> &[Token] {
        self.head().map_or(&[], |head| head.rest)
    }

    /// Returns what is within the item's last brackets: a body, a macro's rules, or a call's
    /// arguments.
    pub fn body(&self) -> &[Token] {
        self.tokens.iter().rfind(|token| token.is_group()).map_or(&[], Token::inner)
    }

    /// Guesses the names that a call declares, for one that cannot be expanded, such as
    /// `thread_local!`.
    pub fn apparent_names(&self) -> Vec<&str> {
        let declares = |word: &Token| word.is_any(&["static", "ref", "struct", "enum"]);
        let pairs = self.body().windows(2).filter(|pair| declares(&pair[0]) && !declares(&pair[1]));
        pairs.filter_map(|pair| pair[1].name()).collect()
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Tree {
    /// Returns the ids of all the nodes.
    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    /// Returns the root module of a crate that has been read.
    pub fn root(&self, crate_id: CrateId) -> NodeId {
        self.crates[&crate_id].root
    }

    /// Returns all the code of a crate that has been read, as one group.
    pub fn code_of(&self, crate_id: CrateId) -> &Token {
        &self[self.root(crate_id)].tokens[0]
    }

    /// Returns the crate that a node is in.
    pub fn crate_of(&self, id: NodeId) -> &Crate {
        &self.crates[&self[id].crate_id]
    }

    /// Yields the index of each library that has been read, in ascending order.
    pub fn libraries(&self) -> impl Iterator<Item = usize> {
        self.crates.keys().filter_map(|id| id.library())
    }

    /// Yields the node itself, then its parent, and so on up to the root of its crate.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// Yields the module itself, then each module that it is in.
    pub fn enclosing_modules(&self, module: NodeId) -> impl Iterator<Item = NodeId> {
        self.ancestors(module).filter(|&id| self[id].is_module())
    }

    /// Returns the module, trait or impl that an item belongs to, even if a macro declares the
    /// item. The root of a crate has none.
    pub fn container(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).skip(1).find(|&id| !self[id].is_macro_call())
    }

    /// Returns the macro call in the source that the node comes from, or that it is.
    pub fn outermost_call(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).filter(|&id| self[id].is_macro_call()).last()
    }

    /// Returns all the nodes within one, each before its own children.
    pub fn descendants(&self, id: NodeId) -> Vec<NodeId> {
        let mut descendants = Vec::new();
        for &child in &self[id].children {
            descendants.push(child);
            descendants.extend(self.descendants(child));
        }
        descendants
    }
}
