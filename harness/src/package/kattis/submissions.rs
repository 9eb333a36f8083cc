//! Reads the example solutions of a Kattis package, and the results that are expected of each.
//!
//! A submission is a file or a folder in `submissions/FOLDER/`. Its expected results come from the
//! name of `FOLDER`, or failing that from a comment in its source. The entries of
//! `submissions/submissions.yaml` whose patterns match it can change those, and add others.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Kind, programs_and_scripts_in};
use crate::files::text::read_document;
use crate::json::items;
use crate::message::path_text;
use crate::package::expectation::{FAILURES, Part, Rule, ScoreRange, matches_pattern};
use crate::package::yaml::{self, number, pairs, scalar, words};
use crate::package::{PYTHON, Package, Request, file_name, files_below};
use crate::settings::Languages;
use crate::source::Source;
use crate::verdict::Verdict::{self, *};

/// The verdicts that the format calls a run-time error. It has none of its own for too much memory
/// or too much output.
const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];
/// The start of the comment in which DOMjudge lets a submission list its possible verdicts.
const EXPECTED_RESULTS_MARKER: &str = "@EXPECTED_RESULTS@:";
/// The keys of an entry in `submissions.yaml`. Any other key is a pattern for cases or groups.
const ENTRY_KEYS: [&str; 9] = [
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

/// Adds the submissions to the package as its examples.
pub fn read(package: &mut Package, request: &Request, kind: &Kind) -> Result<()> {
    let submissions_folder = request.folder.join("submissions");
    let file = submissions_folder.join("submissions.yaml");
    let table = if file.exists() { yaml::read(request.root, &file)? } else { Value::Null };

    let mut names = Vec::new();
    for folder in programs_and_scripts_in(&submissions_folder) {
        if !folder.is_dir() {
            package.skip_example(&folder, "it is in no folder that names a verdict");
            continue;
        }
        let folder_name = file_name(&folder);
        for path in programs_and_scripts_in(&folder) {
            let submission = Submission::new(&path, &folder_name, &table);
            submission.add_to(package, kind, request.languages);
            names.push(format!("{folder_name}/{}", file_name(&path)));
        }
    }
    for (pattern, _) in pairs(&table) {
        let is_used = names.iter().any(|name| matches_pattern(pattern, name));
        if !is_used && rule_for_folder(pattern, kind).is_none() {
            let reason = format!("`{pattern}` matches no submission");
            package.unverified.push(format!("{}: {reason}", path_text(&file)));
        }
    }
    Ok(())
}

/// One submission, with what `submissions.yaml` says about it.
struct Submission<'a> {
    path: &'a Path,
    /// The name of the folder that it is in, such as `accepted`.
    folder_name: &'a str,
    /// The entries of `submissions.yaml` that match it, each after its pattern.
    entries: Vec<(&'a String, &'a Value)>,
}

impl<'a> Submission<'a> {
    /// `table` is the whole of `submissions.yaml`.
    fn new(path: &'a Path, folder_name: &'a str, table: &'a Value) -> Self {
        let relative_path = format!("{folder_name}/{}", file_name(path));
        let entries = pairs(table).filter(|(pattern, _)| matches_pattern(pattern, &relative_path));
        Self { path, folder_name, entries: entries.collect() }
    }

    /// The value of `key` in the last matching entry that sets it.
    fn setting(&self, key: &str) -> Option<String> {
        self.entries.iter().rev().find_map(|(_, entry)| scalar(&entry[key]))
    }

    /// Adds the submission as an example, unless it cannot be run or nothing is expected of it.
    fn add_to(&self, package: &mut Package, kind: &Kind, languages: &Languages) {
        let is_answers = kind.is_submit_answer && Source::helper(self.path, languages).is_err();
        let source = if is_answers {
            self.answers(package, languages)
        } else {
            self.program(package, languages)
        };
        let Some(source) = source else { return };
        match self.rules(&source, kind) {
            Ok(rules) => _ = package.add_example(source, self.folder_name, rules),
            Err(reason) => package.skip_example(self.path, reason),
        }
    }

    /// Loads a submission that is not a program, but the files of the answers themselves.
    fn answers(&self, package: &mut Package, languages: &Languages) -> Option<Source> {
        let files = if self.path.is_dir() {
            files_below(self.path).unwrap_or_default()
        } else {
            vec![self.path.into()]
        };
        if files.is_empty() {
            package.skip_example(self.path, "it has no answers");
            return None;
        }
        let language = languages.named("answers").ok()?.clone();
        Some(Source { files, ..Source::solution(self.path.into(), language) })
    }

