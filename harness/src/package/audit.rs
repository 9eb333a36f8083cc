//! Accounts for every key of a package's files, so that no reader passes over one in silence.
//!
//! Each reader describes its files as a [`Form`]: a table of all the keys that its format has, and
//! of the values that each may take. [`Audit::check`] holds a file against that before the reader
//! looks at it. A key is thus used, or listed as harmless, or reported. YAML, JSON, TOML, INI and
//! XML are all turned into one kind of [`Value`] for this.
//!
//! What could change a verdict or a score is an error, which becomes `JE`. The rest is a warning.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use indexmap::IndexMap;
use serde_json::Value;

use super::yaml::{flag, number, scalar, whole_number, words};
use crate::message::{clip, fault_at, path_text};
use crate::units::count;

/// The starts of the words that make an unknown key likely to be about judging.
const JUDGING_WORDS: &[&str] =
    &["check", "grad", "interact", "limit", "memory", "point", "scor", "subtask", "toler", "valid"];
/// An unknown key within this many edits of a known one is taken for a misspelling of it.
const MOST_TYPOS: usize = 2;

/// The keys of a table, each with the form of its value.
pub type Keys = &'static [(&'static str, Form)];

/// What a format allows in one place of a file. A value that is absent or null fits every form.
pub enum Form {
    /// The value cannot change a verdict or a score, whatever it holds.
    Harmless,
    /// The reader uses the value, and reports what it does not understand in it.
    Read,
    Text,
    Number,
    /// A whole number that is not negative.
    Count,
    Flag,
    /// A list of words, or one string of them.
    Words,
    OneOf(&'static [&'static str]),
    /// A table that is about judging, so an unknown key in it is an error.
    Table(Keys),
    /// A table in which authors also keep notes of their own, and whose unknown keys the format's
    /// tools pass over. Such a key is a warning, unless its name suggests that it is about judging.
    OpenTable(Keys),
    /// A list whose items have this form. A single item stands for a list of one.
    Each(&'static Form),
    /// The first form for a table, and the second for any other value.
    TableOr(&'static Form, &'static Form),
    /// The key has an effect that the user can make up for, and the text says how.
    Warning(&'static str),
    /// The key changes judging in a way that the harness cannot follow.
    Unsupported,
}

/// The warnings about one package. The same warning about many files is given only once.
#[derive(Default)]
pub struct Audit {
    files_by_warning: RefCell<IndexMap<String, BTreeSet<PathBuf>>>,
}

impl Audit {
    /// Checks that the `value` which `file` holds has nothing in it but what `form` allows.
    pub fn check(&self, file: &Path, value: &Value, form: &Form) -> Result<()> {
        FileAudit { audit: self, file }.check("", value, form)
    }

    /// Reports something about `file` that changes no verdict.
    pub fn warn(&self, file: impl AsRef<Path>, warning: impl Into<String>) {
        let mut files_by_warning = self.files_by_warning.borrow_mut();
        files_by_warning.entry(warning.into()).or_default().insert(file.as_ref().to_owned());
    }

    pub fn into_warnings(self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (warning, files) in self.files_by_warning.into_inner() {
            let Some(first) = files.first() else { continue };
            let mut place = path_text(first);
            if files.len() > 1 {
                place += &format!(" and {}", count(files.len() - 1, "other file"));
            }
            warnings.push(format!("{place}: {warning}"));
        }
        warnings
    }
}

/// The error for a package whose `file` asks for a feature that the harness does not have.
pub fn unsupported(file: &Path, feature: &str) -> Error {
    let help = "to judge without it, remove it from the package; \
                or copy the cases to a folder of their own, as a plain problem";
    fault_at(file, format!("{feature} is not supported"), help)
}

/// The audit of one file. A `key` here is the whole path to a value, such as `limits.memory`.
struct FileAudit<'a> {
    audit: &'a Audit,
    file: &'a Path,
}

