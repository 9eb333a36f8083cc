//! The impls and imports that a probe has found no use for.

use std::collections::{HashMap, HashSet};

use super::conditions::Conditions;
use super::items::ImplHeader;
use super::print::origin;
use super::probe::Probe;
use super::tokens::{self, Token, starts_with};
use super::tree::{Id, Kind, Tree};
use super::usage::Usage;
use crate::compile::inputs::libraries::words;

/// Standard traits, each with one that cannot do without it.
const SUPERTRAITS: [(&str, &str); 7] = [
    ("Deref", "DerefMut"),
    ("Index", "IndexMut"),
    ("PartialEq", "Eq"),
    ("PartialEq", "PartialOrd"),
    ("PartialOrd", "Ord"),
    ("Clone", "Copy"),
    ("Display", "Error"),
];

#[derive(Default)]
pub struct Spare(HashMap<Id, Part>);

/// How the compiler would speak of a part that it misses.
struct Part {
    /// Its own, or for an impl its trait's and its members'.
    names: Vec<String>,
    /// For an impl, the [`outline`] of its type.
    outline: Option<String>,
}

impl Spare {
    /// `whole` is what was probed.
    pub fn find(tree: &Tree, usage: &Usage, whole: &Token, probe: &Probe) -> Self {
        let mut spare = HashMap::new();
        if probe.functions.is_empty() || may_differ_on_the_judge(whole) {
            return Self(spare);
        }
        let (mut unused, mut required) = (Vec::new(), HashSet::new());
        for &id in &usage.kept {
            let node = &tree[id];
            match node.kind {
                Kind::Impl if let Some(name) = name_of_trait(tree, id) => {
                    if node.is_in_solution() || name == "Drop" || is_used(tree, usage, probe, id) {
                        required.extend(supertraits(name));
                    } else {
                        unused.push((id, name));
                    }
                }
                // Supertraits, bounds and derived traits ask for impls that may never be called.
                Kind::Trait | Kind::Type => {
                    let header = tokens::tails(&node.tokens[..node.tokens.len() - 1]);
                    let names =
                        header.filter_map(|tail| tail[0].name()).filter(|name| *name != node.name);
                    required.extend(names.flat_map(|name| supertraits(name).chain([name])));
                }
                Kind::Import(_) if !node.is_in_solution() => {
                    let statement = tokens::tails(&tree[node.parent.unwrap_or(id)].tokens);
                    let mut reported =
                        statement.filter_map(|tail| probe.unused_imports.get(&origin(&tail[0])));
                    if reported.any(|names| names.contains(&node.name)) {
                        spare.insert(id, Part { names: vec![node.name.clone()], outline: None });
                    }
                }
                _ => {}
            }
        }
        for (id, name) in unused.into_iter().filter(|(_, name)| !required.contains(name)) {
            let members = tree.descendants(id).into_iter().map(|member| tree[member].name.clone());
            spare.insert(
                id,
                Part {
                    names: members.chain([name.into()]).collect(),
                    outline: outline_of_impl(tree, id),
                },
            );
        }
        Self(spare)
    }

    pub fn ids(&self) -> HashSet<Id> {
        self.0.keys().copied().collect()
    }

    /// Gives back what each error seems to be about, or everything if that is nothing.
    pub fn give_back(&mut self, complaint: &str) {
        let mut missed = HashSet::new();
        for error in complaint.lines().filter(|line| line.contains(": error")) {
            let quotes: Vec<_> = error.split('`').skip(1).step_by(2).collect();
            let is_named = |part: &Part| {
                quotes
                    .iter()
                    .flat_map(|quote| words(quote))
                    .any(|word| part.names.iter().any(|name| name == word))
            };
            let is_of_type =
                |part: &Part| quotes.iter().any(|quote| Some(outline(quote)) == part.outline);
            let tests: [&dyn Fn(&Part) -> bool; 3] =
                [&|part| is_named(part) && is_of_type(part), &is_named, &is_of_type];
            let each = tests.iter().map(|test| {
                self.0.iter().filter(|(_, part)| test(part)).map(|(id, _)| *id).collect::<Vec<_>>()
            });
            missed.extend(each.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default());
        }
        self.0.retain(|id, _| !missed.is_empty() && !missed.contains(id));
    }
}

