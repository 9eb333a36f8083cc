//! Works out which items a path can mean. Where it is unsure, it gives too many.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::paths::{Import, Path};
use super::tokens::{CrateId, Token, TokenKind};
use super::tree::{Extern, NodeId, NodeKind, Tree};

/// Rust keeps three kinds of name apart: a module, a function and a macro can share a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Types, traits and modules.
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];

    /// Whether a node of this kind may declare a name in this namespace.
    fn holds(self, kind: &NodeKind) -> bool {
        match kind {
            NodeKind::MacroDefinition => self == Self::Macro,
            NodeKind::Module | NodeKind::TypeAlias | NodeKind::Trait => self == Self::Type,
            NodeKind::Value => self == Self::Value,
            NodeKind::Type | NodeKind::MacroCall { .. } | NodeKind::Other => self != Self::Macro,
            NodeKind::Impl | NodeKind::Member | NodeKind::Use | NodeKind::Import(_) => false,
        }
    }
}

/// Where a path is written, which decides when its first name means a crate.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Import,
    Code,
}

/// Whether a name is from a crate that the judge has, such as `std`. Those crates are never read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum External {
    #[default]
    No,
    /// A glob import from such a crate may have brought the name in.
    Perhaps,
    Yes,
}

/// All that a path may mean.
#[derive(Clone, Default)]
pub struct Resolution {
    /// The items that the path may name. A variant or a member is represented by its type.
    pub items: Vec<NodeId>,
    /// The modules and imports that the path goes through, which have to be kept with the items.
    pub via: Vec<NodeId>,
    pub external: External,
    /// The libraries that the path leads into, and that are not yet in the tree.
    pub unread_libraries: Vec<usize>,
}

impl Resolution {
    pub fn of_item(item: NodeId) -> Self {
        Self { items: vec![item], ..Self::default() }
    }

    /// Whether the path is sure to mean nothing.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.external == External::No && self.unread_libraries.is_empty()
    }

    /// Whether the name is sure to mean something, and so hides what it means further out.
    pub fn is_certain(&self) -> bool {
        !self.items.is_empty() || self.external == External::Yes
    }

    /// Adds the meanings of `other`, which is reached through the nodes in `via`.
    fn merge(&mut self, other: Self, via: &[NodeId]) {
        if other.is_empty() {
            return;
        }
        self.items.extend(other.items);
        self.via.extend(other.via);
        self.via.extend(via);
        self.external = self.external.max(other.external);
        self.unread_libraries.extend(other.unread_libraries);
    }
}

/// Resolves paths in a tree. It remembers what each import means, so it is made anew whenever the
/// tree grows.
pub struct Resolver<'a> {
    pub tree: &'a Tree,
    imports: RefCell<HashMap<(NodeId, Namespace), Resolution>>,
}

