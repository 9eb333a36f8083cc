//! Runs the flows of `stress`, `profile` and `submit` in the background, each as a task on the board.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Hub;
use super::board::Board;
use super::consent::Consent;
use super::solution::Solution;
use super::task::{Job, Origin, Task};
use crate::compile::{BuildSpec, Profile};
use crate::event::{Event, Events, StressGoal, Subject};
use crate::judge::{FlagsOf, Session, terminal};
use crate::message::fault;
use crate::process::Cancel;
use crate::verdict::Status;
use crate::{profile, stress, submit};

const TIME_TO_STOP: Duration = Duration::from_secs(5);

/// How a job is to be done. Each job reads the fields that mean something for it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct JobOptions {
    /// The time after which a search ends.
    pub seconds: Option<u16>,
    /// The case to profile or to debug on.
    pub case: Option<String>,
    /// The solution is to be submitted even if it fails the check.
    pub force: bool,
}

/// All that an editor needs in order to start a debugger. The paths are absolute.
#[derive(Serialize)]
pub struct DebugTarget {
    source: PathBuf,
    language: String,
    program: PathBuf,
    arguments: Vec<String>,
    /// The folder that the program is to run in.
    folder: PathBuf,
    /// The file for the program's stdin.
    input: PathBuf,
    case: Option<String>,
    /// The program may run only in the sandbox, which the editor's own debuggers know nothing of.
    is_confined: bool,
}

impl Hub {
    /// Starts a job on a solution. It is an error if that job is running on it already.
    pub(super) fn start(
        &self,
        solution: &Solution,
        job: Job,
        options: JobOptions,
        origin: Origin,
    ) -> Result<()> {
        self.check_saved(solution)?;
        let cancel = self.cancel().child();
        // A save has just cancelled the task on the older source, which may take a moment to end.
        let is_ending = |board: &Board| {
            let task = board.solutions.get(&solution.path).and_then(|state| state.tasks.get(&job));
            task.is_some_and(|task| task.is_running && task.cancel.is_set())
        };
        self.update(|board| board.state_of(solution).drop_outdated());
        drop(self.wait_until(TIME_TO_STOP, |board| !is_ending(board)));
        let is_new = self.update(|board| {
            let mut task = Task::new(job, board.revision, origin, solution, cancel.clone());
            task.seconds_allowed = search_time(job, &options).map(|time| time.as_secs_f64());
            let tasks = &mut board.state_of(solution).tasks;
            if tasks.get(&job).is_some_and(|earlier| earlier.is_running) {
                return false;
            }
            tasks.insert(job, task);
            true
        });
        if !is_new {
            let cause = format!("{} is still running on {}", job.title(), solution.file_name());
            return Err(fault(cause, "wait for it, or stop it"));
        }
        let run = Run { hub: self.clone(), solution: solution.clone(), job, cancel };
        let sink = run.clone();
        thread::spawn(move || {
            let events = Events::new(move |event| sink.record(event));
            events.finish(run.run(options, &events), &run.cancel);
            // A search may have given the solution its first case, or have been on an older source.
            if job != Job::Submit && !run.hub.cancel().is_set() {
                run.hub.update(|board| {
                    board.files_revision += 1;
                    board.state_of(&run.solution).drop_outdated();
                });
                run.hub.look_again(&run.solution);
            }
        });
        Ok(())
    }

    pub(super) fn stop(&self, solution: &Solution, job: Job) {
        if let Some(task) = self.board().state_of(solution).tasks.get(&job) {
            task.cancel.set();
        }
    }

    /// Stops a solution's round and all its tasks.
    pub(super) fn stop_everything(&self, solution: &Solution) {
        self.stop_testing(solution);
        for task in self.board().state_of(solution).tasks.values() {
            task.cancel.set();
        }
    }

