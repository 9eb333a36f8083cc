//! Works out which items a path can mean. Where it is unsure, it gives too many.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::paths::{Import, Path};
use super::tokens::{self, Token};
use super::tree::{Extern, NodeId, NodeKind, Tree};

/// Rust keeps these apart: a module, a function and a macro can share a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Type,
    Value,
    Macro,
}

pub const SPACES: [Space; 3] = [Space::Type, Space::Value, Space::Macro];

/// Whether a name is from a crate that the judge has.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Outside {
    #[default]
    No,
    /// A glob may have brought it in.
    Perhaps,
    Yes,
}

#[derive(Clone, Default)]
pub struct Found {
    /// For a variant or a member, its type.
    pub items: Vec<NodeId>,
    /// The modules and imports on the way.
    pub via: Vec<NodeId>,
    pub outside: Outside,
    /// The libraries on the way that are not in the tree.
    pub unread: Vec<usize>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.outside == Outside::No && self.unread.is_empty()
    }

    /// It hides what the same name means further out.
    pub fn is_certain(&self) -> bool {
        !self.items.is_empty() || self.outside == Outside::Yes
    }

    fn of(items: Vec<NodeId>) -> Self {
        Self { items, ..Self::default() }
    }

    fn add(&mut self, other: Self, via: &[NodeId]) {
        if !other.is_empty() {
            self.items.extend(other.items);
            self.via.extend(other.via.iter().chain(via));
            self.outside = self.outside.max(other.outside);
            self.unread.extend(other.unread);
        }
    }
}

pub struct Names<'a> {
    pub tree: &'a Tree,
    /// `None` while an import is being resolved, since imports can form a cycle.
    imports: RefCell<HashMap<(NodeId, Space), Option<Found>>>,
}

