//! Strings whose values are known at compile time.

use proc_macro2::Literal;

use super::tokens::{Token, TokenKind, split_at_commas};
use crate::compile::family::rust::graph::Library;

pub const INCLUDES: [&str; 3] = ["include", "include_str", "include_bytes"];

/// What Cargo tells a crate through `env!`.
#[derive(Default)]
pub struct Variables(Vec<(&'static str, String)>);

impl Variables {
    pub fn of(library: &Library) -> Self {
        Self(vec![
            ("CARGO_MANIFEST_DIR", library.folder.to_string_lossy().into()),
            ("CARGO_PKG_NAME", library.package.clone()),
            ("CARGO_PKG_VERSION", library.version.clone()),
            ("CARGO_CRATE_NAME", library.name.clone()),
        ])
    }

    /// Of a literal, `concat!` or `env!`.
    pub fn value(&self, expression: &[Token]) -> Option<String> {
        let [.., name, _, arguments] = expression else { return value_of(expression.first()?) };
        let mut values = split_at_commas(arguments.inner()).map(|part| self.value(part));
        match name.name()? {
            "concat" => values.collect(),
            "env" | "option_env" => {
                let wanted = values.next()??;
                self.0.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone())
            }
            _ => None,
        }
    }
}

/// Of a string that has no escapes but those that a path needs.
pub fn value_of(token: &Token) -> Option<String> {
    let text = matches!(token.kind, TokenKind::Literal).then_some(&*token.text)?;
    match text.strip_prefix('r') {
        Some(raw) => Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.into()),
        None => serde_json::from_str(text).ok(),
    }
}

pub fn string(value: &str) -> String {
    Literal::string(value).to_string()
}

pub fn bytes(value: &[u8]) -> String {
    Literal::byte_string(value).to_string()
}
