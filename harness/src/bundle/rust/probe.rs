//! Compiles a bundle without optimisation, to see whether it is complete, and whether the compiler
//! warns that an edition changes its meaning.

use std::collections::HashMap;

use anyhow::Result;

use super::print::{Origin, Printed};
use crate::bundle::BundleRequest;
use crate::compile::Built;

const FLAGS: [&str; 9] = [
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    // These lints mark code to which a later edition gives another meaning.
    "--force-warn=if_let_rescope",
    "--force-warn=tail_expr_drop_order",
    "--force-warn=boxed_slice_into_iter",
    "--force-warn=array_into_iter",
    "--force-warn=non_fmt_panics",
    "--force-warn=rust_2021_incompatible_closure_captures",
    // Each warning is then one line: `FILE:LINE:COLUMN: warning: TEXT`.
    "--error-format=short",
];

/// What the compiler said of a bundle that it accepted.
pub struct Probe {
    /// The warnings, by the line of source that each is about. A library's module allows all
    /// warnings, so those in it are the forced ones about editions.
    pub warnings: HashMap<Origin, String>,
    /// Whether the compiler read any file besides the bundle.
    pub reads_files: bool,
}

/// Compiles a bundle, and returns `None` if the compiler rejects it.
pub fn run(request: &BundleRequest, bundle: &Printed) -> Result<Option<Probe>> {
    let flags = FLAGS.map(String::from);
    let Built::Ready(program) = (request.compile)(bundle.text.as_bytes(), &flags)? else {
        return Ok(None);
    };
    let mut warnings = HashMap::new();
    for (line, warning) in program.warnings.lines().filter_map(parse_warning) {
        // A library's macro can import something that the solution does not use.
        if warning.starts_with("unused import") {
            continue;
        }
        for &origin in bundle.origins.get(&line).into_iter().flatten() {
            warnings.insert(origin, warning.to_owned());
        }
    }
    Ok(Some(Probe { warnings, reads_files: !program.included.is_empty() }))
}

/// Returns the line number and the text of a warning in the short format.
fn parse_warning(output_line: &str) -> Option<(usize, &str)> {
    let (place, text) = output_line.split_once(": warning: ")?;
    let line = place.rsplit(':').nth(1)?.parse().ok()?;
    Some((line, text))
}
