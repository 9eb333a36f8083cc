//! A line on stderr that shows work in progress, and vanishes afterwards. Silent in a pipe.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{escape, shown};
use crate::judge::schedule::Event;
use crate::verdict::Verdict;

pub struct Progress(ProgressBar);

impl Progress {
    pub fn start() -> Self {
        let bar = ProgressBar::no_length()
            .with_style(style("{spinner} {wide_msg}"))
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn say(&self, text: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(escape(text()));
        }
    }

    pub fn follow(&self, event: Event) {
        match event {
            _ if self.0.is_hidden() => {}
            Event::Building(source) => self.say(|| format!("building {}", shown(source))),
            Event::Queued { cases: 0 } => {}
            Event::Queued { cases } => {
                if self.0.length().is_none() {
                    self.0.set_length(0);
                    self.0.set_style(style("{spinner} {bar:30} {pos}/{len}  {wide_msg}"));
                }
                self.0.inc_length(cases as u64);
                self.0.set_message("");
            }
            Event::Judged { label, result } => {
                self.0.inc(1);
                if let Some(case) = result.case.filter(|_| result.verdict != Verdict::Accepted) {
                    self.say(|| format!("{} {} / {}", result.verdict, label, case.name));
                }
            }
        }
    }

    /// Takes the line away while something else is printed.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}
