//! Two programs talking through us, so that we can record what they say and who ended first.
//!
//! Neither takes the other's death for the end of its input before that death is on record, and
//! neither ever writes to a closed pipe. When the solution fails, its end is kept from the
//! interactor for as long as that is busy with what was already said, so the order of the two ends
//! never depends on the scheduler.

use std::ffi::OsString;
use std::io;
use std::time::{Duration, Instant};

use super::capture::Log;
use super::child::{Child, SAMPLE_PERIOD};
use super::relay::{Relay, Transcript};
use super::system::{Process, Waiter};
use super::{Dialogue, Event, Exit, Job, Run, Stop};
use crate::units::Bytes;

const SETTLING_PERIOD: Duration = Duration::from_millis(1);
/// How long an interactor may sit idle after it has been told that the solution has ended.
const GRACE: Duration = Duration::from_secs(2);

pub fn run(
    waiter: &Waiter,
    solution: &Job,
    interactor: &Job,
    accepting_code: i32,
    transcript: &OsString,
) -> io::Result<Dialogue> {
    let mut talk = Talk::start(solution, interactor, Transcript::new(Log::at(Some(transcript))))?;
    loop {
        if talk.wait(waiter)? == Wakening::AnyReason {
            talk.notice_ends(accepting_code)?;
        }
        talk.move_bytes();
        talk.enforce_limits(solution.limits.file_size);
        if let (Some(solution), Some(interactor)) = (talk.solution.run(), talk.interactor.run()) {
            return Ok(Dialogue {
                solution: solution.clone(),
                interactor: interactor.clone(),
                interactor_first: talk.interactor_first,
                transcript: talk.transcript.last_turns.into(),
                solution_wrote: talk.to_interactor.total,
                left_unread: talk.left_unread,
            });
        }
    }
}

#[derive(PartialEq)]
enum Wakening {
    /// Both sides run on, with their streams open.
    OnlyBytes,
    AnyReason,
}

struct Talk {
    solution: Side,
    interactor: Side,
    to_solution: Relay,
    to_interactor: Relay,
    transcript: Transcript,
    interactor_first: bool,
    /// The interactor's input was closed because the solution had ended.
    has_told_of_end: bool,
    left_unread: Bytes,
    /// Of the interactor, once the solution has ended.
    idle_since: Instant,
}

impl Talk {
    fn start(solution: &Job, interactor: &Job, transcript: Transcript) -> io::Result<Self> {
        let (to_solution, interactor_output) = Relay::new(false)?;
        let (to_interactor, solution_output) = Relay::new(true)?;
        let mut interactor =
            Child::start(interactor, &to_interactor.listener_end, Some(&interactor_output))?;
        let mut solution =
            Child::start(solution, &to_solution.listener_end, Some(&solution_output))?;
        Process::tell_apart(&mut solution.process, &mut interactor.process);
        Ok(Self {
            solution: Side::Running(Box::new(solution)),
            interactor: Side::Running(Box::new(interactor)),
            to_solution,
            to_interactor,
            transcript,
            interactor_first: false,
            has_told_of_end: false,
            left_unread: Bytes(0),
            idle_since: Instant::now(),
        })
    }

    fn wait(&self, waiter: &Waiter) -> io::Result<Wakening> {
        let is_settling = self.solution.run().is_some() && !self.has_told_of_end
            || self.to_solution.awaits_closing()
            || self.to_interactor.awaits_closing();
        let mut events: Vec<_> = self.solution.events().chain(self.interactor.events()).collect();
        let of_programs = events.len();
        events.extend(self.to_solution.events().chain(self.to_interactor.events()));
        let period = if is_settling { SETTLING_PERIOD } else { SAMPLE_PERIOD };
        let first = waiter.wait(&events, period)?;
        let is_watched =
            |side: &Side| side.child().is_some_and(|child| child.process.has_exit_event());
        let is_calm = !is_settling && is_watched(&self.solution) && is_watched(&self.interactor);
        Ok(if is_calm && first >= Some(of_programs) {
            Wakening::OnlyBytes
        } else {
            Wakening::AnyReason
        })
    }

