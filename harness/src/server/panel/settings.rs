//! The few settings that the page can change: those that a problem lacks unless it was received.

use anyhow::Result;
use serde::Deserialize;

use super::Panel;
use crate::address::Address;
use crate::server::solution::Solution;
use crate::workspace::write::set_keys;

/// What the user has typed. A setting that is absent stays as it is.
#[derive(Deserialize)]
pub struct Changes {
    url: Option<String>,
    time_limit: Option<String>,
    memory_limit: Option<String>,
}

impl Panel {
    pub(super) fn save_settings(&self, solution: &Solution, changes: Changes) -> Result<()> {
        let Changes { url, time_limit, memory_limit } = changes;
        if let Some(url) = url.as_deref().map(str::trim).filter(|url| !url.is_empty()) {
            Address::parse(url)?;
        }
        let mut keys = Vec::new();
        for (key, text) in
            [("url", url), ("time_limit", time_limit), ("memory_limit", memory_limit)]
        {
            let Some(text) = text.as_deref().map(str::trim) else { continue };
            let value = match text.parse::<toml_edit::Value>() {
                Ok(number) if number.is_integer() || number.is_float() => number,
                _ => text.into(),
            };
            keys.push((key, value.to_string()));
        }
        if !keys.is_empty() {
            set_keys(&solution.load()?, &keys)?;
            self.note_change(solution);
        }
        Ok(())
    }
}
