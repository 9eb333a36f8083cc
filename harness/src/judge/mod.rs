//! Judges programs: one case through a [`Referee`], or many through the [`schedule`].
//!
//! A case takes one pass, which is one run of the solution, or several in a multi-pass problem. Its
//! result goes through these types, in this order:
//!
//! | Type | What it says | Made in |
//! |---|---|---|
//! | `Execution` | What the solution did in one pass | [`runner`] |
//! | `HelperRun` | What a checker or an interactor did: its exit code, message and score | [`helper_run`] |
//! | `HelperAnswer` | What that means in the helper's protocol | [`helper_run`] |
//! | `PassResult` | The ruling on the pass, and the next pass's input if there is one | [`checking`] |
//! | [`Outcome`] | The ruling on the last pass, with the evidence and the open files | [`outcome`] |
//! | `CaseResult` | What a report is told | [`Outcome::into_result`] |
//!
//! A problem with no checker and no interactor skips the two `Helper` steps: [`comparing`] makes
//! its `PassResult`. A `Ruling` is not a step of its own, but the verdict, message and score that
//! the steps from `HelperAnswer` on carry.
//!
//! The rules that choose a verdict are pure, and are tested as tables: `verdict::failure` for
//! limits and crashes, `HelperRun::meaning` for the protocols, and [`decide`] for scores, logs and
//! dialogues.

pub mod answer;
mod as_judge;
mod checking;
mod communication;
mod comparing;
mod custom_grader;
mod data;
mod decide;
pub mod diagnose;
mod helper;
mod helper_run;
pub mod hints;
pub mod hot_lines;
mod large_data;
mod mismatch;
mod missing_answer;
mod numbers;
mod open;
mod outcome;
mod passes;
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

pub use as_judge::{FlagsOf, as_judge};
pub use data::{CaseData, Data};
pub use helper::HelperCall;
pub use open::{OpenProblem, Opened, choose};
pub use outcome::Outcome;
pub use referee::{AnswerRun, Referee};
pub use session::Session;
pub use validate::Validators;
