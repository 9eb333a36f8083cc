//! Explains a `TLE` of a solution that writes a lot to stderr.

use std::time::Duration;

use super::trial::{Ending, Trials};
use crate::compile::BuildSpec;
use crate::event::CaseResult;
use crate::judge::as_judge;
use crate::message::Diagnostic;
use crate::source::Source;
use crate::units::{Bytes, time};

/// Stderr is not buffered, so writing this much a byte at a time can be a large part of a second.
const COSTLY_IN_A_SECOND: Bytes = Bytes::kib(32);

/// Says whether the prints are to blame, and whether the judge's build has them too.
pub fn explain(trials: &Trials, solution: &Source, failure: &CaseResult) -> Option<Diagnostic> {
    let mut written = failure.evidence.as_ref()?.stderr_size;
    let mut cpu = failure.usage?.cpu;

    let on_judge = as_judge(&trials.problem.settings, solution);
    let has_other_flags = on_judge.language.local_command() != solution.language.local_command();
    if has_other_flags {
        let spec = BuildSpec::default();
        let trial =
            trials.run(&trials.build(&on_judge, &spec)?, spec.profile, failure.case.as_ref()?)?;
        let is_quieter = trial.stderr_size.0 < written.0 / 2;
        if is_quieter && matches!(trial.ending, Ending::Passed | Ending::Unchecked) {
            let cause = format!(
                "debug prints, {written} of them on stderr. Built as on the judge, without LOCAL, \
                 it takes {}; --as-judge tests that build",
                time(trial.cpu)
            );
            return Some(cause.into());
        }
        written = trial.stderr_size;
        cpu = trial.cpu;
    }
    if !is_costly(written, cpu) {
        return None;
    }
    let cause = format!(
        "debug prints may be what is slow: it wrote {written} to stderr, \
         which takes time on a judge too"
    );
    Some(cause.into())
}

fn is_costly(written: Bytes, cpu: Duration) -> bool {
    written.0 as f64 > COSTLY_IN_A_SECOND.0 as f64 * cpu.as_secs_f64().max(1.0)
}
