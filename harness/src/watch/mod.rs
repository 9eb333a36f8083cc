//! The flow of `judge watch`: tests again whenever something that a verdict depends on is saved.

mod focus;
mod notifier;
mod state;
mod watcher;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use anyhow::Result;

use crate::compile::{self, Profile};
use crate::event::{Event, Events};
use crate::import::companion::{self, Task};
use crate::import::listener::Listener;
use crate::judge::{Session, diagnose};
use crate::message::path_text;
use crate::process::{Cancel, Engine};
use crate::testing::{self, Round};
use crate::verdict::Status;
use crate::workspace::{Entry, Location, Workspace};
pub use notifier::ChangeNotifier;
use watcher::{Dependencies, Due, Watcher};
pub use watcher::{Pace, Scope};

/// After a round, at most this many of its solutions are run with checks.
const MOST_CHECKED: usize = 3;

/// What to watch.
pub struct Request {
    pub location: Location,
    /// Ids, parts of ids, globs or paths. If there are none, every problem is watched.
    pub filters: Vec<String>,
    pub scope: Scope,
    pub pace: Pace,
    pub options: testing::Options,
    /// If this is present, problems are also received from Competitive Companion.
    pub listen: Option<Listen>,
}

pub struct Listen {
    /// If no port is given, the first free one of the extension's is taken.
    pub port: Option<u16>,
    /// The language of new solutions, in place of the `language` setting.
    pub language: Option<String>,
}

/// What the user can tell a running watch to do.
pub enum Command {
    Quit,
    /// Test the current solutions again, even on the cases that they have passed.
    Rerun,
    /// Test the current solutions again, and use these options from now on.
    ChangeOptions(Box<testing::Options>),
    /// Send [`Event::Watching`] again, since the front end has shown something else meanwhile.
    Remind,
    /// Look for changes now, since the front end knows of one.
    Scan,
}

/// The front end's side of a watch, through which the user steers it.
pub trait Controls {
    /// Whether the user has asked for something that should not wait for the tests in progress.
    fn has_urgent_command(&mut self) -> bool;

    /// Whether the user has asked for anything at all.
    fn has_command(&mut self) -> bool {
        self.has_urgent_command()
    }

    /// Returns the user's next command without waiting for one. No test is running meanwhile.
    /// `current` are the solutions that were tested last.
    fn next_command(&mut self, current: &[Entry]) -> Option<Command>;
}

/// Watches until the user quits or `cancel` is set.
pub fn watch(
    engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
    controls: &mut dyn Controls,
) -> Result<Status> {
    let mut watch = Watch::new(engine, request, events)?;
    let mut watcher =
        Watcher::start(&request.location, &request.filters, request.scope, request.pace)?;
    // A mistake in the settings is reported by the first test.
    let _ = watch.prepare_language(cancel);
    if let [entry] = watcher.current()
        && watcher.is_idle()
    {
        events.send(Event::ProblemNotStarted { problem: entry.id.clone() });
    }

    let mut has_said_it_waits = false;
    let mut is_rerun_due = false;
    while !cancel.is_set() {
        match controls.next_command(watcher.current()) {
            Some(Command::Quit) => return Ok(Status::Passed),
            Some(Command::Rerun) => {
                is_rerun_due = true;
                watcher.test_again();
            }
            Some(Command::ChangeOptions(options)) => {
                watch.options = *options;
                watcher.test_again();
            }
            Some(Command::Scan) => watcher.scan(),
            Some(Command::Remind) => has_said_it_waits = false,
            None => {}
        }
        if watch.receive_problems() {
            has_said_it_waits = false;
        }

        if !watcher.is_idle() {
            let mut options = watch.options.clone();
            options.schedule.last_failure_first = true;
            options.schedule.rerun |= std::mem::take(&mut is_rerun_due);
            let tests = Tests { engine, location: &request.location, events, options: &options };
            let should_stop = || controls.has_urgent_command();
            let mut passing = Vec::new();
            let test = |due, cancel: &Cancel| tests.run(due, &mut passing, cancel);
            if let Err(error) = watcher.test_what_is_due(cancel, should_stop, test) {
                events.error(&error);
            }

            // The verdicts are out, so anything that the user does now goes before the checks.
            let entries = tests.worth_checking(watcher.current(), &passing);
            if !entries.is_empty() && watcher.is_idle() {
                let should_stop = || controls.has_command() || watch.receive_problems();
                watcher.run_until_change(cancel, should_stop, |cancel| {
                    // The round has already reported what is wrong with the workspace.
                    let _ = tests.look_for_hidden_bugs(entries, cancel);
                });
                // A key may lead to a question, which must not have a spinner over it.
                events.progress("");
            }
            has_said_it_waits = false;
        } else if !has_said_it_waits {
            watch.say_it_waits(&watcher);
            has_said_it_waits = true;
        } else {
            watcher.wait();
        }
    }
    Ok(Status::Interrupted)
}

/// What a watch keeps from one round to the next, besides what its [`Watcher`] does.
struct Watch<'a> {
    engine: &'a Engine,
    request: &'a Request,
    events: &'a Events,
    options: testing::Options,
    port: Option<u16>,
    /// The problems that Competitive Companion sends, if the watch listens for them.
    tasks: Option<Receiver<Result<Task>>>,
}

