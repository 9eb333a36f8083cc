//! Hunts for an input on which a solution fails, and makes that input small.

mod inputs;
mod probe;
mod search;

pub use probe::{Failure, Probe};
pub use search::{Event, Findings, Plan, hunt};