    /// Loads a submission that is a program, with the main file and the language that it states.
    fn program(&self, package: &mut Package, languages: &Languages) -> Option<Source> {
        let mut source = package.optional_solution(self.path, languages)?;
        if let Some(main_file) = self.setting("entrypoint") {
            // The sort is stable, so this only moves the main file to the front.
            source.files.sort_by_key(|file| !file.ends_with(&main_file));
        }
        if let Some(code) = self.setting("language") {
            let name = if code == PYTHON { "python" } else { &code };
            let Ok(language) = languages.named(name) else {
                package.skip_example(self.path, format!("its language `{code}` is not supported"));
                return None;
            };
            source.language = language.clone();
        }
        Some(source)
    }

    /// Collects all the rules for the submission's results, or else says why there are none.
    fn rules(&self, source: &Source, kind: &Kind) -> Result<Vec<Rule>, String> {
        let mut default_rule = match rule_for_folder(self.folder_name, kind) {
            Some(rule) => Some(rule),
            None => rule_in_comment(source)?,
        };
        let mut rules = Vec::new();
        for &(pattern, entry) in &self.entries {
            // An entry whose pattern is exactly the folder's name changes the default rule, key by
            // key. Any other entry is a rule of its own.
            let changed_rule = if pattern == self.folder_name { default_rule.take() } else { None };
            rules.push(with_entry(changed_rule.unwrap_or_else(any_result), entry, kind)?);

            for (key, part_entry) in pairs(entry) {
                if !ENTRY_KEYS.contains(&key.as_str()) {
                    rules.push(rule_for_part(key, part_entry, kind)?);
                }
            }
        }
        if let Some(rule) = default_rule {
            rules.insert(0, rule);
        }
        if self.setting("use_for_time_limit").is_some_and(|value| is_off(&value)) {
            rules.iter_mut().for_each(|rule| rule.sets_time_limit = false);
        }
        let expects_something = |rule: &Rule| !rule.expects_nothing();
        if !rules.iter().any(expects_something) {
            return Err(format!(
                "no format says which verdict the folder `{}` expects",
                self.folder_name
            ));
        }
        Ok(rules)
    }
}

/// A rule that any result of a solution that compiles will meet.
fn any_result() -> Rule {
    Rule::somewhere(&[])
}

/// The rule that an entry of `submissions.yaml` has for the cases that match `pattern`.
fn rule_for_part(pattern: &str, entry: &Value, kind: &Kind) -> Result<Rule, String> {
    let unknown = match entry.as_object() {
        Some(table) => table.keys().map(String::as_str).find(|key| !ENTRY_KEYS.contains(key)),
        None => Some(pattern),
    };
    if let Some(key) = unknown {
        return Err(format!("submissions.yaml has the unknown key `{key}` for it"));
    }
    with_entry(any_result().limited_to(Part::Matching(pattern.into())), entry, kind)
}

fn is_off(value: &str) -> bool {
    value.eq_ignore_ascii_case("false")
}

/// The rule that a folder's name stands for, in the format or in DOMjudge. Returns `None` for a
/// name that neither knows.
fn rule_for_folder(name: &str, kind: &Kind) -> Option<Rule> {
    if name == "partially_accepted" {
        return Some(Rule { is_partial: true, is_overall: kind.is_legacy, ..any_result() });
    }
    let (required, also_permitted): (&[Verdict], &[Verdict]) = match name {
        // The legacy version lets these two fail other cases in milder ways.
        "time_limit_exceeded" if kind.is_legacy => (&[TimeLimit], &[WrongAnswer]),
        "run_time_error" if kind.is_legacy => (CRASHES, FAILURES),

        "accepted" => (&[], &[]),
        "wrong_answer" => (&[WrongAnswer], &[]),
        "time_limit_exceeded" => (&[TimeLimit], &[]),
        "run_time_error" => (CRASHES, &[]),
        "rejected" => (FAILURES, &[]),
        "brute_force" => (&[TimeLimit, RuntimeError, MemoryLimit, OutputLimit], &[]),

        // DOMjudge names a folder for one of its verdicts, and says nothing of the other cases.
        _ => match verdicts_named(name)? {
            named if named.contains(&Accepted) => (&[], &[]),
            named => (named, FAILURES),
        },
    };
    // The format counts a case with a partial score as accepted.
    let mut rule = Rule::new(required, &[also_permitted, &[PartlyCorrect]].concat());
    // The legacy version's own tools look only at the verdict of the whole submission.
    rule.is_overall = kind.is_legacy;
    rule.sets_time_limit =
        if kind.is_legacy { required.is_empty() } else { !rule.permitted.contains(&TimeLimit) };
    Some(rule)
}

