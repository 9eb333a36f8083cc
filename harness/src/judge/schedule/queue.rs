//! Tasks that lead to further tasks, handed out least first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex};

pub struct Queue<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    waiting: BinaryHeap<Reverse<T>>,
    running: usize,
}

impl<T: Ord> Queue<T> {
    pub fn new(tasks: impl IntoIterator<Item = T>) -> Self {
        let waiting = tasks.into_iter().map(Reverse).collect();
        Self { state: Mutex::new(State { waiting, running: 0 }), changed: Condvar::new() }
    }

    /// Does tasks until none is left or can still come. `run` is told whether its task is the only
    /// one, and returns those that follow from it.
    pub fn work(&self, run: impl Fn(T, bool) -> Vec<T>) {
        let mut state = self.state.lock().expect("no thread panics");
        loop {
            let must_wait = |state: &mut State<T>| state.waiting.is_empty() && state.running > 0;
            state = self.changed.wait_while(state, must_wait).expect("no thread panics");
            let Some(Reverse(task)) = state.waiting.pop() else { return };
            let is_only_task = state.running == 0 && state.waiting.is_empty();
            state.running += 1;
            drop(state);

            let further = run(task, is_only_task);
            state = self.state.lock().expect("no thread panics");
            state.running -= 1;
            if state.waiting.is_empty() {
                self.changed.notify_all();
            }
            state.waiting.extend(further.into_iter().map(Reverse));
        }
    }
}