impl<'a> Watch<'a> {
    fn new(engine: &'a Engine, request: &'a Request, events: &'a Events) -> Result<Self> {
        let options = request.options.clone();
        let mut watch = Self { engine, request, events, options, port: None, tasks: None };
        if let Some(listen) = &request.listen {
            let listener = Listener::bind(listen.port)?;
            for note in &listener.notes {
                events.note(note);
            }
            watch.port = Some(listener.port);
            watch.tasks = Some(listener.tasks());
        }
        Ok(watch)
    }

    fn language(&self) -> Option<&str> {
        self.request.listen.as_ref()?.language.as_deref()
    }

    /// Starts what will make the first build quicker, such as precompiling a header.
    fn prepare_language(&self, cancel: &Cancel) -> Result<()> {
        let workspace = Workspace::scan(&self.request.location, cancel)?;
        let settings = workspace.common_settings()?;
        let language = settings.language_for_new(self.language())?;
        compile::prepare(self.engine, &workspace, language, None);
        Ok(())
    }

    /// Saves the problems that have arrived, and says whether there were any.
    fn receive_problems(&self) -> bool {
        let Some(tasks) = &self.tasks else { return false };
        let location = &self.request.location;
        let mut has_received = false;
        for task in tasks.try_iter() {
            match task.and_then(|task| companion::receive_new(location, &task, self.language())) {
                Ok(arrival) => self.events.send(Event::ProblemReceived(arrival)),
                Err(error) => self.events.error(&error),
            }
            has_received = true;
        }
        has_received
    }

    fn say_it_waits(&self, watcher: &Watcher) {
        for path in watcher.self_modified_inputs() {
            let path = path_text(path);
            self.events.warn(format!(
                "{path} changes during every run, so its last change was not tested"
            ));
        }
        self.events.send(Event::Watching { port: self.port });
    }
}

/// One round of a watch, which runs on a thread of its own.
struct Tests<'a> {
    engine: &'a Engine,
    location: &'a Location,
    events: &'a Events,
    options: &'a testing::Options,
}

impl Tests<'_> {
    /// Returns `None` if it was cancelled before every verdict was known. If not, `passing` gets the
    /// solutions that failed no case, and that can be run with checks.
    fn run(
        &self,
        due: Due,
        passing: &mut Vec<PathBuf>,
        cancel: &Cancel,
    ) -> Result<Option<Dependencies>> {
        if due.entries.is_empty() {
            self.events.send(Event::ProblemsGone { problems: due.gone });
            return Ok(Some(Dependencies::default()));
        }
        let workspace = Workspace::scan(self.location, cancel)?;
        let session = Session::new(self.engine, workspace.root(), self.events, cancel)?;
        let mut round = Round::start(&session, &due.entries, self.options);
        let problems = self.options.open_all(&session, &workspace, due.entries);
        round.judge(&problems);
        let was_cut_short = session.is_cancelled();
        let passing_solutions = round.passing_solutions();
        round.finish(&problems);
        if was_cut_short {
            return Ok(None);
        }
        for problem in problems.iter().filter_map(|opened| opened.problem.as_ref().ok()) {
            let checkable =
                problem.solutions.iter().filter(|own| diagnose::can_check(problem, own));
            let paths = checkable.map(|solution| solution.path.clone());
            passing.extend(paths.filter(|path| passing_solutions.contains(path)));
        }
        for source in session.builder.sources_with_unknown_inputs() {
            let source = path_text(source);
            self.events.warn(format!(
                "{source} may read files outside the workspace, and those are not watched"
            ));
        }
        Ok(Some(Dependencies::of(&session, &problems)))
    }

    /// Those of the `passing` solutions that are to be run with checks. The first round may have
    /// tested a whole archive, so they are only the few that were saved last.
    fn worth_checking(&self, tested: &[Entry], passing: &[PathBuf]) -> Vec<Entry> {
        if self.options.schedule.spec.profile != Profile::Optimised {
            return Vec::new();
        }
        let mut paths = passing.to_vec();
        paths.sort_by_cached_key(|path| {
            Reverse(path.metadata().and_then(|own| own.modified()).ok())
        });
        paths.truncate(self.options.causes.min(MOST_CHECKED));

        let mut entries = Vec::new();
        for path in paths {
            let owner = tested.iter().find(|entry| entry.solutions.contains(&path));
            entries.extend(owner.map(|entry| entry.with_solutions(vec![path])));
        }
        entries
    }

    fn look_for_hidden_bugs(&self, entries: Vec<Entry>, cancel: &Cancel) -> Result<()> {
        let workspace = Workspace::scan(self.location, cancel)?;
        let session = Session::new(self.engine, workspace.root(), self.events, cancel)?;
        for opened in self.options.open_all(&session, &workspace, entries) {
            let problem = opened.problem?;
            let cases = problem.select_cases(self.options.schedule.case.as_deref());
            for solution in &problem.solutions {
                diagnose::warn_of_hidden_bug(&session, &problem, solution, &cases);
            }
        }
        Ok(())
    }
}
