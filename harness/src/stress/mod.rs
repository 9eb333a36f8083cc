//! Searches for an input on which a solution fails, and makes that input small.

mod inputs;
mod search;
mod tester;

pub use search::{Event, Findings, Plan, search};
pub use tester::{Failure, Tester};
