//! What a stress test has found.

use std::time::Duration;

use colored::Colorize;

use super::coverage;
use super::failure::Failure;
use super::layout::painted;
use crate::event::{CaseResult, SearchSummary, StressFailure, StressGoal};
use crate::units::{Bytes, count, time};
use crate::verdict::Verdict;

const NOTHING_COMPARED: &str = "no crash or timeout, but no answer was compared; that takes a \
    brute.* that prints one, --against or a checker.*";

/// The failing input, with the command that runs it again as a case.
pub fn failure(result: &CaseResult, flags: &[String]) -> String {
    Failure::of_run(&result.subject.label, result).run_again_with(flags).to_string()
}

/// The last lines of a search.
pub fn summary(search: &SearchSummary) -> String {
    if let Some(failure) = &search.failure {
        return found(search, failure);
    }
    let totals = format!("{}, seed {}", pace(search.runs, search.elapsed), search.seed);
    match search.goal {
        StressGoal::CheckLimits if search.runs == 0 => {
            format!("{}  no input was run to its end\n{totals}", painted(Verdict::Unchecked, 0))
        }
        StressGoal::CheckLimits => {
            let compared = match search.checked {
                0 => "the answers were not compared".into(),
                checked => {
                    format!("{} compared, and none was wrong", count(checked as usize, "answer"))
                }
            };
            format!("{}\n{totals}; {compared}", worst_figures(search))
        }
        StressGoal::FindFailure if search.checked == 0 => {
            format!("{}  {NOTHING_COMPARED}\n{totals}", painted(Verdict::Unchecked, 0))
        }
        StressGoal::FindFailure => {
            let mut lines = vec![format!("{} in {totals}", "no failure".green().bold())];
            lines.extend(coverage::describe(&search.coverage, search.runs));
            lines.join("\n")
        }
    }
}

fn found(search: &SearchSummary, failure: &StressFailure) -> String {
    let mut line =
        format!("\n{} on run {} with seed {}", "failed".red().bold(), search.runs + 1, search.seed);
    if failure.bytes < failure.first_bytes {
        let before = Bytes(failure.first_bytes as u64);
        let after = Bytes(failure.bytes as u64);
        line += &format!(", shrunk from {before} to {after}");
    }
    line += ", and saved as a case";
    if failure.is_doubtful && search.goal == StressGoal::CheckLimits {
        line += "; the input may not be valid";
    }
    if let Some(kind) = &search.worst_kind {
        line += &format!("\nit failed on {kind}");
    }
    line
}

fn worst_figures(search: &SearchSummary) -> String {
    let SearchSummary { worst_time, worst_memory, time_limit, memory_limit, .. } = *search;
    let time_share = 100.0 * worst_time.as_secs_f64() / time_limit.as_secs_f64();
    let memory_share = 100.0 * worst_memory.0 as f64 / memory_limit.0 as f64;
    let kind = search.worst_kind.as_ref().map(|kind| format!(", on {kind}")).unwrap_or_default();
    format!(
        "worst time    {} of {} ({time_share:.0}%){kind}\n\
         worst memory  {worst_memory} of {memory_limit} ({memory_share:.0}%)",
        time(worst_time),
        time(time_limit)
    )
}

/// How many inputs have been tried, and how quickly.
pub fn pace(runs: u64, elapsed: Duration) -> String {
    let rate = runs as f64 / elapsed.as_secs_f64().max(1e-3);
    format!("{}, {rate:.0} runs/s", count(runs as usize, "run"))
}
