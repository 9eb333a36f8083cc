//! One submission as Codeforces's API lists it, and what its fields mean.

use std::time::Duration;

use serde::Deserialize;

use crate::event::OnlineVerdict;
use crate::message::clip;
use crate::submit::judgement::Judgement;
use crate::units::{Bytes, time};
use crate::verdict::Verdict;

/// The number that the addresses of the acm.sgu.ru archive have in place of a contest's.
const ACMSGURU: u64 = 99999;
/// Gyms, and the contests of groups, are numbered from here.
const FIRST_GYM: u64 = 100_000;
const LONGEST_UNKNOWN_VERDICT: usize = 60;

/// Each verdict that is about one test, with its words and the harness's own verdict for it.
const FAILURES: [(&str, &str, Option<Verdict>); 7] = [
    ("WRONG_ANSWER", "Wrong answer", Some(Verdict::WrongAnswer)),
    ("PRESENTATION_ERROR", "Presentation error", Some(Verdict::WrongAnswer)),
    ("RUNTIME_ERROR", "Runtime error", Some(Verdict::RuntimeError)),
    ("TIME_LIMIT_EXCEEDED", "Time limit exceeded", Some(Verdict::TimeLimit)),
    ("MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded", Some(Verdict::MemoryLimit)),
    ("IDLENESS_LIMIT_EXCEEDED", "Idleness limit exceeded", None),
    ("SECURITY_VIOLATED", "Security violated", None),
];

/// A problem, as the API tells it from the others.
pub struct ProblemId {
    contest: u64,
    index: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    /// A later submission has a greater id.
    pub id: u64,
    pub creation_time_seconds: Option<i64>,
    contest_id: Option<u64>,
    problem: Problem,
    /// The verdict is absent while the submission is in the queue.
    verdict: Option<String>,
    testset: Option<String>,
    passed_test_count: Option<usize>,
    time_consumed_millis: Option<u64>,
    memory_consumed_bytes: Option<u64>,
    points: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    contest_id: Option<u64>,
    problemset_name: Option<String>,
    index: String,
}

impl ProblemId {
    /// Reads a code such as `2044F2`, or `104000-12` where the index is a number.
    pub fn parse(code: &str) -> Option<Self> {
        let (contest, index) = code.split_at(code.find(|c: char| !c.is_ascii_digit())?);
        let index = index.strip_prefix('-').unwrap_or(index);
        if index.is_empty() || index == "0" || !index.chars().all(|c| c.is_ascii_alphanumeric()) {
            return None;
        }
        Some(Self { contest: contest.parse().ok()?, index: index.to_owned() })
    }

    /// The path of a submission's page. `group` is the group that the contest is in, if it is in one.
    pub fn path_of_submission(&self, id: u64, group: Option<&str>) -> String {
        let contest = self.contest;
        match group {
            Some(group) => format!("group/{group}/contest/{contest}/submission/{id}"),
            None if contest == ACMSGURU => {
                format!("problemsets/acmsguru/submission/{contest}/{id}")
            }
            None if contest >= FIRST_GYM => format!("gym/{contest}/submission/{id}"),
            None => format!("contest/{contest}/submission/{id}"),
        }
    }
}

impl Submission {
    pub fn is_to(&self, wanted: &ProblemId) -> bool {
        let problem = &self.problem;
        let contest = match problem.problemset_name.as_deref() {
            Some("acmsguru") => Some(ACMSGURU),
            _ => problem.contest_id.or(self.contest_id),
        };
        contest == Some(wanted.contest) && problem.index.eq_ignore_ascii_case(&wanted.index)
    }

