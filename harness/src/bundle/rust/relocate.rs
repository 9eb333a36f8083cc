//! Rewrites code so that it means the same once every library is a module of the solution.
//!
//! | In a library called `mine` | In the bundle |
//! |---|---|
//! | `crate::a`, `$crate::a` | `crate::mine::a` |
//! | `other_library::a` | `crate::other_library::a` |
//! | `extern crate other_library;` | `use crate::other_library as other_library;` |
//! | `pub(crate)` | `pub(in crate::mine)` |
//! | `cfg(feature = "on")` | `cfg(all())` |

use super::block_names::CrateName;
use super::conditions::Conditions;
use super::items;
use super::library_modules::LibraryModules;
use super::mentions::STANDARD_MACROS;
use super::names::{Namespace, Position, Resolver};
use super::paths::Path;
use super::tokens::{self, CrateId, Token, TokenKind, starts_with, text_before};
use super::tree::{Extern, NodeId};

/// The rewriting of one item.
pub struct Relocation<'a> {
    pub resolver: &'a Resolver<'a>,
    pub library_modules: &'a LibraryModules,
    /// The module that the item is compiled in.
    pub module: NodeId,
    /// The `cfg` options of that module's crate.
    pub conditions: Conditions<'a>,
    pub item: &'a [Token],
}

/// Code to print in place of some tokens.
struct Replacement {
    /// The number of tokens that are replaced.
    length: usize,
    code: String,
}

