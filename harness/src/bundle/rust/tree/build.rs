//! Adds crates and items to the tree, and enters their names in the scopes of their modules.

use std::collections::BTreeMap;

use super::{Crate, Extern, Node, NodeId, NodeKind, Scope, Tree};
use crate::bundle::rust::items::{self, ItemHead, Keyword};
use crate::bundle::rust::paths::Import;
use crate::bundle::rust::tokens::{CrateId, Token};

impl Tree {
    /// Adds a crate. `whole` is its root file, with its other files inlined.
    pub fn add_crate(&mut self, id: CrateId, whole: Token, externs: BTreeMap<String, Extern>) {
        let root = self.nodes.len();
        self.crates.insert(id, Crate { root, externs, macro_use_crates: Vec::new() });
        self.scopes.insert(root, Scope::default());
        self.nodes.push(Node {
            kind: NodeKind::Module,
            name: String::new(),
            tokens: vec![whole.clone()],
            is_public: true,
            crate_id: id,
            module: root,
            parent: None,
            children: Vec::new(),
        });
        self.add_items(root, whole.inner());
    }

    /// Adds the items that a macro call expands to, as its children.
    pub fn add_expansion(&mut self, call: NodeId, expansion: &[Token]) {
        self.nodes[call].kind = NodeKind::MacroCall { is_expanded: true };
        self.add_items(call, expansion);
    }

    fn add_items(&mut self, parent: NodeId, tokens: &[Token]) {
        let container = self.ancestors(parent).find(|&id| !self[id].is_macro_call());
        let is_in_module = container.is_some_and(|id| self[id].is_module());
        for item in items::split(tokens) {
            let Some(head) = ItemHead::parse(item) else {
                self.add_node(self.new_child(parent, NodeKind::Other, item));
                continue;
            };
            let kind = if is_in_module { kind_of_item(item, &head) } else { kind_of_member(&head) };
            let id = self.add_node(Node {
                name: head.name().into(),
                is_public: !head.visibility.is_empty(),
                ..self.new_child(parent, kind, item)
            });
            match self[id].kind {
                NodeKind::Module | NodeKind::Trait | NodeKind::Impl => {
                    let body = item.last().map_or(&[][..], Token::inner);
                    self.add_items(id, body);
                }
                NodeKind::Use => self.add_imports(id, &head),
                _ => {}
            }
        }
    }

    /// Adds a child for each import of a `use` or an `extern crate`.
    fn add_imports(&mut self, statement: NodeId, head: &ItemHead) {
        for import in Import::all_in(head) {
            let name = import.name.clone().unwrap_or_default();
            if head.keyword == Keyword::ExternCrate {
                self.add_extern_crate(statement, head.name(), &name);
            }
            let first_token = &self[statement].tokens[..1];
            self.add_node(Node {
                name,
                is_public: self[statement].is_public,
                ..self.new_child(statement, NodeKind::Import(import), first_token)
            });
        }
    }

    /// Records `extern crate name as alias`. In the root of a crate, it names a crate for all
    /// modules.
    fn add_extern_crate(&mut self, statement: NodeId, name: &str, alias: &str) {
        let node = &self.nodes[statement];
        let Some(own_crate) = self.crates.get_mut(&node.crate_id) else { return };
        if node.module != own_crate.root {
            return;
        }
        let target = match own_crate.externs.get(name) {
            _ if name == "self" => Extern::Inlined(node.crate_id),
            Some(target) => target.clone(),
            None => return,
        };
        if items::has_attribute(&node.tokens, "macro_use") {
            own_crate.macro_use_crates.push(target.clone());
        }
        own_crate.externs.insert(alias.into(), target);
    }

    /// Makes a private node with no name, which is not yet in the tree.
    fn new_child(&self, parent: NodeId, kind: NodeKind, tokens: &[Token]) -> Node {
        Node {
            kind,
            name: String::new(),
            tokens: tokens.to_vec(),
            is_public: false,
            crate_id: self[parent].crate_id,
            module: if self[parent].is_module() { parent } else { self[parent].module },
            parent: Some(parent),
            children: Vec::new(),
        }
    }

