use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use colored::Colorize;

use super::test::TestFlags;
use crate::judge::Session;
use crate::judge::schedule::{self, Event, Options};
use crate::process::{Cancel, interrupted};
use crate::report::{self, Progress, escape};
use crate::verdict::{Status, Verdict};
use crate::watch::changes::Changes;
use crate::workspace::{Entry, Location, Workspace};

/// How often a run in progress is checked on.
const GLANCE: Duration = Duration::from_millis(20);

/// Test again on every save
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge watch\n  judge watch ferry --fail-fast")]
pub struct Args {
    #[command(flatten)]
    flags: TestFlags,
}

/// What a run that was not cancelled has learned.
#[derive(Default)]
struct Finished {
    included: Vec<(String, PathBuf)>,
    /// The problems with a program that did not build, and so may include any file.
    unbuilt: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let location = Location::enter()?;
        let mut changes = Changes::watch(&location.root)?;
        let mut due = Workspace::scan(location.clone())?.select(&self.flags.filters)?.0;
        let mut unbuilt = BTreeSet::new();
        while !interrupted() && !report::is_stdout_closed() {
            let cancel = Cancel::default();
            let (finished, mut changed) = std::thread::scope(|scope| {
                let run = scope.spawn(|| self.test(&location, due.clone(), &cancel));
                let mut changed = BTreeSet::new();
                while !run.is_finished() {
                    let saved = changes.next(GLANCE);
                    if !self.affected(&location, &changes, &saved, &unbuilt).is_empty() {
                        cancel.set();
                    }
                    changed.extend(saved);
                }
                (run.join().expect("no thread panics"), changed)
            });
            match finished {
                Ok(Some(finished)) => {
                    finished
                        .included
                        .iter()
                        .for_each(|(problem, file)| changes.include(problem, file));
                    unbuilt.retain(|id| due.iter().all(|entry| entry.id != *id));
                    unbuilt.extend(finished.unbuilt);
                }
                Ok(None) => changed.extend(
                    due.iter()
                        .flat_map(|entry| &entry.solutions)
                        .map(|path| location.root.join(path)),
                ),
                Err(error) => report::error(&error),
            }
            due = self.affected(&location, &changes, &changed, &unbuilt);
            if due.is_empty() && !interrupted() {
                report::print("watching for changes; Ctrl-C ends".dimmed())?;
            }
            while due.is_empty() && !interrupted() && !report::is_stdout_closed() {
                due = self.affected(&location, &changes, &changes.next(Duration::MAX), &unbuilt);
            }
        }
        Ok(Status::Interrupted)
    }

    fn affected(
        &self,
        location: &Location,
        changes: &Changes,
        changed: &BTreeSet<PathBuf>,
        unbuilt: &BTreeSet<String>,
    ) -> Vec<Entry> {
        if changed.is_empty() {
            return Vec::new();
        }
        // A filter can match nothing for a moment, while an editor replaces the file that it names.
        let selected = Workspace::scan(location.clone())
            .and_then(|workspace| workspace.select(&self.flags.filters));
        let entries: Vec<_> = selected.map(|(entries, _)| entries).unwrap_or_default();
        let solved = || entries.iter().filter(|entry| !entry.solutions.is_empty());
        let affected: Vec<_> =
            solved().filter_map(|entry| changes.affected(entry, changed)).collect();
        // A file that nothing is known to use may be the one that a failed build was missing.
        if affected.is_empty() {
            solved().filter(|entry| unbuilt.contains(&entry.id)).cloned().collect()
        } else {
            affected
        }
    }

    /// `None` if it was cancelled.
    fn test(
        &self,
        location: &Location,
        entries: Vec<Entry>,
        cancel: &Cancel,
    ) -> Result<Option<Finished>> {
        if entries.is_empty() {
            return Ok(Some(Finished::default()));
        }
        let clear = if std::io::stdout().is_terminal() { "\x1b[H\x1b[2J" } else { "\n" };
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
        let unbuilt = results.solutions.iter().filter(|judged| {
            judged
                .failures()
                .any(|result| result.case.is_none() && result.verdict != Verdict::Unchecked)
        });
        Ok(Some(Finished {
            included: results
                .included
                .iter()
                .map(|(problem, file)| (problem.to_string(), file.clone()))
                .collect(),
            unbuilt: unbuilt.map(|judged| judged.problem.into()).collect(),
        }))
    }
}
