//! Two programs talking through the launcher, which records what they say and who ended first.
//!
//! Neither sees end-of-file before the other's end is on record, and neither ever writes to a
//! closed pipe. When the solution fails, its end is kept from the interactor for as long as that is
//! busy with what was already said, so the order of the two ends never depends on the scheduler.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::child::{Child, Orphans, SAMPLE_PERIOD};
use super::{Dialogue, Exit, Job, Run, Stop, Turn, launcher};
use crate::units::Bytes;

const SETTLING_PERIOD: Duration = Duration::from_millis(1);
/// How long an interactor may sit idle after it has been told that the solution has ended.
const GRACE: Duration = Duration::from_secs(2);

pub fn run(
    control: &UnixStream,
    solution: &Job,
    interactor: &Job,
    accepting_code: i32,
) -> io::Result<Dialogue> {
    let output_limit = solution.limits.file_size;
    let mut to_solution = Relay::new(false)?;
    let mut to_interactor = Relay::new(true)?;
    let mut interactor =
        Side::start(interactor, &to_interactor, &to_solution, Orphans::InOwnGroup)?;
    let others =
        interactor.child().map_or(Orphans::All, |child| Orphans::OutsideGroup(child.pid()));
    let mut solution = Side::start(solution, &to_solution, &to_interactor, others)?;
    let mut transcript = Transcript::default();
    let mut interactor_first = false;
    let mut idle_since = Instant::now();

    loop {
        let settling = solution.run().is_some() && to_interactor.is_open();
        let events = solution.events().chain(interactor.events());
        let events = events.chain(to_solution.event()).chain(to_interactor.event()).collect();
        launcher::wait(control, events, if settling { SETTLING_PERIOD } else { SAMPLE_PERIOD })?;

        // Only an interactor that was idle before this round's checks is known to have no more to say.
        let settled = settling && to_interactor.is_drained() && !interactor.is_runnable();
        if interactor.poll(solution.was_runnable())? {
            interactor_first =
                to_interactor.is_open() && solution.run().is_none_or(|run| run.stopped.is_none());
            if interactor.run().is_some_and(|run| run.exit != Exit::Code(accepting_code)) {
                solution.stop(Stop::Dismissed);
            }
        }
        solution.poll(interactor.was_runnable())?;
        to_solution.pump(&mut transcript, solution.run().is_none());
        to_interactor.pump(&mut transcript, interactor.run().is_none());
        if to_interactor.total >= output_limit {
            solution.stop(Stop::Output);
        }

        if interactor.run().is_some() && to_solution.is_drained() {
            to_solution.close();
        }
        if settled || solution.run().is_some_and(Run::succeeded) && to_interactor.is_drained() {
            to_interactor.close();
        }
        if solution.run().is_none() || interactor.was_runnable() {
            idle_since = Instant::now();
        } else if idle_since.elapsed() > GRACE {
            interactor.stop(Stop::Wall);
        }

        if let (Some(solution), Some(interactor)) = (solution.run(), interactor.run()) {
            return Ok(Dialogue {
                solution: solution.clone(),
                interactor: interactor.clone(),
                interactor_first,
                transcript: transcript.0.into(),
                solution_wrote: to_interactor.total,
            });
        }
    }
}

enum Side {
    Running(Child),
    Ended(Run),
}

impl Side {
    fn start(job: &Job, incoming: &Relay, outgoing: &Relay, orphans: Orphans) -> io::Result<Self> {
        let (stdin, stdout) = (incoming.listener_end.as_fd(), outgoing.speaker_end.as_fd());
        let mut child = Child::start(job, stdin, Some(stdout))?;
        child.orphans = orphans;
        Ok(Self::Running(child))
    }

    fn child(&self) -> Option<&Child> {
        if let Self::Running(child) = self { Some(child) } else { None }
    }

    fn run(&self) -> Option<&Run> {
        if let Self::Ended(run) = self { Some(run) } else { None }
    }