    /// The submission's state in words. A final one ends with `link`, the address of its page.
    pub fn judgement(&self, link: &str) -> Judgement {
        let with_figures = |words: &str| format!("{words}{}: {link}", self.figures());
        let with_link = |words: &str| format!("{words}: {link}");
        let code = self.verdict.as_deref().unwrap_or("SUBMITTED");
        if let Some(&(_, words, failure)) = FAILURES.iter().find(|(known, ..)| *known == code) {
            let words = format!("{words}{}", self.current_test());
            return Judgement { verdict: OnlineVerdict::Rejected(with_figures(&words)), failure };
        }
        let verdict = match (code, self.testset.as_deref()) {
            ("SUBMITTED", _) => OnlineVerdict::Pending("in the queue".into()),
            ("TESTING", _) => OnlineVerdict::Pending(format!("running{}", self.current_test())),
            ("OK", Some("PRETESTS")) => OnlineVerdict::Provisional(with_figures("Pretests passed")),
            ("OK", Some("SAMPLES")) => OnlineVerdict::Provisional(with_figures("Samples passed")),
            ("OK", _) => OnlineVerdict::Accepted(with_figures("Accepted")),
            ("PARTIAL", _) => OnlineVerdict::Rejected(with_figures("Partial score")),
            ("CHALLENGED", _) => OnlineVerdict::Rejected(with_link("Hacked")),
            ("COMPILATION_ERROR", _) => OnlineVerdict::Rejected(with_link("Compilation error")),
            ("FAILED" | "CRASHED" | "INPUT_PREPARATION_CRASHED" | "SKIPPED" | "REJECTED", _) => {
                OnlineVerdict::Undecided(with_link(&format!("Not judged ({code})")))
            }
            _ => {
                let code = clip(code, LONGEST_UNKNOWN_VERDICT);
                OnlineVerdict::Undecided(with_link(&format!("Unknown verdict `{code}`")))
            }
        };
        // A hack, like a partial score, may have been a wrong answer or a broken limit.
        let failure = matches!(code, "PARTIAL" | "CHALLENGED").then_some(Verdict::PartlyCorrect);
        Judgement { verdict, failure }
    }

    /// Names the test after those that have passed, as in ` on test 7`.
    fn current_test(&self) -> String {
        let Some(passed) = self.passed_test_count else { return String::new() };
        let kind = if self.testset.as_deref() == Some("PRETESTS") { "pretest" } else { "test" };
        format!(" on {kind} {}", passed.saturating_add(1))
    }

    /// The points, the time and the memory, as far as they are given, each after a comma.
    fn figures(&self) -> String {
        let points = self.points.map(|points| format!("score {points}"));
        let cpu = self.time_consumed_millis.map(|millis| time(Duration::from_millis(millis)));
        let memory = self.memory_consumed_bytes.map(|bytes| Bytes(bytes).to_string());
        [points, cpu, memory].into_iter().flatten().map(|figure| format!(", {figure}")).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn submission(changes: Value) -> Submission {
        let mut fields = json!({
            "id": 9,
            "problem": {"contestId": 2044, "index": "A"},
            "testset": "TESTS",
            "passedTestCount": 6,
            "timeConsumedMillis": 46,
            "memoryConsumedBytes": 102400,
        });
        fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn each_verdict_has_its_state_and_its_words() {
        for (code, testset, state, words) in [
            (None, "TESTS", "pending", "in the queue"),
            (Some("TESTING"), "PRETESTS", "pending", "running on pretest 7"),
            (Some("OK"), "TESTS", "accepted", "Accepted, 46 ms, 100 KiB: L"),
            (Some("OK"), "PRETESTS", "provisional", "Pretests passed, 46 ms, 100 KiB: L"),
            (Some("PARTIAL"), "TESTS", "rejected", "Partial score, 46 ms, 100 KiB: L"),
            (
                Some("RUNTIME_ERROR"),
                "TESTS2",
                "rejected",
                "Runtime error on test 7, 46 ms, 100 KiB: L",
            ),
            (Some("COMPILATION_ERROR"), "TESTS", "rejected", "Compilation error: L"),
            (Some("CHALLENGED"), "CHALLENGES", "rejected", "Hacked: L"),
            (Some("SKIPPED"), "TESTS", "undecided", "Not judged (SKIPPED): L"),
            (Some("NEW"), "TESTS", "undecided", "Unknown verdict `NEW`: L"),
        ] {
            let judgement = submission(json!({"verdict": code, "testset": testset})).judgement("L");
            assert_eq!(json!(judgement.verdict), json!({"state": state, "message": words}));
        }
    }

    #[test]
    fn a_submission_is_to_a_problem_only_if_contest_and_index_agree() {
        for (problem, code, expected) in [
            (json!({"contestId": 2044, "index": "A"}), "2044a", true),
            (json!({"contestId": 2044, "index": "A1"}), "2044A", false),
            (json!({"contestId": 2045, "index": "A"}), "2044A", false),
            (json!({"contestId": 104000, "index": "12"}), "104000-12", true),
            (json!({"index": "A"}), "2044A", false),
            (json!({"problemsetName": "acmsguru", "index": "100"}), "99999-100", true),
        ] {
            let wanted = ProblemId::parse(code).unwrap();
            assert_eq!(submission(json!({"problem": problem})).is_to(&wanted), expected, "{code}");
        }
    }
}
