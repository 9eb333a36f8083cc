//! Decides which items a solution needs.
//!
//! There are no types here, so it goes by names, and errs towards keeping:
//!
//! - An item is kept if kept code names it.
//! - A trait is also kept if kept code that sees it names one of its members.
//! - An impl is kept if its trait and all types in its header are. No value could reach it
//!   otherwise. An inherent impl needs only its outermost type, since the rest can be inferred.
//! - A member is kept if any kept code names a member like it. So a call never falls through to
//!   another method of that name. An impl of a trait from outside stays whole, for its operators
//!   and overrides.
//! - A call of a macro is kept with all that it declares, or not at all.
//! - Code that may hide an impl for a kept type is kept too, since a `Drop` is never named.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::impls::{self, ImplKind, ImplSummary};
use super::mentions::{Mentions, PathMention, PathRole};
use super::names::{Namespace, Position, Resolution, Resolver};
use super::paths::{Import, Path};
use super::tokens::Token;
use super::traits;
use super::tree::{Node, NodeId, NodeKind, Tree};
use crate::message::Place;

/// The smallest part of a library that is kept or dropped as a whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Granularity {
    Item,
    Module,
    Crate,
}

/// What a solution needs of the tree.
#[derive(Default)]
pub struct Usage {
    pub kept: HashSet<NodeId>,
    /// The modules in which each kept macro is called.
    pub callers: HashMap<NodeId, BTreeSet<NodeId>>,
    /// Where one of the calls of each such macro is.
    pub places_of_calls: HashMap<NodeId, Place>,
    /// The libraries that kept code may need, and that are not yet in the tree.
    pub unread_libraries: BTreeSet<usize>,
}

impl Usage {
    /// Starts from the solution's own items, and keeps more until nothing else is needed.
    pub fn of(tree: &Tree, granularity: Granularity) -> Self {
        let mut search = Search::new(tree, granularity);
        loop {
            let needed: Vec<NodeId> = tree
                .ids()
                .filter(|&id| !search.is_kept(id) && search.is_implicitly_needed(id))
                .collect();
            if needed.is_empty() {
                return search.usage;
            }
            search.keep(needed);
            while let Some(id) = search.unvisited.pop() {
                search.visit(id);
            }
        }
    }
}

struct Search<'a> {
    tree: &'a Tree,
    resolver: Resolver<'a>,
    granularity: Granularity,
    impls: HashMap<NodeId, ImplSummary>,
    /// The types for which a node may have impls that are not nodes themselves.
    hidden_impls: HashMap<NodeId, Vec<NodeId>>,
    usage: Usage,
    /// The kept nodes whose code has not been looked at yet.
    unvisited: Vec<NodeId>,
    /// The names of the members that kept code uses.
    used_members: HashSet<String>,
    /// A cache of the traits that are in scope in each module.
    traits_by_module: HashMap<NodeId, Rc<[Resolution]>>,
}

impl<'a> Search<'a> {
    fn new(tree: &'a Tree, granularity: Granularity) -> Self {
        let resolver = Resolver::new(tree);
        let impl_ids = tree.ids().filter(|&id| matches!(tree[id].kind, NodeKind::Impl));
        let impls = impl_ids.map(|id| (id, ImplSummary::of(&resolver, id))).collect();
        let hidden_impls =
            tree.ids().map(|id| (id, impls::targets_of_hidden_impls(&resolver, id))).collect();
        Self {
            tree,
            hidden_impls,
            resolver,
            granularity,
            impls,
            usage: Usage::default(),
            unvisited: Vec::new(),
            used_members: HashSet::new(),
            traits_by_module: HashMap::new(),
        }
    }

    fn is_kept(&self, id: NodeId) -> bool {
        self.usage.kept.contains(&id)
    }