/// The rule in a DOMjudge comment, such as `// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT`, if there is
/// such a comment.
fn rule_in_comment(source: &Source) -> Result<Option<Rule>, String> {
    let Some(list) = source.files.iter().find_map(|file| expected_results_in(file)) else {
        return Ok(None);
    };
    // The last name may be followed by the end of the comment, such as `*/`.
    let names = list.split(',').map(|item| item.trim_matches(|c: char| !c.is_alphabetic()));
    let listed = verdicts_in(names)?;
    if listed.contains(&Accepted) {
        Ok(Some(Rule::new(&[], &listed)))
    } else {
        Ok(Some(Rule::new(&listed, FAILURES)))
    }
}

/// The rest of the line after [`EXPECTED_RESULTS_MARKER`], if `file` has that.
fn expected_results_in(file: &Path) -> Option<String> {
    let text = read_document(file).ok()?;
    let (_, rest) = text.split_once(EXPECTED_RESULTS_MARKER)?;
    rest.lines().next().map(String::from)
}

/// The harness's verdicts for one of the format's or DOMjudge's, in any of its spellings.
fn verdicts_named(name: &str) -> Option<&'static [Verdict]> {
    match name.to_lowercase().replace('-', "_").as_str() {
        "ac" | "accepted" | "correct" => Some(&[Accepted, PartlyCorrect]),
        "wa" | "wrong_answer" | "no_output" => Some(&[WrongAnswer]),
        "tle" | "time_limit_exceeded" | "timelimit" => Some(&[TimeLimit]),
        "rte" | "run_time_error" | "run_error" => Some(CRASHES),
        "output_limit" => Some(&[OutputLimit]),
        "compiler_error" => Some(&[CompileError]),
        _ => None,
    }
}

/// Changes a rule by the keys that an entry of `submissions.yaml` sets.
fn with_entry(mut rule: Rule, entry: &Value, kind: &Kind) -> Result<Rule, String> {
    if !entry["permitted"].is_null() {
        rule.permitted = verdicts_in(words(&entry["permitted"]))?;
        rule.is_overall = false;
        rule.sets_time_limit |= !kind.is_legacy;
        rule.sets_time_limit &= !rule.permitted.contains(&TimeLimit);
    }
    if !entry["required"].is_null() {
        rule.required = verdicts_in(words(&entry["required"]))?;
    }
    match scalar(&entry["use_for_time_limit"]).as_deref() {
        None => {}
        Some("lower") => rule.sets_time_limit = true,
        Some(value) if value == "upper" || is_off(value) => rule.sets_time_limit = false,
        Some(value) if value.eq_ignore_ascii_case("true") => {}
        Some(value) => return Err(format!("its `use_for_time_limit` is the unknown `{value}`")),
    }
    rule.score = score_range(&entry["score"]);
    if rule.score.is_none() && !entry["score"].is_null() {
        return Err("its `score` in submissions.yaml is neither a number nor two".into());
    }
    rule.message = scalar(&entry["message"]);
    Ok(rule)
}

/// Reads a list of verdicts.
fn verdicts_in(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Verdict>, String> {
    let mut verdicts = Vec::new();
    for name in names {
        let name = name.as_ref();
        let named = verdicts_named(name)
            .ok_or_else(|| format!("its expected verdict `{name}` is not known"))?;
        verdicts.extend_from_slice(named);
    }
    Ok(verdicts)
}

/// Reads an expected score, which is one number or a list of the least and the most.
fn score_range(score: &Value) -> Option<ScoreRange> {
    if let [least, most] = items(score) {
        return Some(ScoreRange { least: number(least)?, most: number(most)? });
    }
    let exact = number(score)?;
    Some(ScoreRange { least: exact, most: exact })
}
