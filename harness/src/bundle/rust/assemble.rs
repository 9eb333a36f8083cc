//! Puts the kept items together: the solution first, then each library as a module.
//!
//! A library's `#[macro_export]` would put its macro among the solution's own names. So the macro
//! loses that attribute, and is imported into the library's module instead:
//!
//! ```text
//! mod mine {
//!     pub mod io {
//!         macro_rules! read { … }
//!         pub mod read_macro { pub(crate) use read; }
//!     }
//!     pub(crate) use self::io::read_macro::read;
//! }
//! ```
//!
//! The import is in a module of its own, the wrapper, so that it cannot take in a function of the
//! same name.

use anyhow::Result;

use super::items::{self, Keyword};
use super::library_modules::{self, LibraryModules};
use super::names::{Namespace, Resolver};
use super::obstacles;
use super::paths;
use super::proconio;
use super::program::Program;
use super::relocate::Relocation;
use super::tokens::{self, CrateId, Token, TokenKind, starts_with};
use super::tree::{Node, NodeId, NodeKind, Tree};
use super::usage::Usage;
use crate::bundle::licence;

/// Returns the whole bundle, as one group.
pub fn assemble(program: &Program, usage: &Usage) -> Result<Token> {
    let tree = &program.tree;
    let resolver = Resolver::new(tree);
    let modules = library_modules::choose(program, &resolver, usage);
    Assembler { program, tree, resolver, usage, modules }.whole_file()
}

/// Each method that is named for a part of the bundle returns the tokens to print for that part.
struct Assembler<'a> {
    program: &'a Program<'a>,
    tree: &'a Tree,
    resolver: Resolver<'a>,
    usage: &'a Usage,
    modules: LibraryModules,
}