    /// Whether a node is needed although no path leads to it.
    fn is_implicitly_needed(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        if node.is_in_solution() {
            return true;
        }
        let Some(parent) = node.parent else { return false };
        if self.is_kept(parent) && self.goes_with_parent(node, parent) {
            return true;
        }
        if self.hidden_impls[&id].iter().any(|&target| self.is_kept(target)) {
            return true;
        }
        if node.has_linker_attribute() {
            return self.is_kept(self.tree.root(node.crate_id));
        }
        match node.kind {
            // An inherent impl is kept through its members, so that it is never left empty.
            NodeKind::Impl => {
                let summary = &self.impls[&id];
                summary.kind != ImplKind::Inherent && summary.is_reachable(&self.usage.kept)
            }
            NodeKind::Member => {
                let is_wanted = self.used_members.contains(&node.name)
                    || self.kind_of_containing_impl(id) == Some(ImplKind::ExternalTrait);
                is_wanted && self.is_container_in_use(id)
            }
            NodeKind::MacroCall { is_expanded: false } => {
                self.is_container_in_use(id) && node.apparent_names().is_empty()
            }
            NodeKind::Other => self.is_container_in_use(id),
            _ => false,
        }
    }

    /// Whether a node and its parent are kept or dropped as a whole.
    fn goes_with_parent(&self, node: &Node, parent: NodeId) -> bool {
        match self.granularity {
            Granularity::Item => self.tree[parent].is_macro_call(),
            Granularity::Module => !node.is_module(),
            Granularity::Crate => true,
        }
    }

    /// Whether the module, trait or impl around a node is kept, or is an impl that kept code can
    /// reach.
    fn is_container_in_use(&self, id: NodeId) -> bool {
        let Some(container) = self.tree.container(id) else { return false };
        let is_reachable = |summary: &ImplSummary| summary.is_reachable(&self.usage.kept);
        self.is_kept(container) || self.impls.get(&container).is_some_and(is_reachable)
    }

    /// Returns the kind of the impl that a member is in, or `None` for a member of a trait.
    fn kind_of_containing_impl(&self, member: NodeId) -> Option<ImplKind> {
        let container = self.tree.container(member)?;
        Some(self.impls.get(&container)?.kind)
    }

    fn keep(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        for id in ids {
            if self.usage.kept.insert(id) {
                self.unvisited.push(id);
            }
        }
    }

    fn keep_resolution(&mut self, resolution: Resolution) {
        self.usage.unread_libraries.extend(resolution.unread_libraries);
        self.keep(resolution.items);
        self.keep(resolution.via);
    }

    /// Keeps all that a kept node needs.
    fn visit(&mut self, id: NodeId) {
        let node = &self.tree[id];
        self.keep(node.parent);
        match node.kind {
            // The rules of a macro are scanned at each call.
            NodeKind::Module | NodeKind::Use | NodeKind::MacroDefinition => {}
            NodeKind::Import(_) => {
                for namespace in Namespace::ALL {
                    self.keep_resolution(self.resolver.resolve_import(id, namespace));
                }
            }
            NodeKind::Trait | NodeKind::Impl => {
                let header = &node.tokens[..node.tokens.len() - 1];
                self.scan(node.module, header);
            }
            NodeKind::MacroCall { is_expanded: true } => {
                self.keep(self.tree.descendants(id));
                if let Some(path) = Path::at_start_of(node.after_keyword()) {
                    let resolution = self.resolver.resolve(node.module, &path, Namespace::Macro);
                    self.record_calls(&path, &resolution, node.module);
                    self.keep_resolution(resolution);
                }
            }
            NodeKind::Member => {
                // A trait and its impls have to agree on their members.
                if matches!(self.kind_of_containing_impl(id), None | Some(ImplKind::InlinedTrait)) {
                    self.used_members.insert(node.name.clone());
                }
                self.scan(node.module, &node.tokens);
            }
            _ => self.scan(node.module, &node.tokens),
        }
    }

    /// Keeps all that a piece of code in `module` refers to.
    fn scan(&mut self, module: NodeId, tokens: &[Token]) {
        let mut mentions = Mentions::of(tokens);
        self.keep_paths(module, &mut mentions);

        let mut trait_lists = vec![self.traits_in_scope(module)];
        for import in &mentions.imports {
            for source in self.keep_local_import(module, &mentions.imports, import) {
                trait_lists.push(self.traits_in_scope(source));
            }
        }
        if !mentions.members.is_empty() {
            for candidate in trait_lists.iter().flat_map(|list| list.iter()) {
                self.keep_trait_if_used(candidate, &mentions.members);
            }
        }
        self.used_members.extend(mentions.members);
    }

