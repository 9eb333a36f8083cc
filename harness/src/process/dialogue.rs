//! Runs a solution against an interactor. Their bytes pass through us, so that we can record what
//! they write and which of them ended first.
//!
//! The verdict depends on the order of the two ends, so that order must not depend on the
//! scheduler. Three rules see to that:
//!
//! - If one side dies, the other does not read the end of its input until that death is on record.
//! - Neither side ever writes to a closed pipe.
//! - If the solution fails, the interactor's input stays open for as long as the interactor is busy
//!   with what the solution had already written.

use std::io;
use std::time::{Duration, Instant};

use super::capture::LogFile;
use super::relay::{Listener, Relay};
use super::running::{RunningProgram, SAMPLE_PERIOD, Sleep};
use super::system::{Process, Waiter};
use super::transcript::{Speaker, Transcript};
use super::{Approval, Dialogue, DialogueJob, Run, Stop, WaitFor};
use crate::units::Bytes;

/// How often to look at the two sides while an input is waiting to be closed.
const CLOSING_PERIOD: Duration = Duration::from_millis(1);
/// How long an interactor may sit idle after the solution has ended.
const INTERACTOR_GRACE: Duration = Duration::from_secs(2);
/// A wait is for at most two things of each program, and two of each relay.
const LONGEST_WAIT_LIST: usize = 8;

/// Starts both programs, and carries their bytes until both have ended.
pub fn run(waiter: &Waiter, job: &DialogueJob) -> io::Result<Dialogue> {
    let mut dialogue = RunningDialogue::start(job)?;
    loop {
        if dialogue.wait(waiter)? == WakeReason::Unknown {
            dialogue.handle_ends(&job.approval)?;
        }
        dialogue.move_bytes();
        dialogue.enforce_limits(job);
        if let Some(solution) = dialogue.solution.finished_run()
            && let Some(interactor) = dialogue.interactor.finished_run()
        {
            return Ok(Dialogue {
                solution: solution.clone(),
                interactor: interactor.clone(),
                interactor_first: dialogue.interactor_first,
                transcript: dialogue.transcript.into_last_turns(),
                solution_wrote: dialogue.to_interactor.total_read,
                left_unread: dialogue.left_unread,
            });
        }
    }
}

/// What is known about why a wait ended.
#[derive(PartialEq)]
enum WakeReason {
    /// There are bytes to move, and both sides run on with their streams open. This is the usual
    /// case, and knowing it saves the system calls that look for an end.
    OnlyBytes,
    /// Anything may have happened.
    Unknown,
}

/// A dialogue in which at least one side is still running.
struct RunningDialogue {
    solution: Side,
    interactor: Side,
    to_solution: Relay,
    to_interactor: Relay,
    transcript: Transcript,
    started_at: Instant,
    /// See [`Dialogue::interactor_first`].
    interactor_first: bool,
    /// True once the interactor's input has been closed because the solution had ended.
    has_announced_end: bool,
    /// See [`Dialogue::left_unread`].
    left_unread: Bytes,
    /// The moment from which [`INTERACTOR_GRACE`] counts.
    interactor_idle_since: Instant,
}

impl RunningDialogue {
    fn start(job: &DialogueJob) -> io::Result<Self> {
        let (to_solution, interactor_stdout) = Relay::new(Speaker::Interactor)?;
        let (to_interactor, solution_stdout) = Relay::new(Speaker::Solution)?;
        let interactor_stdin = &to_interactor.listener_stdin;
        let solution_stdin = &to_solution.listener_stdin;
        let mut interactor =
            RunningProgram::start(&job.interactor, interactor_stdin, Some(&interactor_stdout))?;
        let mut solution =
            RunningProgram::start(&job.solution, solution_stdin, Some(&solution_stdout))?;
        Process::share_out_orphans(&mut solution.process, &mut interactor.process);
        Ok(Self {
            solution: Side::Running(Box::new(solution)),
            interactor: Side::Running(Box::new(interactor)),
            to_solution,
            to_interactor,
            transcript: Transcript::new(LogFile::at(Some(&job.transcript_file))),
            started_at: Instant::now(),
            interactor_first: false,
            has_announced_end: false,
            left_unread: Bytes(0),
            interactor_idle_since: Instant::now(),
        })
    }

