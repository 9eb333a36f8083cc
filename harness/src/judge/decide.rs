//! The rules that choose a verdict from what a problem's own programs said.
//!
//! Every function here is pure: none starts a program or reads a file. [`super::checking`] does
//! that, and asks these what follows.

use super::helper_run::HelperRun;
use crate::message::Diagnostic;
use crate::process::{Dialogue, Stop};
use crate::scoring::{CheckerScore, Objective, ScoreScale, rounded};
use crate::settings::Protocol;
use crate::units::Bytes;
use crate::verdict::{self, Allowance, Ruling, Signs, Verdict};

/// What the output of a pass is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputUse {
    /// The output goes to the checkers, or is compared with the answer.
    Checked,
    /// The output is not checked, but is the input of the next pass.
    NextInput,
}

/// Everything that decides what a helper's score means on one pass of one case.
#[derive(Clone, Copy, Debug)]
pub struct ScoreRules {
    pub protocol: Protocol,
    pub objective: Option<Objective>,
    pub scale: ScoreScale,
    pub output_use: OutputUse,
}

impl ScoreRules {
    /// Rules on an output that the helper did not reject, and to which it gave `number`.
    ///
    /// `for_answer` is what the helper gives the case's own answer. It is looked at only if
    /// [`Self::needs_score_of_answer`].
    pub fn ruling(
        &self,
        helper: &HelperRun,
        number: Option<CheckerScore>,
        for_answer: Option<CheckerScore>,
    ) -> Ruling {
        // A pass that only leads to another needs no score, even where the case requires one.
        if number.is_none() && self.output_use == OutputUse::NextInput {
            return Ruling::new(Verdict::Accepted, "");
        }
        if self.is_rejection(helper, number) {
            return helper.rejection();
        }
        match self.scale_for(number, for_answer).apply(number) {
            Ok((verdict @ Verdict::PartlyCorrect, Some(score))) if helper.message.is_empty() => {
                let message = format!("scored {}", rounded(score)).into();
                Ruling { verdict, message, score: Some(score) }
            }
            Ok((verdict, score)) => {
                Ruling { verdict, message: Diagnostic::from_lines(&helper.message), score }
            }
            Err(mistake) => helper.judge_error(mistake),
        }
    }

    /// Whether the full score has to be learnt by running the checker on the case's own answer.
    pub fn needs_score_of_answer(&self, helper: &HelperRun, number: Option<CheckerScore>) -> bool {
        matches!(self.scale, ScoreScale::Unstated(_))
            && self.objective.is_none()
            && matches!(number, Some(CheckerScore::Points(_)))
            && !self.is_rejection(helper, number)
    }

    /// Whether the number is a zero by which the helper says that the output is wrong.
    fn is_rejection(&self, helper: &HelperRun, number: Option<CheckerScore>) -> bool {
        let is_zero = matches!(number, Some(CheckerScore::Share(0.0) | CheckerScore::Points(0.0)));
        // Only Kattis's programs have another way than a zero to say that an output is worth
        // nothing.
        if !is_zero || self.protocol == Protocol::Kattis {
            return false;
        }
        // Where lower is better, a zero is the best score, unless a complaint comes with it.
        let has_only_the_score = helper.message.lines().count() <= 1;
        let is_best_score = self.objective == Some(Objective::Min) && has_only_the_score;
        !is_best_score
    }

    /// The scale on which to read the number. It is the case's own, if the problem states one.
    fn scale_for(
        &self,
        number: Option<CheckerScore>,
        for_answer: Option<CheckerScore>,
    ) -> ScoreScale {
        match (self.scale, number) {
            (ScoreScale::Unstated(_), _) if self.objective.is_some() => {
                ScoreScale::Open { top: None, is_required: false }
            }
            (ScoreScale::Unstated(_), Some(CheckerScore::Points(points))) => {
                self.scale.settled(points, for_answer)
            }
            (scale, _) => scale,
        }
    }
}

/// What is done with the log that an interactor wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LogUse {
    /// The ruling on the dialogue stands.
    Ignored,
    /// The log takes the place of the solution's output.
    AsOutput,
    /// The log is compared with the case's answer, unless either is empty.
    Compared,
}