    /// Keeps what the mentioned paths name. The mentions of each macro that is called are added to
    /// `mentions`, because a macro's names mean what they do where it is called.
    fn keep_paths(&mut self, module: NodeId, mentions: &mut Mentions) {
        let mut scanned_macros = HashSet::new();
        while let Some(PathMention { path, role }) = mentions.paths.pop() {
            let may_be_variable = role == PathRole::Ordinary && path.as_name().is_some();
            for &namespace in role.namespaces() {
                let resolution =
                    self.resolver.resolve_with_imports(module, &mentions.imports, &path, namespace);
                // A variable may share its name with a module.
                let names_module = resolution.items.iter().any(|&item| self.tree[item].is_module());
                if may_be_variable && names_module {
                    continue;
                }
                for definition in self.record_calls(&path, &resolution, module) {
                    if scanned_macros.insert(definition) {
                        mentions.add_macro_rules(self.tree[definition].body());
                    }
                }
                self.keep_resolution(resolution);
            }
        }
    }

    /// Keeps what an import within a block names. If it is a glob, returns the modules that it
    /// takes names from. `local_imports` are all those of the same item.
    fn keep_local_import(
        &mut self,
        module: NodeId,
        local_imports: &[Import],
        import: &Import,
    ) -> Vec<NodeId> {
        let path = &import.path;
        let mut glob_sources = Vec::new();
        for namespace in Namespace::ALL {
            // The path may start with a name that another local import has brought in.
            let indirect =
                self.resolver.resolve_with_imports(module, local_imports, path, namespace);
            let direct = self.resolver.resolve_at(Position::Import, module, path, namespace);
            for resolution in [indirect, direct] {
                if import.is_glob() {
                    let items = resolution.items.iter();
                    glob_sources.extend(items.filter(|&&item| self.tree[item].is_module()));
                }
                self.keep_resolution(resolution);
            }
        }
        glob_sources
    }

    /// Keeps a trait that is in scope, with its imports, if it may have one of the members.
    fn keep_trait_if_used(&mut self, candidate: &Resolution, members: &HashSet<String>) {
        let is_unknown = candidate.items.is_empty();
        if !is_unknown && !candidate.items.iter().any(|&item| self.may_have_any(item, members)) {
            return;
        }
        if candidate.unread_libraries.is_empty() {
            self.keep_resolution(candidate.clone());
        } else {
            // The next search decides, once the libraries have been read.
            self.usage.unread_libraries.extend(&candidate.unread_libraries);
        }
    }

    /// Whether a trait may have one of the members. An unexpanded call may declare any.
    fn may_have_any(&self, trait_id: NodeId, members: &HashSet<String>) -> bool {
        let mut nodes = self.tree.descendants(trait_id).into_iter().map(|id| &self.tree[id]);
        nodes.any(|node| node.is_unexpanded_call() || members.contains(&node.name))
    }

    /// Records that `module` calls the macros that `path` resolves to, and returns them.
    fn record_calls(
        &mut self,
        path: &Path,
        resolution: &Resolution,
        module: NodeId,
    ) -> Vec<NodeId> {
        let mut definitions = Vec::new();
        for &item in &resolution.items {
            if matches!(self.tree[item].kind, NodeKind::MacroDefinition) {
                self.usage.callers.entry(item).or_default().insert(module);
                self.usage.places_of_calls.entry(item).or_insert_with(|| path.segments[0].place());
                definitions.push(item);
            }
        }
        definitions
    }

    fn traits_in_scope(&mut self, module: NodeId) -> Rc<[Resolution]> {
        let find = || traits::in_scope(&self.resolver, module).into();
        self.traits_by_module.entry(module).or_insert_with(find).clone()
    }
}
