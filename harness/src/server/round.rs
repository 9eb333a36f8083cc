//! What is known of one solution's latest round of testing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::note::Note;
use super::solution::Solution;
use crate::event::{CaseResult, Event, NoticeKind, SolutionResult};
use crate::report::escape_lines;
use crate::sys::Stamp;
use crate::units::{count, time};
use crate::verdict::Verdict;

pub struct Round {
    /// No other round or task of this process has the same number.
    pub number: u64,
    pub phase: Phase,
    /// The source's stamp when the round began.
    pub source: Option<Stamp>,
    /// The results by the names of their cases.
    pub results: HashMap<String, CaseResult>,
    pub running: HashSet<String>,
    /// The verdict on all cases together. Of its results, it keeps only the first failure.
    pub overall: Option<SolutionResult>,
    pub notes: Vec<Note>,
    pub compiler_warnings: String,
    tally: Tally,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Building,
    Running,
    /// The verdict is known, and its cause is being looked for.
    Diagnosing,
    Done,
}

#[derive(Default)]
struct Tally {
    queued: usize,
    passed: usize,
    failed: usize,
    longest: Duration,
}

impl Round {
    pub fn new(number: u64, solution: &Solution) -> Self {
        Self {
            number,
            phase: Phase::Building,
            source: Stamp::of(&solution.path).ok(),
            results: HashMap::new(),
            running: HashSet::new(),
            overall: None,
            notes: Vec::new(),
            compiler_warnings: String::new(),
            tally: Tally::default(),
        }
    }

    pub fn record(&mut self, event: Event, solution: &Solution) {
        match event {
            Event::BuildFinished { warnings, .. } => {
                self.compiler_warnings = escape_lines(solution.shorten(&warnings));
            }
            Event::CasesQueued { cases, .. } => {
                self.phase = Phase::Running;
                self.tally.queued = cases;
            }
            Event::CaseStarted { case, .. } => {
                self.running.insert(case);
            }
            Event::CaseFinished(result) => self.record_case(*result),
            Event::SubtestFound { case, subtest, .. } => {
                if let Some(result) = self.results.get_mut(&case) {
                    result.subtest = Some(Arc::new(subtest));
                }
            }
            Event::SolutionFinished(mut overall) => {
                let verdict = overall.verdict();
                let first = overall.failures().find(|result| Some(result.verdict) == verdict);
                overall.results = Vec::from_iter(first.cloned());
                self.overall = Some(*overall);
                self.phase = Phase::Diagnosing;
            }
            Event::SolutionRanked { ranking, .. } => {
                if let Some(overall) = &mut self.overall {
                    overall.ranking = Some(ranking);
                }
            }
            Event::Diagnostic(notice) => self.add_note(Note::of(notice).about(solution)),
            Event::TestingFinished { .. } | Event::Finished { .. } => {
                self.phase = Phase::Done;
                self.running.clear();
            }
            _ => {}
        }
    }

    fn record_case(&mut self, result: CaseResult) {
        let Some(name) = result.case_name().map(String::from) else { return };
        if result.verdict == Verdict::Accepted {
            self.tally.passed += 1;
        } else {
            self.tally.failed += 1;
        }
        self.tally.longest = self.tally.longest.max(result.usage.unwrap_or_default().cpu);
        self.running.remove(&name);
        self.results.insert(name, result);
    }

    fn add_note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// There is no verdict yet while cases are running, nor after a stop before any failure.
    pub fn verdict(&self) -> Option<Verdict> {
        self.overall.as_ref()?.verdict()
    }

    /// Whether the verdict is still to come.
    pub fn is_testing(&self) -> bool {
        matches!(self.phase, Phase::Building | Phase::Running)
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.overall.as_ref()?.results.first()
    }

    pub fn likely_cause(&self, case: &str) -> Option<&Note> {
        let is_wanted = |note: &&Note| note.case.as_deref() == Some(case);
        self.notes.iter().filter(is_wanted).find(|note| note.kind == NoticeKind::LikelyCause)
    }

    /// The part of the cases that have a result, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        let Tally { queued, passed, failed, .. } = self.tally;
        (passed + failed) as f64 / queued.max(1) as f64
    }

    /// Says in a few words how the round stands. The words are to follow the verdict, if there is one.
    pub fn summary(&self) -> String {
        let Tally { queued, passed, failed, longest } = self.tally;
        let done = passed + failed;
        let words = match (self.verdict(), self.phase) {
            (None, Phase::Building) => return "building".into(),
            (None, Phase::Running) => return format!("running, {done} of {queued}"),
            (None, _) if self.notes.iter().any(|note| note.kind == NoticeKind::Error) => {
                return "cannot be tested".into();
            }
            (None, _) => return format!("stopped after {}", count(done, "case")),
            (Some(Verdict::CompileError), _) => return "does not compile".into(),
            (Some(Verdict::JudgeError), _) if queued == 0 => return "cannot be judged".into(),
            (Some(_), _) if queued == 0 => return "no cases".into(),
            (Some(_), _) => format!("{passed} of {queued} passed, {}", time(longest)),
        };
        match self.score() {
            Some(score) => format!("{words}, {score}"),
            None => words,
        }
    }

    fn score(&self) -> Option<String> {
        let overall = self.overall.as_ref()?;
        let score = crate::scoring::rounded(overall.score().0?);
        Some(match overall.max_score().0 {
            Some(max) => format!("{score} of {max} points"),
            None => format!("score {score}"),
        })
    }

    /// The verdict, followed by the [summary](Self::summary).
    pub fn headline(&self) -> String {
        match self.verdict() {
            Some(verdict) => format!("{verdict}: {}", self.summary()),
            None => self.summary(),
        }
    }
}