    /// Sleeps until there is something to do, or until it is time to look at the two sides again.
    fn wait(&self, waiter: &Waiter) -> io::Result<WakeReason> {
        // The programs go before the relays, because the waiter reports the first that is ready.
        let mut wait_list = Vec::with_capacity(LONGEST_WAIT_LIST);
        self.solution.add_to_wait_list(&mut wait_list);
        self.interactor.add_to_wait_list(&mut wait_list);
        let first_of_relays = wait_list.len();
        self.to_solution.add_to_wait_list(&mut wait_list);
        self.to_interactor.add_to_wait_list(&mut wait_list);

        let is_closing = self.has_input_to_close();
        let period = if is_closing { CLOSING_PERIOD } else { SAMPLE_PERIOD };
        let timeout = period.min(self.solution.longest_wait());
        let first_ready = waiter.wait(&wait_list, timeout)?;

        let only_relays_are_ready = first_ready.is_some_and(|index| index >= first_of_relays);
        let would_see_an_exit = self.solution.has_exit_event() && self.interactor.has_exit_event();
        if only_relays_are_ready && would_see_an_exit && !is_closing {
            Ok(WakeReason::OnlyBytes)
        } else {
            Ok(WakeReason::Unknown)
        }
    }

    /// Returns true if one side's input has to be closed as soon as the rules allow.
    fn has_input_to_close(&self) -> bool {
        let must_announce_end = self.solution.has_ended() && !self.has_announced_end;
        must_announce_end
            || self.to_solution.awaits_closing()
            || self.to_interactor.awaits_closing()
    }

    /// Records the end of either side, and closes each input that can now be closed.
    ///
    /// The order matters: we ask whether a side is blocked before we ask whether it has ended. A
    /// side that was blocked and has not ended has no more to write, and is not halfway to dying.
    fn handle_ends(&mut self, approval: &Approval) -> io::Result<()> {
        let may_announce_end = self.may_announce_end();
        let solution_closed_stdout =
            self.to_interactor.awaits_closing() && !self.solution.is_runnable_now();
        let interactor_closed_stdout =
            self.to_solution.awaits_closing() && !self.interactor.is_runnable_now();

        if self.interactor.poll()? {
            self.handle_end_of_interactor(approval);
        }
        if self.solution.poll()? {
            self.left_unread = self.to_solution.unread();
        }

        if may_announce_end {
            self.has_announced_end = true;
            self.to_interactor.close();
        } else if solution_closed_stdout && !self.solution.has_ended() {
            self.to_interactor.close();
        }
        if interactor_closed_stdout
            || (self.interactor.has_ended() && self.to_solution.is_drained())
        {
            self.to_solution.close();
        }
        Ok(())
    }

    /// Returns true if the solution has ended, and it is time to close the interactor's input.
    fn may_announce_end(&mut self) -> bool {
        let Some(run) = self.solution.finished_run() else {
            return false;
        };
        if self.has_announced_end || !self.to_interactor.is_drained() {
            return false;
        }
        run.succeeded() || !self.interactor.is_runnable_now()
    }

    /// Notes whether the interactor was first, and stops the solution if it has been rejected.
    fn handle_end_of_interactor(&mut self, approval: &Approval) {
        let was_solution_stopped =
            self.solution.finished_run().is_some_and(|run| run.stopped.is_some());
        self.interactor_first = !self.has_announced_end && !was_solution_stopped;
        if let Some(run) = self.interactor.finished_run()
            && !approval.may_be_given_by(run)
        {
            self.solution.stop(Stop::RejectedByInteractor);
        }
    }

