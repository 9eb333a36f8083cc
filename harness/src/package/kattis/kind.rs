//! The version of a Kattis package's format, and the kind of problem that it holds.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::package::unsupported;
use crate::package::yaml::{scalar, words};

/// What `problem.yaml` says about how the problem is judged.
#[derive(Default)]
pub struct Kind {
    /// Whether the package is in the version of the format from before 2023-07.
    pub is_legacy: bool,
    /// Whether the problem cannot be judged without an output validator of its own.
    pub needs_output_validator: bool,
    pub is_interactive: bool,
    /// Whether the output validator may ask for the solution to be run again on a new input.
    pub is_multi_pass: bool,
    /// Whether contestants submit the answers themselves, and not a program.
    pub is_submit_answer: bool,
    /// Whether a solution gets a score, and does not only pass or fail.
    pub has_points: bool,
    /// Whether a legacy output validator gives each case its score.
    pub validator_gives_score: bool,
    /// Whether lower scores are better.
    pub minimises: bool,
}

impl Kind {
    /// Reads the kind from the content of `problem.yaml`, which is at the path `file`.
    pub fn read(problem: &Value, file: &Path) -> Result<Self> {
        let version = scalar(&problem["problem_format_version"]).unwrap_or_default();
        let is_legacy = match version.as_str() {
            "" | "legacy" | "legacy-icpc" => true,
            "2023-07-draft" | "2023-07" | "2025-09-draft" | "2025-09" => false,
            other => return Err(unsupported(file, &format!("format version `{other}`"))),
        };
        let minimises =
            problem["grading"]["objective"] == "min" || problem["scoring"]["objective"] == "min";
        let mut kind = Self { is_legacy, minimises, ..Self::default() };

        // The legacy version divides these words between two keys. The newer ones have only `type`.
        for word in [words(&problem["type"]), words(&problem["validation"])].concat() {
            match word.as_str() {
                "pass-fail" | "default" => {}
                "custom" => kind.needs_output_validator = true,
                "interactive" => kind.is_interactive = true,
                "multi-pass" => kind.is_multi_pass = true,
                "submit-answer" => kind.is_submit_answer = true,
                "scoring" => kind.has_points = true,
                "score" => kind.validator_gives_score = true,
                unknown => return Err(unsupported(file, &format!("the type `{unknown}`"))),
            }
        }
        kind.needs_output_validator |= kind.is_interactive || kind.is_multi_pass;
        kind.has_points |= kind.validator_gives_score;
        Ok(kind)
    }
}