/// The search for one name in a module, and in those that its glob imports lead to.
struct Lookup<'a> {
    name: &'a str,
    namespace: Namespace,
    /// The modules that have been searched, since glob imports can form a cycle.
    visited: HashSet<NodeId>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, imports: RefCell::default() }
    }

    /// Resolves a path in the code of a module.
    pub fn resolve(&self, module: NodeId, path: &Path, namespace: Namespace) -> Resolution {
        self.resolve_at(Position::Code, module, path, namespace)
    }

    /// Resolves a path in an item that has imports of its own, within its blocks.
    pub fn resolve_with_imports(
        &self,
        module: NodeId,
        local_imports: &[Import],
        path: &Path,
        namespace: Namespace,
    ) -> Resolution {
        let mut resolution = self.resolve(module, path, namespace);
        if path.is_absolute {
            return resolution;
        }
        let Some((first, after_first)) = path.segments.split_first() else { return resolution };
        for import in local_imports {
            let after_import = match &import.name {
                Some(name) if first.name() == Some(name) => after_first,
                Some(_) => continue,
                None => &path.segments,
            };
            let mut full_path = import.path.clone();
            full_path.segments.extend_from_slice(after_import);
            resolution.merge(self.resolve_at(Position::Import, module, &full_path, namespace), &[]);
        }
        resolution
    }

    /// Resolves the path of an import node.
    pub fn resolve_import(&self, id: NodeId, namespace: Namespace) -> Resolution {
        let NodeKind::Import(import) = &self.tree[id].kind else { return Resolution::default() };
        let key = (id, namespace);
        if let Some(known) = self.imports.borrow().get(&key) {
            return known.clone();
        }
        // Imports can form a cycle, so this one means nothing while it is being resolved.
        self.imports.borrow_mut().insert(key, Resolution::default());
        let module = self.tree[id].module;
        let resolution = self.resolve_at(Position::Import, module, &import.path, namespace);
        self.imports.borrow_mut().insert(key, resolution.clone());
        resolution
    }

    /// Resolves a path, one segment after another.
    pub fn resolve_at(
        &self,
        position: Position,
        module: NodeId,
        path: &Path,
        namespace: Namespace,
    ) -> Resolution {
        let Some(first) = path.segments.first() else { return Resolution::default() };
        // Each segment but the last names a module or a type.
        let last = path.segments.len() - 1;
        let namespace_at = |index: usize| if index == last { namespace } else { Namespace::Type };

        let mut resolution = match self.leading_crate(position, module, path, namespace_at(0)) {
            Some(resolution) => resolution,
            None => self.in_scope(module, first, namespace_at(0)),
        };
        for (index, segment) in path.segments.iter().enumerate().skip(1) {
            let namespace = namespace_at(index);
            for item in std::mem::take(&mut resolution.items) {
                resolution.via.push(item);
                if self.tree[item].is_module() {
                    resolution.merge(self.in_module(item, segment, namespace, module), &[]);
                } else if namespace != Namespace::Macro {
                    // The segment is a variant or a member, which its type stands for.
                    resolution.items.push(item);
                }
            }
        }
        resolution
    }

    /// Resolves the first segment of a path, if that names a crate.
    fn leading_crate(
        &self,
        position: Position,
        module: NodeId,
        path: &Path,
        namespace: Namespace,
    ) -> Option<Resolution> {
        let first = &path.segments[0];
        let own_crate = self.tree.crate_of(module);
        if let TokenKind::DollarCrate(id) = first.kind {
            return Some(self.crate_root(&Extern::Inlined(id)));
        }
        if first.is("crate") {
            return Some(Resolution::of_item(own_crate.root));
        }
        if namespace != Namespace::Type {
            return None;
        }
        let target = own_crate.externs.get(first.name()?)?;
        // Outside an import, a name on its own is never a crate.
        let may_be_crate = position == Position::Import || path.segments.len() > 1;
        let is_crate =
            path.is_absolute || (may_be_crate && !self.is_crate_shadowed(position, module, first));
        is_crate.then(|| self.crate_root(target))
    }

    /// Whether the name of a crate means something else in a module.
    pub fn is_crate_shadowed(&self, position: Position, module: NodeId, name: &Token) -> bool {
        let declared = &self.tree.scopes[&module].names;
        let is_declared = name.name().is_some_and(|name| declared.contains_key(name));
        // In an import, a name that a glob brings in cannot shadow a crate.
        if position == Position::Import && !is_declared {
            return false;
        }
        let resolution = self.in_module(module, name, Namespace::Type, module);
        // Only an unread library can settle this. A search of the module asks for it to be read.
        if !resolution.unread_libraries.is_empty() {
            return true;
        }
        // After `use other as base`, the name `base` is that of another crate.
        let target = name.name().and_then(|name| self.tree.crate_of(module).externs.get(name));
        let is_that_crate = |&item: &NodeId| {
            let node = &self.tree[item];
            node.is_crate_root() && target == Some(&Extern::Inlined(node.crate_id))
        };
        resolution.is_certain() && !resolution.items.iter().any(is_that_crate)
    }

    fn crate_root(&self, target: &Extern) -> Resolution {
        match target {
            Extern::OnJudge(_) => Resolution { external: External::Yes, ..Resolution::default() },
            Extern::Inlined(CrateId::Library(index))
                if !self.tree.crates.contains_key(&CrateId::Library(*index)) =>
            {
                Resolution { unread_libraries: vec![*index], ..Resolution::default() }
            }
            Extern::Inlined(id) => Resolution::of_item(self.tree.root(*id)),
        }
    }

    /// Resolves the first name of a path in the code of a module.
    fn in_scope(&self, module: NodeId, name: &Token, namespace: Namespace) -> Resolution {
        let mut resolution = self.in_module(module, name, namespace, module);
        if namespace == Namespace::Macro {
            resolution.items.extend(self.textual_macros(module, name));
            if !resolution.is_certain() {
                resolution.merge(self.through_macro_use(module, name), &[]);
            }
        }
        resolution
    }

    /// Returns the macros of this name that a module can call without a path or an import, in the
    /// order in which they are defined.
    pub fn textual_macros(&self, module: NodeId, name: &Token) -> Vec<NodeId> {
        let Some(name) = name.name() else { return Vec::new() };
        let mut definitions = Vec::new();
        for outer in self.tree.enclosing_modules(module) {
            if let Some(found) = self.tree.scopes[&outer].textual_macros.get(name) {
                definitions.extend(found);
            }
        }
        definitions.sort_unstable();
        definitions
    }

    /// Resolves a macro's name through `#[macro_use] extern crate`. The first node of the result's
    /// `via` is the root of the crate that has the macro.
    pub fn through_macro_use(&self, module: NodeId, name: &Token) -> Resolution {
        let mut resolution = Resolution::default();
        for source in &self.tree.crate_of(module).macro_use_crates {
            let source = self.crate_root(source);
            resolution.unread_libraries.extend(source.unread_libraries);
            for root in source.items {
                let exported = self.in_module(root, name, Namespace::Macro, module);
                if exported.is_certain() {
                    resolution.via.push(root);
                }
                resolution.merge(exported, &[]);
            }
        }
        resolution
    }

    /// Resolves `module::name`, as the code in the module `viewer` sees it.
    pub fn in_module(
        &self,
        module: NodeId,
        name: &Token,
        namespace: Namespace,
        viewer: NodeId,
    ) -> Resolution {
        match name.name() {
            Some("self" | "super") if namespace != Namespace::Type => Resolution::default(),
            Some("self") => Resolution::of_item(module),
            Some("super") => Resolution::of_item(self.tree[module].module),
            Some(name) => {
                let mut lookup = Lookup { name, namespace, visited: HashSet::from([module]) };
                self.search_module(&mut lookup, module, viewer)
            }
            None => Resolution::default(),
        }
    }

    /// Searches the names that a module declares and, if none is an item, its glob imports.
    fn search_module(&self, lookup: &mut Lookup, module: NodeId, viewer: NodeId) -> Resolution {
        let scope = &self.tree.scopes[&module];
        let mut resolution = Resolution::default();
        for &id in scope.names.get(lookup.name).into_iter().flatten() {
            if !self.is_visible(id, viewer) {
                continue;
            }
            let kind = &self.tree[id].kind;
            if matches!(kind, NodeKind::Import(_)) {
                resolution.merge(self.resolve_import(id, lookup.namespace), &[id]);
            } else if lookup.namespace.holds(kind) {
                resolution.items.push(id);
            }
        }
        if !resolution.items.is_empty() {
            return resolution;
        }
        for &glob in &scope.globs {
            if self.is_visible(glob, viewer) {
                resolution.merge(self.search_glob(lookup, glob), &[]);
            }
        }
        resolution
    }

    /// Searches the modules and enums that a glob import takes its names from.
    fn search_glob(&self, lookup: &mut Lookup, glob: NodeId) -> Resolution {
        let source = self.resolve_import(glob, Namespace::Type);
        let via = [&[glob], &source.via[..], &source.items[..]].concat();
        let mut resolution = Resolution::default();

        // A crate that has not been read may have any name.
        let unknown = Resolution {
            external: source.external.min(External::Perhaps),
            unread_libraries: source.unread_libraries,
            ..Resolution::default()
        };
        resolution.merge(unknown, &via);

        for item in source.items {
            let node = &self.tree[item];
            match node.kind {
                NodeKind::Module if lookup.visited.insert(item) => {
                    let found = self.search_module(lookup, item, self.tree[glob].module);
                    resolution.merge(found, &via);
                }
                NodeKind::Type if lookup.namespace != Namespace::Macro => {
                    let has_variant =
                        node.body().iter().any(|word| word.name() == Some(lookup.name));
                    if has_variant {
                        resolution.merge(Resolution::of_item(item), &via);
                    }
                }
                _ => {}
            }
        }
        resolution
    }

    /// Whether the code in the module `viewer` may name a node.
    pub fn is_visible(&self, id: NodeId, viewer: NodeId) -> bool {
        let node = &self.tree[id];
        node.is_public || self.tree.enclosing_modules(viewer).any(|module| module == node.module)
    }
}
