//! Puts the items that are kept together: the solution first, then each library as a module.

use std::collections::BTreeMap;

use anyhow::Result;

use super::items;
use super::names::{Namespace, Resolver};
use super::obstacles;
use super::paths;
use super::program::Program;
use super::relocate::Relocation;
use super::tokens::CrateId;
use super::tokens::{self, Token, starts_with};
use super::tree::{Extern, Node, NodeId, NodeKind, Tree};
use super::usage::Usage;
use crate::bundle::licence;

/// The whole file, as one group.
pub fn assemble(program: &Program, usage: &Usage) -> Result<Token> {
    let tree = &program.tree;
    let names = Resolver::new(tree);
    let assembly = Assembly { homes: homes(program, &names, usage), program, tree, names, usage };
    let root = tree.crates[&CrateId::Solution].root;
    let whole = &tree[root].tokens[0];

    let (mut first, mut last) = (Vec::new(), Vec::new());
    for &child in &tree[root].children {
        let mut item = assembly.node(child)?;
        if assembly.can_go_last(child) {
            let has_comments = !item[0].before.trim().is_empty();
            first.extend(has_comments.then(|| item[0].replaced_by("")));
            item[0].before = "\n".into();
            last.extend(item);
        } else {
            first.extend(item);
        }
    }
    let end = whole.before_close();
    first.push(whole.replaced_by("").with_before(end));
    for (&library, home) in &assembly.homes {
        last.extend(assembly.library(library, home)?);
    }
    if !last.is_empty() {
        last.push(whole.replaced_by("").with_before("\n"));
    }
    Ok(whole.new_group("", [first, last].concat()))
}

/// A library's module has the name that the solution uses for it, unless that is taken.
fn homes(program: &Program, names: &Resolver, usage: &Usage) -> BTreeMap<usize, String> {
    let (tree, mut homes) = (names.tree, BTreeMap::new());
    let solution = &tree.crates[&CrateId::Solution];
    let kept = tree.crates.iter().filter(|(_, own)| usage.kept.contains(&own.root));
    for (library, root) in kept.filter_map(|(id, own)| Some((id.library()?, own.root))) {
        let target = Extern::Inlined(CrateId::Library(library));
        let direct = program.graph.direct.iter().find(|(_, index)| **index == library);
        let is_taken = |name: &String| {
            let word = tree[root].tokens[0].new_token(tokens::TokenKind::Word, name);
            let found = names.in_module(solution.root, &word, Namespace::Type, solution.root);
            let is_its_declaration = found.items == [root]
                && found
                    .via
                    .iter()
                    .all(|&id| is_extern_crate(&tree[tree[id].parent.unwrap_or(id)]));
            let is_the_judges = tree
                .crates
                .values()
                .flat_map(|own| own.externs.values())
                .any(|other| *other == Extern::OnJudge(name.clone()));
            found.is_certain() && !is_its_declaration
                || is_the_judges
                || solution.externs.get(name).is_some_and(|other| *other != target)
                || homes.values().any(|other| other == name)
        };
        let mut name =
            direct.map_or(&program.graph.libraries[library].name, |(name, _)| name).clone();
        while is_taken(&name) {
            name += "_crate";
        }
        homes.insert(library, name);
    }
    homes
}

fn is_extern_crate(node: &Node) -> bool {
    node.head().is_some_and(|head| head.keyword == items::Keyword::ExternCrate)
}

struct Assembly<'a> {
    program: &'a Program<'a>,
    tree: &'a Tree,
    names: Resolver<'a>,
    usage: &'a Usage,
    homes: BTreeMap<usize, String>,
}