    fn events(&self) -> impl Iterator<Item = PollFd<'_>> {
        self.child().into_iter().flat_map(Child::events)
    }

    fn is_runnable(&self) -> bool {
        self.child().is_some_and(Child::is_runnable)
    }

    fn was_runnable(&self) -> bool {
        self.child().is_some_and(Child::was_runnable)
    }

    /// Says whether it has just ended.
    fn poll(&mut self, is_waiting_for_peer: bool) -> io::Result<bool> {
        let Self::Running(child) = self else { return Ok(false) };
        Ok(child.poll(is_waiting_for_peer)?.map(|run| *self = Self::Ended(run)).is_some())
    }

    fn stop(&mut self, reason: Stop) {
        if let Self::Running(child) = self {
            child.stop(reason);
        }
    }
}

/// Carries one direction of the dialogue.
struct Relay {
    from_solution: bool,
    speaker_end: PipeWriter,
    source: PipeReader,
    sink: Option<PipeWriter>,
    listener_end: PipeReader,
    pending: VecDeque<u8>,
    total: Bytes,
}

impl Relay {
    /// With the two pipes, about as much slack as judges give a speaker that nobody listens to.
    const CAPACITY: usize = 1 << 20;

    fn new(from_solution: bool) -> io::Result<Self> {
        let (source, speaker_end) = io::pipe()?;
        let (listener_end, sink) = io::pipe()?;
        rustix::io::ioctl_fionbio(&source, true)?;
        rustix::io::ioctl_fionbio(&sink, true)?;
        let (sink, pending, total) = (Some(sink), VecDeque::new(), Bytes(0));
        Ok(Self { from_solution, speaker_end, source, sink, listener_end, pending, total })
    }

    fn event(&self) -> impl Iterator<Item = PollFd<'_>> {
        let readable =
            (self.pending.len() < Self::CAPACITY).then(|| PollFd::new(&self.source, PollFlags::IN));
        let sink = self.sink.as_ref().filter(|_| !self.pending.is_empty());
        readable.into_iter().chain(sink.map(|sink| PollFd::new(sink, PollFlags::OUT)))
    }

    fn pump(&mut self, transcript: &mut Transcript, has_listener: bool) {
        let mut buffer = [0; 16 << 10];
        while self.pending.len() < Self::CAPACITY
            && let Ok(length @ 1..) = self.source.read(&mut buffer)
        {
            transcript.record(self.from_solution, &buffer[..length]);
            self.pending.extend(&buffer[..length]);
            self.total.0 += length as u64;
            if length < buffer.len() {
                break;
            }
        }
        match &mut self.sink {
            Some(sink) if has_listener => {
                while !self.pending.is_empty()
                    && let Ok(length) = sink.write(self.pending.as_slices().0)
                {
                    self.pending.drain(..length);
                }
            }
            _ => self.pending.clear(),
        }
    }

    fn is_drained(&self) -> bool {
        self.pending.is_empty()
            && rustix::io::ioctl_fionread(&self.source).is_ok_and(|left| left == 0)
    }

    fn is_open(&self) -> bool {
        self.sink.is_some()
    }

    fn close(&mut self) {
        self.sink = None;
    }
}

#[derive(Default)]
struct Transcript(VecDeque<Turn>);

impl Transcript {
    const TURNS: usize = 12;
    const BYTES_EACH: usize = 512;

    fn record(&mut self, by_solution: bool, text: &[u8]) {
        match self.0.back_mut() {
            Some(last) if last.by_solution == by_solution => last.text.extend(text),
            _ => self.0.push_back(Turn { by_solution, text: text.to_vec() }),
        }
        if let Some(last) = self.0.back_mut() {
            last.text.drain(..last.text.len().saturating_sub(Self::BYTES_EACH));
        }
        if self.0.len() > Self::TURNS {
            self.0.pop_front();
        }
    }
}
