//! Decides which items a solution needs.
//!
//! There are no types here, so it goes by names, and errs towards keeping:
//!
//! - An item is kept if kept code names it.
//! - A trait is also kept if kept code that sees it names one of its members.
//! - An impl is kept if its trait and all types in its header are. No value could reach it otherwise.
//! - A member is kept if any kept code names a member like it. So a call never falls through to
//!   another method of that name. An impl of a trait from outside stays whole, for its operators and
//!   overrides.
//! - A call of a macro is kept with all that it declares, or not at all.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::impls::Requirements;
use super::mentions::Mentions;
use super::names::Position;
use super::names::{Namespace, Resolution, Resolver};
use super::paths::Path;
use super::tokens::Token;
use super::tree::{NodeId, NodeKind, Tree};

/// The least that is kept whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Item,
    Module,
    Crate,
}

#[derive(Default)]
pub struct Usage {
    pub kept: HashSet<NodeId>,
    /// For each macro, the modules that it is expanded in.
    pub callers: HashMap<NodeId, BTreeSet<NodeId>>,
    /// The libraries that kept code may need, and that the tree lacks.
    pub unread: BTreeSet<usize>,
}

impl Usage {
    pub fn of(tree: &Tree, unit: Unit) -> Self {
        let names = Resolver::new(tree);
        let ids = || 0..tree.nodes.len();
        let impls = ids().filter(|&id| matches!(tree[id].kind, NodeKind::Impl));
        let mut search = Search {
            requirements: impls.map(|id| (id, Requirements::of(&names, id))).collect(),
            tree,
            names,
            unit,
            usage: Self::default(),
            unvisited: Vec::new(),
            members: HashSet::new(),
            traits: HashMap::new(),
        };
        loop {
            let due: Vec<_> =
                ids().filter(|id| !search.usage.kept.contains(id) && search.is_due(*id)).collect();
            if due.is_empty() {
                return search.usage;
            }
            search.keep(due);
            while let Some(id) = search.unvisited.pop() {
                search.visit(id);
            }
        }
    }
}

struct Search<'a> {
    tree: &'a Tree,
    names: Resolver<'a>,
    unit: Unit,
    usage: Usage,
    unvisited: Vec<NodeId>,
    /// The members that kept code names.
    members: HashSet<String>,
    /// By impl.
    requirements: HashMap<NodeId, Requirements>,
    /// By module.
    traits: HashMap<NodeId, Rc<[Resolution]>>,
}

