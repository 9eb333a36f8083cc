//! Runs another build of a solution on a case, and remembers what came of it.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::report;
use crate::cache::{self, Digest, Slot, Tracked};
use crate::case::Case;
use crate::compile::{BuildSpec, Built, Profile, Program};
use crate::judge::{OpenProblem, Outcome, Referee, Session};
use crate::message::Diagnostic;
use crate::process::environment;
use crate::source::Source;
use crate::units::Bytes;
use crate::verdict::{Allowance, Verdict};

/// The user is waiting for the report, so a run gets no longer than this.
pub const LONGEST_RUN: Duration = Duration::from_secs(5);
/// The name of the cache's record of a solution's latest trials.
const RECORD: &str = "trials";
/// How many runs a record holds.
const KEPT: usize = 64;

/// What came of one run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub ending: Ending,
    pub cpu: Duration,
    pub stderr_size: Bytes,
    /// The report of a check that failed, or of a crash, in one line.
    pub failed_check: Option<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Passed,
    /// The run was in order, but nothing could say whether its output is right.
    Unchecked,
    /// The output was wrong, or the program crashed.
    Failed,
    OutOfTime,
    OverOtherLimit,
}

/// Makes the trials on one problem.
pub struct Trials<'a> {
    pub session: &'a Session,
    pub problem: &'a OpenProblem,
    pub referee: Referee<'a>,
    /// This is held while the record is rewritten, so that one trial does not drop another's entry.
    record_lock: Mutex<()>,
}

impl<'a> Trials<'a> {
    pub fn new(session: &'a Session, problem: &'a OpenProblem) -> Result<Self> {
        let referee = Referee::new(session, problem)?;
        Ok(Self { session, problem, referee, record_lock: Mutex::default() })
    }

    /// Returns `None` if the source cannot be built in that way.
    pub fn build(&self, source: &Source, spec: &BuildSpec) -> Option<Program> {
        match self.session.builder.build(source, spec).ok()? {
            Built::Ready(program) => Some(program.with_backtraces()),
            Built::Rejected(_) => None,
        }
    }

    /// Runs a program that was built with `profile`. Returns `None` if it could not be judged.
    pub fn run(&self, program: &Program, profile: Profile, case: &Case) -> Option<Trial> {
        let allowed = profile.adjust(self.problem.settings.allowance(&program.source.language));
        let allowed = Allowance { time: allowed.time.min(LONGEST_RUN), ..allowed };
        self.remembered(RECORD, program, &allowed, case, || {
            let outcome = self.referee.judge(program, self.referee.data_of(case), &allowed).ok()?;
            self.summarise(program, &outcome)
        })
    }

    /// Returns what the cache's record of this name says about a run. If it has nothing, `run` is
    /// called, and what that finds is added to the record.
    pub fn remembered<T: Clone + Serialize + DeserializeOwned>(
        &self,
        name: &str,
        program: &Program,
        allowed: &Allowance,
        case: &Case,
        run: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let case_files = Tracked::take(case.answer.iter().chain([&case.input])).digest();
        let key = Digest::of(&(
            program.id,
            self.referee.identity(),
            allowed,
            case_files,
            environment::inherited(),
            &*case.options,
        ));
        let slot = Slot::of(self.session.root(), &program.source.path);
        let load = || cache::load::<Vec<(Digest, T)>>(&slot.path(name)).unwrap_or_default();
        if let Some((_, trial)) = load().into_iter().find(|(known, _)| *known == key) {
            return Some(trial);
        }

        let trial = run()?;
        let _held = self.record_lock.lock().expect("no thread panics");
        let mut record = load();
        record.insert(0, (key, trial.clone()));
        record.truncate(KEPT);
        let _ = slot.save(name, &record);
        Some(trial)
    }

    fn summarise(&self, program: &Program, outcome: &Outcome) -> Option<Trial> {
        let ending = match outcome.verdict {
            Verdict::Accepted => Ending::Passed,
            Verdict::Unchecked | Verdict::PartlyCorrect => Ending::Unchecked,
            Verdict::WrongAnswer | Verdict::RuntimeError => Ending::Failed,
            Verdict::TimeLimit => Ending::OutOfTime,
            Verdict::MemoryLimit | Verdict::OutputLimit => Ending::OverOtherLimit,
            Verdict::CompileError | Verdict::JudgeError => return None,
        };
        let run = &outcome.run;
        let mut failed_check = None;
        if !run.succeeded() || program.signs().reports_dead_thread(run) {
            let stderr = program.clean_stderr(&run.stderr);
            let stderr = String::from_utf8_lossy(&stderr);
            failed_check = report::explain(&stderr, program, self.session.root());
        }
        let stderr_size = outcome.evidence.stderr_size;
        Some(Trial { ending, cpu: run.usage.cpu, stderr_size, failed_check })
    }
}
