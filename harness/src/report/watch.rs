//! The lines that `judge watch` has round its reports.

use std::io::{self, IsTerminal};

use colored::Colorize;

use super::escape;

const KEYS: [(char, &str); 6] = [
    ('r', "rerun"),
    ('f', "full output"),
    ('a', "add a case"),
    ('s', "stress"),
    ('u', "submit"),
    ('q', "quit"),
];

/// Takes the last report off the screen.
pub fn heading(text: &str) -> String {
    let clear = if io::stdout().is_terminal() { "\x1b[H\x1b[2J" } else { "\n" };
    format!("{clear}{}", escape(text).dimmed())
}

pub fn last_line(has_keys: bool, port: Option<u16>) -> String {
    let listening = port.map(|port| format!(", and on port {port}")).unwrap_or_default();
    let state = format!("watching for changes{listening}");
    if !has_keys {
        return format!("{state}; Ctrl-C ends").dimmed().to_string();
    }
    let keys = KEYS.map(|(key, action)| format!("{} {}", key.to_string().bold(), action.dimmed()));
    format!("{}\n{}", state.dimmed(), keys.join("  "))
}
