//! One layer of settings: what a single file, or a package, sets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::judges::JudgeTables;
use super::languages::LanguageTables;
use super::parse::{line_and_column, parse_toml};
use super::values::{FileName, MemoryLimit, Seconds, SizeSetting, ToleranceSetting};
use super::{Communication, Destination, Passes, Protocol, Snippet, Subtask};
use crate::compare::{Mode, Rules};
use crate::files::Root;
use crate::scoring::Objective;

/// A settings file as it is written. A key that the file leaves out is `None` or empty.
///
/// [`super::Settings`] and [`super::JudgingSettings`] say what the keys mean.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    pub name: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<MemoryLimit>,
    pub output_limit: Option<SizeSetting>,
    pub helper_time_limit: Option<Seconds>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<ToleranceSetting>,
    pub protocol: Option<Protocol>,
    pub objective: Option<Objective>,
    pub grader: Option<bool>,
    pub grader_files: Option<Vec<String>>,
    pub solution_module: Option<FileName>,
    pub subtasks: Option<BTreeMap<String, Subtask>>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub raw: Option<bool>,
    pub allow_unchecked: Option<bool>,
    pub sandbox: Option<bool>,
    pub diagnose: Option<bool>,
    /// The shape as it is parsed. [`Layer::read`] moves it to `shape`.
    pub input: Option<Spanned<String>>,
    pub language: Option<String>,
    pub languages: LanguageTables,
    pub judges: JudgeTables,
    pub submit: Destination,
    /// Only a package can set the passes.
    #[serde(skip)]
    pub passes: Option<Passes>,
    /// Only a package can have a manager.
    #[serde(skip)]
    pub communication: Option<Communication>,
    #[serde(skip)]
    pub shape: Option<Snippet>,
    /// The file that the layer was read from, for error messages.
    #[serde(skip)]
    pub file: PathBuf,
}

impl Layer {
    /// Reads a settings file. An absent file is an empty layer, but a dangling link is an error.
    pub fn read(root: &Root, file: &Path) -> Result<Self> {
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        Self::parse(&root.read_document(file)?, file)
    }

    /// Reads the text of a settings file.
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let mut layer: Self = parse_toml(text, file)?;
        layer.file = file.to_owned();
        layer.shape = layer.input.take().map(|input| snippet_of(input, text, file));
        Ok(layer)
    }

    /// The given rules of comparison, overridden by the ones that this layer sets.
    pub fn rules_over(&self, rules: Rules) -> Rules {
        Rules {
            mode: self.compare.unwrap_or(rules.mode),
            ignore_case: self.ignore_case.unwrap_or(rules.ignore_case),
            tolerance: self.tolerance.map_or(rules.tolerance, |setting| setting.0),
        }
    }
}

/// A string from a TOML file, with the place where its content starts.
fn snippet_of(string: Spanned<String>, file_text: &str, file: &Path) -> Snippet {
    let literal = &file_text[string.span()];
    let content_start = string.span().start + opening_length(literal);
    let (line, column) = line_and_column(file_text, content_start);
    Snippet { text: string.into_inner(), file: file.to_owned(), line, column }
}

/// How many bytes of a TOML string literal come before its content. TOML drops a line break that
/// directly follows triple quotes.
fn opening_length(literal: &str) -> usize {
    let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
    openings.into_iter().find(|opening| literal.starts_with(opening)).map_or(1, str::len)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const KEY: &str = concat!(
        "time_limit|memory_limit|output_limit|tolerance|compare|input_file|languages.x.run",
        "|[a-z_]{1,9}",
    );
    /// A number, a quoted number with a unit, an array, a table, or a few characters of any kind.
    const VALUE: &str = concat!(
        r"-?[0-9]{1,20}|-?[0-9]\.[0-9]e-?[0-9]{1,3}|nan|inf",
        r#"|"[0-9e.-]{0,6} ?(ms|s|MB|GiB|é|')?""#,
        r"|\[1?\]|\{\}|\PC{0,5}",
    );

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn any_value_is_accepted_or_refused_with_a_place_and_a_way_out(key in KEY, value in VALUE) {
            let text = format!("\n{key} = {value}");
            if let Err(error) = parse_toml::<Layer>(&text, Path::new("p.toml")) {
                let message = error.to_string();
                prop_assert!(message.starts_with("p.toml:2: "), "{}", message);
                prop_assert!(message.contains("help:"), "{}", message);
            }
        }
    }
}
