//! Compiles a draft without optimisation, to see whether it is complete and keeps its meaning.

use std::collections::HashMap;

use anyhow::Result;

use super::print::{Origin, Printed};
use crate::bundle::BundleRequest;
use crate::compile::Built;

const FLAGS: [&str; 9] = [
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    // Where a later edition gives the same code another meaning.
    "--force-warn=if_let_rescope",
    "--force-warn=tail_expr_drop_order",
    "--force-warn=boxed_slice_into_iter",
    "--force-warn=array_into_iter",
    "--force-warn=non_fmt_panics",
    "--force-warn=rust_2021_incompatible_closure_captures",
    "--error-format=short",
];

pub struct Probe {
    /// The warnings, which in a library's code are those about editions.
    pub edition_remarks: HashMap<Origin, String>,
    pub reads_files: bool,
}

/// The inner `Err` is the compiler's complaint.
pub fn run(request: &BundleRequest, draft: &Printed) -> Result<Result<Probe, String>> {
    let flags = FLAGS.map(String::from);
    let program = match (request.compile)(draft.text.as_bytes(), &flags)? {
        Built::Ready(program) => program,
        Built::Rejected(complaint) => return Ok(Err(complaint)),
    };
    let origins = |line: &str| {
        line.parse().ok().and_then(|line| draft.origins.get(&line)).into_iter().flatten().cloned()
    };
    let mut edition_remarks = HashMap::new();
    for (place, remark) in
        program.warnings.lines().filter_map(|line| line.split_once(": warning: "))
    {
        let origins = origins(place.rsplit(':').nth(1).unwrap_or_default());
        if !remark.starts_with("unused import") {
            edition_remarks.extend(origins.map(|origin| (origin, remark.to_owned())));
        }
    }
    let reads_files = !program.included.is_empty();
    Ok(Ok(Probe { edition_remarks, reads_files }))
}
