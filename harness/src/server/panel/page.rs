//! Puts the panel's one page together from the files in `assets/panel`.
//!
//! The page holds its style and its scripts itself, so that it loads nothing, and so that an editor can
//! show it in a frame of its own. An import map leads each `import` to a module's text.

use anyhow::Result;
use base64::prelude::*;
use serde_json::{Map, json};

use super::access::Token;

/// Pairs each of these files' names with its text.
macro_rules! assets {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../assets/panel/", $name)))),*]
    };
}

const PAGE: &str = include_str!("../../../assets/panel/page.html");
const STYLES: &[(&str, &str)] = &assets!["base.css", "layout.css", "cases.css", "tools.css"];
const MODULES: &[(&str, &str)] = &assets![
    "actions.js",
    "case-detail.js",
    "case-editor.js",
    "case-list.js",
    "case-texts.js",
    "connection.js",
    "dialogs.js",
    "dom.js",
    "growth.js",
    "header.js",
    "keys.js",
    "main.js",
    "problems.js",
    "settings.js",
    "shape.js",
    "source.js",
    "speed.js",
    "store.js",
    "stress.js",
    "submit.js",
    "tasks.js",
    "widgets.js",
];

pub fn page(token: Token) -> Result<String> {
    let mut imports = Map::new();
    for (name, text) in MODULES {
        let address = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
        imports.insert(format!("panel/{name}"), address.into());
    }
    let style: String = STYLES.iter().map(|(_, text)| *text).collect();
    Ok(PAGE
        .replace("{{nonce}}", &Token::random()?.text())
        .replace("{{token}}", &token.text())
        .replace("{{style}}", &style)
        .replace("{{imports}}", &json!({ "imports": imports }).to_string()))
}
