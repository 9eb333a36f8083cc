//! Shares the machine's cores between the requests that one process serves.
//!
//! A process has one [`Engine`], which has a fixed number of job slots. Each request gets an
//! [`Executor`], and every program that it starts, compilers too, holds a slot while it runs. So
//! two requests together run no more programs than one would, and times stay comparable.
//!
//! A request can also ask for the machine alone. It then waits until the programs of all other
//! requests have ended, and no more of those start until it is done.
//!
//! Waiters are served in the order in which they came, so a busy request cannot starve another.

use std::collections::VecDeque;
use std::num::NonZeroU16;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use anyhow::Result;

use super::cancel::CANCEL_LATENCY;
use super::{
    Cancel, Cancelled, CommunicationJob, Dialogue, DialogueJob, Job, Run, Streams, system,
};

/// The most slots that an engine has. Each job holds a few open files, and most systems allow a
/// process 1,024.
const MOST_SLOTS: usize = 128;

/// The job slots of one process. Its clones share them.
#[derive(Clone)]
pub struct Engine(Arc<Slots>);

struct Slots {
    total: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The request of each program that is running.
    running: Vec<RequestId>,
    /// The request that has the machine alone.
    owner: Option<RequestId>,
    /// The tickets of those who are waiting, the earliest first.
    queue: VecDeque<u64>,
    /// How many programs have been started, by all requests together.
    started: u64,
    /// The source of tickets and of requests' ids.
    next_number: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct RequestId(u64);

/// Starts the programs of one request.
pub struct Executor {
    engine: Engine,
    id: RequestId,
    cancel: Cancel,
    /// How many programs this request has started.
    started: AtomicU64,
}

/// The right to run one program. Dropping it frees the slot.
#[must_use]
pub struct JobSlot<'a>(&'a Executor);

/// While this lives, only its own request starts programs.
#[must_use]
pub struct Alone<'a> {
    executor: &'a Executor,
    /// The request already had the machine, and so keeps it when this is dropped.
    is_nested: bool,
}

/// What other requests had done up to some moment. See [`Executor::was_alone_since`].
#[derive(PartialEq)]
pub struct Moment {
    started_by_others: u64,
    were_others_running: bool,
}

impl Engine {
    /// Makes an engine with as many slots as `jobs` says, or else with one for each core.
    pub fn new(jobs: Option<NonZeroU16>) -> Self {
        let wanted = match jobs {
            Some(jobs) => usize::from(jobs.get()),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        Self(Arc::new(Slots {
            total: wanted.min(MOST_SLOTS),
            state: Mutex::default(),
            changed: Condvar::new(),
        }))
    }

    /// Returns how many programs can run at once.
    pub fn slots(&self) -> usize {
        self.0.total
    }

    /// Makes the executor for a new request. Setting `cancel` ends its programs and its waits.
    pub fn executor(&self, cancel: Cancel) -> Executor {
        let id = RequestId(self.state().take_number());
        Executor { engine: self.clone(), id, cancel, started: AtomicU64::new(0) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().expect("no thread panics")
    }

    /// Wakes the waiters, if there are any. A request with no competition thus saves a system call.
    fn wake_waiters(&self, state: &State) {
        if !state.queue.is_empty() {
            self.0.changed.notify_all();
        }
    }
}

impl State {
    fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number
    }

    fn are_others_running(&self, own: RequestId) -> bool {
        self.running.iter().any(|&request| request != own)
    }
}

impl Executor {
    /// Returns the token that stops this request.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// Runs a program to its end. `Err` means that it could not be run, or was cancelled.
    pub fn run(&self, job: Job, streams: Streams) -> Result<Run> {
        let _slot = self.take_slot()?;
        system::run(job, streams, &self.cancel)
    }

    /// Runs two programs against each other. They take turns, so they share one slot.
    ///
    /// If the interactor ends first with anything but `accepting_code`, the solution is stopped.
    /// All that they say is written to the file `transcript`.
    pub fn converse(&self, job: DialogueJob) -> Result<Dialogue> {
        let _slot = self.take_slot()?;
        system::converse(job, &self.cancel)
    }

    /// Runs a manager and the processes of a solution. They take turns, so they share one slot.
    pub fn communicate(&self, job: CommunicationJob) -> Result<Dialogue> {
        let _slot = self.take_slot()?;
        system::communicate(job, &self.cancel)
    }

