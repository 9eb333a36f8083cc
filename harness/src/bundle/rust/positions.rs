//! Refuses code that asks where it stands, if the bundle moves it.
//!
//! `line!()`, `Location::caller()` and `module_path!()` give other values in a bundle, and the name
//! of a library's type gains a prefix. Nearly all such code only words a panic or a line for stderr,
//! which is left alone.

use anyhow::Result;

use super::tokens::{self, CrateId, Token, starts_with, text_before};
use super::tree::{NodeId, NodeKind, Tree};
use super::usage::Usage;
use crate::message::fault_at;

/// The macros and methods whose arguments only go into a message on stderr, or decide on a panic.
#[rustfmt::skip]
const REPORTERS: [&str; 14] = [
    "assert", "assert_eq", "assert_ne", "dbg", "debug_assert", "debug_assert_eq", "debug_assert_ne",
    "eprint", "eprintln", "expect", "panic", "todo", "unimplemented", "unreachable",
];
/// The types whose names are the same in any program.
#[rustfmt::skip]
const PRIMITIVES: [&str; 18] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "str", "String",
    "u8", "u16", "u32", "u64", "u128", "usize",
];

/// Fails if the output of the kept code may depend on where it stands in the bundle.
pub fn check(tree: &Tree, usage: &Usage) -> Result<()> {
    let is_library_type = |&id: &NodeId| {
        tree[id].crate_id != CrateId::Solution && matches!(tree[id].kind, NodeKind::Type)
    };
    let has_library_types = usage.kept.iter().any(is_library_type);
    let solution = tree.code_of(CrateId::Solution).inner();
    let solution_has_other_files =
        tokens::all_suffixes(solution).any(|code| !code[0].is_in_solution());
    let has_libraries = tree.libraries().next().is_some();
    let names_location = tree.nodes.iter().any(|node| has_word(&node.tokens, "Location"));

    for id in tree.ids().filter(|id| usage.kept.contains(id)) {
        let node = &tree[id];
        // The code of a macro stands where the macro is called.
        let modules = match node.kind {
            NodeKind::Module | NodeKind::Trait | NodeKind::Impl => continue,
            NodeKind::MacroDefinition => usage.callers.get(&id).cloned().unwrap_or_default(),
            _ => [node.module].into(),
        };
        if modules.is_empty() {
            continue;
        }
        let is_in_library = modules.iter().any(|&at| tree[at].crate_id != CrateId::Solution);
        // A library can call the solution's method of a trait, and is then the tracked caller.
        let may_track_library = has_libraries
            && matches!(node.kind, NodeKind::Member)
            && has_word(&node.tokens, "track_caller");
        let is_moved = |code: &[Token]| match &*code[0].text {
            "line" | "column" => is_macro_call(code) && (is_in_library || solution_has_other_files),
            "file" | "module_path" => is_macro_call(code) && is_in_library,
            "type_name" | "type_name_of_val" => has_library_types && may_name_own_type(code),
            // `Location` may have been imported under another name.
            "::" if names_location && starts_with(&code[1..], &["caller"]) => {
                is_in_library || solution_has_other_files || may_track_library
            }
            _ => false,
        };
        if let Some(word) = find_outside_reports(&node.tokens, &is_moved)
            && !is_only_for_reports(tree, id)
        {
            let name = if word.is("::") { "Location::caller" } else { &*word.text };
            return Err(fault_at(
                word.place(),
                format!("`{name}` would give another value in one file"),
                "write the value out, or use it only within `eprintln!` or `panic!`",
            ));
        }
    }
    Ok(())
}

fn has_word(code: &[Token], word: &str) -> bool {
    tokens::all_suffixes(code).any(|code| code[0].is(word))
}

fn is_macro_call(code: &[Token]) -> bool {
    starts_with(&code[1..], &["!"]) && code.get(2).is_some_and(Token::is_group)
}

/// Whether the code is a call of `type_name` or `type_name_of_val`, for other than a primitive.
fn may_name_own_type(code: &[Token]) -> bool {
    if starts_with(&code[1..], &["::", "<"]) {
        return !code.get(3).is_some_and(|argument| argument.is_any(&PRIMITIVES));
    }
    // The calls of a function that is imported under another name cannot be followed.
    let is_renamed = starts_with(&code[1..], &["as"]);
    is_renamed || (code[0].is("type_name_of_val") && starts_with(&code[1..], &["("]))
}

/// Returns the first token at which `is_wanted` holds, outside the arguments of the reporters.
fn find_outside_reports<'a>(
    tokens: &'a [Token],
    is_wanted: &dyn Fn(&[Token]) -> bool,
) -> Option<&'a Token> {
    for (index, token) in tokens.iter().enumerate() {
        if is_wanted(&tokens[index..]) && !is_kept_for_reports(tokens, index) {
            return Some(token);
        }
        let callee = match text_before(tokens, index, 1) {
            "!" => text_before(tokens, index, 2),
            name => name,
        };
        if !REPORTERS.contains(&callee)
            && let Some(found) = find_outside_reports(token.inner(), is_wanted)
        {
            return Some(found);
        }
    }
    None
}

/// Whether the token at `index` is in a statement such as `let at = Location::caller();`, whose
/// variable is then named only in reports.
fn is_kept_for_reports(tokens: &[Token], index: usize) -> bool {
    let start = tokens[..index].iter().rposition(|token| token.is("let"));
    let length = tokens[index..].iter().position(|token| token.is(";"));
    let (Some(start), Some(length)) = (start, length) else { return false };
    let (statement, later) = tokens[start..].split_at(index + length - start);
    let [_, variable, equals, value @ ..] = statement else { return false };
    // A call that has arguments could pass the value on.
    let is_plain = |token: &Token| token.inner().is_empty() && !token.is(";");
    if !equals.is("=") || !value.iter().all(is_plain) {
        return false;
    }
    let in_format_string = format!("{{{}", variable.text);
    let is_use =
        |code: &[Token]| code[0].is(&variable.text) || code[0].text.contains(&in_format_string);
    find_outside_reports(later, &is_use).is_none()
}

/// Whether the node is a function of the solution's that is named only in reports, if at all. Such
/// a function is often part of a template.
fn is_only_for_reports(tree: &Tree, id: NodeId) -> bool {
    let node = &tree[id];
    if !node.is_in_solution() || !matches!(node.kind, NodeKind::Value) || node.name == "main" {
        return false;
    }
    let is_named = |code: &[Token]| code[0].name() == Some(&node.name);
    let items = &tree[tree.root(CrateId::Solution)].children;
    let mut others = items.iter().filter(|&&other| other != id);
    others.all(|&other| find_outside_reports(&tree[other].tokens, &is_named).is_none())
}
