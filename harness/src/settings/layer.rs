//! One settings file, and the errors that it can hold.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::values::{self, FileName, MemoryLimit, Seconds, SizeSetting, ToleranceSetting};
use super::{Destination, Passes, Protocol, Snippet, Subtask, judges, languages};
use crate::compare::{Mode, Rules};
use crate::files::Root;
use crate::message::{Diagnostic, Place, clip, fault_at, nearest};
use crate::scoring::Objective;

/// Each takes another reading of the file.
const MOST_RESPELLINGS: usize = 100;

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
    pub subtasks: Option<BTreeMap<String, Subtask>>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub raw: Option<bool>,
    pub allow_unchecked: Option<bool>,
    pub sandbox: Option<bool>,
    pub diagnose: Option<bool>,
    pub input: Option<Spanned<String>>,
    pub language: Option<String>,
    pub languages: BTreeMap<String, languages::LanguageTable>,
    pub judges: BTreeMap<String, judges::JudgeTable>,
    pub submit: Destination,
    #[serde(skip)]
    pub passes: Option<Passes>,
    #[serde(skip)]
    pub shape: Option<Snippet>,
    #[serde(skip)]
    pub file: PathBuf,
}

impl Layer {
    /// An absent file is an empty layer, but a dangling link is an error.
    pub fn read(root: &Root, file: &Path) -> Result<Self> {
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let text = root.read_document(file)?;
        let mut layer: Self = parse_toml(&text, file)?;
        layer.file = file.to_owned();
        layer.shape = layer.input.take().map(|input| {
            let literal = &text[input.span()];
            let openings = ["\"\"\"\n", "'''\n", "\"\"\"", "'''"];
            let opening = openings
                .iter()
                .find(|opening| literal.starts_with(**opening))
                .map_or(1, |o| o.len());
            let (line, column) = position(&text, input.span().start + opening);
            Snippet { text: input.into_inner(), file: file.to_owned(), line, column }
        });
        Ok(layer)
    }

    pub fn rules_over(&self, rules: Rules) -> Rules {
        Rules {
            mode: self.compare.unwrap_or(rules.mode),
            ignore_case: self.ignore_case.unwrap_or(rules.ignore_case),
            tolerance: self.tolerance.map_or(rules.tolerance, |setting| setting.0),
        }
    }
}

/// A key or a word that is known in lower case is read in any case.
pub fn parse_toml<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    let mut text = Cow::from(text);
    for _ in 0..MOST_RESPELLINGS {
        match toml::from_str::<T>(&text)
            .map_err(|error| miscased_word(&text, error.span(), error.message()))
        {
            Ok(value) => return Ok(value),
            Err(Some(word)) => text.to_mut()[word].make_ascii_lowercase(),
            Err(None) => break,
        }
    }
    parse_as_spelled(&text, file)
}

/// Parses a settings file with its comments and its layout. TOML has no `True` or `FALSE`, which
/// [`parse_toml`] accepts, so the document has those in lower case.
pub fn parse_for_editing(text: &str, file: &Path) -> Result<toml_edit::DocumentMut> {
    let mut text = text.to_owned();
    loop {
        let error = match text.parse::<toml_edit::DocumentMut>() {
            Ok(document) => return Ok(document),
            Err(error) => error,
        };
        match miscased_word(&text, error.span(), error.message()) {
            Some(word) => text[word].make_ascii_lowercase(),
            None => return Err(Diagnostic::from_lines(error.message()).at(file).into()),
        }
    }
}

/// Where the word is that the error is about, if its letter case is all that is wrong with it.
fn miscased_word(text: &str, span: Option<Range<usize>>, message: &str) -> Option<Range<usize>> {
    let span = span?;
    let word = text.get(span.clone())?;
    let lower = word.to_ascii_lowercase();
    let is_expected = message.contains(&format!("`{}`", lower.trim_matches(['"', '\''])));
    (lower != word && (is_expected || lower == "true" || lower == "false")).then_some(span)
}

fn parse_as_spelled<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let (line, _) = position(text, error.span().map_or(0, |span| span.start));
        let (place, message) = (Place::line(file, line), error.message());
        // Serde words these as: unknown field `a`, expected one of `b`, `c`
        let names: Vec<_> = message.split('`').skip(1).step_by(2).collect();
        let kind = [("unknown field", "key"), ("unknown variant", "value")];
        match (kind.iter().find(|(start, _)| message.starts_with(start)), &names[..]) {
            (Some((_, kind)), [unknown, known @ ..]) => {
                let help = match nearest(unknown, known.iter().copied()) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!("use one of: {}", known.join(", ")),
                };
                fault_at(place, format!("unknown {kind} `{unknown}`"), help)
            }
            _ if let Some((cause, help)) = message.rsplit_once(values::HELP_SEPARATOR) => {
                fault_at(place, cause, help)
            }
            _ => {
                let written = clip(text.lines().nth(line - 1).unwrap_or_default(), 80);
                let help =
                    "lines look like `time_limit = 2`, `raw = true` or `compare = \"tokens\"`";
                Diagnostic::from_lines(message).at(place).quoting(&written).help(help).into()
            }
        }
    })
}

fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_so_far = before.rsplit('\n').next().unwrap_or_default();
    (1 + before.matches('\n').count(), 1 + line_so_far.chars().count())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn any_value_is_accepted_or_refused_with_a_place_and_a_way_out(
            key in "time_limit|memory_limit|output_limit|tolerance|compare|input_file|languages.x.run|[a-z_]{1,9}",
            value in r#"-?[0-9]{1,20}|-?[0-9]\.[0-9]e-?[0-9]{1,3}|nan|inf|"[0-9e.-]{0,6} ?(ms|s|MB|GiB|é|')?"|\[1?\]|\{\}|\PC{0,5}"#,
        ) {
            if let Err(error) = parse_toml::<Layer>(&format!("\n{key} = {value}"), Path::new("p.toml")) {
                let message = error.to_string();
                prop_assert!(message.starts_with("p.toml:2: ") && message.contains("help:"), "{}", message);
            }
        }
    }
}
