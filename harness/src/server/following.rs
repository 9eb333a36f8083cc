//! Keeps the current solution's verdicts up to date, by running the flow of `watch` on it.
//!
//! Each watch follows one solution, so a save costs the same in an archive of any size. When the user
//! turns to another solution, the old watch finishes its round and then ends.

use std::collections::VecDeque;
use std::thread;
use std::time::Duration;

use super::Hub;
use super::board::Board;
use super::round::{Phase, Round};
use super::solution::{Inspection, Solution};
use crate::event::{Detail, Event, Events, Notice, NoticeKind};
use crate::judge::schedule;
use crate::process::Cancel;
use crate::testing;
use crate::watch::{self, Command, Controls, Pace, Scope};
use crate::workspace::{Entry, Problem};

/// The failing test is looked for in this many cases of a round.
const SUBTESTS: usize = 5;
/// With up to this many cases, every output is kept for the user to look at. With more, it is worth
/// more to take the passes from the cache.
const FEW_CASES: usize = 30;

/// The hub's handle on a running watch.
pub struct Follower {
    /// A watch that has been stopped may still send events, and this tells them from its successor's.
    number: u64,
    cancel: Cancel,
    commands: VecDeque<Command>,
}

impl Hub {
    /// Makes a solution the current one, and tests it unless that would be pointless.
    pub(super) fn show(&self, solution: &Solution) {
        self.make_current(solution);
        self.look_again(solution);
    }

    pub(super) fn make_current(&self, solution: &Solution) {
        self.update(|board| {
            if !board.is_current(&solution.path) {
                board.current = Some(solution.path.clone());
                board.files_revision += 1;
            }
            board.state_of(solution).drop_outdated();
        });
    }

    /// Tests a solution if something has changed, or if it is not being followed yet. A template that
    /// is untouched, and a solution with no cases, are left alone.
    pub(super) fn look_again(&self, solution: &Solution) {
        if self.send(solution, Command::Scan) {
            return;
        }
        let Inspection { problem, is_untouched } = solution.inspect();
        // A problem that cannot be read is tested, since that reports why.
        let problem = problem.ok();
        if !is_untouched && problem.as_ref().is_none_or(|problem| !problem.cases.is_empty()) {
            self.follow(solution, options_for(problem.as_ref()), Command::Scan);
        }
    }

    /// Tests a solution now, on the cases that it has passed too.
    pub(super) fn test(&self, solution: &Solution) {
        if !self.send(solution, Command::Rerun) {
            self.follow(solution, options_for(solution.load().ok().as_ref()), Command::Rerun);
        }
    }

    /// Tests these solutions one after another, in the background.
    pub(super) fn test_each(&self, solutions: Vec<Solution>) {
        let hub = self.clone();
        thread::spawn(move || {
            for solution in solutions {
                hub.look_again(&solution);
                let is_over = |board: &Board| {
                    let state = board.solutions.get(&solution.path);
                    board.is_current(&solution.path)
                        || state.is_none_or(|state| state.follower.is_none())
                };
                drop(hub.wait_until(Duration::MAX, is_over));
            }
        });
    }

    /// Stops a solution's round in progress. Its next save starts another.
    pub(super) fn stop_testing(&self, solution: &Solution) {
        self.update(|board| {
            let state = board.state_of(solution);
            if let Some(round) = &mut state.round
                && round.phase != Phase::Done
                && let Some(follower) = state.follower.take()
            {
                follower.cancel.set();
                round.phase = Phase::Done;
                round.running.clear();
            }
        });
    }

    /// Passes a command to a solution's watch, and says whether it has one.
    fn send(&self, solution: &Solution, command: Command) -> bool {
        let mut board = self.board();
        let Some(follower) = &mut board.state_of(solution).follower else { return false };
        follower.commands.push_back(command);
        true
    }