    /// Answers the question with this number, if it is still open.
    pub(super) fn answer(&self, number: u64, agrees: bool) {
        if let Some(question) = self.update(|board| board.take_question(number)) {
            let _ = question.reply.send(agrees);
        }
    }
}

fn search_time(job: Job, options: &JobOptions) -> Option<Duration> {
    let asked_for = options.seconds.map(|seconds| Duration::from_secs(seconds.into()));
    match job {
        Job::Stress => asked_for.or(Some(stress::DEFAULT_TIME)),
        Job::StressMax => asked_for,
        Job::Profile | Job::Submit | Job::Debug => None,
    }
}

/// A task, as its own thread sees it.
#[derive(Clone)]
pub struct Run {
    pub hub: Hub,
    pub solution: Solution,
    job: Job,
    pub cancel: Cancel,
}

impl Run {
    /// Changes the task. It stays on the board for as long as it runs.
    pub fn update<T>(&self, change: impl FnOnce(&mut Task, u64) -> T) -> Option<T> {
        self.hub.update(|board| {
            let revision = board.revision;
            let task = board.state_of(&self.solution).tasks.get_mut(&self.job)?;
            Some(change(task, revision))
        })
    }

    fn record(&self, event: Event) {
        self.update(|task, _| task.record(event, &self.solution));
    }

    fn run(&self, options: JobOptions, events: &Events) -> Result<Status> {
        let engine = self.hub.engine();
        let location = self.solution.location.clone();
        let problem = Some(self.solution.filter());
        let flags_of = FlagsOf::User;
        match self.job {
            Job::Stress | Job::StressMax => {
                let request = stress::Request {
                    location,
                    problem,
                    against: None,
                    goal: match self.job {
                        Job::StressMax => StressGoal::CheckLimits,
                        _ => StressGoal::FindFailure,
                    },
                    profile: Profile::Optimised,
                    flags_of,
                    seed: None,
                    runs: None,
                    time: search_time(self.job, &options),
                    jobs: None,
                    diagnose: true,
                };
                stress::stress(engine, &request, events, &self.cancel)
            }
            Job::Profile => {
                let case = options.case;
                let request = profile::Request { location, problem, case, flags_of, time: None };
                profile::profile(engine, &request, events, &self.cancel)
            }
            Job::Submit => {
                let request = submit::Request {
                    location,
                    problem,
                    is_dry_run: false,
                    is_forced: options.force,
                    input: None,
                };
                let consent = Consent::new(self);
                let mut confirm = |question| consent.ask(question);
                submit::submit(engine, &request, events, &self.cancel, &mut confirm)
            }
            Job::Debug => self.prepare_debugger(options.case.as_deref(), events),
        }
    }

    fn prepare_debugger(&self, case: Option<&str>, events: &Events) -> Result<Status> {
        let problem = self.solution.load()?;
        let source = problem.only_solution()?;
        let root = &self.solution.location.root;
        let case = match case {
            Some(name) => Some(problem.only_case(name)?),
            None => terminal::case_to_debug(root, &problem, source),
        };
        let session = Session::new(self.hub.engine(), root, events, &self.cancel)?;
        let subject = Subject::new(&problem, &source.path);
        let spec = BuildSpec::local(Profile::Debug);
        let Some(program) = session.build_solution(&subject, source, &spec)? else {
            return Ok(Status::Failed);
        };
        let input = terminal::lay_out_for_editor(&session, &problem, source, case)?;
        let target = DebugTarget {
            source: self.solution.path.clone(),
            language: source.language.name.clone(),
            program: program.path(),
            arguments: case.map(|case| case.options.solution_args.clone()).unwrap_or_default(),
            folder: input.parent().unwrap_or(&input).to_owned(),
            input,
            case: case.map(|case| case.name.clone()),
            is_confined: problem.settings.sandbox,
        };
        if let Some(editor) = self.hub.editor() {
            editor.debug(&target);
        }
        Ok(Status::Passed)
    }
}
