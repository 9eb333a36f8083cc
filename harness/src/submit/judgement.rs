//! An online judge's last word on a submission, and what the user can do about it.

use super::check::SubmitCheck;
use crate::event::{Event, Events, NextStep, OnlineVerdict};
use crate::judge::hot_lines;
use crate::verdict::{Status, Verdict};

pub struct Judgement {
    pub verdict: OnlineVerdict,
    /// How a rejected submission failed, if the harness has a verdict for that.
    pub failure: Option<Verdict>,
}

impl Judgement {
    /// Tells the user the verdict and, after a rejection, which flows may find its cause.
    pub fn report(self, check: &SubmitCheck, events: &Events) -> Status {
        let status = self.verdict.status();
        events.send(Event::OnlineVerdict(self.verdict));
        if status == Status::Failed
            && let Some(failure) = self.failure
        {
            let mut steps = NextStep::after(failure).to_vec();
            if hot_lines::sampler_for(&check.file.source.language).is_err() {
                steps.retain(|&step| step != NextStep::Profile);
            }
            if !steps.is_empty() {
                events.send(Event::NextSteps { subject: check.subject.clone(), steps });
            }
        }
        status
    }
}
