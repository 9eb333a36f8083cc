//! Rulings that follow from what has already run. Nothing here starts a program.

use std::fs::File;

use anyhow::Result;

use super::Data;
use super::data::compare_data;
use super::mismatch;
use crate::compare::unordered::{self, Surplus};
use crate::compare::{Comparison, Mode, Rules};
use crate::event::Mismatch;
use crate::message::{clip, fault, text_of};
use crate::process::{Dialogue, Stop};
use crate::units::Bytes;
use crate::verdict::{self, Allowance, Ruling, Signs, Verdict};

/// A ruling, and where the output first departs from the answer if that is the reason for it.
pub struct PassResult {
    pub ruling: Ruling,
    pub mismatch: Option<Mismatch>,
    /// The ruling is only on this pass, and the solution is to run again.
    pub next_input: Option<File>,
}

impl From<Ruling> for PassResult {
    fn from(ruling: Ruling) -> Self {
        Self { ruling, mismatch: None, next_input: None }
    }
}

pub fn by_comparison(answer: Option<Data>, output: Data, rules: &Rules) -> Result<PassResult> {
    if rules.mode == Mode::None {
        return Ok(Ruling::new(Verdict::Accepted, "its output is not compared").into());
    }
    let Some(answer) = answer else {
        return Ok(Ruling::new(Verdict::Unchecked, "there is no answer to compare with").into());
    };
    if matches!(rules.mode, Mode::Unordered | Mode::UnorderedRows) {
        return as_unordered(answer, output, rules).map(Into::into);
    }
    Ok(match compare_data(answer, output, rules)? {
        Comparison::Equal { ignored_trailing_blanks } => {
            let remark = if ignored_trailing_blanks {
                "passes only because trailing blanks are ignored"
            } else {
                ""
            };
            Ruling::new(Verdict::Accepted, remark).into()
        }
        Comparison::Different { expected_at, got_at } => {
            let mismatch = mismatch::find((answer, expected_at), (output, got_at), rules)?;
            let ruling = Ruling::new(Verdict::WrongAnswer, mismatch.difference.to_string());
            PassResult { mismatch: Some(mismatch), ..ruling.into() }
        }
    })
}

fn as_unordered(answer: Data, output: Data, rules: &Rules) -> Result<Ruling> {
    const LARGEST: Bytes = Bytes::mib(256);
    if answer.read()?.1.max(output.read()?.1) > LARGEST {
        return Err(fault(
            format!("lines can be put in order only in up to {LARGEST}"),
            "write a checker",
        ));
    }
    let (expected, got) = (answer.to_vec()?, output.to_vec()?);
    let (line, fault) = match unordered::surplus(&expected, &got, rules) {
        None => return Ok(Ruling::new(Verdict::Accepted, "")),
        Some(Surplus::Expected(line)) => (line, "is missing, or printed too seldom"),
        Some(Surplus::Got(line)) => (line, "is not expected, or printed too often"),
    };
    Ok(Ruling::new(
        Verdict::WrongAnswer,
        format!("the line `{}` {fault}", clip(&text_of(&line[..line.len().min(400)]), 60)),
    ))
}

/// Kattis's order. How an interactor takes the end of a solution that we killed says nothing about
/// either, unless it then never ends: in that case it was the one that hung.
pub fn dialogue(
    dialogue: &Dialogue,
    by_interactor: Ruling,
    allowed: &Allowance,
    signs: &Signs,
) -> Ruling {
    let Dialogue { solution, interactor, interactor_first, .. } = dialogue;
    let was_waiting = matches!(solution.stopped, Some(Stop::Wall | Stop::Starved));
    match verdict::failure(solution, dialogue.solution_wrote, allowed, signs) {
        _ if *interactor_first && !by_interactor.verdict.is_valid() => by_interactor,
        _ if was_waiting && interactor.stopped.is_some() => by_interactor,
        _ if solution.stopped.is_none() && by_interactor.verdict == Verdict::JudgeError => {
            by_interactor
        }
        Some(Ruling { verdict: Verdict::TimeLimit, message, .. })
            if was_waiting && !interactor_first && solution.usage.cpu <= allowed.time =>
        {
            match reason_for_standstill(dialogue) {
                Some(reason) => Ruling::new(Verdict::TimeLimit, format!("{message}; {reason}")),
                None => Ruling::new(Verdict::TimeLimit, message),
            }
        }
        Some(failure) => failure,
        None => by_interactor,
    }
}

fn reason_for_standstill(dialogue: &Dialogue) -> Option<String> {
    match dialogue.left_unread {
        Bytes(0) if dialogue.solution.was_reading => {
            Some("both sides were waiting, so a flush of stdout is probably missing".into())
        }
        // A line's end is often left behind.
        unread if unread.0 > 2 => {
            Some(format!("it had not read {unread} that the interactor sent"))
        }
        _ => None,
    }
}
#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{Verdict::*, *};
    use crate::process::{Exit, Run};

    #[test]
    fn a_dialogue_is_decided_in_kattis_order() {
        let allowed = Allowance {
            time: Duration::from_secs(1),
            memory: Bytes::mib(1),
            output: Bytes::mib(1),
        };
        let (idle, dismissed) = (Some(Stop::Wall), Some(Stop::Dismissed));
        #[rustfmt::skip]
        let table = [
            // The solution's code and stop; the interactor's stop, verdict, and whether it ended first.
            (0, None,      None, Accepted,    false, Accepted),
            (0, None,      None, Accepted,    true,  Accepted),
            (0, None,      None, WrongAnswer, false, WrongAnswer),
            (3, None,      None, WrongAnswer, false, RuntimeError),
            (3, None,      None, WrongAnswer, true,  WrongAnswer),
            (3, None,      None, Accepted,    true,  RuntimeError),
            (3, None,      None, JudgeError,  false, JudgeError),
            (9, dismissed, None, WrongAnswer, true,  WrongAnswer),
            (9, dismissed, None, JudgeError,  true,  JudgeError),
            (9, idle,      None, Accepted,    true,  TimeLimit),
            (9, idle,      None, JudgeError,  false, TimeLimit),
            (9, idle,      idle, JudgeError,  false, JudgeError),
        ];
        for row @ (code, stopped, its_stop, its_verdict, interactor_first, expected) in table {
            let ran = Dialogue {
                solution: Run::ended(Exit::Code(code), stopped),
                interactor: Run::ended(Exit::Code(0), its_stop),
                interactor_first,
                transcript: Vec::new(),
                solution_wrote: Bytes(0),
                left_unread: Bytes(0),
            };
            let ruling = dialogue(&ran, Ruling::new(its_verdict, ""), &allowed, &Signs::default());
            assert_eq!(ruling.verdict, expected, "{row:?}");
        }
    }
}
