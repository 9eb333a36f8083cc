//! Judges programs: one case through a [`Referee`], or many through the [`schedule`].

pub mod answer;
mod checking;
mod custom_grader;
mod data;
mod decide;
pub mod diagnose;
mod helper;
mod io_hints;
mod mismatch;
mod numbers;
mod open;
mod protocol;
mod ranking;
mod referee;
mod result_cache;
mod runner;
mod sanity_check;
pub mod schedule;
mod session;
pub mod subtest;
pub mod terminal;
mod validate;

pub use data::{CaseData, Data};
pub use helper::HelperCall;
pub use open::{OpenProblem, Opened, choose};
pub use referee::{Outcome, Referee};
pub use session::Session;
pub use validate::Validators;
