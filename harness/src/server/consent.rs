//! Asks the user before anything is submitted.
//!
//! The user goes on editing while a question is open. What would be sent is what was checked, so a
//! yes counts only if nothing that the check rests on has changed.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};

use anyhow::Result;

use super::jobs::Run;
use super::solution::Solution;
use super::task::Question;
use crate::cache::Tracked;
use crate::event::SubmissionSummary;
use crate::process::CANCEL_LATENCY;
use crate::submit;
use crate::sys::Stamp;

pub struct Consent<'a> {
    run: &'a Run,
    /// The source and its problem's files, as they were before the check.
    stamps: Vec<(Option<Stamp>, PathBuf)>,
}

impl<'a> Consent<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, stamps: stamps_of(&run.solution) }
    }

    /// Puts a question on the board, and waits for its answer. Anything but a yes is a no.
    pub fn ask(&self, asked: submit::Question) -> Result<bool> {
        let (reply, answer) = channel();
        let inputs = self.run.update(|task, number| {
            let summary = task.submission.as_ref();
            let (text, consent) = wording(asked, &self.run.solution, summary);
            task.headline = "waiting for your answer".into();
            task.question = Some(Question { number, text, consent, reply });
            summary.map(|summary| summary.inputs.clone())
        });
        let inputs = inputs.flatten().unwrap_or_default();
        let agrees = self.wait_for(&answer, &inputs)?;
        let is_outdated = self.has_changed(&inputs);
        self.run.update(|task, _| {
            task.question = None;
            task.is_outdated |= is_outdated;
            task.is_confirmed = agrees && !is_outdated;
            if task.is_confirmed {
                task.headline = "sending".into();
            }
        });
        Ok(agrees && !is_outdated)
    }

    /// Waits for the answer. It is a no as soon as a file is seen to have changed.
    fn wait_for(&self, answer: &Receiver<bool>, inputs: &[Tracked]) -> Result<bool> {
        let mut seen = None;
        loop {
            match answer.recv_timeout(CANCEL_LATENCY) {
                Err(RecvTimeoutError::Timeout) => self.run.cancel.check()?,
                answered => return Ok(answered == Ok(true)),
            }
            let revision = self.run.hub.board().files_revision;
            if seen.replace(revision) != Some(revision) && self.has_changed(inputs) {
                return Ok(false);
            }
        }
    }

    fn has_changed(&self, inputs: &[Tracked]) -> bool {
        inputs.iter().any(|input| input.recheck().is_none())
            || stamps_of(&self.run.solution) != self.stamps
    }
}

fn stamps_of(solution: &Solution) -> Vec<(Option<Stamp>, PathBuf)> {
    let files = solution.files().into_iter().chain([solution.path.clone()]);
    files.map(|file| (Stamp::of(&file).ok(), file)).collect()
}

/// The question in full, and the words that agree to it.
fn wording(
    question: submit::Question,
    solution: &Solution,
    summary: Option<&SubmissionSummary>,
) -> (String, &'static str) {
    let mut what = solution.file_name();
    if let Some(SubmissionSummary { judge, judge_problem, language, .. }) = summary {
        what += &format!(" for {judge_problem} on {judge}, as {language}");
    }
    match question {
        submit::Question::Send => (format!("Submit {what}?"), "Submit"),
        submit::Question::SendThroughExtension => {
            (format!("Submit {what}, through cph-submit?"), "Submit")
        }
        submit::Question::HandOver => {
            (format!("Copy {what}, and open the submit page?"), "Copy and open")
        }
    }
}