impl<'a> Names<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, imports: RefCell::default() }
    }

    /// For a path in code. `local` are the imports in the same function.
    pub fn path(&self, module: NodeId, local: &[Import], path: &Path, space: Space) -> Found {
        let mut found = self.resolve(module, path, space, false);
        let Some(first) = path.segments.first().filter(|_| !path.is_absolute) else { return found };
        for import in local {
            let skipped = match &import.name {
                Some(name) if first.name() == Some(name) => 1,
                Some(_) => continue,
                None => 0,
            };
            let segments = [&import.path.segments, &path.segments[skipped..]].concat();
            found.add(self.resolve(module, &Path { segments, ..import.path }, space, true), &[]);
        }
        found
    }

    pub fn import(&self, id: NodeId, space: Space) -> Found {
        let NodeKind::Import(import) = &self.tree[id].kind else { return Found::default() };
        if let Some(known) = self.imports.borrow().get(&(id, space)) {
            return known.clone().unwrap_or_default();
        }
        self.imports.borrow_mut().insert((id, space), None);
        let found = self.resolve(self.tree[id].module, &import.path, space, true);
        self.imports.borrow_mut().insert((id, space), Some(found.clone()));
        found
    }

    pub fn resolve(&self, module: NodeId, path: &Path, space: Space, is_import: bool) -> Found {
        let Some((first, rest)) = path.segments.split_first() else { return Found::default() };
        let space_at = |left: usize| if left == 0 { space } else { Space::Type };
        let own = &self.tree.crates[&self.tree[module].crate_id];
        let as_crate = first.name().and_then(|name| own.externs.get(name));
        let as_crate = as_crate.filter(|_| space_at(rest.len()) == Space::Type);
        let mut found = match (&first.kind, as_crate) {
            (tokens::TokenKind::DollarCrate(id), _) => self.of_crate(&Extern::Inlined(*id)),
            _ if first.is("crate") => Found::of(vec![own.root]),
            (_, Some(target)) if path.is_absolute => self.of_crate(target),
            (_, Some(target))
                if (is_import || !rest.is_empty())
                    && !self.hides_crate(module, first, is_import) =>
            {
                self.of_crate(target)
            }
            _ => self.in_scope(module, first, space_at(rest.len())),
        };
        for (index, segment) in rest.iter().enumerate() {
            let space = space_at(rest.len() - 1 - index);
            for item in std::mem::take(&mut found.items) {
                found.via.push(item);
                match self.tree[item].kind {
                    NodeKind::Module => {
                        found.add(self.in_module(item, segment, space, module), &[])
                    }
                    _ if space == Space::Macro => {}
                    _ => found.items.push(item),
                }
            }
        }
        found
    }

    /// Whether the name of a crate means something else in a module. In an import, no glob can make it.
    pub fn hides_crate(&self, module: NodeId, name: &Token, is_import: bool) -> bool {
        let is_declared =
            name.name().is_some_and(|name| self.tree.scopes[&module].names.contains_key(name));
        let is_root = |&item: &NodeId| self.tree[item].parent.is_none();
        (is_declared || !is_import) && {
            let found = self.in_module(module, name, Space::Type, module);
            found.is_certain() && !found.items.iter().any(is_root)
        }
    }

    pub fn of_crate(&self, target: &Extern) -> Found {
        match target {
            Extern::OnJudge(_) => Found { outside: Outside::Yes, ..Found::default() },
            Extern::Inlined(id) => match self.tree.crates.get(id) {
                Some(read) => Found::of(vec![read.root]),
                None => Found { unread: Vec::from_iter(id.library()), ..Found::default() },
            },
        }
    }

    fn in_scope(&self, module: NodeId, name: &Token, space: Space) -> Found {
        let mut found = self.in_module(module, name, space, module);
        if space == Space::Macro {
            found.items.extend(self.macros_above(module, name));
            if !found.is_certain() {
                found.add(self.by_macro_use(module, name), &[]);
            }
        }
        found
    }

    /// The macros of that name that need no path there, the nearest last.
    pub fn macros_above(&self, module: NodeId, name: &Token) -> Vec<NodeId> {
        let in_module = |module| self.tree.scopes[&module].textual_macros.get(name.name()?);
        let mut all: Vec<_> =
            self.tree.enclosing_modules(module).filter_map(in_module).flatten().copied().collect();
        all.sort_unstable();
        all
    }

    /// Through `#[macro_use] extern crate`. The first node on the way is that crate's root.
    pub fn by_macro_use(&self, module: NodeId, name: &Token) -> Found {
        let mut found = Found::default();
        for source in &self.tree.crates[&self.tree[module].crate_id].macro_use_crates {
            let source = self.of_crate(source);
            found.unread.extend(source.unread);
            for root in source.items {
                let exported = self.in_module(root, name, Space::Macro, module);
                found.via.extend(exported.is_certain().then_some(root));
                found.add(exported, &[]);
            }
        }
        found
    }

    pub fn in_module(&self, module: NodeId, name: &Token, space: Space, viewer: NodeId) -> Found {
        match name.name() {
            Some("self" | "super") if space != Space::Type => Found::default(),
            Some("self") => Found::of(vec![module]),
            Some("super") => Found::of(vec![self.tree[module].module]),
            Some(name) => self.search(module, name, space, viewer, &mut HashSet::from([module])),
            None => Found::default(),
        }
    }

    fn search(
        &self,
        module: NodeId,
        name: &str,
        space: Space,
        viewer: NodeId,
        seen: &mut HashSet<NodeId>,
    ) -> Found {
        let (scope, mut found) = (&self.tree.scopes[&module], Found::default());
        for &id in
            scope.names.get(name).into_iter().flatten().filter(|&&id| self.is_visible(id, viewer))
        {
            match (&self.tree[id].kind, space) {
                (NodeKind::Import(_), _) => found.add(self.import(id, space), &[id]),
                (NodeKind::MacroDefinition, Space::Macro)
                | (NodeKind::Module | NodeKind::TypeAlias | NodeKind::Trait, Space::Type)
                | (NodeKind::Value, Space::Value)
                | (
                    NodeKind::Type | NodeKind::MacroCall { .. } | NodeKind::Other,
                    Space::Type | Space::Value,
                ) => found.items.push(id),
                _ => {}
            }
        }
        if !found.items.is_empty() {
            return found;
        }
        for &glob in scope.globs.iter().filter(|&&glob| self.is_visible(glob, viewer)) {
            let Found { items, via, outside, unread } = self.import(glob, Space::Type);
            let via = [&[glob], &via[..], &items].concat();
            found.add(
                Found { outside: outside.min(Outside::Perhaps), unread, ..Found::default() },
                &via,
            );
            for item in items {
                let is_variant =
                    || self.tree[item].body().iter().any(|word| word.name() == Some(name));
                match self.tree[item].kind {
                    NodeKind::Module if seen.insert(item) => {
                        found.add(self.search(item, name, space, module, seen), &via)
                    }
                    NodeKind::Type if space != Space::Macro && is_variant() => {
                        found.add(Found::of(vec![item]), &via)
                    }
                    _ => {}
                }
            }
        }
        found
    }

    /// All that may give a module's code methods: the traits that it sees, and what it imports from
    /// crates that we cannot look into.
    pub fn traits(&self, module: NodeId, viewer: NodeId, seen: &mut HashSet<NodeId>) -> Vec<Found> {
        let (scope, mut all) = (&self.tree.scopes[&module], Vec::new());
        let declared = scope.names.values().flatten().chain(&scope.globs);
        for &id in declared.filter(|&&id| self.is_visible(id, viewer)) {
            let import = match &self.tree[id].kind {
                NodeKind::Trait => {
                    all.push(Found::of(vec![id]));
                    continue;
                }
                NodeKind::Import(import) => import,
                _ => continue,
            };
            let mut found = self.import(id, Space::Type);
            found.via.push(id);
            let is_glob = import.name.is_none();
            for &item in found.items.iter().filter(|_| is_glob) {
                if matches!(self.tree[item].kind, NodeKind::Module) && seen.insert(item) {
                    let mut within = self.traits(item, module, seen);
                    within
                        .iter_mut()
                        .for_each(|each| each.via.extend(found.via.iter().chain([&item])));
                    all.extend(within);
                }
            }
            found.items.retain(|&item| matches!(self.tree[item].kind, NodeKind::Trait));
            let last = import.path.segments.last().and_then(Token::name).unwrap_or_default();
            let may_be_trait = is_glob || !last.starts_with(char::is_lowercase);
            if !found.items.is_empty() || !found.is_empty() && may_be_trait {
                all.push(found);
            }
        }
        all
    }

    fn is_visible(&self, id: NodeId, viewer: NodeId) -> bool {
        self.tree[id].is_public
            || self.tree.enclosing_modules(viewer).any(|module| module == self.tree[id].module)
    }
}