    /// Whether a side is blocked is asked before whether it has ended. Then one that is blocked and
    /// has not ended is known to have no more to say, and not to be in the middle of dying.
    fn notice_ends(&mut self, accepting_code: i32) -> io::Result<()> {
        let may_tell = self.solution.run().is_some_and(|run| {
            !self.has_told_of_end
                && self.to_interactor.is_drained()
                && (run.succeeded() || !self.interactor.is_runnable())
        });
        let solution_closed = self.to_interactor.awaits_closing() && !self.solution.is_runnable();
        let interactor_closed = self.to_solution.awaits_closing() && !self.interactor.is_runnable();

        if self.interactor.poll()? {
            self.interactor_first = !self.has_told_of_end
                && self.solution.run().is_none_or(|run| run.stopped.is_none());
            if self.interactor.run().is_some_and(|run| run.exit != Exit::Code(accepting_code)) {
                self.solution.stop(Stop::Dismissed);
            }
        }
        if self.solution.poll()? {
            self.left_unread = self.to_solution.unread();
        }
        self.has_told_of_end |= may_tell;
        if may_tell || solution_closed && self.solution.run().is_none() {
            self.to_interactor.close();
        }
        if interactor_closed || self.interactor.run().is_some() && self.to_solution.is_drained() {
            self.to_solution.close();
        }
        Ok(())
    }

    fn move_bytes(&mut self) {
        let has_moved = self.to_solution.pump(&mut self.transcript, self.solution.run().is_none())
            | self.to_interactor.pump(&mut self.transcript, self.interactor.run().is_none());
        // What is said to a side that has ended is no progress.
        if has_moved
            && let (Some(solution), Some(interactor)) =
                (self.solution.child_mut(), self.interactor.child_mut())
        {
            solution.note_progress();
            interactor.note_progress();
        }
    }

    fn enforce_limits(&mut self, output_limit: Bytes) {
        if self.to_interactor.total >= output_limit {
            self.solution.stop(Stop::Output);
        }
        let sampled = [&mut self.solution, &mut self.interactor]
            .map(|side| side.child_mut().is_some_and(Child::sample));
        if sampled.contains(&true) {
            // Both sides sleep while their bytes wait for us, which under load can be most of the time.
            let is_lively = self.solution.was_runnable()
                || self.interactor.was_runnable()
                || self.to_solution.has_bytes_to_take()
                || self.to_interactor.has_bytes_to_take();
            for (side, is_sampled) in
                [&mut self.solution, &mut self.interactor].into_iter().zip(sampled)
            {
                if is_sampled && let Some(child) = side.child_mut() {
                    child.enforce_limits(is_lively);
                }
            }
        }
        if self.solution.run().is_none() || self.interactor.was_runnable() {
            self.idle_since = Instant::now();
        } else if self.idle_since.elapsed() > GRACE {
            self.interactor.stop(Stop::Wall);
        }
    }
}

enum Side {
    Running(Box<Child>),
    Ended(Run),
}

impl Side {
    fn child(&self) -> Option<&Child> {
        if let Self::Running(child) = self { Some(child) } else { None }
    }

    fn child_mut(&mut self) -> Option<&mut Child> {
        if let Self::Running(child) = self { Some(child) } else { None }
    }

    fn run(&self) -> Option<&Run> {
        if let Self::Ended(run) = self { Some(run) } else { None }
    }

    fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.child().into_iter().flat_map(Child::events)
    }

    fn is_runnable(&mut self) -> bool {
        self.child_mut().is_some_and(Child::is_runnable)
    }

    fn was_runnable(&self) -> bool {
        self.child().is_some_and(Child::was_runnable)
    }

    /// Says whether it has just ended.
    fn poll(&mut self) -> io::Result<bool> {
        let Some(child) = self.child_mut() else { return Ok(false) };
        Ok(child.poll()?.map(|run| *self = Self::Ended(run)).is_some())
    }

    fn stop(&mut self, reason: Stop) {
        if let Some(child) = self.child_mut() {
            child.stop(reason);
        }
    }
}
