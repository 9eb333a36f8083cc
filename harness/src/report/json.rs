//! The report for scripts. Fields may be added, but never changed or removed.

use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::judge::{Results, SolutionResult};
use crate::message::{Diagnostic, lossy_path};
use crate::scoring::{Grade, rounded};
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
    scores: Vec<Score<'a>>,
}

#[derive(Serialize)]
struct Score<'a> {
    problem: &'a str,
    solution: Option<String>,
    score: Value,
    max: Value,
    groups: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<Value>,
}

impl<'a> Score<'a> {
    fn of(judged: &'a SolutionResult) -> Option<Self> {
        let (points, standing) = (judged.points(), judged.standing.as_ref());
        let group = |group: &Grade| {
            let [score, max] = [group.score, group.max].map(|value| number(points.and(value)));
            json!({"name": group.name, "score": score, "max": max, "verdict": group.known_verdict()})
        };
        (judged.grade.is_some() || standing.is_some()).then(|| Self {
            problem: judged.problem,
            solution: judged.solution.as_ref().map(|path| lossy_path(path)),
            score: number(points.map_or(standing.map(|standing| standing.total), |grade| grade.score)),
            max: number(points.and_then(|grade| grade.max)),
            groups: judged.grade.iter().flat_map(Grade::subtasks).map(group).collect(),
            standing: standing.map(|own| json!({"relative": number(Some(own.relative)), "wins": own.wins, "losses": own.losses, "outputs": own.outputs.to_string_lossy()})),
        })
    }
}

/// A whole one is written without a point.
fn number(value: Option<f64>) -> Value {
    match value.map(rounded) {
        Some(value) if value.fract() == 0.0 && value.abs() < 1e18 => json!(value as i64),
        value => json!(value),
    }
}

#[derive(Serialize)]
struct Row<'a> {
    problem: &'a str,
    solution: Option<String>,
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
    score: Value,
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
                solution: judged.solution.as_ref().map(|path| lossy_path(path)),
                case: result.case.map(|case| case.name.as_str()),
                verdict: result.verdict,
                cpu_ms: millis(usage.cpu),
                wall_ms: millis(usage.wall),
                memory_kib: usage.memory.as_kib(),
                cached: result.cached,
                score: number(
                    result.score.or(judged
                        .points()
                        .and(result.case)
                        .map(|_| f64::from(result.verdict == Verdict::Accepted))),
                ),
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
        interrupted: results.is_interrupted,
        scores: results.solutions.iter().filter_map(Score::of).collect(),
    };
    super::print(serde_json::to_string(&document)?)
}

fn as_map<S: Serializer>(counts: &[(Verdict, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().copied())
}