/// An impl with no function cannot be seen to be unused.
fn is_used(tree: &Tree, usage: &Usage, probe: &Probe, id: Id) -> bool {
    let is_function = |&id: &Id| {
        usage.kept.contains(&id) && tree[id].head().is_some_and(|head| head.keyword == "fn")
    };
    let functions: Vec<_> = tree.descendants(id).into_iter().filter(is_function).collect();
    let tokens = functions.iter().flat_map(|&function| &tree[function].tokens);
    let mut made = tokens.filter_map(|token| probe.by_line.get(&origin(token))).flatten();
    // All the impls that one macro declares are on the same lines.
    let is_from_macro = matches!(tree[tree[id].parent.unwrap_or(id)].kind, Kind::Call { .. });
    let own = outline_of_impl(tree, id).filter(|_| is_from_macro);
    functions.is_empty()
        || made.any(|function| {
            own.as_ref().is_none_or(|own| outline(function.trim_start_matches('<')) == *own)
        })
}

/// Enough of the type that a text starts with to tell it from most others: `Vec`, `[` or `(,`.
fn outline(text: &str) -> String {
    let text = text.trim_start_matches(['&', ' ']);
    let text = text
        .strip_prefix('\'')
        .map_or(text, |lifetime| lifetime.trim_start_matches(|c: char| c != ' ').trim_start());
    let text = text
        .trim_start_matches("mut ")
        .replace("{integer}", "i32")
        .replace("{float}", "f64")
        .replace(",)", ")");
    if text.starts_with('(') {
        let mut depth = 0;
        let with_depths = text.chars().map(|c| {
            depth += i32::from("(<[".contains(c)) - i32::from(")>]".contains(c));
            (c, depth)
        });
        return with_depths
            .take_while(|(_, depth)| *depth > 0)
            .filter(|&pair| pair == ('(', 1) || pair == (',', 1))
            .map(|(c, _)| c)
            .collect();
    }
    let path = text
        .split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')
        .next()
        .unwrap_or_default();
    words(path).pop().map_or_else(|| text.chars().take(1).collect(), String::from)
}

/// `None` if it is for any type.
fn outline_of_impl(tree: &Tree, id: Id) -> Option<String> {
    let header = ImplHeader::of(tree[id].head()?.rest);
    let text = tokens::as_written(header.of_type).split_whitespace().collect::<Vec<_>>().join(" ");
    Some(outline(&text.replace(", )", ")")))
        .filter(|outline| !header.parameters.contains(&&**outline))
}

/// Code under a `cfg` that is still open may need what the code here does not.
fn may_differ_on_the_judge(whole: &Token) -> bool {
    tokens::tails(whole.inner()).filter(|tail| tail[0].is_any(&["cfg", "cfg_attr"])).any(|tail| {
        let arguments = tail.get(if starts_with(&tail[1..], &["!"]) { 2 } else { 1 });
        let predicate = tokens::split_at_commas(arguments.map_or(&[], Token::inner)).next();
        predicate.is_some_and(|predicate| {
            Conditions(&["debug_assertions".into()]).value(predicate).is_none()
        })
    })
}

fn name_of_trait(tree: &Tree, id: Id) -> Option<&str> {
    ImplHeader::of(tree[id].head()?.rest)
        .of_trait
        .iter()
        .take_while(|token| !token.is("<"))
        .last()?
        .name()
}

fn supertraits(name: &str) -> impl Iterator<Item = &str> {
    SUPERTRAITS.iter().filter(move |(_, of)| *of == name).map(|(needed, _)| *needed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_outlined_alike_in_code_symbols_and_errors() {
        for (texts, expected) in [
            (["Vec<T>", "alloc::vec::Vec<u8> as a::B>::f", "&'a mut Vec<_>: B"], "Vec"),
            (["(T, U,)", "((u8, u8), A<u8, u8>) as B>::f", "(u8, [u8; 2]): B<C, D>"], "(,"),
            (["[T; N]", "[u8] as B>::f", "&[_]"], "["),
            (["i32", "i32 as B>::f", "{integer}: B"], "i32"),
        ] {
            assert_eq!(texts.map(outline), [expected; 3]);
        }
    }
}
