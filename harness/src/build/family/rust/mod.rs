//! Rust.

mod bundle;
pub mod crates;
mod nesting;

use std::path::Path;

use anyhow::Result;

use super::{Family, LinkRequest, ReportReader};
use crate::build::JudgeSetup;
use crate::cache::Digest;
use crate::source::Source;

pub struct Rust;

impl Family for Rust {
    fn local_flags(&self) -> &'static [&'static str] {
        &["--cfg", "--edition"]
    }

    fn link(&self, request: &LinkRequest, compile: &mut Vec<String>) -> Result<Option<Digest>> {
        // A table of the user's may hand `.rs` files to a tool that takes none of rustc's flags.
        let is_rustc =
            |word: &String| Path::new(word).file_stem().is_some_and(|stem| stem == "rustc");
        if request.language.name != "rust" && !compile.iter().any(is_rustc) {
            return Ok(None);
        }
        crates::link(request, compile)
    }

    fn bundle(&self, source: &Source, content: Vec<u8>) -> Result<Vec<u8>> {
        bundle::bundle(&source.path, content)
    }

    fn describe(&self, setup: &JudgeSetup) -> Option<String> {
        setup.edition.as_ref().map(|year| format!("edition {year}"))
    }

    fn report_readers(&self) -> Vec<ReportReader> {
        vec![("panicked at ", |rest| rest.lines().nth(1).map(panic_in_words))]
    }

    fn backtrace_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("RUST_BACKTRACE", "1")]
    }

    fn tidy_stderr(&self, stderr: Vec<u8>) -> Vec<u8> {
        let lines = stderr.split_inclusive(|&byte| byte == b'\n');
        lines
            .filter(|line| !line.starts_with(b"note: run with `RUST_BACKTRACE"))
            .flatten()
            .copied()
            .collect()
    }
}

fn panic_in_words(message: &str) -> String {
    let operation = match message
        .strip_prefix("attempt to ")
        .and_then(|rest| rest.strip_suffix(" with overflow"))
    {
        Some("add") => "addition",
        Some("subtract") => "subtraction",
        Some("multiply") => "multiplication",
        Some("divide") => "division",
        Some("negate") => "negation",
        Some("shift left" | "shift right") => "shift",
        _ => return message.to_owned(),
    };
    format!("{operation} overflows")
}
