//! Reads and writes the strings whose values are known at compile time.

use proc_macro2::Literal;

use super::tokens::{Token, TokenKind, split_at_commas};
use crate::compile::family::rust::graph::Library;

/// The standard macros that read a file.
pub const INCLUDE_MACROS: [&str; 3] = ["include", "include_str", "include_bytes"];

/// The environment variables that Cargo sets for a crate, and that `env!` reads.
#[derive(Default)]
pub struct CargoVariables(Vec<(&'static str, String)>);

impl CargoVariables {
    pub fn of(library: &Library) -> Self {
        Self(vec![
            ("CARGO_MANIFEST_DIR", library.folder.to_string_lossy().into()),
            ("CARGO_PKG_NAME", library.package.clone()),
            ("CARGO_PKG_VERSION", library.version.clone()),
            ("CARGO_CRATE_NAME", library.name.clone()),
        ])
    }

    /// Returns the value of a string literal, or of a call of `concat!`, `env!` or `option_env!`.
    pub fn evaluate(&self, expression: &[Token]) -> Option<String> {
        let [.., name, _bang, arguments] = expression else {
            return string_value(expression.first()?);
        };
        let mut arguments = split_at_commas(arguments.inner());
        match name.name()? {
            "concat" => arguments.map(|argument| self.evaluate(argument)).collect(),
            "env" | "option_env" => {
                let variable = self.evaluate(arguments.next()?)?;
                let (_, value) = self.0.iter().find(|(name, _)| *name == variable)?;
                Some(value.clone())
            }
            _ => None,
        }
    }
}

/// Returns the value of a string literal. Only JSON's escapes are understood, which is enough for
/// a path.
pub fn string_value(token: &Token) -> Option<String> {
    if !matches!(token.kind, TokenKind::Literal) {
        return None;
    }
    match token.text.strip_prefix('r') {
        Some(raw) => {
            let quoted = raw.trim_matches('#');
            Some(quoted.strip_prefix('"')?.strip_suffix('"')?.into())
        }
        None => serde_json::from_str(&token.text).ok(),
    }
}

/// Writes a value as `"…"`.
pub fn string_literal(value: &str) -> String {
    Literal::string(value).to_string()
}

/// Writes a value as `b"…"`.
pub fn byte_string_literal(value: &[u8]) -> String {
    Literal::byte_string(value).to_string()
}
