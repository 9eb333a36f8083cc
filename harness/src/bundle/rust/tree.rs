//! The items of a solution and its libraries, and the names that they declare.

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;

use super::items::{self, ItemHead};
use super::paths::Import;
use super::tokens::{CrateId, Token};

/// With one of these, an item has an effect though nothing names it.
const SELF_SUFFICIENT: [&str; 6] =
    ["global_allocator", "no_mangle", "export_name", "used", "link_section", "unsafe"];

/// A node's place in the tree.
pub type Id = usize;

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub crates: BTreeMap<CrateId, Crate>,
    /// By module.
    pub scopes: HashMap<Id, Scope>,
}

pub struct Node {
    pub kind: Kind,
    pub name: String,
    pub tokens: Vec<Token>,
    pub is_public: bool,
    pub owner: CrateId,
    /// The module that it is in. A crate's root is in itself.
    pub module: Id,
    pub parent: Option<Id>,
    pub children: Vec<Id>,
}

pub enum Kind {
    Module,
    /// A struct, an enum or a union.
    Type,
    Alias,
    Trait,
    /// A function, a constant or a static.
    Value,
    Impl,
    /// A function or a constant of a trait or an impl.
    Member,
    /// Its children are its imports.
    Use,
    Import(Import),
    Macro,
    /// Its children are what it expands to.
    Call {
        is_expanded: bool,
    },
    /// It is needed whenever its parent is.
    Other,
}

pub struct Crate {
    pub root: Id,
    /// The crates that a path can start with.
    pub externs: BTreeMap<String, Extern>,
    /// Those under `#[macro_use]`.
    pub macro_sources: Vec<Extern>,
}

#[derive(Clone, PartialEq)]
pub enum Extern {
    Inlined(CrateId),
    /// The judge has it, under this name.
    Outside(String),
}

#[derive(Default)]
pub struct Scope {
    pub names: BTreeMap<String, Vec<Id>>,
    pub globs: Vec<Id>,
    /// Macros that the code below them sees, in this module and those within it.
    pub macros: BTreeMap<String, Vec<Id>>,
}

impl Index<Id> for Tree {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Node {
    pub fn is_in_solution(&self) -> bool {
        self.tokens[0].is_in_solution()
    }

    pub fn head(&self) -> Option<ItemHead<'_>> {
        ItemHead::parse(&self.tokens)
    }

    /// What is within its last brackets: a body, a macro's rules, or a call's arguments.
    pub fn body(&self) -> &[Token] {
        self.tokens.iter().rfind(|token| token.is_group()).map_or(&[], Token::inner)
    }

    pub fn is_exported_macro(&self) -> bool {
        matches!(self.kind, Kind::Macro) && items::has_attribute(&self.tokens, "macro_export")
    }

    pub fn is_self_sufficient(&self) -> bool {
        SELF_SUFFICIENT.iter().any(|name| items::has_attribute(&self.tokens, name))
    }

    /// For a call that cannot be expanded, such as `thread_local!`: the names that it seems to declare.
    pub fn apparent_names(&self) -> Vec<&str> {
        let declares = |word: &Token| word.is_any(&["static", "ref", "struct", "enum"]);
        let pairs = self.body().windows(2).filter(|pair| declares(&pair[0]) && !declares(&pair[1]));
        pairs.filter_map(|pair| pair[1].name()).collect()
    }
}

impl Tree {
    /// `whole` is the crate's root file, with the others inlined.
    pub fn add_crate(&mut self, id: CrateId, whole: Token, externs: BTreeMap<String, Extern>) {
        let root = self.nodes.len();
        self.crates.insert(id, Crate { root, externs, macro_sources: Vec::new() });
        self.scopes.insert(root, Scope::default());
        self.nodes.push(Node {
            kind: Kind::Module,
            name: String::new(),
            tokens: vec![whole.clone()],
            is_public: true,
            owner: id,
            module: root,
            parent: None,
            children: Vec::new(),
        });
        self.add_items(root, whole.inner());
    }

    pub fn add_items(&mut self, parent: Id, tokens: &[Token]) {
        let is_member = !matches!(self[self.container(parent)].kind, Kind::Module);
        for item in items::split(tokens) {
            let head = ItemHead::parse(item);
            let name = head.as_ref().map_or("", ItemHead::name);
            let kind = match head.as_ref().map(|head| head.keyword) {
                Some(items::Keyword::MacroCall) => Kind::Call { is_expanded: false },
                Some(items::Keyword::Fn) | Some(items::Keyword::Const) if is_member => Kind::Member,
                _ if is_member => Kind::Other,
                Some(items::Keyword::Const) if name == "_" => Kind::Other,
                Some(items::Keyword::Mod) if item.last().is_some_and(Token::is_group) => {
                    Kind::Module
                }
                Some(items::Keyword::Struct)
                | Some(items::Keyword::Enum)
                | Some(items::Keyword::Union) => Kind::Type,
                Some(items::Keyword::Type) => Kind::Alias,
                Some(items::Keyword::Trait) => Kind::Trait,
                Some(items::Keyword::Fn)
                | Some(items::Keyword::Const)
                | Some(items::Keyword::Static) => Kind::Value,
                Some(items::Keyword::Impl) => Kind::Impl,
                Some(items::Keyword::Use) | Some(items::Keyword::ExternCrate) => Kind::Use,
                Some(items::Keyword::MacroRules) => Kind::Macro,
                _ => Kind::Other,
            };
            let is_public = head.as_ref().is_some_and(|head| !head.visibility.is_empty());
            let id = self.add(parent, kind, name, item, is_public);
            match (&self[id].kind, head) {
                (Kind::Module | Kind::Trait | Kind::Impl, _) => {
                    self.add_items(id, item.last().map_or(&[], Token::inner))
                }
                (Kind::Use, Some(head)) => self.add_imports(id, &head),
                _ => {}
            }
        }
    }