    /// Waits for a free slot. A thread must not hold two, or requests could wait for each other.
    pub fn take_slot(&self) -> Result<JobSlot<'_>, Cancelled> {
        let mut state = self.wait_until(|state| state.running.len() < self.engine.slots())?;
        state.running.push(self.id);
        state.started += 1;
        self.started.fetch_add(1, Relaxed);
        Ok(JobSlot(self))
    }

    /// Waits until no other request has a program running, and keeps it so.
    pub fn take_machine(&self) -> Result<Alone<'_>, Cancelled> {
        let mut state = self.wait_until(|state| !state.are_others_running(self.id))?;
        let is_nested = state.owner.replace(self.id).is_some();
        Ok(Alone { executor: self, is_nested })
    }

    /// Notes the present, for a later call of [`Self::was_alone_since`].
    pub fn now(&self) -> Moment {
        let state = self.engine.state();
        Moment {
            started_by_others: state.started - self.started.load(Relaxed),
            were_others_running: state.are_others_running(self.id),
        }
    }

    /// Returns true if no program of another request has run since that moment.
    pub fn was_alone_since(&self, moment: &Moment) -> bool {
        !moment.were_others_running && self.now() == *moment
    }

    /// Joins the queue, and waits until it is this caller's turn and `is_ready` holds. The request
    /// that has the machine alone goes past the queue, since all who are in it wait for that
    /// request.
    fn wait_until(
        &self,
        is_ready: impl Fn(&State) -> bool,
    ) -> Result<MutexGuard<'_, State>, Cancelled> {
        let mut state = self.engine.state();
        let ticket = state.take_number();
        state.queue.push_back(ticket);
        let has_turn = |state: &State| match state.owner {
            Some(owner) => owner == self.id,
            None => state.queue.front() == Some(&ticket),
        };
        while !self.cancel.is_set() {
            if has_turn(&state) && is_ready(&state) {
                break;
            }
            let woken = self.engine.0.changed.wait_timeout(state, CANCEL_LATENCY);
            state = woken.expect("no thread panics").0;
        }
        state.queue.retain(|&waiting| waiting != ticket);
        self.engine.wake_waiters(&state);
        self.cancel.check()?;
        Ok(state)
    }
}

impl Drop for JobSlot<'_> {
    fn drop(&mut self) {
        let Executor { engine, id, .. } = self.0;
        let mut state = engine.state();
        if let Some(index) = state.running.iter().position(|request| request == id) {
            state.running.swap_remove(index);
        }
        engine.wake_waiters(&state);
    }
}

impl Drop for Alone<'_> {
    fn drop(&mut self) {
        if !self.is_nested {
            let mut state = self.executor.engine.state();
            state.owner = None;
            self.executor.engine.wake_waiters(&state);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn requests_share_the_slots_and_one_that_is_alone_meets_no_other() {
        let engine = Engine::new(NonZeroU16::new(2));
        let running = AtomicUsize::new(0);
        let run_one = |executor: &Executor, most_at_once: usize| {
            let _slot = executor.take_slot().unwrap();
            assert!(running.fetch_add(1, SeqCst) < most_at_once);
            std::thread::yield_now();
            assert!(running.fetch_sub(1, SeqCst) <= most_at_once);
        };
        let serve = |seed| {
            let executor = engine.executor(Cancel::default());
            let mut rng = fastrand::Rng::with_seed(seed);
            for _ in 0..200 {
                if rng.u8(..8) == 0 {
                    let _alone = executor.take_machine().unwrap();
                    let moment = executor.now();
                    run_one(&executor, 1);
                    assert!(executor.was_alone_since(&moment));
                } else {
                    run_one(&executor, 2);
                }
            }
        };
        std::thread::scope(|scope| {
            for seed in 0..4 {
                scope.spawn(move || serve(seed));
            }
        });
    }

    #[test]
    fn a_program_of_another_request_is_noticed_even_after_it_has_ended() {
        let engine = Engine::new(NonZeroU16::new(2));
        let own = engine.executor(Cancel::default());
        let other = engine.executor(Cancel::default());
        let moment = own.now();
        drop(own.take_slot());
        assert!(own.was_alone_since(&moment));
        drop(other.take_slot());
        assert!(!own.was_alone_since(&moment));
    }

    #[test]
    fn a_cancelled_request_leaves_the_queue() {
        let engine = Engine::new(NonZeroU16::new(1));
        let first = engine.executor(Cancel::default());
        let second = engine.executor(Cancel::default());
        let slot = first.take_slot().unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| second.take_machine().is_err());
            second.cancel().set();
            assert!(waiter.join().unwrap());
        });
        drop(slot);
        assert!(first.take_slot().is_ok());
    }
}
