//! The `data/` folder of a Kattis package: cases, and the arguments that they inherit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::kattis::{read_yaml, words};
use crate::case::{Case, CaseOptions};
use crate::compare::{Mode, Rules, Tolerance};
use crate::files::{Listing, natural};
use crate::message::{Diagnostic, fault, path_text};
use crate::settings::Layer;

/// With the options for a case that the user adds, which are those of the secret ones.
/// `overrides` is given when the default validator judges, so that its flags become rules.
pub fn cases(
    data: &Path,
    flags: &[String],
    overrides: Option<&Layer>,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Case>, CaseOptions)> {
    let is_not_for_solutions = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".files")
            || folder.parent() == Some(data) && (name.contains("valid_") || name == "bad")
    };
    let listing = Listing::of(data, is_not_for_solutions)?;
    warnings.extend(listing.warnings);
    let mut groups = Groups { data, known: HashMap::new() };
    let with_flags = |mut options: CaseOptions, path: &Path| {
        options.checker_args.splice(..0, flags.iter().cloned());
        if let Some(overrides) = overrides {
            let rules = default_validator(&options.checker_args)
                .with_context(|| format!("the validator flags of {}", path_text(path)))?;
            options.rules = Some(overrides.rules_over(rules));
        }
        anyhow::Ok(options)
    };
    let mut cases = Vec::new();
    for file in listing.files {
        let beside = |extension| {
            Some(file.path.with_extension(extension)).filter(|path| path.symlink_metadata().is_ok())
        };
        let Some(name) = file.name.strip_suffix(".in") else {
            if file.name.ends_with(".ans")
                && beside("in").is_none()
                && beside("interaction").is_none()
            {
                warnings.push(format!(
                    "{}: an answer with no input; add the input, or remove it",
                    path_text(&file.path)
                ));
            }
            continue;
        };
        let mut options = groups.options(file.path.parent().unwrap_or(data))?;
        if let Some(own) = beside("yaml") {
            apply(&mut options, &own)?;
        }
        options.group = name.rsplit_once('/').map(|(group, _)| group.to_owned());
        options.files = beside("files");
        let options = with_flags(options, &file.path)?;
        let (answer, fault) =
            (beside("ans").or_else(|| beside("out")), file.complaint().map(Diagnostic::from));
        cases.push(Case {
            name: name.to_owned(),
            input: file.path,
            answer,
            fault,
            options: Arc::new(options),
        });
    }
    cases.sort_by(|a, b| natural(&a.name, &b.name));
    let secret = data.join("secret");
    Ok((cases, with_flags(groups.options(&secret)?, &secret)?))
}

struct Groups<'a> {
    data: &'a Path,
    known: HashMap<PathBuf, CaseOptions>,
}

impl Groups<'_> {
    /// Each key comes from the nearest folder that sets it.
    fn options(&mut self, folder: &Path) -> Result<CaseOptions> {
        if let Some(options) = self.known.get(folder) {
            return Ok(options.clone());
        }
        let mut options = match folder.parent() {
            Some(parent) if folder != self.data => self.options(parent)?,
            _ => CaseOptions::default(),
        };
        for file in ["testdata.yaml", "test_group.yaml"].map(|name| folder.join(name)) {
            if file.exists() {
                apply(&mut options, &file)?;
            }
        }
        self.known.insert(folder.to_owned(), options.clone());
        Ok(options)
    }
}

fn apply(options: &mut CaseOptions, file: &Path) -> Result<()> {
    for (key, value) in read_yaml(file)?.as_object().into_iter().flatten() {
        let has_word = |word: &str| words(value).iter().any(|other| other == word);
        match key.as_str() {
            "args" | "output_validator_args" if value.to_string().contains("{{") => {
                return Err(super::unsupported(file, "substituting `constants`"));
            }
            "args" => options.solution_args = words(value),
            "output_validator_flags" | "output_validator_args" => {
                options.checker_args = words(value.get("flags").unwrap_or(value))
            }
            "input_validator_flags" | "input_validator_args" => {
                options.validator_args = match value.get("flags").unwrap_or(value) {
                    Value::Object(by_name) => {
                        by_name.iter().map(|(name, args)| (name.clone(), words(args))).collect()
                    }
                    for_all => [(String::new(), words(for_all))].into(),
                }
            }
            "grading" if has_word("custom") => {
                return Err(super::unsupported(file, "a custom grader"));
            }
            "grader_flags" if has_word("always_accept") || has_word("accept_if_any_accepted") => {
                return Err(super::unsupported(file, "accepting a group despite failures"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn default_validator(flags: &[String]) -> Result<Rules> {
    let mut rules = Rules { mode: Mode::Tokens, ignore_case: true, tolerance: None };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut error = || {
            let error = flags
                .next()
                .and_then(|word| word.parse().ok())
                .filter(|error: &f64| error.is_finite() && *error >= 0.0);
            error.ok_or_else(|| {
                fault(
                    format!("`{flag}` is not followed by a number"),
                    format!("write `{flag} 1e-6`"),
                )
            })
        };
        match flag.as_str() {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = Mode::Exact,
            "float_tolerance" => rules.tolerance = Some(Tolerance::either(error()?)),
            "float_absolute_tolerance" => {
                rules.tolerance.get_or_insert_default().absolute = error()?
            }
            "float_relative_tolerance" => {
                rules.tolerance.get_or_insert_default().relative = error()?
            }
            _ => {
                let help = "the default validator knows case_sensitive, space_change_sensitive and the float tolerances";
                return Err(fault(format!("unknown flag `{}`", flag), help));
            }
        }
    }
    Ok(rules)
}
