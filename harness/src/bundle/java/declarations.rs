//! Finds the names that a Java file declares: classes, fields, methods and variables.
//!
//! There is no parser. A name is judged by the token before it and the token after it, since a
//! declaration is nearly always a type, a name, and then a sign such as `=`, `(` or `;`.

use crate::compile::family::jvm::pieces::{is_name_part, tokens};

/// The keywords after which a name is a new class.
const CLASS_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// The keywords that could be mistaken for a type, but after which a name is used and not declared.
const KEYWORDS_BEFORE_A_USE: [&str; 12] = [
    "package",
    "import",
    "new",
    "return",
    "else",
    "throw",
    "case",
    "extends",
    "implements",
    "instanceof",
    "assert",
    "yield",
];
/// The signs that can follow the name of a field, a method or a variable where it is declared.
const SIGNS_AFTER_A_DECLARATION: [&str; 7] = ["(", "=", ";", ",", ")", ":", "}"];

/// Where in a file to look for declarations.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Outside all brackets, where the file's own classes are.
    TopLevel,
    /// Directly within a top-level class, where its members are.
    Members,
    /// At any depth, including parameters and local variables.
    Anywhere,
}

/// Lists the names that `source` declares in `scope`, in their order.
pub fn declared_names(source: &str, scope: Scope) -> Vec<&str> {
    let mut names = Vec::new();
    let mut depth = 0;
    for window in tokens(source).windows(3) {
        let [before, name, after] = *window else { continue };
        // Round brackets count too, so that a method's parameters are not taken for members.
        match before {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ => {}
        }
        let is_in_scope = match scope {
            Scope::TopLevel => depth == 0,
            Scope::Members => depth == 1,
            Scope::Anywhere => true,
        };
        let is_simple_name = is_word(name) && !name.contains('.');
        if is_in_scope && is_simple_name && is_declared_between(before, after, scope) {
            names.push(name);
        }
    }
    names
}

/// Whether a name that stands between these two tokens is being declared.
fn is_declared_between(before: &str, after: &str, scope: Scope) -> bool {
    if CLASS_KEYWORDS.contains(&before) {
        return true;
    }
    if !SIGNS_AFTER_A_DECLARATION.contains(&after) {
        return false;
    }
    // These signs are ambiguous within a method, where `a > b;` and `f(a, b)` only use `b`.
    let is_outside_methods = scope != Scope::Anywhere;
    match before {
        // The name follows an array type: `int[] a`.
        "]" => true,
        // The name follows a generic type: `List<Edge> a`.
        ">" => after == "=" || is_outside_methods,
        // The name is one of a list: `int a, b` or `enum E { A, B }`.
        "," | "{" => is_outside_methods,
        _ => is_word(before) && !KEYWORDS_BEFORE_A_USE.contains(&before),
    }
}

/// Whether a token is a name or a keyword, and not a number or a sign.
fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit() && c != '.')
}