impl Assembler<'_> {
    fn whole_file(&self) -> Result<Token> {
        let solution = self.tree.code_of(CrateId::Solution);
        let mut output = Vec::new();
        // The code from other files, which follows the solution's own.
        let mut appendix = Vec::new();
        for &child in &self.tree[self.tree.root(CrateId::Solution)].children {
            let mut item = self.item(child)?;
            if self.can_move_to_end(child) {
                // The comments before the `mod x;` stay where they are.
                if !item[0].before.trim().is_empty() {
                    output.push(item[0].replaced_by(""));
                }
                item[0].before = "\n".into();
                appendix.extend(item);
            } else {
                output.extend(item);
            }
        }
        let white_space = |text: &str| solution.replaced_by("").with_before(text);
        output.push(white_space(solution.before_close()));

        for (&index, name) in &self.modules {
            appendix.extend(self.library(index, name)?);
        }
        if !appendix.is_empty() {
            output.extend(appendix);
            output.push(white_space("\n"));
        }
        Ok(solution.new_group("", output))
    }

    /// Whether the node is a `mod x;` of the solution that can move to the end of the file. It
    /// cannot if a macro is defined within or after it, since the order decides which macros code
    /// sees.
    fn can_move_to_end(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        let is_from_other_file = node.body().first().is_some_and(|first| !first.is_in_solution());
        let mut macros = self.tree.scopes[&node.module].textual_macros.values().flatten();
        node.is_module()
            && node.is_in_solution()
            && is_from_other_file
            && macros.all(|&definition| definition < id)
    }

    /// Returns `mod name { … }` for a library, under its licence notice.
    fn library(&self, index: usize, name: &str) -> Result<Vec<Token>> {
        let crate_id = CrateId::Library(index);
        let root = self.tree.root(crate_id);
        let mut contents = self.children(root)?;
        for id in self.tree.descendants(root) {
            if self.is_reexported_macro(id) {
                let import = self.tree.code_of(crate_id).replaced_by(&self.macro_reexport(id));
                contents.push(import.with_before("\n"));
            }
        }

        // Edition 2024 makes an error of `static_mut_refs`, and has no automatic fix for it.
        let is_upgraded = self.program.is_on_older_edition(index);
        let lints = if is_upgraded { "warnings, static_mut_refs" } else { "warnings" };
        let header = format!("{}#[allow({lints})]\nmod {name} ", self.licence_notice(index));
        // These two tokens count as the solution's, so that their white space is never minified.
        let solution = self.tree.code_of(CrateId::Solution);
        let body = TokenKind::Group { inner: contents.into(), before_close: "\n".into() };
        Ok(vec![solution.replaced_by(&header).with_before("\n"), solution.new_token(body, "{")])
    }

    /// Returns a comment with the licence in a library's manifest, and those in its folder.
    fn licence_notice(&self, index: usize) -> String {
        let library = &self.program.graph.libraries[index];
        let mut text = String::new();
        if library.is_procedural_macro {
            // Its stubs have none of its code.
            return text;
        }
        if let Some(name) = &library.licence {
            text = format!("{} {}, under the licence {name}\n", library.package, library.version);
        }
        text += &licence::in_folder(&library.folder);
        licence::as_comment(&text, "//")
    }

    fn children(&self, id: NodeId) -> Result<Vec<Token>> {
        let mut output = Vec::new();
        for &child in &self.tree[id].children {
            output.extend(self.item(child)?);
        }
        Ok(output)
    }

    /// Returns the tokens of any node, or none if it is not kept.
    fn item(&self, id: NodeId) -> Result<Vec<Token>> {
        let node = &self.tree[id];
        if !self.usage.kept.contains(&id) || is_crate_level_attribute(node) {
            return Ok(Vec::new());
        }
        let mut item = match node.kind {
            NodeKind::Module | NodeKind::Trait | NodeKind::Impl => self.container(id)?,
            _ => self.leaf(id)?,
        };
        // Each item from a library starts a new line.
        if let Some(first) = item.first_mut()
            && !first.is_in_solution()
            && !first.before.contains('\n')
        {
            first.before = "\n".into();
        }
        Ok(item)
    }

    /// Returns a module, a trait or an impl, with only its kept children.
    fn container(&self, id: NodeId) -> Result<Vec<Token>> {
        let node = &self.tree[id];
        let (header, body) = match &node.tokens[..] {
            [header @ .., body] if body.is_group() => (header, body),
            _ => return Ok(self.relocate(&node.tokens, node.module)),
        };
        let mut output = self.relocate(header, node.module);
        // The library's root has to be able to reach each macro that it re-exports.
        if let CrateId::Library(index) = node.crate_id
            && !node.is_public
            && self.tree.descendants(id).into_iter().any(|id| self.is_reexported_macro(id))
        {
            output = with_visibility(&output, &format!("pub(in crate::{})", self.modules[&index]));
        }
        output.push(body.with_inner(self.children(id)?));
        Ok(output)
    }

    /// Returns an item that has no other items within it.
    fn leaf(&self, id: NodeId) -> Result<Vec<Token>> {
        let node = &self.tree[id];
        let item = match node.kind {
            NodeKind::Use => self.use_statement(node),
            NodeKind::MacroDefinition => self.macro_definition(id)?,
            _ => {
                let item = proconio::write_out(self.program.graph, &self.resolver, node);
                self.relocate(&item, node.module)
            }
        };
        obstacles::check_item(self.program, node, &item)?;
        Ok(item)
    }

    /// Returns a `use` or an `extern crate`.
    fn use_statement(&self, node: &Node) -> Vec<Token> {
        let item = if node.has_keyword(Keyword::ExternCrate) {
            self.extern_crate(node)
        } else if node.is_in_solution() {
            node.tokens.clone()
        } else {
            self.without_unused_imports(node)
        };
        let item = self.relocate(&item, node.module);

        let imports_reexported_macro = node
            .children
            .iter()
            .filter(|import| self.usage.kept.contains(import))
            .flat_map(|&import| self.resolver.resolve_import(import, Namespace::Macro).items)
            .any(|id| self.is_reexported_macro(id));
        let is_plain_pub = node.head().is_some_and(|head| head.visibility.len() == 1);
        // A macro that has lost its `#[macro_export]` cannot be public.
        if imports_reexported_macro && is_plain_pub {
            return with_visibility(&item, "pub(crate)");
        }
        item
    }

    fn extern_crate(&self, node: &Node) -> Vec<Token> {
        let import = node.children[0];
        let target = self.resolver.resolve_import(import, Namespace::Type);
        let library = target.items.first().and_then(|&root| self.tree[root].crate_id.library());
        let module = library.and_then(|index| self.modules.get(&index));

        let is_in_solution_root = node.module == self.tree.root(CrateId::Solution);
        if is_in_solution_root && module == Some(&self.tree[import].name) {
            // The library's module takes the place of the statement. The comments before it stay.
            return vec![node.tokens[0].replaced_by("")];
        }
        if node.crate_id == CrateId::Solution && module.is_none() {
            return node.tokens.clone();
        }
        // `#[macro_use]` only works on a real crate, and in the real root. `relocate` gives the
        // calls a path instead.
        items::without_attributes(&node.tokens, |attribute| starts_with(attribute, &["macro_use"]))
    }

    /// Returns a library's `use` with only its kept imports, or nothing if it has none.
    fn without_unused_imports(&self, node: &Node) -> Vec<Token> {
        let after_keyword = node.after_keyword();
        let [use_tree @ .., semicolon] = after_keyword else { return node.tokens.clone() };
        let mut are_kept = node.children.iter().map(|import| self.usage.kept.contains(import));
        let Some(pruned) = paths::prune_use_tree(use_tree, &mut are_kept) else {
            return Vec::new();
        };
        let mut output = node.tokens[..node.tokens.len() - after_keyword.len()].to_vec();
        output.extend(pruned);
        output.push(semicolon.clone());
        output
    }

    /// Returns a `macro_rules!`, followed by its wrapper if it is re-exported.
    fn macro_definition(&self, id: NodeId) -> Result<Vec<Token>> {
        let node = &self.tree[id];
        let callers: Vec<_> = self.usage.callers.get(&id).into_iter().flatten().copied().collect();
        obstacles::check_callers(self.program, node, &callers)?;

        // A macro's code is compiled where it is called, which may be in another crate.
        let in_other_crate =
            callers.into_iter().find(|&module| self.tree[module].crate_id != node.crate_id);
        let (attributes, definition) = items::split_attributes(&node.tokens);
        let definition = self.relocate(definition, in_other_crate.unwrap_or(node.module));
        let item = [self.relocate(attributes, node.module), definition].concat();
        if !self.is_reexported_macro(id) {
            return Ok(item);
        }

        let wrapper = format!(
            "{}pub mod {} {{ pub(crate) use {}; }}",
            self.cfg_attributes(id),
            wrapper_name(node),
            name_as_written(node)
        );
        let mut output =
            items::without_attributes(&item, |attribute| starts_with(attribute, &["macro_export"]));
        output.push(item[0].replaced_by(&wrapper).with_before("\n"));
        Ok(output)
    }

    /// Whether the node is a library's kept `#[macro_export]` macro. One that another macro defines
    /// does not count, because only the call is printed.
    fn is_reexported_macro(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        node.crate_id != CrateId::Solution
            && node.is_exported_macro()
            && self.usage.kept.contains(&id)
            && self.tree.outermost_call(id).is_none()
    }

    /// Returns the code that imports a macro from its wrapper into the root of its library.
    fn macro_reexport(&self, id: NodeId) -> String {
        let node = &self.tree[id];
        let mut path = vec![name_as_written(node).to_owned(), wrapper_name(node)];
        for module in self.tree.enclosing_modules(node.module) {
            if !self.tree[module].is_crate_root() {
                path.push(name_as_written(&self.tree[module]).into());
            }
        }
        path.reverse();
        let attributes: String =
            self.tree.ancestors(id).map(|id| self.cfg_attributes(id)).collect();
        format!("{attributes}pub(crate) use self::{};", path.join("::"))
    }

    /// Returns the code of a node's `cfg` attributes.
    fn cfg_attributes(&self, id: NodeId) -> String {
        let node = &self.tree[id];
        let mut code = String::new();
        for attribute in items::attributes(&node.tokens) {
            if starts_with(attribute, &["cfg"]) {
                let attribute = self.relocate(attribute, node.module);
                code += &format!("#[{}] ", tokens::as_written(&attribute));
            }
        }
        code
    }

    /// Rewrites the paths in code that is compiled in `module`.
    fn relocate(&self, item: &[Token], module: NodeId) -> Vec<Token> {
        let relocation = Relocation {
            resolver: &self.resolver,
            library_modules: &self.modules,
            module,
            conditions: self.program.conditions(self.tree[module].crate_id),
            item,
        };
        relocation.apply()
    }
}

/// Returns the name of the module through which a macro is re-exported.
fn wrapper_name(definition: &Node) -> String {
    format!("{}_macro", definition.name)
}

/// Returns a node's name, with its `r#` if it has one.
fn name_as_written(node: &Node) -> &str {
    let word = node.tokens.iter().rfind(|token| token.name() == Some(&node.name));
    word.map_or(&node.name, |word| &word.text)
}

/// Whether the node is a library's attribute such as `#![no_std]`, which means nothing on a module.
fn is_crate_level_attribute(node: &Node) -> bool {
    let works_on_module = |name: &Token| name.is_any(&["allow", "cfg", "macro_use"]);
    node.crate_id != CrateId::Solution
        && items::starts_with_inner_attribute(&node.tokens)
        && !node.body().first().is_some_and(works_on_module)
}

/// Copies an item with another visibility.
fn with_visibility(item: &[Token], visibility: &str) -> Vec<Token> {
    let (attributes, rest) = items::split_attributes(item);
    let words = &rest[items::visibility_length(rest)..];
    let mut output = attributes.to_vec();
    output.push(rest[0].replaced_by(visibility));
    output.push(words[0].clone().with_before(" "));
    output.extend_from_slice(&words[1..]);
    output
}
