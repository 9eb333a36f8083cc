use std::io::IsTerminal;

use anyhow::Result;
use colored::Colorize;

use super::test::TestFlags;
use crate::judge::Session;
use crate::judge::schedule::{self, Event, Options};
use crate::message::path_text;
use crate::process::{Cancel, interrupted};
use crate::report::{self, Progress, escape};
use crate::verdict::{Status, Verdict};
use crate::watch::{Finished, Watcher};
use crate::workspace::{Entry, Location, Workspace};

/// Test again on every save
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge watch\n  judge watch ferry --fail-fast")]
pub struct Args {
    #[command(flatten)]
    flags: TestFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let location = Location::enter()?;
        let mut watcher = Watcher::start(location.clone(), &self.flags.filters)?;
        let keeps_going = || !interrupted() && !report::is_stdout_closed();
        while keeps_going() {
            if let Err(error) = watcher.test_what_is_due(|entries, gone, cancel| {
                self.test(&location, entries, &gone, cancel)
            }) {
                report::error(&error);
            }
            if watcher.is_idle() && keeps_going() {
                for path in watcher.restless_inputs() {
                    report::warn(format!(
                        "{} changes during every run, so its last change was not tested",
                        path_text(path)
                    ));
                }
                report::print("watching for changes; Ctrl-C ends".dimmed())?;
            }
            while watcher.is_idle() && keeps_going() {
                watcher.wait();
            }
        }
        Ok(Status::Interrupted)
    }

    /// `None` if it was cancelled.
    fn test(
        &self,
        location: &Location,
        entries: Vec<Entry>,
        gone: &[String],
        cancel: &Cancel,
    ) -> Result<Option<Finished>> {
        let clear = if std::io::stdout().is_terminal() { "\x1b[H\x1b[2J" } else { "\n" };
        if entries.is_empty() {
            if !gone.is_empty() {
                report::print(format!("{clear}{}: no solution any more", escape(gone.join(", "))))?;
            }
            return Ok(Some(Finished::default()));
        }
        let subject = if let [entry] = &entries[..] {
            escape(&entry.id)
        } else {
            format!("{} problems", entries.len())
        };
        report::print(format!("{clear}{}", format!("testing {subject}").dimmed()))?;

        let workspace = Workspace::scan(location.clone())?;
        let session = Session::new(self.flags.jobs, cancel.clone())?;
        let progress = Progress::start();
        let problems =
            schedule::load(&session, &workspace, entries, self.flags.time_limit.map(Into::into));
        let first_failure = std::sync::Once::new();
        let observer = |event: Event| {
            if let Event::Judged { label, result } = event
                && result.verdict != Verdict::Accepted
            {
                first_failure.call_once(|| {
                    _ = progress
                        .aside(|| report::print(report::human::one_line(label, result) + "\n"))
                });
            }
            progress.follow(event);
        };
        let results = schedule::test(
            &session,
            &problems,
            &Options { last_failure_first: true, ..self.flags.options() },
            &observer,
        );
        drop(progress);
        if session.is_cancelled() {
            return Ok(None);
        }
        self.flags.print(&session, &results)?;
        for source in session.builder.untraceable() {
            report::warn(format!(
                "{} may read files outside the workspace, and those are not watched",
                path_text(source)
            ));
        }
        Ok(Some(Finished::of(&session, &problems)))
    }
}
