//! Rewrites code so that it means the same once every crate is a module of the solution.

use std::collections::BTreeMap;

use super::conditions::Conditions;
use super::items;
use super::mentions::STANDARD_MACROS;
use super::names::Position;
use super::names::{Namespace, Resolver};
use super::paths::Path;
use super::tokens::{self, CrateId, Token, TokenKind, starts_with};
use super::tree::{Extern, NodeId};

/// For code that is compiled in one module.
pub struct Relocation<'a> {
    pub names: &'a Resolver<'a>,
    /// The module that each inlined library becomes.
    pub homes: &'a BTreeMap<usize, String>,
    pub module: NodeId,
    pub conditions: Conditions<'a>,
    /// The whole item, which may declare macros for itself.
    pub item: &'a [Token],
}

impl Relocation<'_> {
    /// `is_import_list` is for the braces in `use a::{…}`, where no path starts.
    pub fn apply(&self, tokens: &[Token], is_import_list: bool) -> Vec<Token> {
        let (mut done, mut index) = (Vec::new(), 0);
        while let Some(token) = tokens.get(index) {
            let back = |count: usize| index.checked_sub(count).map_or("", |at| &*tokens[at].text);
            let replacement = (!is_import_list).then(|| self.replacement(tokens, index)).flatten();
            let (length, new) = match replacement {
                Some((length, code)) => (length, token.replaced_by(&code)),
                None if token.is_group() => {
                    let is_predicate =
                        matches!((back(2), back(1)), (_, "cfg" | "cfg_attr") | ("cfg", "!"));
                    let inner = match token.inner() {
                        inner if is_predicate && !token.is_in_solution() => self.settled(inner),
                        inner => {
                            self.apply(inner, is_import_list || back(1) == "::" && token.is("{"))
                        }
                    };
                    (1, token.with_inner(inner))
                }
                None => (1, token.clone()),
            };
            done.push(new);
            index += length;
        }
        done
    }

    /// The arguments of `cfg` or `cfg_attr`.
    fn settled(&self, arguments: &[Token]) -> Vec<Token> {
        let (predicate, rest) = arguments
            .split_at(arguments.iter().position(|token| token.is(",")).unwrap_or(arguments.len()));
        [self.conditions.simplify(predicate), self.apply(rest, false)].concat()
    }

    /// How many tokens to replace at `index`, and with what.
    fn replacement(&self, tokens: &[Token], index: usize) -> Option<(usize, String)> {
        let (rest, owner) = (&tokens[index..], self.owner());
        if starts_with(rest, &["pub", "("]) && matches!(rest[1].inner(), [only] if only.is("crate"))
        {
            // What was hidden from the solution stays so, or it could take a trait's method's place.
            return Some((
                2,
                format!("pub(in {})", self.root_of(CrateId::Library(owner.library()?))?),
            ));
        }
        if starts_with(rest, &["extern", "crate"]) {
            return self.extern_crate(&rest[2..]);
        }
        let follows = |word| tokens[..index].last().is_some_and(|last| last.is(word));
        let path = Path::starting_at(tokens, index).filter(|_| !follows("extern"))?;
        let (first, start_length) = (&path.segments[0], 1 + usize::from(path.is_absolute));
        let code = match first.kind {
            TokenKind::DollarCrate(id) => self.root_of(CrateId::Library(id.library()?)),
            _ if first.is("crate") => self.root_of(CrateId::Library(owner.library()?)),
            _ if path.as_name().is_some() && items::macro_call_length(rest).is_some() => {
                self.macro_path(first)
            }
            _ if path.token_count() > 1 || follows("use") || starts_with(&rest[1..], &["::"]) => {
                self.crate_path(
                    &path,
                    if follows("use") { Position::Import } else { Position::Code },
                )
            }
            _ => None,
        };
        let code = code?;
        let is_renamed = !first.is("crate") && !code.ends_with(&format!("::{}", first.text));
        // An import of the crate itself has to keep its name.
        match &rest[start_length..] {
            [end, ..] if is_renamed && end.is(";") => {
                Some((start_length, format!("{code} as {}", first.text)))
            }
            [step, list, ..] if is_renamed && step.is("::") && list.is("{") => {
                let entry = |tree: &[Token]| match tree {
                    [only] if only.is("self") => format!("self as {}", first.text),
                    _ => tokens::as_written(tree).trim().into(),
                };
                let entries: Vec<_> = tokens::split_at_commas(list.inner()).map(entry).collect();
                Some((start_length + 2, format!("{code}::{{{}}}", entries.join(", "))))
            }
            _ => Some((start_length, code)),
        }
    }

    fn extern_crate(&self, rest: &[Token]) -> Option<(usize, String)> {
        let name = rest.first()?;
        let alias = if starts_with(&rest[1..], &["as"]) {
            String::new()
        } else {
            format!(" as {}", name.text)
        };
        let itself = name.is("self").then_some(Extern::Inlined(self.owner()));
        let code = match itself.as_ref().or(self.target_of(name))? {
            Extern::Inlined(id) => format!("use {}{alias}", self.root_of(*id)?),
            Extern::OnJudge(real) if real == "std" || name.is(real) => return None,
            Extern::OnJudge(real) => format!("extern crate {real}{alias}"),
        };
        Some((3, code))
    }

    /// For a path that starts with the name of a crate.
    fn crate_path(&self, path: &Path, position: Position) -> Option<String> {
        let (first, tree) = (&path.segments[0], self.names.tree);
        let target = self.target_of(first)?;
        let is_plain = first.is_in_solution() && !path.is_absolute;
        let code = match target {
            Extern::OnJudge(real) if first.is(real) || is_plain && first.is("alloc") => {
                return None;
            }
            Extern::OnJudge(real) => format!("::{real}"),
            // There, the new module is in scope under the same name.
            Extern::Inlined(CrateId::Library(id))
                if is_plain
                    && tree[self.module].parent.is_none()
                    && first.is(self.homes.get(id)?) =>
            {
                return None;
            }
            Extern::Inlined(id) => self.root_of(*id)?,
        };
        (path.is_absolute || !self.names.is_crate_shadowed(position, self.module, first))
            .then_some(code)
    }

    /// For a macro that is called by its name alone, where that would now find another or none.
    fn macro_path(&self, name: &Token) -> Option<String> {
        let (tree, module) = (self.names.tree, self.module);
        let defines_it = |tail: &[Token]| starts_with(tail, &["macro_rules", "!", &name.text]);
        if !self.names.textual_macros(module, name).is_empty()
            || tokens::all_suffixes(self.item).any(defines_it)
        {
            return None;
        }
        // The libraries come below the solution's macros.
        let is_hidden = self.owner().library().is_some()
            && !self.names.textual_macros(tree.crates[&CrateId::Solution].root, name).is_empty();
        let by_macro_use = self.names.through_macro_use(module, name);
        let is_standard = name.is_any(&STANDARD_MACROS);
        let outside =
            tree.crates[&self.owner()].macro_use_crates.iter().find_map(|source| match source {
                Extern::OnJudge(real) if self.owner().library().is_some() && !is_standard => {
                    Some(format!("::{real}"))
                }
                _ => None,
            });
        let home = match by_macro_use.via.first() {
            _ if self.names.in_module(module, name, Namespace::Macro, module).is_certain() => {
                is_hidden.then(|| "self".into())
            }
            Some(&root) => self.root_of(tree[root].crate_id),
            None if is_standard => is_hidden.then(|| "::std".into()),
            None => outside,
        };
        Some(format!("{}::{}", home?, name.text))
    }

    fn owner(&self) -> CrateId {
        self.names.tree[self.module].crate_id
    }

    fn target_of(&self, name: &Token) -> Option<&Extern> {
        self.names.tree.crates[&self.owner()].externs.get(name.name()?)
    }

    fn root_of(&self, id: CrateId) -> Option<String> {
        match id {
            CrateId::Library(library) => Some(format!("crate::{}", self.homes.get(&library)?)),
            CrateId::Solution => Some("crate".into()),
        }
    }
}
