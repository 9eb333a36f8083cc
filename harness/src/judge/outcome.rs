//! The final result on one case, with the evidence that a report needs to explain it.

use std::fs::File;
use std::sync::Arc;

use anyhow::Result;

use super::Data;
use super::checking::PassResult;
use super::hints::io::MissingOutput;
use super::hints::{crash_site, cut_off, encoding, python};
use super::passes::{Attempt, LastPass};
use super::runner::{BatchRun, Execution, Runner};
use crate::compare::Mode;
use crate::event::{CaseResult, Evidence, Subject};
use crate::files::entries;
use crate::message::Diagnostic;
use crate::process::{Run, Turn};
use crate::settings::Protocol;
use crate::units::Bytes;
use crate::verdict::{Ruling, Verdict};

/// How many bytes at the end of a solution's stderr are kept for a report.
const STDERR_KEPT: usize = 4096;

/// All that is known of a solution's run on a case, with its files still open.
pub struct Outcome {
    pub verdict: Verdict,
    pub message: Diagnostic,
    /// The checker's score, as in [`Ruling::score`].
    pub score: Option<f64>,
    /// The solution's last run, but with the most time and memory that any pass used.
    pub run: Run,
    /// Whether the case should be run again alone before the verdict is believed.
    pub needs_rerun_alone: bool,
    pub evidence: Evidence,
    /// The solution's output. It is absent if the file that the problem names was not written, and
    /// after a dialogue whose protocol is not `score`.
    pub output: Option<File>,
    /// The solution's whole stderr, if `run` holds only its two ends.
    pub stderr: Option<File>,
    /// The whole dialogue, if anything was said.
    pub dialogue: Option<File>,
    /// Whether any output would have passed, so that the user has to look at this one.
    pub is_unjudged: bool,
    /// Whether the output is unchecked because the checker needs an answer, and the case has none.
    pub lacks_answer: bool,
}

impl Outcome {
    /// Turns the outcome into what reports are told. The result is on no case until it is given
    /// one.
    pub fn into_result(self, subject: &Subject) -> CaseResult {
        let evidence = if self.evidence.is_empty() { None } else { Some(Arc::new(self.evidence)) };
        CaseResult {
            checker_score: self.score,
            usage: Some(self.run.usage),
            is_unjudged: self.is_unjudged,
            evidence,
            ..CaseResult::new(subject, self.verdict, self.message)
        }
    }

    /// Takes the output of a run that kept to its limits, and that nothing has found wrong.
    pub fn take_valid_output(&mut self) -> Option<File> {
        let is_valid = matches!(self.verdict, Verdict::Unchecked | Verdict::Accepted);
        if is_valid { self.output.take() } else { None }
    }
}

/// What an execution leaves for a report, whether or not it was a dialogue.
struct Traces {
    run: Run,
    output: Option<File>,
    transcript: Vec<Turn>,
}

impl Traces {
    fn of(execution: Execution, protocol: Protocol) -> Self {
        match execution {
            Execution::Batch(BatchRun { run, output, .. }) => {
                Self { run, output, transcript: Vec::new() }
            }
            Execution::Dialogue(ran) => Self {
                run: ran.dialogue.solution,
                // In AtCoder's heuristic contests, the log is what a visualiser takes as the
                // output.
                output: if protocol == Protocol::Score { ran.log } else { None },
                transcript: ran.dialogue.transcript,
            },
        }
    }
}

impl Attempt<'_> {
    /// Makes the outcome of the last pass, while `runner` still has that pass's files.
    pub fn outcome(&self, runner: &Runner, last_pass: LastPass) -> Result<Outcome> {
        let Self { referee, solution, case, allowed } = *self;
        let LastPass { execution, result, peak_usage } = last_pass;
        let PassResult { ruling, mismatch, lacks_answer, .. } = result;
        let Ruling { verdict, mut message, score } = ruling;
        let io_hint = if verdict == Verdict::Accepted { None } else { self.io_hint(&execution) };

        let may_be_slow = matches!(verdict, Verdict::TimeLimit | Verdict::JudgeError);
        let needs_rerun_alone = may_be_slow && execution.may_be_due_to_load(allowed);

        let Traces { mut run, output, transcript } =
            Traces::of(execution, referee.settings.protocol);
        run.usage = peak_usage;
        if let Some(hint) = self.usual_cure(verdict, &run).or(io_hint) {
            message = message.help(hint);
        }
        if verdict == Verdict::RuntimeError {
            message = message.pointing_to(crash_site::find(solution, &run.stderr));
        }
        let stderr = runner.whole_stderr(&run);
        let dialogue = runner.whole_dialogue(&transcript);
        let is_unjudged =
            verdict == Verdict::Accepted && output.is_some() && self.accepts_anything();

        let stderr_size = match stderr.as_ref().map(File::metadata) {
            Some(Ok(metadata)) => Bytes(metadata.len()),
            _ => Bytes(run.stderr.len() as u64),
        };
        let mut evidence = Evidence {
            stderr: self.end_of_stderr(&run),
            stderr_size,
            transcript,
            ..Evidence::default()
        };
        if verdict != Verdict::Accepted || is_unjudged {
            // A full disk can look like a crash, or like a missing output file.
            if verdict == Verdict::RuntimeError || referee.settings.output_file.is_some() {
                referee.builder.cache.check_storage(&run.stderr, &solution.folder)?;
            }
            evidence.input = Some(case.input.preview()?);
            if let Some(output) = &output {
                evidence.output = Some(Data::Open(output).preview()?);
            }
            evidence.mismatch = mismatch;
        }

        Ok(Outcome {
            verdict,
            message,
            score,
            run,
            needs_rerun_alone,
            evidence,
            output,
            stderr,
            dialogue,
            is_unjudged,
            lacks_answer,
        })
    }

    /// A hint for a failure that is not due to the solution's logic.
    fn usual_cure(&self, verdict: Verdict, run: &Run) -> Option<String> {
        if verdict.is_valid() || verdict == Verdict::Unchecked {
            return None;
        }
        if let Some(hint) = encoding::hint(self.case) {
            return Some(hint);
        }
        // Only a stored case can have been copied from somewhere.
        if matches!(self.case.input, Data::Stored { .. })
            && let Some(observation) = cut_off::observation(self.case.input, self.case.answer)
        {
            return Some(format!("{observation}; {}", cut_off::CURE));
        }
        if verdict != Verdict::RuntimeError {
            return None;
        }
        python::hint(self.solution, run).map(String::from)
    }

    /// A hint for a failed run that seems to have read or written the wrong place.
    fn io_hint(&self, execution: &Execution) -> Option<String> {
        let Execution::Batch(batch) = execution else { return None };
        if batch.has_printed && batch.output.is_some() {
            return None;
        }
        let missing = MissingOutput {
            settings: self.referee.settings,
            program: self.solution,
            files_left: &entries(&batch.folder),
            has_printed: batch.has_printed,
            is_loose: self.referee.builder.root.is_loose(),
        };
        missing.hint()
    }

    /// Whether nothing looks at the output of this case, although the output matters.
    fn accepts_anything(&self) -> bool {
        !self.referee.has_checker()
            && !self.referee.is_interactive()
            && !self.case.options.is_for_timing
            && self.referee.rules(self.case).mode == Mode::None
    }

    fn end_of_stderr(&self, run: &Run) -> Vec<u8> {
        let stderr = self.solution.clean_stderr(&run.stderr);
        let start = stderr.len().saturating_sub(STDERR_KEPT);
        stderr[start..].to_vec()
    }
}