    fn add_imports(&mut self, id: Id, head: &ItemHead) {
        let (tokens, is_public) = (self[id].tokens.clone(), self[id].is_public);
        for import in Import::all_in(head) {
            let name = import.name.clone().unwrap_or_default();
            if head.keyword == items::Keyword::ExternCrate {
                self.add_extern(id, head.name(), &name);
            }
            self.add(id, Kind::Import(import), &name, &tokens[..1], is_public);
        }
    }

    /// In a crate's root, `extern crate` names a crate for all of its modules.
    fn add_extern(&mut self, id: Id, name: &str, alias: &str) {
        let node = &self.nodes[id];
        let Some(own) = self.crates.get_mut(&node.owner).filter(|own| own.root == node.module)
        else {
            return;
        };
        let itself = (name == "self").then_some(Extern::Inlined(node.owner));
        if let Some(target) = itself.or(own.externs.get(name).cloned()) {
            if items::has_attribute(&node.tokens, "macro_use") {
                own.macro_sources.push(target.clone());
            }
            own.externs.insert(alias.into(), target);
        }
    }

    fn add(&mut self, parent: Id, kind: Kind, name: &str, tokens: &[Token], is_public: bool) -> Id {
        let id = self.nodes.len();
        let module =
            if matches!(self[parent].kind, Kind::Module) { parent } else { self[parent].module };
        self.nodes[parent].children.push(id);
        self.nodes.push(Node {
            kind,
            name: name.into(),
            tokens: tokens.to_vec(),
            is_public,
            owner: self[parent].owner,
            module,
            parent: Some(parent),
            children: Vec::new(),
        });
        self.declare(id);
        id
    }

    fn declare(&mut self, id: Id) {
        let (node, name) = (&self[id], self[id].name.clone());
        let module = node.module;
        match &node.kind {
            Kind::Import(Import { name: None, .. }) => self.scope(module).globs.push(id),
            Kind::Module
            | Kind::Type
            | Kind::Alias
            | Kind::Trait
            | Kind::Value
            | Kind::Import(_) => {
                self.name(module, name, id);
                if matches!(self[id].kind, Kind::Module) {
                    self.scope(id);
                }
            }
            Kind::Macro => {
                if node.is_exported_macro() {
                    self.name(self.crates[&node.owner].root, name.clone(), id);
                    self.nodes[id].is_public = true;
                }
                let lets_out =
                    |&module: &Id| items::has_attribute(&self[module].tokens, "macro_use");
                let reach = self.modules_from(module).find(|module| !lets_out(module));
                self.scope(reach.unwrap_or(module)).macros.entry(name).or_default().push(id);
            }
            // What a block of foreign functions declares.
            Kind::Other
                if node.head().is_some_and(|head| head.keyword == items::Keyword::ExternBlock) =>
            {
                let names = items::split(node.body())
                    .filter_map(|item| Some(ItemHead::parse(item)?.name().to_owned()));
                self.name_all(id, names.collect());
            }
            _ => {}
        }
    }

    /// Makes a node stand for the names that are declared somewhere within it.
    pub fn name_all(&mut self, id: Id, names: Vec<String>) {
        self.nodes[id].is_public = true;
        names.into_iter().for_each(|name| self.name(self[id].module, name, id));
    }

    fn name(&mut self, module: Id, name: String, id: Id) {
        self.scope(module).names.entry(name).or_default().push(id);
    }

    fn scope(&mut self, module: Id) -> &mut Scope {
        self.scopes.entry(module).or_default()
    }

    /// The node itself first.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// A module, and those that it is in.
    pub fn modules_from(&self, module: Id) -> impl Iterator<Item = Id> {
        self.ancestors(module).filter(|&id| matches!(self[id].kind, Kind::Module))
    }

    /// The node, or if it is a call, the module, trait or impl that its expansion goes into.
    pub fn container(&self, id: Id) -> Id {
        self.ancestors(id).find(|&id| !matches!(self[id].kind, Kind::Call { .. })).unwrap_or(id)
    }

    pub fn descendants(&self, id: Id) -> Vec<Id> {
        self[id]
            .children
            .iter()
            .flat_map(|&child| [vec![child], self.descendants(child)].concat())
            .collect()
    }
}