impl Assembly<'_> {
    /// For the solution's `mod x;`, which can move unless macros are handed in or out.
    fn can_go_last(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        let mut macros = self.tree.scopes[&node.module].textual_macros.values().flatten();
        matches!(node.kind, NodeKind::Module)
            && node.is_in_solution()
            && node.body().first().is_some_and(|first| !first.is_in_solution())
            && macros.all(|&other| other < id)
    }

    fn library(&self, library: usize, home: &str) -> Result<Vec<Token>> {
        let root = self.tree.crates[&CrateId::Library(library)].root;
        let (whole, about) = (&self.tree[root].tokens[0], &self.program.graph.libraries[library]);
        let mut inner = self.children(root)?;
        for id in self.tree.descendants(root).into_iter().filter(|&id| self.is_reexported(id)) {
            let modules: Vec<_> = self.tree.enclosing_modules(self.tree[id].module).collect();
            let steps = modules
                .iter()
                .rev()
                .skip(1)
                .map(|&module| format!("{}::", spelled(&self.tree[module])));
            let conditions: String =
                self.tree.ancestors(id).map(|id| self.conditions_on(id)).collect();
            let (path, name) = (String::from_iter(steps), spelled(&self.tree[id]));
            let code = format!(
                "{conditions}pub(crate) use self::{path}{}::{name};",
                holder(&self.tree[id])
            );
            inner.push(whole.replaced_by(&code).with_before("\n"));
        }
        let named = about
            .licence
            .iter()
            .map(|name| format!("{} {}, under the licence {name}\n", about.package, about.version));
        let notice = licence::as_comment(
            &(String::from_iter(named) + &licence::in_folder(&about.folder)),
            "//",
        );
        let lints = if self.program.is_upgraded(library) {
            "warnings, static_mut_refs"
        } else {
            "warnings"
        };
        let start = format!("{notice}#[allow({lints})]\nmod {home} ");
        let body = whole.new_token(
            tokens::TokenKind::Group { inner: inner.into(), before_close: "\n".into() },
            "{",
        );
        let solution = &self.tree[self.tree.crates[&CrateId::Solution].root].tokens[0];
        Ok(vec![
            solution.replaced_by(&start).with_before("\n"),
            Token { file: solution.file.clone(), ..body },
        ])
    }

    /// `#[macro_export]` would put a library's macro among the solution's own names.
    fn is_reexported(&self, id: NodeId) -> bool {
        let is_written_out = || {
            self.tree
                .ancestors(id)
                .all(|id| !matches!(self.tree[id].kind, NodeKind::MacroCall { .. }))
        };
        let node = &self.tree[id];
        node.crate_id.library().is_some()
            && node.is_exported_macro()
            && self.usage.kept.contains(&id)
            && is_written_out()
    }

    /// Its `cfg` attributes, as code.
    fn conditions_on(&self, id: NodeId) -> String {
        let node = &self.tree[id];
        let own =
            items::attributes(&node.tokens).filter(|attribute| starts_with(attribute, &["cfg"]));
        own.map(|attribute| {
            format!("#[{}] ", tokens::as_written(&self.relocated(attribute, node.module)))
        })
        .collect()
    }

    fn children(&self, id: NodeId) -> Result<Vec<Token>> {
        let each = self.tree[id].children.iter().map(|&child| self.node(child));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    fn node(&self, id: NodeId) -> Result<Vec<Token>> {
        let node = &self.tree[id];
        if !self.usage.kept.contains(&id) || is_for_whole_crate(node) {
            return Ok(Vec::new());
        }
        let mut item = match node.kind {
            NodeKind::Module | NodeKind::Trait | NodeKind::Impl
                if let [header @ .., body] = &node.tokens[..]
                    && body.is_group() =>
            {
                let mut header = self.relocated(header, node.module);
                if !node.is_public
                    && self.tree.descendants(id).into_iter().any(|id| self.is_reexported(id))
                {
                    header = with_visibility(
                        &header,
                        &format!(
                            "pub(in crate::{})",
                            self.homes[&node.crate_id.library().unwrap_or_default()]
                        ),
                    );
                }
                [header, vec![body.with_inner(self.children(id)?)]].concat()
            }
            NodeKind::Use => self.imports(node),
            NodeKind::MacroDefinition => self.definition(id)?,
            _ => self.relocated(&node.tokens, node.module),
        };
        if !matches!(node.kind, NodeKind::Module | NodeKind::Trait | NodeKind::Impl) {
            obstacles::check_item(self.program, node, &item)?;
        }
        if let Some(first) =
            item.first_mut().filter(|first| !first.is_in_solution() && !first.before.contains('\n'))
        {
            first.before = "\n".into();
        }
        Ok(item)
    }

    fn imports(&self, node: &Node) -> Vec<Token> {
        let Some(head) = node.head() else { return Vec::new() };
        let kept = || node.children.iter().filter(|&child| self.usage.kept.contains(child));
        let mut item = node.tokens.clone();
        if is_extern_crate(node) {
            let found = self.names.resolve_import(node.children[0], Namespace::Type);
            let home = found
                .items
                .first()
                .and_then(|&root| self.homes.get(&self.tree[root].crate_id.library()?));
            if node.crate_id.library().is_none()
                && self.tree[node.module].parent.is_none()
                && home == Some(&self.tree[node.children[0]].name)
            {
                return vec![item[0].replaced_by("")];
            }
            if node.crate_id.library().is_some() || home.is_some() {
                item = items::without_attributes(&item, |attribute| {
                    starts_with(attribute, &["macro_use"])
                });
            }
        } else if !node.is_in_solution()
            && let [tree @ .., end] = head.rest
        {
            let mut are_kept = node.children.iter().map(|child| self.usage.kept.contains(child));
            let Some(tree) = paths::prune_use_tree(tree, &mut are_kept) else { return Vec::new() };
            item =
                [&item[..item.len() - head.rest.len()], &tree, std::slice::from_ref(end)].concat();
        }
        let item = self.relocated(&item, node.module);
        let has_macro = kept()
            .flat_map(|&child| self.names.resolve_import(child, Namespace::Macro).items)
            .any(|id| self.is_reexported(id));
        // A macro that is not exported cannot be public.
        if has_macro && head.visibility.len() == 1 {
            with_visibility(&item, "pub(crate)")
        } else {
            item
        }
    }

    /// A macro's code is compiled where it is called, which may be in another crate.
    fn definition(&self, id: NodeId) -> Result<Vec<Token>> {
        let node = &self.tree[id];
        let callers: Vec<_> = self.usage.callers.get(&id).into_iter().flatten().copied().collect();
        obstacles::check_callers(self.program, node, &callers)?;
        let foreign = callers.iter().find(|&&module| self.tree[module].crate_id != node.crate_id);
        let (attributes, rest) = node.tokens.split_at(2 * items::attributes(&node.tokens).count());
        let is_export = |attribute: &[Token]| starts_with(attribute, &["macro_export"]);
        let rest = self.relocated(rest, *foreign.unwrap_or(&node.module));
        let item = [self.relocated(attributes, node.module), rest].concat();
        if !self.is_reexported(id) {
            return Ok(item);
        }
        // In a module of its own, the import cannot take in a function of the same name.
        let code = format!(
            "{}pub mod {} {{ pub(crate) use {}; }}",
            self.conditions_on(id),
            holder(node),
            spelled(node)
        );
        Ok([
            items::without_attributes(&item, is_export),
            vec![item[0].replaced_by(&code).with_before("\n")],
        ]
        .concat())
    }

    fn relocated(&self, tokens: &[Token], module: NodeId) -> Vec<Token> {
        let conditions = self.program.conditions(self.tree[module].crate_id);
        Relocation { names: &self.names, homes: &self.homes, module, conditions, item: tokens }
            .apply(tokens, false)
    }
}

/// The name of the module through which a macro is imported.
fn holder(definition: &Node) -> String {
    format!("{}_macro", definition.name)
}

/// A node's name, with its `r#`.
fn spelled(node: &Node) -> &str {
    let word = node.tokens.iter().rfind(|token| token.name() == Some(&node.name));
    word.map_or(&node.name, |word| &word.text)
}

/// Such as `#![no_std]`, which means nothing on a module.
fn is_for_whole_crate(node: &Node) -> bool {
    node.crate_id.library().is_some()
        && starts_with(&node.tokens, &["#", "!", "["])
        && !node.body().first().is_some_and(|name| name.is_any(&["allow", "cfg", "macro_use"]))
}

fn with_visibility(item: &[Token], visibility: &str) -> Vec<Token> {
    let start = 2 * items::attributes(item).count();
    let (attributes, rest) = item.split_at(start);
    let mut words = rest[items::visibility_length(rest)..].to_vec();
    words[0].before = " ".into();
    [attributes, &[rest[0].replaced_by(visibility)], &words].concat()
}
