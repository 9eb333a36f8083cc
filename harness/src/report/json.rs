//! The report for scripts: one JSON document at the end. Fields may be added to it, but never changed
//! or removed.

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::Reporter;
use crate::event::{
    CaseResult, Event, GroupScore, Notice, NoticeKind, Ranking, Results, Score, SolutionResult,
    Subject,
};
use crate::message::Diagnostic;
use crate::verdict::{Status, Verdict};

#[derive(Default)]
pub struct Json {
    results: Results,
    warnings: Vec<Diagnostic>,
    errors: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    results: Vec<&'a CaseResult>,
    warnings: Vec<String>,
    /// How many results have each verdict.
    #[serde(serialize_with = "as_map")]
    summary: [(Verdict, usize); Verdict::ALL.len()],
    unsolved: &'a [String],
    not_run: usize,
    interrupted: bool,
    scores: Vec<SolutionScore<'a>>,
}

#[derive(Serialize)]
struct SolutionScore<'a> {
    #[serde(flatten)]
    subject: &'a Subject,
    score: Score,
    max: Score,
    groups: Vec<GroupScore<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<&'a Ranking>,
}

impl Reporter for Json {
    fn receive(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Diagnostic(Notice { kind: NoticeKind::Warning, message, .. }) => {
                self.warnings.push(message);
            }
            Event::Diagnostic(Notice { kind: NoticeKind::Error, message, .. }) => {
                self.errors.push(message);
            }
            Event::Finished { status } => return self.print(status),
            event => self.results.record(event),
        }
        Ok(())
    }
}

impl Json {
    /// A script gets its document whatever has happened. If an error kept the solutions from being
    /// judged, that error is the document's only warning, and a person sees it all on stderr.
    fn print(&mut self, status: Status) -> Result<()> {
        if !self.results.is_judged {
            self.warnings.drain(..).for_each(super::warn);
        }
        self.errors.iter().cloned().for_each(super::error);

        let results: Vec<_> = self.results.cases().collect();
        let count = |verdict| results.iter().filter(|result| result.verdict == verdict).count();
        let document = Document {
            version: 1,
            summary: Verdict::ALL.map(|verdict| (verdict, count(verdict))),
            results,
            warnings: self.warnings.iter().chain(&self.errors).map(ToString::to_string).collect(),
            unsolved: &self.results.unsolved,
            not_run: self.results.not_run(),
            interrupted: status == Status::Interrupted,
            scores: self.results.solutions.iter().filter_map(score_of).collect(),
        };
        super::print(serde_json::to_string(&document)?)
    }
}

/// Returns `None` for a solution whose problem has neither groups nor scores.
fn score_of(solution: &SolutionResult) -> Option<SolutionScore<'_>> {
    if solution.grade.is_none() && solution.ranking.is_none() {
        return None;
    }
    Some(SolutionScore {
        subject: &solution.subject,
        score: solution.score(),
        max: solution.max_score(),
        groups: solution.group_scores(),
        standing: solution.ranking.as_ref(),
    })
}

fn as_map<S: Serializer>(counts: &[(Verdict, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().copied())
}
