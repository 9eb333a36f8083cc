//! `judge`: test, stress and submit single-file competitive-programming solutions.
//!
//! `docs/architecture.md` has the map of the modules.

mod add;
mod address;
mod bundle;
mod cache;
mod case;
mod commands;
mod compare;
mod compile;
mod event;
mod files;
mod import;
mod json;
mod judge;
mod loopback;
mod message;
mod package;
mod picture;
#[allow(unsafe_code)]
mod process;
mod profile;
mod report;
mod scoring;
mod server;
mod settings;
mod shape;
mod shortcut;
mod source;
mod statement;
mod stress;
mod submit;
mod sys;
mod testing;
mod units;
mod verdict;
mod verify;
mod view;
mod watch;
mod workspace;

use std::process::ExitCode;

use process::Interrupt;
use verdict::Status;

fn main() -> ExitCode {
    // The harness starts this same binary for two jobs of its own.
    if let Some(code) =
        process::serve_if_launcher().or_else(compile::family::precompile::serve_if_asked)
    {
        return code;
    }
    process::prepare_harness();
    let status = match Interrupt::catch() {
        Ok(interrupt) => commands::run(&interrupt),
        Err(error) => {
            report::error(format!("cannot handle Ctrl-C: {error}"));
            Status::Broken
        }
    };
    ExitCode::from(status as u8)
}

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
