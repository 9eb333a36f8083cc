//! Tasks that lead to further tasks, handed out least first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex};

/// Whether other tasks of the same queue may run while a task does.
#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    Alone,
    Shared,
}

pub struct Queue<T> {
    workers: usize,
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    waiting: BinaryHeap<Reverse<T>>,
    running: usize,
}

impl<T: Ord> Queue<T> {
    /// A queue on which this many threads will call [`Self::work`].
    pub fn new(tasks: Vec<T>, workers: usize) -> Self {
        let waiting = tasks.into_iter().map(Reverse).collect();
        Self { workers, state: Mutex::new(State { waiting, running: 0 }), changed: Condvar::new() }
    }

    /// Does tasks until none is left or can still come. `run` returns the tasks that follow from
    /// the one that it has done.
    pub fn work(&self, run: impl Fn(T, Company) -> Vec<T>) {
        let must_wait = |state: &mut State<T>| state.waiting.is_empty() && state.running > 0;
        let mut state = self.state.lock().expect("no thread panics");
        loop {
            state = self.changed.wait_while(state, must_wait).expect("no thread panics");
            let Some(Reverse(task)) = state.waiting.pop() else { return };
            let is_only_task = state.running == 0 && state.waiting.is_empty();
            let company =
                if is_only_task || self.workers == 1 { Company::Alone } else { Company::Shared };
            state.running += 1;
            drop(state);

            let further = run(task, company);

            state = self.state.lock().expect("no thread panics");
            state.running -= 1;
            // Workers wait only while the queue is empty. They wake when the lock is released, and
            // so see the further tasks.
            if state.waiting.is_empty() {
                self.changed.notify_all();
            }
            state.waiting.extend(further.into_iter().map(Reverse));
        }
    }
}
