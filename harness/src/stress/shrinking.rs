//! Looks for a smaller input on which the solution fails in the same way.

use std::time::{Duration, Instant};

use super::inputs::Input;
use super::strategy::Trial;
use super::tester::{FailingInput, InputResult, Tester};
use crate::event::Event;
use crate::shape::InputSize;
use crate::shape::shrink::{Attempt, shrink};
use crate::verdict::Verdict;

/// A backstop to the shrinker's own budget, for programs that are slow on every input.
const LONGEST_SHRINKING: Duration = Duration::from_secs(60);
/// What a run that hits a limit costs of that budget. Any other run costs 1.
const COST_OF_SLOW_RUN: usize = 500;
/// How many more inputs a generator is asked for, in search of a smaller failure.
const SMALLER_TRIES: u64 = 300;
/// What the runs on those inputs may cost together.
const GENERATOR_BUDGET: usize = 3000;

struct Shrinking<'a> {
    tester: &'a Tester<'a>,
    started: Instant,
    best: FailingInput,
}

/// Returns the smallest input that can be found with the same verdict as `failing`, which is the
/// result of this trial in the search with this seed.
pub fn smallest(tester: &Tester, seed: u64, trial: Trial, failing: FailingInput) -> FailingInput {
    let mut shrinking = Shrinking { tester, started: Instant::now(), best: failing };
    shrinking.send_size();
    match trial.input {
        Input::Shaped(sample) => {
            let (_, shape) = &tester.inputs.shapes[trial.shape_index];
            shrink(shape, sample, tester.session.cancel(), |text| shrinking.attempt(text));
        }
        Input::Generated(_) => {
            shrinking.ask_generator(seed, InputSize::new(trial.extent.length, u64::BITS));
        }
    }
    shrinking.best
}

impl Shrinking<'_> {
    /// Tries one input, and keeps it if it fails alike. Returns `None` when it is time to stop.
    fn attempt(&mut self, text: &[u8]) -> Option<Attempt> {
        if self.tester.session.is_cancelled() || self.started.elapsed() > LONGEST_SHRINKING {
            return None;
        }
        let failing = match self.tester.run(text) {
            Ok(InputResult::Failed(failing)) => *failing,
            Ok(InputResult::BruteTooSlow) => {
                return Some(Attempt { still_fails: false, cost: COST_OF_SLOW_RUN });
            }
            Ok(
                InputResult::Passed(_)
                | InputResult::BruteFailed(_)
                | InputResult::Invalid(_)
                | InputResult::DoubtfulCrash,
            )
            | Err(_) => {
                return Some(Attempt { still_fails: false, cost: 1 });
            }
        };
        let verdict = failing.outcome.verdict;
        let cost = match verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => COST_OF_SLOW_RUN,
            _ => 1,
        };
        let is_valid = || matches!(self.tester.objection(text), Ok(None));
        let still_fails =
            verdict == self.best.outcome.verdict && self.fails_clearly(&failing) && is_valid();
        if still_fails {
            self.best = failing;
            self.send_size();
        }
        Some(Attempt { still_fails, cost })
    }

    /// Whether a failure is at least as sure to happen again as the best so far. Otherwise an input
    /// would shrink until it only just exceeds a limit, and then pass as a case half of the time.
    fn fails_clearly(&self, failing: &FailingInput) -> bool {
        let run = &failing.outcome.run;
        let best = self.best.outcome.run.usage;
        match failing.outcome.verdict {
            _ if run.stopped.is_some() => true,
            Verdict::TimeLimit => run.usage.cpu >= best.cpu,
            Verdict::MemoryLimit => run.usage.memory >= best.memory,
            _ => true,
        }
    }

    /// A generator's inputs cannot be edited, so it is asked for more, from the least size up to
    /// the one that failed.
    fn ask_generator(&mut self, seed: u64, failing_size: InputSize) {
        let mut longest = failing_size.length;
        let mut spent = 0;
        for number in 0..SMALLER_TRIES {
            let progress = number as f64 / SMALLER_TRIES as f64;
            let length = ((failing_size.length + 1) as f64).powf(progress) as u64;
            let size = InputSize { length: length.min(longest), ..failing_size };
            // These runs are numbered from the top, so that they repeat no input of the search.
            let Ok(input) = self.tester.inputs.make(seed, u64::MAX - number, size) else { return };
            if input.text().len() >= self.best.input.len() {
                continue;
            }
            let Some(attempt) = self.attempt(input.text()) else { return };
            if spent >= GENERATOR_BUDGET {
                return;
            }
            spent += attempt.cost;
            if attempt.still_fails {
                longest = size.length;
            }
        }
    }

    fn send_size(&self) {
        self.tester.session.events.send(Event::Shrinking { bytes: self.best.input.len() });
    }
}
