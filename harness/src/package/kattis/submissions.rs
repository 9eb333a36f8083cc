//! The example submissions of a Kattis package, and what is promised of each.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Kind, programs};
use crate::files::text::read_document;
use crate::files::{Listing, entries};
use crate::message::path_text;
use crate::package::Package;
use crate::package::Request;
use crate::package::expectation::{FAILURES, Rule, ScoreRange, matches_pattern};
use crate::package::yaml::{self, items, number, scalar, words};
use crate::settings::{FamilyName, Languages};
use crate::source::Source;
use crate::verdict::Verdict::{self, *};

/// The format has no verdict for memory or output: its tools report those as a run-time error.
const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];
const EXPECTATION: &str = "@EXPECTED_RESULTS@:";
/// The keys of `submissions.yaml` that are not patterns for cases.
const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

pub fn read(package: &mut Package, folder: &Path, kind: &Kind, request: &Request) -> Result<()> {
    let Request { root, languages, .. } = *request;
    let file = folder.join("submissions.yaml");
    let stated = if file.exists() { yaml::read(root, &file)? } else { Value::Null };
    for group in entries(folder).iter().filter(|path| path.is_dir()) {
        let name = group.file_name().unwrap_or_default().to_string_lossy();
        for path in programs(group) {
            let relative =
                format!("{name}/{}", path.file_name().unwrap_or_default().to_string_lossy());
            let all = stated.as_object().into_iter().flatten();
            let entries: Vec<_> =
                all.filter(|(pattern, _)| matches_pattern(pattern, &relative)).collect();
            let setting =
                |key: &str| entries.iter().rev().find_map(|(_, entry)| scalar(&entry[key]));
            let Some(source) = program(
                package,
                &path,
                kind,
                setting("language"),
                setting("entrypoint"),
                languages,
            ) else {
                continue;
            };
            let mut own = of_folder(&name, kind).or_else(|| in_comment(&source));
            let mut rules = Vec::new();
            for (pattern, entry) in &entries {
                // The folder's own entry changes what the folder means, and any other adds to it.
                let base = own.take_if(|_| **pattern == name).unwrap_or_else(anything);
                rules.push(with_keys(base, entry));
                let parts = entry
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(key, _)| !KEYS.contains(&key.as_str()));
                rules.extend(parts.map(|(part, entry)| {
                    with_keys(Rule { part: Some(part.clone()), ..anything() }, entry)
                }));
            }
            rules.splice(..0, own);
            if rules.is_empty() {
                package.unverified.push(format!(
                    "{}: no format says what the folder `{name}` promises",
                    path_text(&path)
                ));
                continue;
            }
            let example = package.add_example(source, &name, rules);
            example.sets_time_limit = match setting("use_for_time_limit").as_deref() {
                Some("lower") => true,
                Some("false" | "upper") => false,
                _ => name == "accepted" || name == "correct",
            };
        }
    }
    Ok(())
}

fn program(
    package: &mut Package,
    path: &Path,
    kind: &Kind,
    language: Option<String>,
    main: Option<String>,
    languages: &Languages,
) -> Option<Source> {
    if kind.is("submit-answer") && Source::helper(path, languages).is_err() {
        let files = match path.is_dir() {
            true => {
                Listing::of(path, |_| false).ok()?.files.into_iter().map(|file| file.path).collect()
            }
            false => vec![path.to_owned()],
        };
        let answers = Source::solution(path.into(), languages.named("answers").ok()?.clone());
        return (!files.is_empty()).then_some(Source { files, ..answers });
    }
    let mut source = package.optional_program(path, languages)?;
    source.files.sort_by_key(|file| main.as_ref().is_none_or(|main| !file.ends_with(main)));
    let is_python = source.language.family == Some(FamilyName::Python);
    let is_old = is_python && read_document(&source.files[0]).is_ok_and(|text| is_python2(&text));
    let language = language.or(is_old.then(|| "python2".into()));
    if let Some(language) = language.and_then(|name| languages.named(&name).ok()) {
        source.language = language.clone();
    }
    Some(source)
}

/// By its `#!` line or, without one, by a `raw_input` that nothing defines or guards.
fn is_python2(text: &str) -> bool {
    let first = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let has = |sign| text.contains(sign);
    let is_portable = ["raw_input =", "raw_input=", "def raw_input", "except", "version"].map(has);
    first.contains("python2")
        || first.contains("pypy2")
        || !first.contains('3') && has("raw_input") && !is_portable.contains(&true)
}

fn anything() -> Rule {
    Rule::new(&[], &[FAILURES, &[PartlyCorrect]].concat())
}

/// By the format's names, or DOMjudge's.
fn of_folder(name: &str, kind: &Kind) -> Option<Rule> {
    let (required, others): (&[_], &[_]) = match name {
        "accepted" => (&[], &[]),
        "partially_accepted" => {
            return Some(Rule { is_partial: true, is_overall: kind.is_legacy, ..anything() });
        }
        "time_limit_exceeded" if kind.is_legacy => (&[TimeLimit], &[WrongAnswer]),
        "run_time_error" if kind.is_legacy => (CRASHES, FAILURES),
        "rejected" => (FAILURES, &[]),
        "brute_force" => (&[TimeLimit, RuntimeError, MemoryLimit, OutputLimit], &[]),
        "wrong_answer" | "time_limit_exceeded" | "run_time_error" => (verdicts(name)?, &[]),
        _ if verdicts(name)?.contains(&Accepted) => (&[], &[]),
        _ => (verdicts(name)?, FAILURES),
    };
    let rule = Rule::new(required, &[others, &[PartlyCorrect]].concat());
    Some(Rule { is_overall: kind.is_legacy && kind.has_points(), ..rule })
}

/// DOMjudge's line that lists the verdicts which it may get.
fn in_comment(source: &Source) -> Option<Rule> {
    let line = |file| {
        Some(read_document(file).ok()?.split_once(EXPECTATION)?.1.lines().next()?.to_owned())
    };
    let line = source.files.iter().map(AsRef::as_ref).find_map(line)?;
    let names = line.split(',').map(|name| name.trim_matches(|c: char| !c.is_alphabetic()));
    let listed = names.map(verdicts).collect::<Option<Vec<_>>>()?.concat();
    Some(if listed.contains(&Accepted) {
        Rule::new(&[], &listed)
    } else {
        Rule::new(&listed, FAILURES)
    })
}

fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match &*name.to_lowercase().replace('-', "_") {
        "ac" | "accepted" | "correct" => &[Accepted, PartlyCorrect],
        "wa" | "wrong_answer" | "no_output" => &[WrongAnswer],
        "tle" | "time_limit_exceeded" | "timelimit" => &[TimeLimit],
        "rte" | "run_time_error" | "run_error" => CRASHES,
        "output_limit" => &[OutputLimit],
        "compiler_error" => &[CompileError],
        _ => return None,
    })
}

fn with_keys(mut rule: Rule, entry: &Value) -> Rule {
    for (key, list) in [("permitted", &mut rule.permitted), ("required", &mut rule.required)] {
        if !entry[key].is_null() {
            *list = words(&entry[key])
                .iter()
                .filter_map(|name| verdicts(name))
                .flatten()
                .copied()
                .collect();
        }
    }
    let (least, most) = match items(&entry["score"]) {
        [least, most] => (least, most),
        _ => (&entry["score"], &entry["score"]),
    };
    Rule {
        score: number(least).zip(number(most)).map(|(least, most)| ScoreRange { least, most }),
        message: scalar(&entry["message"]),
        ..rule
    }
}