    fn move_bytes(&mut self) {
        let moved_to_solution =
            self.to_solution.pump(&mut self.transcript, self.solution.as_listener());
        let moved_to_interactor =
            self.to_interactor.pump(&mut self.transcript, self.interactor.as_listener());
        // Once either side has ended, bytes that move are no longer progress.
        if (moved_to_solution || moved_to_interactor)
            && let Side::Running(solution) = &mut self.solution
            && let Side::Running(interactor) = &mut self.interactor
        {
            solution.note_progress();
            interactor.note_progress();
        }
    }

    fn enforce_limits(&mut self, job: &DialogueJob) {
        if self.to_interactor.total_read >= job.solution.limits.file_size {
            self.solution.stop(Stop::Output);
        }

        let sampled_solution = self.solution.sample_if_due();
        let sampled_interactor = self.interactor.sample_if_due();
        if sampled_solution || sampled_interactor {
            let sleep = if self.is_anyone_busy() { Sleep::Excused } else { Sleep::CountsAsIdle };
            if sampled_solution {
                self.solution.enforce_limits(sleep);
            }
            if sampled_interactor {
                self.interactor.enforce_limits(sleep);
            }
            if self.started_at.elapsed() > job.longest {
                self.solution.stop(Stop::EndlessDialogue);
            }
        }

        if !self.solution.has_ended() || self.interactor.was_runnable() {
            self.interactor_idle_since = Instant::now();
        } else if self.interactor_idle_since.elapsed() > INTERACTOR_GRACE {
            self.interactor.stop(Stop::Wall);
        }
    }

    /// Returns true if either side has work to do, or we have. Both sides sleep while their bytes
    /// wait for us, and under load that can be most of the time.
    fn is_anyone_busy(&self) -> bool {
        self.solution.was_runnable()
            || self.interactor.was_runnable()
            || self.to_solution.has_bytes_to_take()
            || self.to_interactor.has_bytes_to_take()
    }
}

/// The solution or the interactor. Most methods are those of [`RunningProgram`], and do nothing
/// once the program has ended.
enum Side {
    Running(Box<RunningProgram>),
    Ended(Run),
}

impl Side {
    fn finished_run(&self) -> Option<&Run> {
        match self {
            Self::Running(_) => None,
            Self::Ended(run) => Some(run),
        }
    }

    /// Returns true if the program's end is on record. Only [`Self::poll`] asks the system.
    fn has_ended(&self) -> bool {
        matches!(self, Self::Ended(_))
    }

    fn as_listener(&self) -> Listener {
        match self {
            Self::Running(_) => Listener::Running,
            Self::Ended(_) => Listener::Ended,
        }
    }

    /// Records the program's end if that has come, and returns true if this call recorded it.
    fn poll(&mut self) -> io::Result<bool> {
        if let Self::Running(program) = self
            && let Some(run) = program.poll()?
        {
            *self = Self::Ended(run);
            return Ok(true);
        }
        Ok(false)
    }

    fn add_to_wait_list<'a>(&'a self, wait_list: &mut Vec<WaitFor<'a>>) {
        if let Self::Running(program) = self {
            wait_list.extend(program.wait_list());
        }
    }

    fn longest_wait(&self) -> Duration {
        match self {
            Self::Running(program) => program.longest_wait(),
            Self::Ended(_) => SAMPLE_PERIOD,
        }
    }

    fn has_exit_event(&self) -> bool {
        match self {
            Self::Running(program) => program.process.has_exit_event(),
            Self::Ended(_) => false,
        }
    }

    fn is_runnable_now(&mut self) -> bool {
        match self {
            Self::Running(program) => program.is_runnable_now(),
            Self::Ended(_) => false,
        }
    }

    fn was_runnable(&self) -> bool {
        match self {
            Self::Running(program) => program.was_runnable(),
            Self::Ended(_) => false,
        }
    }

    fn sample_if_due(&mut self) -> bool {
        match self {
            Self::Running(program) => program.sample_if_due(),
            Self::Ended(_) => false,
        }
    }

    fn enforce_limits(&mut self, sleep: Sleep) {
        if let Self::Running(program) = self {
            program.enforce_limits(sleep);
        }
    }

    fn stop(&mut self, reason: Stop) {
        if let Self::Running(program) = self {
            program.stop(reason);
        }
    }
}
