//! Compares the solutions of a heuristic problem with each other, and with the best scores so far.

use std::collections::HashMap;

use super::schedule::KeptOutputs;
use crate::cache::{self, Digest, Fingerprint, Slot};
use crate::case::Case;
use crate::event::{CaseResult, Event, Events, Ranking, SolutionResult};
use crate::files::Root;
use crate::scoring::Objective;
use crate::workspace::Problem;

/// The name of the cache's record of the best scores.
const RECORD: &str = "best";

/// The valid scores on one case.
struct CaseScores {
    /// The best of this run and of all earlier ones.
    best: f64,
    /// The best of this run.
    leading: f64,
    /// How many solutions have the leading score.
    leaders: usize,
}

/// Sends a ranking for each solution, if the problem's scores have no maximum. `scorers` are the ids
/// of the programs that gave the scores.
pub fn rank(
    root: &Root,
    problem: &Problem,
    solutions: &[SolutionResult],
    scorers: &[Digest],
    events: &Events,
) {
    let Some(objective) = problem.settings.judging.objective else { return };
    let scores = gather_scores(
        &Slot::of(root, problem.entry.loose_source().unwrap_or(&problem.folder)),
        solutions,
        objective,
        scorers,
    );
    for (index, solution) in solutions.iter().enumerate() {
        let source = &problem.solutions[index].path;
        let outputs = KeptOutputs::folder(root, source);
        let mut ranking =
            Ranking { objective, total: 0.0, relative: 0.0, wins: 0, losses: 0, outputs };
        for result in &solution.results {
            let Some(on_case) = result.case_name().and_then(|name| scores.get(name)) else {
                continue;
            };
            let Some(own) = valid_score(result) else {
                // The case has scores, so another solution got one.
                ranking.losses += 1;
                continue;
            };
            let has_lost = is_better(objective, on_case.leading, own);
            let beats_all = !has_lost && on_case.leaders == 1;
            ranking.losses += usize::from(has_lost);
            ranking.wins += usize::from(solutions.len() > 1 && beats_all);
            ranking.total += own;
            ranking.relative += share(own, on_case.best) / solution.results.len() as f64;
        }
        events.send(Event::SolutionRanked { subject: solution.subject.clone(), ranking });
    }
}

/// Collects the scores by their cases' names, and brings the record of the best ones up to date.
fn gather_scores<'a>(
    slot: &Slot,
    solutions: &'a [SolutionResult],
    objective: Objective,
    scorers: &[Digest],
) -> HashMap<&'a str, CaseScores> {
    let mut by_case = HashMap::<&str, (&Case, Vec<f64>)>::new();
    for solution in solutions {
        for result in &solution.results {
            if let Some(case) = &result.case
                && let Some(score) = valid_score(result)
            {
                let (_, scores) = by_case.entry(&case.name).or_insert((case, Vec::new()));
                scores.push(score);
            }
        }
    }

    let mut record: HashMap<Digest, f64> = cache::load(&slot.path(RECORD)).unwrap_or_default();
    let mut gathered = HashMap::new();
    let better_one = |a: f64, b: f64| if is_better(objective, b, a) { b } else { a };
    for (name, (case, scores)) in by_case {
        // A change to the input or to a scorer makes the earlier scores meaningless.
        let input = Fingerprint::take(&case.input, None).ok().map(|print| print.digest);
        let key = Digest::of(&(input, name, objective, scorers));
        let leading = scores.iter().copied().fold(scores[0], better_one);
        let leaders = scores.iter().filter(|&&score| score == leading).count();
        let best = record.entry(key).or_insert(leading);
        *best = better_one(*best, leading);
        gathered.insert(name, CaseScores { best: *best, leading, leaders });
    }
    let _ = slot.save(RECORD, &record);
    gathered
}

fn valid_score(result: &CaseResult) -> Option<f64> {
    if result.verdict.is_valid() { result.checker_score } else { None }
}

fn is_better(objective: Objective, score: f64, other: f64) -> bool {
    match objective {
        Objective::Max => score > other,
        Objective::Min => score < other,
    }
}

/// A score as a share of the best, as AtCoder has it: the smaller divided by the larger.
fn share(score: f64, best: f64) -> f64 {
    if score == best {
        return 1.0;
    }
    if score * best <= 0.0 {
        return 0.0;
    }
    score.abs().min(best.abs()) / score.abs().max(best.abs())
}
