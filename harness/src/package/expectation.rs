//! What a package promises of its example submissions, and whether results keep that.

use glob::{MatchOptions, Pattern};

use crate::scoring::{Grade, rounded};
use crate::source::Source;
use crate::verdict::Verdict::{self, *};

pub const FAILURES: &[Verdict] = &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError];

pub struct Example {
    pub source: Source,
    /// The folder or tag that makes the expectation.
    pub expectation: String,
    /// A time limit that the package leaves open is derived from its times.
    pub sets_time_limit: bool,
    pub(super) rules: Vec<Rule>,
}

#[derive(Clone, Default)]
pub struct Rule {
    /// It is only about the cases or groups that match this.
    pub part: Option<String>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// It is enough that the verdict of the whole is a required one.
    pub is_overall: bool,
    /// The least and the most.
    pub score: Option<(f64, f64)>,
    pub is_partial: bool,
    /// Some case's message has it.
    pub message: Option<String>,
}

/// One result of an example.
pub struct Observed<'a> {
    pub case: Option<&'a str>,
    pub verdict: Verdict,
    pub message: String,
}

pub enum Violation {
    /// The index of a result that is not permitted.
    Surprise(usize),
    Other(String),
}

impl Rule {
    /// Besides the required verdicts and these `others`, a case may be accepted.
    pub fn new(required: &[Verdict], others: &[Verdict]) -> Self {
        Self {
            required: required.into(),
            permitted: [required, others, &[Accepted]].concat(),
            ..Self::default()
        }
    }

    fn violation(&self, results: &[Observed], grade: Option<&Grade>) -> Option<Violation> {
        let is_covered = |name| self.part.as_ref().is_none_or(|pattern| matches(pattern, name));
        let covered =
            || results.iter().enumerate().filter(|(_, result)| result.case.is_none_or(is_covered));
        let is_excused =
            self.is_overall && grade.is_some_and(|grade| self.required.contains(&grade.ruling));
        let is_surprise =
            |verdict| verdict == JudgeError || !is_excused && !self.permitted.contains(&verdict);
        if let Some((index, _)) = covered()
            .filter(|(_, result)| is_surprise(result.verdict))
            .min_by_key(|(_, result)| result.verdict != JudgeError)
        {
            return Some(Violation::Surprise(index));
        }
        let scored = match &self.part {
            Some(_) => grade.into_iter().flat_map(Grade::all).find(|group| is_covered(&group.name)),
            None => grade,
        };
        let (score, place) = (
            scored.and_then(|grade| grade.score).map(rounded),
            self.part.as_ref().map(|part| format!(" in {part}")).unwrap_or_default(),
        );
        Some(Violation::Other(match (self.score, &self.message, score) {
            _ if !is_excused
                && !self.required.is_empty()
                && !covered().any(|(_, result)| self.required.contains(&result.verdict)) =>
            {
                format!("no case{place} got that verdict")
            }
            (Some((least, most)), _, Some(score))
                if !(rounded(least)..=rounded(most)).contains(&score) =>
            {
                let range =
                    if least == most { least.to_string() } else { format!("{least} to {most}") };
                format!("it scored {score}{place}, not {range}")
            }
            (_, Some(text), _) if !covered().any(|(_, result)| result.message.contains(text)) => {
                format!("no message{place} has `{text}`")
            }
            _ if self.is_partial && self.is_overall && grade?.ruling != Accepted => {
                format!("it is {} as a whole", grade?.ruling)
            }
            _ if self.is_partial && grade?.max.is_some() && !grade?.is_short() => {
                "it got the full score".into()
            }
            _ => return None,
        }))
    }
}

impl Example {
    pub fn violation(&self, results: &[Observed], grade: Option<&Grade>) -> Option<Violation> {
        self.rules.iter().find_map(|rule| rule.violation(results, grade))
    }

    pub fn must_be_too_slow(&self) -> bool {
        self.rules.iter().any(|rule| rule.required == [TimeLimit])
    }
}

/// As in `submissions.yaml`: `*` stays within a name, `{a,b}` is either, and a folder stands for all in it.
pub fn matches(pattern: &str, path: &str) -> bool {
    if let Some((before, (choices, after))) =
        pattern.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        return choices
            .split(',')
            .any(|choice| matches(&format!("{before}{}{after}", choice.trim()), path));
    }
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let mut above = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
    Pattern::new(pattern.trim_end_matches('/'))
        .is_ok_and(|glob| above.any(|path| glob.matches_with(path, options)))
}
