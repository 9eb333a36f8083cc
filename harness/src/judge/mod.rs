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

use anyhow::{Context, Result};
use rayon::ThreadPool;

use crate::compile::Builder;
use crate::files::Root;
use crate::process::{Cancel, Engine};
pub use data::{CaseData, Data};
pub use evidence::{Evidence, Kept, Preview};
pub use referee::{Outcome, Referee};
pub use results::{CaseResult, Results, SolutionResult};
pub use validate::Validators;

/// What every command that runs programs needs.
pub struct Session {
    pub builder: Builder,
    pub pool: ThreadPool,
}

impl Session {
    pub fn new(engine: &Engine, root: &Root, cancel: &Cancel) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(engine.slots())
            .build()
            .context("cannot start the worker threads")?;
        Ok(Self { builder: Builder::new(root, engine.executor(cancel.clone()))?, pool })
    }

    pub fn is_cancelled(&self) -> bool {
        self.builder.cancel().is_set()
    }
}