/// What a problem and a case have that could make use of an interactor's log.
#[derive(Clone, Copy, Debug)]
pub struct LogRules {
    pub has_checker: bool,
    pub has_answer: bool,
    pub output_use: OutputUse,
}

impl LogRules {
    /// Says what to do with the log of a dialogue that got this ruling.
    pub fn use_after(&self, ruling: &Ruling) -> LogUse {
        if !ruling.is_accepted() || ruling.score.is_some() {
            LogUse::Ignored
        } else if self.has_checker || self.output_use == OutputUse::NextInput {
            // In a Polygon package, the checker goes on to read what the interactor wrote down.
            LogUse::AsOutput
        } else if self.has_answer {
            LogUse::Compared
        } else {
            LogUse::Ignored
        }
    }
}

/// Decides which side of a dialogue is at fault, in the order that Kattis uses. The first row that
/// applies decides.
///
/// If we killed the solution, what the interactor then made of that is ignored. The exception is an
/// interactor that had to be killed too while the solution was waiting: it was the one that hung.
pub fn dialogue(
    dialogue: &Dialogue,
    by_interactor: Ruling,
    allowed: &Allowance,
    signs: &Signs,
) -> Ruling {
    let Dialogue { solution, interactor, interactor_first, .. } = dialogue;
    let was_waiting = matches!(solution.stopped, Some(Stop::Wall | Stop::Starved));
    let interactor_objected_first = *interactor_first && !by_interactor.verdict.is_valid();
    let interactor_hung = was_waiting && interactor.stopped.is_some();
    let interactor_failed =
        solution.stopped.is_none() && by_interactor.verdict == Verdict::JudgeError;
    let was_standstill = was_waiting && !interactor_first && solution.usage.cpu <= allowed.time;

    match verdict::failure(solution, dialogue.solution_wrote, allowed, signs) {
        _ if interactor_objected_first || interactor_hung || interactor_failed => by_interactor,
        Some(Ruling { verdict: Verdict::TimeLimit, message, .. }) if was_standstill => {
            match reason_for_standstill(dialogue) {
                Some(reason) => Ruling::new(Verdict::TimeLimit, format!("{message}; {reason}")),
                None => Ruling::new(Verdict::TimeLimit, message),
            }
        }
        Some(failure) => failure,
        None => by_interactor,
    }
}

