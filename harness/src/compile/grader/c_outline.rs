//! Reads as much of a C or C++ file as it takes to tell which other files it must be linked with.

use std::collections::BTreeSet;

use crate::compile::family::jvm::pieces::{is_name_part, tokens};

/// A function with one of these words is not seen by the linker, or may be defined many times.
const UNLINKED_WORDS: [&str; 4] = ["static", "inline", "template", "constexpr"];

/// What some files define, call and include.
#[derive(Default)]
pub struct Outline {
    /// The functions that other files can call, each with its namespaces and its class.
    pub defined: BTreeSet<String>,
    /// The simple names that are followed by `(`.
    pub called: BTreeSet<String>,
    /// The names in the `#include` lines.
    pub includes: Vec<String>,
}

impl Outline {
    pub fn of(content: &[u8]) -> Self {
        let mut outline = Self::default();
        let mut code = String::new();
        let mut is_in_directive = false;
        for line in String::from_utf8_lossy(content).lines() {
            let directive = line.trim_start().strip_prefix('#');
            if directive.is_none() && !is_in_directive {
                push_without_digit_separators(&mut code, line);
                continue;
            }
            is_in_directive = line.ends_with('\\');
            if let Some(rest) = directive.and_then(|text| text.trim_start().strip_prefix("include"))
                && let Some(name) = rest.split(['"', '<', '>']).nth(1)
            {
                outline.includes.push(name.into());
            }
        }
        // C's comments, literals and names are near enough to Java's.
        let tokens = tokens(&code);
        for pair in tokens.windows(2).filter(|pair| pair[1] == "(") {
            outline.called.insert(pair[0].rsplit('.').next().unwrap_or_default().into());
        }
        outline.defined = definitions(&tokens);
        outline
    }

    /// Adds what another file defines and calls.
    pub fn add(&mut self, other: &Self) {
        self.defined.extend(other.defined.iter().cloned());
        self.called.extend(other.called.iter().cloned());
    }

    /// Whether these files call a function that only the `other` defines.
    pub fn needs(&self, other: &Self) -> bool {
        let mut only_there = other.defined.difference(&self.defined);
        only_there.any(|name| self.called.contains(name.rsplit(':').next().unwrap_or(name)))
    }
}

/// Appends a line, less the quotes in numbers such as `1'000`, which would open a literal.
fn push_without_digit_separators(code: &mut String, line: &str) {
    for (at, character) in line.char_indices() {
        let is_separator = character == '\''
            && line[..at].ends_with(|c: char| c.is_ascii_digit())
            && line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        if !is_separator {
            code.push(character);
        }
    }
    code.push('\n');
}

/// The full names of the functions that are defined for other files to call.
fn definitions(tokens: &[&str]) -> BTreeSet<String> {
    let mut defined = BTreeSet::new();
    // Each open namespace or `extern "C"` adds a prefix. An unnamed namespace hides its functions.
    let mut scopes: Vec<Option<String>> = Vec::new();
    let mut head_start = 0;
    let mut open_braces = 0;
    for (at, token) in tokens.iter().enumerate() {
        let head = &tokens[head_start..at];
        match (*token, head) {
            ("{", _) if open_braces > 0 => open_braces += 1,
            ("}", _) if open_braces > 0 => open_braces -= 1,
            ("{", ["namespace"]) => scopes.push(None),
            ("{", ["namespace", name @ ..]) => scopes.push(Some(name.concat() + "::")),
            ("{", ["extern"]) => scopes.push(Some(String::new())),
            ("{", _) => {
                open_braces = 1;
                let prefix: Option<String> = scopes.iter().cloned().collect();
                if let Some(prefix) = prefix
                    && let Some(name) = function_name(head)
                {
                    defined.insert(prefix + &name);
                }
            }
            ("}", _) => _ = scopes.pop(),
            (";", _) => {}
            _ => continue,
        }
        head_start = at + 1;
    }
    defined
}

/// The name of the function whose body follows `head`, if it is one that other files can call.
fn function_name(head: &[&str]) -> Option<String> {
    let before_parameters = &head[..head.iter().position(|token| *token == "(")?];
    if before_parameters.iter().any(|token| *token == "=" || UNLINKED_WORDS.contains(token)) {
        return None;
    }
    match before_parameters {
        [.., class, ":", ":", name] => Some(format!("{class}::{name}")),
        [.., name] if name.starts_with(is_name_part) => Some(name.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_functions_that_the_linker_sees_are_defined() {
        let outline = Outline::of(
            b"#include \"a.h\"\n#define OPEN \\\n {\nconst int M = 1'000;\nint declared(int);\n\
              static int hidden() { return declared(1); }\nnamespace { void unnamed() {} }\n\
              namespace n { struct S { void inside() {} }; void S::outside() { if (M) {} } }\n\
              extern \"C\" { int plain(void) { return '}'; } }\nauto lambda = []() { };",
        );
        assert_eq!(Vec::from_iter(outline.defined), ["n::S::outside", "plain"]);
        assert_eq!(outline.includes, ["a.h"]);
    }
}