    fn add_node(&mut self, node: Node) -> NodeId {
        let id = self.nodes.len();
        if let Some(parent) = node.parent {
            self.nodes[parent].children.push(id);
        }
        if node.is_module() {
            self.scopes.insert(id, Scope::default());
        }
        self.nodes.push(node);
        self.declare(id);
        id
    }

    /// Enters a node in the scope of its module.
    fn declare(&mut self, id: NodeId) {
        let node = &self[id];
        let module = node.module;
        match &node.kind {
            NodeKind::Import(import) if import.is_glob() => self.scope_mut(module).globs.push(id),
            NodeKind::Module
            | NodeKind::Type
            | NodeKind::TypeAlias
            | NodeKind::Trait
            | NodeKind::Value
            | NodeKind::Import(_) => self.declare_name(module, node.name.clone(), id),
            NodeKind::MacroDefinition => self.declare_macro(id),
            NodeKind::Other if node.has_keyword(Keyword::ExternBlock) => {
                let foreign_items = items::split(node.body()).filter_map(ItemHead::parse);
                let names = foreign_items.map(|head| head.name().to_owned()).collect();
                self.declare_inner_names(id, names);
            }
            _ => {}
        }
    }

    fn declare_macro(&mut self, id: NodeId) {
        let name = self[id].name.clone();
        if self[id].is_exported_macro() {
            self.declare_name(self.crate_of(id).root, name.clone(), id);
            self.nodes[id].is_public = true;
        }
        // `#[macro_use]` on a module extends the scope of its macros to the module around it.
        let module = self[id].module;
        let outermost = self
            .enclosing_modules(module)
            .find(|&outer| !items::has_attribute(&self[outer].tokens, "macro_use"))
            .unwrap_or(module);
        self.scope_mut(outermost).textual_macros.entry(name).or_default().push(id);
    }

    /// Makes a node stand for names that are declared within it and have no nodes of their own.
    pub fn declare_inner_names(&mut self, id: NodeId, names: Vec<String>) {
        self.nodes[id].is_public = true;
        for name in names {
            self.declare_name(self[id].module, name, id);
        }
    }

    fn declare_name(&mut self, module: NodeId, name: String, id: NodeId) {
        self.scope_mut(module).names.entry(name).or_default().push(id);
    }

    fn scope_mut(&mut self, module: NodeId) -> &mut Scope {
        self.scopes.entry(module).or_default()
    }
}

/// Classifies an item of a module.
fn kind_of_item(item: &[Token], head: &ItemHead) -> NodeKind {
    match head.keyword {
        Keyword::Mod if item.last().is_some_and(Token::is_group) => NodeKind::Module,
        Keyword::Mod | Keyword::ExternBlock => NodeKind::Other,
        Keyword::Struct | Keyword::Enum | Keyword::Union => NodeKind::Type,
        Keyword::Type => NodeKind::TypeAlias,
        Keyword::Trait => NodeKind::Trait,
        Keyword::Const if head.name() == "_" => NodeKind::Other,
        Keyword::Fn | Keyword::Const | Keyword::Static => NodeKind::Value,
        Keyword::Impl => NodeKind::Impl,
        Keyword::Use | Keyword::ExternCrate => NodeKind::Use,
        Keyword::MacroRules => NodeKind::MacroDefinition,
        Keyword::MacroCall => NodeKind::MacroCall { is_expanded: false },
    }
}

/// Classifies an item of a trait or an impl.
fn kind_of_member(head: &ItemHead) -> NodeKind {
    match head.keyword {
        Keyword::Fn | Keyword::Const => NodeKind::Member,
        Keyword::MacroCall => NodeKind::MacroCall { is_expanded: false },
        _ => NodeKind::Other,
    }
}