impl Search<'_> {
    /// Whether a node is needed though nothing names it.
    fn is_due(&self, id: NodeId) -> bool {
        let (node, kept) = (&self.tree[id], &self.usage.kept);
        let Some(parent) = node.parent.filter(|_| !node.is_in_solution()) else {
            return node.is_in_solution();
        };
        let container = self.tree.container(id).unwrap_or(parent);
        let of_impl = self.requirements.get(&container);
        let is_open = kept.contains(&container) || of_impl.is_some_and(|needs| needs.are_met(kept));
        let is_whole = match self.unit {
            Unit::Item => matches!(self.tree[parent].kind, NodeKind::MacroCall { .. }),
            Unit::Module => !matches!(node.kind, NodeKind::Module),
            Unit::Crate => true,
        };
        match &node.kind {
            _ if is_whole && kept.contains(&parent) => true,
            _ if node.has_linker_attribute() => {
                kept.contains(&self.tree.crates[&node.crate_id].root)
            }
            NodeKind::Impl => {
                self.requirements[&id].has_trait && self.requirements[&id].are_met(kept)
            }
            NodeKind::Member => {
                is_open
                    && (self.members.contains(&node.name)
                        || of_impl.is_some_and(Requirements::is_of_outside_trait))
            }
            NodeKind::MacroCall { is_expanded: false } => {
                is_open && node.apparent_names().is_empty()
            }
            NodeKind::Other => is_open,
            _ => false,
        }
    }

    fn keep(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        self.unvisited.extend(ids.into_iter().filter(|&id| self.usage.kept.insert(id)));
    }

    fn keep_found(&mut self, found: Resolution) {
        self.usage.unread.extend(found.unread_libraries);
        self.keep(found.items.into_iter().chain(found.via));
    }

    fn visit(&mut self, id: NodeId) {
        let node = &self.tree[id];
        self.keep(node.parent);
        let header = &node.tokens[..node.tokens.len() - 1];
        match node.kind {
            NodeKind::Module | NodeKind::Use | NodeKind::MacroDefinition => {}
            NodeKind::Import(_) => Namespace::ALL
                .iter()
                .for_each(|&space| self.keep_found(self.names.resolve_import(id, space))),
            NodeKind::Trait | NodeKind::Impl => self.scan(id, header),
            NodeKind::MacroCall { is_expanded: true } => {
                self.keep(self.tree.descendants(id));
                if let Some(path) = node.head().and_then(|head| Path::at_start_of(head.rest)) {
                    let found = self.names.resolve(node.module, &path, Namespace::Macro);
                    self.note_caller(&found, node.module);
                    self.keep_found(found);
                }
            }
            NodeKind::Member => {
                // A trait and its impls have to agree on their members.
                let container = self.tree.container(id).unwrap_or(id);
                if self.requirements.get(&container).is_none_or(|needs| needs.is_of_inlined_trait) {
                    self.members.insert(node.name.clone());
                }
                self.scan(id, &node.tokens);
            }
            _ => self.scan(id, &node.tokens),
        }
    }

    fn scan(&mut self, id: NodeId, tokens: &[Token]) {
        let module = self.tree[id].module;
        let (mut mentions, mut expanded) = (Mentions::of(tokens), HashSet::new());
        while let Some((path, spaces)) = mentions.paths.pop() {
            for &space in spaces {
                let found =
                    self.names.resolve_with_imports(module, &mentions.imports, &path, space);
                let is_module = |&item: &NodeId| matches!(self.tree[item].kind, NodeKind::Module);
                // A variable may share its name with a module.
                if path.as_name().is_some()
                    && spaces.len() == 2
                    && found.items.iter().any(is_module)
                {
                    continue;
                }
                // A macro's names mean what they do where it is called.
                for callee in
                    self.note_caller(&found, module).into_iter().filter(|&id| expanded.insert(id))
                {
                    mentions.add(self.tree[callee].body(), true, false);
                }
                self.keep_found(found);
            }
        }
        let mut traits = vec![self.traits_in(module)];
        for import in &mentions.imports {
            for space in Namespace::ALL {
                let found =
                    self.names.resolve_with_imports(module, &mentions.imports, &import.path, space);
                let direct = self.names.resolve_at(Position::Import, module, &import.path, space);
                let is_globbed = |&&item: &&NodeId| {
                    import.name.is_none() && matches!(self.tree[item].kind, NodeKind::Module)
                };
                traits.extend(
                    found
                        .items
                        .iter()
                        .chain(&direct.items)
                        .filter(is_globbed)
                        .map(|&item| self.traits_in(item)),
                );
                [found, direct].into_iter().for_each(|found| self.keep_found(found));
            }
        }
        for found in
            traits.iter().flat_map(|list| list.iter()).filter(|_| !mentions.members.is_empty())
        {
            if found.items.is_empty()
                || found.items.iter().any(|&item| self.may_have_any(item, &mentions.members))
            {
                self.usage.unread.extend(&found.unread_libraries);
                self.keep(
                    found
                        .items
                        .iter()
                        .chain(&found.via)
                        .copied()
                        .filter(|_| found.unread_libraries.is_empty()),
                );
            }
        }
        self.members.extend(mentions.members);
    }

    /// Returns the macros among what was found.
    fn note_caller(&mut self, found: &Resolution, module: NodeId) -> Vec<NodeId> {
        let macros = found
            .items
            .iter()
            .copied()
            .filter(|&id| matches!(self.tree[id].kind, NodeKind::MacroDefinition));
        macros.inspect(|&id| _ = self.usage.callers.entry(id).or_default().insert(module)).collect()
    }

    fn traits_in(&mut self, module: NodeId) -> Rc<[Resolution]> {
        let find = || super::traits::in_scope(&self.names, module).into();
        self.traits.entry(module).or_insert_with(find).clone()
    }

    fn may_have_any(&self, of_trait: NodeId, members: &HashSet<String>) -> bool {
        self.tree.descendants(of_trait).into_iter().any(|id| {
            matches!(self.tree[id].kind, NodeKind::MacroCall { is_expanded: false })
                || members.contains(&self.tree[id].name)
        })
    }
}
