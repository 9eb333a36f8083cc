//! The report for scripts. Fields may be added, but never changed or removed.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::judge::Results;
use crate::message::Diagnostic;
use crate::verdict::Verdict;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    results: Vec<Row<'a>>,
    warnings: &'a [String],
    #[serde(serialize_with = "as_map")]
    summary: [(Verdict, usize); Verdict::ALL.len()],
    unsolved: &'a [&'a str],
    not_run: usize,
    interrupted: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    problem: &'a str,
    solution: Option<Cow<'a, str>>,
    case: Option<&'a str>,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    cached: bool,
    message: String,
    group: Option<&'a str>,
    likely_cause: Option<&'a str>,
    subtest: Option<usize>,
}

pub fn print(results: &Results, error: Option<&anyhow::Error>) -> Result<()> {
    let millis = |duration: Duration| duration.as_micros() as f64 / 1000.0;
    let mut rows = Vec::new();
    for judged in &results.solutions {
        let mut likely_cause = judged.likely_cause.as_deref();
        for result in &judged.results {
            let usage = result.usage.unwrap_or_default();
            rows.push(Row {
                problem: judged.problem,
                solution: judged.solution.as_ref().map(|path| path.to_string_lossy()),
                case: result.case.map(|case| case.name.as_str()),
                verdict: result.verdict,
                cpu_ms: millis(usage.cpu),
                wall_ms: millis(usage.wall),
                memory_kib: usage.memory.as_kib(),
                cached: result.cached,
                message: result.message.to_string(),
                subtest: result
                    .evidence
                    .as_ref()
                    .and_then(|evidence| Some(evidence.subtest.as_ref()?.number)),
                group: result.case.and_then(|case| case.options.group.as_deref()),
                likely_cause: likely_cause.take_if(|_| result.verdict.may_have_cause()),
            });
        }
    }
    let warnings = results
        .warnings
        .iter()
        .cloned()
        .chain(error.map(|error| Diagnostic::from(error).to_string()));
    let document = Document {
        version: 1,
        summary: Verdict::ALL
            .map(|verdict| (verdict, rows.iter().filter(|row| row.verdict == verdict).count())),
        results: rows,
        warnings: &warnings.collect::<Vec<_>>(),
        unsolved: &results.unsolved,
        not_run: results.solutions.iter().map(|judged| judged.not_run).sum(),
        interrupted: crate::process::interrupted(),
    };
    super::print(serde_json::to_string(&document)?)
}

fn as_map<S: Serializer>(counts: &[(Verdict, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().copied())
}
