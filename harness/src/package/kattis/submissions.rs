//! Reads the example solutions of a Kattis package, and the results that are expected of each.
//!
//! A submission is a file or a folder in `submissions/FOLDER/`. Its expected results come from the
//! name of `FOLDER`, or failing that from a comment in its source. The entries of
//! `submissions/submissions.yaml` whose patterns match it can change those, and add others.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{Kind, programs_in};
use crate::files::entries;
use crate::files::text::read_document;
use crate::json::items;
use crate::message::path_text;
use crate::package::expectation::{FAILURES, Rule, ScoreRange, matches_pattern};
use crate::package::yaml::{self, number, pairs, scalar, words};
use crate::package::{Package, Request, file_name, files_below};
use crate::settings::{FamilyName, Languages};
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

    for folder in entries(&submissions_folder).iter().filter(|path| path.is_dir()) {
        let folder_name = file_name(folder);
        for path in programs_in(folder) {
            let submission = Submission::new(&path, &folder_name, &table);
            submission.add_to(package, kind, request.languages);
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
        let source =
            if is_answers { self.answers(languages) } else { self.program(package, languages) };
        let Some(source) = source else { return };

        let rules = self.rules(&source, kind);
        if rules.is_empty() {
            let reason =
                format!("no format says which verdict the folder `{}` expects", self.folder_name);
            package.unverified.push(format!("{}: {reason}", path_text(self.path)));
            return;
        }
        let example = package.add_example(source, self.folder_name, rules);
        example.sets_time_limit = match self.setting("use_for_time_limit").as_deref() {
            Some("lower") => true,
            Some("false" | "upper") => false,
            _ => matches!(self.folder_name, "accepted" | "correct"),
        };
    }

    /// Loads a submission that is not a program, but the files of the answers themselves.
    fn answers(&self, languages: &Languages) -> Option<Source> {
        let files =
            if self.path.is_dir() { files_below(self.path).ok()? } else { vec![self.path.into()] };
        if files.is_empty() {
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
        let mut language_name = self.setting("language");
        if language_name.is_none() && is_python2(&source) {
            language_name = Some("python2".into());
        }
        if let Some(name) = language_name
            && let Ok(language) = languages.named(&name)
        {
            source.language = language.clone();
        }
        Some(source)
    }

    /// Collects all the rules for the submission's results.
    fn rules(&self, source: &Source, kind: &Kind) -> Vec<Rule> {
        let mut default_rule =
            rule_for_folder(self.folder_name, kind).or_else(|| rule_in_comment(source));
        let mut rules = Vec::new();
        for &(pattern, entry) in &self.entries {
            // An entry whose pattern is exactly the folder's name changes the default rule, key by
            // key. Any other entry is a rule of its own.
            let changed_rule = if pattern == self.folder_name { default_rule.take() } else { None };
            rules.push(with_entry(changed_rule.unwrap_or_else(any_result), entry));

            for (key, part_entry) in pairs(entry) {
                if !ENTRY_KEYS.contains(&key.as_str()) {
                    let rule = Rule { part: Some(key.clone()), ..any_result() };
                    rules.push(with_entry(rule, part_entry));
                }
            }
        }
        if let Some(rule) = default_rule {
            rules.insert(0, rule);
        }
        rules
    }
}

/// Whether a program is in Python 2, which old packages also keep in `.py` files.
///
/// The `#!` line decides if it names a version. Failing that, the sign is a use of `raw_input` in a
/// program that neither defines it nor tests which version it runs on.
fn is_python2(source: &Source) -> bool {
    if source.language.family != Some(FamilyName::Python) {
        return false;
    }
    let Ok(text) = read_document(&source.files[0]) else {
        return false;
    };
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    if shebang.contains("python2") || shebang.contains("pypy2") {
        return true;
    }
    if shebang.contains('3') {
        return false;
    }
    let signs_of_portability = ["raw_input =", "raw_input=", "def raw_input", "except", "version"];
    text.contains("raw_input") && !signs_of_portability.iter().any(|sign| text.contains(sign))
}

/// A rule that any result of a solution that compiles will meet.
fn any_result() -> Rule {
    Rule::new(&[], &[FAILURES, &[PartlyCorrect]].concat())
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
    rule.is_overall = kind.is_legacy && kind.has_points;
    Some(rule)
}

/// The rule in a DOMjudge comment, such as `// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT`. Returns
/// `None` if there is no such comment, or if it names an unknown verdict.
fn rule_in_comment(source: &Source) -> Option<Rule> {
    let list = source.files.iter().find_map(|file| expected_results_in(file))?;
    let mut listed = Vec::new();
    for item in list.split(',') {
        // The last name may be followed by the end of the comment, such as `*/`.
        let name = item.trim_matches(|c: char| !c.is_alphabetic());
        listed.extend_from_slice(verdicts_named(name)?);
    }
    if listed.contains(&Accepted) {
        Some(Rule::new(&[], &listed))
    } else {
        Some(Rule::new(&listed, FAILURES))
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
fn with_entry(mut rule: Rule, entry: &Value) -> Rule {
    if !entry["permitted"].is_null() {
        rule.permitted = verdicts_in(&entry["permitted"]);
    }
    if !entry["required"].is_null() {
        rule.required = verdicts_in(&entry["required"]);
    }
    rule.score = score_range(&entry["score"]);
    rule.message = scalar(&entry["message"]);
    rule
}

/// Reads a list of verdicts, and passes over the names that are not known.
fn verdicts_in(list: &Value) -> Vec<Verdict> {
    words(list).iter().filter_map(|name| verdicts_named(name)).flatten().copied().collect()
}

/// Reads an expected score, which is one number or a list of the least and the most.
fn score_range(score: &Value) -> Option<ScoreRange> {
    if let [least, most] = items(score) {
        return Some(ScoreRange { least: number(least)?, most: number(most)? });
    }
    let exact = number(score)?;
    Some(ScoreRange { least: exact, most: exact })
}
