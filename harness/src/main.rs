//! `judge`: test, stress and submit single-file competitive-programming solutions.
//!
//! `docs/architecture.md` has the map of the modules.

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
mod judge;
mod message;
mod package;
#[allow(unsafe_code)]
mod process;
mod report;
mod scoring;
mod settings;
mod shape;
mod shortcut;
mod source;
mod stress;
mod submit;
mod sys;
mod units;
mod verdict;
mod watch;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

use verdict::Status;

fn main() -> ExitCode {
    if let Some(code) =
        process::serve_if_launcher().or_else(compile::family::precompile::serve_if_asked)
    {
        return code;
    }
    let cli = commands::Cli::parse();
    process::prepare_harness();
    let interrupt = match process::Interrupt::catch() {
        Ok(interrupt) => interrupt,
        Err(error) => {
            report::error(format!("cannot handle Ctrl-C: {error}"));
            return ExitCode::from(Status::Broken as u8);
        }
    };
    let status = match cli.run(&interrupt) {
        _ if interrupt.token().is_set() => Status::Interrupted,
        Ok(status) => status,
        Err(error) => {
            report::error(&error);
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
