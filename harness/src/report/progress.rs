//! A line on stderr that shows work in progress, and vanishes afterwards. In a pipe it is silent.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{escape, stress};
use crate::event::Event;
use crate::message::path_text;
use crate::units::Bytes;
use crate::verdict::Verdict;

const TICK: Duration = Duration::from_millis(100);

/// The line appears with the first event that shows work, and stays until it is cleared.
pub struct Progress {
    pub is_on_terminal: bool,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new() -> Self {
        Self { is_on_terminal: io::stderr().is_terminal(), bar: None }
    }

    /// Shows what an event says about the work in progress, if it says anything.
    pub fn follow(&mut self, event: &Event) {
        if !self.is_on_terminal {
            return;
        }
        match event {
            Event::Progress { message } if message.is_empty() => self.clear(),
            Event::Progress { message } => self.say(message),
            Event::TestingStarted { .. } => self.say(""),
            Event::VerifyingStarted { .. } => self.say("checking the inputs"),
            Event::BuildStarted(subject) => {
                let path = subject.solution.as_ref().map(path_text).unwrap_or_default();
                self.say(&format!("building {path}"));
            }
            Event::CasesQueued { cases, .. } => self.add_cases(*cases),
            Event::CaseFinished(result) => {
                let Some(case) = result.case_name() else { return };
                self.bar().inc(1);
                if result.verdict != Verdict::Accepted {
                    self.say(&format!("{} {} / {case}", result.verdict, result.subject.label));
                }
            }
            Event::SearchProgress { runs, elapsed } => self.say(&stress::pace(*runs, *elapsed)),
            Event::Shrinking { bytes } => {
                let size = Bytes(*bytes as u64);
                self.say(&format!("shrinking, at {size}; Ctrl-C keeps the best so far"));
            }
            _ => {}
        }
    }

    /// Takes the line away for good, or until the next event that shows work.
    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Takes the line away while something else is printed.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn say(&mut self, text: &str) {
        self.bar().set_message(escape(text));
    }

    /// The first cases turn the spinner into a bar.
    fn add_cases(&mut self, cases: usize) {
        let bar = self.bar();
        if bar.length().is_none() {
            bar.set_length(0);
            bar.set_style(style("{spinner} {bar:30} {pos}/{len}  {wide_msg}"));
        }
        bar.inc_length(cases as u64);
        bar.set_message("");
    }

    fn bar(&mut self) -> &ProgressBar {
        self.bar.get_or_insert_with(|| {
            let bar = ProgressBar::no_length()
                .with_style(style("{spinner} {wide_msg}"))
                .with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(TICK);
            bar
        })
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}
