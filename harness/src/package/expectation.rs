//! What a package expects of its example solutions, and whether their results meet that.
//!
//! Each format has its own way to say "this solution is too slow": a folder, a tag or a key. The
//! readers turn all of them into [`Rule`]s, which `judge verify` checks against the real results.

use glob::{MatchOptions, Pattern};

use crate::scoring::{Grade, rounded};
use crate::source::Source;
use crate::verdict::Verdict::{self, *};

/// The verdicts with which a solution that has compiled can fail a case.
pub const FAILURES: &[Verdict] = &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError];

/// A solution that comes with a package, and the results that the package expects of it.
pub struct Example {
    pub source: Source,
    /// The package's name for the expected result: a folder or a tag, such as `wrong_answer`.
    pub expectation: String,
    /// Whether this solution's running times count when a time limit has to be derived.
    pub sets_time_limit: bool,
    /// The conditions on its results, all of which must hold.
    pub(super) rules: Vec<Rule>,
}

/// Conditions on an example's results, on all of the cases or on some of them.
#[derive(Clone, Default)]
pub struct Rule {
    /// A pattern that limits the rule to the cases or the group whose names match it.
    pub part: Option<String>,
    /// Every case must get one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// At least one case must get one of these verdicts. An empty list requires nothing.
    pub required: Vec<Verdict>,
    /// If true, a required verdict for the problem as a whole satisfies both lists above.
    pub is_overall: bool,
    /// The range that the score must be in.
    pub score: Option<ScoreRange>,
    /// If true, the solution must get less than the full score.
    pub is_partial: bool,
    /// Text that the checker's message must contain for at least one case.
    pub message: Option<String>,
}

/// A range of scores, with both of its ends.
#[derive(Clone, Copy)]
pub struct ScoreRange {
    pub least: f64,
    pub most: f64,
}

/// One result that an example really got.
pub struct Observed<'a> {
    /// The case's name. A result of the whole solution, such as a compile error, has none.
    pub case: Option<&'a str>,
    pub verdict: Verdict,
    pub message: String,
}

/// How an example's results differ from what its package expects.
pub enum Violation {
    /// The result at this index has a verdict that is not permitted.
    ForbiddenVerdict(usize),
    /// Another condition does not hold, and the text says which.
    Other(String),
}

impl Example {
    /// Returns the first way in which the results break the example's rules, if there is any.
    pub fn violation(&self, results: &[Observed], grade: Option<&Grade>) -> Option<Violation> {
        self.rules.iter().find_map(|rule| rule.violation(results, grade))
    }

    /// Whether the example has to exceed the time limit on some case.
    pub fn must_be_too_slow(&self) -> bool {
        self.rules.iter().any(|rule| rule.required == [TimeLimit])
    }
}

impl Rule {
    /// A rule that some case gets a `required` verdict. Every case must get one of those, one of
    /// `also_permitted`, or `AC`.
    pub fn new(required: &[Verdict], also_permitted: &[Verdict]) -> Self {
        Self {
            required: required.into(),
            permitted: [required, also_permitted, &[Accepted]].concat(),
            ..Self::default()
        }
    }

    /// The rule that every case is accepted.
    pub fn all_accepted() -> Self {
        Self::new(&[], &[])
    }

    fn violation(&self, results: &[Observed], grade: Option<&Grade>) -> Option<Violation> {
        // A failure of the judge is never permitted, and is reported before anything else.
        if let Some(index) = self.find(results, |result| result.verdict == JudgeError) {
            return Some(Violation::ForbiddenVerdict(index));
        }
        let is_met_overall = self.is_overall
            && grade.is_some_and(|grade| self.required.contains(&grade.format_verdict));
        if !is_met_overall && let Some(violation) = self.verdict_violation(results) {
            return Some(violation);
        }
        self.score_violation(grade)
            .or_else(|| self.message_violation(results))
            .or_else(|| self.partial_score_violation(grade?))
            .map(Violation::Other)
    }

    /// Checks the lists of permitted and required verdicts.
    fn verdict_violation(&self, results: &[Observed]) -> Option<Violation> {
        let is_forbidden = |result: &Observed| !self.permitted.contains(&result.verdict);
        if let Some(index) = self.find(results, is_forbidden) {
            return Some(Violation::ForbiddenVerdict(index));
        }
        let is_required = |result: &Observed| self.required.contains(&result.verdict);
        if !self.required.is_empty() && self.find(results, is_required).is_none() {
            return Some(Violation::Other(format!("no case{} got that verdict", self.place())));
        }
        None
    }

    /// Checks the range of the score. A score that is not known breaks no rule.
    fn score_violation(&self, grade: Option<&Grade>) -> Option<String> {
        let ScoreRange { least, most } = self.score?;
        let group = match self.part {
            Some(_) => grade?.all().into_iter().find(|group| self.covers(&group.name))?,
            None => grade?,
        };
        let score = rounded(group.score?);
        if (rounded(least)..=rounded(most)).contains(&score) {
            return None;
        }
        let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Some(format!("it scored {score}{}, not {range}", self.place()))
    }

    fn message_violation(&self, results: &[Observed]) -> Option<String> {
        let text = self.message.as_ref()?;
        if self.find(results, |result| result.message.contains(text)).is_some() {
            return None;
        }
        Some(format!("no message{} has `{text}`", self.place()))
    }

    fn partial_score_violation(&self, grade: &Grade) -> Option<String> {
        if !self.is_partial {
            return None;
        }
        if self.is_overall && grade.format_verdict != Accepted {
            return Some(format!("it is {} as a whole", grade.format_verdict));
        }
        if grade.max.is_some() && !grade.is_below_max() {
            return Some("it got the full score".into());
        }
        None
    }

    /// Returns the index of the first result that the rule covers and that `is_wanted` picks.
    fn find(&self, results: &[Observed], is_wanted: impl Fn(&Observed) -> bool) -> Option<usize> {
        results.iter().position(|result| {
            let is_covered = result.case.is_none_or(|name| self.covers(name));
            is_covered && is_wanted(result)
        })
    }

    /// Whether the rule applies to the case or the group with this name.
    fn covers(&self, name: &str) -> bool {
        self.part.as_ref().is_none_or(|pattern| matches_pattern(pattern, name))
    }

    /// The words that name the rule's part in a message, such as ` in secret/large`.
    fn place(&self) -> String {
        match &self.part {
            Some(part) => format!(" in {part}"),
            None => String::new(),
        }
    }
}

/// Whether `path` matches a pattern of the kind that Kattis's `submissions.yaml` has.
///
/// `*` does not cross a `/`, and `{a,b}` matches either choice. A pattern that matches a folder
/// matches everything in it.
pub fn matches_pattern(pattern: &str, path: &str) -> bool {
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        return choices.split(',').any(|choice| {
            let expanded = format!("{before}{}{after}", choice.trim());
            matches_pattern(&expanded, path)
        });
    }
    let Ok(glob) = Pattern::new(pattern.trim_end_matches('/')) else {
        return false;
    };
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    glob.matches_with(path, options) || folders.any(|folder| glob.matches_with(folder, options))
}
