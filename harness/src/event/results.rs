//! Gathers the events of one round of testing, for the reports that need all of it at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::{CaseResult, Event, Notice, NoticeKind, SolutionResult, Subject};
use crate::files::natural_order;
use crate::verdict::Status;

/// How much the user wants to see of the cases that pass.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    #[default]
    Brief,
    /// Every case is listed, with the ends of its stderr and of its dialogue.
    Verbose,
    /// Everything is shown, uncut.
    Full,
}

/// What a round of testing has found so far.
#[derive(Default)]
pub struct Results {
    pub detail: Detail,
    /// Once judging has finished, these are in the order of their problems and then of their paths.
    pub solutions: Vec<SolutionResult>,
    /// The ids of the selected problems that have no solution.
    pub unsolved: Vec<String>,
    pub elapsed: Duration,
    pub is_judged: bool,
    pub is_interrupted: bool,
    /// Where each solution is among `solutions`.
    positions: HashMap<Subject, usize>,
}

impl Results {
    /// Takes in an event. One that says nothing about the results is passed over.
    pub fn record(&mut self, event: Event) {
        match event {
            Event::TestingStarted { detail, .. } => *self = Self { detail, ..Self::default() },
            Event::ProblemUnsolved { problem } => self.unsolved.push(problem),
            Event::SolutionFinished(solution) => {
                self.positions.insert(solution.subject.clone(), self.solutions.len());
                self.solutions.push(*solution);
            }
            Event::SubtestFound { subject, case, subtest } => {
                if let Some(result) = self.result_mut(&subject, &case) {
                    result.subtest = Some(Arc::new(subtest));
                }
            }
            Event::SolutionRanked { subject, ranking } => {
                if let Some(solution) = self.solution_mut(&subject) {
                    solution.ranking = Some(ranking);
                }
            }
            Event::Diagnostic(Notice {
                kind: NoticeKind::LikelyCause,
                message,
                subject: Some(subject),
                case: Some(case),
            }) => {
                if let Some(result) = self.result_mut(&subject, &case) {
                    result.likely_cause = Some(message.to_string());
                }
            }
            Event::JudgingFinished { elapsed, interrupted } => {
                self.elapsed = elapsed;
                self.is_judged = true;
                self.is_interrupted = interrupted;
                self.solutions.sort_by(|a, b| {
                    let by_problem = natural_order(&a.subject.problem, &b.subject.problem);
                    by_problem.then_with(|| a.subject.solution.cmp(&b.subject.solution))
                });
                let subjects = self.solutions.iter().map(|solution| solution.subject.clone());
                self.positions = subjects.zip(0..).collect();
            }
            _ => {}
        }
    }

    pub fn status(&self) -> Status {
        self.solutions.iter().map(SolutionResult::status).max().unwrap_or(Status::Passed)
    }

    /// Every result of every solution.
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.solutions.iter().flat_map(|solution| &solution.results)
    }

    pub fn not_run(&self) -> usize {
        self.solutions.iter().map(|solution| solution.not_run).sum()
    }

    /// The likely cause that has been found for one of a solution's failures, if any has.
    pub fn likely_cause(&self, subject: &Subject) -> Option<&str> {
        let solution = self.solutions.get(*self.positions.get(subject)?)?;
        solution.results.iter().find_map(|result| result.likely_cause.as_deref())
    }

    fn solution_mut(&mut self, subject: &Subject) -> Option<&mut SolutionResult> {
        self.solutions.get_mut(*self.positions.get(subject)?)
    }

    fn result_mut(&mut self, subject: &Subject, case: &str) -> Option<&mut CaseResult> {
        let results = &mut self.solution_mut(subject)?.results;
        results.iter_mut().find(|result| result.case_name() == Some(case))
    }
}
