//! Limits how long the search for a failing test goes on.
//!
//! The budget counts what the solution's runs use, and not the time on the clock. So a busy machine
//! makes the search slower, but does not change what it finds.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::process::Run;

/// How much the runs of one search may cost together.
const TOTAL_COST: Duration = Duration::from_secs(5);
/// What a run costs besides its CPU time. It stands for the work of preparing and starting it.
const COST_OF_STARTING: Duration = Duration::from_millis(5);
/// A limit on the clock, for a solution that sleeps and so costs next to nothing.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// What one search may still spend.
pub struct Budget {
    left: Cell<Duration>,
    deadline: Instant,
}

impl Budget {
    pub fn starting_now() -> Self {
        Self { left: Cell::new(TOTAL_COST), deadline: Instant::now() + LONGEST_WAIT }
    }

    /// Whether no further run may start.
    pub fn is_spent(&self) -> bool {
        self.left.get().is_zero() || Instant::now() >= self.deadline
    }

    /// Pays for a run. One that was stopped for taking too long costs its whole `time_limit`, since
    /// how much CPU time it got by then depends on the load.
    pub fn charge(&self, run: &Run, time_limit: Duration) {
        let used = if run.ran_out_of_time() { time_limit } else { run.usage.cpu };
        self.left.set(self.left.get().saturating_sub(used + COST_OF_STARTING));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::{Exit, Stop, Usage};

    #[test]
    fn a_run_costs_its_cpu_time_or_else_its_time_limit() {
        #[rustfmt::skip]
        let table = [
            // Why each run was stopped, its CPU and wall time in ms, and how many such runs may
            // start.
            (None,               0,   0,    1000),
            (None,               95,  95,   50),
            (None,               95,  9000, 50),
            (Some(Stop::Memory), 95,  95,   50),
            (Some(Stop::Wall),   0,   4000, 3),
            (Some(Stop::Cpu),    3000, 3000, 3),
        ];
        for row @ (stopped, cpu, wall, expected) in table {
            let cpu = Duration::from_millis(cpu);
            let wall = Duration::from_millis(wall);
            let usage = Usage { cpu, wall, ..Usage::default() };
            let run = Run { usage, ..Run::ended(Exit::Code(0), stopped) };
            let budget = Budget::starting_now();
            let mut runs = 0;
            while !budget.is_spent() {
                budget.charge(&run, Duration::from_secs(2));
                runs += 1;
            }
            assert_eq!(runs, expected, "{row:?}");
        }
    }
}