    fn follow(&self, solution: &Solution, options: testing::Options, first: Command) {
        let cancel = self.cancel().child();
        let started = self.update(|board| {
            let number = board.revision;
            // Another thread may have started a watch while this one was reading the problem.
            let follower = board.state_of(solution).follower.get_or_insert_with(|| Follower {
                number,
                cancel: cancel.clone(),
                commands: VecDeque::new(),
            });
            follower.commands.push_back(first);
            (follower.number == number).then_some(number)
        });
        let Some(number) = started else { return };
        let request = watch::Request {
            location: solution.location.clone(),
            filters: vec![solution.filter()],
            scope: Scope::Everything,
            pace: Pace::Background,
            options,
            listen: None,
        };
        let mut link = Link { hub: self.clone(), solution: solution.clone(), number };
        let sink = link.clone();
        let engine = self.engine().clone();
        thread::spawn(move || {
            let events = Events::new(move |event| sink.record(event));
            events.finish(watch::watch(&engine, &request, &events, &cancel, &mut link), &cancel);
        });
    }
}

fn options_for(problem: Option<&Problem>) -> testing::Options {
    let has_few_cases = problem.is_none_or(|problem| problem.cases.len() <= FEW_CASES);
    let detail = if has_few_cases { Detail::Full } else { Detail::Verbose };
    let schedule = schedule::Options { detail, subtests: SUBTESTS, ..schedule::Options::default() };
    testing::Options { schedule, causes: 1, ..testing::Options::default() }
}

/// A watch's way to the board, for its events and its commands.
#[derive(Clone)]
struct Link {
    hub: Hub,
    solution: Solution,
    number: u64,
}

impl Link {
    /// The watch's own handle, unless it has been stopped or replaced.
    fn follower<'a>(&self, board: &'a mut Board) -> Option<&'a mut Follower> {
        let follower = board.state_of(&self.solution).follower.as_mut();
        follower.filter(|follower| follower.number == self.number)
    }

    fn record(&self, event: Event) {
        let is_gone = matches!(event, Event::ProblemsGone { .. });
        self.put_on_board(event);
        // A watch loses sight of a loose source whose settings have a mistake, until that is mended.
        if is_gone && let Err(error) = self.solution.load() {
            self.put_on_board(Event::Diagnostic(Notice::new(NoticeKind::Error, &error)));
        }
    }

    fn put_on_board(&self, event: Event) {
        self.hub.update(|board| {
            if self.follower(board).is_none() {
                return;
            }
            let number = board.revision;
            if matches!(event, Event::TestingStarted { .. } | Event::ProblemsGone { .. }) {
                board.files_revision += 1;
            }
            let state = board.state_of(&self.solution);
            match &event {
                Event::TestingStarted { .. } => {
                    state.drop_outdated();
                    state.round = Some(Round::new(number, &self.solution));
                }
                Event::ProblemsGone { .. } => state.round = None,
                // The watch may fail before its first round.
                Event::Diagnostic(_) if state.round.is_none() => {
                    let round = Round::new(number, &self.solution);
                    state.round.insert(round).phase = Phase::Done;
                }
                Event::Finished { .. } => state.follower = None,
                _ => {}
            }
            if let Some(round) = &mut state.round {
                round.record(event, &self.solution);
            }
        });
    }
}

impl Controls for Link {
    fn has_urgent_command(&mut self) -> bool {
        let mut board = self.hub.board();
        let Some(follower) = self.follower(&mut board) else { return true };
        follower.commands.iter().any(|command| matches!(command, Command::Rerun))
    }

    fn next_command(&mut self, _: &[Entry]) -> Option<Command> {
        let mut board = self.hub.board();
        let is_current = board.is_current(&self.solution.path);
        let Some(follower) = self.follower(&mut board) else { return Some(Command::Quit) };
        let command = follower.commands.pop_front();
        if command.is_some() || is_current {
            return command;
        }
        // The handle goes under the same lock, so that no command is left for a watch that has ended.
        let state = board.state_of(&self.solution);
        state.follower = None;
        if let Some(round) = &mut state.round {
            // The cases are no longer watched, and will be run again before they are shown.
            round.results = Default::default();
        }
        drop(board);
        self.hub.update(|_| ());
        Some(Command::Quit)
    }
}
