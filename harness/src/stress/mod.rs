//! Hunts for an input on which a solution fails, and makes that input small.

mod inputs;
mod probe;
mod search;
mod shape;
mod shrink;

pub use probe::{Failure, Probe};
pub use search::{Event, Findings, Plan, hunt};
pub use shape::Shape;