impl Relocation<'_> {
    /// Returns the rewritten item.
    pub fn apply(&self) -> Vec<Token> {
        self.rewrite(self.item)
    }

    fn rewrite(&self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            if let Some(replacement) = self.replacement_at(tokens, index) {
                output.push(token.replaced_by(&replacement.code));
                index += replacement.length;
                continue;
            }
            if token.is_group() {
                output.push(self.rewrite_group(tokens, index));
            } else {
                output.push(token.clone());
            }
            index += 1;
        }
        output
    }

    /// Rewrites the contents of the group at `index`.
    fn rewrite_group(&self, tokens: &[Token], index: usize) -> Token {
        let group = &tokens[index];
        let previous = text_before(tokens, index, 1);
        let called_macro = if previous == "!" { text_before(tokens, index, 2) } else { "" };
        let is_cfg = called_macro == "cfg" || matches!(previous, "cfg" | "cfg_attr");
        if is_cfg && !group.is_in_solution() {
            group.with_inner(self.rewrite_cfg_arguments(group.inner()))
        } else if called_macro == "cfg_select" && !group.is_in_solution() {
            group.with_inner(self.rewrite_cfg_arms(group.inner()))
        } else if called_macro == "stringify" {
            // The code is only text here.
            group.clone()
        } else if previous == "::" && group.is("{") {
            // No path starts within the braces of `use a::{…}`.
            group.clone()
        } else {
            group.with_inner(self.rewrite(group.inner()))
        }
    }

    /// Rewrites a predicate, and the attributes that follow it in a `cfg_attr`.
    fn rewrite_cfg_arguments(&self, arguments: &[Token]) -> Vec<Token> {
        let comma = arguments.iter().position(|token| token.is(","));
        let (predicate, attributes) = arguments.split_at(comma.unwrap_or(arguments.len()));
        [self.conditions.simplify(predicate), self.rewrite(attributes)].concat()
    }

    /// Rewrites the arms of a `cfg_select!`, each of which is `predicate => code`.
    fn rewrite_cfg_arms(&self, arms: &[Token]) -> Vec<Token> {
        let mut output = Vec::new();
        for part in arms.split_inclusive(|token| token.is("=>")) {
            let Some((arrow, before_arrow)) = part.split_last().filter(|(last, _)| last.is("=>"))
            else {
                output.extend(self.rewrite(part));
                continue;
            };
            // The code of the arm before ends in a block or a comma, and no predicate has either.
            let code_end = before_arrow.iter().rposition(|token| token.is_any(&["{", ","]));
            let (code, predicate) = before_arrow.split_at(code_end.map_or(0, |end| end + 1));
            output.extend(self.rewrite(code));
            output.extend(self.conditions.simplify(predicate));
            output.push(arrow.clone());
        }
        output
    }

    /// Returns `None` if the code at `index` can stay as it is.
    fn replacement_at(&self, tokens: &[Token], index: usize) -> Option<Replacement> {
        let rest = &tokens[index..];
        if starts_with(rest, &["pub", "("])
            && matches!(rest[1].inner(), [scope] if scope.is("crate"))
        {
            // What was hidden from the solution stays hidden. Otherwise a library's private method
            // could be chosen over a trait's method of the same name.
            let module = self.library_path(self.crate_id())?;
            return Some(Replacement { length: 2, code: format!("pub(in {module})") });
        }
        if self.is_enabled_feature(tokens, index) {
            return Some(Replacement { length: 3, code: "all()".into() });
        }
        if starts_with(rest, &["extern", "crate"]) {
            let code = self.extern_crate(&rest[2..])?;
            return Some(Replacement { length: 3, code });
        }
        let position = match text_before(tokens, index, 1) {
            "extern" => return None,
            "use" => Position::Import,
            _ => Position::Code,
        };
        let path = Path::starting_at(tokens, index)?;
        let new_start = self.new_start_of(&path, rest, position)?;
        Some(replace_start(&path, rest, new_start))
    }

    /// Whether the code at `index` is a `feature = "…"` that holds. Outside a `cfg`, that is an
    /// argument which some macro puts into one.
    fn is_enabled_feature(&self, tokens: &[Token], index: usize) -> bool {
        let Some(predicate) = tokens.get(index..index + 3) else { return false };
        starts_with(predicate, &["feature", "="])
            && !matches!(text_before(tokens, index, 1), "let" | "mut" | ".")
            && self.conditions.evaluate(predicate) == Some(true)
    }

    /// Returns what to print for `extern crate name`. `rest` starts at the name.
    fn extern_crate(&self, rest: &[Token]) -> Option<String> {
        let name = rest.first()?;
        let has_alias = starts_with(&rest[1..], &["as"]);
        let alias = if has_alias { String::new() } else { format!(" as {}", name.text) };
        let own_crate = Extern::Inlined(self.crate_id());
        let target = if name.is("self") { &own_crate } else { self.crate_named(name)? };
        match target {
            Extern::Inlined(id) => Some(format!("use {}{alias}", self.root_path(*id)?)),
            Extern::OnJudge(real_name) if real_name == "std" || name.is(real_name) => None,
            Extern::OnJudge(real_name) => Some(format!("extern crate {real_name}{alias}")),
        }
    }

    /// Returns what to print for the first segment of a path, or `None` if that can stay. `code`
    /// starts with the path.
    fn new_start_of(&self, path: &Path, code: &[Token], position: Position) -> Option<String> {
        let first = &path.segments[0];
        if let TokenKind::DollarCrate(id) = first.kind {
            return self.library_path(id);
        }
        if first.is("crate") {
            return self.library_path(self.crate_id());
        }
        if path.as_name().is_some() && items::macro_call_length(code).is_some() {
            let prefix = self.macro_prefix(first)?;
            return Some(format!("{prefix}::{}", first.text));
        }
        // Outside an import, a name on its own is never a crate, and neither is that in `name::<T>`.
        let has_type_arguments = code.get(2).is_some_and(|token| token.angle_change() > 0);
        let goes_on = starts_with(&code[1..], &["::"]) && !has_type_arguments;
        if !(path.is_absolute || goes_on || position == Position::Import) {
            return None;
        }
        let new_path = self.new_path_of_crate(path)?;
        if !path.is_absolute && self.is_shadowed(&code[0], position) {
            return None;
        }
        Some(new_path)
    }

    /// Whether the name of a crate means something else at this token of the item.
    fn is_shadowed(&self, token: &Token, position: Position) -> bool {
        let name =
            CrateName { resolver: self.resolver, module: self.module, item: self.item, token };
        self.resolver.is_crate_shadowed(position, self.module, token) || name.is_shadowed_in_block()
    }

    /// Returns the new path of the crate that `path` starts with, if it starts with one that moves.
    fn new_path_of_crate(&self, path: &Path) -> Option<String> {
        let first = &path.segments[0];
        let is_relative_in_solution = first.is_in_solution() && !path.is_absolute;
        let new_path = match self.crate_named(first)? {
            Extern::OnJudge(real_name) => {
                // The solution keeps its own `extern crate alloc`.
                if first.is(real_name) || (is_relative_in_solution && first.is("alloc")) {
                    return None;
                }
                format!("::{real_name}")
            }
            Extern::Inlined(CrateId::Solution) => "crate".into(),
            Extern::Inlined(CrateId::Library(index)) => {
                let module = self.library_modules.get(index)?;
                // The solution's root sees the library's module under the crate's old name.
                let is_in_root = self.resolver.tree[self.module].is_crate_root();
                if is_relative_in_solution && is_in_root && first.is(module) {
                    return None;
                }
                format!("crate::{module}")
            }
        };
        Some(new_path)
    }

    /// Returns the path to put before the name of a macro that is called by its name alone, if that
    /// name would find another macro in the bundle, or none.
    fn macro_prefix(&self, name: &Token) -> Option<String> {
        let resolver = self.resolver;
        let defines_it = |code: &[Token]| starts_with(code, &["macro_rules", "!", &name.text]);
        if !resolver.textual_macros(self.module, name).is_empty()
            || tokens::all_suffixes(self.item).any(defines_it)
        {
            return None;
        }
        // The libraries come after the solution, so they see its macros.
        let solution = resolver.tree.root(CrateId::Solution);
        let is_in_library = self.crate_id() != CrateId::Solution;
        let is_shadowed = is_in_library && !resolver.textual_macros(solution, name).is_empty();

        let through_macro_use = resolver.through_macro_use(self.module, name);
        if resolver.in_module(self.module, name, Namespace::Macro, self.module).is_certain() {
            is_shadowed.then(|| "self".into())
        } else if let Some(&root) = through_macro_use.via.first() {
            self.root_path(resolver.tree[root].crate_id)
        } else if name.is_any(&STANDARD_MACROS) {
            is_shadowed.then(|| "::std".into())
        } else if is_in_library {
            self.macro_use_crate_on_judge()
        } else {
            None
        }
    }

    /// Returns the path of the first of the judge's crates that this crate has under
    /// `#[macro_use]`. Such a crate is never read, so it is taken for the source of any macro that
    /// is unknown.
    fn macro_use_crate_on_judge(&self) -> Option<String> {
        let sources = &self.resolver.tree.crate_of(self.module).macro_use_crates;
        sources.iter().find_map(|source| match source {
            Extern::OnJudge(real_name) => Some(format!("::{real_name}")),
            Extern::Inlined(_) => None,
        })
    }

    fn crate_id(&self) -> CrateId {
        self.resolver.tree[self.module].crate_id
    }

    /// Returns the crate that the item's own crate knows by this name.
    fn crate_named(&self, name: &Token) -> Option<&Extern> {
        self.resolver.tree.crate_of(self.module).externs.get(name.name()?)
    }

    /// Returns the path of a crate's root in the bundle, or `None` for a library that is not kept.
    fn root_path(&self, id: CrateId) -> Option<String> {
        match id {
            CrateId::Solution => Some("crate".into()),
            CrateId::Library(_) => self.library_path(id),
        }
    }

    /// Returns the path of a kept library's module. The solution's crate has none, as it never
    /// moves.
    fn library_path(&self, id: CrateId) -> Option<String> {
        let module = self.library_modules.get(&id.library()?)?;
        Some(format!("crate::{module}"))
    }
}

/// Replaces the first segment of the path that `code` starts with. If the code imports a crate
/// itself, and `new_start` has another name for it, an `as` restores the old name.
fn replace_start(path: &Path, code: &[Token], new_start: String) -> Replacement {
    let old_name = &path.segments[0].text;
    let length = 1 + usize::from(path.is_absolute);
    let is_renamed = &**old_name != "crate" && !new_start.ends_with(&format!("::{old_name}"));
    match &code[length..] {
        [end, ..] if is_renamed && end.is(";") => {
            Replacement { length, code: format!("{new_start} as {old_name}") }
        }
        [separator, list, ..] if is_renamed && separator.is("::") && list.is("{") => {
            let mut entries = Vec::new();
            for entry in tokens::split_at_commas(list.inner()) {
                entries.push(match entry {
                    [only] if only.is("self") => format!("self as {old_name}"),
                    _ => tokens::as_written(entry).trim().into(),
                });
            }
            let code = format!("{new_start}::{{{}}}", entries.join(", "));
            Replacement { length: length + 2, code }
        }
        _ => Replacement { length, code: new_start },
    }
}
