use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::sync::mpsc::Receiver;

use anyhow::Result;
use colored::Colorize;

use super::test::TestFlags;
use crate::Status;
use crate::compile;
use crate::files::SandboxPolicy;
use crate::import::companion::{self, Task};
use crate::import::listener::Listener;
use crate::judge::Session;
use crate::judge::schedule::{self, Event, Options};
use crate::message::path_text;
use crate::process::{self, Cancel, Engine};
use crate::report::{self, Progress};
use crate::sys::Keyboard;
use crate::verdict::Verdict;
use crate::watch::{Finished, Watcher};
use crate::workspace::{Entry, Location, Workspace};

/// Test again on every save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge watch --listen          a whole contest in one terminal
  judge watch ferry --fail-fast

On a terminal and with no filter, it tests the solution that you saved last.")]
pub struct Args {
    #[command(flatten)]
    flags: TestFlags,
    /// Also receive problems from Competitive Companion
    #[arg(long)]
    listen: bool,
    /// The port to listen on [default: the first free one of the extension's]
    #[arg(long, value_name = "N", requires = "listen")]
    port: Option<u16>,
    /// The language of new solutions [default: the `language` setting]
    #[arg(long, value_name = "NAME", requires = "listen")]
    lang: Option<String>,
}

impl Args {
    pub fn run(mut self, context: &super::Context) -> Result<Status> {
        let (location, filters) = (context.enter_workspace()?, self.flags.filters.clone());
        let listener = self.listen.then(|| Listener::bind(self.port)).transpose()?;
        listener.iter().flat_map(|listener| &listener.notes).for_each(report::note);
        let (port, tasks) = listener.map(|listener| (listener.port, listener.tasks())).unzip();
        let is_on_terminal = io::stdout().is_terminal();
        let mut watcher =
            Watcher::start(location.clone(), &filters, is_on_terminal && filters.is_empty())?;
        // A mistake in the settings is reported by the first test.
        let _ = self.prepare_language(&location);
        if let ([entry], true) = (watcher.current(), watcher.is_idle()) {
            report::print(report::watch::heading(&format!(
                "{} is not started yet; save it to test it",
                entry.id
            )))?;
        }

        let mut keyboard = is_on_terminal.then(Keyboard::take).flatten();
        let (mut key, mut has_last_line, mut rerun_once) = (None, false, false);
        while !context.cancel().is_set() && !report::is_stdout_closed() {
            key = key.or_else(|| keyboard.as_ref()?.key());
            match key.take() {
                Some('q') => return Ok(Status::Passed),
                Some('r') => {
                    rerun_once = true;
                    watcher.test_again();
                }
                Some('f') => {
                    self.flags.full ^= true;
                    watcher.test_again();
                }
                Some(key @ ('a' | 's' | 'u')) => {
                    drop(keyboard.take());
                    run_command(context, key, watcher.current())
                        .unwrap_or_else(|error| report::error(&error));
                    (keyboard, has_last_line) = (Keyboard::take(), false);
                }
                _ => {}
            }
            has_last_line &= !self.receive(&location, tasks.as_ref())?;
            if !watcher.is_idle() {
                let is_key_urgent = || {
                    key = key.or_else(|| keyboard.as_ref()?.key());
                    matches!(key, Some('q' | 'r' | 'f'))
                };
                let rerun = std::mem::take(&mut rerun_once);
                let tested = watcher.test_what_is_due(
                    context.cancel(),
                    is_key_urgent,
                    |entries, gone, cancel| self.test(&location, entries, &gone, rerun, cancel),
                );
                tested.unwrap_or_else(|error| report::error(&error));
                has_last_line = false;
            } else if !std::mem::replace(&mut has_last_line, true) {
                for path in watcher.restless_inputs() {
                    report::warn(format!(
                        "{} changes during every run, so its last change was not tested",
                        path_text(path)
                    ));
                }
                report::print(report::watch::last_line(keyboard.is_some(), port))?;
            } else {
                watcher.wait();
            }
        }
        Ok(Status::Interrupted)
    }

    fn prepare_language(&self, location: &Location) -> Result<()> {
        let defaults = Workspace::scan(location, &Cancel::default())?.common_settings()?;
        defaults
            .language_for_new(self.lang.as_deref())
            .map(|language| compile::prepare(&Engine::new(None), &location.root, language))
    }

    /// Says whether anything came.
    fn receive(&self, location: &Location, tasks: Option<&Receiver<Result<Task>>>) -> Result<bool> {
        let mut has_come = false;
        for task in tasks.into_iter().flat_map(Receiver::try_iter) {
            match task
                .and_then(|task| companion::receive_new(location, &task, self.lang.as_deref()))
            {
                Ok(arrival) => report::arrival(&arrival)?,
                Err(error) => report::error(&error),
            }
            has_come = true;
        }
        Ok(has_come)
    }

    /// `None` if it was cancelled.
    fn test(
        &self,
        location: &Location,
        entries: Vec<Entry>,
        gone: &[String],
        rerun: bool,
        cancel: &Cancel,
    ) -> Result<Option<Finished>> {
        report::print(report::watch::heading(&match &entries[..] {
            [] => format!("{}: no solution any more", gone.join(", ")),
            [entry] => format!("testing {}", entry.id),
            _ => format!("testing {} problems", entries.len()),
        }))?;
        if entries.is_empty() {
            return Ok(Some(Finished::default()));
        }
        let workspace = Workspace::scan(location, &Cancel::default())?;
        let session = Session::new(&Engine::new(self.flags.jobs), &location.root, cancel)?;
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
        let options = self.flags.options();
        let options =
            Options { last_failure_first: true, rerun: rerun || options.rerun, ..options };
        let results = schedule::test(&session, &problems, &options, &observer);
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

/// On the solution that is on the screen. If there are several, the command chooses, and says so.
fn run_command(context: &super::Context, key: char, current: &[Entry]) -> Result<()> {
    let command = match key {
        'a' => "add",
        's' => "stress",
        _ => "submit",
    };
    let subject = match current {
        [Entry { solutions, .. }] if solutions.len() == 1 => Some(solutions[0].as_os_str()),
        [entry] => Some(entry.id.as_ref()),
        _ => None,
    };
    let words = [command]
        .into_iter()
        .chain((context.policy == SandboxPolicy::Always).then_some("--sandbox"))
        .chain(["--"]);
    report::print(format!("\n{}", command.bold()))?;
    let _left_to_child = context.interrupt.set_action(process::OnInterrupt::Ignore);
    let mut child = std::process::Command::new(process::own_executable()?);
    child.args(words.map(OsStr::new).chain(subject)).status()?;
    Ok(())
}
