//! The `data/` folder of a Kattis package: cases, and the arguments that they inherit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Kind, groups};
use crate::case::{Case, CaseOptions};
use crate::compare::{Mode, Rules, Tolerance};
use crate::files::Root;
use crate::files::{Listing, natural};
use crate::message::{Diagnostic, fault, path_text, text_of};
use crate::package::Request;
use crate::package::yaml::{self, words};
use crate::package::{Package, ValidatorTest};
use crate::scoring::ScoreScale;
use crate::source::Constants;

/// `flags` go to the output validator for every case. `own` outranks those of the default validator.
pub fn read(
    package: &mut Package,
    data: &Path,
    kind: &Kind,
    flags: &[String],
    request: &Request,
) -> Result<()> {
    let Request { root, own, .. } = *request;
    let listing = Listing::of(data, |folder| folder.extension().is_some_and(|own| own == "files"))?;
    package.warnings.extend(listing.warnings);
    let mut settings =
        GroupSettings { root, data, constants: &package.constants, known: HashMap::new() };
    let is_default_validator = package.checkers.is_empty();
    let options_from = |keys: &Keys, path: &Path| {
        let mut options = CaseOptions { scale: ScoreScale::PassFail, ..options(keys) };
        options.checker_args.splice(..0, flags.iter().cloned());
        if is_default_validator {
            let rules = default_validator(&options.checker_args)
                .with_context(|| format!("the validator flags of {}", path_text(path)))?;
            options.rules = Some(own.rules_over(rules));
        }
        anyhow::Ok(options)
    };
    let mut cases = Vec::new();
    for file in listing.files {
        let beside = |extension| {
            Some(file.path.with_extension(extension)).filter(|path| path.symlink_metadata().is_ok())
        };
        let top = file.name.split_once('/').map_or("", |(top, _)| top);
        let is_for_validators = top.contains("valid_") || top == "bad";
        let Some(name) = file.name.strip_suffix(".in") else {
            if file.name.ends_with(".ans")
                && beside("in").is_none()
                && beside("interaction").is_none()
                && !is_for_validators
            {
                package.warnings.push(format!(
                    "{}: an answer with no input; add the input, or remove it",
                    path_text(&file.path)
                ));
            }
            continue;
        };
        let mut keys = settings.inherited(file.path.parent().unwrap_or(data))?;
        keys.extend(
            beside("yaml").map(|own| settings.read(&own)).transpose()?.into_iter().flatten(),
        );
        let mut options = options_from(&keys, &file.path)?;
        options.group = name.rsplit_once('/').map(|(group, _)| group.to_owned());
        options.files = beside("files");
        options.answer_name = kind.is("submit-answer").then(|| name.into());
        let (answer, output) = (beside("ans"), beside("out"));
        let fault = file.complaint().map(Diagnostic::from);
        let case =
            Case { name: name.into(), input: file.path, answer, fault, options: Arc::new(options) };
        let test = match top.trim_end_matches('s') {
            _ if !is_for_validators => {
                cases.push(Case { answer: case.answer.clone().or(output), ..case });
                continue;
            }
            "invalid_input" => ValidatorTest { case, output: None, is_valid: false },
            "invalid_output" if output.is_some() => ValidatorTest { case, output, is_valid: false },
            "valid_output" if output.is_some() => ValidatorTest { case, output, is_valid: true },
            _ => {
                let remark = format!(
                    "{}: the format does not say what this is for",
                    path_text(data.join(top))
                );
                package
                    .unverified
                    .extend((!package.unverified.contains(&remark)).then_some(remark));
                continue;
            }
        };
        package.validator_tests.push(test);
    }
    package.grading = groups::grading(&mut cases, &mut settings, kind)?;
    cases.sort_by(|a, b| natural(&a.name, &b.name));
    let secret = data.join("secret");
    let [scale, of_validator_tests] = if kind.has_points() {
        [ScoreScale::Shares, ScoreScale::Ignored]
    } else {
        [ScoreScale::PassFail; 2]
    };
    package.default_options =
        CaseOptions { scale, ..options_from(&settings.inherited(&secret)?, &secret)? };
    for test in &mut package.validator_tests {
        Arc::make_mut(&mut test.case.options).scale = of_validator_tests;
    }
    package.cases = cases;
    Ok(())
}

pub type Keys = serde_json::Map<String, Value>;

/// The `testdata.yaml` and `test_group.yaml` files.
pub struct GroupSettings<'a> {
    root: &'a Root,
    pub data: &'a Path,
    constants: &'a Constants,
    known: HashMap<PathBuf, Keys>,
}

impl GroupSettings<'_> {
    /// Each key comes from the nearest folder that sets it.
    pub fn inherited(&mut self, folder: &Path) -> Result<Keys> {
        if let Some(keys) = self.known.get(folder) {
            return Ok(keys.clone());
        }
        let mut keys = match folder.parent() {
            Some(parent) if folder != self.data => self.inherited(parent)?,
            _ => Keys::new(),
        };
        keys.extend(self.own(folder)?.into_iter().flatten());
        self.known.insert(folder.to_owned(), keys.clone());
        Ok(keys)
    }

    /// `None` if the folder has no such file.
    pub fn own(&self, folder: &Path) -> Result<Option<Keys>> {
        let files = ["testdata.yaml", "test_group.yaml"].map(|name| folder.join(name));
        let each = files
            .iter()
            .filter(|file| file.exists())
            .map(|file| self.read(file))
            .collect::<Result<Vec<_>>>()?;
        Ok((!each.is_empty()).then(|| each.into_iter().flatten().collect()))
    }

    /// With the newer name for each key that has two.
    fn read(&self, file: &Path) -> Result<Keys> {
        let text = text_of(self.constants.fill(self.root.read_document(file)?.into()));
        let keys = yaml::parse(&text, file)?.as_object().cloned().unwrap_or_default();
        Ok(keys
            .into_iter()
            .map(|(key, value)| (key.replace("validator_flags", "validator_args"), value))
            .collect())
    }
}

fn options(keys: &Keys) -> CaseOptions {
    let get = |key| keys.get(key).map_or(&Value::Null, |value| value.get("flags").unwrap_or(value));
    let validator_args = match get("input_validator_args") {
        Value::Object(by_name) => {
            by_name.iter().map(|(name, args)| (name.clone(), words(args))).collect()
        }
        for_all => [(String::new(), words(for_all))].into(),
    };
    CaseOptions {
        solution_args: words(get("args")),
        checker_args: words(get("output_validator_args")),
        validator_args,
        ..CaseOptions::default()
    }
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
