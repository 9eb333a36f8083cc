//! Explains a `TLE` that comes from debug prints, or from other code that the judge does not run.

use std::time::Duration;

use super::trial::{Ending, Trial, Trials};
use crate::compile::BuildSpec;
use crate::event::CaseResult;
use crate::judge::as_judge;
use crate::judge::hints::macros::file_that_mentions;
use crate::message::Diagnostic;
use crate::source::Source;
use crate::units::{Bytes, time};

/// Stderr is not buffered, so writing this much a byte at a time can be a large part of a second.
const COSTLY_IN_A_SECOND: Bytes = Bytes::kib(32);
/// The words by which a source tells the user's machine from a judge's.
const MACROS: [&str; 4] = ["LOCAL", "ONLINE_JUDGE", "ATCODER", "EVAL"];

/// Says whether the judge's build is fast enough and, if it is not, whether prints may be to blame.
pub fn explain(trials: &Trials, solution: &Source, failure: &CaseResult) -> Option<Diagnostic> {
    let written = failure.evidence.as_ref()?.stderr_size;
    let cpu = failure.usage?.cpu;
    let Some(on_judge) = run_as_judge(trials, solution, failure) else {
        return prints_that_stay(written, cpu);
    };
    if !matches!(on_judge.ending, Ending::Passed | Ending::Unchecked) {
        let is_still_slow = on_judge.ending == Ending::OutOfTime;
        return is_still_slow.then(|| prints_that_stay(on_judge.stderr_size, on_judge.cpu))?;
    }

    let has_lost_prints = is_costly(written, cpu) && on_judge.stderr_size.0 < written.0 / 2;
    let culprit = if has_lost_prints {
        format!("debug prints, {written} of them on stderr")
    } else if on_judge.cpu < cpu / 2 {
        "debug code, or flags that only your machine has".to_owned()
    } else {
        // The two builds may be alike, and one run a little luckier.
        return None;
    };
    let cause = format!(
        "{culprit}. Built as on the judge, without LOCAL, it takes {}; --as-judge tests that build",
        time(on_judge.cpu)
    );
    Some(cause.into())
}

/// Runs the failing case on the judge's build, unless that is the same program.
fn run_as_judge(trials: &Trials, solution: &Source, failure: &CaseResult) -> Option<Trial> {
    let language = &solution.language;
    if language.has_judges_flags || (language.local.is_empty() && language.extra_flags.is_empty()) {
        return None;
    }
    let has_own_flags = !language.extra_flags.is_empty() || language.replaced_local.is_some();
    if !has_own_flags && file_that_mentions(&trials.session.builder, solution, &MACROS).is_none() {
        return None;
    }
    trials.session.events.progress("looking for the cause");
    let on_judge = as_judge(&trials.problem.settings, solution);
    let spec = BuildSpec::default().plain();
    trials.run(&trials.build(&on_judge, &spec)?, spec.profile, failure.case.as_ref()?)
}

fn prints_that_stay(written: Bytes, cpu: Duration) -> Option<Diagnostic> {
    let cause = format!(
        "debug prints may be what is slow: it wrote {written} to stderr, \
         which takes time on a judge too"
    );
    is_costly(written, cpu).then(|| cause.into())
}

fn is_costly(written: Bytes, cpu: Duration) -> bool {
    written.0 as f64 > COSTLY_IN_A_SECOND.0 as f64 * cpu.as_secs_f64().max(1.0)
}