impl FileAudit<'_> {
    fn check(&self, key: &str, value: &Value, form: &Form) -> Result<()> {
        if value.is_null() {
            return Ok(());
        }
        let require = |fits: bool, expected: &str| {
            if fits { Ok(()) } else { Err(self.wrong_value(key, value, expected)) }
        };
        match form {
            Form::Harmless | Form::Read => Ok(()),
            Form::Text => require(scalar(value).is_some(), "a text"),
            Form::Number => require(number(value).is_some(), "a number"),
            Form::Count => require(whole_number(value).is_some(), "a whole number"),
            Form::Flag => require(flag(value).is_some(), "true or false"),
            Form::Words => require(are_words(value), "a list of words"),
            Form::OneOf(choices) => self.check_choice(key, value, choices),
            Form::Table(keys) | Form::OpenTable(keys) => {
                let Some(table) = value.as_object() else { return require(false, "a table") };
                for (name, inner) in table {
                    let inner_key =
                        if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                    match keys.iter().find(|(known, _)| known == name) {
                        Some((_, inner_form)) => self.check(&inner_key, inner, inner_form)?,
                        None => self.report_unknown(&inner_key, name, keys, form)?,
                    }
                }
                Ok(())
            }
            Form::Each(item_form) => match value {
                Value::Array(items) => {
                    items.iter().try_for_each(|item| self.check(key, item, item_form))
                }
                item => self.check(key, item, item_form),
            },
            Form::TableOr(table_form, _) if value.is_object() => self.check(key, value, table_form),
            Form::TableOr(_, other_form) => self.check(key, value, other_form),
            Form::Warning(_) | Form::Unsupported if asks_for_nothing(value) => Ok(()),
            Form::Warning(advice) => {
                self.audit.warn(self.file, format!("`{key}` is not followed; {advice}"));
                Ok(())
            }
            Form::Unsupported => Err(unsupported(self.file, &format!("`{key}`"))),
        }
    }

    fn check_choice(&self, key: &str, value: &Value, choices: &[&str]) -> Result<()> {
        let choice = scalar(value).unwrap_or_else(|| value.to_string());
        if choices.contains(&choice.as_str()) {
            return Ok(());
        }
        let cause = format!("`{key}: {}` is not supported", clip(&choice, 60));
        Err(fault_at(self.file, cause, format!("the known values are {}", choices.join(", "))))
    }

    /// Reports the `name` that is none of the `keys` of a table of this `form`.
    fn report_unknown(&self, key: &str, name: &str, keys: Keys, form: &Form) -> Result<()> {
        let intended = misspelt_key(name, keys);
        let is_open = matches!(form, Form::OpenTable(_));
        if is_open && intended.is_none() && !sounds_like_judging(name) {
            self.audit.warn(self.file, format!("the unknown key `{key}` is not used"));
            return Ok(());
        }
        let help = match intended {
            Some(intended) => format!("did you mean `{intended}`?"),
            None => "to judge without it, remove it from the file".to_owned(),
        };
        Err(fault_at(self.file, format!("the unknown key `{key}` may change the verdicts"), help))
    }

    fn wrong_value(&self, key: &str, value: &Value, expected: &str) -> Error {
        let written = clip(&scalar(value).unwrap_or_else(|| value.to_string()), 60);
        let subject = if key.is_empty() { "its content".into() } else { format!("`{key}`") };
        fault_at(self.file, format!("{subject} is `{written}`"), format!("make it {expected}"))
    }
}

fn are_words(value: &Value) -> bool {
    match value {
        Value::Array(items) => words(value).len() == items.len(),
        other => scalar(other).is_some(),
    }
}

/// Whether a value is one by which a feature is turned off.
fn asks_for_nothing(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(table) => table.is_empty(),
        other => other == "" || flag(other) == Some(false),
    }
}

/// The key that matters for judging and that `name` is a misspelling of, if there is one.
fn misspelt_key(name: &str, keys: Keys) -> Option<&'static str> {
    let is_close = |known: &str| {
        // Any two short words are within a few edits of each other.
        let most_typos = MOST_TYPOS.min(known.len() / 4);
        strsim::damerau_levenshtein(&name.to_lowercase(), known) <= most_typos
    };
    let important = keys.iter().filter(|(_, form)| !matches!(form, Form::Harmless));
    important.map(|(known, _)| *known).find(|known| is_close(known))
}

fn sounds_like_judging(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut parts = name.split(['_', '-']);
    parts.any(|part| JUDGING_WORDS.iter().any(|word| part.starts_with(word)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Form::*, *};

    const FORM: Form = OpenTable(&[
        ("author", Harmless),
        ("infile", Text),
        ("limits", Table(&[("memory", Number)])),
        ("cases", Each(&Table(&[("mode", OneOf(&["sum"]))]))),
        ("generator", Unsupported),
    ]);

    /// The error, or else the warnings.
    fn report(value: Value) -> Result<Vec<String>, String> {
        let audit = Audit::default();
        for file in ["a", "b"] {
            audit.check(Path::new(file), &value, &FORM).map_err(|error| error.to_string())?;
        }
        Ok(audit.into_warnings())
    }

    #[test]
    fn a_key_is_allowed_or_is_reported() {
        let known = json!({"author": [1], "limits": {"memory": "8"}, "generator": false});
        assert_eq!(report(known), Ok(vec![]));
        let warning = "a and 1 other file: the unknown key `authors` is not used";
        assert_eq!(report(json!({"authors": 1})), Ok(vec![warning.into()]));

        for (value, complaint) in [
            (json!({"limits": {"stack": 1}}), "unknown key `limits.stack`"),
            (json!({"limits": {"memory": "much"}}), "`limits.memory` is `much`"),
            (json!({"limits": 3}), "`limits` is `3`"),
            (json!({"in_file": "x"}), "unknown key `in_file`"),
            (json!({"custom_checker": "x"}), "unknown key `custom_checker`"),
            (json!({"cases": [{}, {"mode": "max"}]}), "`cases.mode: max` is not supported"),
            (json!({"generator": "g.cpp"}), "`generator` is not supported"),
        ] {
            let error = report(value).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
