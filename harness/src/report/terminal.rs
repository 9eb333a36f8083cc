//! The report for people. It shows the events of every flow, each as soon as it can.

use std::fmt::Display;

use anyhow::Result;
use colored::Colorize;

use super::excerpts::LineBudget;
use super::failure::{self, Failure};
use super::layout::field;
use super::progress::Progress;
use super::round::RoundReport;
use super::streams::print_notice;
use super::{Reporter, escape, escape_path, growth, profile, stress, submit, verify};
use crate::event::{Arrival, Event, Notice, NoticeKind, Preview};
use crate::message::path_text;
use crate::units::count;

pub struct Terminal {
    /// The flags that a command which runs a failure again has to repeat.
    flags: Vec<String>,
    progress: Progress,
    activity: Activity,
}

/// What the flow is in the middle of. The same event is shown differently in each.
enum Activity {
    Other,
    Testing(Box<RoundReport>),
    Searching,
    Verifying,
    /// An online judge has the file, and this is the last that was heard of it.
    AwaitingVerdict(String),
}

impl Terminal {
    pub fn new(flags: Vec<String>) -> Self {
        Self { flags, progress: Progress::new(), activity: Activity::Other }
    }

    /// Prints some lines, and leaves the progress line where it is.
    pub(super) fn print(&self, text: impl Display) -> Result<()> {
        self.progress.aside(|| super::print(text))
    }

    /// Prints some lines at the end of a piece of work.
    pub(super) fn conclude(&mut self, text: impl Display) -> Result<()> {
        self.progress.clear();
        super::print(text)
    }

    /// Forgets the round that is in progress, so that none of its results is shown.
    pub(super) fn drop_round(&mut self) {
        self.progress.clear();
        self.activity = Activity::Other;
    }

    fn receive_in_round(&mut self, event: Event) -> Result<()> {
        let Activity::Testing(round) = &mut self.activity else { return Ok(()) };
        let is_over = matches!(event, Event::TestingFinished { .. });
        let texts = round.receive(event, &self.flags);
        if is_over {
            self.drop_round();
        }
        texts.into_iter().try_for_each(|text| self.conclude(text))
    }

    fn receive_notice(&mut self, notice: Notice) -> Result<()> {
        match (notice.kind, &self.activity) {
            // These reports have the same words in the solution's result.
            (NoticeKind::CompileError, Activity::Testing(_) | Activity::Verifying) => Ok(()),
            (NoticeKind::JudgeError, _) => Ok(()),
            (NoticeKind::LikelyCause, Activity::Testing(_)) => {
                self.receive_in_round(Event::Diagnostic(notice))
            }
            (NoticeKind::LikelyCause, _) => {
                self.conclude(failure::likely_cause(&notice.message.to_string()))
            }
            _ => {
                self.progress.aside(|| print_notice(notice));
                Ok(())
            }
        }
    }

    fn show_arrival(&self, arrival: &Arrival) -> Result<()> {
        let id = escape(&arrival.id);
        for note in &arrival.notes {
            super::note(format!("{id}: {note}"));
        }
        let mut line = if arrival.is_known {
            format!("{}: already here, and left as it is", id.bold())
        } else {
            format!("{}: {}", id.bold(), count(arrival.samples, "sample"))
        };
        if let Some(solution) = &arrival.solution {
            line += &format!(", {}", escape_path(solution));
        }
        self.print(line)
    }

    /// A pipe has no progress line, so there each new state of a submission is a note.
    fn show_progress(&mut self, state: String) {
        if let Activity::AwaitingVerdict(last) = &mut self.activity
            && !self.progress.is_on_terminal
            && state != *last
        {
            super::note(&state);
            *last = state;
        }
    }

    /// Notes what the flow has begun to do, or has stopped doing.
    fn follow_activity(&mut self, event: &Event) {
        match event {
            Event::TestingStarted { .. } => self.activity = Activity::Testing(Box::default()),
            Event::SearchStarted { .. } => self.activity = Activity::Searching,
            Event::VerifyingStarted { .. } => self.activity = Activity::Verifying,
            Event::Submitted { .. } => self.activity = Activity::AwaitingVerdict(String::new()),
            // The program may be about to take the terminal over.
            Event::BuildFinished { .. } if matches!(self.activity, Activity::Other) => {
                self.progress.clear();
            }
            Event::Finished { .. } => self.drop_round(),
            _ => {}
        }
    }
}

impl Reporter for Terminal {
    fn receive(&mut self, event: Event) -> Result<()> {
        self.progress.follow(&event);
        self.follow_activity(&event);
        let is_searching = matches!(self.activity, Activity::Searching);
        match event {
            Event::Diagnostic(notice) => self.receive_notice(notice),
            Event::Progress { message } => {
                self.show_progress(message);
                Ok(())
            }
            Event::ProblemReceived(arrival) => self.show_arrival(&arrival),

            Event::CaseFinished(result) if is_searching => {
                self.conclude(stress::failure(&result, &self.flags))
            }
            Event::GrowthMeasured(measured) => self.conclude(growth::describe(&measured)),
            Event::SearchFinished(summary) => self.conclude(stress::summary(&summary)),

            // The search's summary says that its failure was saved.
            Event::CaseAdded { .. } if is_searching => Ok(()),
            Event::CaseAdded { case, input, answer, .. } => {
                let answer = answer.map_or("no answer".into(), escape_path);
                self.conclude(format!(
                    "added case {}: {}, {answer}",
                    escape(case),
                    escape_path(input)
                ))
            }
            Event::OutputTaken { output } => self.conclude(unchecked_output(&output)),
            Event::RunFailed { result, input: None } => {
                self.conclude(Failure::of_run(&result.subject.problem, &result))
            }
            Event::RunFailed { result, input: Some(file) } => {
                self.conclude(format!("\n{}", Failure::of_run(&path_text(file), &result)))
            }

            Event::ProfileFinished(summary) => self.conclude(profile::describe(&summary)),

            Event::CheckFinished { check, .. } => self.print(verify::render(&check)),

            Event::SubmissionReady(summary) => self.conclude(submit::summary(&summary)),
            Event::SubmissionCollected { page } => self.conclude(submit::collected(&page)),
            Event::Submitted { link } => self.print(format!("submitted: {}", escape(link))),
            Event::OnlineVerdict(verdict) => self.conclude(submit::verdict(&verdict)),
            Event::NextSteps { subject, steps } => {
                for step in steps {
                    super::note(submit::next_step(step, &subject));
                }
                Ok(())
            }
            Event::HandedOver(handover) => self.conclude(submit::handover(&handover)),
            Event::UploadReady(upload) => self.conclude(submit::upload(&upload)),

            event => self.receive_in_round(event),
        }
    }
}

/// Shows the start of an output that is about to become an answer.
fn unchecked_output(output: &Preview) -> String {
    let lines = field("", LineBudget::on_screen().preview(output));
    format!("the solution printed this, which nothing has checked:\n{}", lines.join("\n"))
}