/// The likely reason why a solution sat idle while its interactor was still there.
fn reason_for_standstill(dialogue: &Dialogue) -> Option<String> {
    /// A solution that has read all it needs often leaves the end of the line behind.
    const LINE_END: Bytes = Bytes(2);

    let unread = dialogue.left_unread;
    if unread == Bytes(0) && dialogue.solution.was_reading {
        Some("both sides were waiting, so a flush of stdout is probably missing".into())
    } else if unread > LINE_END {
        Some(format!("it had not read {unread} that the interactor sent"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{CheckerScore::*, Verdict::*, *};
    use crate::process::{Exit, Run};

    const USUAL: ScoreRules = ScoreRules {
        protocol: Protocol::Testlib,
        objective: None,
        scale: ScoreScale::Unstated(None),
        output_use: OutputUse::Checked,
    };
    const KATTIS: ScoreRules = ScoreRules { protocol: Protocol::Kattis, ..USUAL };
    const MAX: ScoreRules = ScoreRules { objective: Some(Objective::Max), ..USUAL };
    const MIN: ScoreRules = ScoreRules { objective: Some(Objective::Min), ..USUAL };
    const OUT_OF_8: ScoreRules = ScoreRules { scale: ScoreScale::OutOf(8.0), ..USUAL };

    fn helper_saying(message: &str) -> HelperRun {
        HelperRun { message: message.into(), ..HelperRun::ended(Exit::Code(0)) }
    }

    #[test]
    fn a_score_is_read_by_the_protocol_the_objective_and_the_scale() {
        let required =
            ScoreRules { scale: ScoreScale::Open { top: None, is_required: true }, ..USUAL };
        let early_pass = ScoreRules { output_use: OutputUse::NextInput, ..required };
        #[rustfmt::skip]
        let table = [
            // The rules, the helper's message, its number and the answer's; the verdict and the
            // score.
            (USUAL,      "",       None,               None,              Accepted,      None),
            (USUAL,      "",       Some(Share(0.0)),   None,              WrongAnswer,   None),
            (USUAL,      "",       Some(Points(0.0)),  None,              WrongAnswer,   None),
            (KATTIS,     "",       Some(Points(0.0)),  None,              PartlyCorrect, Some(0.0)),
            (MAX,        "0",      Some(Points(0.0)),  None,              WrongAnswer,   None),
            (MIN,        "0",      Some(Points(0.0)),  None,              Accepted,      Some(0.0)),
            (MIN,        "bad\n0", Some(Points(0.0)),  None,              WrongAnswer,   None),
            (MAX,        "",       Some(Points(500.0)), None,             Accepted,      Some(500.0)),
            (USUAL,      "",       Some(Points(500.0)), None,             JudgeError,    None),
            (USUAL,      "",       Some(Points(2.0)),  None,              PartlyCorrect, Some(0.02)),
            (USUAL,      "",       Some(Points(2.0)),  Some(Points(4.0)), PartlyCorrect, Some(0.5)),
            (OUT_OF_8,   "",       Some(Points(2.0)),  Some(Points(4.0)), PartlyCorrect, Some(0.25)),
            (required,   "",       None,               None,              JudgeError,    None),
            (early_pass, "",       None,               None,              Accepted,      None),
        ];
        for row @ (rules, message, number, for_answer, verdict, score) in table {
            let ruling = rules.ruling(&helper_saying(message), number, for_answer);
            assert_eq!((ruling.verdict, ruling.score), (verdict, score), "{row:?}");
        }
    }

    #[test]
    fn the_answer_is_scored_only_for_points_on_an_unstated_scale() {
        let table = [
            (USUAL, Some(Points(2.0)), true),
            (KATTIS, Some(Points(0.0)), true),
            (USUAL, Some(Points(0.0)), false),
            (USUAL, Some(Share(0.5)), false),
            (USUAL, None, false),
            (MAX, Some(Points(2.0)), false),
            (OUT_OF_8, Some(Points(2.0)), false),
        ];
        for row @ (rules, number, expected) in table {
            assert_eq!(
                rules.needs_score_of_answer(&helper_saying(""), number),
                expected,
                "{row:?}"
            );
        }
    }

    #[test]
    fn a_log_counts_only_after_an_acceptance_with_no_score() {
        use {LogUse::*, OutputUse::*};
        #[rustfmt::skip]
        let table = [
            // The dialogue's verdict and score; whether there is a checker, and an answer.
            (Accepted,    None,      true,  true,  Checked,   AsOutput),
            (Accepted,    None,      true,  false, Checked,   AsOutput),
            (Accepted,    None,      false, true,  NextInput, AsOutput),
            (Accepted,    None,      false, true,  Checked,   Compared),
            (Accepted,    None,      false, false, Checked,   Ignored),
            (Accepted,    Some(1.0), true,  true,  Checked,   Ignored),
            (WrongAnswer, None,      true,  true,  NextInput, Ignored),
        ];
        for row @ (verdict, score, has_checker, has_answer, output_use, expected) in table {
            let ruling = Ruling { score, ..Ruling::new(verdict, "") };
            let rules = LogRules { has_checker, has_answer, output_use };
            assert_eq!(rules.use_after(&ruling), expected, "{row:?}");
        }
    }

    #[test]
    fn a_dialogue_is_decided_in_kattis_order() {
        let allowed = Allowance {
            time: Duration::from_secs(1),
            memory: Bytes::mib(1),
            output: Bytes::mib(1),
        };
        let idle = Some(Stop::Wall);
        let dismissed = Some(Stop::RejectedByInteractor);
        #[rustfmt::skip]
        let table = [
            // The solution's code and stop; the interactor's stop, verdict, and whether it ended
            // first.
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
