//! Finds the names that a Java file declares, and where each of them is in scope.
//!
//! There is no parser. A name is judged by the tokens around it, since a declaration is nearly
//! always a type, a name, and then a sign such as `=`, `(` or `;`. A mistake here cannot change what
//! a bundle means, because `witness` then refuses the bundle.

use std::ops::Range;

use super::tokens::{Tokens, is_word, last_part};

/// The keywords after which a name is a new class.
const CLASS_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// The keywords that could be mistaken for a type, but after which a name is used and not declared.
const KEYWORDS_BEFORE_A_USE: [&str; 17] = [
    "package",
    "import",
    "new",
    "return",
    "do",
    "else",
    "throw",
    "throws",
    "case",
    "when",
    "extends",
    "super",
    "implements",
    "permits",
    "instanceof",
    "assert",
    "yield",
];
/// The signs that can follow the name of a variable where it is declared.
const SIGNS_AFTER_A_VARIABLE: [&str; 6] = ["=", ";", ",", ")", ":", "&"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    TopLevelClass,
    InnerClass,
    Method,
    /// A field, a parameter or a local variable.
    Variable,
}

pub struct Declaration<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// The index of the name's token.
    pub index: usize,
    /// The indices of the tokens in which the name is known. A field's scope starts at the field,
    /// although it is known in all of its class.
    pub scope: Range<usize>,
}

/// The body of a class.
pub struct Body<'a> {
    /// The simple name of the class or, if that is anonymous, of its parent.
    pub class: &'a str,
    pub tokens: Range<usize>,
}

/// Lists what a file declares, in its order.
pub fn declarations<'a>(tokens: &Tokens<'a>) -> Vec<Declaration<'a>> {
    let mut found: Vec<Declaration> = Vec::new();
    for (index, token) in tokens.0.iter().enumerate() {
        if !is_word(token.text) || token.text.contains('.') {
            continue;
        }
        let block = match token.within {
            Some(bracket) => bracket..tokens.closing(bracket),
            None => 0..tokens.0.len(),
        };
        let kind = if is_class_name(tokens, index) {
            if token.within.is_some() { Kind::InnerClass } else { Kind::TopLevelClass }
        } else if token.within.is_none() {
            continue;
        } else if tokens.after(index) == "(" && follows_type(tokens, index) {
            Kind::Method
        } else if is_variable(tokens, index, &found) || is_lambda_parameter(tokens, index) {
            Kind::Variable
        } else {
            continue;
        };
        let scope = match kind {
            Kind::Variable if is_arrow(tokens, index + 1) => index..end_of_body(tokens, index),
            Kind::Variable if tokens.text(block.start) == "(" => {
                index..end_of_body(tokens, block.end + 1)
            }
            Kind::Variable => index..block.end,
            _ => block,
        };
        found.push(Declaration { name: token.text, kind, index, scope });
    }
    found
}

/// Lists the bodies of a file's classes, including the anonymous ones.
pub fn bodies<'a>(tokens: &Tokens<'a>) -> Vec<Body<'a>> {
    let mut found = Vec::new();
    for (index, token) in tokens.0.iter().enumerate() {
        let next_of = |sign| (index..tokens.0.len()).find(|&at| tokens.text(at) == sign);
        let start = if is_class_name(tokens, index) {
            next_of("{")
        } else if tokens.before(index) == "new" && matches!(tokens.after(index), "(" | "<") {
            next_of("(").map(|arguments| tokens.closing(arguments) + 1)
        } else {
            None
        };
        if let Some(start) = start
            && tokens.text(start) == "{"
        {
            found.push(Body { class: last_part(token.text), tokens: start..tokens.closing(start) });
        }
    }
    found
}

fn is_class_name(tokens: &Tokens, index: usize) -> bool {
    let keyword = tokens.before(index);
    // `record` is also a legal name for a variable.
    let is_variable = keyword == "record" && !matches!(tokens.after(index), "(" | "<");
    CLASS_KEYWORDS.contains(&keyword) && !is_variable && is_word(tokens.text(index))
}

/// Whether the tokens before the name at `index` end with a type.
fn follows_type(tokens: &Tokens, index: usize) -> bool {
    match tokens.before(index) {
        "]" | "..." => true,
        // In `Lists.<T>of()`, the name follows the type arguments of a call.
        ">" => match tokens.start_of_type_arguments(index - 1) {
            Some(start) => !tokens.before(start).ends_with('.'),
            None => false,
        },
        _ if tokens.is_selected(index) => false,
        before => is_word(before) && !KEYWORDS_BEFORE_A_USE.contains(&before),
    }
}

/// Whether the name at `index` declares a variable with a type, given the `earlier` declarations.
fn is_variable(tokens: &Tokens, index: usize, earlier: &[Declaration]) -> bool {
    let after = tokens.after(index);
    // In `final Edge[] a`, the name before the brackets is a type.
    let is_array =
        after == "[" && tokens.text(index + 2) == "]" && !is_word(tokens.text(index + 3));
    if !SIGNS_AFTER_A_VARIABLE.contains(&after) && !is_array {
        return false;
    }
    follows_type(tokens, index) || continues_list(tokens, index, earlier)
}

/// Whether the name at `index` is a further one in a list such as `int a = 1, b`.
fn continues_list(tokens: &Tokens, index: usize, earlier: &[Declaration]) -> bool {
    if tokens.before(index) != "," {
        return false;
    }
    let within = tokens.0[index].within;
    let is_beside = |at: usize| tokens.0[at].within == within;
    let Some(previous) = earlier.iter().rfind(|other| is_beside(other.index)) else {
        return false;
    };
    let has_ended = (previous.index..index).any(|at| tokens.text(at) == ";" && is_beside(at));
    previous.kind == Kind::Variable && !has_ended
}

/// Whether the name at `index` is a lambda's parameter with no type, as in `a -> …` or `(a, b) -> …`.
fn is_lambda_parameter(tokens: &Tokens, index: usize) -> bool {
    if is_arrow(tokens, index + 1) {
        return !tokens.is_case_label(index) && !tokens.is_selected(index);
    }
    let Some(bracket) = tokens.0[index].within else { return false };
    tokens.text(bracket) == "("
        && matches!(tokens.after(index), "," | ")")
        && is_arrow(tokens, tokens.closing(bracket) + 1)
}

fn is_arrow(tokens: &Tokens, index: usize) -> bool {
    tokens.text(index) == "-" && tokens.after(index) == ">"
}

/// The index at which the block, the statement or the expression that starts at `start` ends.
fn end_of_body(tokens: &Tokens, start: usize) -> usize {
    let mut index = start;
    loop {
        match tokens.text(index) {
            "{" => return tokens.closing(index),
            "(" => index = tokens.closing(index) + 1,
            ";" | ")" | "}" | "" => return index,
            _ => index += 1,
        }
    }
}
