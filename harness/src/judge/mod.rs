//! Judges programs: one case through a [`Referee`], or many through the [`schedule`].

pub mod answer;
mod checking;
mod custom_grader;
mod data;
mod decide;
pub mod diagnose;
mod evidence;
mod nonsense;
mod numbers;
mod protocol;
mod referee;
mod result_cache;
mod results;
mod runner;
pub mod schedule;
pub mod standings;
pub mod subtest;
pub mod terminal;
mod traps;
mod validate;
pub mod verify;

use std::num::{NonZeroU16, NonZeroUsize};

use anyhow::{Context, Result};
use rayon::ThreadPool;

use crate::compile::Builder;
use crate::process::{Cancel, Interruptible};
pub use data::{CaseData, Data};
pub use evidence::{Evidence, Kept, Preview};
pub use referee::{Outcome, Referee};
pub use results::{CaseResult, Results, SolutionResult};
pub use validate::Validators;

/// What every command that runs programs needs. While it lives, Ctrl-C winds work up.
pub struct Session {
    pub builder: Builder,
    pub pool: ThreadPool,
    _interruptible: Interruptible,
}

impl Session {
    /// Each job holds a few open files, and most systems allow a process 1,024.
    const MOST_JOBS: usize = 128;

    /// With as many jobs as cores, unless `jobs` is given.
    pub fn new(jobs: Option<NonZeroU16>, cancel: Cancel) -> Result<Self> {
        let jobs = jobs.map(NonZeroUsize::from).or(std::thread::available_parallelism().ok());
        let jobs = jobs.map_or(1, usize::from).min(Self::MOST_JOBS);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .build()
            .context("cannot start the worker threads")?;
        Ok(Self { _interruptible: Interruptible::begin(), builder: Builder::new(cancel)?, pool })
    }

    pub fn is_cancelled(&self) -> bool {
        self.builder.cancel.is_set()
    }
}
