//! Compares the solutions of a heuristic problem with each other, and with the best scores so far.

use std::collections::HashMap;
use std::path::PathBuf;

use super::schedule::KeptOutputs;
use super::{CaseResult, SolutionResult};
use crate::cache::{self, Digest, Fingerprint, Slot};
use crate::files::Root;
use crate::scoring::Objective;

const RECORD: &str = "best";

pub struct Standing {
    pub objective: Objective,
    /// Over the cases that it has a valid output for.
    pub total: f64,
    /// The mean of its scores as shares of the best so far, with 0 for a failure.
    pub relative: f64,
    /// The cases on which it beat all the other solutions of this run, and those on which one beat it.
    pub wins: usize,
    pub losses: usize,
    pub outputs: PathBuf,
}

/// For the solutions of one problem. `scorers` are the programs that gave their scores.
pub fn add(root: &Root, solutions: &mut [SolutionResult], scorers: &[Digest]) {
    let Some((problem, _)) = solutions[0].subject else { return };
    let Some(objective) = problem.settings.judging.objective else { return };
    let is_better = |a: f64, b: f64| if objective == Objective::Max { a > b } else { a < b };
    let score_of = |result: &CaseResult| result.score.filter(|_| result.verdict.is_valid());

    // By the input and the scorers, so that a change to either starts afresh.
    let slot = Slot::of(root, &problem.folder);
    let mut best: HashMap<Digest, f64> = cache::load(&slot.path(RECORD)).unwrap_or_default();
    let (mut keys, mut scores) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    for (index, result) in solutions
        .iter()
        .enumerate()
        .flat_map(|(index, own)| own.results.iter().map(move |result| (index, result)))
    {
        let Some((case, score)) = result.case.zip(score_of(result)) else { continue };
        let input = || Fingerprint::take(&case.input, None).ok().map(|print| print.digest);
        let key = *keys
            .entry(&case.name)
            .or_insert_with(|| Digest::of(&(input(), &case.name, objective, scorers)));
        let known = best.entry(key).or_insert(score);
        *known = if is_better(score, *known) { score } else { *known };
        scores.entry(&case.name).or_default().push((index, score));
    }
    let _ = slot.save(RECORD, &best);

    let has_others = solutions.len() > 1;
    for (index, solution) in solutions.iter_mut().enumerate() {
        let outputs =
            KeptOutputs::folder(root, solution.solution.as_deref().unwrap_or(&problem.folder));
        let mut standing =
            Standing { objective, total: 0.0, relative: 0.0, wins: 0, losses: 0, outputs };
        let count = solution.results.len() as f64;
        for (case, score) in
            solution.results.iter().filter_map(|result| Some((result.case?, score_of(result))))
        {
            let mut others =
                scores.get(&case.name).into_iter().flatten().filter(|(other, _)| *other != index);
            standing.losses += usize::from(
                others.clone().any(|&(_, other)| score.is_none_or(|own| is_better(other, own))),
            );
            let Some(score) = score else { continue };
            standing.wins +=
                usize::from(has_others && others.all(|&(_, other)| is_better(score, other)));
            standing.total += score;
            standing.relative += share(score, best[&keys[&case.name]]) / count;
        }
        solution.standing = Some(standing);
    }
}

/// As AtCoder has it: the smaller over the larger.
fn share(score: f64, best: f64) -> f64 {
    if score == best {
        1.0
    } else {
        (score.abs().min(best.abs()) / score.abs().max(best.abs())) * f64::from(score * best > 0.0)
    }
}
